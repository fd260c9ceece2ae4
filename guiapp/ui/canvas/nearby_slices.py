"""Images of the slices before and after the one on show, drawn ahead so that a step to either is instant."""

from dataclasses import fields, replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer

from guiapp.drawing.encodings import NO_ENCODINGS
from guiapp.drawing.palette import Styles
from guiapp.drawing.scene import Scene
from guiapp.drawing.sizes import Sizes
from guiapp.session.job_runner import JobRunner
from guiapp.session.worker_policy import Cost, policy
from guiapp.session.workspace import Workspace
from guiapp.ui.canvas.frames import Frame, FrameRenderer, FrameRequest, is_small, render

_JOB, _REST_MILLISECONDS = "nearby slice", 100


class NearbySlices(QObject):
    def __init__(self, workspace: Workspace, frames: FrameRenderer) -> None:
        super().__init__(frames)
        self._workspace, self._frames = workspace, frames
        self._ready: list[Frame] = []
        self._waiting: list[FrameRequest] = []
        self._asked: FrameRequest | None = None
        self._jobs = JobRunner(self)
        self._resting = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self._resting.timeout.connect(self._look_ahead)
        workspace.document.nodes_changed.connect(self._forget)

    @property
    def is_busy(self) -> bool:
        return self._resting.isActive() or bool(self._jobs.running)

    def frame_for(self, wanted: FrameRequest) -> Frame | None:
        """One that is ready, if it shows just the same. Any new request puts off the drawing of others."""
        if wanted == self._asked or self._workspace.document.on_show.slices is None:
            return None
        found = self._find(wanted)
        self._asked = wanted if found is None else found.request
        self._jobs.cancel_all()
        self._resting.start()
        return found

    def _find(self, wanted: FrameRequest) -> Frame | None:
        return next((each for each in self._ready if _is_same(each.request, wanted)), None)

    def _look_ahead(self) -> None:
        workspace, latest = self._workspace, self._frames.latest
        if latest is None or workspace.drag.is_on or workspace.jobs.running:
            return
        if not self._frames.is_current:
            self._resting.start()
            return
        wanted = self._requests_beside(latest.request)
        found = [self._find(each) for each in wanted]
        self._ready = [each for each in (latest, *found) if each is not None]
        self._waiting = [request for request, frame in zip(wanted, found, strict=True) if frame is None]
        self._draw_waiting()

    def _draw_waiting(self) -> None:
        if self._waiting:
            job = render(self._waiting.pop(0), draft=False)
            self._jobs.start(_JOB, job, self._receive, failed=self._workspace.jobs.failed.emit)

    def _receive(self, frame: Frame) -> None:
        self._ready.append(frame)
        self._draw_waiting()

    def _requests_beside(self, shown: FrameRequest) -> list[FrameRequest]:
        """None inside a view or with encodings, since those are worked out only for the slice on show."""
        document, views = self._workspace.document, self._workspace.views
        slices, here, look = document.on_show.slices, document.on_show.index, shown.scene.appearance
        if slices is None or views.active_view is not None or views.encodings.current is not NO_ENCODINGS:
            return []
        if not policy.is_quick(shown.scene.graph.edge_count, Cost.SCAN):
            return []
        scenes = (
            document.on_show.scene_of_slice(
                each, document.slice_selection.copies_in(slices, each), shown.scene.theme
            )
            for each in (here + 1, here - 1)
            if 0 <= each < len(slices)
        )
        return [
            replace(shown, scene=replace(each, appearance=look))
            for each in scenes
            if not is_small(each.graph)
        ]

    def _forget(self) -> None:
        self._jobs.cancel_all()
        self._ready, self._waiting, self._asked = [], [], None


def _is_same(one: Any, other: Any) -> bool:
    """What is made anew for each scene goes by its fields. Graphs and partitions go by identity."""
    if one is other:
        return True
    if type(one) is not type(other):
        return False
    if isinstance(one, FrameRequest | Scene | Sizes | Styles):
        return all(_is_same(getattr(one, each.name), getattr(other, each.name)) for each in fields(one))
    return bool(np.array_equal(one, other) if isinstance(one, np.ndarray) else one == other)
