"""A document together with everything that works on it. A window shows one workspace."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from guiapp.detection.registry import LEIDEN
from guiapp.formats.partitions import partition_from_attribute
from guiapp.graph.filters import Filters
from guiapp.graph.graph import Graph
from guiapp.graph.partition import Partition
from guiapp.graph.provenance import Slicing
from guiapp.graph.scoring import AttributeKind, Scoring
from guiapp.model.history import History
from guiapp.model.operations.amend import joined_with, weighed_by
from guiapp.model.operations.detect import detect
from guiapp.model.operations.filter import filtered
from guiapp.model.operations.use_partition import given_partition, in_colours_of, partition_in_file
from guiapp.model.state import Snapshot, State
from guiapp.quality.registry import objective_named
from guiapp.runtime.arrays import Int32s
from guiapp.runtime.work import Job, Progress
from guiapp.session import layout_controller, run_controller
from guiapp.session.curve_controller import CurveController
from guiapp.session.document import Document
from guiapp.session.drag import Drag
from guiapp.session.draw_mode import DrawMode
from guiapp.session.edge_selection import EdgeSelection
from guiapp.session.edit_controller import EditController
from guiapp.session.job_runner import JobRunner
from guiapp.session.layout_controller import LayoutController
from guiapp.session.loaded_document import LoadedDocument, prepare_score, prepared
from guiapp.session.pair_highlight import PairHighlight
from guiapp.session.playback import Playback
from guiapp.session.run_controller import RunController
from guiapp.session.undo_command import Placement
from guiapp.session.view_controller import ViewController
from guiapp.session.visit_controller import VisitController
from guiapp.session.worker_policy import Cost, policy
lazy from guiapp.model.operations.attribute_kind import with_kinds
lazy from guiapp.model.operations.slicing import with_slicing

_SCORING_JOB, _NODES_JOB, _PARTITION_JOB, _FILTER_JOB = "scoring", "nodes", "partition", "filter"
_SWITCHED = {"weighted": "weights", "directed": "direction", "two_mode": "two modes"}


class _Rescored(NamedTuple):
    snapshot: Snapshot
    partition: Partition
    """The one that was on show, ready to be scored under the snapshot's settings."""


class Workspace(QObject):
    noted = Signal(object)
    """Sentences about what was merged, skipped or assumed."""

    def __init__(self, loaded: LoadedDocument, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = JobRunner(self)
        self.document = Document(loaded, self)
        self.edges = EdgeSelection(self.document)
        self.drag = Drag(self.document)
        self.playback = Playback(self.document, self.drag)
        self.layouts = LayoutController(self.document, self.jobs, self.drag)
        self.runs = RunController(self.document, self.jobs, self.drag, self.playback)
        self.edits = EditController(self.document, self.jobs, self.drag, self.playback, self.layouts)
        self.curve_scores = CurveController(self.document, self.jobs)
        self.views = ViewController(self.document, self.jobs, self.playback)
        self.drawing = DrawMode(self.document, self.views, self.playback)
        self.runs.subdivided.connect(self.views.regroup)
        self.visits = VisitController(self.document, self.playback)
        self.pair_highlight = PairHighlight(self.document)
        self._asked = Scoring()
        self._asked_column: str | None = None
        self.document.nodes_changed.connect(self._drop_stale_jobs)
        self.document.on_show.refused.connect(self.jobs.failed)

    def set_resolution(self, resolution: float) -> None:
        state = self.document.state
        objective = self.document.on_show.state.objective
        if objective.kind.has_resolution and resolution != objective.resolution:
            # The objective's own goes on following the graph and its weights.
            asked = None if resolution == objective.usual_resolution else resolution
            scoring = replace(state.scoring, resolution=asked)
            self.document.commit("Change resolution", replace(state, scoring=scoring), merges=True)

    def set_coupling(self, coupling: float) -> None:
        state = self.document.state
        if state.objective.coupling not in (None, coupling):
            scoring = replace(state.scoring, coupling=coupling)
            self.document.commit("Change coupling", replace(state, scoring=scoring), merges=True)

    @property
    def scoring(self) -> Scoring:
        """The settings asked for, which on a large graph take a moment to come into force."""
        return self._asked if _SCORING_JOB in self.jobs.running else self.document.state.scoring

    def set_budget(self, effort: float, time_limit: float | None) -> None:
        state = self.document.state
        if (effort, time_limit) != (state.effort, state.time_limit):
            self.document.commit(
                "Change effort and time limit", replace(state, effort=effort, time_limit=time_limit)
            )

    def switch(self, *, weight: str | None = None, **switches: Any) -> None:
        """Set fields of `Scoring`, such as `weighted`. `weight` names another edge column to weigh by."""
        what = " and ".join(_SWITCHED[name] for name in switches) or "weights"
        self._rescore(f"Change {what}", replace(self.scoring, **switches), weight)

    def choose_objective(self, name: str) -> None:
        """The partition on show stays, and is scored afresh."""
        if name != self.scoring.objective:
            self._rescore(f"Score by {objective_named(name).label}", self.scoring.with_objective(name))

    def set_filters(self, filters: Filters) -> None:
        self.jobs.cancel(_FILTER_JOB)
        if filters != self.document.state.filters:
            self.playback.pause()
            text = "Change the filters" if filters else "Remove the filters"
            self._apply(_FILTER_JOB, text, partial(filtered, filters=filters))

    def set_slicing(self, slicing: Slicing | None) -> None:
        """Communities are found at once, in the same undo step. None takes the slices off."""
        self.jobs.cancel(_FILTER_JOB)
        if slicing != self.document.state.whole.slicing:
            self.playback.pause()
            text = "Take the slices off" if slicing is None else "Slice the graph"
            self._apply(_FILTER_JOB, text, partial(_resliced, slicing=slicing))

    def join_nodes(self, path: Path) -> None:
        """Add labels and attributes from a node table."""
        self._apply(_NODES_JOB, f"Join {path.name}", partial(joined_with, node_table=path))

    def use_partition(self, source: Path | str) -> None:
        """Take the partition from a file or a node attribute."""
        document = self.document
        name = source.name if isinstance(source, Path) else f"attribute '{source}'"
        text, next_redo = f"Use {name} as the partition", document.next_redo

        def apply(given: tuple[History, tuple[str, ...]]) -> None:
            if document.was_undone_since(next_redo):
                self._note_cancelled(text)
                return
            document.commit(text, document.state.with_another(given[0]))
            self.noted.emit(given[1])

        job = _given(document.graph, document.partition.membership, source, f"Partition from {name}")
        self.jobs.start(_PARTITION_JOB, job, apply)

    def set_attribute_kind(self, name: str, kind: AttributeKind) -> None:
        state = with_kinds(self.document.state, {name: kind})
        self.document.commit(f"Treat {name} as a {kind}", state, cursor=self.document.cursor)

    def cancel_newest(self) -> None:
        """Cancel the job that the status bar shows."""
        stoppers = {layout_controller.JOB: self.layouts.stop, run_controller.JOB: self.runs.stop}
        for name in list(self.jobs.running)[-1:]:
            stoppers.get(name, partial(self.jobs.cancel, name))()

    def stop_work(self) -> None:
        self.playback.pause()
        self.runs.cancel()
        self.views.jobs.cancel_all()
        self.layouts.stop()
        self.jobs.cancel_all()

    def _drop_stale_jobs(self) -> None:
        """After an edit, the other jobs start again by themselves."""
        self.jobs.cancel(_PARTITION_JOB)
        if self.document.carried is None:
            self.jobs.cancel(_SCORING_JOB, _NODES_JOB, _FILTER_JOB)

    def _note_cancelled(self, text: str) -> None:
        self.noted.emit((f"“{text}” was cancelled, so that you can redo what you undid meanwhile.",))

    def _rescore(self, text: str, asked: Scoring, weight: str | None = None) -> None:
        if weight is None and _SCORING_JOB in self.jobs.running:
            weight = self._asked_column
        self._asked, self._asked_column = asked, weight
        # The other objectives first need a walker's flow or tables of logarithms, however small the graph.
        is_quick = objective_named(asked.objective).sums_over_pairs and policy.is_quick(
            self.document.state.whole.edge_count, Cost.SCAN
        )
        self._apply(_SCORING_JOB, text, partial(_switched, asked=asked, column=weight), inline=is_quick)

    def _apply(
        self, name: str, text: str, operation: Callable[[Snapshot], Job[Snapshot]], *, inline: bool = False
    ) -> None:
        """Run an operation on the document as it stands, and make its result one undo step."""
        document, before, shown = self.document, self.layouts.snapshot(), self.document.partition
        next_redo = document.next_redo

        def commit(result: _Rescored | LoadedDocument) -> None:
            if document.was_undone_since(next_redo):
                self._note_cancelled(text)
                return
            # What the user did meanwhile must be carried over too.
            if document.state is not before.state or (isinstance(result, LoadedDocument) and self.drag.is_on):
                self.drag.cancel()
                self._apply(name, text, operation, inline=inline)
                return
            after = result.snapshot
            if isinstance(result, LoadedDocument):
                is_settled = after.is_settled and after.positions is not None
                placement = Placement(slice(None), result.positions, result.sizes, is_settled)
                document.commit(
                    text, after.state, placement=placement, cursor=after.cursor, partition=after.partition
                )
                if after.positions is None:
                    self.layouts.start()
            elif after.state.whole is not before.state.whole or after.state.scoring != before.state.scoring:
                is_current = document.partition is shown
                document.commit(text, after.state, partition=result.partition if is_current else None)
            self.noted.emit(after.notes)

        self.jobs.start(name, _ready(operation(before), before.state, shown), commit, inline=inline)


def _switched(snapshot: Snapshot, *, asked: Scoring, column: str | None) -> Job[Snapshot]:
    scoring = replace(asked, resolution=snapshot.state.scoring.with_objective(asked.objective).resolution)
    snapshot = replace(snapshot, state=replace(snapshot.state, scoring=scoring))
    return snapshot if column is None else (yield from weighed_by(snapshot, column))


def _resliced(snapshot: Snapshot, slicing: Slicing | None) -> Job[Snapshot]:
    snapshot = yield from with_slicing(snapshot, slicing)
    if snapshot.state.objective.why_undefined:
        return snapshot
    return snapshot.showing((yield from detect(snapshot.state, LEIDEN)))


def _ready(job: Job[Snapshot], before: State, shown: Partition) -> Job[_Rescored | LoadedDocument]:
    """Other nodes need all that opening a graph does. Otherwise only the score need be prepared here."""
    snapshot = yield from job
    if snapshot.state.is_filtered_otherwise_than(before):
        return (yield from prepared(snapshot))
    yield Progress("Scoring the communities")
    network = snapshot.state.network
    partition = shown if shown.network is network else Partition.of(network, shown.membership)
    prepare_score(snapshot.state, partition)
    snapshot.state.attributes.names()  # cached here, off the GUI thread
    return _Rescored(snapshot, partition)


def _given(
    graph: Graph, shown: Int32s, source: Path | str, title: str
) -> Job[tuple[History, tuple[str, ...]]]:
    yield Progress("Reading the partition")
    if isinstance(source, Path):
        assignment = yield from partition_in_file(graph, source)
    else:
        assignment = partition_from_attribute(graph, source)
    return in_colours_of(given_partition(assignment, title), shown), assignment.notes
