"""A figure: the scene with a heading that gives Q, a legend, and a line on how it was made."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from guiapp.drawing.labels import one_line, paint_text
from guiapp.drawing.painting import Medium, paint_scene
from guiapp.drawing.scene import Scene
from guiapp.drawing.theme import font, qcolour
from guiapp.drawing.viewport import Viewport
from guiapp.runtime.text import counted, format_q
from guiapp.runtime.work import Job

_MARGIN, _HEADING, _ROW, _CAPTION_ROW = 20, 30, 21, 16
_LEGEND_COLUMN = 150
_MOST_LEGEND_ROWS = 3


@dataclass(frozen=True)
class LegendEntry:
    name: str
    size: int
    colour: int | None
    """None for the entry that stands for all the smaller communities."""


class Figure:
    """Laid out in logical pixels. The legend has a strip of its own, so it never covers the graph."""

    def __init__(self, scene: Scene, resolution: float, width: float, layout_note: str = "") -> None:
        self.scene = scene
        self.width = width
        self.title = one_line(scene.graph.title, 200)
        self.headline = f"Q = {format_q(scene.partition.modularity(resolution))}"
        inner = width - 2 * _MARGIN
        facts = [
            counted(scene.graph.node_count, "node"),
            counted(scene.graph.edge_count, "edge"),
            counted(len(scene.partition.communities), "community", "communities"),
            *scene.partition.network.describe(),
            f"resolution {resolution:g}",
            *filter(None, [layout_note, scene.partition.network.why_undefined]),
        ]
        self.caption = _wrapped(facts, font(11), inner)
        self.columns = max(1, int(inner // _LEGEND_COLUMN))
        self.legend = _legend(scene, self.columns * _MOST_LEGEND_ROWS)

        bounds = scene.sizes.framing(scene.positions)
        self.picture = QRectF(
            _MARGIN,
            _MARGIN + _HEADING + _CAPTION_ROW * len(self.caption),
            inner,
            round(inner * min(max(bounds.height / bounds.width, 0.45), 1.1)),
        )
        self.viewport = Viewport(inner, self.picture.height()).fitted(bounds, margin=12)
        self.height = self.picture.bottom() + 6 + _ROW * -(-len(self.legend) // self.columns) + _MARGIN - 4

    def paint(self, painter: QPainter, medium: Medium) -> Job[None]:
        theme = self.scene.theme
        painter.fillRect(QRectF(-1, -1, self.width + 2, self.height + 2), qcolour(theme.canvas))
        painter.save()
        painter.translate(self.picture.topLeft())
        try:
            yield from paint_scene(painter, self.scene, self.viewport, medium)
        finally:
            painter.restore()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

        heading, face = QRectF(_MARGIN, _MARGIN - 4, self.picture.width(), _HEADING), font(17, bold=True)
        room = heading.width() - QFontMetricsF(face).horizontalAdvance(self.headline) - 24
        paint_text(painter, _elided(self.title, face, room), heading, face, theme.text, align=0)
        paint_text(painter, self.headline, heading, face, theme.text, align=1 if self.title else 0)
        for row, line in enumerate(self.caption):
            box = QRectF(_MARGIN, heading.bottom() + row * _CAPTION_ROW, heading.width(), _CAPTION_ROW)
            paint_text(painter, line, box, font(11), theme.muted, align=0)
        for index, entry in enumerate(self.legend):
            row, column = divmod(index, self.columns)
            width = self.picture.width() / self.columns
            box = QRectF(_MARGIN + column * width, self.picture.bottom() + 6 + row * _ROW, width - 8, _ROW)
            self._paint_entry(painter, entry, box)

    def _paint_entry(self, painter: QPainter, entry: LegendEntry, box: QRectF) -> None:
        theme, face, size = self.scene.theme, font(11), f"({entry.size:,})"
        if entry.colour is not None:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(qcolour(entry.colour))
            painter.drawRoundedRect(QRectF(box.left(), box.center().y() - 5.5, 11, 11), 3, 3)
            box = box.adjusted(17, 0, 0, 0)
        metrics = QFontMetricsF(face)
        name = _elided(entry.name, face, box.width() - metrics.horizontalAdvance(size) - 6)
        paint_text(painter, name, box, face, theme.text, align=0)
        paint_text(
            painter, size, box.adjusted(metrics.horizontalAdvance(name) + 6, 0, 0, 0), face, theme.muted, 0
        )


def _legend(scene: Scene, room: int) -> list[LegendEntry]:
    sizes, communities = scene.partition.sizes, scene.partition.communities
    by_size = communities[np.argsort(-sizes[communities], kind="stable")]
    named = by_size if len(by_size) <= room else by_size[: room - 1]
    entries = [
        LegendEntry(one_line(scene.styles.name(each), 60), int(sizes[each]), scene.styles.colour(each))
        for each in sorted(named.tolist())
    ]
    if len(rest := by_size[len(named) :]):
        entries.append(LegendEntry(f"{len(rest):,} smaller ones", int(sizes[rest].sum()), None))
    return entries


def _wrapped(facts: list[str], face: QFont, width: float) -> list[str]:
    metrics, lines = QFontMetricsF(face), facts[:1]
    for fact in facts[1:]:
        longer = f"{lines[-1]} · {fact}"
        lines[-1:] = [longer] if metrics.horizontalAdvance(longer) <= width else [lines[-1], fact]
    return [_elided(line, face, width) for line in lines]


def _elided(text: str, face: QFont, width: float) -> str:
    return QFontMetricsF(face).elidedText(text, Qt.TextElideMode.ElideRight, width)
