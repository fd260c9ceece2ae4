import os
import subprocess
import sys
from fractions import Fraction
from itertools import pairwise
from xml.etree import ElementTree

import networkx as nx
import pytest
from networkx import community

# Each of these also fails in networkx itself under other seeds.
PIN_THE_SHUFFLE = {
    "test_karate_club_partition",
    "test_undirected_selfloops",
    "test_none_weight_param",
    "test_petersen",
    "test_expected_stable_across_code_changes_cpm",
    "test_undirected_selfloops[cpm]",  # Loops cannot matter to CPM, so it needs two seeds to disagree.
    "test_weights_matter[modularity]",
    "test_cpm_node_weights_on_G",
}
KINDS = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]


def awkward(kind):
    """With loops, repeats, missing weights, a lone node, two modes' attribute and names of mixed types."""
    graph = kind()
    for index, (one, other) in enumerate(nx.gnm_random_graph(40, 120, seed=1, directed=True).edges):
        data = {"weight": 1 + index % 4 / 2, "Cost": 9} if index % 3 else {"cost": 5}
        graph.add_edge(one if one % 2 else ("n", one), other if other % 2 else ("n", other), **data)
    graph.add_edges_from([(1, 1), (1, 3), (1, 3), ("1", 1)], weight=2)
    graph.add_node("lone")
    return graph


def test_networkx_own_tests(tmp_path):
    modules = [
        f"networkx.algorithms.community.tests.test_{each}" for each in ("louvain", "leiden", "quality")
    ]
    (tmp_path / "pytest.ini").touch()
    subprocess.run(
        [sys.executable, "-m", "pytest", "--junitxml=report.xml", "--pyargs", *modules],
        cwd=tmp_path,
        env=os.environ
        | {
            "NETWORKX_TEST_BACKEND": "coterie",
            "NETWORKX_FALLBACK_TO_NX": "True",
            "PYTEST_ADDOPTS": "",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        },
        capture_output=True,
    )
    cases = list(ElementTree.parse(tmp_path / "report.xml").iter("testcase"))
    assert len(cases) > 80
    assert {each.get("name") for each in cases if len(each)} == PIN_THE_SHUFFLE


def test_networkx_loads_nothing_of_ours_unasked():
    script = (
        "import sys, networkx as nx; nx.community.louvain_communities(nx.karate_club_graph())\n"
        "print('guiapp' in sys.modules, nx.config.backend_priority.algos, list(nx.config.backends))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False [] ['coterie']"
    )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("weight", ["weight", "cost", "absent", None])
def test_modularity_is_networkx_own(kind, weight):
    graph = awkward(kind)
    groups = [set(list(graph)[start::3]) for start in range(3)]
    ours = community.modularity(graph, iter(groups), weight, 0.7, backend="coterie")
    assert ours == pytest.approx(community.modularity(graph, groups, weight, 0.7), abs=1e-12)


def test_two_modes_do_not_change_the_formula():
    graph = nx.davis_southern_women_graph()
    groups = community.louvain_communities(graph, seed=0, backend="coterie")
    assert community.modularity(graph, groups, backend="coterie") == pytest.approx(
        community.modularity(graph, groups)
    )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("metric", "resolution"), [("cpm", 0.2), ("modularity", 1.3)])
def test_no_node_can_improve_leiden_by_networkx_measure(kind, metric, resolution):
    graph = awkward(kind)
    measure = community.modularity if metric == "modularity" else community.constant_potts_model
    groups = community.leiden_communities(
        graph, metric=metric, resolution=resolution, seed=3, backend="coterie"
    )
    found = measure(graph, groups, resolution=resolution)
    for node in graph:
        for target in (each for each in groups if not each.isdisjoint(graph[node])):
            moved = [each | {node} if each is target else each - {node} for each in groups]
            assert measure(graph, list(filter(None, moved)), resolution=resolution) <= found + 1e-9


def test_louvain_levels_nest_and_stop_at_the_threshold():
    graph = nx.grid_2d_graph(30, 30)
    levels = list(community.louvain_partitions(graph, seed=1, backend="coterie"))
    assert len(levels) > 3
    for finer, coarser in pairwise(levels):
        assert all(any(part <= whole for whole in coarser) for part in finer)
    gain = community.modularity(graph, levels[2]) - community.modularity(graph, levels[1])
    for threshold, last in ((gain + 1e-6, 2), (gain - 1e-6, 3)):
        assert (
            community.louvain_communities(graph, threshold=threshold, seed=1, backend="coterie")
            == levels[last]
        )


@pytest.mark.filterwarnings("error")
def test_a_weight_changed_in_place_is_seen():
    graph, groups = nx.path_graph(4), [{0, 1}, {2, 3}]
    for weight in (1, 7):
        graph[1][2]["weight"] = weight
        assert community.modularity(graph, groups, backend="coterie") == pytest.approx(
            community.modularity(graph, groups)
        )


@pytest.mark.parametrize("graph", [nx.Graph(), nx.empty_graph(2), nx.Graph([(0, 1, {"weight": 0})])])
def test_graphs_without_weight(graph):
    alone = [{node} for node in graph]
    assert community.louvain_communities(graph, backend="coterie") == alone
    assert community.leiden_communities(graph, backend="coterie") == alone
    assert community.modularity(graph, alone, backend="coterie") == 0


@pytest.mark.parametrize("weight", [-1, float("nan"), "3", None, Fraction(1, 2), (1, 2)])
def test_declines_weights_that_it_would_take_otherwise(weight):
    graph = nx.Graph([(0, 1, {"weight": weight}), (1, 2, {"weight": 2})])
    with pytest.raises(NotImplementedError):
        community.louvain_partitions(graph, backend="coterie")


@pytest.mark.parametrize("options", [{"theta": 0.5}, {"resolution": -1}])
def test_declines_arguments_that_it_cannot_honour(options):
    with pytest.raises(NotImplementedError):
        community.leiden_communities(nx.path_graph(4), backend="coterie", **options)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("groups", [[{0, 1}], [{0, 1}, {1}], [{0, 1, 3}], [[0, 1, 2, 2]], [{0, 1, 2}, {3}]])
def test_what_is_no_partition_is_refused_and_leaves_no_cache_to_warn_of(groups):
    graph = nx.path_graph(3)
    with pytest.raises(community.quality.NotAPartition):
        community.modularity(graph, groups, backend="coterie")
    assert community.modularity(graph, [set(graph)], backend="coterie") == 0
