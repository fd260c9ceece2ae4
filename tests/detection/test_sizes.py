"""Exactly so many communities, none under a size, and none over one."""

import itertools
import random

import networkx as nx
import numpy as np
import pytest

import guiapp
from guiapp.detection.registry import METHODS
from guiapp.quality.registry import OBJECTIVES

CLUB = nx.Graph(nx.karate_club_graph().edges)
ISLANDS = nx.disjoint_union_all([CLUB, nx.path_graph(3), nx.empty_graph(2), nx.complete_graph(12)])


def sizes(found):
    return np.bincount(found.membership).tolist()


def as_partition(found):
    return set(map(frozenset, found.as_sets()))


@pytest.mark.parametrize("method", METHODS)
def test_the_club_in_two_has_the_best_known_modularity(method):
    found = guiapp.find_communities(CLUB, method, communities=2, effort=0.1)
    assert found.score == pytest.approx(nx.community.modularity(CLUB, found.as_sets()))
    assert (round(found.score, 4), sizes(found)) == (0.3718, [17, 17])
    assert (found.trace, found.proved_optimal, found.notes) == (None, False, ())


def test_a_result_that_meets_the_constraint_keeps_its_proof():
    assert guiapp.find_communities(CLUB, "exact", communities=4, effort=0.1).proved_optimal


@pytest.mark.parametrize("seed", range(4))
def test_small_graphs_reach_the_best_of_all_partitions_into_connected_communities(seed):
    graph = nx.connected_watts_strogatz_graph(8, 4, 0.6, seed=seed)
    adjacency = nx.to_numpy_array(graph)
    degrees = adjacency.sum(axis=1)
    terms = (adjacency - np.outer(degrees, degrees) / degrees.sum()) / degrees.sum()
    for count in (2, 3):
        labels = np.array(
            [each for each in itertools.product(range(count), repeat=8) if len(set(each)) == count]
        )
        best = ((labels[:, :, None] == labels[:, None]) * terms).sum(axis=(1, 2)).max()
        assert guiapp.find_communities(graph, communities=count).score == pytest.approx(best)


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_the_count_is_exact_under_every_objective(objective):
    graph = nx.disjoint_union_all([nx.barbell_graph(3, 0), nx.path_graph(2), nx.empty_graph(1)])
    for count in (1, 2, 3, 5, 8, 9):
        found = guiapp.find_communities(graph, objective=objective, communities=count)
        assert len(sizes(found)) == count
        assert found.score == pytest.approx(guiapp.score(graph, found.membership, objective))
        assert any("some were joined" in note for note in found.notes) == (count < 3)


@pytest.mark.parametrize("objective", ["modularity", "cpm", "map"])
def test_only_whole_components_stay_under_the_least_size(objective):
    found = guiapp.find_communities(ISLANDS, objective=objective, min_size=8)
    assert [each for each in found.as_sets() if len(each) < 8] == [{34, 35, 36}, {37}, {38}]
    assert all(nx.is_connected(ISLANDS.subgraph(each)) for each in found.as_sets())
    assert found.notes == ("3 components are smaller than 8 nodes and stayed whole (5 nodes in all).",)


@pytest.mark.parametrize("objective", ["modularity", "cpm"])
def test_levels_nest_and_a_clique_is_reported(objective):
    found = guiapp.find_communities(ISLANDS, objective=objective, max_size=10)
    assert found.levels[-1] is found.membership
    assert len(found.levels) > 1
    assert np.array_equal(found.levels[0], guiapp.find_communities(ISLANDS, objective=objective).membership)
    for coarse, fine in itertools.pairwise(found.levels):
        assert len(set(zip(coarse, fine, strict=True))) == fine.max() + 1 > coarse.max() + 1
    assert [each for each in found.as_sets() if len(each) > 10] == [set(range(39, 51))]
    assert "1 community of over 10 nodes could not be divided" in found.notes[-1]


def test_both_sizes_hold_together():
    assert set(sizes(guiapp.find_communities(CLUB, min_size=4, max_size=8))) <= set(range(4, 9))


@pytest.mark.parametrize(
    "constraint", [{"communities": 2}, {"communities": 9}, {"min_size": 9}, {"max_size": 6}]
)
def test_pins_are_obeyed_and_the_order_of_the_edges_is_not(constraint):
    edges = list(CLUB.edges)
    random.Random(1).shuffle(edges)
    one, other = (
        guiapp.find_communities(graph, pins=[{0, 33}, {1}], **constraint) for graph in (CLUB, nx.Graph(edges))
    )
    assert as_partition(one) == as_partition(other)
    assert one.as_dict()[0] == one.as_dict()[33] != one.as_dict()[1]
    assert len(sizes(one)) == constraint.get("communities", len(sizes(one)))


def test_directed_signed_and_two_mode_graphs_take_constraints():
    signed = CLUB.copy()
    nx.set_edge_attributes(
        signed, {edge: -1 if at % 7 == 0 else 1 for at, edge in enumerate(CLUB.edges)}, "weight"
    )
    for graph in (nx.gnp_random_graph(30, 0.15, 1, directed=True), signed, nx.davis_southern_women_graph()):
        options = {"directed": graph.is_directed()}
        assert len(sizes(guiapp.find_communities(graph, communities=3, **options))) == 3
        assert min(sizes(guiapp.find_communities(graph, min_size=9, **options))) >= 9
        assert len(guiapp.find_communities(graph, max_size=6, **options).levels) > 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"communities": 0}, "whole number from 1 up, not 0"),
        ({"min_size": 2.5}, "whole number from 1 up, not 2.5"),
        ({"max_size": True}, "whole number from 1 up, not True"),
        ({"communities": 35}, "34 nodes cannot have 35"),
        ({"communities": 2, "min_size": 3}, "not for both"),
        ({"min_size": 9, "max_size": 3}, "at least 9 nodes and at most 3"),
        ({"communities": 1, "pins": [{0}, {1}]}, "pins allow from 2 to 34"),
    ],
)
def test_what_cannot_be_had_is_refused(options, message):
    with pytest.raises(guiapp.CoterieError, match=message):
        guiapp.find_communities(CLUB, **options)


def test_small_components_that_share_a_community_are_reported():
    found = guiapp.find_communities(ISLANDS, objective="planted", min_size=8)
    joined = set().union(*(each for each in found.as_sets() if len(each) >= 8)) & set(range(34, 39))
    assert joined
    assert f"a community with other components ({len(joined)} nodes in all)" in " ".join(found.notes)
