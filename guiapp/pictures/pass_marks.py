"""The marks for a run's passes, on the curve in the window and in films."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from guiapp.drawing.labels import paint_text
from guiapp.drawing.theme import Theme, font, qcolour
from guiapp.model.history import History
from guiapp.quality.objective import Objective

_CLOSEST = 3


class PassMark(NamedTuple):
    number: int
    left: float
    right: float


def pass_marks(history: History, x_of: Callable[[int], float], until: int | None = None) -> list[PassMark]:
    """Those begun before the position `until`."""
    return [
        PassMark(each.number, x_of(each.start), x_of(each.end))
        for each in history.passes
        if each.start < (history.end if until is None else until)
    ]


def paint_pass_marks(
    painter: QPainter,
    area: QRectF,
    marks: list[PassMark],
    theme: Theme,
    objective: Objective,
    titles: Sequence[QRectF] = (),
) -> None:
    """The numbers go along the edge that the curve soon leaves, at the end of each pass."""
    face, last = font(11), area.left() - _CLOSEST
    metrics = QFontMetricsF(face)
    top = area.top() + 2 if objective.kind.lower_is_better else area.bottom() - metrics.height() - 2
    for number, left, right in marks:
        if number > 1 and left - last >= _CLOSEST:
            painter.setPen(QPen(qcolour(theme.muted, 0.7), 1, Qt.PenStyle.DotLine))
            painter.drawLine(QLineF(left, area.top(), left, area.bottom()))
        last, box = left, QRectF(left, top, right - left - 3, metrics.height())
        for text in (f"pass {number}", str(number)):
            needed = box.adjusted(box.width() - metrics.horizontalAdvance(text) - 2, 0, 0, 0)
            if needed.left() > left and not any(map(needed.intersects, titles)):
                paint_text(painter, text, box, face, theme.muted, align=1)
                break
