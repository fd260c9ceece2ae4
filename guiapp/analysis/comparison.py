"""How far two partitions agree, on the nodes that both cover.

NMI is 2 I / (H₁ + H₂), the mutual information over the mean of the two entropies. The adjusted Rand index
counts the pairs of nodes on which the two agree, scaled so that chance gives 0. AMI is NMI scaled likewise
(Vinh, Epps and Bailey, 2010). All are 1 for equal partitions, however these are numbered.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from guiapp.analysis.expected_information import expected_mutual_information
from guiapp.detection.overlap_match import match_by_overlap
from guiapp.runtime.arrays import Bools, Int32s, Int64s, Integers
from guiapp.runtime.errors import CoterieError


class ComparedPartition(NamedTuple):
    """One of the two partitions, with its communities renumbered from 0."""

    numbers: Integers
    """Each community's number as it was given."""
    membership: Int32s
    sizes: Int64s

    @classmethod
    def of(cls, membership: Integers) -> ComparedPartition:
        if membership.min() < 0 or membership.max() > len(membership):
            numbers, compact, sizes = np.unique(membership, return_inverse=True, return_counts=True)
            return cls(numbers, compact.astype(np.int32), sizes)
        # The usual numbers can be counted, several times sooner than they are sorted.
        indices = membership.astype(np.intp)
        sizes = np.bincount(indices)
        numbers, ranks = np.flatnonzero(sizes), np.cumsum(sizes > 0, dtype=np.int32) - 1
        return cls(numbers.astype(membership.dtype), ranks.take(indices), sizes[numbers])


class Overlaps(NamedTuple):
    """The pairs of communities that share nodes, in the numbering of each `ComparedPartition`."""

    firsts: Int64s
    seconds: Int64s
    sizes: Int64s


@dataclass(frozen=True, eq=False)
class Comparison:
    first: ComparedPartition
    second: ComparedPartition
    overlaps: Overlaps
    nodes: Int64s
    """Those that both partitions cover. The memberships of `first` and `second` are of these alone."""

    @property
    def shared_nodes(self) -> int:
        return len(self.nodes)

    @property
    def identical(self) -> bool:
        return len(self.overlaps.sizes) == len(self.first.sizes) == len(self.second.sizes)

    @cached_property
    def nmi(self) -> float:
        if self.identical:
            return 1.0
        apart = _entropy(self.first.sizes) + _entropy(self.second.sizes)
        return max(2 * (apart - _entropy(self.overlaps.sizes)) / apart, 0.0)

    @cached_property
    def ami(self) -> float:
        if self.identical:
            return 1.0
        count = len(self.first.membership)
        if {len(self.first.sizes), len(self.second.sizes)} & {1, count}:
            return 0.0  # every shuffle of the nodes shares just as much information
        apart = _entropy(self.first.sizes) + _entropy(self.second.sizes)
        expected = expected_mutual_information(self.first.sizes, self.second.sizes)
        return (apart - _entropy(self.overlaps.sizes) - expected) / (apart / 2 - expected)

    @cached_property
    def ari(self) -> float:
        if self.identical:
            return 1.0
        first, second, both = (_pairs(each.sizes) for each in (self.first, self.second, self.overlaps))
        every = _pairs(np.array([len(self.first.membership)]))
        return 2 * (both * every - first * second) / ((first + second) * every - 2 * first * second)

    @cached_property
    def counterparts(self) -> Int64s:
        """For each community of the second side, its match in the first, or a number beyond them all.

        The largest overlaps are paired first, one to one, just as colours are carried between runs.
        """
        return match_by_overlap(self.first.membership, self.second.membership, range(len(self.first.sizes)))

    @cached_property
    def differing(self) -> Int64s:
        """The nodes whose two communities are not counterparts."""
        return self.nodes.compress(self.counterparts[self.second.membership] != self.first.membership)


def compare(first: Integers, second: Integers, shared: Bools | None = None) -> Comparison:
    """Compare two memberships, on the `shared` nodes or on all. Any whole numbers may name communities."""
    if len(first) != len(second):
        raise CoterieError(
            f"The partitions cover {len(first):,} and {len(second):,} nodes. Compare two of the same graph."
        )
    if len(first) == 0:
        raise CoterieError("The graph has no nodes, so there is nothing to compare.")
    nodes = np.arange(len(first)) if shared is None else np.flatnonzero(shared)
    if len(nodes) == 0:
        raise CoterieError("The two partitions share no node of this graph, so there is nothing to compare.")
    one, other = (ComparedPartition.of(np.asarray(each)[nodes]) for each in (first, second))
    count = len(other.sizes)
    keys, sizes = np.unique(one.membership.astype(np.int64) * count + other.membership, return_counts=True)
    return Comparison(one, other, Overlaps(keys // count, keys % count, sizes), nodes)


def _entropy(sizes: Int64s) -> float:
    shares = sizes / sizes.sum()
    return float(-(shares * np.log(shares)).sum())


def _pairs(sizes: Int64s) -> int:
    """As a Python integer, since products of these overflow 64 bits from about 80,000 nodes."""
    return int((sizes * (sizes - 1) // 2).sum())
