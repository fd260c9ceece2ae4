"""Merging and local moving under limits on the communities' number and size.

The objectives' own loops know of no limits. So moves are chosen here, in batches, and those loops only score
them, which serves every objective alike.
"""

from typing import NamedTuple

import numpy as np

from guiapp.detection.aggregation import AggregateGraph
from guiapp.detection.local_moving import LocalMoving
from guiapp.runtime.arrays import Bools, Float64s, Int64s, Out, UInt32s
from guiapp.runtime.kernels import kernel


class Options(NamedTuple):
    """The best move of each of some aggregate nodes, the best first."""

    movers: UInt32s
    targets: UInt32s
    gains: Float64s


def best_options(local_moving: LocalMoving, nodes: UInt32s, strangers: UInt32s, closed: Bools) -> Options:
    """Each node tries its neighbours' communities and the `strangers`. No move joins two `closed` ones."""
    graph = local_moving.aggregates
    room = int((graph.offsets[nodes + 1] - graph.offsets[nodes]).sum()) + len(nodes) * len(strangers)
    pairs, links = np.empty((2, room), np.uint32), np.empty((2, room))
    scratch = np.full(len(closed), -1)
    count = _list_moves(
        *graph.slots, local_moving.communities, nodes, strangers, closed, scratch, *pairs, *links
    )
    movers, targets = pairs[0, :count], pairs[1, :count]
    gains = local_moving.gains(movers, targets, links[0, :count], links[1, :count])
    best = np.empty(len(nodes), np.int64)
    best = best[: _best_of_each(movers, gains, best)]
    best = best[np.argsort(-gains[best], kind="stable")]
    return Options(movers[best], targets[best], gains[best])


def merged(options: Options, most: int, pinned: Bools) -> UInt32s:
    """Where each aggregate node goes if the first `most` options are taken, but for any that clash."""
    homes = np.arange(len(pinned), dtype=np.uint32)
    _merge(options.movers[:most], options.targets[:most], pinned.copy(), np.zeros(len(pinned), bool), homes)
    return homes


def make_moves(
    local_moving: LocalMoving, options: Options, sizes: Int64s, least: int, *, may_empty: bool
) -> UInt32s:
    """Take as many options as gain most together, leaving `least` nodes in every community.

    `sizes` counts the nodes in each aggregate node. Returns those that are worth another look.
    """
    graph, communities = local_moving.aggregates, local_moving.communities
    totals = np.bincount(communities, sizes, local_moving.community_count).astype(np.int64)
    taken, unsettled = np.zeros(len(options.movers), bool), np.zeros(len(graph), bool)
    _choose_moves(
        graph.offsets,
        graph.neighbours,
        communities,
        *options[:2],
        sizes,
        totals,
        least,
        may_empty,
        unsettled,
        taken,
    )
    if not taken.any():
        return options.movers[:0]
    # The moves were scored one by one, and each changes the totals that the others depend on.
    made = local_moving.replay(options.movers[taken], options.targets[taken])
    kept = int(np.cumsum(graph.objective.gain(made.gains)).argmax()) + 1
    if kept < len(made.gains):
        local_moving.replay(made.aggregates[kept:][::-1], made.sources[kept:][::-1])
    unsettled[options.movers] = True
    return np.flatnonzero(unsettled).astype(np.uint32)


def pinned_in(graph: AggregateGraph) -> Bools:
    return np.zeros(len(graph), bool) if graph.pinned is None else graph.pinned


@kernel
def _list_moves(
    offsets: UInt32s,
    neighbours: UInt32s,
    weights: Float64s,
    communities: UInt32s,
    nodes: UInt32s,
    strangers: UInt32s,
    closed: Bools,
    place_of: Out[Int64s],
    movers: Out[UInt32s],
    targets: Out[UInt32s],
    home_links: Out[Float64s],
    links: Out[Float64s],
) -> int:
    count = 0
    for node in nodes:
        home, first, home_link = communities[node], count, 0.0
        begin, end = np.int64(offsets[node]), np.int64(offsets[node + 1])
        for slot in range(begin, end + len(strangers)):
            if slot < end:
                target, weight = communities[neighbours[slot]], weights[slot] if len(weights) else 1.0
            else:
                target, weight = strangers[slot - end], 0.0
            if target == home:
                home_link += weight
            elif place_of[target] >= first:
                links[place_of[target]] += weight
            elif not (closed[home] and closed[target]):
                place_of[target], movers[count], targets[count], links[count] = count, node, target, weight
                count += 1
        for place in range(first, count):
            home_links[place] = home_link
    return count


@kernel
def _best_of_each(movers: UInt32s, gains: Float64s, best: Out[Int64s]) -> int:
    count = 0
    for place in range(len(movers)):
        if place == 0 or movers[place] != movers[place - 1]:
            best[count] = place
            count += 1
        elif gains[place] > gains[best[count - 1]]:
            best[count - 1] = place
    return count


@kernel
def _merge(
    movers: UInt32s, targets: UInt32s, pinned: Out[Bools], has_grown: Out[Bools], homes: Out[UInt32s]
) -> None:
    for place in range(len(movers)):
        mover, target = movers[place], targets[place]
        if not (has_grown[mover] or homes[target] != target or (pinned[mover] and pinned[target])):
            homes[mover], has_grown[target] = target, True
            pinned[target] = pinned[target] or pinned[mover]


@kernel
def _choose_moves(
    offsets: UInt32s,
    neighbours: UInt32s,
    communities: UInt32s,
    movers: UInt32s,
    targets: UInt32s,
    sizes: Int64s,
    totals: Out[Int64s],
    least: int,
    may_empty: bool,
    unsettled: Out[Bools],
    taken: Out[Bools],
) -> None:
    """No two neighbours move in one batch, since either move changes what the other gains."""
    for place in range(len(movers)):
        mover, target = movers[place], targets[place]
        left = totals[communities[mover]] - sizes[mover]
        if unsettled[mover] or totals[target] == 0 or (left < least and not (may_empty and left == 0)):
            continue
        taken[place], totals[communities[mover]] = True, left
        totals[target] += sizes[mover]
        for slot in range(offsets[mover], offsets[mover + 1]):
            unsettled[neighbours[slot]] = True
