from itertools import permutations

import numpy as np
import pytest
from scipy import stats

from guiapp.analysis.association import associate, rank_attributes
from guiapp.analysis.comparison import compare
from guiapp.graph.attributes import Categories, Numbers
from guiapp.runtime.work import finish


def categories(codes):
    return Categories("kind", np.array(codes, np.int32), tuple(map(str, range(max(codes) + 1))))


def numbers(values):
    return Numbers("size", np.array(values, float))


def found(attribute, membership):
    return finish(associate(attribute, np.array(membership)))


def test_numbers_follow_kruskal_and_wallis_with_ties_and_gaps():
    random = np.random.default_rng(0)
    membership = 3 * random.integers(4, size=120)
    values = np.round(random.normal(membership / 12, 2))
    values[::7] = np.nan
    theirs = stats.kruskal(*(values[membership == each] for each in (0, 3, 6, 9)), nan_policy="omit")
    ours = found(numbers(values), membership)
    assert ours.effect == pytest.approx(theirs.statistic / (np.isfinite(values).sum() - 1))
    assert ours.p_value == pytest.approx(theirs.pvalue)


def test_a_full_table_follows_pearson_and_leaves_out_gaps():
    random = np.random.default_rng(1)
    membership, codes = random.integers(3, size=300), random.integers(-1, 4, size=300)
    ours, kept = found(categories(codes), membership), codes >= 0
    table = stats.contingency.crosstab(membership[kept], codes[kept]).count
    assert ours.effect == pytest.approx(compare(membership[kept], codes[kept]).ami)
    assert ours.p_value == pytest.approx(stats.chi2_contingency(table).pvalue)


@pytest.mark.parametrize("make", [categories, numbers])
def test_a_sparse_table_gets_the_chance_among_all_orders(make):
    membership, values = np.array([0, 0, 0, 1, 1, 2, 2]), [0, 0, 1, 1, 1, 2, 2]

    def effect(order):
        if make is categories:
            return compare(membership, np.array(order)).ami
        return stats.kruskal(*(np.array(order)[membership == each] for each in range(3))).statistic

    exact = np.mean([effect(each) >= effect(values) - 1e-9 for each in set(permutations(values))])
    assert found(make(values), membership).p_value == pytest.approx(exact, rel=0.2)


@pytest.mark.parametrize("make", [categories, numbers])
def test_unrelated_values_are_seldom_significant_in_a_sparse_table(make):
    """The chi-square approximation would give one in six of these a p-value near 0."""
    random = np.random.default_rng(2)
    membership = np.repeat(np.arange(9), [40, 1, 1, 1, 1, 1, 1, 1, 1])
    values = np.repeat([0, 1], [47, 1])
    p_values = np.array([found(make(random.permutation(values)), membership).p_value for _ in range(60)])
    assert p_values.min() > 0.1


def test_the_numbering_of_communities_changes_nothing():
    random = np.random.default_rng(3)
    membership, attribute = random.integers(12, size=50), categories(random.integers(5, size=50))
    assert found(attribute, membership).p_value == found(attribute, 20 - membership).p_value


def test_the_best_comes_first_and_no_p_value_is_zero():
    membership = np.arange(20_000) % 4
    attributes = [categories([0] * 20_000), numbers([np.nan] * 20_000), categories(membership)]
    ranked = finish(rank_attributes(attributes, membership))
    assert [(each.effect, each.p_value) for each in ranked] == [(1, 1e-300), (0, 1), (0, 1)]
