"""Nodes that a layout must leave where they are. The rest of the picture is fitted around them."""

from collections.abc import Generator

import numpy as np

from guiapp.graph.adjacency import Adjacency
from guiapp.runtime.arrays import Float64s, Int64s

_MIRRORINGS = np.array([[1, 1], [-1, 1], [1, -1], [-1, -1]])
_ROUNDS, _DECAY = 16, 0.92


class Anchors:
    def __init__(self, nodes: Int64s, positions: Float64s) -> None:
        """`positions` are every node's, before the layout."""
        self.nodes, self.points = nodes, positions[nodes]
        self._centre, self._spread = _centre_and_spread(positions)

    def align(self, positions: Float64s) -> Float64s:
        """A new layout at the old one's place and size, mirrored to suit the fixed nodes."""
        centre, spread = _centre_and_spread(positions)
        centred = (positions - centre) * ((self._spread or spread) / (spread or 1.0))
        misses = centred[self.nodes] * _MIRRORINGS[:, None] + self._centre - self.points
        aligned: Float64s = centred * _MIRRORINGS[np.square(misses).sum(axis=(1, 2)).argmin()] + self._centre
        return aligned

    def hold(self, positions: Float64s) -> Float64s:
        """Put the fixed nodes back, in place."""
        positions[self.nodes] = self.points
        return positions

    def pull_neighbours(self, positions: Float64s, adjacency: Adjacency) -> Generator[None]:
        """Spread each fixed node's way back along the edges, in place, so that its neighbours follow it."""
        degrees = np.diff(adjacency.offsets)
        linked = np.flatnonzero(degrees)
        for axis in (0, 1) if len(linked) else ():
            shifts, own = np.zeros(len(positions)), self.points[:, axis] - positions[self.nodes, axis]
            for _ in range(_ROUNDS):
                shifts[self.nodes] = own
                sums = np.add.reduceat(shifts[adjacency.neighbours], adjacency.offsets[linked])
                shifts[linked] = _DECAY * sums / degrees[linked]
                yield
            positions[:, axis] += shifts


def _centre_and_spread(positions: Float64s) -> tuple[Float64s, float]:
    # The variance of equal numbers need not be 0, since their mean is rounded.
    is_one_place = (positions == positions[:1]).all()
    return positions.mean(axis=0), 0.0 if is_one_place else float(np.sqrt(positions.var(axis=0).sum()))
