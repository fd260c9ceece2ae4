"""The libraries that the benchmarks compare with. They live in an environment of their own: igraph is GPL."""

import os
import subprocess
import sys
from pathlib import Path

import platformdirs

PACKAGES = ["igraph", "networkit", "scikit-network"]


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
