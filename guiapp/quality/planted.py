"""The description length of a planted partition (Zhang and Peixoto, 2020), in nats.

There are N nodes, E edges and B communities. E_in edges lie inside and E_out between, and h_ck nodes of
community c have degree k. Σ is the sum of four parts:

    partition   ln N! − Σ ln n_c! + ln C(N − 1, B − 1) + ln N
    degrees     Σ_c [ ln q(D_c, n_c) + ln n_c! − Σ_k ln h_ck! ]
    edges       Σ_c [ ln D_c! − ln (2 L_c)!! ] − Σ_i ln k_i! + Σ_(i<j) ln A_ij! + Σ_i ln A_ii!!
    counts      ln C(B + E_in − 1, E_in), and if B > 1:  + ln (E + 1) − ln E_out! + E_out ln C(B, 2)

Communities must pay for their own description, so noise gets one. It counts edges, without direction.
"""

import math
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np

from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.partition import Move, Partition, Summands
from guiapp.graph.scoring import Scoring
from guiapp.quality.combinatorics import log_factorials, log_partition_counts, logarithm_tables
from guiapp.quality.level_kernel import LevelKernel
from guiapp.quality.modularity import Modularity
from guiapp.quality.objective import Objective, Term, WorkingColumn
from guiapp.quality.planted_kernel import PlantedKernel
from guiapp.quality.registry import PLANTED
from guiapp.runtime.arrays import Float64s, Int32s, Int64s, Integers, sums_by
from guiapp.runtime.text import MINUS, format_amount

_MOST_EDGES = 1e10
"""Above this, rounding in the factorials would hide a hundredth of a nat."""
_FEW_MOVED = 0.1


class Parts(NamedTuple):
    partition: float
    degrees: float
    edges: float
    counts: float


class _Tally(NamedTuple):
    """The h_ck of a membership that are not 0, by rising key of community and class."""

    membership: Int32s
    keys: Integers
    counts: Integers

    def counts_after(self, gone: Int64s, come: Int64s) -> Integers:
        """Once some nodes have changed their keys."""
        counts = self.counts - np.bincount(np.searchsorted(self.keys, gone), minlength=len(self.keys))
        keys, added = _tally(come)
        places = np.searchsorted(self.keys, keys)
        is_new = self.keys.take(places, mode="clip") != keys
        counts[places[~is_new]] += added[~is_new]
        counts = np.insert(counts, places[is_new], added[is_new])
        return counts[counts > 0]


@dataclass(eq=False)
class _Counts:
    """What does not depend on the partition."""

    summands: Summands
    tables: Float64s
    classes: Int64s
    """Nodes of one degree share a class. They are numbered without gaps."""
    class_count: int
    constant: float
    """The terms of the part for edges that hold k_i and A_ij."""
    # These each cost a look at every node, and a drag asks for them in every frame.
    parts: WeakKeyDictionary[Partition, Parts] = field(default_factory=WeakKeyDictionary)
    more_repeats: WeakKeyDictionary[Move, Float64s] = field(default_factory=WeakKeyDictionary)
    last_tally: _Tally | None = None


@dataclass(frozen=True)
class PlantedPartition(Objective):
    kind = PLANTED

    @classmethod
    def of(cls, graph: Graph, scoring: Scoring) -> Self:
        notes = []
        if scoring.directed and graph.has_direction:
            notes.append("The planted partition cannot use direction, so it is ignored.")
        network = ScoredNetwork.of(graph, replace(scoring, directed=False))
        if not network.derived(_counts_edges):
            notes.append(
                "The planted partition cannot use these weights as numbers of edges, so each pair counts 1."
            )
            network = ScoredNetwork.of(graph, replace(scoring, directed=False, weighted=False))
        elif network.weighted and network.derived(_repeats_edges):
            notes.append(
                "The planted partition takes weights as repeated edges, which can make groups of noise."
            )
        if scoring.two_mode and graph.sides is not None:
            notes.append("The planted partition takes no account of the two modes.")
        return cls(network, notes=tuple(notes))

    @property
    def why_undefined(self) -> str | None:
        if self.network.signed:
            return "Σ is undefined because it counts edges, and some are negative. Use modularity or CPM."
        if not self.network.derived(_counts_edges):
            return "Σ is undefined because it counts edges, and these weights are not whole numbers."
        return super().why_undefined

    @property
    def keeps_connected(self) -> bool:
        """Small components are cheaper to describe together."""
        return False

    @property
    def guide(self) -> Objective:
        """The first few merges lengthen the description, and only many together shorten it."""
        return Modularity(self.network)

    @property
    def relative_cost(self) -> float:
        return 6.0

    @property
    def rounding(self) -> float:
        return 1e-14 * math.lgamma(2 * min(self.network.total, _MOST_EDGES) + self.network.node_count + 100)

    @property
    def summands(self) -> Summands:
        return self._counts.summands

    def kernel(self) -> LevelKernel:
        counts = self._counts
        return PlantedKernel.of(counts.summands.masses[0], counts.classes, counts.tables, self.rounding)

    def parts(self, partition: Partition) -> Parts:
        if self.why_undefined:
            return Parts(0.0, 0.0, 0.0, 0.0)
        if (parts := self._counts.parts.get(partition)) is None:
            parts = self._counts.parts[partition] = self._parts(partition)
        return parts

    def _parts(self, partition: Partition) -> Parts:
        inside, (degrees,) = partition.totals(self.summands)
        nodes, count = self.network.node_count, len(partition.communities)
        orderings = float(self._ln(partition.sizes).sum())
        sequences = log_partition_counts(self._counts.tables, degrees, partition.sizes.astype(np.float64))
        return Parts(
            partition=float(self._ln(nodes) - orderings + self._ln_choose(nodes - 1, count - 1))
            + math.log(nodes),
            degrees=float(sequences.sum()) + orderings - self._repeats(partition),
            edges=float(self._pairings(degrees, inside).sum()) + self._counts.constant,
            counts=float(self._edge_counts(count, inside.sum())),
        )

    def score(self, partition: Partition) -> float:
        return sum(self.parts(partition))

    def shares(self, partition: Partition) -> None:
        return None

    def breakdown(self, partition: Partition) -> tuple[Term, ...]:
        baseline, saved = self.baseline, self.saving(self.score(partition))
        return (
            Term("As one group", baseline, f"{baseline:,.1f} nats", 1.0, "undivided"),
            Term(
                "Saved by these groups",
                saved,
                f"{saved:z,.1f} nats".replace("-", MINUS),
                saved / (baseline or 1),
                "saved",
            ),
        )

    def joining(self, move: Move) -> Float64s:
        (inside, (degrees,)), (own_inside, (own_degree,)), links = move.lifted(self.summands)
        sizes, own_size = move.sizes.astype(np.float64), np.array([float(len(move.nodes))])
        count, all_inside = int(np.count_nonzero(sizes)), inside.sum() + own_inside
        change = self._length(degrees + own_degree, sizes + own_size, inside + own_inside + links)
        change -= self._length(degrees, sizes, inside) + self._length(own_degree, own_size, own_inside)
        if move not in (known := self._counts.more_repeats):
            known[move] = self._more_repeats(move)
        change -= known[move]
        if count > 0:
            change += self._whole(count, all_inside + links) - self._whole(count + 1, all_inside)
        return np.where(sizes > 0, change, 0.0)

    def working(self, move: Move) -> tuple[WorkingColumn, ...]:
        """With the nats that joining saves against standing alone."""
        links = move.lifted(self.summands).links
        return WorkingColumn(self.weight_title, links), WorkingColumn("Saves", -self.joining(move))

    def compare_ties(self, move: Move, names: dict[int, str]) -> str:
        links, saved = (column.values for column in self.working(move))
        found = " and ".join(f"{self.describe_weight(links[each])} to {name}" for each, name in names.items())
        savings = " and ".join(format_amount(saved[each]) for each in names)
        return f"{found}; against standing alone, belonging saves {savings} nats"

    @property
    def decimals(self) -> int:
        return 2

    @property
    def citation(self) -> str:
        return "the description length of a planted partition (Zhang and Peixoto, 2020)"

    @property
    def _counts(self) -> _Counts:
        return self.network.derived(_count)

    def _ln(self, xs: Any) -> Float64s:
        return log_factorials(self._counts.tables, xs)

    def _ln_choose(self, above: Any, below: Any) -> Float64s:
        return self._ln(above) - self._ln(below) - self._ln(above - below)

    def _pairings(self, degrees: Float64s, inside: Float64s) -> Float64s:
        return self._ln(degrees) - self._ln(inside) - math.log(2) * inside

    def _length(self, degrees: Float64s, sizes: Float64s, inside: Float64s) -> Float64s:
        """A community's own terms, but for those in h_ck. The two in n_c! cancel."""
        return log_partition_counts(self._counts.tables, degrees, sizes) + self._pairings(degrees, inside)

    def _edge_counts(self, count: int, inside: Any) -> Float64s:
        length, total = self._ln_choose(count + inside - 1, inside), self.network.total
        if count > 1:
            between = total - inside
            length = (
                length + math.log(total + 1) - self._ln(between) + between * math.log(math.comb(count, 2))
            )
        return length

    def _whole(self, count: int, inside: Any) -> Float64s:
        """The terms that depend on B and E_in."""
        return self._ln_choose(self.network.node_count - 1, count - 1) + self._edge_counts(count, inside)

    def _repeats(self, partition: Partition) -> float:
        """Σ ln h_ck!, with the same bits whichever tally it starts from."""
        counts, membership, last = self._counts, partition.membership, self._counts.last_tally

        def keys(membership: Int32s, nodes: Int64s | slice) -> Int64s:
            return membership[nodes] * np.int64(counts.class_count) + counts.classes[nodes]

        if last is not None:
            moved = np.flatnonzero(membership != last.membership)
            if len(moved) < _FEW_MOVED * len(membership):
                after = last.counts_after(keys(last.membership, moved), keys(membership, moved))
                return float(self._ln(after).sum())
        last = counts.last_tally = _Tally(membership, *_tally(keys(membership, slice(None))))
        return float(self._ln(last.counts).sum())

    def _more_repeats(self, move: Move) -> Float64s:
        """The rise in Σ ln h_ck! if the nodes join each community."""
        classes, class_count = self._counts.classes, self._counts.class_count
        brought = np.bincount(classes[move.nodes], minlength=class_count)
        is_alike = (brought > 0)[classes]
        is_alike[move.nodes] = False
        keys, there = _tally(move.origin.membership[is_alike] * np.int64(class_count) + classes[is_alike])
        rises = self._ln_choose(there + brought[keys % class_count], there)
        return sums_by(keys // class_count, rises, len(move.sizes))


def _tally(keys: Integers) -> tuple[Integers, Integers]:
    """The distinct keys, and how often each occurs."""
    if keys.max(initial=0) > 4 * len(keys):
        return np.unique(keys, return_counts=True)
    counts = np.bincount(keys)
    return np.flatnonzero(counts), counts[counts > 0]


def _counts_edges(network: ScoredNetwork) -> bool:
    weights = network.edge_weights
    return not network.weighted or (
        network.total <= _MOST_EDGES and bool((weights == np.round(weights)).all())
    )


def _repeats_edges(network: ScoredNetwork) -> bool:
    return bool((network.edge_weights > 1).any())


def _count(network: ScoredNetwork) -> _Counts:
    degrees, tables = network.outs + network.ins, logarithm_tables(2 * network.total, network.node_count)
    distinct, classes = np.unique(degrees, return_inverse=True)
    # A_ii!! is 2 to the number of loops, times their factorial.
    repeated = log_factorials(tables, network.edge_weights).sum() + math.log(2) * network.loops.sum()
    return _Counts(
        summands=Summands(network.edge_weights, network.loops, (degrees,)),
        tables=tables,
        classes=classes,
        class_count=len(distinct),
        constant=float(repeated - log_factorials(tables, degrees).sum()),
    )
