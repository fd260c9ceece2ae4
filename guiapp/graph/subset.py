"""The nodes and edges that filters leave, and the graph that they make."""

import hashlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.graph.adjacency import Adjacency
from guiapp.graph.columns import is_numeric
from guiapp.graph.components import connected_pieces
from guiapp.graph.filters import EdgeFilter, Filters
from guiapp.graph.graph import Graph, no_nodes
from guiapp.graph.order import as_texts, canonical_order
from guiapp.graph.slices import CopyNames
from guiapp.runtime.arrays import Bools, Int32s, Int64s, sums_by
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job, Progress
lazy from guiapp.graph.cores import core_numbers


@dataclass(frozen=True, eq=False)
class Subset:
    nodes: Int64s
    """Indices into a graph's `names`, in the order that the nodes have in the graph that is cut out."""
    pairs: Int64s
    """Rising indices into its `edges`."""
    dropped_rows: Int64s = field(default_factory=no_nodes)
    """Rising indices into its `rows`: those that go although their pair stays."""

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
        digest.update(np.ascontiguousarray(-1 - self.dropped_rows, "<i8").data)
        return digest.hexdigest()[:16]

    def in_canonical_order(self, graph: Graph) -> Subset:
        """Names sort as numbers once the last one that is not a number has gone."""
        if graph.slices is not None:
            return self
        order = canonical_order(as_texts([graph.names[node] for node in self.nodes.tolist()]))
        return replace(self, nodes=self.nodes[order])

    def rows_of(self, graph: Graph) -> Int64s:
        """Rising indices into its `rows`."""
        pairs = np.zeros(graph.edge_count, bool)
        pairs[self.pairs] = True
        rows = pairs[graph.rows.pair_numbers()]
        rows[self.dropped_rows] = False
        return np.flatnonzero(rows)

    def cut(self, graph: Graph) -> Graph:
        if (len(self.nodes), len(self.pairs), len(self.dropped_rows)) == (
            graph.node_count,
            graph.edge_count,
            0,
        ):
            return graph
        place = np.full(graph.node_count, -1, np.int32)
        place[self.nodes] = np.arange(len(self.nodes))
        rows = graph.rows.take(self.rows_of(graph))
        rows = replace(rows, ends=place[rows.ends])
        if graph.slices is not None:
            slices = graph.slices.among(self.nodes)
            graph = replace(graph, slices=slices)
            names: Sequence[Hashable] = CopyNames(graph.without_slices.names, slices)
        else:
            names = [graph.names[node] for node in self.nodes.tolist()]
        return replace(
            graph,
            names=names,
            rows=rows if (np.diff(self.nodes) > 0).all() else rows.sorted(),
            node_attributes={name: column.take(self.nodes) for name, column in graph.node_attributes.items()},
            positions=None if graph.positions is None else graph.positions[self.nodes],
        )


def attribute_texts(graph: Graph, name: str) -> pa.Array:
    if name not in graph.node_attributes:
        choices = ", ".join(graph.node_attributes) or "none"
        raise CoterieError(f"The nodes have no attribute '{name}'. Their attributes: {choices}.")
    return as_matchable(graph.node_attributes[name], name)


def edge_columns(graph: Graph) -> dict[str, pa.Array]:
    """The attributes of the listed edges, with the one that is their weight."""
    rows = graph.rows
    return {
        **({} if rows.weight_name is None else {rows.weight_name: pa.array(rows.weights)}),
        **rows.attributes,
    }


def as_matchable(column: pa.Array, name: str) -> pa.Array:
    try:
        return column.cast(pa.large_string()).fill_null("")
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
    weights, pairs, dropped = graph.weights, (lows != highs) | (not filters.no_loops), no_nodes()
    pair_of_row = no_nodes()
    if filters.edges is not None:
        passes, pair_of_row = _passing(graph, filters.edges), graph.rows.pair_numbers()
        pairs &= np.bincount(pair_of_row[passes], minlength=graph.edge_count) > 0
        weights = sums_by(pair_of_row[passes], graph.rows.weights[passes], graph.edge_count)
        dropped = np.flatnonzero(~passes)
    # A sum such as 0.1 + 0.7 must count as the 0.8 that the user sees.
    pairs &= np.abs(weights) >= filters.least_weight * (1 - 1e-12)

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
        nodes &= _in_largest(graph, pieces, nodes)
    if graph.slices is not None:  # a node has a copy only where it has an edge
        nodes &= (
            np.bincount(graph.edges[pairs & nodes[lows] & nodes[highs]].ravel(), minlength=len(nodes)) > 0
        )
    if not nodes.any():
        raise CoterieError(f"No node passes these filters: {', '.join(filters.describe())}. Loosen them.")
    pairs &= nodes[lows] & nodes[highs]
    subset = Subset(np.flatnonzero(nodes), np.flatnonzero(pairs), dropped[pairs[pair_of_row[dropped]]])
    return subset.in_canonical_order(graph)


def _passing(graph: Graph, wanted: EdgeFilter) -> Bools:
    name, columns = wanted.attribute, edge_columns(graph)
    if name not in columns:
        choices = ", ".join(columns) or "none"
        raise CoterieError(f"The edges have no attribute '{name}'. Their attributes: {choices}.")
    passes = np.ones(len(graph.rows.ends), bool)
    if wanted.values:
        values = pa.array(wanted.values, pa.large_string())
        passes &= np.asarray(pc.is_in(as_matchable(columns[name], name), values))
    for bound, holds in ((wanted.least, np.greater_equal), (wanted.most, np.less_equal)):
        if bound is not None:
            if not is_numeric(columns[name]):
                raise CoterieError(f"The edge attribute '{name}' does not hold numbers, so it has no range.")
            passes &= holds(columns[name].to_numpy(zero_copy_only=False), bound)
    return passes


def _in_largest(graph: Graph, pieces: Int32s, nodes: Bools) -> Bools:
    """Each slice has its own largest piece."""
    sizes = np.bincount(pieces[nodes], minlength=int(pieces.max()) + 1)[pieces]
    bounds = [0, graph.node_count] if graph.slices is None else graph.slices.starts.tolist()
    largest = [pieces[start + sizes[start:end].argmax()] for start, end in pairwise(bounds)]
    return np.isin(pieces, largest)
