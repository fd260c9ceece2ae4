import networkx as nx
import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog

from guiapp.drawing.marks import Marks
from guiapp.model.curve import score_curve
from guiapp.model.timeline import Event
from guiapp.session import by_hand
from guiapp.ui.export.film_dialog import FilmDialog
from tests.ui.user import CTRL, LEFT


def event(user):
    return user.document.state.history.moment_at(user.document.cursor)[1].event


def step_to(user, wanted):
    user.key(Qt.Key.Key_Home)
    while event(user) is not wanted:
        user.key(Qt.Key.Key_Right)
    user.wait()


def names(user):
    return [each.name for each in user.document.state.histories]


def test_a_move_is_lit_scored_and_explained(user):
    user.key(Qt.Key.Key_Home)
    while "leaves" not in user.text("caption"):
        before = user.true_q()
        user.key(Qt.Key.Key_Right)
    user.wait()
    gain, visit_highlight = f"{user.true_q() - before:+.4f}", user.canvas.highlights.visit
    visit, rows = visit_highlight.visit, user.window.side.move_gains.table.rows
    assert user.text("working-note").count("expected") == 2
    assert user.text("working").endswith(f"/ 78 = {gain}")
    assert visit_highlight.badges.shown[visit.target].text == f"ΔQ {gain}"
    assert (rows.communities[0], rows.data(rows.index(0, 3))) == (visit.target, gain)
    assert visit.source in rows.communities


def test_stays_are_stepped_only_by_visit(user):
    for unit, has_stays in (("move", False), ("visit", True)):
        user.command(f"step-by-{unit}")
        user.key(Qt.Key.Key_Home)
        captions = []
        for _ in range(60):
            user.key(Qt.Key.Key_Right)
            captions.append(user.text("caption"))
        assert any("stays" in each for each in captions) == has_stays


def test_a_question_gives_nothing_away_and_the_next_step_answers_it(user):
    user.key(Qt.Key.Key_Home)
    curve, rows, start = user.window.timeline.curve, user.window.side.move_gains.table.rows, user.true_q()

    def on_screen():
        user.wait()
        badges = [badge.text for badge in user.canvas.highlights.visit.badges.shown.values()]
        changes = [rows.data(rows.index(row, 3)) for row in range(rows.rowCount())]
        return user.text("caption"), user.text("working"), badges, changes, user.true_q()

    user.key(Qt.Key.Key_Right)
    question = caption, working, badges, changes, q = on_screen()
    assert caption.endswith("?")
    assert working == "ΔQ = (edges − expected) / 78"
    assert (set(badges), set(changes), q) == ({"1 edge, degree 12", "1 edge, degree 17"}, {"–", "?"}, start)
    assert user.window.timeline.is_open
    assert not curve.line.isVisible()
    assert [mark.number for mark in curve.pass_marks] == [1]
    user.key(Qt.Key.Key_Right)
    assert on_screen()[1].endswith(f"= {user.true_q() - start:+.4f}")
    user.key(Qt.Key.Key_Left)
    assert on_screen() == question
    user.key(Qt.Key.Key_End)
    assert curve.line.isVisible()
    assert [mark.number for mark in curve.pass_marks][:3] == [1, 2, 3]


def test_the_collapse_plays_forwards_and_backwards(user):
    picture = user.canvas.picture
    step_to(user, Event.COLLAPSE)
    membership, scene = user.window.membership(), picture.scene
    assert scene.graph.node_count == len(set(membership))
    assert scene.graph.weights.sum() == 78
    assert scene.graph.self_loop_count > 0
    areas = np.square(scene.sizes.relative)
    assert areas / areas.sum() == pytest.approx(np.bincount(membership)[scene.partition.membership] / 34)
    user.key(Qt.Key.Key_Left)
    assert picture.collapsing.is_running
    user.wait()
    assert np.array_equal(picture.scene.positions, user.document.positions)
    user.key(Qt.Key.Key_Right)
    user.key(Qt.Key.Key_O)
    user.wait()
    assert (picture.scene.graph.node_count, event(user)) == (34, Event.COLLAPSE)


def test_a_collapsed_node_is_dragged_whole_and_the_run_is_kept(user):
    result = user.window.membership().tolist()
    step_to(user, Event.COLLAPSE)
    group = set(np.flatnonzero(user.window.membership() == user.community(17)))
    user.drag(17, 34)
    assert set(user.window.membership()[list(group)]) == {user.community(34)}
    user.check_q()
    assert user.document.state.histories[0].result.tolist() == result


def test_any_level_can_be_kept(user):
    step_to(user, Event.COLLAPSE)
    first_level = user.window.membership().tolist()
    user.key(Qt.Key.Key_End)
    user.menu("keep-level")["Level 1"].trigger()
    assert user.window.membership().tolist() == first_level
    assert names(user) == ["Louvain, seed 0", "Louvain, seed 0, level 1"]


def test_leidens_refinement_is_shown(open_window):
    user = open_window(nx.les_miserables_graph())
    user.command("run-leiden")
    user.wait()
    step_to(user, Event.REFINE)
    assert "Refinement" in user.text("caption")
    assert len(user.canvas.picture.scene.piece_regions.paths) > len(set(user.window.membership()))
    user.check_q()


def test_resuming_mends_an_edit_on_the_same_curve_in_one_undo_step(user):
    found = user.true_q()
    user.drag(30, 17)
    spoilt, end = user.true_q(), user.document.cursor
    user.key(Qt.Key.Key_R)
    user.qtbot.waitUntil(lambda: user.window.workspace.playback.is_playing)
    user.key(Qt.Key.Key_End)
    assert user.true_q() >= found - 1e-9
    history = user.document.state.history
    assert score_curve(history, user.document.state.objective, np.array([end]))[0] == pytest.approx(spoilt)
    user.command("undo")
    assert user.true_q() == spoilt


def test_a_resumed_run_leaves_a_name_with_most_of_its_nodes(open_window):
    user = open_window(nx.barbell_graph(6, 0))
    user.document.rename(user.community(0), "Left")
    by_hand.assign(user.document, np.array([0, 1]), 7)
    user.command("resume")
    user.wait()
    user.key(Qt.Key.Key_End)
    assert {user.document.styles.name(user.community(node)) for node in range(6)} == {"Left"}


@pytest.mark.parametrize("method", ["run-louvain", "run-leiden", "run-best", "run-exact"])
def test_every_method_obeys_the_pins(user, method):
    user.click(30)
    user.key(str(user.community(17) + 1))
    for name in (17, 6):
        user.click(name, CTRL)
    user.key(Qt.Key.Key_P)
    user.click(6)
    user.key(Qt.Key.Key_N)
    user.command(method)
    user.wait()
    assert len(names(user)) == 2
    assert user.community(30) == user.community(17) != user.community(6)


def test_splitting_finds_what_the_resolution_limit_hides(open_window):
    source = nx.disjoint_union(nx.barbell_graph(5, 0), nx.complete_graph(40))
    source.add_edge(4, 10)
    user = open_window(source)
    assert user.community(0) == user.community(9)
    user.document.select(np.array([0]))
    user.key(Qt.Key.Key_S)
    user.wait()
    assert user.true_q() == pytest.approx(0.050044, abs=1e-6)
    assert user.document.undo_stack.count() == 1


def test_suggesting_a_move(user):
    best = user.true_q()
    user.drag(34, 17)
    user.key(Qt.Key.Key_H)
    user.wait()
    assert user.selected() == {34}
    user.choose("Make this move")
    assert user.true_q() == pytest.approx(best)
    user.command("run-exact")
    user.wait()
    user.key(Qt.Key.Key_H)
    user.wait()
    assert "No single node can raise Q" in user.notices


def test_exact_says_when_it_has_a_proof(user):
    user.command("run-exact")
    user.wait()
    assert (user.text("modularity"), "is proved" in user.text("caption")) == ("0.4198", True)
    user.window.workspace.set_resolution(2)
    assert "proved" not in user.text("caption")


def test_stopping_a_search_keeps_its_best_and_claims_no_proof(user, slow_louvain):
    user.command("run-best")
    user.qtbot.waitUntil(lambda: "so far" in user.text("caption"))
    QTest.mouseClick(user.window.status.cancel, LEFT)
    assert names(user) == ["Louvain, seed 0", "Best, seed 0"]
    assert "when it was stopped" in user.text("caption")
    user.check_q()


def test_partitions_are_switched_renamed_and_deleted(user):
    user.drag(9, 17)
    edited = user.window.membership().tolist()
    user.command("run-louvain")
    user.wait()
    user.command("run-louvain")
    user.wait()
    assert names(user) == ["Louvain, seed 0", "Louvain, seed 0 (2)"]
    next(action for text, action in user.menu("partitions").items() if "+ 1 edit" in text).trigger()
    assert user.window.membership().tolist() == edited
    user.command("rename-partition")
    dialog = user.dialog(QInputDialog)
    dialog.setTextValue("Mine")
    dialog.accept()
    assert names(user)[0] == "Mine"
    user.command("delete-partition")
    assert names(user) == ["Louvain, seed 0 (2)"]
    assert not user.window.commands["delete-partition"].isEnabled()


def test_a_run_of_one_level_ends_with_a_collapse(open_window):
    user = open_window(nx.barbell_graph(3, 0))
    user.key(Qt.Key.Key_Left)
    user.wait()
    assert user.canvas.picture.scene.graph.node_count == 2
    assert "None can raise Q" in user.text("caption")
    assert user.text("working") == "ΔQ = (1 − 3.5) / 7 = −0.3571"
    user.key(Qt.Key.Key_Right)
    user.wait()
    assert user.canvas.picture.scene.graph.node_count == 6


@pytest.mark.parametrize("source", [None, nx.les_miserables_graph()])
def test_badges_cover_no_node_and_no_name_at_any_step(open_window, source):
    user = open_window(source)
    user.window.commands["step-by-move"].trigger()
    player, picture, count = user.window.workspace.playback, user.canvas.picture, 0
    user.key(Qt.Key.Key_Home)
    while player.can_step(1):
        player.step(1)
        picture.finish_collapsing()
        frame = picture.frame()
        if (highlight := user.canvas.highlights.visit) is None:
            continue
        visit, marks = highlight.visit, Marks(picture.scene, user.canvas.camera.viewport)
        badges = highlight.badges.shown
        assert set(visit.move_gains.linked[:2]) - {visit.source} <= set(badges)
        for community, badge in badges.items():
            box = badge.box
            nearest = np.clip(marks.points, (box.left(), box.top()), (box.right(), box.bottom()))
            assert (np.hypot(*(nearest - marks.points).T) > marks.radii).all()
            others = [each.box for each in (*frame.lettering.labels, *badges.values()) if each is not badge]
            assert not any(map(box.intersects, others))
            assert user.document.styles.name(community).startswith(badge.name.removesuffix("…"))
            count += 1
    assert count > 100


def test_a_film_is_chosen_in_a_dialog_that_gives_its_length(user, tmp_path):
    user.command("export-film")
    dialog = user.dialog(FilmDialog)
    choices = {
        dialog.format: "Animated GIF",
        dialog.frame_size: "4:3 slide, 1024 × 768",
        dialog.steps: "Each move, with time to read",
        dialog.speed: "2×",
        dialog.start: "Level 2",
    }
    for box, text in choices.items():
        box.setCurrentText(text)
    user.qtbot.waitUntil(dialog.export.isEnabled)
    seconds = int(dialog.length.text().removesuffix(" s"))
    dialog.end.setCurrentText("Level 1, pass 1")
    user.qtbot.waitUntil(lambda: "end before it starts" in dialog.length.text())
    assert not dialog.export.isEnabled()
    dialog.end.setCurrentIndex(0)
    user.qtbot.waitUntil(dialog.export.isEnabled)
    QTest.mouseClick(dialog.export, LEFT)
    user.choose_file(tmp_path / "run.gif")
    with Image.open(tmp_path / "run.gif") as film:
        assert film.size == (1024, 768)
        length = sum(frame.info["duration"] for frame in ImageSequence.Iterator(film))
    assert length / 1000 == pytest.approx(seconds, abs=0.5)
