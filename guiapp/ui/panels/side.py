"""The right panel: the score, the tabs, and the selection's profile."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import cast

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtWidgets import QFrame, QTabWidget, QToolButton, QVBoxLayout, QWidget

from guiapp.session.workspace import Workspace
from guiapp.ui.look import Look
from guiapp.ui.panels.communities import CommunityList
from guiapp.ui.panels.communities_tab import CommunitiesTab
from guiapp.ui.panels.details import Details
from guiapp.ui.panels.level_chooser import LevelChooser
from guiapp.ui.panels.move_gains import MoveGainsPanel
from guiapp.ui.panels.partitions import PartitionChooser
from guiapp.ui.panels.score import Score
from guiapp.ui.panels.slice_note import SliceNote
from guiapp.ui.panels.wide import WidePlace
from guiapp.ui.profile.panel import ProfilePanel
from guiapp.ui.text_size import keep_scaled
from guiapp.ui.widgets import configured, row
lazy from guiapp.ui.tables.page import COMMUNITIES, EDGES, NODES, TablePage

_COMMUNITIES, _NODES, _EDGES = "Communities", "Nodes", "Edges"
_WIDTH_FOR_MARGINS, _WIDTH_IN_LINES = 176, 11


class SidePanel(QFrame):
    found = Signal(int)
    """A table asks for the view to fly to a node."""
    export_requested = Signal(str)
    """Carries the kind of table."""

    def __init__(self, workspace: Workspace, look: Look, wide: WidePlace) -> None:
        super().__init__()
        self.setObjectName("side")
        self._workspace, self._look, self._wide = workspace, look, wide
        self._expanders: list[QToolButton] = []
        self.score = Score(workspace, look)
        self.partitions = PartitionChooser(workspace)
        self.communities = CommunityList(workspace, look)
        self.move_gains = MoveGainsPanel(workspace, look)
        self.profile = ProfilePanel(workspace, look)
        self.profile.measures_requested.connect(lambda: self.show_table(_NODES))
        self.details = Details(workspace, self.profile, self.move_gains)
        self._unmade: dict[str, Callable[[], QWidget]] = {}
        self._titles = [_COMMUNITIES]
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Views of the partition")
        self.tabs.currentChanged.connect(self._make_current)

        heading = QWidget()
        self.level = LevelChooser(workspace.document, heading)
        heading.setLayout(row(self.partitions, self.level, self._expander(_COMMUNITIES)))
        self.tabs.addTab(CommunitiesTab(heading, self.communities, self.details), _COMMUNITIES)
        self.add_tab(_NODES, lambda: self.nodes)
        for title in (_COMMUNITIES, _NODES, _EDGES):
            wide.add_page(title, partial(self._make_table, title), under=True)
        self._note_slice(wide.add_note)
        self.communities.wanted.connect(lambda: self.show_tab(_COMMUNITIES))
        look.changed.connect(self._restyle)
        layout = QVBoxLayout(self)
        layout.addWidget(self.score)
        layout.addWidget(self.tabs, 1)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)

    @cached_property
    def nodes(self) -> TablePage:
        page = TablePage(self._workspace, self._look, NODES, self._expander(_NODES))
        self._wire(page)
        return page

    def show_table(self, title: str = _COMMUNITIES) -> TablePage:
        """In the wide place. The nodes keep the filter and the order that they have in the tab."""
        page = cast("TablePage", self._wide.show_page(title))
        if title == _NODES == self._titles[self.tabs.currentIndex()]:
            page.set_view(self.nodes.view)
        page.grid.setFocus()
        return page

    def add_tab(self, title: str, make: Callable[[], QWidget]) -> None:
        """The widget is made when its tab is first shown, which keeps the launch short."""
        page = QWidget()
        QVBoxLayout(page).setContentsMargins(0, 0, 0, 0)
        self._unmade[title] = make
        self._titles.append(title)
        self.tabs.addTab(page, title)

    def show_tab(self, title: str) -> None:
        self.tabs.setCurrentIndex(self._titles.index(title))

    def community_on_screen(self, point: QPoint) -> int | None:
        """The community whose row, in either table, is at a global position."""
        found = (table.community_on_screen(point) for table in (self.communities, self.move_gains.table))
        return next((community for community in found if community is not None), None)

    def minimumSizeHint(self) -> QSize:
        """Whatever it holds, so that the canvas never moves for it."""
        return QSize(
            _WIDTH_FOR_MARGINS + _WIDTH_IN_LINES * self.fontMetrics().height(),
            super().minimumSizeHint().height(),
        )

    def _make_table(self, title: str) -> TablePage:
        kind = {_COMMUNITIES: COMMUNITIES, _NODES: NODES, _EDGES: EDGES}[title]
        page = TablePage(self._workspace, self._look, kind)
        page.export_requested.connect(lambda: self.export_requested.emit(kind.plural))
        self._wire(page)
        return page

    def _expander(self, title: str) -> QToolButton:
        text = f"Open the full table of {title.lower()}"
        button = configured(QToolButton(), objectName=f"expand-{title.lower()}", toolTip=text)
        configured(button, accessibleName=text, focusPolicy=Qt.FocusPolicy.TabFocus)
        keep_scaled(button, minimumSize=QSize(28, 28), maximumSize=QSize(28, 28), iconSize=QSize(16, 16))
        button.clicked.connect(lambda: self.show_table(title))
        self._expanders.append(button)
        self._restyle()
        return button

    def _restyle(self) -> None:
        for button in self._expanders:
            button.setIcon(self._look.icon("expand"))

    def _wire(self, page: TablePage) -> None:
        page.found.connect(self.found)
        page.menu_requested.connect(self.communities.menu_requested)

    def _make_current(self, index: int) -> None:
        make, layout = self._unmade.pop(self._titles[index], None), self.tabs.currentWidget().layout()
        if make is not None and layout is not None:
            self._note_slice(layout.addWidget)
            layout.addWidget(make())

    def _note_slice(self, place: Callable[[QWidget], None]) -> None:
        place(note := SliceNote(self._workspace.document.on_show))
        note.refresh()
