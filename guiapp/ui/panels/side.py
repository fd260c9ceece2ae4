"""The right panel: Q, the communities, and the selection's options."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QFrame, QTabWidget, QVBoxLayout, QWidget

from guiapp.document.workspace import Workspace
from guiapp.ui.look import Look
from guiapp.ui.panels.communities import CommunityList
from guiapp.ui.panels.options import NodeOptions
from guiapp.ui.panels.score import Score


class SidePanel(QFrame):
    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__()
        self.setObjectName("side")
        self.setMinimumWidth(320)
        self.communities = CommunityList(workspace)
        self.options = NodeOptions(workspace, look)
        page = QWidget()
        page_layout = QVBoxLayout(page)
        page_layout.setContentsMargins(14, 2, 14, 0)
        page_layout.addWidget(self.communities)
        tabs = QTabWidget()
        tabs.setAccessibleName("Views of the partition")
        tabs.addTab(page, "Communities")

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(Score(workspace, look))
        layout.addWidget(tabs, 3)
        layout.addWidget(self.options, 2)

    def community_on_screen(self, point: QPoint) -> int | None:
        """The community whose row, in either table, is at a global position."""
        found = (table.community_on_screen(point) for table in (self.communities, self.options.table))
        return next((community for community in found if community is not None), None)
