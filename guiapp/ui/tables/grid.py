"""The rows of a table on screen. Their selection is the document's, of nodes or of edges."""

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QTableView

from guiapp.model.tables.tables import DataTable, View
from guiapp.runtime.arrays import Bools, Int64s
from guiapp.session.document_view import DocumentView
from guiapp.session.edge_selection import EdgeSelection
from guiapp.ui.look import Look
from guiapp.ui.tables.cells import set_up_rows
from guiapp.ui.tables.model import PADDING, SWATCH_ROOM, CellPainter, TableModel
from guiapp.ui.text_size import scaled

Key, Keys, Modifiers = Qt.Key, QKeySequence.StandardKey, Qt.KeyboardModifier
_ROW_HEIGHT, _ROWS_MEASURED, _SCROLL_BAR_ROOM = 26, 20, 12
_ROW_KEYS = (Key.Key_Up, Key.Key_Down, Key.Key_PageUp, Key.Key_PageDown, Key.Key_Home, Key.Key_End)
_ENTER_KEYS = (Key.Key_Return, Key.Key_Enter)


class TableGrid(QTableView):
    copy_requested = Signal()
    opened = Signal(int)
    """A double click or Enter. Carries the item."""
    edit_requested = Signal(int, int)
    """A double click or F2. Carries the row and the column."""

    def __init__(self, owner: DocumentView | EdgeSelection, look: Look, widest_text: int) -> None:
        super().__init__()
        self._owner, self._widest_text = owner, widest_text
        self.is_editable = False
        self.rows = TableModel(self)
        self.setModel(self.rows)
        self.setItemDelegate(CellPainter(self.rows, look))
        set_up_rows(self, _ROW_HEIGHT)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self._anchor = 0
        self._kept: Bools | None = None
        """While the mouse is down: what stays selected besides the rows that it sweeps."""
        self._is_choosing = False

    def show_rows(self, table: DataTable | None, view: View, items: Int64s) -> None:
        rows, bars = self.rows, (self.horizontalScrollBar(), self.verticalScrollBar())
        titles, is_same_view = [each.title for each in rows.columns], view == rows.view
        widths, places = list(map(self.columnWidth, range(len(titles)))), [bar.value() for bar in bars]
        rows.show(table, view, items)
        self._kept = None
        is_new = titles != [each.title for each in rows.columns]
        for section, column in enumerate(rows.columns):
            # Text keeps the width that the user gave it, but a figure must never be cut short.
            fitting = self._fitting_width(section) if is_new or column.is_numeric else 0
            self.setColumnWidth(section, fitting if is_new else max(fitting, widths[section]))
        self.updateGeometries()
        if is_new:
            self._spread()
        bars[0].setValue(places[0])
        bars[1].setValue(places[1] if is_same_view else 0)
        self.follow_selection(scroll=is_new)

    def follow_selection(self, *, scroll: bool = True) -> None:
        rows = self.rows
        if rows.table is not None and not self._is_choosing and not self._is_behind:
            rows.chosen = rows.table.holding(self._owner.selection)
            if scroll and len(self._owner.selection):
                self._reveal(rows.chosen[rows.items])
        self.viewport().update()

    @property
    def _is_behind(self) -> bool:
        """An edit has changed the edges, and their table is not ready yet."""
        table, owner = self.rows.table, self._owner
        return (
            table is not None
            and isinstance(owner, EdgeSelection)
            and table.subject.graph.rows is not owner.rows
        )

    def selectAll(self) -> None:
        self._choose(slice(None), None)

    def keyboardSearch(self, search: str) -> None:
        """Qt would read every row. The filter does this job."""

    def event(self, event: QEvent) -> bool:
        # The window has its own uses for these keys.
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and (
                event.key() in (*_ROW_KEYS, *_ENTER_KEYS, Key.Key_Left, Key.Key_Right)
                or (event.key() == Key.Key_F2 and self.is_editable)
                or any(map(event.matches, (Keys.Copy, Keys.SelectAll)))
            )
        ):
            event.accept()
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spread()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, count, row = event.key(), len(self.rows.items), self.currentIndex().row()
        if event.matches(Keys.Copy):
            self.copy_requested.emit()
        elif event.matches(Keys.SelectAll):
            self.selectAll()
        elif key == Key.Key_F2 and row >= 0 and self.is_editable:
            self.edit_requested.emit(row, self.currentIndex().column())
        elif key in _ENTER_KEYS and row >= 0:
            self.opened.emit(int(self.rows.items[row]))
        elif key in _ROW_KEYS and count:
            page = max(self.viewport().height() // scaled(_ROW_HEIGHT), 1)
            step = (-1, 1, -page, page, -count, count)[_ROW_KEYS.index(Key(key))]
            extends = bool(event.modifiers() & Modifiers.ShiftModifier)
            self._go(min(max(row + step, 0), count - 1), None, extends=extends)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row, rows = self.rowAt(int(event.position().y())), self.rows
        if row < 0 or (event.button() != Qt.MouseButton.LeftButton and rows.chosen[rows.items[row]]):
            return
        self._make_current(row, self.columnAt(int(event.position().x())))
        adds = bool(event.modifiers() & Modifiers.ControlModifier)
        kept = rows.chosen.copy() if adds else np.zeros_like(rows.chosen)
        if adds and kept[rows.items[row]]:
            kept[rows.items[row]] = False
            self._choose(slice(0), kept)
        else:
            self._go(row, kept, extends=bool(event.modifiers() & Modifiers.ShiftModifier))
            self._kept = kept

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        row = self.rowAt(int(event.position().y()))
        if self._kept is not None and row not in (-1, self.currentIndex().row()):
            self._go(row, self._kept, extends=True)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._kept = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.modifiers() or event.button() != Qt.MouseButton.LeftButton:
            self.mousePressEvent(event)
        elif (row := self.rowAt(int(event.position().y()))) >= 0:
            section = self.columnAt(int(event.position().x()))
            self.opened.emit(int(self.rows.items[row]))
            if section >= 0:
                self.edit_requested.emit(row, section)

    def _go(self, row: int, kept: Bools | None, *, extends: bool) -> None:
        self._anchor = min(self._anchor, len(self.rows.items) - 1) if extends else row
        self._make_current(row)
        self._choose(slice(min(self._anchor, row), max(self._anchor, row) + 1), kept)

    def _make_current(self, row: int, section: int = -1) -> None:
        across = self.horizontalScrollBar().value()
        self.setCurrentIndex(
            self.rows.index(row, section if section >= 0 else max(self.currentIndex().column(), 0))
        )
        self.scrollTo(self.currentIndex())
        self.horizontalScrollBar().setValue(across)

    def _choose(self, span: slice, kept: Bools | None) -> None:
        rows = self.rows
        if rows.table is not None and not self._is_behind:
            rows.chosen = np.zeros_like(rows.chosen) if kept is None else kept.copy()
            rows.chosen[rows.items[span]] = True
            self._is_choosing = True
            self._owner.select(rows.table.members(rows.chosen))
            self._is_choosing = False
            self.follow_selection(scroll=False)

    def _reveal(self, chosen_rows: Bools) -> None:
        """Go to the first chosen row in view, or else the first of all."""
        top = max(self.rowAt(0), 0)
        in_view = chosen_rows[top : top + self.viewport().height() // scaled(_ROW_HEIGHT)]
        if chosen_rows.any():
            self._anchor = int(top + in_view.argmax() if in_view.any() else chosen_rows.argmax())
            self._make_current(self._anchor)

    def _spread(self) -> None:
        """Spare width goes to the columns of text."""
        spare = self.width() - _SCROLL_BAR_ROOM - self.horizontalHeader().length()
        sections = [at for at, column in enumerate(self.rows.columns) if not column.is_numeric]
        for section in sections:
            self.setColumnWidth(section, self.columnWidth(section) + max(spare, 0) // len(sections))

    def _fitting_width(self, section: int) -> int:
        rows, column = self.rows, self.rows.columns[section]
        texts = (rows.text(row, section) for row in range(min(len(rows.items), _ROWS_MEASURED)))
        width = max(map(self.fontMetrics().horizontalAdvance, [column.longest, *texts])) + 2 * PADDING + 2
        if not column.is_numeric:
            swatch_room = 0 if column.colour is None else SWATCH_ROOM
            width = min(max(width + swatch_room, 64), self._widest_text)
        heading = self.horizontalHeader().fontMetrics()
        title = str(rows.headerData(section, Qt.Orientation.Horizontal))
        return max(width, heading.horizontalAdvance(title) + 2 * PADDING + 2)
