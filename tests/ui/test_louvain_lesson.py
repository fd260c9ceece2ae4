import numpy as np
import pytest
from PySide6.QtCore import Qt

from guiapp.model.lesson_record import Help
from tests.ui.test_lessons import press, start


def scores_by_option(user):
    """By networkx, for each button on offer."""
    session, visit = user.window.lessons.session, user.window.workspace.visits.current
    scores = []
    for option in session.options:
        membership = user.document.partition.membership.copy()
        membership[visit.move_gains.nodes] = option.community
        scores.append(user.true_q(membership))
    return np.array(scores)


def type_key(user, option):
    user.key(Qt.Key.Key_Space if option.key == "Space" else option.key.lower())


@pytest.mark.parametrize("which_of_a_tie", [0, -1])
def test_the_best_moves_by_networkx_are_right_to_the_end_by_keyboard(user, which_of_a_tie):
    bar, texts = start(user, 8), []
    session = user.window.lessons.session
    while not session.is_over:
        assert len(texts) < 100
        assert not user.window.timeline.isVisible()
        texts.append(bar.choices[0].text())
        if len(options := session.options) == 1:
            type_key(user, options[0])
            continue
        scores = scores_by_option(user)
        type_key(user, options[np.flatnonzero(scores > scores.max() - 1e-12)[which_of_a_tie]])
        assert user.text("lesson-verdict") == "✓ Right"
        assert user.true_q() == pytest.approx(scores.max())
        texts.append(user.text("lesson-text"))
    assert texts.count("Collapse (Space)") == 2
    assert any("settles the other way" in text for text in texts) == (which_of_a_tie == -1)
    assert user.text("lesson-progress") == "Done  ·  20 of 20 right"
    assert user.true_q() == pytest.approx(47 / 128)
    assert user.window.timeline.isVisible()
    assert user.window.commands["lesson-8"].text().endswith("✓ Done")


def test_a_wrong_click_gets_the_working_and_another_try_counts_as_helped(user):
    bar = start(user, 8)
    press(user, bar.choices[0])
    user.click("G")
    assert "only communities that the node has an edge to" in user.text("lesson-text")
    user.click("E")
    assert (user.text("lesson-verdict"), user.text("lesson-progress")) == ("✗ Not quite", "0 of 1 right")
    for working in ("(1 − 0.5625) / 8 = +0.0547", "(1 − 0.375) / 8 = +0.0781"):
        assert working in user.text("lesson-text").replace("0.562)", "0.5625)")
    press(user, bar.restart)
    assert user.window.lessons.session.record.helps == (Help.EARLIER_TRY,)


def test_nothing_shows_a_gain_or_moves_on_before_the_prediction(user):
    press(user, start(user, 8).choices[0])
    before = user.window.membership().tolist()
    user.drag("C", "B")
    user.command("next-node")
    for key in (Qt.Key.Key_Right, Qt.Key.Key_End, Qt.Key.Key_H, Qt.Key.Key_R, Qt.Key.Key_Space):
        user.key(key)
    user.wait()
    assert (user.window.membership().tolist(), user.selected()) == (before, set())
    assert user.window.workspace.visits.current.is_question


def test_the_solution_skips_to_the_end_with_help(user):
    press(user, start(user, 8).solution)
    assert user.text("lesson-progress") == "Done, with help"
    assert user.true_q() == pytest.approx(47 / 128)


def test_a_clicker_goes_on_and_shows_answers_only_in_present_and_as_help(user):
    start(user, 8)
    session, closed = user.window.lessons.session, user.window.timeline.minimumHeight()
    for _ in range(2):
        user.key(Qt.Key.Key_PageDown)
    assert len(session.options) > 1
    assert not session.record.helps
    user.key(Qt.Key.Key_F11)
    for _ in range(60):
        user.key(Qt.Key.Key_PageDown)
    assert session.is_over
    assert Help.SOLUTION in session.record.helps
    assert not session.record.predictions
    assert not user.window.timeline.isVisible()
    user.key(Qt.Key.Key_Escape)
    timeline = user.window.timeline
    user.qtbot.waitUntil(lambda: timeline.isVisible() and timeline.height() >= closed)
    user.qtbot.waitUntil(lambda: timeline.geometry().bottom() == timeline.parentWidget().height() - 1)
