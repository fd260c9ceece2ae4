"""From one set of nodes to another: the one way in which anything that is held by node is carried over."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from guiapp.runtime.arrays import Int64s, Integers

ABSENT = -1


@dataclass(frozen=True, eq=False)
class Remapping:
    old_of_new: Int64s
    """For each new node, its index among the old ones, or `ABSENT`."""
    old_count: int

    @classmethod
    def identity(cls, count: int) -> Remapping:
        return cls(np.arange(count), count)

    @cached_property
    def is_identity(self) -> bool:
        return np.array_equal(self.old_of_new, np.arange(self.old_count))

    @cached_property
    def inverse(self) -> Remapping:
        new_of_old, shared = np.full(self.old_count, ABSENT), np.flatnonzero(self.old_of_new != ABSENT)
        new_of_old[self.old_of_new[shared]] = shared
        return Remapping(new_of_old, len(self.old_of_new))

    def then(self, following: Remapping) -> Remapping:
        return Remapping(following.values(self.old_of_new, ABSENT), self.old_count)

    def values(self, old: NDArray[Any], missing: Any = ABSENT) -> NDArray[Any]:
        """A value or row for each new node. One that is not among the old takes `missing`, or its entry."""
        shape, is_absent = (len(self.old_of_new), *old.shape[1:]), self.old_of_new == ABSENT
        new = old.take(self.old_of_new, axis=0) if len(old) else np.empty(shape, old.dtype)
        new[is_absent] = missing[is_absent] if np.shape(missing) == shape else missing
        return new

    def nodes(self, old: Integers) -> Int64s:
        """The new indices, rising, of those of these nodes that remain."""
        new = self.inverse.old_of_new[old]
        kept: Int64s = new[new != ABSENT]
        return np.sort(kept)
