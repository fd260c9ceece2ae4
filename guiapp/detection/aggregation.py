"""Aggregation: the graph that one level works on, whose aggregate nodes each stand for a group of nodes."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary, ref

import numpy as np

from guiapp.graph.network import ScoredNetwork
from guiapp.quality.level_kernel import LevelKernel, Slots
from guiapp.quality.objective import Objective
from guiapp.quality.visiting import fetch_edges, has_more_to_fetch
from guiapp.runtime.arrays import Bools, Float64s, Int64s, Out, UInt32s
from guiapp.runtime.kernels import kernel
from guiapp.runtime.thread_policy import thread_policy
from guiapp.runtime.work import on_all_cores

_NEGATIVE_ZERO = -(2**63)
_SLOTS_WORTH_A_NODE = 10

# Gathering them is a fifth of a run on a dense graph, and keeping them costs 16 bytes an edge.
_MOST_EDGES_KEPT_BY_SLOT = 1_000_000
_weights_in_use: WeakKeyDictionary[ScoredNetwork, ref[Float64s]] = WeakKeyDictionary()


def _weights_by_slot(network: ScoredNetwork) -> Float64s:
    """Runs that overlap, as in a sweep, share them."""
    held = _weights_in_use.get(network)
    weights = None if held is None else held()
    if weights is None:
        weights = network.edge_weights[network.adjacency.edge_of_slot]
        _weights_in_use[network] = ref(weights)
    return weights


class Span(NamedTuple):
    """Consecutive groups, for one thread."""

    first_group: int
    starts: Int64s
    """Where each group's members start, and where the last one's end."""
    first_slot: int
    """How many slots the groups before it have."""


@dataclass(frozen=True, eq=False)
class AggregateGraph:
    """Self-loops are left out: a loop moves with its node, so it counts only through the kernel's masses."""

    offsets: UInt32s
    neighbours: UInt32s
    weights: Float64s
    """For each slot; empty when every weight is 1."""
    kernel: LevelKernel
    objective: Objective
    """On the nodes themselves."""
    pinned: Bools | None = None
    """Those that hold a pinned node. They never move, which is all it takes to obey the pins."""
    threaded: bool = True

    @classmethod
    def of(cls, objective: Objective, pinned: Bools | None = None, threaded: bool = True) -> AggregateGraph:
        network, weights = objective.searched_network, objective.summands.edge_weights
        if weights is network.edge_weights and network.has_unit_weights:
            slot_weights = np.empty(0)
        elif weights is network.edge_weights:
            is_kept = len(weights) <= _MOST_EDGES_KEPT_BY_SLOT
            slot_weights = network.derived(_weights_by_slot) if is_kept else _weights_by_slot(network)
        else:
            slot_weights = weights[network.adjacency.edge_of_slot]
        return cls(
            offsets=network.adjacency.offsets,
            neighbours=network.adjacency.neighbours,
            weights=slot_weights,
            kernel=objective.kernel(),
            objective=objective,
            pinned=pinned,
            threaded=threaded,
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def slots(self) -> Slots:
        return Slots(self.offsets, self.neighbours, self.weights)

    @cached_property
    def widest(self) -> int:
        """The most neighbours that any node has."""
        return int(np.diff(self.offsets).max())

    @property
    def threads(self) -> int:
        return thread_policy.for_level(len(self.neighbours)) if self.threaded else 1

    def under(self, objective: Objective) -> AggregateGraph:
        """The nodes themselves again, under another objective that has the same edge weights."""
        return replace(self, kernel=objective.kernel(), objective=objective)

    def without_edges(self) -> AggregateGraph:
        return replace(self, offsets=np.zeros_like(self.offsets), neighbours=self.neighbours[:0])

    def by_group(
        self, order: UInt32s, groups: UInt32s, count: int, threads: int
    ) -> tuple[UInt32s, list[Span]]:
        """An order of all the nodes, stably sorted by group, and spans of groups of about equal work."""
        members, starts = np.empty_like(order), np.zeros(count + 1, np.int64)
        slots_before = np.zeros(count + 1, np.int64)
        _sort_by_group(order, groups, self.offsets, members, starts, slots_before)
        cuts = []
        if threads > 1:
            work = slots_before + _SLOTS_WORTH_A_NODE * starts
            cuts = work.searchsorted(np.arange(1, threads) * work[-1] // threads).tolist()
        return members, [
            Span(first, starts[first : last + 1], int(slots_before[first]))
            for first, last in pairwise([0, *cuts, count])
        ]

    def collapsed(self, groups: UInt32s, count: int) -> AggregateGraph:
        """One aggregate node for each of `count` groups. The result is the same on any number of threads."""
        members, spans = self.by_group(np.arange(len(self), dtype=np.uint32), groups, count, self.threads)
        offsets, room = np.zeros(count + 1, np.uint32), len(self.neighbours) + len(spans)
        neighbours, weights = np.empty(room, np.uint32), np.empty(room)

        def merge(index: int) -> slice:
            first, starts, first_slot = spans[index]
            begin, links = first_slot + index, np.full(count, -0.0)  # a span writes one past its slots
            filled = _merge_edges(
                *self.slots,
                groups,
                members,
                starts,
                first,
                links,
                links.view(np.int64),
                offsets[first + 1 : first + len(starts)],
                neighbours[begin:],
                weights[begin:],
            )
            return slice(begin, begin + filled)

        parts = on_all_cores(merge, range(len(spans)))
        return AggregateGraph(
            offsets=np.cumsum(offsets, dtype=np.uint32),
            neighbours=_closed_up(neighbours, parts),
            weights=_closed_up(weights, parts),
            kernel=self.kernel.collapsed(groups, count),
            objective=self.objective,
            pinned=None if self.pinned is None else np.bincount(groups[self.pinned], minlength=count) > 0,
            threaded=self.threaded,
        )


def _closed_up[Array: (UInt32s, Float64s)](array: Array, parts: list[slice]) -> Array:
    """Joined in place, and copied only if that frees most of the array."""
    filled = parts[0].stop
    for part in parts[1:]:
        array[filled : filled + part.stop - part.start] = array[part]
        filled += part.stop - part.start
    return array[:filled] if 2 * filled > len(array) else array[:filled].copy()


def compact(communities: UInt32s) -> tuple[UInt32s, UInt32s]:
    """Renumber without gaps. Also returns the old number of each new one."""
    ranks = np.zeros(int(communities.max()) + 1, np.uint32)
    renumbered, survivors = np.empty_like(communities), np.empty_like(ranks)
    return renumbered, survivors[: _rank(communities, ranks, renumbered, survivors)]


@kernel
def _rank(
    communities: UInt32s, ranks: Out[UInt32s], renumbered: Out[UInt32s], survivors: Out[UInt32s]
) -> int:
    for community in communities:
        ranks[community] = 1
    count = 0
    for community in range(len(ranks)):
        used = int(ranks[community])
        ranks[community], survivors[count] = count, community
        count += used
    for aggregate in range(len(communities)):
        renumbered[aggregate] = ranks[communities[aggregate]]
    return count


@kernel
def _sort_by_group(
    order: UInt32s,
    groups: UInt32s,
    offsets: UInt32s,
    members: Out[UInt32s],
    starts: Out[Int64s],
    slots_before: Out[Int64s],
) -> None:
    for aggregate in range(len(groups)):
        starts[groups[aggregate]] += 1
        slots_before[groups[aggregate] + 1] += offsets[aggregate + 1] - offsets[aggregate]
    for group in range(1, len(starts)):
        starts[group] += starts[group - 1]
        slots_before[group] += slots_before[group - 1]
    for place in range(len(order) - 1, -1, -1):
        aggregate = order[place]
        starts[groups[aggregate]] -= 1
        members[starts[groups[aggregate]]] = aggregate


@kernel
def _merge_edges(
    offsets: UInt32s,
    neighbours: UInt32s,
    weights: Float64s,
    groups: UInt32s,
    members: UInt32s,
    starts: Int64s,
    first_group: int,
    links: Out[Float64s],
    link_bits: Int64s,
    degrees: Out[UInt32s],
    new_neighbours: Out[UInt32s],
    new_weights: Out[Float64s],
) -> int:
    """`links` is scratch space, and `link_bits` the same memory. A weight can be any number, so untouched is
    −0.0: it adds like 0, and no sum gives it back. Testing for NaN instead took 10 to 20% longer.
    """
    weighted = len(weights) > 0
    filled = 0
    for index in range(len(degrees)):
        group, begin = first_group + index, filled
        # Most edges lie inside the group, so they are sieved out before the rest are added up in place.
        end = filled
        for place in range(starts[index], starts[index + 1]):
            if has_more_to_fetch(neighbours, members, place):
                fetch_edges(offsets, neighbours, weights, members, place)
            aggregate = members[np.uint64(place)]
            for slot in range(offsets[aggregate], offsets[aggregate + 1]):
                other = groups[neighbours[slot]]
                new_neighbours[np.uint64(end)] = other
                if weighted:
                    new_weights[np.uint64(end)] = weights[slot]
                end += int(other != group)
        for slot in range(np.uint64(begin), np.uint64(end)):
            other = new_neighbours[slot]
            new_neighbours[np.uint64(filled)] = other
            filled += int(link_bits[other] == _NEGATIVE_ZERO)
            links[other] += new_weights[slot] + 0.0 if weighted else 1.0  # a weight itself may be −0.0
        for slot in range(np.uint64(begin), np.uint64(filled)):
            other = new_neighbours[slot]
            new_weights[slot], links[other] = links[other], -0.0
        degrees[index] = filled - begin
    return filled
