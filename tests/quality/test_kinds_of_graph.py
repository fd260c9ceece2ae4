"""Modularity follows the graph: two modes and signs."""

import subprocess
import sys
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import guiapp
from guiapp.analysis import measures
from guiapp.analysis.stability import stability
from guiapp.detection.find import find
from guiapp.detection.problem import Problem
from guiapp.detection.registry import EXACT, LEIDEN
from guiapp.detection.sizes.subdivision import subdivide_community
from guiapp.graph.graph import Graph
from guiapp.graph.partition import Partition
from guiapp.graph.scoring import Scoring
from guiapp.layout.engine import lay_out
from guiapp.quality.in_force import objective_for
from guiapp.runtime.work import finish

WOMEN = Graph.from_networkx(nx.davis_southern_women_graph())


def two_camps(size=8):
    """Friends within each camp, and enemies across."""
    pairs = list(nx.complete_graph(2 * size).edges)
    return Graph.from_edges(pairs, [1 if (a < size) == (b < size) else -1 for a, b in pairs])


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("Mode", ["person", "club", "person"], [True, False, True]),
        ("bipartite", [0, 1, 0], [False, True, False]),
        ("mode", [0, 1, 1], None),
        ("mode", [0, 1, 2], None),
        ("mode", [0, None, 0], None),
        ("kind", [0, 1, 0], None),
    ],
)
def test_sides_need_an_attribute_with_two_values_that_every_edge_joins(name, values, expected):
    source = nx.path_graph(3)
    nx.set_node_attributes(source, dict(enumerate(values)), name)
    sides = Graph.from_networkx(source).sides
    assert (None if sides is None else sides.tolist()) == expected


@pytest.mark.parametrize(
    ("two_mode", "title", "score", "communities"),
    [(True, "Two-mode modularity", 0.345537, 4), (False, "Modularity", 0.336006, 3)],
)
def test_southern_women(two_mode, title, score, communities):
    objective = objective_for(WOMEN, Scoring(two_mode=two_mode))
    found = finish(find(Problem(objective), EXACT))
    assert (objective.title, found.proved, found.membership.max() + 1) == (title, True, communities)
    assert found.score == pytest.approx(score, abs=1e-6)


def test_the_sides_go_with_their_nodes_through_stability_and_a_split():
    objective = objective_for(WOMEN, Scoring())
    assert objective == objective_for(replace(WOMEN, title="Another"), Scoring())
    result = finish(stability(WOMEN, Scoring(), method=LEIDEN, runs=8))
    assert 0.3361 < result.run_scores.max() < 0.345538
    parts = finish(subdivide_community(objective, np.arange(WOMEN.node_count), 0))
    assert parts.tolist() == finish(find(Problem(objective), LEIDEN)).membership.tolist()


def test_signs_stay_when_weights_are_off():
    graph = Graph.from_edges([(0, 1), (1, 2), (2, 3)], [5, -0.5, 2])
    objective = objective_for(graph, Scoring(weighted=False))
    assert graph.is_signed
    assert objective.network.edge_weights.tolist() == [1, -1, 1]
    assert objective.describe() == ["signed modularity", "unweighted", "undirected", "resolution 1"]


def test_the_breakdown_of_a_signed_score_adds_up():
    objective = objective_for(two_camps(), Scoring(0.7))
    partition = Partition.of(objective.network, np.arange(16) // 6)
    assert sum(term.value for term in objective.breakdown(partition)) == pytest.approx(
        objective.score(partition)
    )
    friends, enemies = objective.terms_by_sign(partition)
    assert (friends.total, friends.inside, enemies.total, enemies.inside) == (56, 28, 64, 8)


def test_shared_enemies_can_unite_nodes_that_have_no_edge():
    graph = Graph.from_edges(list(nx.complete_bipartite_graph(3, 3).edges), [-1] * 9)
    found = finish(find(Problem(objective_for(graph, Scoring())), LEIDEN))
    assert (found.score, np.bincount(found.membership).tolist()) == (pytest.approx(0.5), [3, 3])


@pytest.mark.parametrize("name", ["map", "planted"])
def test_an_objective_that_cannot_take_signs_says_so(name):
    objective = objective_for(two_camps(), Scoring(objective=name))
    with pytest.raises(guiapp.CoterieError, match="negative"):
        finish(find(Problem(objective)))


def test_measures_of_a_signed_graph():
    partition = Partition.of(objective_for(two_camps(), Scoring()).network, np.arange(16) // 8)
    weights = measures.community_weights(partition)
    assert [each[0] for each in weights] == [28, -64, 56, 0]
    assert not measures.leaving_shares(partition).any()
    defected = Partition.of(partition.network, (np.arange(16) >= 7).astype(int))
    assert measures.community_weights(defected).conductance[0] == pytest.approx(7 / 49)
    assert measures.leaving_shares(defected)[[0, 7, 8]] == pytest.approx([1 / 7, 1, 0])


def test_the_layout_keeps_enemies_apart():
    positions = finish(lay_out(objective_for(two_camps(), Scoring()).network))
    gaps = np.linalg.norm(positions[:, None] - positions, axis=2)
    assert gaps[:8, 8:].mean() > 2 * gaps[:8, :8].mean()


def test_modularity_imports_no_other_objective():
    program = (
        "import sys, guiapp; guiapp.find_communities(guiapp.Graph.from_edges([(0, 1)])); print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    kernels = [name for name in loaded.split() if name.startswith("guiapp.quality") and "kernel" in name]
    assert sorted(kernels) == ["guiapp.quality.level_kernel", "guiapp.quality.modularity_kernel"]
