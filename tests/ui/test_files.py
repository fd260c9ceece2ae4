import csv
import gc
import subprocess
import sys

import networkx as nx
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from guiapp.session import autosave, autosave_files
from tests.ui.user import CTRL, LEFT, NONE

Button = QMessageBox.StandardButton
TRIANGLES = "source,target,weight\na,b,2\nb,c,2\nc,a,2\nc,d,1\nd,e,2\ne,f,2\nf,d,2\n"


@pytest.fixture
def write(tmp_path):
    def write_(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write_


def open_file(user, path):
    user.command("open")
    user.choose_file(path)


def answer(user, button):
    QTest.mouseClick(user.dialog(QMessageBox).button(button), LEFT)


def test_opening_by_menu_says_what_was_read(user, write):
    open_file(user, write("pair.csv", TRIANGLES + "a,,1\n"))
    assert "Read 6 nodes and 7 edges from pair.csv." in user.notices
    assert "an edge from 'source' to 'target', weighted by 'weight'." in user.notices
    assert len(user.notices.splitlines()) > 1
    assert user.window.notices.shown[0].height() > 40
    assert user.window.membership().tolist() == [0, 0, 0, 1, 1, 1]
    assert next(iter(user.menu("recent"))).startswith("pair.csv")
    user.check_q()


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # PySide 6.11 has no other constructor
def test_dropping_a_file_shows_its_stored_partition(user, tmp_path):
    source = nx.path_graph(4)
    nx.set_node_attributes(source, {0: 5, 1: 5, 2: 5, 3: 9}, "modularity_class")
    nx.write_graphml(source, tmp_path / "path.graphml")
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(tmp_path / "path.graphml")])
    enter = QDragEnterEvent(QPoint(200, 200), Qt.DropAction.CopyAction, dropped, LEFT, NONE)
    QApplication.sendEvent(user.window, enter)
    assert enter.isAccepted()
    QApplication.sendEvent(
        user.window, QDropEvent(QPointF(200, 200), Qt.DropAction.CopyAction, dropped, LEFT, NONE)
    )
    user.wait()
    assert user.window.membership().tolist() == [0, 0, 0, 1]


def test_a_bad_file_leaves_the_open_graph_as_it_was(user, write):
    user.drag(9, 17)
    state = user.document.state
    open_file(user, write("bad.csv", TRIANGLES + "a,f,<b>heavy</b>\n"))
    assert "bad.csv, line 9" in user.notices
    assert user.document.state is state
    assert user.document.undo_stack.canUndo()


def test_negative_weights_make_a_signed_graph_and_offer_the_other_choices(user, write):
    open_file(user, write("signed.csv", TRIANGLES + "a,f,-3\n"))
    assert user.document.graph.is_signed
    user.choose("Use absolute values")
    assert user.document.graph.weights.sum() == 16


def test_node_tables_and_partitions(user, write):
    open_file(user, write("pair.csv", TRIANGLES))
    user.command("join-nodes")
    user.choose_file(
        write("nodes.csv", "id,label,team\na,Ash,x\nb,Box,x\nc,Cob,y\nd,Elm,y\ne,Fir,y\nf,Oak,y\nzz,Yew,y\n")
    )
    assert "zz" in user.notices
    assert user.document.graph.label(0) == "Ash"
    user.menu("from-attribute")["team"].trigger()
    user.wait()
    assert [user.document.styles.name(each) for each in user.window.membership()] == list("xxyyyy")
    user.command("from-file")
    user.choose_file(write("groups.txt", "a 1\nb 2\nc 1\nd 2\ne 1\nf 2\n"))
    assert user.community("a") == user.community("e") != user.community("b")
    user.check_q()


def test_dialogs_start_beside_several_files_and_complete_no_name_to_save(user, tmp_path):
    (folder := tmp_path / "waves").mkdir()
    for name in ("1.csv", "2.csv"):
        (folder / name).write_text("source,target\na,b\nb,c\n")
    user.window.opener.open_together(sorted(folder.iterdir()))
    user.wait()
    user.command("export-membership")
    dialog = user.dialog(QFileDialog)
    assert dialog.directory().dirName() == "waves"
    assert dialog.findChild(QLineEdit, "fileNameEdit").completer() is None
    dialog.reject()


def test_a_note_beside_the_button_for_a_change_gives_no_other_way(user, tmp_path):
    rows = [f"reader {each // 2},book {each % 3}" for each in range(30)]
    (path := tmp_path / "loans.csv").write_text("\n".join(["source,target", *rows]))
    user.window.opener.open(path)
    user.wait()
    assert ("may be two-mode." in user.notices, "--two-mode" in user.notices) == (True, False)


def test_a_lone_pin_is_said_to_bind_nothing(user):
    user.document.select([0, 33])
    user.command("pin")
    assert "One pin alone" not in user.notices
    user.document.select([0])
    user.command("pin")
    assert "One pin alone" in user.notices


def test_exports(user, tmp_path):
    user.drag(9, 17)
    user.window.exporter.export_figure(tmp_path / "figure.png")
    user.wait()
    assert QImage(str(tmp_path / "figure.png")).width() == 2126
    user.window.exporter.export_figure(tmp_path / "figure.svg")
    user.wait()
    assert f"Q = {user.text('modularity')}" in (tmp_path / "figure.svg").read_text()
    user.command("export-membership")
    user.choose_file(tmp_path / "members.csv")
    with (tmp_path / "members.csv").open(encoding="utf-8-sig") as file:
        assert [int(row["community"]) for row in csv.DictReader(file)] == user.window.membership().tolist()
    user.command("export-graph")
    user.choose_file(tmp_path / "graph")
    assert nx.read_graphml(tmp_path / "graph.graphml").nodes["9"]["community"] == user.community(9)


def test_saving_clears_the_mark_and_reopens_the_same(user, open_window, tmp_path):
    user.drag(9, 17)
    user.document.rename(0, "Officers")
    assert user.window.isWindowModified()
    user.key(Qt.Key.Key_S, CTRL)
    user.choose_file(tmp_path / "club")
    assert not user.window.isWindowModified()
    assert user.window.windowTitle().startswith("club.coterie")
    other = open_window(nx.path_graph(3))
    next(iter(other.menu("recent").values())).trigger()
    other.wait()
    assert other.window.membership().tolist() == user.window.membership().tolist()
    assert (other.document.positions == user.document.positions).all()
    assert (other.document.styles.name(0), other.text("caption")) == ("Officers", user.text("caption"))


def test_unsaved_work_is_never_discarded_without_a_question(user, write, tmp_path):
    user.drag(9, 17)
    assert not user.window.close()
    answer(user, Button.Cancel)
    open_file(user, write("pair.csv", TRIANGLES))
    answer(user, Button.Cancel)
    assert user.document.graph.node_count == 34
    open_file(user, tmp_path / "pair.csv")
    answer(user, Button.Save)
    user.choose_file(tmp_path / "kept.coterie")
    assert (tmp_path / "kept.coterie").exists()
    assert user.document.graph.node_count == 6
    assert user.window.saver.project is None
    user.drag("a", "f")
    user.window.close()
    answer(user, Button.Discard)
    assert not user.window.isVisible()


def test_a_failed_save_keeps_the_mark_and_the_window(user, tmp_path):
    user.drag(9, 17)
    user.window.saver.save_to(tmp_path / "gone" / "club.coterie")
    user.window.close()
    user.wait()
    assert "Could not write" in user.notices
    assert user.window.isVisible()
    assert user.window.isWindowModified()


def test_a_running_windows_autosave_is_its_own_and_goes_when_saved(user, open_window, monkeypatch, tmp_path):
    monkeypatch.setattr(autosave, "SECONDS_TO_COPY", 0.0)
    folder = autosave_files.data_folder() / "autosave"
    user.drag(9, 17)
    user.qtbot.waitUntil(
        lambda: any(folder.glob("*.coterie")) and not user.window.saver.autosave.jobs.running
    )
    other = open_window()
    other.window.opener.offer_recovery()
    gc.collect()
    assert other.notices == ""
    user.window.saver.save_to(tmp_path / "club.coterie")
    user.qtbot.waitUntil(lambda: not any(folder.iterdir()))


CRASH = """
import os, networkx, guiapp
from PySide6.QtWidgets import QApplication
from guiapp.session import autosave, autosave_files
autosave.SECONDS_TO_COPY = 0.0
window = guiapp.show(networkx.barbell_graph(4, 0), block=False)
window.document.rename(0, "Rescued")
while not any((autosave_files.data_folder() / "autosave").glob("*.coterie")):
    QApplication.processEvents()
os._exit(9)
"""


def test_work_is_recovered_after_a_crash(user):
    assert subprocess.run([sys.executable, "-c", CRASH], timeout=120, check=False).returncode == 9
    user.window.opener.offer_recovery()
    user.choose("Recover it")
    assert (user.document.graph.node_count, user.document.styles.name(0)) == (8, "Rescued")
    assert user.window.isWindowModified()
    assert any((autosave_files.data_folder() / "autosave").glob("*.coterie"))
    user.window.close()
    answer(user, Button.Discard)
    assert not any((autosave_files.data_folder() / "autosave").glob("*.coterie"))


def test_saving_while_reopening_the_same_project_keeps_what_was_saved(user, tmp_path):
    user.window.saver.save_to(tmp_path / "club.coterie")
    user.wait()
    user.document.rename(0, "Kept")
    open_file(user, tmp_path / "club.coterie")
    answer(user, Button.Save)
    user.wait()
    assert (user.document.styles.name(0), user.document.undo_stack.count()) == ("Kept", 0)


def test_a_node_table_that_is_opened_offers_to_join(user, write):
    open_file(user, write("pair.csv", TRIANGLES))
    open_file(user, write("nodes.csv", "Id,Label\na,Ash\nb,Box\nc,Cob\nd,Elm\ne,Fir\nf,Oak\n"))
    user.choose("Join it to the open graph")
    user.wait()
    assert (user.document.graph.title, user.document.graph.label(0)) == ("pair.csv", "Ash")


def test_the_membership_has_names_once_one_is_chosen(user, tmp_path):
    user.document.rename(int(user.window.membership()[0]), "Instructor")
    user.window.exporter.export_data(tmp_path / "members.csv")
    user.wait()
    lines = (tmp_path / "members.csv").read_text(encoding="utf-8-sig").splitlines()
    assert lines[0] == "node,community,community_name"
    assert lines[1].endswith(",Instructor")
    assert lines[-1] == "34,0,Blue (node 34)"
