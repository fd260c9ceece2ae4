"""Work that ends after an undo must not erase what can be redone."""

from guiapp.graph.filters import Filters


def end_a_run_after_undoing_a_move(user, slow_louvain):
    user.drag(9, 17)
    user.command("run-louvain")
    user.window.commands["undo"].trigger()
    slow_louvain.set()
    user.wait()
    assert "you cannot redo" in user.notices
    assert user.community(9) != user.community(17)
    assert user.document.undo_stack.canRedo()


def test_a_run_waits_until_the_move_is_redone(user, slow_louvain):
    count = len(user.document.state.histories)
    end_a_run_after_undoing_a_move(user, slow_louvain)
    user.command("redo")
    user.qtbot.waitUntil(lambda: len(user.document.state.histories) == count + 1)
    assert "you cannot redo" not in user.notices
    user.check_q()
    user.command("undo")
    assert user.community(9) == user.community(17)


def test_a_waiting_run_can_be_kept(user, slow_louvain):
    count = len(user.document.state.histories)
    end_a_run_after_undoing_a_move(user, slow_louvain)
    user.choose("Keep the run")
    assert len(user.document.state.histories) == count + 1
    assert not user.document.undo_stack.canRedo()


def test_a_run_that_is_begun_after_an_undo_does_not_wait(user):
    user.drag(9, 17)
    user.command("undo")
    user.command("run-leiden")
    user.wait()
    assert user.document.undo_stack.undoText() == "Run Leiden"


def test_a_filter_that_ends_after_an_undo_is_cancelled(user):
    user.drag(9, 17)
    user.window.workspace.set_filters(Filters(core=3))
    user.window.commands["undo"].trigger()
    user.wait()
    assert "was cancelled" in user.notices
    user.command("redo")
    assert user.community(9) == user.community(17)


def test_a_partition_that_is_read_after_an_undo_is_dropped(user, tmp_path):
    path = tmp_path / "halves.csv"
    path.write_text("node,community\n" + "".join(f"{node},{node % 2}\n" for node in range(1, 35)))
    user.drag(9, 17)
    user.window.workspace.use_partition(path)
    user.window.commands["undo"].trigger()
    user.wait()
    assert "was cancelled" in user.notices
    assert user.document.undo_stack.canRedo()
    user.window.workspace.use_partition(path)
    user.wait()
    assert user.document.undo_stack.undoText() == "Use halves.csv as the partition"


def test_a_subdivision_that_ends_after_an_undo_is_dropped(user):
    user.drag(9, 17)
    user.window.workspace.runs.subdivide(user.community(1))
    user.window.commands["undo"].trigger()
    user.wait()
    assert "Nothing was subdivided" in user.notices
    assert user.document.undo_stack.canRedo()
