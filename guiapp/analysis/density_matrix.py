"""The adjacency matrix, sorted by community and then by degree, and binned once the nodes are too many."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from guiapp.analysis.sorted_matrix import MOST_BINS, POOLED, Bins, bins_by_community
from guiapp.graph.graph import Graph
from guiapp.graph.partition import Partition
from guiapp.runtime.arrays import Float64s, Int64s, sums_by

_MOST_SINGLE_NODES = 200
_FEWEST_BINS, _EDGES_PER_CELL = 60, 2


@dataclass(frozen=True, eq=False)
class DensityMatrix(Bins):
    """The largest communities come first. An arc goes from its row to its column, an edge both ways."""

    graph: Graph
    partition: Partition
    positive: Float64s
    """The weight in each cell."""
    negative: Float64s
    """By its size. It is kept apart, so that the two cannot cancel."""

    @classmethod
    def of(cls, graph: Graph, partition: Partition) -> DensityMatrix:
        network, count = partition.network, graph.node_count
        ends, weights = network.arcs
        by_size = np.argsort(-partition.sizes, kind="stable")
        places = np.argsort(graph.ranking) + (0 if graph.sides is None else count * graph.sides)
        # Cells that expect less than an edge would be specks rather than shades.
        most_bins = int(np.clip(np.sqrt(len(ends) / _EDGES_PER_CELL), _FEWEST_BINS, MOST_BINS))
        bins, ranks = bins_by_community(
            np.argsort(by_size)[partition.membership],
            places,
            max(count, 1) if count <= _MOST_SINGLE_NODES else most_bins,
        )
        side, (rows, columns) = len(ranks), bins[ends].T
        if not network.directed:
            mirrored = ends[:, 0] != ends[:, 1]
            rows, columns = np.append(rows, columns[mirrored]), np.append(columns, rows[mirrored])
            weights = np.append(weights, weights[mirrored])
        positive, negative = (
            sums_by(rows * side + columns, np.maximum(sign * weights, 0), side * side).reshape(side, side)
            for sign in (1, -1)
        )
        return cls(
            bins, np.where(ranks == POOLED, POOLED, by_size[ranks]), graph, partition, positive, negative
        )

    @cached_property
    def densities(self) -> Float64s:
        """The mean of each cell's entries: the positive ones, and then the negative."""
        return np.stack([self.positive, self.negative]) / np.outer(self.sizes, self.sizes)

    @cached_property
    def blocks(self) -> list[range]:
        """The bins of each community, and last those of all that are pooled."""
        starts = np.flatnonzero(np.diff(self.communities, prepend=-2)).tolist()
        return [range(*ends) for ends in pairwise([*starts, len(self.communities)])]

    def nodes_in(self, bins: range) -> Int64s:
        return np.flatnonzero((self.bin_of_node >= bins.start) & (self.bin_of_node < bins.stop))
