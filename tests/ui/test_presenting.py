from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from guiapp.model.beats import Phase
from guiapp.model.history import History
from guiapp.runtime.errors import CoterieError
from guiapp.ui.plots import Plot
from guiapp.ui.text_size import USUAL, text_size
from tests.ui.test_explain import explain
from tests.ui.user import CTRL, SHIFT

Key = Qt.Key


@pytest.fixture(autouse=True)
def usual_text_afterwards():
    yield
    text_size.choose(USUAL)


def click(user, key=Key.Key_PageDown):
    user.key(key)
    user.canvas.picture.finish_collapsing()
    user.qtbot.waitUntil(lambda: user.window.workspace.runs.attempt is None)
    return user.window.workspace.playback.beat


def places(window):
    parts = window.canvas, window.side, window.timeline, window.wide, window.toolbar, window.status
    return [(each.isVisible(), each.mapTo(window, QPoint()), each.size()) for each in parts]


def test_a_clicker_goes_from_a_graph_without_a_run_to_the_end(open_window):
    user = open_window(nx.cycle_graph(9))
    drawn = History.given("Drawn", np.zeros(9, np.int32))
    user.document.commit("Draw", user.document.state.with_another(drawn))
    user.key(Key.Key_F5)
    board, playback = user.window.presentation.board, user.window.workspace.playback
    assert click(user) == (0, Phase.STEP)
    assert len(user.document.partition.communities) == 9
    assert not playback.is_playing
    beats, has_collapsed = [], False
    while playback.can_step(1):
        beats.append(click(user))
        has_collapsed |= user.window.workspace.views.collapsed is not None
        assert float(board.score.split()[-1].replace("−", "-")) == pytest.approx(user.true_q(), abs=6e-5)
        assert board.narration.sentence
    assert has_collapsed
    assert len(beats) < 40
    assert {each.phase for each in beats} == set(Phase)
    assert click(user) == beats[-1]
    assert click(user, Key.Key_PageUp) == beats[-2]


def test_no_key_of_a_clicker_does_harm(user):
    user.key(Key.Key_F11)
    presentation, state = user.window.presentation, user.document.state
    assert click(user) == (0, Phase.STEP)
    first = click(user, Key.Key_Down)
    assert first == (0, Phase.QUESTION)
    for key in (Key.Key_B, Key.Key_Period):
        user.key(key)
        assert presentation.blank.isVisible()
        assert click(user) == first
        assert not presentation.blank.isVisible()
    user.key(Key.Key_F5)
    user.key(Key.Key_F5, SHIFT)
    assert presentation.is_on
    assert click(user, Key.Key_Escape) == first
    assert not presentation.is_on
    assert user.document.state is state
    assert not user.selected()


def test_leaving_restores_the_window(user, qtbot):
    explain(user, "By pair")
    qtbot.wait(50)
    user.canvas.camera.zoom(2, ease=False)
    before, view = places(user.window), user.canvas.camera.viewport
    user.key(Key.Key_F11)
    qtbot.waitUntil(lambda: user.canvas.width() == user.window.width())
    assert user.canvas.camera.magnification > 1.5
    for _ in range(3):
        click(user)
    user.key(Key.Key_Escape)
    qtbot.waitUntil(lambda: places(user.window) == before)
    assert user.canvas.camera.viewport == view
    assert not user.window.isFullScreen()


def test_drags_keys_and_errors_work_in_present(user):
    user.key(Key.Key_F11)
    user.wait()
    user.drag("1", "34")
    assert user.community("1") == user.community("34")
    assert "carries on" in user.window.presentation.board.narration.note
    user.key(Key.Key_Z, CTRL)
    assert user.community("1") != user.community("34")
    user.window.notices.show_error(CoterieError("No."))
    (notice,) = user.window.notices.shown
    assert notice.isVisible()
    assert notice.parent() is user.window.presentation.board
    user.key(Key.Key_Escape)
    assert notice.isVisible()
    assert notice.parent() is user.window.side


def test_text_size_is_remembered_and_leaves_exports_alone(open_window, tmp_path):
    user = open_window()
    user.window.resize(1366, 720)
    user.window.checks.test_significance()
    user.wait()
    (plot,) = (each for each in user.window.wide.findChildren(Plot) if each.isVisible())
    plot.export(tmp_path / "usual.png")
    parts = user.window.menuBar(), user.window.side.communities, user.window.timeline
    before = np.array([each.fontMetrics().height() for each in parts])
    for _ in range(3):
        user.key(Key.Key_BracketRight, CTRL)
    assert [each.fontMetrics().height() for each in parts] == pytest.approx(1.5 * before, abs=2)
    assert user.window.side.communities.rowHeight(0) == 38
    plot.export(tmp_path / "large.png")
    assert (tmp_path / "usual.png").read_bytes() == (tmp_path / "large.png").read_bytes()
    explain(user, "By pair")
    assert user.window.minimumSizeHint().width() <= 1366
    user.click("12")
    assert user.selected() == {12}
    open_window.close_all()
    text_size.choose(USUAL)
    assert open_window().canvas.camera.magnification == 1.5


def test_a_clicker_gets_through_karate_in_highlights_of_which_some_stay(user):
    user.key(Key.Key_F11)
    beats, playback = [click(user)], user.window.workspace.playback
    while playback.can_step(1):
        beats.append(click(user))
    asked = {each.position + 1 for each in beats if each.phase is Phase.QUESTION}
    assert len(beats) < 35
    assert set() < asked & user.document.state.history.stays < asked


def test_watching_karate_tells_one_visit_and_each_level_in_about_a_minute(user):
    playback, told, seconds = user.window.workspace.playback, {}, 0
    playback.play()
    while playback.is_playing and seconds < 200:
        if not playback.is_sweeping:
            told[playback.beat] = told.get(playback.beat, 0) + 0.5
        playback.advance(0.5)
        seconds += 0.5
    assert 40 < seconds < 90
    assert playback.beat.phase is Phase.RESULT
    assert [each.phase for each in told].count(Phase.QUESTION) == 1
    assert [each.phase for each in told].count(Phase.SUMMARY) == 2
    assert min(list(told.values())[1:]) > 4


def test_lone_nodes_keep_their_colours_as_a_run_begins(open_window):
    user = open_window(nx.barbell_graph(3, 1))
    numbers = np.array([3, 0, 6, 1, 2, 5, 4], np.int32)
    user.document.commit("Draw", replace(user.document.state, histories=(History.given("Drawn", numbers),)))
    assert click(user) == (0, Phase.STEP)
    history = user.document.state.history
    assert history.runs
    assert np.array_equal(user.document.partition.membership, numbers)
    assert np.array_equal(history.result, history.membership_at(history.end))


def test_a_held_key_skips_to_the_end_of_the_pass_and_no_further(user):
    user.key(Key.Key_F11)
    playback, ends = user.window.workspace.playback, []
    for _ in range(2):
        click(user)
        for _ in range(5):
            repeat = QKeyEvent(
                QEvent.Type.KeyPress, Key.Key_PageDown, Qt.KeyboardModifier.NoModifier, "", True
            )
            QApplication.sendEvent(user.canvas, repeat)
            user.wait()
        ends.append(playback.beat)
    assert ends == [(each, Phase.SUMMARY) for each in sorted(user.document.state.history.pass_ending_at)[:2]]
