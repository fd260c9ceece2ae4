import threading

import networkx as nx
import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import guiapp
from guiapp.analysis import betweenness, node_measures
from guiapp.model.methods_paragraph import methods_paragraph
from guiapp.runtime.work import Progress, finish
from guiapp.session import by_hand
from tests.ui.panels.test_table_pages import Reader
from tests.ui.user import LEFT

TITLES = {
    "Participation": "participation",
    "Within z": "within_z",
    "PageRank": "pagerank",
    "Betweenness": "betweenness",
    "Core": "core",
}


@pytest.fixture
def club(open_window):
    """A graph of its own, for which nothing has been measured."""
    return open_window(nx.karate_club_graph())


def wide_table(user):
    return Reader(user, user.window.side.show_table("Nodes"))


def test_the_wide_table_follows_edits_and_agrees_with_describe(club):
    table, document = wide_table(club), club.document
    by_hand.assign(document, np.array([0, 1]), int(document.partition.membership[33]))
    table.sort("Node")
    headings, *rows = table.copy()
    expected = guiapp.describe(document.graph, document.partition.membership).nodes
    for title, name in TITLES.items():
        assert [float(row[headings.index(title)]) for row in rows] == expected[name].to_pylist()


def test_the_narrow_tab_has_few_measures_and_hands_its_order_on(club):
    club.window.side.show_tab("Nodes")
    narrow = Reader(club, club.window.side.nodes)
    assert not set(TITLES) & {each.title for each in narrow.rows.columns}
    narrow.sort("Leaving")
    assert wide_table(club).column("Node") == narrow.column("Node")


@pytest.mark.parametrize(
    ("text", "nodes"),
    [
        ("betweenness>0.3", {0, 33}),
        ("Core = 4 officer", {30, 32, 33}),
        ("core ≤ 1", {11}),
        ("degree>=12 betweenness < 20%", {32}),
        ("within z > 99", set()),
        ("height > 3", set()),
    ],
)
def test_filtering_by_a_measure(club, text, nodes):
    table = wide_table(club)
    table.sheet.filter.setText(text)
    assert set(map(int, table.column("Node"))) == nodes


def test_a_slow_column_holds_nothing_up_and_can_be_cancelled(club, monkeypatch):
    allowed, jobs = threading.Event(), club.window.workspace.jobs

    def held_up(*arguments):
        while not allowed.wait(0.005):
            yield Progress("Measuring betweenness")
        return (yield from betweenness.betweenness(*arguments))

    monkeypatch.setattr(node_measures, "betweenness", held_up)
    page = club.window.side.show_table("Nodes")
    rows = page.grid.rows
    club.qtbot.waitUntil(
        lambda: len(jobs.running) == 1 and rows.table is not None and len(rows.table.awaited) == 1
    )
    assert [rows.table.column(key).text(0) for key in ("core", "betweenness")] == ["4", "…"]
    QTest.mouseClick(club.window.statusBar().cancel, LEFT)
    by_hand.assign(club.document, np.array([0]), int(club.document.partition.membership[33]))
    table = Reader(club, page)
    assert not jobs.running
    allowed.set()
    table.sort("Betweenness")
    assert table.column("Betweenness")[:2] == ["0.438", "0.304"]


def test_an_estimate_says_so(club, monkeypatch):
    def methods():
        return finish(methods_paragraph(club.window.workspace.layouts.snapshot()))

    assert "estimate" not in methods()
    for name, value in (("_MOST_EXACT_WORK", 0), ("_SAMPLED_WORK", 0), ("_FEWEST_SOURCES", 16)):
        monkeypatch.setattr(betweenness, name, value)
    table, sample = wide_table(club), "a random sample of 16 of the 34 nodes"
    section = table.section("Betweenness (estimate)")
    assert sample in table.rows.headerData(section, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)
    assert table.copy()[0][section] == "Betweenness (estimate)"
    assert sample in methods()
    table.sheet.filter.setText("betweenness >= 0")
    assert len(table.column("Node")) == 34
