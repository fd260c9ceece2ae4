"""A graph as an objective sees it, once weights and direction are switched on or off.

Without direction, each end of an edge gets half its weight as "out" and half as "in", so that one formula can
serve both cases.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from guiapp.graph.adjacency import Adjacency
from guiapp.graph.graph import Graph
from guiapp.graph.rows import EdgeRows
from guiapp.graph.scoring import Scoring
from guiapp.runtime.arrays import Float64s, Int32s, Integers, frozen, sums_by


@dataclass(frozen=True, eq=False)
class ScoredNetwork:
    edges: Int32s
    adjacency: Adjacency
    edge_weights: Float64s
    """For each pair in `edges`, counting arcs both ways."""
    loops: Float64s
    outs: Float64s
    ins: Float64s
    total: float
    """m, the weight of all edges. Here and in `outs` and `ins`, a negative weight counts by its size."""
    weighted: bool
    directed: bool
    arcs: tuple[Int32s, Float64s]
    """The ends and weights behind `outs` and `ins`. Without direction, they are the edges."""
    signed: bool = False
    """Whether any of those weights is negative."""
    _derived: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    @staticmethod
    def of(graph: Graph, scoring: Scoring) -> ScoredNetwork:
        """The network of a graph, built once. A switch that changes nothing is recorded as off."""
        directed = scoring.directed and graph.has_direction
        built, asked = _networks.setdefault(graph.rows, {}), (graph.node_count, scoring.weighted, directed)
        if asked not in built:
            weighted = scoring.weighted and _has_weights(graph, directed)
            key = graph.node_count, weighted, directed
            if key not in built:
                built.setdefault(key, _build(graph, weighted, directed))
            built[asked] = built[key]
        return built[asked]

    @property
    def node_count(self) -> int:
        return len(self.loops)

    @property
    def has_unit_weights(self) -> bool:
        """Even with weights off, a pair counts 2 for arcs both ways, and 0 where its signs cancel."""
        return not (self.weighted or self.directed or self.signed) and self.total == len(self.edges)

    def describe(self) -> list[str]:
        return ["weighted" if self.weighted else "unweighted", "directed" if self.directed else "undirected"]

    def derived[Derived](self, compute: Callable[..., Derived], *settings: Hashable) -> Derived:
        """`compute(self, *settings)`, worked out once and kept for as long as the network."""
        key = compute, settings
        if key not in self._derived:
            self._derived.setdefault(key, compute(self, *settings))
        result: Derived = self._derived[key]
        return result

    def among(self, nodes: Integers) -> ScoredNetwork:
        """The edges between some nodes, which are numbered in the order given."""
        places = np.full(self.node_count, -1, np.int32)
        places[nodes] = np.arange(len(nodes))

        def kept(ends: Int32s, weights: Float64s) -> tuple[Int32s, Float64s]:
            ends = places[ends]
            if len(nodes) == self.node_count:
                return ends, weights
            inside = (ends[:, 0] >= 0) & (ends[:, 1] >= 0)
            return ends[inside], weights[inside]

        edges, weights = _pairs(*kept(self.edges, self.edge_weights))
        return _assemble(
            edges,
            Adjacency.of(edges, len(nodes)),
            weights,
            kept(*self.arcs) if self.directed else (edges, weights),
            weighted=self.weighted,
            directed=self.directed,
        )

    def with_pairs(self, pairs: Int32s) -> ScoredNetwork:
        """For a search, which needs only the weights by pair. The new pairs weigh 1, and follow the edges."""
        edges, weights = (
            np.concatenate([self.edges, pairs]),
            np.append(self.edge_weights, np.ones(len(pairs))),
        )
        adjacency = Adjacency.of(edges, self.node_count)
        return replace(
            self, edges=edges, adjacency=adjacency, edge_weights=weights, total=self.total + len(pairs)
        )

    def positive_part(self) -> ScoredNetwork:
        """The pairs whose weights add up to more than nothing, without direction."""
        kept = self.edge_weights > 0
        edges, weights = self.edges[kept], self.edge_weights[kept]
        adjacency = Adjacency.of(edges, self.node_count)
        return _assemble(edges, adjacency, weights, (edges, weights), weighted=self.weighted, directed=False)


def strengths_of(ends: Int32s, weights: Float64s, count: int, *, directed: bool) -> tuple[Float64s, Float64s]:
    """Out and in. Without direction they are one array."""
    outs, ins = sums_by(ends[:, 0], weights, count), sums_by(ends[:, 1], weights, count)
    if not directed:
        outs = ins = (outs + ins) / 2
    return outs, ins


def pair_weights(ends: Int32s, weights: Float64s) -> Float64s:
    """Numbers on a network's arcs, added up for each pair in its `edges`."""
    return _pairs(ends, weights)[1]


_networks: WeakKeyDictionary[EdgeRows, dict[tuple[int, bool, bool], ScoredNetwork]] = WeakKeyDictionary()
"""Graphs that share their edges share their networks, for as long as those edges live."""


def _has_weights(graph: Graph, directed: bool) -> bool:
    """A sign is not a weight."""
    if not (directed or graph.is_signed):
        return graph.weighted
    return bool((np.abs(graph.arcs.weights if directed else graph.weights) != 1).any())


def _build(graph: Graph, weighted: bool, directed: bool) -> ScoredNetwork:
    ends, weights = graph.arcs if directed else (graph.edges, graph.weights)
    if not weighted:
        weights = np.sign(weights) if graph.is_signed else np.ones(len(ends))
    edge_weights = pair_weights(ends, weights) if directed else weights
    return _assemble(
        graph.edges, graph.adjacency, edge_weights, (ends, weights), weighted=weighted, directed=directed
    )


def _pairs(ends: Int32s, weights: Float64s) -> tuple[Int32s, Float64s]:
    return EdgeRows(ends, weights, np.zeros(len(ends), bool)).sorted().pairs()


def _assemble(
    edges: Int32s,
    adjacency: Adjacency,
    edge_weights: Float64s,
    arcs: tuple[Int32s, Float64s],
    *,
    weighted: bool,
    directed: bool,
) -> ScoredNetwork:
    count, signed = len(adjacency.offsets) - 1, bool(arcs[1].min(initial=0) < 0)
    sizes = np.abs(arcs[1]) if signed else arcs[1]
    outs, ins = strengths_of(arcs[0], sizes, count, directed=directed)
    is_loop = edges[:, 0] == edges[:, 1]
    loops = sums_by(edges[is_loop, 0], edge_weights[is_loop], count)
    for array in (edge_weights, loops, outs, ins):
        frozen(array)
    return ScoredNetwork(
        edges=edges,
        adjacency=adjacency,
        edge_weights=edge_weights,
        loops=loops,
        outs=outs,
        ins=ins,
        total=float((sizes if signed else edge_weights).sum()),
        weighted=weighted,
        directed=directed,
        arcs=arcs,
        signed=signed,
    )
