"""The selected edges. Either nodes are selected or edges are, so Delete is never in doubt."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from guiapp.graph.graph import no_nodes
from guiapp.graph.remapping import ABSENT, Remapping
from guiapp.runtime.arrays import Int64s, Integers
from guiapp.session.document import Document
lazy from guiapp.graph.editing.row_places import places_of, repeats_of
lazy from guiapp.model.chosen_edges import ChosenEdges


class EdgeSelection(QObject):
    selection_changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        shown = self._document = document.on_show
        self.rows = shown.graph.rows
        self.selection = no_nodes()
        """Rising indices into `rows`, which are those of the graph or slice on show."""
        document.opened.connect(self.clear)
        document.graph_edited.connect(self._carry)
        shown.nodes_changed.connect(self._follow_nodes)
        shown.state_changed.connect(self._carry)
        document.selection_changed.connect(self._give_way)

    @property
    def chosen(self) -> ChosenEdges | None:
        return ChosenEdges(self._document.state, self.selection) if len(self.selection) else None

    def select(self, rows: Integers) -> None:
        chosen = np.zeros(len(self.rows.ends), bool)
        chosen[rows] = True
        if len(rows):
            self._document.select(no_nodes())
        self._set(np.flatnonzero(chosen))

    def clear(self) -> None:
        self._set(no_nodes())

    def _set(self, rows: Int64s) -> None:
        if not np.array_equal(rows, self.selection):
            self.selection = rows
            self.selection_changed.emit()

    def _give_way(self) -> None:
        if len(self._document.selection):
            self.clear()

    def _follow_nodes(self) -> None:
        if self.rows is not self._document.graph.rows:
            self.rows = self._document.graph.rows
            self.clear()

    def _carry(self, nodes: Remapping | None = None) -> None:
        old, self.rows = self.rows, self._document.graph.rows
        if old is not self.rows and len(self.selection):
            ends, repeats = old.ends[self.selection], repeats_of(old, self.selection)
            ends = ends if nodes is None else nodes.inverse.old_of_new[ends].astype(np.int32)
            stay = (ends != ABSENT).all(axis=1)
            self._set(np.unique(places_of(self.rows.ends, ends[stay], repeats[stay])))
