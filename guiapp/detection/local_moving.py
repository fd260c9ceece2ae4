"""Local moving: each aggregate node in turn joins the community with the largest gain.

The gains themselves, such as ΔQ, are worked out by the objective's kernel.
"""

from collections.abc import Iterator

import numpy as np

from guiapp.detection.aggregation import AggregateGraph
from guiapp.detection.trace import Moves
from guiapp.runtime.arrays import Float64s, UInt32s
from guiapp.runtime.thread_policy import thread_policy
from guiapp.runtime.work import on_all_cores
lazy from guiapp.detection.given_moves import follow_moves

_SPARE_COMMUNITIES = 64
# Where communities need not be connected, a pass makes about this many trials of unlinked ones.
_STRANGER_TRIALS, _FEWEST_STRANGERS = 10_000, 2


class LocalMoving:
    """The communities of one level, while they change."""

    def __init__(self, aggregates: AggregateGraph, start: UInt32s, community_count: int) -> None:
        self.aggregates = aggregates
        self.communities = start.copy()
        self.community_count = community_count
        """It grows when a node leaves for an empty community, since an emptied one is never used again."""
        self._loops = aggregates.kernel.loops
        self._make_room(community_count + _SPARE_COMMUNITIES)
        room = 2 * aggregates.widest
        self._candidates, self._links = np.empty(room, np.uint32), np.empty(room)
        # A pinned node is never visited, so it seems to be waiting for ever and is never queued.
        self._waiting = np.ones(len(aggregates), np.uint8)
        self._unsettled = np.empty(0, np.uint32)

    def improve(self, order: UInt32s | None) -> Iterator[Moves]:
        """One pass, in batches of bounded work.

        `order` lists every node that may move. Without it, the pass visits only those that a neighbour's
        move in the last pass has given reason to look again.
        """
        if order is None:
            order = self._unsettled
        else:
            self._waiting.fill(1)
        visited, queued = 0, 0
        queue, strangers = np.empty(len(self.aggregates) + 1, np.uint32), self._strangers()
        while visited < len(order):
            if self.community_count == self._rows:
                self._make_room(2 * self._rows)
            room = Moves.room_for(len(order) - visited)
            seen, made, queued, self.community_count = self._loops.move_nodes(
                *self.aggregates.slots,
                order[visited:],
                strangers,
                self.communities,
                self.community_count,
                self._waiting,
                queue,
                queued,
                self._candidates,
                self._links,
                *room,
                *self._tables,
            )
            visited += seen
            yield self._as_changes(room.first(made))
        self._unsettled = queue[:queued]

    def refined(self, order: UInt32s) -> UInt32s:
        """Leiden's refinement: each node's piece, which is connected and lies within one community."""
        aggregates, room = self.aggregates, len(self._links)
        everyone = np.arange(len(aggregates), dtype=np.uint32)

        def refine(nodes: UInt32s) -> UInt32s:
            # Threads that wrote to neighbouring rows of one array were slower than one thread alone.
            pieces = everyone.copy()
            self._loops.refine_communities(
                *aggregates.slots,
                nodes,
                self.communities,
                pieces,
                np.ones(len(aggregates), np.uint8),
                np.empty(room, np.uint32),
                np.empty(room),
                *aggregates.kernel.tables(aggregates.slots, pieces, len(aggregates)),
            )
            return pieces

        is_large = len(aggregates.neighbours) > thread_policy.level_slots
        if not (is_large and aggregates.kernel.refines_communities_apart):
            return refine(order)
        # Sorting pays even on one thread, since a community's nodes then stay in the cache.
        members, spans = aggregates.by_group(
            order, self.communities, self.community_count, aggregates.threads
        )
        pieces, *others = on_all_cores(refine, [members[span.starts[0] : span.starts[-1]] for span in spans])
        for each in others:
            pieces += each - everyone  # no two threads changed the same node
        return pieces

    def replay(self, movers: UInt32s, targets: UInt32s) -> Moves:
        """Make the given moves, whatever they gain."""
        room, links = Moves.room_for(len(movers)), np.zeros((2, len(movers)))
        room.aggregates[:], room.targets[:] = movers, targets
        follow_moves(*self.aggregates.slots, self.communities, *room[:3], *links)
        self._loops.score_moves(*room[:3], *links, True, room.gains, *self._tables)
        return self._as_changes(room)

    def gains(
        self, movers: UInt32s, targets: UInt32s, source_links: Float64s, target_links: Float64s
    ) -> Float64s:
        """What each of these moves would gain by itself. None is to a node's home."""
        gains, sources = np.empty(len(movers)), self.communities[movers]
        self._loops.score_moves(
            movers, sources, targets, source_links, target_links, False, gains, *self._tables
        )
        return gains

    def _as_changes(self, moves: Moves) -> Moves:
        """A trace holds changes of score. Turning a gain once more gives one."""
        return Moves(*moves[:3], self.aggregates.objective.gain(moves.gains))

    def _strangers(self) -> UInt32s:
        """Communities for a node to try although it has no edge to them: all, or an even sample."""
        if self.aggregates.objective.keeps_connected:
            return np.empty(0, np.uint32)
        used = np.flatnonzero(np.bincount(self.communities)).astype(np.uint32)
        most = max(_STRANGER_TRIALS // len(self.aggregates), _FEWEST_STRANGERS)
        return used if len(used) <= most else used[np.arange(most) * len(used) // most]

    def _make_room(self, rows: int) -> None:
        self._rows = rows
        self._tables = self.aggregates.kernel.tables(self.aggregates.slots, self.communities, rows)
