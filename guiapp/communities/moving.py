"""Moving units between communities: choosing the best moves, and pricing moves that are given."""

from collections.abc import Iterator

import numpy as np

from guiapp.communities.trace import Moves
from guiapp.communities.units import UnitGraph
from guiapp.runtime.arrays import Float64s, Out, UInt8s, UInt32s
from guiapp.runtime.kernels import helper, kernel
from guiapp.runtime.prefetch import prefetch

# A gain must exceed this fraction of the unit's own weight, or rounding would let ties swap for ever.
TOLERANCE = 1e-10
_SLOTS_PER_CALL = 2_000_000
_SPARE_COMMUNITIES = 64


class Mover:
    """The communities of one level, while they change."""

    def __init__(self, units: UnitGraph, start: UInt32s, community_count: int) -> None:
        self.units = units
        self.communities = start.copy()
        self.community_count = community_count
        """It grows when a unit leaves for an empty community, since an emptied one is never used again."""
        self._width = 3 if units.directed else 2
        self._table = self._totals(start, community_count + _SPARE_COMMUNITIES)
        self._candidates, self._links = np.empty(units.widest, np.uint32), np.empty(units.widest)
        # A pinned unit is never visited, so it seems to be waiting for ever and is never queued.
        self._waiting = np.ones(len(units), np.uint8)
        self._unsettled = np.empty(0, np.uint32)

    def improve(self, order: UInt32s | None, resolution: float) -> Iterator[Moves]:
        """One pass, in batches of bounded work.

        `order` lists every unit that may move. Without it, the pass visits only those that a neighbour's
        move in the last pass has given reason to look again.
        """
        if order is None:
            order = self._unsettled
        else:
            self._waiting.fill(1)
        units, visited, queued = self.units, 0, 0
        queue = np.empty(len(units) + 1, np.uint32)
        while visited < len(order):
            if self.community_count * self._width == len(self._table):
                self._table = np.append(self._table, np.zeros_like(self._table))
            room = Moves.room_for(len(order) - visited)
            seen, made, queued, self.community_count = _visit(
                units.offsets,
                units.neighbours,
                units.weights,
                units.outs,
                units.ins,
                units.total,
                resolution,
                order[visited:],
                self.communities,
                self.community_count,
                self._waiting,
                queue,
                queued,
                self._table,
                self._width,
                self._candidates,
                self._links,
                *room,
            )
            visited += seen
            yield room.first(made)
        self._unsettled = queue[:queued]

    def refined(self, order: UInt32s, resolution: float) -> UInt32s:
        """Leiden's refinement: each unit's piece, which is connected and lies within one community."""
        units = self.units
        pieces = np.arange(len(units), dtype=np.uint32)
        _refine(
            units.offsets,
            units.neighbours,
            units.weights,
            units.outs,
            units.ins,
            units.total,
            resolution,
            order,
            self.communities,
            pieces,
            np.ones(len(units), np.uint8),
            self._totals(pieces, len(units)),
            self._width,
            self._candidates,
            self._links,
        )
        return pieces

    def replay(self, movers: UInt32s, targets: UInt32s) -> Moves:
        """Make the given moves, whatever they gain."""
        units, room = self.units, Moves.room_for(len(movers))
        room.units[:], room.targets[:] = movers, targets
        _replay(
            units.offsets,
            units.neighbours,
            units.weights,
            units.outs,
            units.ins,
            units.total,
            self.communities,
            self._table,
            self._width,
            *room,
        )
        return room

    def _totals(self, communities: UInt32s, rows: int) -> Float64s:
        """One row a community, so that a candidate costs one cache miss: the weight linking it to the unit
        being visited, its out-weight and, with direction, its in-weight.
        """
        table = np.zeros(rows * self._width)
        _fill(table, self._width, communities, self.units.outs, self.units.ins)
        return table


@helper
def _chance(table: Float64s, width: int, community: int, out_share: float, in_share: float) -> float:
    """The weight expected between a unit and a community. Without direction, the two columns are one."""
    row = np.uint64(community * width)
    if width == 2:
        expected: float = 2 * out_share * table[row + np.uint64(1)]
    else:
        expected = out_share * table[row + np.uint64(2)] + in_share * table[row + np.uint64(1)]
    return expected


@helper
def _add(table: Float64s, width: int, community: int, out_weight: float, in_weight: float) -> None:
    table[community * width + 1] += out_weight
    if width == 3:
        table[community * width + 2] += in_weight


@kernel
def _fill(table: Out[Float64s], width: int, communities: UInt32s, outs: Float64s, ins: Float64s) -> None:
    for unit in range(len(communities)):
        _add(table, width, communities[unit], outs[unit], ins[unit])


@kernel
def _visit(
    offsets: UInt32s,
    neighbours: UInt32s,
    weights: Float64s,
    outs: Float64s,
    ins: Float64s,
    total: float,
    resolution: float,
    order: UInt32s,
    communities: Out[UInt32s],
    empty: int,
    waiting: Out[UInt8s],
    queue: Out[UInt32s],
    queued: int,
    table: Out[Float64s],
    width: int,
    candidates: Out[UInt32s],
    links: Out[Float64s],
    moved: Out[UInt32s],
    sources: Out[UInt32s],
    targets: Out[UInt32s],
    inside_changes: Out[Float64s],
    expected_changes: Out[Float64s],
) -> tuple[int, int, int, int]:
    """Returns the entries of `order` used, the moves made, the queue's length and the new `empty`."""
    weighted = len(weights) > 0
    seen, made, work = 0, 0, 0
    while seen < len(order) and work < _SLOTS_PER_CALL and empty * width < len(table):
        if seen + 8 < len(order):
            far, near = order[seen + 8], order[seen + 4]
            prefetch(offsets, far)
            prefetch(communities, far)
            prefetch(outs, far)
            prefetch(neighbours, offsets[near])
            prefetch(table, communities[near] * width)
            if weighted:
                prefetch(weights, offsets[near])
        unit = order[seen]
        seen += 1
        waiting[unit] = 0
        home, begin, end = communities[unit], offsets[unit], offsets[unit + 1]
        work += np.int64(end - begin)

        # Gathering the neighbours' communities in a loop of its own lets the cache misses overlap. Those at
        # home are sieved out, by writing over them.
        foreign = 0
        if weighted:
            home_link, foreign_link = 0.0, 0.0
            for slot in range(begin, end):
                community, weight = communities[neighbours[slot]], weights[slot]
                candidates[np.uint64(foreign)], links[np.uint64(foreign)] = community, weight
                foreign += int(community != home)
                home_link += weight * (community == home)
                foreign_link += weight * (community != home)
        else:
            for slot in range(begin, end):
                community = communities[neighbours[slot]]
                candidates[np.uint64(foreign)] = community
                foreign += int(community != home)
            home_link, foreign_link = float(np.int64(end - begin) - foreign), float(foreign)

        out_weight, in_weight = outs[unit], ins[unit]
        out_share, in_share = out_weight / total, in_weight / total
        home_chance = _chance(table, width, home, out_share, in_share) - 2 * out_share * in_weight
        best, best_benefit = home, home_link - resolution * home_chance
        best_benefit += TOLERANCE * (out_weight + in_weight) * (1 + resolution)
        if best_benefit < 0:
            best, best_benefit = np.uint32(empty), 0.0
        elif foreign_link <= best_benefit:
            continue  # not even all its other neighbours together could draw it away

        # A community's link only grows, so its best running benefit is its final one.
        for index in range(foreign):
            community = candidates[index]
            row = np.uint64(community * width)
            link = table[row] + (links[index] if weighted else 1.0)
            benefit = link - resolution * _chance(table, width, community, out_share, in_share)
            table[row] = link
            if benefit > best_benefit:
                best, best_benefit = community, benefit
        best_link = table[best * width]
        for index in range(foreign):
            table[np.uint64(candidates[index] * width)] = 0.0
        if best == home:
            continue

        moved[made], sources[made], targets[made] = unit, home, best
        inside_changes[made] = (best_link - home_link) / total
        expected_changes[made] = (_chance(table, width, best, out_share, in_share) - home_chance) / total
        made += 1
        empty += int(best == empty)
        communities[unit] = best
        _add(table, width, home, -out_weight, -in_weight)
        _add(table, width, best, out_weight, in_weight)
        for slot in range(begin, end):
            other = neighbours[slot]
            is_unsettled = (communities[other] != best) & (waiting[other] == 0)
            waiting[other] |= is_unsettled
            queue[np.uint64(queued)] = other
            queued += int(is_unsettled)
    return seen, made, queued, empty


@kernel
def _refine(
    offsets: UInt32s,
    neighbours: UInt32s,
    weights: Float64s,
    outs: Float64s,
    ins: Float64s,
    total: float,
    resolution: float,
    order: UInt32s,
    communities: UInt32s,
    pieces: Out[UInt32s],
    alone: Out[UInt8s],
    table: Out[Float64s],
    width: int,
    candidates: Out[UInt32s],
    links: Out[Float64s],
) -> None:
    """Each unit that is still alone joins the piece of its own community that raises Q most."""
    weighted = len(weights) > 0
    for place in range(len(order)):
        if place + 8 < len(order):
            far, near = order[place + 8], order[place + 4]
            prefetch(offsets, far)
            prefetch(communities, far)
            prefetch(outs, far)
            prefetch(neighbours, offsets[near])
            if weighted:
                prefetch(weights, offsets[near])
        unit = order[place]
        if not alone[unit]:
            continue
        home, count = communities[unit], 0
        for slot in range(offsets[unit], offsets[unit + 1]):
            other = neighbours[slot]
            candidates[np.uint64(count)] = pieces[other]
            links[np.uint64(count)] = weights[slot] if weighted else 1.0
            count += int(communities[other] == home)

        out_share, in_share = outs[unit] / total, ins[unit] / total
        best, best_benefit = unit, 0.0
        for index in range(count):
            piece = candidates[index]
            row = np.uint64(piece * width)
            table[row] += links[index]
            benefit = table[row] - resolution * _chance(table, width, piece, out_share, in_share)
            if benefit > best_benefit:
                best, best_benefit = piece, benefit
        for index in range(count):
            table[np.uint64(candidates[index] * width)] = 0.0
        if best != unit:
            pieces[unit], alone[best] = best, 0
            _add(table, width, best, outs[unit], ins[unit])


@kernel
def _replay(
    offsets: UInt32s,
    neighbours: UInt32s,
    weights: Float64s,
    outs: Float64s,
    ins: Float64s,
    total: float,
    communities: Out[UInt32s],
    table: Out[Float64s],
    width: int,
    moved: UInt32s,
    sources: Out[UInt32s],
    targets: UInt32s,
    inside_changes: Out[Float64s],
    expected_changes: Out[Float64s],
) -> None:
    weighted = len(weights) > 0
    for index in range(len(moved)):
        unit, target = moved[index], targets[index]
        home = communities[unit]
        gained = 0.0
        for slot in range(offsets[unit], offsets[unit + 1]):
            community = communities[neighbours[slot]]
            gained += (int(community == target) - int(community == home)) * (
                weights[slot] if weighted else 1.0
            )
        out_share, in_share = outs[unit] / total, ins[unit] / total
        _add(table, width, home, -outs[unit], -ins[unit])
        home_chance = _chance(table, width, home, out_share, in_share)
        sources[index] = home
        inside_changes[index] = gained / total
        expected_changes[index] = (_chance(table, width, target, out_share, in_share) - home_chance) / total
        _add(table, width, target, outs[unit], ins[unit])
        communities[unit] = target
