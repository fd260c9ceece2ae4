import networkx as nx
import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from guiapp.model.history import History
from guiapp.ui.panels.table import LONG_TAIL_ROW
from tests.ui.user import LEFT


@pytest.fixture
def long_tail(open_window):
    return open_window(nx.disjoint_union_all([nx.complete_graph(5)] * 12 + [nx.path_graph(2)] * 40))


def click_fold(table):
    index = table.rows.index(table.rows.communities.tolist().index(LONG_TAIL_ROW), 0)
    table.scrollTo(index)
    point = table.visualRect(index).center()
    assert table.community_on_screen(table.viewport().mapToGlobal(point)) is None
    QTest.mouseClick(table.viewport(), LEFT, pos=point)


def test_the_tail_folds_and_unfolds(long_tail):
    table = long_tail.window.side.communities
    assert table.rows.index(12, 0).data().endswith("40 tiny communities (80 nodes)")
    long_tail.document.select(np.array([3]))
    for count in (53, 13):
        click_fold(table)
        assert table.rows.rowCount() == count
    assert len(long_tail.selected()) == 1


def test_renaming_reaches_a_folded_community_from_another_tab(long_tail):
    long_tail.window.side.show_tab("Nodes")
    long_tail.document.select(np.array([long_tail.document.graph.index_of(139)]))
    long_tail.command("rename")
    QTest.keyClicks(long_tail.window.focusWidget(), "Pair\r")
    long_tail.qtbot.waitUntil(lambda: long_tail.document.styles.name(long_tail.community(139)) == "Pair")


def test_the_list_sorts_both_ways_and_marks_whole_communities(user):
    table, partition = user.window.side.communities, user.document.partition
    header = table.horizontalHeader()
    for falling in (True, False):
        QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(1) + 20, 8))
        assert partition.sizes[table.rows.communities].tolist() == sorted(partition.sizes, reverse=falling)
    user.document.select(np.append(partition.members(1), partition.members(2)[0]))
    assert [table.rows.communities[each.row()] for each in table.selectionModel().selectedRows()] == [1]


def test_the_karate_club_fits_and_nothing_moves_on_selecting(user):
    side = user.window.side
    before = side.communities.geometry(), side.details.geometry()
    user.press(9)
    user.move(17)
    QTest.qWait(20)
    assert (side.communities.geometry(), side.details.geometry()) == before
    assert [each.verticalScrollBar().maximum() for each in (side.communities, side.move_gains.table)] == [
        0,
        0,
    ]
    assert side.tabs.tabBar().sizeHint().width() <= side.minimumSizeHint().width() - 10


def test_the_options_are_those_of_the_latest_selection(people):
    table = people.window.side.move_gains.table
    people.click("p2")
    people.wait()
    QTest.mouseClick(people.window.side.profile.to_gains, LEFT)
    for name in ("p5", "p6", "p1"):
        people.click(name)
    people.qtbot.waitUntil(table.isVisible)
    assert [table.rows.index(row, 1).data() for row in range(2)] == ["2", "0.50"]
    assert table.rows.communities[0] == people.community("p1")


def test_the_partition_menu_gives_each_q(people):
    first = people.true_q()
    people.document.add_partition(History.given("Alone", np.arange(6)))
    actions = list(people.menu("partitions").values())[:2]
    expected = [f"Q {each:.4f}" for each in (first, people.true_q())]
    people.qtbot.waitUntil(lambda: [each.text().partition("\t")[2] for each in actions] == expected)
