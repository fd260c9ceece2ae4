"""Profiles against networkx and brute force."""

import random
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from guiapp.analysis.node_measures import NODE_MEASURES
from guiapp.drawing.palette import Styles
from guiapp.graph.attributes import Categories, Numbers
from guiapp.graph.graph import Graph
from guiapp.graph.partition import Partition
from guiapp.graph.scoring import Scoring
from guiapp.model.phrases import node_called
from guiapp.model.profiles import ties
from guiapp.model.profiles.contrasts import contrast
from guiapp.model.profiles.group import community_profile, group_profile
from guiapp.model.profiles.node import node_profile
from guiapp.model.profiles.picks import picked
from guiapp.model.profiles.sheet import group_sheet, node_sheet, ordinal
from guiapp.model.state import State
from guiapp.runtime.text import percent
from guiapp.runtime.work import finish


def study(source, membership, **scoring):
    state = State(graph=Graph.from_networkx(source), scoring=Scoring(**scoring))
    return state, Partition.of(state.network, np.array([membership(name) for name in state.graph.names]))


def sections(sheet):
    return {each.title: {row.text: row for row in each.rows} for each in sheet.sections}


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("weights", [[1], [0.5, 2, 7], [-3, -1, 1, 2]])
def test_ties_are_those_of_the_edge_list(directed, weights, monkeypatch):
    monkeypatch.setattr(ties, "_SLOTS_AT_A_TIME", 7)
    source, chance = nx.gnm_random_graph(30, 150, seed=1, directed=directed), random.Random(0)
    source.add_edge(0, 0)
    nx.set_edge_attributes(source, {edge: chance.choice(weights) for edge in source.edges}, "weight")
    state, partition = study(source, lambda node: node % 3, directed=directed)
    edges = list(source.edges(data="weight"))
    ends = [(a, b, weight, True) for a, b, weight in edges] + [
        (b, a, weight, False) for a, b, weight in edges
    ]

    def total(owners, others, sign=1, only_sent=False):
        chosen = (w for a, b, w, sent in ends if a in owners and b in others and (sent or not only_sent))
        return sum(max(sign * weight, 0) for weight in chosen)

    groups, everyone = [range(each, 30, 3) for each in range(3)], range(30)
    profile = finish(community_profile(state, partition, 0))
    assert profile.community == 0
    assert profile.inside_share == pytest.approx(total(groups[0], groups[0]) / total(groups[0], everyone))
    for found, others in (
        (profile.leaders[0].members, everyone),
        (profile.brokers, [*groups[1], *groups[2]]),
    ):
        best = sorted(groups[0], key=lambda node: -total([node], others))[:3]
        assert [(each.node, each.weight) for each in found] == [
            (node, total([node], others)) for node in best
        ]
    assert {each.community: (each.weight, each.sent) for each in profile.closest} == {
        each: (total(groups[0], groups[each]), total(groups[0], groups[each], 1, True) if directed else None)
        for each in (1, 2)
    }
    opposed = {each: total(groups[0], groups[each], -1) for each in (1, 2) if min(weights) < 0}
    assert {each.community: each.weight for each in profile.opposed} == opposed

    own = finish(node_profile(state, partition, 0))
    expected = {each: total([0], set(groups[each]) - {0}) for each in range(3)}
    assert {each.community: each.weight for each in own.ties} == {k: v for k, v in expected.items() if v}
    for row in sections(node_sheet(own, Styles(), state.network))["Linked to"].values():
        chosen = finish(picked(row.pick, state, partition, np.array([0])))
        assert set(chosen) == {node for node in groups[row.community] if node and total([0], [node])}

    whole = finish(group_profile(state, partition, np.arange(30)))
    assert whole.inside_share == pytest.approx(
        sum(total(each, each) for each in groups) / total(everyone, everyone)
    )


def test_only_attributes_that_set_a_community_apart_are_telling():
    source = nx.path_graph(80)
    for node, values in source.nodes.items():
        values.update(side="ab"[node >= 30], coin="xy"[node % 2], born=1600 + node, serial=f"n{node}")
    del source.nodes[79]["born"]
    state, partition = study(source, lambda node: node >= 40)
    profile = finish(community_profile(state, partition, 1))
    assert ([each.name for each in profile.telling], profile.untelling) == (["born", "side"], ("coin",))
    shown = sections(group_sheet(profile, Styles(), state.network))
    assert {text: row.figure for text, row in shown["side"].items()} == {"b": "100%", "a": "0%"}
    assert shown["side"]["b"].chart.overall == 50 / 80
    born = shown["born (39 known)"]
    assert {text: row.figure for text, row in born.items()} == {"Median": "1659", "Over 1639": "100%"}
    assert finish(picked(born["Over 1639"].pick, state, partition, partition.members(1))).tolist() == [
        *range(40, 79)
    ]


@pytest.mark.parametrize("size", [5, 20, 100])
def test_values_dealt_at_random_are_seldom_telling(size):
    chance = np.random.default_rng(size)
    for attribute in (
        Categories("kind", chance.integers(6, size=300, dtype=np.int32), tuple("abcdef")),
        Numbers("age", chance.poisson(3, 300).astype(float)),
    ):
        told = [contrast(attribute, chance.choice(300, size, replace=False)).effect > 0 for _ in range(300)]
        assert np.mean(told) < 0.08


def test_ranks_count_the_nodes_that_are_higher():
    source = nx.karate_club_graph()
    state, partition = study(source, lambda node: node % 2, weighted=False)
    finish(NODE_MEASURES["betweenness"].values(partition))
    central = nx.betweenness_centrality(source)
    for node in source:
        ranks = {each.measure: each for each in finish(node_profile(state, partition, node)).ranks}
        assert ranks["degree"].place == 1 + sum(degree > source.degree(node) for _, degree in source.degree)
        assert ranks["betweenness"].place == 1 + sum(
            each > central[node] + 1e-12 for each in central.values()
        )
    shown = sections(node_sheet(finish(node_profile(state, partition, 32)), Styles(), state.network))
    row = shown["Ranks"]["3rd of 34 by degree"]
    assert finish(picked(row.pick, state, partition, np.array([32]))).tolist() == [0, 32, 33]


def test_two_modes_are_ranked_apart():
    source = nx.davis_southern_women_graph()
    state, partition = study(source, lambda name: len(name) % 2)
    profile = finish(community_profile(state, partition, 0))
    modes = [{source.nodes[each.label]["bipartite"] for each in mode.members} for mode in profile.leaders]
    assert modes == [{0}, {1}]
    event = state.graph.index_of("E8")
    assert finish(node_profile(state, partition, event)).ranks[0].among == 14
    one_mode = replace(state, scoring=Scoring(two_mode=False))
    assert finish(node_profile(one_mode, partition, event)).ranks[0].among == 32


@pytest.mark.parametrize(
    ("count", "nodes", "title", "summary"),
    [
        (0, [], "Whole graph", "0 nodes"),
        (6, [0, 3], "Community 1", "2 nodes · no edges"),
        (6, [0, 1, 3, 4], "2 communities", "4 nodes · no edges"),
        (6, [0, 1], "2 nodes", "no edges"),
    ],
)
def test_any_set_of_nodes_has_a_heading(count, nodes, title, summary):
    state = State(graph=Graph.from_networkx(nx.empty_graph(count)))
    partition = Partition.of(state.network, np.arange(count) % 3)
    sheet = group_sheet(
        finish(group_profile(state, partition, np.array(nodes, int))), Styles(), state.network
    )
    assert (sheet.title, sheet.summary) == (title, summary)


def test_wording():
    assert [*map(ordinal, (1, 2, 3, 11, 112, 1021))] == ["1st", "2nd", "3rd", "11th", "112th", "1,021st"]
    assert [*map(percent, (0, 0.004, 0.5, 0.996, 1))] == ["0%", "<1%", "50%", ">99%", "100%"]


def test_only_a_number_or_a_letter_is_called_a_node():
    called = [node_called(label) for label in ("Cy", "李", "Ann", "7", "#12", "-1", "a")]
    assert called == ["Cy", "李", "Ann", "Node 7", "Node #12", "Node -1", "Node a"]
