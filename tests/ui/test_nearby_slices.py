"""A slice that was drawn ahead appears at once, and only if it is just what would have been drawn."""

from dataclasses import replace

import numpy as np
import pytest

from guiapp.graph.provenance import Slicing
from guiapp.model.generation import TIME_COLUMN
from guiapp.model.generators import DRIFTING_GROUPS
from guiapp.model.samples import Sample
from guiapp.runtime.work import finish
from guiapp.ui.canvas.frames import render
from tests.drawing.pictures import pixels_of


@pytest.fixture
def sliced(user):
    def make():
        return DRIFTING_GROUPS.make(groups=4, size=45, slices=4, degree=6.0)

    user.window.opener.open_sample(Sample("Drifting", make, Slicing(TIME_COLUMN)))
    user.wait()
    return user


def rest(user):
    user.wait()
    user.qtbot.waitUntil(lambda: not user.canvas.picture.nearby_slices.is_busy, timeout=60_000)


def step_is_instant(user, index):
    """Whichever it is, the image must be that of the document's own scene."""
    picture = user.canvas.picture
    user.document.slice_selection.show_slice(index)
    own = picture.scene
    picture.frame()
    is_instant = picture.frames.is_current
    user.wait()
    frame = picture.frame()
    fresh = finish(render(replace(frame.request, scene=own), draft=False))
    assert frame.request.scene.graph is user.document.on_show.graph
    assert np.array_equal(pixels_of(frame.image), pixels_of(fresh.image))
    return is_instant


@pytest.mark.parametrize("selected", [[], [3]])
def test_a_step_either_way_is_instant_but_a_jump_is_not(sliced, selected):
    sliced.document.on_show.select(np.array(selected, np.int64))
    for index, is_instant in ((1, True), (2, True), (1, True), (3, False), (2, True)):
        rest(sliced)
        assert step_is_instant(sliced, index) == is_instant


def test_an_image_from_before_a_change_is_never_shown(sliced):
    document = sliced.document
    changes = (
        lambda: document.rename(0, "The regulars"),
        lambda: document.on_show.select(np.array([5])),
        lambda: document.set_appearance(replace(document.state.appearance, curved=True)),
    )
    for index, change in enumerate(changes, 1):
        rest(sliced)
        change()
        assert not step_is_instant(sliced, index)
