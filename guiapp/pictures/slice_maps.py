"""The map of every slice, with the same places, scale and colours: side by side, or as a film."""

import math
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from guiapp.drawing.export import Sheet, image_of
from guiapp.drawing.figure import FigureOptions
from guiapp.drawing.labels import paint_text
from guiapp.drawing.painter import Medium, paint_scene
from guiapp.drawing.paper import Paper
from guiapp.drawing.scene import Scene
from guiapp.drawing.sizes import Sizes
from guiapp.drawing.slice_scale import scale_of_slices
from guiapp.drawing.theme import Theme, font, qcolour
from guiapp.drawing.viewport import Bounds, Viewport
from guiapp.drawing.wrapping import wrapped
from guiapp.graph.slices import Slices
from guiapp.model.operations.lay_out import laid_out
from guiapp.model.operations.slicing import slice_alone
from guiapp.model.state import Snapshot
from guiapp.pictures.figures import scene_of
from guiapp.pictures.film_frame import frame_pixels
from guiapp.pictures.film_writer import Shot, write_film
from guiapp.pictures.slice_page import SlicePage
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job, Progress

_MOST_PANELS, _GAP, _LINE, _NAME_ROW = 120, 8, 14, 26
_FILM_LABELS = 8
_FRAMES_IN_ALL, _LONGEST_STAY, _SHORTEST_STAY = 400, 18, 3


@dataclass(frozen=True, eq=False)
class _Maps:
    snapshot: Snapshot
    slices: Slices
    theme: Theme
    scale: Sizes
    bounds: Bounds

    @classmethod
    def of(cls, snapshot: Snapshot, slices: Slices, theme: Theme) -> Job[_Maps]:
        """Colours, shapes and sizes by anything else would be scaled anew in each slice."""
        placed = yield from laid_out(snapshot)
        assert placed.positions is not None
        looks = replace(placed.state.appearance, colour_by="community", shape_by="uniform")
        looks = replace(looks, size_by="uniform" if looks.size_by == "uniform" else "degree")
        scale = scale_of_slices(slices, Sizes.of(placed.state.graph, placed.positions), placed.positions)
        styled = replace(placed, state=replace(placed.state, appearance=looks))
        return cls(styled, slices, theme, scale, scale.framing(placed.positions))

    def scene(self, index: int) -> Job[Scene]:
        alone = slice_alone(self.snapshot, index)
        return (yield from scene_of(alone, self.theme, self.scale.for_graph(alone.state.graph)))

    def page(self, paper: Paper, options: FigureOptions, *, legend_aside: bool = False) -> Job[SlicePage]:
        noun, is_uniform = self.slices.slicing.noun, self.snapshot.state.appearance.size_by == "uniform"
        notes = [
            f"a node has one place in all {noun}s",
            "" if is_uniform else f"larger nodes have more edges in the {noun}",
            "" if self.slices.is_ordered else "layers have no order",
        ]
        sample = yield from self.scene(int(np.diff(self.slices.starts).argmax()))
        return SlicePage(
            self.snapshot, paper, self.theme, options, notes, sample=sample, legend_aside=legend_aside
        )

    def paint(self, painter: QPainter, medium: Medium, scene: Scene, area: QRectF) -> Job[None]:
        view = Viewport(area.width(), area.height()).fitted(self.bounds, margin=3)
        painter.save()
        painter.translate(area.topLeft())
        try:
            yield from paint_scene(painter, scene, view, medium)
        finally:
            painter.restore()


def multiples_sheet(
    snapshot: Snapshot, slices: Slices, paper: Paper, theme: Theme, options: FigureOptions
) -> Job[Sheet]:
    if (count := len(slices)) > _MOST_PANELS:
        raise CoterieError(
            f"{slices.counted} are too many to see side by side, and the limit is {_MOST_PANELS}. "
            "Cut wider slices, or export the diagram or a film."
        )
    maps = yield from _Maps.of(snapshot, slices, theme)
    page = yield from maps.page(paper, options)
    aspect, width = min(max(maps.bounds.height / maps.bounds.width, 0.5), 1.2), page.heading.width
    room = page.body(0.85 * width).height()
    # Without a given height the maps fill the width, and the figure must still fit on a page.
    fitting = [
        each
        for each in range(1, count + 1)
        if paper.aspect is not None or math.ceil(count / each) * aspect <= each or each == count
    ]
    columns = max(fitting, key=lambda each: min(width / each, room / math.ceil(count / each) / aspect))
    rows, side, face = math.ceil(count / columns), (width + _GAP) / columns - _GAP, font(11, bold=True)
    names = [wrapped(each, face, side) for each in slices.labels]
    above = _LINE * max(map(len, names)) + 3
    body = page.body(max(rows * (above + side * aspect + _GAP) - _GAP, 60))
    if (height := (body.height() + _GAP) / rows - _GAP - above) < 10:
        raise CoterieError("This size leaves no room for the slices. Make the figure larger.")

    def paint(painter: QPainter, medium: Medium) -> Job[None]:
        # The figure as a whole must stay light enough to open.
        each_medium = replace(medium, most_shapes=max(medium.most_shapes // count, 300))
        for index, lines in enumerate(names):
            row, column = divmod(index, columns)
            top = body.top() + row * (above + height + _GAP)
            area = QRectF(body.left() + column * (side + _GAP), top + above, side, height)
            scene = _with_few_labels((yield from maps.scene(index)), 0)
            yield Progress("Drawing the slices", index / count)
            yield from maps.paint(painter, each_medium, scene, area)
            medium.begin(painter, "slices")
            painter.fillRect(QRectF(area.left(), area.top() - 2, side, 0.7), qcolour(theme.border))
            for at, line in enumerate(lines):
                box = QRectF(area.left(), top + at * _LINE, side, _LINE)
                paint_text(painter, line, box, face, theme.text, align=0)

    return page.sheet(body, paint)


def _with_few_labels(scene: Scene, usual_count: int) -> Scene:
    """The legend names the communities. Labels that the user asked for stay."""
    looks = scene.appearance
    count = usual_count if looks.label_count is None else looks.label_count
    return replace(scene, appearance=replace(looks, label_count=count, names=False))


def film_pace(count: int, speed: float) -> tuple[int, int]:
    """For so many slices: the frames for which each is held, and those of the fade to the next."""
    stay = max(round(min(max(_FRAMES_IN_ALL / count, _SHORTEST_STAY), _LONGEST_STAY) / speed), 2)
    fade = min(max(stay // 3, 1), 5)
    return stay - fade, fade


def export_slice_film(
    snapshot: Snapshot,
    slices: Slices,
    path: Path,
    paper: Paper,
    theme: Theme,
    options: FigureOptions,
    speed: float = 1.0,
) -> Job[None]:
    width, height = frame_pixels(paper)
    paper = replace(paper, pixels=width, aspect=height / width, logical=min(paper.logical, 900))
    maps = yield from _Maps.of(snapshot, slices, theme)
    page = yield from maps.page(paper, replace(options, transparent=False), legend_aside=True)
    body, recent = page.body(0), dict[int, Image.Image]()
    line, area = (
        QRectF(body.left(), body.top(), body.width(), _NAME_ROW),
        body.adjusted(0, _NAME_ROW, 0, 0),
    )

    def paint(index: int, painter: QPainter, medium: Medium) -> Job[None]:
        yield from maps.paint(
            painter, medium, _with_few_labels((yield from maps.scene(index)), _FILM_LABELS), area
        )
        paint_text(painter, slices.labels[index], line, font(20, bold=True), theme.text, align=0)
        if slices.is_ordered:
            paint_text(painter, f"{index + 1} of {len(slices)}", line, font(13), theme.muted, align=1)

    def still(index: int) -> Job[Image.Image]:
        if index not in recent:
            image = yield from image_of(page.sheet(body, partial(paint, index)))
            image.convertTo(QImage.Format.Format_RGBX8888)
            if len(recent) > 1:
                del recent[next(iter(recent))]
            recent[index] = Image.frombytes("RGB", (width, height), bytes(image.constBits()), "raw", "RGBX")
        return recent[index]

    def fading(index: int, share: float) -> Job[Image.Image]:
        """Nodes hold their places, so in a blend only those that come, go or change are seen to fade."""
        stills = (yield from still(index)), (yield from still(index + 1))
        frame = Image.blend(*stills, share)
        frame.paste(stills[share > 0.5].crop((0, 0, width, round(area.top() * width / paper.logical))))
        return frame

    (hold, fade), shots = film_pace(len(slices), speed), []
    for index in range(len(slices)):
        is_last = index == len(slices) - 1
        shots.append(Shot(partial(still, index), hold + fade * is_last))
        shots += [
            Shot(partial(fading, index, (step + 1) / (fade + 1)), 1) for step in range(0 if is_last else fade)
        ]
    yield from write_film(shots, (width, height), path)
