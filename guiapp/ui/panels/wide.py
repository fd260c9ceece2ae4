"""The one place for what is too wide for the right panel. It opens beside the canvas, or under it."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QSplitter, QTabBar, QToolButton, QVBoxLayout, QWidget

from guiapp.ui.look import Look
from guiapp.ui.widgets import configured, row

_BESIDE, _UNDER = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class _Offer(NamedTuple):
    make: Callable[[], QWidget]
    orientation: Qt.Orientation
    spans_slices: bool


class WidePlace(QFrame):
    """Its tabs offer the pages that open on the same side as the one on show."""

    closed = Signal()

    def __init__(self, look: Look) -> None:
        super().__init__()
        self.setObjectName("wide")
        self._look = look
        self._offers: dict[str, _Offer] = {}
        self._made: dict[str, QWidget] = {}
        self._shares = {_BESIDE: 0.5, _UNDER: 0.5}
        self.splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        """Holds the place. The canvas goes before it."""
        self.splitter.addWidget(self)
        self.splitter.splitterMoved.connect(self._remember_share)
        self.tabs = configured(QTabBar(), accessibleName="Pages", drawBase=False, expanding=False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.currentChanged.connect(lambda index: self.show_page(list(self._offers)[index]))
        self.close_button = configured(
            QToolButton(), accessibleName="Close", toolTip="Close", focusPolicy=Qt.FocusPolicy.TabFocus
        )
        self.close_button.clicked.connect(self.put_away)
        heading = configured(QFrame(), objectName="wide-heading")
        heading.setLayout(titles := row(self.tabs, None, self.close_button))
        titles.setContentsMargins(10, 0, 6, 0)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addWidget(heading)
        self._note_strip, self._notes, self._has_slices = QWidget(), row(), False
        self._note_strip.setLayout(self._notes)
        self._column.addWidget(self._note_strip)
        look.changed.connect(self._restyle)
        self._restyle()
        self.hide()

    @property
    def title(self) -> str | None:
        """Of the page on show."""
        return None if self.isHidden() else list(self._offers)[self.tabs.currentIndex()]

    def add_page(
        self, title: str, make: Callable[[], QWidget], *, under: bool = False, spans_slices: bool = False
    ) -> None:
        """The page is made when it is first wanted. One with many columns goes `under` the canvas."""
        self._offers[title] = _Offer(make, _UNDER if under else _BESIDE, spans_slices)
        self.tabs.blockSignals(True)
        self.tabs.addTab(title)
        self.tabs.blockSignals(False)

    def add_note(self, note: QWidget) -> None:
        """It goes above every page but those that span the slices."""
        self._notes.addWidget(note)

    def set_sliced(self, has_slices: bool) -> None:
        """Without slices, the pages that span them are not on offer."""
        self._has_slices = has_slices
        if (title := self.title) is not None:
            if self._offers[title].spans_slices and not has_slices:
                self.put_away()
            else:
                self.show_page(title)

    def show_page(self, title: str) -> QWidget:
        make, orientation, spans_slices = self._offers[title]
        if title not in self._made:
            self._made[title] = make()
            self._column.addWidget(self._made[title], 1)
        self.tabs.blockSignals(True)
        for index, offer in enumerate(self._offers.values()):
            is_offered = offer.orientation == orientation and (self._has_slices or not offer.spans_slices)
            # A call that changes nothing makes Qt forget that it has to lay the tabs out again.
            if is_offered != self.tabs.isTabVisible(index):
                self.tabs.setTabVisible(index, is_offered)
        self.tabs.setCurrentIndex(list(self._offers).index(title))
        self.tabs.blockSignals(False)
        self._note_strip.setVisible(not spans_slices)
        for name, page in self._made.items():
            page.setVisible(name == title)
        if self.isHidden() or orientation != self.splitter.orientation():
            self._open(orientation)
        return self._made[title]

    def toggle_page(self, title: str) -> None:
        if title == self.title:
            self.put_away()
        else:
            self.show_page(title)

    def put_away(self) -> None:
        self.hide()
        self.closed.emit()

    def _open(self, orientation: Qt.Orientation) -> None:
        self.splitter.setOrientation(orientation)
        self.show()
        room = self.splitter.width() if orientation == _BESIDE else self.splitter.height()
        size = round(room * self._shares[orientation])
        self.splitter.setSizes([room - size, size])

    def _remember_share(self) -> None:
        sizes = self.splitter.sizes()
        self._shares[self.splitter.orientation()] = sizes[-1] / sum(sizes)

    def _restyle(self) -> None:
        self.close_button.setIcon(self._look.icon("close"))
