"""The experiment's picture: a bag of strings, and the pair that has just come out of it."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from guiapp.drawing.labels import elided, paint_text
from guiapp.drawing.theme import font, qcolour
from guiapp.lessons.balls_and_strings import DRAWS
from guiapp.ui.look import Look

Colours = tuple[int, int]
STRINGS_IN_VIEW = 24
_SLOW_DRAWS, _SECONDS_A_DRAW, _FAST_SECONDS, _CUT_SECONDS = 4, 0.9, 3.4, 1.4
_PHASE_SECONDS = _SLOW_DRAWS * _SECONDS_A_DRAW + _FAST_SECONDS
SECONDS = 2 * _PHASE_SECONDS + _CUT_SECONDS
_HEIGHT, _WIDTH, _LEAST_LINES = 96, 220, 6
"""The first two are in the picture's own units."""
_BAG_CENTRE, _BAG_MOUTH = QPointF(52, 58), QPointF(52, 16)
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


@dataclass(frozen=True)
class DrawProgress:
    """How far the experiment has got. A few draws are slow enough to follow, and the rest gather speed."""

    strings: int
    balls: int
    cut: float
    """From 0 for whole strings to 1 for loose balls."""
    flight: float
    """From 0 to 1 as the latest pair leaves the bag."""

    def with_one_more(self) -> DrawProgress:
        if self.cut:
            return DrawProgress(self.strings, self.balls % DRAWS + 1, 1, 1)
        return DrawProgress(self.strings % DRAWS + 1, self.balls, 0, 1)

    @classmethod
    def at(cls, seconds: float) -> DrawProgress:
        strings, first_flight = _drawn(seconds)
        balls, second_flight = _drawn(seconds - _PHASE_SECONDS - _CUT_SECONDS)
        cut = min(max((seconds - _PHASE_SECONDS) / _CUT_SECONDS, 0), 1)
        return cls(strings, balls, cut, second_flight if cut else first_flight)


def _drawn(seconds: float) -> tuple[int, float]:
    slow = max(seconds / _SECONDS_A_DRAW, 0)
    if slow < _SLOW_DRAWS:
        return math.ceil(slow), min(2.5 * (slow - math.ceil(slow) + 1), 1)
    fast = min((slow - _SLOW_DRAWS) * _SECONDS_A_DRAW / _FAST_SECONDS, 1)
    return round(_SLOW_DRAWS * (DRAWS / _SLOW_DRAWS) ** fast), 1


class Bag(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self._moment = DrawProgress.at(0)
        self._contents: list[Colours] = []
        self._drawn: Colours | None = None
        self._is_match = False
        self._names = "", ""
        self.has_two_sides = False
        """Then the second ball of each pair is square, and the two kinds part when the strings are cut."""
        self.setAccessibleName("The bag of strings")

    def show_moment(
        self,
        moment: DrawProgress,
        contents: list[Colours],
        drawn: Colours | None,
        names: tuple[str, str],
        is_match: bool,
    ) -> None:
        self._names = names
        self._moment, self._contents, self._drawn, self._is_match = moment, contents, drawn, is_match
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(1, _LEAST_LINES * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, moment = self._look.theme, self._moment
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            zoom = min(self.height() / _HEIGHT, self.width() / _WIDTH)
            painter.translate(0, (self.height() - zoom * _HEIGHT) / 2)
            painter.scale(zoom, zoom)
            painter.setPen(QPen(qcolour(theme.muted), 1.3))
            painter.setBrush(qcolour(theme.canvas))
            painter.drawPath(_outline())
            self._paint_contents(painter)
            table = QRectF(106, 14, self.width() / zoom - 106, 44)
            caption = table.translated(0, 44)
            if self._drawn is None:
                cut = "Loose balls" if moment.cut == 1 else "Cutting every string…"
                text = cut if moment.cut else "A string for every edge"
                paint_text(painter, text, table.translated(0, 14), font(9), theme.muted)
                return
            eased = 1 - (1 - moment.flight) ** 2
            centre = _BAG_MOUTH + (table.center() - _BAG_MOUTH) * eased
            reach = QPointF(8 + 20 * eased, 0)
            self._paint_pair(painter, centre - reach, centre + reach, self._drawn, 4 + 8 * eased)
            if moment.flight == 1:
                text, colour = ("They match", theme.gain) if self._is_match else ("No match", theme.muted)
                paint_text(painter, text, caption, font(10, bold=True), colour)
                for name, side in zip(self._names, (-1, 1), strict=True):
                    place = table.translated(side * reach.x(), 22)
                    paint_text(painter, elided(name, font(8), 2 * reach.x() - 4), place, font(8), theme.text)

    def _paint_contents(self, painter: QPainter) -> None:
        count, cut = len(self._contents), self._moment.cut
        scattered = np.random.default_rng(0).permutation(2 * count).reshape(-1, 2).tolist()
        if self.has_two_sides:
            from_left = sorted(range(2 * count), key=lambda spot: _spot(spot, 2 * count, 1).x())
            scattered = np.reshape(from_left, (2, -1)).T.tolist()
        zoom = min(math.sqrt(16 / max(count, 1)), 1.4)
        for index, colours in enumerate(self._contents):
            centre, reach = _spot(index, count, 0.86), QPointF(math.cos(5 * index), math.sin(5 * index)) * 7
            reach *= zoom
            first, second = (
                tied + (_spot(loose, 2 * count, 1) - tied) * (cut * cut * (3 - 2 * cut))
                for tied, loose in zip((centre - reach, centre + reach), scattered[index], strict=True)
            )
            self._paint_pair(painter, first, second, colours, 3.3 * zoom)

    def _paint_pair(
        self, painter: QPainter, first: QPointF, second: QPointF, colours: Colours, radius: float
    ) -> None:
        painter.setPen(
            QPen(qcolour(self._look.theme.text, max(1 - 4 * self._moment.cut, 0)), radius / 8 + 0.6)
        )
        painter.drawLine(first, second)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(qcolour(colours[0]))
        painter.drawEllipse(first, radius, radius)
        painter.setBrush(qcolour(colours[1]))
        if self.has_two_sides:
            corner = QPointF(0.9, 0.9) * radius
            painter.drawRect(QRectF(second - corner, second + corner))
        else:
            painter.drawEllipse(second, radius, radius)


def _spot(index: int, count: int, spread: float) -> QPointF:
    """Places spread evenly through the bag."""
    radius, angle = spread * math.sqrt((index + 0.5) / count), index * _GOLDEN_ANGLE
    return _BAG_CENTRE + QPointF(41 * radius * math.cos(angle), 30 * radius * math.sin(angle))


def _outline() -> QPainterPath:
    path = QPainterPath(QPointF(26, 4))
    path.lineTo(34, 17)
    path.cubicTo(8, 26, 1, 48, 2, 64)
    path.cubicTo(3, 88, 24, 94, 52, 94)
    path.cubicTo(80, 94, 101, 88, 102, 64)
    path.cubicTo(103, 48, 96, 26, 70, 17)
    path.lineTo(78, 4)
    path.quadTo(52, 10, 26, 4)
    return path
