"""The peers' side of the communities benchmark, run as a script by their own interpreter.

Each line of input is a request in JSON, and is answered with a line that holds the seconds taken. The
membership found is saved beside the graph, as `membership.npy`.
"""

import json
import random
import sys
import time
from functools import cache, partial
from pathlib import Path

import numpy as np


def main():
    load = cache(lambda library, path: library(np.load(path)))
    for line in sys.stdin:
        request = json.loads(line)
        path, name = Path(request.pop("graph")), request.pop("run")
        library = next(each for each in (Igraph, NetworKit, ScikitNetwork) if hasattr(each, name))
        run = getattr(load(library, path), name)
        random.seed(request["seed"])
        began = time.perf_counter()
        found = run(**request)
        seconds = time.perf_counter() - began
        np.save(path.with_name("membership.npy"), found.getVector() if hasattr(found, "getVector") else found)
        print(seconds, flush=True)


# Each library is imported only when asked for, so that its memory can be measured alone.


class Igraph:
    def __init__(self, saved):
        import igraph

        self.weights = saved["weights"].tolist() if (saved["weights"] != 1).any() else None
        self.graph = igraph.Graph(n=int(saved["node_count"]), edges=saved["edges"])

    def igraph_louvain(self, seed):
        return self.graph.community_multilevel(self.weights).membership

    def igraph_leiden(self, seed):
        return self._leiden(2).membership

    def igraph_restarts(self, seed, seconds):
        """Half the time goes to restarts of two iterations. The rest go on until nothing improves."""
        began, best = time.perf_counter(), self._leiden(2)
        while (spent := time.perf_counter() - began) < seconds:
            best = max(best, self._leiden(2 if spent < seconds / 2 else -1), key=lambda found: found.quality)
        return best.membership

    def _leiden(self, iterations):
        return self.graph.community_leiden("modularity", self.weights, n_iterations=iterations)


class NetworKit:
    def __init__(self, saved):
        import networkit

        self.library, weights = networkit, saved["weights"]
        ends, count = tuple(np.ascontiguousarray(saved["edges"].T, np.uint64)), int(saved["node_count"])
        self.graph = networkit.GraphFromCoo((weights, ends), n=count, weighted=bool((weights != 1).any()))

    def plm(self, seed, threads):
        self.library.setNumberOfThreads(threads)
        self.library.setSeed(seed, True)
        return self.library.community.PLM(self.graph).run().getPartition()


class ScikitNetwork:
    def __init__(self, saved):
        from scipy import sparse
        from sknetwork.clustering import Louvain

        is_directed, count = "arcs" in saved, int(saved["node_count"])
        ends, weights = (
            (saved["arcs"], saved["arc_weights"]) if is_directed else (saved["edges"], saved["weights"])
        )
        matrix = sparse.csr_matrix((weights, tuple(ends.T)), shape=(count, count))
        self.matrix = matrix if is_directed else matrix + matrix.T
        modularity = "dugue" if is_directed else "newman"
        self.method = partial(Louvain, modularity=modularity, return_probs=False, return_aggregate=False)

    def scikit_network(self, seed):
        return self.method(random_state=seed).fit_predict(self.matrix)


if __name__ == "__main__":
    main()
