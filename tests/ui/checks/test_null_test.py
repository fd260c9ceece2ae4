import networkx as nx
import numpy as np
import pytest
from PySide6.QtTest import QTest

from guiapp.analysis.null_test import null_test
from guiapp.detection.registry import LEIDEN
from guiapp.model.samples import KARATE_CLUB
from guiapp.runtime.work import finish
from guiapp.session import by_hand
from guiapp.session.loaded_document import prepare
from tests.ui.checks.gestures import choose, figures, press
from tests.ui.user import LEFT


def test_one_command_opens_the_tab_and_tests_the_q_on_show(open_page):
    user, page = open_page("Chance")
    user.window.wide.close_button.click()
    user.command("test-significance")
    user.wait()
    assert page.headline.isVisible()
    assert page.headline.text() == "More modular than chance"
    expected = finish(null_test(user.document.graph, user.document.state.scoring))
    assert np.array_equal(page.plot.content.null_values, expected.null_values)
    assert figures(page) == ["0.01", f"{expected.null_mean:.3f} ± {expected.null_std:.3f}"]
    assert user.text("modularity") in page.explanation.text()

    result = page.check.result
    user.command("test-significance")
    assert page.check.result is result
    by_hand.assign(user.document, np.arange(9), 0)
    assert f"on show has Q = {user.text('modularity')}" in page.footnote.text()


def test_the_choices_reach_the_test(open_page):
    user, page = open_page("Chance", nx.gnm_random_graph(40, 41, seed=1))
    choose(user, page.amount, "19 rewirings")
    choose(user, page.method, "Leiden")
    press(user, page.run_button)
    assert (page.check.result.samples, page.check.result.method) == (19, LEIDEN.name)
    assert page.headline.text() == "No more modular than chance"


def test_the_histogram_fills_in_before_any_verdict(open_page, slow_null_test, qtbot):
    user, page = open_page("Chance")
    QTest.mouseClick(page.run_button, LEFT)
    qtbot.waitUntil(page.plot.isVisible)
    assert (page.plot.content.samples, figures(page)[0], page.explanation.text()) == (5, "–", "")
    assert page.run_button.text() == "Stop"
    slow_null_test.set()
    user.wait()
    assert (page.plot.content.samples, figures(page)[0]) == (99, "0.01")


@pytest.mark.parametrize("how", ["stop", "cancel", "resolution"])
def test_an_interrupted_test_leaves_no_result(open_page, slow_null_test, qtbot, how):
    user, page = open_page("Chance")
    QTest.mouseClick(page.run_button, LEFT)
    qtbot.waitUntil(page.plot.isVisible)
    if how == "resolution":
        user.window.workspace.set_resolution(2)
    else:
        press(user, page.run_button if how == "stop" else user.window.status.cancel)
    user.wait()
    assert not page.plot.isVisible()
    assert "stopped" in page.message.text()
    assert page.run_button.text() == "Test"


def test_a_stale_result_is_withheld_until_undo_restores_its_settings(open_page):
    user, page = open_page("Chance", nx.DiGraph(nx.karate_club_graph().edges(data=True)))
    choose(user, page.amount, "19 rewirings")
    press(user, page.run_button)
    workspace = user.window.workspace
    for what, change in {
        "resolution": lambda: workspace.set_resolution(2),
        "weights": lambda: workspace.switch(weighted=False),
        "direction": lambda: workspace.switch(directed=True),
    }.items():
        change()
        assert not page.headline.isVisible()
        assert f"changed the {what}" in page.message.text()
        user.command("undo")
        assert page.headline.isVisible()
    user.document.open(finish(prepare(KARATE_CLUB.begin())))
    assert not page.headline.isVisible()
    assert page.message.text() == page.introduction.format(symbol="Q")
