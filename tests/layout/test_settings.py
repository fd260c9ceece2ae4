import networkx as nx
import numpy as np
import pytest

from guiapp.layout import community_discs
from guiapp.layout.anchors import Anchors
from guiapp.layout.engine import lay_out
from guiapp.layout.kinds import LayoutKind
from guiapp.layout.tuning import Tuning
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish
from tests.layout.networks import network_of, settle

every_kind = pytest.mark.parametrize("kind", LayoutKind)


def spread(positions):
    return np.sqrt(positions.var(axis=0).sum())


def tuned(network, **settings):
    positions = finish(lay_out(network, tuning=Tuning(**settings)))
    return (positions - positions.mean(axis=0)) / spread(positions)


@every_kind
def test_fixed_nodes_stay_put_in_every_frame_and_the_rest_gather_around(kind):
    network = network_of(nx.les_miserables_graph())
    before, fixed = 1000 + 40 * settle(network, seed=3), np.array([0, 11, 40])
    frames = []
    job = lay_out(network, kind, 0, np.arange(77, dtype=np.int32) // 7, anchors=Anchors(fixed, before))
    after = finish(job, lambda step: step.partial and frames.append(step.partial()))
    assert len(frames) > 10
    assert all(np.array_equal(frame[fixed], before[fixed]) for frame in [*frames, after])
    assert spread(after) == pytest.approx(spread(before), rel=0.35)
    assert np.linalg.norm(after.mean(axis=0) - before.mean(axis=0)) < 0.6 * spread(before)


def test_neighbours_follow_a_node_that_is_fixed_far_away():
    network = network_of(nx.ring_of_cliques(8, 5))
    before = settle(network)
    before[2] += 3 * (before[2] - before.mean(axis=0))
    after = finish(lay_out(network, anchors=Anchors(np.array([2]), before)))
    assert np.linalg.norm(after[3] - after[2]) < 0.8 * np.linalg.norm(before[3] - before[2])


@every_kind
@pytest.mark.parametrize("count", [1, 2, 30])
def test_nodes_may_all_be_fixed_at_one_point(kind, count):
    places, network = np.full((count, 2), 7.0), network_of(nx.path_graph(count))
    job = lay_out(network, kind, 0, np.zeros(count, np.int32), anchors=Anchors(np.arange(count), places))
    assert np.array_equal(finish(job), places)


def test_a_layout_around_a_single_place_does_not_shrink_to_it():
    places = np.tile([1.623321478450594, 1.4585708340893013], (3, 1))
    network = network_of(nx.Graph({0: [], 1: [2]}))
    assert spread(finish(lay_out(network, anchors=Anchors(np.array([0]), places)))) > 0.1


def test_ignoring_the_weights_gives_the_unweighted_layout():
    source = nx.convert_node_labels_to_integers(nx.les_miserables_graph())
    bare = nx.empty_graph(77)
    bare.add_edges_from(source.edges())
    assert np.array_equal(tuned(network_of(source), weighted=False), tuned(network_of(bare)))
    assert not np.allclose(tuned(network_of(source)), tuned(network_of(bare)))


def test_spacing_opens_clusters_and_gravity_closes_the_gaps_between_them():
    cliques = network_of(nx.ring_of_cliques(6, 10))
    tight, loose = (spread(tuned(cliques, spacing=each)[:10]) for each in (0.25, 4))
    assert loose > 1.15 * tight
    groups = network_of(nx.planted_partition_graph(5, 40, 0.3, 0.005, seed=0))
    weak, strong = (spread(tuned(groups, gravity=each)[:40]) for each in (0.25, 4))
    assert strong > 1.15 * weak


@pytest.mark.parametrize("settings", [{"gravity": 0}, {"spacing": float("inf")}, {"spacing": float("nan")}])
def test_impossible_settings_are_refused(settings):
    with pytest.raises(CoterieError, match="must be from"):
        Tuning(**settings)


def test_a_host_of_unlinked_communities_goes_in_rows_clear_of_the_others(monkeypatch):
    monkeypatch.setattr(community_discs, "MOST_UNLINKED_DISCS", 8)
    source = nx.disjoint_union_all([nx.ring_of_cliques(6, 7), nx.empty_graph(200)])
    membership = np.append(np.arange(42) // 7, 6 + np.arange(200)).astype(np.int32)
    positions = settle(network_of(source), LayoutKind.GROUPED, membership=membership)
    apart = np.linalg.norm(positions[:, None] - positions, axis=2)[membership[:, None] != membership]
    assert apart.min() > 1
    assert 1 < np.ptp(positions[:, 0]) / np.ptp(positions[:, 1]) < 2.5
