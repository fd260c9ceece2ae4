"""How the checks grow with the graph, in time and in memory, without waiting for a whole null test.

    python -m tests.benchmarks.checks [--edges 1000000 10000000] [--only CHECK...] [--folder FOLDER]

Each generated heavy-tailed graph is read by a process of its own, which has no window. Repeated edges make
it weighted. The null test is abandoned after --rewirings, and the rest are reckoned at the pace of those that
followed the first two. The longest step is how long cancelling could take. The peak is the process's so far.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import numpy as np

from guiapp.analysis.betweenness import betweenness, sample_size
from guiapp.analysis.limits import SAMPLES
from guiapp.analysis.null_test import null_test
from guiapp.analysis.second_opinion import second_opinion
from guiapp.analysis.stability import stability
from guiapp.analysis.sweep import sweep
from guiapp.formats.read import read_graph
from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.scoring import Scoring
from guiapp.runtime import kernels
from guiapp.runtime.allocator import return_large_blocks
from guiapp.runtime.work import core_count, finish
from tests.benchmarks import generated

SCORING = Scoring(directed=False)
_FIRST_REWIRINGS = 2


def usual_betweenness(graph, _):
    network = ScoredNetwork.of(graph, SCORING)
    return betweenness(network, sample_size(network))


CHECKS = {
    "betweenness": usual_betweenness,
    "second_opinion": lambda graph, _: second_opinion(graph, SCORING),
    "sweep": lambda graph, options: sweep(graph, SCORING, steps=options.steps),
    "stability": lambda graph, options: stability(graph, SCORING, runs=options.steps),
    "null_test": lambda graph, _: null_test(graph, SCORING),
}


def timed(job, rewirings=None):
    """Its seconds, and those of its longest step."""
    times, ends = [time.perf_counter()], []
    with closing(job):
        for progress in job:
            times.append(time.perf_counter())
            if rewirings and progress.partial:
                ends += [times[-1]] * (progress.partial().samples - len(ends))
                if len(ends) >= rewirings:
                    break
    times.append(time.perf_counter())
    seconds = times[-1] - times[0]
    if rewirings:
        pace = (ends[-1] - ends[_FIRST_REWIRINGS - 1]) / (len(ends) - _FIRST_REWIRINGS)
        seconds += (SAMPLES.usual - len(ends)) * pace
    return seconds, max(after - before for before, after in pairwise(times))


def measure(path, options):
    return_large_blocks()  # as the command does
    small = Graph.from_edges(generated.heavy_tailed(np.random.default_rng(0), 300)[0])
    for name in options.only:
        finish(CHECKS[name](small, options))  # which imports its kernels
    for module in list(kernels.modules.values()):
        module.load()
    graph, seconds = finish(read_graph(path)), {}
    ScoredNetwork.of(graph, SCORING)
    # A smaller graph can afford more, which steadies its figure.
    rewirings = min(options.rewirings * max(4_000_000 // graph.edge_count, 1), SAMPLES.usual)
    counts = {
        "sweep": f"{options.steps} resolutions",
        "stability": f"{options.steps} runs",
        "null_test": f"{SAMPLES.usual} from {rewirings} rewirings",
    }
    print(
        f"{graph.edge_count:,} edges, {core_count()} cores".ljust(42), "seconds  longest step  bytes an edge"
    )
    for name in filter(options.only.__contains__, CHECKS):
        seconds[name], step = timed(CHECKS[name](graph, options), rewirings if name == "null_test" else None)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        title = f"  {name:16}{counts.get(name, ''):22}"
        print(f"{title}{seconds[name]:10.2f}{step:14.2f}{peak / graph.edge_count:15,.0f}", flush=True)
    return seconds


def elsewhere(function, *arguments):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--edges", nargs="+", type=int, default=[1_000_000, 10_000_000])
    parser.add_argument("--only", nargs="+", default=["sweep", "null_test"], choices=CHECKS)
    parser.add_argument("--rewirings", type=int, default=4, choices=range(4, 99, 2), metavar="EVEN_NUMBER")
    parser.add_argument("--steps", type=int, default=10, help="the sweep's resolutions and stability's runs")
    parser.add_argument("--folder", type=Path, help="where to keep the graphs, to use them again")
    options, results = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as folder:
        for edge_count in options.edges:
            path = Path(options.folder or folder, f"generated-{edge_count}.csv")
            if not path.exists():
                elsewhere(generated.write_heavy_tailed, path, edge_count)
            results.append(elsewhere(measure, path, options))
    for smaller, larger in pairwise(results):
        print(", ".join(f"{name} took {larger[name] / smaller[name]:.1f}× as long" for name in smaller))
    print("Targets for the null test and the sweep, from 1 to 10 million edges: 15× and 350 bytes an edge")


if __name__ == "__main__":
    main()
