"""The linear relaxation of dividing nodes into communities, solved by HiGHS.

Each pair of nodes has a variable from 0 (apart) to 1 (together). Of all the constraints that would make those
a partition, only the ones found broken are added. Each is a star: for a centre s and some leaves T,

    Σ x_st − Σ x_tu ≤ 1    (t and u in T)

With two leaves this is the triangle constraint: whoever is with t and with u puts t with u. Larger stars
(Grötschel and Wakabayashi, 1990) are not needed for a proof, but they often spare it any branching.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
lazy import highspy

from guiapp.runtime.arrays import Bools, Float64s, Rows, sums_by

SLACK = 1e-6
"""A variable or a constraint that is off by less is taken to be exact."""
# HiGHS's tolerances are absolute, so the largest gain is scaled to this.
_LARGEST_COST = 1000.0
_IDLE_SOLVES_BEFORE_DROPPING = 3
_WORK_PER_CALL = 2_000_000

Star = tuple[int, ...]
"""The centre, and then the leaves."""


class Relaxation:
    def __init__(self, gains: Rows[Float64s], allowed: Rows[Bools]) -> None:
        """`gains` is what each pair gains by being together, which only `allowed` pairs may be."""
        self._pairs = np.triu_indices(len(gains), 1)
        count = len(self._pairs[0])
        self._column_of = np.zeros(gains.shape, np.int32)
        self._column_of[self._pairs] = np.arange(count)
        self._column_of += self._column_of.T
        self._allowed = allowed[self._pairs].astype(np.float64)
        self._lower, self._upper = np.zeros(count), self._allowed
        self._attracts = (gains > 0) & allowed
        self._scale = float(gains[self._attracts].max()) / _LARGEST_COST
        self._costs = np.where(allowed, gains, 0)[self._pairs] / self._scale
        # The constraints are kept here as well, to check the solver's bound against.
        self._lengths, self._idle = np.empty(0, np.int64), np.empty(0, np.int64)
        self._columns, self._signs = np.empty(0, np.int32), np.empty(0)
        self.is_solved = False
        # Without random ties, all the stars of one centre would take the same leaves.
        self._random = np.random.default_rng(0)
        self._statuses = highspy.HighsModelStatus
        self._highs = highspy.Highs()  # type: ignore[no-untyped-call]
        self._highs.setOptionValue("output_flag", False)
        self._highs.setOptionValue("presolve", "off")
        self._highs.setOptionValue("solver", "simplex")
        self._highs.addVars(count, self._lower, self._upper)
        self._highs.changeColsCost(count, np.arange(count, dtype=np.int32), -self._costs)

    def fix(self, choices: tuple[tuple[int, int, bool], ...]) -> None:
        """Hold these pairs together or apart, and free all the others."""
        lower, upper = np.zeros_like(self._lower), self._allowed.copy()
        for first, second, together in choices:
            column = self._column_of[first, second]
            lower[column] = upper[column] = together
        changed = np.flatnonzero((lower != self._lower) | (upper != self._upper)).astype(np.int32)
        self._highs.changeColsBounds(len(changed), changed, lower[changed], upper[changed])
        self._lower, self._upper = lower, upper

    def solve(self) -> Iterator[float]:
        """Work in short spells, and yield an upper bound after each. If HiGHS fails, `is_solved` is False."""
        steps = max(50, _WORK_PER_CALL // (len(self._costs) + len(self._columns)))
        self._highs.setOptionValue("simplex_iteration_limit", steps)
        status = self._statuses.kIterationLimit
        while status == self._statuses.kIterationLimit:
            self._highs.run()
            status = self._highs.getModelStatus()
            self.is_solved = status == self._statuses.kOptimal
            yield self._bound()

    def lp_solution(self) -> Rows[Float64s]:
        """The solution, as a symmetric matrix."""
        matrix = np.zeros(self._column_of.shape)
        matrix[self._pairs] = self._highs.getSolution().col_value
        return matrix + matrix.T

    def broken_stars(self, together: Rows[Float64s], most_leaves: int) -> list[Star]:
        """Grow a star greedily from each pair that attracts. This finds a broken triangle if one matters.

        Triangles without such a pair at the centre never change the optimum (Miyauchi and Sukegawa, 2015).
        """
        stars: set[Star] = set()
        # A leaf repels itself, so that it is not chosen twice.
        repulsion = together + 2 * np.eye(len(together))
        for centre, pulls in enumerate(together):
            leaves = [np.flatnonzero(self._attracts[centre] & (pulls > SLACK))]
            totals, offers = pulls[leaves[0]], pulls - repulsion[leaves[0]]
            while len(leaves) < most_leaves and offers.max(initial=0) > SLACK:
                chosen = (offers + self._random.random(offers.shape) * SLACK / 2).argmax(axis=1)
                gains = offers[np.arange(len(chosen)), chosen]
                leaves.append(np.where(gains > SLACK, chosen, -1))
                totals += np.where(gains > SLACK, gains, 0)
                offers -= repulsion[chosen]
            for row in np.transpose(leaves)[totals > 1 + 2 * SLACK].tolist():
                stars.add((centre, *sorted(leaf for leaf in row if leaf >= 0)))
        return sorted(stars)

    def add(self, stars: list[Star]) -> None:
        pairs = np.array([pair for star in stars for pair in combinations(star, 2)])
        lengths = np.array([len(star) * (len(star) - 1) // 2 for star in stars])
        columns = self._column_of[pairs[:, 0], pairs[:, 1]]
        signs = np.where(pairs[:, 0] == np.repeat([star[0] for star in stars], lengths), 1.0, -1.0)
        starts, ones = (np.cumsum(lengths) - lengths).astype(np.int32), np.ones(len(stars))
        self._highs.addRows(len(stars), -np.inf * ones, ones, len(columns), starts, columns, signs)
        self._lengths = np.append(self._lengths, lengths)
        self._idle = np.append(self._idle, np.zeros_like(lengths))
        self._columns, self._signs = np.append(self._columns, columns), np.append(self._signs, signs)

    def drop_idle_stars(self) -> None:
        """Forget the constraints that the last few solutions kept with room to spare."""
        self._idle = np.where(np.array(self._highs.getSolution().row_value) < 1 - SLACK, self._idle + 1, 0)
        kept = self._idle < _IDLE_SOLVES_BEFORE_DROPPING
        dropped = np.flatnonzero(~kept).astype(np.int32)
        self._highs.deleteRows(len(dropped), dropped)
        entries = np.repeat(kept, self._lengths)
        self._columns, self._signs = self._columns[entries], self._signs[entries]
        self._lengths, self._idle = self._lengths[kept], self._idle[kept]

    def _bound(self) -> float:
        """Any Lagrange multipliers from 0 up give a bound, so this holds however rough HiGHS's are."""
        multipliers = -np.array(self._highs.getSolution().row_dual)
        if len(multipliers) != len(self._lengths) or not np.isfinite(multipliers).all():
            return np.inf
        multipliers = np.maximum(multipliers, 0)
        penalties = sums_by(
            self._columns, self._signs * np.repeat(multipliers, self._lengths), len(self._costs)
        )
        reduced_costs = self._costs - penalties
        return (
            float(
                multipliers.sum() + np.maximum(reduced_costs * self._lower, reduced_costs * self._upper).sum()
            )
            * self._scale
        )
