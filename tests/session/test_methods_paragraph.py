import json
import shlex

import networkx as nx
import numpy as np
import pytest

from guiapp.cli.main import main
from guiapp.detection.registry import LEIDEN, LOUVAIN
from guiapp.formats.options import ReadOptions
from guiapp.formats.read import read_graph
from guiapp.graph import edits
from guiapp.graph.editing.lookup import edges_in_rows
from guiapp.graph.filters import EdgeFilter, Filters
from guiapp.graph.graph import Graph
from guiapp.graph.provenance import Slicing
from guiapp.graph.scoring import Scoring
from guiapp.model.generators import PLANTED_PARTITION
from guiapp.model.methods_paragraph import methods_paragraph
from guiapp.model.operations.amend import joined_with
from guiapp.model.operations.check import stability_of
from guiapp.model.operations.detect import detect
from guiapp.model.operations.filter import filtered
from guiapp.model.operations.open import begin, load
from guiapp.model.operations.save import store
from guiapp.model.operations.slicing import with_slicing
from guiapp.model.repeat_command import quoted
from guiapp.runtime.work import finish
from guiapp.session import by_hand
from tests.session.sessions import settle, working_on


def paragraph(workspace, project=None):
    return finish(methods_paragraph(workspace.layouts.snapshot(), project))


def repeated(text, capsys):
    words = shlex.split(text.partition("repeats the run: coterie ")[2])
    assert main([*words, "--json"]) == 0
    return json.loads(capsys.readouterr().out)["modularity"]


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = nx.gnm_random_graph(80, 200, seed=1)
    rows = [f"{(a + b) % 4};n{a};n{b};{1 + a % 3}\n" for a, b in source.edges]
    (tmp_path / "my calls.csv").write_text("".join(["calls;caller;callee;hours\n", *rows]))
    (tmp_path / "nodes.csv").write_text("".join(["id,team\n", *(f"n{a},t {a % 4}\n" for a in source)]))
    graph = finish(
        read_graph(tmp_path / "my calls.csv", ReadOptions(weight="calls", source="caller", target="callee"))
    )
    with working_on(graph, Scoring()) as opened:
        yield opened


def test_the_command_repeats_the_run(workspace, tmp_path, capsys):
    for step in (
        lambda: workspace.join_nodes(tmp_path / "nodes.csv"),
        lambda: workspace.switch(weight="hours", directed=True),
        lambda: workspace.set_filters(Filters("team", ("t 0", "t 1", "t 3"), True, 2, 1, 1, True)),
        lambda: workspace.set_resolution(1.25),
        lambda: workspace.runs.run(LEIDEN, seed=5),
    ):
        step()
        settle(workspace)
    document = workspace.document
    found = document.score
    by_hand.assign(document, np.array([0, 1]), document.unused_community())
    workspace.set_resolution(2)
    text = paragraph(workspace)
    assert repeated(text, capsys) == pytest.approx(found, abs=1e-12)
    for fact in (
        f"{document.state.whole.node_count} nodes and 200 arcs",
        f"left {document.graph.node_count} nodes",
        "Leiden",
        "(resolution γ = 1.25, weighted by 'hours', directed; seed 5)",
        "1 edit by hand then reassigned 2 nodes",
        f"Q = {document.score:.4f} (resolution γ = 2,",
    ):
        assert fact in text
    assert str(tmp_path) not in text


@pytest.mark.parametrize(
    ("edges", "sentence", "option"),
    [
        (EdgeFilter("hours", ("1", "3")), "edges whose hours is '1' or '3'", "--edge-where=hours=3"),
        (EdgeFilter("hours", least=2.0), "edges whose hours ≥ 2", "--edge-range=hours=2:"),
        (EdgeFilter("hours", (), -1.0, 2.5), "whose hours is from -1 to 2.5", "--edge-range=hours=-1:2.5"),
    ],
)
def test_a_filter_of_edges_is_told_and_repeated(workspace, capsys, edges, sentence, option):
    workspace.set_filters(Filters(edges=edges))
    settle(workspace)
    workspace.runs.run(LEIDEN)
    settle(workspace)
    text, document = paragraph(workspace), workspace.document
    assert 0 < document.graph.edge_count < document.state.whole.edge_count
    assert sentence in text
    assert option in text
    assert repeated(text, capsys) == pytest.approx(document.score, abs=1e-12)


def test_no_command_is_claimed_where_none_would_repeat_the_run(workspace):
    by_hand.toggle_pins(workspace.document, np.array([0, 1]))
    workspace.runs.run(LOUVAIN)
    settle(workspace)
    assert "2 nodes pinned" in paragraph(workspace)
    assert "coterie detect" not in paragraph(workspace)
    workspace.set_filters(Filters(core=2))
    settle(workspace)
    assert "That partition, of the whole graph, was then carried over" in paragraph(workspace)
    assert "coterie detect" not in paragraph(workspace)


@pytest.mark.parametrize("stays_filtered", [True, False])
def test_no_command_is_claimed_once_a_filter_would_leave_other_nodes(workspace, tmp_path, stays_filtered):
    for act in (
        lambda: workspace.join_nodes(tmp_path / "nodes.csv"),
        lambda: workspace.set_filters(Filters("team", ("t 0", "t 1"))),
        lambda: workspace.runs.run(LEIDEN),
        lambda: stays_filtered or workspace.set_filters(Filters()),
    ):
        act()
        settle(workspace)
    assert "repeats" in paragraph(workspace)
    (tmp_path / "nodes.csv").write_text((tmp_path / "nodes.csv").read_text().replace("n4,t 0", "n4,t 2"))
    workspace.edits.reload(tmp_path / "my calls.csv", lambda notes: None)
    settle(workspace)
    assert "repeats" not in paragraph(workspace, "study.coterie")


def test_moving_an_edge_to_another_layer_makes_another_graph(workspace):
    def revision():
        return finish(
            with_slicing(workspace.layouts.snapshot(), Slicing("kind", layers=True))
        ).state.graph.revision

    edges = edges_in_rows(workspace.document.graph, np.arange(3))
    workspace.edits.make(edits.SetEdgeValues("kind", edges, ("work", "work", "home")))
    before = revision()
    assert revision() == before
    workspace.edits.make(edits.SetEdgeValues("kind", edges, ("work", "home", "home")))
    assert revision() != before


def test_a_run_cut_short_says_so(workspace):
    workspace.document.seek(1)
    assert "stopped after 1 of its" in paragraph(workspace)


def test_a_graph_without_a_file_is_repeated_from_its_project(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with working_on(nx.les_miserables_graph(), Scoring(0.7, weighted=False)) as workspace:
        finish(store(workspace.layouts.snapshot(), tmp_path / "novel.coterie"))
        assert "coterie detect" not in paragraph(workspace)
        text = paragraph(workspace, "novel.coterie")
        assert repeated(text, capsys) == pytest.approx(workspace.document.score, abs=1e-12)


def test_a_filter_keeps_what_is_known_of_a_partitions_making(workspace):
    document = workspace.document
    by_hand.assign(document, np.array([0]), document.unused_community())
    workspace.runs.subdivide(int(document.partition.sizes.argmax()))
    settle(workspace)
    for filters in (Filters(core=2), Filters(core=3), Filters()):
        workspace.set_filters(filters)
        settle(workspace)
        text = paragraph(workspace)
        assert [text.count(each) for each in ("Louvain", "1 edit by hand", "subdivided by")] == [1, 1, 1]
        assert text.count("carried over") == bool(filters)
        assert "No node was reassigned" not in text


def test_nodes_that_a_run_never_covered_are_owned_up_to(workspace):
    workspace.set_filters(Filters(core=3))
    settle(workspace)
    workspace.runs.run(LEIDEN)
    settle(workspace)
    left_out = workspace.document.state.whole.node_count - workspace.document.graph.node_count
    workspace.set_filters(Filters())
    settle(workspace)
    assert f"{left_out} nodes that it had not covered" in paragraph(workspace)


def test_a_filter_that_removes_nothing_keeps_the_run(workspace, capsys):
    workspace.set_filters(Filters(no_loops=True))
    settle(workspace)
    assert repeated(paragraph(workspace), capsys) == pytest.approx(workspace.document.score)


def test_dropped_negative_edges_are_owned_up_to(tmp_path):
    (tmp_path / "signed.csv").write_text("source,target,weight\na,b,2\nb,c,-1\nc,d,-3\nc,a,1\n")
    graph = finish(read_graph(tmp_path / "signed.csv", ReadOptions(negative="drop")))
    with working_on(graph, Scoring()) as workspace:
        assert "Negative weights led to 2 edges being dropped." in paragraph(workspace)
        assert "--negative=drop" in paragraph(workspace)


def test_leiden_is_called_a_greedy_variant(workspace):
    workspace.runs.run(LEIDEN)
    settle(workspace)
    assert "greedy refinement" in paragraph(workspace)


def test_another_weight_column_is_filtered_anew(workspace, capsys):
    workspace.set_filters(Filters(least_weight=2))
    settle(workspace)
    workspace.switch(weight="hours")
    settle(workspace)
    workspace.runs.run(LOUVAIN)
    settle(workspace)
    assert workspace.document.graph.edge_count == np.count_nonzero(
        workspace.document.state.whole.weights >= 2
    )
    assert repeated(paragraph(workspace), capsys) == pytest.approx(workspace.document.score)


@pytest.mark.parametrize(
    ("word", "on_windows"),
    [
        ("--seed=0", "--seed=0"),
        ("my calls.csv", '"my calls.csv"'),
        ("R&D.csv", '"R&D.csv"'),
        ("it's;a,b", """"it's;a,b\""""),
        ('--where=a="b"', r'"--where=a=\"b\""'),
    ],
)
def test_the_command_is_quoted_for_the_systems_shell(word, on_windows):
    assert quoted(word, "win32") == on_windows
    assert shlex.split(quoted(word, "linux")) == [word]


def test_no_command_is_given_once_a_joined_table_has_made_the_graph_two_mode(tmp_path):
    (source := tmp_path / "a.csv").write_text("source,target\na,b\nb,c\nc,d\nd,e\ne,f\n")
    (table := tmp_path / "nodes.csv").write_text("id,mode\na,1\nb,2\nc,1\nd,2\ne,1\nf,2\n")
    snapshot = finish(load(source))
    assert "repeats the run" in finish(methods_paragraph(snapshot))
    joined = finish(joined_with(snapshot, table))
    assert joined.state.graph.sides is not None
    assert "repeats the run" not in finish(methods_paragraph(joined, "a.coterie"))


def test_a_generated_graph_is_told_with_all_that_makes_it_again(tmp_path):
    snapshot = finish(begin(PLANTED_PARTITION.make(groups=3, mixing=0.25, seed=7), Scoring()))
    finish(store(snapshot, path := tmp_path / "a.coterie"))
    told = "groups: 3; nodes in a group: 40; mean degree: 9; mixing: 0.25; seed: 7"
    assert told in finish(methods_paragraph(finish(load(path))))


@pytest.mark.parametrize("is_returned", [False, True])
def test_a_least_weight_says_that_it_adds_opposite_arcs(is_returned):
    source = nx.DiGraph()
    source.add_weighted_edges_from([(0, 1, 9), (1, 2, 9), (2, 3, 1), *[(1, 0, 1)] * is_returned])
    snapshot = finish(begin(Graph.from_networkx(source), Scoring(directed=True)))
    text = finish(methods_paragraph(finish(filtered(snapshot, Filters(least_weight=5)))))
    assert ("in either direction" in text) == is_returned


@pytest.mark.parametrize("method", [LOUVAIN, LEIDEN])
def test_a_check_by_the_method_of_the_run_does_not_describe_it_again(workspace, method):
    snapshot = workspace.layouts.snapshot()
    snapshot = snapshot.showing(finish(detect(snapshot.state)))
    state = snapshot.state.with_check(finish(stability_of(snapshot.state, method, 3).job()))
    text = finish(methods_paragraph(snapshot.showing(state)))
    assert text.count(method.citation) == 1
    assert ("3 runs of Louvain (as above)" in text) == (method is LOUVAIN)


def test_the_two_modes_are_not_reported_as_an_attribute():
    source = nx.davis_southern_women_graph()
    nx.set_node_attributes(source, {node: "xy"[at % 2] for at, node in enumerate(source)}, "team")
    text = finish(methods_paragraph(finish(begin(Graph.from_networkx(source), Scoring()))))
    assert ("'team'" in text, "'bipartite'" in text) == (True, False)
