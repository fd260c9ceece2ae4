"""Places for nodes that join a picture in which nothing else may move."""

import numpy as np

from guiapp.graph.adjacency import Adjacency
from guiapp.graph.components import connected_pieces
from guiapp.layout.free_spots import settled
from guiapp.layout.radii import radius_unit, relative_radii
from guiapp.runtime.arrays import Float64s, Int64s, sums_by

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_MOST_STEPS = 30


def beside_neighbours(adjacency: Adjacency, places: Float64s) -> Float64s:
    """NaN marks the newcomers, which must not be all. One without a placed neighbour goes on the right."""
    positions, is_new = places.copy(), np.isnan(places[:, 0])
    known, newcomers, relative = places[~is_new], np.flatnonzero(is_new), relative_radii(adjacency)
    unit = radius_unit(relative[~is_new], known)
    step, beside = 5 * unit, 0
    for turn in range(_MOST_STEPS + 1):
        if len(waiting := newcomers[np.isnan(positions[newcomers, 0])]) == 0:
            break
        slots, owners = adjacency.slots_of(waiting)
        others = positions[adjacency.neighbours[slots]]
        is_placed = ~np.isnan(others[:, 0])
        if is_placed.any() and turn < _MOST_STEPS:
            nodes, groups, counts = np.unique(owners[is_placed], return_inverse=True, return_counts=True)
            sums = np.column_stack([sums_by(groups, each, len(nodes)) for each in others[is_placed].T])
            middles, offsets = sums / counts[:, None], step * _directions(nodes) / counts[:, None] ** 2
            # Midway between two neighbours, a node would seem to lie on any edge that joins them.
            halves = others[is_placed][np.unique(groups, return_index=True)[1]] - middles
            across = halves[:, ::-1] * (1, -1)
            lengths = np.hypot(*across.T)
            across[((middles - known.mean(axis=0)) * across).sum(axis=1) < 0] *= -1
            is_between = (counts == 2) & (lengths > 0)
            offsets[is_between] = across[is_between] * np.minimum(1, 2 * step / lengths[is_between, None])
            positions[nodes] = middles + offsets
            continue
        if turn < _MOST_STEPS:
            pieces = connected_pieces(adjacency, np.isnan(positions[:, 0]).astype(np.int32))[0]
            waiting = waiting[np.unique(pieces[waiting], return_index=True)[1]]
        turns, beside = beside + np.arange(len(waiting)), beside + len(waiting)
        centre = known[:, 0].max() + step * np.sqrt(len(newcomers)), known[:, 1].mean()
        positions[waiting] = centre + 0.7 * step * np.sqrt(turns)[:, None] * _directions(turns)
    positions[newcomers] = settled(positions, relative * unit, newcomers, ~is_new)
    return positions


def _directions(turns: Int64s) -> Float64s:
    return np.column_stack([np.cos(turns * _GOLDEN_ANGLE), np.sin(turns * _GOLDEN_ANGLE)])
