"""Which rows the list has when communities are nested, and in what order."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from guiapp.graph.hierarchy import FLAT, Hierarchy
from guiapp.graph.partition import Partition
from guiapp.runtime.arrays import Bools, Int32s, Int64s

_MOST_ROWS_OPENED = 20


class CommunityTree:
    """Down to the level on show, which is that of the partition."""

    def __init__(
        self,
        partition: Partition,
        hierarchy: Hierarchy,
        found: Hierarchy = FLAT,
        opened: dict[int, bool] | None = None,
    ) -> None:
        """Many parents that were `found` by a run start closed. `opened` has what the user chose."""
        self.hierarchy = hierarchy
        self.sizes = hierarchy.totals(partition.sizes)
        """With the parts' nodes."""
        missing = len(self.sizes) - len(partition.sizes)
        self._own = np.pad(partition.sizes, (0, missing)) if missing else partition.sizes
        self._is_open = self.sizes > self._own
        self.is_nested = bool(self._is_open.any())
        if len(partition.communities) > _MOST_ROWS_OPENED:
            self._is_open[np.flatnonzero(found.has_children[: len(self.sizes)])] = False
        for community, is_open in (opened or {}).items():
            if self.has_parts(community):
                self._is_open[community] = is_open

    @cached_property
    def _parents(self) -> Int32s:
        return self.hierarchy.padded(len(self.sizes))

    @property
    def top_sizes(self) -> Int64s:
        return np.where(self._parents < 0, self.sizes, 0) if self.hierarchy else self.sizes

    def has_parts(self, community: int) -> bool:
        return 0 <= community < len(self.sizes) and bool(self.sizes[community] > self._own[community])

    def is_open(self, community: int) -> bool:
        return bool(self._is_open[community])

    def rows(self, tops: Int64s, ordered: Callable[[Int64s], Int64s]) -> Int64s:
        """Each of `tops`, followed by its parts if it is open. `ordered` sorts siblings."""
        rows = ordered(tops)
        for generation in self.hierarchy.generations[1:]:
            places = np.full(len(self.sizes), -1)
            places[rows] = np.arange(len(rows))
            parents = self._parents[generation]
            parts = ordered(
                generation[self._is_open[parents] & (places[parents] >= 0) & (self.sizes[generation] > 0)]
            )
            rows = np.insert(rows, places[self._parents[parts]] + 1, parts)
        return rows

    def with_parts(self, chosen: Bools) -> Bools:
        """From a choice of communities, by number."""
        for generation in self.hierarchy.generations[1:]:
            chosen[generation] |= chosen[self._parents[generation]]
        return chosen

    def topmost_whole(self, homes: Int32s) -> Bools:
        """By community: whether these nodes' communities make up all of it, and not all of its parent."""
        counts = self.hierarchy.totals(np.bincount(homes, minlength=len(self.sizes)))
        is_whole = np.append(counts == self.sizes, False)
        return np.asarray(is_whole[:-1] & ~is_whole[self._parents])
