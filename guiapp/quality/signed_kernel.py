"""ΔQ in a run, for a sum over pairs with negative weights, or with several products in its null model."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from guiapp.quality.general_loops import (
    OWN,
    community_table,
    move_nodes_by,
    refine_communities_by,
    score_moves_by,
)
from guiapp.quality.level_kernel import LevelKernel, Loops, Slots
from guiapp.quality.modularity_kernel import TOLERANCE
from guiapp.runtime.arrays import Float64s, Out, Rows, UInt8s, UInt32s, sums_by
from guiapp.runtime.kernels import helper, kernel

_State = tuple[Rows[Float64s], Rows[Float64s], Rows[Float64s], float, float]
_Visit = tuple[int, int, float]


@helper
def _depart(state: _State, node: int, home: int, link: float) -> tuple[float, _Visit]:
    table, masses, couplings, resolution, scale = state
    given_up, size = link, 0.0
    for column in range(masses.shape[1]):
        given_up -= couplings[node, column] * (table[home, OWN + column] - masses[node, column])
        size += masses[node, column]
    return TOLERANCE * (size / scale) * (1 + resolution), (node, home, given_up)


@helper
def _gain(state: _State, visit: _Visit, target: int, link: float, to_beat: float) -> float:
    table, masses, couplings, _, scale = state
    node, _, given_up = visit
    for column in range(masses.shape[1]):
        link -= couplings[node, column] * table[target, OWN + column]
    return (link - given_up) / scale


@helper
def _shift(state: _State, visit: _Visit, target: int, link: float) -> None:
    table, masses = state[0], state[1]
    node, home, _ = visit
    for column in range(masses.shape[1]):
        table[home, OWN + column] -= masses[node, column]
        table[target, OWN + column] += masses[node, column]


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
    couplings: Rows[Float64s],
    resolution: float,
    scale: float,
) -> tuple[int, int, int, int]:
    state, edges = (table, masses, couplings, resolution, scale), (offsets, neighbours, weights)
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
    couplings: Rows[Float64s],
    resolution: float,
    scale: float,
) -> None:
    state, edges = (table, masses, couplings, resolution, scale), (offsets, neighbours, weights)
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
    couplings: Rows[Float64s],
    resolution: float,
    scale: float,
) -> None:
    state, moves = (
        (table, masses, couplings, resolution, scale),
        (moved, sources, targets, source_links, target_links),
    )
    score_moves_by(_depart, _gain, _shift, state, table, moves, in_turn, gains)


@dataclass(frozen=True, eq=False, kw_only=True)
class SignedKernel(LevelKernel):
    loops = Loops(move_nodes, refine_communities, score_moves)
    refines_communities_apart = True

    masses: tuple[Float64s, ...]
    products: tuple[tuple[int, int, float], ...]
    resolution: float
    scale: float

    def collapsed(self, groups: UInt32s, count: int) -> Self:
        return replace(self, masses=tuple(sums_by(groups, each, count) for each in self.masses))

    def tables(self, slots: Slots, communities: UInt32s, rows: int) -> tuple[Any, ...]:
        """A node's couplings, times a community's masses, give the weight expected between them."""
        masses = np.column_stack(self.masses)
        couplings = np.zeros_like(masses)
        for first, second, total in self.products:
            couplings[:, first] += self.resolution * (masses[:, second] / total)
            couplings[:, second] += self.resolution * (masses[:, first] / total)
        return community_table(communities, rows, self.masses), masses, couplings, self.resolution, self.scale
