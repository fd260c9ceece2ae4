import json

import networkx as nx
import pytest

import guiapp
from guiapp.analysis.comparison import compare
from guiapp.cli.main import main


def test_another_graphs_partition_is_compared_on_the_shared_nodes(tmp_path, capsys):
    first, second = nx.karate_club_graph(), nx.relabel_nodes(nx.barbell_graph(6, 0), lambda node: node + 26)
    found = guiapp.find_communities(second)
    shared = range(26, 34)
    clubs = [first.nodes[node]["club"] == "Officer" for node in shared]
    first.nodes[26]["club"], clubs[0] = "Mr. Hi", False
    expected = compare(clubs, [found.as_dict()[node] for node in shared])
    guiapp.write_graph(first, tmp_path / "first.graphml")
    for name in ("next.csv", "next.coterie"):
        guiapp.write_graph(second, tmp_path / name, found)
        for other in (found, found.as_sets(), tmp_path / name):
            result = guiapp.compare(first, "club", other)
            assert (result.shared_nodes, result.ami) == (8, pytest.approx(expected.ami))
            assert result.differing.tolist() == (26 + expected.differing).tolist()
        main(["compare", str(tmp_path / "first.graphml"), "club", str(tmp_path / name), "--json"])
        report = json.loads(capsys.readouterr().out)
        assert (report["shared_nodes"], report["ami"]) == (8, pytest.approx(expected.ami))
        assert report["scores"][1] is None


def test_partitions_that_share_no_node_are_refused():
    with pytest.raises(guiapp.CoterieError, match="share no node"):
        guiapp.compare(nx.path_graph(4), {0: "a", 1: "b"}, {2: "a", 9: "b"})
