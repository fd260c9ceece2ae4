import numpy as np
import pytest

from guiapp.layout.overlaps import push_apart
from tests.layout.measures import distances


def test_clearances_match_a_check_of_every_pair():
    random = np.random.default_rng(0)
    positions, radii = random.uniform(0, 100, (600, 2)), 0.3 + random.pareto(2, 600)
    expected = np.minimum((distances(positions) / (radii + radii[:, None])).min(axis=1), 1)
    assert push_apart(positions, radii, 0.0) == pytest.approx(expected)


def test_discs_at_one_point_come_apart():
    positions = np.zeros((60, 2))
    for _ in range(100):
        push_apart(positions, np.full(60, 1.1))
    assert distances(positions).min() > 2
