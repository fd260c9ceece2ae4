import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from guiapp.graph.filters import EdgeFilter, Filters
from guiapp.ui.tables.editing import ColumnDialog
from tests.ui.panels.test_table_pages import Reader
from tests.ui.user import CTRL, LEFT

_TIES = "source,target,weight,kind,since\na,b,1,work,1990\na,b,2,kin,2005\nb,c,4,work,2001\nc,d,8,kin,2010\n"


@pytest.fixture
def ties(user, tmp_path):
    (path := tmp_path / "ties.csv").write_text(_TIES)
    user.window.opener.open(path)
    user.wait()
    return Reader(user, user.window.side.show_table("Edges"))


def type_into(table, row, title, text):
    index = table.rows.index(row, table.section(title))
    table.grid.scrollTo(index)
    QTest.mouseDClick(table.grid.viewport(), LEFT, pos=table.grid.visualRect(index).center())
    editor = table.sheet.editing.editor
    editor.clear()
    QTest.keyClicks(editor, f"{text}\r")
    return editor


def answer(table, link, choice, text):
    table.sheet.links[link].click()
    dialog = table.user.dialog(ColumnDialog)
    dialog.choice.setCurrentText(choice)
    dialog.text.setText(text)
    dialog.accept()
    return dialog


def test_the_edges_are_listed_sorted_searched_and_copied(ties):
    inside = [
        ties.user.community(one) == ties.user.community(other) for one, other in ("ab", "ab", "bc", "cd")
    ]
    assert ties.column("Communities") == ["inside" if each else "between" for each in inside]
    ties.sort("Weight")
    assert ties.column("Source") == ["c", "b", "a", "a"]
    ties.sheet.filter.setText("work weight > 1")
    ties.wait()
    assert [row[:3] for row in ties.copy()] == [["Source", "Target", "Weight"], ["b", "c", "4"]]


def test_the_selection_is_the_canvases(ties):
    user = ties.user
    user.wait()
    user.click((user.at("a") + user.at("b")) / 2)
    assert ties.rows.chosen.tolist() == [True, True, False, False]
    ties.click(2)
    assert user.text("edge-title") == "Edge b – c"
    user.click("a")
    assert not ties.rows.chosen.any()


def test_a_bad_value_stays_to_be_mended(ties):
    editor = type_into(ties, 1, "since", "soon")
    assert (editor.isVisible(), editor.text()) == (True, "soon")
    assert "holds numbers" in editor.problem.text()
    QTest.keyClick(editor, Qt.Key.Key_Escape)
    type_into(ties, 1, "since", "")
    type_into(ties, 3, "Weight", "0,5")
    assert ties.column("since") == ["1990", "", "2001", "2010"]
    assert ties.column("Weight") == ["1", "2", "4", "0.5"]
    ties.user.check_q()


def test_an_edit_spares_the_repeat_that_a_filter_hides(ties):
    user = ties.user
    user.window.workspace.set_filters(Filters(edges=EdgeFilter("kind", ("kin",))))
    user.wait()
    ties.wait()
    type_into(ties, 0, "Weight", "7")
    assert user.document.state.whole.rows.weights.tolist() == [1, 7, 4, 8]
    ties.click(0)
    user.command("delete")
    assert user.document.state.whole.rows.weights.tolist() == [1, 4, 8]


def test_nodes_are_renamed_and_given_a_column(ties):
    user = ties.user
    nodes = Reader(user, user.window.side.show_table("Nodes"))
    nodes.sort("Node")
    assert "already" in type_into(nodes, 0, "Node", "b").problem.text()
    type_into(nodes, 0, "Node", "Ann")
    answer(nodes, "add", "Numbers", "age")
    nodes.wait()
    nodes.click(0)
    nodes.click(2, CTRL)
    dialog = answer(nodes, "set", "age", "old")
    assert "holds numbers" in dialog.problem.text()
    dialog.text.setText("40")
    dialog.accept()
    assert (nodes.column("Node"), nodes.column("age")) == (["Ann", "b", "c", "d"], ["40", "", "40", ""])


def test_a_narrow_cell_has_room_to_type_in(ties):
    ties.grid.setColumnWidth(ties.section("Weight"), 25)
    editor = type_into(ties, 0, "Weight", "heavy")
    assert editor.width() > editor.fontMetrics().horizontalAdvance("1234567.89")
    assert ties.grid.viewport().rect().contains(editor.geometry())


def test_every_table_has_its_tab_again_after_a_page_beside_the_canvas(ties):
    wide = ties.user.window.wide
    for title in ("Communities", "Explain", "Communities"):
        wide.show_page(title)
        ties.user.wait()
        offered = [index for index in range(wide.tabs.count()) if wide.tabs.isTabVisible(index)]
        assert all(wide.tabs.tabRect(index).width() for index in offered)
        assert wide.tabs.width() >= sum(wide.tabs.tabSizeHint(index).width() for index in offered)
