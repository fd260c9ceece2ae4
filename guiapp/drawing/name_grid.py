"""The places where a community's name could stand, and what lies at each."""

import copy
import math
from itertools import pairwise
from typing import Self

import numpy as np

from guiapp.drawing.label_room import LabelRoom
from guiapp.drawing.marks import Marks
from guiapp.runtime.arrays import Bools, Float32s, Float64s, Int32s, Int64s

CELL, _FINE_CELL, _NODES_SAMPLED = 12, 3, 6000
_BLUR_SHIFTS = (1, 1, 1, 1, 1, 1, 2, 2)
"""Adding a grid to itself at each of these shifts blurs it much as a Gaussian of 22 pixels would."""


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
        xs, ys = (
            view.x + (self.xs - view.width / 2) / view.scale,
            view.y - (self.ys - view.height / 2) / view.scale,
        )
        self._owners = marks.scene.regions.owners_at(xs, ys)

    def near(self, columns: Int64s, rows: Int64s, margin: Float64s) -> tuple[Self, tuple[slice, slice]]:
        """The part around some cells, which is quicker to search, and where it lies in the whole."""
        across, down = (
            slice(max(int(each.min()) - steps, 0), int(each.max()) + steps + 1)
            for each, steps in zip((columns, rows), np.ceil(margin / CELL).astype(int).tolist(), strict=True)
        )
        part = copy.copy(self)
        part.xs, part.ys = self.xs[across], self.ys[down]
        part.total, part.leading = self.total[across, down], self.leading[across, down]
        part._owners = self._owners[across, down]
        return part, (across, down)

    def cells_of(self, points: Float64s) -> tuple[Int64s, Int64s]:
        columns, rows = (
            np.minimum(np.maximum((points[..., axis] - (middles[0] - CELL / 2)) / CELL, 0), len(middles) - 1)
            for axis, middles in enumerate((self.xs, self.ys))
        )
        return columns.astype(np.int64), rows.astype(np.int64)

    def best_of(self, merits: Float32s | Float64s) -> tuple[Float64s, float]:
        column, row = np.unravel_index(merits.argmax(), merits.shape)
        return np.array([self.xs[column], self.ys[row]]), float(merits[column, row])

    def at_worse_end(self, half: Float64s, costs: Float32s) -> Float32s:
        """For a box at each place, the greater of the costs at its two ends."""
        columns, steps = np.arange(len(self.xs)), int(0.8 * half[0] / CELL)
        left, right = (costs.take(columns + each, axis=0, mode="clip") for each in (-steps, steps))
        return np.asarray(np.maximum(left, right), np.float32)

    def share_on_others(self, half: Float64s, community: int) -> Float64s:
        """For a box at each place, about how much of its length lies on the regions of other communities."""
        columns, steps = np.arange(len(self.xs)), round(half.item(0) / CELL)
        sums = ((self._owners >= 0) & (self._owners != community)).cumsum(axis=0)
        left, right = (sums.take(columns + each, axis=0, mode="clip") for each in (-steps - 1, steps))
        return np.asarray((right - left) / (2 * steps + 1), np.float64)

    def share_on_discs(self, half: Float64s) -> Float64s:
        """For a box at each place."""
        width, height = half.tolist()
        left, right, top, bottom = (
            np.floor((middles + extent) / _FINE_CELL).astype(np.intp)
            for middles, half_side in ((self.xs, width), (self.ys, height))
            for extent in (-half_side, half_side + _FINE_CELL)
        )
        strips = self._covered.take(right, 0, mode="clip") - self._covered.take(left, 0, mode="clip")
        cells = strips.take(bottom, 1, mode="clip") - strips.take(top, 1, mode="clip")
        return np.asarray(cells * (_FINE_CELL**2 / 4 / (width * height)), np.float64)

    def is_taken(self, half: Float64s) -> Bools:
        """Whether a box would meet another, or leave the picture."""
        (width, height), area = half.tolist(), self._room.area
        is_taken = np.ones((len(self.xs), len(self.ys)), bool)
        is_taken[
            self._within(
                area.center().x(), area.center().y(), area.width() / 2 - width, area.height() / 2 - height
            )
        ] = False
        for x, y, across, down in self._room.boxes.tolist():
            is_taken[self._within(x, y, across + width, down + height)] = True
        return is_taken

    def _within(self, x: float, y: float, across: float, down: float) -> tuple[slice, slice]:
        x, y = x - self.xs.item(0), y - self.ys.item(0)
        return (
            slice(max(math.floor((x - across) / CELL) + 1, 0), max(math.ceil((x + across) / CELL), 0)),
            slice(max(math.floor((y - down) / CELL) + 1, 0), max(math.ceil((y + down) / CELL), 0)),
        )

    def _densities(self, marks: Marks, nodes: Int64s, counts: Int64s, named: list[int]) -> Float32s:
        layer_of = np.full(len(counts), len(named))
        layer_of[named] = np.arange(len(named))
        every = 1 + len(nodes) // _NODES_SAMPLED
        strides = np.where((counts < 50 * every) & (layer_of < len(named)), 1, every)
        communities = marks.scene.partition.membership[nodes]
        sampled = np.flatnonzero(nodes % strides.take(communities) == 0)
        nodes, communities = nodes.take(sampled), communities.take(sampled)
        # Sums of slices, since a product of matrices would leave the threads of BLAS spinning on every core.
        spread = sum(_BLUR_SHIFTS)
        shape = len(named) + 1, len(self.xs) + spread, len(self.ys) + spread
        columns, rows = self.cells_of(marks.points.take(nodes, axis=0))
        cells = (layer_of[communities] * shape[1] + columns + spread // 2) * shape[2] + rows + spread // 2
        sums = np.zeros(math.prod(shape) + spread * (shape[2] + 1), np.float32)
        # A lone node's density is 1 at its own place.
        peak = math.pi / 2 * sum(each**2 for each in _BLUR_SHIFTS) / 4 ** len(_BLUR_SHIFTS)
        np.add.at(sums, cells, (peak * strides[communities]).astype(np.float32))
        for shift in (step * each for step in (1, shape[2]) for each in _BLUR_SHIFTS):
            sums = sums[:-shift] + sums[shift:]
        return np.ascontiguousarray(sums.reshape(shape)[:, :-spread, :-spread])


def _covered_sums(room: LabelRoom) -> Int32s:
    """A summed-area table of the fine cells that discs touch."""
    shape = int(room.area.width()) // _FINE_CELL + 3, int(room.area.height()) // _FINE_CELL + 3
    centres, reaches = room.discs.centres, room.reaches[:, None]
    corners = np.hstack([centres - reaches, centres + reaches + _FINE_CELL]) // _FINE_CELL + 1
    sums = np.zeros(shape, np.int32)
    for left, top, right, bottom in np.clip(corners, 1, max(shape)).astype(int).tolist():
        sums[left:right, top:bottom] = 1
    sums.cumsum(axis=1, out=sums)
    # Several times quicker than numpy's own sum down the columns.
    for above, row in pairwise(sums):
        row += above
    return sums
