"""One stage of a lesson being played in the open document: the help that is taken, and the win."""

from dataclasses import fields, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from guiapp.lessons.placeholders import format_score
from guiapp.lessons.puzzle import Outcome, Puzzle
from guiapp.lessons.rules import Rules
from guiapp.model.history import History
from guiapp.model.lesson_record import Help, LessonRecord
from guiapp.model.state import Snapshot
from guiapp.runtime.arrays import Int32s, Int64s
from guiapp.session.workspace import Workspace

# Playing changes these parts of the state. A change to any other is the user's own work.
_PLAY = {"histories", "shown", "scoring", "seed", "layout", "moved", "drops", "checks"}


class LessonController(QObject):
    """A kind of lesson gives the rules, the texts and what a click does."""

    changed = Signal()

    def __init__(self, workspace: Workspace, puzzle: Puzzle, record: LessonRecord) -> None:
        """The document must already show the puzzle's graph."""
        super().__init__(workspace)
        self._workspace, self._document, self.puzzle = workspace, workspace.document, puzzle
        self.record = self._document.lesson = record
        self._remark = ""
        self._is_hint = False

    def begin(self) -> None:
        self._document.partition_changed.connect(self._follow_partition)
        self._document.suggested.connect(self._note_suggestion)
        self._follow_partition()

    def end(self) -> None:
        self._document.partition_changed.disconnect(self._follow_partition)
        self._document.suggested.disconnect(self._note_suggestion)
        self.deleteLater()

    @property
    def is_over(self) -> bool:
        """Whether the target was ever reached. It stays so while the user looks around."""
        return self.record.win is not None

    @property
    def is_reached(self) -> bool:
        raise NotImplementedError

    @property
    def text(self) -> str:
        raise NotImplementedError

    @property
    def progress(self) -> str:
        raise NotImplementedError

    @property
    def can_hint(self) -> bool:
        raise NotImplementedError

    def hint(self) -> None:
        raise NotImplementedError

    def show_solution(self) -> None:
        raise NotImplementedError

    def click(self, nodes: Int64s) -> None:
        raise NotImplementedError

    def result(self) -> tuple[Snapshot, list[tuple[str, str]]]:
        """The colouring that is handed in, and what is to be said of it."""
        raise NotImplementedError

    @property
    def holds_only_play(self) -> bool:
        """Whether the document holds nothing but the lesson and its moves."""
        now, start = self._document.state, self.puzzle.start.state
        names = (field.name for field in fields(now) if field.name not in _PLAY)
        is_same = all(getattr(now, name) is getattr(start, name) for name in names)
        return is_same and not self.record.answer and not any(map(_is_personalised, now.histories))

    def write(self, student: str, answer: str) -> None:
        self._keep(student=student, answer=answer)

    def show_outcome(self, outcome: Outcome) -> None:
        trial, document = outcome.trial, self._document
        if outcome.membership is not None:
            document.add_partition(History.given(trial.label, outcome.membership), scoring=trial.scoring)
        elif trial.rescores and trial.scoring != document.state.scoring:
            document.commit(trial.label, replace(document.state, scoring=trial.scoring))
        if outcome.node_to_split is not None:
            self._workspace.runs.subdivide(int(document.partition.membership[outcome.node_to_split]))
        self._say(outcome.note, is_hint=False)

    @property
    def _is_scored_as_set(self) -> bool:
        return self._document.state.objective == self.puzzle.objective

    @property
    def _other_settings(self) -> str:
        objective = self.puzzle.objective
        at = f" at resolution {objective.resolution:g}" if objective.kind.has_resolution else ""
        return (
            f"The target holds for {objective.symbol} ({objective.title_in_sentence}){at}, on the whole "
            "graph, with weights and direction unchanged. Undo your change, or restart."
        )

    @property
    def _with_help(self) -> str:
        return ", with help" if self.record.counted_helps else ""

    def _handed_in(self, membership: Int32s) -> tuple[Snapshot, list[tuple[str, str]]]:
        """As the lesson draws and scores it, with the nodes where the student has them."""
        start, objective, document = self.puzzle.start, self.puzzle.objective, self._document
        history = History.given("Result", membership, document.state.history.styles)
        positions = document.positions if document.graph is document.state.whole else start.positions
        snapshot = Snapshot(replace(start.state, histories=(history,), shown=0), 0, positions)
        score = format_score(objective, objective.score(snapshot.partition))
        helps = ", ".join(self.record.counted_helps)
        return snapshot, [
            ("Score", f"{objective.symbol} = {score} ({objective.title_in_sentence})"),
            ("Help", f"Used {helps}" if helps else "None used"),
        ]

    def _judge(self) -> Rules:
        """Note any help or win that the document shows, and give the rules that now hold."""
        raise NotImplementedError

    def _follow_partition(self) -> None:
        if (rules := self._judge()) != self._document.rules:
            self._document.set_rules(rules)
        if self._is_hint:
            self._remark = ""
        self.changed.emit()

    def _note_suggestion(self) -> None:
        self._note_help(Help.SUGGESTION)

    def _note_help(self, *helps: Help) -> None:
        self._keep(helps=tuple(dict.fromkeys((*self.record.helps, *helps))))

    def _keep(self, **changes: Any) -> None:
        if (record := replace(self.record, **changes)) != self.record:
            self.record = record
            self._document.keep_lesson(record)
            self.changed.emit()

    def _say(self, remark: str, *, is_hint: bool) -> None:
        self._remark, self._is_hint = remark, is_hint
        self.changed.emit()


def _is_personalised(history: History) -> bool:
    """Whether the user has named the partition, or named or coloured a community."""
    return history.is_renamed or bool(history.styles.chosen)
