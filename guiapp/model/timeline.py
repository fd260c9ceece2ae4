"""A run as the timeline tells it: its moves, and between them the moments in which nothing changes colour."""

import enum
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from guiapp.detection.trace import Level, Moves, Trace
from guiapp.runtime.arrays import Float64s, Int64s, UInt32s

SECONDS_PER_RUN = 20.0
MOST_NODES_WITH_STAYS = 200
# Shares of a run's time. A stay is hurried over, and a collapse gets long enough to be seen.
_STAY_PER_MOVE, _PAUSE, _MOST_IN_PAUSES = 0.1, 0.055, 0.4


class Event(enum.StrEnum):
    START = enum.auto()
    MOVE = enum.auto()
    STAY = enum.auto()
    REFINE = enum.auto()
    COLLAPSE = enum.auto()
    EXPAND = enum.auto()
    """Back to the original nodes, for another round, the last split or the end."""


class Moment(NamedTuple):
    """What happened last at a step of a run."""

    event: Event
    moves: int
    """The position in the trace."""
    level: int
    """An index into the trace's levels, or their number once the run is over."""
    pass_number: int = 0
    aggregate: int = -1


class Pass(NamedTuple):
    """One turn of visits, from the step before its first to the step of its last."""

    level: int
    number: int
    start: int
    end: int
    moves: int
    is_last: bool
    """Of its level. Without stays, the pass after it, in which nothing moves, has no steps."""


class Section(NamedTuple):
    title: str
    start: int
    end: int
    short_titles: tuple[str, ...] = ()
    """Ever shorter, for a narrow band."""
    is_edit: bool = False


@dataclass(frozen=True, eq=False)
class RunTimeline:
    """Steps run from 0 to `len(timeline)`."""

    trace: Trace
    with_stays: bool
    """Whether each visit that changed nothing is a step."""

    @classmethod
    def of(cls, trace: Trace) -> RunTimeline:
        return cls(trace, len(trace.first_numbers) <= MOST_NODES_WITH_STAYS)

    def __len__(self) -> int:
        return len(self.trace) + len(self._events)

    def moves_at(self, steps: Int64s | int) -> Int64s:
        return np.asarray(steps - np.searchsorted(self._event_steps, steps, "right"))

    def moment(self, step: int) -> Moment:
        index = int(np.searchsorted(self._event_steps, step))
        if index < len(self._events) and self._event_steps[index] == step:
            return self._events[index]
        if step == 0:
            return Moment(Event.START, 0, 0)
        moves, bounds = step - index, self.trace.level_bounds
        at = int(np.searchsorted(bounds, moves)) - 1
        level, made = self.trace.levels[at], moves - int(bounds[at])
        pass_number = int(np.searchsorted(level.pass_ends, made)) + 1
        return Moment(Event.MOVE, moves, at, pass_number, int(level.moves.aggregates[made - 1]))

    def step_of(self, moment: Moment) -> int:
        """For a moment that this timeline does not show, the step of the last move before it."""
        if moment in self._events:
            return int(self._event_steps[self._events.index(moment)])
        moves = min(max(moment.moves, 0), len(self.trace))
        return moves + sum(each.moves < moves for each in self._events)

    def collapsed_level(self, moment: Moment) -> Level | None:
        """The level whose graph a moment plays on. None if that is the original graph."""
        levels = self.trace.levels[moment.level : moment.level + 1]
        return levels[0] if levels and self._is_collapsed(levels[0]) else None

    @cached_property
    def last_level(self) -> Level | None:
        """The final communities as nodes. None of them moves, so the trace does not hold this level."""
        levels = self.trace.levels
        if not levels or levels[-1].splits or levels[-1].merges or levels[-1].guided:
            return None
        numbers, groups = np.unique(self.trace.membership_at(len(self.trace)), return_inverse=True)
        if not 1 < len(numbers) < len(levels[-1].start):
            return None
        return Level(
            groups.astype(np.uint32), np.arange(len(numbers), dtype=np.uint32), numbers, Moves.room_for(0), ()
        )

    def pieces(self, moment: Moment) -> UInt32s | None:
        """Each node's piece of its community, while a refinement is on show."""
        return self.trace.levels[moment.level + 1].aggregate_of_node if moment.event is Event.REFINE else None

    def title(self, index: int) -> str:
        return self._titles(index)[0]

    def _titles(self, index: int) -> tuple[str, ...]:
        """A level's title, and then ever shorter ones."""
        levels = self.trace.levels
        if levels[index].splits:
            return ("Split",)
        own_round = levels[index].round
        number = 1 + sum(level.round == own_round for level in levels[:index])
        if own_round == 1:
            return f"Level {number}", str(number)
        return f"Round {own_round}, level {number}", f"R{own_round} L{number}", str(number)

    @cached_property
    def level_ends(self) -> list[int]:
        """The step at which each level is done. The step after it opens the next."""
        moves = self.trace.level_bounds[1:]
        events = np.searchsorted([each.level for each in self._events], np.arange(len(moves)), "right")
        return [int(step) for step in moves + events]

    @cached_property
    def sections(self) -> list[Section]:
        bounds = [0, *self.level_ends[:-1], len(self)]
        spans = zip(range(len(self.trace.levels)), pairwise(bounds), strict=False)
        return [
            Section(self.title(index), start, end, self._titles(index)[1:])
            for index, (start, end) in spans
            if end > start
        ]

    @cached_property
    def stays(self) -> Int64s:
        return self._event_steps[[each.event is Event.STAY for each in self._events]]

    @cached_property
    def passes(self) -> list[Pass]:
        passes = []
        for index, level in enumerate(self.trace.levels):
            start = int(self.trace.level_bounds[index]) + sum(
                each.level < index or (each.level == index and each.event in (Event.COLLAPSE, Event.EXPAND))
                for each in self._events
            )
            visits = (
                len(level.order) if self.with_stays and level.order is not None and not level.splits else 0
            )
            ends = [*level.pass_ends, len(level)] if visits else [*level.pass_ends[:-1], len(level)]
            for number, (before, made) in enumerate(pairwise([0, *ends]), 1):
                end = start + (visits or made - before)
                passes.append(Pass(index, number, start, end, made - before, number == len(ends)))
                start = end
        return passes

    def stops(self, unit: str) -> Int64s:
        """The steps at which a "pass" or a "level" ends. A refinement or a collapse is a stop of its own."""
        ends = [each.end for each in self.passes if each.is_last or unit == "pass"]
        return np.union1d(np.setdiff1d(self._event_steps, self.stays), [0, *ends, len(self)])

    @cached_property
    def keyframes(self) -> tuple[Int64s, Float64s]:
        """Some steps and their times, from 0 to 1. Between them, time runs evenly."""
        steps = np.union1d(np.append(self._event_steps - 1, self._event_steps), self.stops("level"))
        # A large run makes nearly all its moves in the first level, yet the later ones are worth watching.
        paces = [max(len(level), 1) ** -0.6 for level in self.trace.levels]
        moments = [self.moment(step) for step in steps[1:].tolist()]
        is_pause = np.array([each.event not in (Event.MOVE, Event.STAY) for each in moments], bool)
        widths = np.diff(steps) * [
            0.0
            if pauses
            else (_STAY_PER_MOVE * min(paces) if each.event is Event.STAY else paces[each.level])
            for each, pauses in zip(moments, is_pause, strict=True)
        ]
        in_pauses = min(_PAUSE * is_pause.sum(), _MOST_IN_PAUSES) if widths.any() else 1.0
        widths *= (1 - in_pauses) / (widths.sum() or 1)
        widths[is_pause] = in_pauses / max(is_pause.sum(), 1)
        return steps, np.append(0.0, np.cumsum(widths))

    @cached_property
    def _events(self) -> list[Moment]:
        events: list[Moment] = []
        levels, bounds = self.trace.levels, self.trace.level_bounds.tolist()
        for index, level in enumerate(levels):
            if self.with_stays:
                events += _stays(level, index, bounds[index])
            following, end = levels[index + 1 : index + 2], bounds[index + 1]
            if following and self._is_collapsed(following[0]):
                if len(np.unique(following[0].start)) < len(following[0].start):
                    events.append(Moment(Event.REFINE, end, index))
                events.append(Moment(Event.COLLAPSE, end, index + 1))
            elif self._is_collapsed(level):
                events.append(Moment(Event.EXPAND, end, index + 1))
        return events

    @cached_property
    def _event_steps(self) -> Int64s:
        return np.array([each.moves + count for count, each in enumerate(self._events, 1)], np.int64)

    @staticmethod
    def _is_collapsed(level: Level) -> bool:
        return not level.splits and len(level.start) < len(level.aggregate_of_node)


def _stays(level: Level, index: int, moves_before: int) -> Iterator[Moment]:
    """The visits that changed nothing, those of the last pass included. The trace holds only the order."""
    if level.order is None or level.splits:
        return
    movers, made = level.moves.aggregates.tolist(), 0
    for number, end in enumerate([*level.pass_ends, len(level)], 1):
        for aggregate in level.order.tolist():
            if made < end and movers[made] == aggregate:
                made += 1
            else:
                yield Moment(Event.STAY, moves_before + made, index, number, aggregate)
