"""Finding communities on a worker and bringing the result into the document."""

import time
from dataclasses import dataclass, field, replace

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QUndoCommand

from guiapp.detection.problem import Solution
from guiapp.detection.registry import LOUVAIN, METHODS, Method
from guiapp.detection.sizes.constraint import UNCONSTRAINED, SizeConstraint
from guiapp.graph.partition import Partition
from guiapp.graph.scoring import USUAL_OBJECTIVE
from guiapp.model.curve import score_at
from guiapp.model.history import History
from guiapp.model.operations.detect import Detection
from guiapp.model.operations.levels import subdivide, with_parts
from guiapp.model.provenance import Origin, Ran, Subdivided
from guiapp.model.state import State
from guiapp.quality.registry import objective_named
from guiapp.runtime.arrays import Int32s, Int64s
from guiapp.runtime.text import counted
from guiapp.runtime.work import Job, Progress
from guiapp.session import by_hand
from guiapp.session.document import Document
from guiapp.session.drag import Drag
from guiapp.session.job_runner import JobRunner
from guiapp.session.loaded_document import prepare_score
from guiapp.session.playback import Playback

JOB, _SUBDIVISION = "detection", "subdivision"


@dataclass(eq=False)
class RunInProgress:
    detection: Detection
    watch: bool
    plays: bool = True
    next_redo: QUndoCommand | None = None
    """The document's, when the run began."""
    began: float = field(default_factory=time.monotonic)
    so_far: Solution | None = None
    partition: Partition | None = None
    reports: list[tuple[float, float, float | None]] = field(default_factory=list)
    """Seconds, the best score and the bound, of a search that leaves no trace."""

    @property
    def origin(self) -> Origin:
        return self.detection.origin

    @property
    def state(self) -> State:
        return self.detection.state

    @property
    def cursor(self) -> int:
        """Where its own part of the timeline begins."""
        return 0 if self.detection.resumed_from is None else self.detection.resumed_from.end

    def job(self) -> Job[History]:
        yield Progress(f"Starting {self.origin.method.label}")
        return self.finished((yield from self.detection.job()))

    def finished(self, found: Solution, *, stopped: bool = False) -> History:
        history = self.detection.history_in_shown_colours(found, stopped=stopped, watched=self.watch)
        # These would otherwise be worked out on the GUI thread.
        self.partition = Partition.of(self.state.network, history.result)
        prepare_score(self.state, self.partition)
        history.time_axis.time_of(0), score_at(history, history.end, self.state.objective)
        return history


class RunController(QObject):
    curve_changed = Signal()
    told = Signal(str)
    subdivided = Signal()
    kept_aside = Signal(str)
    """A run ended after the user had moved on, and was kept under this name but not shown."""
    held_back = Signal(str)
    """A run ended after an undo, and waits for `land_anyway` or for nothing to be left to redo.

    Carries its method's label, or nothing once it waits no more.
    """

    def __init__(self, document: Document, jobs: JobRunner, drag: Drag, playback: Playback) -> None:
        super().__init__(document)
        self._document, self._jobs, self._drag, self._playback = document, jobs, drag, playback
        self._waiting: History | None = None
        self._is_held_back = False
        self.attempt: RunInProgress | None = None
        self.streaming: History | None = None
        """The run so far, while the worker is on one that has a trace."""
        drag.ended.connect(self._land)
        # A command must not be pushed from inside another.
        document.undo_changed.connect(self._land, Qt.ConnectionType.QueuedConnection)
        document.opened.connect(self.cancel)
        document.state_changed.connect(self._follow_graph)
        for signal in (document.nodes_changed, document.graph_edited):
            signal.connect(lambda: jobs.cancel(_SUBDIVISION))

    @property
    def method(self) -> Method:
        """The one to repeat with another seed."""
        method = METHODS.get(self._document.state.history.method_name, LOUVAIN)
        return method if self.can_use(method) else method.for_repeats

    @property
    def constraint(self) -> SizeConstraint:
        """The one to repeat with another seed."""
        runs = (each for each in reversed(self._document.state.history.steps) if isinstance(each, Ran))
        return next((each.origin.constraint for each in runs), UNCONSTRAINED)

    def can_use(self, method: Method) -> bool:
        return method.works_under(objective_named(self._document.state.scoring.objective))

    @property
    def has_best_so_far(self) -> bool:
        return self.attempt is not None and bool(self.attempt.reports)

    def run(
        self,
        method: Method,
        *,
        watch: bool = False,
        plays: bool = True,
        seed: int | None = None,
        resume: bool = False,
        constraint: SizeConstraint = UNCONSTRAINED,
    ) -> None:
        """With `watch`, the run plays from its start as soon as its end, and so its colours, are known.

        Unless it `plays`, it waits there.
        """
        if refusal := self._document.why_no_search:
            self._jobs.failed.emit(refusal)
            return
        self.cancel()
        self._playback.pause()
        self._choose_what_runs_raise()
        state = self._document.state if seed is None else replace(self._document.state, seed=seed)
        detection = Detection.of(
            state, method, resume_at=self._document.cursor if resume else None, constraint=constraint
        )
        attempt = self.attempt = RunInProgress(detection, watch, plays, self._document.next_redo)
        self._jobs.start(JOB, attempt.job(), self._arrive, watch=self._stream, failed=self._fail)

    def repeat(self, seed: int) -> None:
        self.run(self.method, seed=seed, constraint=self.constraint)

    def resume(self) -> None:
        """Carry on from the colours on show, with the method of the last run."""
        self.run(self.watchable, watch=True, resume=True)

    @property
    def watchable(self) -> Method:
        """The method in use, if its moves can be watched."""
        return self.method if self.method.records_moves else LOUVAIN

    def stop(self) -> None:
        """A search keeps its best so far. Any other run leaves nothing."""
        attempt = self.attempt
        if attempt is None or attempt.so_far is None or not attempt.reports:
            self.cancel()
            return
        self._jobs.cancel(JOB)
        self._arrive(attempt.finished(attempt.so_far, stopped=True))

    def cancel(self) -> None:
        self._jobs.cancel(JOB, _SUBDIVISION)
        self.attempt = self._waiting = self.streaming = None
        if self._is_held_back:
            self._is_held_back = False
            self.held_back.emit("")
        self.curve_changed.emit()

    def land_anyway(self) -> None:
        if self.attempt is not None:
            self.attempt.next_redo = self._document.next_redo
            self._land()

    def subdivide(self, community: int) -> None:
        """Run on one community as if it were the whole graph. It stays, as the parent of its parts."""
        if refusal := self._document.why_no_search:
            self._jobs.failed.emit(refusal)
            return
        self._playback.pause()
        self._choose_what_runs_raise()
        document, partition = self._document, self._document.partition
        members = partition.members(community)
        if (document.state.history.leaves_at(document.cursor)[members] != community).any():
            by_hand.show_level(document, document.level.index + 1)
            self.told.emit(f"{document.styles.name(community)} has parts already, so these are shown.")
            return
        job = subdivide(document.state, partition.membership, members)
        next_redo = document.next_redo

        def done(result: tuple[Int32s, Subdivided]) -> None:
            if document.was_undone_since(next_redo):
                self.told.emit("Nothing was subdivided, so that you can redo what you undid meanwhile.")
            else:
                self._show_parts(community, members, *result)

        self._jobs.start(_SUBDIVISION, job, done)

    def _choose_what_runs_raise(self) -> None:
        """Across slices that is modularity, so the toolbar must not go on showing another and its γ."""
        state = self._document.state
        if state.graph.slices is not None and not (kind := objective_named(state.scoring.objective)).is_usual:
            scoring = state.scoring.with_objective(USUAL_OBJECTIVE)
            self._document.commit("Score by modularity", replace(state, scoring=scoring))
            self.told.emit(f"{kind.label} has no meaning across slices, so the run went back to modularity.")

    def _show_parts(self, community: int, members: Int64s, parts: Int32s, step: Subdivided) -> None:
        document, count = self._document, int(parts.max()) + 1
        name, objective = document.styles.name(community), document.state.objective
        leaves = document.state.history.leaves_at(document.cursor)
        if not np.array_equal(members, np.flatnonzero(leaves == community)):
            self.told.emit(f"{name} changed while it was being subdivided, so it was left as it is.")
        elif step.origin.scoring.objective != objective.kind.name:
            self.told.emit(
                f"The objective changed while {name} was being subdivided, so it was left as it is."
            )
        elif count == 1:
            self.told.emit(
                f"{name} holds together: taken alone, it has no division that {objective.symbol} prefers."
            )
        else:
            is_finest = document.state.history.level is None
            before = (document.score or 0.0) if is_finest else objective.score_membership(leaves)
            state = with_parts(document.state, document.cursor, community, parts, step)
            document.commit(f"Subdivide {name} into {count:,}", state)
            self.subdivided.emit()
            change = objective.describe_change((document.score or 0.0) - before)
            self.told.emit(f"Taken alone, {name} has {counted(count, 'part')}. In the whole graph: {change}.")

    def _stream(self, found: Solution) -> None:
        if (attempt := self.attempt) is None:
            return
        attempt.so_far = found
        if found.trace is None:
            attempt.reports.append((time.monotonic() - attempt.began, found.score, found.bound))
        else:
            self.streaming = attempt.detection.history(found)
        self.curve_changed.emit()

    def _fail(self, error: Exception) -> None:
        self.cancel()
        self._jobs.failed.emit(error)

    def _arrive(self, history: History) -> None:
        self._waiting = history
        self._land()

    def _hold_back(self, attempt: RunInProgress) -> None:
        if not self._is_held_back:
            self._is_held_back, self.streaming, attempt.reports = True, None, []
            self.curve_changed.emit()
            self.held_back.emit(attempt.origin.method.label)

    def _land(self) -> None:
        history, attempt, document = self._waiting, self.attempt, self._document
        if history is None or attempt is None or self._drag.is_on:
            return
        if document.was_undone_since(attempt.next_redo):
            self._hold_back(attempt)
            return
        self.cancel()
        state, label = document.state, attempt.origin.method.label
        if attempt.origin.resumed and len(history.runs[-1].trace) == 0:
            objective = attempt.state.objective
            self.told.emit(f"{label} finds no move from here that {objective.improve}s {objective.symbol}.")
        elif not state.history.has_same_course(attempt.state.history):
            kept = state.with_another(history)
            document.commit(f"Run {label}", replace(kept, shown=state.shown))
            self.kept_aside.emit(kept.history.name)
        else:
            twin = next((at for at, each in enumerate(state.histories) if _repeats(history, each)), None)
            landed = state.with_another(history) if twin is None else replace(state, shown=twin)
            if twin != state.shown:
                known = attempt.partition if twin is None and state.network is attempt.state.network else None
                document.commit(f"Run {label}", replace(landed, seed=attempt.origin.seed), partition=known)
            self._playback.seek(attempt.cursor if attempt.watch else history.end)
            if attempt.watch and attempt.plays:
                self._playback.play()
            if history.origin is not None and history.origin.notes:
                self.told.emit(" ".join(history.origin.notes))
            is_free = not (attempt.origin.resumed or attempt.origin.pins or attempt.origin.constraint)
            if is_free and np.ptp(history.result) == 0:
                self.told.emit(attempt.origin.objective.on_one_community)

    def _follow_graph(self) -> None:
        if self.attempt is not None and self.attempt.state.graph.rows is not self._document.graph.rows:
            self.told.emit(f"{self.attempt.origin.method.label} was stopped, because the graph changed.")
            self.cancel()


def _repeats(new: History, old: History) -> bool:
    """Whether a run has only made again what is kept already."""
    if new.origin != old.origin or new.end != old.end or len(new.segments) > 1 or old.edit_count:
        return False
    pairs = new.result.astype(np.int64) << 32 | old.result
    return len(np.unique(pairs)) == len(np.unique(new.result)) == len(np.unique(old.result))
