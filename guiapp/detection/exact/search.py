"""Exact: proving by integer programming that no partition has a better score.

Best supplies a partition, and each connected component is then proved, or improved, by itself: joining
nodes of different components never helps, except under signed modularity, where the whole graph is one proof.
Each group of pins counts as one aggregate node.
"""

import time
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from guiapp.detection.aggregation import AggregateGraph, compact
from guiapp.detection.exact.branch_and_cut import BranchAndCut
from guiapp.detection.memetic.search import memetic_search
from guiapp.detection.problem import Budget, Problem, Solution
from guiapp.detection.registry import EXACT_NODE_LIMIT, EXACT_TIME_LIMIT
from guiapp.graph.adjacency import Adjacency
from guiapp.graph.components import connected_pieces
from guiapp.graph.partition import Partition
from guiapp.quality.pairwise import PairwiseObjective
from guiapp.runtime.arrays import Int32s, Int64s, Integers, UInt32s, stable_order
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job, Progress

_SHARE_OF_TIME_SEARCHING = 0.5


class _Components:
    """The graph with each group of pins as one aggregate node, in connected components."""

    def __init__(self, problem: Problem, objective: PairwiseObjective, threaded: bool) -> None:
        self._objective = objective
        self.aggregate_of_node, firsts = compact(replace(problem, start=None).first_numbers.view(np.uint32))
        nodes = AggregateGraph.of(objective, problem.pinned, threaded)
        self._aggregates = aggregates = nodes.collapsed(self.aggregate_of_node, len(firsts))
        self._adjacency = Adjacency(aggregates.offsets, aggregates.neighbours, np.empty(0, np.uint32))
        self._pinned = np.zeros(len(aggregates), bool) if aggregates.pinned is None else aggregates.pinned
        self._apart = Partition.of(objective.network, self.aggregate_of_node)
        components, _ = connected_pieces(self._adjacency)
        if not objective.keeps_connected:
            components[:] = 0
        self.sizes = np.bincount(components)
        self._members, self._ends = stable_order(components), np.cumsum(self.sizes)

    def ceiling(self) -> float:
        """The gain over all nodes alone if every pair that attracts could be together, and no other."""
        aggregates = self._aggregates
        if not self._objective.keeps_connected:
            everyone = np.arange(len(aggregates))
            return self.proof(everyone, everyone).bound
        slots, owners = self._adjacency.slots_of(np.arange(len(aggregates)))
        others = aggregates.neighbours[slots]
        gains = self._objective.merging(self._apart, owners, others, aggregates.weights[slots])
        attracting = np.where(self._pinned[owners] & self._pinned[others], 0, np.maximum(gains, 0))
        return float(attracting.sum()) / 2

    def members(self, component: int) -> Int64s:
        return self._members[self._ends[component] - self.sizes[component] : self._ends[component]]

    def proof(self, members: Int64s, labels: Integers) -> BranchAndCut:
        aggregates = self._aggregates
        links = np.zeros((len(members), len(members)))
        slots, owners = self._adjacency.slots_of(members)
        pairs = np.searchsorted(members, owners), np.searchsorted(members, aggregates.neighbours[slots])
        links[pairs] = aggregates.weights[slots]
        gains = self._objective.merging(self._apart, members[:, None], members, links)
        return BranchAndCut(gains, self._pinned[members], labels)


def prove(problem: Problem, budget: Budget) -> Job[Solution]:
    """Out of time, the result has the best partition known and a bound, but is not `proved`."""
    began, seconds = time.monotonic(), EXACT_TIME_LIMIT if budget.time_limit is None else budget.time_limit
    objective = problem.objective
    if objective.coupling is not None:
        raise CoterieError("Exact cannot prove a partition across slices. Use Best instead.")
    if not isinstance(objective, PairwiseObjective):
        raise CoterieError(
            "Exact can prove only a score that is a sum over pairs of nodes, "
            f"and the {objective.title_in_sentence} is not one. Use Best instead."
        )
    components = _Components(problem, objective, budget.threaded)
    if components.sizes.max() > EXACT_NODE_LIMIT:
        nodes = (
            "connected nodes" if objective.keeps_connected else f"nodes under {objective.title_in_sentence}"
        )
        raise CoterieError(
            f"Exact can take up to {EXACT_NODE_LIMIT} {nodes}, and this graph has "
            f"{components.sizes.max():,}. Use Best instead."
        )
    aggregate_of_node = components.aggregate_of_node
    alone = problem.objective.score_membership(aggregate_of_node)
    bound = alone + components.ceiling()
    found = yield from _searched(problem, budget, bound, began + _SHARE_OF_TIME_SEARCHING * seconds)

    labels = np.empty(int(aggregate_of_node.max()) + 1, np.int32)
    labels[aggregate_of_node] = found.membership
    score, proved = found.score, True
    for component in np.argsort(components.sizes, kind="stable")[np.count_nonzero(components.sizes == 1) :]:
        members = components.members(component)
        kept: Integers = labels[members]
        proof = components.proof(members, kept)
        others_bound, others_value = bound - proof.bound, score - proof.value_of(kept)
        # The step added at the end reports a proof that needed no work.
        for _ in chain(proof.work(), [None]):
            if proof.labels is not kept:
                kept, labels = proof.labels, labels.copy()
                labels[members] = labels.max() + 1 + kept
            bound, score = others_bound + proof.bound, others_value + proof.value
            so_far = partial(_found, problem, labels, aggregate_of_node, bound)
            spent = (time.monotonic() - began) / seconds
            if spent > 1:
                return so_far()
            yield Progress(
                f"Exact: {objective.equation(score, 6)}, and at most {objective.format_score(bound, 6)}",
                spent,
                so_far,
            )
        proved &= proof.is_complete
    found = _found(problem, labels, aggregate_of_node, bound)
    return replace(found, proved=True, bound=found.score) if proved else found


def _searched(problem: Problem, budget: Budget, bound: float, deadline: float) -> Job[Solution]:
    def bounded(progress: Progress) -> Solution:
        found: Solution = progress.partial()
        return replace(found, bound=max(bound, found.score))

    job = memetic_search(problem, budget)
    while True:
        try:
            progress = next(job)
        except StopIteration as stop:
            result: Solution = stop.value
            return result
        if time.monotonic() > deadline:
            return bounded(progress)
        yield Progress("Exact: searching for a partition to prove", 0.0, partial(bounded, progress))


def _found(problem: Problem, labels: Int32s, aggregate_of_node: UInt32s, bound: float) -> Solution:
    membership = problem.numbered(problem.pieces(labels[aggregate_of_node])[0])
    score = problem.objective.score_membership(membership)
    return Solution(membership, score, bound=max(bound, score))
