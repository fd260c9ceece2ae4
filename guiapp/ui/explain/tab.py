"""Explain: the score in force, with its working."""

from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QToolButton, QVBoxLayout, QWidget

from guiapp.graph.partition import Partition
from guiapp.quality.modularity import Modularity
from guiapp.quality.objective import Objective
from guiapp.session.workspace import Workspace
from guiapp.ui.explain.breakdown import Breakdown
from guiapp.ui.explain.codebooks import CodebooksPage
from guiapp.ui.explain.density import DensityPage, DensitySharesPage
from guiapp.ui.explain.description import DescriptionPage
from guiapp.ui.explain.page import ExplainPage
from guiapp.ui.explain.pairs import PairsPage
from guiapp.ui.explain.proof import ProofPage
from guiapp.ui.explain.signs import SignsPage
from guiapp.ui.explain.strings import StringsPage
from guiapp.ui.explain.sums import SumsPage
from guiapp.ui.explain.walk import WalkPage
from guiapp.ui.look import Look
from guiapp.ui.widgets import SegmentedControl, paragraph, scrolling

_PageKind = type[ExplainPage[Any]]
_PAGES: tuple[_PageKind, ...] = (
    *(SignsPage, DensityPage, SumsPage, DensitySharesPage, PairsPage, ProofPage, StringsPage),
    *(CodebooksPage, WalkPage, DescriptionPage),
)


class ExplainTab(QWidget):
    """Offers the pages that explain the objective in force. Each is made when it is first chosen."""

    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__()
        self._workspace, self._look = workspace, look
        self.pages: dict[str, ExplainPage[Any]] = {}
        """Those on offer that have been made, by title."""
        self.buttons: dict[str, QToolButton] = {}
        self._breakdown, self._message = Breakdown(), paragraph("explain-message")
        self._choosers: dict[tuple[_PageKind, ...], SegmentedControl] = {}
        self._made: dict[_PageKind, tuple[ExplainPage[Any], QScrollArea]] = {}

        self._head = QVBoxLayout()
        self._head.setContentsMargins(18, 8, 18, 0)
        self._head.setSpacing(10)
        self._head.addWidget(self._breakdown)
        self._head.addWidget(self._message)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(4)
        self._column.addLayout(self._head)
        self._column.addStretch()
        workspace.document.on_show.partition_changed.connect(self._refresh)
        workspace.drag.changed.connect(self._show_terms)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        document = self._workspace.document.on_show
        objective = document.state.objective
        self._show_terms()
        self._message.setText(_remark(document.partition, objective))
        self._message.setVisible(bool(self._message.text()))
        offered = (
            () if objective.why_undefined else tuple(kind for kind in _PAGES if kind.explains(objective))
        )
        self._offer(offered)
        chosen = next((kind for kind in offered if self.buttons[kind.title].isChecked()), None)
        if chosen is not None and chosen not in self._made:
            page = chosen(self._workspace, self._look)
            self._made[chosen] = page, scrolling(page)
            self._column.insertWidget(1, self._made[chosen][1], 1)
        for kind, (_, scroller) in self._made.items():
            scroller.setVisible(kind is chosen)
        self.pages = {kind.title: page for kind, (page, _) in self._made.items() if kind in offered}

    def _show_terms(self) -> None:
        if self.isVisible():
            objective, partition = (
                self._workspace.document.on_show.state.objective,
                self._workspace.drag.partition_on_show,
            )
            self._breakdown.show_terms(() if objective.why_undefined else objective.breakdown(partition))

    def _offer(self, offered: tuple[_PageKind, ...]) -> None:
        if offered and offered not in self._choosers:
            self._choosers[offered] = SegmentedControl(kind.title for kind in offered)
            self._choosers[offered].chosen.connect(lambda _: self._refresh())
            self._head.insertWidget(1, self._choosers[offered])
        for kinds, chooser in self._choosers.items():
            chooser.setVisible(kinds == offered and len(offered) > 1)
        self.buttons = self._choosers[offered].buttons if offered else {}


def _remark(partition: Partition, objective: Objective) -> str:
    network = partition.network
    if network.node_count == 1:
        return "The graph has one node, so there is nothing to divide."
    if objective.why_undefined:
        divides = isinstance(objective, Modularity) and network.total == 0
        reason = " Both of its terms divide by the total weight, which is zero." if divides else ""
        return objective.why_undefined + reason
    if len(partition.communities) == 1 and StringsPage.explains(objective):
        value = "0" if objective.resolution == 1 else "1 − γ"
        return f"With one community every edge is inside, just as chance expects, so Q is {value}."
    return " ".join(objective.notes)
