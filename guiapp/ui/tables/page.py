"""A full table with its filter. It follows the document only while it is on screen."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction, QContextMenuEvent, QGuiApplication, QHideEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QToolButton, QVBoxLayout, QWidget

from guiapp.analysis.node_measures import NODE_MEASURES
from guiapp.graph.graph import no_nodes
from guiapp.graph.network import ScoredNetwork
from guiapp.model.tables import tables
from guiapp.model.tables.edges import edge_table
from guiapp.model.tables.tables import DataTable, TableSubject, View
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.text import counted
from guiapp.runtime.work import Job
from guiapp.session.latest_job import LatestJob
from guiapp.session.worker_policy import Cost, policy
from guiapp.session.workspace import Workspace
from guiapp.ui.look import Look
from guiapp.ui.tables.grid import TableGrid
from guiapp.ui.widgets import ElidedLabel, configured, row
lazy from guiapp.ui.tables.editing import TableEditing

_COPY_JOB, _MEASURE_JOB = "copy rows", "measure {}"
_Listing = tuple[DataTable, View, Int64s]


@dataclass(frozen=True)
class TableKind:
    singular: str
    plural: str
    make: Callable[[TableSubject], Job[DataTable]]
    make_brief: Callable[[TableSubject], Job[DataTable]]
    """For a narrow page."""
    first_view: View
    example: str
    """Of a condition in the filter."""


NODES = TableKind(
    "node",
    "nodes",
    tables.node_table,
    partial(tables.node_table, in_full=False),
    View(sorted_by="degree", falling=True),
    "degree > 5",
)
COMMUNITIES = TableKind(
    "community",
    "communities",
    tables.community_table,
    tables.community_table,
    View(sorted_by="nodes", falling=True),
    "nodes > 5",
)
EDGES = TableKind("edge", "edges", edge_table, edge_table, View(sorted_by="source"), "weight > 2")


class TablePage(QWidget):
    found = Signal(int)
    """The node to fly to."""
    menu_requested = Signal(QPoint)
    export_requested = Signal()

    def __init__(
        self, workspace: Workspace, look: Look, kind: TableKind, expand: QWidget | None = None
    ) -> None:
        """A narrow page has a button to `expand` it."""
        super().__init__()
        self.setObjectName("sheet")
        self._workspace, self._document, self._kind = workspace, workspace.document.on_show, kind
        self.view = kind.first_view
        self._make = kind.make if expand is None else kind.make_brief
        self._measured: ScoredNetwork | None = None
        """Whose slow measures were last asked for. If the user cancels them, an edit does not ask again."""
        self._latest: LatestJob[_Listing] = LatestJob(self, self._show, workspace.jobs.failed.emit)
        title = f"Filter the {kind.plural}"
        self.filter = configured(QLineEdit(), placeholderText=title, accessibleName=title)
        self.filter.setToolTip(f"Type words to look for, or a condition such as {kind.example}")
        _add_clear_button(self.filter, look)
        self.filter.textChanged.connect(lambda text: self.set_view(self.view._replace(text=text)))
        self._owner = workspace.edges if kind is EDGES else self._document
        self.grid = TableGrid(self._owner, look, 340 if expand is None else 90)
        self.grid.setAccessibleName(f"Table of {kind.plural}")
        self.grid.horizontalHeader().sectionClicked.connect(self._sort)
        self.grid.copy_requested.connect(self.copy)
        self.grid.opened.connect(self._open)
        self.count = ElidedLabel("small")
        self._copy = _link("", "Copy rows with their headings, to paste into a spreadsheet", self.copy)
        self.editing: TableEditing | None = None
        self.links: dict[str, QToolButton] = {}
        if expand is None and kind is not COMMUNITIES:
            editing = self.editing = TableEditing(self.grid, workspace, of_edges=kind is EDGES)
            self.links["set"] = _link(
                "Set a value…",
                "Give all the selected rows one value. For one cell, double-click it",
                lambda: editing.set_values(np.sort(self._chosen_items())),
            )
            self.links["add"] = _link(
                "Add a column…", f"Give the {kind.plural} another attribute", editing.add_column
            )
        if expand is None:
            self.links["export"] = _link(
                "Export…", f"Write every {kind.singular} to a file", self.export_requested.emit
            )

        foot = row(self.count, None, *self.links.values(), self._copy)
        foot.setContentsMargins(6, 0, 0, 0)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(12, 8, 8, 4)
        layout.setSpacing(2)
        layout.addLayout(row(self.filter, *([] if expand is None else [expand])))
        layout.addWidget(self.grid, 1)
        layout.addLayout(foot)
        self._document.nodes_changed.connect(self._forget)
        self._document.partition_changed.connect(self._refresh)
        self._owner.selection_changed.connect(self._follow_selection)

    @property
    def is_busy(self) -> bool:
        running = self._workspace.jobs.running
        is_measuring = any(_MEASURE_JOB.format(name) in running for name in NODE_MEASURES)
        return self._latest.is_busy or (is_measuring and self._measured is not None)

    def set_view(self, view: View) -> None:
        if view != self.view:
            self.view = view
            if self.filter.text() != view.text:
                self.filter.setText(view.text)
            self._refresh()

    def copy(self) -> None:
        """The selected rows, or all that are listed if none of them is selected."""
        if (table := self.grid.rows.table) is not None:
            items = self._chosen_items()
            items = items if len(items) else self.grid.rows.items

            def done(text: str) -> None:
                QGuiApplication.clipboard().setText(text)
                self.count.setText(f"Copied {counted(len(items), 'row')}")

            job = tables.tab_separated(table, items)
            is_quick = policy.is_quick(table.count, Cost.TEXT) and not table.awaited
            self._workspace.jobs.start(_COPY_JOB, job, done, inline=is_quick)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_selection()
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._latest.cancel()
        self._stop_measuring()
        if self.editing is not None:
            self.editing.editor.dismiss()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_requested.emit(event.globalPos())

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        document, table = self._document, self.grid.rows.table
        subject = TableSubject(document.graph, document.partition, document.state.objective, document.styles)
        is_current = table is not None and table.subject == subject and table.subject.styles is subject.styles
        self._latest.ask(
            self._listing(subject, table if is_current else None, self.view),
            inline=policy.is_quick(document.graph.node_count + document.graph.edge_count, Cost.TEXT),
        )
        self._count()

    def _listing(self, subject: TableSubject, table: DataTable | None, view: View) -> Job[_Listing]:
        table = yield from (self._make(subject) if table is None else tables.filled(table, waits=False))
        if table.column(view.sorted_by) is None:
            view = self._kind.first_view._replace(text=view.text)
        return table, view, (yield from tables.listed(table, view))

    def _show(self, listing: _Listing) -> None:
        if not self._latest.is_busy:
            self.view = listing[1]
        self.grid.show_rows(*listing)
        self._count()
        if listing[0].subject.partition.network is not self._measured:
            self._measure(listing[0])

    def _measure(self, table: DataTable) -> None:
        """Each slow column is filled as its own job ends. The status bar shows them, and can cancel them."""
        self._stop_measuring()
        if table.awaited:
            self._measured = network = table.subject.partition.network
            for measure in table.awaited:
                name = _MEASURE_JOB.format(measure.name)
                self._workspace.jobs.start(name, measure.values(network), lambda _: self._refresh())

    def _stop_measuring(self) -> None:
        """What has been done so far is kept, for when it is asked for again."""
        if self._measured is not None:
            self._measured = None
            self._workspace.jobs.cancel(*map(_MEASURE_JOB.format, NODE_MEASURES))

    def _forget(self) -> None:
        self._latest.cancel()
        self._stop_measuring()
        self.grid.show_rows(None, self.view, no_nodes())

    def _sort(self, section: int) -> None:
        """Figures start with the largest. A second click turns the order round."""
        column = self.grid.rows.columns[section]
        if column.awaited is not None:
            self._stop_measuring()  # to be asked for again, in case it was cancelled
        falling = not self.view.falling if column.key == self.view.sorted_by else column.is_numeric
        self.set_view(self.view._replace(sorted_by=column.key, falling=falling))

    def _open(self, item: int) -> None:
        if self._kind is NODES:
            self._find(item)
        elif self._kind is COMMUNITIES and (table := self.grid.rows.table) is not None:
            ranking = table.subject.graph.ranking
            self._find(int(ranking[(table.item_of_node[ranking] == item).argmax()]))

    def _find(self, node: int) -> None:
        self.found.emit(int(self._document.in_whole(np.array([node]))[0]))

    def _follow_selection(self) -> None:
        if self.isVisible():
            self.grid.follow_selection()
            self._count()

    def _chosen_items(self) -> Int64s:
        rows = self.grid.rows
        return rows.items[rows.chosen[rows.items]] if len(self._owner.selection) else no_nodes()

    def _count(self) -> None:
        rows, chosen = self.grid.rows, len(self._chosen_items())
        self._copy.setText("Copy selected" if chosen else "Copy all")
        self._copy.setEnabled(len(rows.items) > 0)
        if self.editing is not None:
            self.links["add"].setEnabled(self.editing.can_edit)
            self.links["set"].setEnabled(self.editing.can_edit and bool(chosen and self.editing.settable))
        if rows.table is None or rows.view != self.view:
            self.count.setText("Working…")
            return
        total = counted(rows.table.count, self._kind.singular, self._kind.plural)
        text = total if len(rows.items) == rows.table.count else f"{len(rows.items):,} of {total}"
        self.count.setText(f"{text} · {chosen:,} selected" if chosen else text)


def _add_clear_button(field: QLineEdit, look: Look) -> None:
    """Qt's own would stop the window while it searched the desktop's icons."""
    clear = QAction(look.icon("close"), "Clear", field, visible=False)
    field.addAction(clear, QLineEdit.ActionPosition.TrailingPosition)
    clear.triggered.connect(field.clear)
    field.textChanged.connect(lambda text: clear.setVisible(bool(text)))
    look.changed.connect(lambda: clear.setIcon(look.icon("close")))


def _link(text: str, tip: str, run: Callable[[], object]) -> QToolButton:
    button = configured(
        QToolButton(), text=text, toolTip=tip, role="link", focusPolicy=Qt.FocusPolicy.TabFocus
    )
    button.clicked.connect(lambda: run())
    return button
