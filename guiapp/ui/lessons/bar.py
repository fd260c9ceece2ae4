"""The bar above the canvas that holds a lesson's colours, buttons and text."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QLayout, QPushButton, QStackedLayout, QToolButton, QVBoxLayout

from guiapp.ui.look import Look, swatch
from guiapp.ui.widgets import (
    ElidedLabel,
    configured,
    menu_text,
    plain_label,
    plain_tooltip,
    row,
    set_style_property,
)


class Paint(NamedTuple):
    community: int
    colour: int
    shape: float | None


class Choice(NamedTuple):
    """A button under the text."""

    text: str
    key: str = ""
    paint: Paint | None = None


class LessonBar(QFrame):
    chosen = Signal(int)
    """With the index of a choice."""
    brush_taken = Signal(object)
    """With a community, or None to inspect."""

    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self.setObjectName("lesson")
        self.setAccessibleName("Lesson")
        self.title = ElidedLabel("heading")
        self.progress = plain_label(name="lesson-progress")
        self.verdict = plain_label(name="lesson-verdict")
        self.text = plain_label(name="lesson-text")
        self.text.setWordWrap(True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.leave = _tool("Leave the lesson")
        self.inspect = configured(_tool("A click selects a node, and changes nothing (Esc)"), checkable=True)
        self.inspect.setText("Inspect")
        self.inspect.clicked.connect(lambda: self.brush_taken.emit(None))
        self.hint, self.solution, self.result, self.restart, self.next = map(
            _button, ("Hint", "Solution", "Result…", "Restart", "Next")
        )
        self.swatches: dict[int, QToolButton] = {}
        self.choices: list[QPushButton] = []
        self._paints: Sequence[Paint] = ()
        self._offered: Sequence[Choice] = ()
        self._swatch_row, self._choice_row = row(spacing=0), row()
        self._palette = configured(QFrame(), objectName="segments")
        self._palette.setLayout(palette := row(self.inspect, spacing=0))
        palette.setContentsMargins(2, 1, 2, 1)
        palette.addLayout(self._swatch_row)
        self._texts = QStackedLayout()

        heading = row(self.title, self.verdict, self._palette, None, self.progress, spacing=12)
        heading.addLayout(
            row(self.hint, self.solution, self.result, self.restart, self.next, self.leave, spacing=4)
        )
        choices = row(None)
        choices.insertLayout(0, self._choice_row)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 4, 8, 5)
        layout.setSpacing(3)
        layout.addLayout(heading)
        layout.addLayout(self._texts)
        layout.addLayout(choices)
        # Added earlier, it would flash up as a window of its own.
        self._texts.addWidget(self.text)
        look.changed.connect(self._restyle)
        self._restyle()

    def keep_room_for(self, texts: Sequence[str]) -> None:
        """For the longest of them, so that the canvas holds still during play."""
        _empty(self._texts, keep=1)
        for text in texts:
            self._texts.addWidget(configured(plain_label(text), wordWrap=True))

    def show_palette(self, paints: Sequence[Paint] | None, brush: int | None) -> None:
        self._palette.setVisible(paints is not None)
        if (paints := paints or []) != self._paints:
            self._paints = paints
            _empty(self._swatch_row)
            self.swatches = {each.community: self._add_swatch(each) for each in paints}
        self.inspect.setChecked(brush is None)
        for community, button in self.swatches.items():
            button.setChecked(community == brush)

    def show_choices(self, choices: Sequence[Choice]) -> None:
        if choices == self._offered:
            return
        had_focus, self._offered = any(each.hasFocus() for each in self.choices), choices
        _empty(self._choice_row)
        self.choices = [
            self._add_choice(each, partial(self.chosen.emit, at)) for at, each in enumerate(choices)
        ]
        if had_focus and self.choices:
            self.choices[0].setFocus()

    def show_progress(self, progress: str, *, is_over: bool, is_reached: bool) -> None:
        self.progress.setText(progress)
        set_style_property(self.progress, "reached", is_over and is_reached)
        set_style_property(self.next, "onward", is_over)

    def show_verdict(self, is_right: bool | None) -> None:
        self.verdict.setVisible(is_right is not None)
        self.verdict.setText("✓ Right" if is_right else "✗ Not quite")
        set_style_property(self.verdict, "right", bool(is_right))

    def _add_swatch(self, paint: Paint) -> QToolButton:
        button = configured(_tool(f"Paint in colour {paint.community + 1}"), checkable=True, role="swatch")
        button.setIcon(swatch(paint.colour, paint.community, paint.shape))
        button.setIconSize(QSize(side := self.fontMetrics().height() + 2, side))
        button.clicked.connect(lambda is_down: self.brush_taken.emit(paint.community if is_down else None))
        self._swatch_row.addWidget(button)
        button.show()
        return button

    def _add_choice(self, choice: Choice, choose: Callable[[], object]) -> QPushButton:
        # A swatch shows its own key.
        key = f" ({choice.key})" if choice.key and choice.paint is None else ""
        button = _button(menu_text(choice.text) + key, "try")
        # A button's own shortcut acts only after a pause, in which the next key would be lost.
        QShortcut(QKeySequence(choice.key), button, button.click).setAutoRepeat(False)
        if (paint := choice.paint) is not None:
            button.setIcon(swatch(paint.colour, paint.community, paint.shape))
        button.clicked.connect(lambda: choose())
        self._choice_row.addWidget(button)
        button.show()
        return button

    def _restyle(self) -> None:
        self.leave.setIcon(self._look.icon("close"))


def _button(text: str, role: str = "") -> QPushButton:
    return configured(QPushButton(text), role=role, focusPolicy=Qt.FocusPolicy.TabFocus)


def _tool(purpose: str) -> QToolButton:
    return configured(
        QToolButton(),
        accessibleName=purpose,
        toolTip=plain_tooltip(purpose),
        focusPolicy=Qt.FocusPolicy.TabFocus,
    )


def _empty(layout: QLayout, keep: int = 0) -> None:
    while (item := layout.takeAt(keep)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
