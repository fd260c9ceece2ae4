"""How a partition of copies runs through the slices: flows, events, and how often each node changes."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from guiapp.graph.slices import Slices
from guiapp.runtime.arrays import Int32s, Int64s, Integers
from guiapp.runtime.text import counted

_LEAST_SHARE, _LEAST_NODES = 0.25, 2
EVENT_RULE = (
    "A community is born in the first slice in which it has members, and ends in the slice after its last. "
    "Of the nodes in two consecutive slices, it splits if two or more communities each take at least a "
    "quarter of its own, and is a merge if two or more each supply at least a quarter. A part needs 2 nodes."
)


class EventKind(StrEnum):
    BIRTH = "birth"
    END = "end"
    SPLIT = "split"
    MERGE = "merge"


class Event(NamedTuple):
    kind: EventKind
    slice: int
    """The first in which it shows."""
    community: int
    parts: tuple[int, ...]
    """What it split into or merged from, the largest first. It may be one of them itself."""
    nodes: int
    """Its size at its birth or before its end, or else the nodes in those parts."""


class Blocks(NamedTuple):
    """One for each community in each slice, sorted by slice and then by community."""

    slices: Int64s
    communities: Int64s
    sizes: Int64s


class Ribbons(NamedTuple):
    """The nodes that go from a block to one of the next slice, sorted by those two indices."""

    sources: Int64s
    targets: Int64s
    sizes: Int64s


@dataclass(frozen=True, eq=False)
class Flows:
    """Each part is worked out when it is first asked for. Layers flow in the order of their labels."""

    slices: Slices
    membership: Int32s

    @property
    def blocks(self) -> Blocks:
        return self._blocks[0]

    @property
    def block_of_copy(self) -> Int64s:
        return self._blocks[1]

    @cached_property
    def ribbons(self) -> Ribbons:
        count, (sources, targets) = len(self.blocks.sizes), self.block_of_copy[self.slices.steps.T]
        keys, sizes = np.unique(sources * count + targets, return_counts=True)
        return Ribbons(keys // count, keys % count, sizes)

    @cached_property
    def appearances(self) -> Int64s:
        """For each node of the unsliced graph, the slices that it is in."""
        return np.bincount(self.slices.node_of_copy, minlength=self.slices.node_count)

    @cached_property
    def changes(self) -> Int64s:
        """For each node, how often its community differs from that in which it was last seen.

        Layers have no order, so there it is the number of its communities, less one.
        """
        slices = self.slices
        if not slices.is_ordered:
            width = int(self.membership.max()) + 1
            nodes = np.unique(slices.node_of_copy.astype(np.int64) * width + self.membership) // width
            return np.maximum(np.bincount(nodes, minlength=slices.node_count) - 1, 0)
        earlier, later = slices.successions.T
        changed = later[self.membership[earlier] != self.membership[later]]
        return np.bincount(slices.node_of_copy[changed], minlength=slices.node_count)

    @cached_property
    def events(self) -> list[Event]:
        """By `EVENT_RULE`, in the order of their slices and then by falling size. Layers have none."""
        if not self.slices.is_ordered:
            return []
        blocks, ribbons = self.blocks, self.ribbons
        firsts = np.unique(blocks.communities, return_index=True)[1]
        lasts = len(blocks.sizes) - 1 - np.unique(blocks.communities[::-1], return_index=True)[1]
        events = [
            *self._lone(EventKind.BIRTH, firsts[blocks.slices[firsts] > 0], 0),
            *self._lone(EventKind.END, lasts[blocks.slices[lasts] < len(self.slices) - 1], 1),
            *self._branching(EventKind.SPLIT, ribbons.sources, ribbons.targets, 1),
            *self._branching(EventKind.MERGE, ribbons.targets, ribbons.sources, 0),
        ]
        return sorted(events, key=lambda each: (each.slice, -each.nodes))

    @property
    def counted_events(self) -> str:
        counts = Counter(each.kind for each in self.events)
        return ", ".join(counted(counts[kind], kind) for kind in EventKind)

    def copies_in_event(self, event: Event) -> Int64s:
        """Its nodes, in its slice and in the one before."""
        slices, membership = self.slices, self.membership
        if not event.parts:
            copies = slices.copies_in(event.slice - (event.kind is EventKind.END))
            copies = copies[membership[copies] == event.community]
            heirs = slices.steps[np.isin(slices.steps[:, 0], copies), 1]
            return np.append(copies, heirs) if event.kind is EventKind.END else copies
        steps = slices.steps[slices.slice_of_copy[slices.steps[:, 1]] == event.slice]
        wholes, parts = membership[steps.T][:: 1 if event.kind is EventKind.SPLIT else -1]
        return np.asarray(steps[(wholes == event.community) & np.isin(parts, event.parts)], np.int64).ravel()

    @cached_property
    def _blocks(self) -> tuple[Blocks, Int64s]:
        width = int(self.membership.max()) + 1
        keys = self.slices.slice_of_copy.astype(np.int64) * width + self.membership
        distinct, of_copy, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        return Blocks(distinct // width, distinct % width, sizes), of_copy

    def _lone(self, kind: EventKind, blocks: Integers, delay: int) -> list[Event]:
        rows = zip(*(each[blocks].tolist() for each in self.blocks), strict=True)
        return [Event(kind, index + delay, community, (), size) for index, community, size in rows]

    def _branching(self, kind: EventKind, wholes: Int64s, parts: Int64s, delay: int) -> list[Event]:
        blocks, sizes = self.blocks, self.ribbons.sizes
        counts = (sizes >= _LEAST_NODES) & (sizes >= _LEAST_SHARE * np.bincount(wholes, sizes)[wholes])
        chosen = np.flatnonzero(counts & (np.bincount(wholes, counts)[wholes] > 1))
        events = []
        for whole, group in groupby(chosen[np.lexsort((-sizes[chosen], wholes[chosen]))], wholes.__getitem__):
            ribbons = list(group)
            index, community = int(blocks.slices[whole]) + delay, int(blocks.communities[whole])
            others = tuple(blocks.communities[parts[ribbons]].tolist())
            events.append(Event(kind, index, community, others, int(sizes[ribbons].sum())))
        return events
