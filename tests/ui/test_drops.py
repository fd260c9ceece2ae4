"""A node stays with its colour."""

import networkx as nx
import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from guiapp.graph.filters import Filters
from guiapp.model.operations.lay_out import laid_out
from guiapp.model.project.read import read_project
from guiapp.model.state import Snapshot
from guiapp.runtime.work import finish
from guiapp.session import by_hand
from tests.ui.user import CTRL, SHIFT


def place(user, name):
    return user.document.positions[user.document.graph.index_of(name)].tolist()


def touching(user, name):
    scene, viewport = user.canvas.picture.scene, user.canvas.camera.viewport
    node, pixels = user.document.graph.index_of(name), viewport.to_pixels(user.document.positions)
    radii = scene.sizes.radii(viewport)
    return set(np.flatnonzero(np.hypot(*(pixels - pixels[node]).T) < radii + radii[node])) - {node}


def join(user, community):
    user.key(Qt.Key(Qt.Key.Key_1 + community))


@pytest.mark.parametrize("under", [17, 1, 34, 26])
def test_a_dropped_node_eases_to_a_free_spot_nearby(user, under):
    others = user.document.positions[9:].copy()
    user.drag(9, under)
    assert user.canvas.picture.gliding.is_running
    user.wait()
    assert not touching(user, 9)
    assert (user.at(9) - user.at(under)).manhattanLength() < 110
    assert np.array_equal(user.document.positions[9:], others)
    assert user.canvas.picture.scene.positions is user.document.positions
    assert user.document.undo_stack.count() == 1


def test_a_dropped_selection_hides_no_node(user):
    for name in (15, 16, 19, 21, 23):
        user.click(name, CTRL)
    user.drag(15, 2)
    assert not any(touching(user, name) for name in (15, 16, 19, 21, 23))


def test_a_key_sends_it_back_in_the_same_undo_step(user):
    home, origin = user.community(9), place(user, 9)
    user.drag(9, 17)
    user.drag(9, 6)
    dropped = place(user, 9)
    join(user, home)
    assert place(user, 9) == origin
    user.key(Qt.Key.Key_Z, CTRL)
    assert (place(user, 9), user.community(9)) == (dropped, user.community(17))
    user.key(Qt.Key.Key_Z, CTRL | SHIFT)
    assert place(user, 9) == origin


def test_its_way_back_is_kept_clear(user):
    home, origin = user.community(9), user.at(9)
    user.drag(9, 17)
    user.wait()
    user.drag(10, origin)
    user.wait()
    user.click(9)
    join(user, home)
    user.wait()
    assert user.at(9) == origin
    assert not touching(user, 9)


def test_in_a_watched_run_it_goes_back_at_the_move_that_takes_it(user):
    origin = place(user, 9)
    user.drag(9, 17)
    dropped, start = place(user, 9), user.document.cursor
    user.command("resume")
    user.wait()
    seen = []
    for position in range(start, user.document.state.history.end + 1):
        user.window.workspace.playback.seek(position)
        seen.append(user.community(9) == user.community(17))
        assert place(user, 9) == (dropped if seen[-1] else origin)
    assert (seen[0], seen[-1]) == (True, False)


def test_it_stays_when_its_new_community_is_merged_into_another(user):
    user.drag(9, 17)
    dropped = place(user, 9)
    by_hand.merge(user.document, [user.community(17)], user.community(1))
    assert place(user, 9) == dropped


@pytest.mark.parametrize("how", ["shift", "shift afterwards", "fix", "layout"])
def test_what_stays_put(user, how):
    if how == "shift":
        user.drag(9, 17, SHIFT)
        assert user.at(9) == user.at(17)
    else:
        user.drag(9, 17)
    if how == "shift afterwards":
        user.drag(9, user.at(9) + QPoint(30, 0), SHIFT)
    if how in ("fix", "layout"):
        user.command("fix" if how == "fix" else "layout-linlog")
        user.wait()
    before = place(user, 9)
    join(user, user.community(26))
    assert (place(user, 9), user.community(9)) == (before, user.community(26))


def test_the_way_back_survives_filters_and_saving(open_window, tmp_path):
    user = open_window(nx.karate_club_graph())
    origin = place(user, 30)
    user.drag(30, 5)
    user.window.workspace.set_filters(Filters(least_degree=3))
    user.wait()
    user.command("save")
    user.choose_file(tmp_path / "study.coterie")
    join_home = user.document.graph.index_of(30), user.community(33)
    by_hand.assign(user.document, np.array(join_home[:1]), join_home[1])
    assert place(user, 30) == origin

    saved = finish(read_project(tmp_path / "study.coterie"))
    assert saved.positions[join_home[0]].tolist() != origin
    rerun = Snapshot(
        saved.state.with_another(user.document.state.history), user.document.cursor, saved.positions
    )
    assert finish(laid_out(rerun)).positions[join_home[0]].tolist() == origin
