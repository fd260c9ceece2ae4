import guiapp
from guiapp.graph.edits import SetNodeValues
from guiapp.model.operations.amend import joined_with
from guiapp.model.operations.edit_graph import with_edits
from guiapp.model.operations.open import load
from guiapp.model.operations.reload import reloaded
from guiapp.model.repeat_command import repeat_command
from guiapp.runtime.work import finish

_EDGES = "source,target\nJon,Ann\nJohn,Bob\nJhon,Cy\nAnn,Bob\nBob,Cy\n"


def test_a_table_renames_and_merges_and_a_reload_keeps_that_and_the_joined_table(run, tmp_path):
    edges, names, ages, first, second = (
        tmp_path / name for name in ("ties.csv", "names.csv", "ages.csv", "first.coterie", "second.coterie")
    )
    edges.write_text(_EDGES)
    names.write_text("old,new\nJon,John\nJhon,John\nCy,Cyril\nZed,Z\n")
    ages.write_text("id,age\nAnn,31\nCy,47\n")
    outcome = run("convert", edges, "--nodes", ages, "--rename", names, "-o", first)
    assert "renamed 1 node and merged 2" in outcome.err
    assert "matched no node: 'Zed'" in outcome.err
    assert list(guiapp.read_graph(first).names) == ["Ann", "Bob", "Cyril", "John"]

    edges.write_text(_EDGES.replace("Jon,", "John,") + "Di,Cy\n")
    outcome = run("convert", first, "--reload", edges, "-o", second)
    assert "1 node added (Di), 1 edge added." in outcome.err
    assert "Skipped all or part of 1 edit" in outcome.err
    graph = guiapp.read_graph(second)
    assert list(graph.names) == ["Ann", "Bob", "Cyril", "Di", "John"]
    assert graph.node_attributes["age"].to_pylist() == [31, None, 47, None, None]


def test_an_edge_added_by_hand_counts_once_when_the_file_gains_it(run, tmp_path):
    edges, first, second = (tmp_path / name for name in ("ties.csv", "first.coterie", "second.coterie"))
    edges.write_text(_EDGES)
    guiapp.write_graph(
        guiapp.edit_graph(guiapp.read_graph(edges), add_edges=[("Ann", "Cy"), ("Ann", "Eve")]), first
    )
    edges.write_text(_EDGES + "Cy,Ann\n")
    assert run("convert", first, "--reload", edges, "-o", second).code == 0
    assert guiapp.read_graph(second).weights.tolist() == [1] * 7
    assert run("convert", first, "--reload", edges, "-o", edges).code != 0


def test_a_column_deleted_from_the_file_goes_and_joined_and_hand_made_ones_stay(tmp_path):
    source, ages = tmp_path / "ties.gml", tmp_path / "ages.csv"
    text = 'graph [ node [ id 1 town "X" ] node [ id 2 town "Y" ] edge [ source 1 target 2 ] ]'
    source.write_text(text)
    ages.write_text("id,age,name\n1,31,Ann\n2,47,Bob\n")
    joined = finish(joined_with(finish(load(source)), ages))
    edited = finish(with_edits(joined, SetNodeValues("role", ("1",), ("chair",))))
    source.write_text(text.replace("town", "county"))
    ages.unlink()
    after = finish(reloaded(edited, source)).snapshot
    assert set(after.state.whole.node_attributes) == {"county", "age", "name", "label", "role"}
    assert "The nodes no longer have 'town'." in after.notes


def test_nodes_without_edges_outlast_a_reload_and_reach_the_repeating_command(run, tmp_path):
    edges, ages, first, second = (tmp_path / name for name in ("e.csv", "n.csv", "1.coterie", "2.coterie"))
    edges.write_text(_EDGES)
    ages.write_text("id,age\nAnn,31\nCy,47\nZed,9\n")
    outcome = run("detect", edges, "--nodes", ages, "--all-nodes", "-o", first)
    assert "Added 1 node that only n.csv mentions: 'Zed'" in outcome.err
    state = finish(load(first)).state
    assert "--all-nodes" in finish(repeat_command(state, state.history.origin, None))
    assert run("convert", first, "--reload", edges, "-o", second).code == 0
    assert guiapp.read_graph(second).to_networkx().degree["Zed"] == 0
