"""Writing a file so that a failure leaves the old one whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from guiapp.runtime.errors import CoterieError


def check_folder(path: Path) -> None:
    if not path.parent.is_dir():
        raise CoterieError(f"Could not write {path}: there is no such folder. Choose another.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path beside `path`; when the block succeeds, sync it and rename it into place."""
    target = path.resolve()
    temporary = target.with_name(f".coterie-{os.urandom(6).hex()}.tmp")
    try:
        if target.exists() and not target.is_file():
            raise CoterieError(f"Could not write {path}: it is not an ordinary file. Choose another name.")
        temporary.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, temporary)
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        temporary.replace(target)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else str(error)
        raise CoterieError(
            f"Could not write {path}: {reason.lower()}. Nothing was changed; try another folder."
        ) from error
    finally:
        with suppress(OSError):
            temporary.unlink()
