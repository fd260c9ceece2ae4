"""Time exact betweenness beside igraph and NetworKit, and see how near an estimate comes.

    python -m tests.benchmarks.betweenness FILE [--sample N] [--peers PYTHON]

FILE is taken without weights, direction or loops. Each library starts from its own graph, already in memory,
and they take turns. NetworKit and Coterie use every core, and igraph has only one thread.
"""

import argparse
import time
from functools import partial
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from guiapp.analysis.betweenness import betweenness
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.scoring import Scoring
from guiapp.runtime.work import finish
from tests.benchmarks.communities import Result, in_turns, peers_on
from tests.benchmarks.objectives import simple_graph
from tests.benchmarks.peers import add_peers_option, peer_python

LEADERS = 100


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("path", type=Path, metavar="FILE")
    parser.add_argument("--sample", type=int, default=256, metavar="N")
    parser.add_argument("--repeats", type=int, default=3)
    add_peers_option(parser)
    arguments = parser.parse_args()
    network = ScoredNetwork.of(simple_graph(arguments.path), Scoring(weighted=False))
    exact = finish(betweenness(network))

    def difference(values):
        return float(np.abs(values - exact).max())

    def ours(_):
        began = time.perf_counter()
        values = finish(betweenness(network))
        return Result(time.perf_counter() - began, difference(values))

    with peers_on(network, peer_python(arguments.peers), judge=difference) as run_peer:
        peers = [partial(run_peer, f"{name}_betweenness") for name in ("igraph", "networkit")]
        results = in_turns([*peers, ours], arguments.repeats)
    print(f"{'':12}{'ms':>10}{'largest difference':>22}")
    for name, result in zip(("igraph", "NetworKit", "Coterie"), results, strict=True):
        print(f"{name:12}{1000 * result.seconds:10,.0f}{result.score:22.1e}")
    print(f"Speed: {min(results[:2]).seconds / results[2].seconds:.1f}× the faster peer")

    sample = min(arguments.sample, network.node_count)
    estimate = finish(betweenness(network, sample))
    leaders, estimated = (np.argsort(-each)[:LEADERS] for each in (exact, estimate))
    print(
        f"From {sample:,} nodes: rank correlation {spearmanr(exact, estimate).statistic:.3f}; "
        f"{len(np.intersect1d(leaders, estimated))} of the first {len(leaders)} nodes found, "
        f"with a median error of {np.median(np.abs(estimate[leaders] / exact[leaders] - 1)):.0%}"
    )


if __name__ == "__main__":
    main()
