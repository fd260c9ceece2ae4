"""ΔQ in a run under multislice modularity, whose null model is a sum over strata: one or more for each slice.

An aggregate node has mass in few strata, and so has a community while there are many. So a node's masses are
compressed sparse rows, and the communities' totals a hash table with a region for each stratum.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from guiapp.quality.general_loops import community_table, move_nodes_by, refine_communities_by, score_moves_by
from guiapp.quality.level_kernel import LevelKernel, Loops, Slots
from guiapp.quality.modularity_kernel import TOLERANCE
from guiapp.runtime.arrays import (
    Float64s,
    Int64s,
    Integers,
    Out,
    Rows,
    UInt8s,
    UInt32s,
    stable_order,
    sums_by,
)
from guiapp.runtime.kernels import helper, kernel

# The columns of a cell. Its key is 1 + a community, or 0 while it is free.
_KEY, _ENTRIES, _OUT, _IN = range(4)
_GOLDEN = 1_640_531_527

_State = tuple[Rows[Float64s], Int64s, Int64s, Int64s, Float64s, Float64s, Float64s, float, float]
_Visit = tuple[int, int, float]


class Masses(NamedTuple):
    """An entry for each node and stratum in which it has weight, sorted by node."""

    offsets: Int64s
    strata: Int64s
    outs: Float64s
    ins: Float64s

    @classmethod
    def of(cls, nodes: Integers, count: int, strata: Int64s, outs: Float64s, ins: Float64s) -> Masses:
        """From entries in the order of their strata. Those of one node and stratum add up."""
        order = stable_order(nodes)
        nodes, strata = nodes[order], strata[order]
        is_first = np.ones(len(order), bool)
        is_first[1:] = (nodes[1:] != nodes[:-1]) | (strata[1:] != strata[:-1])
        merged, offsets = np.cumsum(is_first) - 1, np.zeros(count + 1, np.int64)
        offsets[1:] = np.cumsum(np.bincount(nodes[is_first], minlength=count))
        return cls(offsets, strata[is_first], sums_by(merged, outs[order], 0), sums_by(merged, ins[order], 0))

    def collapsed(self, groups: Integers, count: int) -> Masses:
        order, owners = stable_order(self.strata), np.repeat(groups, np.diff(self.offsets))
        return Masses.of(owners[order], count, self.strata[order], self.outs[order], self.ins[order])


@helper
def _first_cell(community: int, begin: int, end: int) -> int:
    return begin + ((((np.int64(community) * _GOLDEN) & 0xFFFFFFFF) * (end - begin)) >> 32)  # type: ignore[return-value]


@helper
def _cell(cells: Rows[Float64s], regions: Int64s, stratum: int, community: int) -> int:
    """The community's, or else the free one that it would take."""
    begin, end, key = regions[stratum], regions[stratum + 1], community + 1.0
    at = _first_cell(community, begin, end)
    while cells[np.uint64(at), _KEY] != key and cells[np.uint64(at), _KEY] != 0:
        at = at + 1 if at + 1 < end else begin
    return at


@helper
def _free(cells: Rows[Float64s], begin: int, end: int, gap: int) -> None:
    """Later cells close the gap, unless that would put them before the place where their search begins."""
    at = gap + 1 if gap + 1 < end else begin
    while cells[at, _KEY] != 0:
        first = _first_cell(int(cells[at, _KEY]) - 1, begin, end)
        if (first <= gap or first > at) if gap < at else (at < first <= gap):
            for column in range(4):
                cells[gap, column] = cells[at, column]
            gap = at
        at = at + 1 if at + 1 < end else begin
    for column in range(4):
        cells[gap, column] = 0.0


@helper
def _add(state: _State, node: int, community: int, sign: float) -> None:
    cells, regions, offsets, strata, outs, ins = state[:6]
    for entry in range(offsets[node], offsets[node + 1]):
        at = _cell(cells, regions, strata[entry], community)
        cells[at, _KEY] = community + 1.0
        cells[at, _ENTRIES] += sign
        cells[at, _OUT] += sign * outs[entry]
        cells[at, _IN] += sign * ins[entry]
        if cells[at, _ENTRIES] == 0:
            _free(cells, regions[strata[entry]], regions[strata[entry] + 1], at)


@helper
def _chance(state: _State, node: int, community: int, own: float) -> float:
    """The weight expected between them. `own` is 1 if the community's totals include the node."""
    cells, regions, offsets, strata, outs, ins, totals, resolution, _ = state
    chance = 0.0
    for entry in range(np.uint64(offsets[node]), np.uint64(offsets[node + 1])):
        stratum, out_weight, in_weight = strata[entry], outs[entry], ins[entry]
        at = np.uint64(_cell(cells, regions, stratum, community))
        chance += out_weight / totals[stratum] * (cells[at, _IN] - own * in_weight)
        chance += in_weight / totals[stratum] * (cells[at, _OUT] - own * out_weight)
    return resolution * chance


@helper
def _depart(state: _State, node: int, home: int, link: float) -> tuple[float, _Visit]:
    offsets, _, outs, ins, _, resolution, scale = state[2:]
    size = abs(link)
    for entry in range(offsets[node], offsets[node + 1]):
        size += outs[entry] + ins[entry]
    return TOLERANCE * (size / scale) * (1 + resolution), (node, home, link - _chance(state, node, home, 1.0))


@helper
def _gain(state: _State, visit: _Visit, target: int, link: float, to_beat: float) -> float:
    node, _, given_up = visit
    totals, _, scale = state[6:]
    # Enemies' strata come last. Without any, chance can only take away.
    if totals[-1] > 0 and (link - given_up) / scale <= to_beat:
        return to_beat
    return (link - given_up - _chance(state, node, target, 0.0)) / scale


@helper
def _shift(state: _State, visit: _Visit, target: int, link: float) -> None:
    node, home, _ = visit
    _add(state, node, home, -1.0)
    _add(state, node, target, 1.0)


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
    cells: Out[Rows[Float64s]],
    regions: Int64s,
    entries: Int64s,
    strata: Int64s,
    outs: Float64s,
    ins: Float64s,
    totals: Float64s,
    resolution: float,
    scale: float,
) -> tuple[int, int, int, int]:
    state = cells, regions, entries, strata, outs, ins, totals, resolution, scale
    edges = offsets, neighbours, weights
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
    cells: Out[Rows[Float64s]],
    regions: Int64s,
    entries: Int64s,
    strata: Int64s,
    outs: Float64s,
    ins: Float64s,
    totals: Float64s,
    resolution: float,
    scale: float,
) -> None:
    state = cells, regions, entries, strata, outs, ins, totals, resolution, scale
    edges = offsets, neighbours, weights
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
    cells: Out[Rows[Float64s]],
    regions: Int64s,
    entries: Int64s,
    strata: Int64s,
    outs: Float64s,
    ins: Float64s,
    totals: Float64s,
    resolution: float,
    scale: float,
) -> None:
    state = cells, regions, entries, strata, outs, ins, totals, resolution, scale
    moves = moved, sources, targets, source_links, target_links
    score_moves_by(_depart, _gain, _shift, state, table, moves, in_turn, gains)


@kernel
def fill_cells(
    communities: UInt32s,
    cells: Out[Rows[Float64s]],
    regions: Int64s,
    entries: Int64s,
    strata: Int64s,
    outs: Float64s,
    ins: Float64s,
    totals: Float64s,
    resolution: float,
    scale: float,
) -> None:
    state = cells, regions, entries, strata, outs, ins, totals, resolution, scale
    for node in range(len(communities)):
        _add(state, node, communities[node], 1.0)


@dataclass(frozen=True, eq=False, kw_only=True)
class MultisliceKernel(LevelKernel):
    loops = Loops(move_nodes, refine_communities, score_moves)

    masses: Masses
    totals: Float64s
    """Of each stratum. That of enemies is negative."""
    resolution: float
    scale: float

    def collapsed(self, groups: UInt32s, count: int) -> Self:
        return replace(self, masses=self.masses.collapsed(groups, count))

    def tables(self, slots: Slots, communities: UInt32s, rows: int) -> tuple[Any, ...]:
        """A stratum has no more communities than entries, so its region is never over half full."""
        regions = np.zeros(len(self.totals) + 1, np.int64)
        regions[1:] = np.cumsum(2 * np.bincount(self.masses.strata, minlength=len(self.totals)) + 1)
        state = np.zeros((regions[-1], 4)), regions, *self.masses, self.totals, self.resolution, self.scale
        fill_cells(communities, *state)
        return community_table(communities, rows, ()), *state
