import gc
import weakref
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest

from guiapp.analysis.node_measures import NODE_MEASURES, measures_for
from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.partition import Partition
from guiapp.graph.scoring import Scoring
from guiapp.runtime.shared_job import SharedJob
from guiapp.runtime.work import Progress, finish


def partition_of(source, membership, *, weighted=True):
    scoring = Scoring(weighted=weighted, directed=source.is_directed())
    return Partition.of(ScoredNetwork.of(Graph.from_networkx(source), scoring), np.array(membership, int))


def measured(partition):
    return {each.name: finish(each.values(partition)) for each in measures_for(partition.network)}


def random_graph(seed, *, directed, signed):
    """With loops, lone nodes, dead ends and several components."""
    random = np.random.default_rng(seed)
    source = nx.empty_graph(45, nx.DiGraph if directed else nx.Graph)
    for first, second in [(3, 3), *random.integers(36, size=(90, 2)).tolist(), (37, 38), (38, 39), (41, 41)]:
        sign = -1 if signed and random.random() < 0.3 else 1
        source.add_edge(first, second, weight=sign * random.uniform(0.2, 4))
    return source, random.choice([0, 1, 2, 5], 45).tolist()


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_measures_agree_with_networkx_and_with_their_definitions(seed, directed, weighted, signed):
    source, membership = random_graph(seed, directed=directed, signed=signed)
    found = measured(partition_of(source, membership, weighted=weighted))
    friendly = nx.create_empty_copy(source)
    friendly.add_weighted_edges_from(
        (a, b, weight if weighted else 1) for a, b, weight in source.edges(data="weight") if weight > 0
    )
    loopless = source.copy()
    loopless.remove_edges_from(list(nx.selfloop_edges(source)))
    ties = {node: Counter() for node in source}
    for first, second, weight in friendly.edges(data="weight"):
        ties[first][membership[second]] += weight
        ties[second][membership[first]] += weight
    inside = np.array([ties[node][membership[node]] for node in source], float)
    peers = {node: inside[np.equal(membership, membership[node])] for node in source}
    expected = {
        "degree": nx.Graph(loopless).degree,
        "core": nx.core_number(nx.Graph(loopless)),
        "pagerank": nx.pagerank(friendly, tol=1e-14, max_iter=1000),
        "betweenness": nx.betweenness_centrality(friendly),
        "participation": {
            node: 1 - sum((k / each.total()) ** 2 for k in each.values()) if each else 0
            for node, each in ties.items()
        },
        "within_z": {
            node: (inside[node] - each.mean()) / each.std() if each.std() else 0
            for node, each in peers.items()
        },
    }
    if directed:
        expected |= {"in_degree": loopless.in_degree, "out_degree": loopless.out_degree}
    assert ("in_degree" in found) == directed
    for name, values in expected.items():
        assert found[name] == pytest.approx([values[node] for node in source], abs=1e-11), name


@pytest.mark.parametrize("count", [0, 1, 2, 3])
@pytest.mark.parametrize("make", [nx.empty_graph, nx.path_graph])
def test_tiny_and_empty_graphs(make, count):
    source = make(count)
    found = measured(partition_of(source, [0] * count))
    assert {len(values) for values in found.values()} == {count}
    assert found["pagerank"] == pytest.approx(list(nx.pagerank(source, tol=1e-12, max_iter=500).values()))
    assert found["betweenness"].tolist() == list(nx.betweenness_centrality(source).values())
    assert not found["participation"].any()


def test_members_that_differ_only_by_rounding_have_no_z():
    source = nx.Graph()
    source.add_weighted_edges_from([(0, 1, 0.1), (2, 3, 0.1), (0, 2, 0.2), (1, 3, 0.2), (4, 5, 0.3)])
    assert not measured(partition_of(source, [0] * 6))["within_z"].any()


def test_an_edit_keeps_what_does_not_depend_on_the_partition():
    before = partition_of(nx.karate_club_graph(), [0] * 17 + [1] * 17)
    found = measured(before)
    after = Partition.of(before.network, np.arange(34) % 2)
    for each in measures_for(after.network):
        assert each.known(after) is (None if each.by_partition else found[each.name])
    gone = weakref.ref(before)
    del before
    gc.collect()
    assert gone() is None


def test_a_shared_job_is_done_once_and_survives_cancelling_and_failure():
    steps, shared = [], SharedJob()

    def counting():
        for step in range(200):
            steps.append(step)
            yield Progress("Counting")
        return "done"

    def failing():
        yield Progress("Failing")
        raise MemoryError

    with pytest.raises(MemoryError):
        finish(shared.join(failing))
    cancelled = shared.join(counting)
    next(cancelled)
    cancelled.close()
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(finish, [shared.join(counting) for _ in range(3)])) == ["done"] * 3
    assert steps == list(range(200))


def test_a_signed_graph_says_what_is_left_out():
    network = partition_of(*random_graph(0, directed=False, signed=True)).network
    assert "Negative edges are left out" in NODE_MEASURES["pagerank"].explanation(network)
    assert "Negative" not in NODE_MEASURES["core"].explanation(network)
