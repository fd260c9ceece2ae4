"""Scrubbing as on a large graph, where a worker scores each position."""

import pytest

from guiapp.session.worker_policy import policy


@pytest.mark.parametrize("returns", [False, True])
def test_a_level_is_collapsed_once_scrubbing_on_a_worker_comes_to_rest(user, monkeypatch, returns):
    user.command("run-leiden")
    user.wait()
    workspace, position = user.window.workspace, user.document.state.history.sections[1].start + 2
    workspace.playback.set_step_unit("visit")
    monkeypatch.setattr(policy, "budget", 0)
    for each in (position, 1, position) if returns else (position + 1, position):
        workspace.playback.seek(each)
    assert workspace.playback.is_scrubbing
    user.wait()
    assert user.document.cursor == position
    assert workspace.views.collapsed is not None
