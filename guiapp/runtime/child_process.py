"""Running one of this package's modules in a Python process of its own."""

import os
import subprocess
import sys
from pathlib import Path


def start_module(module: str, *, errors: int = subprocess.PIPE) -> subprocess.Popen[bytes]:
    """The child's standard streams are pipes. If its errors will not be read, pass `subprocess.DEVNULL`."""
    # -P keeps the working folder off the child's path: it holds users' files, which are never run.
    package_parent = str(Path(__file__).parents[2])
    search_path = os.pathsep.join(filter(None, [package_parent, os.environ.get("PYTHONPATH")]))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module],
        env={**os.environ, "PYTHONPATH": search_path},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=errors,
    )
