"""Instructions that the processor has for a kernel, and that numba does not find by itself.

Each is a plain Python function, with LLVM code in `_INTRINSICS` that gives the same bits sooner. That code
leans on numba's insides, so it is tried on an example before use, and if it fails the plain body is compiled.
"""

import copy
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, wraps
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import numba
lazy from llvmlite import ir
lazy from numba import types
lazy from numba.core import cgutils
lazy from numba.extending import lower_builtin, overload, type_callable

from guiapp.runtime import fingerprint


def prefetch(array: NDArray[np.generic], index: int | np.integer) -> None:
    """Start loading `array[index]` into the cache. It changes no result, and any index is safe."""


def add_multiple(words: NDArray[np.uint64], index: np.uint64, factor: int, first: int, second: int) -> None:
    """Add multiples to two words at once. Each holds two numbers of 32 bits, which must not overflow."""
    words[index] += np.uint64(factor * first)
    words[index + np.uint64(1)] += np.uint64(factor * second)


def _generate_prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    index = context.cast(builder, arguments[1], signature.args[1], types.int64)
    address = builder.bitcast(builder.gep(array.data, [index]), cgutils.voidptr_t)
    word = cgutils.int32_t
    shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
    hint = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    for_reading, keep_close, is_data = word(0), word(3), word(1)
    builder.call(hint, [address, for_reading, keep_close, is_data])
    return context.get_dummy_value()


def _generate_add_multiple(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    index, factor, *words = (
        context.cast(builder, value, kind, types.int64)
        for value, kind in zip(arguments[1:], signature.args[1:], strict=True)
    )

    def vector(values: list[Any]) -> Any:
        result = ir.VectorType(values[0].type, len(values))(ir.Undefined)
        for lane, value in enumerate(values):
            result = builder.insert_element(result, value, cgutils.int32_t(lane))
        return result

    factors = vector([builder.trunc(factor, cgutils.int32_t)] * 4)
    address = builder.bitcast(builder.gep(array.data, [index]), factors.type.as_pointer())
    multiples = builder.mul(factors, builder.bitcast(vector(words), factors.type))
    builder.store(builder.add(builder.load(address, align=8), multiples), address, align=8)
    return context.get_dummy_value()


@dataclass(frozen=True, eq=False)
class _Intrinsic:
    plain: Callable[..., None]
    generate: Callable[..., Any]
    example: tuple[Any, ...]
    """Arguments to try it on: an array, which it may change, and then integers."""


_INTRINSICS = (
    _Intrinsic(prefetch, _generate_prefetch, (np.arange(3), 1)),
    _Intrinsic(
        add_multiple, _generate_add_multiple, (np.arange(4, dtype=np.uint64), np.uint64(1), 3, 5 << 32 | 7, 2)
    ),
)
fingerprint.note_import(prefetch)


@cache
def register_with_numba() -> None:
    """The trials wait until something is compiled, so code that is read from the cache pays for none."""
    for intrinsic in _INTRINSICS:
        _register(intrinsic)


def _register(intrinsic: _Intrinsic) -> None:
    registered = False
    with suppress(Exception):
        _register_llvm(intrinsic.plain, intrinsic, lambda: registered and _passes_trial(intrinsic))
        registered = True

    @overload(intrinsic.plain, strict=False, jit_options={"forceinline": True})  # type: ignore[untyped-decorator]
    def plain_body(*_: Any) -> Callable[..., None] | None:
        return None if registered and _passes_trial(intrinsic) else intrinsic.plain


def _register_llvm(function: Callable[..., None], intrinsic: _Intrinsic, applies: Callable[[], bool]) -> None:
    @wraps(intrinsic.plain)
    def result_type(*_: Any) -> Any:
        return types.none if applies() else None

    type_callable(function)(lambda context: result_type)
    integers = [types.Integer for _ in intrinsic.example[1:]]
    lower_builtin(function, types.Array, *integers)(intrinsic.generate)


@cache
def _passes_trial(intrinsic: _Intrinsic) -> bool:
    def stand_in(*_: Any) -> None: ...

    expected, found = copy.deepcopy(intrinsic.example), copy.deepcopy(intrinsic.example)
    intrinsic.plain(*expected)
    # There is no knowing what a later numba will raise.
    with suppress(Exception):
        _register_llvm(stand_in, intrinsic, lambda: True)
        numba.njit(lambda arguments: stand_in(*arguments))(found)
        return np.array_equal(found[0], expected[0])
    return False
