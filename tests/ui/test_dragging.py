import networkx as nx
import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt

from guiapp.drawing.overlay import hint_box
from guiapp.ui.canvas import frames
from tests.ui.user import CTRL, EMPTY_CORNER, SHIFT


def moved(user, names, community):
    membership = user.window.membership()
    membership[[user.document.graph.index_of(name) for name in names]] = community
    return membership


def test_q_changes_before_the_release(user):
    before, expected = user.window.membership(), moved(user, [9], user.community(17))
    q_before = user.q_shown
    user.press(9)
    user.move(17)
    assert user.q_shown != q_before
    user.check_q(expected)
    assert user.text("remark").startswith("If dropped here")
    assert "chance expects" in user.text("caption")
    assert user.window.membership().tolist() == before.tolist()
    user.move(EMPTY_CORNER)
    assert user.q_shown == q_before
    user.move(17)
    user.release()
    assert user.window.membership().tolist() == expected.tolist()
    user.check_q()


def test_a_drop_is_one_undo_step(user):
    before, place = user.window.membership().tolist(), user.at(9)
    user.drag(9, 17)
    after, dropped = user.window.membership().tolist(), user.at(9)
    user.key(Qt.Key.Key_Z, CTRL)
    assert (user.window.membership().tolist(), user.at(9)) == (before, place)
    assert not user.document.undo_stack.canUndo()
    user.check_q()
    user.key(Qt.Key.Key_Z, CTRL | SHIFT)
    assert (user.window.membership().tolist(), user.at(9)) == (after, dropped)


def test_what_is_painted_is_what_is_hit(user):
    target, others = user.community(17), [user.at(name) for name in range(1, 35)]
    between = (user.at(17) + user.at(6) + user.at(7)) / 3
    assert min((between - other).manhattanLength() for other in others) > 15
    user.press(9)
    user.move(between)
    regions = user.canvas.picture.frame().request.scene.regions
    assert regions.at(user.canvas.camera.viewport.to_layout(QPointF(between))) == target
    user.move(between + QPoint(1, 1))
    assert user.canvas.picture.frame().request.scene.regions is regions
    user.release()
    assert user.community(9) == target


def test_every_community_shows_its_change(user):
    user.press(9)
    user.move(EMPTY_CORNER)
    badges, before = user.canvas.gesture.badges.shown, user.true_q()
    assert set(badges) == set(user.window.membership())
    for community, badge in badges.items():
        if community == user.community(9):
            assert badge.text == "here now"
        else:
            change = float(badge.text.split()[1].replace("−", "-"))
            assert change == pytest.approx(user.true_q(moved(user, [9], community)) - before, abs=5.1e-5)
    user.release()


@pytest.mark.parametrize(
    ("end", "modifiers"), [(EMPTY_CORNER, Qt.KeyboardModifier.NoModifier), (17, SHIFT), (34, CTRL)]
)
def test_some_drops_only_change_place(user, end, modifiers):
    before = user.window.membership().tolist()
    user.drag(33, end, modifiers)
    assert user.window.membership().tolist() == before
    assert (user.at(33) - user.at(end)).manhattanLength() <= (60 if modifiers == CTRL else 0)


def test_escape_changes_nothing(user):
    q_before, place = user.q_shown, user.at(9)
    user.press(9)
    user.move(17)
    user.key(Qt.Key.Key_Escape)
    assert user.q_shown == q_before
    user.move(6)
    user.release()
    assert (user.q_shown, user.at(9), user.document.undo_stack.count()) == (q_before, place, 0)


def test_a_drop_on_a_row_joins_and_leaves_the_node_in_place(user):
    target, place = user.community(17), user.at(9)
    user.drag(9, user.row_point(target))
    assert (user.community(9), user.at(9)) == (target, place)


def test_a_drop_on_new_community(user):
    count = len(set(user.window.membership()))
    user.drag(9, QPoint(60, user.canvas.height() - 35))
    assert user.window.membership().tolist().count(user.community(9)) == 1
    assert user.window.side.communities.rows.rowCount() == count + 1
    user.check_q()


def test_several_nodes_move_at_once(user):
    user.click(9)
    for name in (2, 25, 12, 12):
        user.click(name, CTRL)
    assert user.selected() == {9, 2, 25}
    expected, apart = moved(user, [9, 2, 25], user.community(17)), user.at(2) - user.at(9)
    user.press(9)
    user.move(17)
    user.check_q(expected)
    user.release()
    assert user.window.membership().tolist() == expected.tolist()
    assert (user.at(2) - user.at(9) - apart).manhattanLength() <= 50
    assert user.document.undo_stack.count() == 1


def test_lasso(user):
    middle, bottom = user.canvas.width() // 2, user.canvas.height() - 2
    user.press(QPoint(2, 2), CTRL)
    for corner in (QPoint(middle, 2), QPoint(middle, bottom), QPoint(2, bottom)):
        user.move(corner, CTRL)
    user.release(CTRL)
    assert user.selected() == {name for name in range(1, 35) if user.at(name).x() < middle}
    user.click(EMPTY_CORNER)
    assert user.selected() == set()


def test_number_keys_move_the_selection(user):
    user.click(34)
    user.key(Qt.Key.Key_3)
    assert user.community(34) == 2
    user.key(Qt.Key.Key_9)
    assert user.community(34) == 8
    user.check_q()


def test_undo_during_a_drag_ends_the_drag(user):
    before = user.window.membership().tolist()
    user.drag(9, 17)
    user.press(34)
    user.move(1)
    user.key(Qt.Key.Key_Z, CTRL)
    user.release()
    assert user.window.membership().tolist() == before
    user.check_q()


def test_a_large_graph_can_be_dragged_while_its_layout_runs(open_window, slow_layout):
    user = open_window(nx.random_partition_graph([400] * 6, 0.03, 0.0005, seed=1), settled=False)
    user.qtbot.waitUntil(lambda: user.canvas.picture.frame() is not None, timeout=20_000)
    hub = int(user.document.sizes.ranking[0])
    target = (user.community(hub) + 1) % 6
    user.press(hub)
    user.move(user.row_point(target))
    held = user.document.positions
    user.check_q(moved(user, user.selected(), target))
    assert user.window.workspace.layouts.is_running
    slow_layout.set()
    user.wait()
    assert user.document.positions is held
    user.release()
    assert not np.array_equal(user.document.positions, held)
    assert [user.community(name) for name in user.selected()] == [target]
    user.check_q()


@pytest.mark.parametrize(("throng", "is_redrawn"), [(30, False), (40, True)])
def test_a_speck_in_a_throng_is_dragged_over_the_last_image(user, monkeypatch, throng, is_redrawn):
    monkeypatch.setattr(frames, "_THRONG", throng)
    monkeypatch.setattr(frames, "_FEW_EDGES", 0.1)
    image, expected = user.canvas.picture.frame(), moved(user, [9], user.community(17))
    user.press(9)
    user.move(17)
    assert (user.canvas.picture.frame() is not image) == is_redrawn
    user.check_q(expected)
    user.release()
    assert user.canvas.picture.frame().request.scene.partition is user.document.partition


@pytest.mark.parametrize("size", [(1100, 700), (1366, 740), (1600, 900)])
def test_no_badge_lies_under_the_hint(open_window, size):
    user = open_window(nx.les_miserables_graph())
    user.window.resize(*size)
    user.wait()
    user.press("Valjean")
    user.move(EMPTY_CORNER)
    gesture = user.canvas.gesture
    hint = hint_box(user.canvas.rect().toRectF(), gesture.hint)
    assert set(gesture.badges.shown) == set(user.window.membership())
    assert not any(badge.box.intersects(hint) for badge in gesture.badges.shown.values())
    user.release()
