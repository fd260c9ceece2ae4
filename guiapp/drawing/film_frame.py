"""One frame of a run's film: the scene, with the score, a caption and the curve so far."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPainter, QPen, QPolygonF

from guiapp.drawing.key import Key
from guiapp.drawing.labels import elided, paint_text
from guiapp.drawing.painter import Medium, paint_scene
from guiapp.drawing.paper import Paper
from guiapp.drawing.scene import Scene
from guiapp.drawing.score_text import axis_label, brief_equation
from guiapp.drawing.theme import Theme, font, qcolour
from guiapp.drawing.viewport import Bounds, Viewport
from guiapp.quality.objective import Objective
from guiapp.runtime.arrays import Float64s
from guiapp.runtime.text import one_line
from guiapp.runtime.work import Job

_MARGIN, _HEADING, _NOTES, _CAPTION, _CURVE, _AXIS = 20, 34, 22, 42, 76, 40


def key_for(scene: Scene, paper: Paper) -> Key:
    return Key(scene, paper.logical - 2 * _MARGIN)


@dataclass(frozen=True, eq=False)
class FrameLayout:
    """What is the same in every frame."""

    paper: Paper
    title: str
    notes: str
    objective: Objective
    key: Key
    bounds: Bounds
    times: Float64s
    values: Float64s
    sections: Sequence[tuple[str, float, float]]

    @property
    def picture(self) -> QRectF:
        width = self.paper.logical - 2 * _MARGIN
        aspect = min(max(self.bounds.height / self.bounds.width, 0.42), 0.7)
        notes = QFontMetricsF(font(11)).boundingRect(
            QRectF(0, 0, width, 0), Qt.TextFlag.TextWordWrap, self.notes
        )
        top = _MARGIN + _HEADING + max(_NOTES, round(notes.height()) - 6)
        return QRectF(_MARGIN, top, width, round(width * aspect))

    @property
    def _caption_top(self) -> float:
        return self.picture.bottom() + self.key.height

    @property
    def pixels(self) -> tuple[int, int]:
        """Both even, as video encoders need."""
        height = (self._caption_top + _CAPTION + _CURVE + _MARGIN) * self.paper.pixels / self.paper.logical
        return self.paper.pixels + self.paper.pixels % 2, 2 * round(height / 2)

    def paint(self, scene: Scene, time: float, value: float, caption: str) -> Job[QImage]:
        theme, picture, ratio = scene.theme, self.picture, self.paper.pixels / self.paper.logical
        image = QImage(*self.pixels, QImage.Format.Format_RGBX8888)
        image.fill(qcolour(theme.canvas))
        with QPainter(image) as painter:
            painter.scale(ratio, ratio)
            painter.translate(picture.topLeft())
            view = Viewport(picture.width(), picture.height()).fitted(self.bounds, margin=8)
            yield from paint_scene(painter, scene, view, Medium(ratio))
            painter.translate(-picture.topLeft())
            self.key.paint(painter, picture.bottomLeft(), theme)

            heading, face = QRectF(_MARGIN, _MARGIN - 6, picture.width(), _HEADING), font(18, bold=True)
            equations = (brief_equation(self.objective, each) for each in self._extremes)
            room = heading.width() - max(map(QFontMetricsF(face).horizontalAdvance, equations)) - 20
            title = elided(self.title, face, room)
            paint_text(painter, title, heading, face, theme.text, align=0)
            paint_text(painter, brief_equation(self.objective, value), heading, face, theme.text, align=1)
            painter.setFont(font(11))
            painter.setPen(qcolour(theme.muted))
            notes = QRectF(heading.bottomLeft() - QPointF(0, 3), picture.topRight() + QPointF(0, 15))
            painter.drawText(notes, Qt.TextFlag.TextWordWrap, self.notes)
            painter.setPen(qcolour(theme.text))
            painter.setFont(font(13 if picture.width() > 600 else 10))
            box = QRectF(_MARGIN, self._caption_top, picture.width(), _CAPTION)
            painter.drawText(
                box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap, one_line(caption, 300)
            )
            area = QRectF(_MARGIN, box.bottom() + 2, picture.width(), _CURVE)
            self._paint_curve(painter, area, time, value, theme)
        return image

    @property
    def _extremes(self) -> tuple[float, float]:
        return float(self.values.min()), float(self.values.max())

    def _paint_curve(self, painter: QPainter, area: QRectF, time: float, value: float, theme: Theme) -> None:
        low, high = self._extremes
        labels = {each: axis_label(each, high - low) for each in (low, high)}
        axis = max(_AXIS, 8 + max(map(QFontMetricsF(font(11)).horizontalAdvance, labels.values())))
        area = area.adjusted(axis, 0, 0, 0)

        def point(when: float, score: float) -> QPointF:
            share = 0.5 if high == low else (score - low) / (high - low)
            return QPointF(
                area.left() + area.width() * when / self.times[-1], area.bottom() - 8 - share * (_CURVE - 16)
            )

        for index, (title, start, end) in enumerate(self.sections):
            band = QRectF(
                point(start, low).x(), area.top(), point(end, low).x() - point(start, low).x(), _CURVE
            )
            painter.fillRect(band, qcolour(theme.band, 0.45 if index % 2 else 1.0))
            if QFontMetricsF(font(11)).horizontalAdvance(title) + 10 < band.width():
                # Where the curve is not: it starts at its worst.
                is_low = (index == 0) == self.objective.kind.lower_is_better
                box = QRectF(
                    band.left() + 5, band.bottom() - 18 if is_low else band.top() + 2, band.width(), 16
                )
                paint_text(painter, title, box, font(11), theme.muted, align=0)
        for score, label in labels.items():
            box = QRectF(_MARGIN, point(0, score).y() - 8, axis - 6, 16)
            paint_text(painter, label, box, font(11), theme.muted, align=1)
        points = list(map(point, self.times.tolist(), self.values.tolist(), strict=True))
        played = [*points[: int(np.searchsorted(self.times, time))], point(time, value)]
        for line, opacity in ((points, 0.3), (played, 1.0)):
            painter.setPen(QPen(qcolour(theme.accent, opacity), 2))
            painter.drawPolyline(QPolygonF(line))
        painter.setBrush(qcolour(theme.accent))
        painter.drawEllipse(played[-1], 3.5, 3.5)
