"""Community regions: each point goes to the community whose members are densest near it.

Convex hulls would overlap where colours mix. These outlines never do, and they are also the drop targets.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainterPath

from guiapp.drawing.borders import even_curves, trace_borders
from guiapp.drawing.density import BORDER_CELLS, CELLS_PER_REACH, find_densest
from guiapp.drawing.viewport import Bounds
from guiapp.runtime.arrays import Bools, Float32s, Float64s, Int32s, Int64s, Integers

_MOST_REGIONS = 400
_MOST_LONE_NODES = 10
_NEVER_FADED_NODES = 300
_MOST_CELLS_ACROSS = 700
_LONE_NODE_EDGE = 0.27  # the density at 1.6 reaches from a lone node
_LEAD_NEEDED = 1.22  # over the next community, which leaves a thin gap between neighbours
_HIDDEN_BELOW, _FULL_FROM = 0.55, 0.75  # share of nodes that lie in their own region


@dataclass(frozen=True, eq=False)
class Regions:
    outlines: dict[int, list[Float64s]] = field(default_factory=dict)
    """Closed curves in the layout's units, by community."""
    opacity: float = 1.0
    """From 0 to 1: regions fade as the communities get too mixed for them to help."""
    ground: tuple[Int32s, Float64s, float] | None = None
    """The grid that was outlined: each cell's community or −1, the place of the first, and a cell's size."""

    def owners_at(self, xs: Float64s, ys: Float64s) -> Int32s:
        """As `at`, to within a cell, for every pair of an x and a y. −1 is no region."""
        if self.ground is None:
            return np.full((len(xs), len(ys)), -1, np.int32)
        owners, origin, cell = self.ground
        for axis, places in enumerate((xs, ys)):
            owners = owners.take(np.rint((places - origin[axis]) / cell).astype(np.intp), axis, mode="clip")
        return owners

    @cached_property
    def paths(self) -> dict[int, QPainterPath]:
        return {community: _smooth_path(curves) for community, curves in self.outlines.items()}

    def at(self, point: QPointF) -> int | None:
        return next((community for community, path in self.paths.items() if path.contains(point)), None)


def find_regions(
    positions: Float64s, membership: Int32s, edges: Integers, reach: float, radii: Float64s | None = None
) -> Regions:
    """Each of the `edges` holds its nodes' region together, if it is short.

    `radii` are given where discs can be larger than the reach.
    """
    sizes = np.bincount(membership)
    chosen = np.flatnonzero(sizes > (0 if np.count_nonzero(sizes == 1) <= _MOST_LONE_NODES else 1))
    chosen = chosen[np.argsort(-sizes[chosen], kind="stable")[:_MOST_REGIONS]]
    may_fade = len(positions) > _NEVER_FADED_NODES
    if len(chosen) == 0 or (may_fade and sizes[chosen].sum() < _HIDDEN_BELOW * len(positions)):
        return Regions()

    if radii is not None:
        positions, membership = _filled(positions, membership, radii, reach)
    bounds = Bounds.around(positions)
    cell = max(reach / CELLS_PER_REACH, max(bounds.width, bounds.height) / _MOST_CELLS_ACROSS)
    origin = np.array([bounds.left, bounds.bottom]) - BORDER_CELLS * cell
    places = (positions - origin) / cell
    shape = (
        int(bounds.width / cell) + 2 * BORDER_CELLS + 2,
        int(bounds.height / cell) + 2 * BORDER_CELLS + 2,
    )
    owners, best, second = find_densest(*_with_edge_middles(places, membership, edges), chosen, shape)
    cells = np.rint(places).astype(np.intp)
    purity = float(np.mean(owners[cells[:, 0], cells[:, 1]] == membership))
    opacity = float(np.interp(purity, [_HIDDEN_BELOW, _FULL_FROM], [0.4, 1])) if may_fade else 1.0
    if may_fade and purity < _HIDDEN_BELOW:
        return Regions()

    # In a crowded picture a stray node earns no region of its own.
    floor = max(_LONE_NODE_EDGE, 0.2 * float(best.mean()))
    owners[np.square(best) <= floor**2 + np.square(_LEAD_NEEDED * second)] = -1
    owners[[0, -1], :] = owners[:, [0, -1]] = -1

    def lead(cells: Int64s, is_own: Bools | bool) -> Float32s:
        """Outside its region, a community is at best the runner-up."""
        first, next_ = best.take(cells), second.take(cells)
        own, rival = np.where(is_own, first, next_), np.where(is_own, next_, first)
        return np.asarray(np.abs(np.log((own + 1e-9) / np.hypot(floor, _LEAD_NEEDED * rival))), np.float32)

    inside, outside, starts = trace_borders(owners)
    near = lead(inside, True)
    shares = near / (near + lead(outside, owners.take(outside) < 0) + 1e-9)
    within, beyond = (each // shape[1] + 1j * (each % shape[1]) for each in (inside, outside))
    loops, curves = even_curves(within + shares * (beyond - within), starts, 20 if may_fade else 4)
    outlines: dict[int, list[Float64s]] = {each: [] for each in chosen.tolist()}
    for community, curve in zip(owners.take(inside[starts[loops]]).tolist(), curves, strict=True):
        outlines[community].append(curve * cell + origin)
    outlines = {community: curves for community, curves in outlines.items() if curves}
    return Regions(outlines, opacity, (owners, origin, cell))


def _filled(
    positions: Float64s, membership: Int32s, radii: Float64s, reach: float
) -> tuple[Float64s, Int32s]:
    """The nodes, followed by points spread evenly over each large disc."""
    counts = np.where(radii > 0.8 * reach, np.ceil(2.5 * np.square(radii / reach)), 0).astype(np.int64)
    owners = np.repeat(np.arange(len(counts)), counts)
    turns = np.arange(len(owners)) - np.repeat(np.cumsum(counts) - counts, counts)
    spokes = (
        (radii[owners] - 0.4 * reach) * np.sqrt((turns + 0.5) / counts[owners]) * np.exp(2.39996j * turns)
    )
    points = positions[owners] + np.column_stack([spokes.real, spokes.imag])
    return np.concatenate([positions, points]), np.concatenate([membership, membership[owners]])


def _with_edge_middles(places: Float64s, membership: Int32s, edges: Integers) -> tuple[Float64s, Int32s]:
    """The nodes, and the middle of each edge that is just too long for its ends' regions to meet well."""
    firsts, seconds = edges.T
    lengths = np.hypot(*(places[firsts] - places[seconds]).T) / CELLS_PER_REACH
    used = (membership[firsts] == membership[seconds]) & (lengths > 3) & (lengths < 6.5)
    middles = (places[firsts[used]] + places[seconds[used]]) / 2
    return np.concatenate([places, middles]), np.concatenate([membership, membership[firsts[used]]])


def _smooth_path(curves: list[Float64s]) -> QPainterPath:
    """Each point is the control of a parabola, which ends half way to the next."""
    path = QPainterPath()
    for curve in curves:
        middles = (curve + np.concatenate([curve[1:], curve[:1]])) / 2
        path.moveTo(*middles[-1].tolist())
        for control_and_end in zip(*curve.T.tolist(), *middles.T.tolist(), strict=True):
            path.quadTo(*control_and_end)
        path.closeSubpath()
    return path
