"""The second picture of a partition: its adjacency matrix, with named blocks and a key to the shades."""

import math
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF, QPainter

from guiapp.analysis.density_matrix import DensityMatrix
from guiapp.analysis.sorted_matrix import POOLED
from guiapp.drawing.key_entries import size_after
from guiapp.drawing.labels import elided, paint_text
from guiapp.drawing.matrix_grid import STRIP, STRIP_GAP, MatrixGrid, shaded
from guiapp.drawing.painter import Medium
from guiapp.drawing.palette import Styles
from guiapp.drawing.theme import Theme, font, qcolour
from guiapp.runtime.arrays import Float64s, Int64s
from guiapp.runtime.text import counted, one_line

_LINE, _LEADER, _KEY_WIDTH, _KEY_STEPS = 14, 14, 150, 50
_BESIDE = STRIP + STRIP_GAP
_SMALLEST_NAME, _LARGEST_NAME, _LARGEST_CELL = 7, 11, 40
_FAINTEST, _STRONGEST, _WIDEST_RANGE = 0.06, 0.88, 10_000
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_NAME_SHARE, _MOST_LISTED = 0.22, 16


@dataclass(frozen=True, eq=False)
class MatrixShades:
    """The colours of a matrix's cells, on a logarithmic scale."""

    matrix: DensityMatrix
    styles: Styles
    theme: Theme

    @cached_property
    def limits(self) -> tuple[float, float]:
        """They are equal if all edges look alike."""
        filled = self.matrix.densities[self.matrix.densities > 0]
        if len(filled) == 0:
            return 1.0, 1.0
        low, high = np.quantile(filled, [0.02, 0.995] if self.matrix.is_binned else [0, 1]).tolist()
        return max(low, high / _WIDEST_RANGE), high

    @cached_property
    def hues(self) -> Int64s:
        """For each bin."""
        communities = self.matrix.communities.tolist()
        return np.array(
            [self.theme.edge if each == POOLED else self.styles.colour(each) for each in communities]
        )

    @property
    def key_hues(self) -> tuple[int, ...]:
        theme = self.theme
        return (theme.accent, theme.loss) if self.matrix.partition.network.signed else (theme.edge,)

    @cached_property
    def halves(self) -> tuple[Int64s, Int64s]:
        """The upper and the lower half of each cell, which differ where it has edges of both signs."""
        matrix, densities = self.matrix, self.matrix.densities
        if len(self.key_hues) == 1:
            is_inside = matrix.communities[:, None] == matrix.communities
            colours = self.colours(densities[0], np.where(is_inside, self.hues, self.theme.edge))
            return colours, colours
        positive, negative = map(self.colours, densities, self.key_hues, strict=True)
        return np.where(densities[0] > 0, positive, negative), np.where(densities[1] > 0, negative, positive)

    def colours(self, densities: Float64s, hues: Int64s | int) -> Int64s:
        (low, high), theme = self.limits, self.theme
        if low == high:
            return shaded(np.sign(densities), theme.canvas, hues)
        # A single edge must not be missed, however light.
        ends = [_FAINTEST, _STRONGEST] if self.matrix.is_binned else [0.2, _STRONGEST]
        strengths = np.interp(np.log(np.maximum(densities, low)), np.log([low, high]), ends)
        return shaded(strengths * (densities > 0), theme.canvas, hues, theme.text)


class MatrixPicture:
    """Laid out to fit `room`, and centred across it."""

    def __init__(
        self, shades: MatrixShades, room: QRectF, *, with_key: bool = True, smallest_name: int = 0
    ) -> None:
        matrix, self._shades, self._room = shades.matrix, shades, room
        self._matrix, self._theme, self._with_key = matrix, shades.theme, with_key
        self._is_directed, count = matrix.partition.network.directed, len(matrix.sizes)
        self._titles = [self.title_of(block) for block in matrix.blocks]
        metrics = QFontMetricsF(font(11))
        widest = max(metrics.horizontalAdvance(f"{name} {size}") for name, size in self._titles)
        right = _BESIDE + _LEADER + min(widest + 4, room.width() / 2)
        axis, below = _LINE * self._is_directed, (1.6 + 2.4 * len(shades.key_hues)) * _LINE * with_key
        # In a narrow room the blocks go by letter, since numbers would be taken for the communities' own.
        letter = metrics.horizontalAdvance("MM")
        titles = [self._titles[each] for each in self._named(_MOST_LISTED)]
        self._list = _flowed(
            [metrics.horizontalAdvance(f"M: {name} {size}") for name, size in titles], room.width()
        )
        listed = self._list[-1].bottom() + _LINE / 2
        left_over = room.height() - _BESIDE - below - listed
        if widest > _NAME_SHARE * room.width() and left_over > room.width() - right:
            right = _BESIDE + _LEADER + letter
        else:
            self._list, listed = [], 0.0
        self._listed, below = listed, below + listed

        def side_within(names: float) -> float:
            width, height = room.width() - right, room.height() - _BESIDE - below
            return max(min(min(width, height) - axis - names, _LARGEST_CELL * count), 1)

        self.node_names, self._face, names = [], font(11), 0.0
        if not matrix.is_binned:
            labels = [
                one_line(matrix.graph.label(node), 40) for node in np.argsort(matrix.bin_of_node).tolist()
            ]
            smallest = min(max(smallest_name, _SMALLEST_NAME), _LARGEST_NAME)
            for size in range(_LARGEST_NAME, smallest - 1, -1):
                needed = max(map(QFontMetricsF(font(size)).horizontalAdvance, labels)) + 5
                if side_within(needed) >= size * count:
                    self.node_names, self._face, names = labels, font(size), needed
                    break
        side = side_within(names)
        self._left = room.left() + max(room.width() - axis - names - side - right, 0) / 2
        square = QRectF(self._left + axis + names, room.top() + axis + names + _BESIDE, side, side)
        self.grid = MatrixGrid(square, matrix.sizes)
        self.bottom = square.bottom() + below

    def title_of(self, block: range) -> tuple[str, str]:
        """Its name, and its size."""
        matrix, community = self._matrix, int(self._matrix.communities[block.start])
        if community == POOLED:
            name = counted(len(matrix.partition.communities) - len(matrix.blocks) + 1, "other")
        else:
            name = one_line(self._shades.styles.name(community), 60)
        return name, size_after(name, int(matrix.sizes[block.start : block.stop].sum()))

    def paint(self, painter: QPainter, medium: Medium) -> None:
        grid, matrix, theme = self.grid, self._matrix, self._theme
        medium.begin(painter, "edges")
        self._paint_cells(painter, medium)
        everything = range(len(matrix.sizes))
        if len(matrix.blocks) < len(everything) / 2:
            bands = (
                grid.box(*pair) for each in matrix.blocks for pair in ((each, everything), (everything, each))
            )
            painter.setOpacity(0.5)
            grid.outline(painter, bands, theme.border, 0.5)
            painter.setOpacity(1)
        grid.outline(painter, [grid.square], theme.edge, 0.7)
        for block in matrix.blocks:
            if matrix.communities[block.start] != POOLED:
                grid.outline(painter, [grid.box(block, block)], int(self._shades.hues[block.start]), 1.2)
        grid.paint_strips(painter, self._shades.hues.tolist())
        medium.begin(painter, "labels")
        self._paint_titles(painter)
        self._paint_margins(painter)
        if self._with_key:
            medium.begin(painter, "legend")
            self._paint_key(painter)

    def _named(self, most: int) -> list[int]:
        """The largest blocks, and that of the others."""
        named = list(range(min(len(self._titles), most)))
        if self._matrix.communities[-1] == POOLED:
            named[-1] = len(self._titles) - 1
        return named

    def _paint_cells(self, painter: QPainter, medium: Medium) -> None:
        grid, (upper, lower), densities = self.grid, self._shades.halves, self._matrix.densities
        filled = np.argwhere(densities.any(axis=0))
        if self._matrix.is_binned or len(filled) > medium.most_shapes:
            grid.paint_cells(painter, upper, medium.pixel_ratio, lower)
            return
        gap = 0.05 * grid.offsets[1]
        for row, column in filled.tolist():
            box = grid.cell_box(row, column).adjusted(gap, gap, -gap, -gap)
            painter.fillRect(box, qcolour(int(lower[row, column])))
            if densities[1, row, column]:
                across, down = 0.22 * box.width(), 0.43 * box.height()
                painter.fillRect(box.adjusted(across, down, -across, -down), qcolour(self._theme.canvas))

    def _paint_titles(self, painter: QPainter) -> None:
        """Beside their blocks, or as near as the others allow. The smallest go without if room runs out."""
        square, face, blocks = self.grid.square, font(11), self._matrix.blocks
        fitting = max(int(square.height() // _LINE), 1)
        named = self._named(min(fitting, len(self._list) or fitting))
        wanted = np.array([self.grid.box(blocks[each], blocks[each]).center().y() for each in named])
        steps = _LINE * np.arange(len(named))
        pushed_down = np.maximum.accumulate(np.maximum(wanted - steps, square.top() + _LINE / 2))
        ys = np.minimum(pushed_down, square.bottom() - _LINE / 2 - steps[-1]) + steps
        start, metrics = square.right() + _BESIDE, QFontMetricsF(face)
        for place, (each, middle, y) in enumerate(zip(named, wanted.tolist(), ys.tolist(), strict=True)):
            name, size = self._titles[each]
            painter.setPen(qcolour(int(self._shades.hues[blocks[each].start])))
            painter.drawLine(QPointF(start, middle), QPointF(start + _LEADER - 3, y))
            box = QRectF(start + _LEADER, y - _LINE / 2, self._room.right() - start - _LEADER, _LINE)
            if self._list:
                letter = ascii_uppercase[place]
                paint_text(painter, letter, box, face, self._theme.text, 0)
                # Where fewer are named than were allowed for, the last is still the last.
                box = self._list[-1 if each == len(blocks) - 1 else place].translated(
                    self._room.left(), square.bottom() + _LINE / 2
                )
                paint_text(painter, f"{letter}:", box, font(11, bold=True), self._theme.text, 0)
                box.adjust(metrics.horizontalAdvance(f"{letter}: ") + 1, 0, 3, 0)
            name = elided(name, face, box.width() - metrics.horizontalAdvance(f" {size}"))
            paint_text(painter, name, box, face, self._theme.text, 0)
            box.adjust(metrics.horizontalAdvance(f"{name} "), 0, 0, 0)
            paint_text(painter, size, box, face, self._theme.muted, 0)

    def _paint_margins(self, painter: QPainter) -> None:
        square, theme, top = self.grid.square, self._theme, self._room.top()
        upright: list[tuple[str, QPointF]] = []
        for row, name in enumerate(self.node_names):
            box = self.grid.cell_box(row, row)
            paint_text(
                painter,
                name,
                QRectF(square.left() - 4, box.top(), 0, box.height()),
                self._face,
                theme.text,
                1,
            )
            upright.append((name, QPointF(box.center().x(), square.top() - _BESIDE - 3)))
        for name, foot in upright:
            painter.save()
            painter.translate(foot)
            painter.rotate(-90)
            paint_text(painter, name, QRectF(), self._face, theme.text, 0)
            painter.restore()
        if self._is_directed:
            paint_text(
                painter, "To", QRectF(square.left(), top, square.width(), _LINE - 4), font(11), theme.muted
            )
            painter.save()
            painter.translate(self._left + _LINE / 2 - 2, square.center().y())
            painter.rotate(-90)
            paint_text(painter, "From", QRectF(), font(11), theme.muted)
            painter.restore()

    def _paint_key(self, painter: QPainter) -> None:
        shades, matrix, theme, face = self._shades, self._matrix, self._theme, font(11)
        network, (low, high) = matrix.partition.network, shades.limits
        edge = "arc" if network.directed else "edge"
        what = "weight" if network.weighted else edge if low == high and not matrix.is_binned else f"{edge}s"
        what += " per pair of nodes" if matrix.is_binned else ""
        left, top = self.grid.square.left(), self.grid.square.bottom() + self._listed + 0.7 * _LINE
        for sign, hue in zip(("positive ", "negative "), shades.key_hues, strict=False):
            bar = QRectF(
                left, top, _LINE if low == high else min(_KEY_WIDTH, self._room.width() / 4), 0.7 * _LINE
            )
            colours = shades.colours(np.geomspace(low, high, _KEY_STEPS), hue).tolist()
            for step, colour in enumerate(colours):
                painter.fillRect(bar.adjusted(bar.width() * step / _KEY_STEPS, 0, 0, 0), qcolour(colour))
            text = f"{sign * network.signed}{what}".capitalize()
            paint_text(painter, text, bar.translated(bar.width() + 8, 0), face, theme.text, 0)
            for value in _ticks(low, high):
                x = bar.left() + bar.width() * math.log(value / low) / math.log(high / low)
                painter.fillRect(QRectF(x - 0.4, bar.bottom(), 0.8, 3), qcolour(theme.muted))
                paint_text(
                    painter, _tick_text(value), QRectF(x, bar.bottom() + 3, 0, _LINE), face, theme.muted
                )
            top += 2.4 * _LINE
        if matrix.is_binned:
            text = f"A row or column stands for about {counted(round(np.median(matrix.sizes)), 'node')}."
            paint_text(painter, text, QRectF(left, top - 0.3 * _LINE, 0, _LINE), face, theme.muted, 0)


def _flowed(widths: list[float], room: float) -> list[QRectF]:
    """Boxes that follow each other like words."""
    boxes, left, top = [], 0.0, 0.0
    for width in widths:
        if left and left + width > room:
            left, top = 0.0, top + _LINE
        boxes.append(QRectF(left, top, min(width, room), _LINE))
        left += width + _LINE / 2
    return boxes


def _tick_text(value: float) -> str:
    if 0.001 <= value < 100_000:
        return np.format_float_positional(value, 3 if value > 1 else 2, fractional=False, trim="-")
    digits, power = f"{value:.1e}".split("e")
    return f"{digits}×10{str(int(power)).translate(_RAISED)}".removeprefix("1.0×")


def _ticks(low: float, high: float) -> list[float]:
    """Powers of ten, or the two ends where the range is short."""
    if low == high:
        return []
    powers = range(math.ceil(math.log10(low)), math.floor(math.log10(high)) + 1)
    return [low, high] if len(powers) < 2 else [10.0**each for each in powers[:: 1 + (len(powers) > 3)]]
