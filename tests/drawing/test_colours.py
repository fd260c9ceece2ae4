"""The grey tail, distant colours for neighbours, and contrast in both themes."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from PySide6.QtCore import QPointF

from guiapp.drawing.contrast import contrast, legible
from guiapp.drawing.figure import Figure, FigureOptions
from guiapp.drawing.long_tail import grey_tail
from guiapp.drawing.palette import PALETTES, TAIL_GREY, oklab, palette
from guiapp.drawing.paper import Paper
from guiapp.drawing.theme import DARK, LIGHT
from guiapp.graph.filters import Filters
from guiapp.model.operations.choose_labels import with_map_names, with_node_labels
from guiapp.model.operations.filter import filtered
from guiapp.model.operations.open import load
from guiapp.model.operations.save import store
from guiapp.pictures.figures import subject_of
from guiapp.runtime.work import finish
from tests.drawing.pictures import fitted, painted, scene_for, snapshot_for


def with_long_tail():
    return nx.disjoint_union_all([nx.ring_of_cliques(4, 30), *[nx.path_graph(4)] * 50])


@pytest.mark.parametrize(
    ("sizes", "grey"),
    [
        ([1] * 34, 0),
        ([16, 15, 14, 13, 12, 12, 11, 10, 9, 9, 8, 6], 0),
        ([20] * 40, 0),
        ([645, 512, 41] + [1] * 270, 270),
    ],
)
def test_only_a_long_tail_is_grey(sizes, grey):
    assert grey_tail(np.array(sizes)).sum() == grey


def test_a_name_or_a_close_figure_brings_a_community_out_of_the_tail():
    snapshot = snapshot_for(with_long_tail())
    community = int(snapshot.partition.membership[200])
    assert snapshot.styles.colour(community) == TAIL_GREY
    assert snapshot.styles.renamed(community, "Ours").colour(community) != TAIL_GREY
    assert not snapshot.state.styles_at(1).greys.any()
    subject = finish(subject_of(snapshot, LIGHT))
    view = fitted(subject.whole)
    close = view.zoomed(15, QPointF(*view.to_pixels(snapshot.positions[200])))
    figure = Figure(subject, Paper.of("180mm", 72), FigureOptions(view=close))
    assert figure.scene.colours[200] != TAIL_GREY
    assert figure.scene.colours[200] in {each.colour for each in figure.legend.entries}


def test_neighbours_are_less_alike_than_under_colours_taken_in_turn():
    def nearest(source):
        scene = scene_for(source)
        pairs = scene.partition.membership[scene.graph.edges]
        pairs = pairs[pairs[:, 0] != pairs[:, 1]]
        tables = (
            each.colour_table(pairs.max() + 1)
            for each in (scene.styles, replace(scene.styles, palette_order=()))
        )
        return [np.linalg.norm(np.diff(oklab(table)[pairs], axis=1), axis=2).min() for table in tables]

    rings = (nx.ring_of_cliques(18, 8) for _ in range(4))
    random = np.random.default_rng(0)
    chosen, in_turn = np.mean(
        [
            nearest(nx.relabel_nodes(each, dict(enumerate(random.permutation(144).tolist()))))
            for each in rings
        ],
        axis=0,
    )
    assert chosen > 1.2 * in_turn


def test_colours_and_label_choices_outlast_a_filter_and_a_project(tmp_path):
    snapshot = snapshot_for(nx.disjoint_union(nx.ring_of_cliques(12, 20), with_long_tail()))
    state = with_node_labels(snapshot.state, [500], shown=True, offset=(0.1, -0.2), times=2)
    snapshot = replace(snapshot, state=with_map_names(state, [1], shown=False))
    finish(store(finish(filtered(snapshot, Filters(least_degree=3))), tmp_path / "a.coterie"))
    back = finish(filtered(finish(load(tmp_path / "a.coterie")), Filters()))
    assert back.state.label_choices == state.label_choices != {}
    assert back.styles.name_choices == snapshot.styles.name_choices != {}
    before, after = (each.styles.colour_table(100)[each.partition.membership] for each in (snapshot, back))
    assert np.array_equal(before, after)


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_text_has_enough_contrast(theme):
    inks = np.array([theme.text, theme.muted, theme.accent, theme.gain, theme.loss], np.uint32)
    for ground in (theme.canvas, theme.panel, theme.band, theme.control):
        assert contrast(inks, ground).min() >= 4.5
    names = [legible(colour, theme.canvas) for name in PALETTES for colour in palette(name).tolist()]
    assert contrast(np.array(names, np.uint32), theme.canvas).min() >= 4.5


@pytest.mark.parametrize("rasterised", [False, True])
def test_edges_of_every_colour_show_as_well_in_the_dark(rasterised):
    scene = scene_for(nx.ring_of_cliques(14, 5), regions=False, labels=False, node_scale=0.25)
    view = fitted(scene, 1200, 900)
    xs, ys = view.to_pixels(scene.positions[scene.graph.edges].mean(axis=1)).astype(int).T
    ends = scene.partition.membership[scene.graph.edges]
    groups = np.where(ends[:, 0] == ends[:, 1], ends[:, 0] + 1, 0)

    def by_group(theme):
        pixels = painted(replace(scene, theme=theme), view, rasterised=rasterised) @ (1 << 16, 1 << 8, 1)
        near = [
            contrast(pixels[ys + dy, xs + dx].astype(np.uint32), theme.canvas)
            for dx in (-1, 0, 1)
            for dy in (-1, 0, 1)
        ]
        return np.bincount(groups, np.max(near, axis=0)) / np.bincount(groups)

    assert (by_group(DARK) >= 0.97 * by_group(LIGHT)).all()
