"""Objectives that are a sum over the pairs of nodes in one community: weight found, less weight expected.

    score = Σ_c [ L_c − γ E(c, c) ] / scale

The null model E multiplies the masses of two groups of nodes, so it needs only each community's totals.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from guiapp.graph.network import ScoredNetwork, pair_weights
from guiapp.graph.partition import Move, Partition, Summands, Totals
from guiapp.quality.level_kernel import LevelKernel
from guiapp.quality.modularity_kernel import ModularityKernel
from guiapp.quality.objective import Objective, WorkingColumn
from guiapp.runtime.arrays import Bools, Float64s, Integers, Rows, sums_by
from guiapp.runtime.text import MINUS, counted, format_amount
lazy from guiapp.quality.signed_kernel import SignedKernel

Masses = Sequence[Float64s]


class Terms(NamedTuple):
    """A score's two terms, in units of its `scale`. `expected` is before the resolution is applied."""

    inside: float
    expected: float


class Product(NamedTuple):
    """One term of a null model: a mass of the first group, times a mass of the second, over a total."""

    first: int
    second: int
    total: float


@dataclass(frozen=True, eq=False)
class PairModel:
    summands: Summands
    products: tuple[Product, ...]

    def expected(self, firsts: Masses, seconds: Masses) -> Float64s:
        """The weight from one group to another. Dividing first keeps huge weights from overflowing."""
        terms = [firsts[each.first] / each.total * seconds[each.second] for each in self.products]
        return sum(terms[1:], terms[0])

    def between(self, firsts: Masses, seconds: Masses) -> Float64s:
        """The weight both ways."""
        return self.expected(firsts, seconds) + self.expected(seconds, firsts)


@dataclass(frozen=True)
class PairwiseObjective(Objective):
    @property
    @abstractmethod
    def null_model(self) -> PairModel: ...

    @property
    @abstractmethod
    def scale(self) -> float:
        """The weight that is worth 1."""

    @property
    def summands(self) -> Summands:
        return self.null_model.summands

    @property
    def side_of_node(self) -> Bools | None:
        """If its null model tells two modes apart."""
        return None

    def kernel(self) -> LevelKernel:
        return self._kernel(self.summands.masses, self.null_model.products, self.resolution)

    def expected_within(self, masses: Masses) -> Float64s:
        """The weight inside each group, before the resolution is applied."""
        return self.null_model.expected(masses, masses)

    def score(self, partition: Partition) -> float:
        return self._score_of(partition.totals(self.summands))

    def score_membership(self, membership: Integers) -> float:
        if np.bincount(membership).max(initial=0) > 1:
            return super().score_membership(membership)
        # Every run starts with the nodes apart, and then no edge need be looked at.
        return self._score_of(Totals(self.summands.loops, self.summands.masses))

    def terms(self, partition: Partition) -> Terms:
        return self._terms_of(partition.totals(self.summands))

    def found(self, partition: Partition) -> Float64s:
        """The first term of each community's share."""
        return partition.totals(self.summands).inside / self.scale

    def expected(self, partition: Partition) -> Float64s:
        """The second term, with the resolution applied."""
        return self.resolution * (self.expected_within(partition.totals(self.summands).masses) / self.scale)

    def shares(self, partition: Partition) -> Float64s:
        return self.found(partition) - self.expected(partition)

    def joining(self, move: Move) -> Float64s:
        return (move.lifted(self.summands).links - self.expected_links(move)) / self.scale

    def expected_links(self, move: Move) -> Float64s:
        """The weight that the nodes must have to each community, for joining it to gain anything."""
        lifted = move.lifted(self.summands)
        return self.resolution * self.null_model.between(lifted.own.masses, lifted.rest.masses)

    def merging(self, partition: Partition, firsts: Integers, seconds: Integers, links: Float64s) -> Float64s:
        """The change of score if pairs of communities merge, given the weight between them."""
        masses = partition.totals(self.summands).masses
        between = self.null_model.between(
            [each[firsts] for each in masses], [each[seconds] for each in masses]
        )
        return (links - self.resolution * between) / self.scale

    def pair_terms(self, groups: Integers, count: int) -> tuple[Rows[Float64s], Rows[Float64s]]:
        """The two terms of the score from each group of nodes to each other: found, and expected."""
        ends, weights = self.network.arcs
        cells = groups[ends[:, 0]] * count + groups[ends[:, 1]]
        found = sums_by(cells, weights, count * count).reshape(count, count) / self.scale
        masses = [sums_by(groups, each, count) for each in self.summands.masses]
        expected = self.null_model.expected([each[:, None] for each in masses], masses)
        np.fill_diagonal(expected, self.expected_within(masses))
        expected = self.resolution * (expected / self.scale)
        if self.network.directed:
            return found, expected
        return (found + found.T) / 2, (expected + expected.T) / 2

    def working(self, move: Move) -> tuple[WorkingColumn, ...]:
        return (
            WorkingColumn(
                "Net" if self.network.signed else self.weight_title, move.lifted(self.summands).links
            ),
            WorkingColumn("Expected", self.expected_links(move)),
        )

    def describe_links(self, move: Move, community: int) -> str:
        links = move.lifted(self.summands).links[community]
        if not self.network.signed:
            return self.describe_weight(links)
        friendly = move.lifted(self.network.derived(positive_edges)).links[community]
        if self.network.weighted:
            return f"weight +{format_amount(friendly)} and {MINUS}{format_amount(friendly - links)}"
        return (
            f"{counted(round(friendly), 'friend')} and {counted(round(friendly - links), 'enemy', 'enemies')}"
        )

    def compare_ties(self, move: Move, names: dict[int, str]) -> str:
        expected = self.expected_links(move)
        between, place = (", ", "in") if self.network.signed else (" and ", "to")
        found = between.join(
            f"{self.describe_links(move, each)} {place} {name}" for each, name in names.items()
        )
        amounts = " and ".join(format_amount(expected[each]) for each in names)
        return f"{found}; {self._expects} {self._net}{amounts}"

    @property
    def _net(self) -> str:
        return "a net " if self.network.signed else ""

    @property
    def _expects(self) -> str:
        return "chance expects"

    def _kernel(
        self, masses: tuple[Float64s, ...], products: tuple[Product, ...], resolution: float
    ) -> LevelKernel:
        if len(products) > 1 or self.network.signed:
            return SignedKernel(masses=masses, products=products, resolution=resolution, scale=self.scale)
        first, second, total = products[0]
        return ModularityKernel(
            outs=masses[first], ins=masses[second], total=total, resolution=resolution, scale=self.scale
        )

    def _terms_of(self, totals: Totals) -> Terms:
        inside, expected = totals.inside.sum(), self.expected_within(totals.masses).sum()
        return Terms(float(inside) / self.scale, float(expected) / self.scale)

    def _score_of(self, totals: Totals) -> float:
        inside, expected = self._terms_of(totals)
        return inside - self.resolution * expected


def positive_edges(network: ScoredNetwork) -> Summands:
    """The friends alone."""
    ends, weights = network.arcs
    positive = pair_weights(ends, np.maximum(weights, 0)) if network.directed else np.maximum(weights, 0)
    return Summands(positive, np.maximum(network.loops, 0), ())
