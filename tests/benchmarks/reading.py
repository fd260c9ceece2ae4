"""Time reading against igraph and networkx, on freshly generated files.

    python -m tests.benchmarks.reading [--scaling] [--peers PYTHON]

Each reading runs in a process of its own.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import networkx as nx
import numpy as np
import pyarrow as pa
import pyarrow.csv

from guiapp.formats.values import TEXT, joined
from tests.benchmarks.peers import add_peers_option, peer_python

# The watcher stands in for the window: it notes the longest that it had to wait for the GIL.
TIMED = """
import json, pathlib, resource, sys, threading, time
{setup}
path, stall, seconds = pathlib.Path(sys.argv[1]), 0.0, []
def watch():
    global stall
    while True:
        started = time.perf_counter()
        time.sleep(0.005)
        stall = max(stall, time.perf_counter() - started - 0.005)
if {watched}:
    threading.Thread(target=watch, daemon=True).start()
for _ in range({runs}):
    started = time.perf_counter()
    {action}
    seconds.append(time.perf_counter() - started)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps([min(seconds), stall, peak]))
"""
OURS = (
    "from guiapp.formats.read import read_graph; from guiapp.runtime.work import finish",
    "finish(read_graph(path)).edges",
)
NODE_LINK = "import networkx", "networkx.node_link_graph(json.loads(path.read_text()))"
IGRAPH = "import igraph", "igraph.Graph.Read_Ncol(str(path), weights=True, directed=False)"


def timed(python, program, path, runs=5, watched=False):
    """The best time in seconds, the longest stall in seconds and the peak of memory in bytes."""
    script = TIMED.format(setup=program[0], action=program[1], runs=runs, watched=watched)
    return json.loads(subprocess.check_output([python, "-c", script, path]))


def write_table(path, edge_count):
    random = np.random.default_rng(0)
    options = pyarrow.csv.WriteOptions(include_header=False, delimiter=" ", quoting_style="none")
    with path.open("wb") as file:
        # In parts, because a child's peak of memory is reported as no less than its parent's.
        for _ in range(edge_count // 100_000):
            ends = random.integers(edge_count // 10, size=(2, 100_000))
            columns = [joined("node", pa.array(end).cast(TEXT)) for end in ends]
            table = pa.table(
                [*columns, random.integers(1, 1000, 100_000) / 100], ["source", "target", "weight"]
            )
            pyarrow.csv.write_csv(table, file, options)
    return path


def report(work, ours, peer, theirs, target):
    print(f"{work:<28} {ours:6.2f} s   {peer:<9}{theirs:6.2f} s   {theirs / ours:5.1f}× (target {target}×)")


def add_attributes(graph):
    random = np.random.default_rng(0)
    for node, values in graph.nodes(data=True):
        values.update(age=node % 90, city=f"Town {node % 50}", score=random.random(), active=node % 3 == 0)
    for source, target, values in graph.edges(data=True):
        values.update(relation=("kin", "work", "school")[source % 3], meetings=target % 9)


def against_networkx(graph, path, work, target):
    kind = path.suffix[1:]
    getattr(nx, f"write_{kind}")(graph, path)
    theirs = timed(sys.executable, ("import networkx", f"networkx.read_{kind}(path)"), path, runs=2)
    report(work, timed(sys.executable, OURS, path)[0], "networkx", theirs[0], target)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add_peers_option(parser)
    parser.add_argument("--scaling", action="store_true", help="also read ten million edges")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        table = write_table(Path(folder, "edges.txt"), 1_000_000)
        ours = timed(sys.executable, OURS, table)[0]
        theirs = timed(peer_python(arguments.peers), IGRAPH, table)[0]
        report("Named table, 1M edges", ours, "igraph", theirs, 3)
        print(f"  longest stall: {1000 * timed(sys.executable, OURS, table, 1, True)[1]:.0f} ms")
        if arguments.scaling:
            seconds, _, peak = timed(sys.executable, OURS, write_table(table, 10_000_000))
            print(f"  ten times the edges: {seconds / ours:.1f}× the time (target at most 15×),", end=" ")
            print(f"{peak / 1e7:.0f} bytes an edge (target under 250)")

        graph = nx.gnm_random_graph(20_000, 100_000, seed=0)
        nx.set_edge_attributes(graph, {edge: 1 + sum(edge) % 7 / 4 for edge in graph.edges}, "weight")
        for title, target in (("GraphML", 6), ("GEXF", 6), ("GML", 4)):
            against_networkx(graph, Path(folder, f"graph.{title.lower()}"), f"{title}, 100k edges", target)
        path = Path(folder, "graph.json")
        path.write_text(json.dumps(nx.node_link_data(graph)))
        theirs = timed(sys.executable, NODE_LINK, path)[0]
        report("Node-link JSON, 100k edges", timed(sys.executable, OURS, path)[0], "networkx", theirs, 2)
        add_attributes(graph)
        for title in ("GraphML", "GEXF"):
            against_networkx(graph, Path(folder, f"graph.{title.lower()}"), f"{title}, with attributes", 6)


if __name__ == "__main__":
    main()
