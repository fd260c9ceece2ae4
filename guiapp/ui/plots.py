"""Small plots in the window's style, each of which can be exported from its context menu."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QFontMetricsF, QMouseEvent, QPainter, QPen, QWheelEvent
from PySide6.QtWidgets import QMenu

from guiapp.drawing.export import Sheet, export_sheet
from guiapp.drawing.labels import elided, paint_text
from guiapp.drawing.painter import Medium
from guiapp.drawing.paper import Paper
from guiapp.drawing.theme import LIGHT, Theme, qcolour
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job, Progress, finish
from guiapp.session.workspace import Workspace
from guiapp.ui.files.file_chooser import FileChooser
from guiapp.ui.look import Look
from guiapp.ui.text_size import scaled, scaled_font, text_size

_PAPER = QSize(540, 340)
_PAPER_MARGIN, _CAPTION_HEIGHT, _LINE = 14, 22, 17
_UNITS_PER_INCH, _PIXELS_PER_UNIT = 96, 4


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """A subclass draws `content` with `draw` and `annotate`. An export is a larger copy on white paper."""

    title = ""
    file_stem = "plot"

    def __init__(self, workspace: Workspace, look: Look, *, on_paper: bool = False) -> None:
        super().__init__(enableMenu=False)
        self._workspace, self._look, self._on_paper = workspace, look, on_paper
        self.content: Any = None
        self.caption = ""
        """The settings behind the content, for an exported figure."""
        self.setAccessibleName(self.title)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAntialiasing(True)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        plot = self.getPlotItem()
        plot.hideButtons()
        plot.setMouseEnabled(False, False)
        for side in ("left", "bottom", "right"):
            axis = plot.getAxis(side)
            axis.setStyle(tickLength=0, tickTextOffset=5, maxTickLevel=0)
            axis.enableAutoSIPrefix(False)
        self._fit_text()
        look.changed.connect(self.redraw)

    def sizeHint(self) -> QSize:
        return QSize(280, self.minimumHeight())

    @property
    def theme(self) -> Theme:
        return LIGHT if self._on_paper else self._look.theme

    @property
    def area(self) -> QRectF:
        """Where the data is drawn, in the widget's coordinates."""
        return QRectF(self.getViewBox().mapRectToScene(self.getViewBox().rect()))

    def present(self, content: object, caption: str = "") -> None:
        self.content, self.caption = content, caption
        self.redraw()

    def redraw(self) -> None:
        plot = self.getPlotItem()
        plot.clear()
        self._fit_text()
        for side in ("left", "bottom", "right"):
            plot.getAxis(side).setPen(qcolour(self.theme.muted, 0.0))
            plot.getAxis(side).setTextPen(qcolour(self.theme.muted))
        if self.content is not None:
            self.draw()
        plot.layout.activate()  # now, since an export does not return to the event loop
        self.viewport().update()

    def _fit_text(self) -> None:
        plot, line = self.getPlotItem(), scaled(_LINE)
        plot.setContentsMargins(0, 2 + line, 2, line - 2)
        for side in ("left", "bottom", "right"):
            plot.getAxis(side).setStyle(tickFont=scaled_font(11))

    def draw(self) -> None:
        """Add the items and set the ranges."""

    def width_on_paper(self) -> float:
        """The least that cuts no text, where the usual width may not do."""
        return 0

    def underlay(self, painter: QPainter) -> None:
        """Paint behind the items."""

    def annotate(self, painter: QPainter) -> None:
        """Paint in front of the items."""

    def hover(self, point: QPointF | None) -> None:
        """The pointer is at a point of the widget, or has left it."""

    def pick(self, point: QPointF) -> None:
        """The left button was pressed."""

    def point_at(self, x: float, y: float) -> QPointF:
        return QPointF(self.getViewBox().mapViewToScene(QPointF(x, y)))

    def trace(
        self, painter: QPainter, points: Iterable[QPointF], colour: int, width: float, *, dashed: bool = False
    ) -> None:
        """A line that keeps its weight in an export, which pyqtgraph's own pens do not."""
        pen = QPen(qcolour(colour), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        painter.setPen(pen)
        painter.drawPolyline(list(points))

    def write_above(self, painter: QPainter, text: str, colour: int, align: float) -> None:
        paint_text(
            painter, text, QRectF(2, 0, self.width() - 4, scaled(_LINE) - 2), scaled_font(11), colour, align
        )

    def write_below(self, painter: QPainter, text: str) -> None:
        box = QRectF(0, self.height() - scaled(_LINE), self.width(), scaled(_LINE))
        paint_text(painter, fitted(text, box.width()), box, scaled_font(11), self.theme.muted)

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        painter.fillRect(rect, qcolour(self.theme.canvas if self._on_paper else self.theme.panel))
        if self.content is not None:
            self.underlay(painter)

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        if self.content is not None:
            self.annotate(painter)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.content is not None:
            self.hover(event.position())

    def leaveEvent(self, event: QEvent) -> None:
        if self.content is not None:
            self.hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.content is not None and event.button() == Qt.MouseButton.LeftButton:
            self.pick(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the panel scrolls

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._offer_export(event.globalPos())

    def export(self, path: Path) -> None:
        """Write the plot as PNG, SVG or PDF, whichever the name ends in."""
        with text_size.as_usual():
            self._export(path)

    def _export(self, path: Path) -> None:
        copy = type(self)(self._workspace, self._look, on_paper=True)
        try:
            copy.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            needed = max(
                self.width_on_paper(), QFontMetricsF(scaled_font(11)).horizontalAdvance(self.caption)
            )
            width, height = max(_PAPER.width(), math.ceil(needed) + 2 * _PAPER_MARGIN + 1), _PAPER.height()
            copy.setFixedSize(width - 2 * _PAPER_MARGIN, height - 2 * _PAPER_MARGIN - _CAPTION_HEIGHT)
            copy.show()
            copy.present(self.content, self.caption)
            paper = Paper(width * _PIXELS_PER_UNIT, width / _UNITS_PER_INCH, width)
            finish(
                export_sheet(Sheet(paper, height, copy._print, LIGHT.canvas, self.title, self.caption), path)
            )
        finally:
            copy.hide()
            copy.deleteLater()

    def _offer_export(self, position: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for kind in ("PNG", "SVG", "PDF"):
            action = menu.addAction(f"Export as {kind}…")
            action.setEnabled(self.content is not None)
            action.triggered.connect(lambda _=False, kind=kind: self._choose_file(kind))
        menu.popup(position)

    def _choose_file(self, kind: str) -> None:
        def write(path: Path) -> None:
            try:
                if self.content is None:
                    raise CoterieError(
                        "Nothing was exported, because the plot is out of date. Make it again."
                    )
                self.export(path)
            except CoterieError as error:
                self._workspace.jobs.failed.emit(error)
            else:
                self._workspace.noted.emit((f"Exported {path.name}.",))

        formats = {f"{kind} figure": (f".{kind.lower()}",)}
        FileChooser(self.window()).to_write("Export plot", formats, self.file_stem, write)

    def _print(self, painter: QPainter, medium: Medium) -> Job[None]:
        yield Progress("Drawing")
        target = QRectF(_PAPER_MARGIN, _PAPER_MARGIN, self.width(), self.height())
        self.render(painter, target, self.rect())
        box = QRectF(target.left(), target.bottom() + 6, target.width(), _CAPTION_HEIGHT)
        paint_text(painter, fitted(self.caption, box.width()), box, scaled_font(11), self.theme.text)


def fitted(text: str, width: float) -> str:
    """Shortened, if need be, for a plot's small type."""
    return elided(text, scaled_font(11), width)
