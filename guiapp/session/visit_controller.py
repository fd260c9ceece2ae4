"""Keeping track of the visit that a run made at the cursor."""

from PySide6.QtCore import QObject, QTimer, Signal

from guiapp.model.visit import Visit
from guiapp.session.document import Document
from guiapp.session.worker_policy import Cost, policy

# On a larger graph, the working waits until the cursor has come to rest.
_REST_MILLISECONDS = 150


class VisitController(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.current: Visit | None = None
        self._timer = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self._timer.timeout.connect(self._work_out)
        document.partition_changed.connect(self._follow_cursor)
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
        # The end of a run is its result, which should stand clear of any working.
        is_told = document.cursor < history.end and document.score is not None
        self.current = (
            Visit.at(history, document.cursor, document.partition, document.state.objective)
            if is_told
            else None
        )
        self.changed.emit()
