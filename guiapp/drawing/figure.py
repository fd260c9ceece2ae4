"""A figure: a picture with a heading that gives the score, a line on how it was made, and a legend."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from guiapp.drawing.close_view import zoomed_into
from guiapp.drawing.export import Sheet
from guiapp.drawing.heading import Heading
from guiapp.drawing.key import Key
from guiapp.drawing.labels import SMALLEST_NUMBERED_RADIUS
from guiapp.drawing.legend import Legend
from guiapp.drawing.marks import Marks
from guiapp.drawing.painter import Medium, paint_scene
from guiapp.drawing.paper import Paper
from guiapp.drawing.scene import Scene
from guiapp.drawing.viewport import Bounds, Viewport
from guiapp.quality.objective import Objective
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import one_line
from guiapp.runtime.work import Job

SLICE_PICTURES = ("diagram", "multiples")
PICTURES = ("map", "matrix", *SLICE_PICTURES)
_LOWEST_PICTURE, _MOST_ROWS, _KEY_GAP = 60, 24, 7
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
    picture: str = "map"
    """One of `PICTURES`."""

    def __post_init__(self) -> None:
        if self.picture not in PICTURES:
            raise CoterieError(f"There is no picture '{self.picture}'. Choose from: {', '.join(PICTURES)}.")


@dataclass(frozen=True)
class FigureSubject:
    whole: Scene
    """The graph that the score, the counts and the legend refer to."""
    picture: Scene
    """What is drawn, which may be a part of that graph or have a node for each group."""
    objective: Objective
    notes: tuple[str, ...] = ()
    """What else the caption must say."""


class Figure:
    """Laid out in logical pixels. The legend has a strip of its own, so it never covers the graph."""

    def __init__(self, subject: FigureSubject, paper: Paper, options: FigureOptions) -> None:
        whole, scene, view = subject.whole, subject.picture, options.view
        close = zoomed_into(
            whole, scene, view or Viewport(1, 1).fitted(scene.sizes.extent.grown(scene.sizes.reach))
        )
        whole, scene = (replace(each, styles=each.styles.in_colour(close)) for each in (whole, scene))
        self._subject, self._paper, self._options = subject, paper, options
        notes = [*subject.notes, "" if view is None else "a detail is shown"]
        if view is not None or scene.graph is not whole.graph:
            notes.append(f"{subject.objective.symbol} and all counts are for the whole graph")
        heading = self.heading = Heading(
            whole.graph,
            whole.partition,
            subject.objective,
            notes,
            paper,
            options.title,
            with_caption=options.caption,
        )
        margin, inner, top = heading.margin, heading.width, heading.bottom

        shown, self.legend = scene.partition.communities, None
        if view is not None:
            shown = np.unique(scene.partition.membership[Marks(scene, view).visible]).astype(np.int64)
        if options.legend:
            rows = _MOST_ROWS if paper.aspect is None else 5 if inner < 600 else 2
            self.legend = Legend(whole, shown, inner, rows, scene)
        below = margin + (0 if self.legend is None else 6 + self.legend.height)

        bounds = framing_of(scene) if view is None else view.bounds
        natural = round(inner * min(max(bounds.height / bounds.width, 0.3), 1.1))
        height = natural if paper.aspect is None else paper.logical * paper.aspect - top - 6 - below
        if options.legend and paper.aspect is not None:
            # The key's discs are no larger than they would be in a picture that had all the room.
            height -= Key(scene, inner, Viewport(inner, max(height, 1)).fitted(bounds)).height + _KEY_GAP
        if height < _LOWEST_PICTURE:
            raise CoterieError("This height leaves no room for the graph. Raise it, or leave out the legend.")
        self.picture = QRectF(margin, top + 6, inner, height)
        self.viewport = Viewport(inner, height).fitted(bounds, margin=4 if view is None else 0)
        self.scene = with_fitting_numbers(scene, self.viewport)
        self.key = Key(self.scene, inner, self.viewport)
        below += self.key.height + _KEY_GAP if options.legend and self.key.entries else 0
        self.height = self.picture.bottom() + below if paper.aspect is None else paper.logical * paper.aspect

    @property
    def sheet(self) -> Sheet:
        whole = self._subject.whole
        return Sheet(
            self._paper,
            self.height,
            self._paint,
            None if self._options.transparent else whole.theme.canvas,
            self.heading.title or "Communities",
            self.heading.description,
            lambda community: one_line(whole.styles.name(community), 200),
        )

    def _paint(self, painter: QPainter, medium: Medium) -> Job[None]:
        theme = self.scene.theme
        painter.save()
        painter.translate(self.picture.topLeft())
        if self._options.view is not None:
            painter.setClipRect(self.viewport.rect)
        try:
            yield from paint_scene(painter, self.scene, self.viewport, medium)
        finally:
            painter.restore()

        medium.begin(painter, "heading")
        self.heading.paint(painter, theme)
        if self.legend is not None:
            medium.begin(painter, "legend")
            corner = self.picture.bottomLeft() + QPointF(0, 6)
            self.legend.paint(painter, corner, theme)
            self.key.paint(painter, corner + QPointF(0, self.legend.height + _KEY_GAP), theme)


def framing_of(scene: Scene) -> Bounds:
    """The nodes and their regions, which reach further around a dense group than around a lone node."""
    framing = scene.sizes.framing(scene.positions)
    corners = np.array([[framing.left, framing.bottom], [framing.right, framing.top]])
    curves = [curve for curves in scene.regions.outlines.values() for curve in curves]
    return Bounds.around(np.concatenate([corners, *curves]))


def with_fitting_numbers(scene: Scene, viewport: Viewport) -> Scene:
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
