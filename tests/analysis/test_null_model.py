import itertools
from collections import Counter, namedtuple

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

from guiapp.analysis.null_model import edge_swaps
from guiapp.analysis.null_model.rewiring import NullModel
from guiapp.analysis.null_model.sides import find_sides
from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.scoring import Scoring
from guiapp.runtime.work import finish
from tests.analysis import chance_graphs
from tests.strategies import SCORINGS, multigraphs

Rewired = namedtuple("Rewired", "network moved")


def rewirings(source, count, scoring=None):
    scoring = scoring or Scoring(weighted=False, directed=source.is_directed())
    graph = source if isinstance(source, Graph) else Graph.from_networkx(source)
    model = finish(NullModel.of(graph, ScoredNetwork.of(graph, scoring), np.random.default_rng(0)))

    def drawn(random):
        ends, moved, _ = finish(model.rewire(random))
        return Rewired(ScoredNetwork.of(finish(model.weighed(ends, random)), model.scoring), moved)

    return [drawn(np.random.default_rng(seed)) for seed in range(count)]


@given(multigraphs(), SCORINGS)
def test_every_degree_every_loop_and_every_weight_stays(source, scoring):
    original = ScoredNetwork.of(Graph.from_networkx(source), scoring)
    rewired = rewirings(source, 1, scoring)[0].network
    assert rewired.total == pytest.approx(original.total)
    assert np.array_equal(rewired.loops, original.loops)
    if not original.weighted:
        assert np.array_equal(rewired.outs, original.outs)
        assert np.array_equal(rewired.ins, original.ins)
    if not original.directed:
        before, after = original.edge_weights != 0, rewired.edge_weights != 0
        assert Counter(rewired.edges[after].ravel()) == Counter(original.edges[before].ravel())
        assert sorted(rewired.edge_weights[after]) == sorted(original.edge_weights[before])


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("density", [0.02, 0.45, 0.97])
def test_sparse_and_dense_graphs_are_mixed_thoroughly(density, directed):
    source = nx.gnp_random_graph(150, density, seed=1, directed=directed)
    rewired, moved = rewirings(source, 1)[0]
    degrees = source.out_degree if directed else source.degree
    assert (rewired.outs * (1 if directed else 2)).tolist() == [degree for _, degree in degrees]
    # An unrelated graph would share an edge with the probability of the density.
    assert moved == pytest.approx(1 - density, rel=0.12)


def test_all_graphs_with_the_degrees_are_equally_likely():
    source = nx.Graph([(0, 1), (0, 2), (0, 3), (1, 2), (1, 4), (3, 5), (3, 4)])
    possible = {
        edges
        for edges in itertools.combinations(itertools.combinations(range(6), 2), 7)
        if Counter(itertools.chain(*edges)) == dict(source.degree)
    }
    seen = Counter(
        tuple(map(tuple, each.network.edges.tolist())) for each in rewirings(source, 100 * len(possible))
    )
    assert set(seen) == possible
    assert 65 < min(seen.values()) <= max(seen.values()) < 135


def test_a_cycle_of_three_arcs_turns_round():
    moved = Counter(each.moved for each in rewirings(nx.cycle_graph(3, nx.DiGraph), 200))
    assert set(moved) == {0, 1}
    assert 75 < moved[1] < 125


def test_weights_are_dealt_afresh_even_where_no_edge_can_move():
    source = nx.complete_graph(6)
    nx.set_edge_attributes(source, {edge: index + 1 for index, edge in enumerate(source.edges)}, "weight")
    rewired, moved = rewirings(source, 1, Scoring())[0]
    assert moved == 0
    assert rewired.edge_weights.tolist() != sorted(rewired.edge_weights) == list(range(1, 16))


@pytest.mark.parametrize("directed", [False, True])
def test_the_interpreter_the_matrix_and_the_hash_table_make_the_same_graph(interpret, monkeypatch, directed):
    source, results = nx.gnm_random_graph(40, 170, seed=2, directed=directed), []
    for _ in ("compiled", "interpreted"):
        for allowance in (20, -20):
            monkeypatch.setattr(edge_swaps, "_MATRIX_ALLOWANCE", allowance)
            results.append(rewirings(source, 1)[0].network.edges.tolist())
        interpret()
    assert all(each == results[0] for each in results)


@given(multigraphs())
def test_sides_are_found_exactly_when_there_are_any(source):
    graph = Graph.from_networkx(source)
    links = graph.edges[graph.edges[:, 0] != graph.edges[:, 1]]
    sides = find_sides(graph.adjacency)
    assert (sides is not None) == nx.is_bipartite(nx.Graph(links.tolist()))
    assert sides is None or (sides[links].sum(axis=1) == 1).all()


def test_the_hubs_of_separate_components_share_a_side():
    graph = Graph.from_edges([(0, 1), (0, 2), (0, 3), (4, 7), (5, 7), (6, 7)])
    assert np.flatnonzero(find_sides(graph.adjacency)).tolist() == [0, 7]


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("density", [0.2, 0.9])
def test_two_sides_are_kept_despite_loops_zeros_and_lone_nodes(density, directed):
    source = nx.bipartite.random_graph(60, 20, density, seed=1, directed=directed)
    nx.set_edge_attributes(source, 1, "weight")
    source.add_weighted_edges_from([(0, 0, 1), (1, 2, 0)])
    source.add_nodes_from(range(80, 300))
    rewired, moved = rewirings(source, 1, Scoring(directed=directed))[0]
    original = ScoredNetwork.of(Graph.from_networkx(source), Scoring(directed=directed))
    assert [pair for pair in rewired.edges.tolist() if not pair[0] < 60 <= pair[1]] == [[0, 0]]
    assert (rewired.outs.tolist(), rewired.ins.tolist()) == (original.outs.tolist(), original.ins.tolist())
    assert moved == pytest.approx(1 - density, rel=0.2)


@pytest.mark.parametrize("name", ["by-activity", "by-degree", "two-mode-by-activity", "directed"])
def test_nodes_keep_their_tendency_to_heavy_or_light_edges(name):
    graph, scoring = chance_graphs.RANDOM[name](np.random.default_rng(0))

    def mean_logs(network):
        ends, weights = network.arcs
        nodes = ends[:, 0] if scoring.directed else ends.T.ravel()
        logs = np.resize(np.log(weights), len(nodes))
        return (np.bincount(nodes, logs) / np.maximum(np.bincount(nodes), 1))[np.unique(nodes)]

    before, after = ScoredNetwork.of(graph, scoring), rewirings(graph, 1, scoring)[0].network
    assert np.corrcoef(mean_logs(before), mean_logs(after))[0, 1] > 0.6


@given(multigraphs(), SCORINGS)
def test_no_pair_is_repeated_by_swaps_or_by_rejoining(source, scoring):
    original = ScoredNetwork.of(Graph.from_networkx(source), scoring)
    for rewired, _ in rewirings(source, 3, scoring):
        assert np.count_nonzero(rewired.arcs[1]) == np.count_nonzero(original.arcs[1])


@pytest.mark.parametrize("extra", [[], [(0, 1), (1, 2), (2, 0)]], ids=["two-sided", "one-sided"])
def test_a_sparse_connected_graph_stays_connected(extra):
    source = nx.random_labeled_tree(200, seed=1)
    source.add_edges_from(extra)
    for rewired, moved in rewirings(source, 5):
        after = nx.Graph(rewired.edges.tolist())
        assert nx.is_connected(after)
        assert dict(after.degree) == dict(source.degree)
        assert moved > 0.9


def test_the_interpreter_rejoins_and_deals_weights_as_the_machine_code_does(interpret):
    graph, scoring = chance_graphs.RANDOM["tree-by-activity"](np.random.default_rng(0))
    compiled = rewirings(graph, 1, scoring)[0].network
    interpret()
    interpreted = rewirings(graph, 1, scoring)[0].network
    assert np.array_equal(compiled.edges, interpreted.edges)
    assert np.array_equal(compiled.edge_weights, interpreted.edge_weights)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("density", [0.1, 0.6, 1])
def test_positive_and_negative_degrees_are_kept_apart(density, directed):
    random = np.random.default_rng(0)
    ends = np.array(nx.gnp_random_graph(40, density, seed=1, directed=directed).edges)
    graph = Graph.from_edges(ends, chance_graphs.signs_by_activity(random, ends), directed=directed)

    def degrees(network):
        ends, weights = network.arcs
        places = np.broadcast_to([0, int(directed)], ends.shape).ravel()
        return Counter(zip(ends.ravel(), places, np.sign(weights).repeat(2), strict=True))

    before = ScoredNetwork.of(graph, Scoring(directed=directed))
    after, moved = rewirings(graph, 1, Scoring(directed=directed))[0]
    assert degrees(after) == degrees(before)
    assert sorted(after.arcs[1]) == sorted(before.arcs[1])
    assert moved > 0.25


def test_declared_sides_are_kept_where_the_edges_alone_would_suggest_others():
    source = nx.Graph([(0, 1), (0, 2), (0, 3), (4, 7), (5, 7), (6, 7)])
    nx.set_node_attributes(source, {node: int(node in (0, 4, 5, 6)) for node in source}, "bipartite")
    graph = Graph.from_networkx(source)
    drawn = rewirings(graph, 10, Scoring())
    assert all((graph.sides[each.network.edges].sum(axis=1) == 1).all() for each in drawn)
    assert any([0, 7] in each.network.edges.tolist() for each in drawn)
