"""The undo command."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from PySide6.QtGui import QUndoCommand

from guiapp.drawing.sizes import Sizes
from guiapp.model.state import State
from guiapp.runtime.arrays import Float64s, Int64s


class Placement(NamedTuple):
    """Positions for some nodes. A new layout places all of them, and brings its own sizes."""

    nodes: Int64s | slice
    points: Float64s
    sizes: Sizes | None = None
    is_settled: bool = True
    """For all the nodes: False if these are a frame of a layout, and not its end."""
    is_drop: bool = False
    """For some nodes: True if they are to go back when they leave the community that they are in."""


class UndoCommand(QUndoCommand):
    """One gesture or one run. States share nearly all their parts, so keeping two costs little."""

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
        self._restore, self._before, self._after = restore, before, after
        self._placement, self._merge_key = placement, merge_key

    def redo(self) -> None:
        self._placement = self._restore(*self._after, self._placement)

    def undo(self) -> None:
        self._placement = self._restore(*self._before, self._placement)

    def id(self) -> int:
        return -1 if self._merge_key is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        assert isinstance(other, UndoCommand)
        if other._merge_key != self._merge_key:
            return False
        self._after = other._after
        return True
