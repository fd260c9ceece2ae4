"""The libraries that the benchmarks compare with. They live in an environment of their own."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import platformdirs

PACKAGES = ["igraph", "networkit", "scikit-network", "infomap", "bctpy", "leidenalg"]


# A process counts its parent's memory in its own peak, so a small one stands between.
_MEASURE = """
import os, subprocess, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - began, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), flush=True)
sys.exit(bool(status))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measured(command, given="", **variables):
    """Of a whole process, to which `given` is the standard input."""
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    command, environment = [sys.executable, "-c", _MEASURE, *command], os.environ | variables
    with subprocess.Popen(
        command, env=environment, text=True, stderr=subprocess.DEVNULL, start_new_session=True, **pipes
    ) as process:
        answer = process.communicate(given)[0]
    # A first launch leaves compilers running, which would slow the next measurement.
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    if process.returncode:
        raise SystemExit(f"This failed: {command[3:]}")
    return Cost(*map(float, answer.split()))


def add_peers_option(parser):
    parser.add_argument(
        "--peers",
        type=Path,
        metavar="PYTHON",
        help=f"an interpreter that has {', '.join(PACKAGES)}; without it, they are installed on first use",
    )


def peer_python(given=None):
    """An interpreter that can import the peers."""
    if given is not None:
        return given
    folder = platformdirs.user_cache_path("coterie", appauthor=False) / "benchmark-peers"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    installed = folder / "installed.txt"
    if not (python.exists() and installed.exists() and installed.read_text().split() == PACKAGES):
        print(f"Installing {', '.join(PACKAGES)} into {folder}", file=sys.stderr, flush=True)
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *PACKAGES], check=True)
        installed.write_text("\n".join(PACKAGES))
    return python
