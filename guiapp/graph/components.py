"""Connected pieces."""

from itertools import pairwise

import numpy as np

from guiapp.graph.adjacency import Adjacency
from guiapp.runtime.arrays import Int32s, Int64s, Out, UInt32s
from guiapp.runtime.intrinsics import prefetch
from guiapp.runtime.kernels import kernel
from guiapp.runtime.work import on_all_cores


def connected_pieces(
    adjacency: Adjacency, membership: Int32s | None = None, threads: int = 1
) -> tuple[Int32s, int]:
    """Each node's component and the number of them. With a membership, only edges inside a community count.

    Pieces are numbered in the order of their first nodes. Each thread takes whole communities.
    """
    node_count = len(adjacency.offsets) - 1
    groups = np.zeros(node_count, np.int32) if membership is None else membership
    sizes = np.bincount(groups)

    def flood(span: tuple[int, int]) -> Int32s:
        firsts, queue = np.zeros(node_count, np.int32), np.empty(node_count + 1, np.uint32)
        _flood(adjacency.offsets, adjacency.neighbours, groups.copy(), *span, sizes, firsts, queue)
        return firsts

    cuts = [int(sizes.cumsum().searchsorted(each * node_count // threads)) for each in range(1, threads)]
    pieces, *others = on_all_cores(flood, pairwise([0, *cuts, len(sizes)]))
    for each in others:
        pieces += each
    return pieces, _number(pieces)


@kernel
def _flood(
    offsets: UInt32s,
    neighbours: UInt32s,
    groups: Out[Int32s],
    lowest: int,
    beyond: int,
    unreached: Out[Int64s],
    firsts: Out[Int32s],
    queue: Out[UInt32s],
) -> None:
    """Find the first node of each node's piece, for the groups from `lowest` up to `beyond`.

    A node's group turns to −1 once it is reached. `unreached` counts each group's other nodes.
    """
    for start in range(len(firsts)):
        group = groups[start]
        if not (lowest <= group) & (group < beyond):
            continue
        groups[start] = -1
        queue[0] = start
        head, tail, whole = 0, 1, unreached[group]
        while head < tail < whole:
            if head + 8 < tail:
                prefetch(offsets, queue[head + 8])
                prefetch(neighbours, offsets[queue[head + 4]])
            node = queue[head]
            head += 1
            for slot in range(offsets[node], offsets[node + 1]):
                other = neighbours[slot]
                is_new = int(groups[other] == group)
                groups[other] |= -is_new
                queue[np.uint64(tail)] = other
                tail += is_new
        for index in range(tail):
            firsts[queue[index]] = start
        unreached[group] -= tail


@kernel
def _number(pieces: Out[Int32s]) -> int:
    """Each holds the first node of its piece, and is given the number of that piece."""
    count = 0
    for node in range(len(pieces)):
        first, pieces[node] = pieces[node], count
        pieces[node] = pieces[first]
        count += int(first == node)
    return count
