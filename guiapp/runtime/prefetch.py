"""A hint to the processor, for kernels that visit memory in shuffled order."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray


def prefetch(array: NDArray[np.generic], index: int | np.integer) -> None:
    """Start loading `array[index]` into the cache. It changes no result, and any index is safe."""


@cache
def teach_numba() -> None:
    from llvmlite import ir
    from numba import types
    from numba.core import cgutils
    from numba.extending import lower_builtin, type_callable

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        index = context.cast(builder, arguments[1], signature.args[1], types.int64)
        address = builder.bitcast(builder.gep(array.data, [index]), cgutils.voidptr_t)
        word = cgutils.int32_t
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        hint = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        for_reading, keep_close, is_data = word(0), word(3), word(1)
        builder.call(hint, [address, for_reading, keep_close, is_data])
        return context.get_dummy_value()

    type_callable(prefetch)(lambda context: lambda array, index: types.none)
    lower_builtin(prefetch, types.Array, types.Integer)(generate)
