"""The small charts in a profile's rows. The whole graph is always in the colour of text."""

from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF

from guiapp.drawing.theme import Theme, qcolour
from guiapp.graph.attributes import number_text
from guiapp.model.profiles.contrasts import NumberContrast
from guiapp.model.profiles.sheet import Bar
from guiapp.ui.look import mixed


def paint_bar(painter: QPainter, box: QRectF, bar: Bar, colour: int, theme: Theme) -> None:
    thickness = round(0.4 * box.height())
    track = QRectF(box.left(), round(box.center().y() - thickness / 2), box.width(), thickness)
    painter.setPen(Qt.PenStyle.NoPen)
    for share, fill in ((1.0, mixed(theme.band, theme.border, 0.5)), (bar.own, colour)):
        if share:
            painter.setBrush(qcolour(fill))
            painter.drawRoundedRect(
                QRectF(*track.topLeft().toTuple(), max(share * track.width(), 2), thickness), 2, 2
            )
    if bar.overall >= 0:
        x = round(track.left() + bar.overall * (track.width() - 2))
        painter.fillRect(QRectF(x, track.top() - 3, 2, thickness + 6), qcolour(theme.text))


def paint_histogram(
    painter: QPainter, box: QRectF, contrast: NumberContrast, colour: int, theme: Theme
) -> None:
    """The group in bars and the whole graph in outline, over the range in the painter's font."""
    own, overall = contrast.own.bins, contrast.overall.bins
    floor = box.bottom() - painter.fontMetrics().height()
    scale = (floor - box.top() - 3) / max(*own, *overall)
    spans = list(pairwise(round(box.left() + box.width() * at / len(own)) for at in range(len(own) + 1)))
    outline = [QPointF(spans[0][0] - 0.5, floor)]
    for (left, right), ours, theirs in zip(spans, own, overall, strict=True):
        height = max(round(ours * scale), ours > 0)
        painter.fillRect(QRectF(left, floor - height, right - left - 1, height), qcolour(colour))
        outline += [QPointF(x - 0.5, floor - round(theirs * scale) - 0.5) for x in (left, right)]
    painter.setPen(QPen(qcolour(theme.text), 1))
    painter.drawPolyline(QPolygonF([*outline, QPointF(spans[-1][1] - 0.5, floor)]))
    painter.setPen(qcolour(theme.muted))
    for value, side in zip(
        contrast.span, (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight), strict=True
    ):
        painter.drawText(box, side | Qt.AlignmentFlag.AlignBottom, number_text(value))
