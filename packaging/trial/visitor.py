"""A user with no rights, no home to write in and no Python on the path."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

NOBODY = 65534


def require(condition: object, complaint: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {complaint}")


@contextmanager
def scratch_folder() -> Iterator[Path]:
    require(sys.platform == "linux", "this check runs only on Linux")
    with tempfile.TemporaryDirectory(prefix="coterie-check-") as name:
        Path(name).chmod(0o755)
        yield Path(name)


def make_read_only(folder: Path) -> None:
    subprocess.run(["chmod", "-R", "a+rX,a-w", folder], check=True)


class Visitor:
    def __init__(self, program: Path, folder: Path) -> None:
        self._program, self._folder = program, folder
        self._is_root = os.geteuid() == 0
        home = folder / "home"
        home.mkdir(parents=True)
        make_read_only(home)
        self.temporary = self.new_folder("temporary")
        self._environment = {
            "HOME": str(home),
            "PATH": str(home),
            "LANG": "C.UTF-8",
            "TMPDIR": str(self.temporary),
            "XDG_RUNTIME_DIR": str(self.new_folder("runtime")),
        }

    def new_folder(self, name: str) -> Path:
        folder = self._folder / name
        folder.mkdir(mode=0o700)
        if self._is_root:
            os.chown(folder, NOBODY, NOBODY)
        return folder

    def start(self, folder: Path, *words: str, **variables: str) -> subprocess.Popen[str]:
        identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if self._is_root else {}
        try:
            return subprocess.Popen(
                [self._program, *words],
                cwd=folder,
                env={**self._environment, **variables},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
                **identity,
            )
        except PermissionError:
            sys.exit("Other users may not run this Python. Name one that they may, with --python.")

    def run(self, folder: Path, *words: str) -> str:
        process = self.start(folder, *words)
        output, errors = process.communicate()
        require(process.returncode == 0 and "Warning" not in errors, f"coterie {' '.join(words)}\n{errors}")
        return output
