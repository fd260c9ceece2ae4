import networkx as nx
import pytest

import guiapp
from guiapp.graph.editing.lookup import heirs


def weights(graph):
    return {(a, b): weight for a, b, weight in graph.to_networkx().edges(data="weight", default=1)}


def test_arcs_are_edited_one_at_a_time_and_the_given_graph_is_left_alone():
    source = guiapp.Graph.from_edges([(1, 2), (2, 1), (2, 3), (3, 1)], directed=True)
    edited = guiapp.edit_graph(source, remove_edges=[(2, 1)], add_edges=[(3, 4, 2.5)], reweight={(3, 1): 7})
    assert weights(edited) == {(1, 2): 1, (2, 3): 1, (3, 1): 7, (3, 4): 2.5}
    assert len(weights(source)) == 4
    assert source.node_count == 3


def test_a_merge_adds_up_edges_and_fills_in_attributes():
    source = nx.Graph([("Jon", "Ann"), ("John", "Ann"), ("Jon", "John")])
    source.add_nodes_from([("Jon", {"age": 30, "town": "Ely"}), ("John", {"town": "Rye"})])
    edited = guiapp.edit_graph(source, merge={"Jon": "John"})
    assert weights(edited) == {("Ann", "John"): 2}
    assert edited.to_networkx().nodes["John"] == {"age": 30, "town": "Rye"}
    assert "differed in 'town'" in " ".join(edited.notes)


def test_a_column_widens_to_hold_what_is_set():
    graph = guiapp.edit_graph(
        nx.path_graph(2), node_values={"age": {0: 3}}, edge_values={"kind": {(1, 0): "kin"}}
    )
    assert graph.rows.attributes["kind"].to_pylist() == ["kin"]
    for value, expected in ((2.5, [3, 2.5]), ("old", ["3", "old"])):
        assert (
            guiapp.edit_graph(graph, node_values={"age": {1: value}}).node_attributes["age"].to_pylist()
            == expected
        )


def test_the_nodes_of_a_scripts_graph_are_found_again_after_edits():
    source = guiapp.Graph.from_edges([("a", "b"), ("b", "c"), ("c", "d")])
    edited = guiapp.edit_graph(
        source, rename={"a": "z"}, merge={"b": "d"}, remove_nodes=["c"], add_nodes=["c"]
    )
    assert list(edited.names) == ["c", "d", "z"]
    assert heirs(source, edited).old_of_new.tolist() == [2, 1, -1, 1]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"rename": {0: 1}}, "cannot both be called"),
        ({"rename": {0: " "}}, "needs a name"),
        ({"merge": {0: 1, 1: 2}}, "must itself remain"),
        ({"remove_nodes": [9]}, "no node '9'"),
        ({"remove_edges": [(0, 2)]}, "no edge"),
        ({"add_edges": [(0, 2, float("nan"))]}, "finite"),
        ({"add_edges": [(0, 2, "heavy")]}, "is a number"),
        ({"add_edges": [0]}, "a source and a target"),
    ],
)
def test_a_bad_edit_is_refused(edit, message):
    with pytest.raises(guiapp.CoterieError, match=message):
        guiapp.edit_graph(nx.path_graph(3), **edit)
