"""How well each node attribute goes with a partition: an effect size and a p-value.

The p-value is for values dealt out to the nodes at random. It comes from the chi-square distribution where
every cell expects five nodes. Otherwise the smallest communities and values are pooled until they do, and
unless that settles the matter, the values are shuffled (Besag and Clifford, 1991).
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy from scipy.special import chdtrc

from guiapp.analysis.comparison import compare
from guiapp.detection.parallel_jobs import run_in_parallel
from guiapp.graph.attributes import Attribute, Categories
from guiapp.runtime.arrays import Float64s, Int64s, Integers, sums_by
from guiapp.runtime.thread_policy import thread_policy
from guiapp.runtime.work import Job, Progress

_LEAST_EXPECTED = 5
_SETTLED = 1e-5
"""A pooled test that gives less than this makes shuffling pointless."""
_SMALLEST_P = 1e-300
_MANY_NODES = 50_000
_FEWEST_SHUFFLES, _MOST_SHUFFLES = 999, 9999
_SHUFFLED_IN_ALL, _SHUFFLED_AT_A_TIME = 20_000_000, 100_000
_TESTING = Progress("Testing the attributes")


@dataclass(frozen=True, eq=False)
class Association:
    attribute: Attribute
    effect: float
    """AMI for categories, and Kruskal and Wallis's H / (n − 1) for numbers."""
    p_value: float
    by_chance: float = 0.0
    """The mean effect of shuffled values."""


class _Pooled(NamedTuple):
    groups: Int64s
    """For each node."""
    group_count: int
    share: float
    """Of the nodes, that lost their own group."""


def rank_attributes(
    attributes: Sequence[Attribute], membership: Integers, seed: int = 0, *, spare_cores: int = 0
) -> Job[list[Association]]:
    """The largest effect first. The `spare_cores` are left for other work, such as drawing."""
    found: list[Association] = []
    cores = max(thread_policy.cores - spare_cores, 1)
    for found in run_in_parallel(
        lambda at: associate(attributes[at], membership, seed), len(attributes), cores
    ):
        yield Progress(_TESTING.text, len(found) / len(attributes))
    return sorted(found, key=lambda each: -each.effect)


def associate(attribute: Attribute, membership: Integers, seed: int = 0) -> Job[Association]:
    """Among the nodes that have a value. One community, or one value, goes with nothing."""
    yield _TESTING
    communities = _by_first_member(membership[attribute.present])
    values = (attribute.codes if isinstance(attribute, Categories) else attribute.ranks)[attribute.present]
    if not communities.any() or values.min() == values.max():
        return Association(attribute, 0.0, 1.0)
    if isinstance(attribute, Categories):
        codes = _by_first_member(values.astype(np.int64))
        effect = compare(communities, codes).ami
        return Association(attribute, effect, (yield from _p_of_categories(communities, codes, seed)))
    ranks, degrees = values - values.mean(), len(values) - 1
    effect = _kruskal_wallis(communities, ranks) / degrees
    p_value = yield from _p_of_ranks(communities, ranks, seed)
    return Association(attribute, effect, p_value, int(communities.max()) / degrees)


def _by_first_member(groups: Integers) -> Int64s:
    """Numbered from 0, so that no result depends on the numbers that were given."""
    firsts = np.full(groups.max(initial=0) + 1, len(groups))
    np.minimum.at(firsts, groups, np.arange(len(groups)))
    return np.argsort(np.argsort(firsts, kind="stable"))[groups]


def _kruskal_wallis(groups: Int64s, ranks: Float64s) -> float:
    """H, of ranks less their mean. Dividing by their own variance is the correction for ties."""
    sizes = np.bincount(groups)
    between = (sums_by(groups, ranks, len(sizes)) ** 2 / sizes).sum()
    return float((len(ranks) - 1) * between / np.square(ranks).sum())


def _p_of_ranks(communities: Int64s, ranks: Float64s, seed: int) -> Job[float]:
    # Where most values are equal, it is the others that a community must expect five of.
    commonest = int(np.unique(ranks, return_counts=True)[1].max())
    pooled = _pooled(communities, _LEAST_EXPECTED * len(ranks) // (len(ranks) - commonest + 1))
    sizes, order = np.bincount(communities), np.argsort(communities, kind="stable")

    def between(rows: Float64s) -> Float64s:
        sums = np.add.reduceat(rows[:, order], sizes.cumsum() - sizes, axis=1)
        return np.asarray((sums**2 / sizes).sum(axis=1))

    rough = _chi_square_tail(_kruskal_wallis(pooled.groups, ranks), pooled.group_count - 1)
    return rough if _suffices(rough, pooled) else (yield from _shuffled(ranks, between, seed))


def _p_of_categories(communities: Int64s, codes: Int64s, seed: int) -> Job[float]:
    count, (sizes, totals) = len(codes), map(np.bincount, (communities, codes))
    product = _LEAST_EXPECTED * count
    columns = _pooled(codes, min(math.sqrt(product), product / sizes.min()))
    column_totals = np.bincount(columns.groups)
    rows = _pooled(communities, product / column_totals.min())
    row_totals = np.bincount(rows.groups)
    table = np.bincount(
        rows.groups * columns.group_count + columns.groups, minlength=rows.group_count * columns.group_count
    )
    expected = np.outer(row_totals, column_totals).ravel() / count
    pearson = float((np.square(table - expected) / expected).sum())
    # Narrow numbers sort in half the time.
    row_starts = (communities * len(totals)).astype(
        np.int32 if len(sizes) * len(totals) < 2**31 else np.int64
    )

    def information(shuffles: Int64s) -> Float64s:
        """Σ n log n over the cells, which is all of the mutual information that a shuffle changes."""
        cells, is_first = row_starts + shuffles.astype(row_starts.dtype), np.ones(shuffles.shape, bool)
        cells.sort(axis=1)
        np.not_equal(cells[:, 1:], cells[:, :-1], out=is_first[:, 1:])
        starts = np.flatnonzero(is_first)
        filled = np.diff(starts, append=cells.size)
        return sums_by(starts // count, filled * np.log(filled), len(shuffles))

    rough = _chi_square_tail(pearson, (rows.group_count - 1) * (columns.group_count - 1))
    return rough if _suffices(rough, rows, columns) else (yield from _shuffled(codes, information, seed))


def _pooled(groups: Int64s, least: float) -> _Pooled:
    """The groups under `least` become one, which the next smallest joins if it is still too small."""
    sizes = np.bincount(groups)
    is_small = sizes < least
    if 0 < sizes[is_small].sum() < least:
        is_small[np.where(is_small, len(groups), sizes).argmin()] = True
    numbers = np.where(is_small, 0, np.cumsum(~is_small) - (not is_small.any()))
    return _Pooled(numbers[groups], int(numbers.max()) + 1, float(sizes[is_small].sum() / len(groups)))


def _suffices(p_value: float, *sides: _Pooled) -> bool:
    """On a large graph, shuffling is too slow to be worth it for the sake of a minority of the nodes."""
    share = max(each.share for each in sides)
    return share == 0 or p_value < _SETTLED or (len(sides[0].groups) > _MANY_NODES and share < 0.5)


def _chi_square_tail(statistic: float, degrees: int) -> float:
    return max(float(chdtrc(degrees, statistic)), _SMALLEST_P) if degrees else 1.0


def _shuffled(values: NDArray[Any], statistic: Callable[[NDArray[Any]], Float64s], seed: int) -> Job[float]:
    """The share of shuffles that do as well. It ends early once enough have, which leaves it valid."""
    most = min(max(_SHUFFLED_IN_ALL // len(values), _FEWEST_SHUFFLES), _MOST_SHUFFLES)
    enough, random = max(most // 50, 20), np.random.default_rng(seed)
    observed = statistic(values[None])[0] * (1 - 1e-12)  # sums in another order must still tie
    as_good: list[int] = []
    batch = min(max(_SHUFFLED_AT_A_TIME // len(values), 1), 1000)
    for done in range(0, most, batch):
        yield _TESTING
        shuffles = random.permuted(np.tile(values, (min(batch, most - done), 1)), axis=1)
        as_good += (done + 1 + np.flatnonzero(statistic(shuffles) >= observed)).tolist()
        if len(as_good) >= enough:
            return enough / as_good[enough - 1]
    return (len(as_good) + 1) / (most + 1)


def p_text(p_value: float) -> str:
    """Never 0. Below the bound, neither the shuffles nor the chi-square tail can be trusted for digits."""
    return "< 0.0001" if p_value < 1e-4 else f"{p_value:#.2g}"


def p_equation(p_value: float) -> str:
    text = p_text(p_value)
    return f"p {text}" if text.startswith("<") else f"p = {text}"
