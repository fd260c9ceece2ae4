"""Running jobs on worker threads and delivering their results on the GUI thread."""

import atexit
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal

from guiapp.runtime.work import Job, Progress, finish

_SECONDS_BETWEEN_REPORTS = 1 / 45
_THREAD_NAME = "coterie-job"
_NICENESS = 5


@dataclass(eq=False)
class _Handle:
    """All that a worker shares with the GUI thread. It holds no Qt object, so none can die on a worker."""

    cancelled: bool = False
    report_in_transit: bool = False


@dataclass(eq=False)
class _Task:
    name: str
    done: Callable[[Any], None]
    watch: Callable[[Any], None] | None
    failed: Callable[[Exception], None]
    progress: Progress = field(default_factory=lambda: Progress(""))


@dataclass(frozen=True)
class _Outcome:
    result: Any = None
    error: Exception | None = None


class JobRunner(QObject):
    """At most one job runs under each name. Starting another cancels it and drops its result."""

    changed = Signal()
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks: dict[_Handle, _Task] = {}
        _relay().delivered.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    def start[Result](
        self,
        name: str,
        job: Job[Result],
        done: Callable[[Result], None],
        *,
        watch: Callable[[Any], None] | None = None,
        failed: Callable[[Exception], None] | None = None,
        inline: bool = False,
    ) -> None:
        """`watch` receives partial results. An `inline` job is so short that it runs here and now."""
        self.cancel(name)
        if inline:
            try:
                result = finish(job)
            except Exception as error:
                (failed or self.failed.emit)(error)
            else:
                done(result)
            return
        handle = _Handle()
        self._tasks[handle] = _Task(name, done, watch, failed or self.failed.emit)
        _live_handles.add(handle)
        # Python's threads have room to compile; a QThread's stack on macOS does not.
        arguments = job, handle, watch is not None
        threading.Thread(target=_work, args=arguments, name=_THREAD_NAME, daemon=True).start()
        self.changed.emit()

    def cancel(self, *names: str) -> None:
        """Never blocks: the worker stops at its next report."""
        for handle, task in list(self._tasks.items()):
            if task.name in names:
                handle.cancelled = True
                del self._tasks[handle]
                self.changed.emit()

    def cancel_all(self) -> None:
        self.cancel(*self.running)

    @property
    def running(self) -> dict[str, Progress]:
        """The latest report of each job, oldest job first."""
        return {task.name: task.progress for task in self._tasks.values()}

    def _receive(self, handle: _Handle, message: Progress | _Outcome) -> None:
        task = self._tasks.get(handle)
        if task is None:
            return
        if isinstance(message, Progress):
            task.progress = replace(message, partial=None)
            if task.watch is not None and message.partial is not None:
                task.watch(message.partial)
            handle.report_in_transit = False
        else:
            del self._tasks[handle]
            if message.error is None:
                task.done(message.result)
            else:
                task.failed(message.error)
        self.changed.emit()


class _Relay(QObject):
    delivered = Signal(object, object)


@cache
def _relay() -> _Relay:
    """Outlives every window, so a worker can always send."""
    atexit.register(wait_for_workers)
    return _Relay(QCoreApplication.instance())


_live_handles: set[_Handle] = set()


def _work(job: Job[Any], handle: _Handle, watched: bool) -> None:
    if sys.platform == "linux":
        os.nice(_NICENESS)  # there, this is per thread, and lets the window go first on busy cores
    next_report = 0.0
    try:
        with closing(job):
            while not handle.cancelled:
                progress = next(job)
                # Queued signals have no back-pressure, so a report waits until the last one was handled.
                if not handle.report_in_transit and time.monotonic() >= next_report and not handle.cancelled:
                    started = time.monotonic()
                    partial = progress.partial() if watched and progress.partial is not None else None
                    cost = time.monotonic() - started
                    next_report = started + max(_SECONDS_BETWEEN_REPORTS, 8 * cost)
                    handle.report_in_transit = True
                    _relay().delivered.emit(handle, replace(progress, partial=partial))
    except Exception as stop:
        outcome = _Outcome(stop.value) if isinstance(stop, StopIteration) else _Outcome(error=stop)
        if not handle.cancelled:
            _relay().delivered.emit(handle, outcome)
    finally:
        _live_handles.discard(handle)


def wait_for_workers(seconds: float = 3.0) -> bool:
    """Stop every job and wait for its thread, so that none is painting while Qt shuts down."""
    for handle in list(_live_handles):
        handle.cancelled = True
    deadline = time.monotonic() + seconds
    workers = [thread for thread in threading.enumerate() if thread.name == _THREAD_NAME]
    for thread in workers:
        thread.join(max(deadline - time.monotonic(), 0))
    return not any(thread.is_alive() for thread in workers)
