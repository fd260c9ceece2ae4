"""ΔΣ in a run, under the planted partition. A move changes two communities, B and E_in."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from guiapp.quality.combinatorics import log_factorial, log_partitions
from guiapp.quality.degree_counts import add_count, count_of, degree_counts
from guiapp.quality.general_loops import (
    MEMBERS,
    OWN,
    community_table,
    move_nodes_by,
    refine_communities_by,
    score_moves_by,
)
from guiapp.quality.level_kernel import LevelKernel, Loops, Slots
from guiapp.quality.outer_weights import outer_weights
from guiapp.runtime.arrays import Float64s, Int64s, Out, Rows, UInt8s, UInt32s, sums_by
from guiapp.runtime.kernels import helper, kernel

# The table's columns: n_c, D_c and L_c.
_SIZE, _DEGREE, _INSIDE = range(OWN, OWN + 3)
# The entries of `whole`: B and E_in, which change; N and E; and the least gain that counts.
_COMMUNITIES, _ALL_INSIDE, _NODES, _EDGES, _LEAST = range(5)

_State = tuple[Rows[Float64s], Rows[Float64s], Int64s, Rows[Int64s], Rows[Int64s], Float64s, Float64s]
_CountTerms = tuple[float, float, float]
_Visit = tuple[int, int, float, _CountTerms, float, float]


@helper
def _pairings(logs: Float64s, degree: float, inside: float) -> float:
    return log_factorial(logs, degree) - log_factorial(logs, inside) - math.log(2) * inside


@helper
def _count_terms(logs: Float64s, whole: Float64s, count: float) -> _CountTerms:
    """B, the terms in B alone but for ln (N − 1)!, and the length of an edge between communities."""
    length = -2 * log_factorial(logs, count - 1) - log_factorial(logs, whole[_NODES] - count)
    if count <= 1:
        return count, length, 0.0
    return count, length + math.log(whole[_EDGES] + 1), math.log(count * (count - 1) / 2)


@helper
def _whole(logs: Float64s, count_terms: _CountTerms, inside: float, edges: float) -> float:
    """All the terms in B and E_in."""
    count, length, for_each_between = count_terms
    length += log_factorial(logs, count + inside - 1) - log_factorial(logs, inside)
    return length + (edges - inside) * for_each_between - log_factorial(logs, edges - inside)


@helper
def _depart(state: _State, node: int, home: int, link: float) -> tuple[float, _Visit]:
    table, masses, starts, entries, counts, whole, logs = state
    size, degree, inside = table[home, _SIZE], table[home, _DEGREE], table[home, _INSIDE]
    size_left, degree_left = size - masses[node, 0], degree - masses[node, 1]
    saved = log_partitions(logs, degree, size) - log_partitions(logs, degree_left, size_left)
    saved += _pairings(logs, degree, inside) - _pairings(logs, degree_left, inside - masses[node, 2] - link)
    mixtures = log_factorial(logs, masses[node, 0])
    for entry in range(starts[node], starts[node + 1]):
        own = entries[entry, 1]
        alike = count_of(counts, home, entries[entry, 0]) if size_left > 0 else own
        saved -= log_factorial(logs, alike) - log_factorial(logs, alike - own)
        mixtures -= log_factorial(logs, own)
    count_terms = _count_terms(logs, whole, whole[_COMMUNITIES])
    saved += _whole(logs, count_terms, whole[_ALL_INSIDE], whole[_EDGES])
    if size_left == 0:
        count_terms = _count_terms(logs, whole, max(whole[_COMMUNITIES] - 1, 1.0))
    return whole[_LEAST], (node, home, link, count_terms, saved, mixtures)


@helper
def _gain(state: _State, visit: _Visit, target: int, link: float, to_beat: float) -> float:
    table, masses, starts, entries, counts, whole, logs = state
    node, home, home_link, count_terms, saved, mixtures = visit
    size, degree, inside = table[target, _SIZE], table[target, _DEGREE], table[target, _INSIDE]
    new_size, new_degree = size + masses[node, 0], degree + masses[node, 1]
    if size == 0:
        count_terms = _count_terms(logs, whole, whole[_COMMUNITIES] + (table[home, MEMBERS] > 1))
    saved -= _pairings(logs, new_degree, inside + masses[node, 2] + link) - _pairings(logs, degree, inside)
    saved -= _whole(logs, count_terms, whole[_ALL_INSIDE] - home_link + link, whole[_EDGES])
    # The rest costs cache misses. q can only grow, and Vandermonde's identity bounds the rise in Σ ln h_ck!.
    most = log_factorial(logs, new_size) - log_factorial(logs, size) - mixtures
    if saved + most <= to_beat:
        return to_beat
    saved -= log_partitions(logs, new_degree, new_size) - log_partitions(logs, degree, size)
    if saved + most <= to_beat:
        return to_beat
    for entry in range(starts[node], starts[node + 1]):
        alike = count_of(counts, target, entries[entry, 0])
        saved += log_factorial(logs, alike + entries[entry, 1]) - log_factorial(logs, alike)
    return saved


@helper
def _shift(state: _State, visit: _Visit, target: int, link: float) -> None:
    table, masses, starts, entries, counts, whole, _ = state
    node, home, home_link = visit[:3]
    whole[_COMMUNITIES] += int(table[target, MEMBERS] == 0) - int(table[home, MEMBERS] == 1)
    whole[_ALL_INSIDE] += link - home_link
    for column in range(3):
        table[home, OWN + column] -= masses[node, column]
        table[target, OWN + column] += masses[node, column]
    table[home, _INSIDE] -= home_link
    table[target, _INSIDE] += link
    for entry in range(starts[node], starts[node + 1]):
        add_count(counts, home, entries[entry, 0], -entries[entry, 1])
        add_count(counts, target, entries[entry, 0], entries[entry, 1])


@kernel
def move_nodes(
    offsets: UInt32s,
    neighbours: UInt32s,
    weights: Float64s,
    order: UInt32s,
    strangers: UInt32s,
    communities: Out[UInt32s],
    empty: int,
    waiting: Out[UInt8s],
    queue: Out[UInt32s],
    queued: int,
    candidates: Out[UInt32s],
    links: Out[Float64s],
    moved: Out[UInt32s],
    sources: Out[UInt32s],
    targets: Out[UInt32s],
    gains: Out[Float64s],
    table: Out[Rows[Float64s]],
    masses: Rows[Float64s],
    starts: Int64s,
    entries: Rows[Int64s],
    counts: Out[Rows[Int64s]],
    whole: Out[Float64s],
    logs: Float64s,
) -> tuple[int, int, int, int]:
    state, edges = (table, masses, starts, entries, counts, whole, logs), (offsets, neighbours, weights)
    visits, unsettled = (order, strangers, communities, empty), (waiting, queue, queued)
    scratch, record = (candidates, links), (moved, sources, targets, gains)
    return move_nodes_by(_depart, _gain, _shift, state, table, edges, visits, unsettled, scratch, record)


@kernel
def refine_communities(
    offsets: UInt32s,
    neighbours: UInt32s,
    weights: Float64s,
    order: UInt32s,
    communities: UInt32s,
    pieces: Out[UInt32s],
    alone: Out[UInt8s],
    candidates: Out[UInt32s],
    links: Out[Float64s],
    table: Out[Rows[Float64s]],
    masses: Rows[Float64s],
    starts: Int64s,
    entries: Rows[Int64s],
    counts: Out[Rows[Int64s]],
    whole: Out[Float64s],
    logs: Float64s,
) -> None:
    state, edges = (table, masses, starts, entries, counts, whole, logs), (offsets, neighbours, weights)
    visits = order, communities, pieces, alone
    refine_communities_by(_depart, _gain, _shift, state, table, edges, visits, (candidates, links))


@kernel
def score_moves(
    moved: UInt32s,
    sources: UInt32s,
    targets: UInt32s,
    source_links: Float64s,
    target_links: Float64s,
    in_turn: bool,
    gains: Out[Float64s],
    table: Out[Rows[Float64s]],
    masses: Rows[Float64s],
    starts: Int64s,
    entries: Rows[Int64s],
    counts: Out[Rows[Int64s]],
    whole: Out[Float64s],
    logs: Float64s,
) -> None:
    state, moves = (
        (table, masses, starts, entries, counts, whole, logs),
        (moved, sources, targets, source_links, target_links),
    )
    score_moves_by(_depart, _gain, _shift, state, table, moves, in_turn, gains)


@dataclass(frozen=True, eq=False, kw_only=True)
class PlantedKernel(LevelKernel):
    loops = Loops(move_nodes, refine_communities, score_moves)

    sizes: Float64s
    degrees: Float64s
    starts: Int64s
    entries: Rows[Int64s]
    """`entries[starts[i] : starts[i + 1]]` are the degree classes in aggregate node i, with their counts."""
    logs: Float64s
    least: float

    @classmethod
    def of(cls, degrees: Float64s, classes: Int64s, logs: Float64s, least: float) -> PlantedKernel:
        return cls(
            sizes=np.ones(len(degrees)),
            degrees=degrees,
            starts=np.arange(len(degrees) + 1),
            entries=np.column_stack([classes, np.ones_like(classes)]),
            logs=logs,
            least=least,
        )

    def collapsed(self, groups: UInt32s, count: int) -> Self:
        owners = np.repeat(groups.astype(np.int64), np.diff(self.starts))
        keys, places = np.unique(owners << 32 | self.entries[:, 0], return_inverse=True)
        counts = np.bincount(places, self.entries[:, 1]).astype(np.int64)
        return replace(
            self,
            sizes=sums_by(groups, self.sizes, count),
            degrees=sums_by(groups, self.degrees, count),
            starts=np.searchsorted(keys >> 32, np.arange(count + 1)),
            entries=np.column_stack([keys & 0xFFFFFFFF, counts]),
        )

    def tables(self, slots: Slots, communities: UInt32s, rows: int) -> tuple[Any, ...]:
        of_nodes, of_communities = outer_weights(slots, communities, rows)
        table = community_table(communities, rows, [self.sizes, self.degrees], spare=1)
        table[:, _INSIDE] = (table[:, _DEGREE] - of_communities) / 2
        masses = np.column_stack([self.sizes, self.degrees, (self.degrees - of_nodes) / 2])
        whole = np.empty(5)
        whole[_COMMUNITIES], whole[_ALL_INSIDE] = np.count_nonzero(table[:, _SIZE]), table[:, _INSIDE].sum()
        whole[_NODES], whole[_EDGES], whole[_LEAST] = self.sizes.sum(), self.degrees.sum() / 2, self.least
        counts = degree_counts(communities, self.starts, self.entries)
        return table, masses, self.starts, self.entries, counts, whole, self.logs
