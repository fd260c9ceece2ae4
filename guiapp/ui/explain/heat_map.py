"""A picture of a sorted matrix, with its communities marked."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from guiapp.analysis.sorted_matrix import POOLED, SortedMatrix
from guiapp.drawing.matrix_grid import STRIP, STRIP_GAP, Cell, MatrixGrid, shaded
from guiapp.drawing.palette import Styles
from guiapp.drawing.theme import LIGHT, Theme
from guiapp.runtime.arrays import Float64s, Int64s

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
        self._strip: list[int] = []
        self._blocks: list[range] = []
        self._theme = LIGHT
        self.setAccessibleName("Heat map of the matrix; the arrow keys choose a cell")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setMouseTracking(True)

    def show_matrix(self, matrix: SortedMatrix, values: Float64s, styles: Styles, theme: Theme) -> None:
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
                grid.outline(painter, (grid.box(each, each) for each in self._blocks), ink, 0.8)
                if self.cell is not None:
                    grid.outline(painter, [grid.cell_box(*self.cell)], ink, 2)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point(self._grid.cell_at(event.position()) if self._count else None)

    def leaveEvent(self, event: QEvent) -> None:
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
    def _grid(self) -> MatrixGrid:
        strip = STRIP + STRIP_GAP
        side = min(self.width(), self.height()) - strip - 2
        corner = (self.width() - side - strip) / 2, (self.height() - side + strip) / 2
        return MatrixGrid(QRectF(*corner, side, side), np.ones(self._count, np.int64))


def _shades(values: Float64s, theme: Theme) -> Int64s:
    """One scale for both signs. A root, and a top below the very largest, keep small values visible."""
    sizes = np.abs(values)
    sides = [side for side in (sizes[values > 0], sizes[values < 0]) if len(side)]
    top = max((np.quantile(side, 0.98) for side in sides), default=1.0)
    strengths = np.minimum(sizes / top, 1) ** 0.6
    return shaded(strengths, theme.canvas, np.where(values > 0, theme.accent, theme.loss))
