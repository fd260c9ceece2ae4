"""What the selected nodes would do to Q by joining each community."""

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QFrame, QVBoxLayout

from guiapp.document.drag import Options
from guiapp.document.phrases import describe_nodes
from guiapp.document.workspace import Workspace
from guiapp.runtime.text import UNDEFINED, counted, format_amount, format_change
from guiapp.ui.canvas.badges import change_colour
from guiapp.ui.look import Look
from guiapp.ui.panels.table import Column, CommunityTable
from guiapp.ui.widgets import ElidedLabel, plain_label, row

_MOST_OPTIONS = 30
_EMPTY = "Select a node to see where it could go."


class NodeOptions(QFrame):
    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__()
        self.setObjectName("options")
        self._document, self._drag, self._look = workspace.document, workspace.drag, look
        self._title, self._detail = ElidedLabel("heading"), plain_label(role="small")
        self._empty = plain_label(_EMPTY, "small")
        self._empty.setWordWrap(True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._empty.setContentsMargins(4, 4, 4, 0)
        self.table = CommunityTable(
            self._document, "Communities that the selection could join", editable=False
        )
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.horizontalHeader().setSectionsClickable(False)
        self.table.setToolTip("Double-click a row to move the selection there")
        self.table.doubleClicked.connect(self._join)

        heading = row(self._title, None, self._detail)
        heading.setContentsMargins(4, 0, 4, 0)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 12, 14, 0)
        layout.setSpacing(0)
        layout.addLayout(heading)
        layout.addWidget(self._empty, 1)
        layout.addWidget(self.table, 1)
        for signal in (
            self._document.partition_changed,
            self._document.selection_changed,
            self._drag.changed,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        document, nodes = self._document, self._document.selection
        has_options = len(nodes) > 0 and document.modularity is not None
        self.table.setVisible(has_options)
        self._empty.setVisible(not has_options)
        self._empty.setText(_EMPTY if document.modularity is not None else "")
        self._title.setText(
            describe_nodes(document.graph, nodes, capital=True) if len(nodes) else "No selection"
        )
        self._detail.setText(
            counted(int(document.graph.degrees[nodes[0]]), "edge") if len(nodes) == 1 else ""
        )
        if has_options:
            self._show(self._drag.options or Options(document, nodes))

    def _show(self, options: Options) -> None:
        move, changes, network = options.move, options.changes, options.move.origin.network
        chance = self._document.resolution * move.chance
        columns = (
            Column(
                "If it joins" if len(options.nodes) == 1 else "If they join", self._document.state.styles.name
            ),
            Column(
                "Weight" if network.weighted else "Edges",
                lambda each: format_amount(move.links[each] * network.total),
            ),
            Column("Expected", lambda each: format_amount(chance[each] * network.total)),
            Column(
                "ΔQ",
                lambda each: UNDEFINED if each == move.home else format_change(changes[each]),
                lambda each: change_colour(self._look.theme, changes[each]),
            ),
        )
        best = options.best(_MOST_OPTIONS)
        widest = max(self.fontMetrics().horizontalAdvance(columns[-1].text(each)) for each in best)
        self.table.show_rows(np.array(best), columns, (46, 58, max(widest + 12, 64)), self._drag.target)

    def _join(self, index: QModelIndex) -> None:
        self._document.assign(self._document.selection, int(self.table.rows.communities[index.row()]))
