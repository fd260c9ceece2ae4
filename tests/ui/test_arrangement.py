"""Where things are in the window, on a laptop's screen."""

import networkx as nx
import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QScrollArea, QToolButton

from guiapp.quality.registry import OBJECTIVES
from guiapp.ui.explain.tab import ExplainTab
from guiapp.ui.plots import Plot
from tests.ui.journeys import find
from tests.ui.user import CTRL, EMPTY_CORNER, LEFT


def resize(user, width, height=768):
    user.window.resize(width, height)
    user.qtbot.wait(20)
    user.wait()
    assert user.window.size().toTuple() == (width, height)


def place(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def fits(user):
    user.wait()
    user.qtbot.wait(20)
    (page,) = (each for each in user.window.wide.findChildren(QScrollArea) if each.isVisible())
    return page.widget().size() == page.viewport().size()


@pytest.fixture
def user(user):
    resize(user, 1366)
    return user


def test_at_rest_the_canvas_has_most_of_the_window(user):
    titles = [each.text().replace("&", "") for each in user.window.menuBar().actions()]
    assert titles == ["File", "Edit", "View", "Graph", "Communities", "Learn", "Help"]
    assert user.canvas.width() * user.canvas.height() >= 0.55 * 1366 * 768


def test_the_timeline_is_one_line_until_a_run_is_watched(user):
    user.command("run-leiden")
    user.wait()
    assert not user.window.timeline.curve.isVisible()
    QTest.mouseClick(user.window.toolbar.watch, LEFT)
    user.qtbot.waitUntil(user.window.timeline.curve.isVisible)


def test_folded_the_timeline_says_less_and_gives_its_room_back_even_after_presenting(user):
    room = user.canvas.height()
    assert user.text("caption") == "Louvain made 40 moves in 2 levels. Press Space to replay."
    user.key(Qt.Key.Key_T)
    assert "It ended when" in user.text("caption")
    for key in (Qt.Key.Key_F11, Qt.Key.Key_Escape, Qt.Key.Key_T):
        user.qtbot.wait(20)
        user.key(key)
    user.qtbot.waitUntil(lambda: user.canvas.height() == room)


def test_export_stays_on_the_toolbar_with_every_switch(open_window):
    source = nx.DiGraph()
    source.add_nodes_from("abc", bipartite=0)
    source.add_nodes_from("xyz", bipartite=1)
    source.add_weighted_edges_from(zip("aabcz", "xyyzc", range(1, 6), strict=True))
    user = open_window(source)
    bar = user.window.toolbar
    resize(user, 1600)
    assert all(each.isVisible() for each in (bar.weights, bar.direction, bar.two_modes))
    for width in (1366, 1200, 1050, 1024, 960):
        resize(user, width)
        assert bar.export.isVisible()
        assert bar.sizeHint().width() <= width


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_a_drag_shows_the_change_and_shifts_nothing(user, objective):
    user.command(f"objective-{objective}")
    user.wait()
    parts = user.canvas, user.window.side.tabs, user.window.timeline
    before, score = list(map(place, parts)), user.q_shown
    user.press(9)
    user.move(17)
    user.qtbot.wait(20)
    assert user.text("change")
    assert user.q_shown != score
    assert list(map(place, parts)) == before
    user.release()


def test_no_page_of_explain_is_clipped(user):
    QTest.mouseClick(user.window.side.score.explain, LEFT)
    for objective in OBJECTIVES:
        user.command(f"objective-{objective}")
        for title, button in user.window.findChild(ExplainTab).buttons.items():
            button.click()
            assert fits(user), (objective, title)


@pytest.mark.parametrize("check", ["test-significance", "check-stability", "sweep-resolution"])
def test_a_check_fits_and_its_plot_grows_with_the_window(user, check):
    user.command(check)
    assert fits(user)
    (plot,) = (each for each in user.window.wide.findChildren(Plot) if each.isVisible())
    small = plot.size()
    resize(user, 1800, 1000)
    assert plot.width() > small.width() + 100
    assert plot.height() > small.height() + 100


def test_the_context_menu_offers_only_what_applies(user):
    assert [each.objectName() for each in user.menu("context").values() if each.text()] == [
        "fit",
        "draw",
        "paste-edges",
    ]
    user.click(17)
    for wanted, unwanted in (("move-to", "rename"), ("rename", "merge")):
        offered = [each for each in user.menu("context").values() if each.text()]
        assert all(each.isEnabled() for each in offered)
        assert user.window.commands[wanted] in offered
        assert user.window.commands[unwanted] not in offered
        assert len({each.text().split("&")[1][0].lower() for each in offered}) == len(offered)
        user.command("select-communities")


def test_a_notice_covers_no_node_and_leaves_by_itself(user):
    user.window.opener.tell_notes(("Two rows were empty.",))
    (notice,) = user.window.notices.shown
    assert not place(notice).intersects(place(user.canvas))
    notice.findChild(QTimer).start(0)
    user.qtbot.waitUntil(lambda: not user.window.notices.shown)


def test_notes_on_a_file_make_way_for_a_profile(user):
    user.window.opener.tell_notes(("Two rows were empty.",))
    user.click(17)
    assert not user.notices


def test_find_pans_only_to_a_node_that_is_out_of_view(user):
    before = user.at(17), user.at(27)
    assert find(user, "17") == 17
    assert (user.at(17), user.at(27)) == before
    user.drag(EMPTY_CORNER, EMPTY_CORNER + QPoint(600, 0))
    find(user, "17")
    assert (user.at(17) - user.canvas.rect().center()).manhattanLength() <= 3


def test_a_node_found_in_a_crowd_keeps_its_place(open_window):
    user = open_window(nx.ring_of_cliques(80, 5))
    before = user.at(399)
    find(user, "399")
    assert (user.at(399) - before).manhattanLength() <= 12


def test_a_cancelled_open_does_not_choose_the_folder_to_save_in(user, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    user.command("open")
    dialog = user.dialog(QFileDialog)
    start = dialog.directory()
    dialog.setDirectory(str(elsewhere))
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    user.command("save-as")
    dialog = user.dialog(QFileDialog)
    assert dialog.directory() == start
    dialog.reject()


def test_a_large_score_has_thousands_separators(open_window):
    user = open_window(nx.ring_of_cliques(12, 20))
    user.command("objective-cpm")
    assert user.text("modularity")[1] == ","
    user.check_q()


def test_the_profile_makes_way_for_a_notice(user):
    user.click(17)
    profile = user.window.side.profile
    before = place(profile)
    user.window.notices.tell("Saved. " * 20)
    (notice,) = user.window.notices.shown
    user.qtbot.waitUntil(lambda: not place(notice).intersects(place(profile)))
    QTest.mouseClick(notice.findChild(QToolButton), LEFT)
    user.qtbot.waitUntil(lambda: place(profile) == before)


@pytest.mark.parametrize(("name", "is_hidden"), [("Thenardier", False), ("Catelyn Tully Stark", True)])
def test_the_expected_edges_give_way_to_a_long_name(open_window, name, is_hidden):
    user = open_window(nx.relabel_nodes(nx.barbell_graph(4, 0), {3: name}))
    resize(user, 1366)
    user.press(5)
    user.move(0)
    table = user.window.side.move_gains.table
    assert [table.isColumnHidden(each) for each in range(4)] == [False, False, is_hidden, False]
    assert table.columnWidth(0) > table.fontMetrics().horizontalAdvance(name) + 28
    user.release()


def test_a_run_on_lone_nodes_that_is_not_watched_takes_the_first_colours(open_window):
    user = open_window(nx.barbell_graph(3, 0))
    user.colour_all(np.arange(6, dtype=np.int32)[::-1])
    user.key(Qt.Key.Key_R, CTRL)
    user.wait()
    assert user.document.partition.communities.tolist() == [0, 1]


def test_the_notice_on_a_file_says_once_that_it_has_no_weights(user, tmp_path):
    (path := tmp_path / "friends.csv").write_text("from,to,times\nAnn,Ben,3\nBen,Cy,2\nCy,Ann,1\n")
    user.window.opener.open(path)
    user.wait()
    assert (user.notices.count("weights"), "'times'" in user.notices) == (1, True)


def test_starting_a_lesson_closes_the_wide_place(user):
    QTest.mouseClick(user.window.side.score.explain, LEFT)
    next(each for text, each in user.menu("learn").items() if "Two cliques" in text).trigger()
    user.wait()
    assert (user.document.rules is not None, user.window.wide.isVisible()) == (True, False)
