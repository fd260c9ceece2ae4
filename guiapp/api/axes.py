"""A recorded figure as the artists of a matplotlib Axes. Importing this loads matplotlib."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.path import Path
from matplotlib.transforms import Bbox, TransformedBbox

from guiapp.drawing.recording import CURVE, LINE, MOVE, Bitmap, Box, Recorded, Shape

_CODES = np.array([{MOVE: Path.MOVETO, LINE: Path.LINETO, CURVE: Path.CURVE4}[step] for step in range(3)])


def size_of(ax: Any) -> Mapping[str, object]:
    """The room that an Axes has, as a figure's settings."""
    box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    return {"width": f"{box.width / ax.figure.dpi:.3f}in", "height": f"{box.height / ax.figure.dpi:.3f}in"}


def show_in(ax: Any, recorded: Recorded) -> None:
    for _, group in groupby(recorded.marks, _batch):
        marks = list(group)
        if isinstance(first := marks[0], Bitmap):
            left, top, right, bottom = first.box
            artist = ax.imshow(first.pixels, extent=(left, right, bottom, top), origin="upper", zorder=1)
        else:
            shapes = [each for each in marks if isinstance(each, Shape)]
            artist = ax.add_collection(_Shapes(shapes, ax.transData), autolim=False)
        if first.clip is not None:
            artist.set_clip_box(TransformedBbox(Bbox.from_extents(*first.clip), ax.transData))
    ax.set(xlim=(0, recorded.width), ylim=(recorded.height, 0), aspect="equal")
    ax.set_axis_off()


class _Shapes(PathCollection):  # type: ignore[misc]
    """Their lines are as wide as the picture's scale makes them, however the Axes is resized."""

    def __init__(self, shapes: list[Shape], transform: Any) -> None:
        super().__init__(
            list(map(_path, shapes)),
            facecolors=[each.fill for each in shapes],
            edgecolors=[each.stroke for each in shapes],
            linestyles="solid",
            capstyle=shapes[0].cap,
            joinstyle=shapes[0].join,
            antialiaseds=True,
            transform=transform,
            zorder=1,
        )
        self.set_snap(False)
        self._stroke_widths = np.array([each.stroke_width for each in shapes])

    def draw(self, renderer: Any) -> None:
        (left, _), (right, _) = self.axes.transData.transform([(0, 0), (1, 0)])
        self.set_linewidth(self._stroke_widths * abs(right - left) * 72 / self.figure.dpi)
        super().draw(renderer)


def _batch(mark: Shape | Bitmap) -> tuple[str, str, Box | None] | int:
    """Equal for neighbours that can be one artist."""
    return id(mark) if isinstance(mark, Bitmap) else (mark.cap, mark.join, mark.clip)


def _path(shape: Shape) -> Path:
    points, codes = shape.points, _CODES[shape.steps]
    if len(points) > 2 and (points[-1] == points[np.flatnonzero(shape.steps == MOVE)[-1]]).all():
        return Path(np.vstack([points, points[-1]]), np.append(codes, Path.CLOSEPOLY))
    return Path(points, codes)
