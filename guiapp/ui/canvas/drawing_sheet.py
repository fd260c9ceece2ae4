"""The canvas in Draw mode: what it says, and what a click on empty space does."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QKeySequence, QPainter

from guiapp.ui.canvas.gestures import GestureContext
lazy from guiapp.ui.canvas.edge_marks import paint_invitation, paint_ring

DRAWING_HINT = (
    "Click: a node  ·  Drag from a node: an edge  ·  Shift-drag: move  ·  1–9: community  ·  D: done"
)


def add_node(context: GestureContext, pixel: QPointF, region: int | None) -> None:
    workspace, place = context.workspace, context.camera.viewport.to_layout(pixel)
    context.camera.hold()
    workspace.edits.make(workspace.drawing.node_at((place.x(), place.y()), region))


def paint_handle(painter: QPainter, context: GestureContext, node: int) -> None:
    """Fading the rest, as the pointer usually does, would flicker while drawing."""
    scene, viewport = context.picture.scene, context.camera.viewport
    radius = float(scene.sizes.radii(viewport, np.array([node]))[0])
    paint_ring(painter, viewport.to_pixels(scene.positions[node]), radius, scene.theme)


def paint_blank(painter: QPainter, context: GestureContext) -> None:
    paste = QKeySequence(QKeySequence.StandardKey.Paste).toString(QKeySequence.SequenceFormat.NativeText)
    lines = [
        "Click to add a node" if context.workspace.drawing.is_on else "Press D to draw a graph",
        "Drag from a node to add an edge. For arrows, tick Direction first.",
        f"Or paste edges from a spreadsheet, with {paste}.",
    ]
    paint_invitation(painter, context.camera.viewport.rect, lines, context.picture.look.theme)
