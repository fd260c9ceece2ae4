"""A sentence about the present moment. Opened, it adds the playback controls and the curve."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QSplitter, QToolButton, QVBoxLayout, QWidget

from guiapp.model.beats import STEP_UNITS
from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Actions
from guiapp.ui.look import Look
from guiapp.ui.timeline.caption import Caption
from guiapp.ui.timeline.curve import ScoreCurve
from guiapp.ui.widgets import configured, plain_label, row, switch, tool_button

_LINES_WHEN_OPEN, _CURVE_HEIGHT = 7, 96


class Timeline(QFrame):
    toggled = Signal()

    def __init__(self, workspace: Workspace, look: Look, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("timeline")
        self.setMinimumWidth(600)
        self._workspace = workspace
        transport = [
            tool_button(actions[name], "transport", with_text=False)
            for name in ("to-start", "step-back", "play", "step-forward", "to-end")
        ]
        segments = configured(QFrame(), objectName="segments")
        segments.setLayout(
            layout := row(*(tool_button(actions[f"step-by-{unit}"]) for unit in STEP_UNITS), spacing=0)
        )
        layout.setContentsMargins(2, 2, 2, 2)
        step_by = plain_label("Step by", "muted")
        step_by.setContentsMargins(10, 0, 2, 0)
        self._speed = tool_button(actions.menus["speed"])
        self._speed.setToolTip(
            "Speed. At 1× there is time to read each sentence, and a large run takes 20 seconds."
        )
        self.caption = Caption(workspace)
        self.faster, self.skip = tool_button(actions["faster"], "link"), transport[-1]
        self.curve = ScoreCurve(workspace, look)

        original = switch(
            actions["original-nodes"], "Original nodes", "Show every level on the original nodes."
        )
        extras = self._extras = (
            self.faster,
            original,
            *(tool_button(actions[name], "link") for name in ("suggest", "resume")),
        )
        self._essentials = *transport, step_by, segments, self._speed
        self._play = tool_button(actions["play"], with_text=False)
        self.toggle = configured(QToolButton(), role="link", focusPolicy=Qt.FocusPolicy.TabFocus)
        self.toggle.clicked.connect(actions["show-timeline"].trigger)
        self._details = QWidget()
        details = QVBoxLayout(self._details)
        details.setContentsMargins(4, 0, 4, 6)
        details.setSpacing(4)
        details.addLayout(row(*self._essentials, extras[0], None, *extras[1:], spacing=4))
        details.addWidget(self.curve)
        outer = QVBoxLayout(self)
        outer.setContentsMargins(10, 1, 10, 1)
        outer.setSpacing(1)
        outer.addLayout(row(self._play, self.caption, self.toggle))
        outer.addWidget(self._details)
        self.set_open(False)
        workspace.playback.changed.connect(self._open_for_playing)
        workspace.document.opened.connect(lambda: self.set_open(False))
        workspace.playback.changed.connect(self._refresh)
        workspace.visits.changed.connect(self._open_for_working)
        self._refresh()

    @property
    def is_open(self) -> bool:
        return not self._details.isHidden()

    def set_open(self, is_open: bool) -> None:
        self._details.setVisible(is_open)
        self._play.setVisible(not is_open)
        self.toggle.setText("Hide the timeline ▾" if is_open else "Show the timeline ▴")
        self.caption.set_brief(not is_open)
        self._fit_height()
        self.toggled.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self._fit_height()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit_height()

    def _open_for_playing(self) -> None:
        if self._workspace.playback.is_playing:
            self.set_open(True)

    def _open_for_working(self) -> None:
        if self._workspace.playback.hides_future and not self.is_open:
            self.set_open(True)

    def _fit_height(self) -> None:
        line = self.fontMetrics().height()
        self.caption.setFixedHeight(round((3.4 if self.is_open else 2) * line))
        self.setMinimumHeight(_LINES_WHEN_OPEN * line + _CURVE_HEIGHT if self.is_open else 2 * line + 2)
        self.setMaximumHeight(self._details.maximumHeight() if self.is_open else self.minimumHeight())
        # A splitter keeps to a size that it was once given, even above the widget's maximum.
        if not self.is_open and isinstance(splitter := self.parentWidget(), QSplitter):
            splitter.setSizes([splitter.height(), self.minimumHeight()])

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow window the last controls are left to the menus."""
        room = self.width() - 28 - sum(each.sizeHint().width() + 4 for each in self._essentials)
        for widget in self._extras:
            room -= widget.sizeHint().width() + 4
            widget.setVisible(room >= 0)

    def _refresh(self) -> None:
        self._speed.setText(f"{self._workspace.playback.speed:g}×")
