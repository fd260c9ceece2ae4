"""Choosing an objective in the window, and what follows it."""

import re

import networkx as nx
import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from guiapp.drawing.figure import Figure, FigureOptions
from guiapp.drawing.paper import Paper
from guiapp.drawing.theme import LIGHT
from guiapp.model.tables.tables import TableSubject, community_table
from guiapp.pictures.figures import subject_of
from guiapp.quality.registry import OBJECTIVES
from guiapp.runtime.work import finish
from guiapp.session import by_hand

OTHERS = ["cpm", "map", "planted"]


def choose(user, name):
    user.command(f"objective-{name}")
    user.wait()


def caption(user):
    subject = finish(subject_of(user.window.workspace.layouts.snapshot(), LIGHT))
    figure = Figure(subject, Paper(900, 9, 900), FigureOptions())
    return " ".join([figure.heading.headline, *figure.heading.caption])


def words_on_show(user):
    labels = [each.text() for each in user.window.findChildren(QLabel) if each.isVisible()]
    return "\n".join([*labels, *user.menu("runs"), *user.menu("partitions")])


def test_the_toolbar_offers_each_objective_with_its_strengths_and_faults(user):
    button = user.window.toolbar.objective
    assert button.text() == "Modularity"
    words = " ".join(each.text() for each in button.menu().findChildren(QLabel))
    assert all(kind.good_at in words and kind.bad_at in words for kind in OBJECTIVES.values())
    assert "No objective cures both" in words
    assert not user.window.toolbar.two_modes.isVisible()
    assert not user.window.side.score.run.isVisible()


@pytest.mark.parametrize("name", OTHERS)
def test_choosing_keeps_the_partition_in_one_undo_step_and_offers_a_run(user, name):
    before, kind = user.document.partition.membership, OBJECTIVES[name]
    choose(user, name)
    assert np.array_equal(user.document.partition.membership, before)
    assert user.document.undo_stack.count() == 1
    assert user.window.toolbar.objective.text() == kind.label
    assert user.text("unit") == kind.unit
    user.qtbot.waitUntil(lambda: user.window.toolbar.resolution.isVisible() == kind.has_resolution)
    assert user.window.commands["run-exact"].isEnabled() == kind.sums_over_pairs
    user.check_q()
    assert caption(user).startswith(f"{kind.symbol} = {user.q_shown:.2f}"[:-1])

    offer = user.window.side.score.run
    assert offer.isVisible()
    QTest.mouseClick(offer, Qt.MouseButton.LeftButton)
    user.wait()
    assert not offer.isVisible()
    assert user.document.state.history.origin.scoring.objective == name
    user.check_q()
    assert ("too little evidence" in user.notices) == (name == "planted")
    user.document.undo_stack.setIndex(0)
    assert user.text("modularity") == f"{user.true_q():.4f}"
    assert user.window.commands["objective-modularity"].isChecked()


@pytest.mark.parametrize("name", OTHERS)
def test_a_drag_is_green_when_it_is_for_the_better(user, name):
    choose(user, name)
    sign, theme = -1 if OBJECTIVES[name].lower_is_better else 1, user.window.look.theme
    for target, colour in ((34, theme.loss), (2, theme.gain)):
        before = user.true_q()
        user.press(1)
        user.move(target)
        after = user.true_q(user.window.workspace.drag.partition.membership)
        user.check_q(user.window.workspace.drag.partition.membership)
        assert float(user.text("change").replace("−", "-")) == pytest.approx(after - before, abs=0.0051)
        assert (sign * (after - before) > 0) == (colour == theme.gain)
        assert f"{colour:06x}" in user.window.findChild(QLabel, "change").styleSheet()
        user.key(Qt.Key.Key_Escape)
        user.release()
        by_hand.assign(user.document, np.array([user.document.graph.index_of(1)]), user.community(target))
        user.wait()


@pytest.mark.parametrize("name", OTHERS)
def test_nothing_speaks_of_q_under_another_objective(user, name):
    choose(user, name)
    user.document.select(np.array([0]))
    for command in ("suggest", "subdivide", "resume", "to-end", "check-stability", "sweep-resolution"):
        user.command(command)
        user.wait()
        # The first run was made under modularity, and its caption says so.
        words = re.sub(r".*under another objective \(Modularity\).*", "", words_on_show(user))
        assert not re.search(r"Q\b", words), command
    pages, kind = user.window.checks.panel.pages, OBJECTIVES[name]
    assert not pages["Resolution"].limit.widget.isVisible()
    assert ("no resolution to sweep" in pages["Resolution"].message.text()) != kind.has_resolution
    if kind.has_resolution:
        assert pages["Resolution"].check.result.points[-1].resolution == 1

    document = user.document
    subject = TableSubject(document.graph, document.partition, document.state.objective, document.styles)
    shares = [each for each in finish(community_table(subject)).columns if each.title.startswith("Share")]
    assert [each.title for each in shares] == ([] if name == "planted" else [f"Share of {kind.symbol}"])
    assert user.window.side.communities.rows.columnCount() == 2 + len(shares)
    for column in shares:
        assert sum(column.cells.values.to_pylist()) == pytest.approx(user.true_q())


def test_the_null_test_plots_the_score_that_it_tested(user):
    choose(user, "map")
    page = user.window.checks.panel.show_page("Chance")
    page.amount.setCurrentIndex(1)
    user.command("test-significance")
    user.wait()
    low, high = page.plot.getViewBox().viewRange()[0]
    assert 4 < low < page.check.result.score < high < 5
    assert "map equation" in page.footnote.text()
    assert "γ" not in page.footnote.text()


def test_a_density_is_typed_and_stepped_at_any_size(user):
    choose(user, "cpm")
    box, density = user.window.toolbar.resolution, 78 / 561
    box.setFocus()
    user.key(Qt.Key.Key_Return)
    assert (box.text(), user.document.resolution, user.document.undo_stack.count()) == ("0.139", density, 1)
    box.setFocus()
    user.key(Qt.Key.Key_Up)
    assert user.document.resolution == 0.15
    user.key(Qt.Key.Key_Down)
    assert user.document.state.scoring.resolution is None
    box.selectAll()
    QTest.keyClicks(box, "1e-5")
    user.key(Qt.Key.Key_Down)
    assert (box.text(), user.document.resolution) == ("7e-06", 7e-6)
    user.check_q()


def test_two_modes_have_a_switch_and_are_named_everywhere(open_window):
    user = open_window(nx.davis_southern_women_graph())
    switch, barbers = user.window.toolbar.two_modes, user.q_shown
    assert switch.isVisible()
    assert user.window.toolbar.objective.text() == "Two-mode modularity"
    assert all("two-mode modularity" in each for each in (user.window.status.facts.text(), caption(user)))
    user.check_q()
    switch.click()
    assert user.document.undo_stack.undoText() == "Change two modes"
    assert user.q_shown != barbers
    user.check_q()
    for text in (user.window.status.facts.text(), caption(user), user.text("scoring-notes")):
        assert "scored as one" in text
        assert "two-mode modularity" not in text


@pytest.mark.parametrize("size", [1, 3])
def test_signs_are_not_weights(open_window, size):
    graph = nx.complete_graph(6)
    nx.set_edge_attributes(graph, {(a, b): -1 if (a - b) % 2 else size for a, b in graph.edges}, "weight")
    user = open_window(graph)
    weights = user.window.toolbar.weights
    assert weights.isVisible() == weights.isChecked() == (size != 1)
    assert "signs stay" in weights.toolTip()
    weights.click()
    assert "signed modularity  ·  unweighted" in user.window.status.facts.text()
    user.check_q()
    choose(user, "map")
    assert user.text("modularity") == "–"
    assert "negative weight" in user.text("remark")
    assert not user.window.commands["run-louvain"].isEnabled()


def test_huge_scores_fit_their_columns_and_do_not_widen_the_panel(open_window):
    graph = nx.karate_club_graph()
    nx.set_edge_attributes(graph, 2_000_000, "weight")
    user = open_window(graph)
    choose(user, "cpm")
    width, rows = user.window.side.width(), user.window.side.communities.rows
    assert re.fullmatch(r"[\d.]{1,4}M", rows.index(0, 2).data())
    user.press(0)
    user.move(33)
    user.qtbot.wait(20)
    assert re.fullmatch(r"−[\d.]{1,4}M", user.text("change"))
    assert user.window.side.width() == width
    user.release()


def test_what_an_objective_cannot_use_is_said(open_window):
    graph = nx.les_miserables_graph()
    graph.add_edge("Valjean", "Javert", weight=0.5)
    user = open_window(graph)
    choose(user, "planted")
    user.check_q()
    for text in (user.window.status.facts.text(), caption(user), user.text("scoring-notes")):
        assert "cannot use these weights" in text
    assert "unweighted" in user.window.status.facts.text()
