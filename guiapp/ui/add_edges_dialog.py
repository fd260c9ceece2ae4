"""Typing or pasting edges, with a preview of what will be added."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QPlainTextEdit,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from guiapp.formats.errors import AmbiguousTable, FileProblem
from guiapp.formats.options import DEFAULTS, Choice, ReadOptions
from guiapp.formats.pasted import as_addition, read_pasted
from guiapp.graph.editing.editor import edit_graph
from guiapp.graph.edits import AddEdges
from guiapp.graph.graph import Graph
from guiapp.graph.provenance import edits_in
from guiapp.model.typed_values import as_typed
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import counted, one_line
from guiapp.runtime.work import Job, Progress
from guiapp.session.latest_job import LatestJob
from guiapp.session.workspace import Workspace
from guiapp.ui.tables.cells import set_up_rows
from guiapp.ui.widgets import configured, menu_text, paragraph, row, set_style_property

_ROWS_SHOWN, _NAMES_SHOWN, _MOST_RIVALS = 200, 6, 3
_EXAMPLE = "Ann, Bob\nBob, Cy\nCy, Ann"


class _Addition(NamedTuple):
    edit: AddEdges
    new_names: tuple[str, ...]
    notes: tuple[str, ...]


class AddEdgesDialog(QDialog):
    chosen = Signal(object)
    """Carries the edit."""

    def __init__(self, window: QWidget, workspace: Workspace, text: str = "") -> None:
        super().__init__(window)
        self.setWindowTitle("Add edges")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._workspace, self._options, line = workspace, DEFAULTS, self.fontMetrics().height()
        self._edit: AddEdges | None = None
        self._choices: list[Mapping[str, Choice]] = []
        self._adds_when_read = False
        self._latest: LatestJob[_Addition] = LatestJob(self, self._show, self._fail)
        guide = paragraph()
        guide.setText("One edge on each line: two names, and perhaps a weight. Or paste from a spreadsheet.")
        self.text = configured(
            QPlainTextEdit(), accessibleName="Edges", placeholderText=_EXAMPLE, objectName="typed-edges"
        )
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setTabChangesFocus(True)
        self.preview = configured(QTableWidget(), accessibleName="Preview", objectName="sheet")
        self.preview.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.preview.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        set_up_rows(self.preview, round(1.45 * line))
        self.preview.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.outcome = paragraph("outcome", "")
        self.outcome.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.outcome.setMinimumHeight(3 * line)
        self.rivals = [
            configured(QPushButton(), autoDefault=False, visible=False) for _ in range(_MOST_RIVALS)
        ]
        self.add, cancel = QPushButton("Add"), configured(QPushButton("Cancel"), autoDefault=False)
        self.add.setDefault(True)
        self.add.setToolTip("Ctrl+Enter")

        layout = QVBoxLayout(self)
        layout.setContentsMargins(18, 16, 18, 14)
        layout.addWidget(guide)
        layout.addLayout(row(self.text, self.preview, spacing=12), 1)
        layout.addWidget(self.outcome)
        for place, button in enumerate(self.rivals):
            button.clicked.connect(partial(self._choose, place))
            layout.addWidget(button)
        layout.addLayout(row(None, cancel, self.add))
        self.resize(38 * line, 24 * line)
        cancel.clicked.connect(self.reject)
        self.add.clicked.connect(self._add)
        QShortcut(QKeySequence("Ctrl+Return"), self).activated.connect(self._add)
        self.finished.connect(self._latest.cancel)
        self.text.setPlainText(text)
        self.text.textChanged.connect(self._read)
        self._read()
        (self.add if text else self.text).setFocus()

    def _add(self) -> None:
        self._adds_when_read = self._latest.is_busy
        if self._edit is not None and not self._adds_when_read:
            self.accept()
            self.chosen.emit(self._edit)

    def _choose(self, place: int) -> None:
        self._options = self._options.choosing(self._choices[place])
        self._read()

    def _read(self) -> None:
        self._adds_when_read = False
        if (text := self.text.toPlainText()).strip():
            self.add.setEnabled(True)
            whole, one_way = self._workspace.document.state.whole, self._workspace.drawing.one_way
            self._latest.ask(_read(text, self._options, whole, one_way))
        else:
            self._latest.cancel()
            self._options = DEFAULTS
            self._tell(None, "")

    def _show(self, addition: _Addition) -> None:
        if self._latest.is_busy:
            return
        edit, names, notes = addition
        nodes = ", ".join(
            [*(one_line(name, 20) for name in names[:_NAMES_SHOWN]), *["…"] * (len(names) > _NAMES_SHOWN)]
        )
        what = counted(len(edit.sources), "arc" if edit.one_way else "edge")
        summary = f"Adds {what} and {counted(len(names), 'node')} ({nodes})." if names else f"Adds {what}."
        self._tell(edit, " ".join([summary, *notes]))
        if self._adds_when_read:
            self._add()

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, CoterieError):
            self._workspace.jobs.failed.emit(error)
        elif not self._latest.is_busy:
            text = str(error)
            if isinstance(error, FileProblem):
                text = f"Line {error.line}: {error.problem}" if error.line else error.problem
            self._tell(None, text)
            rivals = error.rivals if isinstance(error, AmbiguousTable) else ()
            self._choices = [rival.choices for rival in rivals]
            for button, rival in zip(self.rivals, rivals, strict=False):
                button.setText(menu_text(one_line(f"Read it as {rival.title}", 80)))
                button.show()

    def _tell(self, edit: AddEdges | None, text: str) -> None:
        self._edit = edit
        self.add.setEnabled(edit is not None)
        self.outcome.setText(text)
        set_style_property(self.outcome, "problem", edit is None)
        for button in self.rivals:
            button.hide()
        edit = edit or AddEdges((), ())
        weights = edit.weights or (1,) * len(edit.sources)
        columns = [
            ("Source", edit.sources),
            ("Target", edit.targets),
            ("Weight", weights),
            *edit.attributes.items(),
        ]
        self.preview.setColumnCount(len(columns))
        self.preview.setRowCount(min(len(edit.sources), _ROWS_SHOWN))
        self.preview.setHorizontalHeaderLabels([one_line(title, 30) for title, _ in columns])
        for section, (_, values) in enumerate(columns):
            for place, value in enumerate(values[:_ROWS_SHOWN]):
                self.preview.setItem(place, section, QTableWidgetItem(one_line(as_typed(value), 40)))
        self.preview.resizeColumnsToContents()


def _read(text: str, options: ReadOptions, whole: Graph, one_way: bool | None) -> Job[_Addition]:
    """The edit is tried out, so that the preview is exact."""
    pasted = yield from read_pasted(text, options)
    edit = as_addition(pasted, one_way=one_way)
    yield Progress("Trying the edges out")
    after, _, notes = edit_graph(whole, edit)
    return _Addition(edit, edits_in(after.provenance[-1:])[0].made_nodes, (*pasted.notes, *notes))
