"""Finding room for dropped discs, without moving any other."""

import numpy as np

from guiapp.runtime.arrays import Bools, Float64s, Int64s

_GAP = 0.6
"""Between two discs, against the smaller one's radius."""
_MOST_SETTLED, _MOST_PAIRS, _MOST_NEAR = 300, 1_500_000, 60
_MOST_AROUND = 100_000
_TURNS = np.arange(400)
_SUNFLOWER = (_TURNS / len(_TURNS))[:, None] ** 0.75 * np.stack(
    [np.cos(2.39996 * _TURNS), np.sin(2.39996 * _TURNS)], axis=1
)
"""Points of the unit disc, from its centre outwards."""


def settled(points: Float64s, radii: Float64s, dropped: Int64s, is_friend: Bools) -> Float64s:
    """Where the dropped discs come to rest: each that touches another moves to the nearest free spot.

    A spot beside a friend is preferred. Of a crowd dropped on a crowd, only the largest discs are moved,
    and none if it is vast.
    """
    reach = 8 * float(radii.max())
    low, high = points[dropped].min(axis=0) - 2 * reach, points[dropped].max(axis=0) + 2 * reach
    xs, ys = points.T
    around = np.flatnonzero((xs >= low[0]) & (xs <= high[0]) & (ys >= low[1]) & (ys <= high[1]))
    if len(around) > _MOST_AROUND:
        return points[dropped]
    own = np.searchsorted(around, dropped)
    points, radii, is_friend = points[around], radii[around], is_friend[around]
    was_there = np.ones(len(around), bool)
    was_there[own] = False
    most = int(np.clip(_MOST_PAIRS // len(around), 1, _MOST_SETTLED))
    for disc in own[np.argsort(-radii[own], kind="stable")[:most]].tolist():
        room = radii + radii[disc] + _GAP * np.minimum(radii, radii[disc])
        gaps = np.hypot(*(points - points[disc]).T) - room
        if not (gaps[was_there] < 0).any():
            continue
        gaps[disc] = np.inf
        near = np.argpartition(gaps, min(_MOST_NEAR, len(gaps) - 1))[: min(_MOST_NEAR, len(gaps) - 1)]
        # Beyond the farthest of these, a disc that was not looked at might lie.
        known = reach if len(near) < _MOST_NEAR else max(gaps[near].max(), room[gaps.argmin()])
        spots = points[disc] + min(reach, known) * _SUNFLOWER
        clearances = np.linalg.norm(spots[:, None] - points[near], axis=2) / room[near]
        is_free = clearances.min(axis=1) >= 1
        is_best = is_free & is_friend[near][clearances.argmin(axis=1)]
        merit = is_best if is_best.any() else is_free if is_free.any() else clearances.min(axis=1)
        points[disc] = spots[merit.argmax()]
    return points[own]
