"""Dragging a node's label, or a community's name, to another place."""

from dataclasses import replace

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from guiapp.drawing.labels import Label, paint_labels
from guiapp.drawing.lettering import offset_of
from guiapp.model.operations.choose_labels import with_map_names, with_node_labels
from guiapp.runtime.text import one_line
from guiapp.ui.canvas.frames import Frame
from guiapp.ui.canvas.gestures import GestureContext, Modifiers


class LabelDrag:
    cursor, hint = Qt.CursorShape.SizeAllCursor, "Drop the label where you want it  ·  Esc: cancel"

    def __init__(self, context: GestureContext, frame: Frame, label: Label, start: QPointF) -> None:
        self._context, self._frame, self._label, self._start = context, frame, label, start
        self._moved, self._anchor = label, label.pointer or label.box.center()
        if label.node is not None:
            request = frame.request
            self._anchor = QPointF(*request.viewport.to_pixels(request.scene.positions[label.node]))

    def move(self, pointer: QPointF, modifiers: Modifiers) -> None:
        box = self._label.box.translated(pointer - self._start)
        self._moved = replace(self._label, box=box, pointer=self._anchor)

    def release(self) -> None:
        document, request, label = self._context.workspace.document, self._frame.request, self._moved
        offset = offset_of(request.scene, request.viewport, label)
        if label.community is not None:
            state = with_map_names(document.state, [label.community], offset=offset)
        else:
            assert label.node is not None
            state = with_node_labels(document.state, [request.scene.graph.names[label.node]], offset=offset)
        document.commit(f"Move the label {one_line(label.text)}", state)

    def paint(self, painter: QPainter) -> None:
        self._frame.paint(painter, self._frame.request.viewport, bare=True)
        others = [each for each in self._frame.lettering.labels if each is not self._label]
        paint_labels(painter, [*others, self._moved], self._frame.request.scene.theme)
