"""Drawing an edge, from a node to another or to where a new one is to stand."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from guiapp.drawing.edge_picking import courses
from guiapp.graph.editing.row_places import rows_between
from guiapp.graph.edits import AddEdges
from guiapp.graph.graph import no_nodes
from guiapp.runtime.arrays import Int64s
from guiapp.session.edit_preview import describe_effect
from guiapp.ui.canvas.edge_marks import paint_courses, paint_ring, paint_tag
from guiapp.ui.canvas.gestures import GestureContext, Modifiers

_SNAP_PIXELS = 14.0


class EdgeDrawing:
    cursor = Qt.CursorShape.CrossCursor
    hint = "Let go on a node to link it, or on empty space to add one  ·  Esc: cancel"

    def __init__(self, context: GestureContext, source: int) -> None:
        self._context, self._workspace, self._source = context, context.workspace, source
        self._pointer = QPointF()
        self._target: int | None = source
        self._effects: dict[int | None, str] = {}

    def move(self, pointer: QPointF, modifiers: Modifiers) -> None:
        scene, viewport = self._context.picture.scene, self._context.camera.viewport
        self._pointer = pointer
        is_in_view = viewport.rect.contains(pointer)
        self._target = scene.node_at(viewport, pointer, _SNAP_PIXELS) if is_in_view else self._source

    def release(self) -> None:
        """An edge that is there already is selected, since a slip must not double its weight."""
        if self._target != self._source:
            self._workspace.document.select(no_nodes())
            self._workspace.edges.select(existing := self._existing)
            if len(existing) == 0:
                self._context.camera.hold()
                self._workspace.edits.make(self._edit)

    def paint(self, painter: QPainter) -> None:
        scene, viewport, target = self._context.picture.scene, self._context.camera.viewport, self._target
        theme, nodes = scene.theme, np.array([self._source, self._source if target is None else target])
        points, radii = viewport.to_pixels(scene.positions[nodes]), scene.sizes.radii(viewport, nodes)
        if target is None:
            points[1] = self._pointer.x(), self._pointer.y()
            along = (points[1] - points[0]) / np.hypot(*(points[1] - points[0]))
            lines = [points + np.array([radii[0], -radii[1]])[:, None] * along]
        else:
            lines = courses(scene, viewport, nodes[None]) if target != self._source else []
        paint_courses(painter, lines, theme.accent, heads=[self._workspace.drawing.draws_arcs])
        for point, radius, is_new in zip(points, radii.tolist(), (False, target is None), strict=True):
            paint_ring(painter, point, radius, theme, is_new=is_new)
        if target != self._source and (effect := self._effect):
            paint_tag(painter, viewport.rect, QPointF(*points[1]) - QPointF(0, radii[1] / 2), [effect], theme)

    @property
    def _existing(self) -> Int64s:
        if self._target is None:
            return no_nodes()
        rows, directed = self._workspace.document.graph.rows, self._workspace.drawing.draws_arcs
        return rows_between(rows, self._source, self._target, directed=directed)

    @property
    def _edit(self) -> AddEdges:
        if self._target is not None:
            return self._workspace.drawing.edge_between(self._source, self._target)
        place = self._context.camera.viewport.to_layout(self._pointer)
        return self._workspace.drawing.edge_to(self._source, (place.x(), place.y()))

    @property
    def _effect(self) -> str:
        if self._target not in self._effects:
            self._effects[self._target] = (
                "Linked already"
                if len(self._existing)
                else describe_effect(self._workspace.document, self._edit)
            )
        return self._effects[self._target]
