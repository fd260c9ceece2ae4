"""Time the constraints on number and size, and score exactly K beside igraph's fast-greedy cut at K.

    python -m tests.benchmarks.sizes EDGE_LIST... [--peers PYTHON]

Each file's largest component is taken, without weights or direction. Fast-greedy is left out past
200,000 edges, where it takes many minutes. Times are of the processor, and include Louvain's own run.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

import guiapp
from guiapp.graph.components import connected_pieces
from tests.benchmarks.peers import add_peers_option, peer_python

COUNTS, MOST_EDGES_FOR_PEER = (2, 5, 10, 30), 200_000
FAST_GREEDY = """
import json, sys, igraph, numpy
merges = igraph.Graph(numpy.load(sys.argv[1]).tolist()).community_fastgreedy()
print(json.dumps([merges.as_clustering(int(count)).modularity for count in sys.argv[2:]]))
"""


def largest_component(path):
    graph = guiapp.read_graph(path)
    pieces = connected_pieces(graph.adjacency)[0]
    edges = graph.edges[pieces[graph.edges[:, 0]] == np.bincount(pieces).argmax()]
    return np.unique(edges, return_inverse=True)[1].reshape(-1, 2)


def fast_greedy(edges, python):
    if len(edges) > MOST_EDGES_FOR_PEER:
        return {}
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "edges.npy"), edges)
        scores = json.loads(subprocess.check_output([python, "-c", FAST_GREEDY, path, *map(str, COUNTS)]))
    return dict(zip(COUNTS, scores, strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path, metavar="EDGE_LIST")
    add_peers_option(parser)
    arguments = parser.parse_args()
    for path in arguments.paths:
        edges = largest_component(path)
        graph, theirs = guiapp.Graph.from_edges(edges), fast_greedy(edges, peer_python(arguments.peers))
        print(f"\n{path.name}: {graph.node_count:,} nodes, {graph.edge_count:,} edges")
        guiapp.find_communities(graph, "leiden", communities=2)  # loads the kernels
        counts = ({"communities": count} for count in COUNTS)
        for constraint in ({}, *counts, {"min_size": 500}, {"max_size": 200}):
            began = time.process_time()
            found = guiapp.find_communities(graph, **constraint)
            seconds, sizes = time.process_time() - began, np.bincount(found.membership)
            peer = theirs.get(constraint.get("communities"))
            print(
                f"{constraint!s:22}{seconds:7.2f} s  Q {found.score:.4f}  {len(sizes):,} communities of "
                f"{sizes.min():,} to {sizes.max():,}"
                + ("" if peer is None else f"  (fast-greedy {peer:.4f})"),
                flush=True,
            )


if __name__ == "__main__":
    main()
