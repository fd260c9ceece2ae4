"""A graph with each group of nodes drawn together into one. The weight inside a group becomes a self-loop."""

from dataclasses import dataclass

import numpy as np

from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.rows import EdgeRows
from guiapp.graph.scoring import Scoring
from guiapp.graph.signed_weights import SignedWeights
from guiapp.runtime.arrays import Bools, Int32s, Int64s, Integers, sums_by


@dataclass(frozen=True, eq=False)
class QuotientGraph:
    of_node: Int32s
    counts: Int64s
    leaders: Int64s
    """Each group's most important member."""
    graph: Graph
    """Undirected, with a node for each group."""
    source: ScoredNetwork
    signs: SignedWeights | None
    """For each edge of `graph`, whose own weight is only the balance. None if no weight is negative."""

    @classmethod
    def of(cls, source: ScoredNetwork, labels: Integers, ranking: Int64s) -> QuotientGraph:
        """Groups are numbered in the order of their labels. `ranking` is the nodes by falling importance."""
        used = np.bincount(labels) > 0
        of_node = (np.cumsum(used, dtype=np.int32) - 1)[labels]
        count = int(used.sum())
        leaders = np.empty(count, np.int64)
        leaders[of_node[ranking[::-1]]] = ranking[::-1]
        listed = EdgeRows(of_node[source.edges], source.edge_weights, np.zeros(0, bool))
        keys, pair_of_edge = np.unique(listed.pair_keys(), return_inverse=True)
        ends = np.empty((len(keys), 2), np.int32)
        ends[pair_of_edge] = listed.ends
        rows = EdgeRows(
            ends, sums_by(pair_of_edge, source.edge_weights, len(keys)), np.zeros(len(keys), bool)
        )
        if (signs := SignedWeights.of(source)) is not None:
            parts = signs.positive, signs.negative
            signs = SignedWeights(*(sums_by(pair_of_edge, part, len(keys)) for part in parts))
        return cls(of_node, np.bincount(of_node), leaders, Graph(range(count), rows), source, signs)

    @property
    def network(self) -> ScoredNetwork:
        return ScoredNetwork.of(self.graph, Scoring())

    def holding(self, nodes: Integers) -> Int64s:
        return np.flatnonzero(np.bincount(self.of_node[nodes]))

    def members(self, groups: Integers) -> Int64s:
        chosen: Bools = np.zeros(len(self.counts), bool)
        chosen[groups] = True
        return np.flatnonzero(chosen[self.of_node])

    def lie_within(self, membership: Int32s) -> bool:
        """Whether each group has one colour."""
        return bool((membership[self.leaders][self.of_node] == membership).all())
