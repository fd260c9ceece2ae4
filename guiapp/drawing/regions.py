"""Community regions: each point goes to the community whose members are densest near it.

Convex hulls would overlap where colours mix. These outlines never do, and they are also the drop targets.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

import contourpy
import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainterPath

from guiapp.drawing.density import BORDER_CELLS, CELLS_PER_REACH, find_densest
from guiapp.drawing.viewport import Bounds
from guiapp.runtime.arrays import Float32s, Float64s, Int32s, Integers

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
    rivals = [np.sqrt(floor**2 + np.square(_LEAD_NEEDED * each)) for each in (second, best)]
    own_lead, others_lead = np.log((best + 1e-9) / rivals[0]), np.log((second + 1e-9) / rivals[1])
    owners[own_lead <= 0] = -1
    # Outside its region, a community is at best the runner-up.
    outside = np.where(owners < 0, own_lead, others_lead)
    outlines: dict[int, list[Float64s]] = {}
    layers = _layers(owners)[owners]
    for layer in range(layers.max() + 1):
        for curve, start in _zero_contours(
            np.where(layers == layer, own_lead, outside), 20 if may_fade else 4
        ):
            around = np.s_[int(start[0]) : math.ceil(start[0]) + 1, int(start[1]) : math.ceil(start[1]) + 1]
            if len(inside := owners[around][layers[around] == layer]):
                outlines.setdefault(int(inside[0]), []).append(curve * cell + origin)
    return Regions({each: outlines[each] for each in chosen.tolist() if each in outlines}, opacity)


def _layers(owners: Int32s) -> Int32s:
    """A layer for each community, such that those in one never touch and can be outlined in one pass.

    The last entry, −1, serves the cells that have no owner.
    """
    count = int(owners.max()) + 2
    touching: dict[int, set[int]] = {
        each: set() for each in np.flatnonzero(np.bincount(owners[owners >= 0])).tolist()
    }
    corners = owners[:-1, :-1], owners[1:, :-1], owners[:-1, 1:], owners[1:, 1:]
    for first, second in combinations(corners, 2):
        meet = (first != second) & (first >= 0) & (second >= 0)
        for one, other in set(zip(first[meet].tolist(), second[meet].tolist(), strict=True)):
            touching[one].add(other)
            touching[other].add(one)
    layers = np.full(count, -1, np.int32)
    for community, others in touching.items():
        layers[community] = min(set(range(len(others) + 1)) - {int(layers[each]) for each in others})
    return layers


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


def _zero_contours(values: Float32s, smallest: float) -> Iterator[tuple[Float64s, Float64s]]:
    """Closed curves around the positive values, without specks below `smallest` cells in area.

    Each comes with a point of it that lies on a line of the grid.
    """
    values[[0, -1], :] = values[:, [0, -1]] = -1
    for line in contourpy.contour_generator(z=values, line_type="Separate").lines(0.0):
        curve = np.asarray(line, np.float64)[:, ::-1]
        if (
            len(curve) > 4
            and abs(curve[:-1, 0] @ curve[1:, 1] - curve[1:, 0] @ curve[:-1, 1]) / 2 >= smallest
        ):
            yield _evenly_spaced(curve), curve[0]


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
