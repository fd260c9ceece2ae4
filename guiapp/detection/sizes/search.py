"""A search for the best partition that has exactly so many communities, or none under some size.

Each attempt starts from too many groups, merges them at least cost until the limit is met, and then moves
nodes and Leiden's pieces as far as the limit allows. The first starts from the method's own result.
"""

from dataclasses import replace

import numpy as np

from guiapp.detection.aggregation import AggregateGraph, compact
from guiapp.detection.local_moving import LocalMoving
from guiapp.detection.multilevel import MultilevelOptimiser
from guiapp.detection.problem import Problem
from guiapp.detection.sizes.steps import Options, best_options, make_moves, merged, pinned_in
from guiapp.graph.components import connected_pieces
from guiapp.runtime.arrays import Int32s, Int64s, Integers, UInt32s
from guiapp.runtime.work import Job, Progress, reworded

# At an effort of 1. An attempt costs about one step for each slot, and four for each node.
_WORK, _ATTEMPTS = 3_000_000, (2, 32)
# A batch makes this share of the merges that are still needed, so the last few are made one by one.
_SHARE_MERGED = 0.15
_MOST_BATCHES_OF_MOVES = 40
# Communities that need not be connected are all tried, while that makes no more trials than this.
_STRANGER_TRIALS, _FEWEST_STRANGERS = 40_000, 3
_NONE = np.empty(0, np.uint32)
_WORKING = Progress("Adjusting the communities")


class SizeSearch:
    """For exactly `count` communities or, without one, for none under `least` nodes."""

    def __init__(self, problem: Problem, count: int | None, least: int = 1) -> None:
        self._problem, self._count, self._least = problem, count, least
        self._nodes = AggregateGraph.of(problem.objective, problem.pinned)
        self._random = np.random.default_rng(problem.seed)
        self._alone = _compacted(replace(problem, start=None).first_numbers)
        self._joins_unlinked = count is not None and (
            not problem.objective.keeps_connected or connected_pieces(problem.network.adjacency)[1] > count
        )

    def run(self, found: Int32s, effort: float = 1.0) -> Job[Int32s]:
        """An `effort` of 0 makes just one attempt."""
        objective, start = self._problem.objective, _compacted(found)
        cost = (len(self._nodes.neighbours) + 4 * len(self._nodes)) * objective.relative_cost
        attempts = max(round(effort * float(np.clip(_WORK / cost, *_ATTEMPTS))), 1)
        if self._count in (1, _count(self._alone)):
            attempts = 1
        best, best_fitness = start, -np.inf
        for attempt in range(attempts):
            progress = replace(_WORKING, fraction=attempt / attempts)
            job = self._attempt(attempt, best, _count(start))
            for membership in (yield from reworded(job, lambda _, progress=progress: progress)):  # type: ignore[misc]
                fitness = objective.gain(objective.score_membership(membership))
                if fitness > best_fitness + 10 * objective.rounding:
                    best, best_fitness = membership, fitness
        return best.view(np.int32)

    def _attempt(self, number: int, best: UInt32s, natural_count: int) -> Job[list[UInt32s]]:
        """Partitions that all meet the limit."""
        start = best
        if number % 2:
            start = yield from self._fresh(natural_count)
        elif number:
            start = self._shaken(best)
        results = [(yield from self._merged(self._enough(start)))]
        for _ in range(2):
            moved = yield from self._improved(results[-1])
            if np.array_equal(moved, results[-1]):
                break
            results.append((yield from self._merged(moved)))
        return results

    # Starts

    def _fresh(self, natural_count: int) -> Job[UInt32s]:
        """Leiden, at a resolution that leans towards the number of communities wanted."""
        objective, nodes = self._problem.objective.guide or self._problem.objective, self._nodes
        if objective.kind.has_resolution:
            ratio = 0.5 if self._count is None else self._count / natural_count
            factor = ratio ** self._random.uniform(0.2, 1) * self._random.lognormal(0, 0.2)
            nodes = nodes.under(replace(objective, resolution=objective.resolution * factor))
        leiden = MultilevelOptimiser(self._random, refines=True).optimise(nodes, self._alone)
        return _compacted((yield from reworded(leiden, lambda _: _WORKING)))  # type: ignore[arg-type]

    def _shaken(self, membership: UInt32s) -> UInt32s:
        """Two communities that an edge joins become one, and some fall apart."""
        random, pinned = self._random, self._problem.pinned
        ends = membership[self._problem.network.edges]
        if len(between := ends[ends[:, 0] != ends[:, 1]]):
            pair = between[random.integers(len(between))]
            if pinned is None or not np.isin(pair, membership[pinned]).all():
                membership = np.where(membership == pair[0], pair[1], membership)
        chosen = random.random(_count(membership)) < random.uniform(0, 0.3)
        chosen[random.choice(membership)] = True
        fragments = self._fragments(membership) if random.random() < 0.7 else self._alone
        return _compacted(np.where(chosen[membership], fragments + len(chosen), membership))

    def _enough(self, membership: UInt32s) -> UInt32s:
        """In at least as many groups as are wanted."""
        while _count(membership) < (self._count or 1):
            finer = self._fragments(membership)
            membership = finer if _count(finer) > 1.2 * _count(membership) else self._alone
        return membership

    def _fragments(self, membership: UInt32s) -> UInt32s:
        """Leiden's refinement, with each group of pins kept together."""
        pieces = LocalMoving(self._nodes, membership, _count(membership)).refined(self._order(self._nodes))
        if (pinned := self._problem.pinned) is not None:
            names = np.arange(len(pieces), dtype=np.uint32)
            names[pieces[pinned]] = len(pieces) + membership[pinned]
            pieces = names[pieces]
        return _compacted(pieces)

    # Meeting the limit

    def _merged(self, membership: UInt32s) -> Job[UInt32s]:
        if not self._joins_unlinked:
            membership = self._problem.pieces(membership.view(np.int32))[0].view(np.uint32)
        graph, sizes = self._nodes.collapsed(membership, _count(membership)), np.bincount(membership)
        group_of = np.arange(len(graph), dtype=np.uint32)
        while len(graph) > (self._count or 1):
            yield _WORKING
            options = self._merges(graph, sizes, unlinked=self._joins_unlinked)
            if len(options.movers) == 0 and self._count is None:
                break
            if len(options.movers) == 0:  # pins forbid every merge along an edge
                options = self._merges(graph, sizes, unlinked=True)
            needed = len(options.movers) if self._count is None else len(graph) - self._count
            homes = _compacted(merged(options, int(needed * _SHARE_MERGED) + 1, pinned_in(graph)))
            graph, group_of = graph.collapsed(homes, _count(homes)), homes[group_of]
            sizes = np.bincount(homes, sizes).astype(np.int64)
        return group_of[membership]

    def _merges(self, graph: AggregateGraph, sizes: Int64s, *, unlinked: bool) -> Options:
        everyone, strangers = np.arange(len(graph), dtype=np.uint32), _NONE
        if unlinked:
            most = max(_STRANGER_TRIALS // len(graph), _FEWEST_STRANGERS)
            strangers = np.argsort(sizes, kind="stable")[:most].astype(np.uint32)
        movers = everyone[sizes < self._least] if self._count is None else everyone
        return best_options(LocalMoving(graph, everyone, len(graph)), movers, strangers, pinned_in(graph))

    # Improving within the limit

    def _improved(self, membership: UInt32s) -> Job[UInt32s]:
        """One round of Leiden, in which no community is founded and none shrinks below the limit."""
        graph, sizes = self._nodes, np.ones(len(membership), np.int64)
        aggregate_of_node = np.arange(len(graph), dtype=np.uint32)
        while True:
            local_moving = LocalMoving(graph, membership, _count(membership))
            yield from self._move(local_moving, sizes)
            pieces = _compacted(local_moving.refined(self._order(graph)))
            if _count(pieces) == len(graph):
                return _compacted(local_moving.communities)[aggregate_of_node]
            membership = np.empty(_count(pieces), np.uint32)
            membership[pieces] = _compacted(local_moving.communities)
            graph, aggregate_of_node = graph.collapsed(pieces, len(membership)), pieces[aggregate_of_node]
            sizes = np.bincount(pieces, sizes).astype(np.int64)

    def _move(self, local_moving: LocalMoving, sizes: Int64s) -> Job[None]:
        graph, count = local_moving.aggregates, local_moving.community_count
        tries_all = self._joins_unlinked and count * len(graph) <= _STRANGER_TRIALS
        strangers = np.arange(count, dtype=np.uint32) if tries_all else _NONE
        nodes, pinned = np.arange(len(graph), dtype=np.uint32), pinned_in(graph)
        for _ in range(_MOST_BATCHES_OF_MOVES):
            yield _WORKING
            options = best_options(local_moving, nodes[~pinned[nodes]], strangers, np.zeros(count, bool))
            gaining = np.count_nonzero(options.gains > 100 * graph.objective.rounding)
            options = Options(options.movers[:gaining], options.targets[:gaining], options.gains[:gaining])
            nodes = make_moves(local_moving, options, sizes, self._least, may_empty=self._count is None)
            if len(nodes) == 0:
                break

    def _order(self, graph: AggregateGraph) -> UInt32s:
        return self._random.permutation(len(graph)).astype(np.uint32)


def _compacted(membership: Integers) -> UInt32s:
    return compact(membership.astype(np.uint32))[0]


def _count(membership: UInt32s) -> int:
    return int(membership.max()) + 1
