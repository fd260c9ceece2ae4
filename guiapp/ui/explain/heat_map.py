"""A picture of a sorted matrix, with its communities marked and, where they fit, its names and values."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from guiapp.analysis.sorted_matrix import POOLED, SortedMatrix, matrix_total
from guiapp.drawing.labels import elided, paint_text
from guiapp.drawing.matrix_grid import STRIP, STRIP_GAP, Cell, MatrixGrid, shaded
from guiapp.drawing.palette import Styles, is_light
from guiapp.drawing.theme import DARK, LIGHT, Theme, font
from guiapp.runtime.arrays import Float64s, Int64s
from guiapp.runtime.text import MINUS

_SMALLEST_TEXT, _NAMES_SHARE = 7, 0.2
_STEPS: dict[int, Cell] = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}


class HeatMap(QWidget):
    """The pointer, or the arrow keys, choose a cell."""

    pointed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.cell: Cell | None = None
        self.colours: Int64s = np.zeros((0, 0), np.int64)
        self._names: Sequence[str] = ()
        self._values: Float64s = np.zeros((0, 0))
        self._strip: list[int] = []
        self._blocks: list[range] = []
        self._theme = LIGHT
        self.setAccessibleName("Heat map of the matrix; the arrow keys choose a cell")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setMouseTracking(True)

    def show_matrix(
        self, matrix: SortedMatrix, values: Float64s, names: Sequence[str], styles: Styles, theme: Theme
    ) -> None:
        """`names` is empty if the rows add up several nodes."""
        self._names, self._values = names, values * matrix_total(matrix.objective)
        # Bins differ in size, so the shade is by the pair of nodes.
        self.colours = _shades(values / np.outer(matrix.sizes, matrix.sizes), theme)
        self._strip = [
            theme.edge if each == POOLED else styles.colour(each) for each in matrix.communities.tolist()
        ]
        self._blocks, self._theme = matrix.blocks, theme
        self._mark(self.cell if self.cell and max(self.cell) < self._count else None)

    def point_of(self, row: int, column: int) -> QPoint:
        return self._grid.cell_box(row, column).center().toPoint()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._count:
            with QPainter(self) as painter:
                grid, ink = self._grid, self._theme.text
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                grid.paint_cells(painter, self.colours, self.devicePixelRatioF())
                grid.paint_strips(painter, self._strip)
                self._paint_names(painter, grid)
                self._paint_values(painter, grid)
                grid.outline(painter, (grid.box(each, each) for each in self._blocks), ink, 0.8)
                if self.cell is not None:
                    grid.outline(painter, [grid.cell_box(*self.cell)], ink, 2)

    @property
    def written_values(self) -> tuple[list[list[str]], int]:
        """With as many decimals as fit in a cell, and the size of their text. Empty if too few would."""
        side = self._grid.square.width() / self._count
        if not self._names or side < _SMALLEST_TEXT + 1:
            return [], 0
        is_whole = np.allclose(self._values, self._values.round())
        for decimals in (0,) if is_whole else (2, 1):
            if not is_whole and np.abs(self._values).max() < 10.0**-decimals:
                break
            texts = [
                [f"{value:z.{decimals}f}".replace("-", MINUS) for value in line]
                for line in self._values.tolist()
            ]
            longest = max((text for line in texts for text in line), key=len)
            width = QFontMetricsF(font(100)).horizontalAdvance(longest) / 100
            size = int(min(1.15 * self.fontInfo().pixelSize(), 0.85 * side, (side - 2) / width))
            if size >= _SMALLEST_TEXT + (not is_whole):
                return texts, size
        return [], 0

    def _paint_values(self, painter: QPainter, grid: MatrixGrid) -> None:
        texts, size = self.written_values
        for row, line in enumerate(texts):
            for column, text in enumerate(line):
                ink = LIGHT.text if is_light(int(self.colours[row, column])) else DARK.text
                if text != "0" or size > 10:
                    paint_text(painter, text, grid.cell_box(row, column), font(size), ink)

    def _paint_names(self, painter: QPainter, grid: MatrixGrid) -> None:
        """A column's name is turned if it is wider than the column."""
        size, room, is_turned = self._lettering
        top = grid.square.top() - STRIP - STRIP_GAP - 2
        for index, name in enumerate(self._names if size else ()):
            box = grid.cell_box(index, index)
            for axis in (0, 1):
                is_lit = self.cell is not None and self.cell[axis] == index
                face, ink = font(size, bold=is_lit), self._theme.accent if is_lit else self._theme.text
                text = elided(name, font(size), room)
                if axis == 0:
                    place = QRectF(0, box.top(), grid.square.left() - 4, box.height())
                    paint_text(painter, text, place, face, ink, align=1)
                elif is_turned:
                    painter.save()
                    painter.translate(box.left(), top)
                    painter.rotate(-90)
                    paint_text(painter, text, QRectF(1, 0, room, box.width()), face, ink, align=0)
                    painter.restore()
                else:
                    paint_text(painter, text, QRectF(box.left(), top - size, box.width(), size), face, ink)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point(self._grid.cell_at(event.position()) if self._count else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._point(None)

    def event(self, event: QEvent) -> bool:
        # The arrow keys are also the timeline's shortcuts.
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.key() in _STEPS
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS and self._count:
            moved = np.add(self.cell, _STEPS[event.key()]) if self.cell else np.zeros(2, int)
            row, column = moved.clip(0, self._count - 1).tolist()
            self._point((row, column))
        else:
            event.ignore()

    def _point(self, cell: Cell | None) -> None:
        if cell != self.cell:
            self._mark(cell)
            self.pointed.emit()

    def _mark(self, cell: Cell | None) -> None:
        self.cell = cell
        self.update()

    @property
    def _count(self) -> int:
        return len(self.colours)

    @property
    def _lettering(self) -> tuple[int, int, bool]:
        """The size of the names, which is 0 if they do not fit; their width; whether columns' are turned."""
        space = min(self.width(), self.height())
        for size in range(self.fontInfo().pixelSize(), _SMALLEST_TEXT - 1, -1) if self._names else ():
            widest = max(map(QFontMetricsF(font(size)).horizontalAdvance, self._names))
            room = math.ceil(min(widest + 1, _NAMES_SHARE * space))
            cell = (space - room - STRIP - STRIP_GAP - 6) / self._count
            if size <= cell:
                return size, room, widest + 1 > cell
        return 0, 0, False

    @property
    def _grid(self) -> MatrixGrid:
        (size, room, is_turned), strip = self._lettering, STRIP + STRIP_GAP
        left, top = room + 5, strip + (room if is_turned else size) + 3
        side = max(min(self.width() - left - strip, self.height() - top) - 1, 1)
        corner = (self.width() - side - strip + left) / 2, top
        return MatrixGrid(QRectF(*corner, side, side), np.ones(self._count, np.int64))


def _shades(values: Float64s, theme: Theme) -> Int64s:
    """One scale for both signs. A root, and a top below the very largest, keep small values visible."""
    sizes = np.abs(values)
    sides = [side for side in (sizes[values > 0], sizes[values < 0]) if len(side)]
    top = max((np.quantile(side, 0.98) for side in sides), default=1.0)
    strengths = np.minimum(sizes / top, 1) ** 0.6
    return shaded(strengths, theme.canvas, np.where(values > 0, theme.accent, theme.loss))
