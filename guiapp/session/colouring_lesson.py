"""A lesson in which the student colours the nodes until the score reaches a target."""

from collections.abc import Iterator

import numpy as np

from guiapp.lessons.lesson_file import MOST_COLOURS
from guiapp.lessons.placeholders import format_score
from guiapp.lessons.puzzle import OWN_COLOURING
from guiapp.lessons.rules import Rules
from guiapp.model.checks import CheckKind
from guiapp.model.history import History
from guiapp.model.lesson_record import Help, Win
from guiapp.model.phrases import describe_nodes
from guiapp.model.provenance import Consensus, Given, Ran, Subdivided, SweepPoint
from guiapp.model.state import Snapshot, State
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import counted
from guiapp.session import by_hand
from guiapp.session.lesson_controller import LessonController

_SOLUTION = "Solution"
# The null test shows only scores. The other checks show communities, even before they end.
_TELLING_CHECKS = set(CheckKind) - {CheckKind.NULL_TEST}


class ColouringLesson(LessonController):
    brush: int | None = None
    """The colour that a click gives. With none, a click only selects."""

    def begin(self) -> None:
        self._workspace.jobs.changed.connect(self._follow_checks)
        self._document.selection_changed.connect(self.changed)
        super().begin()

    def end(self) -> None:
        self._workspace.jobs.changed.disconnect(self._follow_checks)
        self._document.selection_changed.disconnect(self.changed)
        super().end()

    @property
    def is_reached(self) -> bool:
        return self._is_scored_as_set and self.puzzle.is_solved_by(self._document.partition)

    @property
    def text(self) -> str:
        stage = self.puzzle.stage
        if self._remark:
            return self._remark
        if self.is_over and stage.closing:
            return stage.with_question(stage.closing)
        return stage.with_question(stage.text) if self._is_scored_as_set else self._other_settings

    @property
    def progress(self) -> str:
        stage, win = self.puzzle.stage, self.record.win
        if win is not None:
            how = self._with_help or f" in {counted(win.moves, 'move')}"
            return f"Target reached{how}" if self.is_reached else f"Solved earlier{how}"
        if not self._is_scored_as_set:
            return ""
        if stage.colours is not None and len(self._document.partition.communities) > stage.colours:
            return f"Use at most {stage.colours} colours"
        goal = f"{'Target' if stage.goal == 'best' else 'Beat'} {self._target}"
        return f"{counted(self._moves, 'move')}{self._with_help}  ·  {goal}"

    @property
    def palette(self) -> list[int]:
        """Where there are too many colours to offer, a click on a node brings its own."""
        document, colours = self._document, self.puzzle.stage.colours
        if colours is not None:
            return list(range(colours))
        offered = document.partition.communities.tolist()
        if len(offered) < MOST_COLOURS:
            offered.append(document.unused_community())
        else:
            offered = document.partition.membership[document.selection[:1]].tolist()
        return sorted({*offered, *([] if self.brush is None else [self.brush])})

    def take_brush(self, colour: int | None) -> None:
        self.brush = colour
        self.changed.emit()

    def click(self, nodes: Int64s) -> None:
        if self.brush is not None:
            by_hand.assign(self._document, nodes, self.brush)

    @property
    def can_hint(self) -> bool:
        stage = self.puzzle.stage
        return bool(stage.hint) or not stage.withholds

    def hint(self) -> None:
        """The lesson's own advice, and one move towards the solution, whose node is selected."""
        document, stage = self._document, self.puzzle.stage
        names_move = self._is_scored_as_set and not (self.is_reached or stage.withholds)
        move = self.puzzle.next_move(document.partition) if names_move else None
        sentences = [stage.hint]
        if move is not None:
            node, community = np.array([move[0]]), move[1]
            document.select(node)
            is_new = document.partition.size_of(community) == 0
            name = "a colour of its own" if is_new else document.styles.name(community)
            sentences.append(
                f"Try moving {describe_nodes(document.graph, node)} to {name}. It is selected now."
            )
        if any(sentences):
            self._note_help(Help.HINT)
            self._say(" ".join(filter(None, sentences)), is_hint=True)

    def show_solution(self) -> None:
        puzzle, document = self.puzzle, self._document
        if puzzle.stage.withholds:
            return
        if document.graph is not document.state.whole:
            self._say(self._other_settings, is_hint=True)
            return
        self._remark = ""
        document.add_partition(History.given(_SOLUTION, puzzle.solution), scoring=puzzle.stage.scoring)

    def result(self) -> tuple[Snapshot, list[tuple[str, str]]]:
        win, document, stage = self.record.win, self._document, self.puzzle.stage
        if win is None and document.graph is not document.state.whole:
            raise CoterieError("A result is of the whole graph. Remove the filters first.")
        membership = document.partition.membership if win is None else np.array(win.colouring, np.int32)
        snapshot, (score, help_used) = self._handed_in(membership)
        goal = f"{'Reach' if stage.goal == 'best' else 'Beat'} {self._target}"
        goal += f" with at most {stage.colours} colours" if stage.colours else ""
        verdict = "Not reached" if win is None else "Reached"
        moves = counted(self._moves if win is None else win.moves, "move")
        colours = counted(len(snapshot.partition.communities), "colour")
        return snapshot, [score, ("Goal", f"{goal}. {verdict}, with {colours}, after {moves}"), help_used]

    @property
    def _target(self) -> str:
        return format_score(self.puzzle.objective, self.puzzle.target)

    @property
    def _moves(self) -> int:
        return self._document.state.history.until(self._document.cursor).edit_count

    def _judge(self) -> Rules:
        stage, partition = self.puzzle.stage, self._document.partition
        self._note_help(*_helps_in(self._document.state))
        if self.is_reached and self._counts_as_win():
            self._keep(win=Win(self._moves, self.record.helps, tuple(partition.membership.tolist())))
        if not self._is_scored_as_set:
            return Rules(withholds=stage.withholds)
        return Rules(stage.colours, self.puzzle.target, stage.withholds)

    def _counts_as_win(self) -> bool:
        """After the first, only a better score that has had no more help."""
        win, objective = self.record.win, self.puzzle.objective
        if win is None:
            return True
        before = objective.score_membership(np.array(win.colouring, np.int32))
        gain = objective.gain(objective.score(self._document.partition) - before)
        return win.helps == self.record.helps and gain > self.puzzle.tolerance

    def _follow_checks(self) -> None:
        if not _TELLING_CHECKS.isdisjoint(self._workspace.jobs.running):
            self._note_help(Help.SEARCH)


def _helps_in(state: State) -> Iterator[Help]:
    """By what the state holds, so that it does not matter which command, or which program, put it there."""
    if any(each.conditions.kind in _TELLING_CHECKS for each in state.checks):
        yield Help.SEARCH
    for step in (step for history in state.histories for step in history.steps):
        if isinstance(step, Ran | Subdivided | SweepPoint | Consensus):
            yield Help.SEARCH
        elif isinstance(step, Given) and step.title != OWN_COLOURING:
            yield Help.SOLUTION if step.title == _SOLUTION else Help.PARTITION
