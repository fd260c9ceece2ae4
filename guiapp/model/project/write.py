"""Saving a project."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from guiapp.model.project.archive import Members
from guiapp.model.project.read import read_project
from guiapp.model.project.schema import MANIFEST
from guiapp.model.project.to_saved import saved_project
from guiapp.model.project_file import ChangedOnDisk, ProjectFile, SavedBy, has_changed, stamp_of
from guiapp.model.state import Snapshot
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.files import replacing, sync
from guiapp.runtime.work import Job, Progress

MOST_ROWS_REBUILT = 3_000_000


def write_project(
    snapshot: Snapshot, path: Path, saved_by: SavedBy, expected: str | None = None
) -> Job[ProjectFile]:
    """The new file replaces the old one only after it has been read back whole."""

    def refuse_if_changed() -> None:
        if expected is not None and has_changed(path, expected):
            raise ChangedOnDisk(
                f"{path.name} has been changed by something else since it was read here. Nothing was saved."
            )

    progress, members = Progress(f"Saving {path.name}"), Members()
    yield progress
    refuse_if_changed()
    manifest = msgspec.to_builtins(saved_project(snapshot, saved_by), str_keys=True, enc_hook=members.encode)
    with replacing(path, last_check=refuse_if_changed) as temporary:
        with zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            with archive.open(MANIFEST, "w") as member:
                member.write(json.dumps(manifest, indent=1).encode())
            for _ in members.write(archive):
                yield progress
            stamp = stamp_of(archive)
        if problem := (yield from _problem_in(temporary, snapshot, f"Checking {path.name}")):
            raise CoterieError(
                f"Could not save {path}: the new file did not read back whole. Nothing was changed; "
                "try another folder."
            ) from problem
        # Syncing can be slow, and a save that is cancelled meanwhile must not land.
        sync(temporary)
        yield progress
    return ProjectFile(path.absolute(), stamp, saved_by)


def _problem_in(path: Path, snapshot: Snapshot, text: str) -> Job[Exception | None]:
    """A second copy of a huge graph might not fit in memory, so there the checksums must do."""
    try:
        if len(snapshot.state.whole.rows.ends) <= MOST_ROWS_REBUILT:
            is_whole = _is_same(snapshot, (yield from read_project(path, text)))
        else:
            yield Progress(text)
            with zipfile.ZipFile(path) as archive:
                is_whole = archive.testzip() is None
    except (CoterieError, zipfile.BadZipFile, zlib.error) as error:
        return error
    return None if is_whole else ValueError("the contents differ")


def _is_same(saved: Snapshot, read: Snapshot) -> bool:
    """The archive's checksums vouch for the bytes; this vouches that they are this snapshot's."""

    def essentials(snapshot: Snapshot) -> tuple[Any, ...]:
        rows, histories = snapshot.state.whole.rows, snapshot.state.histories
        return rows.ends, rows.weights, snapshot.positions, *(each.result for each in histories)

    return all(map(np.array_equal, essentials(saved), essentials(read), strict=True))
