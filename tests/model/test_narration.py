"""A run is told as questions, answers and summaries, and its sums come out as printed."""

import re
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

from guiapp.detection.registry import LEIDEN, LOUVAIN
from guiapp.graph.graph import Graph
from guiapp.graph.scoring import Scoring
from guiapp.model.beats import STEP_UNITS, Beat, BeatOrder, Phase
from guiapp.model.operations.detect import detect
from guiapp.model.state import State
from guiapp.runtime.work import finish
from tests.model.telling import told

NUMBER = r"[−+]?\d[\d,]*(?:\.\d+)?(?:e[-−+]\d+)?"


def run_on(graph, scoring=None, method=LOUVAIN):
    return finish(detect(State(graph=graph, scoring=scoring or Scoring(), seed=0), method))


def random_graph(*, directed=False, low=None, high=None):
    source, random = nx.gnm_random_graph(18, 40, seed=1, directed=directed), np.random.default_rng(0)
    for edge in source.edges if low is not None else ():
        source.edges[edge]["weight"] = random.uniform(low, high)
    return Graph.from_networkx(source)


def calculated(text):
    return eval(text.translate(str.maketrans("−×[]", "-*()", ",")))


def check_comes_out(expression, result):
    digits, _, exponent = result.partition("e")
    unit = 10.0 ** (
        int(calculated(exponent.replace("0", "", exponent[1:2] == "0") or "0"))
        - len(digits.partition(".")[2])
    )
    assert abs(calculated(expression) - calculated(result)) <= 0.500001 * unit, f"{expression} = {result}"


KARATE = Graph.from_networkx(nx.Graph(nx.karate_club_graph().edges))


@pytest.mark.parametrize(
    ("graph", "scoring"),
    [
        (KARATE, Scoring()),
        (random_graph(), Scoring(1.37)),
        (random_graph(low=0.01, high=3), Scoring(0.5)),
        (random_graph(low=1e-5, high=1e-4), Scoring()),
        (random_graph(low=1e5, high=1e7), Scoring()),
        (random_graph(directed=True, low=1, high=5), Scoring(2, directed=True)),
        (random_graph(low=-1, high=3), Scoring(1.5)),
        (random_graph(), Scoring(objective="cpm")),
        (random_graph(), Scoring(objective="map")),
        (random_graph(), Scoring(objective="planted")),
    ],
)
def test_every_sum_comes_out_as_printed_and_is_the_true_change(graph, scoring):
    state = run_on(graph, scoring, LEIDEN)
    score, history, moves = state.objective.score_membership, state.history, 0
    for beat, visit, narration in told(state, "visit"):
        if beat.phase is Phase.QUESTION or not narration.working:
            continue
        _, expression, result = narration.working.removesuffix(state.objective.unit).strip().split(" = ")
        check_comes_out(expression, result)
        assert "≈" not in narration.note
        for product, chance in re.findall(rf"with ([^=a-df-z]+) = ({NUMBER}) ", narration.note):
            check_comes_out(product, chance)
            assert chance in expression
        if visit is not None and visit.source != visit.target:
            before, after = (score(history.membership_at(beat.position + each)) for each in (-1, 0))
            check_comes_out(repr(after - before), result)
            moves += 1
    assert moves == len(history.runs[0].trace)


@pytest.mark.parametrize("unit", STEP_UNITS)
@pytest.mark.parametrize(
    "source", [nx.barbell_graph(3, 0), nx.empty_graph(0), nx.barabasi_albert_graph(300, 2, 0)]
)
def test_stepping_back_mirrors_stepping_on(unit, source):
    history = run_on(Graph.from_networkx(source) if source else KARATE, method=LEIDEN).history
    order = BeatOrder(history, unit)
    beats = [Beat(0), *order.beyond(Beat(0))]
    assert beats[-1] == (history.end, Phase.RESULT)
    assert list(order.beyond(beats[-1], -1)) == beats[-2::-1]


def test_every_visit_is_asked_before_it_is_shown():
    beats = list(told(run_on(KARATE), "visit"))
    for (_, asked, question), (_, shown, _) in pairwise(beats):
        assert (asked is not None and asked.is_question) == (shown is not None and not shown.is_question)
        if asked is not None and asked.is_question:
            assert asked.move_gains.nodes.tolist() == shown.move_gains.nodes.tolist()
            assert not re.search(r"\d\.\d", " ".join(question))


@pytest.mark.parametrize(
    ("method", "why"), [(LOUVAIN, "no community could raise Q"), (LEIDEN, "a whole round")]
)
def test_passes_levels_and_the_run_say_why_they_end(method, why):
    state = run_on(KARATE, method=method)
    (run,) = state.history.runs
    by_pass, by_level = ([each.sentence for _, _, each in told(state, unit)] for unit in ("pass", "level"))
    assert by_pass[1].startswith(
        f"Level 1, pass 1 ends, as every node had its turn: {run.trace.pass_bounds[1]} moved"
    )
    assert by_level[1].startswith(
        f"Level 1 ends, because pass {len(run.trace.levels[0].pass_ends) + 1} moved no"
    )
    assert by_level[1] in by_pass
    assert why in by_level[-1]
    assert not re.search("Press|Space|Drag", " ".join(by_pass))


def test_a_community_that_loses_its_member_is_given_both_names():
    sentences = [each.sentence for _, _, each in told(run_on(KARATE), "move")]
    renamed = [each for each in pairwise(sentences) if "(now “" in each[1]]
    assert renamed
    for question, answer in renamed:
        assert f"stay in {re.search('leaves (“.*?”)', answer)[1]}" in question


def test_a_tie_is_called_one():
    sentences = [
        each.sentence for _, _, each in told(run_on(Graph.from_networkx(nx.cycle_graph(8))), "visit")
    ]
    assert "gains as much" in sentences[2]
    assert any("a tie is no reason to move" in each for each in sentences)
