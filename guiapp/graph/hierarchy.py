"""Which communities are parts of which. Nodes belong to the leaves, and a parent has a number of its own."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from guiapp.runtime.arrays import Bools, Int32s, Int64s, Integers, frozen, stable_order

TOP = -1


@dataclass(frozen=True)
class ShownLevel:
    """One of a hierarchy's levels. People count them from 1."""

    index: int
    count: int

    @property
    def in_words(self) -> str:
        return f"level {self.index + 1} of {self.count}"


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """False if no community has a parent. It goes by number alone, so it holds whichever nodes come and go.

    Level 0 is the coarsest. A leaf that lies above a level stands for itself there.
    """

    parents: Int32s
    """For each community number, another or `TOP`. Numbers beyond the end are at the top."""

    @classmethod
    def of(cls, parents: Integers) -> Hierarchy:
        if parents.max(initial=TOP) == TOP:
            return FLAT
        own = np.full(max(len(parents), int(parents.max()) + 1), TOP, np.int32)
        own[: len(parents)] = parents
        frozen(own)
        return cls(own)

    def __bool__(self) -> bool:
        return len(self.parents) > 0

    @cached_property
    def depths(self) -> Int32s:
        """Raises `ValueError` if some community is its own ancestor."""
        depths: Int32s = (self.parents != TOP).astype(np.int32)
        above = self.parents.copy()
        for _ in range(len(above).bit_length() + 1):
            if len(rising := np.flatnonzero(above != TOP)) == 0:
                return depths
            depths[rising] += depths[above[rising]]
            above[rising] = above[above[rising]]
        raise ValueError("the parents form a circle")

    @cached_property
    def has_children(self) -> Bools:
        return np.bincount(self.parents + 1, minlength=len(self.parents) + 1)[1:] > 0

    @property
    def numbers(self) -> Int64s:
        """Of the parents and their children."""
        return np.flatnonzero(self.has_children | (self.parents != TOP))

    def is_parent(self, community: int) -> bool:
        return community < len(self.parents) and bool(self.has_children[community])

    def parent_of(self, community: int) -> int | None:
        parent = int(self.parents[community]) if community < len(self.parents) else TOP
        return None if parent == TOP else parent

    def depth_of(self, community: int) -> int:
        return int(self.depths[community]) if community < len(self.parents) else 0

    def padded(self, count: int) -> Int32s:
        """A copy of `parents` with at least `count` entries."""
        return np.pad(self.parents, (0, max(count - len(self.parents), 0)), constant_values=TOP)

    def level_count(self, communities: Integers) -> int:
        """For these leaves."""
        return (
            1 + int(self.depths[communities[communities < len(self.parents)]].max(initial=0)) if self else 1
        )

    def at_level(self, communities: Int32s, level: int | None) -> Int32s:
        """Each one's ancestor at that level. None is the finest."""
        if level is None or not self:
            return communities
        table = np.arange(max(len(self.parents), int(communities.max(initial=0)) + 1), dtype=np.int32)
        for generation in self.generations[level + 1 :]:
            table[generation] = table[self.parents[generation]]
        return table[communities]

    def levels(self, membership: Int32s) -> list[Int32s]:
        """Coarsest first. The last is `membership`."""
        return [
            *(self.at_level(membership, at) for at in range(self.level_count(membership) - 1)),
            membership,
        ]

    def is_within(self, communities: Int32s, ancestor: int) -> Bools:
        """Whether each is that community or a part of it."""
        return np.equal(self.at_level(communities, self.depth_of(ancestor)), ancestor)

    def totals(self, values: Int64s) -> Int64s:
        """From a value for each community, that with the values of all its parts added."""
        if len(self.parents) == 0:
            return values
        totals = np.pad(values, (0, max(len(self.parents) - len(values), 0)))
        for generation in self.generations[:0:-1]:
            np.add.at(totals, self.parents[generation], totals[generation])
        return totals

    @cached_property
    def generations(self) -> list[Int64s]:
        """The numbers at each depth."""
        return [np.flatnonzero(self.depths == depth) for depth in range(self.depths.max(initial=0) + 1)]

    @cached_property
    def ranks(self) -> Int64s:
        """Each community's place among its siblings, from 0. One at the top has its own number."""
        order, ranks = stable_order(self.parents + 1), np.arange(len(self.parents))
        in_order = self.parents[order]
        ranks[order] = np.arange(len(order)) - np.searchsorted(in_order, in_order)
        return np.where(self.parents == TOP, np.arange(len(ranks)), ranks)

    def path(self, community: int) -> str:
        """As in "3.1", the first part of community 3."""
        places = []
        while (parent := self.parent_of(community)) is not None:
            places.append(self.ranks[community] + 1)
            community = parent
        return ".".join(map(str, [community + 1, *reversed(places)]))

    def parts_of(self, parent: int) -> Int64s:
        return np.flatnonzero(self.parents == parent)

    def enclosing(self, communities: Integers) -> int | None:
        """The smallest community that holds all of these."""
        members = communities.astype(np.int32)
        for level in reversed(range(self.level_count(members))):
            if len(members := np.unique(self.at_level(members, level))) == 1:
                return int(members[0])
        return None

    def with_children(self, parent: int, children: Integers) -> Hierarchy:
        parents = self.padded(int(children.max(initial=0)) + 1)
        parents[children] = parent
        return Hierarchy.of(parents)

    def without_parts_of(self, parent: int) -> Hierarchy:
        is_part = self.is_within(np.arange(len(self.parents), dtype=np.int32), parent)
        is_part[parent] = False
        return Hierarchy.of(np.where(is_part, TOP, self.parents))

    def renumbered(self, numbers: Integers) -> Hierarchy:
        """`numbers` has a distinct new number for each old one."""
        children, parents = np.flatnonzero(self.parents != TOP), np.full(int(numbers.max()) + 1, TOP)
        parents[numbers[children]] = numbers[self.parents[children]]
        return Hierarchy.of(parents)


FLAT = Hierarchy(np.empty(0, np.int32))
