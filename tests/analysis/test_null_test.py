from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from guiapp.analysis import limits
from guiapp.analysis.null_test import NullTest, null_test
from guiapp.detection.find import find
from guiapp.detection.problem import Problem
from guiapp.detection.registry import BEST, EXACT, LOUVAIN
from guiapp.formats.read import read_graph
from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.scoring import Scoring
from guiapp.quality.in_force import modularity_for, objective_for
from guiapp.quality.modularity import Modularity
from guiapp.runtime.errors import CoterieError, UndefinedModularity
from guiapp.runtime.thread_policy import thread_policy
from guiapp.runtime.work import finish
from tests.analysis.chance_graphs import PLANTED, RANDOM

KARATE = Graph.from_networkx(nx.karate_club_graph(), weight=None)
DEFAULTS = Scoring()


def run(source, scoring=DEFAULTS, **options):
    graph = source if isinstance(source, Graph) else Graph.from_networkx(source)
    return finish(null_test(graph, scoring, **options))


@pytest.mark.parametrize("kind", ["plain", "weighted", "directed"])
def test_random_graphs_seldom_pass(kind, monkeypatch):
    monkeypatch.setattr(thread_policy, "cores", 1)  # graphs this small only fight over the GIL
    p_values = []
    for seed in range(200):
        source = nx.gnm_random_graph(30, 70, seed, directed=kind == "directed")
        weights = np.random.default_rng(seed).lognormal(size=70) if kind == "weighted" else None
        graph = Graph.from_edges(list(source.edges), weights, directed=kind == "directed")
        p_values.append(run(graph, Scoring(directed=kind == "directed"), seed=seed, samples=19).p_value)
    assert np.mean(np.array(p_values) <= 0.05) <= 0.10
    assert np.mean(p_values) == pytest.approx(0.525, abs=0.07)


def runs_on(family, count):
    return [run(*family(np.random.default_rng(seed)), seed=seed, samples=19) for seed in range(count)]


@pytest.mark.parametrize(
    "name", ["counts", "by-degree", "complete", "counts-from-one", "two-mode", "tree", "signed"]
)
def test_weights_and_sides_neither_raise_alarms_nor_blind_the_test(name):
    p_values = np.array([test.p_value for test in runs_on(RANDOM[name], 20)])
    assert np.count_nonzero(p_values <= 0.05) <= 3
    assert p_values.mean() == pytest.approx(0.525, abs=0.2)


@pytest.mark.parametrize("name", ["three-blocs", "heavier-in-groups", "two-mode-groups", "two-camps"])
def test_planted_groups_pass(name):
    assert sum(test.significant for test in runs_on(PLANTED[name], 10)) >= 8


def test_noise_weighted_by_degree_fails_and_three_blocs_pass():
    noise, blocs = (
        run(finish(read_graph(Path(__file__).parent / "graphs" / name)))
        for name in ("noise-weighted-by-degree.csv", "three-blocs.csv")
    )
    assert noise.p_value > 0.1
    assert (blocs.p_value, blocs.headline) == (0.01, "More modular than chance")


def test_evidence_from_the_weights_alone_is_not_credited_to_q():
    values = np.linspace(0.4, 0.5, 19)
    test = NullTest(
        0.45,
        values,
        LOUVAIN.name,
        moved=1,
        weight_patterns=np.append(0.9, values),
        unweighted_modularities=np.zeros(20),
    )
    assert (test.p_value, test.headline) == (0.05, "More grouped than chance, though not by Q")
    assert "reached by 10 of 19" in test.verdict


def test_the_null_model_is_named_by_what_it_keeps():
    women = nx.davis_southern_women_graph()
    assert run(women, samples=1).null_model == "the same degrees and two sides"
    looped = Graph.from_edges([(0, 1), (1, 2), (2, 0), (0, 0)], [1, 2, 3, 4], directed=True)
    assert run(looped, Scoring(directed=True), samples=1).null_model == (
        "the same in- and out-degrees, self-loops, set of weights "
        "and tendency of each node to heavy or light edges"
    )


def test_the_karate_club_passes_with_the_q_of_an_ordinary_run():
    test = run(KARATE, seed=3)
    assert (
        test.modularity
        == finish(find(Problem(Modularity(ScoredNetwork.of(KARATE, DEFAULTS), 1.0), seed=3))).score
    )
    assert (test.samples, test.p_value) == (99, 0.01)
    assert (test.null_mean, test.null_std) == pytest.approx((0.30, 0.02), abs=0.01)
    assert test.verdict.startswith(
        "More modular than chance. This tests a fresh run of Louvain, not the partition on show. "
        f"That run’s Q of {test.modularity:.4f} was reached by none of 99 random graphs "
        "with the same degrees."
    )


def test_football_passes(shared_graphs):
    assert run(finish(read_graph(shared_graphs / "published/gml/football.gml"))).p_value == 0.01


def test_a_sparse_random_graph_fails_despite_its_high_q():
    test = run(nx.gnm_random_graph(40, 41, seed=1))
    assert test.modularity > 0.55
    assert test.headline == "No more modular than chance"


def test_self_loops_do_not_make_a_random_graph_pass():
    source = nx.gnm_random_graph(40, 90, seed=1)
    nx.set_edge_attributes(source, 1, "weight")
    source.add_edges_from((node, node, {"weight": 5}) for node in range(40))
    assert run(source).p_value > 0.2


def test_a_seed_repeats_on_any_number_of_threads_and_fills_in_order(monkeypatch):
    monkeypatch.setattr(thread_policy, "turn_seconds", 0.002)
    results, reports = [], []
    for cores in (1, 3):
        monkeypatch.setattr(thread_policy, "cores", cores)
        results.append(finish(null_test(KARATE, DEFAULTS, samples=30), reports.append).null_values.tolist())
    assert results[0] == results[1] != run(KARATE, seed=1, samples=30).null_values.tolist()
    partials = [report.partial().null_values.tolist() for report in reports if report.partial]
    assert len({len(values) for values in partials}) > 2
    assert all(values == results[0][: len(values)] for values in partials)


def test_a_graph_too_large_to_optimise_on_every_core_gives_the_same_result(monkeypatch):
    graph = Graph.from_networkx(nx.les_miserables_graph())
    usual = finish(null_test(graph, DEFAULTS, samples=6))
    monkeypatch.setattr(thread_policy, "cores", 8)
    monkeypatch.setattr(limits, "_MOST_EDGES_IN_RUNS", 1)
    by_turns = finish(null_test(graph, DEFAULTS, samples=6))
    assert by_turns.null_values.tolist() == usual.null_values.tolist()
    assert by_turns.weight_patterns.tolist() == usual.weight_patterns.tolist()


@pytest.mark.parametrize(
    "source", [nx.complete_graph(6), nx.star_graph(9), nx.path_graph(2), nx.Graph([(0, 0)])]
)
def test_a_graph_that_cannot_be_rewired_says_so(source):
    test = run(source, samples=19)
    assert (test.p_value, test.headline) == (1, "Nothing to compare with")


def test_a_complete_graph_is_tested_by_its_weights():
    source = nx.complete_graph(12)
    nx.set_edge_attributes(source, {(a, b): 9 if a // 6 == b // 6 else 1 for a, b in source.edges}, "weight")
    test = run(source)
    assert test.significant
    assert "only the weights were dealt afresh" in test.verdict


def test_returned_arcs_earn_a_warning():
    source = nx.gnm_random_graph(60, 150, seed=1).to_directed()
    assert "100% of the arcs are returned" in run(source, Scoring(directed=True), samples=19).verdict


def test_too_few_samples_are_not_taken_for_a_failure():
    assert run(KARATE, samples=10).headline == "Too few rewirings to tell"


def test_a_tie_within_rounding_counts_as_reached():
    assert NullTest(0.1 + 0.2, np.array([0.3, 0.29, 0.2]), LOUVAIN.name, moved=1).p_value == 0.5


def test_best_stands_in_for_exact():
    test = run(KARATE, method=EXACT, samples=2, effort=0.1)
    assert test.method == BEST.name
    assert "Best was used" in test.verdict


def test_bad_input_is_refused():
    with pytest.raises(UndefinedModularity, match="no edges"):
        run(nx.empty_graph(3))
    with pytest.raises(CoterieError, match="from 1 to"):
        run(KARATE, samples=0)
    with pytest.raises(CoterieError, match="seed"):
        run(KARATE, seed=-1)


@pytest.mark.parametrize("name", ["cpm", "map", "planted"])
def test_other_objectives_tell_groups_from_noise(name):
    scoring = Scoring(objective=name)
    graph = Graph.from_networkx(nx.planted_partition_graph(4, 15, 0.7, 0.03, seed=1))
    test, found = run(graph, scoring, samples=19), finish(find(Problem(objective_for(graph, scoring))))
    assert (test.p_value, test.objective, test.score) == (0.05, name, found.score)
    assert test.modularity == modularity_for(graph, scoring).score_membership(found.membership)
    assert objective_for(graph, scoring).kind.label in test.verdict
    assert not run(nx.gnm_random_graph(60, 300, seed=1), scoring, samples=19).significant


def test_lengths_are_compared_by_what_they_save():
    # The weights change the length of one community, which is the best partition of every rewiring.
    ends = np.column_stack(np.triu_indices(20, 1))
    graph = Graph.from_edges(ends, np.random.default_rng(0).uniform(1, 2, len(ends)))
    test = run(graph, Scoring(objective="map"), samples=9)
    assert test.null_values == pytest.approx(test.score, abs=1e-12)
    assert test.p_value == 1


def test_a_signed_graph_says_that_it_keeps_both_kinds_of_degree():
    test = run(*PLANTED["two-camps"](np.random.default_rng(0)), samples=1)
    assert test.null_model.startswith("the same positive and negative degrees")


def test_correlations_earn_a_warning():
    ends = np.column_stack(np.triu_indices(30, 1))
    correlations = np.corrcoef(np.random.default_rng(0).normal(size=(30, 10)))[tuple(ends.T)]
    assert "If the weights are correlations" in run(Graph.from_edges(ends, correlations), samples=19).verdict
