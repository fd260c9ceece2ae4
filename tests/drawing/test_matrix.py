import networkx as nx
import numpy as np
import pytest
from lxml import etree

import guiapp
from guiapp.analysis.density_matrix import DensityMatrix
from guiapp.cli.main import main
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.partition import Partition
from guiapp.graph.scoring import Scoring


@pytest.mark.parametrize("count", [30, 400])
@pytest.mark.parametrize("directed", [False, True])
def test_cells_sum_the_adjacency_matrix_by_sign(count, directed):
    random = np.random.default_rng(2)
    source = nx.gnm_random_graph(count, 4 * count, seed=1, directed=directed)
    source.add_edge(3, 3)
    nx.set_edge_attributes(source, {edge: random.choice([-2.0, 1, 3]) for edge in source.edges}, "weight")
    graph = guiapp.Graph.from_networkx(source)
    network = ScoredNetwork.of(graph, Scoring(directed=directed))
    matrix = DensityMatrix.of(graph, Partition.of(network, random.geometric(0.4, count)))
    adjacency = nx.to_numpy_array(source, list(graph.names))
    bins = np.eye(len(matrix.sizes))[matrix.bin_of_node]
    np.testing.assert_allclose(matrix.positive, bins.T @ adjacency.clip(0) @ bins)
    np.testing.assert_allclose(matrix.negative, bins.T @ (-adjacency).clip(0) @ bins)
    assert matrix.is_binned == (count == 400)
    sizes = [len(matrix.nodes_in(block)) for block in matrix.blocks[:-1]]
    assert sizes == sorted(matrix.partition.sizes, reverse=True)[: len(sizes)]


@pytest.mark.parametrize("width", ["60mm", "180mm"])
def test_the_figure_names_blocks_after_an_attributes_values(qapp, tmp_path, width):
    source = nx.relabel_nodes(nx.karate_club_graph(), {0: "<b>&"})
    for kind in ("png", "pdf", "svg"):
        guiapp.export_image(source, tmp_path / f"m.{kind}", "club", picture="matrix", width=width)
    texts = {each.strip() for each in etree.parse(tmp_path / "m.svg").getroot().itertext()}
    assert {"Mr. Hi", "Officer", "(17)", "Weight"} <= texts
    assert width == "60mm" or "<b>&" in texts


@pytest.mark.parametrize("source", [nx.empty_graph(1), nx.empty_graph(300), nx.path_graph(300)])
def test_nodes_that_are_all_alone_have_a_matrix(qapp, tmp_path, source):
    guiapp.export_image(source, tmp_path / "m.svg", range(len(source)), picture="matrix")
    assert "sorted by community" in (tmp_path / "m.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "picture", "reason"), [("m.gif", "matrix", "film"), ("m.png", "pie", "no picture")]
)
def test_what_cannot_be_drawn_is_refused(tmp_path, name, picture, reason):
    with pytest.raises(guiapp.CoterieError, match=reason):
        guiapp.export_image(nx.path_graph(4), tmp_path / name, picture=picture)


def test_rows_are_named_only_in_type_of_six_points(qapp, tmp_path):
    for count in (40, 90):
        source = nx.relabel_nodes(nx.cycle_graph(count), "n{}".format)
        guiapp.export_image(source, tmp_path / "m.svg", [0] * count, picture="matrix")
        texts = {each.strip() for each in etree.parse(tmp_path / "m.svg").getroot().itertext()}
        assert ("n7" in texts) == (count == 40)


@pytest.mark.parametrize("picture", [{}, {"picture": "matrix"}])
def test_a_caption_counts_arcs_where_direction_is_used(qapp, tmp_path, picture):
    source = nx.DiGraph([(0, 1), (1, 0), (1, 2)])
    for directed, count in ((True, "3 arcs"), (False, "2 edges")):
        guiapp.export_image(source, tmp_path / "m.svg", [0, 0, 0], directed=directed, **picture)
        assert count in (tmp_path / "m.svg").read_text(encoding="utf-8")


def test_the_matrix_of_a_slice_says_so_as_its_map_does(qapp, tmp_path):
    (source := tmp_path / "a.csv").write_text("source,target,year\na,b,1\nb,c,1\nc,d,1\na,c,2\nx,y,2\n")
    project, figure = str(tmp_path / "a.coterie"), tmp_path / "m.svg"
    assert main(["track", str(source), "--time", "year", "--no-loops", "-o", project]) == 0
    assert main(["render", project, "--slice", "1", "--picture", "matrix", "-o", str(figure)]) == 0
    text = figure.read_text("utf-8")
    assert "of 2 slices, scored alone" in text
    assert "filtered to no self-loops" in text
