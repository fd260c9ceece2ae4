"""A score community by community: its formula, a table of shares, and the working of one of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtWidgets import QAbstractItemView, QSizePolicy

from guiapp.graph.partition import Partition
from guiapp.quality.objective import Objective
from guiapp.session.workspace import Workspace
from guiapp.ui.explain.page import ExplainPage
from guiapp.ui.explain.typeset import Box, Formula
from guiapp.ui.look import Look
from guiapp.ui.panels.table import ROW_HEIGHT, CommunityColumn, CommunityTable
from guiapp.ui.tables.cells import Index
from guiapp.ui.text_size import scaled
from guiapp.ui.widgets import ElidedLabel, paragraph

_FEWEST_ROWS = 4


@dataclass(frozen=True, kw_only=True)
class Shares:
    formula: Sequence[Box]
    columns: Sequence[CommunityColumn]
    widths: Sequence[int] = (53, 60, 57)
    working: Callable[[int], Box]
    """Of one community's share."""
    key: str


class SharesPage[Explained: Objective](ExplainPage[Explained]):
    title = "By community"

    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__(workspace, look)
        self._chosen = 0
        self._formula, self._working = Formula(look, "by-community"), Formula(look, "of-community")
        self._title, self._key = ElidedLabel("figure"), paragraph("key")
        self.table = CommunityTable(self._document, "Each community's share", editable=False)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.table.setToolTip("Click a community to see its working")
        self.table.selectionModel().currentRowChanged.connect(self._choose)
        for widget in (self._formula, self.table, self._title, self._working, self._key):
            self._column.addWidget(widget)
        self.table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self._column.setStretchFactor(self.table, 1)
        self._column.addStretch()

    def _shares(self, partition: Partition, objective: Explained) -> Shares:
        raise NotImplementedError

    def _show(self, partition: Partition, objective: Explained) -> None:
        styles, communities = self._document.styles, partition.communities
        wanted = self._chosen if self._drag.target is None else self._drag.target
        lit = wanted if partition.size_of(wanted) else int(communities[0])
        shares = self._shares(partition, objective)
        columns = CommunityColumn("Name", styles.name), *shares.columns
        self.table.show_rows(communities, columns, list(map(scaled, shares.widths)), lit)
        heading = self.table.horizontalHeader().sizeHint().height()
        self.table.setMinimumHeight(heading + scaled(ROW_HEIGHT) * min(len(communities), _FEWEST_ROWS))
        self.table.setMaximumHeight(
            min(heading + scaled(ROW_HEIGHT) * len(communities), self.maximumHeight())
        )
        if self._drag.target is not None:
            self.table.scrollTo(self.table.rows.index(int(np.searchsorted(communities, lit)), 0))
        self._formula.show_lines(*shares.formula)
        self._title.setText(f"The share of {styles.name(lit)}")
        self._working.show_lines(shares.working(lit))
        self._key.setText(shares.key)

    def _choose(self, index: Index) -> None:
        if index.isValid():
            self._chosen = int(self.table.rows.communities[index.row()])
            self._follow()
