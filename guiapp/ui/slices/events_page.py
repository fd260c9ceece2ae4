"""Births, ends, splits and merges, and how often each node changes. A click on a row selects its nodes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QTableView, QVBoxLayout, QWidget

from guiapp.analysis.flows import EVENT_RULE, Event, EventKind, Flows
from guiapp.drawing.palette import Styles
from guiapp.graph.graph import Graph
from guiapp.model.state import State
from guiapp.runtime.arrays import Int32s, Int64s
from guiapp.runtime.text import counted, one_line
from guiapp.runtime.work import Job, Progress
from guiapp.session.live_result import LiveResult
from guiapp.session.workspace import Workspace
from guiapp.ui.look import swatch
from guiapp.ui.page_parts import button
from guiapp.ui.panels.table import ROW_HEIGHT
from guiapp.ui.tables.cells import LEFT, RIGHT, Index, Role, set_up_rows
from guiapp.ui.text_size import scaled, text_size
from guiapp.ui.widgets import SegmentedControl, configured, paragraph, plain_tooltip, row

_EVENTS, _CHANGES = "Events", "Changes by node"
_ROOT = QModelIndex()
_NUMBERS = "Nodes", "Slices", "Layers", "Changes", "Communities"


@dataclass(frozen=True, eq=False)
class _Findings:
    flows: Flows
    unsliced: Graph
    styles: Styles
    events: list[Event]
    nodes: Int64s
    """Those that change most come first."""

    def event_cells(self, index: int) -> tuple[str, ...]:
        event, name = self.events[index], self.styles.name
        what = name(event.community)
        if event.parts:
            what += (
                f" {'into' if event.kind is EventKind.SPLIT else 'from'} {', '.join(map(name, event.parts))}"
            )
        return self.flows.slices.labels[event.slice], event.kind.title(), f"{event.nodes:,}", what

    def node_cells(self, index: int) -> tuple[str, ...]:
        node, flows = int(self.nodes[index]), self.flows
        count = flows.changes[node] + (not flows.slices.is_ordered)
        return self.unsliced.label(node), f"{flows.appearances[node]:,}", f"{count:,}"


class _Model(QAbstractTableModel):
    titles: tuple[str, ...] = ()
    findings: _Findings | None = None
    has_events = False

    def show(self, findings: _Findings | None, *, events: bool) -> None:
        self.beginResetModel()
        self.findings, self.has_events = findings, events
        is_ordered = findings is None or findings.flows.slices.is_ordered
        by_node = ("Node", "Slices", "Changes") if is_ordered else ("Node", "Layers", "Communities")
        self.titles = ("Slice", "Event", "Nodes", "Community") if events else by_node
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        if parent.isValid() or self.findings is None:
            return 0
        return len(self.findings.events if self.has_events else self.findings.nodes)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == Role.TextAlignmentRole:
            return RIGHT if self.titles[section] in _NUMBERS else LEFT
        return self.titles[section] if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if (findings := self.findings) is None or role == Role.TextAlignmentRole:
            return self.headerData(index.column(), Qt.Orientation.Horizontal, Role.TextAlignmentRole)
        if role == Role.DecorationRole and self.titles[index.column()] == "Community":
            return swatch(findings.styles.colour(findings.events[index.row()].community))
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        cells = findings.event_cells if self.has_events else findings.node_cells
        text = one_line(cells(index.row())[index.column()], 400)
        return text if role == Role.DisplayRole else plain_tooltip(text)


class EventsPage(QWidget):
    def __init__(
        self, workspace: Workspace, go_to: Callable[[int], None], export: Callable[[str], None]
    ) -> None:
        super().__init__()
        self._document, self._go_to = (document := workspace.document), go_to
        self.choice, self.export = SegmentedControl((_EVENTS, _CHANGES)), button("Export…")
        self.summary, self.rule = paragraph(role=""), paragraph()
        self.model, self.table = _Model(self), configured(QTableView(), accessibleName="Events and changes")
        self.table.setModel(self.model)
        self.table.setFrameShape(QFrame.Shape.NoFrame)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        set_up_rows(self.table, ROW_HEIGHT)
        self.table.setWordWrap(True)
        self.table.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerItem)
        for signal in (
            self.table.horizontalHeader().sectionResized,
            self.table.verticalScrollBar().valueChanged,
        ):
            signal.connect(self._fit_rows)
        for signal in (self.table.clicked, self.table.activated):
            signal.connect(self._select)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(12, 8, 12, 8)
        layout.addLayout(row(self.choice, None, self.export))
        for widget in (self.summary, self.table, self.rule):
            layout.addWidget(widget)
        self.live: LiveResult[_Findings | None] = LiveResult(
            workspace,
            lambda: _found(document.state, document.cursor, document.partition.membership),
            across_slices=True,
        )
        self.live.serve(self)
        for change in (self.live.changed, self.choice.chosen, text_size.changed):
            change.connect(self._refresh)
        self.export.clicked.connect(lambda: export("events" if self.model.has_events else "changes"))
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.rule.setVisible(self.height() > scaled(330))
        self._fit_rows()

    def _fit_rows(self) -> None:
        """Only those in view grow to hold their names, so a long list costs no more."""
        first, least = max(self.table.rowAt(0), 0), scaled(ROW_HEIGHT)
        for each in range(first, min(first + self.table.height() // least, self.model.rowCount())):
            self.table.setRowHeight(each, max(self.table.sizeHintForRow(each), least))

    def _refresh(self) -> None:
        findings, slices = self.live.result, self._document.graph.slices
        is_ordered = slices is not None and slices.is_ordered
        events, place = (
            is_ordered and self.choice.buttons[_EVENTS].isChecked(),
            self.table.verticalScrollBar().value(),
        )
        place *= events == self.model.has_events
        self.choice.setVisible(is_ordered)
        self.model.show(findings, events=events)
        self.table.verticalScrollBar().setValue(place)
        header, metrics = self.table.horizontalHeader(), self.table.fontMetrics()
        header.setStretchLastSection(False)
        for column, title in enumerate(self.model.titles):
            modes = QHeaderView.ResizeMode
            header.setSectionResizeMode(column, modes.Stretch if title == "Node" else modes.Fixed)
            longest = max(slices.labels, key=len)[:24] if slices and title == "Slice" else f"{title}0"
            header.resizeSection(
                column, metrics.horizontalAdvance(longest) + scaled(150 if title == "Community" else 20)
            )
        header.setStretchLastSection(events)
        self._fit_rows()
        self.summary.setText("" if findings is None else _summary(findings, events=events))
        rule = "A node changes when its community differs from the one in which it was last seen."
        self.rule.setText(
            EVENT_RULE if events else rule if is_ordered else "Layers have no order, and so no events."
        )
        self.summary.setToolTip(plain_tooltip(self.rule.text()))

    def _select(self, index: QModelIndex) -> None:
        if (findings := self.model.findings) is None:
            return
        if self.model.has_events:
            self._go_to((event := findings.events[index.row()]).slice)
            self._document.select(findings.flows.copies_in_event(event))
        else:
            self._document.select(findings.flows.slices.copies_of(findings.nodes[[index.row()]]))


def _summary(findings: _Findings, *, events: bool) -> str:
    if events:
        return findings.flows.counted_events
    verb = "change" if findings.flows.slices.is_ordered else "are in more than one community"
    return f"{np.count_nonzero(findings.flows.changes):,} of {counted(len(findings.nodes), 'node')} {verb}"


def _found(state: State, cursor: int, membership: Int32s) -> Job[_Findings | None]:
    if not (slices := state.graph.slices):
        return None
    yield Progress("Following the communities")
    flows, styles = Flows(slices, membership), state.styles_at(cursor)
    nodes = slices.present[np.lexsort((-flows.appearances[slices.present], -flows.changes[slices.present]))]
    styles.name(int(membership[0]))  # finds every community's leader, off the GUI thread
    return _Findings(flows, state.graph.without_slices, styles, flows.events, nodes)
