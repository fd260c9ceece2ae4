"""Painting any matrix that is sorted by community: its cells, its blocks, and strips of their colours."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPen

from guiapp.drawing.theme import qcolour
from guiapp.runtime.arrays import Float64s, Int64s, Integers

type Cell = tuple[int, int]
STRIP, STRIP_GAP = 6, 3
_LARGEST_IMAGE = 2400


@dataclass(frozen=True, eq=False)
class MatrixGrid:
    square: QRectF
    sizes: Int64s
    """Each row's height, and each column's width, is in proportion to this."""

    @cached_property
    def offsets(self) -> Float64s:
        return np.append(0.0, self.sizes.cumsum() * self.square.width() / self.sizes.sum())

    def box(self, rows: range, columns: range) -> QRectF:
        top, bottom, left, right = self.offsets[[rows.start, rows.stop, columns.start, columns.stop]].tolist()
        return QRectF(left, top, right - left, bottom - top).translated(self.square.topLeft())

    def cell_box(self, row: int, column: int) -> QRectF:
        return self.box(range(row, row + 1), range(column, column + 1))

    def cell_at(self, point: QPointF) -> Cell | None:
        inside = point - self.square.topLeft()
        row, column = (np.searchsorted(self.offsets, [inside.y(), inside.x()], "right") - 1).tolist()
        return (row, column) if min(row, column) >= 0 and max(row, column) < len(self.sizes) else None

    def paint_cells(
        self, painter: QPainter, colours: Integers, pixel_ratio: float, lower: Integers | None = None
    ) -> None:
        """At the device's detail, since viewers blur a smaller image. `lower` is for lower halves."""
        side = min(max(round(self.square.width() * pixel_ratio), 1), _LARGEST_IMAGE)
        middles = (np.arange(side) + 0.5) * self.square.width() / side
        places = np.interp(middles, self.offsets, np.arange(len(self.offsets)))
        bins = places.astype(np.int64)
        halves = np.stack([colours, colours if lower is None else lower]).astype(np.uint32) | 0xFF000000
        pixels = halves[(places % 1 >= 0.5).astype(np.int64), bins].take(bins, axis=1)
        painter.drawImage(
            self.square, QImage(pixels.tobytes(), side, side, QImage.Format.Format_RGB32).copy()
        )

    def paint_strips(self, painter: QPainter, colours: Iterable[int]) -> None:
        """Above the columns, and to the right of the rows."""
        start, square = 0, self.square
        for colour, run in groupby(colours):
            bins = range(start, start := start + len(list(run)))
            box, ink = self.box(bins, bins), qcolour(colour)
            painter.fillRect(QRectF(box.left(), square.top() - STRIP_GAP - STRIP, box.width(), STRIP), ink)
            painter.fillRect(QRectF(square.right() + STRIP_GAP, box.top(), STRIP, box.height()), ink)

    def outline(self, painter: QPainter, boxes: Iterable[QRectF], colour: int, width: float) -> None:
        pen = QPen(qcolour(colour), width)
        pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
        painter.setPen(pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for box in boxes:
            painter.drawRect(box)


def shaded(strengths: Float64s, paper: int, hues: Integers | int, ink: int | None = None) -> Int64s:
    """From the paper at 0 to the hue at 1, or on through it to `ink`.

    With `ink`, a strength is as light in every hue, so that one key serves all, in print too.
    """
    start, hue = _channels(paper), _channels(hues)
    share = strengths[..., None]
    if ink is None:
        channels = start + share * (hue - start)
    else:
        end, weights = _channels(ink), np.array([0.299, 0.587, 0.114])
        turn = np.clip((hue - start) @ weights / ((end - start) @ weights), 0.05, 0.95)[..., None]
        before, after = start + share / turn * (hue - start), hue + (share - turn) / (1 - turn) * (end - hue)
        channels = np.where(share <= turn, before, after)
    return np.asarray(channels.round().astype(np.int64) @ np.array([1 << 16, 1 << 8, 1]))


def _channels(colours: Integers | int) -> Int64s:
    return np.asarray(np.asarray(colours, np.int64)[..., None] >> np.array([16, 8, 0]) & 255)
