"""Dealing a graph's weights to new edges, so that each node keeps its tendency to heavy or light ones.

The model is log w_ij = a_i + a_j + r_ij. The tendencies a are normal about a line in log degree, and the
residuals r are normal about 0. A new edge gets its ends' tendencies and another edge's residual. The graph's
own weights then go to the new edges in the order of those sums.

Three things keep the test calibrated. The tendencies are drawn from their posterior: a least-squares fit
takes noise for tendency, and a shrunken one leaves tendency in the residuals. A residual goes to an edge
whose ends have like tendencies, in case these do not simply multiply, as with counts that start at 1. And
only the order of the sums is used, since Q depends on the shape of the weights' distribution, which the sums
do not keep.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from guiapp.graph.adjacency import Adjacency
from guiapp.runtime.arrays import Float64s, Int32s, Int64s, Out, UInt8s, UInt32s, sums_by
from guiapp.runtime.kernels import kernel
from guiapp.runtime.work import Job, Progress

_SWEEPS = 40
_KEPT_SWEEPS = range(18, _SWEEPS, 3)
_EDGES_PER_CELL = 30
_MOST_BANDS = 16
# As shares of the variance of the log weights. They keep the two variances above zero.
_PRIOR_VARIANCE = 0.01
_LEAST_NOISE = 1e-12


class Draw(NamedTuple):
    tendencies: Float64s
    bands: UInt8s
    """Ranges of tendency that hold about equally many ends of edges. An edge's two bands are its cell."""


@dataclass(frozen=True, eq=False)
class WeightModel:
    sorted_weights: Float64s
    logs: Float64s
    """Each edge's log weight, standardised."""
    roles: Int32s
    """Each edge's two places in an array of tendencies."""
    role_of: Int32s
    """(2, n): each node's place as a first end and as a second."""
    ordered: bool
    draws: list[Draw]

    @staticmethod
    def fit(ends: Int32s, weights: Float64s, ordered: bool, random: np.random.Generator) -> Job[WeightModel]:
        """The weights are of one sign and vary. If `ordered`, each end of a pair has its own tendencies."""
        logs = np.log(np.abs(weights))
        logs = (logs - logs.mean()) / logs.std()
        is_used = np.zeros((2 if ordered else 1, ends.max() + 1), bool)
        is_used[0, ends[:, 0]] = is_used[-1, ends[:, 1]] = True
        role_of = (np.cumsum(is_used, dtype=np.int32) - 1).reshape(is_used.shape)[[0, -1]]
        roles = _roles(role_of, ends)
        draws = yield from _draw_tendencies(roles, logs, is_used.sum(axis=1).tolist(), random)
        return WeightModel(weights[np.argsort(logs)], logs, roles, role_of, ordered, draws)

    def deal(self, ends: Int32s, random: np.random.Generator) -> Float64s:
        """Weights for as many edges, between the same nodes."""
        tendencies, bands = self.draws[random.integers(len(self.draws))]
        roles = _roles(self.role_of, ends)
        old_cells, new_cells = self._cells(bands, self.roles), self._cells(bands, roles)
        residuals = self.logs - _at_both_ends(tendencies, self.roles)
        sums = _at_both_ends(tendencies, roles) + residuals.take(_donors(old_cells, new_cells, random))
        weights = np.empty(len(ends))
        weights[np.argsort(sums)] = self.sorted_weights
        return weights

    def _cells(self, bands: UInt8s, roles: Int32s) -> UInt8s:
        firsts, seconds = bands.take(roles).T
        if not self.ordered:
            firsts, seconds = np.minimum(firsts, seconds), np.maximum(firsts, seconds)
        return np.asarray(firsts * _MOST_BANDS + seconds, np.uint8)


def weights_vary(weights: Float64s) -> bool:
    """Whether weights of one sign differ by more than the rounding of a sum."""
    return bool(np.ptp(weights) > 1e-9 * abs(weights[0]))


def _draw_tendencies(
    roles: Int32s, logs: Float64s, group_sizes: list[int], random: np.random.Generator
) -> Job[list[Draw]]:
    """Gibbs sampling. Each group of roles, such as the senders, has its own line and variance."""
    count = sum(group_sizes)
    adjacency = Adjacency.of(roles, count)
    totals = sums_by(roles.ravel(), logs.repeat(2), count)
    degrees = np.diff(adjacency.offsets)
    groups = [slice(end - size, end) for size, end in zip(group_sizes, np.cumsum(group_sizes), strict=True)]
    bases = [_line_basis(degrees[group]) for group in groups]
    band_count = int(np.clip(np.sqrt(len(logs) / _EDGES_PER_CELL), 1, _MOST_BANDS))
    tendencies, means, variances, noise = np.zeros(count), np.zeros(count), np.full(count, 0.25), 0.5

    def slide(group: slice, direction: Float64s) -> float:
        """Move a group's tendencies together, as far as the residuals call for, and return the step."""
        whole = np.zeros(count)
        whole[group] = direction
        change = _at_both_ends(whole, roles)
        length = _dot(change, change) + _LEAST_NOISE
        step = random.normal(_dot(change, residuals) / length, np.sqrt(noise / length))
        tendencies[group] += step * direction
        residuals[:] -= step * change
        return step

    draws = []
    for sweep in range(_SWEEPS):
        pulls, jitter = noise / variances, random.normal(0, np.sqrt(noise), count)
        _redraw(adjacency.offsets, adjacency.neighbours, totals + pulls * means, pulls, jitter, tendencies)
        residuals = logs - _at_both_ends(tendencies, roles)
        noise = max(_dot(residuals, residuals) / random.chisquare(len(logs)), _LEAST_NOISE)
        for group, basis in zip(groups, bases, strict=True):
            yield Progress("Fitting the weights")
            # Where tendencies are slight, drawing them one by one hardly changes their line or spread.
            for axis in basis:
                means[group] += slide(group, axis) * axis
            own = tendencies[group]
            spread = np.sqrt(variances[group.start]) * abs(1 + slide(group, own - means[group]))
            means[group] = sum(axis * random.normal(_dot(axis, own), spread) for axis in basis)
            squares = np.square(own - means[group]).sum() + _PRIOR_VARIANCE
            variances[group] = squares / random.chisquare(len(own) + 1)
        if sweep in _KEPT_SWEEPS:
            bands = [_bands(tendencies[group], degrees[group], band_count) for group in groups]
            draws.append(Draw(tendencies.copy(), np.concatenate(bands)))
    return draws


def _bands(tendencies: Float64s, degrees: UInt32s, count: int) -> UInt8s:
    order, bands = np.argsort(tendencies), np.empty(len(degrees), np.uint8)
    bands[order] = (np.cumsum(degrees[order]) - degrees[order] / 2) * count / degrees.sum()
    return bands


def _donors(old_cells: UInt8s, new_cells: UInt8s, random: np.random.Generator) -> Int64s:
    """For each new edge, an old one of its cell. None is used twice until all in that cell have been."""
    shuffled = random.permutation(len(old_cells))
    by_cell = shuffled.take(np.argsort(old_cells.take(shuffled), kind="stable"))
    supplies, demands = (np.bincount(cells, minlength=_MOST_BANDS**2) for cells in (old_cells, new_cells))
    starts = np.cumsum(supplies) - supplies
    # A cell that had no edges borrows from those after it.
    places = [
        starts[cell] + np.resize(np.arange(supplies[cell] or demands[cell]), demands[cell])
        for cell in np.flatnonzero(demands)
    ]
    donors = np.empty(len(new_cells), np.int64)
    donors[np.argsort(new_cells, kind="stable")] = by_cell.take(np.concatenate(places), mode="wrap")
    return donors


def _line_basis(degrees: UInt32s) -> list[Float64s]:
    """Orthonormal vectors that span the straight lines in log degree."""
    axes = [np.ones(len(degrees))]
    if np.ptp(degrees):
        axes.append(np.log(degrees) - np.log(degrees).mean())
    return [axis / np.sqrt(np.square(axis).sum()) for axis in axes]


def _roles(role_of: Int32s, ends: Int32s) -> Int32s:
    return np.column_stack([role_of[0].take(ends[:, 0]), role_of[1].take(ends[:, 1])])


def _at_both_ends(values: Float64s, roles: Int32s) -> Float64s:
    at_ends = values.take(roles)
    return at_ends[:, 0] + at_ends[:, 1]


def _dot(first: Float64s, second: Float64s) -> float:
    """Not by BLAS, whose rounding depends on the number of cores."""
    return float(np.einsum("i,i", first, second))


@kernel
def _redraw(
    offsets: UInt32s,
    neighbours: UInt32s,
    totals: Float64s,
    pulls: Float64s,
    jitter: Float64s,
    tendencies: Out[Float64s],
) -> None:
    """Draw each tendency given the others. The prior counts for as much as `pulls` edges."""
    for role in range(len(tendencies)):
        total, evidence = totals[role], pulls[role]
        for slot in range(offsets[role], offsets[role + 1]):
            total -= tendencies[neighbours[slot]]
            evidence += 1.0
        tendencies[role] = total / evidence + jitter[role] / np.sqrt(evidence)
