"""How large the marks of a picture are."""

import math
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from guiapp.analysis.measures import strengths
from guiapp.drawing.appearance import Appearance
from guiapp.drawing.node_values import NodeValues, roundest
from guiapp.drawing.viewport import Bounds, Viewport
from guiapp.graph.columns import is_numeric
from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.layout.radii import radius_unit, relative_radii
from guiapp.runtime.arrays import Float64s, Int64s, Integers, stable_order
from guiapp.runtime.text import format_amount

DIRECT_SIZES = ("degree", "strength", "uniform", "attribute")
"""Those that need no worker."""
_SMALLEST_RADIUS, _LARGEST_UNIT = 0.55, 11.0
_BLANK_SHEET = Bounds(-5.0, -3.0, 5.0, 3.0)
_LEAST_CONTRAST, _ROOM_FOR_LOOPS = 3.0, 0.045
_SAMPLE_SHARES = (0.0, 0.02, 0.1, 0.25, 0.5, 1.0)
_last_sizing: WeakKeyDictionary[ScoredNetwork | NodeValues, tuple[tuple[str, str], Sizes]] = (
    WeakKeyDictionary()
)
_samples: WeakKeyDictionary[NodeValues, Int64s] = WeakKeyDictionary()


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
    values: NodeValues | None = None
    """What the sizes show, if anything."""

    @classmethod
    def of(cls, graph: Graph, positions: Float64s) -> Sizes:
        sizes = cls(np.empty(0), graph.ranking, unit=0.2, reach=0.45, extent=_BLANK_SHEET).for_graph(graph)
        return sizes.measured(positions)

    def for_graph(self, graph: Graph) -> Sizes:
        """By its degrees, at the same scale."""
        degrees = NodeValues("Degree", np.diff(graph.adjacency.offsets), "{:,}".format)
        return replace(self, relative=relative_radii(graph.adjacency), ranking=graph.ranking, values=degrees)

    def measured(self, positions: Float64s) -> Sizes:
        if len(positions) == 0:
            return self
        bounds = Bounds.around(positions)
        longest = max(bounds.width, bounds.height) or 1.0
        spacing = math.sqrt(max(bounds.width * bounds.height, longest**2 / 3) / max(len(positions), 1))
        reach = min(max(0.29 * spacing, longest / 130), longest / 14)
        return replace(self, unit=radius_unit(self.relative, positions), reach=reach, extent=bounds)

    def styled(
        self, graph: Graph, network: ScoredNetwork, appearance: Appearance, measured: NodeValues | None = None
    ) -> Sizes:
        """By the measure that the user chose. The discs cover the area that the layout left for them.

        `measured` holds the values, unless that measure is one of the `DIRECT_SIZES`.
        """
        sizes = self if appearance.node_scale == self.scale else replace(self, scale=appearance.node_scale)
        if appearance.size_by == "degree" or graph.node_count == 0:
            return sizes
        choice = appearance.size_by, appearance.size_column
        measured = None if appearance.size_by in DIRECT_SIZES else measured
        owner = measured or network
        if owner not in _last_sizing or _last_sizing[owner][0] != choice:
            # A copy, or the entry would keep its own key alive.
            values = replace(measured) if measured else _direct_values(graph, network, *choice)
            if values is None and appearance.size_by != "uniform":
                return sizes
            shares = np.zeros(graph.node_count) if values is None else _shares(values)
            relative = 1 + (max(float(self.relative.max()), _LEAST_CONTRAST) - 1) * shares**0.7
            relative *= math.sqrt(np.square(self.relative).sum() / np.square(relative).sum())
            order = stable_order(((1 - shares[self.ranking]) * (2**32 - 1)).astype(np.uint32))
            _last_sizing[owner] = choice, Sizes(relative, self.ranking[order], values=values)
        _, chosen = _last_sizing[owner]
        return replace(sizes, relative=chosen.relative, ranking=chosen.ranking, values=chosen.values)

    @property
    def samples(self) -> Int64s:
        """For a key: the nodes with the least and the greatest value, and some with round values between."""
        if (values := self.values) is not None and values not in _samples:
            known = np.flatnonzero(np.isfinite(values.numbers))
            halves, picks = values.numbers[known] / 2, {}
            low, high = halves.min(initial=np.inf), halves.max(initial=-np.inf)
            for share in _SAMPLE_SHARES if low < high else ():
                ends = (2 * float(low + (high - low) * share * each) for each in (0.75, 1.25))
                target = roundest(*ends) / 2 if 0 < share < 1 else low + (high - low) * share
                node = int(known[np.abs(halves - target).argmin()])
                picks[values.text(values.numbers[node].item())] = node
            _samples[values] = np.array(sorted(picks.values(), key=values.numbers.item), np.int64)
        return self.ranking[:0] if values is None else _samples[values]

    def framing(self, positions: Float64s) -> Bounds:
        """What a fitted view must hold: the nodes with their regions, or the whole of each group's disc."""
        if len(positions) == 0:
            return self.extent
        if math.isinf(self.largest):
            radii = (self.relative * self.unit * self.scale)[:, None]
            discs = Bounds.around(np.concatenate([positions - radii, positions + radii]))
            return discs.grown(max(self.reach, _ROOM_FOR_LOOPS * max(discs.width, discs.height)))
        return Bounds.around(positions).grown(1.9 * self.reach)

    def zoom(self, viewport: Viewport) -> float:
        """1 when the whole layout fills the view."""
        return viewport.scale / viewport.fitted(self.extent.grown(self.reach)).scale

    def pixels_per_unit(self, viewport: Viewport) -> float:
        """Nodes grow more slowly than the zoom, so that crowds open up."""
        return float(viewport.scale / max(self.zoom(viewport), 1) ** 0.42)

    def unit_in_pixels(self, viewport: Viewport) -> float:
        return min(self.unit * self.pixels_per_unit(viewport), _LARGEST_UNIT)

    def radii(self, viewport: Viewport, nodes: Integers | slice = slice(None)) -> Float64s:
        """In pixels."""
        unit = self.unit_in_pixels(viewport)
        radii = self.scale * np.clip(self.relative[nodes] * unit, self.smallest, self.largest)
        return np.asarray(np.maximum(radii, _SMALLEST_RADIUS), np.float64)


def _direct_values(graph: Graph, network: ScoredNetwork, measure: str, name: str) -> NodeValues | None:
    if measure == "strength":
        return NodeValues("Strength", strengths(network), format_amount)
    if measure == "attribute" and name in graph.node_attributes and is_numeric(graph.node_attributes[name]):
        return NodeValues(
            name, np.asarray(graph.node_attributes[name].to_numpy(zero_copy_only=False), np.float64)
        )
    return None


def _shares(values: NodeValues) -> Float64s:
    """Each node's value, from 0 to 1. A missing value counts as the least."""
    halves = values.numbers / 2  # so that the range is finite
    known = np.isfinite(halves)
    low, high = halves[known].min(initial=0.0), halves[known].max(initial=-np.inf)
    shares: Float64s = (np.where(known, halves, low) - low) / (high - low if high > low else 1.0)
    return shares
