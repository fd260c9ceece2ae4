"""networkx's functions with and without the backend, conversion included.

python -m tests.benchmarks.backend FILE...
"""

import sys
import time
from functools import partial

from networkx import community

import guiapp


def timed(call):
    started = time.perf_counter()
    return call(), time.perf_counter() - started


def compare(path):
    graph = guiapp.read_graph(path).to_networkx()
    found = community.louvain_communities(graph, seed=0, backend="coterie")
    community.leiden_communities(graph, metric="modularity", backend="coterie")
    calls = {
        "louvain": partial(community.louvain_communities, graph, seed=1),
        "leiden": partial(community.leiden_communities, graph, metric="modularity", seed=1),
        "modularity": partial(community.modularity, graph, found),
    }
    for name, call in calls.items():
        cells = []
        for backend in ("coterie", "networkx"):
            result, seconds = timed(partial(call, backend=backend))
            score = result if name == "modularity" else community.modularity(graph, result)
            cells.append(f"{backend} {seconds:.3f} s, Q {score:.4f}")
        print(graph.name, name, *cells, sep=" | ", flush=True)


if __name__ == "__main__":
    for each in sys.argv[1:]:
        compare(each)
