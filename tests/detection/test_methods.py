"""What holds for every method."""

import random
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

from guiapp.detection.find import find, find_on_one_thread
from guiapp.detection.problem import Problem
from guiapp.detection.registry import LEIDEN, METHODS
from guiapp.detection.sizes.subdivision import subdivide_community
from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.scoring import Scoring
from guiapp.quality import modularity_kernel
from guiapp.quality.modularity import Modularity
from guiapp.runtime.errors import CoterieError, UndefinedModularity
from guiapp.runtime.thread_policy import thread_policy
from guiapp.runtime.work import finish
from tests.detection.problems import all_connected, cases, network_of, obeys

every_method = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
_STEERED = {name: method for name, method in METHODS.items() if method.obeys_pins}
every_method_that_obeys_pins = pytest.mark.parametrize("method", _STEERED.values(), ids=_STEERED)


def quickly(problem, method, report=None):
    return finish(find(problem, method, effort=0.2), report)


def outcome(found):
    curve = None if found.trace is None else found.trace.scores.tobytes()
    return found.membership.tolist(), found.score, curve


@every_method_that_obeys_pins
@given(cases())
def test_results_are_scored_truly_obey_the_pins_and_are_connected(method, case):
    problem, reports = case.problem, []
    found = quickly(problem, method, reports.append)
    for each in [found, *(report.partial() for report in reports[:3])]:
        assert each.score == pytest.approx(case.q(each.membership), abs=1e-9)
        assert each.score <= found.score + 1e-9
        assert obeys(problem.pins, each.membership)
    assert all_connected(case.source, found.membership, problem.pins)
    if problem.start is None:
        sizes = np.bincount(found.membership).tolist()
        assert sizes == sorted(sizes, reverse=True)
    else:
        assert not (set(found.membership) - set(problem.start)) & problem.reserved
        if obeys(problem.pins, problem.start):
            assert found.score >= case.q(problem.start) - 1e-9


@every_method_that_obeys_pins
def test_pins_part_friends_and_join_strangers(method):
    pins = np.full(34, -1, np.int32)
    pins[[0, 33]], pins[1] = 4, 2
    membership = quickly(
        Problem(Modularity(network_of(nx.karate_club_graph()), 1.0), pins=pins), method
    ).membership
    assert membership[0] == membership[33] != membership[1]


@every_method_that_obeys_pins
def test_an_optimal_start_is_returned_as_it_was(method):
    start = np.array([7] * 5 + [3] * 5, np.int32)
    found = quickly(Problem(Modularity(network_of(nx.barbell_graph(5, 0)), 1.0), start=start), method)
    assert found.membership.tolist() == start.tolist()


@pytest.mark.parametrize("steering", ["pins", "start"])
def test_a_method_that_would_ignore_pins_or_a_start_is_refused_them(steering):
    problem = Problem(Modularity(network_of(nx.path_graph(3)), 1.0), **{steering: np.zeros(3, np.int32)})
    with pytest.raises(CoterieError, match=LEIDEN.label):
        quickly(problem, replace(LEIDEN, obeys_pins=False))


@every_method
def test_the_order_and_orientation_of_rows_do_not_matter(method):
    edges = [(f"n{a}", f"n{b}") for a, b in nx.gnm_random_graph(40, 60, seed=1).edges]
    shuffled = [(b, a) for a, b in random.Random(2).sample(edges, len(edges))]
    first, second = (
        Problem(Modularity(ScoredNetwork.of(Graph.from_edges(rows), Scoring()), 1.0))
        for rows in (edges, shuffled)
    )
    assert outcome(quickly(first, method)) == outcome(quickly(second, method))


@every_method
def test_threads_batch_sizes_and_compiling_do_not_matter(method, monkeypatch, interpret):
    source = nx.DiGraph(nx.gnm_random_graph(30, 70, seed=1, directed=True))
    nx.set_edge_attributes(source, {edge: 0.1 + sum(edge) / 7 for edge in source.edges}, "weight")
    problems = [
        Problem(Modularity(network_of(source), 1.0)),
        Problem(
            Modularity(network_of(source, Scoring(directed=True)), 1.3),
            start=np.arange(30, dtype=np.int32) % 2 if method.obeys_pins else None,
        ),
    ]
    expected = [outcome(quickly(problem, method)) for problem in problems]
    interpret()
    monkeypatch.setattr(thread_policy, "cores", 5)
    monkeypatch.setattr(thread_policy, "level_slots", 10)
    monkeypatch.setattr(thread_policy, "search_slots", 0)
    monkeypatch.setattr(thread_policy, "turn_seconds", 0.001)
    monkeypatch.setattr(modularity_kernel, "_SLOTS_PER_CALL", 30)
    assert [outcome(quickly(problem, method)) for problem in problems] == expected

    monkeypatch.setattr("guiapp.runtime.work._pool", None)
    assert outcome(finish(find_on_one_thread(problems[0], method, effort=0.2))) == expected[0]


@every_method
def test_a_graph_without_edges_is_refused(method):
    with pytest.raises(UndefinedModularity, match="no edges"):
        quickly(Problem(Modularity(network_of(nx.empty_graph(3)), 1.0)), method)


@pytest.mark.parametrize(
    ("changes", "options", "word"),
    [
        ({"seed": -1}, {}, "seed"),
        ({"start": np.zeros(2, np.int32)}, {}, "starting partition"),
        ({"start": np.full(3, -1, np.int32)}, {}, "starting partition"),
        ({"pins": np.zeros(4, np.int32)}, {}, "pins"),
        ({}, {"effort": 0}, "effort"),
        ({}, {"effort": 1e9}, "effort"),
        ({}, {"time_limit": -1}, "time limit"),
    ],
)
def test_bad_settings_are_refused(changes, options, word):
    with pytest.raises(CoterieError, match=word):
        finish(find(replace(Problem(Modularity(network_of(nx.path_graph(3)), 1.0)), **changes), **options))


def test_splitting_finds_the_cliques_that_the_whole_graph_hides():
    source = nx.disjoint_union(nx.barbell_graph(5, 0), nx.complete_graph(40))
    source.add_edge(4, 10)
    network = network_of(source)
    assert len(set(finish(find(Problem(Modularity(network, 1.0)))).membership[:10])) == 1
    members = np.array([9, 0, 8, 1, 7, 2, 6, 3, 5])
    assert finish(subdivide_community(Modularity(network, 1.0), members, 0)).tolist() == [
        0,
        1,
        0,
        1,
        0,
        1,
        0,
        1,
        0,
    ]

    pins = np.full(50, -1, np.int32)
    pins[[0, 9]] = 0
    parts = finish(subdivide_community(Modularity(network, 1.0), members, 0, pins))
    assert parts[0] == parts[1]
    assert parts.max() > 0


@pytest.mark.parametrize("directed", [False, True])
def test_splitting_is_leiden_on_the_subgraph(directed):
    source, scoring = nx.gnm_random_graph(120, 700, seed=1, directed=True), Scoring(directed=directed)
    alone = quickly(Problem(Modularity(network_of(source.subgraph(range(70)).copy(), scoring), 1.0)), LEIDEN)
    parts = finish(subdivide_community(Modularity(network_of(source, scoring), 1.0), np.arange(70), 0))
    assert parts.tolist() == alone.membership.tolist()


def test_members_without_edges_between_them_part_unless_pinned():
    network, pins = network_of(nx.star_graph(4)), np.array([-1, -1, 5, 5, -1], np.int32)
    assert finish(subdivide_community(Modularity(network, 1.0), np.array([1, 2, 3]), 0, pins)).tolist() == [
        1,
        0,
        0,
    ]
    assert finish(subdivide_community(Modularity(network, 1.0), np.array([4]), 0)).tolist() == [0]
