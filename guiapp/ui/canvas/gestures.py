"""What a press, a movement and a release of the pointer mean. One object lives for one gesture."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPolygonF

from guiapp.drawing import overlay
from guiapp.drawing.painter import paint_region
from guiapp.layout.free_spots import settled
from guiapp.model.phrases import describe_reach
from guiapp.pictures.badges import Badges
from guiapp.runtime.arrays import Float64s
from guiapp.session.undo_command import Placement
from guiapp.session.workspace import Workspace
from guiapp.ui.canvas.camera import Camera
from guiapp.ui.canvas.picture import Picture
from guiapp.ui.text_size import text_size

Modifiers = Qt.KeyboardModifier
_PUT_BACK_PIXELS, _FRAME_MILLISECONDS = 6, 16


@dataclass
class GestureContext:
    """What the gestures act on."""

    workspace: Workspace
    camera: Camera
    picture: Picture
    community_outside: Callable[[QPointF], int | None]
    """The community that another widget offers at a point beyond the canvas."""


class Gesture(Protocol):
    cursor: Qt.CursorShape

    @property
    def hint(self) -> str: ...
    def move(self, pointer: QPointF, modifiers: Modifiers) -> None: ...
    def release(self) -> None: ...
    def paint(self, painter: QPainter) -> None: ...


class Pan:
    cursor, hint = Qt.CursorShape.ClosedHandCursor, ""

    def __init__(self, context: GestureContext, start: QPointF) -> None:
        self._camera, self._last = context.camera, start

    def move(self, pointer: QPointF, modifiers: Modifiers) -> None:
        self._camera.pan(pointer - self._last)
        self._last = pointer

    def release(self) -> None:
        """The view is already where it should be."""

    def paint(self, painter: QPainter) -> None:
        """The moving picture is its own feedback."""


class Lasso:
    cursor, hint = Qt.CursorShape.CrossCursor, "Draw around the nodes to select  ·  Esc: cancel"

    def __init__(self, context: GestureContext, start: QPointF) -> None:
        self._context, self._outline = context, QPolygonF([start])

    def move(self, pointer: QPointF, modifiers: Modifiers) -> None:
        self._outline.append(pointer)

    def release(self) -> None:
        """Adds to the selection. Looking nodes up in a filled mask is quick for any number of them."""
        document, viewport = self._context.workspace.document, self._context.camera.viewport
        mask = QImage(int(viewport.width), int(viewport.height), QImage.Format.Format_Grayscale8)
        mask.fill(0)
        with QPainter(mask) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(Qt.GlobalColor.white)
            painter.drawPolygon(self._outline, Qt.FillRule.WindingFill)
        filled = np.frombuffer(mask.constBits(), np.uint8).reshape(mask.height(), -1)
        views = self._context.workspace.views
        xs, ys = viewport.to_pixels(views.positions).T
        nodes = np.flatnonzero((xs >= 0) & (xs < mask.width()) & (ys >= 0) & (ys < mask.height()))
        caught = nodes[filled[ys[nodes].astype(int), xs[nodes].astype(int)] > 0]
        document.select(np.append(document.selection, views.members(caught)))

    def paint(self, painter: QPainter) -> None:
        overlay.paint_lasso(painter, self._outline, self._context.picture.scene.theme)


class NodeDrag:
    """Dragging the selected nodes."""

    cursor = Qt.CursorShape.ClosedHandCursor

    def __init__(self, context: GestureContext, start: QPointF) -> None:
        self._context, self._drag = context, context.workspace.drag
        self._start = context.camera.viewport.to_layout(start)
        self._pointer = start
        self._only_moves = False
        self.badges: Badges | None = None
        self._drag.begin(context.workspace.document.selection)

    @property
    def hint(self) -> str:
        document, where = self._context.workspace.document, ""
        if (slices := document.graph.slices) is not None:
            now, other = (
                describe_reach(slices, onwards=document.moves_onwards == each) for each in (True, False)
            )
            where = f" {now}  ·  A: {other}"
        return f"Drop on a colour to join it{where}  ·  Shift: only move  ·  Esc: cancel"

    def move(self, pointer: QPointF, modifiers: Modifiers) -> None:
        self._pointer, self._only_moves = pointer, bool(modifiers & Modifiers.ShiftModifier)
        self._drag.aim(None if self._only_moves else self._community_at(pointer))

    def release(self) -> None:
        # A drop on the list or on "New community" says nothing about where the nodes should stand.
        badges, move_gains = self._current_badges(), self._drag.move_gains
        on_button = move_gains is not None and self._drag.target == move_gains.new_community
        on_badge = (
            badges is not None
            and self._drag.target is not None
            and badges.at(self._pointer) == self._drag.target
        )
        in_view = self._context.camera.viewport.rect.contains(self._pointer)
        workspace = self._context.workspace
        are_groups = workspace.views.collapsed is not None
        group_joins = are_groups and self._drag.target is not None
        if move_gains is None or not in_view or on_button or on_badge or group_joins:
            self._drag.drop(None)
            return
        nodes, is_exact = self._drag.held, self._only_moves or are_groups
        offset = self._offset if is_exact else self._settled_offsets()
        if workspace.views.shift(nodes, offset):
            self._drag.drop(None)
            return
        released = Placement(nodes, workspace.document.positions[nodes] + self._offset)
        # Halfway through a layout, a node has no place to go back to.
        self._drag.drop(offset, for_good=is_exact or workspace.layouts.is_running)
        self._context.picture.glide_from(released)

    def paint(self, painter: QPainter) -> None:
        scene, viewport, target = (
            self._context.picture.scene,
            self._context.camera.viewport,
            self._drag.target,
        )
        badges = None if self._only_moves else self._current_badges()
        if badges is not None:
            if target is not None and target in (paths := badges.scene.regions.paths):
                paint_region(
                    painter, viewport, paths[target], scene.styles.own_colour(target), 1.0, highlighted=True
                )
            if badges.follow(self._pointer, target):
                QTimer.singleShot(
                    _FRAME_MILLISECONDS, self._context.picture, self._context.picture.changed.emit
                )
        # Over the list, the nodes wait at the canvas's edge, where they can still be seen.
        x, y = np.clip(
            (self._pointer.x(), self._pointer.y()), 14, (viewport.width - 14, viewport.height - 14)
        )
        overlay.paint_dragged(
            painter, scene, viewport, self._offset_at(QPointF(x, y)), target, self._context.picture.lettering
        )
        if badges is not None:
            badges.paint(painter, target)

    @property
    def _offset(self) -> Float64s:
        return self._offset_at(self._pointer)

    def _settled_offsets(self) -> Float64s:
        """For each dragged node, to a spot where it hides no other, nor one that goes back."""
        scene, viewport = self._context.picture.scene, self._context.camera.viewport
        points, membership = scene.positions.copy(), scene.partition.membership
        points[scene.dragged] += self._offset
        target = membership[scene.dragged[0]] if self._drag.target is None else self._drag.target
        radii = scene.sizes.radii(viewport) / viewport.scale
        is_friend, workspace = membership == target, self._context.workspace
        if workspace.views.active_view is None:
            away = workspace.document.on_show.state.shown_drops.away(scene.positions, besides=scene.dragged)
            points, radii = np.concatenate([points, away.origins]), np.append(radii, radii[away.nodes])
            is_friend = np.append(is_friend, np.ones(len(away), bool))
        return settled(points, radii, scene.dragged, is_friend) - scene.positions[scene.dragged]

    def _offset_at(self, pointer: QPointF) -> Float64s:
        offset = self._context.camera.viewport.to_layout(pointer) - self._start
        return np.array([offset.x(), offset.y()])

    def _community_at(self, pointer: QPointF) -> int | None:
        viewport, scene, badges = (
            self._context.camera.viewport,
            self._context.picture.scene,
            self._current_badges(),
        )
        if not viewport.rect.contains(pointer):
            return self._context.community_outside(pointer)
        if badges is not None and badges.new_community_box.contains(pointer):
            return badges.gains.new_community
        if (node := scene.node_at(viewport, pointer, slack=0.0)) is not None:
            return int(scene.partition.membership[node])
        # Without its dragged node the place may lie in another region, yet putting it back is no edit.
        if badges is None or np.hypot(*self._offset) * viewport.scale < _PUT_BACK_PIXELS:
            return None
        if (community := badges.at(pointer)) is not None:
            return community
        return badges.scene.regions.at(viewport.to_layout(pointer))

    def _current_badges(self) -> Badges | None:
        """Regions come from the frame on screen, so that what is painted is what is hit."""
        frame, move_gains, viewport = (
            self._context.picture.frame(),
            self._drag.move_gains,
            self._context.camera.viewport,
        )
        if (
            frame is None
            or move_gains is None
            or frame.request.scene.partition is not self._context.picture.scene.partition
        ):
            return None
        scene = frame.request.scene
        old = self.badges
        if old is None or old.viewport != viewport or old.scene is not scene or old.gains is not move_gains:
            self.badges = Badges(move_gains, scene, viewport, frame.lettering)
            self.badges.keep_clear(self._hint_box)
        return self.badges

    @property
    def _hint_box(self) -> QRectF:
        """In the viewport's pixels. A hint grows with the text size, but not with the magnification."""
        camera = self._context.camera
        times = text_size.factor / camera.magnification
        box = overlay.hint_box(QRectF(QPointF(), camera.viewport.rect.size() / times), self.hint)
        return QRectF(box.topLeft() * times, box.size() * times)
