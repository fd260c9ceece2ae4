"""Layers with too many marks for QPainter, rasterised on all cores and painted as one image."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from guiapp.drawing import raster
from guiapp.drawing.marks import Discs, Marks
from guiapp.drawing.shapes import POLYGONS
from guiapp.drawing.stamps import stamp_discs
from guiapp.drawing.strokes import Strokes
from guiapp.drawing.viewport import Viewport
from guiapp.runtime.arrays import Integers, UInt32s
from guiapp.runtime.work import Job, Progress, core_count, on_all_cores

PIXELS_PER_BAND = 330_000
_MOST_BANDS = 48
_SHORT_WORK = 20_000_000
"""So many pixels of edge are drawn with no pause, since threads wait for each other at a pause."""

type Task = Callable[[], object]


class Layer(NamedTuple):
    """An image, and the tasks that fill it, which may run in any order and at once."""

    pixels: UInt32s
    tasks: list[Task]
    is_short: bool


def fill_layers(*layers: Layer, meanwhile: Task | None = None) -> Job[None]:
    """`meanwhile` is other work that the picture needs, which one of the cores begins with."""
    tasks = ([] if meanwhile is None else [meanwhile]) + [task for each in layers for task in each.tasks]
    at_a_time = max(len(tasks), 1) if all(each.is_short for each in layers) else 2 * core_count()
    for start in range(0, len(tasks), at_a_time):
        yield Progress("Drawing", start / len(tasks))
        on_all_cores(lambda task: task(), tasks[start : start + at_a_time])


def edge_layer(marks: Marks, ratio: float, every: int, without: Integers | None = None) -> Layer:
    """`ratio` is device pixels for each logical one. With `every` above 1, a sample stands for all edges.

    The edges of the nodes in `without` are left out.
    """
    scene = marks.scene
    points = (marks.points * ratio).astype(np.float32)
    points[scene.dragged] = np.nan
    if without is not None:
        points[without] = np.nan
    width, opacity = marks.edge_width * ratio, marks.edge_opacity * every / marks.opacity_limit
    colours, tint_groups = marks.tints, marks.tint_groups
    layers = [(each, marks.neutral_share(each), 1 + width * _reach(each)) for each in marks.strokes]

    def fill(top: int, band: UInt32s) -> None:
        rows, columns = band.shape
        sums = np.empty(2 * (rows + 2 * raster.BORDER) * (columns + 2 * raster.BORDER), np.uint64)
        runs = np.empty((raster.MOST_RUNS, raster.RUN_WORDS), np.int32)
        spare = np.empty(raster.MOST_RUNS, np.uint32)
        for turn, (strokes, neutral_share, margin) in enumerate(layers):
            raster.draw_edges(
                strokes.edges.view(np.uint32),
                every,
                points,
                tint_groups,
                colours,
                strokes.widths,
                strokes.shifts,
                width,
                margin,
                scene.bend,
                ratio if strokes.dashed else 0.0,
                scene.theme.edge,
                neutral_share,
                opacity,
                top,
                turn == 0,
                band,
                sums,
                runs,
                spare,
            )

    is_short = marks.edge_length * ratio**2 / every < _SHORT_WORK and ratio <= 2
    return _in_bands(marks.viewport, ratio, fill, is_short=is_short)


def _reach(strokes: Strokes) -> float:
    return float(strokes.widths.max(initial=1) + np.abs(strokes.shifts).max(initial=0))


def disc_layer(viewport: Viewport, discs: Discs, rim: int, ratio: float) -> Layer:
    points, radii, rims = (
        (each * ratio).astype(np.float32) for each in (discs.centres, discs.halves, discs.rims)
    )
    forms = discs.forms.astype(np.float32)

    def fill(top: int, band: UInt32s) -> None:
        stamp_discs(points, radii, forms, POLYGONS, rims, discs.colours, rim, top, band)

    return _in_bands(viewport, ratio, fill, is_short=ratio <= 2)


def _in_bands(
    viewport: Viewport, ratio: float, fill: Callable[[int, UInt32s], None], *, is_short: bool
) -> Layer:
    columns, rows = math.ceil(viewport.width * ratio), math.ceil(viewport.height * ratio)
    pixels = np.empty((rows, columns), np.uint32)
    # A band should fit the processor's cache, but each one has to look at every mark.
    height = max(min(PIXELS_PER_BAND // columns, rows // (2 * core_count())), rows // _MOST_BANDS, 1)
    # The middle bands are the fullest, and threads finish together if those come first.
    tops = sorted(range(0, rows, height), key=lambda top: abs(2 * top + height - rows))
    return Layer(pixels, [partial(fill, top, pixels[top : top + height]) for top in tops], is_short)


def paint_layer(painter: QPainter, layer: Layer, ratio: float, opacity: float = 1.0) -> None:
    pixels = layer.pixels
    rows, columns = pixels.shape
    image = QImage(pixels.data, columns, rows, QImage.Format.Format_ARGB32_Premultiplied)
    # In a PDF, an image takes on the transparency of the last brush.
    painter.setBrush(Qt.GlobalColor.black)
    painter.setOpacity(opacity)
    painter.drawImage(QRectF(0, 0, columns / ratio, rows / ratio), image)
    painter.setOpacity(1.0)
