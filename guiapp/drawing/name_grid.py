"""The places where a community's name could stand, and what lies at each."""

import numpy as np

from guiapp.drawing.label_room import LabelRoom
from guiapp.drawing.marks import Marks
from guiapp.runtime.arrays import Bools, Float32s, Float64s, Int32s, Int64s

CELL, _FINE_CELL, _BLUR, _NODES_SAMPLED = 12, 3, 22.0, 6000


class NameGrid:
    """It moves with the layout, so that names stay put during a pan."""

    def __init__(
        self, marks: Marks, room: LabelRoom, nodes: Int64s, counts: Int64s, named: list[int]
    ) -> None:
        """`counts` are those of the `nodes`, by community."""
        view, self._room = marks.viewport, room
        self._corner = view.to_pixels(np.zeros(2)) % CELL - CELL
        self.xs, self.ys = (
            start + CELL * (np.arange(int(length) // CELL + 2) + 0.5)
            for start, length in zip(self._corner, (view.width, view.height), strict=True)
        )
        self.densities = self._densities(marks, nodes, counts, named)
        """A layer for each of the named communities, and a last one for all the rest."""
        self.total = self.densities.sum(axis=0) + 1e-6
        self.leading = self.densities[:-1].max(axis=0)
        self._covered = _covered_sums(room)

    def cells_of(self, points: Float64s) -> tuple[Int64s, Int64s]:
        last = len(self.xs) - 1, len(self.ys) - 1
        columns, rows = np.clip((points - self._corner) // CELL, 0, last).astype(np.int64).T
        return columns, rows

    def best_of(self, merits: Float32s | Float64s) -> tuple[Float64s, float]:
        column, row = np.unravel_index(merits.argmax(), merits.shape)
        return np.array([self.xs[column], self.ys[row]]), float(merits[column, row])

    def at_worse_end(self, half: Float64s, costs: Float32s) -> Float32s:
        """For a box at each place, the greater of the costs at its two ends."""
        columns, steps = np.arange(len(self.xs)), int(0.8 * half[0] / CELL)
        left, right = (costs.take(columns + each, axis=0, mode="clip") for each in (-steps, steps))
        return np.asarray(np.maximum(left, right), np.float32)

    def share_on_discs(self, half: Float64s) -> Float64s:
        """For a box at each place."""
        (left, right), (top, bottom) = (
            np.clip(
                [(middles - extent) // _FINE_CELL, (middles + extent) // _FINE_CELL + 1], 0, count - 1
            ).astype(int)
            for middles, extent, count in zip((self.xs, self.ys), half, self._covered.shape, strict=True)
        )
        strips = self._covered[right] - self._covered[left]
        return np.asarray(
            (strips[:, bottom] - strips[:, top]) * (_FINE_CELL**2 / 4 / half.prod()), np.float64
        )

    def is_taken(self, half: Float64s) -> Bools:
        """Whether a box would meet another, or leave the picture."""
        boxes, middle = self._room.boxes, self._room.area.center()
        across, down = (
            np.abs(middles[:, None] - boxes[:, axis]) < boxes[:, 2 + axis] + half[axis]
            for axis, middles in enumerate((self.xs, self.ys))
        )
        is_out = (np.abs(self.xs - middle.x()) > middle.x() - half[0])[:, None] | (
            np.abs(self.ys - middle.y()) > middle.y() - half[1]
        )
        return np.asarray(is_out | (across.astype(np.float32) @ down.T.astype(np.float32) > 0), bool)

    def _densities(self, marks: Marks, nodes: Int64s, counts: Int64s, named: list[int]) -> Float32s:
        layer_of = np.full(len(counts), len(named))
        layer_of[named] = np.arange(len(named))
        every = 1 + len(nodes) // _NODES_SAMPLED
        strides = np.where((counts < 50 * every) & (layer_of < len(named)), 1, every)
        communities = marks.scene.partition.membership[nodes]
        is_sampled = nodes % strides[communities] == 0
        nodes, communities = nodes[is_sampled], communities[is_sampled]
        grids = np.zeros((len(named) + 1, len(self.xs), len(self.ys)), np.float32)
        np.add.at(
            grids,
            (layer_of[communities], *self.cells_of(marks.points[nodes])),
            strides[communities].astype(np.float32),
        )
        across, down = (
            np.exp(-0.5 * np.minimum(((each[:, None] - each) / _BLUR) ** 2, 40)).astype(np.float32)
            for each in (self.xs, self.ys)
        )
        return np.asarray(across @ grids @ down, np.float32)


def _covered_sums(room: LabelRoom) -> Int32s:
    """A summed-area table of the fine cells that discs touch."""
    limits = int(room.area.width()) // _FINE_CELL + 1, int(room.area.height()) // _FINE_CELL + 1
    centres, reaches = room.discs.centres, room.reaches[:, None]
    lows = np.clip((centres - reaches) // _FINE_CELL + 1, 1, limits).astype(int)
    highs = np.clip((centres + reaches) // _FINE_CELL + 2, 1, np.add(limits, 1)).astype(int)
    steps = np.zeros(np.add(limits, 2), np.int32)
    for one, other, sign in ((lows, lows, 1), (lows, highs, -1), (highs, lows, -1), (highs, highs, 1)):
        np.add.at(steps, (one[:, 0], other[:, 1]), sign)
    is_covered = steps.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32) > 0
    return is_covered.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32)
