"""Edits of the graph, and undo and redo, made in the order in which they were asked for."""

from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal

from guiapp.graph.edits import GraphEdit, describe_edit, item_count
from guiapp.graph.remapping import ABSENT
from guiapp.model.operations.changed_graph import ChangedGraph
from guiapp.model.state import Snapshot, State
from guiapp.quality.registry import objective_named
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job, Progress
from guiapp.session.document import Document
from guiapp.session.drag import Drag
from guiapp.session.job_runner import JobRunner
from guiapp.session.layout_controller import LayoutController
from guiapp.session.loaded_document import prepare_score
from guiapp.session.playback import Playback
from guiapp.session.undo_command import UndoCommand
from guiapp.session.worker_policy import Cost, policy
lazy from guiapp.model.operations.edit_graph import edited
lazy from guiapp.model.operations.reload import reloaded
lazy from guiapp.model.state_difference import StateDifference
lazy from guiapp.session.edit_command import EditCommand

_JOB = "edit"
_MOST_ITEMS_AT_ONCE = 50
type _Operation = Callable[[Snapshot], Job[ChangedGraph]]
type _Differences = tuple[StateDifference, StateDifference]

_NOT_IN_A_LESSON = "A lesson's graph cannot be edited."
_NOT_IN_SLICES = "To edit the graph, first take its slices off, under Graph, Slice."


class _Prepared(NamedTuple):
    change: ChangedGraph
    own: _Differences
    earlier: list[_Differences]


class EditController(QObject):
    """On a small graph a request is met at once. Otherwise it waits its turn for a worker."""

    noted = Signal(object)
    """Sentences on what an edit did besides."""

    def __init__(
        self, document: Document, jobs: JobRunner, drag: Drag, playback: Playback, layouts: LayoutController
    ) -> None:
        super().__init__(document)
        self._document, self._jobs, self._drag = document, jobs, drag
        self._playback, self._layouts = playback, layouts
        self._waiting: deque[Callable[[], None]] = deque()
        self._is_working = self._is_advancing = False
        document.opened.connect(self._forget)
        drag.ended.connect(self._advance, Qt.ConnectionType.QueuedConnection)
        jobs.changed.connect(self._follow_jobs)

    @property
    def is_allowed(self) -> bool:
        """A lesson's graph is its puzzle, and a sliced one is edited with its slices off."""
        return self._document.rules is None and self._document.graph.slices is None

    @property
    def is_busy(self) -> bool:
        return self._is_working or bool(self._waiting)

    def make(self, edit: GraphEdit, then: Callable[[Int64s], None] | None = None) -> None:
        """One undo step. `then` is called once it is made, with the nodes that it brought into view."""
        is_small = item_count(edit) <= _MOST_ITEMS_AT_ONCE

        def made(change: ChangedGraph) -> None:
            self.noted.emit(change.snapshot.notes)
            if then is not None:
                then(np.flatnonzero(change.shown_nodes.old_of_new == ABSENT))

        self._ask(partial(self._change, describe_edit(edit), partial(edited, edit=edit), made, is_small))

    def reload(
        self, path: Path, then: Callable[[tuple[str, ...]], None], *, keeps_edits: bool = True
    ) -> None:
        """`then` gets the notes on what has changed."""
        operation = partial(reloaded, path=path, keeps_edits=keeps_edits)
        self._ask(
            partial(
                self._change, f"Reload {path.name}", operation, lambda done: then(done.snapshot.notes), False
            )
        )

    def undo(self) -> None:
        self._step(forwards=False)

    def redo(self) -> None:
        self._step(forwards=True)

    def _step(self, *, forwards: bool) -> None:
        if self.is_busy:
            self._drag.cancel()
            self._ask(partial(self._travel, forwards=forwards))
        else:
            self._travel(forwards=forwards)

    def _ask(self, request: Callable[[], None]) -> None:
        self._waiting.append(request)
        self._advance()

    def _advance(self) -> None:
        if self._is_advancing:
            return
        self._is_advancing = True
        try:
            while self._waiting and not (self._is_working or self._drag.is_on):
                self._waiting.popleft()()
        finally:
            self._is_advancing = False

    def _change(
        self, text: str, operation: _Operation, then: Callable[[ChangedGraph], None], is_small: bool
    ) -> None:
        if not self.is_allowed:
            self._jobs.failed.emit(CoterieError(_NOT_IN_A_LESSON if self._document.rules else _NOT_IN_SLICES))
            return
        self._playback.pause()
        document, stack = self._document, self._document.undo_stack
        before = Snapshot(document.state, document.cursor, document.positions, document.is_settled)
        commands = (stack.command(index) for index in range(stack.index()))
        # A difference is one of nodes and not of copies, so a step with slices keeps its states.
        whole = {
            each: states
            for each in commands
            if isinstance(each, UndoCommand)
            and (states := each.states)
            and all(state.graph.slices is None for state in states)
        }

        def commit(prepared: _Prepared) -> None:
            after, was_moving = prepared.change.snapshot, self._layouts.is_running
            for command, differences in zip(whole, prepared.earlier, strict=True):
                command.keep_only(*differences, lambda: document.state)
            command = EditCommand(text, document, before, prepared.change)
            command.keep_only(*prepared.own, lambda: document.state)
            document.expect(command, after)
            stack.push(command)
            if was_moving and not self._layouts.is_running:
                self._layouts.start(document.positions if document.is_placed else None)
            then(prepared.change)

        again = partial(self._change, text, operation, then, is_small)
        job = _prepared(operation(before), before.state, list(whole.values()))
        self._start(job, commit, again, inline=is_small and self._is_quick)

    def _travel(self, *, forwards: bool) -> None:
        document, stack = self._document, self._document.undo_stack
        if not (stack.canRedo() if forwards else stack.canUndo()):
            return
        command = stack.command(stack.index() - (not forwards))
        assert isinstance(command, UndoCommand)
        target, cursor = command.after if forwards else command.before

        def go(snapshot: Snapshot | None = None) -> None:
            if snapshot is not None:
                document.expect(command, snapshot)
            (stack.redo if forwards else stack.undo)()
            if snapshot is not None and not (document.is_placed or self._layouts.is_running):
                self._layouts.start()

        if isinstance(target, State) or not target.changes_graph:
            go()
        elif self._drag.is_on:
            self._drag.cancel()
            self._travel(forwards=forwards)
        else:
            job = _restored(target, cursor, document.state)
            self._start(job, go, partial(self._travel, forwards=forwards), inline=self._is_quick)

    @property
    def _is_quick(self) -> bool:
        state = self._document.state
        size = state.whole.edge_count + state.whole.node_count
        return objective_named(state.scoring.objective).sums_over_pairs and policy.is_quick(size, Cost.SORT)

    def _start(
        self, job: Job[Any], done: Callable[[Any], None], again: Callable[[], None], *, inline: bool
    ) -> None:
        document = self._document
        began = document.state, document.cursor, document.undo_stack.index()

        def finish(result: Any) -> None:
            self._is_working = False
            # What the user did meanwhile must be carried over too.
            if self._drag.is_on or began != (document.state, document.cursor, document.undo_stack.index()):
                self._waiting.appendleft(again)
            else:
                done(result)
            self._advance()

        def fail(error: Exception) -> None:
            self._is_working = False
            self._jobs.failed.emit(error)
            self._advance()

        self._jobs.start(_JOB, job, finish, failed=fail, inline=inline)
        if not inline:
            self._is_working = True

    def _follow_jobs(self) -> None:
        """Cancelling one drops those behind it, which may have counted on it."""
        if self._is_working and _JOB not in self._jobs.running:
            self._forget()

    def _forget(self) -> None:
        self._is_working = False
        self._waiting.clear()
        self._jobs.cancel(_JOB)


def _prepared(job: Job[ChangedGraph], before: State, earlier: list[tuple[State, State]]) -> Job[_Prepared]:
    change = yield from job
    yield from _ready(change.snapshot)
    after, nodes = change.snapshot.state, change.whole_nodes
    return _Prepared(
        change,
        (
            StateDifference.between(after, before, nodes.inverse),
            StateDifference.between(before, after, nodes),
        ),
        [(StateDifference.between(new, old), StateDifference.between(old, new)) for old, new in earlier],
    )


def _restored(target: StateDifference, cursor: int, present: State) -> Job[Snapshot]:
    yield Progress("Restoring the graph")
    return (yield from _ready(Snapshot(target.applied_to(present), cursor)))


def _ready(snapshot: Snapshot) -> Job[Snapshot]:
    """Caches all that the GUI thread would otherwise work out."""
    yield Progress("Scoring the communities")
    state = snapshot.state
    prepare_score(state, snapshot.partition)
    snapshot.styles.prepare_names()
    state.subset_digest, state.graph.ranking, state.graph.weighted, state.attributes.names()
    return snapshot
