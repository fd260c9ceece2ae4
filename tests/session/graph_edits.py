"""Random edits of a graph, and the same edits made the plain way in networkx."""

import networkx as nx

from guiapp.graph import edits
from guiapp.graph.editing.lookup import edges_between, edges_in_rows, names_of

_NEW_NAMES = ("Ann", "ann", "<b>東京", "007", "12", "999", "a b")


def random_edit(graph, random):
    """`random` is numpy's. Some are refused, such as a name that is taken."""

    def nodes(count):
        return names_of(graph, random.permutation(graph.node_count)[:count])

    def new_name():
        return str(random.choice(_NEW_NAMES))

    def value():
        return (1, 2.5, "text", None, True)[random.integers(5)]

    def edge():
        if random.random() < 0.3:
            return edges_in_rows(graph, random.integers(len(graph.rows.ends), size=1))
        return edges_between(graph, graph.edges[random.integers(graph.edge_count, size=1)])

    def weight():
        return float(random.choice([1, 1, 2, 0.5, 3, -1 if graph.is_signed else 4]))

    makers = [
        lambda: edits.AddNodes(places=(tuple(random.random(2).tolist()),), community=int(random.integers(3))),
        lambda: edits.AddEdges((new_name(),), (new_name(),)),
    ]
    if graph.node_count > 1:
        makers += [
            lambda: edits.AddEdges(nodes(2), (*nodes(1), new_name()), (weight(), weight())),
            lambda: edits.RemoveNodes(nodes(int(random.integers(1, 3)))),
            lambda: edits.RenameNodes(nodes(1), (new_name(),)),
            lambda: edits.MergeNodes(*zip(nodes(2)), keeps_loops=bool(random.integers(2))),
            lambda: edits.SetNodeValues(str(random.choice(["kind", "label"])), nodes(1), (value(),)),
        ]
    if graph.edge_count:
        makers += [
            lambda: edits.RemoveEdges(edge()),
            lambda: edits.Reweight(edge(), (weight(),)),
            lambda: edits.SetEdgeValues("note", edge(), (value(),)),
        ]
    return makers[random.integers(len(makers))]()


def plain(graph):
    """Without direction, and with every listed edge."""
    result, names = nx.MultiGraph(), list(map(str, graph.names))
    result.add_nodes_from(names)
    rows = zip(graph.rows.ends.tolist(), graph.rows.weights.tolist(), strict=True)
    result.add_weighted_edges_from((names[a], names[b], weight) for (a, b), weight in rows)
    return result


def summary(plain_graph):
    weights = dict.fromkeys(plain_graph, 0)
    for a, b, weight in plain_graph.edges(data="weight"):
        weights[frozenset((a, b))] = weights.get(frozenset((a, b)), 0) + weight
    return weights


def edited_plainly(graph, edit):
    """None for an edit of one row among repeats, which networkx does not order."""
    result = plain(graph)
    match edit:
        case edits.RemoveEdges(edges=edges) | edits.Reweight(edges=edges):
            if edges.repeats is not None:
                return None
            pair = *edges.sources, *edges.targets
            result.remove_edges_from([pair] * result.number_of_edges(*pair))
            if isinstance(edit, edits.Reweight):
                result.add_edge(*pair, weight=edit.weights[0])
        case edits.AddNodes():
            result.add_nodes_from(edit.names)
        case edits.AddEdges():
            result.add_weighted_edges_from(zip(edit.sources, edit.targets, edit.weights or (1,), strict=True))
        case edits.RemoveNodes():
            result.remove_nodes_from(edit.names)
        case edits.RenameNodes():
            result = nx.relabel_nodes(result, dict(zip(edit.names, edit.new_names, strict=True)))
        case edits.MergeNodes(names=(gone,), into=(kept,)):
            if not edit.keeps_loops:
                result.remove_edges_from([(gone, kept)] * result.number_of_edges(gone, kept))
            result = nx.relabel_nodes(result, {gone: kept})
    return result
