"""The page on resolution: the sweep, and the communities that may be hiding smaller ones."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QBoxLayout

from guiapp.analysis.sweep import Point, Sweep, below_resolution_limit
from guiapp.detection.registry import Method
from guiapp.graph.partition import Partition
from guiapp.model.checks import CheckKind
from guiapp.model.operations.check import (
    Check,
    sweep_of,
    sweep_partition,
)
from guiapp.model.state import State
from guiapp.quality.objective import Objective
from guiapp.quality.registry import OBJECTIVES
from guiapp.runtime.text import counted
from guiapp.session.workspace import Workspace
from guiapp.ui.checks.page import RunPage
from guiapp.ui.checks.rows import ShortTable, fit_rows
from guiapp.ui.checks.sweep_plot import SweepPlot, SweepView
from guiapp.ui.look import Look
from guiapp.ui.page_parts import button, column, say
from guiapp.ui.panels.table import CommunityColumn, CommunityTable
from guiapp.ui.text_size import keep_scaled, scaled
from guiapp.ui.widgets import paragraph, plain_label, row

_LEAST_WIDTH_FOR_TWO = 400


class ResolutionPage(RunPage[Sweep]):
    kind = CheckKind.SWEEP
    title = "Sweep the resolution"
    verb = "Sweep"
    introduction = (
        "A larger γ gives smaller communities. A partition that survives a wide range of γ is more "
        "likely to mean something."
    )
    amount_name = "The resolutions to try"

    def __init__(self, workspace: Workspace, look: Look) -> None:
        self.amounts = _ranges(workspace.document.on_show.state.objective)
        super().__init__(workspace, look)
        self._span = 0.0, 0.0
        self._applied: tuple[Point, State] | None = None
        self.plot = SweepPlot(workspace, look)
        keep_scaled(self.plot, minimumHeight=130)
        self.ranges = ShortTable("Stable ranges", "Communities")
        self.explanation, self.footnote = paragraph(role=""), paragraph()
        self._result = column(self.plot, self.explanation, self.footnote)
        self.limit = LimitList(workspace)
        lists = self._lists = row(spacing=20)
        lists.addWidget(self.ranges, 4, Qt.AlignmentFlag.AlignTop)
        lists.addWidget(self.limit.widget, 5, Qt.AlignmentFlag.AlignTop)
        self._lay_out(self._controls, self.message, self._result, lists)
        self.plot.picked.connect(self._apply)
        self.ranges.chosen.connect(self._apply_range)

    def resizeEvent(self, event: QResizeEvent) -> None:
        ways, is_narrow = QBoxLayout.Direction, self.width() < scaled(_LEAST_WIDTH_FOR_TWO)
        self._lists.setDirection(ways.TopToBottom if is_narrow else ways.LeftToRight)

    def begin(self) -> None:
        self._offer_ranges()
        super().begin()

    def refresh(self) -> None:
        self._offer_ranges()
        for control in (self.run_button, self.amount, self.method):
            control.setVisible(self._document.state.objective.kind.has_resolution)
        super().refresh()

    def make_check(self, state: State, method: Method, amount: Any) -> Check[Sweep]:
        self._span = amount
        return sweep_of(state, method, *amount)

    def show_result(self, result: Sweep | None) -> None:
        self.limit.refresh()
        self._result.setVisible(result is not None)
        if result is None:
            self.plot.present(None)
            self.ranges.fill([])
            return
        span = (
            self._span
            if self.check.is_running
            else (result.points[0].resolution, result.points[-1].resolution)
        )
        view, settings = (
            SweepView(result, *span, self._document.state.objective),
            self.settings,
        )
        if view != self.plot.content:
            self.plot.present(view, settings)
        self.footnote.setText(settings)
        self.ranges.fill(
            [
                (f"γ {each.low:g} to {each.high:g}", f"{each.communities:,}", None)
                for each in result.stable_ranges
            ]
        )
        if self.check.is_running:
            say(self.explanation, "")
        elif result.stable_ranges:
            say(self.explanation, "Click a point or a range to apply it.")
        else:
            say(
                self.explanation,
                "No division of this graph survives a range of γ. Click a point to apply it.",
            )

    def _offer_ranges(self) -> None:
        self.amounts = _ranges(self._document.state.objective)
        for index, (text, _) in enumerate(self.amounts):
            self.amount.setItemText(index, text)

    def _obstacle(self) -> str:
        objective = self._document.state.objective
        if objective.kind.has_resolution:
            return super()._obstacle()
        others = " and ".join(each.label for each in OBJECTIVES.values() if each.has_resolution)
        return f"The {objective.title_in_sentence} has no resolution to sweep. {others} have one."

    def _apply_range(self, index: int) -> None:
        if result := self.check.result:
            self._apply(result.stable_ranges[index].middle)

    def _apply(self, point: Point) -> None:
        conditions, document = self.check.conditions, self._document
        # The second half of a double click must not keep a second copy.
        if conditions is not None and self._applied != (point, document.state):
            scoring = replace(document.state.scoring, resolution=point.resolution)
            document.add_partition(sweep_partition(conditions, point), scoring=scoring)
            self._applied = point, document.state


def _ranges(objective: Objective) -> list[tuple[str, tuple[float, float]]]:
    """The objective's own, a narrow one round its usual resolution, and a wide one."""
    low, high = objective.sweep_range
    usual = objective.usual_resolution or (low * high) ** 0.5
    spans = (low, high), (usual / 2, usual * 2), (low / 10, high * 10)
    rounded = [(float(f"{start:.1g}"), float(f"{end:.1g}")) for start, end in spans]
    return [(f"{start:g} to {end:g}", (start, end)) for start, end in rounded]


class LimitList:
    """The communities on show that are below the resolution limit."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._document = workspace, workspace.document.on_show
        self._judged: tuple[Partition, Objective] | None = None
        self._small = np.empty(0, np.int64)
        self.message = paragraph(role="")
        self.table = CommunityTable(self._document, "Communities below the resolution limit", editable=False)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.subdivide = button("Subdivide", "Search the chosen community on its own")
        heading = row(plain_label("Resolution limit", "heading"), None, self.subdivide)
        self.widget = column(heading, self.message, self.table)
        self.table.clicked.connect(self._select_members)
        self.subdivide.clicked.connect(lambda: workspace.runs.subdivide(self._chosen()))

    def refresh(self) -> None:
        document, partition = self._document, self._document.partition
        objective = document.state.objective
        is_scored = document.score is not None and document.graph.node_count > 1
        self.widget.setVisible(objective.has_resolution_limit and is_scored)
        if self._judged != (partition, objective):
            self._judged = partition, objective
            self._small = below_resolution_limit(partition, objective)
        columns = (
            CommunityColumn("Name", document.state.styles.name),
            CommunityColumn("Nodes", lambda community: f"{partition.size_of(community):,}"),
        )
        self.table.show_rows(self._small, columns, (54,), None)
        fit_rows(self.table)
        self.subdivide.setVisible(len(self._small) > 0)
        if len(self._small) == 0:
            self.message.setText("No community on show is small enough for Q to have hidden two inside it.")
            return
        if not self.table.currentIndex().isValid():
            self.table.selectRow(0)
        subject = counted(len(self._small), "community is", "communities are")
        self.message.setText(
            f"{subject} so small that one edge would hold two halves together. "
            "Subdividing one searches it on its own, and may lower Q."
        )

    def _chosen(self) -> int:
        return int(self._small[max(self.table.currentIndex().row(), 0)])

    def _select_members(self) -> None:
        self._document.select(self._document.partition.members(self._chosen()))
