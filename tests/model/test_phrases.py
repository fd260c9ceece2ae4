"""A move and a run are told in the terms of the objective in force."""

import re
from unittest.mock import patch

import networkx as nx
import numpy as np
import pytest

from guiapp.detection.registry import LEIDEN
from guiapp.drawing.palette import Styles
from guiapp.graph.graph import Graph
from guiapp.graph.partition import Partition
from guiapp.graph.scoring import Scoring
from guiapp.model.beats import Beat
from guiapp.model.move_gains import MoveGains
from guiapp.model.narration import narrate
from guiapp.model.operations.detect import detect
from guiapp.model.phrases import explain_move
from guiapp.model.state import State
from guiapp.quality.in_force import objective_for
from guiapp.quality.planted import PlantedPartition
from guiapp.runtime.work import finish
from tests.model.telling import told

CLIQUES = Graph.from_networkx(nx.barbell_graph(5, 0))
SIGNED = Graph.from_edges(CLIQUES.edges, [-1 if pair == [4, 5] else 1 for pair in CLIQUES.edges.tolist()])


def moving_the_bridge(graph, scoring):
    objective = objective_for(graph, scoring)
    return MoveGains(Partition.of(objective.network, np.arange(10) // 5), objective, np.array([4]), 2)


@pytest.mark.parametrize(
    ("graph", "scoring", "sentence"),
    [
        (CLIQUES, Scoring(), "4 edges to A and 1 edge to B; chance expects 1.90 and 2.50: ΔQ = −0.1712"),
        (
            SIGNED,
            Scoring(),
            "4 friends and 0 enemies in A, 0 friends and 1 enemy in B; "
            "chance expects a net 1.60 and 1.50: ΔQ = −0.2333",
        ),
        (
            CLIQUES,
            Scoring(0.5, objective="cpm"),
            "4 edges to A and 1 edge to B; a density of 0.5 needs 2 and 2.50: ΔH = −3.5000",
        ),
        (
            CLIQUES,
            Scoring(objective="map"),
            "a flow of 19.05% with A and 4.76% with B, "
            "where the walker spends 38.10% and 50% of its time: ΔL = +0.6531 bits",
        ),
        (
            CLIQUES,
            Scoring(objective="planted"),
            "4 edges to A and 1 edge to B; "
            "against standing alone, belonging saves 4.22 and −1.07 nats: ΔΣ = +5.2811 nats",
        ),
    ],
)
def test_a_move_is_explained_with_the_graphs_own_numbers(graph, scoring, sentence):
    options = moving_the_bridge(graph, scoring)
    assert explain_move(graph, Styles({0: "A", 1: "B"}), options, 1) == f"Node 4 has {sentence}."
    assert options.gains[1] < 0
    assert options.linked == [0, 1]


@pytest.mark.parametrize(
    ("name", "phrases"),
    [
        ("cpm", ["needed", "H does not change"]),
        ("map", ["L after", "bits", "L does not change"]),
        ("planted", ["Modularity guides the start", "nats", "describe together", "Σ does not change"]),
    ],
)
def test_a_whole_run_is_narrated_without_a_word_of_q(name, phrases):
    graph, scoring = (
        Graph.from_networkx(nx.gnm_random_graph(90, 130, seed=0)),
        Scoring(weighted=False, objective=name),
    )
    state = finish(detect(State(graph=graph, scoring=scoring, seed=0), LEIDEN))
    text = "\n".join(" ".join(narration) for _, _, narration in told(state, "visit"))
    assert not re.search(r"\bQ\b", text)
    assert [phrase for phrase in phrases if phrase not in text] == []


def test_a_run_ends_by_joining_everything_where_one_group_is_better():
    graph = Graph.from_networkx(nx.gnm_random_graph(40, 300, seed=0))
    with patch.object(PlantedPartition, "guide", None):
        state = finish(detect(State(graph=graph, scoring=Scoring(objective="planted"), seed=0), LEIDEN))
    (run,) = state.history.runs
    assert run.trace.levels[-1].merges
    assert run.trace.final_score == pytest.approx(state.objective.baseline)
    assert "leaving the graph whole" in narrate(state, Beat(state.history.end - 2), None).sentence
