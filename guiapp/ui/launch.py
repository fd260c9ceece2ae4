"""Putting a window on screen, and running it until it closes."""

import gc
import sys

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from guiapp.document.opening import prepare
from guiapp.document.state import Snapshot
from guiapp.drawing.application import application, has_display
from guiapp.runtime import warmup
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job, finish
from guiapp.ui.window import MainWindow

# A script need not keep a reference to its window.
_open_windows: set[MainWindow] = set()


def open_window(
    source: Job[Snapshot], *, for_script: bool = False, order: Int64s | None = None
) -> MainWindow:
    application()
    opening = finish(prepare(source))
    warmup.load_in_background()
    window = MainWindow(opening, for_script=for_script, order=order)
    _open_windows.add(window)
    window.closed.connect(lambda: _open_windows.discard(window))
    window.show()
    window.opener.tell_notes(opening.snapshot.notes)
    return window


def require_display() -> None:
    if QApplication.instance() is None and not has_display():
        raise CoterieError(
            "There is no display to open a window on. Run Coterie on a desktop or with `ssh -X`, "
            "or use a command that needs none, such as `coterie render`."
        )


def run_until_closed(window: MainWindow) -> None:
    loop = QEventLoop()
    window.closed.connect(loop.quit)
    was_collecting, switch_interval = gc.isenabled(), sys.getswitchinterval()
    # A collection on a worker would destroy Qt objects there, so the GUI thread does the collecting.
    collector = GarbageCollector()
    # A worker that is running Python hands the GIL back sooner.
    sys.setswitchinterval(0.0005)
    try:
        loop.exec()
    finally:
        collector.timer.stop()
        sys.setswitchinterval(switch_interval)
        if was_collecting:
            gc.enable()
