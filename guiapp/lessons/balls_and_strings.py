"""The balls-and-strings experiment, whose two tallies estimate Q's two terms.

Each edge is a string with a ball at either end, coloured by community. The balls of one string match with
probability Σ L_c / m. Once the strings are cut, two balls drawn with replacement match with probability
Σ (D_c / 2m)². A heavier string is drawn more often. With direction, one ball is a tail and the other a head.
With two modes, one ball is from each side.
"""

from dataclasses import dataclass

import numpy as np

from guiapp.graph.network import ScoredNetwork
from guiapp.runtime.arrays import Bools, Float64s, Int32s

DRAWS = 20_000


@dataclass(frozen=True, eq=False)
class Draws:
    """Pairs of nodes, (count, 2). They do not depend on the partition, so any can be tallied on them."""

    strings: Int32s
    balls: Int32s

    @classmethod
    def of(
        cls,
        network: ScoredNetwork,
        seed: int,
        attempt: int = 0,
        count: int = DRAWS,
        *,
        sides: Bools | None = None,
    ) -> Draws:
        """With `sides`, every pair has its node of the first side first."""
        random = np.random.default_rng([seed % 2**64, attempt])
        ends, weights = network.arcs
        picked = ends[random.choice(len(ends), 3 * count, p=weights / network.total)]
        if sides is None and not network.directed:
            picked = random.permuted(picked, axis=1)
        strings, tails, heads = np.split(picked, 3)
        if sides is not None:
            if network.directed:
                # Chance keeps apart the arcs that run each way, so a tail gets a head of its own kind.
                for way in np.unique(sides[tails[:, 0]]):
                    chances, wanted = weights * (sides[ends[:, 0]] == way), sides[tails[:, 0]] == way
                    heads[wanted] = ends[random.choice(len(ends), wanted.sum(), p=chances / chances.sum())]
            strings, tails, heads = (
                np.where(sides[each[:, :1]], each[:, ::-1], each) for each in (strings, tails, heads)
            )
        return cls(strings, np.column_stack([tails[:, 0], heads[:, 1]]))


def tally(pairs: Int32s, membership: Int32s) -> Float64s:
    """After each draw, the share of the pairs so far whose colours match."""
    matches: Float64s = np.cumsum(membership[pairs[:, 0]] == membership[pairs[:, 1]], dtype=np.float64)
    return matches / np.arange(1, len(pairs) + 1)
