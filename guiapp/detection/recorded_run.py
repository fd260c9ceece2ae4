"""A run of Louvain or Leiden with every move recorded, and the same moves under another objective."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np

from guiapp.detection.aggregation import AggregateGraph, compact
from guiapp.detection.given_levels import merge_if_better, rescored, split_disconnected, with_pools
from guiapp.detection.multilevel import LevelStart, MultilevelOptimiser
from guiapp.detection.problem import Budget, Problem, Solution
from guiapp.detection.recorder import Recorder
from guiapp.detection.trace import Level, Trace
from guiapp.quality.objective import Objective
from guiapp.runtime.arrays import UInt32s
from guiapp.runtime.work import Job, Progress, reworded

# Up to this many slots, every pass visits every node, as the textbook does, and Leiden goes on until a round
# changes nothing.
_SLOTS_OF_A_SMALL_GRAPH = 20_000
_LEIDEN_ROUNDS = 2
_STARTING = "Finding a start:"
# A guided run that ends with so few communities tries coarser starts, unless one of those is nearly all.
_FEW_COMMUNITIES, _NEARLY_ALL = 20, 0.9
_COARSER_RESOLUTIONS = 0.85, 0.7, 0.55, 0.4
# Under a guided objective, refinement ends in many levels that each join only a few nodes.
_MOST_PIECES = 0.8


def run_recorded(problem: Problem, budget: Budget, *, refines: bool) -> Job[Solution]:
    nodes = AggregateGraph.of(problem.objective, problem.pinned, budget.threaded)
    random = np.random.default_rng(problem.seed)
    optimiser = MultilevelOptimiser(random, refines, _SLOTS_OF_A_SMALL_GRAPH, hubs_wait=refines)
    guide = problem.objective.guide
    if guide is None:
        return Solution.at_end_of((yield from _run(problem, nodes, optimiser)))
    optimiser = replace(optimiser, most_pieces=_MOST_PIECES)
    # Which start is kept is known only at the end, so there is no trace to show on the way.
    runs = [_run_guided(problem, guide, nodes, optimiser)]
    if problem.start is not None:
        runs.insert(0, _run(problem, nodes, optimiser))
    traces = []
    for run in runs:
        traces.append((yield from reworded(run, lambda each: replace(each, partial=None))))
    return Solution.at_end_of(_better(problem.objective, traces[0], traces[-1]))


def _better(objective: Objective, first: Trace, second: Trace) -> Trace:
    return second if objective.gain(second.final_score - first.final_score) > objective.rounding else first


def _run_guided(
    problem: Problem, guide: Objective, nodes: AggregateGraph, optimiser: MultilevelOptimiser
) -> Job[Trace]:
    """Louvain under the guide supplies the start.

    Its first level does best as a rule, since merging is easier than splitting. But where the structure is
    weak, those communities are mostly noise. Then the best of some much coarser starts is tried too.
    Leiden is slow to merge such noise, so on a large graph a round of Louvain comes first. If that ends
    no better than the guide, it is replaced by one that merges the first level's communities as wholes.
    """
    objective, first = problem.objective, problem.first_numbers
    recorder, louvain = Recorder(replace(problem, objective=guide)), replace(optimiser, refines=False)

    def guided_round(membership: UInt32s, resolution: float) -> Job[UInt32s]:
        under_guide = nodes.under(replace(guide, resolution=resolution * guide.resolution))
        return _record_round(louvain, under_guide, membership, recorder, _STARTING)

    def pooled(start: Sequence[Level]) -> Trace:
        levels = tuple(replace(rescored(each, nodes), guided=True) for each in start)
        return with_pools(problem, nodes, Trace(levels, first, objective.score_membership(first)))

    def after_louvain(start: Trace, *, as_wholes: bool) -> Job[Trace]:
        trial = Recorder(problem, start)
        yield from _record_round(
            louvain, nodes, trial.first_numbers.view(np.uint32), trial, _STARTING, as_wholes=as_wholes
        )
        return trial.end_round()[0]

    def fitness(membership: UInt32s) -> float:
        return objective.gain(objective.score_membership(membership))

    membership = yield from guided_round(first.view(np.uint32), 1.0)
    guided = recorder.end_round()[0]
    fine, starts = pooled(guided.levels[:1]), {guided.levels: fitness(membership)}
    if optimiser.refines and len(nodes.neighbours) > _SLOTS_OF_A_SMALL_GRAPH:
        trial = yield from after_louvain(fine, as_wholes=False)
        pays = objective.gain(trial.final_score) > starts[guided.levels]
        fine = trial if pays else (yield from after_louvain(fine, as_wholes=True))
    fine = yield from _run(problem, nodes, optimiser, fine)
    count = np.count_nonzero(np.bincount(fine.membership_at(len(fine))))
    if count > _FEW_COMMUNITIES and objective.gain(fine.final_score) > starts[guided.levels]:
        return fine
    for resolution in _COARSER_RESOLUTIONS:
        membership = yield from guided_round(membership, resolution)
        levels = recorder.end_round()[0].levels
        if np.bincount(membership).max() < _NEARLY_ALL * len(membership):
            starts[levels] = fitness(membership)
    coarse = yield from _run(problem, nodes, optimiser, pooled(max(starts, key=starts.__getitem__)))
    return _better(objective, fine, coarse)


def _run(
    problem: Problem, nodes: AggregateGraph, optimiser: MultilevelOptimiser, before: Trace | None = None
) -> Job[Trace]:
    recorder, refines = Recorder(problem, before), optimiser.refines
    membership, made = recorder.first_numbers.view(np.uint32), len(before or ())
    for round_number in count(1):
        title = f"Leiden: round {recorder.round}," if refines else "Louvain:"
        membership = yield from _record_round(optimiser, nodes, membership, recorder, title)
        trace, numbers = recorder.end_round()
        enough = round_number >= _LEIDEN_ROUNDS and len(nodes.neighbours) > _SLOTS_OF_A_SMALL_GRAPH
        if not refines or enough or len(trace) == made:
            break
        made = len(trace)

    groups, survivors = compact(membership)
    trace, groups, numbers = split_disconnected(problem, nodes, trace, groups, numbers[survivors])
    trace, groups, numbers = merge_if_better(problem, nodes, trace, groups, numbers)
    if problem.start is None:
        by_size = np.argsort(-np.bincount(groups), kind="stable")
        trace = trace.renumbered(numbers[by_size], np.arange(len(numbers)))
    return trace


def rescore(trace: Trace, objective: Objective) -> Job[Trace]:
    """The same moves, with their gains under another objective."""
    if objective.why_undefined:
        flat = (replace(each, moves=each.moves._replace(gains=np.zeros(len(each)))) for each in trace.levels)
        return Trace(tuple(flat), trace.first_numbers, 0.0)
    nodes, levels = AggregateGraph.of(objective), []
    for level in trace.levels:
        yield Progress("Redrawing the curve")
        levels.append(rescored(level, nodes) if len(level) else level)
    return Trace(tuple(levels), trace.first_numbers, objective.score_membership(trace.first_numbers))


def _record_round(
    optimiser: MultilevelOptimiser,
    nodes: AggregateGraph,
    membership: UInt32s,
    recorder: Recorder,
    title: str,
    *,
    as_wholes: bool = False,
) -> Job[UInt32s]:
    events = optimiser.optimise(nodes, membership, as_wholes=as_wholes)
    while True:
        try:
            event = next(events)
        except StopIteration as stop:
            result: UInt32s = stop.value
            return result
        if isinstance(event, LevelStart):
            recorder.begin_level(event)
        else:
            recorder.add(event)
            text = f"{title} level {recorder.level_number}, pass {event.pass_number}"
            yield Progress(text, partial=partial(_found, recorder.so_far()))


def _found(trace: Callable[[], Trace]) -> Solution:
    return Solution.at_end_of(trace())
