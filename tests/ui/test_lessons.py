from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from guiapp.lessons.rules import Rules
from guiapp.model.generators import RANDOM_GRAPH
from guiapp.model.samples import KARATE_CLUB
from guiapp.session import by_hand
from guiapp.ui.lessons.generator_dialog import GeneratorDialog
from tests.ui.user import LEFT

MOST_MOVES = 8
Answer = QMessageBox.StandardButton


def start(user, number):
    user.command(f"lesson-{number}")
    user.wait()
    return user.window.lessons.bar


def press(user, button):
    assert button.isVisible()
    QTest.mouseClick(button, LEFT)
    user.wait()


def is_asking(user):
    return any(box.isVisible() for box in user.window.findChildren(QMessageBox))


def answer(user, choice):
    QTest.mouseClick(user.dialog(QMessageBox).button(choice), LEFT)
    user.window.activateWindow()
    user.wait()


def paint(user, name, colour=None):
    """In the next colour, unless one is given."""
    swatches = user.window.lessons.bar.swatches
    swatch = swatches[(user.community(name) + 1) % len(swatches) if colour is None else colour]
    if not swatch.isChecked():
        press(user, swatch)
    user.click(name)


def play_to_the_target(user):
    """Paints where the colours are few, and otherwise drags a node onto its new community."""
    session, document = user.window.lessons.session, user.document
    size = user.canvas.size()
    for _ in range(MOST_MOVES):
        assert user.canvas.size() == size
        node, community = session.puzzle.next_move(document.partition)
        name = document.graph.names[node]
        if document.rules.colours is None:
            members = document.partition.members(community)
            user.drag(name, document.graph.names[members[0]])
            user.wait()
        else:
            paint(user, name, community)
        assert user.community(name) == community
        if session.is_over:
            return
    pytest.fail("the lesson needs too many moves")


@pytest.mark.parametrize("number", range(1, 7))
def test_each_lesson_can_be_played_to_its_target(user, number):
    strip, lessons = start(user, number), user.window.lessons
    while True:
        puzzle = lessons.session.puzzle
        assert user.text("lesson-text") == puzzle.stage.text
        assert user.text("lesson-progress").startswith("0 moves")
        assert user.true_q() - 1e-12 < user.document.rules.target == puzzle.target
        assert not lessons.session.is_over
        play_to_the_target(user)
        user.wait()
        user.check_q()
        assert user.true_q() > puzzle.target - 1e-9
        assert user.text("lesson-progress").startswith(
            f"Target reached in {user.document.state.history.edit_count} move"
        )
        assert user.text("lesson-text") == puzzle.stage.closing
        if strip.next.text() != "Next part":
            break
        press(user, strip.next)
        assert lessons.session.puzzle is not puzzle
    assert strip.next.text() == "Next lesson"


def test_the_seventh_lesson_is_played_downhill_and_its_buttons_change_the_objective(user):
    bar, lessons, document = start(user, 7), user.window.lessons, user.document
    for name, onward in (("planted", "Next part"), ("map", "Next part"), ("planted", "Next lesson")):
        puzzle = lessons.session.puzzle
        assert (document.state.scoring.objective, bar.next.text()) == (name, onward)
        assert document.score + 1e-9 > document.rules.target == puzzle.target
        assert not lessons.session.is_over
        play_to_the_target(user)
        assert document.score < puzzle.target + 1e-9
        assert user.text("lesson-text") == puzzle.stage.closing
        for button, outcome in zip(bar.choices, puzzle.outcomes, strict=True):
            press(user, button)
            assert document.state.scoring == outcome.trial.scoring
            assert f" {len(document.partition.communities)} " in user.text("lesson-text")
            assert (document.rules.target is not None) == (document.state.scoring.objective == name)
        press(user, bar.next)
    assert bar.title.text() == "8. Be Louvain"


def test_another_objective_cannot_reach_the_target_and_the_solution_restores_the_lessons_own(user):
    bar, document = start(user, 1), user.document
    document.commit(
        "Objective", replace(document.state, scoring=document.state.scoring.with_objective("map"))
    )
    user.colour_all(user.window.lessons.session.puzzle.solution)
    assert (user.window.lessons.session.is_over, document.rules.target) == (False, None)
    press(user, bar.solution)
    assert (user.q_shown, user.text("lesson-progress")) == (0.4524, "Target reached, with help")


def test_a_click_inspects_until_a_swatch_is_chosen_and_again_after_escape(user):
    bar = start(user, 2)
    before = user.window.membership().tolist()
    user.click(1)
    assert (user.selected(), user.window.membership().tolist()) == ({1}, before)
    assert user.canvas.width() * user.canvas.height() > 0.5 * user.window.width() * user.window.height()
    press(user, bar.swatches[3])
    for name in (1, 2, 2):
        user.click(name)
    assert (user.community(1), user.community(2), bar.inspect.isChecked()) == (3, 3, False)
    painted = user.window.membership().tolist()
    user.key(Qt.Key.Key_Escape)
    for name in range(3, 11):
        user.click(name)
    assert (user.window.membership().tolist(), bar.inspect.isChecked()) == (painted, True)


def test_among_many_colours_an_inspected_node_offers_its_own(user):
    bar = start(user, 4)
    press(user, bar.next)
    user.click(1)
    assert list(bar.swatches) == [user.community(1)]
    press(user, bar.swatches[user.community(1)])
    for name in range(6, 11):
        user.click(name)
    assert user.text("lesson-progress") == "Target reached in 5 moves"


def test_a_hint_names_and_selects_a_node_until_the_next_move(user):
    strip = start(user, 1)
    task = user.text("lesson-text")
    press(user, strip.hint)
    (name,) = user.selected()
    other = user.document.styles.name(1 - user.community(name))
    assert f"Try moving node {name} to {other}" in user.text("lesson-text")
    before = user.true_q()
    paint(user, name)
    assert user.true_q() > before
    assert (user.text("lesson-text"), user.text("lesson-progress")) == (
        task,
        "1 move, with help  ·  Target 0.4524",
    )


def test_the_solution_is_one_undo_step_and_restart_scrambles_again(user):
    strip = start(user, 2)
    scrambled = user.window.membership().tolist()
    paint(user, 1)
    own = user.window.membership().tolist()
    press(user, strip.solution)
    assert (user.q_shown, user.text("lesson-progress")) == (0.4524, "Target reached, with help")
    user.command("undo")
    assert user.window.membership().tolist() == own
    assert user.text("lesson-progress") == "Solved earlier, with help"
    press(user, strip.restart)
    assert user.window.membership().tolist() == scrambled
    assert user.text("lesson-text").startswith("The same graph")


def test_another_resolution_cannot_reach_the_target(user):
    start(user, 1)
    user.window.workspace.set_resolution(0)
    by_hand.merge(user.document, [0, 1], 0)
    assert user.q_shown > 0.4524
    assert not user.window.lessons.session.is_over
    assert user.document.rules.target is None
    assert "The target holds for Q (modularity) at resolution 1" in user.text("lesson-text")
    for _ in range(2):
        user.command("undo")
    assert user.document.rules == Rules(2, pytest.approx(0.452381))


def test_the_buttons_change_the_resolution_and_split(user):
    strip = start(user, 4)
    assert not strip.choices
    press(user, strip.solution)
    press(user, strip.choices[1])
    assert (user.document.resolution, len(user.document.partition.communities)) == (4, 42)
    assert "42 communities" in user.text("lesson-text")
    press(user, strip.choices[2])
    assert user.document.resolution == 1
    assert sorted(user.document.partition.sizes[user.document.partition.communities]) == [5, 5, 40]


def test_a_button_runs_the_null_test(user):
    strip = start(user, 5)
    press(user, strip.solution)
    QTest.mouseClick(strip.choices[0], LEFT)
    assert user.window.workspace.jobs.running
    assert user.window.wide.title == "Is it real?"


def test_starting_a_lesson_never_discards_unsaved_work(user):
    user.drag(34, 1)
    edited = user.window.membership().tolist()
    user.command("lesson-1")
    answer(user, Answer.Cancel)
    assert user.window.lessons.session is None
    assert user.window.membership().tolist() == edited
    user.command("lesson-1")
    answer(user, Answer.Discard)
    assert user.document.graph.node_count == 10


@pytest.mark.parametrize(
    ("work", "asks"),
    [
        (lambda user, folder: None, False),
        (lambda user, folder: user.document.rename(0, "Mine"), True),
        (lambda user, folder: by_hand.toggle_pins(user.document, np.arange(2)), True),
        (lambda user, folder: user.window.saver.save_to(folder / "mine.coterie"), True),
    ],
    ids=["only moves", "a name", "pins", "saved as a project"],
)
def test_going_on_asks_only_about_the_users_own_work(user, tmp_path, work, asks):
    strip = start(user, 1)
    work(user, tmp_path)
    user.wait()
    paint(user, 1)
    press(user, strip.next)
    assert is_asking(user) == asks
    if asks:
        answer(user, Answer.Discard)
    assert strip.title.text() == "2. How many communities?"
    assert user.window.saver.project is None  # Save must not write this lesson over the project


def test_leaving_or_opening_a_graph_ends_the_lesson(user):
    strip = start(user, 1)
    press(user, strip.swatches[1 - user.community(1)])
    press(user, strip.leave)
    colour = user.community(1)
    user.click(1)
    assert (strip.isVisible(), user.document.rules, user.community(1)) == (False, None, colour)
    assert not user.window.commands["lesson-hint"].isEnabled()
    start(user, 1)
    user.window.opener.open_sample(KARATE_CLUB)
    user.wait()
    assert (strip.isVisible(), user.document.rules, user.window.lessons.session) == (False, None, None)


def test_a_teachers_file_opens_as_plain_text_and_a_bad_one_changes_nothing(user, tmp_path):
    path, head = tmp_path / "mine.toml", 'title = "<b>Mine</b>"\ntext = "<i>Go</i> on {nodes}"\n'
    path.write_text(head + 'graph = { generator = "random", edges = 0 }')
    user.window.lessons.open(path)
    user.wait()
    assert "mine.toml: Q is undefined" in user.notices
    user.window.lessons.open(tmp_path / "lost.toml")
    assert "lost.toml: The file could not be read" in user.notices
    assert user.document.graph.title == "Karate club"

    path.write_text(head + 'graph = { generator = "ring", cliques = 3, size = 4 }\nscramble = 2')
    user.command("open-lesson")
    user.choose_file(path)
    strip = user.window.lessons.bar
    assert (strip.title.text(), strip.text.text()) == ("<b>Mine</b>", "<i>Go</i> on 12")
    assert strip.text.textFormat() == Qt.TextFormat.PlainText
    play_to_the_target(user)
    press(user, strip.next)
    assert not strip.isVisible()


def test_the_generator_dialog_refuses_as_you_type_and_remembers(user):
    user.command("generate-cliques")
    dialog = user.dialog(GeneratorDialog)
    for typed, outcome in (
        ("4, x", "list of whole numbers"),
        ("2000 2000", "The most that"),
        ("3, 4", "7 nodes and 10"),
    ):
        dialog.fields["sizes"].selectAll()
        QTest.keyClicks(dialog.fields["sizes"], typed)
        assert outcome in user.text("outcome")
        assert dialog.generate.isEnabled() == (typed == "3, 4")
    press(user, dialog.generate)
    assert user.document.graph.node_attributes["group"].to_pylist() == [1, 1, 1, 2, 2, 2, 2]
    user.command("generate-cliques")
    dialog = user.dialog(GeneratorDialog)
    assert dialog.values == {"sizes": [3, 4]}
    dialog.reject()


@pytest.mark.parametrize(
    ("index", "name", "typed", "outcome"),
    [(1, "p", "0.125", "about 98 edges"), (2, "degree", "5", "100 edges")],
)
def test_a_random_graph_is_given_by_p_or_by_its_mean_degree(user, index, name, typed, outcome):
    user.command("generate-random")
    dialog = user.dialog(GeneratorDialog)
    dialog.given_by.setCurrentIndex(index)
    dialog.fields[name].selectAll()
    QTest.keyClicks(dialog.fields[name], typed)
    assert f"40 nodes and {outcome}" in user.text("outcome")
    press(user, dialog.generate)
    assert np.array_equal(user.document.graph.edges, RANDOM_GRAPH.make(**{name: float(typed)}).edges)
    user.command("generate-random")
    dialog = user.dialog(GeneratorDialog)
    assert dialog.values == {"nodes": 40, name: float(typed), "seed": 0}
    dialog.reject()


def test_a_planted_partition_is_generated_from_the_typed_values(user):
    user.command("generate-planted")
    dialog = user.dialog(GeneratorDialog)
    for name, typed in {"groups": "3", "size": "20", "degree": "6.5", "mixing": "0", "seed": "4"}.items():
        dialog.fields[name].selectAll()
        QTest.keyClicks(dialog.fields[name], typed)
    press(user, dialog.generate)
    graph = user.document.graph
    assert (graph.node_count, graph.edge_count) == (60, 195)
    assert (graph.edges[:, 0] // 20 == graph.edges[:, 1] // 20).all()
