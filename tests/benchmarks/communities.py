"""Time Louvain, Leiden and Best beside igraph, NetworKit and scikit-network.

    python -m tests.benchmarks.communities [FILE...] [--only TABLE] [--peers PYTHON]

The files are taken without weights, direction or loops, and freshly generated graphs follow them. Every
library starts from its own graph, already in memory, and Coterie's time includes recording every move. The
libraries take turns, seed by seed, so that a busy spell slows all alike. A method that cannot use direction
gets the directed graph without it, and is scored with it. Memory is the peak of a process that loads the
library, builds the graph from arrays and runs Louvain once.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from guiapp.detection.find import find
from guiapp.detection.problem import Problem
from guiapp.detection.registry import BEST, LEIDEN, LOUVAIN
from guiapp.formats.read import read_graph
from guiapp.quality.modularity import Modularity
from guiapp.runtime import kernels
from guiapp.runtime.work import finish
from tests.benchmarks import generated
from tests.benchmarks.peers import add_peers_option, measured, peer_python

PEER_RUNS = "-P", Path(__file__).with_name("peer_runs.py")
OUR_RUN = """
import sys, numpy, guiapp
saved = numpy.load(sys.argv[1])
guiapp.find_communities(guiapp.Graph.from_edges(saved["edges"], saved["weights"]))
"""


class Result(NamedTuple):
    seconds: float
    score: float

    def __str__(self):
        return f"{1000 * self.seconds:11,.1f} ({self.score:.4f})"


def run_ours(network, method, seed, objective=None):
    objective = objective or Modularity(network)
    began = time.perf_counter()
    found = finish(find(Problem(objective, seed=seed), method))
    return Result(time.perf_counter() - began, objective.score_membership(found.membership))


@contextmanager
def saved(network, sides=None, **arrays):
    with tempfile.TemporaryDirectory() as folder:
        path, (arcs, arc_weights) = Path(folder, "graph.npz"), network.arcs
        more = {"arcs": arcs, "arc_weights": arc_weights} if network.directed else {}
        more |= arrays
        if sides is not None:
            more["sides"] = sides.of_node
        np.savez(
            path, node_count=network.node_count, edges=network.edges, weights=network.edge_weights, **more
        )
        yield path


@contextmanager
def peers_on(network, python, objective=None, judge=None, **arrays):
    """Gives a function that runs one of the methods in `peer_runs.py` on the network.

    `judge` scores a result that is not a membership.
    """
    objective = objective or Modularity(network)
    judge = judge or objective.score_membership
    with (
        saved(network, getattr(objective, "sides", None), **arrays) as path,
        subprocess.Popen(
            [python, *PEER_RUNS], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as process,
    ):

        def run_peer(run, seed, **options):
            request = {"graph": str(path), "run": run, "seed": seed, **options}
            print(json.dumps(request), file=process.stdin, flush=True)
            answer = process.stdout.readline()
            if not answer:
                raise SystemExit(f"{python} could not run {run}.")
            return Result(float(answer), judge(np.load(path.with_name("result.npy"))))

        yield run_peer


def print_memory(networks, python):
    requests = [{"run": "plm", "threads": 2}, {"run": "scikit_network"}, {"run": "igraph_louvain"}]
    titles = "".join(f"{title:>20}" for title in [*TABLES["louvain"][1], "Coterie"])
    print(f"\nPeak memory of Louvain: megabytes\n{'graph':30}{'edges':>10}{titles}")
    for name, network in networks.items():
        with saved(network) as path:
            lines = [json.dumps({"graph": str(path), "seed": 0, **each}) for each in requests]
            peaks = [measured([python, *PEER_RUNS], line).megabytes for line in lines]
            peaks.append(measured([sys.executable, "-c", OUR_RUN, path]).megabytes)
        print(f"{name:30}{len(network.edges):10,}" + "".join(f"{each:20,.0f}" for each in peaks), flush=True)


def in_turns(runs, seeds):
    """The median time and the mean score of each run."""
    results = [[run(seed) for run in runs] for seed in range(seeds)]
    return [
        Result(statistics.median(seconds), statistics.mean(scores))
        for seconds, scores in (zip(*column, strict=True) for column in zip(*results, strict=True))
    ]


def louvain_row(network, run_peer, seeds):
    runs = [
        partial(run_peer, "plm", threads=2),
        partial(run_peer, "plm", threads=1),
        partial(run_peer, "scikit_network"),
        partial(run_peer, "igraph_louvain"),
        partial(run_ours, network, LOUVAIN),
    ]
    two_threads, one_thread, scikit, igraph, ours = in_turns(runs, seeds)
    return [min(two_threads, one_thread), scikit, igraph, ours]


def leiden_row(network, run_peer, seeds):
    return in_turns([partial(run_peer, "igraph_leiden"), partial(run_ours, network, LEIDEN)], seeds)


def best_row(network, run_peer, seeds):
    ours = run_ours(network, BEST, 0)
    return [run_peer("igraph_restarts", 0, seconds=2 * ours.seconds), ours]


TABLES = {
    "louvain": (louvain_row, ["NetworKit PLM", "scikit-network", "igraph"]),
    "leiden": (leiden_row, ["igraph, 2 rounds"]),
    "best": (best_row, ["igraph restarts"]),
}


def print_table(table, networks, python, seeds):
    row, peers = TABLES[table]
    print(f"\n{table.capitalize()}: milliseconds, with Q in brackets")
    titles = "".join(f"{title:>20}" for title in [*peers, "Coterie"])
    print(f"{'graph':30}{'edges':>10}{titles}{'speed':>8}{'Q − igraph':>12}")
    ratios = []
    for name, network in networks.items():
        with peers_on(network, python) as run_peer:
            *theirs, ours = row(network, run_peer, seeds)
        ratios.append(min(theirs).seconds / ours.seconds)
        lead = round(ours.score - theirs[-1].score, 6) + 0.0
        cells = "".join(map(str, [*theirs, ours]))
        print(f"{name:30}{len(network.edges):10,}{cells}{ratios[-1]:7.1f}×{lead:+12.6f}", flush=True)
    print(f"Speed against the fastest peer, in geometric mean: {statistics.geometric_mean(ratios):.1f}×")


def networks_of(parser, arguments):
    if not (arguments.paths or arguments.edges):
        parser.error("Give some files, or a number of edges above 0.")
    networks = {
        path.name: generated.without_loops(finish(read_graph(path)).edges, None) for path in arguments.paths
    }
    networks |= generated.networks(arguments)
    for module in kernels.modules.values():
        module.load()
    return networks


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, metavar="FILE")
    parser.add_argument(
        "--only", choices=[*TABLES, "memory"], action="append", help="this table; may be repeated"
    )
    parser.add_argument("--seeds", type=int, default=5, help="runs of Louvain and Leiden on each graph")
    generated.add_options(parser)
    add_peers_option(parser)
    arguments = parser.parse_args()
    networks, python = networks_of(parser, arguments), peer_python(arguments.peers)
    for table in arguments.only or [*TABLES, "memory"]:
        if table == "memory":
            print_memory(networks, python)
        else:
            print_table(table, networks, python, arguments.seeds)


if __name__ == "__main__":
    main()
