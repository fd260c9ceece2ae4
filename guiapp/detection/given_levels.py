"""Levels whose moves are laid down and not searched for: pooling, the last split and the last merge."""

from dataclasses import replace

import numpy as np

from guiapp.detection.aggregation import AggregateGraph, compact
from guiapp.detection.local_moving import LocalMoving
from guiapp.detection.pooling import pools
from guiapp.detection.problem import Problem
from guiapp.detection.recorder import with_new_numbers
from guiapp.detection.trace import Level, Moves, Trace
from guiapp.runtime.arrays import Int32s, Int64s, Integers, UInt32s


def with_pools(problem: Problem, nodes: AggregateGraph, trace: Trace) -> Trace:
    groups, numbers = compact(trace.membership_at(len(trace)).view(np.uint32))
    homes, start = pools(problem, groups), np.arange(len(numbers), dtype=np.uint32)
    leaving = np.flatnonzero(homes != start)
    if len(leaving) == 0:
        return trace
    moves = _moves(leaving, homes[leaving])
    level = Level(
        groups, start, numbers.view(np.int32), moves, (len(leaving),), round=_last_round(trace), guided=True
    )
    return replace(trace, levels=(*trace.levels, rescored(level, nodes)))


def split_disconnected(
    problem: Problem, nodes: AggregateGraph, trace: Trace, groups: UInt32s, numbers: Int32s
) -> tuple[Trace, UInt32s, Int32s]:
    """The pinned or else the largest piece of each community stays, and each other piece founds a new one."""
    pieces, piece_count = problem.pieces(groups.view(np.int32), nodes.threads)
    if piece_count == len(numbers):
        return trace, groups, numbers
    start = np.empty(piece_count, np.uint32)
    start[pieces] = groups
    _, leaving = _keepers(problem, pieces, start)
    moves = _moves(leaving, np.arange(len(numbers), piece_count))
    numbers = with_new_numbers(numbers, piece_count, problem.taken)
    level = Level(
        pieces.view(np.uint32), start, numbers, moves, (len(leaving),), splits=True, round=_last_round(trace)
    )
    end = start.copy()
    end[leaving] = moves.targets
    level = rescored(level, nodes)
    return replace(trace, levels=(*trace.levels, level)), end[pieces], numbers


def merge_if_better(
    problem: Problem, nodes: AggregateGraph, trace: Trace, groups: UInt32s, numbers: Int32s
) -> tuple[Trace, UInt32s, Int32s]:
    """Each community joins the pinned or else the largest one of its part of `problem.coarsest`."""
    objective, coarsest = problem.objective, problem.coarsest
    if coarsest is None or coarsest.max() + 1 >= len(numbers):
        return trace, groups, numbers
    if objective.gain(objective.score_membership(coarsest) - trace.final_score) <= objective.rounding:
        return trace, groups, numbers
    parts = np.empty(len(numbers), np.int32)
    parts[groups] = coarsest
    staying, leaving = _keepers(problem, groups, parts)
    moves = _moves(leaving, staying[parts[leaving]])
    start = np.arange(len(numbers), dtype=np.uint32)
    level = Level(groups, start, numbers, moves, (len(leaving),), round=_last_round(trace), merges=True)
    level = rescored(level, nodes)
    return replace(trace, levels=(*trace.levels, level)), coarsest.view(np.uint32), numbers[staying]


def _keepers(problem: Problem, groups: Integers, wholes: Integers) -> tuple[Int64s, Int64s]:
    """Of the groups in each whole, the one that keeps its number; and all the other groups."""
    claims = np.bincount(groups)
    if problem.pinned is not None:
        claims[groups[problem.pinned]] = len(groups) + 1
    by_claim = np.lexsort((-claims, wholes))
    is_first = np.append(True, np.diff(wholes[by_claim]) != 0)
    return by_claim[is_first], by_claim[~is_first]


def _moves(movers: Integers, targets: Integers) -> Moves:
    """To be completed by `rescored`."""
    moves = Moves.room_for(len(movers))
    moves.aggregates[:], moves.targets[:] = movers, targets
    return moves


def _last_round(trace: Trace) -> int:
    return trace.levels[-1].round if trace.levels else 1


def rescored(level: Level, nodes: AggregateGraph) -> Level:
    if level.splits and nodes.objective.kind.sums_over_pairs:
        nodes = nodes.without_edges()  # no edge joins two pieces of one community
    local_moving = LocalMoving(
        nodes.collapsed(level.aggregate_of_node, len(level.start)), level.start, len(level.numbers)
    )
    return replace(level, moves=local_moving.replay(level.moves.aggregates, level.moves.targets))
