"""A result that follows the partition on show, worked out on a worker while some widget shows it."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer, Signal

from guiapp.runtime.work import Job
from guiapp.session.latest_job import LatestJob
from guiapp.session.workspace import Workspace

_PAUSE_MILLISECONDS = 40


class LiveResult[Result](QObject):
    """It does nothing during a drag. `result` may lag behind an edit, but is always of the present nodes."""

    changed = Signal()

    def __init__(
        self, workspace: Workspace, make_job: Callable[[], Job[Result]], *, across_slices: bool = False
    ) -> None:
        super().__init__(workspace)
        self._drag, self._make_job = workspace.drag, make_job
        self.result: Result | None = None
        self.has_answered = False
        self._is_stale = True
        self._viewers: set[QObject] = set()
        self._job = LatestJob(self, self._deliver, workspace.jobs.failed.emit)
        self._timer = QTimer(self, interval=_PAUSE_MILLISECONDS, singleShot=True)
        self._timer.timeout.connect(self._start)
        document = workspace.document if across_slices else workspace.document.on_show
        document.nodes_changed.connect(self._forget)
        document.partition_changed.connect(self.ask)
        self._drag.changed.connect(self._suspend)
        self._drag.ended.connect(self._timer.start)

    @property
    def is_current(self) -> bool:
        return not (self._is_stale or self._job.is_busy)

    def serve(self, widget: QObject) -> None:
        widget.installEventFilter(self)

    def ask(self) -> None:
        self._is_stale = True
        if not self._timer.isActive():
            self._timer.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._viewers.add(watched)
            self._timer.start()
        elif event.type() == QEvent.Type.Hide:
            self._viewers.discard(watched)
            self._suspend()
        return False

    def _start(self) -> None:
        if self._is_stale and self._viewers and not self._drag.is_on:
            self._is_stale = False
            self._job.ask(self._make_job())

    def _suspend(self) -> None:
        if self._job.is_busy and (self._drag.is_on or not self._viewers):
            self._job.cancel()
            self._is_stale = True

    def _forget(self) -> None:
        self._job.cancel()
        self.result, self.has_answered = None, False
        self.changed.emit()

    def _deliver(self, result: Result) -> None:
        self.result, self.has_answered = result, True
        self.changed.emit()
