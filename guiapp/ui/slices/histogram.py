"""The edges over time, with a line at each cut."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from guiapp.drawing.theme import qcolour
from guiapp.graph.slicing.suggestion import Histogram
from guiapp.ui.look import Look

_LEAST_BAND = 3.0
"""In pixels. Cuts that lie closer would be a blur."""


class EdgeHistogram(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self.setAccessibleName("The edges over time")
        self._look = look
        self.histogram: Histogram | None = None

    def show_histogram(self, histogram: Histogram | None) -> None:
        self.histogram = histogram
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(19, 5) * self.fontMetrics().height()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, metrics, histogram = self._look.theme, self.fontMetrics(), self.histogram
        plot = QRectF(0, 0, self.width(), self.height() - metrics.height() - 2)
        with QPainter(self) as painter:
            painter.fillRect(plot, qcolour(theme.canvas))
            if histogram is None:
                return
            low, high = histogram.bounds[[0, -1]]
            xs, cuts = (
                (plot.width() * (each - low) / (high - low)).tolist()
                for each in (histogram.bounds, histogram.cuts)
            )
            gap = float(plot.width() / len(histogram.counts) > 2 * _LEAST_BAND)
            heights = np.ceil(0.94 * plot.height() * histogram.counts / histogram.counts.max(initial=1))
            for (left, right), height in zip(pairwise(xs), heights.tolist(), strict=True):
                bar = QRectF(left + gap, plot.bottom() - height, right - left - gap, height)
                painter.fillRect(bar, qcolour(theme.accent, 0.75))
            if len(cuts) * _LEAST_BAND < plot.width():
                for x in cuts[1:]:
                    painter.fillRect(QRectF(round(x), 0, 1, plot.height()), qcolour(theme.text, 0.55))
            painter.setPen(qcolour(theme.muted))
            sides = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
            for text, side in zip((histogram.first, histogram.last), sides, strict=True):
                short = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, self.width() // 2 - 4)
                painter.drawText(self.rect(), side | Qt.AlignmentFlag.AlignBottom, short)
