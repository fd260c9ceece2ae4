"""Colours, shapes and sizes that stand for attributes and measures, and the key to them."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from PySide6.QtCore import QPointF

import guiapp
from guiapp.analysis import node_measures
from guiapp.drawing.appearance import Appearance
from guiapp.drawing.colour_lists import colour_list
from guiapp.drawing.edges import arrowheads
from guiapp.drawing.encodings import CATEGORY_COLOURS, Encodings, Shaping
from guiapp.drawing.figure import Figure, FigureOptions
from guiapp.drawing.key_entries import KeyEntry, RampEntry
from guiapp.drawing.marks import Marks
from guiapp.drawing.palette import PALETTES, oklab, palette
from guiapp.drawing.paper import Paper
from guiapp.drawing.ramp import DIVERGING, SEQUENTIAL, Ramp
from guiapp.drawing.shapes import SHAPES
from guiapp.drawing.theme import LIGHT
from guiapp.graph.graph import Graph
from guiapp.model.operations.encode import encoded_by
from guiapp.model.operations.turn import turned
from guiapp.pictures.figures import subject_of
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish
from tests.drawing.pictures import fitted, painted, placed_scene, snapshot_for

# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
VISIONS = {
    "usual": np.eye(3),
    "protanopia": [
        [0.152286, 1.052583, -0.204868],
        [0.114503, 0.786281, 0.099216],
        [-0.003882, -0.048116, 1.051998],
    ],
    "deuteranopia": [
        [0.367322, 0.860646, -0.227968],
        [0.280085, 0.672501, 0.047413],
        [-0.01182, 0.04294, 0.968881],
    ],
}


def as_seen(colours, vision):
    bits = np.array([16, 8, 0])
    channels = (np.array(colours, np.int64)[:, None] >> bits & 255) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    seen = np.clip(linear @ np.transpose(VISIONS[vision]), 0, 1)
    channels = np.where(seen <= 0.0031308, 12.92 * seen, 1.055 * seen ** (1 / 2.4) - 0.055)
    return oklab((np.rint(255 * channels).astype(np.int64) << bits).sum(axis=1))


def club():
    graph = nx.karate_club_graph()
    nx.set_node_attributes(graph, {each: 1950.5 + each for each in range(30)}, "born")
    towns = ["Ayr"] * 9 + ["Bath"] * 4 + [f"T{each // 2}" for each in range(18)]
    nx.set_node_attributes(graph, dict(enumerate(towns)), "town")
    return graph


def figure_of(source=None, width="183mm", height=None, names=(), **cues):
    snapshot = snapshot_for(source or club())
    state = snapshot.state
    for cue, name in cues.items():
        state = encoded_by(state, cue, name)
    for community, name in enumerate(names):
        state = state.with_styles(state.styles.renamed(community, name))
    subject = finish(subject_of(replace(snapshot, state=state), LIGHT))
    return Figure(subject, Paper.of(width, height=height), FigureOptions())


def marked(figure, mark):
    return [each for each in figure.key.entries if isinstance(each, KeyEntry) and each.mark == mark]


@pytest.mark.parametrize("vision", VISIONS)
@pytest.mark.parametrize("name", [*PALETTES, "categories"])
def test_the_first_six_colours_stay_apart_for_colour_blind_readers(name, vision):
    places = as_seen((CATEGORY_COLOURS if name == "categories" else palette(name))[:6], vision)
    # About 0.02 is just noticeable.
    assert np.linalg.norm(places[:, None] - places, axis=2)[np.triu_indices(6, 1)].min() > 0.07


def test_the_simulation_does_confuse_red_with_green():
    assert np.linalg.norm(np.subtract(*as_seen([0xD62728, 0x2CA02C], "deuteranopia"))) < 0.07


def test_every_node_has_the_colour_that_the_key_gives_for_its_value():
    figure = figure_of(colour="town")
    entries, scene = marked(figure, "node"), figure.scene
    assert [(each.text, each.size) for each in entries[-2:]] == [("other: 3 values", 6), ("no value", 3)]
    colours = {each.text: each.colour for each in entries}
    assert len(set(colours.values())) == len(entries) == 10
    for node, town in enumerate(scene.graph.node_attributes["town"].to_pylist()):
        assert scene.colours[node] == colours.get(town or "no value", colours["other: 3 values"])
    assert {each.mark for each in figure.legend.entries} == {"region"}
    assert [each.colour for each in figure.legend.entries] == palette()[:4].tolist()
    assert not Marks(scene, figure.viewport).edge_colours(scene.graph.edges)[1].any()


def test_numbers_get_darker_as_they_rise_and_the_ramp_says_where():
    figure = figure_of(colour="born")
    scene, (ramp,) = figure.scene, [each for each in figure.key.entries if isinstance(each, RampEntry)]
    nodes = [scene.graph.index_of(str(each)) for each in range(30)]
    assert (np.diff(oklab(scene.colours[nodes].astype(np.int64))[:, 0]) < 0).all()
    for place, text in ramp.ticks:
        assert place == pytest.approx((float(text) - 1950.5) / 29)
    assert (ramp.colours[0], ramp.colours[-1]) == (scene.colours[nodes[0]], scene.colours[nodes[-1]])
    assert [(each.text, each.size) for each in marked(figure, "node")] == [("no value", 4)]


def test_a_ramp_spreads_skewed_numbers_and_parts_at_zero():
    skewed = np.random.default_rng(0).pareto(1, 2000)
    ramp = Ramp.of(skewed)
    assert np.ptp(np.quantile(ramp.places(skewed), [0.1, 0.9])) > 0.25
    assert all(ramp.low <= each <= ramp.high for each in ramp.ticks)
    signed = Ramp.of(np.array([-1.0, 0.5, 1, 3]))
    colours = signed.colours(DIVERGING)[np.rint(254 * signed.places(np.array([0, 3]))).astype(int)]
    assert np.abs(oklab(colours.astype(np.int64)) - oklab(np.array(DIVERGING[2::2]))).max() < 0.01
    for numbers in ([5.0, 5.0], [-1e308, 1e308], [0, 0, 0, 1e-300], [-9.0, -1.0]):
        ramp = Ramp.of(np.array(numbers))
        places = ramp.places(np.array([*numbers, *ramp.ticks]))
        assert ((places >= 0) & (places <= 1)).all()
        assert len(ramp.colours(SEQUENTIAL)) == 255


@pytest.mark.parametrize("measure", ["degree", "pagerank", "born"])
def test_the_key_shows_sizes_as_they_are_drawn(measure):
    source = nx.les_miserables_graph()
    nx.set_node_attributes(source, {name: len(name) ** 2 for name in source}, "born")
    values = {
        "degree": dict(source.degree),
        "pagerank": nx.pagerank(source, tol=1e-12),
        "born": source.nodes("born"),
    }
    figure = figure_of(source, size=measure)
    radii, entries = figure.scene.sizes.radii(figure.viewport), marked(figure, "size")
    assert len(entries) >= 3
    assert entries[-1].radius == radii.max()
    for entry in entries:
        name = figure.scene.graph.names[np.abs(radii - entry.radius).argmin()]
        assert float(entry.text) == pytest.approx(values[measure][name], rel=0.01)


def test_a_sampled_betweenness_is_called_an_estimate(monkeypatch):
    sampled = replace(node_measures.NODE_MEASURES["betweenness"], sample_size=lambda network: 10)
    monkeypatch.setitem(node_measures.NODE_MEASURES, "betweenness", sampled)
    headings = marked(
        figure_of(nx.les_miserables_graph(), colour="betweenness", size="betweenness"), "heading"
    )
    assert ["Betweenness (estimate)" in each.text for each in headings] == [True, True]


@pytest.mark.parametrize("rasterised", [False, True])
@pytest.mark.parametrize("code", [2, 3, 4, 5, -2, -1])
def test_polygons_have_a_discs_area_and_are_hit_where_they_are_painted(rasterised, code):
    graph = Graph.from_networkx(nx.DiGraph([(0, 1)]))
    scene = placed_scene(graph, [[0, 0], [1, 1]], [0, 0], node_scale=2, edge_scale=0.25)
    scene = scene.styled(scene.appearance, Encodings(shaping=Shaping("kind", (), np.array([code, code]))))
    view = fitted(scene, 900, 900).zoomed(0.7, QPointF(450, 450))
    marks, inked = Marks(scene, view), painted(scene, view, rasterised=rasterised)[..., 0] < 90
    (x, y), radius = marks.points[0].astype(int).tolist(), float(marks.radii[0])
    assert inked[y - 70 : y + 70, x - 70 : x + 70].sum() == pytest.approx(np.pi * radius**2, rel=0.06)
    spots = np.random.default_rng(0).integers(-1.5 * radius, 1.5 * radius, (200, 2)) + np.array([x, y])
    hits = [scene.node_at(view, QPointF(x + 0.5, y + 0.5), slack=0) == 0 for x, y in spots.tolist()]
    assert np.mean(hits == inked[spots[:, 1], spots[:, 0]]) > 0.96
    tip = QPointF(*arrowheads(Marks(replace(scene, appearance=Appearance(arrows=True)), view))[0][0, 0])
    assert (scene.node_at(view, tip, slack=0), scene.node_at(view, tip, slack=1)) == (None, 1)


def test_communities_have_the_shapes_that_the_legend_shows():
    figure = figure_of(shape="community")
    shapes = figure.scene.forms(np.arange(34))
    assert np.array_equal(shapes, figure.scene.partition.membership)
    assert [each.form for each in figure.legend.entries] == list(SHAPES[:4])


@pytest.mark.parametrize("height", [None, "120mm"])
def test_a_legend_cuts_no_name_and_stays_on_the_paper(height, tmp_path):
    name = "The Society for " + "very " * 20 + "long" * 30
    figure = figure_of(width="89mm", height=height, names=[name], colour="town", shape="club")
    assert "".join(figure.legend.entries[0]._lines).replace(" ", "").startswith(name.replace(" ", ""))
    assert all(each.extent.width() <= figure.picture.width() for each in figure.legend.entries)
    assert figure.picture.bottom() + figure.legend.height + figure.key.height < figure.height


def test_a_palette_may_be_a_list(tmp_path):
    assert colour_list("teal, E69F00 #f00 rgb(1, 2, 3)") == "#008080,#e69f00,#ff0000,#010203"
    assert colour_list(np.array([[0, 0.5, 1, 1]])) == "#0080ff"
    guiapp.export_image(club(), tmp_path / "a.svg", palette=["#123456", "tomato"])
    text = (tmp_path / "a.svg").read_text()
    assert text.index('fill="#123456"') < text.index('fill="#ff6347"')
    assert len(set(palette("#123456,#ff6347").tolist())) == 128
    guiapp.export_image(
        club(), tmp_path / "a.svg", color_by="club", node_palette=["#123456", "red"], edge_opacity=0
    )
    assert 'fill="#123456"' in (tmp_path / "a.svg").read_text().partition('id="legend"')[2]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"palette": ["red", "blurple"]}, "'blurple' is not a colour"),
        ({"palette": [(255, 0, 0)]}, "from 0 to 1"),
        ({"palette": []}, "from 1 to 128"),
        ({"palette": 3}, "a list of colours"),
        ({"palette": "viridis"}, "no palette 'viridis'"),
        ({"colour_by": "height"}, "club, born, town"),
        ({"size_by": "town"}, "no numeric attribute"),
        ({"size_by": "in-degree"}, "direction"),
        ({"edge_opacity": -1}, "opacity"),
        ({"turn": float("nan")}, "degrees"),
        ({"flip": "over"}, "horizontal"),
    ],
)
def test_what_cannot_be_drawn_is_explained(settings, words, tmp_path):
    with pytest.raises(CoterieError, match=words):
        guiapp.export_image(club(), tmp_path / "a.png", **settings)
    assert not list(tmp_path.iterdir())


def test_two_modes_keep_their_shapes(tmp_path):
    source = nx.davis_southern_women_graph()
    assert set(figure_of(source, shape="community").scene.forms(np.arange(32))) == {0, 1}
    with pytest.raises(CoterieError, match="two modes"):
        guiapp.export_image(source, tmp_path / "a.png", shape_by="community")


def test_a_turn_is_clockwise_and_a_flip_follows_it():
    snapshot = replace(snapshot_for(nx.path_graph(3)), positions=np.array([[-1.0, 0], [0, 0], [1, 0]]))
    assert turned(snapshot, 90).positions.tolist() == [[0, 1], [0, 0], [0, -1]]
    assert turned(snapshot, 90, "vertical").positions.tolist() == [[0, -1], [0, 0], [0, 1]]
    assert turned(snapshot, 30).positions[2] == pytest.approx([0.75**0.5, -0.5])
