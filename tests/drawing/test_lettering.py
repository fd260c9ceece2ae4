"""What must hold of the labels and the names in any picture."""

import math
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

import guiapp
from guiapp.drawing.label_choices import LabelChoice
from guiapp.drawing.labels import paint_labels
from guiapp.drawing.lettering import lettering_of, offset_of
from guiapp.drawing.marks import Marks
from guiapp.drawing.overlay import hover_labels, keep_only
from guiapp.formats.read import read_graph
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish
from guiapp.ui.canvas.frames import FrameRequest, render
from tests.drawing.pictures import fitted, scene_for

BOOKS = "csv/asoiaf-all-edges.csv"


@cache
def _published(path):
    return scene_for(finish(read_graph(path)))


@pytest.fixture
def published(shared_graphs):
    return lambda name: _published(shared_graphs / "published" / name)


@cache
def towns():
    sizes = [160, 120, 80, 40]
    chances = [
        [8 / size if row == column else 0.0005 for column in range(4)] for row, size in enumerate(sizes)
    ]
    source = nx.stochastic_block_model(sizes, chances, seed=1)
    return scene_for(nx.relabel_nodes(nx.Graph(source.edges), lambda each: f"n{each}"))


def styled(scene, **changes):
    return scene.styled(replace(scene.appearance, **changes))


def labels_of(scene, view=None):
    return lettering_of(Marks(scene, view or fitted(scene, 1000, 640))).labels


def gaps_from(box, marks, nodes):
    nearest = np.clip(marks.points[nodes], (box.left(), box.top()), (box.right(), box.bottom()))
    return np.hypot(*(marks.points[nodes] - nearest).T) - marks.radii[nodes]


def check(labels, marks):
    assert len({(each.node, each.community) for each in labels}) == len(labels)
    assert len({each.on_colour is None for each in labels if each.node is not None}) <= 1
    assert not any(one.box.intersects(other.box) for one, other in combinations(labels, 2))
    for label in labels:
        assert marks.viewport.rect.contains(label.box)
        if label.on_colour is not None:
            continue
        gaps = gaps_from(label.box, marks, marks.visible)
        assert gaps.min() >= 0, f"{label.text} hides a node"
        if label.node is not None and label.pointer is None:
            assert marks.visible[gaps.argmin()] == label.node, f"{label.text} is nearer to another node"
        elif label.node is not None:
            distance = math.dist(label.pointer.toTuple(), marks.points[label.node])
            assert distance == pytest.approx(marks.radii[label.node], abs=0.01)


def check_at_many_zooms(scene):
    random, seen = np.random.default_rng(0), 0
    for size, zoom, count in [
        ((1000, 640), 1, None),
        ((330, 260), 1, None),
        ((680, 480), 1, 60),
        ((1000, 640), 2.5, None),
        ((800, 500), 6, None),
    ]:
        view = fitted(scene, *size)
        view = view.zoomed(zoom, QPointF(*view.to_pixels(random.choice(scene.positions))))
        marks = Marks(styled(scene, label_count=count), view)
        check(labels := lettering_of(marks).labels, marks)
        seen += len(labels)
    assert seen > 30


@pytest.mark.parametrize("name", [BOOKS, "csv/quaker-edges.csv", "gml/football.gml", "gml/netscience.gml"])
def test_no_label_misleads_in_a_published_graph(published, name):
    check_at_many_zooms(published(name))


@pytest.mark.parametrize("make", [nx.karate_club_graph, nx.les_miserables_graph])
def test_no_label_misleads_in_a_small_graph(make):
    check_at_many_zooms(scene_for(make()))


def test_a_label_makes_way_for_a_node_that_is_dropped_on_it():
    scene = scene_for(nx.les_miserables_graph())
    view = fitted(scene, 1000, 640)
    for label in labels_of(scene, view)[:6]:
        positions = scene.positions.copy()
        positions[scene.sizes.ranking[-1]] = view.to_layout(label.box.center()).toTuple()
        marks = Marks(replace(scene, positions=positions), view)
        check(lettering_of(marks).labels, marks)


def test_hovering_draws_no_name_twice():
    scene = scene_for(nx.les_miserables_graph())
    marks = Marks(scene, fitted(scene, 700, 480))
    lettering = lettering_of(marks)
    for node in scene.sizes.ranking[:10].tolist():
        adjacency = scene.graph.adjacency
        neighbours = adjacency.neighbours[adjacency.slots_of(np.array([node]))[0]].astype(np.int64)
        receding, near = hover_labels(scene, marks.viewport, node, neighbours, QRectF(0, 0, 9, 9), lettering)
        check([*receding, *near], marks)
        assert node not in {each.node for each in (*receding, *near)}
        assert near
        assert {each.node for each in near} <= set(neighbours.tolist())


@pytest.mark.parametrize("ratio", [1, 1.25, 2])
@pytest.mark.parametrize("make", [lambda: scene_for(nx.les_miserables_graph()), lambda: towns()])
def test_hovering_leaves_no_trace_of_the_labels_that_it_takes_out(make, ratio):
    scene = make()
    view = fitted(scene, 700, 480)
    frame = finish(render(FrameRequest(scene, view, ratio), draft=False))
    labels = frame.lettering.labels
    assert len(labels) > 3
    taken_out, afresh = frame.image.copy(), frame.bare.copy()
    with QPainter(taken_out) as painter, QPainter(afresh) as other:
        for each in (painter, other):
            each.setRenderHint(QPainter.RenderHint.Antialiasing)
        keep_only(painter, labels[::2], frame.lettering, frame.bare, scene.theme)
        paint_labels(other, labels[::2], scene.theme)
    assert taken_out == afresh != frame.image


def test_zooming_in_trades_names_for_labels():
    scene = towns()
    view = fitted(scene, 1000, 640)
    names = [each for each in labels_of(scene, view) if each.community is not None]
    assert {each.text for each in names} == {scene.styles.name(each) for each in scene.partition.communities}
    marks = Marks(scene, view)
    for name in names:
        end = name.pointer or name.box.center()
        assert (
            scene.partition.membership[np.hypot(*(marks.points - end.toTuple()).T).argmin()] == name.community
        )
    close = labels_of(scene, view.zoomed(5, QPointF(*marks.points[scene.sizes.ranking[0]])))
    assert len(close) > 15
    assert all(each.node is not None for each in close)
    assert all(each.node is not None for each in labels_of(styled(scene, names=False), view))


def test_a_long_name_is_wrapped_and_never_cut():
    name = "The Society of Friends in Pennsylvania, New Jersey and the lower counties on the Delaware"
    scene = replace(towns(), styles=towns().styles.renamed(0, name))
    (label,) = (each for each in labels_of(scene) if each.community == 0)
    assert label.text == name
    assert len(label.lines) > 1


def test_labels_are_shared_out_by_size():
    scene = styled(towns(), label_count=20, names=False)
    won = Counter(scene.partition.membership[each.node] for each in labels_of(scene))
    assert won.total() == 20
    for community in scene.partition.communities:
        assert abs(won[community] - 20 * scene.partition.sizes[community] / scene.graph.node_count) <= 2


def test_chosen_labels_are_shown_hidden_and_sized(published):
    scene = published(BOOKS)
    choices = {"Jaime-Lannister": LabelChoice(True, scale=2), "Jon-Snow": LabelChoice(False)}
    labels = labels_of(styled(replace(scene, label_choices=choices), label_count=40))
    sizes = {each.text: each.size for each in labels if each.node is not None}
    assert sizes.pop("Jaime-Lannister") == 22
    assert "Jon-Snow" not in sizes
    assert set(sizes.values()) == {11}


def test_a_moved_label_keeps_its_place_at_another_size_and_gets_a_leader():
    scene = scene_for(nx.les_miserables_graph())
    view = fitted(scene, 1000, 640)
    label = labels_of(scene, view)[0]
    moved = replace(label, box=label.box.translated(QPointF(60, 14) - label.box.center()))
    scene = replace(scene, label_choices={label.text: LabelChoice(offset=offset_of(scene, view, moved))})
    for other in (view, replace(view, width=1500, height=960, scale=1.5 * view.scale)):
        (found,) = (each for each in labels_of(scene, other) if each.node == label.node)
        assert other.to_layout(found.box.center()).toTuple() == pytest.approx(
            view.to_layout(QPointF(60, 14)).toTuple()
        )
        assert found.pointer is not None


def test_scripts_choose_and_size_labels(tmp_path):
    def drawn(**settings):
        guiapp.export_image(nx.les_miserables_graph(), tmp_path / "a.svg", legend=False, **settings)
        return (tmp_path / "a.svg").read_text(encoding="utf-8")

    only = drawn(label_count=0, show_labels=["Napoleon"], label_scale=2)
    assert (">Napoleon<" in only, ">Valjean<" in only, 'font-size="22"' in only) == (True, False, True)
    assert ">Valjean<" in drawn()
    assert ">Valjean<" not in drawn(hide_labels="Valjean")
    with pytest.raises(CoterieError, match="Nobody"):
        drawn(show_labels=["Nobody"])


def test_names_keep_off_the_regions_of_other_communities(published):
    def trespass(scene, regions):
        """The share of points along the names that lie in a neighbour's region."""
        view = fitted(scene, 1000, 640)
        return np.mean(
            [
                regions.at(view.to_layout(QPointF(x, each.box.center().y()))) not in (None, each.community)
                for each in labels_of(scene, view)
                if each.community is not None
                for x in np.linspace(each.box.left(), each.box.right(), 20)
            ]
        )

    scenes = [published(name) for name in (BOOKS, "gml/netscience.gml", "edgelist/out.arenas-email")]
    heeding, blind = (
        np.mean([trespass(styled(each, regions=shown), each.regions) for each in scenes])
        for shown in (True, False)
    )
    assert heeding < 0.7 * blind


def test_among_crowded_specks_a_name_is_by_its_members_or_points_to_one():
    source = nx.planted_partition_graph(24, 120, 0.07, 0.0015, seed=2)
    scene = scene_for(nx.relabel_nodes(nx.Graph(source.edges), lambda each: f"person {each}"))
    scene = styled(scene, regions=True)
    view = fitted(scene, 640, 480)
    marks = Marks(scene, replace(view, scale=view.scale / 2))
    names = [each for each in lettering_of(marks).labels if each.community is not None]
    assert len(names) > 10
    for name in names:
        members = np.flatnonzero(scene.partition.membership == name.community)
        assert name.pointer is not None or gaps_from(name.box, marks, members).min() < 24
