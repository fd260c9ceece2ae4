"""How large the marks of a picture are."""

import math
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from guiapp.drawing.appearance import Appearance
from guiapp.drawing.viewport import Bounds, Viewport
from guiapp.graph.columns import is_numeric
from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.layout.radii import radius_unit, relative_radii
from guiapp.runtime.arrays import Float64s, Int64s, Integers, stable_order

_SMALLEST_RADIUS, _LARGEST_UNIT = 0.55, 11.0
_LEAST_CONTRAST, _ROOM_FOR_LOOPS = 3.0, 0.045
_last_sizing: WeakKeyDictionary[ScoredNetwork, tuple[tuple[str, str], Float64s, Int64s]] = WeakKeyDictionary()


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
    smallest: float = _SMALLEST_RADIUS
    scale: float = 1.0
    """The user's factor, which applies after the limits."""

    @classmethod
    def of(cls, graph: Graph, positions: Float64s) -> Sizes:
        return cls(relative_radii(graph.adjacency), graph.ranking).measured(positions)

    def measured(self, positions: Float64s) -> Sizes:
        bounds = Bounds.around(positions)
        longest = max(bounds.width, bounds.height) or 1.0
        spacing = math.sqrt(max(bounds.width * bounds.height, longest**2 / 3) / max(len(positions), 1))
        reach = min(max(0.29 * spacing, longest / 130), longest / 14)
        return replace(self, unit=radius_unit(self.relative, positions), reach=reach, extent=bounds)

    def styled(self, graph: Graph, network: ScoredNetwork, appearance: Appearance) -> Sizes:
        """By the measure that the user chose. The discs cover the area that the layout left for them."""
        sizes = self if appearance.node_scale == self.scale else replace(self, scale=appearance.node_scale)
        if appearance.size_by == "degree" or graph.node_count == 0:
            return sizes
        choice = appearance.size_by, appearance.size_column
        if network not in _last_sizing or _last_sizing[network][0] != choice:
            shares = _shares(graph, network, *choice)
            if shares is None:
                return sizes
            relative = 1 + (max(float(self.relative.max()), _LEAST_CONTRAST) - 1) * shares**0.7
            relative *= math.sqrt(np.square(self.relative).sum() / np.square(relative).sum())
            order = stable_order(((1 - shares[self.ranking]) * (2**32 - 1)).astype(np.uint32))
            _last_sizing[network] = choice, relative, self.ranking[order]
        _, relative, ranking = _last_sizing[network]
        return replace(sizes, relative=relative, ranking=ranking)

    def framing(self, positions: Float64s) -> Bounds:
        """What a fitted view must hold: the nodes with their regions, or the whole of each group's disc."""
        if math.isinf(self.largest):
            radii = (self.relative * self.unit * self.scale)[:, None]
            discs = Bounds.around(np.concatenate([positions - radii, positions + radii]))
            return discs.grown(max(self.reach, _ROOM_FOR_LOOPS * max(discs.width, discs.height)))
        return Bounds.around(positions).grown(1.9 * self.reach)

    def zoom(self, viewport: Viewport) -> float:
        """1 when the whole layout fills the view."""
        return viewport.scale / viewport.fitted(self.extent.grown(self.reach)).scale

    def radii(self, viewport: Viewport, nodes: Integers | slice = slice(None)) -> Float64s:
        """In pixels. Nodes grow more slowly than the zoom, so that crowds open up."""
        unit = min(self.unit * viewport.scale / max(self.zoom(viewport), 1) ** 0.42, _LARGEST_UNIT)
        radii = self.scale * np.clip(self.relative[nodes] * unit, self.smallest, self.largest)
        return np.asarray(np.maximum(radii, _SMALLEST_RADIUS), np.float64)


def _shares(graph: Graph, network: ScoredNetwork, measure: str, name: str) -> Float64s | None:
    """Each node's value, from 0 to 1. A missing value counts as the least."""
    if measure == "uniform":
        return np.zeros(graph.node_count)
    if measure == "strength":
        values = network.outs + network.ins
    elif name in graph.node_attributes and is_numeric(column := graph.node_attributes[name]):
        values = (
            np.asarray(column.to_numpy(zero_copy_only=False), np.float64) / 2
        )  # so that the range is finite
    else:
        return None
    known = np.isfinite(values)
    low, high = values[known].min(initial=0.0), values[known].max(initial=-np.inf)
    shares: Float64s = (np.where(known, values, low) - low) / (high - low if high > low else 1.0)
    return shares
