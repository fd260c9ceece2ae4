"""The right panel: Q, the tabs, and the selection's options."""

from collections.abc import Callable

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QFrame, QTabWidget, QVBoxLayout, QWidget

from guiapp.document.workspace import Workspace
from guiapp.ui.look import Look
from guiapp.ui.panels.communities import CommunityList
from guiapp.ui.panels.options import NodeOptions
from guiapp.ui.panels.overview import Overview
from guiapp.ui.panels.partitions import PartitionChooser
from guiapp.ui.panels.score import Score


class SidePanel(QFrame):
    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__()
        self.setObjectName("side")
        self.setMinimumWidth(320)
        self.score = Score(workspace, look)
        self.partitions = PartitionChooser(workspace)
        self.communities = CommunityList(workspace)
        self.options = NodeOptions(workspace, look)
        self._unmade: dict[str, Callable[[], QWidget]] = {}
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Views of the partition")
        self.tabs.currentChanged.connect(self._make_current)

        self.tabs.addTab(Overview(self.partitions, self.communities, self.options), "Communities")
        layout = QVBoxLayout(self)
        layout.addWidget(self.score)
        layout.addWidget(self.tabs, 1)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)

    def add_tab(self, title: str, make: Callable[[], QWidget]) -> None:
        """The widget is made when its tab is first shown, which keeps the launch short."""
        page = QWidget()
        QVBoxLayout(page).setContentsMargins(0, 0, 0, 0)
        self._unmade[title] = make
        self.tabs.addTab(page, title)

    def show_tab(self, title: str) -> None:
        self.tabs.setCurrentIndex([self.tabs.tabText(at) for at in range(self.tabs.count())].index(title))

    def community_on_screen(self, point: QPoint) -> int | None:
        """The community whose row, in either table, is at a global position."""
        found = (table.community_on_screen(point) for table in (self.communities, self.options.table))
        return next((community for community in found if community is not None), None)

    def _make_current(self, index: int) -> None:
        make, layout = self._unmade.pop(self.tabs.tabText(index), None), self.tabs.currentWidget().layout()
        if make is not None and layout is not None:
            layout.addWidget(make())
