"""The entries of a legend or a key: a mark with its text, or a ramp with its numbers."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QLinearGradient, QPainter, QPen

from guiapp.drawing.edges import edge_pen
from guiapp.drawing.labels import paint_text
from guiapp.drawing.shapes import draw_shape, half_sides
from guiapp.drawing.theme import Theme, font, qcolour
from guiapp.drawing.wrapping import wrapped

type Mark = Literal["heading", "node", "size", "region", "line", "dashes"]
ROW = 17
_NEXT_LINE, _SPACE, _RAMP = 13, 5, 190
_MARK_WIDTHS = {"heading": -_SPACE, "line": 25, "dashes": 25, "region": 17}


@dataclass(frozen=True)
class KeyEntry:
    text: str
    mark: Mark = "node"
    colour: int | None = None
    """None where colour is not what the mark explains."""
    form: float = 0.0
    radius: float = 5.0
    size: int | None = None
    """How many nodes it stands for."""
    room: float = 1e6
    """The width at which the text wraps."""

    def within(self, width: float) -> KeyEntry:
        return replace(self, room=width) if self.extent.width() > width else self

    @property
    def extent(self) -> QSizeF:
        lines, metrics = self._lines, QFontMetricsF(self._face)
        width = self._mark_width + _SPACE + max(map(metrics.horizontalAdvance, lines)) + 1
        return QSizeF(width, max(ROW + _NEXT_LINE * (len(lines) - 1), 2 * self.radius + 4))

    def paint(self, painter: QPainter, corner: QPointF, theme: Theme) -> None:
        """`corner` is the top left of its first line of text, on which the mark is centred."""
        self._paint_mark(painter, corner.x(), corner.y() + ROW / 2, theme)
        box, face = QRectF(corner.x() + self._mark_width + _SPACE, corner.y(), 0, ROW), self._face
        *lines, last = self._lines
        for line in lines:
            paint_text(painter, line, box, face, theme.text, align=0)
            box.translate(0, _NEXT_LINE)
        name = last.removesuffix(self._count)
        paint_text(painter, name.rstrip(), box, face, theme.text, align=0)
        if name != last:
            box.translate(QFontMetricsF(face).horizontalAdvance(name), 0)
            paint_text(painter, self._count, box, face, theme.muted, align=0)

    @property
    def _count(self) -> str:
        return "" if self.size is None else size_after(self.text, self.size)

    @property
    def _face(self) -> QFont:
        return font(11, bold=self.mark == "heading")

    @property
    def _mark_width(self) -> float:
        return _MARK_WIDTHS.get(self.mark, 2 * self.radius + (2 if self.mark == "node" else -1))

    @property
    def _lines(self) -> list[str]:
        return wrapped(f"{self.text} {self._count}", self._face, self.room - self._mark_width - _SPACE - 1)

    def _paint_mark(self, painter: QPainter, x: float, y: float, theme: Theme) -> None:
        colour, width = theme.muted if self.colour is None else self.colour, self._mark_width
        if self.mark in ("line", "dashes"):
            painter.setPen(edge_pen(colour, 1.0, 1.2, dashed=self.mark == "dashes"))
            painter.drawLine(QLineF(x, y, x + width, y))
        elif self.mark == "region":
            painter.setPen(edge_pen(colour, 1.0, 1.2, dashed=self.colour is None))
            painter.setBrush(qcolour(colour, 0.0 if self.colour is None else 0.1))
            painter.drawRoundedRect(QRectF(x + 0.7, y - 5, width - 1.4, 10), 3.5, 3.5)
        elif self.mark != "heading":
            # Hollow, or it would be taken for one more colour.
            is_hollow = self.colour is None
            painter.setPen(QPen(qcolour(theme.text, 0.8), 0.9) if is_hollow else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(Qt.BrushStyle.NoBrush if is_hollow else qcolour(colour))
            half = float(half_sides(np.array([self.radius]), np.array([self.form]))[0])
            half = min(half, 6.5) if self.mark == "node" else half
            draw_shape(painter, x + width / 2, y, max(half - 0.45 * is_hollow, 0.3), self.form)


@dataclass(frozen=True)
class RampEntry:
    colours: tuple[int, ...]
    ticks: tuple[tuple[float, str], ...]
    """Each a place from 0 to 1 and its number, by falling importance."""
    width: float = _RAMP

    def within(self, width: float) -> RampEntry:
        return replace(self, width=min(self.width, width))

    @property
    def extent(self) -> QSizeF:
        return QSizeF(self.width, ROW + _NEXT_LINE)

    def paint(self, painter: QPainter, corner: QPointF, theme: Theme) -> None:
        bar = QRectF(corner.x(), corner.y() + 4, self.width, 9)
        gradient = QLinearGradient(bar.topLeft(), bar.topRight())
        for index in np.linspace(0, len(self.colours) - 1, 24).astype(int).tolist():
            gradient.setColorAt(index / (len(self.colours) - 1), qcolour(self.colours[index]))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(gradient)
        painter.drawRect(bar)
        taken: list[QRectF] = []
        for place, text in self.ticks:
            x, width = bar.left() + place * bar.width(), QFontMetricsF(font(11)).horizontalAdvance(text)
            box = QRectF(
                min(max(x - width / 2, bar.left()), bar.right() - width), bar.bottom() + 3, width, 13
            )
            if not any(map(box.adjusted(-5, 0, 5, 0).intersects, taken)):
                taken.append(box)
                painter.setPen(QPen(qcolour(theme.muted), 0.8))
                painter.drawLine(QLineF(x, bar.bottom(), x, bar.bottom() + 2.5))
                paint_text(painter, text, box, font(11), theme.text)


def size_after(name: str, size: int) -> str:
    """Two brackets in a row would be hard to tell apart."""
    return f"n={size:,}" if name.endswith(")") else f"({size:,})"
