"""Running Louvain on a worker and bringing its result into the document."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from guiapp.communities.louvain import louvain, rescore
from guiapp.communities.matching import match_by_overlap
from guiapp.communities.trace import Trace
from guiapp.document.document import Document
from guiapp.document.drag import Drag
from guiapp.document.history import History, Run
from guiapp.document.jobs import Jobs
from guiapp.document.playback import Playback
from guiapp.document.state import State
from guiapp.runtime.work import Job

JOB, CURVE_JOB = "louvain", "curve"


class Detector(QObject):
    curve_changed = Signal()
    abandoned = Signal()
    """A run was dropped because the user changed what it was based on."""

    def __init__(self, document: Document, jobs: Jobs, drag: Drag, playback: Playback) -> None:
        super().__init__(document)
        self._document, self._jobs, self._drag, self._playback = document, jobs, drag, playback
        self._based_on: State | None = None
        self._waiting: History | None = None
        self._watch = False
        self.streaming: History | None = None
        """The run so far, while the worker is on it."""
        drag.ended.connect(self._land)
        document.opened.connect(self.stop)
        document.state_changed.connect(self._follow_state)

    def run(self, *, watch: bool, seed: int | None = None) -> None:
        """With `watch`, the run plays from its start as soon as its end, and so its colours, are known."""
        self.stop()
        self._playback.pause()
        state = self._based_on = self._document.state
        self._watch = watch
        job = _detect(state, state.seed if seed is None else seed)
        self._jobs.start(JOB, job, self._arrive, watch=self._stream, failed=self._fail)

    def stop(self) -> None:
        self._jobs.cancel(JOB)
        self._based_on = self._waiting = self.streaming = None
        self.curve_changed.emit()

    def _stream(self, trace: Trace) -> None:
        self.streaming = History(
            "", trace.first_numbers, Run(trace, self._document.state.scoring, 0), len(trace)
        )
        self.curve_changed.emit()

    def _fail(self, error: Exception) -> None:
        self.stop()
        self._jobs.failed.emit(error)

    def _arrive(self, history: History) -> None:
        self._waiting = history
        if not self._drag.is_on:
            self._land()

    def _land(self) -> None:
        history, document = self._waiting, self._document
        if history is None or history.run is None:
            return
        self._based_on = self._waiting = self.streaming = None
        document.commit("Run Louvain", replace(document.state, history=history, seed=history.run.seed))
        if self._watch:
            self._playback.play()

    def _follow_state(self) -> None:
        state, basis = self._document.state, self._based_on
        if basis is not None and not (
            state.history is basis.history and state.graph is basis.graph and state.scoring == basis.scoring
        ):
            self.stop()
            self.abandoned.emit()
        run, network = state.history.run, state.network
        if run is not None and run.priced_on(network) is None:

            def keep(trace: Trace) -> None:
                run.rescored[network] = trace
                self.curve_changed.emit()

            self._jobs.start(CURVE_JOB, rescore(run.trace, network), keep)


def _detect(state: State, seed: int) -> Job[History]:
    trace = yield from louvain(state.network, state.scoring.resolution, seed)
    styled = {*state.styles.names, *state.styles.colours}
    before = state.history.membership_at(state.history.end)
    numbers = match_by_overlap(before, trace.membership_at(len(trace)), styled)
    return History.of_run(
        Run(trace.renumbered(np.arange(len(numbers)), numbers, styled), state.scoring, seed)
    )
