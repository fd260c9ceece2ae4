"""What pages of text, buttons and plots are put together from."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QLayout, QPushButton, QVBoxLayout, QWidget

from guiapp.ui.plots import Plot
from guiapp.ui.widgets import configured


def say(label: QLabel, text: str) -> None:
    """An empty paragraph takes no room."""
    label.setText(text)
    label.setVisible(bool(text))


def button(text: str, tooltip: str = "") -> QPushButton:
    return configured(QPushButton(text), toolTip=tooltip, focusPolicy=Qt.FocusPolicy.TabFocus)


def column(*items: QWidget | QLayout) -> QWidget:
    """A plot takes the height that is to spare."""
    widget = QWidget()
    layout = QVBoxLayout(widget)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(7)
    for item in items:
        if isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item, int(isinstance(item, Plot) or item.findChild(Plot) is not None))
    return widget
