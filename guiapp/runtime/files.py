"""Writing a file so that a failure leaves the old one whole, and nothing beside it."""

import atexit
import errno
import os
import re
import shutil
import signal
import stat
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO
lazy import fcntl

from guiapp.runtime.errors import CoterieError

TERMINATION_SIGNALS = [
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGINT", "SIGBREAK") if hasattr(signal, name)
]
_TEMPORARY_NAME = re.compile(r"\.coterie-[0-9a-f]{12}\.tmp")
# A film writes hundreds of new files to one folder, which need not be listed for each.
_SECONDS_BETWEEN_SWEEPS = 0.25
# Windows gives these for a file that another program has open. It also gives the first for a read-only one.
_ACCESS_DENIED, _SHARING_VIOLATION, _LOCK_VIOLATION = 5, 32, 33

_turns = count()
_renaming = threading.Lock()
_last_turn: dict[Path, int] = {}
_last_sweep: dict[Path, float] = {}
_unfinished: set[Path] = set()


def check_folder(path: Path) -> None:
    if not path.parent.is_dir():
        raise CoterieError(f"Could not write {path}: there is no such folder. Choose another.")


@contextmanager
def replacing(path: Path, last_check: Callable[[], None] | None = None) -> Iterator[Path]:
    """Yield a temporary path beside `path`; when the block succeeds, sync it and rename it into place.

    Of two writes to one file, the one that began later stands. `last_check` may still refuse the rename.
    """
    target, turn = path.resolve(), next(_turns)
    temporary = target.with_name(f".coterie-{os.urandom(6).hex()}.tmp")
    _unfinished.add(temporary)
    try:
        if target.exists() and not target.is_file():
            raise CoterieError(f"Could not write {path}: it is not an ordinary file. Choose another name.")
        if target.exists() or _is_sweep_due(target.parent):
            _remove_abandoned(target.parent)
        with _tidying_on_termination(), temporary.open("xb") as held:
            _try_to_lock(held)
            if target.exists():
                shutil.copymode(target, temporary)
            yield temporary
            sync(temporary)
            with _renaming:
                if _last_turn.get(target, -1) < turn:
                    if last_check is not None:
                        last_check()
                    if sys.platform == "win32":
                        held.close()  # there, an open file cannot be renamed
                    temporary.replace(target)
                    _last_turn[target] = turn
    except OSError as error:
        raise CoterieError(f"Could not write {path}: {_explain(error, target)}") from error
    finally:
        _remove(temporary)
        _unfinished.discard(temporary)


def sync(path: Path) -> None:
    with path.open("rb+") as written:
        os.fsync(written.fileno())


@atexit.register
def remove_unfinished() -> None:
    """For a process that ends while other threads are writing."""
    for temporary in list(_unfinished):
        _remove(temporary)


@contextmanager
def _tidying_on_termination() -> Iterator[None]:
    """Left to itself, such a signal would end the process with the file half written."""

    def end(number: int, frame: object) -> None:
        remove_unfinished()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    is_main = threading.current_thread() is threading.main_thread()
    numbers = [each for each in TERMINATION_SIGNALS if is_main and signal.getsignal(each) is signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, end)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def _explain(error: OSError, target: Path) -> str:
    windows_error = getattr(error, "winerror", None)
    if error.errno == errno.EACCES and target.exists() and not os.access(target, os.W_OK):
        return "the file is read-only. Nothing was changed; choose another name."
    if windows_error in (_SHARING_VIOLATION, _LOCK_VIOLATION) or (
        windows_error == _ACCESS_DENIED and error.filename2
    ):
        return "another program has it open. Nothing was changed; close it there, or choose another name."
    reason = os.strerror(error.errno) if error.errno else str(error)
    return f"{reason.lower()}. Nothing was changed; try another folder."


def _is_sweep_due(folder: Path) -> bool:
    return time.monotonic() >= _last_sweep.get(folder, -1.0) + _SECONDS_BETWEEN_SWEEPS


def _remove_abandoned(folder: Path) -> None:
    """Those of a process that was killed. A live one holds a lock on its own, or on Windows has it open."""
    with suppress(OSError):
        for name in filter(_TEMPORARY_NAME.fullmatch, os.listdir(folder)):  # noqa: PTH208 (makes no Path for each)
            with suppress(OSError):
                if (path := folder / name) not in _unfinished and _is_abandoned(path):
                    _remove(path)
    _last_sweep[folder] = time.monotonic()


def _is_abandoned(path: Path) -> bool:
    # A new one may not have its lock yet.
    if not path.is_file() or abs(time.time() - path.stat().st_mtime) < _SECONDS_BETWEEN_SWEEPS:
        return False
    with path.open("rb") as file:
        return _try_to_lock(file)


def _try_to_lock(file: IO[bytes]) -> bool:
    if sys.platform != "win32":
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return False
    return True


def _remove(path: Path) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            path.chmod(stat.S_IWRITE)  # it has its target's mode, and a read-only file cannot be removed
        path.unlink()
