"""A picture at each of a ladder of zooms. At zoom 1, a unit of the page's coordinates is one pixel."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from guiapp.drawing.figure import framing_of, with_fitting_numbers
from guiapp.drawing.lettering import CROWD
from guiapp.drawing.marks import Marks
from guiapp.drawing.scene import Scene
from guiapp.drawing.viewport import Viewport
from guiapp.runtime.arrays import Float64s

_WIDTH, _HEIGHT, _LEAST_ASPECT, _MARGIN = 900, 680, 0.85, 16


@dataclass(frozen=True, eq=False)
class Zooms:
    scene: Scene
    home: Viewport
    """The whole picture at zoom 1."""

    @classmethod
    def of(cls, scene: Scene) -> Zooms:
        bounds = framing_of(scene)
        view = Viewport(_WIDTH, _HEIGHT).fitted(bounds)
        width, height = bounds.width * view.scale, bounds.height * view.scale
        return cls(
            scene, replace(view, width=max(width, _LEAST_ASPECT * height), height=max(height, width / 3))
        )

    @cached_property
    def steps(self) -> list[float]:
        """Close together up to 1, where a screen's size decides which is seen first."""
        count = self.scene.graph.node_count
        deepest = 4 if count <= CROWD else math.ceil(math.log2(count) - 1)
        return [2 ** (each / 4) for each in range(-8, 0)] + [2 ** (each / 2) for each in range(deepest + 1)]

    def places(self, points: Float64s) -> Float64s:
        return self.home.to_pixels(points)

    def on_screen(self, zoom: float) -> Marks:
        """What a screen holds: all of the picture, or the part about a typical node."""
        home, share = self.home, min(zoom, 1)
        view = replace(home, width=home.width * share, height=home.height * share, scale=home.scale * zoom)
        if zoom > 2 and len(positions := self.scene.positions):
            x, y = positions[np.hypot(*(positions - np.median(positions, axis=0)).T).argmin()].tolist()
            view = replace(view, x=x, y=y)
        return Marks(self.scene, view)

    def whole(self, zoom: float) -> Marks:
        """All of the picture, with nodes of the size that they have on a screen at this zoom."""
        home, scene = self.home, self.scene
        view = replace(
            home,
            width=home.width * zoom + _MARGIN,
            height=home.height * zoom + _MARGIN,
            scale=home.scale * zoom,
        )
        sizes = scene.sizes
        unit = sizes.unit * sizes.pixels_per_unit(self.on_screen(zoom).viewport) / sizes.pixels_per_unit(view)
        return Marks(with_fitting_numbers(replace(scene, sizes=replace(sizes, unit=unit)), view), view)
