"""Choosing the edge column that holds the weights, and sharing an edge's weight among its rows."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from guiapp.graph.columns import as_weights, is_numeric, missing_weights_note
from guiapp.graph.graph import Graph
from guiapp.graph.provenance import Reweighed
from guiapp.graph.rows import check_weights
from guiapp.runtime.arrays import Float64s, Int64s, sums_by
from guiapp.runtime.errors import CoterieError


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
    weights, missing = as_weights(attributes.pop(name), name)
    check_weights(weights)
    if rows.weight_name is not None:
        attributes[rows.weight_name] = pa.array(rows.weights)
    return replace(
        graph,
        rows=replace(rows, weights=weights, weight_name=name, attributes=attributes).sorted(),
        notes=(*graph.notes, missing_weights_note(missing)) if missing else graph.notes,
        provenance=(*graph.provenance, Reweighed(name, missing, rows.weight_name)),
    )


def row_shares(weights: Float64s, edge_of_row: Int64s, edge_count: int) -> Float64s:
    """By the sizes of their weights, or evenly if those are all 0."""
    sizes = np.abs(weights)
    sizes[sums_by(edge_of_row, sizes, edge_count)[edge_of_row] == 0] = 1
    return sizes / sums_by(edge_of_row, sizes, edge_count)[edge_of_row]
