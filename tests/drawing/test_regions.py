from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from PySide6.QtCore import QPointF

from guiapp.drawing import density
from guiapp.drawing.borders import trace_borders
from guiapp.drawing.regions import find_regions
from tests.drawing.pictures import scene_for

NO_BRIDGES = np.empty((0, 2), int)


def clouds(count, across=3, spread=1.0):
    membership = (np.arange(count) % across**2).astype(np.int32)
    centres = 5.0 * np.column_stack(np.divmod(np.arange(across**2), across))
    return centres, centres[membership] + np.random.default_rng(0).normal(0, spread, (count, 2)), membership


@pytest.mark.parametrize("count", [270, 9000])
def test_each_cloud_has_its_own_region_and_no_two_overlap(count):
    centres, positions, membership = clouds(count)
    regions = find_regions(positions, membership, NO_BRIDGES, 0.6)
    assert [regions.at(QPointF(*centre)) for centre in centres] == list(range(9))
    assert regions.at(QPointF(-30, 0)) is None
    for point in np.random.default_rng(1).uniform(-3, 13, (1500, 2)):
        assert sum(path.contains(QPointF(*point)) for path in regions.paths.values()) <= 1


def test_every_member_of_the_karate_club_lies_in_their_region():
    scene = scene_for(nx.karate_club_graph())
    found = [scene.regions.at(QPointF(*place)) for place in scene.positions]
    assert found == scene.partition.membership.tolist()


def test_thoroughly_mixed_communities_get_no_regions():
    _, positions, membership = clouds(9000, spread=100.0)
    assert find_regions(positions, membership, NO_BRIDGES, 15.0).outlines == {}


def test_the_compiled_densities_are_the_sums_of_gaussians(monkeypatch):
    random = np.random.default_rng(0)
    points, groups = (
        random.integers(13, 47, (90, 2)).astype(float),
        random.integers(3, size=90, dtype=np.int32),
    )
    offsets = np.stack(np.mgrid[:60, :60], axis=-1)[:, :, None] - points
    bells = np.exp(-np.square(offsets / density.CELLS_PER_REACH).sum(axis=-1) / 2)
    true = np.stack([bells[..., groups == each].sum(axis=-1) for each in range(3)])
    for most in (0, 1000):
        monkeypatch.setattr(density, "MOST_EXACT_POINTS", most)
        owners, best, second = density.find_densest(points, groups, np.arange(3), (60, 60))
        assert np.allclose([second, best], np.sort(true, axis=0)[1:], atol=0.005)
        assert (owners == true.argmax(axis=0))[best > second + 0.01].all()


def test_outlines_are_kept_for_a_new_selection_but_not_for_new_places():
    scene = scene_for(nx.karate_club_graph())
    assert replace(scene, selected=np.array([1])).regions is scene.regions
    assert replace(scene, dragged=np.array([1])).regions is not scene.regions
    moved = replace(scene, positions=scene.positions + 1000)
    assert moved.regions.at(QPointF(*moved.positions[0])) == scene.partition.membership[0]


def test_borders_cross_between_all_unlike_neighbours_in_closed_loops():
    owners = np.pad(np.random.default_rng(0).integers(-1, 3, (30, 20), np.int32), 1, constant_values=-1)
    inside, outside, starts = trace_borders(owners)
    flat, width = owners.ravel(), owners.shape[1]
    assert sorted(zip(inside, outside, strict=True)) == [
        (cell, cell + step)
        for cell in np.flatnonzero(flat >= 0)
        for step in (-width, -1, 1, width)
        if flat[cell] != flat[cell + step]
    ]
    middles = np.add(np.divmod(inside, width), np.divmod(outside, width)).T / 2
    for loop, cells in zip(np.split(middles, starts[1:]), np.split(inside, starts[1:]), strict=True):
        assert len(set(flat[cells])) == 1
        assert set(np.abs(loop - np.roll(loop, 1, axis=0)).sum(axis=1)) == {1}


def test_the_grid_of_owners_agrees_with_the_outlines():
    _, positions, membership = clouds(9000)
    regions = find_regions(positions, membership, NO_BRIDGES, 0.6)
    xs, ys = np.linspace(-9, 19, 40), np.linspace(18, -8, 30)
    found = [[regions.at(QPointF(x, y)) for y in ys] for x in xs]
    assert np.mean(regions.owners_at(xs, ys) == np.nan_to_num(np.array(found, float), nan=-1)) > 0.97
