from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from PySide6.QtTest import QTest

from guiapp.drawing.edge_weights import place_weights
from guiapp.drawing.marks import Marks
from guiapp.graph.graph import Graph
from guiapp.graph.partition import Partition
from guiapp.graph.scoring import Scoring
from guiapp.quality.modularity import Modularity
from guiapp.ui.explain.derivation import derivation
from tests.ui.test_explain import explain, point_at, tangle
from tests.ui.user import LEFT


def values(lines):
    signs = {"−": "-", "×": "*", "^": "**", ",": ""}
    sides = "".join(each.text for each in lines).translate(str.maketrans(signs)).split("=")
    return [eval(side) for side in sides if side.strip()]


def written(user):
    user.wait()
    marks = Marks(user.canvas.picture.scene, user.canvas.camera.viewport)
    return marks, place_weights(marks, [each.box for each in user.canvas.picture.lettering.labels])


@pytest.mark.parametrize("resolution", [0, 1.7])
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("kind", ["unweighted", "weighted", "signed", "two-mode"])
def test_every_step_of_the_derivation_is_true(qapp, kind, directed, resolution):
    source = tangle()
    if kind == "signed":
        source[1][2]["weight"] = source[2][3]["weight"] = -2
    if kind == "two-mode":
        source.remove_edges_from([(a, b) for a, b in source.edges if a % 2 == b % 2])
        nx.set_node_attributes(source, {node: node % 2 for node in source}, "bipartite")
    scoring = Scoring(weighted=kind != "unweighted", directed=directed, resolution=resolution)
    objective = Modularity.of(Graph.from_networkx(source), scoring)
    partition = Partition.of(objective.network, np.array([0, 0, 0, 1, 1, 1], np.int32))
    steps = derivation(partition, objective, 0)
    for step in (each for each in steps if each.community is None):
        found = values(step.numbers)
        assert found == pytest.approx([objective.score(partition)] * max(len(found), 2), abs=2e-4)
    ends, weights = objective.network.arcs
    matrix = np.zeros((6, 6))
    np.add.at(matrix, tuple(ends.T), weights)
    matrix += 0 if directed else matrix.T
    assert values(steps[3].numbers)[-1] == pytest.approx(matrix[:3, :3].sum())
    if objective.is_plain:
        products = np.outer(matrix.sum(axis=1), matrix.sum(axis=0))[:3, :3].sum()
        assert values(steps[4].numbers) == pytest.approx([products] * 3)


def test_the_derivation_goes_a_step_at_a_time(user):
    page = explain(user, "Why equal")
    for step in range(1, 7):
        assert user.text("proof-count") == f"Step {step} of 6"
        QTest.mouseClick(page.next, LEFT)
    assert not page.next.isEnabled()


def test_weights_are_written_clear_of_everything_while_they_count(open_window):
    user = open_window(tangle())
    assert {each.ends: each.text for each in written(user)[1]}[0, 1] == "3 + 1"
    user.window.workspace.switch(directed=True)
    marks, weights = written(user)
    assert {each.ends: each.text for each in weights} == {
        (a, b): str(weight) for a, b, weight in tangle().edges(data="weight")
    }
    assert not any(one.box.intersects(other.box) for one, other in combinations(weights, 2))
    for each in weights:
        distances = np.hypot(*(marks.points - each.box.center().toTuple()).T)
        assert (distances > marks.radii + each.box.height() / 2).all()
        if each.ends in ((0, 1), (1, 0)):
            assert distances[each.ends[1]] < distances[each.ends[0]]
    user.document.set_appearance(replace(user.document.state.appearance, weights=False))
    assert not written(user)[1]
    user.document.undo_stack.undo()
    user.window.workspace.switch(weighted=False)
    assert not written(user)[1]


def test_the_matrix_has_values_and_lights_its_pair(open_window):
    source = nx.barbell_graph(3, 1)
    user = open_window(source)
    page, pair_highlight = explain(user, "By pair"), user.window.workspace.pair_highlight
    order = page.matrix.bin_of_node.argsort()
    texts = np.char.replace(page.map.written_values[0], "−", "-").astype(float)
    assert texts == pytest.approx(nx.modularity_matrix(source, order.tolist()), abs=0.0051)
    before = user.canvas.grab().toImage()
    point_at(page, 1, 5)
    assert (*pair_highlight.pair.first, *pair_highlight.pair.second) == (order[1], order[5])
    assert user.canvas.grab().toImage() != before
    user.window.wide.put_away()
    assert pair_highlight.pair is None


def test_strings_are_drawn_one_at_a_time_and_shown_on_the_graph(open_window):
    source = nx.barbell_graph(3, 1)
    user = open_window(source)
    page, pair_highlight, matches = explain(user, "Experiment"), user.window.workspace.pair_highlight, []
    for count in range(1, 7):
        QTest.mouseClick(page.draw_one, LEFT)
        ends = int(pair_highlight.pair.first[0]), int(pair_highlight.pair.second[0])
        assert source.has_edge(*ends)
        matches.append(user.community(ends[0]) == user.community(ends[1]))
        assert user.text("tally-strings").startswith(f"{sum(matches) / count:.3f}")
    for button in (page.cut, page.draw_one):
        QTest.mouseClick(button, LEFT)
    assert pair_highlight.pair.is_loose
    assert user.text("strings-title") == "Matches in 6 strings"
