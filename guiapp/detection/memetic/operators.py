"""The ways in which Best makes a partition. Each is a few rounds of Leiden from a well-chosen start."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from guiapp.detection.aggregation import AggregateGraph
from guiapp.detection.multilevel import MultilevelOptimiser
from guiapp.detection.pooling import pools
from guiapp.detection.problem import Budget, Problem
from guiapp.detection.recorded_run import run_recorded
from guiapp.quality.objective import Objective
from guiapp.runtime.arrays import UInt32s

# The first generation starts at a resolution this far from the true one, as a logarithm, for variety.
_RESOLUTION_SPREAD = 0.2
# A guide's own resolution says little about the size of community that the objective wants.
_GUIDE_SPREAD = 0.9
_SHARES_DISSOLVED = 0.05, 0.4


@dataclass(frozen=True, eq=False)
class Individual:
    membership: UInt32s
    """Numbered without gaps. It is in the `pieces` of its problem."""
    fitness: float
    """The score, turned so that higher is better."""
    cut: int
    """One bit an edge, set where the edge runs between communities."""

    def distance(self, other: Individual) -> int:
        return (self.cut ^ other.cut).bit_count()


Offspring = Generator[Any, None, Individual]


class MemeticOperators:
    """Never uses the thread pool, and changes nothing that it shares, so that tasks can run side by side."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._nodes = AggregateGraph.of(problem.objective, problem.pinned, threaded=False)
        self._alone = replace(problem, start=None).first_numbers.view(np.uint32)

    def scored(self, membership: UInt32s) -> Individual:
        problem = self._problem
        pieces, _ = problem.pieces(membership.view(np.int32))
        ends = pieces.take(problem.network.edges)
        return Individual(
            pieces.view(np.uint32),
            problem.objective.gain(problem.objective.score_membership(pieces)),
            int.from_bytes(np.packbits(ends[:, 0] != ends[:, 1]).tobytes()),
        )

    def improved(self, membership: UInt32s, random: np.random.Generator, rounds: int = 1) -> Offspring:
        for _ in range(rounds):
            membership = yield from self._leiden(random).optimise(self._nodes, membership)
        return self.scored(membership)

    def by_louvain(self, random: np.random.Generator) -> Offspring:
        """By Louvain, which is the quickest way to something worth showing."""
        if self._problem.objective.guide is not None:
            problem = replace(self._problem, start=None)
            found = yield from run_recorded(problem, Budget(threaded=False), refines=False)
            return self.scored(found.membership.view(np.uint32))
        louvain = MultilevelOptimiser(random, refines=False)
        return self.scored((yield from louvain.optimise(self._nodes, self._alone)))

    def random_individual(self, random: np.random.Generator) -> Offspring:
        objective = self._problem.objective
        if objective.guide is not None:
            membership = yield from self._at_random_resolution(objective.guide, _GUIDE_SPREAD, random)
        elif objective.kind.has_resolution:
            membership = yield from self._at_random_resolution(objective, _RESOLUTION_SPREAD, random)
        else:
            membership = yield from self._leiden(random).optimise(self._nodes, self._alone)
        return (yield from self.improved(membership, random))

    def mutated(self, parent: Individual, random: np.random.Generator) -> Offspring:
        """Some communities fall apart into single nodes, or into a guide's groups, which find new homes."""
        count, guide = int(parent.membership.max()) + 1, self._problem.objective.guide
        chosen = random.random(count) < random.uniform(*_SHARES_DISSOLVED)
        chosen[random.choice(parent.membership)] = True
        fragments = self._alone
        if guide is not None:
            fragments = yield from self._at_random_resolution(guide, _GUIDE_SPREAD, random)
        membership = np.where(chosen[parent.membership], fragments + count, parent.membership)
        return (yield from self.improved(membership.astype(np.uint32), random, rounds=2))

    def recombined(self, parent: Individual, mate: Individual, random: np.random.Generator) -> Offspring:
        """Nodes that both keep together collapse into cores. Leiden runs on those, and then on the nodes."""
        pairs = parent.membership.astype(np.int64) * len(self._nodes) + mate.membership
        distinct, core_of_node = np.unique(pairs, return_inverse=True)
        cores = self._nodes.collapsed(core_of_node.astype(np.uint32), len(distinct))
        inherits = random.random() < 0.5
        membership = (distinct // len(self._nodes) if inherits else np.arange(len(cores))).astype(np.uint32)
        for _ in range(2):
            membership = yield from self._leiden(random).optimise(cores, membership)
        return (yield from self.improved(membership[core_of_node], random))

    def _at_random_resolution(
        self, objective: Objective, spread: float, random: np.random.Generator
    ) -> Generator[Any, None, UInt32s]:
        nearby = replace(objective, resolution=objective.resolution * random.lognormal(0, spread))
        membership = yield from self._leiden(random).optimise(self._nodes.under(nearby), self._alone)
        is_guide = self._problem.objective.guide is not None
        return pools(self._problem, membership)[membership] if is_guide else membership

    def _leiden(self, random: np.random.Generator) -> MultilevelOptimiser:
        return MultilevelOptimiser(random, refines=True)
