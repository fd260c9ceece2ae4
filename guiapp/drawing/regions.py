"""Community regions: each point goes to the community whose members are densest near it.

Convex hulls would overlap where colours mix. These outlines never do, and they are also the drop targets.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cached_property

import contourpy
import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainterPath

from guiapp.drawing.viewport import Bounds
from guiapp.runtime.arrays import Float64s, Int32s, Integers, stable_order

_MOST_REGIONS = 400
_MOST_LONE_NODES = 10
_NEVER_FADED_NODES = 300
_CELLS_PER_REACH = 3
_MOST_CELLS_ACROSS = 700
_BORDER_CELLS = 4 * _CELLS_PER_REACH
_LONE_NODE_EDGE = 0.27  # the density at 1.6 reaches from a lone node
_LEAD_NEEDED = 1.22  # over the next community, which leaves a thin gap between neighbours
_HIDDEN_BELOW, _FULL_FROM = 0.55, 0.75  # share of nodes that lie in their own region


@dataclass(frozen=True, eq=False)
class Regions:
    outlines: dict[int, list[Float64s]] = field(default_factory=dict)
    """Closed curves in the layout's units, by community."""
    strength: float = 1.0
    """From 0 to 1: regions fade as the communities get too mixed for them to help."""

    @cached_property
    def paths(self) -> dict[int, QPainterPath]:
        return {community: _smooth_path(curves) for community, curves in self.outlines.items()}

    def at(self, point: QPointF) -> int | None:
        return next((community for community, path in self.paths.items() if path.contains(point)), None)


def find_regions(
    positions: Float64s, membership: Int32s, bridges: Integers, reach: float, radii: Float64s | None = None
) -> Regions:
    """`bridges` are pairs of nodes whose edge holds their region together if it is short.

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
    cell = max(reach / _CELLS_PER_REACH, max(bounds.width, bounds.height) / _MOST_CELLS_ACROSS)
    origin = np.array([bounds.left, bounds.bottom]) - _BORDER_CELLS * cell
    places = (positions - origin) / cell
    shape = (
        int(bounds.width / cell) + 2 * _BORDER_CELLS + 2,
        int(bounds.height / cell) + 2 * _BORDER_CELLS + 2,
    )
    points, groups = _with_bridges(places, membership, bridges)
    order = stable_order(groups)
    ends = np.cumsum(np.bincount(groups))
    starts = np.append(0, ends[:-1])
    densities = {
        int(each): _density(points.take(order[starts[each] : ends[each]], axis=0)) for each in chosen
    }

    best, second, owners = np.zeros(shape), np.zeros(shape), np.full(shape, -1)
    for community, (window, density) in densities.items():
        owners[window][density > best[window]] = community
        second[window] = np.maximum(second[window], np.minimum(best[window], density))
        best[window] = np.maximum(best[window], density)
    cells = np.rint(places).astype(np.intp)
    purity = float(np.mean(owners[cells[:, 0], cells[:, 1]] == membership))
    strength = float(np.interp(purity, [_HIDDEN_BELOW, _FULL_FROM], [0.4, 1])) if may_fade else 1.0
    if may_fade and purity < _HIDDEN_BELOW:
        return Regions()

    # In a crowded picture a stray node earns no region of its own.
    floor = max(_LONE_NODE_EDGE, 0.2 * float(best.mean()))
    outlines = {}
    for community, (window, density) in densities.items():
        rival = np.where(owners[window] == community, second[window], best[window])
        lead = np.log((density + 1e-9) / np.hypot(floor, _LEAD_NEEDED * rival))
        corner = np.array([window[0].start, window[1].start])
        if curves := _zero_contours(lead, smallest=20 if may_fade else 4):
            outlines[community] = [(curve + corner) * cell + origin for curve in curves]
    return Regions(outlines, strength)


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


def _with_bridges(places: Float64s, membership: Int32s, bridges: Integers) -> tuple[Float64s, Int32s]:
    """The nodes, and the middle of each edge that is just too long for its ends' regions to meet well."""
    firsts, seconds = bridges.T
    lengths = np.hypot(*(places[firsts] - places[seconds]).T) / _CELLS_PER_REACH
    used = (membership[firsts] == membership[seconds]) & (lengths > 3) & (lengths < 6.5)
    middles = (places[firsts[used]] + places[seconds[used]]) / 2
    return np.concatenate([places, middles]), np.concatenate([membership, membership[firsts[used]]])


def _density(points: Float64s) -> tuple[tuple[slice, slice], Float64s]:
    """The sum of a Gaussian at each point, over the part of the grid where it matters."""
    bounds = Bounds.around(points)
    xs = np.arange(max(int(bounds.left) - _BORDER_CELLS, 0), int(bounds.right) + _BORDER_CELLS)
    ys = np.arange(max(int(bounds.bottom) - _BORDER_CELLS, 0), int(bounds.top) + _BORDER_CELLS)

    def bells(grid: Integers, centres: Float64s | Integers) -> Float64s:
        return np.exp(-0.5 * np.minimum(np.square((grid[:, None] - centres) / _CELLS_PER_REACH), 60))

    if len(points) < 2 * len(xs):
        density = bells(xs, points[:, 0]) @ bells(ys, points[:, 1]).T
    else:
        cells = np.rint(points).astype(np.intp)
        counts = np.bincount(
            (cells[:, 0] - xs[0]) * len(ys) + cells[:, 1] - ys[0], minlength=len(xs) * len(ys)
        )
        density = bells(xs, xs) @ counts.reshape(len(xs), len(ys)) @ bells(ys, ys)
    return (slice(xs[0], xs[-1] + 1), slice(ys[0], ys[-1] + 1)), density


def _zero_contours(values: Float64s, smallest: float) -> list[Float64s]:
    """Closed curves around the positive values, without specks below `smallest` cells in area."""
    values[[0, -1], :] = values[:, [0, -1]] = -1
    curves = []
    for line in contourpy.contour_generator(z=values.T, line_type="Separate").lines(0.0):
        curve = np.asarray(line, np.float64)
        area = abs(curve[:-1, 0] @ curve[1:, 1] - curve[1:, 0] @ curve[:-1, 1]) / 2
        if area >= smallest:
            curves.append(_evenly_spaced(curve))
    return curves


def _evenly_spaced(curve: Float64s) -> Float64s:
    distances = np.append(0, np.cumsum(np.hypot(*np.diff(curve, axis=0).T)))
    stops = np.linspace(0, distances[-1], max(8, math.ceil(distances[-1] / 1.6)), endpoint=False)
    return np.column_stack([np.interp(stops, distances, curve[:, axis]) for axis in (0, 1)])


def _smooth_path(curves: list[Float64s]) -> QPainterPath:
    path = QPainterPath()
    for curve in curves:
        middles = (curve + np.roll(curve, -1, axis=0)) / 2
        path.moveTo(*middles[-1].tolist())
        for control_and_end in np.hstack([curve, middles]).tolist():
            path.quadTo(*control_and_end)
        path.closeSubpath()
    return path
