"""The import dialog, which edits a file's reading beside its rows and the graph that they would make."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFrame,
    QHBoxLayout,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from guiapp.formats.errors import AmbiguousTable, FileProblem, Rival
from guiapp.formats.options import DEFAULTS, LINE_BREAK, LIST_MARKS, SEPARATORS, WHITE_SPACE, ReadOptions
from guiapp.formats.preview import FilePreview, preview_file
from guiapp.graph.provenance import Reading, reading_of
from guiapp.runtime.text import one_line
from guiapp.runtime.work import Job
from guiapp.session.job_runner import JobRunner
from guiapp.ui.files.import_outcome import ImportOutcome
from guiapp.ui.files.role_table import RoleTable
from guiapp.ui.look import Look
from guiapp.ui.text_size import scaled
from guiapp.ui.widgets import configured, menu_text, paragraph, plain_label

_JOB = "preview"
_TITLES = {
    "sheet": "Sheet",
    "encoding": "Encoding",
    "separator": "Separator",
    "header": "First row",
    "decimal": "Decimal mark",
    "shape": "Each row is",
    "split": "A cell holds",
    "two_mode": "Nodes are of",
    "keep_diagonal": "A constant diagonal is",
}
"""Of the fields of `ReadOptions` that have a box."""
_ROLES = ("source", "target", "more_targets", "weight", "time", "layer")
_CHANGE_THE_COLUMNS = ("sheet", "encoding", "separator", "header", "shape")
_ENCODINGS = {
    "Automatic": None,
    "UTF-8": "utf-8",
    "UTF-16": "utf-16",
    "Western (Windows)": "cp1252",
    "Western (Mac)": "mac-roman",
    "Central European": "cp1250",
    "Baltic": "cp1257",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Thai": "cp874",
    "Chinese (GBK)": "gbk",
    "Chinese (Big5)": "big5",
    "Japanese (Shift JIS)": "cp932",
    "Korean": "cp949",
}
_SEPARATORS = {
    "Spaces or tabs" if mark == WHITE_SPACE else name.capitalize(): mark for name, mark in SEPARATORS.items()
}
_SPLITS = {"One node": ""} | {
    "A list: one to a line" if mark == LINE_BREAK else f"A list: a{mark}b": mark for mark in LIST_MARKS
}

Offer = tuple[Mapping[str, object], object]
"""A box's values by their titles, and the present one."""


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, look: Look, path: Path, options: ReadOptions) -> None:
        super().__init__(parent)
        self.setObjectName("import")
        self.setWindowTitle(f"Read {path.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(
            QSize(scaled(1120), scaled(620)).boundedTo(parent.screen().availableSize() - QSize(40, 60))
        )
        self._path = path
        self.options = options
        """What has been chosen so far."""
        self.jobs = JobRunner(self)
        self.boxes: dict[str, QComboBox] = {}
        self._fields: dict[str, QWidget] = {}
        self.roles, self.outcome = RoleTable(), ImportOutcome(self.jobs, look)
        self.roles.changed.connect(self._take_roles)
        self._panel = configured(QFrame(), objectName="question", visible=False)
        self.question, self.answers = paragraph(role=""), QButtonGroup(self)
        self._answers_layout = QVBoxLayout(self._panel)
        self._answers_layout.setContentsMargins(14, 9, 12, 9)
        self._answers_layout.setSpacing(4)
        self._answers_layout.addWidget(self.question)
        buttons = QDialogButtonBox(self)
        buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole).setAutoDefault(False)
        self.open_button = buttons.addButton("Open", QDialogButtonBox.ButtonRole.AcceptRole)
        self.open_button.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self.jobs.cancel_all)

        body = QHBoxLayout()
        body.addWidget(self.roles, 1)
        body.addWidget(self.outcome)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(18, 16, 18, 14)
        layout.setSpacing(12)
        layout.addWidget(self._panel)
        layout.addLayout(self._make_boxes())
        layout.addLayout(body, 1)
        layout.addWidget(buttons)
        self.roles.cells.setFocus()
        self._read(options)

    def _make_boxes(self) -> QHBoxLayout:
        layout = QHBoxLayout()
        layout.setSpacing(10)
        for field, title in _TITLES.items():
            box = self.boxes[field] = configured(QComboBox(), accessibleName=title, maxVisibleItems=20)
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.activated.connect(lambda _, field=field: self._choose(field))
            holder = self._fields[field] = configured(QWidget(), visible=False, maximumWidth=180)
            stack = QVBoxLayout(holder)
            stack.setContentsMargins(0, 0, 0, 0)
            stack.setSpacing(3)
            stack.addWidget(plain_label(title, "small"))
            stack.addWidget(box)
            layout.addWidget(holder, 1)
        layout.addStretch()
        return layout

    def _choose(self, field: str) -> None:
        forgotten = {name: getattr(DEFAULTS, name) for name in _ROLES if field in _CHANGE_THE_COLUMNS}
        self._leave_answers()
        if forgotten:
            self._panel.hide()
        self._read(self.options.choosing({**forgotten, field: self.boxes[field].currentData()}))

    def _take_roles(self) -> None:
        self._leave_answers()
        if (choices := self.roles.choices) is not None:
            self._read(self.options.choosing(choices))
            return
        self.jobs.cancel(_JOB)
        self.open_button.setEnabled(False)
        self.outcome.show_problem("Choose one column as the source, and at least one as a target.")

    def _read(self, options: ReadOptions, *, whole: bool = False) -> None:
        """The start of a long file is shown at once, and the rest is then counted."""
        self.options = options
        self.open_button.setEnabled(whole)
        self.outcome.show_waiting()
        self.jobs.start(_JOB, _counted(self._path, options, whole), self._show, failed=self._fail)

    def _fail(self, error: Exception) -> None:
        self.open_button.setEnabled(False)
        self.outcome.show_problem(error.cause if isinstance(error, FileProblem) else str(error))
        self._offer("encoding", _ENCODINGS, self.options.encoding)
        if not self.boxes["separator"].count():
            self._offer("separator", _SEPARATORS, None)

    def _show(self, preview: FilePreview) -> None:
        problem = preview.problem
        if isinstance(problem, AmbiguousTable) and problem.rivals:
            answered = self.options.choosing(problem.rivals[0].choices)
            if answered != self.options:
                self._ask(problem)
                self._read(answered)
                return
        self.roles.show_preview(preview)
        offers = _offers(preview, self.options)
        for field in _TITLES:
            self._offer(field, *offers.get(field, ({}, None)))
        self.open_button.setEnabled(problem is None)
        if preview.graph is not None:
            self.outcome.show_graph(preview.graph)
        elif problem is not None:
            self.outcome.show_problem(problem.cause)
        else:
            self._read(self.options, whole=True)

    def _offer(self, field: str, offer: Mapping[str, object], current: object) -> None:
        box, values = self.boxes[field], list(offer.values())
        box.clear()
        for title, value in offer.items():
            box.addItem(title, value)
        if offer and current is not None and current not in values:
            box.addItem(str(current), current)
            values.append(current)
        box.setCurrentIndex(values.index(current) if current in values else -1)
        self._fields[field].setVisible(bool(offer))

    def _ask(self, question: AmbiguousTable) -> None:
        for button in self.answers.buttons():
            self.answers.removeButton(button)
            button.hide()
            button.deleteLater()
        self.question.setText(f"{question.problem} Read it with:")
        for rival in question.rivals:
            button = QRadioButton(menu_text(one_line(rival.title[0].upper() + rival.title[1:], 140)))
            button.clicked.connect(partial(self._answer, self.options, rival))
            self.answers.addButton(button)
            self._answers_layout.addWidget(button)
        self.answers.buttons()[0].setChecked(True)
        self._panel.show()

    def _answer(self, before: ReadOptions, rival: Rival) -> None:
        self._read(before.choosing(rival.choices))

    def _leave_answers(self) -> None:
        """A choice by hand need not be any of them."""
        self.answers.setExclusive(False)
        for button in self.answers.buttons():
            button.setChecked(False)
        self.answers.setExclusive(True)


def _counted(path: Path, options: ReadOptions, whole: bool) -> Job[FilePreview]:
    preview = yield from preview_file(path, options, whole=whole)
    if preview.graph is not None:
        _ = preview.graph.self_loop_count  # the graph keeps it, which spares the window the work
    return preview


def _offers(preview: FilePreview, options: ReadOptions) -> dict[str, Offer]:
    table = preview.table
    reading = (preview.graph and reading_of(preview.graph.provenance)) or (
        table.reading if table else Reading()
    )
    offers: dict[str, Offer] = {"two_mode": ({"One kind": False, "Two kinds": True}, reading.two_mode)}
    if preview.is_text:
        offers["encoding"] = _ENCODINGS, options.encoding or preview.assumed_encoding
    if reading.shape == "matrix" and not reading.two_mode:
        offers["keep_diagonal"] = {"Left out": False, "Self-loops": True}, options.keep_diagonal
    if table is None:
        return offers
    offers["header"] = {"Column names": True, "Data": False}, table.header
    offers["shape"] = (
        {"An edge": "edges", "A matrix row": "matrix", "A node's neighbours": "neighbours"},
        reading.shape,
    )
    if len(table.sheets) > 1:
        offers["sheet"] = {name: name for name in table.sheets}, table.sheet
    if table.separator is not None:
        offers["separator"] = _SEPARATORS, table.separator
    if reading.shape != "neighbours":
        offers["decimal"] = {"Point (1.5)": ".", "Comma (1,5)": ","}, table.decimal
    if reading.shape != "matrix":
        offers["split"] = _SPLITS, reading.split or ""
    return offers
