"""The peers' side of the communities benchmark, run as a script by their own interpreter.

Each line of input is a request in JSON, and is answered with a line that holds the seconds taken. The
result, a value for each node, is saved beside the graph as `result.npy`.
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
        library = next(each for each in LIBRARIES if hasattr(each, name))
        peer = load(library, path)
        if hasattr(peer, "prepare"):
            peer.prepare(request["seed"])
        random.seed(request["seed"])
        began = time.perf_counter()
        found = getattr(peer, name)(**request)
        seconds = time.perf_counter() - began
        if callable(found):
            found = found()
        np.save(path.with_name("result.npy"), found.getVector() if hasattr(found, "getVector") else found)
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

    def igraph_cpm(self, seed, resolution):
        return self.graph.community_leiden("CPM", self.weights, resolution, n_iterations=2).membership

    def igraph_restarts(self, seed, seconds):
        """Half the time goes to restarts of two iterations. The rest go on until nothing improves."""
        began, best = time.perf_counter(), self._leiden(2)
        while (spent := time.perf_counter() - began) < seconds:
            best = max(best, self._leiden(2 if spent < seconds / 2 else -1), key=lambda found: found.quality)
        return best.membership

    def igraph_betweenness(self, seed):
        count = self.graph.vcount()
        return np.array(self.graph.betweenness()) * 2 / ((count - 1) * (count - 2))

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

    def networkit_betweenness(self, seed):
        return self.library.centrality.Betweenness(self.graph, normalized=True).run().scores()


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


class ScikitNetworkTwoMode:
    def __init__(self, saved):
        from scipy import sparse
        from sknetwork.clustering import Louvain

        self.sides, ends, count = saved["sides"], saved["edges"], int(saved["node_count"])
        matrix = sparse.csr_matrix((saved["weights"], tuple(ends.T)), shape=(count, count))
        self.matrix = (matrix + matrix.T)[~self.sides][:, self.sides]
        self.method = partial(Louvain, modularity="dugue", return_probs=False, return_aggregate=False)

    def scikit_network_two_mode(self, seed):
        found = self.method(random_state=seed).fit(self.matrix, force_bipartite=True)
        membership = np.empty(len(self.sides), int)
        membership[~self.sides], membership[self.sides] = found.labels_row_, found.labels_col_
        return membership


class Infomap:
    """It cannot run twice on one network, so `prepare` builds a fresh one before the clock starts."""

    def __init__(self, saved):
        self.count = int(saved["node_count"])
        self.links = list(zip(*saved["edges"].T.tolist(), saved["weights"].tolist(), strict=True))

    def prepare(self, seed):
        import infomap

        self.search = infomap.Infomap(two_level=True, silent=True, num_trials=1, seed=seed + 1)
        self.search.add_nodes(range(self.count))
        self.search.add_links(self.links)

    def infomap(self, seed):
        result = self.search.run()
        return lambda: [module for _, module in sorted(result.modules().items())]


class BrainConnectivityToolbox:
    def __init__(self, saved):
        import bct

        self.library, self.matrix = bct, np.zeros((int(saved["node_count"]),) * 2)
        self.matrix[tuple(saved["edges"].T)] = saved["weights"]
        self.matrix += self.matrix.T

    def bctpy(self, seed):
        return self.library.modularity_louvain_und_sign(self.matrix, qtype="gja", seed=seed)[0]


class GraphTool:
    def __init__(self, saved):
        import graph_tool.all

        self.library, self.graph = graph_tool.all, graph_tool.Graph(int(saved["node_count"]), directed=False)
        self.graph.add_edge_list(saved["edges"])

    def graph_tool(self, seed):
        self.library.seed_rng(seed + 1)
        return self.library.minimize_blockmodel_dl(self.graph, state=self.library.PPBlockState).get_blocks().a


class Leidenalg:
    """A layer for each slice and one for the couplings, which its `find_partition_temporal` also builds."""

    def __init__(self, saved):
        import igraph
        import leidenalg

        self.library, count = leidenalg, int(saved["node_count"])
        edges, weights, self.omega = saved["edges"], saved["weights"], float(saved["omega"])
        slice_of_edge = saved["slices"][edges[:, 0]]
        self.layers = [
            (igraph.Graph(count, edges[own].tolist()), weights[own].tolist())
            for own in (slice_of_edge == each for each in np.unique(slice_of_edge))
        ]
        self.couplings = igraph.Graph(count, saved["coupled"].tolist())

    def leidenalg(self, seed):
        library, weights = self.library, [self.omega] * self.couplings.ecount()
        parts = [library.RBConfigurationVertexPartition(graph, weights=own) for graph, own in self.layers]
        parts.append(library.CPMVertexPartition(self.couplings, weights=weights, resolution_parameter=0))
        optimiser = library.Optimiser()
        optimiser.set_rng_seed(seed + 1)
        optimiser.optimise_partition_multiplex(parts)
        return parts[0].membership


LIBRARIES = (
    Leidenalg,
    Igraph,
    NetworKit,
    ScikitNetwork,
    ScikitNetworkTwoMode,
    Infomap,
    BrainConnectivityToolbox,
    GraphTool,
)

if __name__ == "__main__":
    main()
