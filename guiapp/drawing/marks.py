"""Where a scene's nodes and edges fall in a view, and how strongly they are drawn."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from guiapp.drawing.scene import Scene
from guiapp.drawing.viewport import Viewport
from guiapp.graph.network import Network
from guiapp.runtime.arrays import Float32s, Float64s, Int64s, UInt32s

_EDGES_SAMPLED = 4000
_edge_widths: WeakKeyDictionary[Network, Float32s] = WeakKeyDictionary()


class Discs(NamedTuple):
    centres: Float64s
    radii: Float64s
    colours: UInt32s

    @property
    def rims(self) -> Float64s:
        """A rim in the background's colour parts a disc from what lies under it. Specks go without."""
        return np.interp(self.radii, [1.6, 3, 12], [0, 0.5, 1.5])


@dataclass(frozen=True, eq=False)
class Marks:
    scene: Scene
    viewport: Viewport

    @cached_property
    def points(self) -> Float64s:
        return self.viewport.to_pixels(self.scene.positions)

    @cached_property
    def radii(self) -> Float64s:
        return self.scene.sizes.radii(self.viewport)

    @cached_property
    def visible(self) -> Int64s:
        """The nodes in view, by falling importance."""
        (xs, ys), view, radii = self.points.T, self.viewport, self.radii
        inside = (xs > -radii) & (xs < view.width + radii) & (ys > -radii) & (ys < view.height + radii)
        ranking = self.scene.sizes.ranking
        return ranking.compress((inside & self.scene.present)[ranking])

    def discs(self, nodes: Int64s) -> Discs:
        return Discs(self.points.take(nodes, axis=0), self.radii[nodes], self.scene.colours[nodes])

    @cached_property
    def edge_length(self) -> float:
        """About how many pixels of edge are in view."""
        edges = self.scene.graph.edges
        every = 1 + len(edges) // _EDGES_SAMPLED
        ends = np.clip(self.points[edges[::every]], 0, (self.viewport.width, self.viewport.height))
        on_border = (ends == 0) | (ends == (self.viewport.width, self.viewport.height))
        beside = (on_border.all(axis=1) & (ends[:, 0] == ends[:, 1])).any(axis=1)
        return every * float(np.hypot(*(ends[~beside, 0] - ends[~beside, 1]).T).sum())

    @property
    def edge_width(self) -> float:
        return float(np.interp(self._ink, [0.03, 0.5], [1.15, 0.8]))

    @property
    def edge_opacity(self) -> float:
        """Falls as the picture gets denser."""
        return 0.62 / math.sqrt(1 + self._ink / 0.12)

    @property
    def neutral_share(self) -> float:
        """How strong an edge between communities is, against one inside."""
        return float(np.interp(self._ink, [0.03, 1], [0.75, 0.45]))

    @property
    def _ink(self) -> float:
        return self.edge_length / (self.viewport.width * self.viewport.height)


def edge_widths(network: Network) -> Float32s:
    """Each edge's width against the usual one; empty when the network is unweighted."""
    if not network.weighted or network.total == 0:
        return np.empty(0, np.float32)
    if network not in _edge_widths:
        weights = network.edge_weights
        positive = weights[weights > 0]
        usual, heavy = np.quantile(positive[:: 1 + len(positive) // _EDGES_SAMPLED], [0.5, 0.99])
        exponent = min(0.6, math.log(3.5) / math.log(heavy / usual)) if heavy > usual else 0.6
        _edge_widths[network] = np.clip((weights / usual) ** exponent, 0.5, 4.5).astype(np.float32)
    return _edge_widths[network]
