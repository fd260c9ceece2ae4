"""The layout's settings. Each change runs the layout again."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QPushButton, QWidget

from guiapp.layout.tuning import GREATEST_FACTOR, Tuning
from guiapp.session.workspace import Workspace
from guiapp.ui.appearance.controls import FactorSlider, Form
from guiapp.ui.text_size import keep_scaled
from guiapp.ui.widgets import configured, plain_label, row


class LayoutDialog(QDialog):
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self.setWindowTitle("Layout settings")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._document, self._layouts = workspace.document, workspace.layouts
        self.spacing = FactorSlider("Spacing", GREATEST_FACTOR, while_held=False)
        self.spacing.setToolTip("More spacing opens up tight clusters.")
        self.gravity = FactorSlider("Gravity", GREATEST_FACTOR, while_held=False)
        self.gravity.setToolTip("More gravity fills the page evenly. Less lets groups stand apart.")
        self.weighted = QCheckBox("Heavy edges pull harder")
        self.reset, close = configured(QPushButton("Reset"), autoDefault=False), QPushButton("Close")
        note = "Each change runs the layout again, and can be undone. Fixed nodes stay where they are."

        form = Form()
        form.setContentsMargins(18, 16, 18, 14)
        form.add("Spacing", self.spacing)
        form.add("Gravity", self.gravity)
        form.add("", self.weighted)
        form.addRow(configured(plain_label(note, "small"), wordWrap=True))
        form.addRow(row(self.reset, None, close))
        self.setLayout(form)
        keep_scaled(self, minimumWidth=340)

        self.spacing.moved.connect(lambda factor: self._change(spacing=factor))
        self.gravity.moved.connect(lambda factor: self._change(gravity=factor))
        self.weighted.clicked.connect(lambda is_on: self._change(weighted=is_on))
        self.reset.clicked.connect(lambda: self._layouts.tune(Tuning()))
        close.clicked.connect(self.accept)
        self._document.state_changed.connect(self._show_state)
        self._show_state()

    def _change(self, **fields: Any) -> None:
        self._layouts.tune(replace(self._document.state.tuning, **fields))

    def _show_state(self) -> None:
        state = self._document.state
        self.spacing.show_factor(state.tuning.spacing)
        self.gravity.show_factor(state.tuning.gravity)
        self.weighted.setChecked(state.tuning.weighted)
        self.weighted.setEnabled(state.network.weighted)
        self.reset.setEnabled(state.tuning != Tuning())
