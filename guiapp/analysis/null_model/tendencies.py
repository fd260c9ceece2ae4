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
from guiapp.graph.rows import Pairs
from guiapp.runtime.arrays import Float64s, Int32s, Int64s, Out, Rows, UInt8s, UInt32s
from guiapp.runtime.intrinsics import prefetch
from guiapp.runtime.kernels import kernel
from guiapp.runtime.work import Job, Progress

_SWEEPS = 40
_KEPT_SWEEPS = range(18, _SWEEPS, 3)
_EDGES_PER_CELL = 30
_MOST_BANDS = 16
# As shares of the variance of the log weights. They keep the two variances above zero.
_PRIOR_VARIANCE = 0.01
_LEAST_NOISE = 1e-12
_FITTING, _DEALING = Progress("Fitting the weights"), Progress("Dealing the weights")


class Draw(NamedTuple):
    tendencies: Float64s
    bands: UInt8s
    """Ranges of tendency that hold about equally many ends of edges. An edge's two bands are its cell."""


class _Move(NamedTuple):
    """A step of a group's tendencies, with the `_residuals` that it adds."""

    direction: Float64s
    change: Float64s
    squares: float


@dataclass(frozen=True, eq=False)
class WeightModel:
    """It holds nothing of its own for each edge: working that out again is quick, and memory is scarce."""

    layer: Pairs
    role_of: Int32s
    """(2, n): each node's place in an array of tendencies, as a first end and as a second."""
    ordered: bool
    draws: list[Draw]

    @staticmethod
    def fit(layer: Pairs, ordered: bool, random: np.random.Generator) -> Job[WeightModel]:
        """The weights are of one sign and vary. If `ordered`, each end of a pair has its own tendencies."""
        ends = layer.ends
        is_used = np.zeros((2 if ordered else 1, ends.max() + 1), bool)
        is_used[0, ends[:, 0]] = is_used[-1, ends[:, 1]] = True
        role_of = (np.cumsum(is_used, dtype=np.int32) - 1).reshape(is_used.shape)[[0, -1]]
        roles = np.column_stack([role_of[0].take(ends[:, 0]), role_of[1].take(ends[:, 1])])
        logs = _standard_logs(layer.weights)
        draws = yield from _draw_tendencies(roles, logs, is_used.sum(axis=1).tolist(), random)
        return WeightModel(layer, role_of, ordered, draws)

    def deal(self, ends: Int32s, random: np.random.Generator) -> Job[Float64s]:
        """Weights for as many edges, between the same nodes."""
        order = _order_of((yield from self._sums(ends, random)))
        yield _DEALING
        by_size, weights = np.sort(self.layer.weights), np.empty(len(ends))
        weights[order] = by_size if by_size[0] > 0 else by_size[::-1]
        return weights

    def _sums(self, ends: Int32s, random: np.random.Generator) -> Job[Float64s]:
        """Each new edge's tendencies, plus the residual of an old edge of its cell."""
        draw = self.draws[random.integers(len(self.draws))]
        tendencies, bands = draw.tendencies[self.role_of], draw.bands[self.role_of]
        sums, cells, pool = np.empty(len(ends)), np.empty(len(ends), np.uint8), np.empty(len(ends))
        _at_both_ends(self.layer.ends, tendencies, bands, self.ordered, sums, cells)
        np.subtract(_standard_logs(self.layer.weights), sums, out=sums)
        supplies = np.bincount(cells, minlength=_MOST_BANDS**2)
        starts = np.cumsum(supplies) - supplies
        yield _DEALING
        _sort_by_cell(random.permutation(len(ends)), cells, sums, starts.copy(), pool)
        yield _DEALING
        _at_both_ends(ends, tendencies, bands, self.ordered, sums, cells)
        _add_residuals(pool, starts, supplies, np.zeros_like(supplies), cells, sums)
        return sums


def weights_vary(weights: Float64s) -> bool:
    """Whether weights of one sign differ by more than the rounding of a sum."""
    return bool(np.ptp(weights) > 1e-9 * abs(weights[0]))


def _draw_tendencies(
    roles: Int32s, logs: Float64s, group_sizes: list[int], random: np.random.Generator
) -> Job[list[Draw]]:
    """Gibbs sampling. Each group of roles, such as the senders, has its own line and variance."""
    count = sum(group_sizes)
    yield _FITTING
    adjacency = Adjacency.of(roles, count)
    yield _FITTING
    totals, no_logs = _residuals(roles, logs, np.zeros(count))[0], np.empty(0)
    degrees = np.diff(adjacency.offsets)
    groups = [slice(end - size, end) for size, end in zip(group_sizes, np.cumsum(group_sizes), strict=True)]
    bases = [_line_basis(degrees[group]) for group in groups]
    band_count = int(np.clip(np.sqrt(len(logs) / _EDGES_PER_CELL), 1, _MOST_BANDS))
    tendencies, means, variances, noise = np.zeros(count), np.zeros(count), np.full(count, 0.25), 0.5

    def move_along(group: slice, direction: Float64s) -> _Move:
        whole = np.zeros(count)
        whole[group] = direction
        return _Move(direction, *_residuals(roles, no_logs, whole))

    def slide(group: slice, move: _Move) -> float:
        """Move a group's tendencies together, as far as the residuals call for, and return the step."""
        length = move.squares + _LEAST_NOISE
        step = random.normal(_dot(move.direction, unexplained[group]) / length, np.sqrt(noise / length))
        tendencies[group] += step * move.direction
        unexplained[:] += step * move.change
        return step

    axis_moves = [
        [move_along(group, axis) for axis in basis] for group, basis in zip(groups, bases, strict=True)
    ]
    draws = []
    for sweep in range(_SWEEPS):
        pulls, jitter = noise / variances, random.normal(0, np.sqrt(noise), count)
        _redraw(adjacency.offsets, adjacency.neighbours, totals + pulls * means, pulls, jitter, tendencies)
        unexplained, squares = _residuals(roles, logs, tendencies)
        noise = max(squares / random.chisquare(len(logs)), _LEAST_NOISE)
        for group, basis, moves in zip(groups, bases, axis_moves, strict=True):
            yield _FITTING
            # Where tendencies are slight, drawing them one by one hardly changes their line or spread.
            for move in moves:
                means[group] += slide(group, move) * move.direction
            own = tendencies[group]
            stretch = 1 + slide(group, move_along(group, own - means[group]))
            spread = np.sqrt(variances[group.start]) * abs(stretch)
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


def _standard_logs(weights: Float64s) -> Float64s:
    logs = np.log(np.abs(weights))
    logs -= logs.mean()
    logs /= np.sqrt(_dot(logs, logs) / len(logs))
    return logs


def _order_of(sums: Float64s) -> Int64s:
    """An argsort by the bits that fit beside an index. Of ten million, 38 fit, and it is 5 times as fast."""
    index_bits, lowest = len(sums).bit_length(), sums.min()
    scale = 2.0 ** (62 - index_bits) / (sums.max() - lowest or 1)
    packed = ((sums - lowest) * scale).astype(np.int64)
    packed <<= index_bits
    packed |= np.arange(len(sums))
    packed.sort()
    packed &= 2**index_bits - 1
    return packed


def _line_basis(degrees: UInt32s) -> list[Float64s]:
    """Orthonormal vectors that span the straight lines in log degree."""
    axes = [np.ones(len(degrees))]
    if np.ptp(degrees):
        axes.append(np.log(degrees) - np.log(degrees).mean())
    return [axis / np.sqrt(np.square(axis).sum()) for axis in axes]


def _residuals(roles: Int32s, logs: Float64s, tendencies: Float64s) -> tuple[Float64s, float]:
    """The total at each role, and the sum of squares. Empty `logs` stand for zeros."""
    table = np.zeros((len(tendencies), 2))
    table[:, 0] = tendencies
    squares = _add_up_residuals(roles.reshape(-1).view(np.uint32), logs, table)
    return table[:, 1].copy(), squares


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
            if slot + 48 < len(neighbours):
                prefetch(tendencies, neighbours[slot + 48])
            total -= tendencies[neighbours[slot]]
            evidence += 1.0
        tendencies[role] = total / evidence + jitter[role] / np.sqrt(evidence)


@kernel
def _add_up_residuals(roles: UInt32s, logs: Float64s, table: Out[Rows[Float64s]]) -> float:
    """A role's tendency and its total share a row, and so a cache miss."""
    squares, flat = 0.0, table.reshape(-1)
    for edge in range(len(roles) // 2):
        if 2 * edge + 65 < len(roles):
            prefetch(flat, 2 * int(roles[2 * edge + 65]))
        first, second = roles[2 * edge], roles[2 * edge + 1]
        residual = (logs[edge] if len(logs) else 0.0) - (table[first, 0] + table[second, 0])
        table[first, 1] += residual
        table[second, 1] += residual
        squares += residual * residual
    return squares


@kernel
def _at_both_ends(
    ends: Rows[Int32s],
    tendencies: Rows[Float64s],
    bands: Rows[UInt8s],
    ordered: bool,
    sums: Out[Float64s],
    cells: Out[UInt8s],
) -> None:
    """Each edge's sum of tendencies, and its cell. Those and the bands are by node, as `role_of` is."""
    row = int(ordered)
    for edge in range(len(ends)):
        first, second = ends[edge, 0], ends[edge, 1]
        sums[edge] = tendencies[0, first] + tendencies[row, second]
        one, other = int(bands[0, first]), int(bands[row, second])
        cells[edge] = (
            one * _MOST_BANDS + other if ordered else min(one, other) * _MOST_BANDS + max(one, other)
        )


@kernel
def _sort_by_cell(
    shuffled: Int64s, cells: UInt8s, residuals: Float64s, places: Out[Int64s], pool: Out[Float64s]
) -> None:
    for index in range(len(shuffled)):
        if index + 16 < len(shuffled):
            prefetch(cells, shuffled[index + 16])
            prefetch(residuals, shuffled[index + 16])
        cell = cells[shuffled[index]]
        pool[places[cell]] = residuals[shuffled[index]]
        places[cell] += 1


@kernel
def _add_residuals(
    pool: Float64s, starts: Int64s, supplies: Int64s, used: Out[Int64s], cells: UInt8s, sums: Out[Float64s]
) -> None:
    """None is used twice until all of its cell have been. A cell with none borrows from those after it."""
    for edge in range(len(cells)):
        cell = cells[edge]
        place = starts[cell] + used[cell]
        sums[edge] += pool[place if place < len(pool) else place - len(pool)]
        used[cell] = 0 if used[cell] + 1 == supplies[cell] else used[cell] + 1
