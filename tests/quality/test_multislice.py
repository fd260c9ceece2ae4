"""Multislice modularity against its formula, and the engine's gains against differences of scores."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pyarrow as pa
import pytest

from guiapp.detection.best_move import best_move
from guiapp.detection.find import find
from guiapp.detection.problem import Problem
from guiapp.detection.registry import BEST, EXACT, LEIDEN, LOUVAIN
from guiapp.graph.graph import build_graph
from guiapp.graph.partition import Move, Partition
from guiapp.graph.provenance import Slicing
from guiapp.graph.rows import EdgeRows
from guiapp.graph.scoring import Scoring
from guiapp.graph.slicing.copies import one_slice, sliced
from guiapp.quality import multislice_kernel
from guiapp.quality.in_force import objective_for
from guiapp.runtime import kernels
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish

KINDS = ("plain", "unweighted", "directed", "layers", "signed", "two-mode", "uncoupled")


def example(kind, seed=0, nodes=14, rows=90):
    random = np.random.default_rng(seed)
    ends, weights, attributes = random.integers(nodes, size=(rows, 2)), random.uniform(0.5, 3, rows), {}
    if kind == "signed":
        weights *= random.choice([1, 1, -1], rows)
    if kind == "two-mode":
        ends, attributes = ends // 2 * 2 + (0, 1), {"mode": pa.array(np.arange(nodes) % 2)}
    times = {"t": pa.array(random.choice([1, 2, 5, 6], rows))}
    listed = EdgeRows(ends.astype(np.int32), weights, np.ones(rows, bool), "w", times)
    graph = build_graph(list(range(nodes)), listed, node_attributes=attributes)
    coupling = {"uncoupled": 0, "unweighted": None}.get(kind, 0.7)
    scoring = Scoring(1.2, kind != "unweighted", kind == "directed", coupling=coupling)
    return sliced(graph, Slicing("t", layers=kind == "layers")), scoring


def by_formula(graph, scoring, membership):
    slices, omega, above, below = graph.slices, 1 if scoring.coupling is None else scoring.coupling, 0, 0
    for index in range(len(slices)):
        plain = objective_for(one_slice(graph, index), scoring)
        above += plain.network.total * plain.score_membership(membership[slices.copies_in(index)])
        below += plain.network.total
    for one, other in combinations(range(graph.node_count), 2):
        is_next = slices.slice_of_copy[other] == slices.slice_of_copy[one] + 1
        if slices.node_of_copy[one] == slices.node_of_copy[other] and (is_next or slices.slicing.layers):
            above, below = above + omega * (membership[one] == membership[other]), below + omega
    return above / below


@pytest.mark.parametrize("kind", KINDS)
def test_the_score_and_a_drag_follow_the_formula(kind):
    graph, scoring = example(kind)
    objective, random = objective_for(graph, scoring), np.random.default_rng(1)
    partition = Partition.of(objective.network, random.integers(4, size=graph.node_count))
    score = objective.score(partition)
    assert score == pytest.approx(by_formula(graph, scoring, partition.membership), abs=1e-12)
    for copies in (np.array([3]), graph.slices.with_twins(np.array([3])), np.arange(5, 30, 3)):
        move = Move(partition, copies)
        expected = [objective.score(move.to(each)) - score for each in range(5)]
        assert objective.changes(move) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("method", [LOUVAIN, LEIDEN], ids=lambda each: each.name)
@pytest.mark.parametrize("kind", KINDS)
def test_every_move_of_a_run_gains_what_it_says(kind, method):
    objective = objective_for(*example(kind, nodes=40, rows=260))
    trace = finish(find(Problem(objective), method)).trace
    scores = [objective.score_membership(trace.membership_at(at)) for at in range(len(trace) + 1)]
    assert trace.scores == pytest.approx(scores, abs=1e-12)
    assert np.diff(scores).min() > -1e-12
    assert scores[-1] > scores[0]


def test_the_interpreter_gives_the_same_bits(interpret):
    problem = Problem(objective_for(*example("directed")))
    kernels.modules[multislice_kernel.__name__].load()
    compiled = finish(find(problem, LEIDEN)).trace.scores
    interpret()
    assert finish(find(problem, LEIDEN)).trace.scores.tolist() == compiled.tolist()


def test_the_best_move_counts_couplings():
    objective = objective_for(*example("plain"))
    count = objective.network.node_count
    partition = Partition.of(objective.network, np.arange(count) % 3)
    most = max(objective.changes(Move(partition, np.array([each]))).max() for each in range(count))
    assert finish(best_move(partition, objective, np.arange(count), 3)).gain == pytest.approx(most)


def test_the_usual_coupling_is_the_mean_weight_and_no_edge():
    graph, scoring = example("plain")
    objective = objective_for(graph, replace(scoring, coupling=None))
    assert objective.coupling == pytest.approx(graph.weights.mean())
    assert len(objective.network.edges) == graph.edge_count < len(objective.searched_network.edges)


@pytest.mark.parametrize("method", [LOUVAIN, LEIDEN, BEST], ids=lambda each: each.name)
def test_uncoupled_slices_are_matched_and_pins_obeyed(method):
    triangles = np.tile([[0, 1], [1, 2], [0, 2], [3, 4], [4, 5], [3, 5]], (3, 1)).astype(np.int32)
    rows = EdgeRows(triangles, np.ones(18), np.zeros(18, bool), None, {"t": pa.array(np.arange(18) // 6)})
    objective = objective_for(sliced(build_graph(list(range(6)), rows), Slicing("t")), Scoring(coupling=0))
    found = finish(find(Problem(objective), method, effort=0.1))
    assert found.membership.reshape(3, 6).tolist() == [found.membership[:6].tolist()] * 3
    assert (set(found.membership), found.score) == ({0, 1}, pytest.approx(0.5))
    pins = np.full(18, -1, np.int32)
    pins[[0, 6]] = 0, 1
    pinned = finish(find(Problem(objective, pins=pins), method, effort=0.1)).membership
    assert pinned[0] != pinned[6]
    assert pinned[3] == pinned[9]


def test_exact_is_refused():
    with pytest.raises(CoterieError, match="across slices"):
        finish(find(Problem(objective_for(*example("plain"))), EXACT))
