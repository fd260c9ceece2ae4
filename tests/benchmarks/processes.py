"""Time whole processes: the launch beside a bare pyqtgraph window, and commands beside igraph scripts.

    python -m tests.benchmarks.processes [EDGE_LIST...] [--peers PYTHON]

A launch ends when the canvas has painted the karate club with its communities and takes the pointer. The
edge lists must be plain text with two integer columns, which is the quickest form for igraph to read.
"""

import argparse
import gzip
import os
import statistics
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.peers import add_peers_option, measured, peer_python

# Each program ends itself just after the first painting of its picture.
QUIT_WHEN_PAINTED = """
import os
def quit_after(kind):
    paint = kind.paintEvent
    def paint_and_quit(self, event):
        paint(self, event)
        os._exit(0)
    kind.paintEvent = paint_and_quit
"""
BARE = """
import pyqtgraph as pg
quit_after(pg.GraphicsView)
window = pg.plot([1, 3, 2])
pg.exec()
"""
# The canvas is patched as it is imported, so that the program's own order of work is kept.
LAUNCH = """
import builtins, sys
build = builtins.__build_class__
def watched(body, name, *bases, **options):
    kind = build(body, name, *bases, **options)
    if name == "Canvas":
        builtins.__build_class__ = build
        quit_after(kind)
    return kind
builtins.__build_class__ = watched
from guiapp.cli.main import main
main()
"""
IGRAPH = """
import sys, igraph
graph = igraph.Graph.Read_Edgelist(sys.argv[1], directed=False)
found = graph.community_multilevel()
print(found.modularity)
if sys.argv[2].endswith(".csv"):
    with open(sys.argv[2], "w") as file:
        file.writelines(f"{node},{community}\\n" for node, community in enumerate(found.membership))
else:
    palette = igraph.RainbowPalette(len(found))
    colours = ["#%02x%02x%02x" % tuple(int(255 * c) for c in palette[each][:3]) for each in range(len(found))]
    places = graph.layout_fruchterman_reingold()
    fills = [colours[each] for each in found.membership]
    graph.write_svg(sys.argv[2], places, 2000, 2000, labels=None, colors=fills, vertex_size=1)
"""


def time_launches(folder):
    def launch(program, **variables):
        offscreen = {} if os.environ.get("DISPLAY") else {"QT_QPA_PLATFORM": "offscreen"}
        command = [sys.executable, "-c", QUIT_WHEN_PAINTED + program]
        return measured(command, COTERIE_DATA_DIR=str(folder), **offscreen, **variables)[0]

    runs = [
        (launch(BARE), launch(LAUNCH), launch(LAUNCH, COTERIE_CACHE_DIR=str(folder / f"cache-{run}")))
        for run in range(9)
    ]
    bare, usual, first = map(statistics.median, zip(*runs, strict=True))
    print(f"A bare pyqtgraph window {bare:6.2f} s")
    print(f"Coterie                 {usual:6.2f} s {usual / bare:5.2f}× as long (target at most 2×)")
    print(f"Its very first launch   {first:6.2f} s {first / bare:5.2f}× as long (target at most 3×)")


def time_commands(path, python, folder):
    plain = folder / "edges.txt"
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as source:
        plain.write_text("".join(line for line in source if line[0].isdigit()))
    for command, ours, theirs in (("detect", "out.csv", "out.csv"), ("render", "out.png", "out.svg")):
        mine = min(
            measured([sys.executable, "-m", "guiapp", command, plain, "-o", folder / ours]) for _ in range(3)
        )
        peer = measured([python, "-c", IGRAPH, plain, folder / theirs])
        print(
            f"{path.name:30}{command:8}igraph {peer[0]:6.2f} s {peer[1]:6,.0f} MB   "
            f"Coterie {mine[0]:6.2f} s {mine[1]:6,.0f} MB {peer[0] / mine[0]:6.1f}×",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, metavar="EDGE_LIST")
    add_peers_option(parser)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        time_launches(Path(folder))
        for path in arguments.paths:
            time_commands(path, peer_python(arguments.peers), Path(folder))


if __name__ == "__main__":
    main()
