"""Makes the checkout's own Python environment and, on Debian or Ubuntu, installs what Qt needs."""

import ctypes
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# Each library that Qt loads, and the Debian package that holds it.
LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}


def prepare(*extras: str) -> Path:
    """Returns the environment's interpreter. Does nothing that was done before."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is what an older Python meets first)
        sys.exit("Coterie needs Python 3.11 or later.")
    install_system_packages(_missing_system_packages())
    recipe = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()[:16]
    stamps = [HOME / f"installed-{recipe}-{part}" for part in ("app", *extras)]
    if not (PYTHON.exists() and all(stamp.exists() for stamp in stamps)):
        print(f"Installing Coterie's Python packages in {HOME}. This happens once.", file=sys.stderr)
        if not PYTHON.exists() or not any(HOME.glob("*/pip*")):
            venv.create(HOME, with_pip=True, clear=True, symlinks=os.name != "nt")
        target = f".[{','.join(extras)}]" if extras else "."
        install = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "-q", "-e", target]
        if subprocess.call(install, cwd=ROOT, stdout=sys.stderr):
            sys.exit("The Python packages could not be installed; pip's messages above say why.")
        for stamp in stamps:
            stamp.touch()
    return PYTHON


def install_system_packages(packages: list[str]) -> None:
    if not packages:
        return
    print(f"Installing system packages: {' '.join(packages)}", file=sys.stderr)
    as_root = ["sudo"] if os.geteuid() and shutil.which("sudo") else []
    apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-y"]
    subprocess.call([*apt, "update"], stdout=sys.stderr)
    if subprocess.call([*apt, "install", "--no-install-recommends", *packages], stdout=sys.stderr):
        print(f"That failed. As root, run: apt-get install {' '.join(packages)}", file=sys.stderr)
    else:
        # The font that the window was designed with. Not every release has it, and any other will do.
        subprocess.call(
            [*apt, "install", "fonts-inter"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )


def _missing_system_packages() -> list[str]:
    if sys.platform != "linux" or not shutil.which("apt-get"):
        return []
    missing = [package for library, package in LIBRARIES.items() if not _loads(library)]
    if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        missing.append("fonts-dejavu-core")
    if not PYTHON.exists() and importlib.util.find_spec("ensurepip") is None:
        missing.append(f"python3.{sys.version_info.minor}-venv")
    return missing


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
