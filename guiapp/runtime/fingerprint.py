"""Digests that change whenever a kernel's machine code would."""

import hashlib
import importlib.util
import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

_CONSTANTS = (int, float, str, tuple, np.generic)
_file_digests: dict[str, str] = {}


def of_text(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def note_import(function: Callable[..., Any]) -> None:
    """Read a function's file now. If it is edited later, the running program is still the old one."""
    path = inspect.getfile(function)
    if path not in _file_digests:
        _file_digests[path] = hashlib.sha256(Path(path).read_bytes()).hexdigest()


def of_machine_code(kernels: Sequence[Callable[..., Any]], options: object) -> str:
    """Covers the compiler, the files of the kernels and of all that they call, and the constants read."""
    parts = {repr(options), _compiler_stamp()}
    waiting, seen = list(kernels), set(kernels)
    while waiting:
        function = waiting.pop()
        parts.add(_file_digests[inspect.getfile(function)])
        parts.add(f"{function.__qualname__} {function.__defaults__}")
        for name, value in _globals_read_by(function):
            if inspect.isfunction(value) and inspect.getfile(value) in _file_digests and value not in seen:
                seen.add(value)
                waiting.append(value)
            elif isinstance(value, _CONSTANTS):
                parts.add(f"{function.__qualname__} {name} {value!r}")
            elif isinstance(value, np.ndarray):
                parts.add(f"{function.__qualname__} {name} {value.dtype} {value.tolist()}")
    return of_text("\n".join(sorted(parts)))


def _globals_read_by(function: Callable[..., Any]) -> Iterator[tuple[str, object]]:
    """Both `name` and `module.name`."""
    names = _names_in(function.__code__)
    for name in names & function.__globals__.keys():
        value = function.__globals__[name]
        yield name, value
        if isinstance(value, ModuleType):
            yield from ((f"{name}.{member}", vars(value)[member]) for member in names & vars(value).keys())


def _names_in(code: CodeType) -> set[str]:
    nested = (_names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*nested)


def _compiler_stamp() -> str:
    numba_spec = importlib.util.find_spec("numba")
    # In a frozen program, numba lies inside the executable.
    compiler = sys.executable if getattr(sys, "frozen", False) else numba_spec and numba_spec.origin
    return str(compiler and Path(compiler).stat().st_mtime_ns)
