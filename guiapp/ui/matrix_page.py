"""The sorted matrix beside the map. Pointing at a cell says what it holds, and a click selects its block."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from guiapp.drawing.matrix_grid import Cell
from guiapp.drawing.matrix_picture import MatrixPicture, MatrixShades
from guiapp.drawing.painter import Medium
from guiapp.drawing.theme import qcolour
from guiapp.pictures.matrix_figure import matrix_shades
from guiapp.runtime.text import counted, format_amount, one_line
from guiapp.session.live_result import LiveResult
from guiapp.session.workspace import Workspace
from guiapp.ui.look import Look
from guiapp.ui.page_parts import button
from guiapp.ui.text_size import text_size
from guiapp.ui.widgets import ElidedLabel, row

_HINT = "Click a block to select its communities."
_MARGIN = 12


class MatrixView(QWidget):
    pointed = Signal(str)

    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__()
        self.setAccessibleName("The adjacency matrix, sorted by community")
        self.setMouseTracking(True)
        self._document, self._look = workspace.document.on_show, look
        self.picture: MatrixPicture | None = None
        """As it was last painted."""
        self.live: LiveResult[MatrixShades] = LiveResult(
            workspace,
            lambda: matrix_shades(self._document.snapshot(workspace.layouts.snapshot()), look.theme),
        )
        self.live.serve(self)
        self.live.changed.connect(self._forget_picture)
        look.changed.connect(self.live.ask)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), qcolour(self._look.theme.canvas))
            if (shades := self.live.result) and shades.matrix.graph.node_count:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.scale(times := text_size.factor, times)
                room = QRectF(0, 0, self.width() / times, self.height() / times)
                room.adjust(_MARGIN, _MARGIN, -_MARGIN, 0)
                self.picture = MatrixPicture(shades, room)
                self.picture.paint(painter, Medium(times * self.devicePixelRatioF()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        cell = self._cell_at(event.position())
        self.setCursor(Qt.CursorShape.ArrowCursor if cell is None else Qt.CursorShape.CrossCursor)
        self.pointed.emit(_HINT if cell is None else self._describe(cell))

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(_HINT)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        cell, shades = self._cell_at(event.position()), self.live.result
        if cell and shades and event.button() == Qt.MouseButton.LeftButton:
            blocks = [each for each in shades.matrix.blocks if cell[0] in each or cell[1] in each]
            self._document.select(np.concatenate([shades.matrix.nodes_in(each) for each in blocks]))

    def _forget_picture(self) -> None:
        self.picture = None
        self.update()

    def _cell_at(self, point: QPointF) -> Cell | None:
        return None if self.picture is None else self.picture.grid.cell_at(point / text_size.factor)

    def _describe(self, cell: Cell) -> str:
        """Two nodes, or in a large graph two communities."""
        assert self.picture is not None
        assert self.live.result is not None
        matrix = self.live.result.matrix
        network = matrix.partition.network
        if matrix.is_binned:
            rows, columns = (next(each for each in matrix.blocks if at in each) for at in cell)
            names = [self.picture.title_of(each)[0] for each in (rows, columns)]
        else:
            rows, columns = (range(at, at + 1) for at in cell)
            names = [one_line(matrix.graph.label(int(matrix.nodes_in(each)[0]))) for each in (rows, columns)]
        positive, negative = (
            each[np.ix_(rows, columns)].sum() for each in (matrix.positive, matrix.negative)
        )
        if rows == columns and matrix.is_binned and not network.directed:
            # Each edge inside is there twice, but a loop only once.
            loops = network.loops[matrix.nodes_in(rows)]
            positive, negative = (positive + loops.clip(0).sum()) / 2, (negative + (-loops).clip(0).sum()) / 2
        amount = counted(round(positive), "arc" if network.directed else "edge")
        if network.weighted or network.signed:
            amount = f"weight {format_amount(positive)}" + (
                f" and −{format_amount(negative)}" if negative else ""
            )
        return f"{(' → ' if network.directed else ' and ').join(names)}: {amount}"


class MatrixPage(QWidget):
    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__()
        self.view, self.remark, self.export = (
            MatrixView(workspace, look),
            ElidedLabel("muted"),
            button("Export…"),
        )
        self.remark.setText(_HINT)
        self.view.pointed.connect(self.remark.setText)
        footer = row(self.remark, self.export)
        footer.setStretch(0, 1)
        footer.setContentsMargins(_MARGIN, 0, _MARGIN, 6)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.view, 1)
        layout.addLayout(footer)
