"""The files that the random actions open: a graph of each kind, and tables to go with them."""

import networkx as nx


def _weighted(graph, weight):
    nx.set_edge_attributes(graph, {edge: weight(sum(edge)) for edge in graph.edges}, "weight")
    return graph


def _directed():
    graph = _weighted(nx.gnm_random_graph(40, 140, seed=1, directed=True), lambda ends: ends % 5)
    nx.set_edge_attributes(graph, {edge: 1 + edge[0] % 3 for edge in graph.edges}, "calls")
    nx.set_node_attributes(graph, {node: f"<i>{node % 3}" for node in graph}, "kind")
    nx.set_node_attributes(graph, {node: 20 + 1.5 * node for node in graph if node % 7}, "age")
    graph.add_edge(3, 3, weight=2)
    return graph


def _timed(graph, slices):
    for time, each in enumerate(slices):
        graph.add_edges_from(
            (a + 3 * time, b + 3 * time, {"time": time, "weight": 1 + a % 3}) for a, b in each.edges
        )
    nx.set_node_attributes(graph, {node: "ab"[node % 2] for node in graph}, "kind")
    return graph


def _planted(size, seed):
    return nx.random_partition_graph([size] * 6, 9 / size, 0.3 / size, seed=seed)


GRAPHS = {
    "directed": _directed,
    "timed": lambda: _timed(
        nx.MultiDiGraph(), [nx.gnm_random_graph(24, 40, seed=time, directed=True) for time in range(4)]
    ),
    "two-mode": lambda: _weighted(nx.bipartite.gnmk_random_graph(14, 20, 70, seed=4), lambda n: 0.5 + n % 3),
    "disconnected": lambda: nx.gnm_random_graph(60, 45, seed=2),
    "signed": lambda: _weighted(nx.gnm_random_graph(30, 110, seed=5), lambda ends: (2, 1, -1)[ends % 3]),
    "large": lambda: _planted(150, 3),
    "edgeless": lambda: nx.empty_graph(3),
    "timed-large": lambda: _timed(nx.MultiGraph(), [_planted(110, time) for time in range(3)]),
    "pair": lambda: nx.path_graph(2),
}
TABLES = {
    "graph-bad.csv": "source,target,weight\na,b,heavy\n",
    "graph-table.csv": "source,target,weight,layer\n"
    + "".join(f"{n % 17},{n * n % 23},{1 + n % 4},{'xy'[n % 2]}\n" for n in range(60)),
    "nodes.csv": "id,label,height\n" + "".join(f"{n},Node {n % 30},{n % 9}\n" for n in range(45)),
    "partition.csv": "id,community\n" + "".join(f"{n},{n % 4}\n" for n in range(70)),
}


def write_files(folder):
    for name, make in GRAPHS.items():
        graph = make()
        graph.graph.clear()
        nx.write_graphml(graph, folder / f"graph-{name}.graphml")
    for name, text in TABLES.items():
        (folder / name).write_text(text)
