"""The chosen label column names the nodes everywhere."""

import networkx as nx
import pytest

import guiapp
from guiapp.formats.options import ReadOptions
from guiapp.graph.filters import Filters
from guiapp.model.operations.filter import filtered
from guiapp.model.operations.label import with_label_column
from guiapp.model.operations.open import load
from guiapp.model.tables.search import search
from guiapp.runtime.work import finish

NAMES = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Oak"]


@pytest.fixture
def files(tmp_path):
    edges, nodes = tmp_path / "edges.csv", tmp_path / "nodes.csv"
    edges.write_text("source,target\n0,1\n0,2\n1,2\n2,3\n3,4\n3,5\n4,5\n")
    rows = [
        f"{at},https://{name}.example,{name},{'tall' if at % 2 else 'low'}" for at, name in enumerate(NAMES)
    ]
    nodes.write_text("\n".join(["id,site,tree_name,kind", *rows]))
    return edges, nodes


def test_numbered_nodes_take_their_names_from_a_joined_table(files):
    edges, nodes = files
    graph = guiapp.read_graph(edges, nodes=nodes)
    assert [graph.label(node) for node in range(6)] == NAMES
    assert "labelled by 'tree_name'" in " ".join(graph.notes)
    assert guiapp.read_graph(edges, nodes=nodes, label_column="").label(2) == "2"
    assert guiapp.read_graph(edges, nodes=nodes, label_column="kind").label(2) == "low"
    with pytest.raises(guiapp.CoterieError, match="no attribute 'nmae'"):
        guiapp.read_graph(edges, nodes=nodes, label_column="nmae")


def test_ids_that_are_names_and_columns_of_categories_stay_as_they_are(tmp_path):
    edges, nodes = tmp_path / "edges.csv", tmp_path / "nodes.csv"
    for ids, values in (NAMES, [f"{each} tree" for each in NAMES]), (range(6), ["tall", "low"] * 3):
        edges.write_text("source,target\n" + "".join(f"{ids[0]},{each}\n" for each in ids[1:]))
        nodes.write_text("id,full_name\n" + "".join(f"{a},{b}\n" for a, b in zip(ids, values, strict=True)))
        assert guiapp.read_graph(edges, nodes=nodes).label(0) == str(ids[0])


def test_the_choice_names_communities_and_hits_and_outlasts_a_filter(files):
    edges, nodes = files
    snapshot = finish(filtered(finish(load(edges, ReadOptions(nodes=nodes))), Filters(least_degree=3)))
    state = with_label_column(snapshot.state, "kind")
    assert [state.graph.label(node) for node in range(2)] == ["low", "tall"]
    assert state.whole.label(5) == "tall"
    assert state.styles.name(int(state.history.result[0])) == "low’s group"
    assert [hit.reason for hit in finish(search(state.graph, "tall", 5)).best] == [""]


def test_files_carry_the_chosen_labels(files, tmp_path):
    graph = guiapp.read_graph(files[0], nodes=files[1])
    membership = [0, 0, 0, 1, 1, 1]
    for name in "out.gexf", "out.csv", "out.coterie":
        guiapp.write_graph(graph, tmp_path / name, membership)
    assert nx.read_gexf(tmp_path / "out.gexf").nodes["5"]["label"] == "Oak"
    assert (tmp_path / "out.csv").read_text().splitlines()[:2] == ["node,community,label", "0,0,Ash"]
    assert guiapp.read_partition(graph, tmp_path / "out.csv").tolist() == membership
    assert guiapp.read_graph(tmp_path / "out.coterie").label_column == "tree_name"
