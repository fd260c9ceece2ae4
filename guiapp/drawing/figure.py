"""A figure: a picture with a heading that gives the score, a line on how it was made, and a legend."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from guiapp.drawing.close_view import zoomed_into
from guiapp.drawing.export import Sheet
from guiapp.drawing.key import Key
from guiapp.drawing.labels import SMALLEST_NUMBERED_RADIUS, elided, paint_text
from guiapp.drawing.legend import Legend
from guiapp.drawing.marks import Marks
from guiapp.drawing.painter import Medium, paint_scene
from guiapp.drawing.paper import Paper
from guiapp.drawing.scene import Scene
from guiapp.drawing.score_text import brief_equation
from guiapp.drawing.theme import font
from guiapp.drawing.viewport import Bounds, Viewport
from guiapp.quality.objective import Objective
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import counted, one_line
from guiapp.runtime.work import Job

_HEADING, _CAPTION_ROW, _LOWEST_PICTURE = 24, 15, 60
_MOST_NUMBERED_INSIDE, _MOST_NUMBERED = 99, 300


@dataclass(frozen=True)
class FigureOptions:
    title: str | None = None
    """None for the graph's own."""
    caption: bool = True
    """The score, the counts and the settings."""
    legend: bool = True
    transparent: bool = False
    view: Viewport | None = None
    """The part of the layout to show, or None for all of it."""


@dataclass(frozen=True)
class FigureSubject:
    whole: Scene
    """The graph that the score, the counts and the legend refer to."""
    picture: Scene
    """What is drawn, which may be a part of that graph or have a node for each group."""
    objective: Objective
    notes: tuple[str, ...] = ()
    """What else the caption must say."""


def usual_title(name: str) -> str:
    """A graph is called after its file, whose extensions mean nothing to a reader."""
    for _ in range(2):
        stem, _, extension = name.rpartition(".")
        if stem and extension.isascii() and extension.isalnum() and extension[0].isalpha():
            name = stem if len(extension) <= len("graphml") else name
    return name


class Figure:
    """Laid out in logical pixels. The legend has a strip of its own, so it never covers the graph."""

    def __init__(self, subject: FigureSubject, paper: Paper, options: FigureOptions) -> None:
        whole, scene, view = subject.whole, subject.picture, options.view
        close = zoomed_into(
            whole, scene, view or Viewport(1, 1).fitted(scene.sizes.extent.grown(scene.sizes.reach))
        )
        whole, scene = (replace(each, styles=each.styles.in_colour(close)) for each in (whole, scene))
        self._subject, self._paper, self._options = subject, paper, options
        margin = self._margin = round(paper.logical / 50)
        inner = paper.logical - 2 * margin
        self.title = one_line(usual_title(whole.graph.title) if options.title is None else options.title, 200)
        self.headline = brief_equation(subject.objective, subject.objective.score_if_defined(whole.partition))
        self._facts = _facts(subject, is_detail=view is not None)
        self.caption = _wrapped(self._facts, font(11), inner) if options.caption else []
        heading = _HEADING if self.title or self.caption else 0
        top = margin + heading + _CAPTION_ROW * len(self.caption)

        shown, self.legend = scene.partition.communities, None
        if view is not None:
            shown = np.unique(scene.partition.membership[Marks(scene, view).visible]).astype(np.int64)
        if options.legend:
            self.legend = Legend(whole, shown, inner, rows=5 if inner < 600 else 4 if not paper.aspect else 2)
        self.key = Key(scene, inner)
        below = margin + (0 if self.legend is None else 6 + self.key.height + self.legend.height)

        bounds = _framing(scene) if view is None else view.bounds
        natural = round(inner * min(max(bounds.height / bounds.width, 0.3), 1.1))
        height = natural if paper.aspect is None else paper.logical * paper.aspect - top - 6 - below
        if height < _LOWEST_PICTURE:
            raise CoterieError("This height leaves no room for the graph. Raise it, or leave out the legend.")
        self.picture = QRectF(margin, top + 6, inner, height)
        self.height = self.picture.bottom() + below
        self.viewport = Viewport(inner, height).fitted(bounds, margin=4 if view is None else 0)
        self.scene = _with_fitting_numbers(scene, self.viewport)

    @property
    def sheet(self) -> Sheet:
        whole = self._subject.whole
        return Sheet(
            self._paper,
            self.height,
            self._paint,
            None if self._options.transparent else whole.theme.canvas,
            self.title or "Communities",
            " · ".join([self.headline, *self._facts]),
            lambda community: one_line(whole.styles.name(community), 200),
        )

    def _paint(self, painter: QPainter, medium: Medium) -> Job[None]:
        theme, margin = self.scene.theme, self._margin
        painter.save()
        painter.translate(self.picture.topLeft())
        if self._options.view is not None:
            painter.setClipRect(self.viewport.rect)
        try:
            yield from paint_scene(painter, self.scene, self.viewport, medium)
        finally:
            painter.restore()

        medium.begin(painter, "heading")
        heading = QRectF(margin, margin - 2, self.picture.width(), _HEADING)
        face, room = font(17 if heading.width() > 600 else 14, bold=True), heading.width()
        if self.caption:
            room -= QFontMetricsF(face).horizontalAdvance(self.headline) + 20
            paint_text(painter, self.headline, heading, face, theme.text, align=1 if self.title else 0)
        paint_text(painter, elided(self.title, face, room), heading, face, theme.text, align=0)
        for row, line in enumerate(self.caption):
            box = QRectF(margin, heading.bottom() + row * _CAPTION_ROW, heading.width(), _CAPTION_ROW)
            paint_text(painter, line, box, font(11), theme.muted, align=0)
        if self.legend is not None:
            medium.begin(painter, "legend")
            corner = self.picture.bottomLeft() + QPointF(0, 6)
            self.legend.paint(painter, corner, theme)
            self.key.paint(painter, corner + QPointF(0, self.legend.height), theme)


def _facts(subject: FigureSubject, *, is_detail: bool) -> list[str]:
    graph, partition = subject.whole.graph, subject.whole.partition
    facts = [
        counted(graph.node_count, "node"),
        counted(graph.edge_count, "edge"),
        counted(len(partition.communities), "community", "communities"),
        *subject.objective.describe(),
        *subject.notes,
        "a detail is shown" if is_detail else None,
        f"{subject.objective.symbol} and all counts are for the whole graph"
        if is_detail or subject.picture.graph is not graph
        else None,
        subject.objective.why_undefined,
    ]
    return [one_line(fact, 300) for fact in facts if fact]


def _framing(scene: Scene) -> Bounds:
    """The nodes and their regions, which reach further around a dense group than around a lone node."""
    framing = scene.sizes.framing(scene.positions)
    corners = np.array([[framing.left, framing.bottom], [framing.right, framing.top]])
    curves = [curve for curves in scene.regions.outlines.values() for curve in curves]
    return Bounds.around(np.concatenate([corners, *curves]))


def _with_fitting_numbers(scene: Scene, viewport: Viewport) -> Scene:
    """Where nodes are only numbered, a small graph's discs are made large enough for every number."""
    appearance, visible = scene.appearance, Marks(scene, viewport).visible
    if not scene.with_labels or appearance.label_count is not None or scene.group_label is not None:
        return scene
    labels = [scene.label(node) for node in visible[:_MOST_NUMBERED].tolist()]
    if len(labels) < 2 or not all(label.isdigit() for label in labels):
        return scene
    if len(visible) <= _MOST_NUMBERED_INSIDE and max(map(len, labels)) <= 2:
        points = viewport.to_pixels(scene.positions[visible])
        distances = np.linalg.norm(points[:, None] - points, axis=2)[np.triu_indices(len(points), 1)]
        if distances.min() > 2.2 * SMALLEST_NUMBERED_RADIUS:
            return replace(scene, sizes=replace(scene.sizes, smallest=SMALLEST_NUMBERED_RADIUS))
    return scene


def _wrapped(facts: list[str], face: QFont, width: float) -> list[str]:
    metrics, lines = QFontMetricsF(face), facts[:1]
    for fact in facts[1:]:
        # A fact stays in one piece unless it is longer than a line.
        pieces = [fact] if metrics.horizontalAdvance(fact) <= width else fact.split()
        for index, piece in enumerate(pieces):
            longer = f"{lines[-1]}{' ' if index else ' · '}{piece}"
            lines[-1:] = [longer] if metrics.horizontalAdvance(longer) <= width else [lines[-1], piece]
    return [elided(line, face, width + 1) for line in lines]
