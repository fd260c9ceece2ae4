"""Starting Qt, and naming the fix when it cannot reach a display."""

import os
import sys

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from guiapp.drawing.application import application, has_display
from guiapp.drawing.libraries import LIBRARY_ADVICE
from guiapp.runtime.errors import CoterieError

_DISPLAY_ADVICE = (
    "Run Coterie on a desktop or with `ssh -X`, or use a command that needs none, such as `coterie render`."
)


def require_display() -> None:
    if QApplication.instance() is not None:
        return
    if not has_display():
        raise CoterieError(f"There is no display to open a window on. {_DISPLAY_ADVICE}")
    said: list[str] = []

    def listen(kind: QtMsgType, _: QMessageLogContext, text: str) -> None:
        """Qt aborts after a fatal message, so this is the only chance to name the fix."""
        said.append(text.strip())
        if kind == QtMsgType.QtFatalMsg:
            advice = f"Qt could not open a window. {said[0]} {LIBRARY_ADVICE}"
            if any("could not connect to display" in each for each in said):
                advice = f"The display '{os.environ.get('DISPLAY', '')}' does not answer. {_DISPLAY_ADVICE}"
            print(f"coterie: {advice}", file=sys.stderr, flush=True)
            os._exit(1)

    before = qInstallMessageHandler(listen)
    application()
    qInstallMessageHandler(before)
