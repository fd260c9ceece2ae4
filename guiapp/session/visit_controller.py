"""Keeping track of the visit that a run made at the cursor."""

from PySide6.QtCore import QObject, QTimer, Signal

from guiapp.graph.partition import Partition
from guiapp.model.beats import Beat
from guiapp.model.state import State
from guiapp.model.visit import Visit
from guiapp.runtime.work import Job, Progress
from guiapp.session.document import Document
from guiapp.session.latest_job import LatestJob
from guiapp.session.playback import Playback
from guiapp.session.worker_policy import Cost, policy

# On a larger graph, the working waits until the cursor has come to rest.
_REST_MILLISECONDS = 150


class VisitController(QObject):
    changed = Signal()

    def __init__(self, document: Document, playback: Playback) -> None:
        super().__init__(document)
        self._document, self._playback = document, playback
        self.current: Visit | None = None
        self._is_sweeping = False
        self._latest = LatestJob(self, self._show)
        self._timer = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self._timer.timeout.connect(self._work_out)
        document.about_to_restore.connect(self._forget)
        document.partition_changed.connect(self._follow_cursor)
        playback.beat_changed.connect(self._follow_cursor)
        playback.changed.connect(self._follow_sweep)
        self._follow_cursor()

    def _forget(self) -> None:
        """Others hear of a new state first, and must not tell it with the old state's visit."""
        self._latest.cancel()
        self.current = None

    def _follow_sweep(self) -> None:
        if self._is_sweeping != self._playback.is_sweeping:
            self._is_sweeping = not self._is_sweeping
            self._follow_cursor()

    def _follow_cursor(self) -> None:
        self._latest.cancel()
        if policy.is_quick(self._document.graph.node_count, Cost.SORT):
            self._work_out(inline=True)
        else:
            self._timer.start()
            self._show(None)

    def _work_out(self, *, inline: bool = False) -> None:
        document, playback = self._document, self._playback
        if document.score is None or playback.is_sweeping or playback.is_scrubbing:
            self._show(None)
        else:
            self._latest.ask(_visit(document.state, playback.beat, document.partition), inline=inline)

    def _show(self, visit: Visit | None) -> None:
        self.current = visit
        self.changed.emit()


def _visit(state: State, beat: Beat, partition: Partition) -> Job[Visit | None]:
    yield Progress("Working out the move")
    return Visit.at(state.history, beat, partition, state.objective)
