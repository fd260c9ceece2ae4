"""How large the marks of a picture are."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from guiapp.drawing.viewport import Bounds, Viewport
from guiapp.graph.graph import Graph
from guiapp.graph.sizes import radius_unit, relative_radii
from guiapp.runtime.arrays import Float64s, Int64s, Integers

_SMALLEST_RADIUS, _LARGEST_UNIT = 0.55, 11.0


@dataclass(frozen=True, eq=False)
class Sizes:
    """Measured once for each layout, so that moving one node by hand resizes nothing."""

    relative: Float64s
    ranking: Int64s
    """The nodes by falling importance."""
    unit: float = 1.0
    """The radius of an isolated node, in the layout's units."""
    reach: float = 1.0
    """How far a node's part of its community's region spreads, in the layout's units."""
    extent: Bounds = Bounds(0.0, 0.0, 1.0, 1.0)  # noqa: RUF009 (a tuple)
    largest: float = 26.0
    """No radius is more pixels than this."""

    @classmethod
    def of(cls, graph: Graph, positions: Float64s) -> Sizes:
        return cls(relative_radii(graph.adjacency), graph.ranking).measured(positions)

    def measured(self, positions: Float64s) -> Sizes:
        bounds = Bounds.around(positions)
        longest = max(bounds.width, bounds.height) or 1.0
        spacing = math.sqrt(max(bounds.width * bounds.height, longest**2 / 3) / max(len(positions), 1))
        reach = min(max(0.29 * spacing, longest / 130), longest / 14)
        return replace(self, unit=radius_unit(self.relative, positions), reach=reach, extent=bounds)

    def framing(self, positions: Float64s) -> Bounds:
        """What a fitted view must hold: the nodes with their regions."""
        return Bounds.around(positions).grown(1.9 * self.reach)

    def zoom(self, viewport: Viewport) -> float:
        """1 when the whole layout fills the view."""
        return viewport.scale / viewport.fitted(self.extent.grown(self.reach)).scale

    def radii(self, viewport: Viewport, nodes: Integers | slice = slice(None)) -> Float64s:
        """In pixels. Nodes grow more slowly than the zoom, so that crowds open up."""
        unit = min(self.unit * viewport.scale / max(self.zoom(viewport), 1) ** 0.42, _LARGEST_UNIT)
        return np.clip(self.relative[nodes] * unit, _SMALLEST_RADIUS, self.largest)
