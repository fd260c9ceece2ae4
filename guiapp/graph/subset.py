"""The nodes and edges that filters leave, and the graph that they make."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.graph.adjacency import Adjacency
from guiapp.graph.components import connected_pieces
from guiapp.graph.cores import core_numbers
from guiapp.graph.filters import Filters
from guiapp.graph.graph import Graph
from guiapp.graph.order import as_texts, canonical_order
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job, Progress


@dataclass(frozen=True, eq=False)
class Subset:
    nodes: Int64s
    """Indices into a graph's `names`, in the order that the nodes have in the graph that is cut out."""
    pairs: Int64s
    """Rising indices into its `edges`."""

    @classmethod
    def among(cls, graph: Graph, nodes: Int64s) -> Subset:
        stays = np.zeros(graph.node_count, bool)
        stays[nodes] = True
        return cls(nodes, np.flatnonzero(stays[graph.edges[:, 0]] & stays[graph.edges[:, 1]]))

    @cached_property
    def digest(self) -> str:
        """Equal for equal subsets, so that a result can say which one it holds for."""
        digest = hashlib.sha256(np.ascontiguousarray(self.nodes, "<i8").data)
        digest.update(np.ascontiguousarray(self.pairs, "<i8").data)
        return digest.hexdigest()[:16]

    def in_canonical_order(self, graph: Graph) -> Subset:
        """Names sort as numbers once the last one that is not a number has gone."""
        order = canonical_order(as_texts([graph.names[node] for node in self.nodes.tolist()]))
        return Subset(self.nodes[order], self.pairs)

    def cut(self, graph: Graph) -> Graph:
        if len(self.nodes) == graph.node_count and len(self.pairs) == graph.edge_count:
            return graph
        place = np.full(graph.node_count, -1, np.int32)
        place[self.nodes] = np.arange(len(self.nodes))
        stays = np.zeros(graph.edge_count, bool)
        stays[self.pairs] = True
        pair_of_row = np.cumsum(np.diff(graph.rows.pair_keys(), prepend=-1) > 0) - 1
        rows = graph.rows.take(np.flatnonzero(stays[pair_of_row]))
        rows = replace(rows, ends=place[rows.ends])
        return replace(
            graph,
            names=[graph.names[node] for node in self.nodes.tolist()],
            rows=rows if (np.diff(self.nodes) > 0).all() else rows.sorted(),
            node_attributes={name: column.take(self.nodes) for name, column in graph.node_attributes.items()},
            positions=None if graph.positions is None else graph.positions[self.nodes],
        )


def attribute_texts(graph: Graph, name: str) -> pa.Array:
    if name not in graph.node_attributes:
        choices = ", ".join(graph.node_attributes) or "none"
        raise CoterieError(f"The nodes have no attribute '{name}'. Their attributes: {choices}.")
    try:
        return graph.node_attributes[name].cast(pa.large_string()).fill_null("")
    except pa.ArrowException as error:
        raise CoterieError(
            f"The attribute '{name}' holds lists or records, which cannot be matched."
        ) from error


def select(graph: Graph, filters: Filters) -> Job[Subset]:
    progress, (lows, highs) = Progress("Filtering"), graph.edges.T
    yield progress
    nodes = np.ones(graph.node_count, bool)
    if filters.attribute is not None:
        wanted = pa.array(filters.values, pa.large_string())
        nodes &= np.asarray(pc.is_in(attribute_texts(graph, filters.attribute), wanted))
    # A sum such as 0.1 + 0.7 must count as the 0.8 that the user sees.
    pairs = (np.abs(graph.weights) >= filters.least_weight * (1 - 1e-12)) & (
        (lows != highs) | (not filters.no_loops)
    )

    def remaining() -> Adjacency:
        return Adjacency.of(graph.edges[pairs & nodes[lows] & nodes[highs]], graph.node_count)

    if filters.least_degree > 0:
        yield progress
        nodes &= np.diff(remaining().offsets) >= filters.least_degree
    if filters.core > 0:
        yield progress
        nodes &= core_numbers(remaining()) >= filters.core
    if filters.largest_component and nodes.any():
        yield progress
        pieces, _ = connected_pieces(remaining())
        nodes &= pieces == np.bincount(pieces[nodes]).argmax()
    if not nodes.any():
        raise CoterieError(f"No node passes these filters: {', '.join(filters.describe())}. Loosen them.")
    subset = Subset(np.flatnonzero(nodes), np.flatnonzero(pairs & nodes[lows] & nodes[highs]))
    return subset.in_canonical_order(graph)
