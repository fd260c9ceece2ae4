"""A few labelled bars, one under another."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from guiapp.drawing.labels import paint_text
from guiapp.drawing.theme import font, qcolour
from guiapp.ui.look import Look
from guiapp.ui.text_size import scaled, text_size

_TEXT, _BAR, _GAP = 18, 9, 6


class LabelledBar(NamedTuple):
    title: str
    figure: str
    pieces: Sequence[tuple[float, int]]
    """Each has its share of the full width, and its colour."""
    mark: float | None = None
    """Where a line crosses the bar."""


class Bars(QWidget):
    def __init__(self, look: Look, name: str) -> None:
        super().__init__()
        self._look = look
        self.bars: Sequence[LabelledBar] = ()
        self.setObjectName(name)
        self.setAccessibleName("Bars")

    def show_bars(self, *bars: LabelledBar) -> None:
        self.bars = bars
        self.setAccessibleDescription(" ".join(f"{bar.title}: {bar.figure}." for bar in bars))
        self.setFixedHeight(len(bars) * scaled(_TEXT + _BAR + _GAP))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(text_size.factor, text_size.factor)
            for index, bar in enumerate(self.bars):
                self._paint_bar(painter, bar, index * (_TEXT + _BAR + _GAP))

    def _paint_bar(self, painter: QPainter, bar: LabelledBar, top: float) -> None:
        theme, width = self._look.theme, self.width() / text_size.factor - 1
        line, bold = QRectF(0, top, width, _TEXT), font(12, bold=True)
        room = width - QFontMetricsF(bold).horizontalAdvance(bar.figure) - 8
        title = QFontMetricsF(font(12)).elidedText(bar.title, Qt.TextElideMode.ElideRight, room)
        paint_text(painter, title, line, font(12), theme.muted, align=0)
        paint_text(painter, bar.figure, line, bold, theme.text, align=1)
        painter.fillRect(QRectF(0, top + _TEXT, width, _BAR), qcolour(theme.border, 0.7))
        left = 0.0
        for share, colour in bar.pieces:
            length = width * max(share, 0)
            painter.fillRect(QRectF(left, top + _TEXT, length, _BAR), qcolour(colour))
            left += length
        if bar.mark is not None:
            x = 1 + (width - 1) * min(max(bar.mark, 0), 1)
            painter.setPen(QPen(qcolour(theme.text), 2))
            painter.drawLine(QPointF(x, top + _TEXT - 1), QPointF(x, top + _TEXT + _BAR + 2))
