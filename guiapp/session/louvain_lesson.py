"""A lesson in which the student predicts each visit of a real run of Louvain, and makes each collapse."""

from typing import NamedTuple

import numpy as np

from guiapp.lessons.rules import Rules
from guiapp.model.beats import Beat, BeatOrder, Phase
from guiapp.model.history import History
from guiapp.model.lesson_record import Help, Win
from guiapp.model.narration import narrate
from guiapp.model.state import Snapshot
from guiapp.model.timeline import Event
from guiapp.model.visit import Visit
from guiapp.quality.arithmetic import arithmetic
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.text import one_line
from guiapp.session.lesson_controller import LessonController

_START = Beat(0)


class Option(NamedTuple):
    text: str
    key: str
    community: int | None = None
    """None for going on."""
    has_colour: bool = False


class LouvainLesson(LessonController):
    _comment = ""
    """On a prediction that was not the run's own move."""
    _shown: Beat | None = None
    """An answer that was shown without a prediction."""

    def begin(self) -> None:
        if not self.is_over and self._is_on_course:
            self._workspace.playback.show(self._beat)
        super().begin()

    @property
    def is_reached(self) -> bool:
        return self.is_over

    @property
    def text(self) -> str:
        stage, beat = self.puzzle.stage, self._beat
        if self.is_over:
            return self._remark or stage.with_question(stage.closing or stage.text)
        if not self._is_on_course:
            return self._other_settings
        if beat == _START:
            return stage.with_question(stage.text)
        told = narrate(self._document.state, beat, self._visit_at(beat))
        working = ". ".join(filter(None, (told.working, told.note)))
        if beat.phase is Phase.QUESTION:
            return "\n".join(filter(None, (told.headline, working, self._remark)))
        return "\n".join(filter(None, (self._comment, told.sentence, working)))

    @property
    def progress(self) -> str:
        tally = self._tally if self.record.predictions else ""
        return "  ·  ".join(filter(None, ("Done" if self.is_over else "", tally))) + self._with_help

    @property
    def verdict(self) -> bool | None:
        """Whether the visit on show was predicted rightly. None if no visit's answer is on show."""
        is_answer = not self.is_over and self._beat.phase is Phase.STEP and self._visit_at(self._beat)
        return (
            self.record.predictions[-1]
            if is_answer and self.record.predictions and self._shown != self._beat
            else None
        )

    @property
    def options(self) -> list[Option]:
        """What the student can do now. The order of a question's answers says nothing of their gains."""
        if self.is_over or not self._is_on_course:
            return []
        if (visit := self._question) is None:
            return [Option(self._way_on, "Space")]
        styles, gains = self._document.shown_styles, visit.move_gains
        joins = [
            Option(f"Join {one_line(styles.name(each), 24)}", str(each + 1) if each < 9 else "", each, True)
            for each in sorted(visit.options[1:])
        ]
        alone = [Option("Stand alone", "N", gains.new_community)] if gains.offers_new else []
        return [Option("Stay", "S", visit.source), *joins, *alone]

    def choose(self, option: Option) -> None:
        if option.community is None:
            self._comment = ""
            self._go_on()
        elif (question := self._question) is not None:
            self._predict(question, option.community)

    def go_on(self, *, shows_answer: bool) -> None:
        """As a clicker does. An answer that is shown counts as help."""
        if not self.options or (self._question is not None and not shows_answer):
            return
        if self._question is not None:
            self._note_help(Help.SOLUTION)
            self._shown = self._following
        self._comment = ""
        self._go_on()

    def click(self, nodes: Int64s) -> None:
        """On a node of the community to join, or of its own to stay."""
        if (question := self._question) is None:
            return
        if (community := int(self._document.partition.membership[nodes[0]])) in question.options:
            self._predict(question, community)
        else:
            self._say("Louvain tries only communities that the node has an edge to.", is_hint=True)

    @property
    def can_hint(self) -> bool:
        return self._question is not None and bool(self.puzzle.stage.hint or not self.puzzle.stage.withholds)

    def hint(self) -> None:
        """The lesson's advice, and the working for one of the moves."""
        if (visit := self._question) is None or not self.can_hint:
            return
        stage, sentences = self.puzzle.stage, [self.puzzle.stage.hint]
        if not stage.withholds:
            sentences.append(self._worked(visit, [*visit.options, visit.move_gains.new_community][1]))
        self._note_help(Help.HINT)
        self._say(" ".join(filter(None, sentences)), is_hint=True)

    def show_solution(self) -> None:
        """The rest of the run is skipped."""
        if not (self.is_over or self.puzzle.stage.withholds) and self._is_on_course:
            self._note_help(Help.SOLUTION)
            self._go_to(Beat.at(self._history, self._history.end))

    def result(self) -> tuple[Snapshot, list[tuple[str, str]]]:
        snapshot, (score, help_used) = self._handed_in(self._history.membership_at(self._beat.position))
        how_far = "Played to the end" if self.is_over else "Not played to the end"
        return snapshot, [score, ("Goal", f"Predict each visit. {how_far}, with {self._tally}"), help_used]

    @property
    def _tally(self) -> str:
        return f"{sum(self.record.predictions)} of {len(self.record.predictions)} right"

    @property
    def _history(self) -> History:
        return self.puzzle.start.state.history

    @property
    def _beat(self) -> Beat:
        position, phase = self.record.beat or _START
        is_valid = 0 <= position <= self._history.end and phase in Phase
        return Beat(position, Phase(phase)) if is_valid else _START

    @property
    def _is_on_course(self) -> bool:
        """Whether the document shows the lesson's run, as it was scored."""
        shown, own = self._document.state.history, self._history
        is_same_run = len(shown.segments) == 1 and shown.end == own.end
        return self._is_scored_as_set and is_same_run and np.array_equal(shown.result, own.result)

    @property
    def _question(self) -> Visit | None:
        is_asked = not self.is_over and self._is_on_course and self._beat.phase is Phase.QUESTION
        return self._visit_at(self._beat) if is_asked else None

    @property
    def _way_on(self) -> str:
        beat, following = self._beat, self._following
        found = self._history.moment_at(following.position)
        if beat == _START:
            return "Start"
        if following.phase is Phase.LAST_COLLAPSE:
            return "Collapse"
        if following.phase is Phase.STEP and found is not None and found[1].event is Event.COLLAPSE:
            return "Collapse"
        return "Go on"

    @property
    def _following(self) -> Beat:
        return BeatOrder(self._history, "visit").after(self._beat) or self._beat

    def _visit_at(self, beat: Beat) -> Visit | None:
        start = self.puzzle.start
        partition = Snapshot(start.state, beat.position).partition
        return Visit.at(self._history, beat, partition, self.puzzle.objective)

    def _predict(self, question: Visit, choice: int) -> None:
        """Any choice that gains as much as the run's is right. The run then goes its own way."""
        answer = self._visit_at(self._following)
        assert answer is not None
        assert answer.target is not None
        gain, best = question.move_gains.gains[choice], answer.move_gains.gains[answer.target]
        is_right = bool(gain >= best - self.puzzle.tolerance)
        is_alone = choice == question.move_gains.new_community
        self._comment = ""
        if not (
            choice == answer.target or (is_alone and answer.move_gains.move.others_in(answer.target) == 0)
        ):
            tie = " That is a tie, which Louvain settles the other way." if is_right else ""
            self._comment = self._worked(question, choice) + tie
        self._keep(predictions=(*self.record.predictions, is_right))
        self._go_on()

    def _worked(self, question: Visit, choice: int) -> str:
        gains = question.move_gains
        if choice == question.source:
            return f"Staying leaves {gains.objective.symbol} as it is."
        name = one_line(self._document.shown_styles.name(choice), 48)
        act = "Standing alone" if choice == gains.new_community else f"Joining “{name}”"
        return f"{act} gives {arithmetic(gains.objective, gains.move, question.source, choice).working}."

    def _go_on(self) -> None:
        self._go_to(self._following)

    def _go_to(self, beat: Beat) -> None:
        self._remark = ""
        self._keep(beat=(beat.position, int(beat.phase)))
        self._workspace.playback.show(beat)
        self._follow_partition()

    def _judge(self) -> Rules:
        if not self.is_over and self._is_on_course and self._document.cursor > self._beat.position:
            self._note_help(Help.SOLUTION)
        if not self.is_over and self._following == self._beat:
            colouring = tuple(self._history.result.tolist())
            self._keep(win=Win(len(self.record.predictions), self.record.helps, colouring))
        return Rules(withholds=self.puzzle.stage.withholds, is_guided=not self.is_over)
