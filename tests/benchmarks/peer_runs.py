"""The peers' side of the communities benchmark, run as a script by their own interpreter.

Each line of input is a request in JSON, and is answered with a line that holds the seconds taken. The
membership found is saved beside the graph, as `membership.npy`.
"""

import json
import random
import sys
import time
from functools import cache
from pathlib import Path

import igraph
import networkit
import numpy as np
from scipy import sparse
from sknetwork.clustering import Louvain


class Peers:
    def __init__(self, path):
        saved = np.load(path)
        count, edges, weights = int(saved["node_count"]), saved["edges"], saved["weights"]
        weighted = bool((weights != 1).any())
        self.weights = weights.tolist() if weighted else None
        self.igraph = igraph.Graph(n=count, edges=edges)
        ends = tuple(np.ascontiguousarray(edges.T, np.uint64))
        self.networkit = networkit.GraphFromCoo((weights, ends), n=count, weighted=weighted)
        matrix = sparse.csr_matrix((weights, tuple(edges.T)), shape=(count, count))
        self.matrix = matrix + matrix.T

    def igraph_louvain(self, seed):
        return self.igraph.community_multilevel(self.weights).membership

    def igraph_leiden(self, seed, iterations=2):
        return self._leiden(iterations).membership

    def igraph_restarts(self, seed, seconds):
        """Half the time goes to restarts of two iterations. The rest go on until nothing improves."""
        began, best = time.perf_counter(), self._leiden(2)
        while (spent := time.perf_counter() - began) < seconds:
            best = max(best, self._leiden(2 if spent < seconds / 2 else -1), key=lambda found: found.quality)
        return best.membership

    def plm(self, seed, threads):
        networkit.setNumberOfThreads(threads)
        networkit.setSeed(seed, True)
        return networkit.community.PLM(self.networkit).run().getPartition()

    def scikit_network(self, seed):
        return Louvain(
            modularity="newman", return_probs=False, return_aggregate=False, random_state=seed
        ).fit_predict(self.matrix)

    def _leiden(self, iterations):
        return self.igraph.community_leiden("modularity", self.weights, n_iterations=iterations)


def main():
    load = cache(Peers)
    for line in sys.stdin:
        request = json.loads(line)
        path = Path(request.pop("graph"))
        run = getattr(load(path), request.pop("run"))
        random.seed(request["seed"])
        began = time.perf_counter()
        found = run(**request)
        seconds = time.perf_counter() - began
        np.save(path.with_name("membership.npy"), found.getVector() if hasattr(found, "getVector") else found)
        print(seconds, flush=True)


if __name__ == "__main__":
    main()
