"""Giving each of very many labels the first side of its node that is free."""

import numpy as np

from guiapp.runtime.arrays import Float64s, Int64s, Out, Rows
from guiapp.runtime.kernels import helper, kernel

WAYS = np.array([(1, 0), (-1, 0), (0, -1), (0, 1)], np.float64)
GAP = 2.0


def free_sides(
    centres: Float64s, radii: Float64s, halves: Float64s, former: Int64s, taken: Float64s
) -> Int64s:
    """For each node in turn: 0 if there is no room, or else which of the `WAYS` its label lies in, from 1.

    `halves` are half the labels' sizes, and the `former` side is tried first. No label or labelled disc
    overlaps another, or one of the boxes that are `taken`, which are rows of a middle and a half size.
    """
    sides, count = former.copy(), len(radii)
    # Boxes are filed by their middles, in cells so large that only those of neighbouring cells can meet.
    cell = 2 * np.maximum(halves.max(axis=0, initial=0) + 1, radii.max(initial=0))
    lists = np.full(2 * count + 1, -1), np.empty(2 * count, np.int64)
    _choose_sides(centres, radii, halves, WAYS, taken, cell, np.empty((2 * count, 4)), *lists, sides)
    return sides


@kernel
def _choose_sides(
    centres: Rows[Float64s],
    radii: Float64s,
    halves: Rows[Float64s],
    ways: Rows[Float64s],
    taken: Rows[Float64s],
    cell: Float64s,
    boxes: Out[Rows[Float64s]],
    firsts: Out[Int64s],
    nexts: Out[Int64s],
    sides: Out[Int64s],
) -> None:
    count = 0
    for node in range(len(radii)):
        x, y, radius, across, down = (
            centres[node, 0],
            centres[node, 1],
            radii[node],
            halves[node, 0],
            halves[node, 1],
        )
        former, sides[node], disc = max(sides[node], 1), 0, (x, y, radius, radius)
        if not _is_free(disc, taken, cell, boxes, firsts, nexts):
            continue
        for turn in range(len(ways) + 1):
            side = turn if turn else former
            at_x = x + ways[side - 1, 0] * (radius + GAP + across)
            at_y = y + ways[side - 1, 1] * (radius + GAP + down)
            label = at_x, at_y, across + 1, down + 1
            if turn != former and _is_free(label, taken, cell, boxes, firsts, nexts):
                for box in (label, disc):
                    first = _list_of(int(box[0] // cell[0]), int(box[1] // cell[1]), len(firsts))
                    boxes[count, 0], boxes[count, 1], boxes[count, 2], boxes[count, 3] = box
                    nexts[count], firsts[first] = firsts[first], count
                    count += 1
                sides[node] = side
                break


@helper
def _is_free(
    box: tuple[float, float, float, float],
    taken: Float64s,
    cell: Float64s,
    boxes: Float64s,
    firsts: Int64s,
    nexts: Int64s,
) -> bool:
    column, row = int(box[0] // cell[0]), int(box[1] // cell[1])
    for near in range(9):
        other = firsts[_list_of(column + near % 3 - 1, row + near // 3 - 1, len(firsts))]
        while other >= 0:
            if _meets(box, boxes, other):
                return False
            other = nexts[other]
    other = 0
    while other < len(taken) and not _meets(box, taken, other):
        other += 1
    return bool(other == len(taken))


@helper
def _list_of(column: int, row: int, count: int) -> int:
    return (column * 1_000_003 + row) % count


@helper
def _meets(box: tuple[float, float, float, float], boxes: Float64s, other: int) -> bool:
    x, y, across, down = box
    return bool(
        abs(x - boxes[other, 0]) < across + boxes[other, 2]
        and abs(y - boxes[other, 1]) < down + boxes[other, 3]
    )
