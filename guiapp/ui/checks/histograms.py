"""The histograms of the null test and of firmness."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF, QPainter

from guiapp.analysis.null_test import NullTest
from guiapp.analysis.stability import FIRM, Stability
from guiapp.detection.registry import recorded_method
from guiapp.drawing.labels import paint_text
from guiapp.drawing.score_text import axis_label, brief_score
from guiapp.drawing.theme import qcolour
from guiapp.runtime.arrays import Float64s, Int64s
from guiapp.ui.plots import Plot
from guiapp.ui.text_size import scaled, scaled_font

_BINS = 36
_ROOM_FOR_TICKS = 260


class _Histogram(Plot):
    def underlay(self, painter: QPainter) -> None:
        painter.fillRect(self.area, qcolour(self.theme.band))

    def _add_bars(self, bounds: Float64s, counts: Int64s, colours: list[int]) -> None:
        gap, used = 0.06 * (bounds[1] - bounds[0]), np.flatnonzero(counts)
        # A bar of one node must show beside a bar of a million.
        heights = np.maximum(counts[used], 0.015 * counts.max())
        brushes = [qcolour(colours[each]) for each in used]
        lefts, rights = bounds[used] + gap, bounds[used + 1] - gap
        self.addItem(
            pg.BarGraphItem(x0=lefts, x1=rights, height=heights, pen=pg.mkPen(None), brushes=brushes)
        )
        self.getViewBox().setRange(xRange=(bounds[0], bounds[-1]), yRange=(0, 1.18 * counts.max()), padding=0)


class NullHistogram(_Histogram):
    title = "Scores of the rewired graphs, and of this one"
    file_stem = "null-test"
    content: NullTest

    def draw(self) -> None:
        values, score = self.content.null_values, self.content.score
        self._objective = self._workspace.document.on_show.state.objective
        low, high = min(values.min(), score), max(values.max(), score)
        margin = max(0.08 * (high - low), 1e-4 if high - low > 1e-9 else 0.05)
        counts, bounds = np.histogram(values, _BINS, (low - margin, high + margin))
        self._add_bars(bounds, counts, [self.theme.edge] * _BINS)
        peak, axis = int(counts.max()), self.getAxis("bottom")
        # pyqtgraph would give large scores too few digits to tell them apart.
        step, ticks = axis.tickValues(bounds[0], bounds[-1], _ROOM_FOR_TICKS)[0]
        axis.setTicks([[(each, axis_label(each, 10 * step)) for each in ticks]])
        self.getAxis("left").setTicks([[(each, f"{each:,}") for each in {peak // 2, peak} - {0}]])
        self.getAxis("left").setWidth(12 + scaled(7) * len(f"{peak:,}"))

    def annotate(self, painter: QPainter) -> None:
        method, objective, score = recorded_method(self.content.method), self._objective, self.content.score
        text, face = (
            f"A fresh {method.label} run: {brief_score(objective, score)}",
            scaled_font(11, bold=True),
        )
        width, centre = QFontMetricsF(face).horizontalAdvance(text), self.point_at(score, 0)
        self.trace(painter, (centre, QPointF(centre.x(), self.area.top())), self.theme.accent, 2)
        left = min(max(centre.x() - width / 2, 0), self.width() - width - 2)
        paint_text(painter, text, QRectF(left, 0, width, scaled(16)), face, self.theme.accent)
        lower = "; lower is better" if objective.kind.lower_is_better else ""
        self.write_below(painter, f"Optimised {objective.symbol} of the rewired graphs{lower}")


class FirmnessHistogram(_Histogram):
    title = "Nodes by firmness"
    file_stem = "firmness"
    content: Stability

    def draw(self) -> None:
        # A value on a bound, such as 27 runs of 30, belongs to the bar above it.
        tenths = np.minimum((self.content.firmness * 10 + 1e-9).astype(int), 9)
        self._counts, theme = np.bincount(tenths, minlength=10), self.theme
        colours = [theme.accent if tenth / 10 >= FIRM else theme.edge for tenth in range(10)]
        self._add_bars(np.linspace(0, 1, 11), self._counts, colours)
        self.hideAxis("left")
        self.getAxis("bottom").setTicks([[(each / 100, f"{each}%") for each in (10, 30, 50, 70, 90)]])
        self.getPlotItem().setContentsMargins(0, 2, 2, scaled(15))
        self.getViewBox().setYRange(0, 1.32 * self._counts.max(), padding=0)

    def annotate(self, painter: QPainter) -> None:
        for tenth in np.flatnonzero(self._counts).tolist():
            count = int(self._counts[tenth])
            box = QRectF(0, 0, scaled(40), scaled(14))
            box.moveCenter(self.point_at(tenth / 10 + 0.05, count) - QPointF(0, scaled(9)))
            paint_text(painter, _short(count), box, scaled_font(10), self.theme.muted)
        self.write_below(painter, "Nodes, by the share of runs that agree on their place")


def _short(count: int) -> str:
    if count < 10_000:
        return str(count)
    return f"{count / 1e3:.0f}k" if count < 999_500 else f"{count / 1e6:.1f}M"
