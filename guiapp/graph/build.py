"""Making a `Graph` from nodes and edges in any order."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.graph.graph import Graph
from guiapp.graph.rows import EdgeRows
from guiapp.runtime.arrays import Float64s, Int64s
from guiapp.runtime.errors import CoterieError

_NAMES_AT_A_TIME = 50_000


def build_graph(
    names: Sequence[Hashable] | pa.Array,
    rows: EdgeRows,
    *,
    directed: bool = False,
    node_attributes: Mapping[str, pa.Array] | None = None,
    positions: Float64s | None = None,
    title: str = "",
    notes: Sequence[str] = (),
) -> Graph:
    """Put nodes and edges, given in any order, into the canonical one. `rows.ends` index into `names`."""
    check_weights(rows.weights)
    if isinstance(names, pa.Array):
        order = canonical_order(names)
        ordered = names.take(order)
        sorted_names: list[Hashable] = []
        # Making Python strings holds the GIL, so the window gets a turn between batches.
        for start in range(0, len(ordered), _NAMES_AT_A_TIME):
            sorted_names += ordered[start : start + _NAMES_AT_A_TIME].to_pylist()
    else:
        order = canonical_order(pa.array([str(name) for name in names], pa.large_string()))
        sorted_names = [names[index] for index in order.tolist()]
    rank = np.empty(len(order), np.int32)
    rank[order] = np.arange(len(order), dtype=np.int32)
    return Graph(
        names=sorted_names,
        rows=replace(rows, ends=rank[rows.ends]).sorted(),
        directed=directed,
        node_attributes={name: column.take(order) for name, column in (node_attributes or {}).items()},
        positions=None if positions is None else positions[order],
        title=title,
        notes=tuple(notes),
    )


def canonical_order(names: pa.Array) -> Int64s:
    """Names sort as text, or as numbers if all are whole numbers, so that 7 and "7" take the same place."""
    if pa.types.is_integer(names.type):
        names = names.cast(pa.large_string())
    keys = {"text": names}
    if pc.all(pc.ascii_is_decimal(names)).as_py():
        keys = {"length": pc.binary_length(names), **keys}
    order = pc.sort_indices(pa.table(keys), sort_keys=[(key, "ascending") for key in keys])
    return np.asarray(order, np.int64)


def check_weights(weights: Float64s) -> None:
    if (weights < 0).any():
        raise CoterieError(
            "Modularity is not defined for negative weights. Drop those edges, "
            "use absolute values or leave the weights out."
        )
    with np.errstate(over="ignore"):
        if not np.isfinite(4 * weights.sum()):
            raise CoterieError("The weights must be finite numbers with a finite sum.")
