"""Qt needs an application object before it can measure or draw text.

It must be made on the main thread: Qt takes the first thread that makes one for the main one, for good.
"""

import os
import pickle
import sys
import threading
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QCoreApplication, QLoggingCategory, qInstallMessageHandler
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from guiapp.drawing.fonts import choose_font
from guiapp.drawing.libraries import LIBRARY_ADVICE
from guiapp.runtime.child_process import start_module
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job, finish

_OFFSCREEN = "offscreen"
_WHY_NO_WINDOWS = "coterie-why-no-windows"
_DISPLAY_ADVICE = (
    "Run Coterie on a desktop or with `ssh -X`, or use a command that needs none, such as `coterie render`."
)


def application(*, offscreen: bool = False) -> QGuiApplication:
    """The running application, or a new one, which needs no display if none answers."""
    running = QCoreApplication.instance()
    if isinstance(running, QGuiApplication):
        return running
    if running is not None:
        raise CoterieError("This program's QCoreApplication cannot draw. Make a QApplication in its place.")
    if not _is_main_thread():
        raise CoterieError("Qt can start only on the main thread. Call Coterie from there first.")
    platforms = [_OFFSCREEN] if offscreen and sys.platform != "win32" else _platforms_to_try()
    created, complaints = _start(platforms)
    if created.platformName() == _OFFSCREEN and not os.environ.get("QT_QPA_PLATFORM", "").startswith(
        _OFFSCREEN
    ):
        created.setProperty(_WHY_NO_WINDOWS, _explain(complaints))
    # For a name in a script that some font lacks, Qt would print a line for each font that it passes over.
    QLoggingCategory.setFilterRules("qt.text.font.db.warning=false")
    created.setApplicationName("Coterie")
    created.setStyle("Fusion")
    choose_font()
    return created


def require_display() -> None:
    """Start Qt, or say why this thread cannot open a window."""
    if not _is_main_thread():
        raise CoterieError("A window can be opened only from the main thread.")
    running = application()
    if not isinstance(running, QApplication):
        raise CoterieError("This program's QGuiApplication has no widgets. Make a QApplication in its place.")
    if reason := running.property(_WHY_NO_WINDOWS):
        raise CoterieError(reason)


def draw[Result](
    export: Callable[..., Job[Result]], *arguments: Any, run: Callable[[Job[Result]], Result] = finish
) -> Result:
    """Finish a job that paints. If Qt cannot start on this thread, a child process does it."""
    if _is_main_thread() or QCoreApplication.instance() is not None:
        application()
        return run(export(*arguments))
    refusal = "A figure of this graph can be drawn on this thread only after one on the main thread."
    try:
        request = pickle.dumps((export, arguments))
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise CoterieError(refusal) from error
    with start_module(__name__) as child:
        answer, complaints = child.communicate(request)
    if child.returncode != 0:
        raise CoterieError(refusal) from ChildProcessError(complaints.decode(errors="replace"))
    result: Result = pickle.loads(answer)
    if isinstance(result, Exception):
        raise result
    return result


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def _platforms_to_try() -> list[str]:
    """Qt aborts the process when none of its platforms starts, so the last is one that always does."""
    if chosen := os.environ.get("QT_QPA_PLATFORM"):
        return [chosen, _OFFSCREEN]
    if sys.platform in ("win32", "darwin"):
        return []
    variables = {"wayland": "WAYLAND_DISPLAY", "xcb": "DISPLAY"}
    return [*(platform for platform, name in variables.items() if os.environ.get(name)), _OFFSCREEN]


def _start(platforms: list[str]) -> tuple[QApplication, list[str]]:
    complaints: list[str] = []
    before = qInstallMessageHandler(lambda _, __, text: complaints.append(text.strip()))
    try:
        options = ["-platform", ";".join(platforms)] if platforms else []
        return QApplication(["coterie", *options]), complaints
    finally:
        qInstallMessageHandler(before)


def _explain(complaints: list[str]) -> str:
    if not complaints:
        return f"There is no display to open a window on. {_DISPLAY_ADVICE}"
    # Qt gives the cause in words alone, and blames a missing library even when the display is at fault.
    if any("could not connect to display" in each for each in complaints):
        return f"The display '{os.environ.get('DISPLAY', '')}' does not answer. {_DISPLAY_ADVICE}"
    return f"Qt could not open a window. {complaints[0]} {LIBRARY_ADVICE}"


def _draw_for_parent() -> None:
    export, arguments = pickle.load(sys.stdin.buffer)
    application(offscreen=True)
    try:
        result = finish(export(*arguments))
    except Exception as error:
        result = error
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    _draw_for_parent()
