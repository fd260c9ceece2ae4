"""A table whose rows are communities: a colour, a name and some figures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, QPoint, QSize, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from guiapp.document.document import Document
from guiapp.drawing.theme import qcolour
from guiapp.runtime.arrays import Int64s
from guiapp.ui.look import swatch
from guiapp.ui.widgets import plain_tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROW_HEIGHT = 29
_ROOT = QModelIndex()
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Column:
    title: str
    text: Callable[[int], str]
    """The cell for a community number."""
    colour: Callable[[int], int] | None = None


class CommunityModel(QAbstractTableModel):
    """Cells are made only for the rows in view, so a hundred thousand communities cost no more than ten."""

    def __init__(self, document: Document, parent: QObject, *, editable: bool) -> None:
        super().__init__(parent)
        self._document, self._editable = document, editable
        self.communities: Int64s = np.empty(0, np.int64)
        self._columns: Sequence[Column] = ()
        self._lit: int | None = None

    def show(self, communities: Int64s, columns: Sequence[Column], lit: int | None) -> None:
        """The first column is the name. `lit` is the community to tint."""
        same_rows = len(columns) == len(self._columns) and np.array_equal(communities, self.communities)
        if not same_rows:
            self.beginResetModel()
        self.communities, self._columns, self._lit = communities, columns, lit
        if not same_rows:
            self.endResetModel()
        elif len(communities):
            self.dataChanged.emit(self.index(0, 0), self.index(len(communities) - 1, len(columns) - 1))
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(columns) - 1)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.communities)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == Role.TextAlignmentRole:
            return _RIGHT if section else _LEFT
        return self._columns[section].title if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        community, column = int(self.communities[index.row()]), self._columns[index.column()]
        if role in (Role.DisplayRole, Role.EditRole):
            return column.text(community)
        if role == Role.TextAlignmentRole:
            return _RIGHT if index.column() else _LEFT
        if role == Role.DecorationRole and index.column() == 0:
            return swatch(self._document.styles.colour(community))
        if role == Role.BackgroundRole and community == self._lit:
            return qcolour(self._document.styles.colour(community), 0.2)
        if role == Role.ForegroundRole and column.colour is not None:
            return qcolour(column.colour(community))
        if role == Role.ToolTipRole and index.column() == 0:
            return plain_tooltip(column.text(community))
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if self._editable and index.column() == 0 else flags

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self._document.rename(int(self.communities[index.row()]), str(value))
        return True


class CommunityTable(QTableView):
    def __init__(self, document: Document, name: str, *, editable: bool) -> None:
        super().__init__()
        self.rows = CommunityModel(document, self, editable=editable)
        self.setModel(self.rows)
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setIconSize(QSize(16, 16))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setHighlightSections(False)

    def show_rows(
        self, communities: Int64s, columns: Sequence[Column], widths: Sequence[int], lit: int | None
    ) -> None:
        """`widths` are for the figures. The name takes the rest."""
        self.rows.show(communities, columns, lit)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for section, width in enumerate(widths, 1):
            self.setColumnWidth(section, width)

    def community_on_screen(self, point: QPoint) -> int | None:
        local = self.viewport().mapFromGlobal(point)
        row = self.rowAt(local.y()) if self.isVisible() and self.viewport().rect().contains(local) else -1
        return None if row < 0 else int(self.rows.communities[row])
