"""The page that asks every objective, and sets their answers beside the partition on show."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidgetItem

from guiapp.analysis.second_opinion import Agreement, Opinion, SecondOpinion, agreements, contested_nodes
from guiapp.detection.registry import LEIDEN, Method
from guiapp.model.checks import CheckKind
from guiapp.model.operations.check import Check, opinion_partition, second_opinion_of
from guiapp.model.state import State
from guiapp.quality.registry import OBJECTIVES
from guiapp.runtime.arrays import Int32s
from guiapp.runtime.text import counted, format_q
from guiapp.session.latest_job import LatestJob
from guiapp.session.worker_policy import Cost, policy
from guiapp.session.workspace import Workspace
from guiapp.ui.checks.page import RunPage
from guiapp.ui.checks.rows import ShortTable, fit_rows
from guiapp.ui.look import Look
from guiapp.ui.page_parts import button, column, say
from guiapp.ui.text_size import keep_scaled
from guiapp.ui.widgets import paragraph, row

_COLUMNS = {
    "Objective": "",
    "Found": "The number of communities",
    "Score": "Each objective has its own scale, so these cannot be compared",
    "AMI": "Adjusted mutual information with the partition on show: 1 for the same, about 0 by chance",
}
_LEAST_COLUMN_WIDTH = 56


class SecondOpinionPage(RunPage[SecondOpinion]):
    kind = CheckKind.SECOND_OPINION
    title = "Get a second opinion"
    verb = "Ask"
    introduction = (
        "Each objective has its own idea of a community, and none is best on every graph.\n\n"
        "This searches under all that apply, and marks the nodes that they put elsewhere than the partition "
        "on show. What they all agree on is worth trusting."
    )
    amounts = (("All objectives", None),)
    is_live = False

    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__(workspace, look)
        self.amount.hide()
        self.method.setCurrentIndex(self.method.findData(LEIDEN.name))
        self._compared: tuple[SecondOpinion, Int32s] | None = None
        self._agreed: list[Agreement] = []
        self._marks_next = False
        self._latest: LatestJob[list[Agreement]] = LatestJob(self, self._receive, workspace.jobs.failed.emit)

        self.table = _OpinionTable()
        self.headline, self.detail = paragraph(role="heading"), paragraph(role="")
        self.remarks, self.footnote = paragraph(role=""), paragraph()
        self.use = button("Show it", "Keep this partition, and score it by its own objective")
        self.select = button("Mark all contested")
        self._result = column(
            self.table,
            self.headline,
            self.detail,
            row(self.select, self.use, None),
            self.remarks,
            self.footnote,
        )
        self._lay_out(self._controls, self.message, self._result)

        self.table.chosen.connect(lambda _: self._show_choice(marks=True))
        self.select.clicked.connect(self._choose_all)
        self.use.clicked.connect(self._use)
        self._document.nodes_changed.connect(self._latest.cancel)

    def make_check(self, state: State, method: Method, amount: Any) -> Check[SecondOpinion]:
        self._marks_next = True
        return second_opinion_of(state, method)

    def show_result(self, result: SecondOpinion | None) -> None:
        self._result.setVisible(result is not None)
        membership = self._document.partition.membership
        if result is None:
            self._latest.cancel()
            self._compared = None
        elif self._compared is None or self._compared[0] is not result or self._compared[1] is not membership:
            if self._compared is None or self._compared[0] is not result:
                self._latest.cancel()
                self._agreed = []
                self.table.setCurrentCell(-1, -1)
            self._compared = result, membership
            self._show_table(result)
            size = len(membership) * len(result.opinions)
            self._latest.ask(agreements(result, membership), inline=policy.is_quick(size, Cost.TEXT))

    @property
    def _chosen(self) -> Opinion | None:
        index = self.table.currentRow()
        return None if self._compared is None or index < 0 else self._compared[0].opinions[index]

    def _receive(self, agreed: list[Agreement]) -> None:
        if self._compared is not None:
            self._agreed, marks, self._marks_next = agreed, self._marks_next, False
            self._show_table(
                self._compared[0], marks=marks and self.isVisible() and not self._workspace.drag.is_on
            )

    def _show_table(self, result: SecondOpinion, *, marks: bool = False) -> None:
        amis = [format_q(each.ami, 2) for each in self._agreed] or ["…"] * len(result.opinions)
        self.table.show_opinions(result.opinions, amis)
        left_out = [
            f"{OBJECTIVES[name].label}: {why}"
            for name, why in result.not_applicable.items()
            if name in OBJECTIVES
        ]
        remarks = [f"{each.title}: {each.remark}" for each in result.opinions if each.remark]
        say(self.remarks, "\n\n".join([*remarks, *left_out]))
        if conditions := self.check.conditions:
            self.footnote.setText(f"{conditions.origin.method.label} · seed {conditions.origin.seed}")
        self._show_choice(marks=marks)

    def _show_choice(self, *, marks: bool) -> None:
        opinion = self._chosen
        self.use.setVisible(opinion is not None)
        if self._compared is None or not self._agreed:
            self.headline.setText("Comparing…")
            say(self.detail, "")
            return
        if opinion is None:
            nodes = contested_nodes(self._compared[0], self._agreed)
            total = counted(len(self._compared[1]), "node")
            self.headline.setText(
                f"{len(nodes):,} of {total} contested" if len(nodes) else "No node is contested"
            )
            say(self.detail, "Click an objective to see what it is good and bad at, and where it differs.")
        else:
            nodes = self._agreed[self.table.currentRow()].differing
            differing = counted(len(nodes), "node differs", "nodes differ") if len(nodes) else "the same"
            self.headline.setText(f"{opinion.title}: {differing}")
            resolution = "" if opinion.resolution is None else f"Run at γ = {opinion.resolution:.3g}."
            say(
                self.detail,
                " ".join(filter(None, [opinion.kind.good_at, opinion.kind.bad_at, resolution])),
            )
        if marks:
            self._document.select(nodes)

    def _choose_all(self) -> None:
        self.table.setCurrentCell(-1, -1)
        self._show_choice(marks=True)

    def _use(self) -> None:
        opinion, conditions, document = self._chosen, self.check.conditions, self._document
        if opinion is not None and conditions is not None:
            state = document.state
            scoring = replace(
                state.scoring, objective=opinion.objective, resolution=opinion.scoring.resolution
            )
            document.add_partition(opinion_partition(state, conditions, opinion), scoring=scoring)


class _OpinionTable(ShortTable):
    def __init__(self) -> None:
        super().__init__("What each objective finds", "")
        self.setColumnCount(len(_COLUMNS))
        keep_scaled(self.horizontalHeader(), minimumSectionSize=_LEAST_COLUMN_WIDTH)
        for index, (title, meaning) in enumerate(_COLUMNS.items()):
            self.setHorizontalHeaderItem(index, _cell(title, index, meaning))
            if index:
                self.horizontalHeader().setSectionResizeMode(index, QHeaderView.ResizeMode.ResizeToContents)

    def show_opinions(self, opinions: tuple[Opinion, ...], amis: list[str]) -> None:
        self.setRowCount(len(opinions))
        for index, (opinion, ami) in enumerate(zip(opinions, amis, strict=True)):
            kind, score = opinion.kind, opinion.score
            full = f"{opinion.title}: {kind.symbol} = {format_q(score)} {kind.unit}".rstrip()
            texts = (
                kind.label,
                f"{opinion.communities:,}",
                f"{score:z,.0f}" if abs(score) >= 1000 else f"{score:z#.4g}",
                ami,
            )
            for at, text in enumerate(texts):
                self.setItem(index, at, _cell(text, at, full))
        fit_rows(self)


def _cell(text: str, column_index: int, tooltip: str) -> QTableWidgetItem:
    cell, align = QTableWidgetItem(text), Qt.AlignmentFlag
    cell.setTextAlignment((align.AlignRight if column_index else align.AlignLeft) | align.AlignVCenter)
    cell.setToolTip(tooltip)
    return cell
