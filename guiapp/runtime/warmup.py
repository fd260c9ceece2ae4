"""Loading kernels behind a window, which must never compile, since that holds the GIL.

Run as a program, this is one of the `compilers`.
"""

import importlib
import sys
import threading
from contextlib import suppress

from guiapp.runtime import kernels
from guiapp.runtime.compilers import compilers
from guiapp.runtime.work import core_count

_starting = threading.Lock()


def load_in_background() -> None:
    """Load the kernels imported so far, and later ones at first use. Small inputs do not wait."""
    kernels.background_loader = _start_loading
    for module in list(kernels.modules.values()):
        _start_loading(module)


def is_compiling() -> bool:
    return any(
        module.background_load is not None and not module.background_load.is_set() and not module.is_cached()
        for module in list(kernels.modules.values())
    )


def _start_loading(module: kernels.KernelModule) -> None:
    with _starting:
        if module.background_load is None:
            done = module.background_load = threading.Event()
            threading.Thread(target=_load, args=(module, done), name="coterie-warmup", daemon=True).start()


def _load(module: kernels.KernelModule, done: threading.Event) -> None:
    try:
        if not module.is_cached() and kernels.can_compile_elsewhere():
            _compile_in_child(module.name)
        # If the child could not fill the cache, the first large input compiles in this process.
        if module.is_cached():
            module.load()
    finally:
        done.set()


def _compile_in_child(name: str) -> None:
    compilers.request([name], core_count())
    compilers.wait_for(name)


def _compile_for_parent() -> None:
    for name in map(str.strip, sys.stdin):
        # The parent meets the same error when it compiles for itself, and reports it.
        with suppress(Exception):
            importlib.import_module(name)
            kernels.modules[name].load()
        print(name, flush=True)


if __name__ == "__main__":
    _compile_for_parent()
