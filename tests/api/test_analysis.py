import subprocess
import sys

import networkx as nx
import numpy as np
import pytest

import guiapp


def sets_of(graph, membership):
    return list(nx.utils.groups(dict(zip(graph, membership, strict=True))).values())


def test_importing_loads_nothing_heavy():
    script = "import sys, guiapp; print(*{'PySide6', 'numba', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""


def test_the_public_names():
    assert all(callable(getattr(guiapp, name)) for name in guiapp.__all__)
    assert not hasattr(guiapp, "louvain")


@pytest.mark.parametrize("method", ["louvain", "leiden", "best", "exact"])
def test_results_follow_the_graphs_own_order(shuffled, method):
    found = guiapp.find_communities(shuffled, method)
    assert list(found.names) == list(shuffled)
    assert found.modularity == pytest.approx(
        nx.community.modularity(shuffled, sets_of(shuffled, found.membership))
    )
    assert found.as_dict() == guiapp.find_communities(nx.karate_club_graph(), method).as_dict()
    assert (found.proved_optimal, found.upper_bound is not None) == (method == "exact",) * 2
    if method in ("louvain", "leiden"):
        assert np.array_equal(found.trace.membership_at(len(found.trace)), found.membership)
    else:
        assert found.trace is None


@pytest.mark.parametrize(
    "form",
    [
        lambda clubs: "club",
        lambda clubs: dict(sorted(clubs.items())),
        lambda clubs: list(clubs.values()),
        lambda clubs: np.array([club == "Officer" for club in clubs.values()]),
        lambda clubs: np.array([-7.0 * len(club) ** 9 for club in clubs.values()]),
        lambda clubs: {node: (club, 1) for node, club in clubs.items()},
        lambda clubs: list(nx.utils.groups(clubs).values()),
        lambda clubs: (np.array(sorted(each)) for each in nx.utils.groups(clubs).values()),
    ],
)
def test_forms_of_a_membership(shuffled, form):
    membership = form(dict(shuffled.nodes(data="club")))
    assert guiapp.modularity(shuffled, membership, weighted=False) == pytest.approx(0.358235, abs=1e-6)


def test_known_values():
    cliques = nx.barbell_graph(5, 0)
    assert guiapp.modularity(cliques, [0] * 5 + [1] * 5) == pytest.approx(0.452381, abs=1e-6)
    cliques.add_edges_from([*nx.complete_graph(range(10, 50)).edges, (4, 10)])
    assert guiapp.modularity(cliques, [0] * 5 + [1] * 5 + [2] * 40) == pytest.approx(0.050044, abs=1e-6)
    assert guiapp.modularity(cliques, [0] * 10 + [2] * 40) == pytest.approx(0.050932, abs=1e-6)
    ring = nx.ring_of_cliques(30, 5)
    for size, value in ((5, 0.875758), (10, 0.887879)):
        assert guiapp.modularity(ring, {node: node // size for node in ring}) == pytest.approx(
            value, abs=1e-6
        )


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_every_kind_of_networkx_graph(kind):
    random, graph = np.random.default_rng(0), kind()
    names = [1, "1", (0, 1), "東京", 2.5, frozenset([3]), -4]
    graph.add_weighted_edges_from(
        (names[a], names[b], random.random()) for a, b in random.integers(7, size=(25, 2))
    )
    found = guiapp.find_communities(graph, resolution=1.3, directed=True)
    assert found.modularity == pytest.approx(nx.community.modularity(graph, found.as_sets(), resolution=1.3))
    assert guiapp.modularity(graph, found, 1.3, directed=True) == pytest.approx(found.modularity)


@pytest.mark.parametrize("method", ["louvain", "leiden", "best", "exact"])
def test_pins_in_every_form(shuffled, method):
    groups = {0: "a", 33: "a", 1: "b"}
    array = [{0: 7, 33: 7, 1: 900}.get(node, -1) for node in shuffled]
    results = [
        guiapp.find_communities(shuffled, method, pins=each) for each in (groups, [{0, 33}, {1}], array)
    ]
    first = results[0].as_dict()
    assert first[0] == first[33] != first[1]
    assert all(each.as_dict() == first for each in results)


def test_going_on_from_a_partition(shuffled):
    start = [5 if club == "Officer" else 9 for _, club in shuffled.nodes(data="club")]
    found = guiapp.find_communities(shuffled, "leiden", start=start)
    assert found.trace.membership_at(0).tolist() == start
    assert found.modularity > guiapp.modularity(shuffled, start)
    assert nx.community.is_partition(shuffled, found.as_sets())
    assert all(found.as_sets())


def test_a_layout_follows_the_graphs_own_order(shuffled):
    positions = guiapp.compute_layout(shuffled, seed=1)
    assert np.array_equal(positions, guiapp.compute_layout(nx.karate_club_graph(), seed=1)[list(shuffled)])


def test_checks_follow_the_graphs_own_order(shuffled):
    club, order = nx.karate_club_graph(), list(shuffled)
    swept = guiapp.sweep(shuffled, 0.5, 1.5, 15)
    assert swept.stable_ranges
    for point in (*swept.points, *swept.stable_ranges[0].points):
        assert guiapp.modularity(shuffled, point.membership, point.resolution) == pytest.approx(
            point.modularity
        )
    ours, plain = (guiapp.stability(each, 6, weighted=False) for each in (shuffled, club))
    assert np.array_equal(ours.consensus, plain.consensus[order])
    assert np.array_equal(ours.firmness, plain.firmness[order])
    moved = {**dict(club.nodes(data="club")), 8: "Officer"}
    assert guiapp.compare(shuffled, "club", moved).differing.tolist() == [order.index(8)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda graph: guiapp.find_communities(graph, "infomap"), "louvain, leiden"),
        (lambda graph: guiapp.find_communities(graph, resolution=-1), "from 0 up"),
        (lambda graph: guiapp.find_communities(graph, pins={9: 0}), "no node 9"),
        (lambda graph: guiapp.find_communities(graph, pins=[0, 0.5, 1]), "whole numbers"),
        (lambda graph: guiapp.find_communities(nx.empty_graph(3)), "undefined"),
        (lambda graph: guiapp.find_communities(nx.Graph()), "undefined"),
        (lambda graph: guiapp.modularity(graph, [0, 1]), "3 nodes"),
        (lambda graph: guiapp.modularity(graph, [0, None, 1]), "missing value"),
        (lambda graph: guiapp.modularity(graph, np.array([0, np.nan, 1])), "missing value"),
        (lambda graph: guiapp.modularity(graph, {0: 0, 1: 0}), "2 is missing"),
        (lambda graph: guiapp.modularity(graph, [{0, 1}, {1, 2}]), "twice"),
        (lambda graph: guiapp.modularity(graph, "club"), "no attribute 'club'"),
        (lambda graph: guiapp.compute_layout(graph, layout="spring"), "forceatlas2"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(guiapp.CoterieError, match=message):
        call(nx.path_graph(3))


def test_an_attribute_with_gaps_gives_a_warning(shuffled):
    del shuffled.nodes[5]["club"]
    with pytest.warns(UserWarning, match="1 node had no community"):
        guiapp.modularity(shuffled, "club")
