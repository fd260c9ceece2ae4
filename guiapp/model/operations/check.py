"""Checking a state's graph, and taking a partition from the result."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from guiapp.analysis.limits import RUNS, SAMPLES, STEPS
from guiapp.analysis.null_test import NullTest, null_test
from guiapp.analysis.second_opinion import Opinion, SecondOpinion, second_opinion
from guiapp.analysis.stability import Stability, stability
from guiapp.analysis.sweep import Point, Sweep, sweep
from guiapp.detection.registry import LEIDEN, Method
from guiapp.model.checks import CheckKind, CheckRecord, Conditions
from guiapp.model.history import History
from guiapp.model.provenance import Consensus, InForce, PartitionStep, Ran, SweepPoint, name_source
from guiapp.model.state import State
from guiapp.quality.in_force import objective_for
from guiapp.runtime.arrays import Int32s
from guiapp.runtime.work import Job


class Check[Result](NamedTuple):
    """A check that is ready to start. `State.with_check` keeps its record."""

    conditions: Conditions
    start: Callable[[], Job[Result]]

    def job(self) -> Job[CheckRecord[Result]]:
        return CheckRecord(self.conditions, (yield from self.start()))


def null_test_of(state: State, method: Method, samples: int = SAMPLES.usual) -> Check[NullTest]:
    state.graph.require_unsliced("The null test")
    return Check(
        state.conditions_for(CheckKind.NULL_TEST, method.for_repeats),
        lambda: null_test(state.graph, state.scoring, state.seed, method, samples, state.effort),
    )


def stability_of(state: State, method: Method, runs: int = RUNS.usual) -> Check[Stability]:
    state.graph.require_unsliced("The check of stability")
    return Check(
        state.conditions_for(CheckKind.STABILITY, method.for_repeats),
        lambda: stability(state.graph, state.scoring, state.seed, method, runs, state.effort),
    )


def sweep_of(
    state: State, method: Method, low: float | None, high: float | None, steps: int = STEPS.usual
) -> Check[Sweep]:
    state.graph.require_unsliced("The sweep")
    return Check(
        state.conditions_for(CheckKind.SWEEP, method.for_repeats),
        lambda: sweep(state.graph, state.scoring, state.seed, method, low, high, steps, state.effort),
    )


def second_opinion_of(state: State, method: Method = LEIDEN) -> Check[SecondOpinion]:
    state.graph.require_unsliced("The second opinion")
    return Check(
        state.conditions_for(CheckKind.SECOND_OPINION, method.for_repeats),
        lambda: second_opinion(state.graph, state.scoring, state.seed, method, state.effort),
    )


def opinion_partition(state: State, conditions: Conditions, opinion: Opinion) -> History:
    in_force = InForce.of(objective_for(state.graph, opinion.scoring))
    origin = replace(conditions.origin, scoring=opinion.scoring, in_force=in_force)
    return History(origin.title, opinion.membership, past=(Ran(origin, version=origin.version),))


def consensus_partition(record: CheckRecord[Stability]) -> History:
    return _made_by(Consensus(record.conditions.origin, record.result.runs), record.result.consensus)


def sweep_partition(conditions: Conditions, point: Point) -> History:
    origin = conditions.origin
    in_force = origin.in_force and replace(origin.in_force, resolution=point.resolution)
    at_point = replace(
        origin, scoring=replace(origin.scoring, resolution=point.resolution), in_force=in_force
    )
    return _made_by(SweepPoint(at_point), point.membership)


def _made_by(step: PartitionStep, membership: Int32s) -> History:
    return History(name_source((step,)), membership, past=(step,))
