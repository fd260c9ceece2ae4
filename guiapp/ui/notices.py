"""Notices appear at the foot of the right panel, where they cover no node."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QPushButton, QToolButton, QVBoxLayout, QWidget

from guiapp.formats.errors import FileProblem
from guiapp.runtime.errors import CoterieError
from guiapp.ui.error_log import record
from guiapp.ui.look import Look
from guiapp.ui.widgets import configured, plain_label, row

Choices = Mapping[str, Callable[[], None]]
_GAP, _BORDERS, _MOST_LINES_WIDE = 8, 70, 24


class Notice(QFrame):
    def __init__(self, parent: QWidget, text: str, choices: Choices, *, is_problem: bool, look: Look) -> None:
        super().__init__(parent)
        self.setObjectName("notice")
        self.setProperty("problem", is_problem)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.label = plain_label(text)
        self.label.setWordWrap(True)
        self.label.setMinimumWidth(1)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        dismiss = self._dismiss = configured(QToolButton(), accessibleName="Dismiss", toolTip="Dismiss")
        self._look = look
        look.changed.connect(self._restyle)
        self._restyle()
        dismiss.clicked.connect(self.close)
        self.buttons = {title: QPushButton(title, self) for title in choices}
        for title, button in self.buttons.items():
            button.clicked.connect(self.close)
            button.clicked.connect(lambda _=False, choose=choices[title]: choose())

        body = QVBoxLayout()
        body.addWidget(self.label)
        if choices:
            body.addLayout(buttons := row(*self.buttons.values(), None))
            if sum(each.sizeHint().width() for each in self.buttons.values()) > parent.width() - _BORDERS:
                buttons.setDirection(QBoxLayout.Direction.TopToBottom)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(14, 8, 6, 8)
        layout.addLayout(body, 1)
        layout.addWidget(dismiss, alignment=Qt.AlignmentFlag.AlignTop)
        self.ensurePolished()

    def _restyle(self) -> None:
        self._dismiss.setIcon(self._look.icon("close"))


class Notices(QObject):
    unexpected_error = Signal()
    room_changed = Signal(QSize)
    """What they take of the panel's lower right corner, so that whatever is there can make way."""

    def __init__(self, panel: QWidget, look: Look, canvas: QWidget) -> None:
        """The `canvas` gets the keyboard back from a notice that closes."""
        super().__init__(panel)
        self._panel, self._look, self._canvas = panel, look, canvas
        self._shown: dict[str, Notice] = {}
        self._is_hidden = False
        panel.installEventFilter(self)

    @property
    def shown(self) -> list[Notice]:
        return list(self._shown.values())

    def tell(
        self, text: str, choices: Choices | None = None, *, topic: str = "news", stays: bool = False
    ) -> None:
        """Replaces the last notice on the same topic. Unless it stays, it goes after a reading time."""
        notice = self._show(topic, text, choices or {}, is_problem=False)
        if not stays:
            timer = QTimer(notice)
            timer.timeout.connect(lambda: notice.underMouse() or notice.close())
            timer.start(4000 + 60 * len(text))

    def show_error(self, error: BaseException, choices: Choices | None = None) -> None:
        if isinstance(error, FileProblem):
            text = error.cause
        elif isinstance(error, CoterieError):
            text = str(error)
        elif isinstance(error, MemoryError):
            text = "There was not enough memory for that. Your work is unchanged."
        else:
            log = record(error)
            self.unexpected_error.emit()
            text = f"Something unexpected went wrong: {error!r:.300}. Unsaved work is kept for recovery."
            text += f" The details are in {log}." if log else ""
        self._show("problem", text, choices or {}, is_problem=True)

    def move_to(self, panel: QWidget) -> QWidget:
        """While the usual panel is hidden. Returns the one that had them."""
        before, self._panel = self._panel, panel
        panel.installEventFilter(self)
        for notice in self._shown.values():
            notice.setParent(panel)
        self._arrange()
        return before

    def set_hidden(self, is_hidden: bool) -> None:
        """For a drag, whose table of gains needs the room."""
        if is_hidden != self._is_hidden:
            self._is_hidden = is_hidden
            self._arrange()

    def dismiss(self, *topics: str) -> None:
        for topic in topics:
            if topic in self._shown:
                self._shown[topic].close()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Close:
            self._shown = {topic: notice for topic, notice in self._shown.items() if notice is not watched}
            if isinstance(watched, Notice) and watched.isAncestorOf(self._canvas.window().focusWidget()):
                self._canvas.setFocus()
        if event.type() == QEvent.Type.Close or (
            event.type() == QEvent.Type.Resize and watched is self._panel
        ):
            self._arrange()
        return False

    def _show(self, topic: str, text: str, choices: Choices, *, is_problem: bool) -> Notice:
        self.dismiss(topic)
        notice = self._shown[topic] = Notice(
            self._panel, text, choices, is_problem=is_problem, look=self._look
        )
        notice.installEventFilter(self)
        self._arrange()
        return notice

    def _arrange(self) -> None:
        """The newest is lowest."""
        top, width = self._panel.height(), self._panel.width() - 2 * _GAP
        width = min(width, _MOST_LINES_WIDE * self._panel.fontMetrics().height())
        for notice in reversed(self._shown.values()):
            height = notice.heightForWidth(width)
            top -= height + _GAP
            notice.setGeometry(self._panel.width() - _GAP - width, max(top, 0), width, height)
            notice.setHidden(self._is_hidden)
        is_clear = self._is_hidden or not self._shown
        self.room_changed.emit(QSize(0, 0) if is_clear else QSize(width + _GAP, self._panel.height() - top))
