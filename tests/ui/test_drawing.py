from dataclasses import replace

import networkx as nx
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QColor, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from guiapp.session.worker_policy import policy
from guiapp.ui.add_edges_dialog import AddEdgesDialog
from tests.ui.user import CTRL, LEFT, NONE, SHIFT

Key = Qt.Key
_SPOTS = [(150, 120), (150, 380), (320, 250), (560, 250), (720, 110), (720, 390)]
_LINKS = ["12", "23", "31", "34", "45", "56", "64"]


def edges(user, *, directed=False):
    graph = user.document.graph.to_networkx(directed=directed)
    order = tuple if directed else sorted
    return {
        "".join(order((str(a), str(b)))): weight for a, b, weight in graph.edges(data="weight", default=1)
    }


def between(user, one, other, share=0.5):
    return user.at(one) * (1 - share) + user.at(other) * share


def point_at(user, point):
    nothing = Qt.MouseButton.NoButton
    QApplication.sendEvent(
        user.canvas, QMouseEvent(QEvent.Type.MouseMove, point, point, nothing, nothing, NONE)
    )


@pytest.fixture
def blank(user):
    user.command("new")
    user.wait()
    return user


@pytest.fixture
def drawn(blank):
    for spot in _SPOTS:
        blank.click(QPoint(*spot))
    for one, other in _LINKS:
        blank.drag(one, other)
    blank.wait()
    return blank


def test_a_graph_is_drawn_where_it_is_clicked_and_louvain_finds_its_triangles(drawn):
    assert edges(drawn) == {"".join(sorted(link)): 1 for link in _LINKS}
    drawn.drag("6", end := QPoint(560, 450))
    assert [drawn.at(name) for name in "1234567"] == [*(QPoint(*spot) for spot in _SPOTS), end]
    assert len(drawn.document.partition.communities) == 7
    drawn.check_q()
    drawn.command("undo")
    assert (drawn.document.graph.node_count, drawn.document.graph.edge_count) == (6, 7)
    drawn.command("watch-louvain")
    drawn.wait()
    assert not drawn.window.commands["draw"].isChecked()
    drawn.key(Key.Key_End)
    drawn.wait()
    assert drawn.q_shown == pytest.approx(5 / 14, abs=1e-4)


def test_the_rubber_band_tells_the_change_and_a_slip_adds_nothing(drawn):
    before = drawn.true_q()
    drawn.press("1")
    drawn.move("5")
    told = drawn.canvas.gesture._effect
    drawn.release()
    assert told == drawn.document.state.objective.describe_change(drawn.true_q() - before)
    steps = drawn.document.undo_stack.count()
    drawn.drag("5", "1")
    drawn.drag("2", drawn.at("2") + QPoint(12, 8))
    assert drawn.document.undo_stack.count() == steps


def test_nodes_move_and_join_and_the_view_pans_while_drawing(drawn):
    drawn.drag("1", QPoint(100, 80), SHIFT)
    drawn.wait()
    assert drawn.at("1") == QPoint(100, 80)
    drawn.click("2")
    drawn.key(Key.Key_1)
    drawn.drag("2", QPoint(60, 450))
    assert drawn.community("7") == drawn.community("2") == drawn.community("1")
    drawn.drag(QPoint(450, 40), QPoint(480, 60))
    assert (drawn.at("1"), drawn.document.graph.node_count) == (QPoint(130, 100), 7)


def test_direction_draws_arcs_and_each_of_two_is_picked_by_its_head(blank):
    blank.window.toolbar.direction.click()
    blank.wait()
    blank.click(QPoint(200, 200))
    blank.drag("1", QPoint(500, 200))
    blank.drag("2", "1")
    assert edges(blank, directed=True) == {"12": 1, "21": 1}
    blank.click(between(blank, "1", "2", 0.8))
    assert blank.text("edge-title") == "Edge 1 → 2"
    blank.key(Key.Key_Delete)
    assert edges(blank, directed=True) == {"21": 1}


def test_a_bridge_is_selected_reweighted_and_cut(drawn):
    drawn.key(Key.Key_D)
    drawn.command("run-louvain")
    drawn.wait()
    QTest.mouseDClick(drawn.canvas, LEFT, pos=between(drawn, "3", "4"))
    assert drawn.text("edge-title") == "Edge 3 – 4"
    assert "ΔQ = +0.1429" in drawn.text("edge-facts")
    editor = drawn.canvas.edges.editor
    QTest.keyClicks(editor, "lots\r")
    assert editor.isVisible()
    assert "must be a number" in editor.problem.text()
    editor.selectAll()
    QTest.keyClicks(editor, "2,5\r")
    assert (edges(drawn)["34"], drawn.text("edge-summary")) == (2.5, "weight 2.5")
    drawn.check_q()
    drawn.key(Key.Key_Delete)
    assert drawn.q_shown == 0.5
    drawn.click(between(drawn, "1", "2"))
    drawn.click(between(drawn, "5", "6"), CTRL)
    drawn.key(Key.Key_Delete)
    assert set(edges(drawn)) == {"13", "23", "45", "46"}


def test_picking_follows_the_curve_that_is_painted(drawn):
    document = drawn.document
    document.set_appearance(replace(document.state.appearance, curved=True, regions=False))
    drawn.wait()
    drawn.qtbot.wait(250)
    middle, image = between(drawn, "3", "4"), drawn.canvas.grab().toImage()
    column = [middle + QPoint(0, step) for step in range(-40, 41)]
    paper = QColor(image.pixel(2, 2)).lightness()
    painted = max(column, key=lambda point: abs(QColor(image.pixel(point)).lightness() - paper))
    point_at(drawn, middle)
    assert drawn.canvas.edges.hovered is None
    drawn.click(painted)
    assert drawn.text("edge-title") == "Edge 3 – 4"


def test_a_large_graph_points_an_edge_out_once_the_pointer_rests(drawn, monkeypatch):
    monkeypatch.setattr(policy, "budget", 0)
    point_at(drawn, point := between(drawn, "3", "4"))
    assert drawn.canvas.edges.hovered is None
    drawn.qtbot.waitUntil(lambda: drawn.canvas.edges.hovered is not None)
    drawn.click(point)
    drawn.key(Key.Key_Delete)
    drawn.wait()
    assert "34" not in edges(drawn)


def test_no_edge_is_picked_in_a_tangle(open_window):
    user = open_window(nx.complete_graph(40))
    user.click(user.canvas.rect().center() + QPoint(31, 17))
    assert len(user.window.workspace.edges.selection) == 0


def test_a_view_of_communities_has_no_drawing(drawn):
    drawn.window.workspace.views.show_communities(True)
    drawn.wait()
    draw = drawn.window.commands["draw"]
    assert (draw.isChecked(), draw.isEnabled()) == (False, False)


def paste(user, text):
    QApplication.clipboard().setText(text)
    user.key(Key.Key_V, CTRL)
    dialog = user.dialog(AddEdgesDialog)
    user.qtbot.waitUntil(lambda: bool(dialog.outcome.text()))
    return dialog


def test_no_other_reading_is_offered_while_pasted_edges_are_read(drawn):
    dialog = AddEdgesDialog(drawn.window, drawn.window.workspace, "a b")
    dialog.open()
    assert not any(button.isVisible() for button in dialog.rivals)
    dialog.reject()


@pytest.mark.parametrize(
    ("text", "added"),
    [
        ("a b", {"ab": 1}),
        ("a, b\nb, c\n\nc, a\n", {"ab": 1, "bc": 1, "ac": 1}),
        ("Source\tTarget\tWeight\r\nAnn Lee\tBo\t1,5\r\nBo\t1\t2\r\n", {"Ann LeeBo": 1.5, "1Bo": 2}),
        ("1 5 3\n2 6 0.5", {"15": 3, "26": 0.5}),
    ],
)
def test_pasted_edges_are_one_step(drawn, text, added):
    before, dialog = edges(drawn), paste(drawn, text)
    assert dialog.preview.rowCount() == len(added), dialog.outcome.text()
    dialog.add.click()
    drawn.wait()
    assert edges(drawn) == before | added
    drawn.check_q()
    drawn.command("undo")
    assert edges(drawn) == before


def test_text_that_is_no_edges_is_explained_and_kept(blank):
    dialog = paste(blank, "Ann\nBob")
    assert "two ends" in dialog.outcome.text()
    assert not dialog.add.isEnabled()
    dialog.text.setPlainText("Ann,Bob")
    dialog.add.click()
    blank.qtbot.waitUntil(lambda: blank.document.graph.edge_count == 1)
