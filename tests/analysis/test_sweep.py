import weakref

import networkx as nx
import numpy as np
import pytest

from guiapp.analysis.comparison import compare
from guiapp.analysis.sweep import below_resolution_limit, resolutions_between, sweep
from guiapp.detection import aggregation
from guiapp.detection.find import find
from guiapp.detection.problem import Problem
from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.partition import Partition
from guiapp.graph.scoring import Scoring
from guiapp.quality.modularity import Modularity
from guiapp.runtime.errors import CoterieError, UndefinedModularity
from guiapp.runtime.work import finish
from tests.detection.problems import UNWEIGHTED
from tests.strategies import reference_q

RING = nx.ring_of_cliques(30, 5)
CLIQUES, PAIRS = np.arange(150) // 5, np.arange(150) // 10


def network_of(source):
    return ScoredNetwork.of(Graph.from_networkx(source), Scoring())


def test_the_ring_has_its_thirty_cliques_just_above_1_364():
    found = finish(sweep(Graph.from_networkx(RING), UNWEIGHTED))
    for point in found.points:
        assert compare(point.membership, CLIQUES).identical == (point.resolution > 1.364)
    last = found.stable_ranges[-1]
    assert (last.low, last.high, last.communities) == (1.41, 10, 30)
    close = finish(sweep(Graph.from_networkx(RING), UNWEIGHTED, low=1.36, high=1.365, steps=2)).points
    assert close[0].communities < close[1].communities == 30


def test_each_point_is_what_a_run_at_its_resolution_finds():
    source = nx.karate_club_graph()
    network = network_of(source)
    for point in finish(sweep(Graph.from_networkx(source), Scoring(), seed=2, steps=7)).points:
        assert np.array_equal(
            point.membership, finish(find(Problem(Modularity(network, point.resolution), 2))).membership
        )
        assert point.modularity == pytest.approx(
            reference_q(source, point.membership, Scoring(point.resolution))
        )
        assert point.communities == len(set(point.membership))


@pytest.mark.parametrize("source", [nx.gnm_random_graph(200, 1200, seed=1), nx.complete_graph(8)])
def test_a_graph_without_communities_has_no_stable_range(source):
    assert finish(sweep(Graph.from_networkx(source), UNWEIGHTED)).stable_ranges == ()


def test_resolutions_are_short_numbers_that_stay_distinct():
    assert resolutions_between(0.1, 10, 5) == [0.1, 0.316, 1, 3.16, 10]
    assert len(resolutions_between(1, 1.001, 20)) == 20
    assert resolutions_between(2, 2, 5) == [2]


@pytest.mark.parametrize("options", [{"low": 0}, {"low": 11}, {"high": float("inf")}, {"steps": 1}])
def test_a_bad_range_is_refused(options):
    with pytest.raises(CoterieError, match=r"A sweep|number of steps"):
        finish(sweep(Graph.from_networkx(RING), UNWEIGHTED, **options))


def test_a_graph_without_edges_is_refused():
    with pytest.raises(UndefinedModularity):
        finish(sweep(Graph.from_networkx(nx.empty_graph(2)), UNWEIGHTED))


@pytest.mark.parametrize("weight", [1, 0.001, 50])
def test_the_limit_flags_merged_pairs_exactly_while_q_prefers_them(weight):
    pairs = Partition.of(network_of(nx.Graph((a, b, {"weight": weight}) for a, b in RING.edges)), PAIRS)
    assert len(below_resolution_limit(pairs, Modularity(pairs.network, 1.36))) == 15
    assert len(below_resolution_limit(pairs, Modularity(pairs.network, 1.37))) == 0


def test_the_limit_spares_cliques_and_large_communities():
    ring = network_of(RING)
    assert len(below_resolution_limit(Partition.of(ring, CLIQUES), Modularity(ring))) == 0
    source = nx.disjoint_union(nx.barbell_graph(5, 0), nx.gnm_random_graph(40, 700, seed=1))
    partition = Partition.of(network_of(source), np.arange(50) < 10)
    assert below_resolution_limit(partition, Modularity(partition.network)).tolist() == [1]


def test_runs_on_a_large_graph_share_its_weights_by_slot_until_the_last_ends(monkeypatch):
    monkeypatch.setattr(aggregation, "_MOST_EDGES_KEPT_BY_SLOT", 0)
    network = network_of(nx.les_miserables_graph())
    first, second = (aggregation.AggregateGraph.of(Modularity(network, each)) for each in (1.0, 2.0))
    assert first.weights is second.weights
    held = weakref.ref(first.weights)
    del first, second
    assert held() is None
