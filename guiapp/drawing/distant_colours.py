"""Handing out the palette so that communities with many edges between them look least alike.

Layouts put such communities side by side. Going by edges, and not by places, keeps colours as they are
when the layout changes, and gives a file's colours without one.
"""

from dataclasses import replace

import numpy as np

from guiapp.drawing.palette import PALETTE_SIZE, SAFE_COLOURS, Styles, oklab, palette
from guiapp.graph.graph import Graph
from guiapp.runtime.arrays import Float64s, Int32s, Int64s, Integers

_MOST_CHOSEN, _EDGES_SAMPLED, _SPARE_COLOURS = 40, 100_000, 5


def with_distant_colours(styles: Styles, graph: Graph, membership: Int32s, kept: Integers) -> Styles:
    """The communities in `kept` keep their colours, as do those that have the colour-blind-safe ones."""
    sizes = np.bincount(membership)
    largest = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MOST_CHOSEN)]
    # Numbers that are a whole palette apart share a colour, and the larger community chooses it.
    largest = largest[np.sort(np.unique(largest % PALETTE_SIZE, return_index=True)[1])]
    turns = largest % PALETTE_SIZE
    is_settled = (turns < SAFE_COLOURS) | np.isin(largest, kept) | np.isin(largest, list(styles.colours))
    if is_settled.all():
        return styles
    order = np.array(styles.palette_order or range(PALETTE_SIZE))
    places, closeness = oklab(palette(styles.palette)), _closeness(graph, membership, largest)
    likeness = 1 / (np.square(places[:, None] - places).sum(axis=2) + 1e-4) ** 2
    is_free = np.arange(PALETTE_SIZE) >= SAFE_COLOURS
    is_free[order[turns[is_settled]]] = False
    is_free[order[kept[kept < _MOST_CHOSEN]]] = False
    for index in np.flatnonzero(~is_settled).tolist():
        # The palette's earlier colours are the more distinct, so only the first few free ones compete.
        free = np.flatnonzero(is_free)[:_SPARE_COLOURS]
        costs = likeness[np.ix_(free, order[turns[is_settled]])] @ closeness[index, is_settled]
        best = free[costs.argmin()]
        order[order == best], order[turns[index]] = order[turns[index]], best
        is_free[best], is_settled[index] = False, True
    return replace(styles, palette_order=tuple(order.tolist()))


def _closeness(graph: Graph, membership: Int32s, communities: Int64s) -> Float64s:
    """For each pair, the shares of their outside edges that they have with each other."""
    count = len(communities)
    index = np.full(membership.max() + 1, count)
    index[communities] = np.arange(count)
    firsts, seconds = index[membership[graph.edges[:: 1 + graph.edge_count // _EDGES_SAMPLED]]].T
    pairs = np.bincount(firsts * (count + 1) + seconds, minlength=(count + 1) ** 2)
    between = pairs.reshape(count + 1, -1)[:count, :count] * (1 - np.eye(count))
    between += between.T
    shares = between / np.maximum(between.sum(axis=1), 1)
    closeness: Float64s = shares + shares.T
    return closeness
