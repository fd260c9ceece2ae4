"""The record of a run. Playback is a cursor over it: position p is the state after p moves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from guiapp.runtime.arrays import Float64s, Int32s, Int64s, Integers, UInt32s


class Moves(NamedTuple):
    """Consecutive moves of one level, and the change of score that each made."""

    aggregates: UInt32s
    sources: UInt32s
    targets: UInt32s
    gains: Float64s

    @classmethod
    def room_for(cls, count: int) -> Moves:
        word = np.uint32
        return cls(np.empty(count, word), np.empty(count, word), np.empty(count, word), np.empty(count))

    @classmethod
    def joined(cls, batches: Sequence[Moves]) -> Moves:
        return cls(*map(np.concatenate, zip(*batches, strict=True)))

    def first(self, count: int) -> Moves:
        return Moves(self.aggregates[:count], self.sources[:count], self.targets[:count], self.gains[:count])


@dataclass(frozen=True, eq=False)
class Level:
    aggregate_of_node: UInt32s
    start: UInt32s
    """Each aggregate node's community before the first move, as an index into `numbers`."""
    numbers: Int32s
    """The community numbers that users see. A community keeps its number from level to level."""
    moves: Moves
    pass_ends: tuple[int, ...]
    """How many of the level's moves were made by the end of each pass."""
    splits: bool = False
    """True for the last step, in which the pieces of disconnected communities part."""
    order: UInt32s | None = None
    """The nodes that every pass visits, in turn. None where passes visit only the unsettled ones."""
    round: int = 1
    """Leiden's iteration. Each round starts again on the nodes themselves."""
    merges: bool = False
    """True for a last step in which all communities join, since one is better, though no two gain alone."""
    guided: bool = False
    """True where a guide, or pooling, chose the moves. Their changes are still those of the score."""

    def __len__(self) -> int:
        return len(self.moves.aggregates)


@dataclass(frozen=True)
class Step:
    """One move, in the user's terms. Levels and passes count from 1."""

    level: int
    pass_number: int
    nodes: Int64s
    source: int
    target: int
    gain: float
    splits: bool
    round: int = 1


@dataclass(frozen=True, eq=False)
class Trace:
    """`len(trace)` is the number of moves, so positions run from 0 to `len(trace)`."""

    levels: tuple[Level, ...]
    first_numbers: Int32s
    """Each node's community at position 0."""
    first_score: float

    def __len__(self) -> int:
        return int(self.level_bounds[-1])

    def __bool__(self) -> bool:
        return True

    @cached_property
    def level_bounds(self) -> Int64s:
        """The position at which each level starts, and the end."""
        return np.cumsum([0, *map(len, self.levels)])

    @cached_property
    def pass_bounds(self) -> Int64s:
        starts = zip(self.level_bounds, self.levels, strict=False)
        return np.array([0, *(start + end for start, level in starts for end in level.pass_ends)])

    @cached_property
    def scores(self) -> Float64s:
        """At every position."""
        return np.cumsum(np.concatenate([[self.first_score], *(level.moves.gains for level in self.levels)]))

    @property
    def final_score(self) -> float:
        """Without building the whole curve."""
        return self.first_score + sum(float(level.moves.gains.sum()) for level in self.levels)

    def membership_at(self, position: int) -> Int32s:
        if position == 0:
            return self.first_numbers.copy()
        index, made = self._locate(position)
        level = self.levels[index]
        communities = level.start.copy()
        # Where a node moved more than once, numpy keeps the last assignment.
        communities[level.moves.aggregates[:made]] = level.moves.targets[:made]
        return level.numbers.take(communities).take(level.aggregate_of_node)

    def step(self, position: int) -> Step:
        """The move that led to a position."""
        index, made = self._locate(position)
        level = self.levels[index]
        aggregate, source, target, gain = (column[made - 1] for column in level.moves)
        return Step(
            level=index + 1,
            pass_number=int(np.searchsorted(level.pass_ends, made)) + 1,
            nodes=np.flatnonzero(level.aggregate_of_node == aggregate),
            source=int(level.numbers[source]),
            target=int(level.numbers[target]),
            gain=float(gain),
            splits=level.splits,
            round=level.round,
        )

    def renumbered(self, survivors: Integers, numbers: Integers, reserved: Iterable[int] = ()) -> Trace:
        """Give the final communities new numbers from the start. The others take the lowest ones left."""
        in_use = [self.first_numbers, *(level.numbers for level in self.levels)]
        mapping = np.full(max(int(each.max(initial=-1)) for each in in_use) + 1, -1, np.int32)
        mapping[survivors] = numbers
        passing = mapping < 0
        taken = np.append(numbers, np.fromiter(reserved, int))
        mapping[passing] = unused_numbers(taken, int(np.count_nonzero(passing)))
        levels = tuple(replace(level, numbers=mapping.take(level.numbers)) for level in self.levels)
        return replace(self, levels=levels, first_numbers=mapping.take(self.first_numbers))

    def _locate(self, position: int) -> tuple[int, int]:
        """The level of the move that led to a position, and how many of that level's moves are made."""
        if not 0 < position <= len(self):
            raise IndexError(f"The trace has moves 1 to {len(self)}, not {position}.")
        index = int(np.searchsorted(self.level_bounds, position)) - 1
        return index, position - int(self.level_bounds[index])


def unused_numbers(taken: Integers, count: int) -> Int64s:
    """The lowest `count` community numbers that are not taken."""
    free = np.ones(len(taken) + count, bool)
    free[taken[taken < len(free)]] = False
    return np.flatnonzero(free)[:count]
