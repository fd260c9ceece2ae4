"""Keeping the attributes and measures that the picture shows up to date, on a worker."""

from PySide6.QtCore import QObject, Signal

from guiapp.drawing.encodings import NO_ENCODINGS, Encodings
from guiapp.pictures.encoded import encodings_of, measures_drawn
from guiapp.session.document_view import DocumentView
from guiapp.session.job_runner import JobRunner
from guiapp.session.latest_job import LatestJob
from guiapp.session.worker_policy import Cost, policy

_JOB = "encodings"


class EncodingController(QObject):
    changed = Signal()

    def __init__(self, document: DocumentView, jobs: JobRunner) -> None:
        """`jobs` are those that the status bar shows, where a slow measure can be followed and cancelled."""
        super().__init__(document)
        self._document, self._shown_jobs = document, jobs
        self.current = NO_ENCODINGS
        """On a large graph they may be a moment behind."""
        self._latest = LatestJob[Encodings](self, self._receive, jobs.failed.emit)
        self._asked: tuple[object, ...] = ()
        self._partition: object = None
        document.nodes_changed.connect(self._forget)
        document.state_changed.connect(self._follow)
        document.partition_changed.connect(self._follow)
        self._follow()

    @property
    def is_busy(self) -> bool:
        return self._latest.is_busy or _JOB in self._shown_jobs.running

    def _follow(self) -> None:
        document = self._document
        state, partition, look = document.state, document.partition, document.state.appearance
        measures = measures_drawn(state)
        columns = (look.colour_by, look.colour_column), (look.shape_by, look.shape_column)
        names = [name if source == "attribute" else None for source, name in columns]
        if not measures and names == [None, None]:
            if self._asked:
                self._forget()
                self.changed.emit()
            return
        asked = (state.network, state.graph, state.attribute_kinds, look.colour_by, look.node_palette)
        is_same = (*asked, names, measures) == self._asked
        if is_same and (partition is self._partition or not any(each.by_partition for each in measures)):
            return
        self._asked, self._partition = (*asked, names, measures), partition
        job = encodings_of(state, partition)
        if any(each.is_slow and each.known(partition) is None for each in measures):
            self._latest.cancel()
            self._shown_jobs.start(_JOB, job, self._receive)
            return
        self._shown_jobs.cancel(_JOB)
        if not is_same:
            self._latest.cancel()
        items = state.graph.edge_count + state.whole.node_count
        self._latest.ask(job, inline=policy.is_quick(items, Cost.TEXT))

    def _receive(self, encodings: Encodings) -> None:
        self.current = encodings
        self.changed.emit()

    def _forget(self) -> None:
        self._latest.cancel()
        self._shown_jobs.cancel(_JOB)
        self._asked, self._partition, self.current = (), None, NO_ENCODINGS
