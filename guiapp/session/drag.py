"""Nodes in the user's hand: what each drop would do to the score, before anything has changed."""

from PySide6.QtCore import QObject, QTimer, Signal

from guiapp.graph.graph import no_nodes
from guiapp.graph.partition import Partition
from guiapp.model.move_gains import MoveGains
from guiapp.runtime.arrays import Float64s, Int64s
from guiapp.session import by_hand
from guiapp.session.document import Document
from guiapp.session.undo_command import Placement


class Drag(QObject):
    """While a drag is on, `move_gains` is set and other changes to the picture wait for `ended`."""

    changed = Signal()
    ended = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.move_gains: MoveGains | None = None
        self.target: int | None = None
        """The community that a drop here would move the nodes to. None if they would only change place."""
        self.held = no_nodes()
        """The nodes at the pointer. In a sliced graph, the move may take their later copies too."""
        self._preview: Partition | None = None
        self._slice = 0
        document.slice_changed.connect(self._follow_slice)
        # A change from elsewhere, such as undo, makes the gains stale.
        for signal in (document.about_to_restore, document.partition_changed):
            signal.connect(self._interrupt)

    @property
    def is_on(self) -> bool:
        return self.move_gains is not None

    @property
    def partition(self) -> Partition:
        """The partition as a drop here would leave it."""
        return self._preview or self._document.partition

    @property
    def partition_on_show(self) -> Partition:
        """Of the slice, if there are any."""
        return self._document.on_show.part_of(self.partition)

    def begin(self, nodes: Int64s) -> None:
        self.held, self._slice = nodes, self._document.slice_index
        self.move_gains = self._document.move_gains(self._document.with_later_copies(nodes))
        self.changed.emit()

    def aim(self, community: int | None) -> None:
        if self.move_gains is None:
            return
        target = None if community == self.move_gains.move.home else community
        if target != self.target:
            self.target = target
            self._preview = None if target is None else self.move_gains.move.to(target)
            self.changed.emit()

    def drop(self, offset: Float64s | None, *, for_good: bool = False) -> None:
        """`offset` is how far the nodes, or each, were carried, or None if they return to their places.

        With `for_good`, they stay there whatever community they come to be in.
        """
        move_gains, target, document = self.move_gains, self.target, self._document
        if move_gains is None:
            return
        self.move_gains = self.target = self._preview = None
        nodes = move_gains.nodes
        placement = (
            None
            if offset is None
            else Placement(self.held, document.positions[self.held] + offset, is_drop=not for_good)
        )
        if target is not None:
            home = move_gains.move.home
            if (
                placement is None
                and home is not None
                and len(nodes) > 1
                and move_gains.move.others_in(home) == 0
            ):
                by_hand.merge(document, [home], target)
            else:
                by_hand.assign(document, nodes, target, placement)
        elif placement is not None:
            by_hand.move(document, placement)
        self.changed.emit()
        self.ended.emit()

    def cancel(self) -> None:
        self.target = None
        self.drop(None)

    def _follow_slice(self) -> None:
        if self.is_on and self._slice == self._document.slice_index:  # it is to reach other slices
            target, self.target, self._preview = self.target, None, None
            self.begin(self.held)
            self.aim(target)
        else:
            self._interrupt()

    def _interrupt(self) -> None:
        if self.is_on:
            self.move_gains = self.target = self._preview = None
            self.changed.emit()
            # What waited for the drag may push a command, which must not happen inside another.
            QTimer.singleShot(0, self, self._end_if_idle)

    def _end_if_idle(self) -> None:
        if not self.is_on:
            self.ended.emit()
