import networkx as nx
import numpy as np
import pytest
from lxml import etree
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

import guiapp
from guiapp.graph.filters import Filters
from guiapp.model.methods_paragraph import methods_paragraph
from guiapp.runtime.work import finish
from guiapp.session import by_hand
from guiapp.ui.export.dialog import ExportDialog

LEFT = Qt.MouseButton.LeftButton


def two_generations():
    source = nx.barbell_graph(10, 0)
    for node, values in source.nodes(data=True):
        values.update(born=1600 + 2 * node, name=f"n{node}", trade=["=cook", "smith"][node % 2])
    del source.nodes[0]["born"]
    return source


def settle(user):
    user.wait()
    user.qtbot.waitUntil(lambda: user.window.attributes.live.is_current, timeout=20_000)


def click(user, widget, *point):
    QTest.mouseClick(widget, LEFT, Qt.KeyboardModifier.NoModifier, *point)
    settle(user)


def ranking(tab):
    return [
        [tab.ranking.item(row, column).text() for column in range(2)] for row in range(tab.ranking.rowCount())
    ]


@pytest.fixture
def shown(open_window):
    user = open_window(two_generations())
    user.command("attributes")
    settle(user)
    return user, user.window.attributes.tab


def test_the_leading_attribute_is_explained_and_follows_edits(shown):
    user, tab = shown
    assert [name for name, _ in ranking(tab)] == ["born", "trade"]
    assert ranking(tab)[0][1] == "0.75"
    assert "born: median" in tab.finding.text()
    assert "1 node without a value left out" in tab.statistics.text()
    click(user, tab.plot.viewport(), tab.plot.row_box(0).center().toPoint())
    assert user.selected() in (set(range(10)), set(range(10, 20)))
    by_hand.assign(user.document, np.array([1, 2, 3]), user.community(19))
    settle(user)
    assert float(ranking(tab)[0][1]) < 0.2
    user.window.workspace.set_filters(Filters(least_degree=10))
    settle(user)
    assert user.window.attributes.live.result.brief.sizes[-1] == 2


def test_the_switch_is_undone_and_saved(shown, tmp_path):
    user, tab = shown
    click(user, tab.kind.buttons["Category"])
    assert tab.statistics.text().startswith("AMI")
    user.command("save")
    user.choose_file(tmp_path / "study.coterie")
    assert guiapp.read_graph(tmp_path / "study.coterie").settings.attribute_kinds == (("born", "category"),)
    user.command("undo")
    settle(user)
    assert tab.statistics.text().startswith("H/(n − 1)")


def test_a_category_is_tabled_copied_and_used(shown, tmp_path):
    user, tab = shown
    click(user, tab.ranking.viewport(), tab.ranking.visualItemRect(tab.ranking.item(1, 0)).center())
    click(user, tab.expand)
    page = user.window.attributes.cross_table
    click(user, page.grid.viewport(), page.grid.visualRect(page.cells.index(2, 3)).center())
    assert user.selected() == set(range(1, 20, 2))
    click(user, page.copy)
    lines = QGuiApplication.clipboard().text().splitlines()
    assert (lines[0], lines[-1]) == (
        "Community\tNodes\t'=cook\tsmith\tNo value",
        "Whole graph\t20\t10\t10\t0",
    )
    click(user, page.export)
    user.choose_file(tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text(encoding="utf-8").splitlines()[-1] == "Whole graph,20,10,10,0"
    click(user, tab.colour)
    assert user.document.state.appearance.colour_column == "trade"
    click(user, tab.use)
    assert user.document.styles.name(user.community(1)) == "smith"
    assert ranking(tab)[0] == ["trade", "1.00"]


def test_without_attributes_a_node_table_is_offered(open_window, tmp_path):
    (tmp_path / "nodes.csv").write_text("id,side\n" + "".join(f"{node},{node // 4}\n" for node in range(8)))
    user = open_window(nx.barbell_graph(4, 0))
    user.command("attributes")
    settle(user)
    tab = user.window.attributes.tab
    assert "node table" in tab.message.text()
    click(user, tab.join)
    user.choose_file(tmp_path / "nodes.csv")
    settle(user)
    assert ranking(tab) == [["side", "1.00"]]


def test_the_matrix_selects_a_block_and_goes_to_the_export_dialog(open_window, qtbot):
    user = open_window(nx.disjoint_union(nx.complete_graph(6), nx.complete_graph(4)))
    user.command("matrix")
    page = user.window.wide.show_page("Matrix")
    qtbot.waitUntil(lambda: page.view.picture is not None)
    QTest.mouseClick(page.view, LEFT, pos=page.view.picture.grid.cell_box(7, 8).center().toPoint())
    assert user.selected() == {6, 7, 8, 9}
    QTest.mouseClick(page.export, LEFT)
    dialog = user.dialog(ExportDialog)
    qtbot.waitUntil(lambda: dialog.preview.image is not None)
    assert dialog.area.currentText() == "Sorted matrix"
    dialog.reject()


def test_a_column_taken_for_names_can_be_brought_in(shown):
    user, tab = shown
    tab.left_out.menu().aboutToShow.emit()
    (action,) = tab.left_out.menu().actions()
    action.trigger()
    settle(user)
    assert ranking(tab)[tab.ranking.currentRow()][0] == action.text() == "name"
    assert not tab.left_out.isVisible()
    user.command("undo")
    settle(user)
    assert (len(ranking(tab)), tab.left_out.isVisible()) == (2, True)


def test_the_ranking_reaches_the_methods(shown):
    user, tab = shown
    text = finish(methods_paragraph(user.window.workspace.layouts.snapshot()))
    assert "set against 2 node attributes" in text
    assert f"'born', {tab.statistics.text().replace(' · ', ', ')}; 'trade', AMI = " in text


@pytest.mark.parametrize("attribute", ["born", "trade"])
def test_an_exported_plot_cuts_no_name(shown, tmp_path, attribute):
    user, tab = shown
    name = "The Worshipful Company of Coachmakers and Coach Harness Makers of the City of London"
    user.document.rename(user.community(1), name)
    tab.chosen.emit(attribute)
    settle(user)
    tab.plot.export(tmp_path / "plot.svg")
    text = "".join(etree.parse(tmp_path / "plot.svg").getroot().itertext())
    assert (name in text, "…" in text) == (True, False)


def test_shares_give_way_to_a_long_name(user):
    table = user.window.side.communities
    assert not table.isColumnHidden(2)
    user.document.rename(user.community(34), "The European Parliament’s own group")
    assert table.isColumnHidden(2)
    user.command("undo")
    assert not table.isColumnHidden(2)


def test_a_large_selection_keeps_its_colour_while_the_rest_recedes(open_window):
    user = open_window(nx.barbell_graph(70, 0))

    def ink():
        user.wait()
        user.qtbot.wait(400)
        image, inks = user.canvas.grab().toImage(), []
        for nodes in (range(70), range(70, 140)):
            places = [(user.at(node) + user.at(node - 1)) / 2 for node in nodes[1:]]
            inks.append(sum(255 - image.pixelColor(each).lightness() for each in places))
        return inks

    before = ink()
    user.document.select(np.arange(70))
    after = ink()
    assert after[0] > 0.95 * before[0]
    assert after[1] < 0.6 * before[1]
