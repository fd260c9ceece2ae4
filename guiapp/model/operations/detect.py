"""Running a method on a state."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from guiapp.detection.find import find, split_community
from guiapp.detection.overlap_match import match_by_overlap
from guiapp.detection.problem import Problem, Solution
from guiapp.detection.registry import LEIDEN, LOUVAIN, Method
from guiapp.detection.resumed_numbers import numbered_by_overlap
from guiapp.model.curve import note_run
from guiapp.model.history import History, Run
from guiapp.model.provenance import Origin, Ran, Split
from guiapp.model.state import State
from guiapp.runtime.arrays import Int32s, Int64s
from guiapp.runtime.work import Job


def detect(state: State, method: Method = LOUVAIN) -> Job[State]:
    """With one more partition. A front that follows the run, or may stop it, uses a `Detection` itself."""
    detection = Detection.of(state, method)
    return state.with_another(detection.history((yield from detection.job())))


@dataclass(frozen=True, eq=False)
class Detection:
    """A run that is ready to start."""

    state: State
    origin: Origin
    problem: Problem
    resumed_from: History | None

    @classmethod
    def of(
        cls, state: State, method: Method, *, resume_at: int | None = None, pins: Int32s | None = None
    ) -> Detection:
        """It obeys the state's pins, unless others are given. `resume_at` is a position on the timeline."""
        resumed_from = None if resume_at is None else state.history.until(resume_at)
        if pins is None and len(state.pins):
            pins = state.pin_groups((resumed_from or state.history).result)
        start, reserved = None, np.empty(0, np.int64)
        if resumed_from is not None:
            start, reserved = resumed_from.result, resumed_from.reserved_numbers
        origin = replace(
            state.origin_for(method),
            pins=0 if pins is None else int(np.count_nonzero(pins >= 0)),
            resumed=resumed_from is not None,
        )
        return cls(
            state, origin, Problem(state.objective, state.seed, start, pins, reserved.tolist()), resumed_from
        )

    def job(self) -> Job[Solution]:
        return find(
            self.problem, self.origin.method, effort=self.state.effort, time_limit=self.state.time_limit
        )

    def history(self, found: Solution, *, stopped: bool = False) -> History:
        """Of the result, or of the result so far."""
        origin = replace(self.origin, stopped=stopped, proved=found.proved, bound=found.bound)
        if found.trace is None:
            past = () if self.resumed_from is None else self.resumed_from.steps
            return History(origin.title, found.membership, past=(*past, Ran(origin)))
        run = Run.of(origin, found.trace)
        note_run(run, self.problem.objective)
        if self.resumed_from is None:
            return History.of_run(run)
        return replace(self.resumed_from.followed_by(run), name=f"{origin.title}, resumed", is_renamed=False)

    def history_in_shown_colours(self, found: Solution, *, stopped: bool = False) -> History:
        """Each community takes the number, and so the name and colour, of the one that it overlaps most."""
        shown = self.state.history
        if self.resumed_from is not None and found.trace is not None:
            found = replace(found, trace=numbered_by_overlap(found.trace, self.problem.reserved))
        else:
            found = _numbered_like(found, shown.result, shown.styles.chosen)
        return replace(self.history(found, stopped=stopped), styles=shown.styles)


def split(state: State, membership: Int32s, members: Int64s) -> Job[tuple[Int32s, Split]]:
    """Leiden on some nodes as if they were the whole graph. Gives each one's part, the largest being 0."""
    origin = replace(state.origin_for(LEIDEN), pins=int(np.isin(state.pins, members).sum()))
    parts = yield from split_community(state.objective, members, state.seed, state.pin_groups(membership))
    return parts, Split(origin)


def _numbered_like(found: Solution, other: Int32s, reserved: Collection[int]) -> Solution:
    numbers = match_by_overlap(other, found.membership, reserved)
    trace = found.trace and found.trace.renumbered(np.arange(len(numbers)), numbers, reserved)
    return replace(found, membership=numbers.astype(np.int32)[found.membership], trace=trace)
