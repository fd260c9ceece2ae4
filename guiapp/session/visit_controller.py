"""Keeping track of the visit that a run made at the cursor."""

from PySide6.QtCore import QObject, QTimer, Signal

from guiapp.model.visit import Visit
from guiapp.session.document import Document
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
        self._timer = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self._timer.timeout.connect(self._work_out)
        document.about_to_restore.connect(self._forget)
        document.partition_changed.connect(self._follow_cursor)
        playback.beat_changed.connect(self._follow_cursor)
        playback.changed.connect(self._follow_sweep)
        self._follow_cursor()

    def _forget(self) -> None:
        """Others hear of a new state first, and must not tell it with the old state's visit."""
        self.current = None

    def _follow_sweep(self) -> None:
        if self._is_sweeping != self._playback.is_sweeping:
            self._is_sweeping = not self._is_sweeping
            self._follow_cursor()

    def _follow_cursor(self) -> None:
        if policy.is_quick(self._document.graph.node_count, Cost.SORT):
            self._work_out()
        else:
            self.current = None
            self._timer.start()
            self.changed.emit()

    def _work_out(self) -> None:
        document, history = self._document, self._document.state.history
        is_told = document.score is not None and not self._playback.is_sweeping
        self.current = (
            Visit.at(history, self._playback.beat, document.partition, document.state.objective)
            if is_told
            else None
        )
        self.changed.emit()
