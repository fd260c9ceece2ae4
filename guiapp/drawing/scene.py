"""Everything that a picture shows, frozen, so that any thread can paint it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF

from guiapp.drawing.palette import Styles
from guiapp.drawing.regions import Regions, find_regions
from guiapp.drawing.sizes import Sizes
from guiapp.drawing.theme import LIGHT, Theme
from guiapp.drawing.viewport import Viewport
from guiapp.graph.graph import Graph
from guiapp.graph.partition import Partition
from guiapp.runtime.arrays import Bools, Float64s, Int64s, UInt32s

_MOST_BRIDGES = 5000


def no_nodes() -> Int64s:
    return np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class Scene:
    graph: Graph
    partition: Partition
    positions: Float64s
    sizes: Sizes
    styles: Styles = field(default_factory=Styles)
    theme: Theme = LIGHT
    with_regions: bool = True
    with_labels: bool = True
    selected: Int64s = field(default_factory=no_nodes)
    lifted: Int64s = field(default_factory=no_nodes)
    """Nodes in the user's hand, which the picture leaves out with their edges."""

    @cached_property
    def colours(self) -> UInt32s:
        """By node."""
        return self.styles.colour_table(len(self.partition.sizes)).take(self.partition.membership)

    @cached_property
    def present(self) -> Bools:
        present = np.ones(len(self.positions), bool)
        present[self.lifted] = False
        return present

    @cached_property
    def regions(self) -> Regions:
        if not self.with_regions:
            return Regions()
        present, edges = self.present, self.graph.edges
        bridges = edges[present[edges].all(axis=1)] if len(edges) <= _MOST_BRIDGES else edges[:0]
        return find_regions(
            self.positions.compress(present, axis=0),
            self.partition.membership[present],
            (np.cumsum(present) - 1)[bridges],
            self.sizes.reach,
        )

    def node_at(self, viewport: Viewport, pixel: QPointF, slack: float = 2.0) -> int | None:
        """The node painted under a pixel or, failing that, the nearest within `slack` pixels of it."""
        point = viewport.to_layout(pixel)
        reach = (self.sizes.radii(viewport, self.sizes.ranking[:1]).sum() + slack) / viewport.scale
        xs = self.positions[:, 0]
        near = np.flatnonzero((xs > point.x() - reach) & (xs < point.x() + reach))
        near = near[self.present[near]]
        radii = self.sizes.radii(viewport, near)
        gaps = np.hypot(*(self.positions[near] - (point.x(), point.y())).T) * viewport.scale - radii
        if len(near) == 0 or gaps.min() > slack:
            return None
        # Larger nodes are painted over smaller ones.
        return int(near[np.lexsort((gaps, -radii * (gaps <= 0)))[0]])
