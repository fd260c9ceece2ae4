"""Both ways of painting: QPainter's shapes, and the rasteriser."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from PySide6.QtCore import QPointF

from guiapp.drawing import dense
from guiapp.drawing.appearance import Appearance
from guiapp.drawing.edges import arrowheads
from guiapp.drawing.marks import Marks
from guiapp.drawing.viewport import Viewport
from guiapp.graph.graph import Graph
from guiapp.runtime.errors import CoterieError
from tests.drawing.pictures import fitted, ink_near, painted, placed_scene, scene_for

both_ways = pytest.mark.parametrize("rasterised", [False, True])
VIEW = Viewport(400, 400, scale=150)
SQUARE = [(-1, 1), (1, 1), (-1, -1), (1, -1)]


@pytest.mark.parametrize("curved", [False, True])
def test_the_rasteriser_agrees_with_qpainter(curved):
    scene = scene_for(nx.les_miserables_graph(), curved=curved, regions=False, labels=False)
    shapes, raster = (painted(scene, fitted(scene), rasterised=each) for each in (False, True))
    assert np.corrcoef(shapes.ravel(), raster.ravel())[0, 1] > 0.97


def test_bands_and_the_interpreter_change_no_pixel(monkeypatch, interpret):
    scene = scene_for(nx.karate_club_graph(), curved=True)
    view = fitted(scene, 90, 60)
    whole = painted(scene, view, rasterised=True)
    monkeypatch.setattr(dense, "PIXELS_PER_BAND", 600)
    banded = painted(scene, view, rasterised=True)
    assert np.abs(banded - whole).max() <= 3
    interpret()
    assert np.array_equal(painted(scene, view, rasterised=True), banded)


@both_ways
def test_a_curve_bows_out_from_the_straight_line(rasterised):
    scene = placed_scene(Graph.from_edges([(0, 1)]), [(-1, 0), (1, 0)], [0, 0], curved=True)
    pixels = painted(scene, VIEW, rasterised=rasterised)
    assert ink_near(pixels, 200, 200) == 0
    assert ink_near(pixels, 200, 200 - 300 * scene.bend / 2) > 40


@both_ways
@pytest.mark.parametrize("by_weight", [False, True])
def test_a_heavy_edge_is_wider_only_if_widths_go_by_weight(rasterised, by_weight):
    graph = Graph.from_edges([(0, 1), (2, 3)], [1, 9])
    pixels = painted(
        placed_scene(graph, SQUARE, [0] * 4, widths_by_weight=by_weight), VIEW, rasterised=rasterised
    )
    light, heavy = (255 - pixels[:200, 200]).sum(), (255 - pixels[200:, 200]).sum()
    assert heavy > 1.5 * light if by_weight else heavy == pytest.approx(light, rel=0.02)


@both_ways
@pytest.mark.parametrize("curved", [False, True])
def test_arrows_point_at_their_targets(rasterised, curved):
    graph = Graph.from_edges([(1, 0), (2, 3), (3, 2)], directed=True)
    scene = placed_scene(graph, SQUARE, [0] * 4, curved=curved)
    marks = Marks(scene, VIEW)
    triangles, _ = arrowheads(marks)
    gaps = np.linalg.norm(triangles[:, :1] - marks.points, axis=2) - marks.radii
    assert sorted(gaps.argmin(axis=1)) == [0, 2, 3]
    assert np.abs(gaps.min(axis=1)).max() < 1.5
    without = scene.styled(replace(scene.appearance, arrows=False))
    change = painted(without, VIEW, rasterised=rasterised) - painted(scene, VIEW, rasterised=rasterised)
    assert change[:200, :200].sum() > 1000
    assert change[:200, 200:].sum() == 0


def test_an_undirected_edge_has_no_arrow():
    scene = placed_scene(Graph.from_networkx(nx.path_graph(4)), SQUARE, [0] * 4, arrows=True)
    assert len(arrowheads(Marks(scene, VIEW))[0]) == 0


@both_ways
def test_a_deep_zoom_still_shows_a_long_edge(rasterised):
    scene = placed_scene(Graph.from_edges([(0, 3), (1, 2)]), SQUARE, [0] * 4)
    pixels = painted(scene, replace(VIEW, scale=750_000), rasterised=rasterised)
    assert ink_near(pixels, 100, 100) > 40
    assert ink_near(pixels, 200, 100) == 0


@both_ways
def test_nodes_at_one_point_show_as_one_disc(rasterised):
    scene = placed_scene(Graph.from_edges([(0, 1), (1, 2)]), np.zeros((3, 2)), [0, 1, 0])
    colour = painted(scene, fitted(scene), rasterised=rasterised)[200, 300]
    assert colour @ [1 << 16, 1 << 8, 1] == scene.styles.colour(1)


def test_sizes_follow_the_chosen_measure_and_so_do_clicks():
    source = nx.star_graph(3)
    source.add_edge(1, 2, weight=50)
    nx.set_edge_attributes(source, {(0, each): 1 for each in (1, 2, 3)}, "weight")
    nx.set_node_attributes(source, {0: -2.0, 1: float("inf"), 3: 7.0}, "age")
    nx.set_node_attributes(source, "text", "word")
    graph = Graph.from_networkx(source)

    def radii(**appearance):
        return placed_scene(graph, SQUARE, [0] * 4, **appearance).sizes.radii(VIEW)

    assert radii().argmax() == 0
    assert radii(size_by="strength").argmax() == 1
    assert np.ptp(radii(size_by="uniform")) == 0
    by_age = radii(size_by="attribute", size_column="age")
    assert by_age[3] > by_age[0] == by_age[1] == by_age[2]
    for column in ("word", "absent"):
        assert np.array_equal(radii(size_by="attribute", size_column=column), radii())
    assert radii(node_scale=2) == pytest.approx(2 * radii())
    scene = placed_scene(graph, SQUARE, [0] * 4, size_by="attribute", size_column="age", node_scale=2)
    assert scene.node_at(VIEW, QPointF(350 - 2 * by_age[3] + 1, 350)) == 3
    assert scene.node_at(VIEW, QPointF(50 + 2 * by_age[3] - 1, 50)) is None


@pytest.mark.parametrize(
    "fields",
    [
        {"palette": "x"},
        {"size_by": "x"},
        {"node_scale": float("nan")},
        {"edge_scale": 0},
        {"label_count": -1},
    ],
)
def test_an_impossible_appearance_is_refused(fields):
    with pytest.raises(CoterieError):
        Appearance(**fields)


def test_more_edges_than_a_batch_holds_give_the_same_picture_as_in_thin_bands(monkeypatch):
    random = np.random.default_rng(0)
    pairs, places = random.integers(3000, size=(150_000, 2)), random.normal(size=(3000, 2))
    scene = placed_scene(Graph.from_edges(pairs), places, [0] * 3000, curved=False)
    view = fitted(scene)
    monkeypatch.setattr(dense, "core_count", lambda: 1)
    in_batches = painted(scene, view, rasterised=True)
    monkeypatch.setattr(dense, "PIXELS_PER_BAND", 1)
    assert np.abs(painted(scene, view, rasterised=True) - in_batches).max() <= 3


def test_arrowheads_are_smaller_where_many_arrive():
    turns = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    graph = Graph.from_edges([(0, 1), *((each, 0) for each in range(2, 61))], directed=True)
    places = [(0, 0), *zip(np.cos(turns), np.sin(turns), strict=True)]
    marks = Marks(placed_scene(graph, places, [0] * 61, size_by="uniform"), VIEW)
    triangles, _ = arrowheads(marks)
    lengths = np.sort(np.linalg.norm(triangles[:, 0] - triangles[:, 1:].mean(axis=1), axis=1))
    assert len(lengths) == 60
    assert lengths[-2] < 0.5 * lengths[-1]
