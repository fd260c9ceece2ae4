import os
import subprocess
import sys
from collections import Counter

import networkx as nx
import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QListWidget, QSplitter, QTextBrowser

from guiapp.drawing.theme import DARK
from guiapp.session import autosave, autosave_files
from guiapp.ui.manual import DOCS, PAGES
from tests.ui.user import CTRL, SHIFT


def test_the_theme_and_the_layout_are_remembered(open_window):
    first = open_window()
    first.command("theme-dark")
    splitter = first.window.findChild(QSplitter, "side-edge")
    splitter.setSizes([splitter.width() - 450, 450])
    width = first.window.side.width()
    open_window.close_all()
    second = open_window()
    assert (second.window.look.theme, second.window.side.width()) == (DARK, width)
    assert second.window.side.grab().toImage().pixel(3, 3) & 0xFFFFFF == DARK.panel


def test_no_key_has_two_meanings_and_each_is_listed(user):
    actions = [each for each in user.window.findChildren(QAction) if each.objectName()]
    assert max(Counter(keys.toString() for each in actions for keys in each.shortcuts()).values()) == 1
    user.command("gestures")
    listed = user.dialog(QTextBrowser).toPlainText()
    keys = [each.shortcut().toString() for each in actions]
    assert [key for key in keys if key not in listed and not key.isdigit()] == []


def test_no_menu_has_two_entries_with_one_mnemonic(user):
    clashes = []
    for menu in (user.window.menuBar(), *user.window.commands.menus.values()):
        if menu is user.window.menuBar() or menu.title():
            texts = [each.text().replace("&&", "") for each in menu.actions()]
            letters = Counter(text.split("&")[1][0].lower() for text in texts if "&" in text)
            clashes += [text for text in texts if "&" in text and letters[text.split("&")[1][0].lower()] > 1]
    assert clashes == []


def test_every_control_fits_and_has_a_name_at_1280_by_720(user):
    window = user.window
    assert window.size().toTuple() == (1280, 720)
    assert all(
        window.toolbar.widgetForAction(each).isVisible()
        for each in window.toolbar.actions()
        if each.isVisible()
    )
    for tab in range(window.side.tabs.count()):
        window.side.tabs.setCurrentIndex(tab)
        buttons = [each for each in window.findChildren(QAbstractButton) if each.isVisible()]
        assert all(each.accessibleName() or each.text() for each in buttons)
        assert window.minimumSizeHint().height() <= 680


def test_the_main_job_by_keyboard_alone(user, tmp_path):
    nx.write_gml(nx.les_miserables_graph(), tmp_path / "novel.gml")
    user.key(Qt.Key.Key_O, CTRL)
    user.choose_file(tmp_path / "novel.gml")
    user.qtbot.waitUntil(user.window.isActiveWindow)
    user.key(Qt.Key.Key_Period)
    assert user.selected() == {"Valjean"}
    target = (user.community("Valjean") + 1) % 5
    user.key(str(target + 1))
    assert user.community("Valjean") == target
    user.check_q()
    place = user.at("Valjean")
    user.key(Qt.Key.Key_Left, SHIFT)
    assert user.at("Valjean").x() > place.x()
    user.key(Qt.Key.Key_L, CTRL)
    user.qtbot.waitUntil(lambda: user.window.workspace.playback.is_playing)
    user.key(Qt.Key.Key_End)
    user.key(Qt.Key.Key_S, CTRL)
    user.choose_file(tmp_path / "novel.coterie")
    assert not user.window.isWindowModified()


def test_the_manual_holds_every_page(user):
    user.key(Qt.Key.Key_F1)
    page = user.dialog(QTextBrowser)
    contents = page.parent().findChild(QListWidget)
    assert contents.count() == len(PAGES) + len(list(DOCS.glob("*.md")))
    for row in range(contents.count()):
        QTest.keyClick(contents, Qt.Key.Key_Down if row else Qt.Key.Key_Up)
        is_part = contents.item(row).text() in PAGES
        assert page.toPlainText().startswith(contents.item(row + is_part).text())


@pytest.mark.parametrize(
    ("link", "heading"), [("checks.md#with-weights", "With weights"), ("#terms", "Terms")]
)
def test_a_link_in_the_manual_leads_to_its_heading(user, link, heading):
    user.key(Qt.Key.Key_F1)
    page = user.dialog(QTextBrowser)
    page.anchorClicked.emit(QUrl(link))
    assert page.cursorForPosition(QPoint(30, 5)).block().text() == heading


def test_an_unexpected_error_is_logged_and_shown_and_the_work_is_kept(user, monkeypatch):
    monkeypatch.setattr(autosave, "SECONDS_TO_COPY", 1000.0)
    user.drag(9, 17)
    user.window.workspace.jobs.start("faulty", (1 / 0 for _ in range(1)), print)
    user.qtbot.waitUntil(lambda: any((autosave_files.data_folder() / "autosave").glob("*.coterie")))
    assert "ZeroDivisionError" in user.notices
    assert "Traceback" in (autosave_files.data_folder() / "errors.log").read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    ("variables", "advice"), [({}, "ssh -X"), ({"QT_QPA_PLATFORM": "missing"}, "apt-get install")]
)
def test_a_window_that_cannot_open_names_the_fix(variables, advice):
    kept = {key: value for key, value in os.environ.items() if "DISPLAY" not in key and "QPA" not in key}
    done = subprocess.run(
        [sys.executable, "-m", "guiapp"],
        env=kept | variables,
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert advice in done.stderr


def test_a_notice_steps_aside_for_a_drag(user):
    user.window.notices.tell("Something to read", stays=True)
    (notice,) = user.window.notices.shown
    user.press(1)
    user.move(34)
    assert notice.isHidden()
    user.release()
    assert notice.isVisible()
