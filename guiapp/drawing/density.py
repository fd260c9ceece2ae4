"""Which community is densest in each cell of a grid. A community's density is a Gaussian at each member."""

import math
from typing import NamedTuple

import numpy as np

from guiapp.runtime.arrays import Bools, Float32s, Float64s, Int32s, Int64s, Out, stable_order
from guiapp.runtime.kernels import kernel

CELLS_PER_REACH = 3
BORDER_CELLS = 4 * CELLS_PER_REACH
"""A Gaussian ends this far out, and no point may be nearer to the grid's edge."""
MOST_EXACT_POINTS = 2500
_CELLS_PER_WINDOW = 5000
_STRETCH = 32
"""Of cells in a row: a Gaussian's width, rounded up to what the processor adds in whole vectors."""


class Densest(NamedTuple):
    owners: Int32s
    """The densest community in each cell, or −1."""
    best: Float32s
    second: Float32s


def find_densest(points: Float64s, groups: Int32s, chosen: Int64s, shape: tuple[int, int]) -> Densest:
    """`points` are in cells. Only the `chosen` groups take part."""
    result = Densest(np.full(shape, -1, np.int32), np.zeros(shape, np.float32), np.zeros(shape, np.float32))
    points = points.take(stable_order(groups), axis=0)
    starts = np.append(0, np.cumsum(np.bincount(groups)))
    cells = np.rint(points).astype(np.int32)
    if len(points) > MOST_EXACT_POINTS:
        gaussian = np.append(_gaussians(np.zeros(1)), np.zeros(_STRETCH - 2 * BORDER_CELLS, np.float32))
        counts, density = np.zeros((2, math.prod(shape) + _STRETCH), np.float32)
        touched = np.zeros(len(density) // _STRETCH + 1, bool)
        flat = result.owners.ravel(), result.best.ravel(), result.second.ravel()
        places = cells[:, 0] * shape[1] + cells[:, 1]
        _keep_densest(places, shape[1], starts, chosen, gaussian, counts, density, touched, *flat)
        return result
    # A small graph does not wait for compiled code, and its outlines follow a node by less than a cell.
    side = 2 * BORDER_CELLS
    across, down = (_gaussians(each) for each in (points - cells).T)
    density = np.zeros(shape, np.float32)
    for group in chosen.tolist():
        own = slice(starts[group], starts[group + 1])
        xs, ys = (cells[own] - BORDER_CELLS).T.tolist()
        windows = [np.s_[x : x + side, y : y + side] for x, y in zip(xs, ys, strict=True)]
        for window, bell in zip(windows, across[own, :, None] * down[own, None], strict=True):
            under = density[window]
            under += bell
        # One window around them all, unless they are few and far apart.
        whole = np.s_[min(xs) : max(xs) + side, min(ys) : max(ys) + side]
        for window in [whole] if density[whole].size < _CELLS_PER_WINDOW * len(windows) else windows:
            part, (owners, best, second) = density[window], (grid[window] for grid in result)
            owners[part > best] = group
            np.maximum(second, np.minimum(best, part), out=second)
            np.maximum(best, part, out=best)
            part.fill(0)
    return result


def _gaussians(offsets: Float64s) -> Float32s:
    """A row for each point, from the offset within its cell."""
    distances = (np.arange(-BORDER_CELLS, BORDER_CELLS) - offsets[:, None]).astype(np.float32)
    return np.asarray(np.exp(np.square(distances) * (-0.5 / CELLS_PER_REACH**2)), np.float32)


@kernel
def _keep_densest(
    cells: Int32s,
    stride: int,
    starts: Int64s,
    chosen: Int64s,
    gaussian: Float32s,
    counts: Out[Float32s],
    density: Out[Float32s],
    touched: Out[Bools],
    owners: Out[Int32s],
    best: Out[Float32s],
    second: Out[Float32s],
) -> None:
    """The grids are flat, with rows `stride` apart. `touched` marks the stretches that a group reaches."""
    width = np.uint64(len(gaussian))
    for group in chosen:
        for point in range(starts[group], starts[group + 1]):
            counts[cells[point]] += np.float32(1)
        for point in range(starts[group], starts[group + 1]):
            count, counts[cells[point]] = counts[cells[point]], 0
            for step in range(2 * BORDER_CELLS if count else 0):
                left = np.uint64(cells[point] + (step - BORDER_CELLS) * stride - BORDER_CELLS)
                touched[left // np.uint64(_STRETCH)] = True
                touched[(left + np.uint64(2 * BORDER_CELLS - 1)) // np.uint64(_STRETCH)] = True
                height = count * gaussian[step]
                for across in range(width):
                    density[left + np.uint64(across)] += height * gaussian[across]
        for stretch in range(len(touched)):
            if touched[stretch]:
                touched[stretch] = False
                for cell in range(
                    np.uint64(stretch * _STRETCH), np.uint64(min((stretch + 1) * _STRETCH, len(best)))
                ):
                    value, leading, owner = density[cell], best[cell], owners[cell]
                    density[cell] = 0
                    owners[cell] = np.int32(group) if value > leading else owner
                    second[cell] = max(second[cell], min(leading, value))
                    best[cell] = max(leading, value)
