"""A table's rows as Qt sees them, and how a cell is painted."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QRect, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from guiapp.drawing.theme import qcolour
from guiapp.model.tables.tables import DataTable, TableColumn, View
from guiapp.runtime.arrays import Bools, Int64s
from guiapp.runtime.text import one_line
from guiapp.ui.look import Look, swatch
from guiapp.ui.tables.cells import LEFT, RIGHT, Index, Role, fitted_to_cell, sorted_title
from guiapp.ui.widgets import plain_tooltip

PADDING, SWATCH_ROOM = 6, 18
_LONGEST_CELL, _LONGEST_TIP = 120, 600
_ROOT = QModelIndex()


class TableModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.table: DataTable | None = None
        self.view = View()
        self.columns: list[TableColumn] = []
        self.items: Int64s = np.empty(0, np.int64)
        self.chosen: Bools = np.empty(0, bool)
        """By item. Qt's own selection would need a range for each scattered row."""

    def show(self, table: DataTable | None, view: View, items: Int64s) -> None:
        columns = [] if table is None else list(table.columns)
        same_shape = (len(items), len(columns)) == (len(self.items), len(self.columns))
        if not same_shape:
            self.beginResetModel()
        self.table, self.view, self.columns, self.items = table, view, columns, items
        self.chosen = np.zeros(0 if table is None else table.count, bool)
        if not same_shape:
            self.endResetModel()
        elif columns:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(columns) - 1)

    def text(self, row: int, column: int, longest: int = _LONGEST_CELL) -> str:
        return one_line(self.columns[column].text(int(self.items[row])), longest)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == Role.DisplayRole:
            title = one_line(column.title, 40)
            return sorted_title(title, self.view.falling) if column.key == self.view.sorted_by else title
        if role == Role.TextAlignmentRole:
            return RIGHT if column.is_numeric else LEFT
        return plain_tooltip(column.meaning or column.title) if role == Role.ToolTipRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.ToolTipRole and not self.columns[index.column()].is_numeric:
            return plain_tooltip(self.text(index.row(), index.column(), _LONGEST_TIP))
        return self.text(index.row(), index.column()) if role == Role.DisplayRole else None


class CellPainter(QStyledItemDelegate):
    """One call into Python for each cell, where Qt's own delegate would make seven."""

    def __init__(self, rows: TableModel, look: Look) -> None:
        super().__init__(rows)
        self._rows, self._look = rows, look

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rows, theme, area = self._rows, self._look.theme, option.rect
        column, item = rows.columns[index.column()], int(rows.items[index.row()])
        if rows.chosen[item]:
            painter.fillRect(area, qcolour(theme.accent, 0.18))
        elif index.row() % 2:
            painter.fillRect(area, qcolour(theme.band, 0.5))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(QRect(area.left(), area.bottom(), area.width(), 1), qcolour(theme.accent))
        area = area.adjusted(PADDING, 0, -PADDING, 0)
        if column.colour is not None:
            swatch(column.colour(item)).paint(painter, area.left(), area.center().y() - 6, 14, 14)
            area.setLeft(area.left() + SWATCH_ROOM)
        text = rows.text(index.row(), index.column())
        short = text if column.short_text is None else one_line(column.short_text(item), _LONGEST_CELL)
        painter.setPen(qcolour(theme.text))
        painter.drawText(
            area,
            RIGHT if column.is_numeric else LEFT,
            fitted_to_cell(text, short, option.fontMetrics, area.width()),
        )
