"""What every figure starts with: a title, the score, and a line on how it was made."""

from collections.abc import Iterable

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from guiapp.drawing.labels import elided, paint_text
from guiapp.drawing.paper import Paper
from guiapp.drawing.score_text import brief_equation
from guiapp.drawing.theme import Theme, font
from guiapp.drawing.wrapping import wrapped
from guiapp.graph.graph import Graph
from guiapp.graph.partition import Partition
from guiapp.quality.objective import Objective
from guiapp.runtime.text import counted, one_line

_HEADING, _TITLE_ROW, _CAPTION_ROW = 24, 19, 15


def usual_title(name: str) -> str:
    """A graph is called after its file, whose extensions mean nothing to a reader."""
    for _ in range(2):
        stem, _, extension = name.rpartition(".")
        if stem and extension.isascii() and extension.isalnum() and extension[0].isalpha():
            name = stem if len(extension) <= len("graphml") else name
    return name


class Heading:
    def __init__(
        self,
        graph: Graph,
        partition: Partition,
        objective: Objective,
        notes: Iterable[str],
        paper: Paper,
        title: str | None,
        *,
        with_caption: bool,
    ) -> None:
        self.margin = round(paper.logical / 50)
        self.width = paper.logical - 2 * self.margin
        self.title = one_line(usual_title(graph.title) if title is None else title, 200)
        self.headline = brief_equation(objective, objective.score_if_defined(partition))
        slices = graph.slices
        stated = (
            counted(graph.node_count if slices is None else len(slices.present), "node"),
            graph.counted_edges(directed=partition.network.directed)
            + ("" if slices is None else f" in {slices.counted}"),
            counted(len(partition.communities), "community", "communities"),
            *objective.describe(),
            *notes,
            objective.why_undefined,
        )
        facts = [one_line(fact, 300) for fact in stated if fact]
        self.description = " · ".join([self.headline, *facts])
        self.caption = _wrapped(facts, font(11), self.width) if with_caption else []
        self._face = font(17 if self.width > 600 else 14, bold=True)
        taken = QFontMetricsF(self._face).horizontalAdvance(self.headline) + 20 if self.caption else 0
        self._title_lines = wrapped(self.title, self._face, max(self.width - taken, self.width / 4))
        height = _HEADING + _TITLE_ROW * (len(self._title_lines) - 1) if self.title or self.caption else 0
        self.bottom = self.margin + height + _CAPTION_ROW * len(self.caption)

    def paint(self, painter: QPainter, theme: Theme) -> None:
        margin = self.margin
        heading = QRectF(margin, margin - 2, self.width, _HEADING)
        face = self._face
        if self.caption:
            paint_text(painter, self.headline, heading, face, theme.text, align=1 if self.title else 0)
        for row, line in enumerate(self._title_lines):
            heading.moveTop(margin - 2 + row * _TITLE_ROW)
            paint_text(painter, line, heading, face, theme.text, align=0)
        for row, line in enumerate(self.caption):
            box = QRectF(margin, heading.bottom() + row * _CAPTION_ROW, heading.width(), _CAPTION_ROW)
            paint_text(painter, line, box, font(11), theme.muted, align=0)


def _wrapped(facts: list[str], face: QFont, width: float) -> list[str]:
    metrics, lines = QFontMetricsF(face), facts[:1]
    for fact in facts[1:]:
        # A fact stays in one piece unless it is longer than a line.
        pieces = [fact] if metrics.horizontalAdvance(fact) <= width else fact.split()
        for index, piece in enumerate(pieces):
            longer = f"{lines[-1]}{' ' if index else ' · '}{piece}"
            lines[-1:] = [longer] if metrics.horizontalAdvance(longer) <= width else [lines[-1], piece]
    return [elided(line, face, width + 1) for line in lines]
