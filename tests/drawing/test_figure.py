"""Labels, the legend and the caption."""

from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from PySide6.QtGui import QFontMetricsF

from guiapp.drawing.export import image_of
from guiapp.drawing.figure import Figure, FigureOptions
from guiapp.drawing.heading import usual_title
from guiapp.drawing.legend import Legend
from guiapp.drawing.lettering import lettering_of
from guiapp.drawing.marks import Marks
from guiapp.drawing.paper import Paper
from guiapp.drawing.sizes import Sizes
from guiapp.drawing.theme import LIGHT, font
from guiapp.formats.read import read_graph
from guiapp.graph.filters import Filters
from guiapp.graph.graph import Graph
from guiapp.graph.quotient import QuotientGraph
from guiapp.model.operations.filter import filtered
from guiapp.pictures.collapsed_view import collapse
from guiapp.pictures.figures import subject_of
from guiapp.pictures.subgraph_view import subgraph_view_of
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish
from tests.drawing.pictures import fitted, pixels_of, scene_for, snapshot_for


def figure_of(snapshot, width="180mm", active_view=None, **options):
    subject = finish(subject_of(snapshot, LIGHT, active_view=active_view))
    return Figure(subject, Paper.of(width, 150), FigureOptions(**options))


def labels_in(figure):
    return [
        each for each in lettering_of(Marks(figure.scene, figure.viewport)).labels if each.node is not None
    ]


def check_nothing_is_clipped_or_overlaps(figure):
    labels = labels_in(figure)
    for label in labels:
        assert figure.viewport.rect.contains(label.box)
        face = font(label.size, bold=label.on_colour is not None)
        assert max(map(QFontMetricsF(face).horizontalAdvance, label.lines)) <= label.box.width() + 0.5
    assert not any(one.box.intersects(other.box) for one, other in combinations(labels, 2))
    pixels = pixels_of(finish(image_of(figure.sheet)))
    assert (pixels[[0, 2, -3, -1]] == 255).all()
    assert (pixels[:, [0, 2, -3, -1]] == 255).all()


def with_long_tail():
    return nx.disjoint_union_all([nx.ring_of_cliques(4, 60), *[nx.path_graph(2)] * 200])


@pytest.mark.parametrize("width", ["89mm", "180mm"])
@pytest.mark.parametrize("count", [None, 1000])
def test_no_label_is_clipped_or_overlaps_another(width, count):
    source = nx.les_miserables_graph()
    names = {name: f"{name} {'Ёж 北京 é' * (index % 4)}" for index, name in enumerate(source)}
    figure = figure_of(
        snapshot_for(nx.relabel_nodes(source, names), label_count=count), width, title="W" * 200
    )
    assert len(labels_in(figure)) >= 8
    check_nothing_is_clipped_or_overlaps(figure)


@pytest.mark.parametrize("name", ["karate", "football", "netscience", "power"])
def test_published_graphs_fit_a_journal_column(shared_graphs, name):
    snapshot = snapshot_for(finish(read_graph(shared_graphs / "published" / "gml" / f"{name}.gml")))
    figure = figure_of(snapshot, "89mm")
    assert figure.heading.title == name
    check_nothing_is_clipped_or_overlaps(figure)


def test_a_small_graph_shows_every_number_and_a_large_one_none():
    assert len(labels_in(figure_of(snapshot_for(nx.karate_club_graph()), "89mm"))) == 34
    large = nx.barabasi_albert_graph(400, 2, seed=0)
    assert labels_in(figure_of(snapshot_for(large))) == []
    assert len(labels_in(figure_of(snapshot_for(large, label_count=7)))) == 7


def test_labels_come_from_the_chosen_column():
    source = nx.karate_club_graph()
    nx.set_node_attributes(source, {each: f"Member {each}" for each in source}, "label")

    def texts(column):
        scene = scene_for(Graph.from_networkx(source).labelled_by(column))
        return {label.text for label in lettering_of(Marks(scene, fitted(scene))).labels}

    assert texts("club") == {"Mr. Hi", "Officer"}
    assert "33" in texts("")
    assert "Member 33" in texts(None)


def test_the_legend_folds_the_long_tail_but_keeps_a_community_that_was_named():
    scene = scene_for(with_long_tail())
    communities = scene.partition.communities
    entries = Legend(scene, communities, 900, rows=4).entries
    assert [each.size for each in entries] == [60, 60, 60, 60, 400]
    assert entries[-1].text == "200 others"
    named = replace(scene, styles=scene.styles.renamed(150, "The twins"))
    entries = Legend(named, communities, 900, rows=4).entries
    assert [(each.text, each.size) for each in entries[-2:]] == [("The twins", 2), ("199 others", 398)]


def test_the_legend_has_a_strip_of_its_own():
    snapshot = snapshot_for(nx.karate_club_graph())
    with_legend, without = (
        pixels_of(finish(image_of(figure_of(snapshot, legend=each).sheet))) for each in (1, 0)
    )
    assert len(with_legend) > len(without)
    assert np.array_equal(with_legend[: len(without) - 25], without[:-25])


def test_a_figure_of_a_part_or_of_the_communities_keeps_the_real_numbers():
    snapshot = snapshot_for(nx.karate_club_graph())
    state, partition, positions = snapshot.state, snapshot.partition, snapshot.positions
    sizes, plain = Sizes.of(state.graph, positions), figure_of(snapshot)
    groups = QuotientGraph.of(state.network, partition.membership, sizes.ranking)
    for active_view, words, shown in (
        (collapse(groups, positions, sizes, is_named=True), "each disc is a community", 4),
        (
            subgraph_view_of(state, partition.members(1), positions, sizes, alone=True),
            "laid out alone",
            partition.sizes[1],
        ),
    ):
        figure = figure_of(snapshot, "89mm", finish(active_view))
        caption = " ".join(figure.heading.caption)
        assert figure.scene.graph.node_count == shown
        assert figure.heading.headline == plain.heading.headline
        assert all(each in caption for each in ("34 nodes", "4 communities", words, "for the whole graph"))
        assert sum(each.size for each in figure.legend.entries) == 34
        check_nothing_is_clipped_or_overlaps(figure)


def test_the_caption_names_the_filters():
    snapshot = finish(filtered(snapshot_for(with_long_tail()), Filters(core=2, largest_component=True)))
    caption = " ".join(figure_of(snapshot, "89mm").heading.caption)
    assert "240 nodes" in caption
    assert "filtered to 2-core, largest component" in caption


def test_the_large_communities_stand_clear_of_each_other_in_a_long_tail():
    snapshot = snapshot_for(with_long_tail())
    mixed = np.random.default_rng(0).normal(size=snapshot.positions.shape)
    sizes = Sizes.of(snapshot.state.graph, mixed)
    groups = QuotientGraph.of(snapshot.state.network, snapshot.partition.membership, sizes.ranking)
    collapsed = finish(collapse(groups, mixed, sizes, is_named=True))
    radii = collapsed.sizes.relative * collapsed.sizes.unit
    for large in collapsed.sizes.ranking[:4]:
        gaps = np.linalg.norm(collapsed.positions - collapsed.positions[large], axis=1) - radii - radii[large]
        assert np.delete(gaps, large).min() > 0


def test_a_given_height_is_kept_or_refused():
    subject = finish(subject_of(snapshot_for(nx.karate_club_graph()), LIGHT))
    slide = Figure(subject, Paper.of("1920px", height="1080px"), FigureOptions())
    assert slide.sheet.pixels.toTuple() == (1920, 1080)
    with pytest.raises(CoterieError, match="no room"):
        Figure(subject, Paper.of("180mm", height="20mm"), FigureOptions())


def test_only_a_file_name_loses_its_ending():
    names = {
        "a.txt.gz": "a",
        "Les Mis.gexf": "Les Mis",
        "LFR, mixing 0.3": "LFR, mixing 0.3",
        "Mr. Hi": "Mr. Hi",
    }
    assert {name: usual_title(name) for name in names} == names
