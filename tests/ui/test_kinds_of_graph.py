"""Two-mode and signed graphs on the canvas, and the projection."""

import networkx as nx
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMessageBox

from guiapp.drawing import overlay


def test_the_projection_is_offered_for_two_modes_and_opens_as_a_new_graph(open_window):
    user = open_window(nx.davis_southern_women_graph())
    assert user.window.commands["project-onto"].isVisible()
    sides = user.menu("project-onto")
    assert list(sides) == [
        "bipartite 0 (18 nodes, such as Evelyn Jefferson)",
        "bipartite 1 (14 nodes, such as E8)",
    ]
    sides["bipartite 0 (18 nodes, such as Evelyn Jefferson)"].trigger()
    user.wait()
    assert (user.document.graph.node_count, user.document.graph.edge_count) == (18, 139)
    user.check_q()
    assert "neighbours in 'bipartite 1' that its two ends share" in user.notices
    assert user.canvas.picture.scene.shapes is None
    assert not user.window.commands["project-onto"].isVisible()


def test_projecting_asks_about_unsaved_work(open_window):
    user = open_window(nx.davis_southern_women_graph())
    user.drag("E1", "E14")
    user.wait()
    user.menu("project-onto")["bipartite 1 (14 nodes, such as E8)"].trigger()
    user.dialog(QMessageBox).reject()
    user.wait()
    assert user.document.graph.node_count == 32
    assert user.community("E1") == user.community("E14")


@pytest.mark.parametrize("collapsed", [False, True])
def test_a_drag_keeps_negative_edges_dashed(open_window, monkeypatch, collapsed):
    source = nx.barbell_graph(4, 0)
    nx.set_edge_attributes(source, 1, "weight")
    source.add_edges_from([(0, 6), (0, 7)], weight=-1)
    user, drawn = open_window(source), {}
    user.window.workspace.views.show_communities(collapsed)
    user.wait()
    monkeypatch.setattr(
        overlay, "paint_lines", lambda _, lines, *pen, dashed: drawn.update({dashed: len(lines)})
    )
    x, y = (
        user.canvas.camera.viewport.to_pixels(user.canvas.picture.scene.positions[0])
        .round()
        .astype(int)
        .tolist()
    )
    user.press(QPoint(x, y))
    user.move(user.canvas.rect().center())
    assert drawn == ({False: 1, True: 1} if collapsed else {False: 3, True: 2})
    user.release()


def test_the_squares_go_with_the_switch(open_window):
    user = open_window(nx.davis_southern_women_graph())
    assert user.canvas.picture.frame().request.scene.shapes.forms.sum() == 14
    user.command("two-modes")
    user.wait()
    assert user.canvas.picture.frame().request.scene.shapes is None
