import csv
from pathlib import Path

import networkx as nx
import pyarrow.csv
import pytest
from python_calamine import CalamineWorkbook
from scipy.stats import kruskal

import guiapp
from guiapp.analysis import betweenness

COLUMNS = [
    "node",
    "community",
    "degree",
    "strength",
    "participation",
    "within_z",
    "pagerank",
    "betweenness",
    "core",
]
FILES = {"nodes": "out.csv", "communities": "out-communities.csv", "attributes": "out-attributes.csv"}


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8").splitlines()))


@pytest.fixture
def sampled(monkeypatch):
    """The club counts as large."""
    for name, value in (("_MOST_EXACT_WORK", 0), ("_SAMPLED_WORK", 0), ("_FEWEST_SOURCES", 16)):
        monkeypatch.setattr(betweenness, name, value)


def test_the_tables_follow_the_callers_nodes():
    club = nx.karate_club_graph()
    source = nx.Graph()
    source.add_nodes_from(
        (node, {**club.nodes[node], "born": 1900 + node * node}) for node in range(33, -1, -1)
    )
    source.add_edges_from(club.edges(data=True))
    del source.nodes[5]["born"]
    found = guiapp.describe(source, "club")
    nodes = found.nodes.to_pydict()
    assert list(nodes) == COLUMNS
    assert nodes["node"] == list(source)
    assert nodes["betweenness"] == pytest.approx(list(nx.betweenness_centrality(source).values()))
    assert nodes["strength"] == [weight for _, weight in source.degree(weight="weight")]
    assert found.communities.select(["community", "name", "nodes"]).to_pylist() == [
        {"community": 0, "name": "Mr. Hi", "nodes": 17},
        {"community": 1, "name": "Officer", "nodes": 17},
    ]
    years = [
        [data["born"] for data in source.nodes.values() if data["club"] == side and "born" in data]
        for side in ("Mr. Hi", "Officer")
    ]
    test = kruskal(*years)
    first, second = found.attributes.to_pylist()
    assert (first["attribute"], first["kind"], first["effect"]) == ("club", "category", pytest.approx(1))
    assert second == pytest.approx(
        {"attribute": "born", "kind": "number", "effect": test.statistic / 32, "p_value": test.pvalue}
    )
    assert (found.missing, found.estimates) == ({"club": 0, "born": 1}, {})
    switched = guiapp.describe(source, "club", attribute_kinds={"born": "category"})
    assert set(switched.attributes["kind"].to_pylist()) == {"category"}


@pytest.mark.parametrize("source", [nx.empty_graph(0), nx.empty_graph(3), nx.grid_2d_graph(2, 2)])
def test_graphs_with_little_to_describe(source):
    found = guiapp.describe(source, [0] * len(source))
    assert (len(found.nodes), len(found.attributes)) == (len(source), 0)
    assert found.attributes.column_names == ["attribute", "kind", "effect", "p_value"]


def test_direction_adds_two_degrees():
    source = nx.DiGraph([("b", "a"), ("c", "a")])
    found = guiapp.describe(source, [0, 0, 1], directed=True).nodes
    assert found.column_names == [*COLUMNS, "in_degree", "out_degree"]
    assert found["in_degree"].to_pylist() == [0, 2, 0]


def test_the_files_hold_the_tables_of_the_api(report):
    expected = guiapp.describe(guiapp.read_graph("karate.graphml"), "club", weighted=False)
    line = "describe karate.graphml --partition club --unweighted -o"
    assert report(line, "out.csv")["outputs"] == list(FILES.values())
    assert report(line, "out.xlsx")["outputs"] == ["out.xlsx"]
    book = CalamineWorkbook.from_path("out.xlsx")
    for name, file in FILES.items():
        table = getattr(expected, name)
        options = pyarrow.csv.ConvertOptions(column_types=table.schema)
        assert pyarrow.csv.read_csv(file, convert_options=options).equals(table)
        headings, *rows = book.get_sheet_by_name(name.title(), load_merged_cells=False).to_python()
        assert [dict(zip(headings, row, strict=True)) for row in rows] == table.to_pylist()
    assert report(line, "one.csv", "--table", "communities")["outputs"] == ["one.csv"]
    assert rows_of("one.csv") == rows_of("out-communities.csv")


def test_a_project_is_described_as_it_was_saved(report):
    saved = report("detect karate.graphml --min-degree 3 --unweighted -o club.coterie")
    found = report("describe club.coterie --top 2 -o out.csv")
    assert (found["modularity"], found["weighted"]) == (saved["modularity"], False)
    assert len(found["profiles"]) == 2 < found["communities"]
    assert len(rows_of("out.csv")) == 22


def test_a_profile_in_json(report):
    first, _ = report("describe karate.graphml --partition club --unweighted")["profiles"]
    assert (first["name"], first["nodes"]) == ("Mr. Hi", 17)
    assert first["leaders"][0] == {"node": "0", "label": "0", "weight": 16}
    assert first["closest"] == [{"community": 1, "weight": 11}]
    assert first["telling"][0]["shares"][0] == {"value": "Mr. Hi", "share": 1, "overall": 0.5}


def test_no_file_beside_the_output_is_lost(run):
    assert run("detect karate.csv -o out-communities.csv").code == 0
    before = Path("out-communities.csv").read_bytes()
    for line in ("", "--partition out-communities.csv"):
        outcome = run(f"describe karate.csv -o out.csv {line}")
        assert (outcome.code, "--force" in outcome.err) == (1, True)
    assert Path("out-communities.csv").read_bytes() == before
    assert not Path("out.csv").exists()
    assert run("describe karate.csv -o karate.csv").code == 1
    assert run("describe karate.csv -o out.gml").code == 2
    assert run("describe karate.csv -o out.csv --force").code == 0
    assert run("describe karate.csv -o out.csv").code == 0


@pytest.mark.usefixtures("sampled")
def test_an_estimate_says_so_unless_exact_is_asked_for(run, report, karate):
    sample = "a random sample of 16 of the 34 nodes (seed 0)"
    found = guiapp.describe(karate, "club")
    assert found.estimates == report("describe karate.graphml")["estimates"] == {"betweenness": sample}
    assert found.nodes.schema.field("betweenness").metadata == {b"estimate": sample.encode()}
    assert sample.encode() in found.nodes.schema.metadata[b"betweenness"]
    assert "Betweenness (estimate)" in run("describe karate.graphml -o out.csv").out
    assert {"betweenness", "betweenness_estimate"} & set(rows_of("out.csv")[0]) == {"betweenness_estimate"}

    assert "estimate" not in run("describe karate.graphml --exact -o out.csv").out
    written = {row["node"]: float(row["betweenness"]) for row in rows_of("out.csv")}
    assert written == pytest.approx(nx.betweenness_centrality(karate))
    assert guiapp.describe(karate, "club", exact=True).nodes.schema.metadata is None


def test_detect_leaves_the_slow_measures_to_describe(run, karate):
    assert run("detect karate.graphml --table nodes -o nodes.csv").code == 0
    measures = {"degree", "participation", "pagerank", "betweenness", "core"}
    assert measures & set(rows_of("nodes.csv")[0]) == {"degree", "participation"}
