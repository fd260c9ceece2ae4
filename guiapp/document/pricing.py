"""Keeping the curve of Q true when the weights or the direction change."""

from PySide6.QtCore import QObject, Signal

from guiapp.communities.louvain import rescore
from guiapp.document.document import Document
from guiapp.document.history import Edit, History
from guiapp.document.jobs import Jobs
from guiapp.graph.network import Network
from guiapp.runtime.work import Job, Progress

_JOB = "curve"


class Pricer(QObject):
    priced = Signal()

    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document)
        self._document, self._jobs = document, jobs
        document.state_changed.connect(self._follow_state)
        self._follow_state()

    def _follow_state(self) -> None:
        history, network = self._document.state.history, self._document.state.network
        self._jobs.cancel(_JOB)
        if any(run.priced_on(network) is None for run in history.runs):
            self._jobs.start(_JOB, price(history, network), lambda _: self.priced.emit())


def price(history: History, network: Network) -> Job[None]:
    """Fill the caches that `history.curve` reads."""
    for chapter, end in zip(history.chapters, history.bounds[1:].tolist(), strict=True):
        yield Progress("Redrawing the curve")
        if isinstance(chapter, Edit):
            history.terms_at(end, network)
        elif chapter.priced_on(network) is None:
            chapter.rescored[network] = yield from rescore(chapter.trace, network)
