"""Editing in the full tables: a cell in place, one value for many rows, and columns."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QLineEdit, QMenu, QPushButton, QWidget

from guiapp.graph.edits import ChangeColumn, GraphEdit
from guiapp.model.cell_edits import attributes_of, cell_of, new_column, setter_for
from guiapp.model.tables.tables import ATTRIBUTE_KEY
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import counted, one_line
from guiapp.session.workspace import Workspace
from guiapp.ui.in_place import InPlaceEditor
from guiapp.ui.tables.grid import TableGrid
from guiapp.ui.widgets import configured, paragraph, plain_label, row


class TableEditing:
    def __init__(self, grid: TableGrid, workspace: Workspace, *, of_edges: bool) -> None:
        self._grid, self._document, self._edits, self._of_edges = (
            grid,
            workspace.document,
            workspace.edits,
            of_edges,
        )
        self.editor = InPlaceEditor(grid.viewport(), "Value")
        self._document.opened.connect(self.editor.dismiss)
        grid.is_editable = True
        grid.edit_requested.connect(self._edit_cell)
        header = grid.horizontalHeader()
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._offer_for_column)

    @property
    def can_edit(self) -> bool:
        """A large table is a moment behind an edit, and its rows are then not the graph's."""
        table = self._grid.rows.table
        return self._edits.is_allowed and table is not None and table.subject.graph is self._document.graph

    @property
    def settable(self) -> dict[str | None, str]:
        """The titles of the columns that can be set for many rows, by attribute."""
        names = attributes_of(self._document.graph, of_edges=self._of_edges)
        return {
            **({None: "Weight"} if self._of_edges else {}),
            **{name: one_line(name, 40) for name in names},
        }

    def add_column(self) -> None:
        def edit(name: str, is_numeric: bool) -> GraphEdit:
            return new_column(
                self._document.state.whole, name, is_numeric=is_numeric, of_edges=self._of_edges
            )

        kinds = {False: "Text", True: "Numbers"}
        ColumnDialog(self._grid, "Add a column", ("Holds", "Name"), kinds, edit, self._edits.make).open()

    def set_values(self, items: Int64s) -> None:
        state = self._document.state

        def edit(text: str, attribute: str | None) -> GraphEdit:
            return setter_for(state, attribute, items, of_edges=self._of_edges)(text)

        title = f"Set a value for {counted(len(items), 'edge' if self._of_edges else 'node')}"
        dialog = ColumnDialog(self._grid, title, ("Column", "Value"), self.settable, edit, self._edits.make)
        current = self._grid.rows.columns[self._grid.currentIndex().column()]
        dialog.choice.setCurrentIndex(max(dialog.choice.findData(current.title), 0))
        dialog.open()

    def _edit_cell(self, place: int, section: int) -> None:
        rows = self._grid.rows
        if self.can_edit and (
            cell := cell_of(
                self._document.state, rows.columns[section], int(rows.items[place]), of_edges=self._of_edges
            )
        ):
            area = self._grid.visualRect(rows.index(place, section))
            area.setWidth(max(area.width(), 6 * self.editor.fontMetrics().height()))
            area.moveRight(min(area.right(), self._grid.viewport().rect().right()))
            self.editor.open(area, cell.text, lambda text: self._edits.make(cell.setter(text)))

    def _offer_for_column(self, point: QPoint) -> None:
        header = self._grid.horizontalHeader()
        if not self.can_edit or (section := header.logicalIndexAt(point)) < 0:
            return
        column, menu = self._grid.rows.columns[section], QMenu(self._grid)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("&Add a Column…", self.add_column)
        if column.key.startswith(ATTRIBUTE_KEY.format("")) and column.title in self.settable:
            change = partial(ChangeColumn, column.title, of_edges=self._of_edges)
            for text, edit in (
                ("Make It &Text", change("text"))
                if column.is_numeric
                else ("Make It &Numbers", change("number")),
                ("&Remove the Column", change("removed")),
            ):
                menu.addAction(text, partial(self._edits.make, edit, None))
        menu.popup(header.mapToGlobal(point))


class ColumnDialog[Choice](QDialog):
    """A choice and a text. It stays open, and says why, until they make an edit."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        labels: tuple[str, str],
        choices: Mapping[Choice, str],
        edit: Callable[[str, Choice], GraphEdit],
        make: Callable[[GraphEdit], None],
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._edit, self._make = edit, make
        self.choice = configured(QComboBox(), accessibleName=labels[0])
        for choice, text in choices.items():
            self.choice.addItem(text, choice)
        self.text = configured(QLineEdit(), accessibleName=labels[1])
        self.problem = configured(paragraph("outcome"), problem=True)
        self.problem.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        done, cancel = (
            QPushButton(title.split(maxsplit=1)[0]),
            configured(QPushButton("Cancel"), autoDefault=False),
        )
        done.setDefault(True)
        form = QFormLayout(self, verticalSpacing=9, horizontalSpacing=14)
        form.setContentsMargins(18, 16, 18, 14)
        for label, widget in zip(labels, (self.choice, self.text), strict=True):
            form.addRow(plain_label(label), widget)
        form.addRow(self.problem)
        form.addRow(row(None, cancel, done))
        self.setMinimumWidth(20 * self.fontMetrics().height())
        done.clicked.connect(self.accept)
        cancel.clicked.connect(self.reject)
        self.text.textEdited.connect(self.problem.clear)
        self.text.setFocus()

    def accept(self) -> None:
        try:
            edit = self._edit(self.text.text(), self.choice.currentData())
        except CoterieError as error:
            self.problem.setText(str(error))
        else:
            super().accept()
            self._make(edit)
