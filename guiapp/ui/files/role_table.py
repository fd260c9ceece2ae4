"""The first rows of a table, under a choice of role for each column."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from functools import partial

import msgspec
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QFrame,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
)

from guiapp.formats.options import NO_WEIGHT, Choice
from guiapp.formats.preview import FilePreview
from guiapp.graph.provenance import Reading
from guiapp.runtime.text import one_line
from guiapp.ui.text_size import scaled
from guiapp.ui.widgets import configured, plain_tooltip, row, set_style_property

_ROLE_HEIGHT, _ROW_HEIGHT, _COLUMN_WIDTH, _MATRIX_WIDTH = 36, 24, 144, 84
_MOST_CELLS = 1000


class Role(StrEnum):
    SOURCE = "Source"
    TARGET = "Target"
    MORE_TARGETS = "Also a target"
    WEIGHT = "Weight"
    TIME = "Time"
    LAYER = "Layer"
    ATTRIBUTE = "Attribute"


_ENDS = Role.SOURCE, Role.TARGET
_SHARED = Role.MORE_TARGETS, Role.ATTRIBUTE


class RoleTable(QFrame):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("rows")
        self.boxes: dict[str, QComboBox] = {}
        self._columns: Mapping[str, str] = {}
        self._roles: dict[str, Role] = {}
        # A table of their own keeps the roles in sight while the rows scroll.
        self._strip, self.cells = _plain_table("The role of each column"), _plain_table("The first rows")
        self._strip.horizontalHeader().hide()
        self._strip.setFixedHeight(scaled(_ROLE_HEIGHT))
        self._strip.verticalHeader().setDefaultSectionSize(scaled(_ROLE_HEIGHT))
        self._strip.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._strip.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.cells.verticalScrollBar().rangeChanged.connect(self._align_strip)
        above, below = self._strip.horizontalScrollBar(), self.cells.horizontalScrollBar()
        above.valueChanged.connect(below.setValue)
        below.valueChanged.connect(above.setValue)
        self.cells.horizontalHeader().sectionResized.connect(
            lambda column, _, width: self._strip.setColumnWidth(column, width)
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 6, 2, 2)
        layout.setSpacing(0)
        self._strip_row = row(self._strip)
        layout.addLayout(self._strip_row)
        layout.addWidget(self.cells, 1)

    @property
    def choices(self) -> dict[str, Choice] | None:
        """The fields of `ReadOptions` that give these roles. None while an end is missing."""
        holders = {
            role: tuple(self._columns[name] for name, each in self._roles.items() if each == role)
            for role in Role
        }
        targets = holders[Role.TARGET] + holders[Role.MORE_TARGETS]
        if not holders[Role.SOURCE] or not targets:
            return None
        single = {"weight": Role.WEIGHT, "time": Role.TIME, "layer": Role.LAYER}
        return {
            "shape": "edges",
            "source": holders[Role.SOURCE][0],
            "target": targets[0],
            "more_targets": targets[1:],
            **{field: next(iter(holders[role]), NO_WEIGHT) for field, role in single.items()},
        }

    def show_preview(self, preview: FilePreview) -> None:
        table = preview.table
        self._columns = {} if table is None else table.columns
        self._roles = {}
        if table is not None and table.reading.shape != "matrix":
            reading = table.reading
            if reading.shape == "neighbours":
                reading = msgspec.structs.replace(reading, targets=tuple(table.columns)[1:])
            self._roles = {name: _role_in(reading, name) for name in table.columns}
        is_matrix = table is not None and table.reading.shape == "matrix"
        rows = preview.rows[: _MOST_CELLS // max(len(self._columns), 1)]
        self._fill(list(self._columns), rows, scaled(_MATRIX_WIDTH if is_matrix else _COLUMN_WIDTH))
        if list(self.boxes) != list(self._roles):
            self._make_boxes()
        self._strip.setVisible(bool(self._roles))
        self._mark_roles()

    def _align_strip(self, _: int, hidden_rows: int) -> None:
        """Both tables scroll equally far only if they are equally wide."""
        bar = self.cells.verticalScrollBar().sizeHint().width()
        self._strip_row.setContentsMargins(0, 0, bar if hidden_rows else 0, 0)

    def _fill(self, names: list[str], rows: Sequence[Sequence[str]], width: int) -> None:
        cells, header = self.cells, self.cells.horizontalHeader()
        cells.clear()
        cells.setRowCount(len(rows))
        cells.setColumnCount(len(names) or 1)
        header.setDefaultSectionSize(width)
        header.setVisible(bool(names))
        header.setSectionResizeMode(
            QHeaderView.ResizeMode.Interactive if names else QHeaderView.ResizeMode.Stretch
        )
        for column, name in enumerate(names):
            heading = QTableWidgetItem(one_line(name))
            heading.setToolTip(plain_tooltip(name))
            cells.setHorizontalHeaderItem(column, heading)
        for index, values in enumerate(rows):
            for column, cell in enumerate(values):
                cells.setItem(index, column, QTableWidgetItem(one_line(cell, 120)))

    def _make_boxes(self) -> None:
        self._strip.setColumnCount(0)
        self._strip.setRowCount(1)
        self._strip.setColumnCount(len(self._roles))
        self.boxes = {}
        for column, name in enumerate(self._roles):
            box = self.boxes[name] = configured(QComboBox(), accessibleName=f"The role of {name}")
            box.addItems(list(Role))
            box.activated.connect(partial(self._give, name))
            self._strip.setCellWidget(0, column, box)
            self._strip.setColumnWidth(column, self.cells.columnWidth(column))

    def _give(self, name: str, index: int) -> None:
        role, former = list(Role)[index], self._roles[name]
        for other, held in self._roles.items():
            if held == role and role not in _SHARED:
                self._roles[other] = former if role in _ENDS and former in _ENDS else Role.ATTRIBUTE
        self._roles[name] = role
        self._mark_roles()
        self.changed.emit()

    def _mark_roles(self) -> None:
        tint = self.palette().highlight().color()
        tint.setAlphaF(0.1)
        for column, (name, role) in enumerate(self._roles.items()):
            self.boxes[name].setCurrentIndex(list(Role).index(role))
            set_style_property(self.boxes[name], "used", role != Role.ATTRIBUTE)
            for index in range(self.cells.rowCount()):
                if item := self.cells.item(index, column):
                    item.setData(Qt.ItemDataRole.BackgroundRole, None if role == Role.ATTRIBUTE else tint)


def _role_in(reading: Reading, name: str) -> Role:
    roles: dict[str | None, Role] = {
        **dict.fromkeys(reading.targets[1:], Role.MORE_TARGETS),
        **dict.fromkeys(reading.targets[:1], Role.TARGET),
        reading.source: Role.SOURCE,
        reading.weight: Role.WEIGHT,
        reading.time: Role.TIME,
        reading.layer: Role.LAYER,
    }
    return roles.get(name, Role.ATTRIBUTE)


def _plain_table(name: str) -> QTableWidget:
    table = configured(
        QTableWidget(), accessibleName=name, showGrid=False, tabKeyNavigation=False, wordWrap=False
    )
    table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
    table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(scaled(_ROW_HEIGHT))
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    return table
