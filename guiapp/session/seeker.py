"""Moving the cursor. On a large graph a worker scores each position, and the newest wish wins."""

from PySide6.QtCore import QObject, Signal

from guiapp.graph.partition import Partition
from guiapp.model.state import State
from guiapp.runtime.work import Job, Progress
from guiapp.session.document import Document
from guiapp.session.drag import Drag
from guiapp.session.latest_job import LatestJob
from guiapp.session.loaded_document import prepare_score
from guiapp.session.worker_policy import Cost, policy


class Seeker(QObject):
    stayed = Signal()
    """A search led to where the cursor was, so the document says nothing."""

    def __init__(self, document: Document, drag: Drag) -> None:
        super().__init__(document)
        self._document, self._wanted = document, 0
        self._latest = LatestJob(self, self._show)
        for signal in (document.about_to_restore, drag.changed):
            signal.connect(self._give_up)

    @property
    def is_busy(self) -> bool:
        return self._latest.is_busy

    @property
    def position(self) -> int:
        """Where the cursor is, or is about to be."""
        return self._wanted if self.is_busy else self._document.cursor

    def go(self, position: int) -> None:
        document = self._document
        position = min(max(position, 0), document.state.history.end)
        if position != self.position:
            self._wanted = position
            self._latest.ask(
                _score(document.state, position), inline=policy.is_quick(document.graph.edge_count, Cost.SCAN)
            )

    def _show(self, scored: tuple[int, Partition]) -> None:
        if scored[0] == self._document.cursor:
            self.stayed.emit()
        else:
            self._document.seek(*scored)

    def _give_up(self) -> None:
        self._latest.cancel()


def _score(state: State, position: int) -> Job[tuple[int, Partition]]:
    yield Progress("Seeking")
    partition = Partition.of(state.network, state.history.membership_at(position))
    partition.communities  # noqa: B018 (cached here, off the GUI thread)
    prepare_score(state, partition)
    state.styles_at(position).prepare_names()
    return position, partition
