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
from guiapp.drawing.labels import Label, paint_text
from guiapp.drawing.lettering import Lettering
from guiapp.drawing.theme import font, qcolour
from guiapp.graph.graph import no_nodes
from guiapp.pictures.visit_highlight import VisitHighlight
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.errors import CoterieError
from guiapp.session.workspace import Workspace
from guiapp.ui.canvas.camera import Camera
from guiapp.ui.canvas.drawing_sheet import DRAWING_HINT, add_node, paint_blank, paint_handle
from guiapp.ui.canvas.easing import Easing
from guiapp.ui.canvas.edge_pointer import EdgePointer
from guiapp.ui.canvas.gestures import Gesture, GestureContext, Lasso, Modifiers, NodeDrag, Pan
from guiapp.ui.canvas.label_drag import LabelDrag
from guiapp.ui.canvas.picture import Picture
from guiapp.ui.look import Look
from guiapp.ui.text_size import text_size
lazy from guiapp.ui.canvas.edge_drawing import EdgeDrawing

_FIRST_HINT = "Drag a node onto another colour and watch the score  ·  Drop a file here to open it"
_DRAG_PIXELS, _LARGEST_SPECK = 4, 3.0
_DRAWING_SLACK = 8
"""A hurried click must not become a pan, nor put a node on the rim of another."""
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
        self._views, self._visits, self._playback = workspace.views, workspace.visits, workspace.playback
        self._pair_highlight = workspace.pair_highlight
        self._visit_highlight: VisitHighlight | None = None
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
        self.hovered: int | None = None
        self._hover_easing = Easing(self, self.update)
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
        self._visits.changed.connect(self.update)
        self._drawing.changed.connect(self._follow_mode)
        self._pair_highlight.changed.connect(self.update)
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

    @property
    def visit_highlight(self) -> VisitHighlight | None:
        """On the node that the run has just visited, once the picture has caught up."""
        visit, frame, view = self._visits.current, self.picture.frames.latest, self.camera.viewport
        scene = self.picture.scene
        if (
            visit is None
            or frame is None
            or self.picture.collapsing.is_running
            or frame.request.scene is not scene
        ):
            return None
        old = self._visit_highlight
        if (
            old is None
            or old.visit is not visit
            or old.lettering is not frame.lettering
            or old.badges.scene is not scene
            or old.badges.viewport != view
        ):
            shown = self._views.holding(visit.move_gains.nodes)
            self._visit_highlight = (
                VisitHighlight(visit, scene, view, shown, frame.lettering) if len(shown) else None
            )
        return self._visit_highlight

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, viewport = self._look.theme, self.camera.viewport
        with QPainter(self) as painter:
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
            elif self.hovered is not None and self._drawing.is_on:
                paint_handle(painter, self._context, self.hovered)
            elif self.hovered is not None and not self._document.is_guided:
                self._paint_hover(painter, self.hovered)
            elif (pair := self._pair_highlight.pair) is not None and not self.picture.collapsing.is_running:
                first, second = map(self._document.on_show.in_whole, (pair.first, pair.second))
                ends = self._views.holding(first), self._views.holding(second)
                scene, lettering = self.picture.scene, self.picture.lettering
                overlay.paint_pair(painter, scene, viewport, ends, lettering, is_loose=pair.is_loose)
            elif (visit_highlight := self.visit_highlight) is not None:
                visit_highlight.paint(painter)
            self.edges.paint_tag(painter)
            idle_hint = DRAWING_HINT if self._drawing.is_on else self._hint
            if hint := idle_hint if self.gesture is None else self.gesture.hint:
                # A hint is for whoever holds the pointer, so it does not grow for the back row.
                painter.resetTransform()
                painter.scale(times := text_size.factor, times)
                overlay.paint_hint(painter, QRectF(QPointF(), self.size().toSizeF() / times), hint, theme)

    def _paint_hover(self, painter: QPainter, node: int) -> None:
        frame, viewport = self.picture.lettered_frame, self.camera.viewport
        if frame is not None:
            frame.paint(painter, viewport, bare=True)
        # While the image is behind, its labels cannot be taken out, so none is added.
        lettering = Lettering(is_inside=True) if frame is None else frame.lettering
        overlay.paint_hover(painter, self.picture.scene, viewport, node, self._hover_easing.share, lettering)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.magnify(self.camera.magnification)

    def magnify(self, times: float) -> None:
        self.camera.resize(self.width(), self.height(), times)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._press is None and event.button() in (Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton):
            self.picture.finish_collapsing()
            node = self._nodes_at(event.position()) if event.button() == Qt.MouseButton.LeftButton else None
            if node is not None:
                self._playback.pause()
            self._press = event.position(), node, event.button()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self._press is None:
            self._hover(self._node_at(self._pointer))
            is_on_label = self._movable_label_at(self._pointer) is not None
            if self.hovered is None:
                self.setCursor(Qt.CursorShape.SizeAllCursor if is_on_label else self._idle_cursor)
            if self.hovered is None and not is_on_label:
                self.edges.hover(self._pointer)
            else:
                self.edges.leave()
            return
        least = _DRAWING_SLACK if self._drawing.is_on else _DRAG_PIXELS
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
            self._click(event.position(), node, adds=bool(event.modifiers() & Modifiers.ControlModifier))

    def _click(self, pixel: QPointF, node: Int64s | None, *, adds: bool) -> None:
        clicked = self._labelled_at(pixel) if node is None else node
        # A Ctrl-click that misses a node must not lose those that are selected.
        may_be_edge = len(clicked) == 0 and not (adds and len(self._document.selection))
        edge = self.edges.at(pixel) if may_be_edge else None
        self.edges.click(edge, adds=adds)
        self._document.select(np.setxor1d(self._document.selection, clicked) if adds else clicked)
        if node is not None and not adds:
            self.clicked.emit(node)
        elif self._drawing.is_on and may_be_edge and edge is None and not adds:
            add_node(self._context, pixel, self._region_at(pixel))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Asks for an edge's weight, or selects a region's community. On a node it is one more press."""
        if self._views.shows_communities and (members := self._nodes_at(event.position())) is not None:
            self._views.show_only(members, alone=True)
            return
        is_bare = self._node_at(event.position()) is None and self._label_at(event.position()) is None
        community = self._region_at(event.position()) if is_bare else None
        if not is_bare or event.modifiers() or event.button() != Qt.MouseButton.LeftButton:
            self.mousePressEvent(event)
        elif (edge := self.edges.at(event.position())) is not None:
            self.edges.click(edge, adds=False)
            self.edges.reweight()
        elif self._drawing.is_on:
            return  # a large graph does not show the first click's node yet
        elif community is None:
            self.mousePressEvent(event)
        else:
            self._document.select(self._document.partition.members(community))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._press is not None:
            return
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            pixel = QPointF(event.pos()) / self.camera.magnification
            node, region = self._nodes_at(pixel), self._region_at(pixel)
            if node is None and len(labelled := self._labelled_at(pixel)):
                self._document.select(labelled)
            elif node is not None and node[0] not in self._document.selection:
                self._document.select(node)
            elif (
                node is None
                and len(self._document.selection) == 0
                and (edge := self.edges.at(pixel)) is not None
            ):
                if edge[0] not in self._selected_edges.selection:
                    self.edges.click(edge, adds=False)
            elif (
                node is None
                and region is not None
                and len(self._document.selection) + len(self._selected_edges.selection) == 0
            ):
                self._document.select(self._document.partition.members(region))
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
        frame, label = self.picture.lettered_frame, self._movable_label_at(start)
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

    def _follow_drag(self) -> None:
        if isinstance(self.gesture, NodeDrag) and not self._drag.is_on:
            self._end_gesture()
        self.update()

    def _node_at(self, pixel: QPointF) -> int | None:
        """An index into the picture's nodes, which may stand for groups."""
        if self.picture.is_blank or self.picture.collapsing.is_running:
            return None
        scene, viewport = self.picture.scene, self.camera.viewport
        if self._label_at(pixel) is None:
            return (
                scene.node_at(viewport, pixel, _DRAWING_SLACK)
                if self._drawing.is_on
                else scene.node_at(viewport, pixel)
            )
        # A name in a crowd lies on specks, which would leave nowhere to take hold of it.
        node = scene.node_at(viewport, pixel, slack=0.0)
        is_speck = node is not None and scene.sizes.radii(viewport, np.array([node]))[0] < _LARGEST_SPECK
        return None if is_speck else node

    def _label_at(self, pixel: QPointF) -> Label | None:
        frame = self.picture.lettered_frame
        return None if frame is None else frame.lettering.at(pixel)

    def _movable_label_at(self, pixel: QPointF) -> Label | None:
        return self._label_at(pixel) if self.picture.scene.group_label is None else None

    def _labelled_at(self, pixel: QPointF) -> Int64s:
        """The node, or the members of the community, whose label is there."""
        if (label := self._label_at(pixel)) is None:
            return no_nodes()
        if label.community is not None:
            return self._document.partition.members(label.community)
        return self._views.members(np.array([label.node]))

    def _nodes_at(self, pixel: QPointF) -> Int64s | None:
        shown = self._node_at(pixel)
        return None if shown is None else self._views.members(np.array([shown]))

    def _region_at(self, pixel: QPointF) -> int | None:
        frame = self.picture.frame()
        return (
            None if frame is None else frame.request.scene.regions.at(self.camera.viewport.to_layout(pixel))
        )

    def _hover(self, node: int | None) -> None:
        if node == self.hovered:
            return
        if self.hovered is None:
            self._hover_easing.restart()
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
