"""Where nodes are numbers, a community goes by its colour and a member, and both are true."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from guiapp.detection.registry import LEIDEN
from guiapp.drawing.colour_words import colour_word
from guiapp.drawing.palette import PALETTES, TAIL_GREY, palette
from guiapp.graph.graph import Graph
from guiapp.graph.partition import Partition
from guiapp.model.beats import Beat
from guiapp.model.narration import narrate
from guiapp.model.operations.detect import detect
from guiapp.model.operations.edit import with_edit
from guiapp.model.profiles.group import community_profile
from guiapp.model.state import State
from guiapp.model.timeline import Event
from guiapp.runtime.work import finish


def run_on(source):
    return finish(detect(State(graph=Graph.from_networkx(source), seed=0), LEIDEN))


def test_colours_have_their_everyday_words():
    words = ["Blue", "Orange", "Green", "Pink", "Light blue", "Dark orange"]
    assert [colour_word(each) for each in palette()[:6].tolist()] == words
    plain = {
        0: "Black",
        0xFFFFFF: "White",
        0xFF0000: "Red",
        0xFFFF00: "Yellow",
        0x8B4513: "Brown",
        0x800080: "Purple",
    }
    assert {each: colour_word(each) for each in plain} == plain
    assert colour_word(TAIL_GREY) == "Grey"


@pytest.mark.parametrize("name", PALETTES)
def test_through_a_run_the_colour_stays_and_the_member_stays_until_it_leaves(name):
    state = run_on(nx.karate_club_graph())
    state = replace(state, appearance=replace(state.appearance, palette=name))
    history, before = state.history, {}
    for position in range(history.end):
        membership, styles, now = history.membership_at(position), state.styles_at(position), {}
        is_visit = history.moment_at(position)[1].event in (Event.MOVE, Event.STAY)
        for community in set(membership.tolist()):
            word, member = styles.name(community).removesuffix(")").split(" (node ")
            now[community] = int(member)
            assert word == colour_word(state.styles.colour(community))
            assert membership[int(member)] == community
            if is_visit and community in before and membership[before[community]] == community:
                assert before[community] == int(member)
        before = now


def test_the_word_follows_recolouring_even_in_an_earlier_edit():
    state = run_on(nx.karate_club_graph())
    assert state.styles.name(0) == "Blue (node 33)"
    moved = state.history.result.copy()
    moved[4] = 0
    result = Partition.of(state.network, moved)
    state = with_edit(state, state.history.end, np.array([4]), result, "Move node 4 to Blue (node 33)")
    state = state.with_styles(state.styles.recoloured(0, 0xFF0000))
    assert state.styles.name(0) == "Red (node 33)"
    assert narrate(state, Beat(state.history.end), None).sentence == "Move node 4 to Red (node 33)."


def test_the_tail_is_grey_until_it_is_looked_at():
    styles = run_on(nx.disjoint_union_all([*[nx.complete_graph(60)] * 4, *[nx.path_graph(2)] * 30])).styles
    assert styles.name(30).startswith("Grey (node ")
    assert styles.in_colour(np.array([30])).name(30).startswith(colour_word(styles.own_colour(30)))


def test_no_colour_is_named_while_nodes_are_coloured_by_something_else():
    state = run_on(nx.karate_club_graph())
    state = replace(state, appearance=replace(state.appearance, colour_by="degree"))
    assert state.styles.name(0) == "Node 33’s group"


@pytest.mark.parametrize("weights", [(1, 2), (1, 9), (-6, 9)])
@pytest.mark.parametrize("directed", [False, True])
def test_a_community_goes_by_the_member_that_leads_its_profile(weights, directed):
    source, dice = nx.gnp_random_graph(40, 0.15, seed=1, directed=directed), np.random.default_rng(0)
    nx.set_edge_attributes(source, {edge: int(dice.integers(*weights)) for edge in source.edges}, "weight")
    state = run_on(source)
    partition = Partition.of(state.network, state.history.result)
    for community in partition.communities.tolist():
        (leaders,) = finish(community_profile(state, partition, community, most=40)).leaders
        first = [each.label for each in leaders.members if each.weight == leaders.members[0].weight]
        assert state.styles.name(community).removesuffix(")").split(" (node ")[1] in first
