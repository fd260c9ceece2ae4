"""The profile under the list of communities."""

import networkx as nx
import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from guiapp.graph.filters import Filters
from guiapp.lessons.rules import Rules
from guiapp.model.profiles.sheet import Row
from guiapp.session import by_hand
from guiapp.session.worker_policy import policy
from tests.ui.user import CTRL, EMPTY_CORNER, LEFT

LONG_NAME = "The Royal Society for the Protection of Very Long Names, and of Those Who Bear Them"


@pytest.fixture
def clubs(open_window):
    source = nx.barbell_graph(10, 0)
    for node, values in source.nodes.items():
        values.update(town="York" if node < 9 else "Bath", born=1600 + node, label=f"<b>{node}</b>")
    source.nodes[9]["label"] = LONG_NAME
    return open_window(source)


def panel(user):
    return user.window.side.profile


def place_of(user, text):
    rows = panel(user).rows.rows
    return next(rows.index(at) for at, line in enumerate(rows.lines) if getattr(line, "text", "") == text)


def figures(user):
    return {line.text: line.figure for line in panel(user).rows.rows.lines if isinstance(line, Row)}


def click_row(user, text):
    view, index = panel(user).rows, place_of(user, text)
    view.scrollTo(index)
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(index).center())
    user.wait()


def choose_community(user, community):
    view = user.window.side.communities.viewport()
    QTest.mouseClick(view, LEFT, pos=view.mapFromGlobal(user.canvas.mapToGlobal(user.row_point(community))))
    user.wait()


@pytest.mark.parametrize("budget", [policy.budget, 0])
def test_a_row_selects_its_nodes_and_back_returns(clubs, budget, monkeypatch):
    monkeypatch.setattr(policy, "budget", budget)
    choose_community(clubs, clubs.community(0))
    assert clubs.text("profile-summary") == "10 nodes · 99% of edge ends stay inside"
    assert figures(clubs).items() >= {"York": "90%", "Bath": "10%", "Median": "1604.5"}.items()
    for text, nodes in (("York", range(9)), ("Under 1609.5", range(10)), (LONG_NAME, [9])):
        click_row(clubs, text)
        assert clubs.selected() == set(nodes)
        QTest.mouseClick(panel(clubs).back, LEFT)
        clubs.wait()
        assert clubs.selected() == set(range(10))
        assert not panel(clubs).back.isVisible()
    view = panel(clubs).rows
    assert view.visualRect(place_of(clubs, LONG_NAME)).height() > 2 * view.fontMetrics().height()


def test_it_follows_edits_and_filters(clubs):
    home = clubs.community(0)
    choose_community(clubs, home)
    by_hand.assign(clubs.document, np.array([10]), home)
    clubs.document.rename(home, "North")
    assert (clubs.text("profile-title"), figures(clubs)["York"]) == ("North", "82%")
    for _ in range(2):
        clubs.key(Qt.Key.Key_Z, CTRL)
    assert figures(clubs)["York"] == "90%"
    clubs.window.workspace.set_filters(Filters(least_degree=10))
    clubs.wait()
    QTest.mouseClick(panel(clubs).to_whole_graph, LEFT)
    assert clubs.text("profile-summary") == "2 nodes"


def test_hovering_shows_a_node_for_a_while(user):
    user.click(1)
    user.move(33)
    user.wait()
    assert user.text("profile-title") == "Node 33"
    assert figures(user)["3rd of 34 by degree"] == "12"
    assert "3rd of 34 by betweenness" in figures(user)
    user.move(user.canvas.rect().topLeft())
    user.qtbot.waitUntil(lambda: user.text("profile-title") == "Node 1")


def test_on_a_large_graph_only_the_node_that_the_pointer_rests_on_is_profiled(user, monkeypatch):
    monkeypatch.setattr(policy, "budget", 0)
    user.click(1)
    user.wait()
    profiles, seen = panel(user).profiles, set()
    profiles.changed.connect(lambda: seen.add(user.text("profile-title")))
    for node in (4, 9, 32):
        user.canvas.hover_changed.emit(np.array([node]))
    assert not profiles.is_hovering
    user.qtbot.waitUntil(lambda: user.text("profile-title") == "Node 33")
    assert seen <= {"Node 1", "Node 33"}
    user.canvas.hover_changed.emit(None)
    user.qtbot.waitUntil(lambda: user.text("profile-title") == "Node 1")


def test_the_keyboard_goes_down_and_back(clubs):
    choose_community(clubs, clubs.community(0))
    view = panel(clubs).rows
    view.setFocus(Qt.FocusReason.TabFocusReason)
    for _ in range(8):
        if view.currentIndex() != place_of(clubs, "Bath"):
            clubs.key(Qt.Key.Key_Down)
    assert view.currentIndex().data(Qt.ItemDataRole.AccessibleTextRole) == "town, Bath, 10%"
    clubs.key(Qt.Key.Key_Return)
    assert (clubs.selected(), view.accessibleName()) == ({9}, f"Profile of {LONG_NAME}")
    clubs.key(Qt.Key.Key_Backspace)
    assert clubs.selected() == set(range(10))


def test_the_gains_take_its_place_in_a_drag_in_a_run_and_on_request(user):
    gains, playback = user.window.side.move_gains, user.window.workspace.playback
    user.press(9)
    user.move(17)
    assert gains.table.isVisible()
    user.release()
    assert panel(user).isVisible()
    playback.seek(3)
    assert gains.table.isVisible()
    user.click(1)
    assert panel(user).isVisible()
    playback.seek(user.document.state.history.end)
    QTest.mouseClick(panel(user).to_gains, LEFT)
    user.click(2)
    assert gains.table.isVisible()
    QTest.mouseClick(gains.to_profile, LEFT)
    assert user.text("profile-title") == "Node 2"


def test_a_lesson_starts_with_the_gains(user):
    user.document.set_rules(Rules(colours=4))
    assert user.window.side.move_gains.isVisible()
    user.document.set_rules(None)
    assert panel(user).isVisible()


def test_at_rest_it_is_a_hint_and_the_whole_graph_is_one_click_away(user):
    assert (user.text("profile-title"), figures(user)) == ("No selection", {})
    assert not any(each.isVisible() for each in (*panel(user).buttons.values(), panel(user).to_gains))
    QTest.mouseClick(panel(user).to_whole_graph, LEFT)
    click_row(user, "Node 33")
    assert user.selected() == {33}
    QTest.mouseClick(panel(user).back, LEFT)
    assert (user.text("profile-title"), user.text("profile-summary")) == ("Whole graph", "34 nodes")
    user.click(1)
    user.click(EMPTY_CORNER)
    assert (user.text("profile-title"), figures(user)) == ("No selection", {})


def test_the_buttons(user):
    buttons, before = panel(user).buttons, len(user.document.partition.communities)
    choose_community(user, user.community(1))
    members, title = user.document.selection, user.text("profile-title")
    QTest.mouseClick(buttons["Subdivide"], LEFT)
    user.wait()
    assert len(user.document.partition.communities) > before
    assert user.text("profile-title") == title
    assert panel(user).rows.rows.lines[0].title == "Parts"
    QTest.mouseClick(buttons["Open"], LEFT)
    user.wait()
    assert np.array_equal(user.window.workspace.views.part.nodes, members)
    QTest.mouseClick(buttons["All measures"], LEFT)
    assert user.window.wide.isVisible()
