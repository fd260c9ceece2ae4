import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from guiapp.analysis.measures import participations
from guiapp.drawing.appearance import Appearance
from guiapp.graph.filters import Filters
from guiapp.model.project.read import read_project
from guiapp.runtime.work import finish
from guiapp.session.worker_policy import policy
from guiapp.ui.appearance.dialog import AppearanceDialog
from guiapp.ui.appearance.turn_dialog import TurnDialog
from tests.ui.user import CTRL, LEFT


def opened_dialog(user):
    user.key(Qt.Key.Key_J, CTRL)
    dialog = user.dialog(AppearanceDialog)
    user.qtbot.waitUntil(dialog.isActiveWindow)
    return dialog


def pick(user, box, text):
    QTest.keyClick(box, Qt.Key.Key_Home)
    for _ in range(box.count()):
        if box.currentText() != text:
            QTest.keyClick(box, Qt.Key.Key_Down)
    assert box.currentText() == text
    settle(user)


def settle(user):
    user.qtbot.waitUntil(lambda: not user.window.workspace.views.encodings.is_busy, timeout=60_000)
    user.wait()


def type_into(edit, text):
    edit.selectAll()
    QTest.keyClicks(edit, text)
    QTest.keyClick(edit, Qt.Key.Key_Return)


def test_the_key_comes_with_an_attribute_and_covers_nothing(open_window):
    user = open_window()
    strip, dialog = user.window.key_strip, opened_dialog(user)
    assert strip.isHidden()
    pick(user, dialog.colour_by, "club")
    user.qtbot.waitUntil(lambda: strip.isVisible() and "Mr. Hi" in strip.accessibleDescription())
    assert not strip.geometry().intersects(user.canvas.geometry())
    assert len(strip.legend.entries) == len(user.document.partition.communities)
    scene = user.canvas.picture.scene
    clubs = scene.graph.node_attributes["club"].to_pylist()
    assert len(set(zip(clubs, scene.colours.tolist(), strict=True))) == len(set(scene.colours.tolist())) == 2
    type_into(dialog.node_colours.edit, "blue, red")
    settle(user)
    assert set(user.canvas.picture.scene.colours.tolist()) == {0x0000FF, 0xFF0000}
    QTest.mouseClick(dialog.reset, LEFT)
    user.qtbot.waitUntil(strip.isHidden)
    assert user.canvas.picture.scene.colouring is None


@pytest.mark.parametrize("budget", [policy.budget, 0])
def test_a_measure_follows_edits_and_filters(open_window, monkeypatch, budget):
    user = open_window()
    monkeypatch.setattr(policy, "budget", budget)
    user.document.set_appearance(Appearance(colour_by="participation", size_by="betweenness"))
    settle(user)
    before = user.canvas.picture.scene.colouring.values.numbers
    user.drag(1, 34)
    settle(user)
    scene = user.canvas.picture.scene
    assert np.array_equal(scene.colouring.values.numbers, participations(user.document.partition))
    assert not np.array_equal(scene.colouring.values.numbers, before)
    assert (scene.sizes.values.title, scene.graph.names[scene.sizes.ranking[0]]) == ("Betweenness", 1)
    user.window.workspace.set_filters(Filters(least_degree=4))
    user.wait()
    settle(user)
    scene = user.canvas.picture.scene
    assert len(scene.colours) == len(scene.sizes.values.numbers) == scene.graph.node_count < 34


def test_ones_own_colours_are_checked_and_saved(open_window, tmp_path):
    user = open_window()
    dialog = opened_dialog(user)
    pick(user, dialog.colours, "Your own")
    type_into(dialog.own_colours.edit, "teal, blurple")
    assert "'blurple' is not a colour" in dialog.own_colours.problem.text()
    type_into(dialog.own_colours.edit, "teal, #102030")
    assert [user.document.styles.colour(each) for each in (0, 1)] == [0x008080, 0x102030]
    pick(user, dialog.shape_by, "club")
    dialog.close()
    user.command("save")
    user.choose_file(tmp_path / "club.coterie")
    user.wait()
    assert finish(read_project(tmp_path / "club.coterie")).state.appearance == user.document.state.appearance


def test_a_turn_is_one_undo_step_and_takes_a_drop_along(open_window):
    user = open_window()
    document, first = user.document, user.document.positions
    user.drag(1, 34)
    user.wait()
    start, steps = document.positions, document.undo_stack.index()
    user.command("turn")
    dialog = user.dialog(TurnDialog)
    dialog.activateWindow()
    user.qtbot.waitUntil(dialog.isActiveWindow)
    for _ in range(6):
        QTest.keyClick(dialog.slider, Qt.Key.Key_PageUp)
    assert (dialog.angle.value(), document.undo_stack.index()) == (90, steps + 1)
    assert document.positions - document.positions[5] == pytest.approx((start - start[5])[:, ::-1] * (1, -1))
    QTest.mouseClick(dialog.flips["horizontal"], LEFT)
    document.seek(document.cursor - 1)
    assert document.positions - document.positions[5] == pytest.approx(-(first - first[5])[:, ::-1])
    document.seek(document.cursor + 1)
    document.undo_stack.setIndex(steps)
    assert np.array_equal(document.positions, start)
    assert dialog.angle.value() == 0
