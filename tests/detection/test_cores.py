"""A seed gives the same trace, bit for bit, on any number of cores."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guiapp.detection import recorded_run
from guiapp.detection.find import find
from guiapp.detection.problem import Problem
from guiapp.detection.registry import LEIDEN, LOUVAIN
from guiapp.graph.graph import Graph
from guiapp.graph.scoring import Scoring
from guiapp.quality import visiting
from guiapp.quality.in_force import objective_for
from guiapp.quality.registry import OBJECTIVES
from guiapp.runtime.thread_policy import thread_policy
from guiapp.runtime.work import finish
from tests.benchmarks import generated
from tests.quality import test_multislice
from tests.quality.references import FORMS, scored_graphs
from tests.quality.test_objectives import draw_problem

both_methods = pytest.mark.parametrize("method", [LOUVAIN, LEIDEN], ids=lambda each: each.name)


def record_of(problem, method):
    found = finish(find(problem, method))
    arrays = [found.membership]
    for level in found.trace.levels:
        arrays += [level.aggregate_of_node, level.start, level.numbers, *level.moves]
    return [each.tobytes() for each in arrays], found.trace.pass_bounds.tolist()


def assert_same_on_any_cores(problem, method):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(thread_policy, "level_slots", 10**9)
        unshared = record_of(problem, method)
        patch.setattr(thread_policy, "level_slots", 1)
        for cores in (1, 2, 3, 8):
            patch.setattr(thread_policy, "cores", cores)
            assert record_of(problem, method) == unshared


def with_pins(objective, random):
    pins = np.full(objective.searched_network.node_count, -1, np.int32)
    pins[random.choice(len(pins), 6, replace=False)] = [0, 0, 0, 1, 1, 2]
    return Problem(objective, seed=3, pins=pins)


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=10)
@given(st.data())
def test_on_awkward_small_graphs_with_pins_and_starts(form, data):
    assert_same_on_any_cores(draw_problem(data, data.draw(scored_graphs(form)).objective), LEIDEN)


@both_methods
@pytest.mark.parametrize("name", [*OBJECTIVES, "directed", "signed"])
def test_on_a_graph_whose_later_passes_visit_only_some_nodes(name, method):
    random = np.random.default_rng(0)
    pairs, weights = generated.weighted(random, 12_000)
    if name == "signed":
        weights *= random.choice([1, 1, 1, -1], len(weights))
    graph = Graph.from_edges(generated.shuffled(random, pairs), weights, directed=name == "directed")
    scoring = Scoring(objective=name) if name in OBJECTIVES else Scoring(directed=name == "directed")
    objective = objective_for(graph, scoring)
    assert len(objective.network.adjacency.neighbours) > recorded_run._SLOTS_OF_A_SMALL_GRAPH
    assert_same_on_any_cores(with_pins(objective, random), method)


@both_methods
def test_on_slices(method):
    objective = objective_for(*test_multislice.example("plain", nodes=60, rows=600))
    assert_same_on_any_cores(with_pins(objective, np.random.default_rng(0)), method)


@pytest.mark.parametrize("name", ["modularity", "map"])
def test_fetching_ahead_reads_nothing_out_of_bounds(name, interpret, monkeypatch):
    """The interpreter checks indices, as machine code does not. The last nodes have no edge."""
    pairs, weights = generated.weighted(np.random.default_rng(1), 300)
    loops = np.repeat(np.arange(50, 60), 2).reshape(-1, 2)
    graph = Graph.from_edges(np.vstack([pairs, loops]), np.append(weights, np.ones(len(loops))))
    problem = Problem(objective_for(graph, Scoring(objective=name)))
    expected = record_of(problem, LEIDEN)
    interpret()
    monkeypatch.setattr(visiting, "_SLOTS_THAT_STAY_IN_CACHE", 0)
    assert record_of(problem, LEIDEN) == expected
