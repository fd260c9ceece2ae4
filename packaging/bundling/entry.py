"""Where the bundle's executable starts."""

import os
import runpy
import sys

# A program with no console, on Windows, has no streams.
for stream in ("stdout", "stderr"):
    if getattr(sys, stream) is None:
        setattr(sys, stream, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115

module = "guiapp"
# The window starts the executable again, as it would an interpreter, to compile kernels.
if sys.argv[1:4] == ["-P", "-m", "guiapp.runtime.warmup"]:
    module = sys.argv[3]
    del sys.argv[1:4]
runpy.run_module(module, run_name="__main__")
