"""Modularity (Newman and Girvan, 2004), with direction as in Leicht and Newman (2008).

    Q = Σ_c [ L_c / m − γ out_c in_c / m² ]

Without direction, out_c = in_c = D_c / 2, which gives the familiar γ (D_c / 2m)². If node i leaves A for B,

    ΔQ = (k_iB − k_iA) / m − γ [ out_i (in_B − in_A + in_i) + in_i (out_B − out_A + out_i) ] / m²

Q follows the kind of graph. The edges fall into layers, each with a null model of its own, and Q is the mean
of the layers' Q, weighted by their m:

- Two modes (Barber, 2007). Every edge runs from one side to the other, so out_c and in_c are the community's
  strengths on the two sides. With direction, the arcs that run each way are a layer.
- Signs (Gómez, Jensen and Arenas, 2009). The negative edges are a layer that counts against Q:
  Q = (m⁺ Q⁺ − m⁻ Q⁻) / (m⁺ + m⁻).

`PairwiseObjective` works out Q and ΔQ from the null model given here, and the kernels do so in a run.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork, strengths_of
from guiapp.graph.partition import Partition, Summands
from guiapp.graph.scoring import Scoring
from guiapp.quality.objective import Term
from guiapp.quality.pairwise import PairModel, PairwiseObjective, Product, positive_edges
from guiapp.quality.registry import MODULARITY
from guiapp.runtime.arrays import Bools, Float64s, Integers, sums_by


class SignTerms(NamedTuple):
    """The weight of one sign, by its size: in all, inside communities, and expected there with γ applied."""

    total: float
    inside: float
    expected: float

    @property
    def modularity(self) -> float:
        """Q⁺ or Q⁻. It is 0 for a sign that no edge has."""
        return (self.inside - self.expected) / (self.total or 1)


@dataclass(frozen=True, eq=False)
class Sides:
    """The two modes. Unlike an array, it can be compared and hashed."""

    of_node: Bools

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sides):
            return NotImplemented
        return self.of_node is other.of_node or np.array_equal(self.of_node, other.of_node)

    def __hash__(self) -> int:
        return len(self.of_node)


@dataclass(frozen=True)
class Modularity(PairwiseObjective):
    kind = MODULARITY

    sides: Sides | None = None

    @classmethod
    def of(cls, graph: Graph, scoring: Scoring) -> Self:
        sides = Sides(graph.sides) if scoring.two_mode and graph.sides is not None else None
        resolution = 1.0 if scoring.resolution is None else float(scoring.resolution)
        return cls(ScoredNetwork.of(graph, scoring), resolution, sides)

    def among(self, nodes: Integers) -> Self:
        return replace(super().among(nodes), sides=self.sides and Sides(self.sides.of_node[nodes]))

    @property
    def null_model(self) -> PairModel:
        return self.network.derived(_configuration_model, self.sides)

    @property
    def scale(self) -> float:
        return self.network.total or 1.0

    @property
    def is_plain(self) -> bool:
        """Whether it has one layer and one mode."""
        return self.sides is None and not self.network.signed

    @property
    def side_of_node(self) -> Bools | None:
        return None if self.sides is None else self.sides.of_node

    @property
    def has_resolution_limit(self) -> bool:
        return not self.network.signed

    @property
    def keeps_connected(self) -> bool:
        """Two groups can gain by sharing enemies, without an edge between them."""
        return not self.network.signed

    @property
    def title(self) -> str:
        traits = {"signed": self.network.signed, "two-mode": self.sides is not None, "modularity": True}
        return " ".join(word for word, holds in traits.items() if holds).capitalize()

    @property
    def goes_without_saying(self) -> bool:
        return self.is_plain

    @property
    def citation(self) -> str:
        papers = {
            "Barber, 2007": self.sides is not None,
            "Leicht and Newman, 2008": self.network.directed,
            "Gómez et al., 2009": self.network.signed,
        }
        cited = "; ".join(paper for paper, applies in papers.items() if applies) or "Newman and Girvan, 2004"
        return f"{'directed ' if self.network.directed else ''}{self.title_in_sentence} ({cited})"

    def combine(self, inside: float, expected: float) -> float:
        """Q from its two `Terms`, or from estimates of them."""
        return inside - self.resolution * expected

    def terms_by_sign(self, partition: Partition) -> tuple[SignTerms, SignTerms]:
        """Friends, and then enemies."""
        (inside, masses), model = partition.totals(self.summands), self.null_model
        friendly = float(partition.totals(self.network.derived(positive_edges)).inside.sum())

        def of_sign(sign: int, found: float) -> SignTerms:
            products = tuple(each for each in model.products if sign * each.total > 0)
            expected = sum(
                float(replace(model, products=(each,)).expected(masses, masses).sum()) for each in products
            )
            return SignTerms(
                sign * sum(each.total for each in products), found, sign * self.resolution * expected
            )

        return of_sign(1, friendly), of_sign(-1, friendly - float(inside.sum()))

    def breakdown(self, partition: Partition) -> tuple[Term, ...]:
        if self.network.signed:
            friends, enemies = self.terms_by_sign(partition)
            return (
                percentage(
                    "Friends inside, beyond chance",
                    (friends.inside - friends.expected) / self.scale,
                    "from friends",
                ),
                percentage(
                    "Enemies apart, beyond chance",
                    (enemies.expected - enemies.inside) / self.scale,
                    "from enemies",
                ),
            )
        inside, expected = self.terms(partition)
        scaled = "" if self.resolution == 1 else f", × {self.resolution:g}"
        return (
            percentage(f"{self.weight_title} inside communities", inside, "inside"),
            percentage(f"Expected by chance{scaled}", self.resolution * expected, f"by chance{scaled}"),
        )

    def below_resolution_limit(self, partition: Partition) -> Bools:
        """The communities whose two equal halves one edge of average weight would hold together.

        Two groups joined by weight w merge when γ D_a D_b < 2m w (Fortunato and Barthélemy, 2007), so those
        are the ones with D < √(8 m w / γ).
        """
        network = self.network
        is_by_arc = network.directed and not network.weighted
        edge_count = network.total if is_by_arc else int(np.count_nonzero(network.edge_weights))
        return self.expected(partition) / 2 < 1 / edge_count

    def parting_resolution(self, partition: Partition) -> float:
        """The γ above which no two communities gain by merging: the highest 2m w / (D_a D_b)."""
        count, masses = len(partition.sizes), partition.totals(self.summands).masses
        ends = np.sort(partition.membership[self.network.edges], axis=1)
        links = sums_by(ends[:, 0] * count + ends[:, 1], self.network.edge_weights, count * count)
        links = links.reshape(count, count)
        firsts, seconds = np.nonzero(np.triu(links, 1))
        chance = self.null_model.between(
            [each[firsts] for each in masses], [each[seconds] for each in masses]
        )
        return float((links[firsts, seconds] / chance).max(initial=0))


def _configuration_model(network: ScoredNetwork, sides: Sides | None) -> PairModel:
    masses: list[Float64s] = []
    products = []
    for outs, ins, total in _layers(network, sides) or [(network.outs, network.ins, 1.0)]:
        first = len(masses)
        masses += [outs] if ins is outs else [outs, ins]
        products.append(Product(first, len(masses) - 1, total))
    return PairModel(Summands(network.edge_weights, network.loops, tuple(masses)), tuple(products))


def _layers(network: ScoredNetwork, sides: Sides | None) -> list[tuple[Float64s, Float64s, float]]:
    """The out-strengths, the in-strengths and the total of each. That of the negative edges is negative."""
    ends, weights = network.arcs
    if not network.signed and network.total > 0:
        by_sign = [(network.outs, network.ins, 1)]
    else:
        count, directed = network.node_count, network.directed
        by_sign = [
            (*strengths_of(ends, np.maximum(sign * weights, 0), count, directed=directed), sign)
            for sign in (1, -1)
        ]
    if sides is not None:
        first, second = ~sides.of_node, sides.of_node
        # Without direction, `outs` and `ins` each hold half of a node's strength.
        ways = [(first, second), (second, first)] if network.directed else [(2 * first, 2 * second)]
        by_sign = [(outs * tails, ins * heads, sign) for outs, ins, sign in by_sign for tails, heads in ways]
    if len(by_sign) == 1:
        return [(*by_sign[0][:2], network.total)]
    return [(outs, ins, sign * float(outs.sum())) for outs, ins, sign in by_sign if outs.any()]


def percentage(title: str, share: float, brief: str) -> Term:
    return Term(title, share, f"{share:z.1%}", share, brief)
