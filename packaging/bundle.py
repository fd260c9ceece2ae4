"""Build dist/coterie, a folder that runs with no Python installed. Installs whatever the build needs."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from environment import ROOT, Environment, install_missing_programs, install_qt_libraries
from trial.steps import try_everything
from trial.visitor import Visitor, scratch_folder

BUNDLE = ROOT / "dist" / "coterie"
WORK = ROOT / "build" / "bundle"
# PyInstaller takes whatever it can import, so it gets an environment with nothing else in it.
ENVIRONMENT = Environment(WORK / "environment")


def build() -> None:
    install_qt_libraries()
    install_missing_programs({"objdump": "binutils"})
    ENVIRONMENT.create()
    ENVIRONMENT.install(f"{ROOT}[bundle]")
    spec = ROOT / "packaging" / "bundling" / "coterie.spec"
    options = [
        "--noconfirm",
        "--clean",
        "--log-level=WARN",
        f"--workpath={WORK}",
        f"--distpath={BUNDLE.parent}",
    ]
    if subprocess.call([ENVIRONMENT.python, "-P", "-m", "PyInstaller", *options, spec], cwd=WORK):
        sys.exit(1)
    size = sum(os.lstat(path).st_size for path in BUNDLE.rglob("*"))
    print(f"Built {BUNDLE} ({size / 1e6:.0f} MB).")


def check() -> None:
    """Try a read-only copy in another place, with no Python on the path."""
    with scratch_folder() as scratch:
        copy = Path(shutil.copytree(BUNDLE, scratch / "a bundle", symlinks=True))
        try_everything(
            Visitor(copy / "coterie", scratch / "visit"), copy, ENVIRONMENT.python, is_compiled=True
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="then run every command and the window (Linux)")
    arguments = parser.parse_args()
    build()
    if arguments.check:
        check()
