"""How edges are pointed out over the last frame."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from guiapp.drawing.labels import paint_text
from guiapp.drawing.theme import Theme, font, qcolour
from guiapp.runtime.arrays import Float64s

_MOST_THICK_LINES, _RING_PIXELS = 40, 4


def paint_courses(
    painter: QPainter, courses: Sequence[Float64s], colour: int, *, heads: Sequence[bool], halo: bool = False
) -> None:
    is_thick = len(courses) <= _MOST_THICK_LINES
    pens = [(9.0, 0.22)] * (halo and is_thick) + [(2.5 if is_thick else 1.0, 1.0)]
    lines = [[QPointF(*point) for point in course.tolist()] for course in courses]
    for width, opacity in pens:
        painter.setPen(QPen(qcolour(colour, opacity), width, c=Qt.PenCapStyle.FlatCap))
        for line in lines:
            painter.drawPolyline(line)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(qcolour(colour))
    for course, has_head in zip(courses if is_thick else (), heads, strict=False):
        if has_head and (length := np.hypot(*(back := course[-2] - course[-1]))) > 0:
            back, tip = back * 13 / length, course[-1]
            wing = 0.4 * back[::-1] * (1, -1)
            painter.drawPolygon([QPointF(*each) for each in (tip, tip + back + wing, tip + back - wing)])


def paint_ring(
    painter: QPainter, centre: Float64s, radius: float, theme: Theme, *, is_new: bool = False
) -> None:
    """Around a node that an edge would touch, or where a new one would stand."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(qcolour(theme.accent), 2, Qt.PenStyle.DotLine if is_new else Qt.PenStyle.SolidLine))
    reach = radius + _RING_PIXELS * (not is_new)
    painter.drawEllipse(QPointF(*centre), reach, reach)


def paint_invitation(painter: QPainter, room: QRectF, lines: Sequence[str], theme: Theme) -> None:
    """On an empty canvas. The first line is its title."""
    step = 1.7 * QFontMetricsF(font(15)).height()
    for place, line in enumerate(lines):
        box = room.translated(0, step * (place - len(lines) / 2 - 0.3 * (not place)))
        paint_text(
            painter,
            line,
            box,
            font(15) if place else font(22, bold=True),
            theme.muted if place else theme.text,
        )


def paint_tag(painter: QPainter, room: QRectF, pointer: QPointF, lines: Sequence[str], theme: Theme) -> None:
    """Above the pointer. The first line is its title."""
    faces = [font(12, bold=not place) for place in range(len(lines))]
    step = QFontMetricsF(faces[0]).height() * 1.1
    width = step + max(
        QFontMetricsF(face).horizontalAdvance(line) for face, line in zip(faces, lines, strict=True)
    )
    height = step * (len(lines) + 0.5)
    top = pointer.y() - height - step if pointer.y() > height + step else pointer.y() + 1.5 * step
    box = QRectF(max(min(pointer.x() + step / 2, room.right() - width - 4), 4), top, width, height)
    painter.setPen(QPen(qcolour(theme.border), 1))
    painter.setBrush(qcolour(theme.control))
    painter.drawRoundedRect(box, 6, 6)
    for place, (face, line) in enumerate(zip(faces, lines, strict=True)):
        row = QRectF(box.left() + step / 2, top + step * (place + 0.25), width, step)
        paint_text(painter, line, row, face, theme.muted if place else theme.text, align=0)
