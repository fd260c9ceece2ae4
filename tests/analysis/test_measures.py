import math

import networkx as nx
import numpy as np
import pytest

from guiapp.analysis import measures
from guiapp.drawing.long_tail import head_and_tail
from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.partition import Partition
from guiapp.graph.scoring import Scoring


def partition_of(source, membership, **settings):
    graph = Graph.from_networkx(source)
    return graph, Partition.of(
        ScoredNetwork.of(graph, Scoring(**settings)), np.array(membership)[list(graph.names)]
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("directed", [False, True])
def test_against_networkx(directed, weighted, seed):
    random, source = np.random.default_rng(seed), nx.gnm_random_graph(25, 90, seed, directed)
    source.add_edges_from([(0, 0), (7, 7)])
    source.add_node(25)
    nx.set_edge_attributes(source, {edge: random.uniform(0.1, 5) for edge in source.edges}, "weight")
    membership = random.choice([0, 1, 4], 26, p=[0.7, 0.15, 0.15])
    graph, partition = partition_of(source, membership, weighted=weighted, directed=directed)
    # Each arc is an edge of its own, whichever way it runs.
    edges, weight = nx.MultiGraph(), "weight" if weighted else None
    edges.add_nodes_from(source)
    edges.add_edges_from(source.edges(data=True))

    strengths, leaving = measures.strengths(partition.network), measures.leaving_shares(partition)
    for index, node in enumerate(graph.names):
        strength = edges.degree(node, weight)
        cut = nx.cut_size(edges, [node], np.flatnonzero(membership != membership[node]).tolist(), weight)
        assert strengths[index] == pytest.approx(strength)
        assert leaving[index] == pytest.approx(cut / strength if strength else math.nan, nan_ok=True)
    found = measures.community_weights(partition)
    for community in partition.communities:
        members = np.flatnonzero(membership == community).tolist()
        assert [values[community] for values in found] == pytest.approx(
            [
                edges.subgraph(members).size(weight),
                nx.cut_size(edges, members, weight=weight),
                nx.volume(edges, members, weight),
                nx.conductance(edges, members, weight=weight),
            ]
        )


def test_one_community_has_no_conductance():
    _, partition = partition_of(nx.karate_club_graph(), [0] * 34)
    assert np.isnan(measures.community_weights(partition).conductance).all()


def test_leading_members_have_the_greatest_strength():
    source = nx.karate_club_graph()
    source.add_edge(16, 20, weight=99)
    graph, partition = partition_of(source, [0] * 16 + [2] + [5] * 17)
    nodes, starts = measures.leading_members(partition, 3)
    assert ([graph.names[each] for each in nodes], starts.tolist()) == (
        [0, 2, 1, 16, 20, 33, 32],
        [0, 3, 4, 7],
    )


@pytest.mark.parametrize(
    ("sizes", "kept", "head"),
    [
        ([1] * 34, [], range(34)),
        ([9] * 45 + [1] * 5, [], range(50)),
        ([9] * 15 + [3] * 50, [], range(15)),
        ([9] * 15 + [3] * 50, [40, 999], [*range(15), 40]),
        ([1] * 60 + [2, 2], [], [*range(10), 60, 61]),
        ([1000] * 12 + [10] * 40, [], range(12)),
    ],
)
def test_the_tail(sizes, kept, head):
    _, partition = partition_of(nx.path_graph(sum(sizes)), np.repeat(range(len(sizes)), sizes))
    found, tail = head_and_tail(partition.sizes, kept)
    assert found.tolist() == list(head)
    assert sorted([*found, *tail]) == list(range(len(sizes)))
