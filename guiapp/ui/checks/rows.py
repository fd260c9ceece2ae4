"""Short tables that take only the room that they need."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QTableWidget, QTableWidgetItem

from guiapp.ui.look import swatch
from guiapp.ui.text_size import keep_scaled, scaled, text_size
from guiapp.ui.widgets import plain_tooltip

_ROW_HEIGHT, _MOST_IN_VIEW = 25, 6


def fit_rows(table: QTableView) -> None:
    count = table.model().rowCount()
    table.verticalHeader().setDefaultSectionSize(scaled(_ROW_HEIGHT))
    table.ensurePolished()
    heading = table.horizontalHeader().sizeHint().height()
    table.setFixedHeight(heading + min(count, _MOST_IN_VIEW) * scaled(_ROW_HEIGHT) + 2)
    table.setVisible(count > 0)


class ShortTable(QTableWidget):
    """A name and one figure in each row."""

    chosen = Signal(int)
    """A row was clicked, or Enter was pressed on it."""

    def __init__(self, name: str, figure: str) -> None:
        super().__init__(0, 2)
        self.setAccessibleName(name)
        for index, title in enumerate((name, figure)):
            self.setHorizontalHeaderItem(index, _cell(title, index))
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        keep_scaled(self, iconSize=QSize(16, 16))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        keep_scaled(self.horizontalHeader(), defaultSectionSize=84)
        text_size.changed.connect(self._fit)
        self.cellClicked.connect(lambda row, _: self.chosen.emit(row))
        self._shown: list[tuple[str, str, int | None]] | None = None

    def _fit(self) -> None:
        fit_rows(self)

    def fill(self, rows: Sequence[tuple[str, str, int | None]]) -> None:
        """Each row is a name, a figure and perhaps a colour."""
        if list(rows) == self._shown:
            return
        self._shown = list(rows)
        self.setRowCount(len(rows))
        for row, (name, figure, colour) in enumerate(rows):
            first = _cell(name, 0)
            first.setToolTip(plain_tooltip(name))
            if colour is not None:
                first.setIcon(swatch(colour))
            self.setItem(row, 0, first)
            self.setItem(row, 1, _cell(figure, 1))
        fit_rows(self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentRow() >= 0:
            self.chosen.emit(self.currentRow())
        else:
            super().keyPressEvent(event)


def _cell(text: str, column: int) -> QTableWidgetItem:
    cell, align = QTableWidgetItem(text), Qt.AlignmentFlag
    cell.setTextAlignment((align.AlignRight if column else align.AlignLeft) | align.AlignVCenter)
    return cell
