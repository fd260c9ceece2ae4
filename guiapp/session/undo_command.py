"""The undo command."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QUndoCommand

from guiapp.drawing.sizes import Sizes
from guiapp.graph.remapping import Remapping
from guiapp.graph.slices import Slices
from guiapp.model.state import State
from guiapp.runtime.arrays import Float64s, Int64s
lazy from guiapp.model.state_difference import StateDifference


class Placement(NamedTuple):
    """Positions for some nodes. A new layout places all of them, and brings its own sizes."""

    nodes: Int64s | slice
    points: Float64s
    sizes: Sizes | None = None
    is_settled: bool = True
    """For all the nodes: False if these are a frame of a layout, and not its end."""
    is_drop: bool = False
    """For some nodes: True if they are to go back when they leave the community that they are in."""
    carried: Remapping | None = None
    """For all the nodes of an edited graph: which of the former ones they are."""

    def shared_by_copies(self, slices: Slices) -> Placement:
        """A node has one place in all slices, so it cannot follow its community as a dropped node would."""
        if isinstance(copies := self.nodes, slice):
            return self
        twins, places = slices.with_twins(copies), np.empty((slices.node_count, 2))
        places[slices.node_of_copy[copies]] = self.points
        return Placement(twins, places[slices.node_of_copy[twins]])


class UndoCommand(QUndoCommand):
    """One gesture or one run. States share nearly all their parts, so keeping two costs little.

    Once the graph has been edited they would keep its old versions, so then they give way to differences.
    """

    def __init__(
        self,
        text: str,
        restore: Callable[[State, int, Placement | None], Placement | None],
        before: tuple[State, int],
        after: tuple[State, int],
        placement: Placement | None,
        merge_key: Hashable | None,
    ) -> None:
        """`restore` takes a state, a timeline position and a placement, and returns the former places.

        Successive commands with the same `merge_key` become one.
        """
        # A menu reads "&" as a shortcut marker.
        super().__init__(text.replace("&", "&&"))
        self._restore = restore
        self.before: tuple[State | StateDifference, int] = before
        self.after: tuple[State | StateDifference, int] = after
        self.ready: State | None = None
        """The state to which it goes next, if a worker has made that of the difference."""
        self._placement, self._merge_key = placement, merge_key

    @property
    def states(self) -> tuple[State, State] | None:
        """Before and after, while it keeps them whole."""
        before, after = self.before[0], self.after[0]
        return (before, after) if isinstance(before, State) and isinstance(after, State) else None

    def keep_only(
        self, before: StateDifference, after: StateDifference, present: Callable[[], State]
    ) -> None:
        """Each is made from the other, which is the `present` state whenever it is wanted."""
        self.before, self.after = (before, self.before[1]), (after, self.after[1])
        self._present, self._merge_key = present, None

    def redo(self) -> None:
        self._go_to(self._whole(self.after[0]), self.after[1])

    def undo(self) -> None:
        self._go_to(self._whole(self.before[0]), self.before[1])

    def id(self) -> int:
        return -1 if self._merge_key is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        assert isinstance(other, UndoCommand)
        if other._merge_key != self._merge_key:
            return False
        self.after = other.after
        return True

    def _whole(self, kept: State | StateDifference) -> State:
        ready, self.ready = self.ready, None
        return ready or (kept if isinstance(kept, State) else kept.applied_to(self._present()))

    def _go_to(self, state: State, cursor: int) -> None:
        self._placement = self._restore(state, cursor, self._placement)
