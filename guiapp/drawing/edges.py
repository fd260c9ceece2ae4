"""Edges as QPainter's shapes: lines, curves and arrowheads."""

from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from guiapp.drawing.marks import Marks
from guiapp.drawing.raster import DASH, DASH_GAP, DASH_GROWTH
from guiapp.drawing.scene import Scene
from guiapp.drawing.shapes import reaches
from guiapp.drawing.strokes import Strokes
from guiapp.drawing.theme import qcolour
from guiapp.drawing.viewport import Viewport
from guiapp.graph.graph import Graph
from guiapp.runtime.arrays import Bools, Float64s, Integers, UInt32s
from guiapp.runtime.work import Job, Progress

# QPainter holds the GIL, so a worker hands it a few shapes at a time.
_LINES_AT_A_TIME = 100
_DASHED_REACH = 20_000
_MOST_ARROWS, _AREA_PER_ARROW = 6000, 60
_RING_SHARE, _SMALLEST_HEAD = 1.5, 0.4
_heads: WeakKeyDictionary[Graph, Bools] = WeakKeyDictionary()


def paint_edges(painter: QPainter, marks: Marks) -> Job[None]:
    for strokes in marks.strokes:
        yield from _paint_strokes(painter, marks, strokes)


def _paint_strokes(painter: QPainter, marks: Marks, strokes: Strokes) -> Job[None]:
    scene, edges, widths = marks.scene, strokes.edges, strokes.widths
    shown = scene.present[edges].all(axis=1) & (edges[:, 0] != edges[:, 1])
    ends = marks.points[edges]
    if len(strokes.shifts):
        ends = shifted(ends, strokes.shifts * np.float64(marks.edge_width))
    margin = 20 + scene.bend * np.abs(ends[:, 0] - ends[:, 1]).max(axis=1, keepdims=True)
    size = marks.viewport.width, marks.viewport.height
    shown &= ((ends.max(axis=1) > -margin) & (ends.min(axis=1) < margin + size)).all(axis=1)
    colours, inside = marks.edge_colours(edges)
    # A few distinct widths let many edges share a pen.
    widths = np.exp2(np.round(4 * np.log2(widths)) / 4) if len(widths) else np.ones(len(edges), np.float32)
    for group, share in ((shown & ~inside, marks.neutral_share(strokes)), (shown & inside, 1.0)):
        for width in np.unique(widths[group]).tolist():
            alike = np.flatnonzero(group & (widths == width))
            for chosen in np.array_split(alike, 1 + len(alike) // 1000):
                yield Progress("Drawing")
                pen = width * marks.edge_width, share * marks.edge_opacity
                paint_lines(painter, ends[chosen], colours[chosen], *pen, scene.bend, dashed=strokes.dashed)


def shifted(ends: Float64s, pixels: Float64s) -> Float64s:
    """Lines, (k, 2, 2), each moved to one side."""
    along = ends[:, 1] - ends[:, 0]
    aside = along[:, ::-1] * (1, -1) * (pixels / np.maximum(np.hypot(*along.T), 1e-9))[:, None]
    moved: Float64s = ends + aside[:, None]
    return moved


def edge_pen(colour: int, opacity: float, width: float, *, dashed: bool) -> QPen:
    if not dashed:
        return QPen(qcolour(colour, opacity), width, c=Qt.PenCapStyle.FlatCap)
    # Qt measures dashes in the pen's width, except on screen for a pen under a pixel. A paler one stands in.
    opacity, width = opacity * min(width, 1.0), max(width, 1.0)
    pen = QPen(qcolour(colour, opacity), width, c=Qt.PenCapStyle.FlatCap)
    pen.setDashPattern([length * (1 + DASH_GROWTH * width) / width for length in (DASH, DASH_GAP)])
    return pen


def paint_lines(
    painter: QPainter,
    ends: Float64s,
    colours: UInt32s,
    width: float,
    opacity: float,
    bend: float = 0.0,
    *,
    dashed: bool = False,
) -> None:
    """`ends` is (k, 2, 2), in pixels. A curve's first end is that of the node with the lower index."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if dashed and not bend:
        ends = _shortened(ends)
    for colour in np.unique(colours).tolist():
        painter.setPen(edge_pen(colour, opacity, width, dashed=dashed))
        alike = ends[colours == colour]
        if bend:
            for (start, end), control in zip(alike.tolist(), _controls(alike, bend).tolist(), strict=True):
                path = QPainterPath(QPointF(*start))
                path.quadTo(*control, *end)
                painter.drawPath(path)
        else:
            lines = [QLineF(*line) for line in alike.reshape(-1, 4).tolist()]
            for first in range(0, len(lines), _LINES_AT_A_TIME):
                painter.drawLines(lines[first : first + _LINES_AT_A_TIME])


def _shortened(ends: Float64s) -> Float64s:
    """Qt draws a line of over 10,000 dashes solid, so each keeps only its stretch nearest to the view."""
    starts, along = ends[:, :1], ends[:, 1:] - ends[:, :1]
    lengths = np.maximum(np.linalg.norm(along, axis=2, keepdims=True), 1e-9)
    nearest = -(starts * along).sum(axis=2, keepdims=True) / lengths
    shares = np.clip((nearest + np.array([[-_DASHED_REACH], [_DASHED_REACH]])) / lengths, 0, 1)
    shortened: Float64s = starts + shares * along
    return shortened


def arrowheads(marks: Marks) -> tuple[Float64s, UInt32s]:
    """Triangles, (k, 3, 2), at the nodes in view, with their colours. None where they would be a blur."""
    scene, graph, view = marks.scene, marks.scene.graph, marks.viewport
    most = min(_MOST_ARROWS, view.width * view.height / _AREA_PER_ARROW)
    if not scene.has_arrows or graph.degrees[marks.visible].sum() > 2 * most:
        return np.empty((0, 3, 2)), np.empty(0, np.uint32)
    slots, targets = graph.adjacency.slots_of(marks.visible)
    edges, sources = graph.adjacency.edge_of_slot[slots], graph.adjacency.neighbours[slots]
    widths = marks.edge_width * (marks.widths[edges] if len(marks.widths) else np.ones(len(slots)))
    triangles, kept = _triangles(scene, view, edges, sources, targets, widths.astype(np.float64))
    return triangles, marks.edge_colours(graph.edges[edges[kept]])[0]


def paint_arrows(painter: QPainter, marks: Marks) -> None:
    _fill(
        painter,
        *arrowheads(marks),
        min(marks.edge_opacity + 0.35 * min(marks.scene.appearance.edge_opacity, 1.0), 1.0),
    )


def paint_arrows_of(painter: QPainter, scene: Scene, viewport: Viewport, node: int) -> None:
    """The heads of one node's arcs, in and out, in the colours of its neighbours."""
    adjacency = scene.graph.adjacency
    slots, own = adjacency.slots_of(np.array([node]))
    edges, others = adjacency.edge_of_slot[slots], adjacency.neighbours[slots]
    for sources, targets in ((own, others), (others, own)):
        triangles, kept = _triangles(scene, viewport, edges, sources, targets, np.full(len(slots), 2.0))
        _fill(painter, triangles, scene.colours[others[kept]], 1.0)


def _triangles(
    scene: Scene, viewport: Viewport, edges: Integers, sources: Integers, targets: Integers, widths: Float64s
) -> tuple[Float64s, Bools]:
    """A head at each target where an arc arrives and has room for one, and which targets those are."""
    starts, ends = (viewport.to_pixels(scene.positions[each]) for each in (sources, targets))
    radii, distances = scene.sizes.radii(viewport, targets), np.hypot(*(ends - starts).T)
    lengths = np.interp(radii, [2, 10], [3.5, 6]) + 1.8 * widths
    if (shapes := scene.forms(targets)).any():
        radii = reaches(starts - ends, radii, shapes)
    kept = headed_ends(scene.graph)[edges, (targets > sources).astype(np.intp)] & scene.present[sources]
    kept &= distances > radii + scene.sizes.radii(viewport, sources) + 1.3 * lengths
    # Heads that close into a ring would pass for a larger node.
    target = np.unique(targets, return_inverse=True)[1]
    around = np.bincount(target, lengths * kept)[target]
    lengths = lengths * np.clip(_RING_SHARE * 2 * np.pi * radii / np.maximum(around, 1), _SMALLEST_HEAD, 1)
    controls = _controls(viewport.to_pixels(scene.positions[scene.graph.edges[edges[kept]]]), scene.bend)

    def back_from_target(pixels: Float64s) -> Float64s:
        t = (pixels[kept] / distances[kept] / np.hypot(1, 2 * scene.bend))[:, None]
        point: Float64s = (1 - t) ** 2 * ends[kept] + 2 * t * (1 - t) * controls + t**2 * starts[kept]
        return point

    tips, bases = back_from_target(radii + 0.5), back_from_target(radii + 0.5 + lengths)
    wings = 0.36 * (tips - bases)[:, ::-1] * (1, -1)
    return np.stack([tips, bases + wings, bases - wings], axis=1), kept


def _fill(painter: QPainter, triangles: Float64s, colours: UInt32s, opacity: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    for colour in np.unique(colours).tolist():
        painter.setBrush(qcolour(colour, opacity))
        for corners in triangles[colours == colour].tolist():
            painter.drawPolygon([QPointF(*corner) for corner in corners])


def _controls(ends: Float64s, bend: float) -> Float64s:
    controls: Float64s = ends.mean(axis=1) + (ends[:, 1] - ends[:, 0])[:, ::-1] * (bend, -bend)
    return controls


def headed_ends(graph: Graph) -> Bools:
    """(m, 2): whether an arc arrives at each end of each pair."""
    if graph not in _heads:
        rows, heads = graph.rows, np.zeros((graph.edge_count, 2), bool)
        pairs = rows.pair_numbers()
        heads[pairs[rows.one_way], (rows.ends[:, 1] > rows.ends[:, 0])[rows.one_way].astype(np.intp)] = True
        _heads[graph] = heads
    return _heads[graph]
