import gc
import traceback
import weakref

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QInputDialog

from guiapp.graph import edits
from guiapp.ui import notices
from guiapp.ui.merge_dialog import MergeDialog
from tests.ui.user import CTRL

_TRIANGLES = "source,target\nAnn,Bob\nBob,Cy\nCy,Ann\nCy,Di\nDi,Ed\nEd,Flo\nFlo,Di\n"


def rename(user, name, new_name):
    user.click(name)
    user.key(Qt.Key.Key_F2)
    dialog = user.dialog(QInputDialog)
    dialog.setTextValue(new_name)
    dialog.accept()
    user.window.activateWindow()
    user.wait()


def test_delete_changes_q_and_moves_neither_the_nodes_nor_the_view(user):
    points = {name: user.at(name) for name in user.document.graph.names if name != 17}
    user.click(17)
    user.key(Qt.Key.Key_Delete)
    user.wait()
    assert (user.document.graph.node_count, user.document.graph.edge_count) == (33, 76)
    assert {name: user.at(name) for name in points} == points
    user.check_q()
    user.command("undo")
    user.wait()
    assert {name: user.at(name) for name in points} == points
    assert user.document.graph.node_count == 34
    user.check_q()


def test_f2_renames_a_node_and_a_name_that_is_taken_offers_a_merge(user):
    point = user.at(1)
    rename(user, 1, "Mr Hi")
    assert (user.at("Mr Hi"), user.selected()) == (point, {"Mr Hi"})
    rename(user, 2, "Mr Hi")
    user.choose("Merge the two")
    assert user.document.graph.node_count == 33
    assert "1 edge between the merged nodes: dropped." in user.notices
    user.check_q()


def test_merging_can_keep_the_edge_between_the_nodes(user):
    user.click(33)
    user.click(34, CTRL)
    user.command("merge-nodes")
    dialog = user.dialog(MergeDialog)
    dialog.keeps_loops.click()
    dialog.accept()
    user.wait()
    graph = user.document.graph
    assert (user.selected(), graph.weights.sum(), graph.self_loop_count) == ({34}, 78, 1)
    user.check_q()


def test_an_isolated_part_stays_in_view_through_a_deletion(user):
    user.document.select(np.arange(10))
    user.command("isolate")
    user.wait()
    point, count = user.at(9), len(user.window.workspace.views.part.nodes)
    user.click(3)
    user.command("delete")
    user.wait()
    assert (len(user.window.workspace.views.part.nodes), user.at(9)) == (count - 1, point)


@pytest.mark.parametrize("nodes", [0, 1])
def test_every_command_copes_with_a_graph_without_edges(user, monkeypatch, tmp_path, nodes):
    errors, window = [], user.window
    monkeypatch.setattr(notices, "record", lambda error: errors.append(traceback.format_exception(error)))
    user.command("new")
    user.wait()
    for _ in range(nodes):
        window.workspace.edits.make(edits.AddNodes(places=((1.0, 1.0),)))
    window.saver.save_to(tmp_path / "blank.coterie")
    user.wait()
    window.opener.open(tmp_path / "blank.coterie")
    user.wait()
    assert (user.document.graph.node_count, user.text("modularity")) == (nodes, "–")
    for action in window.findChildren(QAction):
        name = action.objectName()
        if name and action.isEnabled() and not name.startswith(("quit", "sample", "lesson", "manual", "new")):
            action.trigger()
            user.wait()
            QTest.qWait(1)
            for dialog in window.findChildren(QDialog):
                dialog.reject()
    for name in ("out.png", "out.svg"):
        window.exporter.export_figure(tmp_path / name)
        user.wait()
    window.workspace.edits.make(edits.AddEdges(tuple("abcd"), tuple("bcae")))
    user.wait()
    user.check_q()
    assert not errors, "".join(errors[0])


def test_reload_carries_the_study_over_and_asks_for_a_reopened_projects_file(user, tmp_path):
    path, window = tmp_path / "friends.csv", user.window
    path.write_text(_TRIANGLES)
    window.opener.open(path)
    user.wait()
    rename(user, "Ann", "Anne")
    user.key(Qt.Key.Key_P)
    user.document.rename(user.community("Ed"), "Lunch")
    path.write_text(corrected := _TRIANGLES.replace("Cy,Di", "Abe,Di"))
    user.key(Qt.Key.Key_F5, Qt.KeyboardModifier.ControlModifier)
    user.wait()
    assert "Reloaded friends.csv: 1 node added (Abe), 1 edge added, 1 edge removed." in user.notices
    assert "Made 1 edit of yours again." in user.notices
    assert user.document.state.pins.tolist() == [user.document.graph.index_of("Anne")]
    assert user.document.styles.name(user.community("Ed")) == "Lunch"
    user.check_q()
    window.saver.save_to(tmp_path / "friends.coterie")
    user.wait()
    assert path.read_text() == corrected
    window.opener.open(tmp_path / "friends.coterie")
    user.wait()
    user.command("reload")
    user.choose_file(path)
    assert "nothing has changed" in user.notices
    user.choose("Reload without my edits")
    assert "Ann" in user.document.graph.names
    user.command("undo")
    assert "Anne" in user.document.graph.names


def test_the_window_keeps_no_former_version_of_an_edited_graph(user):
    versions = weakref.WeakSet()
    for turn, page in enumerate(["node-table", "matrix", "attributes", "community-table"] * 2):
        user.command(page)
        user.window.workspace.edits.make(edits.RemoveNodes((str(10 + turn),)))
        user.wait()
        versions.add(user.document.graph.rows)
        versions.add(user.document.state.network)
        user.drag(3, 34 if turn % 2 else 1)
        user.command("run-leiden")
        user.wait()
    gc.collect()
    # Each hidden page may hold the one that it last showed.
    assert len(versions) <= 2 * 4
