"""Small marks beside nodes and edges: self-loops, pins and fixed nodes."""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from guiapp.drawing.edges import edge_pen
from guiapp.drawing.loops import circles_of_loops
from guiapp.drawing.marks import Marks
from guiapp.drawing.theme import qcolour
from guiapp.runtime.arrays import Float64s, Int32s

_MOST_LOOPS, _MOST_PINS = 1200, 500
_MOST_LOOPED_GROUPS = 40


def paint_loops(painter: QPainter, marks: Marks) -> None:
    """A node with a positive and a negative loop has the dashed one around the other."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for node, centre, radius in loop_circles(marks):
        for strokes in marks.strokes:
            if (loop := _loop_of(strokes.edges, node)) is None:
                continue
            width = float(strokes.widths[loop]) if 0 < len(marks.widths) <= _MOST_LOOPS else 1.0
            width = min(max(width, 0.5), 4.5) * marks.edge_width
            radius += width / 2 if strokes.dashed and len(strokes.shifts) and strokes.shifts[loop] else 0
            colour = int(marks.scene.colours[node])
            painter.setPen(edge_pen(colour, marks.edge_opacity, width, dashed=strokes.dashed))
            painter.drawEllipse(QPointF(*centre), radius, radius)
            radius += width / 2 + 1.5


def paint_pins(painter: QPainter, marks: Marks) -> None:
    scene = marks.scene
    if len(scene.pinned) == 0:
        return
    discs = marks.discs(marks.visible[np.isin(marks.visible, scene.pinned, kind="table")][:_MOST_PINS])
    for (x, y), radius in zip(discs.centres.tolist(), discs.radii.tolist(), strict=True):
        tip = QPointF(x - 0.6 * radius, y - 0.6 * radius)
        head = tip - QPointF(6, 7)
        painter.setPen(QPen(qcolour(scene.theme.text), 1.6, c=Qt.PenCapStyle.RoundCap))
        painter.drawLine(tip, head)
        painter.setPen(QPen(qcolour(scene.theme.canvas), 1))
        painter.setBrush(qcolour(scene.theme.text))
        painter.drawEllipse(head, 4, 4)


def paint_fixed_frames(painter: QPainter, marks: Marks) -> None:
    """A node that layouts leave in place sits in a square frame."""
    scene = marks.scene
    if len(scene.fixed) == 0:
        return
    discs = marks.discs(marks.visible[np.isin(marks.visible, scene.fixed, kind="table")][:_MOST_PINS])
    painter.setPen(QPen(qcolour(scene.theme.text, 0.85), 1.2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for (x, y), half in zip(discs.centres.tolist(), (discs.radii + 2.5).tolist(), strict=True):
        painter.drawRect(QRectF(x - half, y - half, 2 * half, 2 * half))


def _loop_of(edges: Int32s, node: int) -> int | None:
    """Among sorted pairs, a node's loop is the first that starts with it."""
    first = bisect_left(edges[:, 0], node)
    return first if first < len(edges) and edges[first, 0] == edges[first, 1] == node else None


def loop_circles(marks: Marks) -> Iterator[tuple[int, Float64s, float]]:
    """Each looped node, with the centre and radius of its loop."""
    if marks.scene.group_label is not None and marks.scene.graph.node_count > _MOST_LOOPED_GROUPS:
        return  # nearly every group has one, so among many they say nothing
    scene, nodes = marks.scene, marks.visible[:_MOST_LOOPS]
    has_loop = scene.partition.network.loops[nodes] != 0
    if scene.group_signs is not None:  # where the two signs may cancel
        has_loop = np.isin(nodes, scene.graph.edges[np.equal(*scene.graph.edges.T), 0])
    nodes = nodes[has_loop & (marks.radii[nodes] >= 2)]
    centres, radii = circles_of_loops(scene, marks.points[nodes], marks.radii[nodes], nodes)
    yield from zip(nodes.tolist(), centres, radii.tolist(), strict=True)
