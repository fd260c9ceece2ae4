"""Hot loops: written once, run by the interpreter or as machine code, whichever answers sooner.

Importing numba takes longer than a small graph's whole job, and compiling takes seconds. So a kernel
interprets small inputs until its machine code is loaded, and must give the same bits either way: no
fastmath, and no arithmetic whose type differs between numpy scalars and numba.

A kernel may call the intrinsics and the `@helper` functions of any file, and read any file's constants.
numba's cache notices a change in the kernel's own file only, so each module's machine code lies in a
folder named for all that it was made from: see `fingerprint.py`.
"""

import importlib
import inspect
import pickle
import shutil
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, get_type_hints
lazy import multiprocessing

import numpy as np
lazy import numba
lazy from numba import types
lazy from numba.extending import register_jitable

from guiapp.runtime import fingerprint, intrinsics
from guiapp.runtime.cache import SHIPPED, cache_folder, can_write
from guiapp.runtime.compilers import compilers
from guiapp.runtime.numba_cache import caching_in
from guiapp.runtime.work import core_count

LARGEST_INTERPRETED_ARRAY = 4096
# Kernels are interpreted for about as long as the alternative would take. numba starts once, for all modules.
SECONDS_TO_START = 0.2
SECONDS_TO_LOAD = 0.01
SECONDS_TO_COMPILE = 4.0
# Only Python calls a kernel, so it needs no wrapper for C, which would add a tenth to the compiling.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_READY = "ready"


class KernelModule:
    """The kernels of one source file, which are compiled, cached and loaded together."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.kernels: list[Kernel[..., Any]] = []
        self.background_load: threading.Event | None = None
        """Present when a background thread has taken on the loading; set when that thread is done."""
        self.seconds_interpreted = 0.0
        self._next_check = SECONDS_TO_LOAD
        self._loaded = False

    def is_cached(self) -> bool:
        with suppress(OSError):
            return (self.folder() / _READY).exists()
        return False

    def is_worth_loading(self) -> bool:
        if self.background_load is not None and not self.background_load.is_set():
            return False
        if self.seconds_interpreted < self._next_check:
            return False
        self._next_check = self.seconds_interpreted + SECONDS_TO_LOAD
        if self.background_load is None and compilers.was_requested(self.name):
            # The job is a large one, so it will need the machine code, and interpreting takes a core.
            return True
        others = list(modules.values())
        in_all = sum(each.seconds_interpreted for each in others)
        if in_all > SECONDS_TO_COMPILE and self.seconds_interpreted > SECONDS_TO_START:
            return True
        return (in_all > SECONDS_TO_START or any(each._loaded for each in others)) and self.is_cached()

    def load_on_all_cores(self) -> None:
        """Load these kernels. If they must be compiled, the other cores compile what the job needs next.

        Imports are lazy, so the modules that have been imported are a good guess at that.
        """
        with _sharing_out:
            if not (self._loaded or self.is_cached()):
                if self.background_load is None:
                    _say_that_it_is_compiling()
                if can_compile_elsewhere():
                    self._share_out()
            self.load()

    def _share_out(self) -> None:
        others = [each for each in list(modules.values()) if each is not self and not each._loaded]
        compilers.request([each.name for each in others if not each.is_cached()], core_count() - 1)
        while name := compilers.take_over(self.name):
            modules[name].load()
        compilers.wait_for(self.name)

    def load(self) -> None:
        """Read the machine code from the cache, compiling whatever is missing."""
        with _loading:
            if self._loaded:
                return
            _start_numba_without_blas()
            intrinsics.register_with_numba()
            for function in list(_helpers):
                _register_helper(function)
            folder = self.folder()
            usable_folder = folder if self.is_cached() or can_write(folder) else None
            with caching_in(folder):
                for kernel in self.kernels:
                    kernel.machine_code = _machine_code(kernel.source, usable_folder)
            self._loaded = True
            if not self.is_cached():
                with suppress(OSError):
                    (folder / _READY).touch()
                    self._remove_outdated_folders(folder)

    def folder(self) -> Path:
        if (SHIPPED / self.name).is_dir():
            return SHIPPED / self.name
        # Short names, since numba adds 80 characters and Windows allows a path 260.
        made_from = fingerprint.of_machine_code([kernel.source for kernel in self.kernels], _OPTIONS)
        return cache_folder() / f"{fingerprint.of_text(self.name)}-{made_from}"

    def _remove_outdated_folders(self, current: Path) -> None:
        for folder in current.parent.glob(f"{fingerprint.of_text(self.name)}-*"):
            if folder != current:
                shutil.rmtree(folder, ignore_errors=True)


class Kernel[**Arguments, Result]:
    def __init__(self, source: Callable[Arguments, Result]) -> None:
        self.source = source
        self.machine_code: Callable[Arguments, Result] | None = None
        fingerprint.note_import(source)
        self._module = modules.setdefault(source.__module__, KernelModule(source.__module__))
        self._module.kernels.append(self)

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if self.machine_code is not None:
            return self.machine_code(*args, **kwargs)
        module = self._module
        if module.background_load is None and background_loader is not None:
            background_loader(module)
        small = all(each.size <= LARGEST_INTERPRETED_ARRAY for each in args if isinstance(each, np.ndarray))
        if small and not module.is_worth_loading():
            started = time.perf_counter()
            result = self.source(*args, **kwargs)
            module.seconds_interpreted += time.perf_counter() - started
            return result
        if module.background_load is not None:
            compilers.hurry(module.name)
            module.background_load.wait()
        module.load_on_all_cores()
        return self(*args, **kwargs)


modules: dict[str, KernelModule] = {}
background_loader: Callable[[KernelModule], None] | None = None
"""Once a window is open, this starts loading each module that is imported later, at its first use."""
_helpers: list[Callable[..., Any]] = []
_uncounted: set[Callable[..., Any]] = set()
_loading = threading.Lock()
_sharing_out = threading.Lock()


def kernel[**Arguments, Result](source: Callable[Arguments, Result]) -> Kernel[Arguments, Result]:
    """Mark a hot loop that Python calls. Arguments are `int`, `float`, `bool` or types from `arrays`."""
    return Kernel(source)


def helper[Function: Callable[..., Any]](source: Function) -> Function:
    """Mark a function that kernels call, from any file. It is compiled into each of them."""
    fingerprint.note_import(source)
    _helpers.append(source)
    return source


def uncounted_helper[Function: Callable[..., Any]](source: Function) -> Function:
    """A helper that, like all that it calls, makes no array, so that numba need not count references.

    It pays where many arrays are handed down through loops, as in the general objectives.
    """
    _uncounted.add(source)
    return helper(source)


def can_compile_elsewhere() -> bool:
    """A frozen program's executable is no interpreter, and the workers of a pool have no cores to spare."""
    is_worker = multiprocessing.parent_process() is not None
    return not (getattr(sys, "frozen", False) or is_worker) and can_write(cache_folder())


@cache
def _say_that_it_is_compiling() -> None:
    if sys.stderr is not None and sys.stderr.isatty():
        # Padded to cover a line of progress.
        width = shutil.get_terminal_size().columns - 1
        print("\r" + "Slower on first use, while Coterie compiles.".ljust(width), file=sys.stderr)


@cache
def _start_numba_without_blas() -> None:
    """As it starts, numba imports SciPy's BLAS only to learn that it is installed, which we know."""
    with suppress(ImportError, AttributeError):
        linalg: Any = importlib.import_module("numba.np.linalg")
        ensure_blas, linalg.ensure_blas = linalg.ensure_blas, lambda: None
        try:
            importlib.import_module("numba.np.arraymath")
        finally:
            linalg.ensure_blas = ensure_blas


@cache
def _register_helper(function: Callable[..., Any]) -> None:
    options = {"_nrt": False} if function in _uncounted else {}
    register_jitable(error_model="numpy", forceinline=True, **options)(function)


def _machine_code(source: Callable[..., Any], folder: Path | None) -> Any:
    try:
        return numba.njit(_signature(source), cache=folder is not None, **_OPTIONS)(source)
    except OSError, EOFError, pickle.UnpicklingError:
        if folder is None:
            raise
    # The disk is full, or a power cut left half a file, which the next process can replace.
    for damaged in folder.glob(f"*.{source.__name__}-*"):
        with suppress(OSError):
            damaged.unlink()
    return _machine_code(source, None)


def _signature(function: Callable[..., Any]) -> tuple[Any, ...]:
    """One fixed signature, so that a kernel can be compiled before its first call and never twice."""
    scalars = {int: types.int64, float: types.float64, bool: types.boolean}
    hints = get_type_hints(function, include_extras=True)

    def numba_type(hint: Any) -> Any:
        if hint in scalars:
            return scalars[hint]
        element, *traits = hint.__metadata__
        dimensions = 2 if "two-dimensional" in traits else 1
        return types.Array(getattr(types, element), dimensions, "C", readonly="writable" not in traits)

    return tuple(numba_type(hints[name]) for name in inspect.signature(function).parameters)
