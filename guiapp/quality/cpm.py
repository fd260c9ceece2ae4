"""The constant Potts model (Traag, Van Dooren and Nesterov, 2011).

    H = Σ_c [ L_c − γ n_c (n_c − 1) / 2 ]

A community pays γ for each pair of members, so it is worth having only if it is denser than γ. Nothing
depends on the rest of the graph, which is why there is no resolution limit. Negative weights count as they
are, and an arc counts whichever way it runs.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.partition import Move, Partition, Summands
from guiapp.graph.scoring import Scoring
from guiapp.quality.level_kernel import LevelKernel
from guiapp.quality.objective import Term, WorkingColumn
from guiapp.quality.pairwise import Masses, PairModel, PairwiseObjective, Product
from guiapp.quality.registry import CPM
from guiapp.runtime.arrays import Float64s
from guiapp.runtime.text import format_amount


@dataclass(frozen=True)
class ConstantPotts(PairwiseObjective):
    kind = CPM

    @classmethod
    def of(cls, graph: Graph, scoring: Scoring) -> Self:
        network = ScoredNetwork.of(graph, scoring)
        notes = []
        if network.directed:
            notes.append("CPM counts an arc whichever way it runs.")
        if scoring.two_mode and graph.sides is not None:
            notes.append("CPM takes no account of the two modes: it counts every pair of nodes.")
        resolution = network.derived(_density) if scoring.resolution is None else float(scoring.resolution)
        return cls(network, resolution, notes=tuple(notes))

    @property
    def null_model(self) -> PairModel:
        return self.network.derived(_every_pair_alike)

    @property
    def scale(self) -> float:
        return 1.0

    def expected_within(self, masses: Masses) -> Float64s:
        return masses[0] * (masses[0] - 1) / 2

    def kernel(self) -> LevelKernel:
        # A kernel judges rounding by a node's mass, so each node is given the mean strength as its mass.
        count, total = self.network.node_count, self.network.total
        masses = (np.full(count, total / count),)
        return self._kernel(masses, (Product(0, 0, total),), self.resolution / total * count * count / 2)

    @property
    def rounding(self) -> float:
        return 1e-13 * self.network.total

    @property
    def usual_resolution(self) -> float:
        return self.network.derived(_density)

    @property
    def sweep_range(self) -> tuple[float, float]:
        """From well below the graph's density up to that of a clique."""
        count, total = self.network.node_count, self.network.total or 1.0
        low, high = total / (5 * count * count or 1), total / (len(self.network.edges) or 1)
        return float(f"{low:.1g}"), float(f"{high:.1g}")

    def densities(self, partition: Partition) -> Float64s:
        """The weight for each pair of members, to set against γ. NaN for fewer than two."""
        inside, masses = partition.totals(self.summands)
        pairs = self.expected_within(masses)
        densities: Float64s = np.divide(inside, pairs, out=np.full(len(pairs), np.nan), where=pairs > 0)
        return densities

    def breakdown(self, partition: Partition) -> tuple[Term, ...]:
        amounts = {
            f"{self.weight_title} inside communities": float(self.found(partition).sum()),
            f"Needed for a density of {self.resolution:.3g}": float(self.expected(partition).sum()),
        }
        total = self.network.total or 1.0
        return tuple(
            Term(title, each, format_amount(each), each / total, brief)
            for (title, each), brief in zip(amounts.items(), ("inside", "needed"), strict=True)
        )

    def working(self, move: Move) -> tuple[WorkingColumn, ...]:
        links, expected = super().working(move)
        return links, expected._replace(title="Needed")

    @property
    def _expects(self) -> str:
        return f"a density of {self.resolution:.3g} needs"

    @property
    def decimals(self) -> int:
        total = self.network.total or 1.0
        return 2 if total > 100 else 4 + max(-math.floor(math.log10(total)), 0)

    @property
    def citation(self) -> str:
        return "the constant Potts model (Traag et al., 2011)"


def _density(network: ScoredNetwork) -> float:
    """m over the number of pairs. Where enemies outweigh friends it is 0."""
    pairs = network.node_count * (network.node_count - 1) / 2
    return max(float(network.edge_weights.sum()), 0.0) / (pairs or 1)


def _every_pair_alike(network: ScoredNetwork) -> PairModel:
    summands = Summands(network.edge_weights, network.loops, (np.ones(network.node_count),))
    return PairModel(summands, (Product(0, 0, 2.0),))
