import networkx as nx
import numpy as np
import pytest
from PySide6.QtCore import QAbstractAnimation, QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QToolTip, QWidget

from guiapp.analysis.sorted_matrix import MOST_BINS, SortedMatrix
from guiapp.graph.graph import Graph
from guiapp.graph.scoring import Scoring
from guiapp.model.operations.open import begin
from guiapp.runtime.work import finish
from guiapp.session import by_hand
from guiapp.session.loaded_document import prepare
from guiapp.session.worker_policy import policy
from guiapp.ui.explain.bag import SECONDS, DrawProgress
from guiapp.ui.explain.tab import ExplainTab
from tests.ui.user import LEFT, NONE


def explain(user, title=None):
    """The tab, or one of its pages."""
    user.command("explain")
    tab = user.window.findChild(ExplainTab)
    user.qtbot.waitUntil(tab.isVisible)
    if title is None:
        return tab
    QTest.mouseClick(tab.buttons[title], LEFT)
    user.qtbot.waitUntil(lambda: tab.pages[title].isVisible() and tab.pages[title].width() < tab.width())
    user.window.repaint()
    return tab.pages[title]


def formula(user, name):
    """Two pages may have a formula of one name, and then it is the one on show."""
    return max(user.window.findChildren(QWidget, name), key=QWidget.isVisible).accessibleDescription()


def evaluated(user, name):
    """The value of each side of a formula that is written in numbers."""
    signs = {"−": "-", "×": "*", "^": "**", ",": "", "[": "*(", "]": ")"}
    sides = formula(user, name).translate(str.maketrans(signs)).split(" = ")
    return [eval(side) for side in sides if not any(map(str.isalpha, side))]


def point_at(page, row, column):
    point = page.map.point_of(row, column)
    place = QPointF(point), QPointF(page.map.mapToGlobal(point))
    nothing = Qt.MouseButton.NoButton
    QApplication.sendEvent(page.map, QMouseEvent(QEvent.Type.MouseMove, *place, nothing, nothing, NONE))
    assert page.map.cell == (row, column)


def tangle():
    """Weights, arcs both ways and loops."""
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(
        [
            (0, 1, 3),
            (1, 0, 1),
            (1, 2, 2),
            (2, 0, 4),
            (2, 2, 2),
            (2, 3, 1),
            (3, 4, 5),
            (4, 5, 2),
            (5, 3, 3),
            (3, 5, 1),
        ]
    )
    return graph


@pytest.mark.parametrize(
    ("weighted", "directed", "resolution"),
    [(True, False, 1), (True, True, 1.7), (False, True, 0), (False, False, 0.4)],
)
def test_every_line_of_working_comes_to_q(open_window, weighted, directed, resolution):
    user = open_window(tangle())
    user.window.workspace.switch(weighted=weighted, directed=directed)
    user.window.workspace.set_resolution(resolution)
    table = explain(user, "By community").table.rows
    assert evaluated(user, "by-community") == pytest.approx([user.true_q()] * 3, abs=1e-4)
    rows = np.array(
        [[float(table.index(row, at).data()) for at in (1, 2, 3)] for row in range(table.rowCount())]
    )
    assert rows[:, 0] - rows[:, 1] == pytest.approx(rows[:, 2], abs=2e-4)
    assert rows[:, 2].sum() == pytest.approx(user.true_q(), abs=2e-4)
    assert evaluated(user, "of-community") == pytest.approx([rows[0, 2]] * 2, abs=1e-4)
    assert ("D_c^out" in formula(user, "by-community")) == directed

    page = explain(user, "By pair")
    assert evaluated(user, "by-pair") == pytest.approx([user.true_q()] * 2, abs=1e-4)
    membership, bins, total = user.window.membership(), page.matrix.bin_of_node.tolist(), 0.0
    for first, second in np.ndindex(6, 6):
        point_at(page, bins[first], bins[second])
        assert user.text("pair") == f"Node {first} {'to' if directed else 'and'} node {second}"
        worked, shown = evaluated(user, "of-cell")
        assert worked == pytest.approx(shown, abs=0.0051)
        assert ("Same community" in user.text("pair-verdict")) == (membership[first] == membership[second])
        total += worked * (membership[first] == membership[second])
    weight = user.document.state.network.total * (1 if directed else 2)
    assert total / weight == pytest.approx(user.true_q())


@pytest.mark.parametrize(("title", "name"), [("By community", "by-community"), ("By pair", "by-pair")])
def test_the_working_follows_a_drag_and_its_cancelling(user, title, name):
    explain(user, title)
    before, dropped = formula(user, name), user.window.membership()
    dropped[user.document.graph.index_of(34)] = user.community(1)
    user.press(34)
    user.move(1)
    assert evaluated(user, name)[-1] == pytest.approx(user.true_q(dropped), abs=1e-4)
    assert formula(user, name) != before
    QTest.keyClick(user.canvas, Qt.Key.Key_Escape)
    user.release()
    assert formula(user, name) == before


def test_a_click_on_a_row_shows_its_working(user):
    table = explain(user, "By community").table
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.rows.index(2, 0)).center())
    assert evaluated(user, "of-community")[0] == pytest.approx(float(table.rows.index(2, 3).data()), abs=1e-4)


def test_the_map_colours_both_signs_and_answers_the_keyboard(user):
    page = explain(user, "By pair")
    is_blue = page.map.colours >> 16 < page.map.colours & 255
    assert (is_blue == (page.matrix.terms > 0)).all()
    page.kind.setCurrentText("Adjacency matrix")
    assert (page.map.colours != 0xFFFFFF).sum() == 2 * 78
    cursor = user.document.cursor
    page.map.setFocus()
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Left):
        user.key(key)
    assert (page.map.cell, user.document.cursor) == ((1, 1), cursor)


def test_a_term_that_is_out_of_sight_stays_at_the_pointer(user):
    user.window.resize(1280, 520)
    page = explain(user, "By pair")
    user.qtbot.waitUntil(lambda: user.window.findChild(QLabel, "pair-verdict").visibleRegion().isEmpty())
    point_at(page, 2, 3)
    assert formula(user, "of-cell") in QToolTip.text()


def test_a_large_matrix_is_binned_on_a_worker_and_catches_up(open_window, monkeypatch):
    monkeypatch.setattr(policy, "budget", 0)
    user = open_window(nx.ring_of_cliques(50, 6))
    page = explain(user, "By pair")
    by_hand.assign(user.document, np.arange(1), user.document.unused_community())
    assert page.jobs.running
    by_hand.assign(user.document, np.arange(1, 2), user.document.unused_community())
    user.qtbot.waitUntil(lambda: page.matrix is not None and page.matrix.partition is user.document.partition)
    last = len(page.matrix.sizes) - 1
    assert last <= MOST_BINS
    assert page.matrix.counted.sum() == pytest.approx(user.true_q())
    point_at(page, last, last)
    assert user.text("pair") == "2 of small communities and 2 of small communities"
    assert user.text("pair-verdict").startswith("The part inside communities adds −0.0000")


def test_the_experiment_settles_on_the_two_terms(open_window):
    user = open_window(tangle())
    user.window.workspace.switch(directed=True)
    user.window.workspace.set_resolution(1.5)
    page = explain(user, "Experiment")
    QTest.mouseClick(page.play, LEFT)
    user.qtbot.waitUntil(lambda: user.text("strings-title") == "Matches in 1 string")
    assert user.text("tally-balls").startswith("expect")

    def final_tallies():
        QTest.mouseClick(page.skip, LEFT)
        return [
            list(map(float, user.text(f"tally-{each}").split("→")))
            for each in ("strings", "balls", "difference")
        ]

    first = final_tallies()
    exact = [*user.document.state.objective.terms(user.document.partition), user.true_q()]
    assert [each[1] for each in first] == pytest.approx(exact, abs=6e-4)
    assert [each[0] for each in first] == pytest.approx(exact, abs=0.02)
    assert page.play.text() == "Play again"
    QTest.mouseClick(page.play, LEFT)
    assert final_tallies() != first


def test_strings_are_drawn_then_cut_and_then_balls_are_drawn():
    moments = [DrawProgress.at(seconds) for seconds in np.linspace(0, SECONDS, 500)]
    steps = [(each.strings, each.cut, each.balls) for each in moments]
    assert steps == sorted(steps)
    assert (steps[0], steps[-1]) == ((0, 0, 0), (20_000, 1, 20_000))
    assert all(each.strings == 20_000 for each in moments if each.cut)
    assert all(each.cut == 1 for each in moments if each.balls)


def test_a_hidden_tab_does_no_work_and_catches_up_when_shown(user, monkeypatch):
    explain(user, "By community")
    matrix_page, experiment = explain(user, "By pair"), explain(user, "Experiment")
    QTest.mouseClick(experiment.play, LEFT)
    user.window.wide.close_button.click()
    assert experiment.clock.state() == QAbstractAnimation.State.Paused
    before = [formula(user, name) for name in ("by-community", "by-pair")], user.text("tally-strings")
    with monkeypatch.context() as patch:
        patch.setattr(SortedMatrix, "of", None)
        user.drag(34, 1)
    assert (
        [formula(user, name) for name in ("by-community", "by-pair")],
        user.text("tally-strings"),
    ) == before
    explain(user, "By pair")
    assert matrix_page.matrix.counted.sum() == pytest.approx(user.true_q())


@pytest.mark.parametrize(
    ("source", "message", "has_pages"),
    [
        (nx.empty_graph(3), "no edges", False),
        (nx.empty_graph(1), "one node", False),
        (nx.Graph([(0, 0)]), "one node", True),
        (
            nx.complete_graph(4),
            "With one community every edge is inside, just as chance expects, so Q is 0.",
            True,
        ),
    ],
)
def test_a_graph_with_nothing_to_divide_gets_a_message(user, source, message, has_pages):
    tab = explain(user)
    pages = [explain(user, title) for title in tab.buttons]
    user.document.open(finish(prepare(begin(Graph.from_networkx(source), Scoring()))))
    user.wait()
    assert message in user.text("explain-message")
    assert tab.findChild(QLabel, "explain-message").isVisible()
    assert pages[-1].isVisible() == has_pages
    if has_pages:
        for title, name in (("By community", "by-community"), ("By pair", "by-pair")):
            explain(user, title)
            assert set(evaluated(user, name)) == {0}
