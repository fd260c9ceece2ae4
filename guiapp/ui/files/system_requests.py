"""macOS passes a double-clicked file to the running application, not on its command line."""

import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication


class _Listener(QObject):
    def __init__(self, parent: QObject, open_file: Callable[[Path], None]) -> None:
        super().__init__(parent)
        self._open_file = open_file

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._open_file(Path(event.file()))
            return True
        return False


def open_requested_files(window: QObject, open_file: Callable[[Path], None]) -> None:
    """For as long as the window lasts. The filter sees every event, so other systems are spared it."""
    if sys.platform == "darwin" and (application := QApplication.instance()):
        application.installEventFilter(_Listener(window, open_file))
