"""The graph as the forces see it, and ever coarser copies of it.

Laying out a coarse copy first and refining it follows Walshaw, "A multilevel algorithm for force-directed
graph drawing" (2003).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from guiapp.runtime.arrays import (
    Float32s,
    Float64s,
    Int32s,
    Int64s,
    Integers,
    Out,
    UInt32s,
    stable_order,
    sums_by,
)
from guiapp.runtime.intrinsics import prefetch
from guiapp.runtime.kernels import kernel
from guiapp.runtime.thread_policy import thread_policy
from guiapp.runtime.work import on_all_cores

LARGEST_CLUSTER = 4
SMALL_PART = 64
"""A part with no more nodes than this needs no coarser copy."""


@dataclass(frozen=True, eq=False)
class LayoutLevel:
    """A weighted graph in parts (components or communities), each laid out alone around its origin."""

    offsets: UInt32s
    neighbours: UInt32s
    weights: Float32s
    masses: Float64s
    part_starts: Int64s
    """The nodes of part p are `part_starts[p]:part_starts[p + 1]`."""
    outside_pulls: Float64s | None = None
    """(n, 2): a steady pull on each node from outside its part."""

    @property
    def node_count(self) -> int:
        return len(self.masses)

    @cached_property
    def part_sizes(self) -> Int64s:
        return np.diff(self.part_starts)

    @cached_property
    def shares(self) -> Float64s:
        """Each node's fraction of the mass of its part."""
        return self.masses / self.for_nodes(np.add.reduceat(self.masses, self.part_starts[:-1]))

    @cached_property
    def strengths(self) -> Float64s:
        """The weight of each node's edges."""
        strengths = np.zeros(self.node_count)
        linked = np.flatnonzero(np.diff(self.offsets))
        strengths[linked] = np.add.reduceat(self.weights, self.offsets[linked])
        return strengths

    @cached_property
    def part_weights(self) -> Float64s:
        return np.add.reduceat(self.strengths, self.part_starts[:-1]) / 2

    def for_nodes(self, of_parts: Float64s) -> Float64s:
        """Spread a value for each part over that part's nodes."""
        return np.repeat(of_parts, self.part_sizes, axis=0)

    def merged(self, parents: Int32s, part_starts: Int64s) -> LayoutLevel:
        """The graph in which each node has become its parent. A parent beyond the last part is left out."""
        count = int(part_starts[-1])
        children = stable_order(parents)[: np.count_nonzero(parents < count)]
        degrees = np.zeros(count + 1, np.uint32)

        def merge(some: Int64s) -> tuple[UInt32s, Float32s]:
            room = int(np.diff(self.offsets)[some].sum())
            neighbours, weights = np.empty(room, np.uint32), np.empty(room, np.float32)
            arrays = self.offsets, self.neighbours, self.weights, parents.view(np.uint32)
            used = _merge_edges(*arrays, some, np.zeros(count + 1, np.uint32), degrees, neighbours, weights)
            return neighbours[:used], weights[:used]

        # No parent's children are split between threads, so the result is the same on any number.
        threads = thread_policy.for_coarsening(len(self.neighbours))
        cuts = np.searchsorted(parents[children], np.arange(1, threads) * count // threads)
        neighbours, weights = map(
            np.concatenate, zip(*on_all_cores(merge, np.split(children, cuts)), strict=True)
        )

        def totals(values: Float64s) -> Float64s:
            return sums_by(parents, values, count)[:count]

        outside_pulls = (
            None if self.outside_pulls is None else np.column_stack([totals(v) for v in self.outside_pulls.T])
        )
        offsets = np.cumsum(degrees, dtype=np.uint32)
        return LayoutLevel(offsets, neighbours, weights, totals(self.masses), part_starts, outside_pulls)

    def split(self, parts: Integers) -> tuple[LayoutLevel, Int32s]:
        """Renumber the nodes part by part, and give each one's new number. No edge may join two parts."""
        ranks = np.empty(self.node_count, np.int32)
        ranks[stable_order(parts)] = np.arange(self.node_count, dtype=np.int32)
        return self.merged(ranks, np.append(0, np.cumsum(np.bincount(parts)))), ranks

    def coarser(self, random: np.random.Generator) -> tuple[LayoutLevel, Int32s] | None:
        """A copy with at most about half the nodes, and each node's parent in it.

        The last parts are left out once they are small. Their nodes' parent is the copy's node count. When
        that would leave nothing, there is no coarser copy.
        """
        large = np.flatnonzero(self.part_sizes > SMALL_PART)
        if len(large) == 0:
            return None
        part_starts = self.part_starts[: large[-1] + 2]
        count = self.node_count
        clusters, closest_clusters = np.arange(count, dtype=np.uint32), np.full(count, -1, np.int32)
        sizes = np.ones(count, np.int32)
        _join_neighbours(
            self.offsets,
            self.neighbours,
            self.weights,
            _visiting_order(self.masses[: part_starts[-1]], random),
            self.masses.copy(),
            np.zeros(count),
            clusters,
            sizes,
            closest_clusters,
        )
        _cluster_lone_nodes(part_starts, closest_clusters, np.full(count, -1, np.int32), clusters, sizes)
        numbers = np.append(0, np.cumsum(sizes > 0))
        part_starts = numbers[part_starts]
        parents = np.minimum(numbers[clusters], part_starts[-1]).astype(np.int32)
        return self.merged(parents, part_starts), parents


def largest_first(labels: Integers) -> Int64s:
    """Number groups from 0 without gaps, by falling size and then by first node."""
    order = stable_order(labels)
    starts = np.flatnonzero(np.diff(labels[order], prepend=-1))
    sizes = np.diff(starts, append=len(labels))
    ranks = np.empty(len(starts), np.int64)
    ranks[np.argsort(order[starts] - sizes * len(labels))] = np.arange(len(starts))
    numbers = np.empty(len(labels), np.int64)
    numbers[order] = np.repeat(ranks, sizes)
    return numbers


def _visiting_order(masses: Float64s, random: np.random.Generator) -> Int64s:
    """Roughly the lightest first: they have the fewest choices, and clusters stay alike in mass."""
    keys = (masses * random.uniform(1, 2, len(masses))).astype(np.float32)
    return stable_order(keys.view(np.uint32))


@kernel
def _join_neighbours(
    offsets: UInt32s,
    neighbours: UInt32s,
    weights: Float32s,
    order: Int64s,
    masses: Out[Float64s],
    links: Out[Float64s],
    clusters: Out[UInt32s],
    sizes: Out[Int32s],
    closest_clusters: Out[Int32s],
) -> None:
    """Each lone node joins the cluster that it is most tied to for that cluster's mass, if there is room."""
    for place in range(len(order)):
        if place + 8 < len(order):
            prefetch(offsets, order[place + 8])
            prefetch(sizes, order[place + 8])
            prefetch(neighbours, offsets[order[place + 4]])
            prefetch(weights, offsets[order[place + 4]])
        node = order[place]
        if sizes[node] != 1:
            continue
        for slot in range(offsets[node], offsets[node + 1]):
            links[clusters[neighbours[slot]]] += weights[slot]
        best, best_tie, strongest_tie = -1, 0.0, 0.0
        for slot in range(offsets[node], offsets[node + 1]):
            cluster = clusters[neighbours[slot]]
            tie = links[cluster] / masses[cluster]
            links[cluster] = 0.0
            if tie > strongest_tie:
                closest_clusters[node], strongest_tie = cluster, tie
            if tie > best_tie and sizes[cluster] < LARGEST_CLUSTER:
                best, best_tie = int(cluster), tie
        # A much weaker tie than the strongest would fold distant places together.
        if best >= 0 and best_tie >= 0.5 * strongest_tie:
            clusters[node] = best
            masses[best] += masses[node]
            sizes[best] += 1
            sizes[node] = 0


@kernel
def _cluster_lone_nodes(
    part_starts: Int64s,
    closest_clusters: Int32s,
    waiting: Out[Int32s],
    clusters: Out[UInt32s],
    sizes: Out[Int32s],
) -> None:
    """Cluster lone nodes with the same closest cluster, or with none, or a star would barely shrink."""
    for part in range(len(part_starts) - 1):
        for node in range(part_starts[part], part_starts[part + 1]):
            if sizes[node] != 1:
                continue
            sought = int(closest_clusters[node] if closest_clusters[node] >= 0 else part_starts[part])
            cluster = waiting[sought]
            if cluster < 0 or sizes[cluster] == LARGEST_CLUSTER:
                waiting[sought] = node
            else:
                clusters[node] = cluster
                sizes[cluster] += 1
                sizes[node] = 0


@kernel
def _merge_edges(
    offsets: UInt32s,
    neighbours: UInt32s,
    weights: Float32s,
    parents: UInt32s,
    children: Int64s,
    slot_ends: Out[UInt32s],
    degrees: Out[UInt32s],
    new_neighbours: Out[UInt32s],
    new_weights: Out[Float32s],
) -> int:
    """`slot_ends[p]` is one past the latest slot that leads to p, which tells whether this row has one."""
    used, row_start, last_parent = 0, 0, -1
    for place in range(len(children)):
        if place + 8 < len(children):
            prefetch(offsets, children[place + 8])
            prefetch(parents, children[place + 8])
            prefetch(neighbours, offsets[children[place + 4]])
            prefetch(weights, offsets[children[place + 4]])
        child = children[place]
        parent = parents[child]
        if parent != last_parent:
            row_start, last_parent = used, int(parent)
        for slot in range(offsets[child], offsets[child + 1]):
            other = parents[neighbours[slot]]
            if other == parent or weights[slot] == 0:
                continue
            if slot_ends[other] > row_start:
                new_weights[slot_ends[other] - 1] += weights[slot]
            else:
                new_neighbours[used] = other
                new_weights[used] = weights[slot]
                used += 1
                slot_ends[other] = used
        degrees[parent + 1] = used - row_start
    return used
