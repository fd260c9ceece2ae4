"""Two-mode and signed graphs, as vectors and as pixels."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from PySide6.QtCore import QPointF

import guiapp
from guiapp.drawing.edges import arrowheads
from guiapp.drawing.key import Key
from guiapp.drawing.marks import Marks
from guiapp.drawing.shapes import BOTH_SIDES, NodeShapes
from guiapp.drawing.theme import LIGHT
from guiapp.graph.graph import Graph
from guiapp.graph.quotient import QuotientGraph
from guiapp.graph.scoring import Scoring
from guiapp.pictures.collapsed_view import between, collapse
from guiapp.pictures.figures import scene_of
from guiapp.pictures.subgraph_view import subgraph_view_of
from guiapp.runtime.work import finish
from tests.drawing.pictures import fitted, ink_near, painted, placed_scene, scene_for, snapshot_for

BOTH_WAYS = pytest.mark.parametrize("rasterised", [False, True])


def pair_of_kinds(kind=nx.Graph, form=1.0):
    source = kind([(0, 1)])
    nx.set_node_attributes(source, {0: "person", 1: "team"}, "mode")
    graph = Graph.from_networkx(source)
    scene = placed_scene(graph, [[0, 0], [1, 1]], [0, 0], node_scale=2, edge_scale=0.25)
    shapes = NodeShapes.of(graph, Scoring())
    return replace(scene, shapes=replace(shapes, forms=shapes.forms * form))


def ink_along(pixels, start, end, aside=0):
    points = np.linspace(start, end, int(np.hypot(*(end - start))))[60:-60]
    return np.array([ink_near(pixels, x, y + aside, 0) > 25 for x, y in points])


def dash_count(inked):
    return int((np.diff(inked.astype(int)) == 1).sum())


def collapsed(scene, labels):
    groups = QuotientGraph.of(scene.partition.network, np.array(labels), scene.sizes.ranking)
    return finish(collapse(groups, scene.positions, scene.sizes))


@BOTH_WAYS
@pytest.mark.parametrize("form", [BOTH_SIDES, 1.0])
def test_shapes_have_equal_areas_and_are_hit_where_they_are_painted(rasterised, form):
    scene = pair_of_kinds(form=form)
    view = fitted(scene, 900, 900).zoomed(0.8, QPointF(450, 450))
    marks, inked = Marks(scene, view), painted(scene, view, rasterised=rasterised)[..., 0] < 90
    radius = float(marks.radii[0])
    for node, (x, y) in enumerate(marks.points.astype(int).tolist()):
        assert inked[y - 70 : y + 70, x - 70 : x + 70].sum() == pytest.approx(np.pi * radius**2, rel=0.04)
        for across, down in np.array([[0.82, 0.82], [0.74, 0.74], [0.96, 0], [0, -0.8]]) * radius:
            hit = scene.node_at(view, QPointF(x + across, y + down), slack=0)
            assert (hit == node) == inked[round(y + down), round(x + across)]
    assert inked[round(y + 0.74 * radius), round(x + 0.74 * radius)]


def test_an_arrow_ends_at_the_corner_of_a_square():
    scene = pair_of_kinds(nx.DiGraph)
    marks = Marks(scene, fitted(scene))
    tip = arrowheads(marks)[0][0, 0]
    assert np.abs(tip - marks.points[1]) == pytest.approx(marks.radii[1] * np.sqrt(np.pi) / 2, abs=1)


def test_shapes_follow_the_switch_into_parts_and_groups():
    snapshot = snapshot_for(nx.davis_southern_women_graph())
    state, scene = snapshot.state, finish(scene_of(snapshot, LIGHT))
    events = np.flatnonzero(state.graph.sides)
    assert np.array_equal(np.flatnonzero(scene.shapes.forms), events)
    part = finish(subgraph_view_of(state, events[:3], scene.positions, scene.sizes, alone=False))
    assert part.scene(scene).shapes.forms.tolist() == [1, 1, 1]

    labels = state.graph.sides.astype(int)
    labels[[events[0], np.argmin(state.graph.sides)]] = 2
    view = collapsed(scene, labels)
    assert view.scene(scene).shapes.forms.tolist() == [0, 1, BOTH_SIDES]
    assert between(scene, None, view, 1.0).forms(view.groups.leaders) == pytest.approx([0, 1, BOTH_SIDES])
    assert [(each.text, each.size) for each in Key(scene, 600).entries] == [
        ("bipartite 0", 18),
        ("bipartite 1", 14),
    ]
    assert len(Key(view.scene(scene), 600).entries) == 3

    off = replace(snapshot, state=replace(state, scoring=Scoring(two_mode=False)))
    assert Key(finish(scene_of(off, LIGHT)), 600).height == 0


@BOTH_WAYS
@pytest.mark.parametrize("zoom", [1, 3000])
def test_only_negative_edges_are_dashed(rasterised, zoom):
    graph = Graph.from_edges([(0, 1), (2, 3)], [-1, 1])
    scene = placed_scene(graph, [[0, 0], [3, 0], [0, 1], [3, 1]], [0, 0, 0, 0])
    dashes = []
    for first in (0, 2):
        view = replace(fitted(scene), y=scene.positions[first, 1]).zoomed(zoom, QPointF(300, 200))
        pixels = painted(scene, view, rasterised=rasterised)
        inked = ink_along(pixels, np.array([60, 200]), np.array([540, 200]))
        dashes.append((dash_count(inked), inked.mean()))
    assert dashes[0] == (pytest.approx(37, abs=2), pytest.approx(0.65, abs=0.1))
    assert dashes[1] == (0, 1)


def test_curves_are_dashed_alike_as_vectors_and_as_pixels():
    scene = placed_scene(
        Graph.from_edges([(0, 1)], [-1]), [[0, 0], [3, 1]], [0, 0], curved=True, edge_scale=3
    )
    first, second = (
        painted(scene, fitted(scene), rasterised=each).min(axis=2) < 200 for each in (False, True)
    )
    assert (first & second).sum() > 0.8 * (first | second).sum()


@BOTH_WAYS
def test_friends_and_enemies_between_groups_do_not_cancel(rasterised):
    graph = Graph.from_edges([(0, 2), (1, 3), (0, 1), (0, 0)], [4, -4, 2, -2])
    nodes = placed_scene(graph, [[0, 0], [0, 1], [9, 0], [9, 1]], [0, 0, 1, 1])
    scene = collapsed(nodes, [0, 0, 1, 1]).scene(nodes)
    assert (scene.signs.positive.tolist(), scene.signs.negative.tolist()) == ([2, 4], [2, 4])
    view = fitted(scene)
    pixels, points = painted(scene, view, rasterised=rasterised), Marks(scene, view).points
    inner = points + np.array([[50, 0], [-50, 0]])
    assert ink_along(pixels, *inner, aside=-2).all()
    assert dash_count(ink_along(pixels, *inner, aside=2)) > 10


def test_opposite_arcs_of_opposite_signs_are_both_drawn():
    graph = Graph.from_edges([(0, 1), (1, 0), (1, 2)], [3, -3, 1], directed=True)
    scene = placed_scene(graph, [[0, 0], [1, 0], [2, 1]], [0, 0, 0])
    solid, dashed = Marks(scene, fitted(scene)).strokes
    assert (solid.edges.tolist(), dashed.edges.tolist()) == ([[0, 1], [1, 2]], [[0, 1]])
    assert solid.shifts.tolist() == [-dashed.shifts[0], 0]


def test_widths_and_strengths_go_by_the_size_of_a_weight():
    pairs = [(0, 1), (2, 3), (4, 5), (6, 7)]
    signed, plain = (
        scene_for(Graph.from_edges(pairs, weights), size_by="strength")
        for weights in ([-9, 1, -2, 9], [9, 1, 2, 9])
    )
    assert np.array_equal(Marks(signed, fitted(signed)).widths, Marks(plain, fitted(plain)).widths)
    assert np.array_equal(signed.sizes.relative, plain.sizes.relative)


def test_an_svg_has_squares_dashes_and_their_key(tmp_path):
    source = nx.Graph(nx.complete_bipartite_graph(3, 2).edges)
    nx.set_edge_attributes(source, {edge: -1 if 0 in edge else 1 for edge in source.edges}, "weight")
    nx.set_node_attributes(source, {node: "<film>" if node > 2 else "actor" for node in source}, "mode")
    guiapp.export_image(source, tmp_path / "figure.svg")
    picture, _, legend = (tmp_path / "figure.svg").read_text().partition('id="legend"')
    assert "stroke-dasharray" in picture
    assert all(text in legend for text in ("actor", "(3)", "&lt;film&gt;", "(2)", "negative edge"))
