"""Core numbers. The k-core is what is left once nodes with fewer than k neighbours have gone, one by one."""

import numpy as np

from guiapp.graph.adjacency import Adjacency
from guiapp.runtime.arrays import Int64s, Out, UInt32s, stable_order
from guiapp.runtime.kernels import kernel


def core_numbers(adjacency: Adjacency) -> Int64s:
    """For each node, the largest k for which it is in the k-core."""
    degrees = np.diff(adjacency.offsets).astype(np.int64)
    order, places = stable_order(degrees), np.empty_like(degrees)
    places[order] = np.arange(len(order))
    counts = np.bincount(degrees)
    _peel(adjacency.offsets, adjacency.neighbours, degrees, order, places, np.cumsum(counts) - counts)
    return degrees


@kernel
def _peel(
    offsets: UInt32s,
    neighbours: UInt32s,
    degrees: Out[Int64s],
    order: Out[Int64s],
    places: Out[Int64s],
    starts: Out[Int64s],
) -> None:
    """Batagelj and Zaveršnik (2003). `order` stays sorted by degree, and each degree begins at its start."""
    for index in range(len(order)):
        gone = order[index]
        for slot in range(offsets[gone], offsets[gone + 1]):
            other = neighbours[slot]
            degree = degrees[other]
            if degree > degrees[gone]:
                place, start = places[other], starts[degree]
                first = order[start]
                order[place], places[first] = first, place
                order[start], places[other] = other, start
                starts[degree] += 1
                degrees[other] -= 1
