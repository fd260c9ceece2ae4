"""Running on one community as if it were the whole graph, once or until every part is small enough."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from guiapp.detection.find import find
from guiapp.detection.problem import Problem, numbered_by_size
from guiapp.detection.registry import LEIDEN
from guiapp.detection.sizes.search import SizeSearch
from guiapp.graph.hierarchy import TOP, Hierarchy
from guiapp.quality.objective import Objective
from guiapp.runtime.arrays import Int32s, Int64s, Integers, stable_order
from guiapp.runtime.work import Job, Progress, reworded

_CUT_AT_A_TIME, _SECOND_EFFORT = 8, 0.25


def subdivide_community(
    objective: Objective, members: Integers, seed: int, pins: Int32s | None = None
) -> Job[Int32s]:
    """Run Leiden on some nodes as if they were the whole graph. `pins` is for all the network's nodes.

    Returns the part of each member, from 0 by falling size.
    """
    nodes, places = np.unique(members, return_inverse=True)
    parts = _parts(Problem(objective.among(nodes), seed, pins=None if pins is None else pins[nodes]), 1)
    return (yield from reworded(parts, lambda _: Progress("Subdividing the community")))[places]


def nested(problem: Problem, top: Int32s, least: int, most: int) -> Job[tuple[Int32s, Hierarchy]]:
    """Subdivide each community of over `most` nodes, and each such part, into parts of at least `least`."""
    leaves, parents = top.copy(), [TOP] * (int(top.max()) + 1)
    waiting = [_oversized(problem, np.arange(len(top)), top, most)]
    to_place = left = int((np.bincount(top)[top] > most).sum())
    while waiting:
        if (community := next(waiting[-1], None)) is None:
            waiting.pop()
            continue
        own, nodes = community
        progress = Progress("Subdividing the large communities", 1 - left / to_place)
        parts = yield from reworded(_parts(own, least), lambda _, progress=progress: progress)  # type: ignore[misc]
        left -= len(nodes)
        if len(sizes := np.bincount(parts)) > 1 and _beats_whole(own.objective, parts):
            parent = int(leaves[nodes[0]])
            leaves[nodes] = len(parents) + parts
            parents += [parent] * len(sizes)
            left += int(sizes[sizes > most].sum())
            waiting.append(_oversized(own, nodes, parts, most))
    return leaves, Hierarchy.of(np.array(parents))


def _parts(problem: Problem, least: int) -> Job[Int32s]:
    if problem.network.node_count < 2 * least or (problem.objective.why_undefined and least > 1):
        return np.zeros(problem.network.node_count, np.int32)
    if problem.objective.why_undefined:
        return numbered_by_size(problem.first_numbers)
    parts = (yield from find(problem, LEIDEN)).membership
    if np.bincount(parts).min() < least:
        search, found = SizeSearch(problem, None, least), parts
        parts = yield from search.run(found, effort=0)
        if parts.max() == 0:  # look harder before reporting that there is no division
            parts = yield from search.run(found, effort=_SECOND_EFFORT)
    return numbered_by_size(parts) if np.bincount(parts).min() >= least else np.zeros_like(parts)


def _beats_whole(objective: Objective, parts: Int32s) -> bool:
    """A tie is no division, or a clique at its own density would fall into single nodes."""
    if objective.why_undefined:
        return True
    change = objective.score_membership(parts) - objective.score_membership(np.zeros_like(parts))
    return bool(objective.gain(change) > 10 * objective.rounding)


def follows_density(objective: Objective) -> bool:
    """Whether the resolution is the graph's own density, at which each of its communities holds together."""
    return objective.kind.resolution_is_density and objective.resolution == objective.usual_resolution


def _among(problem: Problem, nodes: Int64s) -> Problem:
    objective = problem.objective.among(nodes)
    if follows_density(problem.objective):
        objective = replace(objective, resolution=objective.usual_resolution)
    return Problem(objective, problem.seed, pins=None if problem.pins is None else problem.pins[nodes])


def _oversized(problem: Problem, nodes: Int64s, parts: Int32s, most: int) -> Iterator[tuple[Problem, Int64s]]:
    """Each part of over `most` nodes as a problem of its own, with its share of `nodes`."""
    sizes, order = np.bincount(parts), stable_order(parts)
    ends = np.cumsum(sizes)
    return _cut(
        problem, nodes, [order[ends[at] - sizes[at] : ends[at]] for at in np.flatnonzero(sizes > most)]
    )


def _cut(problem: Problem, nodes: Int64s, groups: Sequence[Int64s]) -> Iterator[tuple[Problem, Int64s]]:
    """Cutting out a group reads every edge, so many groups are cut out in batches first."""
    step = -(-len(groups) // _CUT_AT_A_TIME) or 1
    for start in range(0, len(groups), step):
        batch = groups[start : start + step]
        kept = np.sort(np.concatenate(batch))
        if len(batch) == 1:
            yield _among(problem, kept), nodes[kept]
        else:
            yield from _cut(
                _among(problem, kept), nodes[kept], [np.searchsorted(kept, each) for each in batch]
            )
