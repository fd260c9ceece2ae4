"""The number of communities and the score against the resolution."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from guiapp.analysis.sweep import Point, Sweep
from guiapp.drawing.labels import paint_text
from guiapp.drawing.score_text import axis_label, brief_equation
from guiapp.drawing.theme import qcolour
from guiapp.quality.objective import Objective
from guiapp.runtime.text import counted
from guiapp.ui.plots import Plot
from guiapp.ui.text_size import scaled, scaled_font

_ROUND_NUMBERS = [step * 10.0**power for power in range(-15, 15) for step in (1, 3)]
_HEADROOM = 0.2


class SweepView(NamedTuple):
    sweep: Sweep
    low: float
    high: float
    objective: Objective
    """The one in force."""


class SweepPlot(Plot):
    """Both curves are scaled to run from 0 to 1, and each has an axis of its own."""

    title = "Communities and the score against the resolution"
    file_stem = "resolution-sweep"
    picked = Signal(object)
    content: SweepView
    _hovered: int | None = None

    def draw(self) -> None:
        view, theme, points = self.content, self.theme, self.content.sweep.points
        self._xs = np.log([point.resolution for point in points])
        counts = np.array([point.communities for point in points])
        values = np.array([point.score for point in points])
        fewest, most = int(counts.min()), int(counts.max())
        count_height = _scale(float(np.log(fewest)), float(np.log(most)))
        value_height = _scale(float(values.min()), float(values.max()))
        self._heights = count_height(np.log(counts)), value_height(values)

        marks = sorted({fewest, round((fewest * most) ** 0.5), most})
        self._label("left", {float(count_height(np.log(each))): f"{each:,}" for each in marks})
        self.getAxis("left").setTextPen(qcolour(theme.accent))
        levels = np.linspace(values.min(), values.max(), 3)
        self._label("right", {float(value_height(each)): axis_label(each, np.ptp(values)) for each in levels})
        inside = [each for each in _ROUND_NUMBERS if 0.99 * view.low <= each <= 1.01 * view.high]
        if len(inside) < 3:
            ticks = [view.low, float(f"{(view.low * view.high) ** 0.5:.1g}"), view.high]
        else:
            ticks = inside[:: 1 if len(inside) <= 6 else 2 * math.ceil(len(inside) / 10)]
        self.getAxis("bottom").setTicks([[(np.log(each), f"{each:g}") for each in ticks]])
        self.getAxis("bottom").setStyle(hideOverlappingLabels=False)  # it would drop a long one at the end
        margin = 0.04 * np.log(view.high / view.low)
        across = np.log(view.low) - margin, np.log(view.high) + margin
        self.getViewBox().setRange(xRange=across, yRange=(-0.08, 1 + _HEADROOM), padding=0)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def underlay(self, painter: QPainter) -> None:
        area, theme = self.area, self.theme
        painter.fillRect(area, qcolour(theme.band))
        for stable in self.content.sweep.stable_ranges:
            left, right = (self.point_at(np.log(each), 0).x() for each in (stable.low, stable.high))
            band = QRectF(left - 1, area.top(), right - left + 2, area.height())
            painter.fillRect(band, qcolour(theme.gain, 0.18))
            text = f"{stable.communities:,}"
            if QFontMetricsF(scaled_font(10)).horizontalAdvance(text) <= band.width() + 2:
                band.setHeight(scaled(16))
                paint_text(painter, text, band, scaled_font(10), theme.gain)

    def annotate(self, painter: QPainter) -> None:
        view, theme, area = self.content, self.theme, self.area
        self.write_above(painter, "Communities", theme.accent, 0)
        self.write_above(painter, f"{view.objective.symbol}, dashed", theme.muted, 1)
        if view.low <= view.objective.resolution <= view.high:
            x = self.point_at(np.log(view.objective.resolution), 0).x()
            self.trace(
                painter, (QPointF(x, area.top() + scaled(16)), QPointF(x, area.bottom())), theme.text, 1
            )
        self.trace(
            painter,
            map(self.point_at, self._xs, self._heights[1], strict=True),
            theme.muted,
            1.5,
            dashed=True,
        )
        self.trace(painter, map(self.point_at, self._xs, self._heights[0], strict=True), theme.accent, 2)
        if self._hovered is None or self._hovered >= len(view.sweep.points):
            shaded = "; stable ranges are shaded" if view.sweep.stable_ranges else ""
            self.write_below(painter, f"Resolution γ{shaded}")
            return
        for heights, colour in zip(self._heights, (theme.accent, theme.muted), strict=True):
            painter.setPen(QPen(qcolour(theme.panel), 1.5))
            painter.setBrush(qcolour(colour))
            painter.drawEllipse(self.point_at(self._xs[self._hovered], heights[self._hovered]), 4.5, 4.5)
        self.write_below(painter, _describe(view.sweep.points[self._hovered], view.objective))

    def hover(self, point: QPointF | None) -> None:
        self._hovered = None if point is None else self._nearest(point)
        self.viewport().update()

    def pick(self, point: QPointF) -> None:
        if (index := self._nearest(point)) is not None:
            self.picked.emit(self.content.sweep.points[index])

    def _nearest(self, point: QPointF) -> int | None:
        distances = [abs(self.point_at(x, 0).x() - point.x()) for x in self._xs]
        index = int(np.argmin(distances))
        # While the sweep runs, the part that it has not reached stands for no point.
        return index if self.area.contains(point) and distances[index] < 0.06 * self.area.width() else None

    def _label(self, side: str, ticks: dict[float, str]) -> None:
        self.showAxis(side)
        self.getAxis(side).setTicks([list(ticks.items())])
        self.getAxis(side).setWidth(
            8 + max(map(QFontMetricsF(scaled_font(11)).horizontalAdvance, ticks.values()))
        )


def _scale(low: float, high: float) -> Callable[[np.ndarray], np.ndarray]:
    return lambda values: (values - low) / (high - low) if high - low > 1e-12 else 0 * values + 0.5


def _describe(point: Point, objective: Objective) -> str:
    communities = counted(point.communities, "community", "communities")
    return f"γ = {point.resolution:g}: {communities}, {brief_equation(objective, point.score)}"
