"""Help, progress, saved lessons, and what passes between a teacher and a student."""

import re

import pytest
from PySide6.QtTest import QTest

from guiapp.graph.edits import AddEdges
from guiapp.model.lesson_record import Help
from guiapp.model.operations.open import load
from guiapp.pictures import result_sheet
from guiapp.ui.lessons.dialogs import MakeLessonDialog, ResultDialog
from tests.ui.test_lessons import Answer, answer, is_asking, paint, play_to_the_target, press, start
from tests.ui.user import LEFT

ROUTES = {
    "lesson-hint": Help.HINT,
    "lesson-solution": Help.SOLUTION,
    "suggest": Help.SUGGESTION,
    "run-louvain": Help.SEARCH,
    "check-stability": Help.SEARCH,
}


def record(user):
    return user.window.lessons.session.record


def undo_all(user):
    while user.document.undo_stack.canUndo():
        user.command("undo")
    user.wait()


def reopen(user, path):
    user.document.undo_stack.setClean()
    user.window.opener.open(path)
    user.wait()
    return user.window.lessons.bar


@pytest.mark.parametrize("route", ROUTES)
def test_help_outlasts_undo_and_a_restart(user, route):
    bar = start(user, 1)
    user.command(route)
    user.wait()
    undo_all(user)
    assert record(user).helps == (ROUTES[route],)
    press(user, bar.restart)
    play_to_the_target(user)
    assert user.text("lesson-progress") == "Target reached, with help"
    assert user.window.commands["lesson-1"].text().endswith("\t✓ Done, with help")


def test_undoing_the_run_that_won_takes_back_the_verdict_but_not_the_record(user):
    bar = start(user, 1)
    user.command("run-louvain")
    user.wait()
    won = record(user)
    user.command("undo")
    assert (bar.progress.text(), bar.progress.property("reached")) == ("Solved earlier, with help", False)
    assert record(user) == won
    user.command("redo")
    assert (bar.progress.text(), bar.progress.property("reached")) == ("Target reached, with help", True)


def test_nothing_after_a_win_counts_as_help_and_progress_lasts_until_reset(user, open_window):
    bar = start(user, 3)
    play_to_the_target(user)
    won = user.text("lesson-progress")
    for route in ("lesson-hint", "lesson-solution", "run-louvain"):
        user.command(route)
        user.wait()
        assert user.text("lesson-progress") in (won, won.replace("Target reached", "Solved earlier"))
    assert re.fullmatch(r"Target reached in \d moves?", won)
    assert dict(user.window.lessons.session.result()[1])["Help"] == "None used"
    press(user, bar.leave)
    later = open_window()
    assert later.window.commands["lesson-3"].text().endswith("\t1 of 2")
    later.command("reset-lessons")
    assert later.window.commands["lesson-3"].text().endswith("club")


def test_a_saved_lesson_reopens_at_its_stage_with_its_moves_and_any_later_help(user, tmp_path, open_window):
    bar, path = start(user, 3), tmp_path / "mine.coterie"
    press(user, bar.next)
    paint(user, 1)
    user.window.saver.save_to(path)
    user.wait()
    colouring = user.window.membership().tolist()
    reopen(user, path)
    assert (bar.title.text(), user.text("lesson-progress")) == (
        "3. The karate club (2 of 2)",
        "1 move  ·  Target 0.4198",
    )
    assert not user.window.isWindowModified()
    press(user, bar.hint)
    assert user.window.isWindowModified()
    launched = open_window(start=load(path))
    assert (launched.window.membership().tolist(), record(launched).helps) == (colouring, (Help.HINT,))
    play_to_the_target(launched)
    launched.window.saver.save_to(path)
    launched.wait()
    user.command("reset-lessons")
    reopen(user, path)
    assert user.text("lesson-progress") == "Target reached, with help"


def test_playing_louvain_carries_on_from_a_project(user, tmp_path):
    bar = start(user, 8)
    for _ in range(3):
        press(user, bar.choices[0])
    asked = user.text("lesson-text")
    user.window.saver.save_to(tmp_path / "mine.coterie")
    user.wait()
    reopen(user, tmp_path / "mine.coterie")
    assert (user.text("lesson-text"), user.text("lesson-progress")) == (asked, "0 of 1 right")
    assert user.window.workspace.visits.current.is_question


@pytest.fixture
def homework(user, tmp_path):
    """The karate club as a withheld lesson, opened by a student."""
    places = user.document.positions
    user.command("make-lesson")
    dialog = user.dialog(MakeLessonDialog)
    dialog.question.setPlainText("Why <b>four</b>?")
    dialog.colours.setCurrentIndex(dialog.colours.findData(4))
    dialog.withhold.click()
    QTest.mouseClick(dialog.write, LEFT)
    user.choose_file(path := tmp_path / "homework.toml")
    assert "Saved homework.toml" in user.notices
    user.window.opener.open(path)
    user.wait()
    assert (user.document.positions == places).all()
    path.unlink()
    return user.window.lessons.bar


def test_no_command_reaches_a_withheld_solution_even_after_reopening(user, homework, tmp_path):
    user.window.saver.save_to(tmp_path / "mine.coterie")
    user.wait()
    bar, window = reopen(user, tmp_path / "mine.coterie"), user.window
    user.click(1)
    for name in (
        *ROUTES,
        "watch-leiden",
        "resume",
        "subdivide",
        "second-opinion",
        "from-file",
        "export-graph",
        "make-lesson",
        "reload-other",
    ):
        assert not window.commands[name].isEnabled(), name
    assert not any(each.isVisible() for each in (bar.hint, bar.solution))
    assert not window.toolbar.find_communities.isEnabled()
    window.checks.test_significance()
    window.side.score.run.click()
    assert "withholds its solution" in user.notices
    window.workspace.edits.make(AddEdges(("1",), ("34",)))
    user.wait()
    state = user.document.state
    assert (
        len(state.histories),
        state.checks,
        dict(state.graph.node_attributes),
        state.graph.edge_count,
    ) == (1, (), {}, 78)
    assert not user.document.undo_stack.canUndo()
    press(user, bar.leave)
    assert (window.lessons.session, user.document.graph is state.graph) == (None, False)


@pytest.mark.parametrize(("words", "is_one_page"), [(5, True), (450, True), (4000, False)])
def test_the_result_holds_all_that_was_typed(user, homework, tmp_path, monkeypatch, words, is_one_page):
    laid_out, original = [], result_sheet._laid_out
    monkeypatch.setattr(
        result_sheet,
        "_laid_out",
        lambda *given: laid_out.append((pages := original(*given)).toPlainText()) or pages,
    )
    paint(user, 1)
    QTest.mouseClick(homework.result, LEFT)
    dialog, typed = (
        user.dialog(ResultDialog),
        "<i>x</i> &amp;\n" + " ".join(f"w{each}" for each in range(words)),
    )
    assert not dialog.write.isEnabled()
    QTest.keyClicks(dialog.student, "<A Student>")
    dialog.answer.setPlainText(typed)
    QTest.mouseClick(dialog.write, LEFT)
    user.choose_file(path := tmp_path / "result.pdf")
    assert (len(re.findall(rb"/Type /Page\b", path.read_bytes())) == 1) == is_one_page
    score = f"Score: {user.document.state.objective.equation(user.true_q())}"
    for part in (
        typed,
        "<A Student>",
        "Why <b>four</b>?",
        score,
        "Reach 0.4198",
        "Not reached",
        "Help: None used",
    ):
        assert part in laid_out[-1]
    press(user, homework.restart)
    assert is_asking(user)
    answer(user, Answer.Cancel)
    assert record(user).answer == typed
