"""The widget that shows the graph and receives the pointer."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from guiapp.drawing import overlay
from guiapp.drawing.labels import paint_text
from guiapp.drawing.theme import font, qcolour
from guiapp.graph.graph import no_nodes
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.errors import CoterieError
from guiapp.session.workspace import Workspace
from guiapp.ui.canvas.camera import Camera
from guiapp.ui.canvas.clicks import Clicks
from guiapp.ui.canvas.drawing_sheet import DRAWING_HINT, paint_blank
from guiapp.ui.canvas.edge_pointer import EdgePointer
from guiapp.ui.canvas.gestures import Gesture, GestureContext, Lasso, Modifiers, NodeDrag, Pan
from guiapp.ui.canvas.highlights import Highlights
from guiapp.ui.canvas.hit_test import DRAWING_SLACK, HitTest
from guiapp.ui.canvas.label_drag import LabelDrag
from guiapp.ui.canvas.picture import Picture
from guiapp.ui.look import Look
from guiapp.ui.text_size import text_size
lazy from guiapp.ui.canvas.edge_drawing import EdgeDrawing

_FIRST_HINT = "Drag a node onto another colour and watch the score  ·  Drop a file here to open it"
_DRAG_PIXELS = 4
_ZOOM_PER_NOTCH = 1.3
_PANS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (60, 0),
    Qt.Key.Key_Right: (-60, 0),
    Qt.Key.Key_Up: (0, 60),
    Qt.Key.Key_Down: (0, -60),
}


class Canvas(QWidget):
    menu_requested = Signal(QPoint)
    clicked = Signal(object)
    """Carries the original nodes behind one that was clicked, and is now the selection."""
    escaped = Signal()
    hover_changed = Signal(object)
    """Carries the original nodes under the pointer, or None."""

    def __init__(
        self, workspace: Workspace, look: Look, community_on_screen: Callable[[QPoint], int | None]
    ) -> None:
        """`community_on_screen` finds a drop target in another widget, at a global position."""
        super().__init__()
        self.setObjectName("canvas")
        self.setAccessibleName("Picture of the graph")
        self.setMinimumSize(300, 200)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._document, self._drag, self._look = workspace.document, workspace.drag, look
        self._views, self._playback = workspace.views, workspace.playback
        self.camera = Camera(self._document, self._views, self)
        self.picture = Picture(workspace, look, self.camera, self)
        self._context = GestureContext(
            workspace,
            self.camera,
            self.picture,
            lambda point: community_on_screen(
                self.mapToGlobal((point * self.camera.magnification).toPoint())
            ),
        )
        self._drawing, self._selected_edges = workspace.drawing, workspace.edges
        self.edges = EdgePointer(self, workspace, self.picture)
        self._hits = HitTest(self._context)
        self._clicks = Clicks(self._context, self._hits, self.edges)
        self.highlights = Highlights(self, self._context)
        self.hovered: int | None = None
        self._pointer = QPointF()
        self._press: tuple[QPointF, Int64s | None, Qt.MouseButton] | None = None
        self.gesture: Gesture | None = None
        self._hint = _FIRST_HINT

        self.picture.changed.connect(self.update)
        self._drag.changed.connect(self._follow_drag)
        self._document.on_show.nodes_changed.connect(self._end_gesture)
        self._document.about_to_restore.connect(self.drop_hint)
        self._document.lesson_changed.connect(self.drop_hint)
        self._document.slice_changed.connect(self.drop_hint)
        self._drawing.changed.connect(self._follow_mode)
        self._views.changed.connect(self._follow_view)
        for signal in (
            self._document.on_show.nodes_changed,
            self._document.positions_changed,
            self.camera.changed,
            self._views.changed,
        ):
            signal.connect(self._end_hover)
        workspace.playback.changed.connect(self._end_hover)
        workspace.layouts.started.connect(self.camera.follow)

    def point_of(self, node: int) -> QPoint:
        if len(shown := self._views.holding(np.array([node]))) == 0:
            raise CoterieError(f"The node {self._document.graph.names[node]!r} is hidden in this view.")
        (place,) = self._views.positions[shown]
        return (QPointF(*self.camera.viewport.to_pixels(place)) * self.camera.magnification).toPoint()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, viewport = self._look.theme, self.camera.viewport
        with QPainter(self) as painter:
            is_pointing = self._drag.is_on or self.hovered is not None
            if not (is_pointing and self.picture.lettered_frame):  # whose image covers the canvas
                painter.fillRect(self.rect(), qcolour(theme.canvas))
            painter.scale(self.camera.magnification, self.camera.magnification)
            if not self.picture.paint(painter):
                paint_text(painter, "Arranging the graph…", viewport.rect, font(14), theme.muted)
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.edges.paint(painter)
            if self._document.graph.node_count == 0:
                paint_blank(painter, self._context)
                return
            if self.gesture is not None:
                self.gesture.paint(painter)
            else:
                self.highlights.paint(painter, self.hovered)
            self.edges.paint_tag(painter)
            idle_hint = DRAWING_HINT if self._drawing.is_on else self._hint
            if hint := idle_hint if self.gesture is None else self.gesture.hint:
                # A hint is for whoever holds the pointer, so it does not grow for the back row.
                painter.resetTransform()
                painter.scale(times := text_size.factor, times)
                overlay.paint_hint(painter, QRectF(QPointF(), self.size().toSizeF() / times), hint, theme)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.magnify(self.camera.magnification)

    def magnify(self, times: float) -> None:
        self.camera.resize(self.width(), self.height(), times)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._press is None and event.button() in (Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton):
            self.picture.finish_collapsing()
            node = (
                self._hits.nodes_at(event.position()) if event.button() == Qt.MouseButton.LeftButton else None
            )
            if node is not None:
                self._playback.pause()
            self._press = event.position(), node, event.button()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self._press is None:
            self._hover(self._hits.node_at(self._pointer))
            is_on_label = self._hits.movable_label_at(self._pointer) is not None
            if self.hovered is None:
                self.setCursor(Qt.CursorShape.SizeAllCursor if is_on_label else self._idle_cursor)
            if self.hovered is None and not is_on_label:
                self.edges.hover(self._pointer)
            else:
                self.edges.leave()
            return
        least = DRAWING_SLACK if self._drawing.is_on else _DRAG_PIXELS
        if self.gesture is None and (self._pointer - self._press[0]).manhattanLength() >= least:
            self.gesture = self._begin_gesture(*self._press, event.modifiers())
            self.setCursor(self.gesture.cursor)
        self._continue_gesture(event.modifiers())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._press is None or event.button() != self._press[2]:
            return
        self.mouseMoveEvent(event)
        gesture, (_, node, button) = self.gesture, self._press
        self._end_gesture()
        if gesture is not None:
            gesture.release()
        elif button == Qt.MouseButton.LeftButton:
            adds = bool(event.modifiers() & Modifiers.ControlModifier)
            self._clicks.click(event.position(), node, adds=adds)
            if node is not None and not adds:
                self.clicked.emit(node)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        is_plain = not event.modifiers() and event.button() == Qt.MouseButton.LeftButton
        if not self._clicks.double_click(event.position(), is_plain=is_plain):
            self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._press is not None:
            return
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            self._clicks.select_for_menu(QPointF(event.pos()) / self.camera.magnification)
        self.menu_requested.emit(event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        # A touchpad's many small steps are smooth already.
        factor = _ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120)
        self.camera.zoom(
            factor, event.position() / self.camera.magnification, ease=abs(event.angleDelta().y()) >= 120
        )

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.camera.zoom(1 + event.value(), event.position() / self.camera.magnification, ease=False)
            return True
        if isinstance(event, QMouseEvent) and self.camera.magnification != 1:
            # So that every handler gets its position in the viewport's pixels.
            pixel, buttons = event.position() / self.camera.magnification, (event.button(), event.buttons())
            event = QMouseEvent(event.type(), pixel, event.globalPosition(), *buttons, event.modifiers())
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._press is not None:
            self._end_gesture()
            self._drag.cancel()
        elif event.key() == Qt.Key.Key_Escape:
            if len(self._document.selection) + len(self._selected_edges.selection) == 0:
                self._drawing.switch(False)
            self._selected_edges.clear()
            self._document.select(no_nodes())
            self.escaped.emit()
        elif event.key() in _PANS and event.modifiers() & Modifiers.ShiftModifier:
            self.camera.pan(QPointF(*_PANS[event.key()]))
        elif event.key() == Qt.Key.Key_Shift:
            self._continue_gesture(Modifiers.ShiftModifier)
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Shift:
            self._continue_gesture(Modifiers.NoModifier)

    def leaveEvent(self, event: QEvent) -> None:
        self._end_hover()
        self.edges.leave()

    def _begin_gesture(
        self, start: QPointF, nodes: Int64s | None, button: Qt.MouseButton, modifiers: Modifiers
    ) -> Gesture:
        self._end_hover()
        self.edges.leave()
        adds, selection = modifiers & Modifiers.ControlModifier, self._document.selection
        frame, label = self.picture.lettered_frame, self._hits.movable_label_at(start)
        if frame and label and nodes is None and button == Qt.MouseButton.LeftButton and not adds:
            return LabelDrag(self._context, frame, label, start)
        # The view may have changed since the press, and hidden the node.
        if nodes is None or self._document.is_guided or len(self._views.holding(nodes)) == 0:
            return Lasso(self._context, start) if adds else Pan(self._context, start)
        if self._drawing.is_on and not (adds or modifiers & Modifiers.ShiftModifier):
            return EdgeDrawing(self._context, int(nodes[0]))
        moved = np.append(selection, nodes) if adds or np.isin(nodes, selection).any() else nodes
        self._document.select(self._views.members(self._views.holding(moved)))
        return NodeDrag(self._context, start)

    def _continue_gesture(self, modifiers: Modifiers) -> None:
        if self.gesture is not None:
            self.gesture.move(self._pointer, modifiers)
            self.update()

    def _end_gesture(self) -> None:
        self._press = self.gesture = None
        self.setCursor(self._idle_cursor)
        self.update()

    @property
    def _idle_cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.CrossCursor if self._drawing.is_on else Qt.CursorShape.ArrowCursor

    def _follow_mode(self) -> None:
        self._end_gesture()
        self._drag.cancel()

    def _follow_view(self) -> None:
        """A key may hide nodes that are being dragged."""
        drag, views = self._drag, self._views
        if drag.is_on and views.part is not None and len(views.holding(drag.held)) < len(drag.held):
            drag.cancel()

    def _follow_drag(self) -> None:
        if isinstance(self.gesture, NodeDrag) and not self._drag.is_on:
            self._end_gesture()
        self.update()

    def _hover(self, node: int | None) -> None:
        if node == self.hovered:
            return
        if self.hovered is None:
            self.highlights.hover_easing.restart()
        self.hovered = node
        self.hover_changed.emit(None if node is None else self._views.members(np.array([node])))
        if self.gesture is None:
            self.setCursor(
                self._idle_cursor if node is None or self._drawing.is_on else Qt.CursorShape.OpenHandCursor
            )
        self.update()

    def _end_hover(self) -> None:
        self._hover(None)

    def drop_hint(self) -> None:
        self._hint = ""
