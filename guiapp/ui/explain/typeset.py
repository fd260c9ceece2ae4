"""A little mathematical typesetting: boxes that know their size and paint themselves on a baseline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPainterPath, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from guiapp.drawing.theme import qcolour
from guiapp.ui.look import Look
from guiapp.ui.text_size import text_size

_USUAL_WIDTH_IN_EMS, _MOST_ZOOM = 28, 1.6
_EM = 17
_AXIS = 0.26 * _EM
"""The height of fraction bars and of the minus sign."""
_SCRIPT_SCALE, _LINE_GAP = 0.7, 7
_FAMILIES = ["STIX Two Text", "Cambria", "Times New Roman", "Liberation Serif", "DejaVu Serif"]


@dataclass(frozen=True)
class Box:
    text: str
    """The same on one line, for screen readers."""
    width: float
    ascent: float
    descent: float
    paint: Callable[[QPainter], None]
    """Paints with the left end of the baseline at the origin."""


Part = Box | str
"""Plain text is set upright."""


def upright(text: str, *, bold: bool = False) -> Box:
    return _glyphs(text, _face(italic=False, bold=bold))


def variable(letter: str, subscript: Part = "", superscript: Part = "") -> Box:
    below = variable(subscript) if isinstance(subscript, str) and subscript else subscript
    return scripted(_glyphs(letter, _face(italic=True, bold=False)), below, superscript)


def operator(sign: str) -> Box:
    return replace(beside(space(0.22), sign, space(0.22)), text=f" {sign} ")


def space(ems: float) -> Box:
    return Box("", ems * _EM, 0, 0, lambda painter: None)


def beside(*parts: Part) -> Box:
    placed, left = [], 0.0
    for box in map(_boxed, parts):
        placed.append((box, left, 0.0))
        left += box.width
    return _group("".join(box.text for box, _, _ in placed), placed)


def scripted(base: Part, below: Part = "", above: Part = "") -> Box:
    box = _boxed(base)
    text, placed = box.text, [(box, 0.0, 0.0)]
    for mark, part, drop in (("_", below, 0.22 * _EM), ("^", above, 0.33 * _EM - box.ascent)):
        if part:
            script = _scaled(_boxed(part), _SCRIPT_SCALE)
            placed.append((script, box.width + 0.5, drop))
            text += mark + script.text
    return _group(text, placed)


def fraction(numerator: Part, denominator: Part) -> Box:
    top, bottom = _boxed(numerator), _boxed(denominator)
    width, gap = max(top.width, bottom.width) + 6, 0.17 * _EM

    def paint_bar(painter: QPainter) -> None:
        painter.fillRect(QRectF(1, -0.5, width - 2, 1), painter.pen().color())

    placed = [
        (Box("", width, 0, 0, paint_bar), 0.0, -_AXIS),
        (top, (width - top.width) / 2, -_AXIS - gap - top.descent),
        (bottom, (width - bottom.width) / 2, -_AXIS + gap + 1 + bottom.ascent),
    ]
    return _group("/".join(f"({box.text})" if " " in box.text else box.text for box in (top, bottom)), placed)


def summation(lower: Part, upper: Part) -> Box:
    sign = _scaled(upright("Σ"), 1.9)
    half = 1.9 * QFontMetricsF(_face(italic=False, bold=False)).capHeight() / 2
    below, above = (_scaled(_boxed(limit), _SCRIPT_SCALE) for limit in (lower, upper))
    width = max(sign.width, below.width, above.width)
    placed = [
        (replace(sign, ascent=2 * half, descent=0), (width - sign.width) / 2, half - _AXIS),
        (below, (width - below.width) / 2, half - _AXIS + 3 + below.ascent),
        (above, (width - above.width) / 2, -half - _AXIS - 4),
    ]
    return beside(_group(f"sum from {below.text} to {above.text} of ", placed), space(0.15))


def bracketed(marks: str, *parts: Part) -> Box:
    """Between "()" or "[]", grown to the height of what they hold."""
    inner = beside(*parts)
    half, width = max(inner.ascent - _AXIS, inner.descent + _AXIS) + 1, 0.45 * _EM

    def mark(text: str, tip: float, back: float) -> Box:
        top, bottom = -_AXIS - half, half - _AXIS
        path = QPainterPath(QPointF(tip, top))
        if marks == "()":
            path.quadTo(2 * back - tip, -_AXIS, tip, bottom)
        else:
            for x, y in ((back, top), (back, bottom), (tip, bottom)):
                path.lineTo(x, y)
        return Box(text, width, -top, bottom, lambda painter: painter.strokePath(path, painter.pen()))

    return beside(mark(marks[0], width - 1, 2), inner, mark(marks[1], 1, width - 2))


class Formula(QWidget):
    """Lines of mathematics. They grow with a wide page, and one that would not fit is made smaller."""

    def __init__(self, look: Look, name: str) -> None:
        super().__init__()
        self._look = look
        self._lines: Sequence[Box] = ()
        self.setObjectName(name)
        self.setAccessibleName("Formula")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_lines(self, *lines: Box) -> None:
        self._lines = lines
        self.setAccessibleDescription(" ".join("".join(line.text for line in lines).split()))
        self._fit_height()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(qcolour(self._look.theme.text), 1, c=Qt.PenCapStyle.SquareCap))
            painter.scale(self._zoom, self._zoom)
            top = _LINE_GAP / 2
            for line in self._fitted_lines:
                _paint_at(painter, line, 0, top + line.ascent)
                top += line.ascent + line.descent + _LINE_GAP

    @property
    def _zoom(self) -> float:
        return min(
            max(self.width() / (_USUAL_WIDTH_IN_EMS * _EM), text_size.factor), _MOST_ZOOM * text_size.factor
        )

    @property
    def _fitted_lines(self) -> list[Box]:
        room = max(self.width() - 1, 1) / self._zoom
        return [_scaled(line, min(1.0, room / line.width)) for line in self._lines]

    def _fit_height(self) -> None:
        height = sum(line.ascent + line.descent + _LINE_GAP for line in self._fitted_lines)
        self.setFixedHeight(round(self._zoom * height))


@cache
def _face(*, italic: bool, bold: bool) -> QFont:
    face = QFont(_FAMILIES)
    face.setStyleHint(QFont.StyleHint.Serif)
    face.setPixelSize(_EM)
    face.setItalic(italic)
    face.setBold(bold)
    face.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return face


def _glyphs(text: str, face: QFont) -> Box:
    def paint(painter: QPainter) -> None:
        painter.setFont(face)
        painter.drawText(QPointF(0, 0), text)

    # The same height for any text, so that nothing jumps as the numbers change.
    return Box(text, QFontMetricsF(face).horizontalAdvance(text), 0.7 * _EM, 0.16 * _EM, paint)


def _boxed(part: Part) -> Box:
    return upright(part) if isinstance(part, str) else part


def _scaled(box: Box, scale: float) -> Box:
    def paint(painter: QPainter) -> None:
        painter.scale(scale, scale)
        box.paint(painter)

    return Box(box.text, scale * box.width, scale * box.ascent, scale * box.descent, paint)


def _group(text: str, placed: Sequence[tuple[Box, float, float]]) -> Box:
    """Boxes, each moved right and down."""

    def paint(painter: QPainter) -> None:
        for box, x, y in placed:
            _paint_at(painter, box, x, y)

    return Box(
        text,
        max(x + box.width for box, x, _ in placed),
        max(box.ascent - y for box, _, y in placed),
        max(box.descent + y for box, _, y in placed),
        paint,
    )


def _paint_at(painter: QPainter, box: Box, x: float, y: float) -> None:
    painter.save()
    painter.translate(x, y)
    box.paint(painter)
    painter.restore()
