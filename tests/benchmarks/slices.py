"""Time multislice Leiden beside leidenalg, and each step on a million edges in a hundred slices.

    python -m tests.benchmarks.slices [FILE --every WIDTH] [--peers PYTHON]

FILE is a table of contacts with a time, such as SocioPatterns' primary school. Without it, drifting groups
stand in. Each library starts from its own graph, already in memory, and Coterie scores both partitions.
"""

import argparse
import time
from functools import partial
from pathlib import Path

import numpy as np

from guiapp.analysis.flows import Flows
from guiapp.detection.registry import LEIDEN, LOUVAIN
from guiapp.graph.partition import Partition
from guiapp.graph.provenance import Slicing
from guiapp.graph.scoring import Scoring
from guiapp.graph.slicing.copies import one_slice, sliced
from guiapp.model.generators import DRIFTING_GROUPS
from guiapp.model.move_gains import MoveGains
from guiapp.model.operations.detect import detect
from guiapp.model.operations.track import open_slices
from guiapp.model.state import State
from guiapp.quality.in_force import objective_for
from guiapp.runtime.work import finish
from tests.benchmarks.communities import in_turns, peers_on, run_ours
from tests.benchmarks.peers import add_peers_option, peer_python


def beside_leidenalg(graph, python, seeds):
    print(f"{graph.node_count:,} copies and {graph.edge_count:,} edges in {graph.slices.counted}")
    for weighted in (True, False):
        objective, couplings = objective_for(graph, Scoring(weighted=weighted)), graph.slices.couplings
        ours = partial(run_ours, objective.network, LEIDEN, objective=objective)
        ours(0)
        arrays = {"slices": couplings.slice_of_copy, "coupled": couplings.pairs, "omega": objective.coupling}
        with peers_on(objective.network, python, objective, **arrays) as run_peer:
            theirs, ours = in_turns([partial(run_peer, "leidenalg"), ours], seeds)
        cells = (
            f"{name} {1000 * each.seconds:,.0f} ms, Q = {each.score:.6f}"
            for name, each in (("leidenalg", theirs), ("Coterie", ours))
        )
        print(
            f"  {objective.network.describe()[0]}: {'; '.join(cells)}; {theirs.seconds / ours.seconds:.1f}×"
        )


def timed(title, work):
    began = time.perf_counter()
    result = work()
    print(f"  {title:24}{1000 * (time.perf_counter() - began):10,.1f} ms", flush=True)
    return result


def at_scale():
    source = DRIFTING_GROUPS.make(groups=20, size=100, slices=100, degree=10.6)
    print(f"{len(source.rows.ends):,} edges in 100 slices")
    graph = timed("Slicing", lambda: sliced(source, Slicing("time")))
    state = State(graph=graph)
    timed("Louvain, the first run", lambda: finish(detect(state, LOUVAIN)))
    membership = timed("Leiden", lambda: finish(detect(state, LEIDEN))).history.result
    partition = Partition.of(state.network, membership)
    timed("Q", lambda: state.objective.score(partition))
    for title in ("The first drag's gains", "A later drag's gains"):
        timed(title, lambda: MoveGains(partition, state.objective, np.array([777]), len(partition.sizes)))
    timed("One slice's graph", lambda: one_slice(graph, 50))
    timed("Flows and events", lambda: Flows(graph.slices, membership).events)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("path", nargs="?", type=Path, metavar="FILE")
    parser.add_argument("--every", metavar="WIDTH")
    parser.add_argument("--seeds", type=int, default=10)
    add_peers_option(parser)
    arguments = parser.parse_args()
    if arguments.path is None:
        graph = sliced(DRIFTING_GROUPS.make(groups=10, size=24, slices=20, mixing=0.3), Slicing("time"))
    else:
        graph = finish(open_slices([arguments.path], every=arguments.every)).state.graph
    beside_leidenalg(graph, peer_python(arguments.peers), arguments.seeds)
    at_scale()


if __name__ == "__main__":
    main()
