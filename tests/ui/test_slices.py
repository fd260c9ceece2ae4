import csv
import random

import networkx as nx
import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from guiapp.detection.registry import LEIDEN
from guiapp.graph.edits import RemoveNodes
from guiapp.graph.filters import Filters
from guiapp.graph.provenance import Slicing
from guiapp.model.checks import CheckKind
from guiapp.model.methods_paragraph import methods_paragraph
from guiapp.model.operations.slicing import with_slicing
from guiapp.model.profiles.sheet import Row
from guiapp.runtime.work import finish
from guiapp.session.comparison_choices import reading
from guiapp.ui import notices
from guiapp.ui.export.dialog import ExportDialog
from guiapp.ui.slices.dialog import SlicingDialog
from tests.ui.journeys import find
from tests.ui.user import LEFT, SHIFT

Key = Qt.Key
# Cat goes over to the other group after the first year, and Zed is there in the last year only.
GROUPS = {
    2001: (["Ann", "Bob", "Cat", "Dan", "Eve"], ["Pam", "Quin", "Rex", "Sue"]),
    2002: (["Ann", "Bob", "Dan", "Eve"], ["Cat", "Pam", "Quin", "Rex", "Sue"]),
    2003: (["Ann", "Bob", "Dan", "Zed"], ["Cat", "Pam", "Quin", "Rex", "Sue"]),
}


def graph_of(year):
    graph = nx.compose(*map(nx.complete_graph, GROUPS[year]))
    graph.add_edge("Ann", "Pam")
    return graph


@pytest.fixture
def offered(user, tmp_path):
    lines = [f"{a},{b},{year}" for year in GROUPS for a, b in graph_of(year).edges]
    (path := tmp_path / "years.csv").write_text("\n".join(["source,target,time", *lines]))
    user.window.opener.open(path)
    user.wait()
    return user.dialog(SlicingDialog)


@pytest.fixture
def sliced(user, offered):
    QTest.mouseClick(offered.slice, LEFT)
    settle(user)
    return user


def settle(user):
    user.wait()
    user.window.activateWindow()
    user.qtbot.waitUntil(user.window.isActiveWindow)
    user.canvas.setFocus()


def homes(user, name):
    return [user.community(f"{name} ({year})") for year in GROUPS if name in graph_of(year)]


def profile(user):
    return [line for line in user.window.side.profile.rows.rows.lines if isinstance(line, Row)]


def test_a_graph_without_slices_shows_none_of_it(user):
    window = user.window
    assert not window.toolbar.coupling.isVisible()
    assert not window.commands["slices"].isVisible()
    assert "bar" not in vars(window.slices)
    assert user.document.on_show.state is user.document.state


def test_slicing_is_offered_and_is_one_undo_step(user, offered):
    assert not offered.isModal()
    assert user.document.graph.slices is None
    assert offered.outcome.text().startswith("3 slices, of 17 listed edges")
    QTest.mouseClick(offered.slice, LEFT)
    settle(user)
    user.check_q()
    assert user.text("remark") == "over 3 slices · 2 communities"
    assert "10 nodes  ·  51 edges in 3 slices" in user.window.status.facts.text()
    assert homes(user, "Cat") == [homes(user, "Ann")[0], *homes(user, "Pam")[1:]]
    user.window.resize(1050, 700)
    user.qtbot.waitUntil(
        lambda: user.window.toolbar.width() == 1050 and user.window.toolbar.export.isVisible()
    )
    assert user.window.toolbar.coupling.isVisible()
    for name, count in (("undo", 0), ("redo", 3)):
        user.command(name)
        user.wait()
        assert len(user.document.graph.slices or ()) == count
        user.check_q()
    user.command("slice")
    QTest.mouseClick(user.dialog(SlicingDialog).take_off, LEFT)
    user.wait()
    assert user.document.graph.node_count == 10
    assert not user.window.slices.bar.isVisible()


def test_the_graph_is_edited_with_its_slices_off_and_all_can_be_undone(sliced):
    user, workspace, stack = sliced, sliced.window.workspace, sliced.document.undo_stack
    find(user, "Cat")
    assert not user.window.commands["delete"].isEnabled()
    scores = [user.q_shown]
    for act in (
        lambda: workspace.set_slicing(None),
        lambda: workspace.edits.make(RemoveNodes(("Cat",))),
        lambda: workspace.set_slicing(Slicing("time")),
    ):
        act()
        user.wait()
        scores.append(user.q_shown)
    assert user.document.on_show.graph.node_count == 8
    for command, expected in (("undo", scores[-2::-1]), ("redo", scores[1:])):
        for score in expected:
            user.command(command)
            user.wait()
            assert user.q_shown == score
    assert not stack.canRedo()


def test_thousands_of_slices_are_refused_with_a_better_width(user, tmp_path):
    lines = [f"{time % 7},{time % 11},{1_700_000_000 + 60 * time}" for time in range(1200)]
    (path := tmp_path / "calls.csv").write_text("\n".join(["source,target,time", *lines]))
    user.window.opener.open(path)
    dialog = user.dialog(SlicingDialog)
    user.qtbot.waitUntil(lambda: dialog.preview is not None)
    assert (dialog.every.text(), len(dialog.histogram.histogram.cuts)) == ("1h", 20)
    dialog.every.selectAll()
    QTest.keyClicks(dialog.every, "1min")
    user.qtbot.waitUntil(lambda: "1,200 slices" in dialog.outcome.text())
    assert not dialog.slice.isEnabled()
    QTest.mouseClick(dialog.suggestion, LEFT)
    user.qtbot.waitUntil(lambda: dialog.outcome.text().startswith("20 slices"))


def test_several_files_become_a_slice_each(user, tmp_path):
    paths = [tmp_path / f"club-year{year}-edges.csv" for year in GROUPS]
    for path, year in zip(paths, GROUPS, strict=True):
        path.write_text("\n".join(["source,target", *map(",".join, graph_of(year).edges)]))
    user.window.opener.open_together(paths[::-1])
    QTest.mouseClick(user.dialog(SlicingDialog).slice, LEFT)
    user.wait()
    assert user.document.graph.slices.labels == ("year2001", "year2002", "year2003")


def test_keys_and_play_go_through_the_slices_and_nothing_moves(sliced):
    user, view = sliced, sliced.canvas.camera.viewport
    place, names = user.at("Cat (2001)"), [user.document.styles.name(each) for each in (0, 1)]
    for year in (2002, 2003):
        user.key(Key.Key_Right)
        user.wait()
        scene = user.canvas.picture.scene
        assert nx.utils.edges_equal(scene.graph.to_networkx().edges, graph_of(year).edges)
        assert (user.at(f"Cat ({year})"), user.canvas.camera.viewport) == (place, view)
        assert [scene.styles.name(each) for each in (0, 1)] == names
    assert user.window.slices.bar.facts.text() == "9 nodes · 17 edges"
    user.key(Key.Key_Space)
    assert user.document.slice_index == 0
    user.window.slices.player.timer.setInterval(1)
    user.qtbot.waitUntil(lambda: not user.window.slices.player.is_playing)
    assert user.document.slice_index == 2


@pytest.mark.parametrize("onwards", [False, True])
def test_a_drag_moves_a_node_in_this_slice_or_from_here_on(sliced, onwards):
    user, steps = sliced, sliced.document.undo_stack.count()
    user.key(Key.Key_Right)
    user.wait()
    own, other = homes(user, "Bob")[0], homes(user, "Rex")[0]
    user.press("Bob (2002)")
    user.move("Rex (2002)")
    assert "A: from here on" in user.canvas.gesture.hint
    if onwards:
        user.key(Key.Key_A)
    user.check_q(user.window.workspace.drag.partition.membership)
    promised = user.q_shown
    user.release()
    user.wait()
    assert homes(user, "Bob") == [own, other, other if onwards else own]
    assert (user.q_shown, user.document.undo_stack.count()) == (promised, steps + 1)
    user.command("undo")
    assert homes(user, "Bob") == [own] * 3
    user.key(Key.Key_1 + other)
    assert homes(user, "Bob") == [own, other, other if onwards else own]
    user.check_q()


def test_a_node_has_one_place_in_all_slices(sliced):
    user, target = sliced, sliced.at("Bob (2001)") + QPoint(25, 25)
    user.drag("Bob (2001)", target, SHIFT)
    user.key(Key.Key_End)
    user.wait()
    assert (user.at("Bob (2003)") - target).manhattanLength() <= 2


def test_the_selection_follows_a_node_even_through_its_absence(sliced):
    user = sliced
    assert find(user, "Zed") == "Zed (2003)"
    user.key(Key.Key_Left)
    user.wait()
    assert (user.selected(), user.text("profile-title")) == (set(), "Zed")
    assert "absent" in user.text("profile-summary")
    user.key(Key.Key_Right)
    assert user.selected() == {"Zed (2003)"}
    find(user, "Cat")
    assert user.text("profile-summary").startswith("Changes once")
    rows = profile(user)[:3]
    assert [(row.lead, row.community, row.figure) for row in rows] == list(
        zip(("2001", "2002", "2003"), homes(user, "Cat"), "444", strict=True)
    )
    listed = user.window.side.profile.rows
    listed.scrollToTop()
    QTest.mouseClick(listed.viewport(), LEFT, pos=listed.visualRect(listed.rows.index(1)).center())
    assert user.selected() == {"Cat (2001)"}


def test_a_selected_community_is_followed_as_its_members_change(sliced):
    user, table = sliced, sliced.window.side.communities
    row = table.rows.communities.tolist().index(homes(user, "Ann")[0])
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.rows.index(row, 0)).center())
    user.command("last-slice")
    user.wait()
    assert user.selected() == {f"{name} (2003)" for name in GROUPS[2003][0]}
    assert [row.figure for row in profile(user)[:3]] == ["5", "4", "4"]
    assert table.rows.index(row, 1).data() == "4"


def test_checks_and_other_objectives_apply_to_the_slice_and_say_so(sliced):
    user, shown = sliced, sliced.document.on_show
    user.command("check-stability")
    user.wait()
    assert user.text("slice-note") == "About 2001 alone, not all 3 slices"
    assert shown.score == pytest.approx(nx.community.modularity(graph_of(2001), GROUPS[2001]))
    for command, holds in (("next-slice", False), ("previous-slice", True)):
        user.command(command)
        assert (shown.state.current_check(CheckKind.STABILITY) is not None) == holds
    user.window.workspace.set_filters(Filters(least_degree=4))
    user.wait()
    assert shown.state.current_check(CheckKind.STABILITY) is None
    user.command("objective-map")
    user.wait()
    assert "of 2001 alone: L = " in user.text("slice-score")
    user.check_q()
    user.window.workspace.runs.run(LEIDEN)
    user.wait()
    assert user.document.state.history.origin.scoring.objective == "modularity"
    assert user.window.toolbar.objective.text() == "Modularity"


def test_the_methods_tell_of_the_checks_of_each_slice(sliced):
    sliced.command("next-slice")
    sliced.command("check-stability")
    sliced.wait()
    sliced.command("next-slice")
    methods = finish(methods_paragraph(sliced.window.workspace.layouts.snapshot()))
    assert methods.count("checked alone") == 1
    account = methods.split("The slice '2002' was checked alone, without the coupling. Over ")[1]
    assert "9 of 9 nodes" in account
    assert "ω" not in account.split("consensus")[0]


def test_compare_takes_the_slice_on_show_from_a_long_table(sliced, tmp_path):
    (path := tmp_path / "long.csv").write_text("node,slice,community\nAnn,2001,a\nBob,2002,b\nCat,2002,c")
    sliced.command("next-slice")
    shown = sliced.document.on_show
    found = finish(reading(shown.state, path)).load()
    names = {
        shown.graph.names[at]: found.styles.name(found.membership[at]) for at in found.covered.nonzero()[0]
    }
    assert names == {"Bob": "b", "Cat": "c"}


def test_exports_and_a_project(sliced, tmp_path):
    user = sliced
    user.command("check-stability")
    user.wait()
    user.window.toolbar.coupling.setValue(0.5)
    user.check_q()
    user.command("last-slice")
    for table, count in (("membership", 27), ("nodes", 9), ("edges", 17)):
        user.window.exporter.export_data(path := tmp_path / f"{table}.csv", table)
        user.wait()
        assert len(list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))) == count
        assert ("2003 alone" in user.notices) == (table != "membership")
    user.window.exporter.export_figure(path := tmp_path / "figure.svg")
    user.wait()
    assert [word in path.read_text("utf-8") for word in ("Zed", "scored alone", "Eve")] == [True, True, False]
    q, positions = user.q_shown, user.document.positions
    user.window.saver.save_to(path := tmp_path / "years.coterie")
    user.wait()
    user.window.opener.open(path)
    user.wait()
    assert (user.q_shown, len(user.document.state.checks), user.notices) == (q, 1, "")
    assert np.allclose(user.document.positions, positions)
    assert user.document.on_show.label == "2003"


def test_every_command_works_or_is_refused_with_a_reason(sliced, monkeypatch):
    def fail(error):
        raise error

    monkeypatch.setattr(notices, "record", fail)
    user, dice = sliced, random.Random(0)
    leaving = (
        "quit",
        "sample",
        "lesson",
        "new",
        "manual",
        "undo",
        "text-",
        "theme-",
        "larger-text",
        "smaller-text",
    )
    for action in user.window.findChildren(QAction):
        if (name := action.objectName()) and not name.startswith(leaving):
            user.document.select(np.array([dice.randrange(user.document.graph.node_count)]))
            action.trigger()
            user.wait()
            for dialog in user.window.findChildren(QDialog):
                dialog.reject()
            user.window.presentation.leave()
            assert user.document.graph.slices is not None, name
            user.check_q()


def test_the_offer_covers_no_notice(user, tmp_path):
    lines = [f"{a},{b},{year}" for year in GROUPS for a, b in graph_of(year).edges]
    (path := tmp_path / "years.csv").write_text("\n".join(["source,target,time", *lines]))
    user.window.notices.tell("A long note.\n" * 15, stays=True, topic="long")
    user.window.opener.open(path)
    user.wait()
    dialog = user.dialog(SlicingDialog).geometry()
    areas = [each.rect().translated(each.mapToGlobal(QPoint())) for each in user.window.notices.shown]
    assert len(areas) == 2
    assert not any(map(dialog.intersects, areas))


def test_the_methods_count_copies_as_copies(sliced):
    user = sliced
    user.document.select([0])
    user.document.set_moves_onwards(True)
    user.command("pin")
    user.window.workspace.runs.run(LEIDEN)
    user.wait()
    user.document.select([0])
    user.command("join-new")
    for slicing in (Slicing("time"), None):
        snapshot = finish(with_slicing(user.window.workspace.layouts.snapshot(), slicing))
        text = finish(methods_paragraph(snapshot))
        assert "3 copies of nodes pinned" in text
        assert "reassigned 3 copies of nodes" in text


def test_the_figure_of_one_slice_is_not_called_the_whole_graph(sliced):
    sliced.command("export-figure")
    dialog = sliced.dialog(ExportDialog)
    assert (dialog.area.currentText(), dialog.area.value) == ("This slice", False)
    dialog.reject()
