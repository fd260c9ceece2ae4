"""Run every benchmark in turn. The peers are installed on first use.

    python -m tests.benchmarks EDGE_LIST... [--peers PYTHON]

The edge lists have two integer columns, and may be gzipped. Each module here also runs alone, with options.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from tests.benchmarks.peers import add_peers_option, peer_python

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("paths", nargs="+", type=Path, metavar="EDGE_LIST")
add_peers_option(parser)
arguments = parser.parse_args()
paths, peers = arguments.paths, ["--peers", peer_python(arguments.peers)]
smallest = min(paths, key=lambda path: path.stat().st_size)

failures = 0
for name, *words in (
    ["communities", *paths, *peers],
    ["cores", *paths],
    ["sizes", *paths, *peers],
    ["objectives", smallest, *peers],
    ["slices", *peers],
    ["betweenness", smallest, *peers],
    ["significance", smallest, *peers],
    ["calibration"],
    ["checks"],
    ["reading", "--scaling", *peers],
    ["ways_in", *paths],
    ["backend", smallest],
    ["drawing", *paths, "--awkward"],
    ["processes", *paths, *peers],
    ["first_use", smallest],
    ["window", *paths, "--edges", "100", "10000", "1000000", "10000000"],
    ["slice_window"],
    ["alluvial"],
    ["tables"],
    ["editing"],
    ["edge_pointing", *paths],
    ["profiles"],
    ["web_page"],
    ["features"],
    ["layout", *paths],
):
    print(f"\n==== {name}", flush=True)
    failures += bool(subprocess.call([sys.executable, "-m", f"tests.benchmarks.{name}", *words]))
sys.exit(failures)
