"""Text on a picture: what a label is, and how it is painted. `lettering` decides which there are."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPaintEngine, QPainter, QPainterPath, QPen

from guiapp.drawing.contrast import legible
from guiapp.drawing.palette import is_light
from guiapp.drawing.theme import DARK, LIGHT, Theme, font, qcolour
from guiapp.runtime.text import one_line

SMALLEST_NUMBERED_RADIUS = 6.9
"""A disc of this size has room for two digits."""
_LINE_HEIGHT, _LONGEST_LINE, _LONGEST_TEXT = 1.18, 14, 300
"""The first two are against the size of the text."""
_FINEST_FILM = 2.5
"""Pixels to a unit. A finer picture is for print."""


@dataclass(frozen=True)
class Label:
    lines: tuple[str, ...]
    box: QRectF
    size: int
    node: int | None = None
    community: int | None = None
    """Present for a name on the map, in place of a node."""
    on_colour: int | None = None
    """The colour of the disc that the label is inside, or None if it stands beside its node."""
    colour: int | None = None
    """Of the community that it names."""
    pointer: QPointF | None = None
    """Where its leader line ends, if it needs one."""
    ring: QRectF | None = None
    """Round its node, if that is one speck among many."""

    @property
    def text(self) -> str:
        return " ".join(self.lines)

    @property
    def leader(self) -> QLineF | None:
        if self.pointer is None:
            return None
        x = min(max(self.pointer.x(), self.box.left()), self.box.right())
        y = min(max(self.pointer.y(), self.box.top()), self.box.bottom())
        return QLineF(QPointF(x, y), self.pointer)

    @cached_property
    def bounds(self) -> QRect:
        """Of all that is painted for it, with room for a halo and for accents."""
        area = self.box.united(self.ring or self.box)
        if self.pointer is not None:
            area = area.united(QRectF(self.pointer, QSizeF(1, 1)))
        margin = self.size // 2
        return area.toAlignedRect().adjusted(-margin, -margin, margin, margin)


@lru_cache(maxsize=4096)
def set_in_lines(
    text: str, size: int, *, bold: bool = False, narrow: bool = False
) -> tuple[tuple[str, ...], float, float]:
    """Users' text in lines of about one length, with the width and the height of a box for them."""
    metrics, words = QFontMetricsF(font(size, bold=bold)), one_line(text, _LONGEST_TEXT).split()
    whole = metrics.horizontalAdvance(line := " ".join(words))
    if words and not narrow and whole < _LONGEST_LINE * size:
        return (line,), whole + 3, _LINE_HEIGHT * size
    even, lines = whole / (1 + narrow + whole // (_LONGEST_LINE * size)), words[:1]
    for word in words[1:]:
        has_room = metrics.horizontalAdvance(f"{lines[-1]} {word[: len(word) // 2]}") <= even
        lines[-1:] = [f"{lines[-1]} {word}"] if has_room else [lines[-1], word]
    width = max(map(metrics.horizontalAdvance, lines), default=0.0)
    return tuple(lines), width + 3, _LINE_HEIGHT * size * len(lines)


def elided(text: str, face: QFont, width: float) -> str:
    return QFontMetricsF(face).elidedText(text, Qt.TextElideMode.ElideRight, width)


def paint_labels(painter: QPainter, labels: list[Label], theme: Theme) -> None:
    for label in labels:
        if (leader := label.leader) is not None:
            painter.setPen(QPen(qcolour(theme.canvas, 0.7), 2.4, c=Qt.PenCapStyle.FlatCap))
            painter.drawLine(leader)
            painter.setPen(QPen(qcolour(ink_of(label, theme)), 0.8, c=Qt.PenCapStyle.FlatCap))
            painter.drawLine(leader)
        if label.ring is not None:
            painter.setPen(QPen(qcolour(theme.text), 0.8))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(label.ring)
    for label in labels:
        box, is_name = label.box, label.community is not None
        if label.on_colour is None and not is_name:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(qcolour(theme.canvas, 0.72))
            painter.drawRoundedRect(box, 3, 3)
        face = font(label.size, bold=is_name or label.on_colour is not None)
        height = box.height() / len(label.lines)
        for row, line in enumerate(label.lines):
            place = QRectF(box.left(), box.top() + row * height, box.width(), height)
            if is_name:
                _paint_halo(painter, line, label.size, place.center(), theme.canvas)
            paint_text(painter, line, place, face, ink_of(label, theme))


def paint_text(
    painter: QPainter, text: str, box: QRectF, face: QFont, colour: int, align: float = 0.5
) -> None:
    """One line of plain text, centred on its capitals. `align` is 0 for left, 0.5 for centre, 1 for right."""
    metrics = QFontMetricsF(face)
    left = box.left() + (align and align * (box.width() - metrics.horizontalAdvance(text)))
    painter.setFont(face)
    painter.setPen(qcolour(colour))
    painter.drawText(QPointF(left, box.center().y() + metrics.capHeight() / 2), text)


def ink_of(label: Label, theme: Theme) -> int:
    if label.on_colour is not None:
        return DARK.canvas if is_light(label.on_colour) else LIGHT.canvas
    return theme.text if label.colour is None else legible(label.colour, theme.canvas)


def _paint_halo(painter: QPainter, line: str, size: int, middle: QPointF, colour: int) -> None:
    """A margin round the letters of a name, which hides less than a box."""
    ratio = painter.deviceTransform().m11()
    if painter.paintEngine().type() == QPaintEngine.Type.Raster and not (
        painter.worldTransform().isScaling() and ratio > _FINEST_FILM
    ):
        # Stroking letters takes a millisecond a name, which a frame cannot spare.
        image = _halo_image(line, size, colour, ratio)
        painter.drawImage(middle - QRectF(QPointF(), image.deviceIndependentSize()).center(), image)
    else:
        _stroke_letters(painter, line, size, middle, colour)


@lru_cache(maxsize=128)
def _halo_image(line: str, size: int, colour: int, ratio: float) -> QImage:
    width = QFontMetricsF(font(size, bold=True)).horizontalAdvance(line) + size
    image = QImage(round(width * ratio), round(2 * size * ratio), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _stroke_letters(painter, line, size, QPointF(image.width(), image.height()) / (2 * ratio), colour)
    return image


def _stroke_letters(painter: QPainter, line: str, size: int, middle: QPointF, colour: int) -> None:
    face, letters = font(size, bold=True), QPainterPath()
    metrics = QFontMetricsF(face)
    letters.addText(middle + QPointF(-metrics.horizontalAdvance(line), metrics.capHeight()) / 2, face, line)
    # Qt turns a translucent stroke into an outline in a PDF, which takes 50 kB a name.
    opacity = 1.0 if painter.paintEngine().type() == QPaintEngine.Type.Pdf else 0.92
    painter.strokePath(letters, QPen(qcolour(colour, opacity), 2 + size / 7, j=Qt.PenJoinStyle.RoundJoin))
