"""Turning and flipping the layout, while the picture follows."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton, QSlider, QSpinBox, QWidget

from guiapp.session.workspace import Workspace
from guiapp.ui.appearance.controls import Form
from guiapp.ui.widgets import configured, row


class TurnDialog(QDialog):
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self.setWindowTitle("Turn or flip")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._document, self._layouts = workspace.document, workspace.layouts
        self._turned, self._is_turning = 0, False
        self.slider = configured(QSlider(Qt.Orientation.Horizontal), minimum=-180, maximum=180, pageStep=15)
        self.angle = QSpinBox(minimum=-180, maximum=180)
        configured(self.angle, suffix="°", keyboardTracking=False, accessibleName="Degrees clockwise")
        self.angle.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.flips = {"horizontal": QPushButton("Left to right"), "vertical": QPushButton("Top to bottom")}
        close = QPushButton("Close")
        for button in (*self.flips.values(), close):
            button.setAutoDefault(False)

        form = Form()
        form.setContentsMargins(18, 16, 18, 14)
        form.add("Turn", self.slider, self.angle)
        form.add("Flip", *self.flips.values())
        form.addRow(row(None, close))
        self.setLayout(form)
        self.setMinimumWidth(20 * self.fontMetrics().height())

        self.slider.valueChanged.connect(self.angle.setValue)
        self.angle.valueChanged.connect(self._turn_to)
        for flip, button in self.flips.items():
            button.setAccessibleName(f"Flip {button.text().lower()}")
            button.clicked.connect(lambda _=False, flip=flip: self._layouts.turn(flip=flip))
        close.clicked.connect(self.accept)
        self._document.positions_changed.connect(self._start_again)
        workspace.jobs.changed.connect(self._enable)
        self._enable()

    def _turn_to(self, degrees: int) -> None:
        change, self._turned, self._is_turning = degrees - self._turned, degrees, True
        self.slider.setValue(degrees)
        self._layouts.turn(change)
        self._is_turning = False

    def _start_again(self) -> None:
        """The angle counts from the last change that was not a turn, such as an undo."""
        if not self._is_turning:
            self._turned = 0
            self.angle.setValue(0)

    def _enable(self) -> None:
        for control in (self.slider, self.angle, *self.flips.values()):
            control.setEnabled(self._layouts.can_turn)
