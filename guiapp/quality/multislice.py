"""Multislice modularity (Mucha et al., 2010), on a graph of copies.

    Q = (Σ_s m_s Q_s + ω P_same) / (Σ_s m_s + ω P)

Q_s is the modularity of slice s, whichever kind its graph calls for, and m_s its weight. Of the P coupled
pairs of copies, P_same share a community. Couplings are known here and to a search, and are never edges.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np

from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.partition import Move, Partition, Summands
from guiapp.graph.scoring import USUAL_OBJECTIVE, Scoring
from guiapp.graph.slices import Couplings
from guiapp.quality.level_kernel import LevelKernel
from guiapp.quality.modularity import Modularity, Sides, percentage
from guiapp.quality.multislice_kernel import Masses, MultisliceKernel
from guiapp.quality.objective import Objective, Term, WorkingColumn
from guiapp.quality.registry import MODULARITY, objective_named
from guiapp.runtime.arrays import Float64s, Int32s, Int64s, Integers, Out, stable_order, sums_by
from guiapp.runtime.kernels import kernel
from guiapp.runtime.text import counted, format_amount


class _Strata(NamedTuple):
    """A stratum is one term of one slice's null model. There is an entry for each copy in each."""

    starts: Int64s
    copies: Int64s
    outs: Float64s
    ins: Float64s
    totals: Float64s
    slices: Int64s


@dataclass(frozen=True)
class Multislice(Objective):
    kind = MODULARITY

    couplings: Couplings = field(kw_only=True)
    omega: float = field(kw_only=True)
    sides: Sides | None = None

    @classmethod
    def of(cls, graph: Graph, scoring: Scoring) -> Self:
        """It stands in for any other objective, which has no meaning across slices."""
        assert graph.slices is not None
        plain, notes = Modularity.of(graph, scoring.with_objective(USUAL_OBJECTIVE)), []
        if not (kind := objective_named(scoring.objective)).is_usual:
            notes.append(f"{kind.label} has no meaning across slices, so they are scored by modularity.")
        omega = _usual_coupling(plain.network) if scoring.coupling is None else float(scoring.coupling)
        couplings = graph.slices.couplings
        return cls(
            plain.network, plain.resolution, plain.sides, couplings=couplings, omega=omega, notes=tuple(notes)
        )

    def among(self, nodes: Integers) -> Self:
        plain = self._plain.among(nodes)
        return replace(self, network=plain.network, sides=plain.sides, couplings=self.couplings.among(nodes))

    @property
    def coupling(self) -> float:
        return self.omega

    @property
    def scale(self) -> float:
        return self.network.total + self.omega * len(self.couplings.pairs) or 1.0

    # Its value

    def score(self, partition: Partition) -> float:
        return float(self.shares(partition).sum())

    def shares(self, partition: Partition) -> Float64s:
        expected, kept = self._chance_and_couplings(partition)
        return (partition.inside - self.resolution * expected + self.omega * kept) / self.scale

    def breakdown(self, partition: Partition) -> tuple[Term, ...]:
        expected, kept = (float(each.sum()) for each in self._chance_and_couplings(partition))
        scaled = "" if self.resolution == 1 else f", × {self.resolution:g}"
        inside = float(partition.inside.sum())
        return (
            percentage(f"{self.weight_title} inside communities", inside / self.scale, "inside"),
            percentage(
                f"Expected by chance{scaled}", self.resolution * expected / self.scale, f"by chance{scaled}"
            ),
            percentage("Couplings kept", self.omega * kept / self.scale, "from couplings"),
        )

    # Moves

    def joining(self, move: Move) -> Float64s:
        return (move.links + self.omega * self._coupled(move) - self._expected_links(move)) / self.scale

    def working(self, move: Move) -> tuple[WorkingColumn, ...]:
        return (
            WorkingColumn("Net" if self.network.signed else self.weight_title, move.links),
            WorkingColumn("Expected", self._expected_links(move)),
            WorkingColumn("ω", self.omega * self._coupled(move)),
        )

    def compare_ties(self, move: Move, names: dict[int, str]) -> str:
        expected = self._expected_links(move)
        found = ", and ".join(f"{self._describe_links(move, each)} to {name}" for each, name in names.items())
        return f"{found}; chance expects {' and '.join(format_amount(expected[each]) for each in names)}"

    # What a search needs

    @cached_property
    def searched_network(self) -> ScoredNetwork:
        if self.omega == 0:
            return self.network
        coupled = self.network.derived(_with_couplings, self.couplings)
        if self.omega == 1:
            return coupled
        weights = np.append(self.network.edge_weights, np.full(len(self.couplings.pairs), self.omega))
        return replace(coupled, edge_weights=weights, total=self.scale, weighted=True)

    @property
    def unscored_pairs(self) -> Couplings | None:
        return self.couplings if self.omega == 0 else None

    @property
    def summands(self) -> Summands:
        return Summands(self.searched_network.edge_weights, self.network.loops, ())

    def kernel(self) -> LevelKernel:
        return MultisliceKernel(
            masses=self.network.derived(_masses, self.couplings, self.sides),
            totals=self._strata.totals,
            resolution=self.resolution,
            scale=self.scale,
        )

    @property
    def keeps_connected(self) -> bool:
        return not self.network.signed

    @property
    def relative_cost(self) -> float:
        return 4.0

    # Its words

    @property
    def title(self) -> str:
        return f"Multislice {self._plain.title_in_sentence}"

    @property
    def citation(self) -> str:
        within = "" if self._plain.is_plain and not self.network.directed else self._plain.citation
        return f"multislice modularity (Mucha et al., 2010){within and f', with {within} in each slice'}"

    def describe(self) -> list[str]:
        return [*super().describe(), f"coupling {self.omega:.4g}"]

    @property
    def _plain(self) -> Modularity:
        return Modularity(self.network, self.resolution, self.sides)

    @cached_property
    def _strata(self) -> _Strata:
        return self.network.derived(_strata_of, self.couplings, self.sides)

    def _chance_and_couplings(self, partition: Partition) -> tuple[Float64s, Float64s]:
        """By community: the weight expected inside, before γ, and the coupled pairs inside."""
        if (known := self._totals.get(partition)) is None:
            expected, kept, outs, ins = np.zeros((4, len(partition.sizes)))
            pairs = self.couplings.pairs.ravel()
            _add_up(partition.membership, *self._strata[:5], pairs, outs, ins, expected, kept)
            known = self._totals[partition] = expected, kept
        return known

    @cached_property
    def _totals(self) -> WeakKeyDictionary[Partition, tuple[Float64s, Float64s]]:
        """The window asks many times for each change."""
        return WeakKeyDictionary()

    def _coupled(self, move: Move) -> Float64s:
        """How many copies that are coupled to the lifted ones each community holds."""
        adjacency = self.couplings.adjacency
        twins = adjacency.neighbours[adjacency.slots_of(move.nodes)[0]]
        twins = twins[~np.isin(twins, move.nodes)]
        return np.bincount(move.origin.membership[twins], minlength=len(move.sizes)).astype(np.float64)

    def _expected_links(self, move: Move) -> Float64s:
        """It costs the sizes of the slices that the lifted copies are in."""
        strata, expected = self._strata, np.zeros(len(move.sizes))
        is_lifted = np.zeros(self.network.node_count, bool)
        is_lifted[move.nodes] = True
        for index in np.flatnonzero(np.isin(strata.slices, self.couplings.slice_of_copy[move.nodes])):
            span = slice(*strata.starts[index : index + 2])
            copies, outs, ins = strata.copies[span], strata.outs[span], strata.ins[span]
            own, total = is_lifted[copies], strata.totals[index]
            chance = outs[own].sum() / total * ins + ins[own].sum() / total * outs
            np.add.at(expected, move.origin.membership[copies[~own]], chance[~own])
        return self.resolution * expected

    def _describe_links(self, move: Move, community: int) -> str:
        links = f"{'a net ' * self.network.signed}{self.describe_weight(move.links[community])}"
        coupled = int(self._coupled(move)[community]) if self.omega else 0
        return f"{links} and {counted(coupled, 'coupling')}" if coupled else links


def _usual_coupling(network: ScoredNetwork) -> float:
    """The mean weight of an edge, over all slices."""
    return network.total / max(len(network.arcs[1]), 1)


def _with_couplings(network: ScoredNetwork, couplings: Couplings) -> ScoredNetwork:
    return network.with_pairs(couplings.pairs)


def _strata_of(network: ScoredNetwork, couplings: Couplings, sides: Sides | None) -> _Strata:
    model, slice_of_copy = Modularity(network, sides=sides).null_model, couplings.slice_of_copy
    by_slice, count = stable_order(slice_of_copy), int(slice_of_copy.max(initial=0)) + 1
    parts = []
    for first, second, total in sorted(model.products, key=lambda each: each.total < 0):
        outs, ins = model.summands.masses[first], model.summands.masses[second]
        totals = sums_by(slice_of_copy, outs, count)
        copies, used = by_slice[totals[slice_of_copy[by_slice]] > 0], np.flatnonzero(totals)
        sizes = np.bincount(slice_of_copy, minlength=count)[used]
        parts.append((sizes, copies, outs[copies], ins[copies], np.copysign(totals[used], total), used))
    sizes, *rest = map(np.concatenate, zip(*parts, strict=True))
    return _Strata(np.append(0, np.cumsum(sizes)), *rest)


def _masses(network: ScoredNetwork, couplings: Couplings, sides: Sides | None) -> Masses:
    strata = network.derived(_strata_of, couplings, sides)
    of_entry = np.repeat(np.arange(len(strata.totals)), np.diff(strata.starts))
    return Masses.of(strata.copies, network.node_count, of_entry, strata.outs, strata.ins)


@kernel
def _add_up(
    membership: Int32s,
    starts: Int64s,
    copies: Int64s,
    outs: Float64s,
    ins: Float64s,
    totals: Float64s,
    pairs: Int32s,
    out_sums: Out[Float64s],
    in_sums: Out[Float64s],
    expected: Out[Float64s],
    kept: Out[Float64s],
) -> None:
    for stratum in range(len(totals)):
        for entry in range(starts[stratum], starts[stratum + 1]):
            out_sums[membership[copies[entry]]] += outs[entry]
            in_sums[membership[copies[entry]]] += ins[entry]
        for entry in range(starts[stratum], starts[stratum + 1]):
            community = membership[copies[entry]]
            expected[community] += out_sums[community] / totals[stratum] * in_sums[community]
            out_sums[community], in_sums[community] = 0.0, 0.0
    for place in range(0, len(pairs), 2):
        community = membership[pairs[place]]
        kept[community] += 1.0 if community == membership[pairs[place + 1]] else 0.0
