"""The curve of the score in a run's film."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF, QPainter, QPen, QPolygonF

from guiapp.drawing.labels import paint_text
from guiapp.drawing.score_text import axis_label
from guiapp.drawing.theme import Theme, font, qcolour
from guiapp.model.curve import score_curve
from guiapp.model.history import History
from guiapp.pictures.pass_marks import paint_pass_marks, pass_marks
from guiapp.quality.objective import Objective

_SAMPLES, _INSET = 400, 18


class FilmCurve:
    def __init__(self, history: History, objective: Objective) -> None:
        """The history has been rescored."""
        positions = history.sampled(_SAMPLES)
        values = score_curve(history, objective, positions)
        assert values is not None
        self._history, self._objective = history, objective
        self._times, self._values = history.time_axis.time_of(positions), values

    def paint(
        self,
        painter: QPainter,
        area: QRectF,
        theme: Theme,
        *,
        position: int,
        value: float,
        known_until: int | None,
    ) -> None:
        """With `known_until`, nothing beyond that position shows."""
        history, face = self._history, font(12)
        low, high, metrics = float(self._values.min()), float(self._values.max()), QFontMetricsF(face)
        labels = {each: axis_label(each, high - low) for each in (low, high)}
        left, axis = area.left(), 8 + max(map(metrics.horizontalAdvance, labels.values()))
        area = area.adjusted(axis, 0, 0, 0)

        def point(time: float, score: float) -> QPointF:
            share = 0.5 if high == low else (score - low) / (high - low)
            x = area.left() + area.width() * time / self._times[-1]
            return QPointF(x, area.bottom() - _INSET - share * (area.height() - 2 * _INSET))

        def x_of(position: int) -> float:
            return point(float(history.time_axis.time_of(position)), low).x()

        for index, section in enumerate(history.sections):
            if known_until is not None and section.start >= max(known_until, 1):
                break
            right = (
                area.right() if known_until is not None and section.end >= known_until else x_of(section.end)
            )
            band = QRectF(QPointF(x_of(section.start), area.top()), QPointF(right, area.bottom()))
            painter.fillRect(band, qcolour(theme.band, 0.45 if index % 2 else 1.0))
            titles = (
                each
                for each in (section.title, *section.short_titles)
                if metrics.horizontalAdvance(each) + 8 < band.width()
            )
            top = band.bottom() - 17 if self._objective.kind.lower_is_better else band.top() + 1
            paint_text(
                painter,
                next(titles, ""),
                QRectF(band.left() + 4, top, band.width(), 16),
                face,
                theme.muted,
                align=0,
            )
        paint_pass_marks(painter, area, pass_marks(history, x_of, known_until), theme, self._objective)
        for score, label in labels.items():
            paint_text(
                painter,
                label,
                QRectF(left, point(0, score).y() - 8, axis - 6, 16),
                face,
                theme.muted,
                align=1,
            )
        time = float(history.time_axis.time_of(position))
        points = list(map(point, self._times.tolist(), self._values.tolist(), strict=True))
        played = [*points[: int(np.searchsorted(self._times, time))], point(time, value)]
        for line, opacity in ((points if known_until is None else [], 0.3), (played, 1.0)):
            painter.setPen(QPen(qcolour(theme.accent, opacity), 2))
            painter.drawPolyline(QPolygonF(line))
        painter.setBrush(qcolour(theme.accent))
        painter.drawEllipse(played[-1], 3.5, 3.5)
