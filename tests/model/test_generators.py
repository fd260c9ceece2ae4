import networkx as nx
import numpy as np
import pytest

from guiapp.detection.find import find
from guiapp.detection.problem import Problem
from guiapp.detection.registry import BEST
from guiapp.graph.scoring import Scoring
from guiapp.model.generation import MOST_NODES
from guiapp.model.generators import (
    CHAIN_OF_CLIQUES,
    GENERATORS,
    PLANTED_PARTITION,
    RANDOM_GRAPH,
    RING_OF_CLIQUES,
    SIGNED_GROUPS,
    TWO_MODE_GROUPS,
    _pairs,
)
from guiapp.model.samples import SAMPLES
from guiapp.quality.in_force import objective_for
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish


def groups_of(graph):
    return graph.node_attributes["group"].to_numpy()


def q_of(graph, membership):
    communities = nx.utils.groups(dict(zip(graph.names, membership, strict=True))).values()
    return nx.community.modularity(graph.to_networkx(), communities)


@pytest.mark.parametrize("name", sorted(GENERATORS.keys() - {"drifting"}))
def test_a_graph_is_simple_and_has_the_size_that_was_promised(name):
    generator = GENERATORS[name]
    plan, graph = generator.plan({}), generator.make()
    assert (graph.node_count, graph.edge_count) == (plan.nodes, plan.edges)
    assert list(graph.names) == list(range(1, plan.nodes + 1))
    assert (set(abs(graph.weights)), graph.has_direction, graph.self_loop_count) == ({1}, False, 0)


@pytest.mark.parametrize(
    "generator", [RANDOM_GRAPH, PLANTED_PARTITION, TWO_MODE_GROUPS, SIGNED_GROUPS], ids=lambda each: each.name
)
def test_a_seed_gives_one_graph(generator):
    first, again, other = (generator.make(seed=seed).edges.tolist() for seed in (7, 7, 8))
    assert first == again != other


def test_cliques_have_their_known_modularity():
    two, three, ring = CHAIN_OF_CLIQUES.make(sizes=[5, 5]), CHAIN_OF_CLIQUES.make(), RING_OF_CLIQUES.make()
    assert nx.is_isomorphic(two.to_networkx(), nx.barbell_graph(5, 0))
    assert nx.is_isomorphic(RING_OF_CLIQUES.make(cliques=4, size=3).to_networkx(), nx.ring_of_cliques(4, 3))
    values = [
        q_of(two, groups_of(two)),
        q_of(three, groups_of(three)),
        q_of(three, groups_of(three) == 3),
        q_of(ring, groups_of(ring)),
        q_of(ring, (groups_of(ring) - 1) // 2),
    ]
    assert values == pytest.approx([0.452381, 0.050044, 0.050932, 0.875758, 0.887879], abs=1e-6)


@pytest.mark.parametrize("mixing", [0, 0.25, 1])
def test_the_mixing_is_the_share_of_edges_between_groups(mixing):
    graph = PLANTED_PARTITION.make(groups=4, size=25, degree=8, mixing=mixing)
    ends = groups_of(graph)[graph.edges]
    assert np.bincount(groups_of(graph)).tolist() == [0, 25, 25, 25, 25]
    assert graph.degrees.mean() == 8
    assert (ends[:, 0] != ends[:, 1]).mean() == mixing


@pytest.mark.parametrize("mixing", [0, 0.25, 1])
def test_two_mode_groups_have_their_sides_degree_and_mixing(mixing):
    graph = TWO_MODE_GROUPS.make(groups=3, first=8, second=5, degree=3, mixing=mixing)
    ends = groups_of(graph)[graph.edges]
    assert np.bincount(groups_of(graph)[graph.sides]).tolist() == [0, 5, 5, 5]
    assert graph.degrees[~graph.sides].mean() == 3
    assert (ends[:, 0] != ends[:, 1]).mean() == mixing


@pytest.mark.parametrize("noise", [0, 0.1, 1])
def test_the_noise_is_the_share_of_signs_that_go_against_the_groups(noise):
    graph = SIGNED_GROUPS.make(groups=4, size=25, degree=8, mixing=0.5, noise=noise)
    ends = groups_of(graph)[graph.edges]
    assert ((ends[:, 0] == ends[:, 1]) != (graph.weights > 0)).mean() == noise


def best_of_sample(title):
    graph = next(sample for sample in SAMPLES if sample.title == title).graph()
    objective = objective_for(graph, Scoring())
    return graph, objective, finish(find(Problem(objective, 0), BEST)).membership


def test_the_southern_women_get_barbers_q():
    _, objective, best = best_of_sample("Southern women")
    assert (objective.score_membership(best), len(set(best))) == (pytest.approx(0.345537, abs=1e-6), 4)


@pytest.mark.parametrize(
    ("title", "form"),
    [("Two-mode groups", "Two-mode modularity"), ("Friends and enemies", "Signed modularity")],
)
def test_a_samples_planted_groups_are_found_by_its_own_form_of_q(title, form):
    graph, objective, best = best_of_sample(title)
    assert objective.title == form
    assert len(set(zip(best, groups_of(graph), strict=True))) == len(set(best)) == groups_of(graph).max()


def test_every_pair_can_be_chosen():
    assert RANDOM_GRAPH.make(nodes=9, edges=36).degrees.tolist() == [8] * 9
    assert PLANTED_PARTITION.make(groups=3, size=4, degree=11, mixing=8 / 11).degrees.tolist() == [11] * 12
    assert TWO_MODE_GROUPS.make(groups=3, first=4, second=2, degree=6, mixing=2 / 3).edge_count == 12 * 6
    last = MOST_NODES * (MOST_NODES - 1) // 2 - 1
    assert _pairs(np.array([last - MOST_NODES + 1, last - MOST_NODES + 2, last])).tolist() == [
        [MOST_NODES - 3, MOST_NODES - 2],
        [0, MOST_NODES - 1],
        [MOST_NODES - 2, MOST_NODES - 1],
    ]


def test_graphs_without_edges_can_be_made():
    graphs = (
        RANDOM_GRAPH.make(nodes=1, edges=0),
        PLANTED_PARTITION.make(degree=0),
        CHAIN_OF_CLIQUES.make(sizes=[1]),
    )
    assert [(each.node_count, each.edge_count) for each in graphs] == [(1, 0), (240, 0), (1, 0)]


@pytest.mark.parametrize(
    ("name", "values", "complaint"),
    [
        ("random", {"nodes": 4, "edges": 7}, "room for only 6 edges"),
        ("random", {"nodes": 10**9}, "'nodes' must be a whole number from 1 to 200,000"),
        ("random", {"nodes": 4.5}, "whole number"),
        ("random", {"seed": -1}, "'seed' must be"),
        ("random", {"size": 3}, "no parameter 'size'. It takes: nodes, edges, p, degree, seed"),
        ("planted", {"mixing": float("nan")}, "'mixing' must be a number from 0 to 1"),
        ("planted", {"size": 4}, "edges inside the groups, and there is room for 36"),
        ("planted", {"groups": 100_000, "size": 100_000}, "The most that can be generated"),
        ("two-mode", {"second": 2}, "edges inside the groups, and there is room for 120"),
        ("ring", {"cliques": 100, "size": 1000}, "The most that can be generated"),
        ("cliques", {"sizes": []}, "list of whole numbers"),
        ("cliques", {"sizes": 5}, "list of whole numbers"),
    ],
)
def test_what_cannot_be_made_is_refused_before_any_work(name, values, complaint):
    with pytest.raises(CoterieError, match=complaint):
        next(GENERATORS[name].generate(values))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.title)
def test_each_sample_is_a_graph_under_its_title(sample):
    graph = sample.graph()
    assert graph.title == sample.title
    assert graph.edge_count >= 20


def test_with_a_probability_each_pair_is_linked_independently():
    counts = [GENERATORS["random"].make(nodes=30, p=0.2, seed=seed).edge_count for seed in range(400)]
    assert np.mean(counts) == pytest.approx(435 * 0.2, rel=0.02)
    assert np.var(counts) == pytest.approx(435 * 0.2 * 0.8, rel=0.2)
    assert [GENERATORS["random"].make(nodes=6, p=p).edge_count for p in (0, 1)] == [0, 15]


def test_a_mean_degree_fixes_the_number_of_edges():
    assert GENERATORS["random"].make(nodes=50, degree=4.4).degrees.mean() == pytest.approx(4.4)
    for values, complaint in (
        ({"p": 0.1, "edges": 3}, "only one of"),
        ({"nodes": 5, "degree": 4.5}, "at most 4"),
    ):
        with pytest.raises(CoterieError, match=complaint):
            GENERATORS["random"].plan(values)
