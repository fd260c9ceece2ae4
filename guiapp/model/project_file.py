"""A project as a file on disk. The window imports this at launch, and the rest only when it needs it."""

import hashlib
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from guiapp.runtime.errors import CoterieError

EXTENSION = ".coterie"


def is_project(path: Path) -> bool:
    return path.suffix.lower() == EXTENSION


@dataclass(frozen=True)
class SavedBy:
    """Who saved a project, which decides whether a script may replace it."""

    is_script: bool = False
    source: str | None = None
    """The name of the project that a script made it from, if it did."""


@dataclass(frozen=True)
class ProjectFile:
    path: Path
    """Absolute, since the working folder may change before the next save."""
    stamp: str
    """Of its contents when they were last read or written."""
    saved_by: SavedBy = field(default_factory=SavedBy)


class ChangedOnDisk(CoterieError):
    """Something else has saved the project since it was read."""


def stamp_of(archive: zipfile.ZipFile) -> str:
    """From the members' checksums, which unlike a time of change survive copying and miss no quick save."""
    members = [(each.filename, each.CRC, each.file_size) for each in archive.infolist()]
    return hashlib.sha256(repr(members).encode()).hexdigest()[:24]


def has_changed(path: Path, stamp: str) -> bool:
    """A file that has gone holds nothing to lose."""
    try:
        with zipfile.ZipFile(path) as archive:
            return stamp_of(archive) != stamp
    except FileNotFoundError:
        return False
    except OSError, ValueError, NotImplementedError, zipfile.BadZipFile:
        return True
