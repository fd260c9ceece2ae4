"""What every loop that visits nodes in a random order needs, to be quick. None of it changes a result."""

import numpy as np

from guiapp.runtime.arrays import Float64s, UInt32s
from guiapp.runtime.intrinsics import prefetch
from guiapp.runtime.kernels import helper, uncounted_helper

_SLOTS_THAT_STAY_IN_CACHE = 10_000


@helper
def has_more_to_fetch(neighbours: UInt32s, order: UInt32s, place: int) -> bool:
    return (place + 8 < len(order)) & (len(neighbours) > _SLOTS_THAT_STAY_IN_CACHE)


@uncounted_helper
def fetch_edges(offsets: UInt32s, neighbours: UInt32s, weights: Float64s, order: UInt32s, place: int) -> None:
    """Start loading the first edges of a node whose turn comes soon, if there `has_more_to_fetch`."""
    prefetch(offsets, order[np.uint64(place + 8)])
    node = order[np.uint64(place + 4)]
    begin, end = np.int64(offsets[node]), np.int64(offsets[node + 1])
    prefetch(neighbours, begin)
    prefetch(neighbours, min(begin + 16, end))
    if len(weights) > 0:
        prefetch(weights, begin)
        prefetch(weights, min(begin + 8, end))
        prefetch(weights, min(begin + 16, end))


@helper
def weight_if_same(weight: float, first: int, second: int) -> float:
    """`weight * (first == second)`, which LLVM would turn into a branch that is often mispredicted."""
    below_zero_if_same = (int(first) + 0 ^ int(second)) - 1  # adding 0 makes it signed
    return weight * float(below_zero_if_same >> 40 & 1)
