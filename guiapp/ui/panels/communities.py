"""The list of communities."""

import numpy as np
from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent

from guiapp.document.workspace import Workspace
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.text import format_q
from guiapp.ui.panels.table import Column, CommunityTable

_SWATCH_WIDTH = 24


class CommunityList(CommunityTable):
    """Choosing rows selects their nodes. A double click renames, or on the swatch recolours."""

    menu_requested = Signal(QPoint)
    recolour_requested = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.document, "Communities", editable=True)
        self._document, self._drag = workspace.document, workspace.drag
        self._sorted_by = 0
        self._is_syncing = False
        self._document.partition_changed.connect(self._refresh)
        self._drag.changed.connect(self._refresh)
        self._document.selection_changed.connect(self._follow_selection)
        self.selectionModel().selectionChanged.connect(self._select_members)
        header = self.horizontalHeader()
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        header.sectionClicked.connect(self._sort)
        header.setToolTip("Click a heading to sort by it")
        self._refresh()

    def rename(self, community: int) -> None:
        index = self.rows.index(int(np.flatnonzero(self.rows.communities == community)[0]), 0)
        self.scrollTo(index)
        self.edit(index)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_requested.emit(event.globalPos())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if index.isValid() and event.position().x() < _SWATCH_WIDTH:
            self.recolour_requested.emit()
        elif index.isValid():
            self.edit(index.siblingAtColumn(0))

    def _refresh(self) -> None:
        document, partition = self._document, self._drag.partition
        shares = partition.shares(document.resolution)

        def share(community: int) -> str:
            return format_q(None if document.modularity is None else shares[community : community + 1].sum())

        columns = (
            Column("Name", document.styles.name),
            Column("Nodes", lambda community: f"{partition.size_of(community):,}"),
            Column("Share of Q", share),
        )
        # Rows hold still under a drag, even if it would empty one.
        communities = self.rows.communities if self._drag.is_on else self._ordered()
        self.show_rows(communities, columns, (66, 80), self._drag.target)

    def _ordered(self) -> Int64s:
        partition = self._document.partition
        communities = partition.communities
        if self._sorted_by == 0:
            return communities
        values = partition.sizes if self._sorted_by == 1 else partition.shares(self._document.resolution)
        return communities[np.argsort(-values[communities], kind="stable")]

    def _sort(self, column: int) -> None:
        self._sorted_by = column
        self._refresh()

    def _select_members(self) -> None:
        if not self._is_syncing:
            spans = self.selectionModel().selection()
            rows = [
                np.arange(spans.at(each).top(), spans.at(each).bottom() + 1) for each in range(spans.count())
            ]
            chosen = self.rows.communities[np.concatenate([np.empty(0, int), *rows])]
            self._is_syncing = True
            self._document.select(np.flatnonzero(np.isin(self._document.partition.membership, chosen)))
            self._is_syncing = False

    def _follow_selection(self) -> None:
        if not self._is_syncing:
            self._is_syncing = True
            self.clearSelection()
            self._is_syncing = False
