import random

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from guiapp.communities import moving, units
from guiapp.communities.louvain import rescore
from guiapp.communities.methods import find
from guiapp.communities.problem import Problem
from guiapp.graph.graph import Graph
from guiapp.graph.network import Network, Scoring
from guiapp.graph.partition import Move, Partition
from guiapp.runtime.errors import UndefinedModularity
from guiapp.runtime.work import finish
from tests.strategies import SCORINGS, multigraphs, reference_q

DEFAULTS = Scoring()


def run(source, scoring=DEFAULTS, seed=0):
    graph = source if isinstance(source, Graph) else Graph.from_networkx(source)
    return finish(find(Problem(Network.of(graph, scoring), scoring.resolution, seed))).trace


def result(trace):
    return trace.membership_at(len(trace))


def all_connected(source, membership):
    communities = nx.utils.groups(dict(enumerate(membership.tolist()))).values()
    return all(nx.is_connected(nx.Graph(source.subgraph(members))) for members in communities)


@given(multigraphs(), SCORINGS, st.integers(0, 5))
def test_every_position_has_the_q_of_its_membership(source, scoring, seed):
    trace = run(source, scoring, seed)
    for position, q in enumerate(trace.modularities):
        assert q == pytest.approx(reference_q(source, trace.membership_at(position), scoring), abs=1e-9)
    assert (np.diff(trace.modularities) > -1e-12).all()
    assert all_connected(source, result(trace))


@given(multigraphs(), SCORINGS)
def test_each_step_describes_its_move(source, scoring):
    trace = run(source, scoring)
    for position in range(1, len(trace) + 1):
        step, membership = trace.step(position), trace.membership_at(position - 1)
        assert set(membership[step.nodes]) == {step.source}
        move = Move(Partition.of(trace.network, membership), step.nodes, step.target + 1)
        changes = move.changes(scoring.resolution)
        assert step.gain == pytest.approx(changes[step.target], abs=1e-9)
        if not step.splits:
            assert step.gain >= changes[move.links > 0].max(initial=0) - 1e-8
        assert move.to(step.target).membership.tolist() == trace.membership_at(position).tolist()


@given(multigraphs(), SCORINGS, SCORINGS)
def test_a_run_can_be_priced_under_other_settings(source, scoring, other):
    graph = Graph.from_networkx(source)
    trace = finish(rescore(run(graph, scoring), Network.of(graph, other)))
    for position, (inside, expected) in enumerate(zip(*trace.terms, strict=True)):
        q = reference_q(source, trace.membership_at(position), other)
        assert inside - other.resolution * expected == pytest.approx(q, abs=1e-9)


def test_disconnected_communities_are_split_in_a_step_of_their_own():
    source = nx.scale_free_graph(1000, seed=1)
    graph = Graph.from_networkx(source)
    traces = [run(graph, seed=seed) for seed in range(30)]
    split = [trace for trace in traces if trace.levels[-1].splits]
    assert split
    for trace in split[:2]:
        assert not all_connected(source, trace.membership_at(int(trace.level_bounds[-2])))
        assert all_connected(source, result(trace))
        assert trace.modularities[-1] > trace.modularities[trace.level_bounds[-2]]
        assert trace.modularities[-1] == pytest.approx(reference_q(source, result(trace), DEFAULTS), abs=1e-9)


def test_the_order_and_orientation_of_rows_do_not_matter():
    edges = [(f"n{a}", f"n{b}") for a, b in nx.gnm_random_graph(300, 900, seed=1).edges]
    shuffled = [(b, a) for a, b in random.Random(2).sample(edges, len(edges))]
    assert result(run(Graph.from_edges(edges))).tolist() == result(run(Graph.from_edges(shuffled))).tolist()


def test_threads_and_batch_sizes_do_not_matter(monkeypatch, interpret):
    source = nx.les_miserables_graph()
    expected = run(source)
    interpret()
    monkeypatch.setattr(units, "_SLOTS_WORTH_A_THREAD", 10)
    monkeypatch.setattr(units, "core_count", lambda: 5)
    monkeypatch.setattr(moving, "_SLOTS_PER_CALL", 30)
    found = run(source)
    assert found.modularities.tobytes() == expected.modularities.tobytes()
    assert result(found).tolist() == result(expected).tolist()


def test_quality_is_level_with_networkx():
    source = nx.powerlaw_cluster_graph(4000, 4, 0.4, seed=1)
    theirs = nx.community.modularity(source, nx.community.louvain_communities(source, seed=0))
    assert np.mean([run(source, seed=seed).modularities[-1] for seed in range(3)]) > theirs - 0.01


@pytest.mark.parametrize(("weighted", "optimum"), [(False, 0.419790), (True, 0.444904)])
def test_some_seed_reaches_the_karate_clubs_optimum(weighted, optimum):
    club = Graph.from_networkx(nx.karate_club_graph())
    best = max(run(club, Scoring(weighted=weighted), seed).modularities[-1] for seed in range(40))
    assert best == pytest.approx(optimum, abs=1e-6)


def test_communities_are_numbered_by_size():
    sizes = np.bincount(result(run(nx.les_miserables_graph()))).tolist()
    assert sizes == sorted(sizes, reverse=True)


def test_the_stream_is_the_start_of_the_final_trace():
    reports = []
    problem = Problem(Network.of(Graph.from_networkx(nx.les_miserables_graph()), DEFAULTS))
    trace = finish(find(problem), reports.append).trace
    assert len(reports) > 3
    for report in reports:
        so_far = report.partial().trace.modularities
        assert so_far.tolist() == trace.modularities[: len(so_far)].tolist()


def test_a_graph_without_edges_is_refused():
    with pytest.raises(UndefinedModularity, match="no edges"):
        run(nx.empty_graph(3))
