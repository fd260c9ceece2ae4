"""ΔQ in a run: local moving and Leiden's refinement under modularity.

These loops serve any objective whose null model is one product of masses and whose weights are not negative.
They lean on both facts for speed, so they do not go through the general loops.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from guiapp.quality.level_kernel import LevelKernel, Loops, Slots
from guiapp.quality.visiting import fetch_edges, has_more_to_fetch, weight_if_same
from guiapp.runtime.arrays import Float64s, Out, UInt8s, UInt32s, sums_by
from guiapp.runtime.intrinsics import prefetch
from guiapp.runtime.kernels import helper, kernel, uncounted_helper

# A gain must exceed this fraction of the node's own weight, or rounding would let ties swap for ever.
TOLERANCE = 1e-10
_SLOTS_PER_CALL = 2_000_000

_Options = tuple[UInt32s, Float64s, int, float, float, float, int, float]


@helper
def _chance(table: Float64s, width: int, community: int, out_share: float, in_share: float) -> float:
    """The weight expected between a node and a community. Without direction, the two columns are one."""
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


@uncounted_helper
def _choose(table: Float64s, width: int, weighted: bool, options: _Options) -> int:
    """The candidate that beats `best_gain` by most, or else `best`. Their links are left in the table."""
    candidates, links, count, out_share, in_share, resolution, best, best_gain = options
    # A community's link only grows, so its best running gain is its final one.
    for index in range(count):
        community = candidates[index]
        row = np.uint64(community * width)
        link = table[row] + (links[index] if weighted else 1.0)
        gain = link - resolution * _chance(table, width, community, out_share, in_share)
        table[row] = link
        if gain > best_gain:
            best, best_gain = community, gain
    return best


@uncounted_helper
def _best(table: Float64s, width: int, weighted: bool, options: _Options) -> tuple[int, float]:
    """`_choose`, with the link to its choice. Constants give each usual case a loop without tests."""
    if width == 3:
        best = _choose(table, 3, weighted, options)
    elif weighted:
        best = _choose(table, 2, True, options)
    else:
        best = _choose(table, 2, False, options)
    candidates, count, link = options[0], options[2], table[best * width]
    for index in range(count):
        table[np.uint64(candidates[index] * width)] = 0.0
    return best, link


@kernel
def fill_table(table: Out[Float64s], width: int, communities: UInt32s, outs: Float64s, ins: Float64s) -> None:
    for aggregate in range(len(communities)):
        _add(table, width, communities[aggregate], outs[aggregate], ins[aggregate])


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
    table: Out[Float64s],
    width: int,
    outs: Float64s,
    ins: Float64s,
    total: float,
    resolution: float,
    scale: float,
) -> tuple[int, int, int, int]:
    """Returns the entries of `order` used, the moves made, the queue's length and the new `empty`."""
    weighted = len(weights) > 0
    seen, made, work = 0, 0, 0
    while seen < len(order) and work < _SLOTS_PER_CALL and empty * width < len(table):
        if has_more_to_fetch(neighbours, order, seen):
            fetch_edges(offsets, neighbours, weights, order, seen)
            far = order[seen + 8]
            prefetch(communities, far)
            prefetch(waiting, far)
            prefetch(outs, far)
            prefetch(ins, far)
            prefetch(table, communities[order[seen + 4]] * width)
            first, second = offsets[order[seen + 1]], offsets[order[seen + 2]]
            if max(first, second) + 4 < len(neighbours):
                for step in range(4):
                    prefetch(communities, neighbours[second + step])
                    prefetch(table, communities[neighbours[first + step]] * width)
        aggregate = order[seen]
        seen += 1
        waiting[aggregate] = 0
        home, begin, end = communities[aggregate], offsets[aggregate], offsets[aggregate + 1]
        work += int(np.int64(end - begin))

        # Gathering the neighbours' communities in a loop of its own lets the cache misses overlap. Those at
        # home are sieved out, by writing over them.
        foreign = 0
        if weighted:
            home_link, foreign_link = 0.0, 0.0
            for slot in range(begin, end):
                community, weight = communities[neighbours[slot]], weights[slot]
                candidates[np.uint64(foreign)], links[np.uint64(foreign)] = community, weight
                foreign += int(community != home)
                at_home = weight_if_same(weight, community, home)
                home_link += at_home
                foreign_link += weight - at_home
        else:
            for slot in range(begin, end):
                community = communities[neighbours[slot]]
                candidates[np.uint64(foreign)] = community
                foreign += int(community != home)
            home_link, foreign_link = float(np.int64(end - begin) - foreign), float(foreign)

        out_weight, in_weight = outs[aggregate], ins[aggregate]
        out_share, in_share = out_weight / total, in_weight / total
        home_chance = _chance(table, width, home, out_share, in_share) - 2 * out_share * in_weight
        best, best_gain = home, home_link - resolution * home_chance
        best_gain += TOLERANCE * (out_weight + in_weight) * (1 + resolution)
        if best_gain < 0:
            best, best_gain = np.uint32(empty), 0.0
        elif foreign_link <= best_gain:
            continue  # not even all its other neighbours together could draw it away

        options = candidates, links, foreign, out_share, in_share, resolution, best, best_gain
        best, best_link = _best(table, width, weighted, options)
        if best == home:
            continue

        moved[made], sources[made], targets[made] = aggregate, home, best
        more_chance = _chance(table, width, best, out_share, in_share) - home_chance
        gains[made] = (best_link - home_link - resolution * more_chance) / scale
        made += 1
        empty += int(best == empty)
        communities[aggregate] = best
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
    table: Out[Float64s],
    width: int,
    outs: Float64s,
    ins: Float64s,
    total: float,
    resolution: float,
    scale: float,
) -> None:
    """Each node that is still alone joins the piece of its own community that raises Q most."""
    weighted = len(weights) > 0
    for place in range(len(order)):
        if has_more_to_fetch(neighbours, order, place):
            fetch_edges(offsets, neighbours, weights, order, place)
            far = order[place + 8]
            prefetch(communities, far)
            prefetch(outs, far)
            prefetch(table, far * width)
        aggregate = order[place]
        if not alone[aggregate]:
            continue
        home, count = communities[aggregate], 0
        for slot in range(offsets[aggregate], offsets[aggregate + 1]):
            other = neighbours[slot]
            candidates[np.uint64(count)] = pieces[other]
            links[np.uint64(count)] = weights[slot] if weighted else 1.0
            count += int(communities[other] == home)

        out_share, in_share = outs[aggregate] / total, ins[aggregate] / total
        options = candidates, links, count, out_share, in_share, resolution, aggregate, 0.0
        best, _ = _best(table, width, True, options)
        if best != aggregate:
            pieces[aggregate], alone[best] = best, 0
            _add(table, width, best, outs[aggregate], ins[aggregate])


@kernel
def score_moves(
    moved: UInt32s,
    sources: UInt32s,
    targets: UInt32s,
    source_links: Float64s,
    target_links: Float64s,
    in_turn: bool,
    gains: Out[Float64s],
    table: Out[Float64s],
    width: int,
    outs: Float64s,
    ins: Float64s,
    total: float,
    resolution: float,
    scale: float,
) -> None:
    for index in range(len(moved)):
        home, target = sources[index], targets[index]
        out_weight, in_weight = outs[moved[index]], ins[moved[index]]
        out_share, in_share = out_weight / total, in_weight / total
        home_chance = _chance(table, width, home, out_share, in_share) - 2 * out_share * in_weight
        more_chance = _chance(table, width, target, out_share, in_share) - home_chance
        gains[index] = (target_links[index] - source_links[index] - resolution * more_chance) / scale
        if in_turn:
            _add(table, width, home, -out_weight, -in_weight)
            _add(table, width, target, out_weight, in_weight)


@dataclass(frozen=True, eq=False, kw_only=True)
class ModularityKernel(LevelKernel):
    loops = Loops(move_nodes, refine_communities, score_moves)
    refines_communities_apart = True

    outs: Float64s
    ins: Float64s
    """The same array as `outs` where the null model has one mass."""
    total: float
    resolution: float
    scale: float

    def collapsed(self, groups: UInt32s, count: int) -> Self:
        outs = sums_by(groups, self.outs, count)
        return replace(
            self, outs=outs, ins=outs if self.ins is self.outs else sums_by(groups, self.ins, count)
        )

    def tables(self, slots: Slots, communities: UInt32s, rows: int) -> tuple[Any, ...]:
        """One row a community, so that a candidate costs one cache miss: the weight linking it to the node
        being visited, and its one or two masses.
        """
        width = 2 if self.ins is self.outs else 3
        table = np.zeros(rows * width)
        fill_table(table, width, communities, self.outs, self.ins)
        return table, width, self.outs, self.ins, self.total, self.resolution, self.scale
