"""Reports go to standard output. Notes and progress go to standard error, progress only on a terminal."""

import io
import json
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, TextIO

from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job, Progress, finish


class Interrupted(KeyboardInterrupt):
    def __init__(self, so_far: Callable[[], Any] | None) -> None:
        self.so_far = so_far
        """Gives the job's last partial result."""


class ReaderGone(Exception):
    """Standard output is a pipe that nobody reads any more, as after `| head`."""


class Terminal:
    def __init__(self, *, as_json: bool) -> None:
        self._as_json = as_json
        self._next_progress = time.monotonic() + 0.5
        self._progress_width = 0

    def run[Result](self, job: Job[Result]) -> Result:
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
            if self._progress_width:
                self._replace_line("")

    def note(self, *notes: str) -> None:
        write_error("".join(f"{_printable(note)}\n" for note in notes))

    def report(self, values: Mapping[str, object], rows: Mapping[str, str]) -> None:
        """`values` for programs, or `rows` for people."""
        if self._as_json:
            write_output(f"{json.dumps(values)}\n")
            return
        write_output(_aligned(list(rows.items())))

    def section(self, title: str, rows: Iterable[tuple[str, str]], *, always: bool = False) -> None:
        """More for people, after the report. Rows without text are left out, and so is a title with none."""
        filled = [(f"  {name}", text) for name, text in rows if text]
        if (filled or always) and not self._as_json:
            write_output(f"\n{_printable(title)}\n{_aligned(filled)}")

    def _show_progress(self, progress: Progress) -> None:
        if time.monotonic() >= self._next_progress:
            self._next_progress = time.monotonic() + 0.1
            share = "" if progress.fraction is None else f" {progress.fraction:.0%}"
            self._replace_line(
                f"{_printable(progress.text)}{share}"[: shutil.get_terminal_size().columns - 1]
            )

    def _replace_line(self, text: str) -> None:
        """With spaces, since a console on Windows may print an escape code and not obey it."""
        write_error(f"\r{'':<{self._progress_width}}\r{text}")
        self._progress_width = len(text)


def prepare_streams() -> None:
    """A stream is None if it was closed before the start, or if the program has no console."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def write_output(text: str) -> None:
    try:
        _write(sys.stdout, text)
    except BrokenPipeError:
        raise ReaderGone from None
    except OSError as error:
        raise CoterieError(f"Standard output could not be written: {error.strerror}.") from error


def write_error(text: str) -> None:
    """Work goes on even if its notes cannot be shown."""
    with suppress(OSError):
        _write(sys.stderr, text)


def _write(stream: TextIO, text: str) -> None:
    try:
        stream.write(text)
        stream.flush()
    except OSError:
        # Python would try the buffered text again as it exits, and complain.
        with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), stream.fileno())
        raise


def _aligned(rows: list[tuple[str, str]]) -> str:
    width = max((len(title) for title, _ in rows), default=0)
    return "".join(f"{_printable(title):<{width}}  {_printable(text)}\n" for title, text in rows)


def _printable(text: str) -> str:
    """Text from a file must not be able to send commands to the terminal."""
    return "".join(each if each.isprintable() else " " for each in text)
