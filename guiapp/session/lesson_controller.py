"""One stage of a lesson being played in the open document."""

from dataclasses import fields, replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from guiapp.graph.scoring import Scoring
from guiapp.lessons.placeholders import format_score
from guiapp.lessons.puzzle import Outcome, Puzzle
from guiapp.lessons.rules import Rules
from guiapp.model.history import History
from guiapp.model.phrases import describe_nodes
from guiapp.runtime.arrays import Int32s
from guiapp.runtime.text import counted
from guiapp.session.workspace import Workspace

# Playing changes these parts of the state. A change to any other is the user's own work.
_PLAY = {"histories", "shown", "scoring", "seed", "layout", "moved", "drops", "checks"}


class LessonController(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace, puzzle: Puzzle) -> None:
        """The document must already show the puzzle's start."""
        super().__init__(workspace)
        self._workspace, self._document, self.puzzle = workspace, workspace.document, puzzle
        self.is_over = False
        """Whether the target was ever reached. It stays so while the user looks around."""
        self._remark = ""
        self._is_hint = False
        self._document.partition_changed.connect(self._judge)
        self._judge()

    def end(self) -> None:
        self._document.partition_changed.disconnect(self._judge)
        self._document.set_rules(None)
        self.deleteLater()

    @property
    def is_reached(self) -> bool:
        return self._is_scored_as_set and self.puzzle.is_solved_by(self._document.partition)

    @property
    def text(self) -> str:
        stage = self.puzzle.stage
        if self._remark:
            return self._remark
        if self.is_over:
            return stage.closing or stage.text
        if not self._is_scored_as_set:
            objective = self.puzzle.objective
            at = f" at resolution {objective.resolution:g}" if objective.kind.has_resolution else ""
            return (
                f"The target holds for {objective.symbol} ({objective.title_in_sentence}){at}, with weights "
                "and direction unchanged. Undo your change, or restart."
            )
        return stage.text

    @property
    def progress(self) -> str:
        history, stage = self._document.state.history, self.puzzle.stage
        is_own = history.start is self.puzzle.start.state.history.start and history.method is None
        moves = counted(self._document.cursor, "move")
        if self.is_reached:
            return f"Target reached in {moves}" if is_own else "Target reached, with help"
        if not self._is_scored_as_set:
            return ""
        if stage.colours is not None and len(self._document.partition.communities) > stage.colours:
            return f"Use at most {stage.colours} colours"
        target = format_score(self.puzzle.objective, self.puzzle.target)
        goal = f"{'Target' if stage.goal == 'best' else 'Beat'} {target}"
        return f"{moves}  ·  {goal}" if is_own else goal

    @property
    def holds_only_play(self) -> bool:
        """Whether the document holds nothing but the lesson and its moves."""
        now, start = self._document.state, self.puzzle.start.state
        names = (field.name for field in fields(now) if field.name not in _PLAY)
        is_same = all(getattr(now, name) is getattr(start, name) for name in names)
        return is_same and not any(map(_is_personalised, now.histories))

    def hint(self) -> None:
        """The lesson's own advice, and one move towards the solution, whose node is selected."""
        document = self._document
        move = None if self.is_reached else self.puzzle.next_move(document.partition)
        sentences = [self.puzzle.stage.hint]
        if move is not None:
            node, community = np.array([move[0]]), move[1]
            document.select(node)
            is_new = document.partition.size_of(community) == 0
            name = "a colour of its own" if is_new else document.state.styles.name(community)
            sentences.append(
                f"Try moving {describe_nodes(document.graph, node)} to {name}. It is selected now."
            )
        self._say(" ".join(filter(None, sentences)), is_hint=True)

    def show_solution(self) -> None:
        self._remark = ""
        self._show("Solution", self.puzzle.solution, self.puzzle.stage.scoring)

    def show_outcome(self, outcome: Outcome) -> None:
        trial, document = outcome.trial, self._document
        if outcome.membership is not None:
            self._show(trial.label, outcome.membership, trial.scoring)
        elif trial.rescores and trial.scoring != document.state.scoring:
            document.commit(trial.label, replace(document.state, scoring=trial.scoring))
        if outcome.node_to_split is not None:
            self._workspace.runs.subdivide(int(document.partition.membership[outcome.node_to_split]))
        self._say(outcome.note, is_hint=False)

    @property
    def _is_scored_as_set(self) -> bool:
        return self._document.state.objective == self.puzzle.objective

    def _show(self, name: str, membership: Int32s, scoring: Scoring) -> None:
        """As another partition, under the scoring for which it was found."""
        self._document.add_partition(History.given(name, membership), scoring=scoring)

    def _say(self, remark: str, *, is_hint: bool) -> None:
        self._remark, self._is_hint = remark, is_hint
        self.changed.emit()

    def _judge(self) -> None:
        stage = self.puzzle.stage
        rules = Rules(stage.colours, self.puzzle.target) if self._is_scored_as_set else Rules(None, None)
        if rules != self._document.rules:
            self._document.set_rules(rules)
        self.is_over |= self.is_reached
        if self._is_hint:
            self._remark = ""
        self.changed.emit()


def _is_personalised(history: History) -> bool:
    """Whether the user has named the partition, or named or coloured a community."""
    return history.is_renamed or bool(history.styles.chosen)
