"""How much the searching methods may spend."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from guiapp.detection.registry import EXACT_TIME_LIMIT, METHODS, MOST_EFFORT
from guiapp.session.workspace import Workspace
from guiapp.ui.text_size import keep_scaled
from guiapp.ui.widgets import DecimalBox, configured, paragraph, plain_label

_LEAST, _MOST_SECONDS = 0.01, 1e6


class BudgetDialog(QDialog):
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self.setWindowTitle("Effort and time limit")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._workspace, state = workspace, workspace.document.state
        self.effort = configured(DecimalBox(MOST_EFFORT), accessibleName="Effort")
        self.time_limit = configured(DecimalBox(_MOST_SECONDS), accessibleName="Time limit in seconds")
        with_effort = " and ".join(each.label for each in METHODS.values() if each.takes_effort)
        with_limit = " and ".join(each.label for each in METHODS.values() if each.takes_time_limit)

        form = QFormLayout(self, verticalSpacing=8, horizontalSpacing=14)
        form.setContentsMargins(18, 16, 18, 14)
        for box, value, title, meaning in (
            (self.effort, state.effort, "Effort", f"At 2, the search of {with_effort} does twice the work."),
            (
                self.time_limit,
                state.time_limit or EXACT_TIME_LIMIT,
                "Time limit, in seconds",
                f"After this, {with_limit} gives its best partition and a bound.",
            ),
        ):
            box.setMinimum(_LEAST)
            box.setValue(value)
            box.setButtonSymbols(DecimalBox.ButtonSymbols.NoButtons)
            form.addRow(plain_label(title), box)
            form.addRow(configured(paragraph(), text=meaning))
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel, self
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form.addRow(buttons)
        keep_scaled(self, minimumWidth=380)
        self.accepted.connect(self._apply)

    def _apply(self) -> None:
        for box in (self.effort, self.time_limit):
            box.interpretText()
        seconds = self.time_limit.value()
        self._workspace.set_budget(self.effort.value(), None if seconds == EXACT_TIME_LIMIT else seconds)
