"""Attributes are Arrow arrays: typed, compact, and able to mark a missing value."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from guiapp.graph.build import check_weights
from guiapp.graph.graph import Graph
from guiapp.runtime.arrays import Float64s
from guiapp.runtime.errors import CoterieError


def column_of(values: Sequence[Any]) -> pa.Array:
    """Python values as a column. None is missing; values of mixed or unknown kinds become text."""
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError):
        return pa.array([None if value is None else str(value) for value in values], pa.string())


def columns_of(records: Sequence[Mapping[Any, Any]]) -> dict[str, pa.Array]:
    keys = dict.fromkeys(key for record in records for key in record)
    return {str(key): column_of([record.get(key) for record in records]) for key in keys}


def is_numeric(column: pa.Array) -> bool:
    return bool(pa.types.is_integer(column.type) or pa.types.is_floating(column.type))


def as_weights(column: pa.Array, name: str) -> Float64s:
    """A numeric column as weights, in which a missing value counts as 1."""
    try:
        weights = np.array(column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))
    except pa.ArrowException as error:
        raise CoterieError(
            f"The edge attribute '{name}' is not numeric, so it cannot be a weight."
        ) from error
    weights[np.isnan(weights)] = 1.0
    return weights


def weight_choices(graph: Graph) -> list[str]:
    """The edge columns that can serve as the weight, the one in use included."""
    in_use = [] if graph.rows.weight_name is None else [graph.rows.weight_name]
    return sorted(in_use + [name for name, column in graph.rows.attributes.items() if is_numeric(column)])


def with_weight(graph: Graph, name: str) -> Graph:
    """The same graph, weighted by another edge column. The former weights become an attribute."""
    rows = graph.rows
    if name == rows.weight_name:
        return graph
    if name not in rows.attributes:
        choices = ", ".join(weight_choices(graph)) or "none"
        raise CoterieError(f"The edges have no column '{name}'. Numeric columns: {choices}.")
    attributes = dict(rows.attributes)
    weights = as_weights(attributes.pop(name), name)
    check_weights(weights)
    if rows.weight_name is not None:
        attributes[rows.weight_name] = pa.array(rows.weights)
    return replace(
        graph, rows=replace(rows, weights=weights, weight_name=name, attributes=attributes).sorted()
    )
