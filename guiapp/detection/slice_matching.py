"""At a coupling of 0, slices are solved apart. Their communities are then matched, which changes no score."""

from dataclasses import replace

import numpy as np

from guiapp.detection.problem import Problem, Solution
from guiapp.detection.trace import Level, Moves
from guiapp.graph.slices import Couplings
from guiapp.runtime.arrays import Int32s, UInt32s


def matched_across_slices(problem: Problem, couplings: Couplings, found: Solution) -> Solution:
    """A trace gains a last level, in which the matched communities join."""
    numbers, inverse = np.unique(found.membership, return_inverse=True)
    groups = inverse.astype(np.uint32)
    homes = _homes(problem, couplings, groups, len(numbers))
    start = np.arange(len(numbers), dtype=np.uint32)
    if len(leaving := start[homes != start]) == 0:
        return found
    if (trace := found.trace) is None:
        return replace(found, membership=problem.numbered(homes[groups]))
    moves = Moves(leaving, leaving, homes[leaving], np.zeros(len(leaving)))
    last_round = trace.levels[-1].round if trace.levels else 1
    level = Level(groups, start, numbers, moves, (len(leaving),), round=last_round, merges=True)
    trace = replace(trace, levels=(*trace.levels, level))
    if problem.start is None:
        sizes = np.bincount(homes[groups])
        by_size = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        trace = trace.renumbered(numbers[by_size], np.arange(len(by_size)))
    return Solution.at_end_of(trace)


def _homes(problem: Problem, couplings: Couplings, groups: UInt32s, count: int) -> UInt32s:
    """The pairs that share most nodes join first, unless they meet in some slice, or both hold pins."""
    ends = groups[couplings.pairs].astype(np.int64)
    keys, overlaps = np.unique(ends[:, 0] * count + ends[:, 1], return_counts=True)
    held = _slices_held(groups, couplings.slice_of_copy + 1, count)
    if problem.pinned is not None:
        for group in np.unique(groups[problem.pinned]).tolist():
            held[group] |= 1
    homes = list(range(count))

    def home_of(group: int) -> int:
        while homes[group] != group:
            homes[group] = homes[homes[group]]
            group = homes[group]
        return group

    for key in keys[np.argsort(-overlaps, kind="stable")].tolist():
        earlier, later = map(home_of, divmod(key, count))
        if not held[earlier] & held[later]:
            if held[later] & 1:
                earlier, later = later, earlier
            homes[later] = earlier
            held[earlier] |= held[later]
    return np.array([home_of(group) for group in range(count)], np.uint32)


def _slices_held(groups: UInt32s, bit_of_copy: Int32s, count: int) -> list[int]:
    """For each group, a bit for each slice that it has a copy in."""
    held = [0] * count
    for key in np.unique(bit_of_copy.astype(np.int64) * count + groups).tolist():
        held[key % count] |= 1 << (key // count)
    return held
