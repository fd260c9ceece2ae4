"""Running a method on a state."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from guiapp.detection.find import find
from guiapp.detection.overlap_match import match_by_overlap
from guiapp.detection.problem import Problem, Solution, numbered_by_size
from guiapp.detection.registry import LOUVAIN, Method
from guiapp.detection.resumed_numbers import numbered_by_overlap
from guiapp.detection.sizes.constraint import UNCONSTRAINED, SizeConstraint
from guiapp.detection.trace import Trace, unused_numbers
from guiapp.graph.hierarchy import TOP
from guiapp.model.curve import note_run
from guiapp.model.history import History, Run
from guiapp.model.provenance import Origin, Ran
from guiapp.model.state import State
from guiapp.runtime.arrays import Int32s
from guiapp.runtime.work import Job
lazy from guiapp.detection.sizes.constrained import find_constrained

_MOST_KEEPING_COLOURS = 12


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
        cls,
        state: State,
        method: Method,
        *,
        resume_at: int | None = None,
        pins: Int32s | None = None,
        constraint: SizeConstraint = UNCONSTRAINED,
    ) -> Detection:
        """It obeys the state's pins, unless others are given. `resume_at` is a position on the timeline."""
        if constraint:
            state.graph.require_unsliced("A number or size of communities")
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
            constraint=constraint,
        )
        return cls(
            state, origin, Problem(state.objective, state.seed, start, pins, reserved.tolist()), resumed_from
        )

    def job(self) -> Job[Solution]:
        origin, effort, seconds = self.origin, self.state.effort, self.state.time_limit
        if origin.constraint:
            return find_constrained(
                self.problem, origin.method, origin.constraint, effort=effort, time_limit=seconds
            )
        return find(self.problem, origin.method, effort=effort, time_limit=seconds)

    def history(self, found: Solution, *, stopped: bool = False) -> History:
        """Of the result, or of the result so far."""
        origin = replace(self.origin, stopped=stopped, proved=found.proved, bound=found.bound)
        origin = replace(origin, is_adjusted=found.is_adjusted, notes=found.notes)
        if found.trace is None:
            past = () if self.resumed_from is None else self.resumed_from.steps
            return History(
                origin.title, found.membership, past=(*past, Ran(origin)), start_hierarchy=found.hierarchy
            )
        run = Run.of(origin, found.trace)
        note_run(run, self.problem.objective)
        if self.resumed_from is None:
            return History.of_run(run)
        return replace(self.resumed_from.followed_by(run), name=f"{origin.title}, resumed", is_renamed=False)

    def history_in_shown_colours(
        self, found: Solution, *, stopped: bool = False, watched: bool = False
    ) -> History:
        """Each community takes the number, and so the name and colour, of the one that it overlaps most."""
        shown = self.state.history
        if self.resumed_from is not None and found.trace is not None:
            found = replace(found, trace=numbered_by_overlap(found.trace, self.problem.reserved))
        elif found.trace is not None and not found.hierarchy and _start_alike(found.trace, shown):
            # Unwatched, the result keeps the first colours, which are the easiest to tell apart.
            if watched or shown.styles.chosen:
                trace = found.trace.renumbered(found.trace.first_numbers, shown.top, shown.styles.chosen)
                numbers = shown.top[np.argsort(found.trace.first_numbers)]
                found = replace(found, membership=numbers[found.membership], trace=trace)
        else:
            found = _numbered_like(found, shown.top, shown.styles.chosen)
        return replace(self.history(found, stopped=stopped), styles=shown.styles)


def _start_alike(trace: Trace, shown: History) -> bool:
    """Whether both have a few nodes, all alone. Each can then keep its colour as the run begins."""
    count = len(shown.top)
    return count <= _MOST_KEEPING_COLOURS and all(
        len(np.unique(each)) == count for each in (shown.top, trace.first_numbers)
    )


def numbered_from_top(found: Solution) -> Solution:
    """For a project, whose reader meets the coarsest level first: that takes the first numbers."""
    return _numbered_like(found, numbered_by_size(found.hierarchy.at_level(found.membership, 0)), ())


def _numbered_like(found: Solution, other: Int32s, reserved: Collection[int]) -> Solution:
    if hierarchy := found.hierarchy:
        sizes = hierarchy.totals(np.bincount(found.membership))
        order = np.lexsort((-sizes, hierarchy.depths))
        tops, numbers = (
            order[: np.count_nonzero(hierarchy.parents == TOP)],
            np.argsort(order).astype(np.int32),
        )
        own = match_by_overlap(other, numbers[hierarchy.at_level(found.membership, 0)], reserved)
        spare = unused_numbers(np.fromiter([*own, *reserved], int), len(order) - len(tops))
        numbers = np.append(own, spare).astype(np.int32)[numbers]
        return replace(found, membership=numbers[found.membership], hierarchy=hierarchy.renumbered(numbers))
    matched = match_by_overlap(other, found.membership, reserved)
    trace = found.trace and found.trace.renumbered(np.arange(len(matched)), matched, reserved)
    return replace(found, membership=matched.astype(np.int32)[found.membership], trace=trace)
