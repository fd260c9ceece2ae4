"""The canvas's picture: keeping an image of the document up to date, and showing it in any view."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEasingCurve, QObject, QTimer, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from guiapp.drawing.appearance import MOST_EDGE_OPACITY
from guiapp.drawing.close_view import zoomed_into
from guiapp.drawing.lettering import Lettering
from guiapp.drawing.scene import Scene
from guiapp.graph.graph import no_nodes
from guiapp.pictures.collapsed_view import CollapsedView, between
from guiapp.session.undo_command import Placement
from guiapp.session.worker_policy import Cost, policy
from guiapp.session.workspace import Workspace
from guiapp.ui.canvas.camera import Camera
from guiapp.ui.canvas.easing import EASE_MILLISECONDS, Easing
from guiapp.ui.canvas.frames import Frame, FrameRenderer, FrameRequest, is_small
from guiapp.ui.canvas.nearby_slices import NearbySlices
from guiapp.ui.look import Look

_COLLAPSE_MILLISECONDS, _SLICE_MILLISECONDS, _REST_MILLISECONDS = 750, 400, 150


class Picture(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace, look: Look, camera: Camera, widget: QWidget) -> None:
        super().__init__(widget)
        self._workspace, self.look, self.camera, self._widget = workspace, look, camera, widget
        self.frames = FrameRenderer(self)
        self.nearby_slices = NearbySlices(workspace, self.frames)
        self._scene: Scene | None = None
        self._was_moving = self._has_part = self._is_another_slice = False
        self._edge_strength = 1.0
        self._shown: Frame | None = None
        self._fading: Frame | None = None
        self._fade = Easing(self, self.changed.emit)
        self._collapsed = self._collapsing_from = workspace.views.collapsed
        self.collapsing = Easing(self, self._step_motion)
        self.collapsing.setDuration(_COLLAPSE_MILLISECONDS)
        self.collapsing.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self.collapsing.finished.connect(self.invalidate)
        self._gliding_from: Placement | None = None
        self.gliding = Easing(self, self._step_motion)
        self.gliding.finished.connect(self.invalidate)
        workspace.views.changed.connect(self._follow_view)
        workspace.views.jobs.failed.connect(workspace.jobs.failed)
        document = workspace.document
        document.nodes_changed.connect(self._forget)
        document.about_to_restore.connect(self.gliding.stop)
        document.on_show.nodes_changed.connect(self._follow_slice)
        document.followed_colours.connect(self.glide_from)
        for signal in (
            document.partition_changed,
            document.positions_changed,
            document.selection_changed,
            document.emphasis_changed,
            look.changed,
        ):
            signal.connect(self.invalidate)
        workspace.drag.changed.connect(self._follow_drag)
        workspace.jobs.changed.connect(self._follow_layout)
        self.frames.arrived.connect(self.changed)
        self.frames.jobs.failed.connect(workspace.jobs.failed)
        camera.changed.connect(self.changed)
        self.resting = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self.resting.timeout.connect(self._follow_zoom)
        for signal in (camera.changed, workspace.views.changed, document.state_changed):
            signal.connect(self.resting.start)

    @property
    def scene(self) -> Scene:
        """The document as it is now. The image of a large graph may be a moment behind."""
        if self._scene is None:
            views, drag, shown = self._workspace.views, self._workspace.drag, self._workspace.document.on_show
            nodes = replace(
                views.nodes_scene(self.look.theme),
                with_regions=self._workspace.document.state.appearance.regions and not self._is_moving,
                dragged=shown.among(drag.held) if drag.is_on else no_nodes(),
            )
            if self._edge_strength != 1:
                opacity = min(nodes.appearance.edge_opacity * self._edge_strength, MOST_EDGE_OPACITY)
                nodes = replace(nodes, appearance=replace(nodes.appearance, edge_opacity=opacity))
            self._was_moving = self._is_moving
            if self.gliding.is_running and (start := self._gliding_from) is not None:
                positions = nodes.positions.copy()
                moving = shown.among(np.asarray(start.nodes))
                positions[moving] += (1 - self.gliding.share) * (start.points - positions[moving])
                nodes = replace(nodes, positions=positions)
            if self.collapsing.is_running:
                self._scene = between(nodes, self._collapsing_from, views.collapsed, self.collapsing.share)
            else:
                self._scene = views.picture(nodes)
        return self._scene

    @property
    def is_blank(self) -> bool:
        """A large graph is not worth drawing before its layout has begun."""
        document = self._workspace.document
        return not document.is_placed and not is_small(document.graph)

    def frame(self) -> Frame | None:
        """The newest image, after asking for one of the present scene."""
        if not self.is_blank:
            ratio = self._widget.devicePixelRatioF() * self.camera.magnification
            wanted = FrameRequest(self.scene, self.camera.viewport, ratio, self._is_moving)
            if (ready := self.nearby_slices.frame_for(wanted)) is None:
                self.frames.request(wanted)
            else:
                self._scene = ready.request.scene
                self.frames.adopt(ready)
        return self.frames.latest

    @property
    def lettering(self) -> Lettering:
        return Lettering() if self.frames.latest is None else self.frames.latest.lettering

    @property
    def lettered_frame(self) -> Frame | None:
        """The newest image, if its labels stand where the view has their nodes."""
        frame = self.frames.latest
        if frame is None or frame.request.viewport != self.camera.viewport:
            return None
        return frame if frame.request.scene.positions is self.scene.positions else None

    def invalidate(self) -> None:
        self._scene = None
        self.changed.emit()

    def strengthen_edges(self, times: float) -> None:
        """A projector washes out faint lines."""
        self._edge_strength = times
        self.invalidate()

    def glide_from(self, start: Placement) -> None:
        """Ease some nodes into the places that they have, if pictures come fast enough to show it."""
        document = self._workspace.document
        is_quick = policy.is_quick(document.graph.edge_count + document.graph.node_count, Cost.TEXT)
        if is_quick and not np.allclose(start.points, document.positions[start.nodes], atol=0):
            self._gliding_from = start
            self.gliding.restart()
            self.invalidate()

    def finish_collapsing(self) -> None:
        for motion in (self.collapsing, self.gliding):
            if motion.is_running:
                motion.stop()
                self.invalidate()

    def paint(self, painter: QPainter) -> bool:
        """Returns False if there is nothing to show yet."""
        frame, viewport = self.frame(), self.camera.viewport
        if frame is None:
            return False
        if frame is not self._shown:
            self._begin_fade(frame)
        if self.camera.follows and frame.request.scene.sizes.extent != self.scene.sizes.extent:
            # The view has moved on with the layout, and this image was fitted to an earlier one.
            viewport = replace(frame.request.viewport, width=viewport.width, height=viewport.height)
        if self._fading is not None and self._fade.is_running:
            self._fading.paint(painter, viewport)
            painter.setOpacity(self._fade.share)
        frame.paint(painter, viewport)
        painter.setOpacity(1.0)
        return True

    @property
    def _is_moving(self) -> bool:
        workspace = self._workspace
        return workspace.layouts.is_running and not (
            workspace.drag.is_on or is_small(workspace.document.graph)
        )

    def _begin_fade(self, frame: Frame) -> None:
        """Colours and slices ease in. Movement does not, nor do changes that come faster than the easing."""
        before, self._shown = self._shown, frame
        stands_still = before is not None and (
            before.request.viewport == frame.request.viewport
            and before.request.scene.positions is frame.request.scene.positions
            and len(before.request.scene.dragged) == len(frame.request.scene.dragged)
        )
        is_another_slice = self._is_another_slice and frame.request.scene.graph is self.scene.graph
        self._is_another_slice &= not is_another_slice
        if (stands_still or is_another_slice) and not self._fade.is_running:
            self._fading = before
            self._fade.setDuration(_SLICE_MILLISECONDS if is_another_slice else EASE_MILLISECONDS)
            self._fade.restart()
        else:
            self._fading = None

    def _step_motion(self) -> None:
        """No faster than the pictures can be drawn."""
        if not self.frames.is_drafting:
            self.invalidate()

    def _follow_view(self) -> None:
        before, after = self._collapsed, self._workspace.views.collapsed
        self._collapsed, network = after, self._workspace.document.on_show.partition.network
        has_part, self._has_part = self._has_part, self._workspace.views.part is not None
        if has_part or self._has_part:
            self.collapsing.stop()
        elif _count(before) != _count(after) and (before is None or before.groups.source is network):
            self._collapsing_from = before
            self.collapsing.setDuration(
                round(_COLLAPSE_MILLISECONDS / max(self._workspace.playback.speed, 1))
            )
            self.collapsing.restart()
        elif before is not after:
            self.collapsing.stop()
        self.invalidate()

    def _follow_zoom(self) -> None:
        workspace = self._workspace
        if not workspace.document.styles.greys.any():
            return
        whole = workspace.document.on_show.scene(self.look.theme)
        workspace.document.set_zoomed_into(zoomed_into(whole, self.scene, self.camera.viewport))

    def _follow_drag(self) -> None:
        if self._scene is not None and self._workspace.drag.is_on != bool(len(self._scene.dragged)):
            self.invalidate()

    def _follow_layout(self) -> None:
        if self._scene is not None and self._was_moving != self._is_moving:
            self.invalidate()

    def _follow_slice(self) -> None:
        self._is_another_slice = self._workspace.document.on_show.slices is not None
        self.gliding.stop()
        self.collapsing.stop()
        self.invalidate()

    def _forget(self) -> None:
        # After an edit, the last image stands in until the next is ready.
        if self._workspace.document.carried is None:
            self.frames.clear()
        self.gliding.stop()
        self.collapsing.stop()
        self._collapsed = self._collapsing_from = None
        self._scene = self._shown = self._fading = None


def _count(collapsed: CollapsedView | None) -> int:
    return -1 if collapsed is None else len(collapsed.positions)
