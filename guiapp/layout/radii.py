"""How large nodes are drawn. The layout keeps these discs apart and the picture paints them."""

import numpy as np

from guiapp.graph.adjacency import Adjacency
from guiapp.runtime.arrays import Float64s


def relative_radii(adjacency: Adjacency) -> Float64s:
    """From 1 for an isolated node up to a limit for the largest hub, which rises with the graph's size."""
    degrees = np.diff(adjacency.offsets)
    if len(degrees) == 0:
        return np.ones(0)
    largest = float(np.interp(np.log10(len(degrees)), [1.5, 3, 4.5], [2.1, 5.0, 9.0]))
    # Where all degrees are alike, no node is a hub.
    hub = max(float(degrees.max()), 4.0 * float(np.median(degrees)), 1.0)
    by_degree: Float64s = 1 + (largest - 1) * (np.arange(degrees.max() + 1) / hub) ** 0.7
    return by_degree.take(degrees)


def radius_unit(relative: Float64s, positions: Float64s) -> float:
    """The length that turns relative radii into the units of the positions, whatever their scale.

    The discs together cover a fixed share of the positions' bounding box.
    """
    if len(positions) == 0:
        return 1.0
    width, height = float(np.ptp(positions[:, 0])), float(np.ptp(positions[:, 1]))
    area = max(width * height, max(width, height) ** 2 / 3) or 1.0
    covered = float(np.interp(np.log10(len(positions)), [1.5, 4], [0.05, 0.07]))
    return float(np.sqrt(covered * area / (np.pi * np.square(relative).sum())))
