"""Connected pieces."""

import numpy as np

from guiapp.graph.adjacency import Adjacency
from guiapp.runtime.arrays import Int32s, Out, UInt32s
from guiapp.runtime.kernels import kernel


def connected_pieces(adjacency: Adjacency, membership: Int32s | None = None) -> tuple[Int32s, int]:
    """Each node's component and the number of them. With a membership, only edges inside a community count.

    Pieces are numbered in the order of their first nodes.
    """
    node_count = len(adjacency.offsets) - 1
    groups = np.zeros(node_count, np.int32) if membership is None else membership
    pieces = np.full(node_count, -1, np.int32)
    count = _flood(adjacency.offsets, adjacency.neighbours, groups, pieces, np.empty(node_count, np.uint32))
    return pieces, count


@kernel
def _flood(
    offsets: UInt32s, neighbours: UInt32s, groups: Int32s, pieces: Out[Int32s], queue: Out[UInt32s]
) -> int:
    count = 0
    for start in range(len(pieces)):
        if pieces[start] >= 0:
            continue
        pieces[start] = count
        queue[0] = start
        head, tail = 0, 1
        while head < tail:
            node = queue[head]
            head += 1
            for slot in range(offsets[node], offsets[node + 1]):
                other = neighbours[slot]
                if pieces[other] < 0 and groups[other] == groups[start]:
                    pieces[other] = count
                    queue[tail] = other
                    tail += 1
        count += 1
    return count
