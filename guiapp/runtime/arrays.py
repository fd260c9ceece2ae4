"""Array types. A kernel's compiled signature is read from these annotations."""

from typing import Annotated, TypeVar

import numpy as np
from numpy.typing import NDArray

Bools = Annotated[NDArray[np.bool_], "boolean"]
UInt8s = Annotated[NDArray[np.uint8], "uint8"]
Int32s = Annotated[NDArray[np.int32], "int32"]
Int64s = Annotated[NDArray[np.int64], "int64"]
# Kernels index with unsigned numbers, which spares numba its check for negative indices.
UInt32s = Annotated[NDArray[np.uint32], "uint32"]
UInt64s = Annotated[NDArray[np.uint64], "uint64"]
Float32s = Annotated[NDArray[np.float32], "float32"]
Float64s = Annotated[NDArray[np.float64], "float64"]
Integers = NDArray[np.integer]

_Array = TypeVar("_Array")
Out = Annotated[_Array, "writable"]
"""`Out[Int32s]` is an array that the kernel writes to. All others are read-only."""
Rows = Annotated[_Array, "two-dimensional"]
"""`Rows[Float32s]` has two dimensions. All others have one."""


def frozen(array: NDArray[np.generic]) -> None:
    """Make an array read-only, so that threads can share it."""
    array.flags.writeable = False


def stable_order(keys: Integers) -> Int64s:
    """A stable argsort of keys below 2**32, several times faster than numpy's own."""
    packed = (keys.astype(np.uint64) << np.uint64(32)) | np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    packed &= np.uint64(0xFFFFFFFF)
    return packed.view(np.int64)


def sums_by(groups: Integers, values: Float64s, count: int) -> Float64s:
    """The total of `values` in each of `count` groups."""
    return np.bincount(groups, values, count).astype(np.float64, copy=False)
