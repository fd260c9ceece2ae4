"""What must hold whatever the random actions were."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QtMsgType
from PySide6.QtWidgets import QApplication

from guiapp.model.operations.open import load
from guiapp.model.operations.save import save_project
from guiapp.model.state import Snapshot
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish
from tests.session.test_projects import contents

_OF_THE_PLATFORM = "This plugin does not support"


def assert_same(found, expected, parts=None):
    """Names the part that differs. pytest would take minutes to show all of a difference."""
    found, expected = contents(found), contents(expected)
    for part in parts or expected:
        for index, (ours, theirs) in enumerate(zip(found[part], expected[part], strict=True)):
            if ours != theirs:
                raise AssertionError(f"{part}[{index}]: {_difference(ours, theirs)}")


def _difference(ours, theirs):
    if isinstance(ours, list | tuple) and isinstance(theirs, list | tuple) and len(ours) == len(theirs):
        return next(f"[{at}]{_difference(a, theirs[at])}" for at, a in enumerate(ours) if a != theirs[at])
    return f" {ours!r:.1500} is not {theirs!r:.1500}"


class Checks:
    def __init__(self, user, qtlog, exceptions, outcomes):
        """`outcomes` gets the error of each job, even if a dialog or a page takes it for a refusal."""
        self.user, self.document, self.workspace = user, user.document, user.window.workspace
        self._qtlog, self._exceptions, self._outcomes = qtlog, exceptions, outcomes
        self._scored = None
        self._note_opening()
        self.document.opened.connect(self._note_opening)

    def _note_opening(self):
        self._opened = Snapshot(self.document.state, self.document.cursor)

    def nothing_went_wrong(self):
        for error in [*(error for _, error, _ in self._exceptions), *self._outcomes]:
            if not isinstance(error, CoterieError) or error not in self._outcomes:
                raise error
        complaints = [each.message for each in self._qtlog.records if each.type != QtMsgType.QtDebugMsg]
        assert [each for each in complaints if not each.startswith(_OF_THE_PLATFORM)] == []

    def score_is_true(self):
        state, partition, shown = (
            self.document.state,
            self.workspace.drag.partition,
            self.user.text("modularity"),
        )
        scored = state.graph, state.scoring, partition.membership.tobytes(), shown
        if scored != self._scored:
            self._scored, graph = scored, state.graph
            is_refused = graph.is_signed and state.scoring.objective in ("map", "planted")
            if (graph.weights.any() and not is_refused) or shown != "–":
                self.user.check_q(partition.membership)
            if not self.workspace.drag.is_on:
                assert np.array_equal(partition.membership, state.history.membership_at(self.document.cursor))

    def undoing_and_redoing_all_changes_nothing(self):
        stack, before = self.document.undo_stack, self._at_rest()
        steps = stack.index()
        for _ in range(steps):
            self._step(self.workspace.edits.undo)
        assert stack.index() == 0
        assert_same(replace(self._opened, state=self.document.state), self._opened, ("graphs", "partitions"))
        for _ in range(steps):
            self._step(self.workspace.edits.redo)
        assert stack.index() == steps
        self.document.seek(before.cursor)
        after = self._at_rest()
        if before.positions is None:  # its first layout was stopped, and an undo may have run it again
            after = replace(after, positions=None, is_settled=before.is_settled)
        assert_same(after, before)

    def saving_and_reopening_changes_nothing(self, path):
        snapshot = self._at_rest()
        finish(save_project(snapshot, path))
        reopened = finish(load(path))
        assert_same(reopened, snapshot)
        assert reopened.lesson == snapshot.lesson

    def _step(self, step):
        step()
        self._wait_for_edits()
        self.nothing_went_wrong()
        self.score_is_true()

    def _wait_for_edits(self):
        self.user.qtbot.waitUntil(lambda: not self.workspace.edits.is_busy, timeout=60_000)

    def _at_rest(self):
        QApplication.processEvents()  # for what has waited for a drag
        self._wait_for_edits()
        if self.user.window.slices.player.is_playing:
            self.user.window.slices.player.toggle()
        self.workspace.stop_work()
        return self.workspace.layouts.snapshot()
