"""The positive and the negative weight between two nodes, kept apart so that they cannot cancel."""

from dataclasses import dataclass

import numpy as np

from guiapp.graph.network import ScoredNetwork, pair_weights
from guiapp.runtime.arrays import Float64s


@dataclass(frozen=True, eq=False)
class SignedWeights:
    """For each pair in a network's `edges`, as a score counts them. Only arcs and groups give it both."""

    positive: Float64s
    negative: Float64s
    """By its size."""

    @staticmethod
    def of(network: ScoredNetwork) -> SignedWeights | None:
        """None if no weight is negative."""
        return network.derived(_split) if network.signed else None


def _split(network: ScoredNetwork) -> SignedWeights:
    ends, weights = network.arcs
    parts = np.maximum(weights, 0), np.maximum(-weights, 0)
    return SignedWeights(*(pair_weights(ends, part) if network.directed else part for part in parts))
