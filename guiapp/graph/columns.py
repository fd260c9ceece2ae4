"""Attributes are Arrow arrays: typed, compact, and able to mark a missing value."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from guiapp.runtime.arrays import Float64s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import counted

WEIGHT_NAMES = ("weight", "weights", "edge_weight", "value")
"""The columns that are the weight unless another is chosen, the likeliest first."""


def column_of(values: Sequence[Any]) -> pa.Array:
    """Python values as a column. None is missing; values of mixed or unknown kinds become text."""
    try:
        return pa.array(values, from_pandas=True)
    except pa.ArrowException, OverflowError, TypeError:
        return pa.array([None if value is None else str(value) for value in values], pa.string())


def columns_of(records: Sequence[Mapping[Any, Any]]) -> dict[str, pa.Array]:
    keys = dict.fromkeys(chain.from_iterable(filter(None, records)))
    return {str(key): column_of([record.get(key) for record in records]) for key in keys}


def is_numeric(column: pa.Array) -> bool:
    return bool(pa.types.is_integer(column.type) or pa.types.is_floating(column.type))


def as_weights(column: pa.Array, name: str) -> tuple[Float64s, int]:
    """A numeric column as weights, and how many were missing. Those count as 1."""
    try:
        weights = np.array(column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))
    except pa.ArrowException as error:
        raise CoterieError(
            f"The edge attribute '{name}' is not numeric, so it cannot be a weight."
        ) from error
    missing = np.isnan(weights)
    weights[missing] = 1.0
    return weights, int(missing.sum())


def missing_weights_note(count: int) -> str:
    return f"Counted {counted(count, 'missing weight')} as 1."
