"""The order in which a timeline is told: a question before each visit, and a summary after each pass."""

import enum
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from guiapp.detection.trace import Level
from guiapp.model.history import History
from guiapp.model.timeline import Event

HIGHLIGHT = "highlight"
STEP_UNITS = (HIGHLIGHT, "visit", "move", "pass", "level")
_SHORT_PASS, _VISITS_OF_A_LONG_PASS, _LONG_PASSES_VISITED = 10, 3, 2


class Phase(enum.IntEnum):
    """What may be said at one position, in the order in which it is said."""

    STEP = enum.auto()
    """What led here: the answer to a visit, a collapse, an edit."""
    SUMMARY = enum.auto()
    """Of the pass that ends here, and of its level if that ends too."""
    LAST_COLLAPSE = enum.auto()
    """Of the communities that a run ends with. None of them gains by a move."""
    RESULT = enum.auto()
    """Of the run that ends here."""
    QUESTION = enum.auto()
    """The visit that comes next, with its options and without their gains."""


class Beat(NamedTuple):
    """One press of the step key. The colours and the score are those of the position."""

    position: int
    phase: Phase = Phase.STEP

    @classmethod
    def at(cls, history: History, position: int) -> Beat:
        """What is said at a position that was jumped to."""
        return cls(position, Phase.RESULT if position in history.run_ends else Phase.STEP)

    def level(self, history: History) -> Level | None:
        """The one whose graph is on show. None if that is the original graph."""
        if (found := history.moment_at(self.position)) is None:
            return None
        timeline = found[0].timeline
        return (
            timeline.last_level if self.phase is Phase.LAST_COLLAPSE else timeline.collapsed_level(found[1])
        )


@dataclass(frozen=True, eq=False)
class BeatOrder:
    history: History
    unit: str
    """One of `STEP_UNITS`."""
    is_played: bool = False
    """Highlights that play by themselves are fewer: the first visit, and the end of each level."""

    def after(self, beat: Beat, direction: int = 1) -> Beat | None:
        """The next one forwards (1) or backwards (−1)."""
        return next(self.beyond(beat, direction), None)

    def beyond(self, beat: Beat, direction: int = 1) -> Iterator[Beat]:
        for position in self._positions(beat.position, direction):
            for phase in self._phases(position)[::direction]:
                if (each := Beat(position, phase)) != beat and (each > beat) == (direction > 0):
                    yield each

    def onwards(self, first: Beat) -> Iterator[Beat]:
        """From this one, if it is told, and otherwise from the next."""
        return (each for each in self.beyond(Beat(first.position - 1, Phase.QUESTION)) if each >= first)

    @property
    def tells_moves(self) -> bool:
        return self.unit in (HIGHLIGHT, "visit", "move")

    @cached_property
    def _highlights(self) -> set[int]:
        """The visits that are told. Which they are says nothing of whether the node will move."""
        if self.is_played:
            return {each.start + 1 for each in self.history.passes[:1]}
        told: set[int] = set()
        for each in self.history.passes:
            visits = range(each.start + 1, min(each.end, self.history.end) + 1)
            if each.moves and len(visits) <= _SHORT_PASS:
                told.update(visits)
            elif each.moves and each.number <= _LONG_PASSES_VISITED:
                told.update(visits[:_VISITS_OF_A_LONG_PASS])
        return told

    def _positions(self, start: int, direction: int) -> range | list[int]:
        if self.tells_moves and self.unit != HIGHLIGHT:
            return range(max(start, 0), self.history.end + 1 if direction > 0 else -1, direction)
        return [each for each in self._stops if (each - start) * direction >= 0][::direction]

    @cached_property
    def _stops(self) -> list[int]:
        if self.unit != HIGHLIGHT:
            return [int(each) for each in self.history.stops(self.unit)]
        questions = {each - 1 for each in self._highlights}
        return sorted({*self.history.stops("pass").tolist(), *questions, *self._highlights})

    def _phases(self, position: int) -> list[Phase]:
        history = self.history
        is_result, ended = position in history.run_ends, history.pass_ending_at.get(position)
        tells_passes = self.unit != "level" and not (self.unit == HIGHLIGHT and self.is_played)
        applies = {
            Phase.STEP: self._tells_visit(position) if self._is_visit(position) else not is_result,
            Phase.SUMMARY: ended is not None and (ended.is_last or tells_passes),
            Phase.LAST_COLLAPSE: is_result and Beat(position, Phase.LAST_COLLAPSE).level(history) is not None,
            Phase.RESULT: is_result,
            Phase.QUESTION: position < history.end and self._asks(position + 1),
        }
        return [phase for phase, does in applies.items() if does]

    def _is_visit(self, position: int) -> bool:
        found = self.history.moment_at(position)
        return found is not None and found[1].event in (Event.MOVE, Event.STAY)

    def _tells_visit(self, position: int) -> bool:
        is_skipped = self.unit == "move" and position in self.history.stays
        is_skipped |= self.unit == HIGHLIGHT and position not in self._highlights
        # Where a run was cut short there is no summary to stop at.
        return (self.tells_moves and not is_skipped) or (
            position in self.history.bounds and position not in self.history.run_ends
        )

    def _asks(self, position: int) -> bool:
        """Only where the gains decide."""
        found = self.history.moment_at(position)
        if found is None or not (
            self.tells_moves and self._is_visit(position) and self._tells_visit(position)
        ):
            return False
        level = found[0].trace.levels[found[1].level]
        return not (level.splits or level.merges or level.guided)
