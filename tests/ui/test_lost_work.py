"""Ways in which work could be lost, or a result misdescribed."""

import json
import os
import signal
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox

import guiapp
from guiapp.layout.kinds import LayoutKind
from guiapp.model.checks import CheckKind
from guiapp.model.operations.open import load
from guiapp.model.overrides import Overrides
from guiapp.runtime.work import Progress, finish
from guiapp.session import by_hand, layout_controller
from guiapp.session.autosave_files import claim_abandoned_copy
from guiapp.session.job_runner import wait_for_workers
from guiapp.session.worker_policy import policy
from guiapp.ui.files.import_dialog import ImportDialog
from tests.formats.test_misread import MISREAD


def edit(user, node=0):
    by_hand.assign(user.document, np.array([node]), user.document.unused_community())


def edits_in(path):
    return finish(load(path)).state.history.edit_count


def save(user):
    user.command("save")
    user.wait()


def opened(user, path, **options):
    user.window.opener.open(Path(path), **options)
    user.wait()
    return user


def methods(user):
    user.command("copy-methods")
    user.wait()
    return QGuiApplication.clipboard().text()


@pytest.fixture
def study(tmp_path):
    guiapp.write_graph(nx.barbell_graph(5, 1), tmp_path / "study.coterie")
    return tmp_path / "study.coterie"


def test_recovered_work_is_saved_to_its_own_project_from_any_folder(
    open_window, study, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    first = opened(open_window(), "study.coterie")
    edit(first)
    first.window.saver.autosave.close(keep=True)
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    guiapp.write_graph(nx.cycle_graph(7), "study.coterie")
    before = Path("study.coterie").read_bytes()

    second = open_window()
    second.window.opener.offer_recovery()
    second.choose("Recover it")
    save(second)
    assert (Path("study.coterie").read_bytes(), edits_in(study)) == (before, 1)


@pytest.mark.parametrize(("answer", "edits"), [("Cancel", 1), ("Replace It", 2), ("Save As…", 1)])
def test_a_save_asks_before_erasing_another_windows(open_window, study, answer, edits):
    first, second = opened(open_window(), study), opened(open_window(), study)
    edit(first)
    save(first)
    for node in (1, 2):
        edit(second, node)
    save(second)
    assert edits_in(study) == 1
    next(each for each in second.dialog(QMessageBox).buttons() if each.text() == answer).click()
    if answer == "Save As…":
        second.choose_file(study.with_name("mine.coterie"))
        assert edits_in(study.with_name("mine.coterie")) == 2
    second.wait()
    assert (edits_in(study), second.window.isWindowModified()) == (edits, answer == "Cancel")


@pytest.mark.parametrize("is_cancelled", [False, True])
def test_an_older_save_never_lands_last(user, study, monkeypatch, qtbot, is_cancelled):
    opened(user, study)
    has_begun, may_end, sync = threading.Event(), threading.Event(), os.fsync

    def first_is_slow(file):
        if not has_begun.is_set():
            has_begun.set()
            may_end.wait(60)
        sync(file)

    monkeypatch.setattr(os, "fsync", first_is_slow)
    edit(user)
    user.command("save")
    qtbot.waitUntil(has_begun.is_set, timeout=20_000)
    if is_cancelled:
        user.window.workspace.cancel_newest()
    edit(user, 1)
    user.command("save")
    if is_cancelled:
        user.wait()
    may_end.set()
    user.wait()
    assert wait_for_workers(20)
    assert (edits_in(study), user.window.isWindowModified()) == (2, False)


def test_an_export_does_not_replace_the_file_that_was_opened(user, tmp_path):
    (path := tmp_path / "edges.csv").write_text("a,b\nb,c\nc,a\nc,d\n")
    opened(user, path).window.exporter.export_data(path)
    user.wait()
    assert (path.read_text(), "would replace it" in user.notices) == ("a,b\nb,c\nc,a\nc,d\n", True)


def test_results_of_checks_are_work_like_any_other(open_window, study):
    user = opened(open_window(), study)
    for command in ("test-significance", "check-stability", "sweep-resolution"):
        user.command(command)
        user.wait()
        assert user.window.isWindowModified()
        save(user)
    text, test = methods(user), user.document.state.current_check(CheckKind.NULL_TEST).result
    for fact in (f"p = {test.p_value:.3g}", "99 random graphs", "Over 30 runs", "sweep of 41 resolutions"):
        assert fact in text

    again = opened(open_window(), study)
    assert methods(again) == text
    for command, title in (
        ("test-significance", "Chance"),
        ("check-stability", "Stability"),
        ("sweep-resolution", "Resolution"),
    ):
        again.command(command)
        page = again.window.checks.panel.pages[title]
        assert not page.check.is_running
        again.qtbot.waitUntil(lambda page=page: page.plot.content is not None)
    again.window.toolbar.resolution.setValue(2)
    assert [each in methods(again) for each in ("random graphs", "Over 30 runs", "sweep of")] == [
        False,
        False,
        True,
    ]


def test_a_check_leaves_what_can_be_redone(user):
    stack = user.document.undo_stack
    for node in (0, 1):
        edit(user, node)
    user.command("check-stability")
    stack.setIndex(stack.index() - 2)
    user.wait()
    assert user.window.isWindowModified()
    for edits in (1, 2):
        stack.redo()
        assert user.document.state.history.edit_count == edits
        assert user.document.state.current_check(CheckKind.STABILITY) is not None


def test_a_layout_that_was_saved_halfway_is_unsaved_when_it_settles(user, study, monkeypatch, qtbot):
    opened(user, study)
    layouts, may_end, layout_job = (
        user.window.workspace.layouts,
        threading.Event(),
        layout_controller.layout_job,
    )

    def held(*arguments):
        while not may_end.wait(0.01):
            yield Progress("Laying out")
        return (yield from layout_job(*arguments))

    monkeypatch.setattr(layout_controller, "layout_job", held)
    layouts.toggle_fixed(np.array([0]))
    layouts.lay_out(LayoutKind.LINLOG)
    user.command("save")
    qtbot.waitUntil(lambda: not user.window.isWindowModified(), timeout=20_000)
    may_end.set()
    user.wait()
    assert user.window.isWindowModified()


def test_a_weight_column_outlasts_a_change_that_overtakes_it(user, tmp_path, monkeypatch):
    (path := tmp_path / "calls.csv").write_text("source,target,weight,hours\na,b,1,5\nb,c,2,6\nc,a,1,7\n")
    workspace = opened(user, path).window.workspace
    monkeypatch.setattr(policy, "budget", 0)
    workspace.switch(weight="hours")
    workspace.choose_objective("cpm")
    user.wait()
    assert (user.document.graph.rows.weight_name, user.document.state.scoring.objective) == ("hours", "cpm")


def test_a_result_that_arrives_during_a_drag_does_not_end_it(user):
    user.command("test-significance")
    user.press(1)
    user.move(34)
    user.wait()
    assert user.window.workspace.drag.is_on
    user.release()
    assert (user.community(1), len(user.document.state.checks)) == (user.community(34), 1)


def test_a_project_opens_though_it_names_an_unknown_method(user, study):
    opened(user, study).command("test-significance")
    user.wait()
    save(user)
    with (
        zipfile.ZipFile(study) as old,
        zipfile.ZipFile(newer := study.with_name("newer.coterie"), "w") as new,
    ):
        for name in old.namelist():
            content = old.read(name)
            new.writestr(
                name, content.replace(b'"louvain"', b'"walktrap"') if name.endswith("json") else content
            )
    opened(user, newer).check_q()
    assert "the method 'walktrap'" in methods(user)
    assert "coterie detect" not in methods(user)
    user.window.checks.panel.pages["Chance"].plot.repaint()
    user.command("run-next")
    user.wait()
    assert user.document.state.history.method_name == "louvain"


def test_settings_from_the_command_line_outlast_a_question(user, tmp_path):
    (path := tmp_path / "calls.csv").write_text((MISREAD / "numbered-header.csv").read_text())
    opened(user, path, overrides=Overrides(resolution=1.5, seed=7, directed=True))
    dialog = user.dialog(ImportDialog)
    user.qtbot.waitUntil(lambda: not dialog.jobs.running, timeout=20_000)
    dialog.open_button.click()
    user.wait()
    state = user.document.state
    assert (state.graph.title, state.seed) == ("calls.csv", 7)
    assert (state.scoring.resolution, state.scoring.directed) == (1.5, True)


def test_a_stopped_layout_is_called_stopped_through_undo_and_reopening(
    open_window, slow_layout, qtbot, tmp_path
):
    slow_layout.set()
    user = open_window()
    status = user.window.status.activity
    slow_layout.clear()
    user.command("layout-linlog")
    before = user.document.positions
    qtbot.waitUntil(lambda: user.document.positions is not before, timeout=20_000)
    user.command("stop-layout")
    for command, word in (("undo", "settled"), ("redo", "stopped")):
        user.command(command)
        user.wait()
        assert status.text().endswith(word)
    user.window.saver.save_to(tmp_path / "halfway.coterie")
    user.wait()
    opened(user, tmp_path / "halfway.coterie")
    assert (status.text().endswith("stopped"), "before it had settled" in methods(user)) == (True, True)


EDITS_AND_ENDS = """
import os, sys, networkx, numpy, guiapp
from PySide6.QtCore import QTimer
from guiapp.ui import launch
from guiapp.session import by_hand
window = guiapp.show(networkx.karate_club_graph(), block=False)
def edit():
    by_hand.assign(window.document, numpy.array([0]), window.document.unused_community())
    window.document.rename(0, "Kept")
def edit_and_end():
    edit()
    window.close() if sys.argv[1] == "close" else os.kill(os.getpid(), int(sys.argv[1]))
if sys.argv[1] == "exit":
    edit()
else:
    QTimer.singleShot(0, edit_and_end)
    launch.run_until_closed(window)
"""


@pytest.mark.parametrize("end", ["close", "exit", "SIGTERM", "SIGHUP"])
def test_work_is_recoverable_however_soon_the_window_goes(end, qapp):
    if end.startswith("SIG") and sys.platform == "win32":
        pytest.skip("there, such a signal cannot be caught")
    number = int(getattr(signal, end, 0))
    child = subprocess.run(
        [sys.executable, "-c", EDITS_AND_ENDS, str(number or end)], timeout=180, check=False
    )
    assert child.returncode == -number
    copy = claim_abandoned_copy()
    history = finish(load(copy.path)).state.history
    assert (history.edit_count, history.styles.names) == (1, {0: "Kept"})
    assert json.loads(copy.path.with_suffix(".json").read_text())["is_from_script"] == (not number)
