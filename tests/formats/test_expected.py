"""Files whose right reading is known."""

import csv

import networkx as nx
import pytest

from guiapp.formats.errors import NegativeWeights
from guiapp.formats.partitions import read_partition
from guiapp.runtime.errors import CoterieError
from tests.formats.views import AWKWARD, attribute, join_node_table, q_of


def expectations(folder):
    with (folder / "expected.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def sizes(graph):
    return graph.node_count, graph.edge_count, graph.weights.sum()


def expected_sizes(row):
    return int(row["nodes"]), int(row["edges"]), pytest.approx(float(row["total_weight"]), abs=1e-6)


def best_q(graph, resolution=1.0):
    memberships = [[0]]
    for _ in range(graph.node_count - 1):
        memberships = [[*each, last] for each in memberships for last in range(max(each) + 2)]
    return max(q_of(graph, membership, resolution=resolution) for membership in memberships)


@pytest.mark.parametrize("row", expectations(AWKWARD), ids=lambda row: row["file"])
def test_awkward_files(read, row):
    graph = read(AWKWARD / row["file"])
    assert sizes(graph) == expected_sizes(row)
    assert graph.title == row["file"]
    if row["best_q"] == "undefined":
        assert q_of(graph, [0] * graph.node_count) is None
    else:
        assert best_q(graph) == pytest.approx(float(row["best_q"]), abs=1e-9)


@pytest.mark.parametrize(("resolution", "q"), [(0.125, 0.875), (0.5, 0.626543), (3, -0.407407)])
def test_best_q_at_other_resolutions(read, resolution, q):
    assert best_q(read(AWKWARD / "resolution.csv"), resolution) == pytest.approx(q, abs=1e-6)


def test_the_choices_for_negative_weights(read):
    path = AWKWARD / "negative-weight.csv"
    with pytest.raises(NegativeWeights, match=r"negative-weight\.csv, line 7.*--negative") as refusal:
        read(path, negative="refuse")
    assert read(path).is_signed
    assert "negative on 1 edge" in read(path).notes[0]
    assert "--" not in refusal.value.cause
    dropped = read(path, negative="drop")
    assert sizes(dropped) == (7, 8, 26)
    assert best_q(dropped) == pytest.approx(0.488166, abs=1e-6)
    assert sizes(read(path, negative="absolute")) == (7, 9, 28)
    assert sizes(read(path, negative="ignore")) == (7, 9, 9)


@pytest.mark.parametrize(
    ("name", "notes"),
    [
        ("bom.csv", ()),
        ("blank-endpoint.csv", ("Skipped 1 edge with a missing end, first at line 11.",)),
        ("nan-weights.net", ("Counted 2 missing weights as 1.",)),
        ("repeated-edge.gml", ("Added up 2 repeated edges.",)),
    ],
)
def test_notes(read, name, notes):
    assert read(AWKWARD / name).notes == notes


def test_shown_names(read):
    graph = read(AWKWARD / "yed-labels.graphml")
    assert " ".join(graph.label(node) for node in range(7)) == "fir oak elm ash yew box pine"
    assert " ".join(read(AWKWARD / "windows-1252.csv").names) == "François Günther Inês Muñoz Søren Zoë Þóra"


@pytest.mark.parametrize("folder", ["published", "large"])
def test_published_files(read, shared_graphs, folder):
    for row in expectations(shared_graphs / folder):
        path = shared_graphs / folder / row["file"]
        if row["nodes"]:
            assert sizes(read(path)) == expected_sizes(row), row["file"]
        else:
            with pytest.raises(CoterieError, match=r"table of nodes|partition, not a network"):
                read(path)


@pytest.mark.parametrize(
    ("edges", "nodes", "column"),
    [
        ("Dataset1-Media-Example-EDGES.csv", "Dataset1-Media-Example-NODES.csv", "media"),
        ("asoiaf-all-edges.csv", "asoiaf-all-nodes.csv", "label"),
        ("quaker-edges.csv", "quaker-nodes.csv", "gender"),
    ],
)
def test_published_node_tables(read, shared_graphs, edges, nodes, column):
    graph = read(shared_graphs / "published/csv" / edges)
    joined = join_node_table(graph, shared_graphs / "published/csv" / nodes)
    assert joined.notes[:-1] == graph.notes
    assert f"for {graph.node_count} nodes." in joined.notes[-1]
    assert all(attribute(joined, column).values())


def assert_agrees(graph, found, reference, community_of):
    groups = nx.utils.groups(community_of).values()
    undirected = nx.MultiGraph(list(reference.edges()))
    assert q_of(graph, found.membership) == pytest.approx(nx.community.modularity(undirected, groups))
    directed = nx.community.modularity(reference, groups)
    assert q_of(graph, found.membership, directed=True) == pytest.approx(directed)


def test_departments_agree_with_networkx(read, shared_graphs):
    path = shared_graphs / "published/edgelist/email-Eu-core.txt"
    labels = path.with_name("email-Eu-core-department-labels.txt")
    graph = read(path)
    departments = dict(line.split() for line in labels.read_text().splitlines()[1:])
    assert_agrees(
        graph, read_partition(graph, labels), nx.read_edgelist(path, create_using=nx.DiGraph), departments
    )


def test_student_government_agrees_with_networkx(read, shared_graphs):
    path = shared_graphs / "published/pajek/StudentGov.net"
    graph, lines = read(path), path.read_text().splitlines()
    arcs = [line for line in lines[lines.index("*Arcs") + 1 :] if line.strip()[:1].isdigit()]
    values = path.with_suffix(".clu").read_text().split()[-11:]
    reference = nx.parse_edgelist(arcs, create_using=nx.DiGraph, nodetype=int)
    assert_agrees(
        graph, read_partition(graph, path.with_suffix(".clu")), reference, dict(enumerate(values, 1))
    )
