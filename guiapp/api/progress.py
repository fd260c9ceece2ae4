"""Running a script's job. In a notebook, a long one shows how far it has got."""

import sys
import threading
import time
from contextlib import closing
from html import escape
from typing import Any

from guiapp.runtime.work import Job, Progress, finish

_SECONDS_OF_SILENCE, _SECONDS_BETWEEN = 1.0, 0.2


def run[Result](job: Job[Result]) -> Result:
    """An interruption closes the job, which stops its workers and removes a half-written file."""
    with closing(job):
        if not _is_in_notebook():
            return finish(job)
        with closing(_ProgressBar()) as bar:
            return finish(job, bar.follow)


def _is_in_notebook() -> bool:
    """Another thread's output would land in whichever cell is running."""
    shell = ipython.get_ipython() if (ipython := sys.modules.get("IPython")) else None
    return hasattr(shell, "kernel") and threading.current_thread() is threading.main_thread()


class _ProgressBar:
    def __init__(self) -> None:
        self._due = time.monotonic() + _SECONDS_OF_SILENCE
        self._output: Any = None

    def follow(self, progress: Progress) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + _SECONDS_BETWEEN
        value = "" if progress.fraction is None else f' value="{progress.fraction:.3f}"'
        bar = f'<progress{value} style="vertical-align: middle; margin-right: 0.8em"></progress>'
        shown = {"text/html": bar + escape(progress.text), "text/plain": progress.text}
        if self._output is None:
            self._output = sys.modules["IPython"].display.display(shown, raw=True, display_id=True)
        else:
            self._output.update(shown, raw=True)

    def close(self) -> None:
        if self._output is not None:
            self._output.update({"text/html": "", "text/plain": ""}, raw=True)
