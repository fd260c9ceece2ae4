"""Moving the cursor. On a large graph a worker scores each position, and the newest wish wins."""

from PySide6.QtCore import QObject

from guiapp.document.document import Document
from guiapp.document.drag import Drag
from guiapp.document.jobs import Jobs
from guiapp.document.state import State
from guiapp.graph.partition import Partition
from guiapp.runtime.work import Job, Progress

_JOB = "seek"
_EDGES_WORTH_A_WORKER = 100_000


class Seeker(QObject):
    def __init__(self, document: Document, drag: Drag) -> None:
        super().__init__(document)
        self._document, self._jobs = document, Jobs(self)
        self._wanted: int | None = None
        for signal in (document.about_to_restore, drag.changed):
            signal.connect(self._give_up)

    @property
    def position(self) -> int:
        """Where the cursor is, or is about to be."""
        return self._document.cursor if self._wanted is None else self._wanted

    def go(self, position: int) -> None:
        document = self._document
        position = min(max(position, 0), document.state.history.end)
        if document.graph.edge_count < _EDGES_WORTH_A_WORKER:
            document.seek(position)
        elif position != self.position:
            self._wanted = position
            if not self._jobs.running:
                self._start(position)

    def _start(self, position: int) -> None:
        def show(partition: Partition) -> None:
            if self._wanted in (position, None):
                self._wanted = None
            else:
                self._start(self._wanted)
            self._document.seek(position, partition)

        self._jobs.start(_JOB, _score(self._document.state, position), show)

    def _give_up(self) -> None:
        self._wanted = None
        self._jobs.cancel_all()


def _score(state: State, position: int) -> Job[Partition]:
    yield Progress("Seeking")
    partition = Partition.of(state.network, state.history.membership_at(position))
    partition.communities, partition.terms  # noqa: B018 (cached here, off the GUI thread)
    return partition
