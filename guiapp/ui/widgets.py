"""Small widgets that several parts of the window use. None of them reads its text as markup."""

import html
from collections.abc import Iterable

from PySide6.QtCore import QLocale, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QPainter, QPaintEvent, QValidator
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QBoxLayout,
    QButtonGroup,
    QCheckBox,
    QDoubleSpinBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QMenu,
    QProgressBar,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from guiapp.ui.text_size import keep_scaled

ICON_SIZE = QSize(16, 16)


def configured[Widget: QWidget](widget: Widget, **properties: object) -> Widget:
    """Set Qt properties by name. PySide's constructors take inherited ones too, but its type stubs do not."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget


def plain_label(text: str = "", role: str = "", name: str = "") -> QLabel:
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setProperty("role", role)
    label.setObjectName(name)
    return label


def paragraph(name: str = "", role: str = "small") -> QLabel:
    label = plain_label(role=role, name=name)
    label.setWordWrap(True)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    # A long name must not widen the panel.
    label.setMinimumWidth(1)
    return label


def scrolling(page: QWidget) -> QScrollArea:
    scroller = configured(QScrollArea(), widgetResizable=True, focusPolicy=Qt.FocusPolicy.NoFocus)
    scroller.setFrameShape(QFrame.Shape.NoFrame)
    scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    # A bar that came and went would make the plots jump as they fill in.
    scroller.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    bar = scroller.verticalScrollBar()
    bar.setEnabled(False)
    bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
    scroller.setWidget(page)
    for widget in (page, scroller.viewport()):
        widget.setAutoFillBackground(False)
    return scroller


def plain_tooltip(text: str) -> str:
    """A tooltip guesses whether its text is markup, so it is given markup that says the text."""
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def menu_text(text: str) -> str:
    return text.replace("&", "&&").replace("\t", " ")


def set_style_property(widget: QWidget, name: str, value: bool) -> None:
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def row(*items: QWidget | None, spacing: int = 6) -> QBoxLayout:
    """Widgets side by side. None is a stretch."""
    layout = QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch()
        else:
            layout.addWidget(item)
    return layout


def tool_button(source: QAction | QMenu, role: str = "", *, with_text: bool = True) -> QToolButton:
    """A button for an action, or one that opens a menu. A click leaves the keyboard with the canvas."""
    button = QToolButton()
    if isinstance(source, QMenu):
        button.setMenu(source)
        button.setText(source.title().replace("&", ""))
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setToolTip(button.text())
        role = role or "menu"
        source.menuAction().enabledChanged.connect(button.setEnabled)
    else:
        button.setDefaultAction(source)
    button.setProperty("role", role)
    button.setAccessibleName(button.text().replace("&", ""))
    keep_scaled(button, iconSize=ICON_SIZE)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if with_text:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


def switch(action: QAction, title: str, tip: str) -> QCheckBox:
    box = configured(QCheckBox(title), toolTip=tip, focusPolicy=Qt.FocusPolicy.TabFocus)
    box.setChecked(action.isChecked())
    box.clicked.connect(action.trigger)
    action.toggled.connect(box.setChecked)
    action.enabledChanged.connect(box.setEnabled)
    return box


class DecimalBox(QDoubleSpinBox):
    """Takes a decimal point or a comma, and shows no more digits than it needs."""

    left = Signal()

    def __init__(self, highest: float) -> None:
        super().__init__()
        self.setLocale(QLocale.c())
        self.setDecimals(6)
        self.setRange(0, highest)
        self.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)

    def textFromValue(self, value: float) -> str:
        return f"{value:.2f}" if value == round(value, 2) else f"{value:f}".rstrip("0")

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return super().validate(text.replace(",", "."), position)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            event.accept()
            self.left.emit()


class ProgressBar(QProgressBar):
    def show_share(self, share: float | None) -> None:
        """From 0 to 1, or None for work of unknown length."""
        # Qt would paint the whole window here and now, when other widgets may not have heard of a change yet.
        self.setUpdatesEnabled(False)
        self.setRange(0, 0 if share is None else 1000)
        self.setValue(round(1000 * min(max(share or 0, 0), 1)))
        self.setUpdatesEnabled(True)


class SegmentedControl(QFrame):
    """Buttons side by side, of which one is down."""

    chosen = Signal(str)

    def __init__(self, titles: Iterable[str]) -> None:
        super().__init__()
        self.setObjectName("segments")
        self.buttons = {title: configured(QToolButton(), text=title, checkable=True) for title in titles}
        group = QButtonGroup(self)
        for title, button in self.buttons.items():
            button.clicked.connect(lambda _=False, title=title: self.chosen.emit(title))
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            group.addButton(button)
        group.buttons()[0].setChecked(True)
        self.setLayout(layout := row(*self.buttons.values(), spacing=0))
        layout.setContentsMargins(2, 2, 2, 2)


class ElidedLabel(QLabel):
    """One line that gives way when space is short, with the whole text in its tooltip."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(plain_tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)
