"""Time `find_communities` on each kind of input, beside igraph's conversion of it and its Louvain.

    python -m tests.benchmarks.ways_in EDGE_LIST...

The karate club is always included. igraph has no reader for polars or Arrow, so it gets their arrays, and
its own graph needs no conversion. Times are of the processor, and the least of several runs.
"""

import argparse
import tempfile
import time
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import scipy.sparse

import guiapp

MOST_DENSE_NODES, MOST_NETWORKX_EDGES = 5000, 1_000_000


def ways(edges, folder):
    """Each way's name, the input, and how igraph reads it."""
    count = int(edges.max()) + 1
    frame = pd.DataFrame(edges, columns=["source", "target"])
    np.savetxt(path := folder / "edges.txt", edges, "%d")
    upper = scipy.sparse.csr_matrix((np.ones(len(edges)), edges.T), (count, count))

    def from_columns(table):
        return igraph.Graph(np.column_stack([table["source"], table["target"]]))

    def from_frame(table):
        return igraph.Graph.DataFrame(table, directed=False, use_vids=False)

    def from_matrix(matrix):
        return igraph.Graph.Weighted_Adjacency(matrix, "undirected")

    yield "path", path, lambda path: igraph.Graph.Read_Edgelist(str(path), directed=False)
    yield "pandas", frame, from_frame
    yield "pandas, text ids", "n" + frame.astype(str), from_frame
    yield "polars", pl.from_pandas(frame), from_columns
    yield "Arrow", pa.table(frame), from_columns
    yield "NumPy edges", edges, igraph.Graph
    yield "SciPy matrix", upper + upper.T, from_matrix
    if count <= MOST_DENSE_NODES:
        yield "NumPy matrix", (upper + upper.T).toarray(), from_matrix
    yield "igraph", igraph.Graph(edges), lambda graph: graph
    if len(edges) <= MOST_NETWORKX_EDGES:
        yield "networkx", (graph := nx.Graph(edges.tolist())), igraph.Graph.from_networkx
        nx.set_edge_attributes(graph, 2.0, "weight")
        yield "networkx, weighted", graph, igraph.Graph.from_networkx


def milliseconds(call, *arguments):
    times = []
    while len(times) < 2 or (sum(times) < 1 and len(times) < 20):
        began = time.process_time()
        call(*arguments)
        times.append(time.process_time() - began)
    return 1000 * max(min(times), 1e-9)


def louvain_of_igraph(read, source):
    graph = read(source)
    return graph.community_multilevel("weight" if graph.is_weighted() else None)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, metavar="EDGE_LIST")
    graphs = {"karate club": guiapp.Graph.from_networkx(nx.karate_club_graph())}
    graphs |= {path.name: guiapp.read_graph(path) for path in parser.parse_args().paths}
    for title, graph in graphs.items():
        edges = np.random.default_rng(0).permutation(graph.edges[graph.edges[:, 0] != graph.edges[:, 1]])
        print(f"\n{title}: {len(edges):,} edges, in milliseconds")
        print(f"{'':20}{'reading':>9}{'igraph':>9}{'in all':>12}{'igraph':>9}")
        with tempfile.TemporaryDirectory() as folder:
            for name, source, read in ways(edges.astype(np.int64), Path(folder)):
                reading = milliseconds(guiapp.read_graph, source), milliseconds(read, source)
                ours = milliseconds(guiapp.find_communities, source)
                theirs = milliseconds(louvain_of_igraph, read, source)
                times = f"{reading[0]:9.1f}{reading[1]:9.1f}{ours:12.1f}{theirs:9.1f}"
                print(f"{name:20}{times}{theirs / ours:7.2f}×", flush=True)


if __name__ == "__main__":
    main()
