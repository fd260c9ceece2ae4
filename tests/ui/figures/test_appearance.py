import networkx as nx
import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from guiapp.drawing.appearance import Appearance
from guiapp.drawing.palette import palette
from guiapp.layout.kinds import LayoutKind
from guiapp.layout.tuning import Tuning
from guiapp.ui.appearance.dialog import AppearanceDialog
from guiapp.ui.appearance.layout_dialog import LayoutDialog
from tests.drawing.pictures import pixels_of
from tests.ui.user import CTRL, LEFT


def shown(user):
    user.wait()
    return pixels_of(user.canvas.picture.frames.latest.image)


def listed_colour(user):
    swatch = user.window.side.communities.rows.index(0, 0).data(Qt.ItemDataRole.DecorationRole)
    return swatch.pixmap(56).toImage().pixel(8, 28) & 0xFFFFFF


def press(widget, key, times=1):
    for _ in range(times):
        QTest.keyClick(widget, key)


def test_each_control_changes_the_picture_at_once_and_undo_restores_it(open_window):
    source = nx.DiGraph(nx.karate_club_graph().edges(data=True))
    nx.set_node_attributes(source, {each: 100 - each for each in source}, "age")
    user = open_window(source)
    user.window.workspace.switch(directed=True)
    first = last = shown(user)
    user.key(Qt.Key.Key_J, CTRL)
    dialog = user.dialog(AppearanceDialog)
    user.qtbot.waitUntil(dialog.isActiveWindow)
    assert dialog.switches["arrows"].isChecked()
    for control, key in [
        *[(dialog.size_by, Qt.Key.Key_Down)] * 3,
        (dialog.node_scale.slider, Qt.Key.Key_PageUp),
        (dialog.edge_scale.slider, Qt.Key.Key_PageUp),
        (dialog.colours, Qt.Key.Key_Down),
        (dialog.label_column, Qt.Key.Key_End),
        (dialog.label_count, Qt.Key.Key_Up),
        (dialog.edge_opacity.slider, Qt.Key.Key_PageDown),
        (dialog.shape_by, Qt.Key.Key_Down),
        (dialog.colour_by, Qt.Key.Key_Down),
        (dialog.label_scale.slider, Qt.Key.Key_PageDown),
        *((box, Qt.Key.Key_Space) for field, box in dialog.switches.items() if field != "names"),
    ]:
        press(control, key)
        before, last = last, shown(user)
        assert not np.array_equal(before, last), user.document.state.appearance
    assert user.document.state.appearance.size_column == "age"
    assert user.canvas.picture.scene.styles.colour(0) == palette("vivid")[0]
    user.check_q()
    assert listed_colour(user) == palette("vivid")[0]
    while user.document.state.appearance != Appearance():
        QTest.keyClick(dialog, Qt.Key.Key_Z, CTRL)
    assert listed_colour(user) == palette()[0]
    assert np.array_equal(shown(user), first)
    assert dialog.size_by.currentText() == "Degree"


def test_hovering_dragging_and_other_views_work_in_any_appearance(open_window):
    user = open_window(nx.DiGraph(nx.karate_club_graph().edges))
    user.document.set_appearance(Appearance(size_by="strength", node_scale=1.5, curved=True, arrows=True))
    user.wait()
    user.move(0)
    assert user.canvas.hovered == 0
    user.drag(8, 16)
    assert user.community(8) == user.community(16)
    user.check_q()
    for command in ("isolate", "open-community", "community-graph"):
        user.document.select(np.array([0]))
        user.command(command)
        user.wait()
        scene = user.canvas.picture.scene
        assert scene.graph.node_count < 34
        assert scene.sizes.scale == 1.5
        assert scene.bend > 0
        assert (np.diff(scene.sizes.relative[scene.sizes.ranking]) <= 1e-9).all()


def test_a_fixed_node_is_marked_and_stays_through_every_layout(user):
    user.click(9)
    unmarked = shown(user)
    user.key(Qt.Key.Key_X)
    assert not np.array_equal(shown(user), unmarked)
    node = user.document.graph.index_of(9)
    assert user.document.state.fixed.tolist() == [node]
    assert len(user.document.state.pins) == 0
    for kind in list(LayoutKind)[::-1]:
        before = user.document.positions
        user.command(f"layout-{kind}")
        user.wait()
        assert np.flatnonzero((user.document.positions == before).all(axis=1)).tolist() == [node]
    user.command("free-all")
    assert len(user.document.state.fixed) == 0


def test_a_layout_setting_runs_the_layout_as_one_undo_step(user):
    before = user.document.positions
    user.command("layout-settings")
    dialog = user.dialog(LayoutDialog)
    press(dialog.gravity.slider, Qt.Key.Key_End)
    user.wait()
    assert user.document.state.tuning == Tuning(gravity=4)
    assert not np.allclose(user.document.positions, before)
    user.command("undo")
    assert np.array_equal(user.document.positions, before)
    assert dialog.gravity.slider.value() == 0
    user.command("redo")
    QTest.mouseClick(dialog.reset, LEFT)
    user.wait()
    assert np.allclose(user.document.positions, before)


def test_a_project_keeps_the_appearance_the_settings_and_the_fixed_nodes(user, tmp_path):
    look = Appearance(arrows=False, label_count=3, node_scale=2, palette="light")
    user.document.set_appearance(look)
    user.window.workspace.layouts.toggle_fixed(np.array([4]))
    user.window.workspace.layouts.tune(Tuning(spacing=2))
    user.wait()
    user.command("save")
    user.choose_file(tmp_path / "kept")
    before = user.document.state
    user.window.opener.open(user.window.saver.project)
    user.wait()
    state = user.document.state
    assert state is not before
    assert (state.appearance, state.tuning, state.fixed.tolist()) == (look, Tuning(spacing=2), [4])
