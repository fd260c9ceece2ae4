"""Ordering the columns of a layered diagram so that few of its ribbons cross.

`weights[s]` holds the ribbons from column s (its rows) to the next. An order lists blocks from the top.
"""

from collections.abc import Sequence

import numpy as np

from guiapp.runtime.arrays import Float64s, Int64s
from guiapp.runtime.work import Job, Progress

_MOST_SWEEPS = 4


def crossings(weights: Sequence[Float64s], orders: Sequence[Int64s]) -> float:
    """The pairs of nodes whose ribbons cross."""
    costs = (_costs(each[orders[index]][:, orders[index + 1]]) for index, each in enumerate(weights))
    return float(sum(np.triu(each, 1).sum() for each in costs))


def untangled(weights: Sequence[Float64s], start: Sequence[Int64s]) -> Job[list[Int64s]]:
    """Sweeps to and fro, by barycentres and then by exchanging neighbours. Never worse than the start."""
    orders, best, least = list(start), list(start), crossings(weights, start)
    columns = list(range(len(orders)))
    for sweep in range(_MOST_SWEEPS):
        for column in columns if least else ():
            before = weights[column - 1][orders[column - 1]].T if column else None
            after = weights[column][:, orders[column + 1]] if column < len(weights) else None
            if sweep < 2 and (behind := after if sweep else before) is not None:
                orders[column] = _by_barycentre(orders[column], behind)
            costs = sum(_costs(each) for each in (before, after) if each is not None)
            orders[column] = _exchanged(orders[column], np.asarray(costs))
            yield Progress("Ordering the diagram")
        columns.reverse()
        if (count := crossings(weights, orders)) < least:
            best, least = list(orders), count
    return best


def spectral_places(exchanges: Float64s) -> Float64s:
    """Places on a line, near each other for those that exchange many nodes: the Fiedler vector."""
    if len(exchanges) < 3:
        return np.arange(len(exchanges), dtype=float)
    # Faint ties between all connect the graph. Along the diagonal they are a little stronger, to break ties.
    ties = exchanges + exchanges.T + 0.01 / len(exchanges)
    ties += 0.01 * (np.eye(len(ties), k=1) + np.eye(len(ties), k=-1))
    places: Float64s = np.linalg.eigh(np.diag(ties.sum(axis=1)) - ties).eigenvectors[:, 1].round(9)
    return -places if places[0] > 0 else places


def _costs(ribbons: Float64s) -> Float64s:
    """The crossings of two rows' ribbons, if the first lies above the second."""
    return np.asarray(ribbons @ (np.cumsum(ribbons, axis=1) - ribbons).T)


def _by_barycentre(order: Int64s, ribbons: Float64s) -> Int64s:
    """A block without ribbons keeps its place."""
    totals, order = ribbons.sum(axis=1), order.copy()
    tied = order[has_ribbons := totals[order] > 0]
    centres = ribbons[tied] @ np.arange(ribbons.shape[1]) / totals[tied]
    order[has_ribbons] = tied[np.argsort(centres, kind="stable")]
    return order


def _exchanged(order: Int64s, costs: Float64s) -> Int64s:
    blocks, is_worse = order.tolist(), (costs > costs.T).tolist()
    for last in range(1, len(blocks)):
        for place in range(last, 0, -1):
            if not is_worse[blocks[place - 1]][blocks[place]]:
                break
            blocks[place - 1], blocks[place] = blocks[place], blocks[place - 1]
    return np.array(blocks, np.int64)
