"""Choosing, moving and sizing labels, and the grey tail, in the window."""

import networkx as nx
import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt

from guiapp.drawing.palette import TAIL_GREY

CORNER = QPoint(90, 40)


def labels(user):
    user.canvas.repaint()
    user.wait()
    return {each.text: each for each in user.canvas.picture.lettering.labels}


def with_long_tail():
    return nx.disjoint_union_all([nx.ring_of_cliques(4, 30), *[nx.path_graph(4)] * 50])


def test_a_dragged_label_moves_alone_and_can_be_undone_or_put_back(open_window):
    user = open_window(nx.les_miserables_graph())
    before, positions, view = labels(user)["Myriel"], user.document.positions, user.canvas.camera.viewport
    user.drag(before.box.center().toPoint(), CORNER)
    after = labels(user)["Myriel"]
    assert (after.box.center() - QPointF(CORNER)).manhattanLength() < 2
    assert after.pointer is not None
    assert (user.document.positions is positions, user.canvas.camera.viewport) == (True, view)
    user.command("undo")
    assert labels(user)["Myriel"] == before
    user.command("redo")
    labels(user)
    user.click(CORNER)
    assert user.selected() == {"Myriel"}
    user.command("put-back-label")
    assert labels(user)["Myriel"] == before


def test_escape_and_a_lasso_leave_a_label_where_it_is(open_window):
    user = open_window(nx.les_miserables_graph())
    start = labels(user)["Myriel"].box.center().toPoint()
    user.canvas.setFocus()
    user.press(start)
    user.move(CORNER)
    user.key(Qt.Key.Key_Escape)
    user.release()
    user.drag(start, CORNER, Qt.KeyboardModifier.ControlModifier)
    assert user.document.state.label_choices == {}


def test_the_menu_hides_shows_and_sizes_the_selected_labels(open_window):
    user = open_window(nx.les_miserables_graph())
    user.click("Myriel")
    user.command("hide-label")
    assert "Myriel" not in labels(user)
    user.command("show-label")
    user.command("larger-label")
    assert labels(user)["Myriel"].size == 14
    user.command("show-name")
    assert "Myriel’s group" in labels(user)
    user.command("reset-labels")
    assert labels(user)["Myriel"].size == 11
    assert "Myriel’s group" not in labels(user)


def test_a_name_selects_its_community_and_can_be_dragged(open_window):
    user = open_window(with_long_tail())
    name = labels(user)[user.document.styles.name(0)]
    user.click(name.box.center().toPoint())
    assert np.array_equal(user.document.selection, user.document.partition.members(0))
    user.drag(labels(user)[user.document.styles.name(0)].box.center().toPoint(), CORNER)
    assert (labels(user)[user.document.styles.name(0)].box.center() - QPointF(CORNER)).manhattanLength() < 2


def test_a_grey_community_has_its_colour_while_selected_or_zoomed_into(open_window):
    user, node = open_window(with_long_tail()), 200

    def is_grey():
        return user.canvas.picture.scene.colours[node] == TAIL_GREY

    assert is_grey()
    user.click(node)
    assert not is_grey()
    user.document.select(np.zeros(0, int))
    assert is_grey()
    user.canvas.camera.zoom(12, QPointF(user.at(node)), ease=False)
    user.qtbot.waitUntil(lambda: not is_grey())
    user.command("fit")
    user.qtbot.waitUntil(lambda: bool(is_grey()))
