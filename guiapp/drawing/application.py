"""Qt needs an application object before it can measure or draw text."""

import os
import sys

from PySide6.QtGui import QFont, QFontDatabase
from PySide6.QtWidgets import QApplication

_PREFERRED_FONT = "Inter"


def has_display() -> bool:
    variables = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(os.environ.get(name) for name in variables)


def application(*, offscreen: bool = False) -> QApplication:
    """The running application, or a new one, which needs no display if there is none."""
    running = QApplication.instance()
    if isinstance(running, QApplication):
        return running
    # On Windows the offscreen platform finds no fonts, and the native one needs no display.
    windowless = (offscreen and sys.platform != "win32") or not has_display()
    created = QApplication(["coterie", *(["-platform", "offscreen"] if windowless else [])])
    created.setApplicationName("Coterie")
    created.setStyle("Fusion")
    if QFontDatabase.hasFamily(_PREFERRED_FONT):
        created.setFont(QFont(_PREFERRED_FONT, created.font().pointSize()))
    return created
