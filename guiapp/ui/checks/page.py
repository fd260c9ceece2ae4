"""What the pages of checks share."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLayout,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from guiapp.detection.registry import METHODS, Method, method_named
from guiapp.model.checks import CheckKind
from guiapp.model.operations.check import (
    Check,
)
from guiapp.model.provenance import shaping_of_sizes
from guiapp.model.scoring_words import objective_name, scope_notes, scoring_notes
from guiapp.model.state import State
from guiapp.session.check_controller import CheckController
from guiapp.session.workspace import Workspace
from guiapp.ui.look import Look
from guiapp.ui.page_parts import button, column, say
from guiapp.ui.widgets import configured, paragraph, plain_label, row

MARGIN = 18
_SCROLL_BAR = 10
_UNDIVIDED = "The partition on show is one community. This check does not use it, but searches afresh."


class CompactComboBox(QComboBox):
    """It shrinks with the panel, and scrolling the panel does not change it."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class KeyFigures(QWidget):
    """A few numbers side by side, each under its title."""

    def __init__(self, tooltips: Mapping[str, str]) -> None:
        super().__init__()
        self.values = {title: plain_label(role="measure") for title in tooltips}
        self.setLayout(layout := row())
        for title, value in self.values.items():
            cell = configured(QWidget(), toolTip=f"<qt>{tooltips[title]}</qt>")
            stack = QVBoxLayout(cell)
            stack.setContentsMargins(0, 0, 0, 0)
            stack.setSpacing(0)
            stack.addWidget(plain_label(title, "small"))
            stack.addWidget(value)
            value.setAccessibleDescription(title)
            layout.addWidget(cell)

    def fill(self, *texts: str) -> None:
        for label, text in zip(self.values.values(), texts, strict=True):
            label.setText(text)


class CheckPage(QWidget):
    """A hidden page does no work: `refresh` runs when it is shown and while it stays so."""

    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__()
        self._workspace, self._document, self._look = workspace, workspace.document.on_show, look
        self.message = paragraph(role="muted")
        self._document.partition_changed.connect(self._refresh_if_shown)

    def begin(self) -> None:
        """Do what the page is for, unless that is done or under way."""

    def refresh(self) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()

    def _lay_out(self, *items: QWidget | QLayout) -> None:
        spare = QVBoxLayout()
        spare.addStretch()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(MARGIN, 4, MARGIN - _SCROLL_BAR, 8)
        layout.addWidget(column(*items, spare))


class RunPage[Result](CheckPage):
    """A check that runs a method many times: a row of controls, a message, and then the result."""

    kind: CheckKind
    title = ""
    verb = ""
    introduction = ""
    """It may hold {symbol}, for the score's."""
    amount_name = ""
    amounts: Sequence[tuple[str, Any]] = ()
    """The first is the default."""
    is_live = True

    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__(workspace, look)
        self.check: CheckController[Result] = CheckController(workspace, self.kind, self.title, self)
        self.run_button = configured(button(self.verb), role="run")
        self.amount, self.method = CompactComboBox(self.amount_name), CompactComboBox("The method to run")
        self.amount.addItems([text for text, _ in self.amounts])
        for each in METHODS.values():
            if each.stand_in is None:
                self.method.addItem(each.label, each.name)
        self._controls = row(self.run_button)
        self._controls.addWidget(self.amount, 7)
        self._controls.addWidget(self.method, 5)
        self._followed: Method | None = None
        self._asked: tuple[object, ...] = ()
        self._follow_method()
        self._document.state_changed.connect(self._follow_method)
        self._document.opened.connect(self._forget_question)
        self.check.changed.connect(self._refresh_if_shown)
        self.run_button.clicked.connect(lambda: self.check.stop() if self.check.is_running else self._run())

    def make_check(self, state: State, method: Method, amount: Any) -> Check[Result]:
        raise NotImplementedError

    def show_result(self, result: Result | None) -> None:
        raise NotImplementedError

    def begin(self) -> None:
        is_answered = self.check.is_running or self.check.result is not None
        if not self._obstacle() and not (is_answered and self._asked in ((), self._question())):
            self._run()

    def refresh(self) -> None:
        check, obstacle = self.check, self._obstacle()
        self.run_button.setText("Stop" if check.is_running else self.verb)
        self.run_button.setEnabled(not obstacle)
        for choice in (self.amount, self.method):
            choice.setEnabled(not obstacle and not check.is_running)
        say(self.message, obstacle or self._status())
        self.show_result(check.so_far)

    @property
    def settings(self) -> str:
        """What the result on show was computed with."""
        if (conditions := self.check.conditions) is None:
            return ""
        origin, state = conditions.origin, self._document.state
        objective = state.objective
        has_resolution = objective.kind.has_resolution and self.kind is not CheckKind.SWEEP
        settings = (
            origin.method.label,
            f"seed {origin.seed}",
            objective_name(state),
            f"γ = {objective.resolution:g}" if has_resolution else "",
            *objective.network.describe(),
            *scope_notes(state),
            *scoring_notes(state),
        )
        return " · ".join(filter(None, settings))

    def _question(self) -> tuple[object, ...]:
        return self._document.state.seed, self.method.currentIndex(), self.amount.currentIndex()

    def _forget_question(self) -> None:
        self._asked = ()

    def _run(self) -> None:
        method, amount = (
            method_named(self.method.currentData()),
            self.amounts[self.amount.currentIndex()][1],
        )
        self._asked = self._question()
        self.check.start(self.make_check(self._document.state, method, amount), live=self.is_live)

    def _follow_method(self) -> None:
        method = self._document.state.history.method
        if method is not None and method != self._followed and method.name in METHODS:
            self._followed = method
            self.method.setCurrentIndex(self.method.findData(method.for_repeats.name))

    def _obstacle(self) -> str:
        if self._document.graph.node_count == 1:
            return "The graph has one node, so there are no communities to check."
        reason = self._document.state.objective.why_undefined
        return f"{reason} There is nothing to check." if reason else ""

    def _status(self) -> str:
        check = self.check
        if check.is_running:
            return "Working…" if check.so_far is None else ""
        if check.outdated_by:
            return (
                f"The last result no longer holds, since you changed the {check.outdated_by}. Run it again."
            )
        shaped = shaping_of_sizes(self._document.state.history.steps)
        caveat = shaped and (
            f"The partition on show {shaped}. This check searches freely, "
            "so it speaks for the graph and not for that partition."
        )
        if check.result is not None:
            return caveat
        if check.was_stopped:
            return "This was stopped before the end, so there is no result."
        is_undivided = len(self._document.partition.communities) == 1
        introduction = self.introduction.format(symbol=self._document.state.objective.symbol)
        return "\n\n".join(filter(None, [introduction, _UNDIVIDED if is_undivided else caveat]))
