"""The four checks behind a segmented control."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QFrame,
    QScrollArea,
    QSizePolicy,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from guiapp.document.workspace import Workspace
from guiapp.ui.checks.chance import ChancePage
from guiapp.ui.checks.compare import ComparePage
from guiapp.ui.checks.page import MARGIN, Page
from guiapp.ui.checks.resolution import ResolutionPage
from guiapp.ui.checks.stability import StabilityPage
from guiapp.ui.look import Look
from guiapp.ui.widgets import configured, row

_PAGES: dict[str, Callable[[Workspace, Look], Page]] = {
    "Chance": ChancePage,
    "Stability": StabilityPage,
    "Resolution": ResolutionPage,
    "Compare": ComparePage,
}


class ChecksPanel(QWidget):
    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__()
        self.setObjectName("checks")
        self._workspace, self._look = workspace, look
        self.pages: dict[str, Page] = {}
        """By title. Each is made when it is first chosen."""
        self.buttons: dict[str, QToolButton] = {}
        self._stack, group = QStackedWidget(), QButtonGroup(self)
        for title in _PAGES:
            button = self.buttons[title] = configured(QToolButton(), text=title, checkable=True)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            group.addButton(button)
        group.buttonClicked.connect(lambda button: self.show_page(button.text()))
        segments = configured(QFrame(), objectName="segments")
        segments.setLayout(inner := row(*self.buttons.values(), spacing=0))
        inner.setContentsMargins(2, 2, 2, 2)
        head = row(segments)
        head.setContentsMargins(MARGIN, 8, MARGIN, 0)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addLayout(head)
        layout.addWidget(self._stack)

    def show_page(self, title: str) -> Page:
        if title not in self.pages:
            self.pages[title] = _PAGES[title](self._workspace, self._look)
            scroller = configured(QScrollArea(), widgetResizable=True, focusPolicy=Qt.FocusPolicy.NoFocus)
            scroller.setFrameShape(QFrame.Shape.NoFrame)
            scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            # A bar that came and went would make the plots jump as they fill in.
            scroller.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
            scroller.setWidget(self.pages[title])
            self.pages[title].setAutoFillBackground(False)
            self._stack.addWidget(scroller)
        self.buttons[title].setChecked(True)
        self._stack.setCurrentIndex(list(self.pages).index(title))
        return self.pages[title]

    def showEvent(self, event: QShowEvent) -> None:
        if not self.pages:
            self.show_page(next(iter(_PAGES)))
