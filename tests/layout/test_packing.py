import itertools

import networkx as nx
import numpy as np
import pytest

from guiapp.layout.kinds import LayoutKind
from tests.layout.measures import distances
from tests.layout.networks import archipelago, network_of, settle


@pytest.mark.parametrize("kind", [kind for kind in LayoutKind if kind != LayoutKind.GROUPED])
def test_components_keep_to_boxes_of_their_own_at_one_scale(kind):
    source = archipelago()
    positions = settle(network_of(source), kind)
    components = [positions[list(nodes)] for nodes in nx.connected_components(source)]
    for one, other in itertools.combinations(components, 2):
        assert (one.max(axis=0) < other.min(axis=0)).any() or (other.max(axis=0) < one.min(axis=0)).any()
    spacings = [np.median(distances(points).min(axis=1)) for points in components if len(points) > 1]
    assert max(spacings) < 4 * min(spacings)


def test_isolated_nodes_form_a_grid():
    positions = settle(network_of(nx.empty_graph(160))).round(6)
    assert len(np.unique(positions[:, 0])) * len(np.unique(positions[:, 1])) < 180


def test_many_components_fill_a_landscape_page():
    positions = settle(network_of(nx.Graph(np.arange(20_000).reshape(-1, 2).tolist())))
    width, height = np.ptp(positions, axis=0)
    assert width / height == pytest.approx(1.6, rel=0.1)
    assert np.histogram2d(*positions.T, bins=8)[0].min() > 0
    assert len(np.unique(positions, axis=0)) == len(positions)
