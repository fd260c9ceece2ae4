"""One frame of a film, laid out as a slide: the scene, and beside it the score, the narration and a chart."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPainter

from guiapp.drawing.key import Key
from guiapp.drawing.labels import elided, paint_text
from guiapp.drawing.lettering import Lettering
from guiapp.drawing.painter import Medium, paint_scene
from guiapp.drawing.paper import Paper
from guiapp.drawing.scene import Scene
from guiapp.drawing.theme import Theme, font, qcolour
from guiapp.drawing.viewport import Viewport
from guiapp.model.narration import Narration
from guiapp.runtime.work import Job

# A slide is 960 points wide, so on one these sizes are points.
_WIDEST, _NARROWEST, _USUAL_ASPECT = 960, 640, 9 / 16
_MARGIN, _HEADING, _SCORE, _CHART, _GAP = 18, 30, 40, 96, 8
_TEXT_SHARE, _MAGNIFICATION = 0.35, 1.2
_WRAPPED = Qt.TextFlag.TextWordWrap


def frame_pixels(paper: Paper) -> tuple[int, int]:
    """Both even, as video encoders need."""
    return paper.pixels + paper.pixels % 2, 2 * round(paper.pixels * (paper.aspect or _USUAL_ASPECT) / 2)


@dataclass(frozen=True, eq=False)
class FrameLayout:
    """What is the same in every frame."""

    pixels: tuple[int, int]
    title: str
    notes: str
    whole: Scene
    """It gives the key, and the part of the layout that is in view."""

    def paint(
        self,
        scene: Scene,
        score: str,
        narration: Narration,
        chart: Callable[[QPainter, QRectF, Theme], None],
        overlay: Callable[[QPainter, Viewport, Lettering], None] | None = None,
    ) -> Job[QImage]:
        theme, (left, words) = scene.theme, self._columns
        image = QImage(*self.pixels, QImage.Format.Format_RGBX8888)
        image.fill(qcolour(theme.canvas))
        with QPainter(image) as painter:
            painter.scale(self._ratio, self._ratio)
            heading, face = QRectF(left.left(), left.top(), left.width(), _HEADING), font(20, bold=True)
            paint_text(painter, elided(self.title, face, left.width()), heading, face, theme.text, align=0)
            top = _paragraph(painter, self.notes, left.adjusted(0, _HEADING, 0, 0), font(13), theme.muted)
            picture = QRectF(QPointF(left.left(), top), left.bottomRight() - QPointF(0, self._key.height))
            yield from self._paint_picture(painter, scene, picture, overlay)
            self._key.paint(painter, picture.bottomLeft(), theme)

            box = QRectF(words.left(), words.top(), words.width(), _SCORE)
            size = min(
                30,
                int(100 * box.width() / (QFontMetricsF(font(100, bold=True)).horizontalAdvance(score) + 1)),
            )
            paint_text(painter, score, box, font(size, bold=True), theme.text, align=0)
            height = min(_CHART, words.height() / 4)
            _paint_narration(painter, narration, words.adjusted(0, _SCORE + _GAP, 0, -height - _GAP), theme)
            chart(painter, QRectF(words.left(), words.bottom() - height, words.width(), height), theme)
        return image

    def _paint_picture(
        self,
        painter: QPainter,
        scene: Scene,
        area: QRectF,
        overlay: Callable[[QPainter, Viewport, Lettering], None] | None,
    ) -> Job[None]:
        size, bounds = area.size() / _MAGNIFICATION, self.whole.sizes.framing(self.whole.positions)
        view = Viewport(size.width(), max(size.height(), 40)).fitted(bounds, margin=12)
        placed: list[Lettering] = []
        painter.save()
        painter.translate(area.topLeft())
        painter.scale(_MAGNIFICATION, _MAGNIFICATION)
        try:
            yield from paint_scene(painter, scene, view, Medium(self._ratio * _MAGNIFICATION), placed.append)
            if overlay is not None:
                overlay(painter, view, placed[0])
        finally:
            painter.restore()

    @property
    def _ratio(self) -> float:
        """Pixels for each unit of the layout."""
        longer = max(self.pixels)
        return min(
            longer / min(max(longer, _NARROWEST), _WIDEST), min(self.pixels) / (_NARROWEST * _USUAL_ASPECT)
        )

    @cached_property
    def _columns(self) -> tuple[QRectF, QRectF]:
        """For the picture and for the words. In an upright frame, one is above the other."""
        width, height = (each / self._ratio for each in self.pixels)
        area = QRectF(_MARGIN, _MARGIN - 6, width - 2 * _MARGIN, height - 2 * _MARGIN + 6)
        if width > height:
            words = round(_TEXT_SHARE * area.width())
            return area.adjusted(0, 0, -words - _MARGIN, 0), area.adjusted(area.width() - words, 0, 0, 0)
        words = round(0.4 * area.height())
        return area.adjusted(0, 0, 0, -words), area.adjusted(0, area.height() - words, 0, 0)

    @cached_property
    def _key(self) -> Key:
        return Key(self.whole, self._columns[0].width())


def _paint_narration(painter: QPainter, narration: Narration, area: QRectF, theme: Theme) -> None:
    """As large as fits."""
    parts = [
        each
        for each in (
            (narration.when, 18, False, theme.muted),
            (_kept_together(narration.sentence), 23, False, theme.text),
            (_kept_together(narration.working), 20, True, theme.text),
            (_kept_together(narration.note), 18, False, theme.muted),
        )
        if each[0]
    ]
    for tenths in range(10, 3, -1):
        faces = [font(round(size * tenths / 10), bold=bold) for _, size, bold, _ in parts]
        if (
            sum(_height(each[0], area, face) + _GAP for each, face in zip(parts, faces, strict=True))
            <= area.height()
        ):
            break
    for (text, _, _, colour), face in zip(parts, faces, strict=True):
        area.setTop(_paragraph(painter, text, area, face, colour) + _GAP)


def _kept_together(text: str) -> str:
    """No line ends within a product or a quotient, after an equals sign, or before a name's member."""
    text = re.sub("(?<=[×/=]) | (?=[×/])|(?<=, with) (?=[^ ]+”)", "\N{NO-BREAK SPACE}", text)
    return text.replace("/", "/\N{WORD JOINER}")


def _height(text: str, area: QRectF, face: QFont) -> float:
    return QFontMetricsF(face).boundingRect(QRectF(0, 0, area.width(), 0), _WRAPPED, text).height()


def _paragraph(painter: QPainter, text: str, area: QRectF, face: QFont, colour: int) -> float:
    """Returns where it ends."""
    painter.setFont(face)
    painter.setPen(qcolour(colour))
    painter.drawText(area, _WRAPPED, text)
    return area.top() + _height(text, area, face)
