import networkx as nx
import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from guiapp.model.beats import Phase
from guiapp.model.samples import SAMPLES
from guiapp.session import by_hand
from tests.ui.user import CTRL, LEFT


def colours_on_screen(user):
    """Read each node's colour from the pixels, where it stands alone or in its group."""
    picture = user.canvas.picture
    picture.finish_collapsing()
    if user.document.state.appearance.labels:
        user.command("labels")
    return [picture.frame().image.pixelColor(user.at(name)).rgb() for name in user.document.graph.names]


def test_at_every_position_q_is_that_of_the_colours_shown(user):
    user.key(Qt.Key.Key_T)
    user.drag(9, user.row_point(user.community(17)))
    user.click(QPoint(5, 5))
    user.key(Qt.Key.Key_Home)
    end, curve = user.document.state.history.end, user.window.timeline.curve
    assert len(set(colours_on_screen(user))) == 34
    user.command("step-by-visit")
    for position in range(end + 1):
        assert user.document.cursor == position
        user.check_q(colours_on_screen(user))
        (time,), (value,) = curve.dot.getData()
        assert value == pytest.approx(user.true_q(), abs=1e-9)
        assert np.interp(time, *curve.line.getData()) == pytest.approx(value, abs=1e-9)
        while user.document.cursor == position < end:
            user.key(Qt.Key.Key_Right)
    assert user.document.cursor == end


def test_survivors_wear_their_final_colours_from_the_start(user):
    final = set(colours_on_screen(user))
    user.key(Qt.Key.Key_Home)
    assert final < set(colours_on_screen(user))


@pytest.mark.parametrize(("unit", "bounds"), [("pass", "pass_bounds"), ("level", "level_bounds")])
def test_stepping_by_pass_and_level(user, unit, bounds):
    history = user.document.state.history
    stops, (run,) = history.stops(unit), history.runs
    assert set(run.timeline.moves_at(stops)) == set(getattr(run.trace, bounds))
    user.command(f"step-by-{unit}")
    player = user.window.workspace.playback
    beats = [player.beat]
    while user.window.commands["step-back"].isEnabled():
        user.key(Qt.Key.Key_Left)
        beats.append(player.beat)
        assert ("ends" in user.text("caption")) == (player.beat.phase is Phase.SUMMARY)
    assert {beat.position for beat in beats} == set(stops)
    for beat in beats[-2::-1]:
        user.key(Qt.Key.Key_Right)
        assert player.beat == beat


def test_scrubbing(user):
    user.key(Qt.Key.Key_T)
    user.wait()
    view, seen = user.window.timeline.curve.viewport(), []
    QTest.mousePress(view, LEFT, pos=QPoint(0, 30))
    for x in range(0, view.width(), 60):
        QTest.mouseMove(view, QPoint(x, 31))
        seen.append(user.document.cursor)
        user.check_q()
    QTest.mouseRelease(view, LEFT)
    assert seen == sorted(seen)
    assert len(set(seen)) > 10


def test_watching_plays_pauses_and_ends_at_the_result(user):
    player = user.window.workspace.playback
    user.key(Qt.Key.Key_L, CTRL)
    user.qtbot.waitUntil(lambda: player.is_playing)
    assert user.document.cursor < user.document.state.history.end
    user.key(Qt.Key.Key_Space)
    assert not player.is_playing
    user.key(Qt.Key.Key_Space)
    QTest.mouseClick(user.window.timeline.faster, LEFT)
    assert (player.is_playing, player.speed) == (True, 4)
    QTest.mouseClick(user.window.timeline.skip, LEFT)
    assert not player.is_playing
    assert user.document.cursor == user.document.state.history.end
    user.check_q()


def test_a_sentence_stays_long_enough_to_read(user):
    user.window.commands["step-by-move"].trigger()
    player = user.window.workspace.playback
    player.play()
    for _ in range(6):
        beat, length = player.beat, len("".join(user.window.timeline.caption.narration))
        player.advance(length / 20)
        assert player.beat == beat
        player.advance(4)
        assert player.beat > beat
    while player.is_playing:
        player.advance(60)
    assert player.beat == (user.document.state.history.end, Phase.RESULT)


@pytest.mark.parametrize("speed", [1, 4])
def test_a_large_run_plays_in_twenty_seconds_under_one_sentence(open_window, speed):
    user = open_window(nx.barabasi_albert_graph(3000, 3, seed=1))
    user.command(f"speed-{speed}")
    player = user.window.workspace.playback
    player.play()
    player.advance(1 / speed)
    caption = user.text("caption")
    player.advance(17 / speed)
    assert user.text("caption") == caption
    player.advance(1.9 / speed)
    assert player.is_playing
    player.advance(0.2 / speed)
    assert not player.is_playing


def test_an_edit_in_mid_run_starts_from_the_colours_shown(user):
    end = user.document.cursor
    for _ in range(12):
        user.key(Qt.Key.Key_Left)
    user.command("original-nodes")
    paused, expected = user.document.cursor, user.window.membership()
    expected[8] = user.community(17)
    user.drag(9, 17)
    assert user.window.membership().tolist() == expected.tolist()
    user.command("undo")
    assert (user.document.cursor, user.document.state.history.end) == (paused, end)


def test_a_new_run_keeps_colours_and_can_be_undone(user):
    by_hand.recolour(user.document, user.community(17), 0x123456)
    user.drag(9, 17)
    edited = user.window.membership().tolist()
    user.command("run-next")
    user.wait()
    assert user.document.state.seed == 1
    assert user.canvas.picture.scene.colours[5] == 0x123456
    user.command("undo")
    assert (user.window.membership().tolist(), user.document.state.seed) == (edited, 0)


def test_the_curve_streams_and_cancel_leaves_things_as_they_were(user, slow_louvain):
    before, curve = user.document.state, user.window.timeline.curve
    user.command("watch-louvain")
    user.qtbot.waitUntil(lambda: user.window.workspace.runs.streaming is not None)
    assert curve.line.getData()[1][-1] < user.q_shown - 0.01
    QTest.mouseClick(user.window.status.cancel, LEFT)
    slow_louvain.set()
    user.qtbot.wait(50)
    assert user.document.state is before
    assert curve.line.getData()[1][-1] == pytest.approx(user.true_q())


def test_an_edit_during_a_run_is_never_overwritten(user, slow_louvain):
    user.command("watch-louvain")
    user.press(9)
    user.move(17)
    slow_louvain.set()
    user.wait()
    user.release()
    assert user.community(9) == user.community(17)
    assert "your changes stay on show" in user.notices
    user.choose("Show the run")
    assert user.community(9) != user.community(17)


def test_opening_another_graph_in_mid_run(user, slow_louvain):
    user.command("watch-louvain")
    user.command(f"sample-{SAMPLES[2].title}")
    user.qtbot.waitUntil(lambda: user.document.graph.node_count == 77)
    slow_louvain.set()
    user.wait()
    assert user.document.undo_stack.count() == 0
    user.check_q()


def test_closing_in_mid_run(open_window, slow_louvain, slow_layout):
    user = open_window(settled=False)
    user.command("watch-louvain")
    assert len(user.window.workspace.jobs.running) == 2
    assert user.window.close()
    assert not user.window.workspace.jobs.running


def test_the_curve_follows_the_weights(open_window):
    user = open_window(nx.les_miserables_graph())
    user.command("weights")
    user.wait()
    assert user.window.timeline.curve.line.getData()[1][-1] == pytest.approx(user.true_q(), abs=1e-9)
    assert user.true_q() != pytest.approx(user.document.state.history.runs[0].trace.final_score)
