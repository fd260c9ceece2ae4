"""The full cross-table of the chosen attribute, to read, copy and export."""

import csv
import io
from pathlib import Path

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QComboBox, QTableView, QVBoxLayout, QWidget

from guiapp.drawing.theme import qcolour
from guiapp.graph.attributes import number_text
from guiapp.graph.graph import Graph
from guiapp.model.attribute_report import AttributeReport
from guiapp.model.operations.overwrite import refuse_to_replace_source
from guiapp.runtime.files import replacing
from guiapp.runtime.text import one_line
from guiapp.runtime.work import Job, Progress
from guiapp.session.live_result import LiveResult
from guiapp.session.workspace import Workspace
from guiapp.ui.attributes.tab import NO_ATTRIBUTES
from guiapp.ui.files.file_chooser import FileChooser
from guiapp.ui.files.saver import Saver
from guiapp.ui.look import Look, swatch
from guiapp.ui.page_parts import button
from guiapp.ui.tables.cells import LEFT, RIGHT, Index, Role, set_up_rows
from guiapp.ui.widgets import ElidedLabel, configured, row

_LEADING = ("Community", "Nodes")
_ROOT = QModelIndex()


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QWidget, look: Look) -> None:
        super().__init__(parent)
        self._look = look
        self.present(None)

    def present(self, report: AttributeReport | None) -> None:
        self.beginResetModel()
        self.report = report
        self.names = [] if report is None else report.row_names(report.full)
        self.headings = (
            [] if report is None else [*_LEADING, *map(one_line, report.full.headings), "No value"]
        )
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.names)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole:
            return self.headings[section]
        return (RIGHT if section else LEFT) if role == Role.TextAlignmentRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        assert self.report is not None
        table, at, column = self.report.full, index.row(), index.column() - len(_LEADING)
        is_cell, groups = 0 <= column < len(table.headings), table.rows.groups
        if role == Role.TextAlignmentRole:
            return RIGHT if index.column() else LEFT
        if role == Role.DecorationRole and index.column() == 0 and at < len(groups):
            return swatch(self.report.styles.colour(int(groups[at])))
        if role == Role.BackgroundRole and is_cell and table.columns is not None:
            return qcolour(self._look.theme.accent, 0.5 * table.cells[at, column] / max(table.present[at], 1))
        if role != Role.DisplayRole:
            return None
        if index.column() == 0:
            return self.names[at]
        if not is_cell:
            return f"{table.sizes[at] - (0 if column < 0 else table.present[at]):,}"
        value = table.cells[at, column]
        return f"{value:,}" if table.columns is not None else "" if np.isnan(value) else number_text(value)


class CrossTablePage(QWidget):
    def __init__(
        self, workspace: Workspace, look: Look, live: LiveResult[AttributeReport | None], saver: Saver
    ) -> None:
        super().__init__()
        self._workspace, self._live, self._saver = workspace, live, saver
        self.attribute = configured(
            QComboBox(), accessibleName="Attribute", focusPolicy=Qt.FocusPolicy.TabFocus
        )
        self.attribute.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.statistics = ElidedLabel("muted")
        self.copy, self.export = button("Copy", "Copy the table, for a spreadsheet"), button("Export…")
        self.cells = _Cells(self, look)
        self.grid = configured(
            QTableView(),
            objectName="sheet",
            accessibleName="Cross-table",
            focusPolicy=Qt.FocusPolicy.TabFocus,
        )
        self.grid.setModel(self.cells)
        self.grid.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        set_up_rows(self.grid, round(1.45 * self.fontMetrics().height()))
        controls = row(self.attribute, self.statistics, self.copy, self.export, spacing=10)
        controls.setStretch(1, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 8, 14, 4)
        layout.addLayout(controls)
        layout.addWidget(self.grid, 1)
        self.grid.clicked.connect(self._select)
        self.grid.activated.connect(self._select)
        self.copy.clicked.connect(self._copy)
        self.export.clicked.connect(self._choose_file)
        live.changed.connect(self._show)
        live.serve(self)
        self._show()

    def _show(self) -> None:
        report = self._live.result
        self.cells.present(report)
        self.attribute.clear()
        for control in (self.attribute, self.copy, self.export):
            control.setVisible(report is not None)
        if report is None:
            self.statistics.setText(NO_ATTRIBUTES if self._live.has_answered else "")
            return
        for each in report.ranking.associations:
            self.attribute.addItem(one_line(each.attribute.name), each.attribute.name)
        self.attribute.setCurrentIndex(report.ranking.associations.index(report.chosen))
        self.statistics.setText(report.statistics)
        width = self.fontMetrics().horizontalAdvance
        self.grid.setColumnWidth(
            0, max(width(f"{one_line(name, 60)}0000000") for name in self.cells.names[:50])
        )
        for place, heading in enumerate(self.cells.headings[1:], 1):
            self.grid.setColumnWidth(place, max(width(f"{heading}000"), width("000,00000")))

    def _select(self, index: QModelIndex) -> None:
        if report := self._live.result:
            column = index.column() - len(_LEADING)
            self._workspace.document.on_show.select(
                report.full.nodes(index.row(), None if column < 0 else column)
            )

    def _copy(self) -> None:
        if report := self._live.result:
            QGuiApplication.clipboard().setText(_delimited(report, "\t"))
            self._workspace.noted.emit(("Copied the cross-table.",))

    def _choose_file(self) -> None:
        def write(path: Path) -> None:
            assert report is not None
            told = (f"Exported {path.name}.",)
            job = _written(report, path, self._workspace.document.on_show.state.whole)
            self._saver.write(path, job, lambda _: self._workspace.noted.emit(told))

        report, formats = self._live.result, {"CSV": (".csv",), "Tab-separated text": (".tsv",)}
        FileChooser(self.window()).to_write(
            "Export cross-table", formats, f"{self._saver.stem}-cross-table", write
        )


def _delimited(report: AttributeReport, separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(report.text_rows())
    return text.getvalue()


def _written(report: AttributeReport, path: Path, graph: Graph) -> Job[None]:
    refuse_to_replace_source(path, graph)
    yield Progress(f"Writing {path.name}")
    with replacing(path) as temporary:
        temporary.write_text(_delimited(report, "\t" if path.suffix.lower() == ".tsv" else ","), "utf-8")
