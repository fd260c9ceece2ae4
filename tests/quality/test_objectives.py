"""What holds under every objective: scores against the plain formulas, and changes against two scores."""

from dataclasses import replace
from unittest.mock import patch

import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from guiapp.detection import recorded_run
from guiapp.detection.best_move import best_move
from guiapp.detection.exact import search
from guiapp.detection.find import find
from guiapp.detection.problem import Problem
from guiapp.detection.registry import BEST, EXACT, LEIDEN, LOUVAIN
from guiapp.graph.graph import Graph
from guiapp.graph.partition import Move, Partition
from guiapp.graph.scoring import Scoring
from guiapp.quality.in_force import objective_for
from guiapp.runtime.work import finish
from tests.detection.problems import all_connected, obeys
from tests.detection.test_exact import no_search
from tests.quality.references import FORMS, PAIRWISE_FORMS, all_partitions, scored_graphs

for_each_form = pytest.mark.parametrize("form", FORMS)
few = settings(max_examples=25)


def close_to(value):
    return pytest.approx(value, abs=1e-8, rel=1e-10)


def draw_labels(data, count, values=(0, 1, 2, 4)):
    return np.array(data.draw(st.lists(st.sampled_from(values), min_size=count, max_size=count)), np.int32)


def draw_problem(data, objective):
    count = objective.network.node_count
    start = draw_labels(data, count) if data.draw(st.booleans()) else None
    pins = draw_labels(data, count, (-1, -1, -1, -1, 0, 3)) if data.draw(st.booleans()) else None
    return Problem(objective, data.draw(st.integers(0, 5)), start, pins)


@for_each_form
@few
@given(st.data())
def test_scores_and_the_change_of_every_move(form, data):
    scored = data.draw(scored_graphs(form))
    objective, count = scored.objective, len(scored.source)
    assert objective.baseline == close_to(scored.score([0] * count))
    assert objective.score_membership(np.arange(count)) == close_to(scored.score(range(count)))
    partition = Partition.of(objective.network, draw_labels(data, count))
    for _ in range(2):
        before = scored.score(partition.membership)
        assert objective.score(partition) == close_to(before)
        assert form == "planted" or objective.shares(partition).sum() == close_to(before)
        move = Move(partition, np.array(sorted(data.draw(st.sets(st.integers(0, count - 1), min_size=1)))))
        changes = objective.changes(move)
        for community, change in enumerate(changes):
            assert before + change == close_to(scored.score(move.to(community).membership))
        partition = move.to(data.draw(st.integers(0, len(changes) - 1)))


@for_each_form
@few
@given(st.data())
def test_a_trace_has_the_score_of_every_position_and_only_improves(form, data):
    scored = data.draw(scored_graphs(form))
    objective = scored.objective
    problem, method = draw_problem(data, objective), data.draw(st.sampled_from([LOUVAIN, LEIDEN]))
    with patch.object(recorded_run, "_SLOTS_OF_A_SMALL_GRAPH", data.draw(st.sampled_from([-1, 1000]))):
        found = finish(find(problem, method))
    trace = found.trace
    for position, score in enumerate(trace.scores):
        assert score == close_to(scored.score(trace.membership_at(position)))
        assert obeys(problem.pins, trace.membership_at(position))
    for level in trace.levels:
        gains = objective.gain(level.moves.gains)
        assert gains.sum() > 0 if level.merges else level.guided or (gains > -1e-9).all()
    assert finish(recorded_run.rescore(trace, objective)).scores == close_to(trace.scores)
    assert not objective.keeps_connected or all_connected(scored.source, found.membership, problem.pins)
    assert problem.coarsest is None or objective.gain(found.score - objective.baseline) > -1e-9


@for_each_form
@few
@given(st.data())
def test_the_suggested_move_is_the_best_of_all(form, data):
    scored = data.draw(scored_graphs(form, most_nodes=8))
    objective, nodes = scored.objective, np.arange(len(scored.source))
    partition = Partition.of(objective.network, draw_labels(data, len(nodes)))
    most = max(objective.gain(objective.changes(Move(partition, nodes[[node]]))).max() for node in nodes)
    found = finish(best_move(partition, objective, nodes, 5))
    assert (0 if found is None else found.gain) == close_to(most)


@for_each_form
@settings(max_examples=10)
@given(st.data())
def test_best_reports_the_score_of_its_partition_and_obeys_the_pins(form, data):
    scored = data.draw(scored_graphs(form))
    problem = draw_problem(data, scored.objective)
    found = finish(find(problem, BEST, effort=0.2))
    assert found.score == close_to(scored.score(found.membership))
    assert obeys(problem.pins, found.membership)


@pytest.mark.parametrize("form", PAIRWISE_FORMS)
@settings(max_examples=15)
@given(st.data())
def test_exact_proves_what_trying_every_partition_finds(form, data):
    scored = data.draw(scored_graphs(form, most_nodes=6))
    problem, reports = draw_problem(data, scored.objective), []
    best = max(scored.score(each) for each in all_partitions(len(scored.source)) if obeys(problem.pins, each))
    with patch.object(search, "memetic_search", no_search):
        found = finish(find(problem, EXACT), reports.append)
    assert found.proved
    assert found.score == pytest.approx(best, abs=1e-6)
    assert all(report.partial().bound > best - 1e-6 for report in reports)


@for_each_form
@few
@given(st.data())
def test_an_objective_survives_renumbering_the_nodes(form, data):
    scored = data.draw(scored_graphs(form))
    objective, count = scored.objective, len(scored.source)
    order, membership = np.array(data.draw(st.permutations(range(count)))), draw_labels(data, count)
    assert objective.among(order).score_membership(membership[order]) == close_to(scored.score(membership))


@pytest.mark.parametrize("form", FORMS[:-1])
@few
@given(st.data())
def test_among_some_nodes_it_is_that_of_their_subgraph_at_the_same_resolution(form, data):
    scored = data.draw(scored_graphs(form))
    objective, count = scored.objective, data.draw(st.integers(2, len(scored.source)))
    part = objective.among(np.arange(count))
    assume(part.why_undefined is None)
    scoring = replace(scored.scoring, resolution=objective.resolution)
    assume(scored.scoring.weighted)
    subgraph, membership = (
        scored._replace(source=scored.source.subgraph(range(count)), scoring=scoring),
        draw_labels(data, count),
    )
    assert part.score_membership(membership) == close_to(subgraph.score(membership))


def test_a_description_length_has_the_same_bits_whatever_was_scored_before():
    source, random = nx.barabasi_albert_graph(200, 2, seed=0), np.random.default_rng(0)

    def objective():
        return objective_for(Graph.from_networkx(source), Scoring(objective="planted"))

    used, membership = objective(), random.integers(8, size=200)
    for _ in range(30):
        membership[random.integers(200, size=3)] = random.integers(12)
        assert used.score_membership(membership) == objective().score_membership(membership)
