"""What an objective hands to local moving: its compiled loops, and what they must know of each node."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, Self

from guiapp.runtime.arrays import Float64s, UInt32s


class Slots(NamedTuple):
    """The edges between the aggregate nodes of one level, in compressed sparse rows, without self-loops."""

    offsets: UInt32s
    neighbours: UInt32s
    weights: Float64s
    """Empty when every weight is 1."""


class Loops(NamedTuple):
    """Each takes the arguments that `LocalMoving` gives it, and then those from `LevelKernel.tables`.

    They give gains, for which higher is better, whichever way the score runs.
    """

    move_nodes: Callable[..., tuple[int, int, int, int]]
    refine_communities: Callable[..., None]
    score_moves: Callable[..., None]


class LevelKernel(ABC):
    """Immutable, and for the aggregate nodes of one level."""

    loops: ClassVar[Loops]
    refines_communities_apart: ClassVar[bool] = False
    """Whether no gain depends on a third community, so that refinement can take them in any order."""

    @abstractmethod
    def collapsed(self, groups: UInt32s, count: int) -> Self:
        """For the next level, which has an aggregate node for each of `count` groups."""

    @abstractmethod
    def tables(self, slots: Slots, communities: UInt32s, rows: int) -> tuple[Any, ...]:
        """The last arguments of each loop, with fresh totals that have room for `rows` communities."""
