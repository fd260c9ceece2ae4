"""The map equation (Rosvall and Bergstrom, 2008), with two levels, in bits.

    L = f(Σ e_c) − Σ f(e_c) − Σ f(q_c) + Σ f(q_c + p_c) − Σ f(p_i),    f(x) = x log₂ x

It is the length for each step of a code that follows a random walker. p_i is a node's share of the visits and
p_c a community's, and q_c and e_c are the flows that leave and enter it. Each community has a codebook for
its nodes and for leaving, and an index codebook names the community entered.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.partition import Move, Partition, Summands, Totals
from guiapp.graph.scoring import Scoring
from guiapp.quality.flow import Flow, flow_of
from guiapp.quality.level_kernel import LevelKernel
from guiapp.quality.map_kernel import MapKernel
from guiapp.quality.objective import Objective, Term, WorkingColumn
from guiapp.quality.registry import MAP
from guiapp.runtime.arrays import Float64s
from guiapp.runtime.text import format_amount


class CommunityFlows(NamedTuple):
    """Shares of the walker's steps, by community number."""

    visits: Float64s
    exits: Float64s
    entries: Float64s

    def terms(self) -> Float64s:
        """All of L that belongs to one community and can change."""
        return _f(self.exits + self.visits) - _f(self.exits) - _f(self.entries)


class Codebooks(NamedTuple):
    """Bits for each step, by community number. Together they add up to L."""

    entering: Float64s
    """Spent on naming the community as the walker enters it."""
    within: Float64s
    """Spent on naming its nodes, and on leaving it."""


@dataclass(frozen=True)
class MapEquation(Objective):
    kind = MAP

    @classmethod
    def of(cls, graph: Graph, scoring: Scoring) -> Self:
        is_two_mode = scoring.two_mode and graph.sides is not None
        notes = ("The walker treats both modes alike.",) if is_two_mode else ()
        return cls(ScoredNetwork.of(graph, scoring), notes=notes)

    @property
    def why_undefined(self) -> str | None:
        if self.network.signed:
            return "L is undefined because a walker cannot follow a negative weight. Use modularity or CPM."
        return super().why_undefined

    @property
    def flow(self) -> Flow:
        return self.network.derived(flow_of)

    @property
    def summands(self) -> Summands:
        return self.network.derived(_summands)

    def kernel(self) -> LevelKernel:
        flow = self.flow
        return MapKernel(visits=flow.visits, surplus=flow.outs - flow.ins, per_weight=flow.per_weight)

    @property
    def relative_cost(self) -> float:
        return 2.0

    def flows(self, partition: Partition) -> CommunityFlows:
        return self._flows(partition.totals(self.summands))

    def codebooks(self, partition: Partition) -> Codebooks:
        (visits, exits, entries), node_terms = (
            self.flows(partition),
            partition.totals(self.summands).masses[3],
        )
        index = entries * np.log2(entries.sum() or 1.0) - _f(entries)
        return Codebooks(index, _f(exits + visits) - _f(exits) - node_terms)

    def shares(self, partition: Partition) -> Float64s:
        index, own = self.codebooks(partition)
        return index + own

    def score(self, partition: Partition) -> float:
        return float(self.shares(partition).sum())

    def breakdown(self, partition: Partition) -> tuple[Term, ...]:
        index, own = (float(each.sum()) for each in self.codebooks(partition))
        lengths = {"Naming nodes within communities": own, "Naming the community entered": index}
        return tuple(
            Term(title, bits, f"{bits:z.3f} bits", bits / (index + own or 1), brief)
            for (title, bits), brief in zip(lengths.items(), ("within communities", "between"), strict=True)
        )

    def joining(self, move: Move) -> Float64s:
        lifted = move.lifted(self.summands)
        rest, own, between = self._flows(lifted.rest), self._flows(lifted.own), self._between(move)
        joined = CommunityFlows(
            rest.visits + own.visits, rest.exits + own.exits - between, rest.entries + own.entries - between
        )
        entries = rest.entries.sum() + own.entries
        return _f(entries - between) - _f(entries) + joined.terms() - rest.terms() - own.terms()

    def working(self, move: Move) -> tuple[WorkingColumn, ...]:
        """The walker's steps between the nodes and each community, and its visits to that community."""
        visits = self._flows(move.lifted(self.summands).rest).visits
        return WorkingColumn("Flow %", 100 * self._between(move)), WorkingColumn("Visits %", 100 * visits)

    def compare_ties(self, move: Move, names: dict[int, str]) -> str:
        between, visits = (column.values for column in self.working(move))
        steps = " and ".join(f"{format_amount(between[each])}% with {name}" for each, name in names.items())
        times = " and ".join(f"{format_amount(visits[each])}%" for each in names)
        return f"a flow of {steps}, where the walker spends {times} of its time"

    @property
    def citation(self) -> str:
        if self.network.directed:
            return (
                "the two-level map equation (Rosvall and Bergstrom, 2008), "
                "with unrecorded teleportation to links (Lambiotte and Rosvall, 2012)"
            )
        return "the two-level map equation (Rosvall and Bergstrom, 2008)"

    def _between(self, move: Move) -> Float64s:
        return self.flow.per_weight * move.lifted(self.summands).links

    def _flows(self, totals: Totals) -> CommunityFlows:
        (visits, outs, ins, _), inside = totals.masses, self.flow.per_weight * totals.inside
        return CommunityFlows(visits, np.maximum(outs - inside, 0), np.maximum(ins - inside, 0))


def _f(flows: Float64s) -> Float64s:
    logarithms: Float64s = np.log2(flows, out=np.zeros(len(flows)), where=flows > 0)
    return flows * logarithms


def _summands(network: ScoredNetwork) -> Summands:
    flow = network.derived(flow_of)
    return Summands(flow.edge_weights, flow.loops, (flow.visits, flow.outs, flow.ins, _f(flow.visits)))
