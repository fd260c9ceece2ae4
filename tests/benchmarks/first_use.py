"""Time the first `render` of an installation against a later one.

python -m tests.benchmarks.first_use EDGE_LIST [--bundle EXECUTABLE]
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from guiapp.runtime.work import core_count
from tests.benchmarks.peers import measured

COMMAND = [sys.executable, "-m", "guiapp"]
PRECOMPILE = [sys.executable, "-m", "guiapp.runtime.precompile"]


def compare(title, program, path, target, preparation=None):
    with tempfile.TemporaryDirectory() as folder:
        if preparation:
            seconds = measured(preparation, COTERIE_CACHE_DIR=folder)[0]
            print(f"Compiling every kernel, on {core_count()} cores: {seconds:.1f} s")
        render = [*program, "render", path, "-o", Path(folder, "picture.png")]
        first, *later = (measured(render, COTERIE_CACHE_DIR=folder)[0] for _ in range(4))
    usual = statistics.median(later)
    print(f"{title:28}{first:6.2f} s, then {usual:5.2f} s {first / usual:5.2f}× (target at most {target}×)")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("path", type=Path, metavar="EDGE_LIST")
    parser.add_argument("--bundle", type=Path, metavar="EXECUTABLE", help="also time this bundle")
    arguments = parser.parse_args()
    compare("After the README's command", COMMAND, arguments.path, 1.3, PRECOMPILE)
    compare("After pip install", COMMAND, arguments.path, 4)
    if arguments.bundle:
        compare("From the bundle", [arguments.bundle], arguments.path, 1.3)


if __name__ == "__main__":
    main()
