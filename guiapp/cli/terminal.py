"""Reports go to standard output. Notes and progress go to standard error, progress only on a terminal."""

import json
import sys
import time
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from guiapp.runtime.work import Job, Progress, finish

_Result = TypeVar("_Result")
_CLEAR_LINE = "\r\x1b[K"


class Interrupted(KeyboardInterrupt):
    def __init__(self, so_far: Callable[[], Any] | None) -> None:
        self.so_far = so_far
        """Gives the job's last partial result."""


class Terminal:
    def __init__(self, *, as_json: bool) -> None:
        self._as_json = as_json
        self._next_progress = time.monotonic() + 0.5

    def run(self, job: Job[_Result]) -> _Result:
        so_far, is_watched = None, sys.stderr.isatty()

        def follow(progress: Progress) -> None:
            nonlocal so_far
            so_far = progress.partial or so_far
            if is_watched:
                self._show_progress(progress)

        try:
            return finish(job, follow)
        except KeyboardInterrupt:
            job.close()  # removes a half-written file
            raise Interrupted(so_far) from None
        finally:
            if is_watched:
                print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)

    def note(self, *notes: str) -> None:
        for note in notes:
            print(_printable(note), file=sys.stderr)

    def report(self, values: Mapping[str, object], rows: Mapping[str, str]) -> None:
        """`values` for programs, or `rows` for people."""
        if self._as_json:
            print(json.dumps(values))
            return
        width = max(map(len, rows))
        for title, text in rows.items():
            print(f"{title:<{width}}  {_printable(text)}")

    def _show_progress(self, progress: Progress) -> None:
        if time.monotonic() >= self._next_progress:
            self._next_progress = time.monotonic() + 0.1
            share = "" if progress.fraction is None else f" {progress.fraction:.0%}"
            print(f"{_CLEAR_LINE}{_printable(progress.text)}{share}", end="", file=sys.stderr, flush=True)


def _printable(text: str) -> str:
    """Text from a file must not be able to send commands to the terminal."""
    return "".join(each if each.isprintable() else " " for each in text)
