"""The open document: the only mutable state. It changes on the GUI thread, through the undo stack."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from guiapp.communities.trace import unused_numbers
from guiapp.document.change import Change, Placement
from guiapp.document.history import Edit
from guiapp.document.opening import Opening
from guiapp.document.phrases import describe_nodes
from guiapp.document.state import State
from guiapp.drawing.scene import Scene, no_nodes
from guiapp.drawing.theme import Theme
from guiapp.graph.graph import Graph
from guiapp.graph.partition import Move, Partition
from guiapp.runtime.arrays import Int64s, Integers


class Document(QObject):
    opened = Signal()
    """Another graph took the place of the old one. The other signals follow."""
    state_changed = Signal()
    partition_changed = Signal()
    """The partition on show, its Q or its styles changed, by a command or by the timeline."""
    positions_changed = Signal()
    selection_changed = Signal()
    undo_changed = Signal()
    """Use this, not the stack's own signals, which also fire while it is being destroyed."""
    about_to_restore = Signal(object)
    """A command is about to be done or undone. Carries its placement, if it has one."""

    def __init__(self, opening: Opening, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.undo_stack = QUndoStack(self)
        self.undo_stack.indexChanged.connect(self.undo_changed)
        self.undo_stack.cleanChanged.connect(self.undo_changed)
        self._known: Partition | None = None
        self.open(opening)

    def open(self, opening: Opening) -> None:
        self.state = opening.snapshot.state
        self.cursor = opening.snapshot.cursor
        """The timeline position on show."""
        self.partition = opening.snapshot.partition
        self.positions, self.sizes = opening.positions, opening.sizes
        self.is_placed = opening.snapshot.positions is not None
        """False until the first layout has given the nodes real places."""
        self.selection = no_nodes()
        self.undo_stack.clear()
        self.opened.emit()
        for signal in (
            self.state_changed,
            self.partition_changed,
            self.positions_changed,
            self.selection_changed,
        ):
            signal.emit()

    @property
    def graph(self) -> Graph:
        return self.state.graph

    @property
    def resolution(self) -> float:
        return self.state.scoring.resolution

    @property
    def modularity(self) -> float | None:
        return self.partition.modularity(self.resolution)

    def scene(self, theme: Theme) -> Scene:
        return Scene(
            self.graph,
            self.partition,
            self.positions,
            self.sizes,
            self.state.styles,
            theme,
            selected=self.selection,
        )

    def unused_community(self) -> int:
        """The number for a new community, which brings no name or colour chosen for another."""
        styles = self.state.styles
        styled = np.array([*styles.names, *styles.colours], np.int64)
        return int(unused_numbers(np.append(self.partition.communities, styled), 1)[0])

    # Looking changes nothing that undo restores.

    def select(self, nodes: Integers) -> None:
        nodes = np.unique(nodes).astype(np.int64)
        if not np.array_equal(nodes, self.selection):
            self.selection = nodes
            self.selection_changed.emit()

    def seek(self, position: int) -> None:
        position = min(max(position, 0), self.state.history.end)
        if position != self.cursor:
            self.cursor = position
            self.partition = Partition.of(self.state.network, self.state.history.membership_at(position))
            self.partition_changed.emit()

    def place(self, placement: Placement) -> Placement:
        """Put nodes in new places, and return where they were. A running layout calls this for each frame."""
        nodes = placement.nodes
        replaced = Placement(nodes, self.positions[nodes], placement.sizes and self.sizes)
        # Workers may be drawing from the old array.
        if isinstance(nodes, slice):
            self.positions, self.is_placed = placement.points, True
        else:
            self.positions = self.positions.copy()
            self.positions[nodes] = placement.points
        self.sizes = placement.sizes or self.sizes
        self.positions_changed.emit()
        return replaced

    # Each of these is one undo step.

    def commit(
        self,
        text: str,
        state: State,
        *,
        placement: Placement | None = None,
        cursor: int | None = None,
        merges: bool = False,
    ) -> None:
        before, after = (self.state, self.cursor), (state, state.history.end if cursor is None else cursor)
        self.undo_stack.push(Change(text, self._restore, before, after, placement, merges))

    def assign(
        self, nodes: Int64s, community: int, placement: Placement | None = None, text: str = ""
    ) -> None:
        """Move nodes into a community and, if a placement is given, to new places."""
        leaving = nodes[self.partition.membership[nodes] != community]
        if len(leaving) == 0:
            return
        text = text or f"Move {describe_nodes(self.graph, nodes)} to {self.state.styles.name(community)}"
        moved = self._known = Move(self.partition, leaving, community + 1).to(community)
        edit = Edit(leaving, community, text, {moved.network: moved.terms})
        self.commit(
            text,
            replace(self.state, history=self.state.history.edited(self.cursor, edit)),
            placement=placement,
        )

    def move(self, placement: Placement) -> None:
        """Change some nodes' places and nothing else."""
        assert not isinstance(placement.nodes, slice)
        self.commit(f"Move {describe_nodes(self.graph, placement.nodes)}", self.state, placement=placement)

    def merge(self, communities: list[int], into: int) -> None:
        styles, others = self.state.styles, [each for each in communities if each != into]
        what = styles.name(others[0]) if len(others) == 1 else f"{len(others)} communities"
        nodes = np.flatnonzero(np.isin(self.partition.membership, others))
        self.assign(nodes, into, text=f"Merge {what} into {styles.name(into)}")

    def rename(self, community: int, name: str) -> None:
        styles = self.state.styles
        renamed = styles.renamed(community, name.strip())
        if renamed.name(community) != styles.name(community):
            self.commit(f"Rename {styles.name(community)}", replace(self.state, styles=renamed))

    def recolour(self, community: int, colour: int) -> None:
        styles = self.state.styles
        if colour != styles.colour(community):
            recoloured = styles.recoloured(community, colour)
            self.commit(f"Recolour {styles.name(community)}", replace(self.state, styles=recoloured))

    def _restore(self, state: State, cursor: int, placement: Placement | None) -> Placement | None:
        self.about_to_restore.emit(placement)
        old, self.state = self.state, state
        known, self._known = self._known, None
        if state.history is not old.history:
            self.cursor = cursor
        if state.history is not old.history or state.network is not self.partition.network:
            self.partition = known or Partition.of(state.network, state.history.membership_at(self.cursor))
        replaced = placement and self.place(placement)
        self.state_changed.emit()
        self.partition_changed.emit()
        return replaced
