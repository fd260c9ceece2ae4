"""CPM, the map equation and the planted partition, against their authors' programs and published values."""

import math
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from guiapp.analysis.stability import stability
from guiapp.analysis.sweep import sweep
from guiapp.detection.find import find
from guiapp.detection.problem import Problem
from guiapp.detection.registry import BEST, EXACT, LEIDEN, LOUVAIN
from guiapp.detection.sizes.subdivision import subdivide_community
from guiapp.formats.read import read_graph
from guiapp.graph.graph import Graph
from guiapp.graph.partition import Partition
from guiapp.graph.scoring import Scoring
from guiapp.quality import combinatorics
from guiapp.quality.in_force import modularity_for, objective_for
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish
from tests.benchmarks import generated
from tests.quality.references import integer_partitions

KARATE = Graph.from_networkx(nx.karate_club_graph())
RING = Graph.from_networkx(nx.ring_of_cliques(30, 5))
# With weights, a loop, arcs both ways, a node that nothing enters and one that nothing leaves.
ARCS = [
    (0, 1, 2),
    (1, 2, 1),
    (2, 0, 3),
    (1, 0, 1),
    (2, 3, 1),
    (3, 4, 2),
    (4, 5, 1),
    (5, 3, 4),
    (4, 4, 2),
    (6, 0, 1),
    (5, 7, 1),
]
SIDES = [0, 0, 0, 1, 1, 1, 0, 1]


def unweighted(graph, name, resolution=None, directed=False):
    return objective_for(graph, Scoring(resolution, False, directed, name))


def count(solution):
    return len(np.unique(solution.membership))


@pytest.mark.parametrize(
    ("scoring", "theirs"),
    [
        (Scoring(objective="map"), 2.1518107517),  # Infomap
        (Scoring(objective="map", directed=True), 1.6919827083),
        (Scoring(objective="planted"), 39.0545647729),  # graph-tool
        (Scoring(0.3, objective="cpm"), 28.8 / 2),  # leidenalg, with correct_self_loops=False
    ],
)
def test_an_awkward_graph_scores_as_in_the_authors_programs(scoring, theirs):
    graph = Graph.from_edges([arc[:2] for arc in ARCS], [arc[2] for arc in ARCS], directed=True)
    assert objective_for(graph, scoring).score_membership(np.array(SIDES)) == pytest.approx(theirs, abs=1e-8)


@pytest.mark.parametrize(
    ("name", "resolution", "score"),
    [("cpm", 0.1, 43.1), ("map", None, 4.311793), ("planted", None, 222.890131)],
)
def test_best_on_the_karate_club(name, resolution, score):
    found = finish(find(Problem(unweighted(KARATE, name, resolution)), BEST, effort=0.2))
    assert found.score == pytest.approx(score, abs=1e-6)


@pytest.mark.parametrize(
    ("path", "name", "directed", "known"),
    [
        ("published/gml/polbooks.gml", "map", False, 5.466892),
        ("published/gml/polbooks.gml", "planted", False, 1338.403),
        ("published/gml/football.gml", "map", False, 5.446650),
        ("published/gml/football.gml", "planted", False, 1764.897),
        ("published/edgelist/email-Eu-core.txt", "planted", False, 49181.97),
        ("kinds/labelled/polblogs.gml", "map", True, 7.595079),
    ],
)
def test_best_is_no_longer_than_the_authors_programs_reach(shared_graphs, path, name, directed, known):
    graph = finish(read_graph(shared_graphs / path))
    graph = replace(
        graph, rows=graph.rows.take(np.flatnonzero(graph.rows.ends[:, 0] != graph.rows.ends[:, 1]))
    )
    found = finish(find(Problem(unweighted(graph, name, directed=directed)), BEST, effort=0.1))
    assert found.score <= known * (1 + 3e-7)


def test_exact_proves_cpm_on_football(shared_graphs):
    graph = finish(read_graph(shared_graphs / "published/gml/football.gml"))
    found = finish(find(Problem(unweighted(graph, "cpm", 0.1)), EXACT, effort=0.05))
    assert (found.score, found.proved) == (pytest.approx(370.7), True)


def test_the_highland_tribes_form_three_alliances(shared_graphs):
    table = np.loadtxt(shared_graphs / "kinds/signed/highland-tribes.csv", str, delimiter=",", skiprows=1)
    graph = Graph.from_edges(table[:, :2].tolist(), table[:, 2].astype(float))
    found = finish(find(Problem(objective_for(graph, Scoring())), EXACT))
    assert (found.score, count(found), found.proved) == (pytest.approx(0.431034, abs=1e-6), 3, True)


@pytest.mark.parametrize(
    ("name", "resolution", "in_noise", "in_ring"),
    [
        ("cpm", 0.1, range(150, 260), [30]),
        ("map", None, range(70, 120), [30]),
        ("planted", None, [1], range(12, 16)),
    ],
)
def test_none_cures_both_failures(name, resolution, in_noise, in_ring):
    noise = Graph.from_networkx(nx.gnm_random_graph(1000, 3000, seed=1))
    for graph, expected in ((noise, in_noise), (RING, in_ring)):
        assert count(finish(find(Problem(unweighted(graph, name, resolution)), LEIDEN))) in expected


@pytest.mark.parametrize("method", [LOUVAIN, LEIDEN])
def test_the_planted_partition_finds_two_faint_groups(method):
    graph = Graph.from_networkx(nx.planted_partition_graph(2, 500, 0.03, 0.01, seed=0))
    found = finish(find(Problem(unweighted(graph, "planted")), method))
    assert count(found) == 2
    assert abs((found.membership == np.arange(1000) // 500).mean() - 0.5) > 0.45


def test_integer_partitions_are_counted_in_every_range():
    tables = combinatorics.logarithm_tables(1e6, 5000)
    cases = [
        (0, 3),
        (7, 3),
        (512, 600),
        (513, 2),
        (777, 17),
        (1226, 115),
        (3001, 2000),
        (9999, 16),
        (10_000, 90),
    ]
    approximated = [(10_001, 5), (10_001, 90), (12_000, 700)]
    for group, tolerance in ((cases, 1e-5), (approximated, 0.02)):
        for x, n in group:
            value = combinatorics.log_partition_counts(tables, np.array([float(x)]), np.array([float(n)]))[0]
            assert value == pytest.approx(math.log(integer_partitions(x, n)), abs=tolerance)
            assert combinatorics.log_partitions(tables, float(x), float(n)) == pytest.approx(value, abs=1e-9)


def test_a_trace_stays_true_where_the_counts_are_large():
    source = nx.planted_partition_graph(4, 30, 0.5, 0.03, seed=1)
    weights = np.random.default_rng(0).integers(1, 4000, source.number_of_edges())
    objective = objective_for(Graph.from_edges(list(source.edges), weights), Scoring(objective="planted"))
    trace = finish(find(Problem(objective), LEIDEN)).trace
    for position in range(0, len(trace) + 1, 7):
        assert trace.scores[position] == pytest.approx(
            objective.score_membership(trace.membership_at(position)), abs=1e-5
        )


def test_the_planted_partition_says_what_it_cannot_use():
    graph = Graph.from_edges([(0, 1), (1, 2)], [0.5, 2], directed=True)
    objective = objective_for(graph, Scoring(objective="planted", directed=True))
    assert objective.network.describe() == ["unweighted", "undirected"]
    assert ["direction" in objective.notes[0], "weights" in objective.notes[1]] == [True, True]


@pytest.mark.parametrize("name", ["map", "planted"])
def test_what_does_not_apply_is_refused(name):
    with pytest.raises(CoterieError, match="sum over pairs"):
        finish(find(Problem(unweighted(KARATE, name)), EXACT))
    with pytest.raises(CoterieError, match="no resolution"):
        finish(sweep(KARATE, Scoring(objective=name)))


@pytest.mark.parametrize("name", ["cpm", "map", "planted"])
def test_stability_keeps_the_score_and_modularity_apart(name):
    scoring = Scoring(objective=name)
    result = finish(stability(RING, scoring, runs=4))
    assert result.score == objective_for(RING, scoring).score_membership(result.consensus)
    assert result.modularity == modularity_for(RING, Scoring()).score_membership(result.consensus)
    assert result.run_modularities.max() < 1 < result.run_scores.min()


def test_cpm_is_swept_over_densities_and_split_at_the_density_in_force():
    result = finish(sweep(RING, Scoring(objective="cpm"), steps=12))
    assert 30 in [each.communities for each in result.stable_ranges]
    point = result.points[8]
    assert point.score == pytest.approx(
        unweighted(RING, "cpm", point.resolution).score_membership(point.membership)
    )
    assert point.modularity == pytest.approx(
        unweighted(RING, "modularity").score_membership(point.membership)
    )
    assert finish(subdivide_community(unweighted(RING, "cpm"), np.arange(10), 0)).max() == 0
    assert finish(subdivide_community(unweighted(RING, "cpm", 0.1), np.arange(10), 0)).max() == 1


@pytest.mark.parametrize("name", ["modularity", "cpm", "map", "planted"])
@pytest.mark.parametrize("source", [nx.empty_graph(1), nx.empty_graph(3), nx.Graph([(0, 1, {"weight": 0})])])
def test_without_weight_there_is_no_score_and_nothing_fails(name, source):
    objective = objective_for(Graph.from_networkx(source), Scoring(objective=name))
    partition = Partition.of(objective.network, np.arange(len(source)))
    assert objective.score_if_defined(partition) is None
    assert all(math.isfinite(term.value) for term in objective.breakdown(partition))


@pytest.mark.parametrize("name", ["cpm", "map"])
@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_scale_of_the_weights_changes_no_community(name, scale):
    graph = Graph.from_edges(RING.edges, np.full(RING.edge_count, scale))
    scoring = Scoring(0.1 * scale, objective=name)
    assert count(finish(find(Problem(objective_for(graph, scoring)), LEIDEN))) == 30


def test_a_planted_run_resumed_from_all_alone_is_guided_too():
    problem = Problem(unweighted(RING, "planted"), start=np.arange(150, dtype=np.int32))
    assert count(finish(find(problem, LOUVAIN))) > 10


@pytest.mark.parametrize("method", [LOUVAIN, BEST])
def test_many_lone_nodes_and_pairs_do_not_hide_planted_communities(method):
    source = nx.disjoint_union(nx.ring_of_cliques(30, 8), nx.empty_graph(2000))
    source.add_edges_from((3000 + 2 * pair, 3001 + 2 * pair) for pair in range(500))
    objective = unweighted(Graph.from_networkx(source), "planted")
    assert count(finish(find(Problem(objective), method, effort=0.01))) > 25


def test_a_large_planted_run_merges_a_start_of_noise_in_wholes():
    graph = Graph.from_edges(generated.planted(np.random.default_rng(0), 64_000, mixing=0.45)[0])
    objective, truth = unweighted(graph, "planted"), np.array(graph.names, np.int32) // 200
    found = finish(find(Problem(objective), LEIDEN))
    first_searched = next(level for level in found.trace.levels if not level.guided)
    assert len(first_searched.start) < graph.node_count / 4
    assert found.score == pytest.approx(objective.score_membership(found.membership))
    assert found.score <= objective.score_membership(truth)
