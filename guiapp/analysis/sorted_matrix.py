"""A score pair by pair: the adjacency matrix and that of the terms, sorted by community and binned."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from guiapp.graph.partition import Partition
from guiapp.quality.pairwise import Masses, PairwiseObjective
from guiapp.runtime.arrays import Bools, Float64s, Int64s, Integers, sums_by

MOST_BINS = 120
POOLED = -1


def matrix_total(objective: PairwiseObjective) -> float:
    """The sum of matrix entries that is worth 1: for Q, m with direction and 2m without."""
    return objective.scale * (1 if objective.network.directed else 2)


@dataclass(frozen=True, eq=False)
class Bins:
    """The rows and columns of a matrix that is sorted by community."""

    bin_of_node: Int64s
    communities: Int64s
    """For each bin: its community, or POOLED."""

    @cached_property
    def sizes(self) -> Int64s:
        """The number of nodes in each bin."""
        return np.bincount(self.bin_of_node)

    @property
    def is_binned(self) -> bool:
        return len(self.communities) < len(self.bin_of_node)


@dataclass(frozen=True, eq=False)
class SortedMatrix(Bins):
    """Row and column b stand for the nodes of bin b. Every value is a part of the score.

    A bin never straddles communities, except that those too small to fill one are pooled, whole, at the end.
    """

    partition: Partition
    objective: PairwiseObjective
    observed: Float64s
    expected: Float64s
    """With the resolution applied."""

    @classmethod
    def of(
        cls, partition: Partition, objective: PairwiseObjective, most_bins: int = MOST_BINS
    ) -> SortedMatrix:
        bins, communities = bins_by_community(partition.membership, objective.side_of_node, most_bins)
        return cls(bins, communities, partition, objective, *objective.pair_terms(bins, len(communities)))

    @cached_property
    def masses(self) -> Masses:
        """Those of the objective's null model, for each bin."""
        count = len(self.communities)
        return [sums_by(self.bin_of_node, each, count) for each in self.objective.summands.masses]

    @cached_property
    def terms(self) -> Float64s:
        """The modularity matrix: observed less expected."""
        return self.observed - self.expected

    @cached_property
    def blocks(self) -> list[range]:
        """The bins of each diagonal block: a community, or one bin of pooled communities."""
        starts = np.flatnonzero((np.diff(self.communities, prepend=-2) != 0) | (self.communities == POOLED))
        return [range(*ends) for ends in pairwise([*starts, len(self.communities)])]

    @cached_property
    def counted(self) -> Float64s:
        """What each cell adds to the score: the terms of its pairs that share a community."""
        counted = np.where(self.communities[:, None] == self.communities, self.terms, 0.0)
        pooled = np.flatnonzero(self.communities == POOLED)
        if len(pooled):
            bin_of_community = np.zeros(len(self.partition.sizes), np.int64)
            bin_of_community[self.partition.membership] = self.bin_of_node
            shares = sums_by(bin_of_community, self.objective.shares(self.partition), len(counted))
            counted[np.ix_(pooled, pooled)] = np.diag(shares[pooled])
        return counted

    def nodes_in(self, bin_: int) -> Int64s:
        return np.flatnonzero(self.bin_of_node == bin_)


def bins_by_community(
    membership: Integers, places: Integers | Bools | None, most_bins: int
) -> tuple[Int64s, Int64s]:
    """Each node's bin, and each bin's community. Within one, the nodes go by their `places`."""
    sizes = np.bincount(membership)
    width = -(-len(membership) // most_bins)
    parts = sizes // width
    order = np.lexsort((membership,) if places is None else (places, membership))
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - _starts(sizes)[membership[order]]
    firsts = np.where(parts > 0, _starts(parts), parts.sum() + _starts(sizes * (parts == 0)) // width)
    bins = firsts[membership] + ranks * parts[membership] // sizes[membership]
    communities = np.full(bins.max(initial=-1) + 1, POOLED)
    communities[: parts.sum()] = np.repeat(np.arange(len(sizes)), parts)
    return bins, communities


def _starts(lengths: Int64s) -> Int64s:
    return np.cumsum(lengths) - lengths
