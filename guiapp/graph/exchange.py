"""Graphs to and from Python's own structures and networkx."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from guiapp.graph.build import build_graph
from guiapp.graph.columns import as_weights, columns_of
from guiapp.graph.graph import Graph
from guiapp.graph.rows import EdgeRows
from guiapp.runtime.errors import CoterieError

if TYPE_CHECKING:
    import networkx as nx


def from_edges(pairs: Any, weights: Any, directed: bool) -> Graph:
    if hasattr(pairs, "__array__"):
        pairs = np.asarray(pairs)
    if isinstance(pairs, np.ndarray) and pairs.dtype.kind in "iu" and pairs.shape[1:] == (2,):
        encoded = pa.array(pairs.ravel()).dictionary_encode()
        names, ends = encoded.dictionary, np.asarray(encoded.indices)
    else:
        listed = pairs.tolist() if isinstance(pairs, np.ndarray) else list(pairs)
        if not all(
            hasattr(pair, "__len__") and not isinstance(pair, str) and len(pair) == 2 for pair in listed
        ):
            raise CoterieError("Each edge must be a pair of nodes. Give weights separately, as `weights`.")
        indices: dict[Hashable, int] = {}
        ends = np.array([indices.setdefault(end, len(indices)) for pair in listed for end in pair], np.int32)
        names = list(indices)
    count = len(ends) // 2
    if weights is not None and np.shape(weights) != (count,):
        raise CoterieError(f"There are {count} edges, so `weights` must hold {count} numbers.")
    rows = EdgeRows(
        ends.reshape(count, 2),
        np.ones(count) if weights is None else as_weights(pa.array(weights), "weights"),
        one_way=np.ones(count, bool),
        weight_name=None if weights is None else "weight",
    )
    return build_graph(names, rows, directed=directed)


def from_networkx(source: nx.Graph[Any], weight: str | None) -> Graph:
    indices = {name: index for index, name in enumerate(source)}
    edges = list(source.edges(data=True))
    attributes = columns_of([data for _, _, data in edges])
    if weight not in attributes:
        weight = None
    rows = EdgeRows(
        np.array([indices[end] for edge in edges for end in edge[:2]], np.int32).reshape(-1, 2),
        np.ones(len(edges)) if weight is None else as_weights(attributes.pop(weight), weight),
        one_way=np.full(len(edges), source.is_directed()),
        weight_name=weight,
        attributes=attributes,
    )
    return build_graph(
        list(indices),
        rows,
        directed=source.is_directed(),
        node_attributes=columns_of([data for _, data in source.nodes(data=True)]),
        title=str(source.name),
    )


def to_networkx(graph: Graph, directed: bool) -> nx.Graph[Any]:
    import networkx as nx

    names, rows = graph.names, graph.rows
    result: nx.Graph[Any] = nx.DiGraph() if directed else nx.Graph()
    result.name = graph.title
    result.add_nodes_from(zip(names, _records(graph.node_attributes, graph.node_count), strict=True))
    records = _records(rows.attributes, len(rows.ends))
    for (source, target), one_way, record in zip(rows.ends.tolist(), rows.one_way, records, strict=True):
        result.add_edges_from([(names[source], names[target], record)])
        if directed and not one_way:
            result.add_edges_from([(names[target], names[source], record)])
    ends, weights = graph.arcs if directed else (graph.edges, graph.weights)
    if rows.weight_name is not None or (weights != 1).any():
        for (source, target), weight in zip(ends.tolist(), weights.tolist(), strict=True):
            result[names[source]][names[target]]["weight"] = weight
    return result


def _records(columns: Mapping[str, pa.Array], count: int) -> list[dict[str, Any]]:
    records: list[dict[str, Any]] = [{} for _ in range(count)]
    for name, column in columns.items():
        for record, value in zip(records, column.to_pylist(), strict=True):
            if value is not None:
                record[name] = value
    return records
