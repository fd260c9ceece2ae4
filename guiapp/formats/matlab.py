"""Reading MATLAB's .mat files up to version 7, by SciPy."""

import io
import struct
import warnings
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
lazy from scipy.io import loadmat

from guiapp.formats import limits
from guiapp.formats.arrays import Sparse, Variable, arrays_draft
from guiapp.formats.draft import Draft
from guiapp.formats.errors import FileProblem
from guiapp.formats.options import ReadOptions
from guiapp.formats.source import Source
from guiapp.runtime.work import Job, Progress

_HEADER_BYTES = 128
_ARRAY, _COMPRESSED = 14, 15
_NUMBERS = (1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18)
"""The types of the elements that hold numbers or characters."""
_PLAIN_CLASSES, _SPARSE_CLASS = range(4, 16), 5


def read(source: Source, options: ReadOptions) -> Job[Draft]:
    content = yield from source.content()
    try:
        yield from _check_layout(memoryview(content))
        with warnings.catch_warnings(action="ignore"):
            loaded = loadmat(io.BytesIO(content))
        yield source.progress()
        variables = {
            name: variable
            for key, value in loaded.items()
            if not key.startswith("__")
            for name, variable in _variables(key, value)
        }
    except FileProblem, MemoryError:
        raise
    except Exception as error:  # SciPy has no one exception for a damaged file
        raise FileProblem("The MATLAB file is damaged or cut short. Save it again.") from error
    return arrays_draft(variables, options, first_number=1)


def _check_layout(content: memoryview) -> Job[None]:
    """SciPy trusts the sizes and types that a file declares, and a wrong type ends the whole process."""
    order = {b"IM": "<", b"MI": ">"}.get(bytes(content[_HEADER_BYTES - 2 : _HEADER_BYTES]))
    if order is None:
        return  # version 4, which has no such elements
    total = 0
    for kind, body in _elements(content[_HEADER_BYTES:], order):
        if kind == _COMPRESSED:
            size = 8 + struct.unpack(f"{order}II", zlib.decompressobj().decompress(body[:2048], 8))[1]
            total += size
            limits.BYTES.check(total)
            limits.check_packing(total, len(content), len(content))
            kind, body = next(_elements(memoryview(zlib.decompressobj().decompress(body, size)), order))
        _check_array(body, order, 1)
        yield Progress("Checking the variables")


def _elements(content: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """The type and the body of each. They are padded to eight bytes, unless compressed."""
    start = 0
    while start + 8 <= len(content):
        kind, size = struct.unpack_from(f"{order}II", content, start)
        if kind >> 16:  # a small one, whose body is in its tag
            kind, size, start = kind & 0xFFFF, kind >> 16, start - 4
        end = start + 8 + size
        if end > len(content):
            raise ValueError("An element is cut short.")
        yield kind, content[start + 8 : end]
        start = end if kind == _COMPRESSED else end + -end % 8


def _check_array(content: memoryview, order: str, depth: int) -> None:
    """An array is its flags, shape and name, and then either numbers or other arrays."""
    limits.NESTING.check(depth)
    parts = list(_elements(content, order))
    if not parts:
        return
    (flags,) = struct.unpack_from(f"{order}I", parts[0][1])
    array_class, is_complex = flags & 0xFF, flags & 0x800
    inner = [body for kind, body in parts if kind == _ARRAY]
    is_sound = all(kind in _NUMBERS or kind == _ARRAY for kind, _ in parts) and len(parts[0][1]) == 8
    if array_class in _PLAIN_CLASSES:
        count = (6 if array_class == _SPARSE_CLASS else 4) + (1 if is_complex else 0)
        is_sound = is_sound and not inner and len(parts) == count and len(parts[1][1]) >= 8
    if not is_sound:
        raise ValueError("An array is unsound.")
    for body in inner:
        _check_array(body, order, depth + 1)


def _variables(name: str, value: Any, depth: int = 0) -> Iterator[tuple[str, Variable]]:
    """A struct gives each of its fields, as SuiteSparse's `Problem.A`. A cell array of text gives text."""
    if hasattr(value, "tocoo"):
        yield name, Sparse.of(value)
    elif not isinstance(value, np.ndarray):
        yield name, None
    elif value.dtype.names and value.size == 1 and depth < 3:
        for field in value.dtype.names:
            yield from _variables(f"{name}.{field}", value[field].item(), depth + 1)
    elif value.dtype == object and all(map(_is_text, value.flat)):
        yield name, np.array(["".join(cell.flat) for cell in value.flat])
    else:
        yield name, value


def _is_text(cell: object) -> bool:
    return isinstance(cell, np.ndarray) and cell.dtype.kind == "U"
