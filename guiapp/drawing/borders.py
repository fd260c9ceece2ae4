"""The borders of all the owners of a grid's cells, by marching squares, and even curves along them.

A contouring library follows one field at a time over the whole grid. This looks only where owners differ.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from guiapp.runtime.arrays import Float64s, Int32s, Int64s

_SPACING, _FEWEST_POINTS = 1.6, 8


def trace_borders(owners: Int32s) -> tuple[Int64s, Int64s, Int64s]:
    """The cells inside and outside each crossing of a border, as flat indices, and where each loop starts.

    Crossings come loop by loop and in order. −1 is no owner, and the grid's outermost cells must have none.
    """
    flat, width = owners.ravel(), owners.shape[1]
    steps = np.array([1, width, -1, -width])
    lower = [np.flatnonzero(flat[:-step] != flat[step:]) for step in (1, width)]
    sides = [each[flat[each] >= 0] for each in (*lower, lower[0] + 1, lower[1] + width)]
    inside, ways = np.concatenate(sides), np.repeat(np.arange(4), [len(each) for each in sides])
    # A border goes on past the cell ahead, turns in if that is another's, or out if the next is its own too.
    own, ahead = flat[inside], inside + steps[(ways + 1) & 3]
    goes_on = flat[ahead] == own
    turns_out = goes_on & (flat[ahead + steps[ways]] == own)
    next_inside = np.where(goes_on, ahead + turns_out * steps[ways], inside)
    next_ways = (ways + 1 - goes_on - turns_out) & 3
    following = np.searchsorted(ways * len(flat) + inside, next_ways * len(flat) + next_inside)
    order, starts = _loops(following)
    return inside[order], (inside + steps[ways])[order], starts


def _loops(following: Int64s) -> tuple[Int64s, Int64s]:
    """A permutation's cycles, one after another, and where each starts. By pointer jumping."""
    # The least item within reach, and how far on it lies.
    keys, reach = np.arange(len(following)) << 32, 1
    while ((further := keys[following] + reach) < keys).any():
        keys, following, reach = np.minimum(keys, further), following[following], 2 * reach
    order = np.argsort(keys)
    return order, np.flatnonzero(keys[order] & 0xFFFFFFFF == 0)


def even_curves(
    points: NDArray[np.complex128], starts: Int64s, smallest: float
) -> tuple[Int64s, list[Float64s]]:
    """Which loops enclose at least the `smallest` area, and evenly spaced points along each of those."""
    if len(points) == 0:
        return starts, []
    closed = np.insert(points, np.append(starts[1:], len(points)), points[starts])
    firsts = starts + np.arange(len(starts))
    lasts = np.append(firsts[1:], len(closed)) - 1
    distances = np.append(0, np.cumsum(np.abs(np.diff(closed))))
    areas = np.append(0, np.cumsum((closed[:-1].conj() * closed[1:]).imag / 2))
    loops = np.flatnonzero(np.abs(areas[lasts] - areas[firsts]) >= smallest)
    begins, lengths = distances[firsts[loops]], (distances[lasts] - distances[firsts])[loops]
    counts = np.maximum(np.ceil(lengths / _SPACING), _FEWEST_POINTS).astype(np.int64)
    bounds, of_stop = np.append(0, np.cumsum(counts)), np.repeat(np.arange(len(loops)), counts)
    stops = begins[of_stop] + (np.arange(bounds[-1]) - bounds[of_stop]) * (lengths / counts)[of_stop]
    even = np.interp(stops, distances, closed).view(np.float64).reshape(-1, 2)
    return loops, [even[start:stop] for start, stop in pairwise(bounds.tolist())]
