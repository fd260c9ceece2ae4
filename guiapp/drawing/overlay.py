"""What is painted over the last frame, so that hovering and dragging never wait for a new one."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QLineF, QMarginsF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPainter, QPen, QPolygonF, QRegion

from guiapp.drawing.edge_weights import paint_weights, place_weights, shows_weights
from guiapp.drawing.edges import paint_arrows_of, paint_lines, shifted
from guiapp.drawing.label_choices import USUAL_LABEL
from guiapp.drawing.label_room import SHORT_LEADERS, LabelRoom
from guiapp.drawing.labels import Label, paint_labels, paint_text
from guiapp.drawing.lettering import CROWD, Lettering, label_size, labels_inside, node_choices
from guiapp.drawing.marks import Discs, Marks
from guiapp.drawing.painter import paint_discs, ringed
from guiapp.drawing.scene import Scene
from guiapp.drawing.shapes import draw_shape
from guiapp.drawing.strokes import PAIR_GAP, solid_and_dashed
from guiapp.drawing.theme import Theme, font, qcolour
from guiapp.drawing.viewport import Viewport
from guiapp.runtime.arrays import Float64s, Int64s, Integers
from guiapp.runtime.text import one_line

# Beyond these counts a sample is painted, which keeps a frame short for any hub or selection.
_MOST_LINES, _MOST_THICK_LINES, _MOST_DISCS, _MOST_LABELS = 300, 40, 200, 24
_SMALLEST_DRAGGED_RADIUS, _SMALLEST_HIGHLIGHTED_RADIUS = 6.0, 2.5
_HINT_MARGINS = QMarginsF(17, 0, 17, 11)
_HINT_FLAGS = (
    Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
).value | Qt.TextFlag.TextWordWrap.value


class Hover:
    """A node's name, edges and neighbours stand out, and all else recedes.

    It goes over an image with the `lettering`. `bare` is that image without.
    """

    def __init__(
        self, scene: Scene, viewport: Viewport, node: int, lettering: Lettering, bare: QImage
    ) -> None:
        self.scene, self.viewport, self.node = scene, viewport, node
        self._lettering, self._bare = lettering, bare
        adjacency, centre = scene.graph.adjacency, np.array([node])
        slots, self._owners = (_sample(each, _MOST_LINES) for each in adjacency.slots_of(centre))
        self._slots = slots[np.argsort(-scene.graph.degrees[adjacency.neighbours[slots]], kind="stable")]
        self._neighbours = adjacency.neighbours[self._slots].astype(np.int64)
        self._own = _discs(scene, viewport, centre, 4.0)
        community = one_line(scene.styles.name(int(scene.partition.membership[node])), 60)
        side = None if scene.shapes is None else scene.shapes.side_of(node)
        self._texts = (
            one_line(scene.label(node), 60),
            community if side is None else f"{side.name} · {community}",
        )
        self._tag = _name_box(viewport, self._own, *self._texts)
        self._receding, self._standing_out = hover_labels(
            scene, viewport, node, self._neighbours, self._tag, lettering
        )

    def paint(self, painter: QPainter, share: float) -> None:
        scene, viewport, neighbours, theme = self.scene, self.viewport, self._neighbours, self.scene.theme
        keep_only(painter, self._receding, self._lettering, self._bare, theme)
        painter.fillRect(viewport.rect, qcolour(theme.canvas, 0.5 * share))
        starts = np.repeat(self._own.centres, len(neighbours), axis=0)
        _paint_links(painter, scene, starts, _discs(scene, viewport, neighbours), self._owners, self._slots)
        if scene.has_arrows and 0 < len(neighbours) == scene.graph.degrees[self.node]:
            paint_arrows_of(painter, scene, viewport, self.node)
        _paint_weights_at(painter, scene, viewport, np.array([self.node]), self._lettering)
        highlighted = _discs(scene, viewport, neighbours[:_MOST_DISCS][::-1], _SMALLEST_HIGHLIGHTED_RADIUS)
        paint_discs(painter, highlighted, theme.canvas)
        paint_discs(painter, self._own, theme.canvas)
        paint_labels(painter, self._standing_out, theme)
        _paint_name_box(painter, theme, self._tag, *self._texts)


def hover_labels(
    scene: Scene, viewport: Viewport, node: int, neighbours: Int64s, tag: QRectF, lettering: Lettering
) -> tuple[list[Label], list[Label]]:
    """Those that recede, and those that stand out. A neighbour that has a label keeps it where it is."""
    near, choices = {node, *neighbours.tolist()}, node_choices(scene)
    kept = [
        each
        for each in lettering.labels
        if lettering.is_inside or not (each.node == node or each.box.intersects(tag))
    ]
    receding = [each for each in kept if each.node not in near]
    standing_out = [each for each in kept if each.node in near]
    if lettering.is_inside:
        return receding, standing_out
    # In a crowd there is room only over the nodes that have receded.
    others = lettering.guarded if len(lettering.guarded) < CROWD else np.array([node])
    guarded = np.union1d(others, neighbours[:_MOST_DISCS])
    room = LabelRoom(viewport.rect, guarded, _discs(scene, viewport, guarded))
    room.reserve(tag)
    for label in kept:
        room.take(label)
    done = {node, *(each.node for each in kept)}
    named = neighbours[:_MOST_LABELS]
    discs = _discs(scene, viewport, named, _SMALLEST_HIGHLIGHTED_RADIUS)
    for other, centre, reach in zip(named.tolist(), discs.centres, discs.reaches.tolist(), strict=True):
        if other not in done and choices.get(other, USUAL_LABEL).shown is not False:
            found = room.beside(other, centre, reach, scene.label(other), label_size(scene), SHORT_LEADERS)
            standing_out += [] if found is None else [room.take(found)]
    return receding, standing_out


def paint_dragged(
    painter: QPainter,
    scene: Scene,
    viewport: Viewport,
    offset: Float64s,
    target: int | None,
    lettering: Lettering,
) -> None:
    """The dragged nodes at the pointer, in the colour that they would take, and outlines where they were."""
    theme, dragged = scene.theme, _sample(scene.dragged, _MOST_DISCS)
    is_single = len(dragged) == 1
    origin = _discs(
        scene, viewport, dragged, _SMALLEST_DRAGGED_RADIUS if is_single else _SMALLEST_HIGHLIGHTED_RADIUS
    )
    shift = offset * (viewport.scale, -viewport.scale)
    colours, shapes = origin.colours, origin.forms
    if target is not None and scene.colouring is None:
        colours = np.full_like(colours, scene.styles.own_colour(target))
    if target is not None and scene.has_community_shapes:
        shapes = np.full_like(shapes, scene.shape_of(target))
    moved = Discs(origin.centres + shift, origin.radii + (2 if is_single else 0), colours, shapes)

    if len(dragged) <= _MOST_THICK_LINES:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        columns = origin.centres, origin.halves, origin.colours, origin.forms
        for (x, y), half, colour, form in zip(*(each.tolist() for each in columns), strict=True):
            painter.setPen(QPen(qcolour(colour, 0.8), 1.2, Qt.PenStyle.DashLine))
            draw_shape(painter, x, y, half, form)

    adjacency = scene.graph.adjacency
    slots, owners = (_sample(each, _MOST_LINES) for each in adjacency.slots_of(dragged))
    others = adjacency.neighbours[slots].astype(np.int64)
    ends, is_dragged = _discs(scene, viewport, others), ~scene.present[others]
    ends.centres[is_dragged] += shift
    if target is not None and scene.colouring is None:
        ends.colours[is_dragged] = scene.styles.own_colour(target)
    _paint_links(painter, scene, viewport.to_pixels(scene.positions[owners]) + shift, ends, owners, slots)
    if len(others) <= _MOST_THICK_LINES:
        _paint_nodes(painter, scene, viewport, np.unique(others[~is_dragged]), lettering)

    if is_single:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(qcolour(0, 0.2))
        _draw_outlines(painter, moved._replace(centres=moved.centres + np.array([1, 3])), 2)
    if len(dragged) <= _MOST_THICK_LINES:
        _paint_nodes(painter, scene, viewport, dragged, lettering, moved)
        if scene.with_labels and not lettering.is_inside:
            _paint_dragged_labels(painter, scene, viewport, dragged, moved)
    else:
        paint_discs(painter, moved, theme.canvas)


def paint_visited(
    painter: QPainter, scene: Scene, viewport: Viewport, nodes: Int64s, lettering: Lettering
) -> None:
    """A halo around the nodes, and their edges to the others in those others' colours."""
    nodes, adjacency = _sample(nodes, _MOST_DISCS), scene.graph.adjacency
    slots, owners = (_sample(each, _MOST_LINES) for each in adjacency.slots_of(nodes))
    others = adjacency.neighbours[slots].astype(np.int64)
    others, owners, slots = (each[~np.isin(others, nodes)] for each in (others, owners, slots))
    discs = _discs(
        scene, viewport, nodes, _SMALLEST_DRAGGED_RADIUS if len(nodes) == 1 else _SMALLEST_HIGHLIGHTED_RADIUS
    )
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(qcolour(scene.theme.text, 0.14))
    _draw_outlines(painter, discs, 11 if len(nodes) <= _MOST_THICK_LINES else 3)
    starts = viewport.to_pixels(scene.positions[owners])
    _paint_links(painter, scene, starts, _discs(scene, viewport, others), owners, slots)
    _paint_weights_at(painter, scene, viewport, nodes, lettering)
    if len(others) <= _MOST_THICK_LINES:
        _paint_nodes(painter, scene, viewport, np.unique(others), lettering)
    paint_discs(painter, ringed(discs, scene.theme.text), scene.theme.canvas)
    _paint_nodes(painter, scene, viewport, nodes, lettering, discs)


@contextmanager
def behind_labels(painter: QPainter, viewport: Viewport, lettering: Lettering) -> Iterator[None]:
    """The labels are in the frame already, so a line painted later would strike them through."""
    free = QRegion(viewport.rect.toAlignedRect())
    for label in () if lettering.is_inside else lettering.labels:
        free -= QRegion(label.box.toRect())
    painter.save()
    painter.setClipRegion(free, Qt.ClipOperation.IntersectClip)
    try:
        yield
    finally:
        painter.restore()


def paint_pair(
    painter: QPainter,
    scene: Scene,
    viewport: Viewport,
    ends: tuple[Int64s, Int64s],
    lettering: Lettering,
    *,
    is_loose: bool,
) -> None:
    """Two nodes or groups stand out, with the edges between them. Two unlinked nodes get a dotted line."""
    theme, adjacency = scene.theme, scene.graph.adjacency
    painter.fillRect(viewport.rect, qcolour(theme.canvas, 0.6))
    first, second = (_sample(each, _MOST_DISCS) for each in ends)
    nodes = np.union1d(first, second)
    slots, owners = adjacency.slots_of(first)
    between = np.isin(adjacency.neighbours[slots], second) & (not is_loose)
    pairs = np.column_stack([owners[between], adjacency.neighbours[slots[between]]])[:_MOST_LINES]
    lines = viewport.to_pixels(scene.positions[np.sort(pairs, axis=1)])
    width = 3.0 if len(lines) <= _MOST_THICK_LINES else 1.0
    paint_lines(painter, lines, np.full(len(lines), theme.text, np.uint32), width, 1.0, scene.bend)
    if len(pairs):
        _paint_weights_at(painter, scene, viewport, nodes, lettering, both_ends=True)
    elif len(nodes) == 2 and not is_loose:
        painter.setPen(QPen(qcolour(theme.muted), 1.6, Qt.PenStyle.DotLine))
        painter.drawLine(QLineF(*viewport.to_pixels(scene.positions[nodes]).ravel().tolist()))
    discs = _discs(scene, viewport, nodes, _SMALLEST_HIGHLIGHTED_RADIUS)
    paint_discs(painter, ringed(discs, theme.text), theme.canvas)
    _paint_nodes(painter, scene, viewport, nodes, lettering, discs)
    if not lettering.is_inside:
        kept = [each for each in lettering.labels if each.node in nodes.tolist()]
        paint_labels(painter, kept, theme)
        unnamed = nodes[~np.isin(nodes, [each.node for each in kept if each.node is not None])]
        if len(nodes) <= 2 and len(unnamed):
            _paint_dragged_labels(painter, scene, viewport, unnamed, _discs(scene, viewport, unnamed, 4.0))


def paint_lasso(painter: QPainter, lasso: QPolygonF, theme: Theme) -> None:
    painter.setPen(QPen(qcolour(theme.accent), 1.2, Qt.PenStyle.DashLine))
    painter.setBrush(qcolour(theme.accent, 0.08))
    painter.drawPolygon(lasso)


def hint_box(area: QRectF, text: str) -> QRectF:
    """On several lines, where the picture is narrow."""
    letters = QFontMetricsF(font(12)).boundingRect(area.marginsRemoved(_HINT_MARGINS), _HINT_FLAGS, text)
    return letters.adjusted(-7, -3, 7, 3)


def paint_hint(painter: QPainter, area: QRectF, text: str, theme: Theme) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(qcolour(theme.canvas, 0.85))
    painter.drawRoundedRect(hint_box(area, text), 5, 5)
    painter.setFont(font(12))
    painter.setPen(qcolour(theme.muted))
    painter.drawText(area.marginsRemoved(_HINT_MARGINS), _HINT_FLAGS, text)


def keep_only(painter: QPainter, kept: list[Label], lettering: Lettering, bare: QImage, theme: Theme) -> None:
    """Take the other labels out of the image, which is far quicker than painting these afresh."""
    staying, cleared = set(map(id, kept)), QRegion()
    for label in lettering.labels:
        if id(label) not in staying:
            cleared += label.bounds
    if not cleared.isEmpty():
        painter.save()
        painter.setClipRegion(cleared)
        painter.drawImage(0, 0, bare)
        paint_labels(painter, [each for each in kept if cleared.intersects(each.bounds)], theme)
        painter.restore()


def _sample(values: Integers, most: int) -> Int64s:
    return values[:: -(-len(values) // most) or 1].astype(np.int64)


def _discs(scene: Scene, viewport: Viewport, nodes: Int64s, smallest: float = 0.0) -> Discs:
    radii = np.maximum(scene.sizes.radii(viewport, nodes), smallest)
    centres = viewport.to_pixels(scene.positions[nodes])
    return Discs(centres, radii, scene.colours[nodes], scene.forms(nodes))


def _draw_outlines(painter: QPainter, discs: Discs, margin: float) -> None:
    columns = discs.centres.tolist(), discs.halves.tolist(), discs.forms.tolist()
    for (x, y), half, form in zip(*columns, strict=True):
        draw_shape(painter, x, y, half, form, margin)


def _paint_links(
    painter: QPainter, scene: Scene, starts: Float64s, ends: Discs, owners: Int64s, slots: Int64s
) -> None:
    """The edges in some slots of the adjacency, from the nodes that own them."""
    width, opacity = (2.0, 1.0) if len(starts) <= _MOST_THICK_LINES else (1.0, 0.8)
    adjacency, lines = scene.graph.adjacency, np.stack([starts, ends.centres], axis=1)
    # The end that a line starts from decides the side of a curve, and where the dashes fall.
    backwards = owners > adjacency.neighbours[slots]
    lines[backwards] = lines[backwards, ::-1]
    if scene.signs is None:
        paint_lines(painter, lines, ends.colours, width, opacity, scene.bend)
        return
    solid, dashed = solid_and_dashed(scene.signs, adjacency.edge_of_slot[slots])
    shifts = np.where(solid & dashed, (width + PAIR_GAP) / 2, 0.0)
    for chosen, side in ((solid, 1), (dashed, -1)):
        moved = shifted(lines[chosen], side * shifts[chosen])
        paint_lines(painter, moved, ends.colours[chosen], width, opacity, scene.bend, dashed=side < 0)


def _paint_weights_at(
    painter: QPainter,
    scene: Scene,
    viewport: Viewport,
    nodes: Int64s,
    lettering: Lettering,
    *,
    both_ends: bool = False,
) -> None:
    """Over the lines that have just been painted, where the image has them."""
    if shows_weights(scene):
        written = place_weights(Marks(scene, viewport), (each.box for each in lettering.labels))
        wanted = (each for each in written if np.isin(each.ends, nodes).sum() > both_ends)
        paint_weights(painter, wanted, scene.theme)


def _paint_nodes(
    painter: QPainter,
    scene: Scene,
    viewport: Viewport,
    nodes: Int64s,
    lettering: Lettering,
    discs: Discs | None = None,
) -> None:
    """Labels that stand beside their nodes are in the frame already."""
    discs = discs or _discs(scene, viewport, nodes)
    paint_discs(painter, discs, scene.theme.canvas)
    if lettering.is_inside:
        paint_labels(painter, labels_inside(scene, nodes, discs, node_choices(scene)), scene.theme)


def _paint_dragged_labels(
    painter: QPainter, scene: Scene, viewport: Viewport, nodes: Int64s, discs: Discs
) -> None:
    room, size = LabelRoom(viewport.rect, nodes, discs), label_size(scene)
    for node, centre, reach in zip(
        nodes[:_MOST_LABELS].tolist(), discs.centres, discs.reaches.tolist(), strict=False
    ):
        if label := room.beside(node, centre, reach, scene.label(node), size):
            paint_labels(painter, [room.take(label)], scene.theme)


def _name_box(viewport: Viewport, disc: Discs, name: str, detail: str) -> QRectF:
    name_width = QFontMetricsF(font(12, bold=True)).horizontalAdvance(name)
    width = name_width + QFontMetricsF(font(12)).horizontalAdvance(detail) + 26
    (x, y), radius = disc.centres[0].tolist(), float(disc.radii[0])
    top = y - radius - 31 if y - radius > 35 else y + radius + 7
    return QRectF(max(min(x - width / 2, viewport.width - width - 4), 4), top, width, 24)


def _paint_name_box(painter: QPainter, theme: Theme, box: QRectF, name: str, detail: str) -> None:
    painter.setPen(QPen(qcolour(theme.border), 1))
    painter.setBrush(qcolour(theme.control))
    painter.drawRoundedRect(box, 6, 6)
    paint_text(painter, name, box.adjusted(9, 0, 0, 0), font(12, bold=True), theme.text, align=0)
    paint_text(painter, detail, box.adjusted(0, 0, -9, 0), font(12), theme.muted, align=1)
