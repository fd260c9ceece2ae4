"""Where compiled kernels are kept."""

import hashlib
import os
import stat
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
lazy import platform

import platformdirs

SHIPPED = Path(__file__).parents[1] / "machine_code"
"""In a bundle only: a folder for each kernel module, compiled when the bundle was built."""


def any_processor() -> dict[str, str]:
    """The variables under which numba makes and reads shipped code. numpy also requires x86-64-v2."""
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return {"NUMBA_CPU_NAME": "x86-64-v2" if is_x86 else "generic", "NUMBA_CPU_FEATURES": ""}


def cache_folder() -> Path:
    """One folder for each installation, outside it, since the installation may be read-only."""
    installation = hashlib.sha256(os.fsencode(f"{__file__} {sys.prefix} {sys.version}")).hexdigest()[:12]
    return Path(os.environ.get("COTERIE_CACHE_DIR") or usual_root()) / f"kernels-{installation}"


def can_write(folder: Path) -> bool:
    """Makes the folder if it is missing."""
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        return os.access(folder, os.W_OK)
    return False


@cache
def usual_root() -> Path:
    in_home = platformdirs.user_cache_path("coterie", appauthor=False)
    return in_home if can_write(in_home) else _private_temporary_folder() or in_home


def _private_temporary_folder() -> Path | None:
    """The cache holds code that will be run, so a folder that anyone else can change will not do."""
    if sys.platform == "win32":
        return None
    with suppress(OSError):
        folder = Path(tempfile.gettempdir()) / f"coterie-{os.getuid()}"
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
        if stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid() and not found.st_mode & 0o077:
            return folder
    return None
