"""The copies of unsaved work on disk, and finding those that a window has left behind."""

import json
import os
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile

from guiapp.model.operations.save import save_project
from guiapp.model.project_file import EXTENSION, ProjectFile
from guiapp.model.state import Snapshot
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.files import replacing
from guiapp.runtime.user_data import data_folder
from guiapp.runtime.work import Job


@dataclass(frozen=True)
class AutosaveDetails:
    title: str = ""
    project: str = ""
    stamp: str = ""
    """Of the project, as the window last knew it."""
    is_from_script: bool = False
    """Whether a script's window left it on closing, which it does without asking."""

    @property
    def project_file(self) -> ProjectFile | None:
        """A relative path might mean another project by now, so the work then has no file."""
        return ProjectFile(Path(self.project), self.stamp) if Path(self.project).is_absolute() else None


@dataclass(frozen=True)
class AutosaveFile:
    """One window's autosave. Its lock shows other running copies of Coterie that it is not theirs to take."""

    path: Path
    lock: QLockFile

    @classmethod
    def claim(cls, path: Path) -> AutosaveFile | None:
        lock = QLockFile(str(path.with_suffix(".lock")))
        lock.setStaleLockTime(0)  # stale only when its process has gone, however old it is
        return cls(path, lock) if lock.tryLock(0) else None

    @classmethod
    def create(cls) -> AutosaveFile:
        folder = data_folder() / "autosave"
        with suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if (copy := cls.claim(folder / f"{secrets.token_hex(8)}{EXTENSION}")) is None:
            raise CoterieError(f"Could not write in {folder}.")
        return copy

    @property
    def details(self) -> AutosaveDetails:
        with suppress(OSError, ValueError, msgspec.ValidationError):
            return msgspec.convert(json.loads(self.path.with_suffix(".json").read_bytes()), AutosaveDetails)
        return AutosaveDetails()

    def discard(self) -> None:
        for path in (self.path, self.path.with_suffix(".json")):
            with suppress(OSError):
                path.unlink()
        self.lock.unlock()


def write_autosave(path: Path, snapshot: Snapshot, details: AutosaveDetails) -> Job[None]:
    with replacing(path.with_suffix(".json")) as temporary:
        temporary.write_text(json.dumps(vars(details)))
    yield from save_project(snapshot, path)


def claim_abandoned_copy() -> AutosaveFile | None:
    """The newest autosave whose window is no longer running."""
    with suppress(OSError):
        paths = sorted((data_folder() / "autosave").glob(f"*{EXTENSION}"), key=os.path.getmtime, reverse=True)
        return next(filter(None, map(AutosaveFile.claim, paths)), None)
    return None
