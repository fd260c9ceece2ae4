"""Asking for a number or size of communities, and working with nested ones."""

import networkx as nx
import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from guiapp.detection.registry import LOUVAIN
from guiapp.drawing.legend import Legend
from guiapp.drawing.palette import oklab
from guiapp.drawing.theme import LIGHT
from guiapp.graph.edits import AddNodes, RemoveNodes
from guiapp.graph.filters import Filters
from guiapp.model.methods_paragraph import methods_paragraph
from guiapp.model.operations.check import stability_of
from guiapp.model.operations.edit_graph import with_edits
from guiapp.model.operations.filter import filtered
from guiapp.model.operations.save import save_project
from guiapp.model.project.read import read_project
from guiapp.model.state import Snapshot
from guiapp.runtime.work import finish
from guiapp.session import by_hand
from guiapp.ui.constraint_dialog import ConstraintDialog

LEFT = Qt.MouseButton.LeftButton


def ask(user, **numbers):
    user.command("run-sizes")
    dialog = user.dialog(ConstraintDialog)
    for name, number in numbers.items():
        dialog.numbers[name].selectAll()
        QTest.keyClicks(dialog.numbers[name], str(number))
    QTest.mouseClick(dialog.start, LEFT)
    user.window.activateWindow()
    user.wait()


def listed(user):
    return user.window.side.communities.rows.communities.tolist()


def click_row(user, community, x=100):
    table = user.window.side.communities
    y = table.visualRect(table.rows.index(listed(user).index(community), 0)).center().y()
    QTest.mouseClick(table.viewport(), LEFT, pos=QPoint(x, y))


def snapshot(user):
    return Snapshot(user.document.state, user.document.cursor, user.document.positions)


@pytest.fixture
def nested(user):
    """The club in two, with the first half subdivided."""
    ask(user, communities=2)
    assert not user.window.side.level.isVisible()
    user.document.rename(0, "North")
    click_row(user, 0)
    user.command("subdivide")
    user.wait()
    return user


def test_the_constraint_is_named_described_and_repeated(user):
    ask(user, communities=2)
    assert user.q_shown == 0.3718
    assert user.document.state.history.name == "Louvain, seed 0, exactly 2 communities"
    text = finish(methods_paragraph(snapshot(user), "club.coterie"))
    assert "Under the constraint of exactly 2 communities" in text
    assert "--seed=0 --communities=2" in text
    user.command("run-next")
    user.wait()
    assert user.document.state.history.name == "Louvain, seed 1, exactly 2 communities"


def test_a_check_is_not_taken_for_a_test_of_the_constraint(user):
    ask(user, communities=2)
    state = user.document.state
    checked = state.with_check(finish(stability_of(state, LOUVAIN, 2).job()))
    assert "Those checks used unconstrained runs" in finish(methods_paragraph(Snapshot(checked)))
    user.command("check-stability")
    user.wait()
    texts = [each.text() for each in user.window.findChildren(QLabel) if each.isVisible()]
    assert any("was found under a constraint (exactly 2 communities)" in each for each in texts)


def test_what_could_not_be_divided_is_told(open_window):
    user = open_window(nx.ring_of_cliques(3, 6))
    ask(user, max_size=5)
    assert "3 communities of over 5 nodes could not be divided" in user.notices


def test_parts_are_listed_under_their_parent_in_its_shades(nested):
    styles = nested.document.styles
    parts = styles.hierarchy.parts_of(0).tolist()
    assert listed(nested) == [0, *parts, 1]
    assert [styles.name(each) for each in (0, parts[0])] == ["North", "Dark blue (node 34), part 1.1"]
    assert len({styles.colour(each) for each in parts}) == len(parts) > 1
    parent, other, *shades = oklab(np.array([styles.colour(each) for each in (0, 1, *parts)]))[:, 1:]
    assert all(np.linalg.norm(each - parent) < np.linalg.norm(each - other) for each in shades)
    click_row(nested, 0, x=8)
    assert listed(nested) == [0, 1]


def test_a_parent_is_selected_and_merged_back(nested):
    click_row(nested, 1)
    click_row(nested, 0)
    assert (nested.document.selected_parent, len(nested.selected())) == (0, 17)
    assert nested.window.commands["rename"].isEnabled()
    for command in ("merge", "merge-parts"):
        nested.command(command)
        assert (listed(nested), nested.q_shown, nested.document.styles.name(0)) == ([0, 1], 0.3718, "North")
        assert not nested.window.side.level.isVisible()
        nested.document.undo_stack.undo()


def test_the_score_and_the_edits_follow_the_level_on_show(nested):
    document, fine = nested.document, nested.q_shown
    nested.command("level-coarser")
    assert (listed(nested), nested.q_shown) == ([0, 1], 0.3718)
    assert "at level 1 of 2" in nested.text("remark")
    document.undo_stack.undo()
    assert nested.q_shown == fine != 0.3718
    document.undo_stack.redo()
    node = document.partition.members(1)[:1]
    by_hand.assign(document, node, 0)
    nested.check_q()
    nested.command("level-finer")
    assert document.styles.hierarchy.parent_of(int(document.partition.membership[node[0]])) == 0
    nested.check_q()


def test_the_key_of_a_part_that_is_not_on_show_moves_to_its_parent(nested):
    document = nested.document
    part = int(document.styles.hierarchy.parts_of(0)[0])
    nested.command("level-coarser")
    document.select(node := document.partition.members(1)[:1])
    nested.command(f"join-{part + 1}")
    assert document.partition.membership[node] == 0
    assert np.array_equal(
        document.partition.membership, document.state.history.membership_at(document.cursor)
    )


def test_renaming_a_community_that_a_drag_has_emptied_ends_the_drag(user):
    document = user.document
    by_hand.assign(document, node := np.array([0]), document.unused_community())
    document.select(node)
    user.press(user.canvas.point_of(0))
    user.move(user.canvas.point_of(33))
    user.command("rename")
    user.release()
    assert document.partition.size_of(int(document.partition.membership[0])) == 1
    user.check_q()


def test_a_community_merged_into_a_parent_becomes_a_part(nested):
    nested.command("level-coarser")
    by_hand.merge(nested.document, [1], 0)
    assert listed(nested) == [0]
    assert nested.document.styles.hierarchy.parent_of(1) == 0


def test_the_timeline_has_no_levels_before_they_were_made(nested):
    nested.document.seek(0)
    assert (listed(nested), nested.document.level.count) == ([0, 1], 1)


def test_levels_outlast_a_filter_and_a_project(nested, tmp_path):
    nested.command("level-coarser")
    before = nested.document.state.history
    narrowed = finish(filtered(snapshot(nested), Filters(least_degree=3)))
    assert len(narrowed.state.history.levels_at(narrowed.cursor)) == 2
    finish(save_project(narrowed, tmp_path / "club.coterie"))
    after = finish(filtered(finish(read_project(tmp_path / "club.coterie")), Filters())).state.history
    assert after.level == 0
    assert np.array_equal(after.levels_at(after.end), before.levels_at(before.end))


def test_a_legend_names_the_parts_or_else_their_parent(nested):
    scene = nested.document.scene(LIGHT)
    parts = scene.styles.hierarchy.parts_of(0)
    roomy, tight = (Legend(scene, scene.partition.communities, 200, rows).entries for rows in (9, 2))
    assert [each.text for each in roomy] == [
        *(f"North: {scene.styles.name(part)}" for part in parts),
        "Orange (node 1)",
    ]
    assert [(each.text, each.size) for each in tight] == [
        (f"North, in {len(parts)} parts", 17),
        ("Orange (node 1)", 17),
    ]


def test_levels_outlast_edits_of_the_graph(nested):
    nested.command("level-coarser")
    edits = AddNodes(("newcomer",), community=0), RemoveNodes(("12",))
    state = finish(with_edits(snapshot(nested), *edits)).state
    coarse, fine = (each[state.graph.index_of("newcomer")] for each in state.history.levels_at(0))
    assert coarse == state.history.hierarchy.parent_of(fine) == 0
