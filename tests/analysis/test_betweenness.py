from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

from guiapp.analysis import betweenness as module
from guiapp.analysis.betweenness import betweenness, sample_size
from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.scoring import Scoring
from guiapp.runtime.thread_policy import thread_policy
from guiapp.runtime.work import finish


def network_of(source):
    return ScoredNetwork.of(Graph.from_networkx(source), Scoring(directed=source.is_directed()))


@pytest.mark.parametrize("directed", [False, True])
def test_a_sample_of_every_node_is_exact(directed):
    source = nx.gnm_random_graph(70, 130, seed=1, directed=directed)
    expected = list(nx.betweenness_centrality(source).values())
    assert finish(betweenness(network_of(source), 70)) == pytest.approx(expected, abs=1e-12)


def test_an_estimate_is_near_and_the_same_every_time():
    network = network_of(nx.barabasi_albert_graph(1500, 2, seed=1))
    exact, estimate = finish(betweenness(network)), finish(betweenness(network, 256))
    leaders = np.argsort(-exact)[:10]
    assert estimate[leaders] == pytest.approx(exact[leaders], rel=0.2)
    assert estimate.tobytes() == finish(betweenness(network, 256)).tobytes()


@pytest.mark.parametrize("sample", [None, 100])
def test_the_cores_change_no_bit_and_progress_is_reported(monkeypatch, sample):
    monkeypatch.setattr(module, "_TASK_WORK", 2**18)
    network, results = network_of(nx.gnm_random_graph(400, 1500, seed=2)), set()
    for cores in (7, 2, 1):
        monkeypatch.setattr(thread_policy, "cores", cores)
        reports = []
        results.add(finish(betweenness(network, sample), reports.append).tobytes())
    fractions = [each.fraction for each in reports]
    assert len(results) == 1
    assert fractions == sorted(fractions)
    assert 0.7 < fractions[-1] < 1


def test_more_paths_than_a_float_can_count():
    """A chain of 1,100 diamonds has 2 to the 1,100 shortest paths from end to end."""
    diamonds = 1100
    source = nx.DiGraph()
    for joint in range(0, 3 * diamonds, 3):
        source.add_edges_from(
            end for side in (1, 2) for end in [(joint, joint + side), (joint + side, joint + 3)]
        )
    count = len(source)
    expected = []
    for node in range(count):
        joint = node - node % 3
        pairs = Fraction((joint + 1) * (count - joint - 3), 2) if node % 3 else node * (count - 1 - node)
        expected.append(float(pairs / ((count - 1) * (count - 2))))
    assert finish(betweenness(network_of(source))) == pytest.approx(expected, rel=1e-9)


def test_size_alone_decides_on_a_sample():
    def ring(count):
        nodes = np.arange(count)
        return ScoredNetwork.of(Graph.from_edges(np.column_stack([nodes, np.roll(nodes, 1)])), Scoring())

    assert sample_size(ring(5000)) is None
    assert 256 <= sample_size(ring(100_000)) < 10_000
