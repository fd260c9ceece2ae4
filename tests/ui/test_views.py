import networkx as nx
import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from guiapp.graph.filters import Filters
from guiapp.ui.filter_dialog import FilterDialog
from tests.ui.user import EMPTY_CORNER, LEFT, SHIFT


def shown(user):
    user.wait()
    return user.canvas.picture.scene.graph.node_count


def test_dragging_one_community_onto_another_shows_q_first_and_merges(user):
    user.key(Qt.Key.Key_C)
    assert shown(user) == 4
    user.qtbot.wait(250)
    merged = user.window.membership()
    merged[merged == user.community(17)] = user.community(1)
    user.press(17)
    user.move(1)
    user.check_q(merged)
    user.release()
    assert (user.window.membership().tolist(), shown(user)) == (merged.tolist(), 3)
    assert user.document.undo_stack.undoText().startswith("Merge")


def test_opening_a_community_and_going_back(user):
    size, q = user.document.partition.size_of(user.community(34)), user.q_shown
    user.key(Qt.Key.Key_C)
    user.wait()
    user.qtbot.wait(250)
    QTest.mouseDClick(user.canvas, LEFT, pos=user.at(34))
    assert (shown(user), user.q_shown) == (size, q)
    user.drag(34, QPoint(300, user.canvas.height() - 5))
    assert user.document.undo_stack.count() == 0
    QTest.mouseClick(user.window.view_banner.back, LEFT)
    assert shown(user) == 4
    user.key(Qt.Key.Key_Backspace)
    assert (shown(user), user.window.view_banner.isVisible()) == (34, False)


@pytest.mark.parametrize(("modifiers", "count"), [(Qt.KeyboardModifier.NoModifier, 5), (SHIFT, 29)])
def test_isolating_and_hiding_never_change_q(user, modifiers, count):
    q = user.q_shown
    user.click(17)
    user.key(Qt.Key.Key_I, modifiers)
    assert (shown(user), user.q_shown, user.document.undo_stack.count()) == (count, q, 0)
    user.window.navigator.point_out(0 if count == 5 else 16)
    assert shown(user) == 34


def test_an_isolated_node_can_be_moved(user):
    user.click(17)
    user.key(Qt.Key.Key_I)
    user.wait()
    user.drag(17, EMPTY_CORNER + QPoint(0, 80))
    assert user.at(17) == EMPTY_CORNER + QPoint(0, 80)


def test_the_filter_dialog(user):
    user.command("filter")
    dialog = user.dialog(FilterDialog)
    dialog.attribute.setCurrentIndex(1)
    dialog.attribute.activated.emit(1)
    user.qtbot.waitUntil(lambda: dialog.values.count() == 2)
    dialog.values.item(0).setCheckState(Qt.CheckState.Checked)
    dialog.core.selectAll()
    QTest.keyClicks(dialog.core, "3")
    user.qtbot.waitUntil(lambda: user.document.state.filters.core == 3)
    club = nx.karate_club_graph()
    expected = nx.k_core(club.subgraph(node for node, side in club.nodes(data="club") if side == "Mr. Hi"), 3)
    assert np.array(user.document.graph.names).tolist() == sorted(node + 1 for node in expected)
    assert f"{len(expected)} of 34 nodes" in user.window.status.facts.text()
    assert "filtered: club is 'Mr. Hi', 3-core" in user.window.status.facts.text()
    user.check_q()
    user.document.undo_stack.setIndex(0)
    assert (dialog.filters, shown(user)) == (Filters(), 34)


def test_a_filter_that_leaves_nothing_is_refused(user):
    user.window.workspace.set_filters(Filters(core=9))
    assert shown(user) == 34
    assert "No node passes" in user.notices


def test_an_isolated_view_follows_the_weights(open_window):
    user = open_window(nx.les_miserables_graph())
    user.click("Valjean")
    user.key(Qt.Key.Key_I)
    user.wait()
    user.command("weights")
    user.wait()
    assert not user.canvas.picture.scene.partition.network.weighted


def test_a_node_that_is_hidden_after_the_press_is_not_dragged(user):
    before = user.window.membership().tolist()
    user.press(1)
    user.window.workspace.views.hide(user.document.partition.members(user.community(1)))
    user.wait()
    user.move(34)
    user.release()
    assert user.window.membership().tolist() == before


def test_hiding_the_node_in_hand_cancels_the_drag(user):
    user.press(1)
    user.move(34)
    user.key(Qt.Key.Key_I, SHIFT)
    assert shown(user) < 34
    user.release()
    assert user.document.undo_stack.count() == 0
