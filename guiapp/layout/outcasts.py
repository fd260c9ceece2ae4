"""Places for the nodes of a signed graph that have enemies and no friend."""

import math

import numpy as np

from guiapp.graph.adjacency import Adjacency
from guiapp.runtime.arrays import Float64s, Int64s, sums_by

_SPACING = 1.5
"""In the units of `packing`."""
_SECTORS, _LEAST_REACH = 36, 0.6


def around_the_rest(positions: Float64s, outcasts: Int64s, adjacency: Adjacency) -> None:
    """Move them, in place, onto a ring that all other nodes are inside, each on the side of its enemies."""
    rest = np.delete(positions, outcasts, axis=0)
    centre, axes = (rest.max(axis=0) + rest.min(axis=0)) / 2, np.ptp(rest, axis=0) / 2 + _SPACING
    slots, owners = adjacency.slots_of(outcasts)
    enemies = adjacency.neighbours[slots]
    offsets = (positions[enemies] - centre) / axes * ~np.isin(enemies, outcasts)[:, None]
    x, y = (sums_by(owners, each, len(positions))[outcasts] for each in offsets.T)
    order = np.argsort(angles := np.arctan2(y, x), kind="stable")
    turns = np.arange(len(outcasts))
    step = _SPACING / axes.mean()
    rings = math.ceil(len(outcasts) * step / math.tau)
    gaps = turns * step / rings
    # Crowded ones are spread out both ways, until they are a gap apart.
    slack = angles[order] - gaps
    slack = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    angles = gaps + np.minimum(slack, slack[0] + math.tau - len(outcasts) * step / rings)
    radii = axes * _outline((rest - centre) / axes, angles)[:, None] + _SPACING * (1 + turns[:, None] % rings)
    positions[outcasts[order]] = centre + radii * np.column_stack([np.cos(angles), np.sin(angles)])


def _outline(points: Float64s, angles: Float64s) -> Float64s:
    """How far the points reach from the origin at each of these angles, or near it."""
    sectors = np.round(np.arctan2(points[:, 1], points[:, 0]) * _SECTORS / math.tau).astype(int) % _SECTORS
    reaches = np.full(_SECTORS, _LEAST_REACH)
    np.maximum.at(reaches, sectors, np.hypot(*points.T))
    reaches = np.max([np.roll(reaches, each) for each in (-1, 0, 1)], axis=0)
    return np.interp(angles, np.arange(_SECTORS) * math.tau / _SECTORS, reaches, period=math.tau)
