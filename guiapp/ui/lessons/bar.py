"""The bar above the canvas that holds a lesson's text and buttons."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLayout, QPushButton, QStackedLayout, QToolButton, QVBoxLayout

from guiapp.ui.look import Look, swatch
from guiapp.ui.widgets import ElidedLabel, configured, menu_text, plain_label, row, set_style_property


class LessonBar(QFrame):
    tried = Signal(int)

    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self.setObjectName("lesson")
        self.setAccessibleName("Lesson")
        self.title = ElidedLabel("heading")
        self.progress = plain_label(name="lesson-progress")
        self.text = plain_label(name="lesson-text")
        self.text.setWordWrap(True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.leave = configured(
            QToolButton(),
            accessibleName="Leave the lesson",
            toolTip="Leave the lesson and keep its graph",
            focusPolicy=Qt.FocusPolicy.TabFocus,
        )
        self.hint, self.solution, self.restart, self.next = map(
            _button, ("Hint", "Show the solution", "Restart", "Next")
        )
        self.trials: list[QPushButton] = []
        self._swatches, self._trial_row = row(spacing=2), row()
        self._texts = QStackedLayout()
        self._texts.addWidget(self.text)

        heading = row(self.title, spacing=10)
        heading.addLayout(self._swatches)
        heading.addLayout(row(None, self.progress, self.leave), 1)
        buttons = row(self.hint, self.solution)
        buttons.addLayout(self._trial_row)
        buttons.addLayout(row(None, self.restart, self.next), 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 5, 10, 8)
        layout.setSpacing(4)
        layout.addLayout(heading)
        layout.addLayout(self._texts)
        layout.addLayout(buttons)
        look.changed.connect(self._restyle)
        self._restyle()

    def set_stage(self, title: str, texts: Sequence[str], trials: Sequence[str]) -> None:
        """Room is kept for the longest of the texts, so that the canvas never moves under the pointer."""
        self.title.setText(title)
        while self._texts.count() > 1:
            _discard(self._texts, 1)
        for text in texts:
            self._texts.addWidget(configured(plain_label(text), wordWrap=True))
        while self._trial_row.count():
            _discard(self._trial_row, 0)
        self.trials = [_button(menu_text(label), "try") for label in trials]
        for index, button in enumerate(self.trials):
            button.clicked.connect(lambda _=False, index=index: self.tried.emit(index))
            self._trial_row.addWidget(button)

    def show_colours(self, colours: Sequence[tuple[int, float | None]]) -> None:
        while self._swatches.count():
            _discard(self._swatches, 0)
        for colour, shape in colours:
            label = configured(plain_label(), toolTip="The colours on offer")
            label.setPixmap(swatch(colour, shape=shape).pixmap(14, 14))
            self._swatches.addWidget(label)

    def show_progress(self, progress: str, *, is_reached: bool, is_over: bool) -> None:
        self.progress.setText(progress)
        set_style_property(self.progress, "reached", is_reached)
        set_style_property(self.next, "onward", is_over)
        for button in (self.hint, self.solution):
            button.setVisible(not (is_over and self.trials))
        for button in self.trials:
            button.setVisible(is_over)

    def _restyle(self) -> None:
        self.leave.setIcon(self._look.icon("close"))


def _button(text: str, role: str = "") -> QPushButton:
    return configured(QPushButton(text), role=role, focusPolicy=Qt.FocusPolicy.TabFocus)


def _discard(layout: QLayout, index: int) -> None:
    item = layout.takeAt(index)
    if item is not None and (widget := item.widget()) is not None:
        widget.hide()
        widget.deleteLater()
