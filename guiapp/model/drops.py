"""A node stays with its colour: it stands where it was dropped only while it is in that community."""

from dataclasses import dataclass, field, replace

import numpy as np

from guiapp.graph.graph import no_nodes
from guiapp.graph.remapping import ABSENT, Remapping
from guiapp.runtime.arrays import Bools, Float64s, Int32s, Int64s


def _no_points() -> Float64s:
    return np.empty((0, 2))


@dataclass(frozen=True, eq=False)
class Drops:
    """A row for each node that was dragged away. One that has since been put elsewhere is left alone."""

    nodes: Int64s = field(default_factory=no_nodes)
    communities: Int64s = field(default_factory=no_nodes)
    leaders: Int64s = field(default_factory=no_nodes)
    """A member of that community, by which it is known after a merge. `ABSENT` if it had no other."""
    origins: Float64s = field(default_factory=_no_points)
    places: Float64s = field(default_factory=_no_points)

    @classmethod
    def of(
        cls, nodes: Int64s, origins: Float64s, places: Float64s, membership: Int32s, ranking: Int64s
    ) -> Drops:
        """`membership` is the one after the drop, and `ranking` the nodes by falling degree."""
        least_first = ranking[~np.isin(ranking, nodes, kind="table")][::-1]
        leaders = np.full(membership.max() + 1, ABSENT)
        leaders[membership[least_first]] = least_first
        communities = membership[nodes].astype(np.int64)
        return cls(nodes, communities, leaders[communities], origins, places)

    def __len__(self) -> int:
        return len(self.nodes)

    def then(self, later: Drops) -> Drops:
        """A node that is dragged on from where it was dropped keeps its first origin."""
        _, ours, theirs = np.intersect1d(self.nodes, later.nodes, assume_unique=True, return_indices=True)
        goes_on = (self.places[ours] == later.origins[theirs]).all(axis=1)
        origins = later.origins.copy()
        origins[theirs[goes_on]] = self.origins[ours[goes_on]]
        parts = self._only(~np.isin(self.nodes, later.nodes)), replace(later, origins=origins)
        return Drops(**{name: np.concatenate([vars(each)[name] for each in parts]) for name in vars(self)})

    def remapped(self, remapping: Remapping) -> Drops:
        new = remapping.inverse.old_of_new
        nodes, leaders = new[self.nodes], np.where(self.leaders == ABSENT, ABSENT, new[self.leaders])
        return replace(self, nodes=nodes, leaders=leaders)._only(nodes != ABSENT)

    def due(self, positions: Float64s, membership: Int32s, fixed: Int64s) -> tuple[Int64s, Float64s]:
        """The nodes that have to change place under this membership, and where to."""
        now = membership[self.nodes]
        stays = (now == self.communities) | ((self.leaders != ABSENT) & (now == membership[self.leaders]))
        wanted = np.where(stays[:, None], self.places, self.origins)
        other = np.where(stays[:, None], self.origins, self.places)
        is_due = (positions[self.nodes] == other).all(axis=1) & (wanted != other).any(axis=1)
        is_due &= ~np.isin(self.nodes, fixed)
        return self.nodes[is_due], wanted[is_due]

    def away(self, positions: Float64s, *, besides: Int64s) -> Drops:
        """Those that stand where they were dropped, and so may yet need their origins."""
        return self._only((positions[self.nodes] == self.places).all(axis=1) & ~np.isin(self.nodes, besides))

    def _only(self, rows: Bools) -> Drops:
        return Drops(**{name: column[rows] for name, column in vars(self).items()})
