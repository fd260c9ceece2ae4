"""The weight that leaves each node and each community of a level, from which the weight inside follows."""

import numpy as np

from guiapp.quality.level_kernel import Slots
from guiapp.quality.visiting import weight_if_same
from guiapp.runtime.arrays import Float64s, Out, UInt32s
from guiapp.runtime.kernels import kernel


def outer_weights(slots: Slots, communities: UInt32s, rows: int) -> tuple[Float64s, Float64s]:
    of_nodes, of_communities = np.zeros(len(communities)), np.zeros(rows)
    _add_up(*slots, communities, of_nodes, of_communities)
    return of_nodes, of_communities


@kernel
def _add_up(
    offsets: UInt32s,
    neighbours: UInt32s,
    weights: Float64s,
    communities: UInt32s,
    of_nodes: Out[Float64s],
    of_communities: Out[Float64s],
) -> None:
    weighted = len(weights) > 0
    for node in range(len(communities)):
        home, in_all, leaving = communities[node], 0.0, 0.0
        for slot in range(offsets[node], offsets[node + 1]):
            weight = weights[slot] if weighted else 1.0
            in_all += weight
            leaving += weight - weight_if_same(weight, communities[neighbours[slot]], home)
        of_nodes[node] = in_all
        of_communities[home] += leaving
