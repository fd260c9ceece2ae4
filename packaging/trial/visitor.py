"""A user with no rights, no home to write in and no Python on the path."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

NOBODY = 65534
_AS_NOBODY = {"user": NOBODY, "group": NOBODY, "extra_groups": []}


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


def _nobody_may_run(program: Path) -> bool:
    try:
        subprocess.run([program, "--version"], cwd="/", capture_output=True, check=False, **_AS_NOBODY)
    except PermissionError:
        print("note: only root may run this Python, so nothing is really read-only. See --python.")
        return False
    return True


class Visitor:
    def __init__(self, program: Path, folder: Path) -> None:
        self._program, self.folder = program, folder
        self._is_nobody = os.geteuid() == 0 and _nobody_may_run(program)
        home = folder / "home"
        home.mkdir(parents=True)
        make_read_only(home)
        self._environment = {
            "HOME": str(home),
            "PATH": str(home),
            "LANG": "C.UTF-8",
            "TMPDIR": str(self.new_folder("temporary")),
            "XDG_RUNTIME_DIR": str(self.new_folder("runtime")),
        }

    def new_folder(self, name: str) -> Path:
        folder = self.folder / name
        folder.mkdir(mode=0o700)
        if self._is_nobody:
            os.chown(folder, NOBODY, NOBODY)
        return folder

    def start(self, folder: Path, *words: str, **variables: str) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [self._program, *words],
            cwd=folder,
            env={**self._environment, **variables},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **(_AS_NOBODY if self._is_nobody else {}),
        )

    def run(self, folder: Path, *words: str) -> str:
        process = self.start(folder, *words)
        output, errors = process.communicate()
        require(process.returncode == 0 and "Warning" not in errors, f"coterie {' '.join(words)}\n{errors}")
        return output
