"""Local moving and Leiden's refinement, written once for any objective.

An objective's kernels hand these loops a `table` with a row for each community, a `state` of their own, and
three `@helper` functions, which are compiled in:

    depart(state, node, home, link) -> least, visit     all that does not depend on the destination
    gain(state, visit, target, link, to_beat) -> float  higher is better
    shift(state, visit, target, link)                   bring the totals up to date after the move

A `link` is the weight between the node and the other members. A gain must exceed `least`, or rounding would
let ties swap for ever. `gain` may stop early with any value up to `to_beat`, once it cannot exceed that.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from guiapp.quality.visiting import fetch_edges, has_more_to_fetch, weight_if_same
from guiapp.runtime.arrays import Float64s, Rows, UInt8s, UInt32s, sums_by
from guiapp.runtime.intrinsics import prefetch
from guiapp.runtime.kernels import helper, uncounted_helper

LINK = 0
"""The table's scratch column. NaN means untouched, since a weight can be anything else."""
MEMBERS = 1
"""The aggregate nodes in the community. The loops keep this, and update it after `shift`."""
OWN = 2
"""The objective's first column."""
_SLOTS_PER_CALL = 500_000

Edges = tuple[UInt32s, UInt32s, Float64s]


def community_table(
    communities: UInt32s, rows: int, masses: Sequence[Float64s], spare: int = 0
) -> Rows[Float64s]:
    """With a column for the total of each mass, and then some `spare` columns."""
    table = np.zeros((rows, OWN + len(masses) + spare))
    table[:, LINK], table[:, MEMBERS] = np.nan, np.bincount(communities, minlength=rows)
    for column, mass in enumerate(masses, OWN):
        table[:, column] = sums_by(communities, mass, rows)
    return table


@uncounted_helper
def move_nodes_by(
    depart: Callable[..., Any],
    gain: Callable[..., float],
    shift: Callable[..., None],
    state: Any,
    table: Rows[Float64s],
    edges: Edges,
    visits: tuple[UInt32s, UInt32s, UInt32s, int],
    unsettled: tuple[UInt8s, UInt32s, int],
    scratch: tuple[UInt32s, Float64s],
    record: tuple[UInt32s, UInt32s, UInt32s, Float64s],
) -> tuple[int, int, int, int]:
    """Returns the entries of `order` used, the moves made, the queue's length and the new `empty`."""
    offsets, neighbours, weights = edges
    order, strangers, communities, empty = visits
    waiting, queue, queued = unsettled
    candidates = scratch[0]
    moved, sources, targets, gains = record
    weighted = len(weights) > 0
    seen, made, work = 0, 0, 0
    while seen < len(order) and work < _SLOTS_PER_CALL and empty < len(table):
        if has_more_to_fetch(neighbours, order, seen):
            fetch_edges(offsets, neighbours, weights, order, seen)
            prefetch(communities, order[seen + 8])
        node = order[seen]
        seen += 1
        waiting[node] = 0
        home, begin, end = communities[node], offsets[node], offsets[node + 1]
        work += int(np.int64(end - begin)) + len(strangers)

        if weighted and empty <= 2 * np.int64(end - begin):
            count, home_link = _links_of_dense_node(table, edges, communities, node, empty, scratch)
        else:
            count, home_link = _links_of_node(table, edges, communities, node, scratch)

        best_gain, visit = depart(state, node, home, home_link)
        best, best_link = home, 0.0
        # The neighbours' communities come first, then an empty one, and then those that it has no edge to.
        for index in range(count + 1 + len(strangers)):
            if index < count:
                community = candidates[index]
                link = table[community, LINK]
            elif index == count:
                community, link = np.uint32(empty), 0.0
                if table[home, MEMBERS] == 1:
                    continue
            else:
                community, link = strangers[index - count - 1], 0.0
                if (
                    community == home
                    or table[community, MEMBERS] == 0
                    or not np.isnan(table[community, LINK])
                ):
                    continue
            gained = gain(state, visit, community, link, best_gain)
            if gained > best_gain:
                best, best_link, best_gain = community, link, gained
        for index in range(count):
            table[candidates[index], LINK] = np.nan
        if best == home:
            continue

        moved[made], sources[made], targets[made], gains[made] = node, home, best, best_gain
        made += 1
        empty += int(best == empty)
        shift(state, visit, best, best_link)
        _count_move(table, home, best)
        communities[node] = best
        # In a dense graph nearly all are waiting already, so that a test for it is seldom mispredicted.
        is_dense = 2 * np.int64(end - begin) > len(communities)
        for slot in range(begin, end):
            other = neighbours[slot]
            if is_dense and waiting[other]:
                continue
            # An enemy that has just been joined has reason to look again, as has a friend left behind.
            is_enemy = weighted and weights[slot] < 0
            is_unsettled = ((communities[other] != best) | is_enemy) & (waiting[other] == 0)
            waiting[other] |= is_unsettled
            queue[np.uint64(queued)] = other
            queued += int(is_unsettled)
    return seen, made, queued, empty


@uncounted_helper
def refine_communities_by(
    depart: Callable[..., Any],
    gain: Callable[..., float],
    shift: Callable[..., None],
    state: Any,
    table: Rows[Float64s],
    edges: Edges,
    visits: tuple[UInt32s, UInt32s, UInt32s, UInt8s],
    scratch: tuple[UInt32s, Float64s],
) -> None:
    """Each node that is still alone joins the piece of its own community that gains most."""
    offsets, neighbours, weights = edges
    order, communities, pieces, alone = visits
    candidates, links = scratch
    weighted = len(weights) > 0
    for place in range(len(order)):
        if has_more_to_fetch(neighbours, order, place):
            fetch_edges(offsets, neighbours, weights, order, place)
        node = order[place]
        if not alone[node]:
            continue
        home, inside = communities[node], 0
        for slot in range(offsets[node], offsets[node + 1]):
            other = neighbours[slot]
            candidates[np.uint64(inside)] = pieces[other]
            links[np.uint64(inside)] = weights[slot] if weighted else 1.0
            inside += int(communities[other] == home)
        count = _add_up_links(table, candidates, links, inside)

        best_gain, visit = depart(state, node, node, 0.0)
        best, best_link = node, 0.0
        for index in range(count):
            piece = candidates[index]
            link, table[piece, LINK] = table[piece, LINK], np.nan
            gained = gain(state, visit, piece, link, best_gain)
            if gained > best_gain:
                best, best_link, best_gain = piece, link, gained
        if best != node:
            shift(state, visit, best, best_link)
            _count_move(table, node, best)
            pieces[node], alone[best] = best, 0


@uncounted_helper
def score_moves_by(
    depart: Callable[..., Any],
    gain: Callable[..., float],
    shift: Callable[..., None],
    state: Any,
    table: Rows[Float64s],
    moves: tuple[UInt32s, UInt32s, UInt32s, Float64s, Float64s],
    in_turn: bool,
    gains: Float64s,
) -> None:
    moved, sources, targets, source_links, target_links = moves
    for index in range(len(moved)):
        _, visit = depart(state, moved[index], sources[index], source_links[index])
        gains[index] = gain(state, visit, targets[index], target_links[index], -np.inf)
        if in_turn:
            shift(state, visit, targets[index], target_links[index])
            _count_move(table, sources[index], targets[index])


@helper
def _links_of_node(
    table: Rows[Float64s], edges: Edges, communities: UInt32s, node: int, scratch: tuple[UInt32s, Float64s]
) -> tuple[int, float]:
    """As `_add_up_links` does, for the neighbours' communities but home. Also returns the weight to home."""
    (offsets, neighbours, weights), (candidates, links) = edges, scratch
    home, weighted, foreign, home_link = communities[node], len(weights) > 0, 0, 0.0
    for slot in range(offsets[node], offsets[node + 1]):
        community, weight = communities[neighbours[slot]], weights[slot] if weighted else 1.0
        candidates[np.uint64(foreign)], links[np.uint64(foreign)] = community, weight
        foreign += int(community != home)
        home_link += weight_if_same(weight, community, home)
    return _add_up_links(table, candidates, links, foreign), home_link


@helper
def _links_of_dense_node(
    table: Rows[Float64s],
    edges: Edges,
    communities: UInt32s,
    node: int,
    community_count: int,
    scratch: tuple[UInt32s, Float64s],
) -> tuple[int, float]:
    """The same for a node with about as many edges as there are communities, as in a correlation matrix."""
    (offsets, neighbours, weights), (candidates, links) = edges, scratch
    for community in range(community_count):
        links[np.uint64(community)] = 0.0
    for slot in range(offsets[node], offsets[node + 1]):
        links[communities[neighbours[slot]]] += weights[slot]
    home, count = communities[node], 0
    for community in range(community_count):
        link = links[np.uint64(community)]
        if link != 0 and community != home:
            candidates[np.uint64(count)], table[np.uint64(community), LINK] = community, link
            count += 1
    return count, links[home]


@helper
def _add_up_links(table: Rows[Float64s], candidates: UInt32s, links: Float64s, entries: int) -> int:
    """Leaves each distinct candidate once at the front, with its weight in the table. Returns how many."""
    count = 0
    for index in range(entries):
        community = candidates[index]
        so_far = table[community, LINK]
        is_new = np.isnan(so_far)
        candidates[np.uint64(count)] = community
        count += int(is_new)
        table[community, LINK] = links[index] + (0.0 if is_new else so_far)
    return count


@helper
def _count_move(table: Rows[Float64s], source: int, target: int) -> None:
    table[source, MEMBERS] -= 1
    table[target, MEMBERS] += 1
