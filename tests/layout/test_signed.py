"""Negative edges do not pull."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.scoring import Scoring
from guiapp.layout.engine import lay_out
from guiapp.layout.kinds import LayoutKind
from guiapp.layout.tuning import Tuning
from guiapp.runtime.work import finish

CAMPS = np.arange(27, dtype=np.int32) // 8


def camps():
    """Three rings of eight friends, in which all other pairs across rings are enemies, and three outcasts."""
    graph = nx.DiGraph()
    graph.add_edges_from(((node, node // 8 * 8 + (node + 1) % 8) for node in range(24)), weight=2)
    graph.add_edges_from(((a, b) for a, b in combinations(range(27), 2) if CAMPS[a] != CAMPS[b]), weight=-9)
    graph.add_edges_from([(0, 8), (9, 16)], weight=1)
    graph.add_edges_from([(24, 25), (25, 26)], weight=-1)
    return graph


def positions_of(source, kind, scoring, springs=True):
    network = ScoredNetwork.of(Graph.from_networkx(source), scoring)
    return finish(lay_out(network, kind, 0, CAMPS[: len(source)], tuning=Tuning(weighted=springs)))


@pytest.mark.parametrize("kind", LayoutKind)
@pytest.mark.parametrize(("weighted", "springs"), [(True, True), (True, False), (False, True)])
def test_friends_are_near_and_enemies_far(kind, weighted, springs):
    source = camps()
    positions = positions_of(source, kind, Scoring(weighted=weighted), springs)
    lengths = {True: [], False: []}
    for first, second, weight in source.edges(data="weight"):
        lengths[weight > 0].append(np.hypot(*(positions[first] - positions[second])))
    assert np.mean(lengths[False]) > 2.5 * np.mean(lengths[True])
    assert min(lengths[False]) > 0.3 * np.median(lengths[True])


@pytest.mark.parametrize("kind", LayoutKind)
@pytest.mark.parametrize("directed", [False, True])
def test_neither_the_size_of_an_enmity_nor_a_cancelled_friendship_counts(kind, directed):
    source, scoring = camps(), Scoring(directed=directed)
    before = positions_of(source, kind, scoring)
    source.edges[1, 20]["weight"] = -500
    source.add_edge(26, 3, weight=9)
    assert np.array_equal(positions_of(source, kind, scoring), before)


@pytest.mark.parametrize("kind", LayoutKind)
@pytest.mark.parametrize("weighted", [False, True])
def test_nodes_that_have_only_enemies_get_places_of_their_own(kind, weighted):
    source = nx.complete_graph(12)
    nx.set_edge_attributes(source, -3, "weight")
    positions = positions_of(source, kind, Scoring(weighted=weighted))
    distances = [np.hypot(*(first - second)) for first, second in combinations(positions, 2)]
    assert min(distances) > 0.04 * max(distances) > 0


@pytest.mark.parametrize("outcasts", [4, 150])
def test_nodes_that_have_only_enemies_stand_around_the_rest_on_their_side(outcasts):
    source = nx.cycle_graph(24)
    nx.set_edge_attributes(source, 1, "weight")
    source.add_edges_from(((24 + each, 6 * each % 24) for each in range(outcasts)), weight=-1)
    positions = positions_of(source, LayoutKind.FORCE_ATLAS_2, Scoring())
    positions -= positions[:24].mean(axis=0)
    x, y = (positions / np.abs(positions[:24]).max(axis=0)).T
    places = x + 1j * y
    assert np.abs(places[24:]).min() > np.abs(places[:24]).max()
    assert np.abs(np.angle(places[24:] / places[6 * np.arange(outcasts) % 24])).max() < np.pi / 2
