"""Errors that nobody planned for. They are logged and shown, and the work is saved for recovery."""

import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path

from guiapp.runtime.user_data import data_folder
from guiapp.runtime.version import VERSION

_LONGEST_LOG = 1_000_000


def record(error: BaseException) -> Path | None:
    """Returns the log file, if it could be written."""
    heading = f"{time.strftime('%Y-%m-%d %H:%M:%S')} Coterie {VERSION}\n"
    entry = "".join([heading, *traceback.format_exception(error)])
    if sys.stderr is not None:
        with suppress(OSError, ValueError):
            print(entry, file=sys.stderr)
    with suppress(OSError):
        path = data_folder() / "errors.log"
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        is_full = path.exists() and path.stat().st_size > _LONGEST_LOG
        with path.open("w" if is_full else "a", encoding="utf-8", errors="backslashreplace") as log:
            print(entry, file=log)
        return path
    return None
