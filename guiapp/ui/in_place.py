"""Typing a value where it is shown."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from guiapp.runtime.errors import CoterieError
from guiapp.ui.widgets import configured, plain_label

_PROBLEM_LINES = 20


class InPlaceEditor(QLineEdit):
    """Text that `take` refuses stays, with the reason beside it, until it is mended or Esc is pressed."""

    def __init__(self, host: QWidget, title: str) -> None:
        super().__init__(host)
        configured(self, objectName="in-place", accessibleName=title, maxLength=2**30)
        self._host, self._original = host, ""
        self._take: Callable[[str], None] | None = None
        self.problem = configured(plain_label(name="in-place-problem"), wordWrap=True)
        self.problem.setParent(host)
        self.textEdited.connect(self.problem.hide)
        self.dismiss()

    def open(self, area: QRect, text: str, take: Callable[[str], None]) -> None:
        self._take, self._original = take, text
        self.problem.hide()
        self.setGeometry(area)
        self.setText(text)
        self.selectAll()
        self.show()
        self.setFocus()

    def dismiss(self) -> None:
        self._take = None
        if self.hasFocus():
            self._host.setFocus()
        self.hide()
        self.problem.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.commit()
        else:
            super().keyPressEvent(event)
            event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() in (Qt.FocusReason.MouseFocusReason, Qt.FocusReason.TabFocusReason):
            self.commit()

    def commit(self) -> None:
        take, self._take = self._take, None
        if take is None:
            return
        try:
            if self.text() != self._original:
                take(self.text())
        except CoterieError as error:
            self._take = take
            self._tell(str(error))
        else:
            self.dismiss()

    def _tell(self, problem: str) -> None:
        label, room, own = self.problem, self._host.rect(), self.geometry()
        label.setText(problem)
        width = min(_PROBLEM_LINES * self.fontMetrics().height(), room.width())
        height = label.heightForWidth(width)
        top = own.bottom() + 3 if own.bottom() + 3 + height <= room.height() else own.top() - height - 2
        label.setGeometry(max(min(own.left(), room.width() - width), 0), max(top, 0), width, height)
        label.show()
        label.raise_()
