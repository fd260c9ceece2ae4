"""Finding listed edges by their ends, and grouping them into the edges that a picture shows."""

from bisect import bisect_left, bisect_right

import numpy as np

from guiapp.graph.rows import EdgeRows, order_keys, pair_keys
from guiapp.runtime.arrays import Bools, Int64s, Integers


def repeats_of(rows: EdgeRows, chosen: Int64s) -> Int64s:
    """How many rows before each have the same source and target."""
    keys = order_keys(rows.ends)
    repeats: Int64s = chosen - np.searchsorted(keys, keys[chosen])
    return repeats


def places_of(ends: Integers, wanted: Integers, repeats: Int64s) -> Int64s:
    """Where these edges are among the sorted `ends`. Those that are not there are left out."""
    keys, sought = np.append(order_keys(ends), -1), order_keys(wanted)
    places = np.minimum(np.searchsorted(keys[:-1], sought) + repeats, len(ends))
    found: Int64s = places[keys[places] == sought]
    return found


def rows_between(rows: EdgeRows, source: int, target: int, *, directed: bool) -> Int64s:
    """With `directed`, the arcs from the target to the source are left out."""
    key = pair_keys(np.array([[source, target]]))[0]

    def key_of(row: int) -> np.int64:
        return np.int64(pair_keys(rows.ends[row : row + 1])[0])

    everything = range(len(rows.ends))
    found = np.arange(bisect_left(everything, key, key=key_of), bisect_right(everything, key, key=key_of))
    is_against: Bools = rows.one_way[found] & (rows.ends[found, 0] != source)
    return found[~is_against] if directed else found


def edge_numbers(rows: EdgeRows, chosen: Int64s, *, directed: bool) -> Int64s:
    """From 0, and equal for those of these rising rows that add up to one edge, or one arc."""
    keys = (order_keys if directed else pair_keys)(rows.ends[chosen])
    return np.cumsum(np.diff(keys, prepend=-1) > 0) - 1
