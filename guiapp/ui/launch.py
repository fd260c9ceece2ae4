"""Putting a window on screen, and running it until it closes."""

import atexit
import sys
from contextlib import ExitStack

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QLayout

from guiapp.drawing.application import require_display
from guiapp.model.state import Snapshot
from guiapp.runtime import warmup
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.work import Job, finish
from guiapp.session.loaded_document import prepare
from guiapp.ui.canvas.frames import is_small
from guiapp.ui.garbage import garbage_guard
from guiapp.ui.window import MainWindow
lazy from guiapp.ui.script_window import ScriptWindow

# Importing numba at once would compete with the first picture.
_MILLISECONDS_TO_APPEAR = 250
# A script need not keep a reference to its window.
_open_windows: set[MainWindow] = set()


def open_window(
    source: Job[Snapshot], *, for_script: bool = False, order: Int64s | None = None
) -> MainWindow:
    require_display()
    loaded = finish(prepare(source))
    if not is_small(loaded.snapshot.state.graph):
        warmup.load_in_background()
    with ExitStack() as on_failure:
        on_failure.enter_context(garbage_guard)
        window = (ScriptWindow if for_script else MainWindow)(loaded, for_script=for_script, order=order)
        _WhileOpen(window, on_failure.pop_all())
    window.show()
    QTimer.singleShot(_MILLISECONDS_TO_APPEAR, window, warmup.load_in_background)
    window.opener.tell_notes(loaded.snapshot.notes)
    if not for_script and loaded.snapshot.project is None:
        window.opener.read.emit()
    return window


def run_until_closed(window: MainWindow) -> None:
    loop = QEventLoop()
    window.closed.connect(loop.quit)
    interruptions: list[BaseException] = []

    def catch(_: object, error: BaseException, __: object) -> None:
        """An exception in a slot ends up here, and so does a notebook's interruption."""
        if isinstance(error, KeyboardInterrupt):
            interruptions.append(error)
            loop.quit()
        else:
            window.notices.show_error(error)

    hook, sys.excepthook = sys.excepthook, catch
    try:
        loop.exec()
    finally:
        sys.excepthook = hook
    if interruptions:
        window.close()
    # A script may never run another event loop.
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if interruptions:
        raise interruptions[0]


def free_when_closed(window: MainWindow) -> None:
    _Emptier(window)


@atexit.register
def _keep_work_of_open_windows() -> None:
    """A script may end with its window still open."""
    for window in list(_open_windows):
        window.saver.autosave.close(keep=True)


class _WhileOpen(QObject):
    """Keeps a window alive, and garbage collection guarded, until the window closes."""

    def __init__(self, window: MainWindow, held: ExitStack) -> None:
        super().__init__(window)
        self._held = held
        _open_windows.add(window)
        held.callback(_open_windows.discard, window)
        window.closed.connect(self._release)

    def _release(self) -> None:
        self._held.close()


class _Emptier(QObject):
    """Deletes a closed window's parts, whose connections would hold it in memory for ever.

    The empty window stays, since a script may still ask it for `membership()` or `isVisible()`.
    """

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        window.closed.connect(self._delete_parts)

    def _delete_parts(self) -> None:
        window = self.parent()
        assert window is not None
        for part in window.children():
            if part is not self and not isinstance(part, QLayout):
                part.deleteLater()
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Closing again must not reach the deleted parts."""
        return event.type() == QEvent.Type.Close
