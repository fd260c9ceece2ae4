"""Measure the serial share of Louvain and Leiden, and estimate from it what more cores can gain.

    python -m tests.benchmarks.cores [FILE...] [--cores N]

The graphs are those of the benchmark of communities. A run on one thread is timed, and within it the tasks
that threads could share. The rest is serial. Then come three speeds, against that run:

    measured   on this machine's cores
    Amdahl     an upper bound for N cores: 1 / (serial + (1 − serial) / N)
    as split   an estimate for N cores. The work is split as it would be there, the tasks run one by one,
               and of each set only the longest counts. Waking threads and sharing memory are taken as free.
"""

import argparse
import statistics
import time
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from guiapp.detection import aggregation, local_moving
from guiapp.detection.registry import LEIDEN, LOUVAIN
from guiapp.graph import components
from guiapp.runtime.thread_policy import thread_policy
from guiapp.runtime.work import core_count
from tests.benchmarks import generated
from tests.benchmarks.communities import networks_of, run_ours


class Split(NamedTuple):
    seconds: float
    in_tasks: float
    in_longest_tasks: float


def run_one_by_one(network, method, seed, cores):
    sets = []

    def timed(task, items):
        results, seconds = [], []
        for item in items:
            began = time.perf_counter()
            results.append(task(item))
            seconds.append(time.perf_counter() - began)
        sets.append(seconds)
        return results

    with ExitStack() as stack:
        stack.enter_context(patch.object(thread_policy, "cores", cores))
        for module in (aggregation, local_moving, components):
            stack.enter_context(patch.object(module, "on_all_cores", timed))
        seconds = run_ours(network, method, seed).seconds
    return Split(seconds, sum(map(sum, sets)), sum(map(max, sets)))


def row(network, method, seed, cores):
    alone, split = (run_one_by_one(network, method, seed, each) for each in (1, cores))
    serial = 1 - alone.in_tasks / alone.seconds
    return (
        alone.seconds,
        serial,
        alone.seconds / run_ours(network, method, seed).seconds,
        1 / (serial + (1 - serial) / cores),
        alone.seconds / (split.seconds - split.in_tasks + split.in_longest_tasks),
    )


def print_row(name, edges, seconds, serial, *speeds):
    cells = "".join(f"{each:13.2f}×" for each in speeds)
    print(f"{name:30}{edges:>11}{1000 * seconds:12,.1f}{serial:8.0%}{cells}", flush=True)


def print_table(method, networks, seeds, cores):
    speeds = f"measured, {core_count()}", f"Amdahl, {cores}", f"as split, {cores}"
    titles = "".join(f"{each:>14}" for each in speeds)
    print(f"\n{method.label:30}{'edges':>11}{'ms on one':>12}{'serial':>8}{titles}")
    rows = []
    for name, network in networks.items():
        run_ours(network, method, 0)
        by_seed = [row(network, method, seed, cores) for seed in range(seeds)]
        rows.append([statistics.median(each) for each in zip(*by_seed, strict=True)])
        print_row(name, f"{len(network.edges):,}", *rows[-1])
    print_row("Geometric mean", "", *map(statistics.geometric_mean, zip(*rows, strict=True)))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, metavar="FILE")
    parser.add_argument("--cores", type=int, default=8, metavar="N", help="to estimate for")
    parser.add_argument("--seeds", type=int, default=5)
    generated.add_options(parser)
    arguments = parser.parse_args()
    networks = networks_of(parser, arguments)
    for method in (LOUVAIN, LEIDEN):
        print_table(method, networks, arguments.seeds, arguments.cores)


if __name__ == "__main__":
    main()
