import csv
import json
import re
import shlex

import networkx as nx
import pytest
from PySide6.QtGui import QImage

from guiapp.cli.main import main
from tests.ui import journeys


def rows(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def made_up_novel(folder):
    graph = nx.disjoint_union(nx.random_partition_graph([25] * 4, 0.3, 0.01, seed=1), nx.path_graph(3))
    lines = [f"c{a},c{b},Undirected,{1 + (a + b) % 4}" for a, b in graph.edges]
    (folder / "edges.csv").write_text("\n".join(["Source,Target,Type,weight", *lines]))
    (folder / "nodes.csv").write_text("\n".join(["Id,Label", *(f"c{node},Part {node}" for node in graph)]))
    return (
        folder / "edges.csv",
        folder / "nodes.csv",
        ["Part 11", "Part 37", "Part 62"],
        ["Part 20", "Part 90"],
    )


def test_a_researcher_leaves_with_a_figure_a_table_and_methods(
    user, shared_graphs_folder, tmp_path, monkeypatch, capsys
):
    edges, nodes = (
        shared_graphs_folder / "published" / "csv" / f"asoiaf-all-{part}.csv" for part in ("edges", "nodes")
    )
    corrected, leaders = ["Jorah Mormont", "Theon Greyjoy", "Davos"], ["Jon Snow", "Daenerys"]
    if not edges.exists():
        edges, nodes, corrected, leaders = made_up_novel(tmp_path)
    names = dict(zip(leaders, ["North & Wall", "East"], strict=True))
    journeys.open_tables(user, edges, nodes)
    list(journeys.researcher(user, tmp_path, corrected, names, "One column, 89 mm"))

    (width,) = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ", (tmp_path / "figure.pdf").read_bytes())
    assert float(width) / 72 * 25.4 == pytest.approx(89, abs=0.2)
    membership = {row["node"]: row["community"] for row in rows(tmp_path / "membership.csv")}
    graph = nx.Graph((row["Source"], row["Target"], {"weight": float(row["weight"])}) for row in rows(edges))
    largest = graph.subgraph(max(nx.connected_components(graph), key=len))
    q = nx.community.modularity(largest, nx.utils.groups(membership).values())
    methods = (tmp_path / "methods.txt").read_text(encoding="utf-8")
    assert f"Q = {q:.4f}" in methods
    assert "3 edits by hand then reassigned 3 nodes" in methods
    monkeypatch.chdir(edges.parent)
    assert main([*shlex.split(methods.partition(": coterie ")[2]), "--json"]) == 0
    run = user.document.state.history.runs[0]
    assert json.loads(capsys.readouterr().out)["modularity"] == pytest.approx(run.trace.final_score)


def test_an_analyst_opens_splits_moves_and_exports(user, tmp_path):
    user.command("sample-Large planted partition")
    steps = journeys.analyst(user, tmp_path)
    next(steps)
    planted = user.window.attributes.live.result.chosen
    assert (planted.attribute.name, planted.effect) == ("group", pytest.approx(1, abs=0.02))
    list(steps)

    assert QImage(str(tmp_path / "overview.png")).width() > 2000
    nodes, communities = rows(tmp_path / "nodes.csv"), rows(tmp_path / "communities.csv")
    assert [int(row["community"]) for row in nodes] == user.window.membership().tolist()
    assert sum(float(row["modularity"]) for row in communities) == pytest.approx(user.document.score)


def test_a_historian_finds_the_split_and_the_merge(user, tmp_path):
    usual, stiff, loose = journeys.historian(user, tmp_path)

    assert (usual[:4], stiff, loose) == ([4, 4, 4, 5], [4] * 9, [4, 4, 4, 5, 5, 5, 4, 4, 4])
    assert len(rows(tmp_path / "membership.csv")) == 120 * 9
    user.check_q()
