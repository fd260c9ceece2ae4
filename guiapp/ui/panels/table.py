"""A table whose rows are communities: a colour, a name and some figures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from guiapp.drawing.theme import qcolour
from guiapp.pictures.encoded import community_shape
from guiapp.runtime.arrays import Int64s
from guiapp.session.document_view import DocumentView
from guiapp.ui.look import swatch
from guiapp.ui.panels.community_tree import CommunityTree
from guiapp.ui.tables.cells import LEFT, RIGHT, Index, Role, fitted_to_cell, set_up_rows
from guiapp.ui.text_size import keep_scaled, scaled, scaled_font
from guiapp.ui.widgets import plain_tooltip

ROW_HEIGHT = 25
LONG_TAIL_ROW = -1
"""In place of a community: the row that stands for the tiny ones."""
_SHORT_NAME = Role.UserRole
_INDENTS, _IS_OPEN = _SHORT_NAME + 1, _SHORT_NAME + 2
_ROOT = QModelIndex()
_MOST_ROWS_COMPARED = 60
_SWATCH_AND_MARGINS = 28
_PLAIN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _PLAIN | Qt.ItemFlag.ItemIsEditable


@dataclass(frozen=True)
class CommunityColumn:
    title: str
    text: Callable[[int], str]
    """The cell for a community number."""
    colour: Callable[[int], int] | None = None


class CommunityModel(QAbstractTableModel):
    """Cells are made only for the rows in view, so a hundred thousand communities cost no more than ten."""

    def __init__(self, document: DocumentView, parent: QObject, *, editable: bool) -> None:
        super().__init__(parent)
        self._document, self._editable = document, editable
        self.communities: Int64s = np.empty(0, np.int64)
        self._columns: Sequence[CommunityColumn] = ()
        self._lit: int | None = None
        self._drawn: dict[int, list[dict[int, Any]]] = {}
        self.styles = document.shown_styles
        self.tree: CommunityTree | None = None
        """Present while some rows are parts of others."""
        self.fold_text = ""
        self.fold_colour: Callable[[], int] = lambda: 0
        for signal in (document.selection_changed, document.emphasis_changed):
            signal.connect(self._follow_greys)

    def _follow_greys(self) -> None:
        if not np.array_equal(self._document.shown_styles.greys, self.styles.greys):
            self.styles, self._drawn = self._document.shown_styles, {}
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, 0))

    def show(self, communities: Int64s, columns: Sequence[CommunityColumn], lit: int | None) -> None:
        """The first column is the name. `lit` is the community to tint."""
        self.styles = self._document.shown_styles
        old, same_rows = self._columns, np.array_equal(communities, self.communities)
        if not (same_rows and len(columns) == len(old)):
            self.beginResetModel()
            self.communities, self._columns, self._lit, self._drawn = communities, columns, lit, {}
            self.endResetModel()
            return
        # A drag changes two or three rows, and painting the others again would cost most of a frame.
        self._columns, self._lit = columns, lit
        drawn, self._drawn = self._drawn, {}
        for row, before in drawn.items():
            if len(drawn) > _MOST_ROWS_COMPARED or self._row(row) != before:
                self.dataChanged.emit(self.index(row, 0), self.index(row, len(columns) - 1))
        if [each.title for each in columns] != [each.title for each in old]:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(columns) - 1)

    def light(self, lit: int | None) -> None:
        """Tint another community, when nothing else has changed."""
        changed, self._lit = (self._lit, lit), lit
        for row in [each for each in self._drawn if self.communities[each] in changed]:
            del self._drawn[row]
            self.dataChanged.emit(self.index(row, 0), self.index(row, len(self._columns) - 1))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.communities)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == Role.TextAlignmentRole:
            return RIGHT if section else LEFT
        return self._columns[section].title if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        return self._row(index.row())[index.column()].get(role)

    def _row(self, row: int) -> list[dict[int, Any]]:
        """Each cell's data, by role."""
        if row not in self._drawn:
            community = int(self.communities[row])
            self._drawn[row] = self._fold_cells() if community == LONG_TAIL_ROW else self._cells(community)
        return self._drawn[row]

    def _cells(self, community: int) -> list[dict[int, Any]]:
        colour, cells = self.styles.colour(community), []
        for column in self._columns:
            cell: dict[int, Any] = {Role.DisplayRole: column.text(community), Role.TextAlignmentRole: RIGHT}
            if community == self._lit:
                cell[Role.BackgroundRole] = qcolour(colour, 0.2)
            if column.colour is not None:
                cell[Role.ForegroundRole] = qcolour(column.colour(community))
            cells.append(cell)
        name, styles = cells[0][Role.DisplayRole], self.styles
        cells[0] |= {
            Role.EditRole: name,
            _SHORT_NAME: styles.short_name(community) if name == styles.name(community) else name,
            Role.TextAlignmentRole: LEFT,
            Role.DecorationRole: swatch(
                colour, min(community, 9), community_shape(self._document.state, community)
            ),
            Role.ToolTipRole: plain_tooltip(name),
        }
        if (tree := self.tree) is not None:
            cells[0][_INDENTS] = tree.hierarchy.depth_of(community) + 1
            cells[0][_IS_OPEN] = tree.is_open(community) if tree.has_parts(community) else None
        return cells

    def _fold_cells(self) -> list[dict[int, Any]]:
        first: dict[int, Any] = {
            Role.DisplayRole: self.fold_text,
            Role.ForegroundRole: qcolour(self.fold_colour()),
            Role.FontRole: scaled_font(12),
        }
        return [first, *({} for _ in self._columns[1:])]

    def flags(self, index: Index) -> Qt.ItemFlag:
        if index.isValid() and self.communities[index.row()] == LONG_TAIL_ROW:
            return Qt.ItemFlag.ItemIsEnabled
        return _EDITABLE if self._editable and index.column() == 0 else _PLAIN

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self._document.rename(int(self.communities[index.row()]), str(value))
        return True


def _indent(index: Index, view: QWidget) -> int:
    return int(index.sibling(index.row(), 0).data(_INDENTS) or 0) * view.fontMetrics().height()


class _NamePainter(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if indent := _indent(index, option.widget):
            margin = QStyleOptionViewItem(option)
            margin.state &= ~QStyle.StateFlag.State_HasFocus
            margin.rect.setWidth(indent)
            option.widget.style().drawControl(
                QStyle.ControlElement.CE_ItemViewItem, margin, painter, option.widget
            )
            if (is_open := index.data(_IS_OPEN)) is not None:
                _paint_chevron(painter, margin, is_open)
            option = QStyleOptionViewItem(option)
            option.rect.adjust(indent, 0, 0, 0)
        super().paint(painter, option, index)

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        option = QStyleOptionViewItem(option)
        option.rect.adjust(_indent(index, option.widget), 0, 0, 0)
        super().updateEditorGeometry(editor, option, index)

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        short, room = (
            index.data(_SHORT_NAME) or option.text,
            option.rect.width() - scaled(_SWATCH_AND_MARGINS),
        )
        option.text = fitted_to_cell(option.text, short, option.fontMetrics, room)


def _paint_chevron(painter: QPainter, margin: QStyleOptionViewItem, is_open: bool) -> None:
    line = margin.fontMetrics.height()
    centre, arm = QPointF(margin.rect.right() - 0.4 * line, margin.rect.center().y() + 1), line / 9
    corners = ((-2, -1), (0, 1), (2, -1)) if is_open else ((-1, -2), (1, 0), (-1, 2))
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(margin.palette.text(), 1.4, c=Qt.PenCapStyle.RoundCap))
    painter.drawPolyline([centre + QPointF(*each) * arm for each in corners])
    painter.restore()


class CommunityTable(QTableView):
    def __init__(self, document: DocumentView, name: str, *, editable: bool) -> None:
        super().__init__()
        self.rows = CommunityModel(document, self, editable=editable)
        self.setModel(self.rows)
        self.setItemDelegateForColumn(0, _NamePainter(self))
        self.setAccessibleName(name)
        set_up_rows(self, ROW_HEIGHT)
        keep_scaled(self, iconSize=QSize(16, 16))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def indent_of(self, index: QModelIndex) -> int:
        return _indent(index, self)

    def keyboardSearch(self, search: str) -> None:
        """Qt would read every row."""

    def show_rows(
        self, communities: Int64s, columns: Sequence[CommunityColumn], widths: Sequence[int], lit: int | None
    ) -> None:
        """`widths` are for the figures. The name takes the rest."""
        self.rows.show(communities, columns, lit)
        if self.horizontalHeader().sectionResizeMode(0) != QHeaderView.ResizeMode.Stretch:
            self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for section, width in enumerate(widths, 1):
            self.setColumnWidth(section, width)

    def community_on_screen(self, point: QPoint) -> int | None:
        local = self.viewport().mapFromGlobal(point)
        row = self.rowAt(local.y()) if self.isVisible() and self.viewport().rect().contains(local) else -1
        community = LONG_TAIL_ROW if row < 0 else int(self.rows.communities[row])
        # The change of score depends on which of a parent's parts the nodes would join.
        is_parent = self.rows.tree is not None and self.rows.tree.has_parts(community)
        return None if community == LONG_TAIL_ROW or is_parent else community
