"""The names of the slices, over the columns of an alluvial diagram."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QPainter

from guiapp.drawing.labels import paint_text
from guiapp.drawing.theme import Theme, font, qcolour
from guiapp.drawing.wrapping import wrapped
from guiapp.runtime.arrays import Float64s

_LINE, _SPACE, _WIDEST, _NARROWEST = 14, 10, 150, 64


class SliceAxis:
    """Where not all have room, every so many are named. With `names_all` they wrap, or stand upright."""

    def __init__(self, labels: Sequence[str], area: QRectF, size: int, *, names_all: bool = False) -> None:
        self._area, self._size, share = area, size, area.width() / len(labels) - _SPACE
        metrics = QFontMetricsF(font(size, bold=True))
        widths = [metrics.horizontalAdvance(each) for each in labels]
        self._is_upright = names_all and share < min(max(widths), _NARROWEST)
        if names_all:
            room = (_WIDEST if share > 2 * _LINE else math.inf) if self._is_upright else share
            self._lines = [wrapped(each, font(size, bold=True), min(room, 1e6) + 1) for each in labels]
        else:
            self._lines = [[each] for each in labels]
        self._widths = [max(map(metrics.horizontalAdvance, lines)) for lines in self._lines]
        self._names_all, rows = names_all, max(map(len, self._lines))
        self.height = 4 + (max(self._widths) if self._is_upright else _LINE * rows)
        self.indent = 0.0 if self._is_upright else min(max(self._widths), max(share, _SPACE), _WIDEST) / 2
        """What the first and the last name would like beside their columns."""

    def paint(self, painter: QPainter, middles: Float64s, theme: Theme, current: int | None = None) -> None:
        pitch = middles[1] - middles[0] if len(middles) > 1 else math.inf
        stride = 1 if self._names_all else max(math.ceil((max(self._widths) + _SPACE) / pitch), 1)
        taken: list[QRectF] = []
        for index in [*([] if current is None else [current]), *range(0, len(middles), stride)]:
            lines, width = self._lines[index], self._widths[index]
            face, foot = font(self._size, bold=index == current), self._area.top() + self.height - 4
            left = max(min(middles[index] - width / 2, self._area.right() - width), self._area.left())
            box = QRectF(left, foot - _LINE * len(lines), width, _LINE)
            if not self._names_all and any(map(box.adjusted(-4, 0, 4, 0).intersects, taken)):
                continue
            taken.append(QRectF(box))
            painter.save()
            if self._is_upright:
                painter.translate(middles[index], foot)
                painter.rotate(-90)
                box = QRectF(0, -_LINE * len(lines) / 2, width, _LINE)
            elif stride > 1:
                painter.fillRect(QRectF(middles[index] - 0.5, foot, 1, 3), qcolour(theme.muted))
            for line in lines:
                paint_text(painter, line, box, face, theme.text, align=0 if self._is_upright else 0.5)
                box.translate(0, _LINE)
            painter.restore()
