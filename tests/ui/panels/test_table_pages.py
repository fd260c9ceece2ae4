import csv

import networkx as nx
import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton, QWidget

from guiapp.graph.filters import Filters
from guiapp.session import by_hand
from guiapp.ui.tables.page import TablePage
from tests.ui.user import CTRL, LEFT, NONE, SHIFT


class Reader:
    def __init__(self, user, sheet):
        self.user, self.sheet, self.grid, self.rows = user, sheet, sheet.grid, sheet.grid.rows
        self.wait()

    def wait(self):
        self.user.qtbot.waitUntil(lambda: self.rows.table is not None and not self.sheet.is_busy)

    def section(self, title):
        return [each.title for each in self.rows.columns].index(title)

    def column(self, title):
        self.wait()
        return [self.rows.index(row, self.section(title)).data() for row in range(self.rows.rowCount())]

    def sort(self, title):
        header, section = self.grid.horizontalHeader(), self.section(title)
        self.grid.scrollTo(self.rows.index(0, section))
        QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(section) + 15, 8))
        self.wait()

    def click(self, row, modifiers=NONE, click=QTest.mouseClick):
        click(self.grid.viewport(), LEFT, modifiers, QPoint(20, self.grid.rowViewportPosition(row) + 8))

    def copy(self):
        QApplication.clipboard().clear()
        QTest.keyClick(self.grid, Qt.Key.Key_C, CTRL)
        self.user.qtbot.waitUntil(lambda: bool(QApplication.clipboard().text()))
        return [line.split("\t") for line in QApplication.clipboard().text().splitlines()]


@pytest.fixture
def nodes(people):
    people.window.side.show_tab("Nodes")
    return Reader(people, people.window.side.nodes)


def communities_of(user):
    QTest.mouseClick(user.window.findChild(QToolButton, "expand-communities"), LEFT)
    return Reader(user, user.window.findChild(QWidget, "wide").findChild(TablePage))


def test_sorting_and_filtering(nodes):
    assert nodes.column("Degree") == ["3", "3", "2", "2", "2", "2"]
    assert nodes.column("Leaving")[:3] == ["20%", "20%", "0%"]
    nodes.sort("Node")
    assert nodes.column("Node") == ["=1+1", "p6", "Room 9", "Room 10", "Zoe", "Zoë Ångström"]
    nodes.sort("Community")
    assert nodes.column("id") == ["p4", "p5", "p6", "p1", "p2", "p3"]
    nodes.sort("age")
    assert nodes.column("age") == ["100", "41", "41", "9", "4", ""]
    nodes.sort("age")
    assert nodes.column("age") == ["4", "9", "41", "41", "100", ""]
    assert nodes.rows.headerData(nodes.section("age"), Qt.Orientation.Horizontal) == "age ↑"
    QTest.keyClicks(nodes.sheet.filter, "angstrom malmo")
    assert nodes.column("id") == ["p1", "p3"]
    assert nodes.sheet.count.text() == "2 of 6 nodes"


def test_the_selection_is_shared(people, nodes):
    names = nodes.column("id")
    nodes.click(1)
    nodes.click(3, SHIFT)
    nodes.click(2, CTRL)
    nodes.click(5, CTRL)
    assert people.selected() == {names[1], names[3], names[5]}
    people.key(Qt.Key.Key_Up)
    assert people.selected() == {names[4]}
    people.click("p2")
    assert [row[nodes.section("id")] for row in nodes.copy()] == ["id", "p2"]
    nodes.sheet.filter.setText("malmo")
    nodes.wait()
    nodes.click(0)
    people.key(Qt.Key.Key_A, CTRL)
    assert people.selected() == {"p1", "p3"}
    with people.qtbot.waitSignal(people.window.side.found) as asked:
        nodes.click(1, click=QTest.mouseDClick)
    assert asked.args == [people.document.graph.index_of("p3")]


def test_a_copy_starts_no_formula(nodes):
    headings, *rows = nodes.copy()
    copied = {row[headings.index("id")]: dict(zip(headings, row, strict=True)) for row in rows}
    assert len(copied) == 6
    assert (copied["p3"]["Node"], copied["p4"]["town"]) == ("'=1+1", '"""=2 x"""')
    assert [copied["p4"][each] for each in ("Strength", "Leaving", "age")] == ["2.5", "0.2", ""]


def test_a_table_follows_edits_and_rests_while_hidden(people, nodes):
    side, document = people.window.side, people.document
    document.rename(people.community("p1"), "West")
    assert nodes.column("Community").count("West") == 3
    side.show_tab("Communities")
    table = nodes.rows.table
    by_hand.assign(document, np.array([document.graph.index_of("p4")]), people.community("p1"))
    assert not nodes.sheet.is_busy
    assert nodes.rows.table is table
    side.show_tab("Nodes")
    assert nodes.column("Community").count("West") == 4


def test_a_table_follows_the_filters(user):
    user.window.side.show_tab("Nodes")
    nodes = Reader(user, user.window.side.nodes)
    nodes.click(0)
    user.window.workspace.set_filters(Filters(least_degree=5))
    user.wait()
    assert len(nodes.column("Node")) == user.document.graph.node_count < 34
    assert not nodes.rows.chosen.any()


def test_the_community_table(people):
    table = communities_of(people)
    table.sort("Community")
    assert [table.rows.index(0, section).data() for section in range(7)] == [
        *("Room 10’s group", "3", "3", "0.50", "0.077"),
        f"{people.true_q() / 2:.4f}",
        "Room 10, Room 9, p6",
    ]
    table.click(0)
    assert people.selected() == {"p4", "p5", "p6"}
    people.click("p2")
    assert [row[0] for row in table.copy()] == ["Community", "Zoë Ångström’s group"]


@pytest.mark.parametrize("kind", ["nodes", "communities"])
def test_a_file_holds_what_the_window_shows(open_window, tmp_path, kind):
    user = open_window(nx.les_miserables_graph())
    headings, *copied = Reader(user, user.window.side.show_table(kind.title())).copy()
    user.command(f"export-{kind}")
    user.choose_file(tmp_path / "out.csv")
    keys = {
        "nodes": "id community_name degree strength participation within_z pagerank betweenness core "
        "leaving_share",
        "communities": "name nodes weight_inside weight_outside conductance modularity leading_members",
    }[kind].split()
    written = csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8").splitlines())
    assert len(headings) == len(keys)
    assert sorted(copied) == sorted([row[key] for key in keys] for row in written)


def test_the_full_table_takes_the_windows_keys(user):
    table = communities_of(user)
    table.click(0)
    table.click(1, SHIFT)
    QTest.keyClick(table.grid, Qt.Key.Key_M)
    assert table.column("Nodes") == ["23", "6", "5"]
    QTest.keyClick(table.grid, Qt.Key.Key_Z, CTRL)
    assert table.column("Nodes") == ["12", "11", "6", "5"]
