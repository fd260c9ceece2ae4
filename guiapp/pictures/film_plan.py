"""Which moments of a timeline a film shows, and for how long."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import NamedTuple

import numpy as np

from guiapp.detection.trace import Level
from guiapp.graph.partition import Partition
from guiapp.model.beats import STEP_UNITS, Beat, BeatOrder, Phase
from guiapp.model.curve import rescore_history
from guiapp.model.history import History
from guiapp.model.narration import Narration, narrate, narrate_sweep
from guiapp.model.state import State
from guiapp.model.timeline import SECONDS_PER_RUN
from guiapp.model.visit import Visit
from guiapp.pictures.film_writer import FRAMES_PER_SECOND
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job, Progress

_MOST_POSITIONS, _MOST_BEATS = 110, 3000
_COLLAPSE_FRAMES, _FIRST_SECONDS, _LAST_SECONDS, _LEVEL_CHANGE_SECONDS = 8, 1.0, 5.0, 1.6
_SLOWEST, _FASTEST = 0.1, 100


class Part(NamedTuple):
    """A stretch of a timeline with which a film may start or end."""

    key: str
    """As in "2", the second band of the curve, or "1.3", the third pass of the first."""
    title: str
    first: Beat
    last: Beat


def parts_of(history: History) -> list[Part]:
    parts = []
    for number, section in enumerate(history.sections, 1):
        passes = [each for each in history.passes if section.start <= each.start < each.end <= section.end]
        opening = passes[0].start if passes else section.start
        # A level opens with the collapse that makes it, where there is one.
        first = Beat(opening) if opening == 0 or opening > section.start else Beat(opening, Phase.QUESTION)
        parts.append(Part(str(number), section.title, first, Beat(section.end, Phase.RESULT)))
        parts += [
            Part(
                f"{number}.{each.number}",
                f"{section.title}, pass {each.number}",
                Beat(each.start, Phase.QUESTION),
                Beat(each.end, Phase.SUMMARY),
            )
            for each in passes
        ]
    return parts


@dataclass(frozen=True)
class FilmOptions:
    step_by: str | None = None
    """One of `STEP_UNITS`, with time to read each step. None is an overview of about half a minute."""
    speed: float = 1.0
    start: str | int | Beat | None = None
    end: str | int | Beat | None = None
    """The keys of the first and the last `Part`, or the beats themselves."""

    def __post_init__(self) -> None:
        if self.step_by is not None and self.step_by not in STEP_UNITS:
            raise CoterieError(
                f"A film steps by {', '.join(STEP_UNITS[:-1])} or level, not by '{self.step_by}'."
            )
        if not (isinstance(self.speed, int | float) and _SLOWEST <= self.speed <= _FASTEST):
            raise CoterieError(f"A film's speed is from {_SLOWEST} to {_FASTEST}, not {self.speed}.")

    def bounds(self, history: History) -> tuple[Beat, Beat]:
        parts = {each.key: each for each in parts_of(history)}

        def beat(given: str | int | Beat | None, usual: Beat, *, is_end: bool) -> Beat:
            if given is None or isinstance(given, Beat):
                return given or usual
            if (part := parts.get(str(given))) is None:
                raise CoterieError(f"This run has no level or pass '{given}'. There are: {', '.join(parts)}.")
            return part.last if is_end else part.first

        first = beat(self.start, Beat(0), is_end=False)
        last = beat(self.end, Beat.at(history, history.end), is_end=True)
        if last < first:
            raise CoterieError("This film would end before it starts.")
        return first, last


class Still(NamedTuple):
    """One picture of the film, held for some `frames`."""

    beat: Beat
    narration: Narration
    frames: int
    level: Level | None = None
    previous: Level | None = None
    share: float = 1.0
    """How far the picture has come from the `previous` level's graph."""


def plan_film(state: State, options: FilmOptions) -> Job[list[Still]]:
    history = state.history
    state.objective.require_defined()
    if history.end == 0:
        raise CoterieError("This partition has no run or edits to animate. Run Louvain or Leiden first.")
    first, last = options.bounds(history)
    yield from rescore_history(history, state.objective)
    if options.step_by is None:
        timed = _overview(state, first.position, last.position)
    else:
        timed = _in_steps(state, BeatOrder(history, options.step_by), first, last)
    stills: list[Still] = []
    for beat, narration, seconds in timed:
        yield Progress("Timing the film")
        level = beat.level(history)
        if stills and level is not (previous := stills[-1].level):
            shares = np.linspace(0, 1, math.ceil(_COLLAPSE_FRAMES / max(options.speed, 1)) + 1)[1:-1].tolist()
            stills += [
                Still(beat, narration, 1, level, previous, each * each * (3 - 2 * each)) for each in shares
            ]
        frames = max(round(seconds / options.speed * FRAMES_PER_SECOND), 1)
        stills.append(Still(beat, narration, frames, level, level))
    if not stills:
        raise CoterieError(f"No {options.step_by} ends in that part of the run. Choose a longer one.")
    return stills


def visit_at(state: State, beat: Beat) -> tuple[Partition, Visit | None]:
    partition = Partition.of(state.network, state.history.membership_at(beat.position))
    return partition, Visit.at(state.history, beat, partition, state.objective)


def _in_steps(
    state: State, order: BeatOrder, first: Beat, last: Beat
) -> Iterator[tuple[Beat, Narration, float]]:
    wanted = takewhile(lambda each: each <= last, order.onwards(first))
    if len(beats := list(islice(wanted, _MOST_BEATS + 1))) > _MOST_BEATS:
        raise CoterieError(
            f"This film would have over {_MOST_BEATS:,} steps. Choose a part, or step by pass or level."
        )
    for beat in beats:
        narration = narrate(state, beat, visit_at(state, beat)[1] if order.tells_moves else None)
        yield beat, narration, narration.seconds


def _overview(state: State, first: int, last: int) -> Iterator[tuple[Beat, Narration, float]]:
    """The first move is worked out. The others go by too fast for a sum each, so one sentence stays."""
    history, level_changes = state.history, set(state.history.stops("level").tolist())
    sampled = history.sampled(_MOST_POSITIONS).tolist()
    positions = sorted(
        {first, last, *(each for each in sampled if first < each < last and each not in history.stays)}
    )
    times = history.time_axis.time_of(np.array(positions))
    worked = next((each for each in positions if each), None) if history.is_narrated else None
    for position, span in zip(positions, np.diff(times, prepend=times[0]).tolist(), strict=True):
        beat = Beat.at(history, position)
        if position == 0 or beat.phase is Phase.RESULT:
            narration = narrate(state, beat, None)
        elif position == worked:
            narration = narrate(state, beat, visit_at(state, beat)[1])
        else:
            narration = narrate_sweep(state, position)
        least = {first: _FIRST_SECONDS, last: _LAST_SECONDS}.get(
            position, _LEVEL_CHANGE_SECONDS * (position in level_changes)
        )
        yield beat, narration, max(span * SECONDS_PER_RUN, least, narration.seconds * (position == worked))
