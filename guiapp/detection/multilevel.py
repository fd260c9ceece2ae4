"""The level loop that Louvain, Leiden and Best share: local moving, aggregation, and a level up."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from guiapp.detection.aggregation import AggregateGraph, compact
from guiapp.detection.local_moving import LocalMoving
from guiapp.detection.trace import Moves
from guiapp.runtime.arrays import Float64s, Integers, Out, UInt32s
from guiapp.runtime.kernels import kernel


class LevelStart(NamedTuple):
    aggregate_of_node: UInt32s
    start: UInt32s
    survivors: Integers
    """What each community of `start` was called on the level below, or in the membership given."""
    order: UInt32s | None


class Batch(NamedTuple):
    moves: Moves
    pass_number: int
    community_count: int
    """How many communities the level has had, counting emptied ones and those that nodes left to found."""


@dataclass(frozen=True)
class MultilevelOptimiser:
    random: np.random.Generator
    refines: bool
    """True for Leiden, which collapses the refined pieces of communities. Louvain collapses them whole."""
    slots_visited_in_full: int = 0
    """On a larger level, each later pass visits only the nodes whose neighbours have moved."""
    hubs_wait: bool = False
    """Whether those larger levels visit hubs last. The score then varies far less from seed to seed."""
    most_pieces: float = 1.0
    """On those levels, refinement must leave fewer pieces than this for each node, or it is not used."""

    def optimise(
        self, aggregates: AggregateGraph, membership: UInt32s, *, as_wholes: bool = False
    ) -> Generator[LevelStart | Batch, None, UInt32s]:
        """One round, from a membership up to the level at which every aggregate node is alone.

        With `as_wholes`, the communities are collapsed first, so that they can only merge.
        Returns each node's community, under the names that the last level gave them.
        """
        aggregate_of_node = np.arange(len(aggregates), dtype=np.uint32)
        start, survivors = compact(membership)
        if as_wholes:
            aggregates, aggregate_of_node = aggregates.collapsed(start, len(survivors)), start
            start = np.arange(len(survivors), dtype=np.uint32)
        while True:
            in_full = len(aggregates.neighbours) <= self.slots_visited_in_full
            order = self._order(aggregates, self.hubs_wait and not in_full)
            movable = order if aggregates.pinned is None else order[~aggregates.pinned[order]]
            yield LevelStart(aggregate_of_node, start, survivors, movable if in_full else None)
            local_moving = LocalMoving(aggregates, start, len(survivors))
            yield from self._passes(local_moving, movable, in_full)

            communities, survivors = compact(local_moving.communities)
            if len(survivors) == len(aggregates):
                return local_moving.communities.take(aggregate_of_node)
            groups, count = communities, len(survivors)
            if self.refines:
                pieces, founders = compact(local_moving.refined(order))
                # If no nodes joined, the next level would be this one again.
                if len(founders) < len(aggregates) * (1 if in_full else self.most_pieces):
                    groups, count = pieces, len(founders)
            start = np.empty(count, np.uint32)
            start[groups] = communities
            aggregates, aggregate_of_node = (
                aggregates.collapsed(groups, count),
                groups.take(aggregate_of_node),
            )

    def _passes(self, local_moving: LocalMoving, order: UInt32s, in_full: bool) -> Generator[Batch]:
        pass_number, moved = 0, True
        while moved:
            pass_number, moved = pass_number + 1, False
            for moves in local_moving.improve(order if in_full or pass_number == 1 else None):
                moved |= len(moves.aggregates) > 0
                yield Batch(moves, pass_number, local_moving.community_count)

    def _order(self, aggregates: AggregateGraph, hubs_wait: bool) -> UInt32s:
        order = np.empty(len(aggregates), np.uint32)
        _shuffle(self.random.random(len(aggregates)), order)
        if not hubs_wait:
            return order
        # Only roughly by degree: sorting exactly gives worse partitions.
        doublings = np.frexp(np.diff(aggregates.offsets).astype(np.float32) + 1)[1].astype(np.uint8)
        return order.take(np.argsort(doublings.take(order), kind="stable"))


@kernel
def _shuffle(draws: Float64s, order: Out[UInt32s]) -> None:
    """Several times faster than numpy's own permutation."""
    for place in range(len(order)):
        other = np.uint64(draws[place] * (place + 1))
        order[place] = order[other]
        order[other] = place
