"""Makes Python environments and, on Debian or Ubuntu, installs the system packages that they need."""

import ctypes
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

# This file is what an older Python meets first, so it keeps to syntax that those can read.
OLDEST_PYTHON = (3, 15)
if sys.version_info < OLDEST_PYTHON:
    sys.exit("Coterie needs Python 3.15 or later.")

ROOT = Path(__file__).resolve().parents[1]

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


class Environment:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.scripts = home / ("Scripts" if os.name == "nt" else "bin")
        self.python = self.scripts / ("python.exe" if os.name == "nt" else "python")

    def create(self, python: str = sys.executable) -> None:
        if python == sys.executable and importlib.util.find_spec("ensurepip") is None:
            install_system_packages([f"python3.{sys.version_info.minor}-venv"])
        if subprocess.call([python, "-m", "venv", "--clear", str(self.home)], stdout=sys.stderr):
            sys.exit(f"No Python environment could be made in {self.home}; the messages above say why.")

    def is_usable(self) -> bool:
        """One that an older Python made is not."""
        check = f"import sys, pip; sys.exit(sys.version_info < {OLDEST_PYTHON})"
        return self.python.exists() and not subprocess.call([self.python, "-c", check], cwd=self.home)

    def pip(self, *words: str) -> None:
        command = [str(self.python), "-m", "pip", "--disable-pip-version-check", "-q", *words]
        if subprocess.call(command, cwd=self.home, stdout=sys.stderr):
            sys.exit("The Python packages could not be installed; pip's messages above say why.")

    def install(self, *words: str) -> None:
        self.pip("install", *words)


def prepare(*extras: str) -> Path:
    """Returns the interpreter of the checkout's own environment. Does nothing that was done before."""
    install_qt_libraries()
    if "test" in extras:
        install_test_tools()
    own = Environment(ROOT / ".venv")
    recipe = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()[:16]
    stamps = [own.home / f"installed-{recipe}-{part}" for part in ("app", *extras)]
    if not (own.python.exists() and all(stamp.exists() for stamp in stamps)):
        print(f"Installing Coterie's Python packages in {own.home}. This happens once.", file=sys.stderr)
        if not own.is_usable():
            own.create()
        own.install("-e", f"{ROOT}[{','.join(extras)}]" if extras else str(ROOT))
        # pip compiles a wheel's modules but not a checkout's, and the launch is shorter for it.
        subprocess.call([str(own.python), "-m", "compileall", "-q", "guiapp"], cwd=ROOT)
        print("Compiling its kernels, so that no graph has to wait for them.", file=sys.stderr)
        subprocess.call([str(own.python), "-m", "guiapp.runtime.precompile"], cwd=ROOT)
        for stamp in stamps:
            stamp.touch()
    return own.python


def install_qt_libraries() -> None:
    if not _has_apt():
        return
    missing = [package for library, package in LIBRARIES.items() if not _loads(library)]
    if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        missing.append("fonts-dejavu-core")
    if missing and install_system_packages(missing):
        # The font that the window was designed with. Not every release has it, and any other will do.
        subprocess.call(_apt("install", "fonts-inter"), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def install_test_tools() -> None:
    install_missing_programs({"pdftotext": "poppler-utils", "fc-list": "fontconfig"})
    # By itself, since Ubuntu has no package of this name.
    install_missing_programs({"chromium": "chromium"})
    if _has_apt() and shutil.which("fc-list") and not subprocess.check_output(["fc-list", ":lang=zh-cn"]):
        install_system_packages(["fonts-wqy-microhei"])


def install_missing_programs(packages: dict[str, str]) -> None:
    """`packages` gives the Debian package that holds each program."""
    install_system_packages([package for program, package in packages.items() if not shutil.which(program)])


def install_system_packages(packages: list[str]) -> bool:
    """Returns whether they were installed."""
    if not packages or not _has_apt():
        return False
    print(f"Installing system packages: {' '.join(packages)}", file=sys.stderr)
    subprocess.call(_apt("update"), stdout=sys.stderr)
    failed = subprocess.call(_apt("install", "--no-install-recommends", *packages), stdout=sys.stderr)
    if failed:
        print(f"That failed. As root, run: apt-get install {' '.join(packages)}", file=sys.stderr)
    return not failed


def _has_apt() -> bool:
    return sys.platform == "linux" and shutil.which("apt-get") is not None


def _apt(*words: str) -> list[str]:
    as_root = ["sudo"] if os.geteuid() and shutil.which("sudo") else []
    return [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-y", *words]


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
