"""A sentence about the present moment. Opened, it adds the playback controls and the curve."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from guiapp.model.narration import describe_position
from guiapp.model.phrases import explain_move
from guiapp.session.playback import STEP_UNITS
from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Actions
from guiapp.ui.look import Look
from guiapp.ui.timeline.curve import ScoreCurve
from guiapp.ui.widgets import configured, plain_label, row, switch, tool_button

_LINES_WHEN_OPEN = 12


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
        self._speed.setToolTip("Speed. At 1× a whole run takes about 20 seconds.")
        self.caption = plain_label(name="caption")
        self.caption.setWordWrap(True)
        # Two lines always fit, and no text changes the size of anything.
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.caption.setContentsMargins(2, 0, 0, 0)
        self.curve = ScoreCurve(workspace, look)

        original = switch(
            actions["original-nodes"], "Original nodes", "Show every level on the original nodes."
        )
        extras = self._extras = (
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
        details.addLayout(row(*self._essentials, None, *extras, spacing=4))
        details.addWidget(self.curve)
        outer = QVBoxLayout(self)
        outer.setContentsMargins(10, 1, 10, 1)
        outer.setSpacing(1)
        outer.addLayout(row(self._play, self.caption, self.toggle))
        outer.addWidget(self._details)
        self.set_open(False)
        workspace.playback.changed.connect(self._open_for_playing)
        workspace.document.opened.connect(lambda: self.set_open(False))
        for signal in (
            workspace.visits.changed,
            workspace.runs.curve_changed,
            workspace.drag.changed,
            workspace.playback.changed,
        ):
            signal.connect(self._refresh)
        self._refresh()

    @property
    def is_open(self) -> bool:
        return not self._details.isHidden()

    def set_open(self, is_open: bool) -> None:
        self._details.setVisible(is_open)
        self._play.setVisible(not is_open)
        self.toggle.setText("Hide the timeline ▾" if is_open else "Show the timeline ▴")
        self._fit_height()
        self.toggled.emit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit_height()

    def _open_for_playing(self) -> None:
        if self._workspace.playback.is_playing:
            self.set_open(True)

    def _fit_height(self) -> None:
        line = self.fontMetrics().height()
        self.caption.setFixedHeight(2 * line)
        self.setMinimumHeight(_LINES_WHEN_OPEN * line if self.is_open else 2 * line + 2)
        self.setMaximumHeight(self._details.maximumHeight() if self.is_open else self.minimumHeight())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow window the last controls are left to the menus."""
        room = self.width() - 28 - sum(each.sizeHint().width() + 4 for each in self._essentials)
        for widget in self._extras:
            room -= widget.sizeHint().width() + 4
            widget.setVisible(room >= 0)

    def _refresh(self) -> None:
        document, drag, state = self._workspace.document, self._workspace.drag, self._workspace.document.state
        self._speed.setText(f"{self._workspace.playback.speed:g}×")
        attempt = self._workspace.runs.attempt
        if document.score is None:
            text = ""
        elif drag.move_gains is not None and drag.target is not None:
            text = explain_move(state.graph, document.styles, drag.move_gains, drag.target)
        elif attempt is not None and attempt.reports:
            # The objective may have changed since the search began.
            objective, (_, best, bound) = attempt.state.objective, attempt.reports[-1]
            decimals = min(objective.decimals + 2, 6)
            text = f"{attempt.origin.method.label} has reached {objective.equation(best, decimals)} so far."
            if bound is not None:
                rounded_outwards = bound + objective.gain(0.5 * 10.0**-decimals)
                text += f" No partition beats {objective.format_score(rounded_outwards, decimals)}."
        else:
            text = describe_position(state, document.cursor, self._workspace.visits.current)
        self.caption.setText(text)
