"""Painting a scene, layer by layer, on any Qt paint device."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPaintEngine, QPainter, QPainterPath, QPen

from guiapp.drawing.annotations import paint_fixed_frames, paint_loops, paint_pins
from guiapp.drawing.dense import Layer, disc_layer, edge_layer, fill_layers, paint_layer
from guiapp.drawing.edge_weights import paint_weights, place_weights, shows_weights
from guiapp.drawing.edges import paint_arrows, paint_edges
from guiapp.drawing.labels import paint_labels
from guiapp.drawing.lettering import SPECKS, Lettering, lettering_of
from guiapp.drawing.marks import Discs, Marks
from guiapp.drawing.scene import Scene
from guiapp.drawing.shapes import draw_shape
from guiapp.drawing.theme import qcolour
from guiapp.drawing.viewport import Viewport
from guiapp.runtime.work import Job, Progress

_MOST_RINGED, _FEW_DISCS = 60, 150
_DRAFT_PIXELS, _DRAFT_EDGES = 12_000_000, 400_000


@dataclass(frozen=True)
class Medium:
    """How a device is painted. A layer with more marks than `most_shapes` becomes an image."""

    pixel_ratio: float
    most_shapes: int = 1000
    draft: bool = False
    """Draw only a sample of the edges, if drawing all of them would take long."""
    begin_group: Callable[[QPainter, str | int], None] | None = None
    """Present when the device keeps shapes in groups."""

    def begin(self, painter: QPainter, part: str | int) -> None:
        """What is painted next belongs to a layer, given by name, or to a community, given by number."""
        if self.begin_group is not None:
            self.begin_group(painter, part)


def paint_scene(
    painter: QPainter,
    scene: Scene,
    viewport: Viewport,
    medium: Medium,
    before_labels: Callable[[Lettering], None] | None = None,
) -> Job[bool]:
    """Returns whether the picture is complete, which a draft may not be."""
    marks = Marks(scene, viewport)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    lettering = cache(lambda: lettering_of(marks))
    unselected = _prepared(painter, marks, medium, _nodes(marks, selected=False))
    layers = [unselected] if isinstance(unselected, Layer) else []
    if scene.graph.edge_count <= medium.most_shapes:
        every = 1
        _paint_regions(painter, marks, medium)
        yield from paint_edges(painter, marks)
        yield from fill_layers(*layers)
    else:
        every = _draft_stride(marks, medium.pixel_ratio) if medium.draft else 1
        edges = edge_layer(marks, medium.pixel_ratio, every)

        def hold_the_gil() -> None:
            """As one task beside the bands, which need neither the GIL nor the painter."""
            _paint_regions(painter, marks, medium)
            lettering()

        yield from fill_layers(edges, *layers, meanwhile=hold_the_gil)
        paint_layer(painter, edges, medium.pixel_ratio, marks.opacity_limit)
    if scene.colouring is not None and len(marks.visible) <= SPECKS:
        _paint_borders(painter, marks, medium)
        medium.begin(painter, "edges")
    paint_loops(painter, marks)
    paint_arrows(painter, marks)

    yield from _paint_nodes(painter, marks, medium, every, unselected)
    if scene.colouring is not None and len(marks.visible) > SPECKS:
        _paint_borders(painter, marks, medium)
    medium.begin(painter, "labels")
    paint_fixed_frames(painter, marks)
    paint_pins(painter, marks)
    if shows_weights(scene):
        paint_weights(painter, place_weights(marks, [each.box for each in lettering().labels]), scene.theme)
    if before_labels is not None:
        before_labels(lettering())
    paint_labels(painter, lettering().labels, scene.theme)
    return every == 1


def paint_region(
    painter: QPainter,
    viewport: Viewport,
    path: QPainterPath,
    colour: int,
    opacity: float,
    *,
    highlighted: bool = False,
) -> None:
    painter.setPen(QPen(qcolour(colour, 1.0 if highlighted else 0.34 * opacity), 2.0 if highlighted else 1.0))
    painter.setBrush(qcolour(colour, 0.15 if highlighted else 0.105 * opacity))
    painter.drawPath(viewport.transform.map(path))


def paint_discs(painter: QPainter, discs: Discs, rim_colour: int) -> None:
    columns = discs.centres, discs.halves, discs.rims, discs.colours, discs.forms
    style = None
    for (x, y), half, rim, colour, form in zip(*(each.tolist() for each in columns), strict=True):
        # Each change of pen or brush costs hundreds of bytes in a vector file.
        if style != (style := (rim, colour)):
            painter.setPen(QPen(qcolour(rim_colour), rim) if rim else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(qcolour(colour))
        draw_shape(painter, x, y, half, form, rim / 2)


def ringed(discs: Discs, colour: int) -> Discs:
    """Larger discs to go under the given ones, where they show as rings."""
    thickness = np.interp(discs.radii, [1, 8], [0.9, 2.5])
    radii = discs.radii + (discs.rims + thickness) * np.maximum(discs.radii / discs.halves, 1)
    return discs._replace(radii=radii, colours=np.full_like(discs.colours, colour))


def _draft_stride(marks: Marks, ratio: float) -> int:
    return math.ceil(
        max(marks.edge_length * ratio**2 / _DRAFT_PIXELS, marks.scene.graph.edge_count / _DRAFT_EDGES)
    )


def _paint_regions(painter: QPainter, marks: Marks, medium: Medium) -> None:
    scene, viewport = marks.scene, marks.viewport
    # A paler tint leaves the nodes' own colours true.
    opacity = scene.regions.opacity * (1.0 if scene.colouring is None else 0.65)
    for community, path in scene.regions.paths.items():
        medium.begin(painter, community)
        paint_region(painter, viewport, path, scene.styles.colour(community), opacity)
    medium.begin(painter, "edges")
    for piece, path in scene.piece_regions.paths.items():
        community = int(scene.partition.membership[np.argmax(scene.tint_groups == piece)])
        paint_region(painter, viewport, path, scene.styles.colour(community), 1.0, highlighted=True)


def _paint_borders(painter: QPainter, marks: Marks, medium: Medium) -> None:
    """Where regions alone show the communities, their outlines lie over the edges, and over any specks."""
    scene = marks.scene
    for community, path in scene.regions.paths.items():
        medium.begin(painter, community)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(
            QPen(qcolour(scene.styles.colour(community)), 0.6 if scene.styles.is_grey(community) else 1.2)
        )
        painter.drawPath(marks.viewport.transform.map(path))


def _paint_nodes(
    painter: QPainter, marks: Marks, medium: Medium, every: int, unselected: Discs | Layer
) -> Job[None]:
    """Important nodes lie on top, and selected ones on top of those."""
    scene, nodes = marks.scene, marks.visible[::-1]
    if medium.begin_group is not None and len(nodes) <= medium.most_shapes:
        communities = scene.partition.membership[nodes]
        order = np.lexsort((communities, -scene.partition.sizes[communities]))
        for members in np.split(nodes[order], np.flatnonzero(np.diff(communities[order])) + 1):
            yield Progress("Drawing")
            if len(members):
                medium.begin(painter, int(scene.partition.membership[members[0]]))
                paint_discs(painter, marks.discs(members), scene.theme.canvas)
        return
    medium.begin(painter, "nodes")
    selected = _nodes(marks, selected=True)
    _paint_prepared(painter, marks, medium, unselected)
    if len(selected.radii) > _MOST_RINGED:
        # So many rings would blacken the map, so all else recedes instead.
        painter.fillRect(marks.viewport.rect, qcolour(scene.theme.canvas, 0.62))
        if scene.graph.edge_count > medium.most_shapes:
            # Most of a dense community's colour is that of its edges.
            others = np.delete(np.arange(scene.graph.node_count), scene.selected)
            edges = edge_layer(marks, medium.pixel_ratio, every, without=others)
            yield from fill_layers(edges)
            paint_layer(painter, edges, medium.pixel_ratio, marks.opacity_limit)
    else:
        paint_discs(painter, ringed(selected, scene.theme.text), scene.theme.canvas)
    if isinstance(on_top := _prepared(painter, marks, medium, selected), Layer):
        yield from fill_layers(on_top)
    _paint_prepared(painter, marks, medium, on_top)


def _nodes(marks: Marks, *, selected: bool) -> Discs:
    """Those in view that are selected, or those that are not, in the order of painting."""
    nodes, is_chosen = marks.visible[::-1], np.full(len(marks.points), not selected)
    is_chosen[marks.scene.selected] = selected
    return marks.discs(nodes.compress(is_chosen.take(nodes)))


def _prepared(painter: QPainter, marks: Marks, medium: Medium, discs: Discs) -> Discs | Layer:
    """Where all is pixels and the edges need the rasteriser anyway, it is the quicker for discs too."""
    is_raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
    is_at_hand = is_raster and marks.scene.graph.edge_count > medium.most_shapes
    if len(discs.radii) <= min(medium.most_shapes, _FEW_DISCS if is_at_hand else math.inf):
        return discs
    return disc_layer(marks.viewport, discs, marks.scene.theme.canvas, medium.pixel_ratio)


def _paint_prepared(painter: QPainter, marks: Marks, medium: Medium, discs: Discs | Layer) -> None:
    if isinstance(discs, Layer):
        paint_layer(painter, discs, medium.pixel_ratio)
    else:
        paint_discs(painter, discs, marks.scene.theme.canvas)
