import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from guiapp.ui.export.dialog import ExportDialog
from tests.ui.figures.test_export_dialog import pick, save, settle
from tests.web.pages import all_text_of, data_of, private_club


@pytest.fixture
def user(open_window):
    user = open_window(private_club())
    user.command("run-louvain")
    user.wait()
    return user


def opened(user):
    user.command("export-page")
    dialog = user.dialog(ExportDialog)
    settle(user, dialog)
    return dialog


def toggle(dialog, start):
    listed = dialog.page.attributes
    listed.setCurrentItem(listed.findItems(start, Qt.MatchFlag.MatchStartsWith)[0])
    QTest.keyClick(listed, Qt.Key.Key_Space)


def test_the_page_holds_what_is_ticked(user, tmp_path):
    dialog = opened(user)
    assert dialog.page.options.attributes == ("label",)
    assert not dialog.area.isVisible()
    toggle(dialog, "faction")
    toggle(dialog, "label")
    pick(dialog.background, "Dark")
    save(user, dialog, tmp_path / "page")
    assert "Exported page.html" in user.notices
    text = all_text_of(tmp_path / "page.html")
    assert "FACTIONHi" in text
    assert "color-scheme: dark" in text
    assert not re.search("NAME|ID\\d\\d|ILLNESS", text)

    dialog = opened(user)
    assert dialog.page.options.attributes == ("faction",)
    pick(dialog.format, "PNG")
    assert dialog.area.isVisible()
    assert not dialog.page.isVisible()


def test_nodes_that_the_view_hides_are_not_in_the_page(user, tmp_path):
    user.click("ID16")
    user.key(Qt.Key.Key_I)
    user.wait()
    shown = {f"NAME{node:02}" for node in user.window.workspace.views.part.nodes}
    dialog = opened(user)
    toggle(dialog, "faction")
    save(user, dialog, tmp_path / "page")
    text = all_text_of(tmp_path / "page.html")
    assert set(re.findall("NAME..", text)) == shown
    assert "FACTIONOfficer" not in text


def test_nested_communities_are_listed_under_their_parent(user, tmp_path):
    user.click("ID33")
    user.command("select-communities")
    user.command("subdivide")
    user.wait()
    save(user, opened(user), tmp_path / "page")
    communities = {each["number"]: each for each in data_of(tmp_path / "page.html")["communities"]}
    parts = [each for each in communities.values() if each["parent"] is not None]
    parent = communities[parts[0]["parent"]]
    assert sum(each["size"] for each in parts) == parent["size"]
    assert parent["sections"][0]["title"] == "Parts"


def test_a_replay_after_an_edit_does_not_repeat_the_edits_names(user, tmp_path):
    user.drag("ID08", "ID16")
    user.wait()
    assert user.document.state.history.edit_count == 1
    dialog = opened(user)
    toggle(dialog, "label")
    save(user, dialog, tmp_path / "page")
    assert "edited afterwards" in data_of(tmp_path / "page.html")["replay"]["caption"]
    assert "NAME" not in all_text_of(tmp_path / "page.html")
