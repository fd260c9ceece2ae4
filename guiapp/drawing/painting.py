"""Painting a scene, layer by layer, on any Qt paint device."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from guiapp.drawing.dense import rasterise_discs, rasterise_edges
from guiapp.drawing.labels import paint_labels, place_labels
from guiapp.drawing.marks import Discs, Marks, edge_widths
from guiapp.drawing.ornaments import paint_loops, paint_pins, paint_weights
from guiapp.drawing.scene import Scene
from guiapp.drawing.theme import qcolour
from guiapp.drawing.viewport import Viewport
from guiapp.runtime.arrays import Float64s, Int64s, UInt32s
from guiapp.runtime.work import Job, Progress

# Only so many of the nodes in view are considered for labels.
_IMPORTANT = 1200
_CROWD, _LEADERS = 300, 10
# QPainter holds the GIL, so a worker hands it a few lines at a time.
_LINES_AT_A_TIME = 100
_DRAFT_PIXELS, _DRAFT_EDGES = 12_000_000, 400_000


@dataclass(frozen=True)
class Medium:
    """How a device is painted. A layer with more marks than `most_shapes` becomes an image."""

    pixel_ratio: float
    most_shapes: int = 1000
    draft: bool = False
    """Draw only a sample of the edges, if drawing all of them would take long."""


def paint_scene(painter: QPainter, scene: Scene, viewport: Viewport, medium: Medium) -> Job[bool]:
    """Returns whether the picture is complete, which a draft may not be."""
    marks = Marks(scene, viewport)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for community, path in scene.regions.paths.items():
        paint_region(painter, viewport, path, scene.styles.colour(community), scene.regions.strength)
    for piece, path in scene.piece_regions.paths.items():
        community = int(scene.partition.membership[np.argmax(scene.bonds == piece)])
        paint_region(painter, viewport, path, scene.styles.colour(community), 1.0, lit=True)

    every = 1
    if scene.graph.edge_count <= medium.most_shapes:
        yield from _paint_edges(painter, marks)
    else:
        if medium.draft:
            work = max(
                marks.edge_length * medium.pixel_ratio**2 / _DRAFT_PIXELS,
                scene.graph.edge_count / _DRAFT_EDGES,
            )
            every = math.ceil(work)
        yield from rasterise_edges(painter, marks, medium.pixel_ratio, every)
    paint_loops(painter, marks)

    for discs in _node_layers(marks):
        if len(discs.radii) <= medium.most_shapes:
            paint_discs(painter, discs, scene.theme.canvas)
        else:
            yield from rasterise_discs(painter, viewport, discs, scene.theme.canvas, medium.pixel_ratio)
    paint_pins(painter, marks)
    if scene.with_labels:
        paint_weights(painter, marks)
        first = _leaders_first(marks.visible[:_IMPORTANT], scene)
        labels = place_labels(scene, first, marks.discs(first), viewport.rect, crowded=len(first) > _CROWD)
        paint_labels(painter, labels, scene.theme)
    return every == 1


def paint_region(
    painter: QPainter,
    viewport: Viewport,
    path: QPainterPath,
    colour: int,
    strength: float,
    *,
    lit: bool = False,
) -> None:
    painter.setPen(QPen(qcolour(colour, 1.0 if lit else 0.34 * strength), 2.0 if lit else 1.0))
    painter.setBrush(qcolour(colour, 0.15 if lit else 0.105 * strength))
    painter.drawPath(viewport.transform.map(path))


def paint_discs(painter: QPainter, discs: Discs, rim_colour: int) -> None:
    columns = discs.centres.tolist(), discs.radii.tolist(), discs.rims.tolist(), discs.colours.tolist()
    for (x, y), radius, rim, colour in zip(*columns, strict=True):
        painter.setPen(QPen(qcolour(rim_colour), rim) if rim else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(qcolour(colour))
        painter.drawEllipse(QPointF(x, y), radius + rim / 2, radius + rim / 2)


def paint_lines(painter: QPainter, ends: Float64s, colours: UInt32s, width: float, opacity: float) -> None:
    """`ends` is (k, 2, 2), in pixels."""
    for colour in np.unique(colours).tolist():
        painter.setPen(QPen(qcolour(colour, opacity), width, c=Qt.PenCapStyle.FlatCap))
        lines = [QLineF(*line) for line in ends[colours == colour].reshape(-1, 4).tolist()]
        for start in range(0, len(lines), _LINES_AT_A_TIME):
            painter.drawLines(lines[start : start + _LINES_AT_A_TIME])


def ringed(discs: Discs, colour: int) -> Discs:
    """Larger discs to go under the given ones, where they show as rings."""
    thickness = np.interp(discs.radii, [1, 8], [0.9, 2.5])
    return Discs(discs.centres, discs.radii + discs.rims + thickness, np.full_like(discs.colours, colour))


def _leaders_first(nodes: Int64s, scene: Scene) -> Int64s:
    """The large communities' best-connected members lead, so that one dense group cannot take every label."""
    communities, firsts = np.unique(scene.partition.membership[nodes], return_index=True)
    leaders = np.sort(firsts[np.argsort(-scene.partition.sizes[communities], kind="stable")[:_LEADERS]])
    return np.append(nodes[leaders], np.delete(nodes, leaders))


def _node_layers(marks: Marks) -> list[Discs]:
    """Important nodes lie on top, and selected ones on top of those."""
    nodes = marks.visible[::-1]
    if len(marks.scene.selected) == 0:
        return [marks.discs(nodes)]
    is_selected = np.isin(nodes, marks.scene.selected, kind="table")
    selected = marks.discs(nodes[is_selected])
    return [marks.discs(nodes[~is_selected]), ringed(selected, marks.scene.theme.text), selected]


def _paint_edges(painter: QPainter, marks: Marks) -> Job[None]:
    scene = marks.scene
    edges, widths = scene.graph.edges, edge_widths(scene.partition.network)
    shown = scene.present[edges].all(axis=1) & (edges[:, 0] != edges[:, 1])
    inside = np.equal(*scene.bonds[edges].T)
    colours = np.where(inside, scene.colours[edges[:, 0]], np.uint32(scene.theme.edge))
    # A few distinct widths let many edges share a pen.
    widths = (np.round(4 * widths) / 4).astype(np.float32) if len(widths) else np.ones(len(edges), np.float32)
    for group, share in ((shown & ~inside, marks.neutral_share), (shown & inside, 1.0)):
        for width in np.unique(widths[group]).tolist():
            yield Progress("Drawing")
            chosen = group & (widths == width)
            ends = marks.points[edges[chosen]]
            paint_lines(painter, ends, colours[chosen], width * marks.edge_width, share * marks.edge_opacity)
