import numpy as np
import pytest

from guiapp.analysis.association import p_text
from guiapp.analysis.cross_table import QUANTILES, CrossTable
from guiapp.graph.attributes import Categories, Numbers


@pytest.mark.parametrize("most", [3, 100])
def test_cells_are_those_of_their_nodes(most):
    random = np.random.default_rng(1)
    membership, codes = random.integers(0, 9, 80) * 2, random.integers(-1, 5, 80).astype(np.int32)
    numbers = np.where((codes < 0) | (membership == 4), np.nan, random.normal(size=80))
    counts = CrossTable.of(Categories("kind", codes, tuple("abcde")), membership, most, most)
    spread = CrossTable.of(Numbers("age", numbers), membership, most, most)
    assert counts.cells[:-1].sum() == (codes >= 0).sum()
    assert len(counts.headings) == min(most, 5)
    for row, community in enumerate(counts.rows.groups):
        members = membership == community
        for column, code in enumerate(counts.columns.groups):
            nodes = np.flatnonzero(members & (codes == code))
            assert counts.cells[row, column] == len(nodes)
            assert counts.nodes(row, column).tolist() == nodes.tolist()
        values = numbers[members & ~np.isnan(numbers)]
        expected = np.quantile(values, list(QUANTILES.values())) if len(values) else np.nan
        np.testing.assert_allclose(spread.cells[row], expected)
    assert spread.cells[-1, 2] == pytest.approx(np.nanmedian(numbers))


def test_a_p_value_is_never_shown_as_zero():
    assert [p_text(each) for each in (0, 1e-9, 1e-4, 0.0312, 1)] == ["< 0.0001"] * 2 + [
        "0.00010",
        "0.031",
        "1.0",
    ]
