"""A node attribute in a group, set against the whole graph. Nodes without a value are left out of both."""

import math
from dataclasses import dataclass
lazy from statistics import NormalDist

import numpy as np

from guiapp.graph.attributes import Attribute, Categories, Numbers
from guiapp.model.profiles.ties import largest
from guiapp.runtime.arrays import Float64s, Int64s

_BY_CHANCE = 0.05
_LEAST_EFFECT = 0.2
"""Cohen's h between the group's share and the others', or the rank-biserial correlation."""
_MOST_VALUES = 5
_MOST_BINS = 20


@dataclass(frozen=True)
class Share:
    code: int
    """An index into the attribute's `values`."""
    value: str
    count: int
    share: float
    overall: float


@dataclass(frozen=True)
class CategoryContrast:
    name: str
    effect: float
    """Zero unless the attribute is telling: the group differs enough to matter, and beyond chance."""
    count: int
    """Of the members that have a value."""
    shares: tuple[Share, ...]
    """The commonest values and the most telling one, by falling share."""


@dataclass(frozen=True)
class Distribution:
    median: float
    bins: tuple[float, ...]
    """The share of the nodes in each."""


@dataclass(frozen=True)
class NumberContrast:
    name: str
    effect: float
    count: int
    own: Distribution
    overall: Distribution
    span: tuple[float, float]
    """What the bins cover. Outliers fall into the first and the last."""
    is_higher: bool
    beyond: tuple[float, float]
    """The shares of the group and of the graph over the graph's median, or under it if not higher."""


type Contrast = CategoryContrast | NumberContrast


def contrast(attribute: Attribute, nodes: Int64s) -> Contrast | None:
    """None if no member has a value."""
    nodes = nodes[attribute.present[nodes]]
    if not len(nodes):
        return None
    if isinstance(attribute, Categories):
        return _of_categories(attribute, nodes)
    return _of_numbers(attribute, nodes)


def _of_categories(attribute: Categories, nodes: Int64s) -> CategoryContrast:
    totals, size = attribute.counts, len(nodes)
    counts, everyone = np.bincount(attribute.codes[nodes], minlength=len(totals)), int(totals.sum())
    effects = np.zeros(len(totals))
    if others := everyone - size:
        # A G-test of each value against all others, with Yates's correction and Bonferroni's.
        nearer = counts - np.clip(counts - totals * size / everyone, -0.5, 0.5)
        g = 2 * (_fit(nearer, size) + _fit(totals - nearer, others) - _fit(totals, everyone))
        tried = int(np.count_nonzero(totals))
        gaps = 2 * np.abs(np.arcsin(np.sqrt(counts / size)) - np.arcsin(np.sqrt((totals - counts) / others)))
        is_clear = (g >= _critical_z(tried if tried > 2 else 1) ** 2) & (gaps >= _LEAST_EFFECT) & (size > 1)
        effects = gaps * is_clear
    telling = largest(effects, 1)
    common = [code for code in largest(counts, _MOST_VALUES) if code not in telling]
    codes = sorted([*telling, *common][:_MOST_VALUES], key=lambda code: (-counts[code], code))
    shares = (
        Share(code, attribute.values[code], count, count / size, int(totals[code]) / everyone)
        for code, count in zip(codes, counts[codes].tolist(), strict=True)
    )
    return CategoryContrast(attribute.name, float(effects.max() / math.pi), size, tuple(shares))


def _fit(counts: Float64s | Int64s, among: int) -> Float64s:
    """The log-likelihood of each count under its own share."""
    both = np.stack([counts, among - counts])
    return np.asarray((both * np.log(np.where(both > 0, both / among, 1))).sum(axis=0))


def _of_numbers(attribute: Numbers, nodes: Int64s) -> NumberContrast:
    ordered, own = attribute.numbers[attribute.order], attribute.numbers[nodes]
    size, everyone = len(own), len(ordered)
    # Mann and Whitney's test. The ranks' own variance corrects for ties.
    excess, others = float(attribute.ranks[nodes].sum()) - size * (everyone + 1) / 2, everyone - size
    variance = size * others * float(attribute.ranks[attribute.order].var()) / max(everyone - 1, 1)
    effect = 2 * abs(excess) / (size * others) if excess**2 > _critical_z(1) ** 2 * variance > 0 else 0.0
    edges, median, is_higher = _bin_edges(ordered), float(np.median(ordered)), excess >= 0

    def distribution(values: Float64s) -> Distribution:
        counts = np.bincount(np.searchsorted(edges[1:-1], values, side="right"), minlength=len(edges) - 1)
        return Distribution(float(np.median(values)), tuple((counts / len(values)).tolist()))

    def beyond(values: Float64s) -> float:
        return float((values > median if is_higher else values < median).mean())

    return NumberContrast(
        name=attribute.name,
        effect=effect if effect >= _LEAST_EFFECT else 0.0,
        count=size,
        own=distribution(own),
        overall=distribution(ordered),
        span=(float(edges[0]), float(edges[-1])),
        is_higher=is_higher,
        beyond=(beyond(own), beyond(ordered)),
    )


def _bin_edges(ordered: Float64s) -> Float64s:
    trimmed = len(ordered) // 100
    low, high = ordered[trimmed], ordered[-1 - trimmed]
    if low == high:
        low, high = ordered[0], ordered[-1]
    most = min(max(math.isqrt(2 * len(ordered)), 4), _MOST_BINS)
    if high - low < 1e9 and (ordered == np.floor(ordered)).all():
        # Whole numbers would fall unevenly into bins of any other width.
        width = math.ceil((high - low + 1) / most)
        return np.asarray(low + width * np.arange(math.ceil((high - low + 1) / width) + 1))
    return np.linspace(low, high, most + 1)


def _critical_z(tests: int) -> float:
    return NormalDist().inv_cdf(1 - _BY_CHANCE / 2 / tests)
