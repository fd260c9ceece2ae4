"""A partition's timeline as an animated GIF or as numbered PNG frames."""

import io
import re
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from guiapp.detection.trace import Level
from guiapp.drawing.film_frame import FrameLayout, key_for
from guiapp.drawing.heading import usual_title
from guiapp.drawing.paper import Paper
from guiapp.drawing.scene import Scene
from guiapp.drawing.sizes import Sizes
from guiapp.drawing.theme import LIGHT, Theme
from guiapp.graph.partition import Partition
from guiapp.graph.quotient import QuotientGraph
from guiapp.model.curve import rescore_history, score_curve
from guiapp.model.history import History
from guiapp.model.narration import narrate
from guiapp.model.script import Beat
from guiapp.model.state import Snapshot, State
from guiapp.model.timeline import SECONDS_PER_RUN
from guiapp.model.visit import Visit
from guiapp.pictures.collapsed_view import CollapsedView, between, collapse
from guiapp.pictures.figures import caption_notes, scene_of
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.files import replacing
from guiapp.runtime.text import one_line
from guiapp.runtime.work import Job, Progress, reworded

DEFAULT_WIDTH = "900px"
WIDEST_GIF, WIDEST_FRAME = 2000, 8000
FRAMES_PER_SECOND = 10
_MOST_POSITIONS, _COLLAPSE_FRAMES, _FIRST_FRAMES, _LAST_FRAMES, _LEVEL_CHANGE_FRAMES = 110, 8, 10, 25, 16
_NUMBER = re.compile("#+")


class Still(NamedTuple):
    """One picture of the film, held for some `frames`."""

    position: int
    level: Level | None
    previous: Level | None
    share: float
    """How far the picture has come from the `previous` level's graph."""
    frames: int


def is_film(path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix == ".gif" or (suffix == ".png" and "##" in path.stem)


def export_run(
    snapshot: Snapshot, path: Path, paper: Paper, theme: Theme = LIGHT, *, sizes: Sizes | None = None
) -> Job[None]:
    """A row of # marks in a PNG's name stands for the frame's number."""
    history, is_gif = snapshot.state.history, path.suffix.lower() == ".gif"
    snapshot.state.objective.require_defined()
    if history.end == 0:
        raise CoterieError("This partition has no run or edits to animate. Run Louvain or Leiden first.")
    if paper.pixels > (widest := WIDEST_GIF if is_gif else WIDEST_FRAME):
        raise CoterieError(f"This film would be {paper.pixels:,} pixels wide, and the limit is {widest:,}.")
    renderer = _FilmRenderer(snapshot.state, (yield from scene_of(snapshot, theme, sizes)), paper)
    yield from rescore_history(history, snapshot.state.objective)
    yield from (_write_gif if is_gif else _write_frames)(renderer, list(_stills(history)), path)


def _stills(history: History) -> Iterator[Still]:
    positions = [
        each
        for each in history.sampled(_MOST_POSITIONS).tolist()
        if each not in history.stays or each == history.end
    ]
    times, level_changes, previous = (
        history.time_of(np.array(positions)),
        set(history.stops("level").tolist()),
        None,
    )
    lengths = np.rint(np.diff(times, prepend=0) * SECONDS_PER_RUN * FRAMES_PER_SECOND).astype(int)
    lengths[0], lengths[-1] = _FIRST_FRAMES, _LAST_FRAMES
    for position, frames in zip(positions, lengths.tolist(), strict=True):
        found = history.moment_at(position)
        level = None if found is None else found[0].timeline.collapsed_level(found[1])
        if level is not previous:
            for share in np.linspace(0, 1, _COLLAPSE_FRAMES + 1)[1:-1].tolist():
                yield Still(position, level, previous, share * share * (3 - 2 * share), 1)
        yield Still(
            position, level, level, 1.0, max(frames, _LEVEL_CHANGE_FRAMES if position in level_changes else 1)
        )
        previous = level


class _FilmRenderer:
    def __init__(self, state: State, scene: Scene, paper: Paper) -> None:
        self._state = state
        self._scene = replace(scene, styles=replace(scene.styles, default_name=None))
        self._paper = paper
        self._levels: dict[Level | None, CollapsedView | None] = {None: None}

    def render(self, still: Still) -> Job[Image.Image]:
        state, history, objective = self._state, self._state.history, self._state.objective
        partition = Partition.of(state.network, history.membership_at(still.position))
        beat = Beat.at(history, still.position)
        visit = Visit.at(history, beat, partition, objective)
        found = history.moment_at(still.position)
        scene = replace(
            self._scene,
            partition=partition,
            pieces=None if found is None else found[0].timeline.pieces(found[1]),
            selected=self._scene.selected if visit is None else visit.move_gains.nodes,
        )
        before, after = (
            (yield from self._collapsed(still.previous)),
            (yield from self._collapsed(still.level)),
        )
        if still.share < 1:
            scene = between(scene, before, after, still.share)
        elif after is not None:
            scene = after.scene(scene)
        caption = narrate(state, beat, visit).headline
        time, value = float(history.time_of(still.position)), state.objective.score(partition)
        image = yield from self.frame_layout.paint(scene, time, value, caption)
        return Image.frombytes("RGB", self.frame_layout.pixels, bytes(image.constBits()), "raw", "RGBX")

    @cached_property
    def frame_layout(self) -> FrameLayout:
        state, history, scene = self._state, self._state.history, self._scene
        positions = history.sampled(400)
        values = score_curve(history, state.objective, positions)
        assert values is not None
        sections = [
            (each.title, float(history.time_of(each.start)), float(history.time_of(each.end)))
            for each in history.sections
        ]
        title = one_line(" · ".join(filter(None, [usual_title(state.graph.title), history.name])), 200)
        bounds = scene.sizes.framing(scene.positions)
        notes = [*state.objective.describe(), *caption_notes(state)]
        return FrameLayout(
            paper=self._paper,
            title=title,
            notes=one_line(" · ".join(notes), 500),
            objective=state.objective,
            key=key_for(scene, self._paper),
            bounds=bounds,
            times=history.time_of(positions),
            values=values,
            sections=sections,
        )

    def _collapsed(self, level: Level | None) -> Job[CollapsedView | None]:
        if level is not None and level not in self._levels:
            groups = QuotientGraph.of(self._state.network, level.aggregate_of_node, self._scene.sizes.ranking)
            self._levels[level] = yield from collapse(groups, self._scene.positions, self._scene.sizes)
        return self._levels[level]


def _render(renderer: _FilmRenderer, still: Still, fraction: float) -> Job[Image.Image]:
    progress = Progress("Filming the run", fraction)
    yield progress
    return (yield from reworded(renderer.render(still), lambda _: progress))


def _write_gif(renderer: _FilmRenderer, stills: list[Still], path: Path) -> Job[None]:
    # One palette for all frames keeps colours from flickering, and lets a frame store only what changed.
    samples = [stills[round(share * (len(stills) - 1))] for share in (0, 0.3, 0.6, 1)]
    width, height = renderer.frame_layout.pixels
    sheet = Image.new("RGB", (width, height * len(samples)))
    for row, still in enumerate(samples):
        sheet.paste((yield from _render(renderer, still, 0)), (0, row * height))
    palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
    frames = []
    for index, still in enumerate(stills):
        frame = yield from _render(renderer, still, index / len(stills))
        frames.append(frame.quantize(palette=palette, dither=Image.Dither.NONE))
    yield Progress(f"Writing {path.name}")
    durations = [still.frames * 1000 // FRAMES_PER_SECOND for still in stills]
    with replacing(path) as temporary:
        frames[0].save(temporary, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)


def _write_frames(renderer: _FilmRenderer, stills: list[Still], path: Path) -> Job[None]:
    """At a steady rate, so a held picture is repeated. A film that is not finished leaves no frames."""
    numbers = count(1)
    with ExitStack() as unfinished:
        for index, still in enumerate(stills):
            encoded = io.BytesIO()
            (yield from _render(renderer, still, index / len(stills))).save(encoded, "PNG", compress_level=3)
            for _ in range(still.frames):
                if (target := _frame_path(path, next(numbers))).exists():
                    raise CoterieError(f"{target} is there already. Choose another name or folder.")
                with replacing(target) as temporary:
                    temporary.write_bytes(encoded.getbuffer())
                unfinished.callback(target.unlink, missing_ok=True)
        unfinished.pop_all()


def _frame_path(path: Path, number: int) -> Path:
    return path.with_name(_NUMBER.sub(lambda marks: f"{number:0{len(marks[0])}}", path.name))
