import networkx as nx
import numpy as np
import pytest
from lxml import etree
from PIL import Image
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QMenu

from guiapp.analysis.comparison import compare
from guiapp.graph.filters import Filters
from guiapp.model.history import History
from guiapp.session import by_hand
from guiapp.session.worker_policy import policy
from tests.ui.checks.gestures import choose, click_plot, click_row, figures, press

RUN_PAGES = "Chance", "Stability", "Resolution"


def test_stability_fades_lists_and_offers_the_consensus(open_page):
    user, page = open_page("Stability", nx.barbell_graph(5, 1))
    document = user.document
    press(user, page.run_button)
    assert page.headline.text() == "1 of 11 nodes is doubtful"
    assert np.flatnonzero(document.firmness < 1).tolist() == [5]
    click_row(user, page.doubtful, 0)
    assert user.selected() == {5}

    press(user, page.use)
    assert document.state.history.name == "Consensus of 30 Louvain runs"
    assert compare(user.window.membership(), page.check.result.consensus).identical
    user.check_q()

    user.window.wide.close_button.click()
    user.window.workspace.set_resolution(3)
    assert document.firmness is None
    user.command("undo")
    assert document.firmness is not None
    page.fade.click()
    assert document.firmness is None


def test_a_click_on_the_sweep_applies_the_point_in_one_step(open_page):
    user, page = open_page("Resolution", nx.ring_of_cliques(30, 5))
    press(user, page.run_button)
    before = user.window.membership()
    for _ in range(2):
        click_plot(user, page.plot, page.plot.point_at(np.log(1.41), 0.5))
    assert user.document.resolution == 1.41
    assert compare(user.window.membership(), np.arange(150) // 5).identical
    user.check_q()
    assert page.plot.isVisible()
    user.command("undo")
    assert user.document.resolution == 1
    assert np.array_equal(user.window.membership(), before)

    last = page.ranges.rowCount() - 1
    assert page.ranges.item(last, 0).text() == "γ 1.41 to 10"
    page.ranges.scrollToBottom()
    click_row(user, page.ranges, last)
    assert len(set(user.window.membership())) == 30


def test_the_cliques_hidden_by_a_large_one_are_marked_and_split(open_page):
    source = nx.disjoint_union(nx.barbell_graph(5, 0), nx.complete_graph(40))
    source.add_edge(4, 10)
    user, page = open_page("Resolution", source)
    assert page.limit.table.rows.communities.tolist() == [user.community(0)] == [user.community(9)]
    click_row(user, page.limit.table, 0)
    assert user.selected() == set(range(10))
    press(user, page.limit.subdivide)
    assert user.q_shown == 0.05
    assert page.limit.message.text().startswith("No community")


@pytest.mark.parametrize("on_a_worker", [False, True])
def test_comparing_follows_edits_and_selects_the_differing_nodes(open_page, qtbot, monkeypatch, on_a_worker):
    monkeypatch.setattr(policy, "budget", 0 if on_a_worker else policy.budget)
    source = nx.barbell_graph(5, 0)
    nx.set_node_attributes(source, {node: 10 if node < 4 else 20 for node in source}, "team")
    user, page = open_page("Compare", source)
    qtbot.waitUntil(page.plot.isVisible)
    expected = compare(np.arange(10) < 5, np.arange(10) < 4)
    assert figures(page) == [f"{expected.ami:.4f}", f"{expected.nmi:.4f}", f"{expected.ari:.4f}"]
    assert sorted(page.plot.content.right.names) == ["10", "20"]
    press(user, page.select)
    assert user.selected() == {4}

    widest = next(iter(page.plot.ribbons().values())).boundingRect()
    click_plot(user, page.plot, QPointF(widest.center()))
    assert user.selected() == {5, 6, 7, 8, 9}

    by_hand.assign(user.document, np.array([0, 1]), user.community(9))
    assert page.plot.isVisible() != on_a_worker
    assert page.second.currentText() == "Before your edits"
    choose(user, page.second, "Attribute: team")
    qtbot.waitUntil(page.plot.isVisible)
    assert user.selected() == {5, 6, 7, 8, 9}
    press(user, page.select)
    assert user.selected() == {0, 1, 4}
    choose(user, page.first, "Before your edits")
    qtbot.waitUntil(page.plot.isVisible)
    press(user, page.select)
    assert user.selected() == {4}


def test_a_kept_partition_with_many_communities_can_be_compared(open_page):
    user, page = open_page("Compare")
    name = user.document.state.history.name
    user.document.add_partition(History.given("Alone", np.arange(34)))
    assert page.second.currentText() == name
    assert page.plot.content.left.names[-1] == "21 others"
    assert page.plot.content.sizes.sum() == 34


def test_only_categories_are_offered(open_page):
    source = nx.path_graph(20)
    for node, values in source.nodes(data=True):
        values.update(blank="", born=1600 + 3 * node, name=f"n{node}", half=node // 10)
    _, page = open_page("Compare", source)
    titles = [page.second.itemText(index) for index in range(page.second.count())]
    assert [title for title in titles if title.startswith("Attribute")] == ["Attribute: half"]


def test_a_file_of_another_graph_is_compared_on_the_shared_nodes(open_page, tmp_path):
    (tmp_path / "next.csv").write_text("node,community\n3,a\n4,a\n7,a\n8,b\n9,b\n77,b\n")
    user, page = open_page("Compare", nx.barbell_graph(6, 0))
    press(user, page.open)
    user.choose_file(tmp_path / "next.csv")
    assert page.second.currentText() == "File: next.csv"
    assert "on the 5 of the 12 nodes" in page.explanation.text()
    press(user, page.select)
    assert user.selected() == {7}


@pytest.mark.parametrize(
    ("source", "reason", "compared"),
    [(nx.empty_graph(4), "no edges", "Both are one community"), (nx.Graph([(0, 0)]), "one node", "one node")],
)
def test_a_graph_with_nothing_to_check_says_why(open_page, source, reason, compared):
    user, page = open_page("Compare", source)
    assert compared in page.message.text() + page.explanation.text()
    commands = "test-significance", "check-stability", "sweep-resolution"
    for title, command in zip(RUN_PAGES, commands, strict=True):
        user.command(command)
        page = user.window.checks.panel.pages[title]
        assert page.message.isVisible()
        assert reason in page.message.text()
        assert not page.run_button.isEnabled()
        assert not page.check.is_running


def test_a_graph_of_one_community_gets_plain_answers(open_page):
    user, page = open_page("Compare", nx.complete_graph(5))
    assert page.explanation.text().startswith("Both are one community")
    for title, answer in zip(RUN_PAGES, ("no other graph", "one community", "No division"), strict=True):
        page = user.window.checks.panel.show_page(title)
        assert "one community" in page.message.text()
        press(user, page.run_button)
        assert answer in page.explanation.text()
        assert not page.plot.grab().isNull()


def test_each_plot_exports_in_each_format(open_page, tmp_path):
    source = nx.karate_club_graph()
    nx.set_node_attributes(source, {0: "<b>&", 1: "<b>&", 2: "<b>&"}, "club")
    user, _ = open_page("Chance", source)
    user.window.look.choose("dark")
    texts = {"Chance": "p = 0.01", "Stability": "30 runs", "Resolution": "Q, dashed", "Compare": "<b>&"}
    for title, text in texts.items():
        page = user.window.checks.panel.show_page(title)
        page.begin()
        user.wait()
        for kind in ("png", "svg", "pdf"):
            page.plot.export(tmp_path / f"plot.{kind}")
        assert text in "".join(etree.parse(tmp_path / "plot.svg").getroot().itertext())
        assert (tmp_path / "plot.pdf").read_bytes().startswith(b"%PDF")
        with Image.open(tmp_path / "plot.png") as image:
            assert 0.1 < (np.asarray(image.convert("L")) == 255).mean() < 0.9


def test_the_context_menu_exports_and_reports(open_page, tmp_path):
    user, page = open_page("Compare")
    for name, notice in (("overlap.txt", "End the name with"), ("overlap.svg", "Exported overlap.svg")):
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(9, 9), QPoint(9, 9))
        QApplication.sendEvent(page.plot.viewport(), event)
        menu = user.dialog(QMenu)
        next(action for action in menu.actions() if "SVG" in action.text()).trigger()
        menu.close()
        user.choose_file(tmp_path / name)
        assert notice in user.notices
    assert [path.name for path in tmp_path.iterdir()] == ["overlap.svg"]


def test_a_filter_withdraws_every_result_and_the_fading(open_page):
    user, comparing = open_page("Compare")
    pages = [user.window.checks.panel.show_page(title) for title in RUN_PAGES]
    for page in pages:
        page.begin()
    user.wait()
    user.window.workspace.set_filters(Filters(least_degree=3))
    user.wait()
    assert user.document.firmness is None
    for title, page in zip(RUN_PAGES, pages, strict=True):
        user.window.checks.panel.show_page(title)
        assert "changed the graph" in page.message.text()
        assert not page.plot.isVisible()
    user.window.checks.panel.show_page("Compare")
    assert comparing.plot.content.sizes.sum() == user.document.graph.node_count < 34
    user.command("undo")
    assert len(user.document.firmness) == 34


def test_the_caption_of_a_plot_names_the_filters_that_its_result_is_under(open_page):
    user, page = open_page("Stability")
    user.window.workspace.set_filters(Filters(least_degree=3))
    user.wait()
    page.begin()
    user.wait()
    assert "filtered to degree ≥ 3" in page.plot.caption
