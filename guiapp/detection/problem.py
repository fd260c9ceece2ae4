"""What every method is asked, and what it answers."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from guiapp.detection.overlap_match import match_by_overlap
from guiapp.detection.trace import Trace
from guiapp.graph.components import connected_pieces
from guiapp.graph.hierarchy import FLAT, Hierarchy
from guiapp.graph.network import ScoredNetwork
from guiapp.quality.objective import Objective
from guiapp.runtime.arrays import Bools, Int32s, Int64s, Integers
from guiapp.runtime.errors import CoterieError


@dataclass(frozen=True, eq=False)
class Problem:
    objective: Objective
    seed: int = 0
    start: Int32s | None = None
    """A membership to resume from."""
    pins: Int32s | None = None
    """For each node, −1 or a group. One group stays together, and different groups stay apart."""
    reserved: Collection[int] = ()
    """With `start`: numbers that a new community must not take."""

    @property
    def network(self) -> ScoredNetwork:
        return self.objective.searched_network

    def check(self) -> None:
        self.objective.require_defined()
        if self.seed < 0:
            raise CoterieError(f"The seed must be a whole number from 0 up, not {self.seed}.")
        count = self.network.node_count
        for name, values, lowest in (("starting partition", self.start, 0), ("pins", self.pins, -1)):
            if values is not None and (len(values) != count or values.min() < lowest):
                raise CoterieError(
                    f"The {name} must give each of the {count:,} nodes a number from {lowest} up."
                )

    @cached_property
    def pinned(self) -> Bools | None:
        """None unless some node is pinned."""
        return None if self.pins is None or self.pins.max() < 0 else self.pins >= 0

    @cached_property
    def taken(self) -> Int64s:
        """The numbers that no new community may have."""
        if self.start is None:
            return np.empty(0, np.int64)
        return np.append(np.flatnonzero(np.bincount(self.start)), np.fromiter(self.reserved, np.int64))

    @cached_property
    def first_numbers(self) -> Int32s:
        """Where a run begins: at `start`, or with every node alone, but always with the pins obeyed."""
        numbers = np.array(np.arange(self.network.node_count) if self.start is None else self.start, np.int32)
        if self.pins is not None and (pinned := self.pinned) is not None:
            groups = np.unique(self.pins[pinned], return_inverse=True)[1].astype(np.int32)
            numbers[pinned] = match_by_overlap(numbers[pinned], groups, self.taken.tolist())[groups]
        return numbers

    def pieces(self, membership: Int32s, threads: int = 1) -> tuple[Int32s, int]:
        """The connected pieces of each community and their count. Pieces that share a pin group are one.

        Under an objective whose communities need not be connected, each community is one piece.
        """
        if not self.objective.keeps_connected:
            used = np.bincount(membership) > 0
            return (np.cumsum(used, dtype=np.int32) - 1)[membership], int(used.sum())
        pieces, count = connected_pieces(self.network.adjacency, membership, threads)
        if self.pinned is None:
            return pieces, count
        held = pieces[self.pinned]
        joined = np.arange(count)
        joined[held] = count + membership[self.pinned]
        kept, joined = np.unique(joined, return_inverse=True)
        return joined.astype(np.int32)[pieces], len(kept)

    @cached_property
    def coarsest(self) -> Int32s | None:
        """One community, in its `pieces`, if the pins allow it and a search could miss that it is best.

        A sum over pairs that is best as one community always has two that gain by merging. Other scores may
        get worse all the way there.
        """
        pin_groups = 0 if self.pins is None else len(np.unique(self.pins[self.pins >= 0]))
        if self.objective.kind.sums_over_pairs or pin_groups > 1:
            return None
        return self.pieces(np.zeros(self.network.node_count, np.int32))[0]

    def numbered(self, membership: Integers) -> Int32s:
        """A result that has no trace, numbered by its overlap with the start, or else by falling size."""
        by_size = numbered_by_size(membership)
        if self.start is None:
            return by_size
        return match_by_overlap(self.first_numbers, by_size, self.taken.tolist()).astype(np.int32)[by_size]

    def solution(self, labels: Integers) -> Solution:
        """From any numbers from 0 up for the communities, by a method that records no moves."""
        membership = self.numbered(labels)
        return Solution(membership, self.objective.score_membership(membership))


@dataclass(frozen=True)
class Budget:
    """What a method may spend."""

    effort: float = 1.0
    time_limit: float | None = None
    """In seconds."""
    threaded: bool = True
    """False for a run inside a task of `on_all_cores`. The result is the same either way."""


@dataclass(frozen=True, eq=False)
class Solution:
    membership: Int32s
    score: float
    trace: Trace | None = None
    """Every move, from Louvain and Leiden."""
    proved: bool = False
    bound: float | None = None
    """From Exact: no partition that obeys the pins has a better score."""
    hierarchy: Hierarchy = FLAT
    is_adjusted: bool = False
    """Whether the method's own result was changed, to meet a constraint on sizes."""
    notes: tuple[str, ...] = ()
    """Where that constraint could not be met, and what it forced."""

    @classmethod
    def at_end_of(cls, trace: Trace) -> Solution:
        return cls(trace.membership_at(len(trace)), trace.final_score, trace)


def numbered_by_size(membership: Integers) -> Int32s:
    """From 0 by falling size."""
    by_size = np.argsort(-np.bincount(membership), kind="stable")
    rank = np.empty(len(by_size), np.int32)
    rank[by_size] = np.arange(len(by_size))
    return rank[membership]
