import networkx as nx
import numpy as np
import pytest

import guiapp


@pytest.mark.parametrize("extension", [".graphml", ".gexf", ".gml", ".json", ".xlsx", ".coterie"])
def test_a_membership_and_positions_stay_with_their_nodes(shuffled, tmp_path, extension):
    found, path = guiapp.find_communities(shuffled), tmp_path / f"out{extension}"
    guiapp.write_graph(shuffled, path, found.membership, [(node, node**2) for node in shuffled])
    graph = guiapp.read_graph(str(path))
    assert graph.positions.tolist() == [[int(name), int(name) ** 2] for name in graph.names]
    assert guiapp.read_partition(graph, "community").tolist() == [
        found.as_dict()[int(name)] for name in graph.names
    ]


def test_a_csv_file_gets_the_membership_if_there_is_one(shuffled, tmp_path):
    found, path = guiapp.find_communities(shuffled), tmp_path / "out.csv"
    guiapp.write_graph(shuffled, path, found)
    assert np.array_equal(guiapp.read_partition(shuffled, path), found.membership)
    guiapp.write_graph(shuffled, path, found, table="nodes")
    assert guiapp.compare(shuffled, "club", guiapp.read_partition(shuffled, path, "club")).identical
    guiapp.write_graph(shuffled, path)
    assert nx.utils.edges_equal(
        nx.relabel_nodes(guiapp.read_graph(path).to_networkx(), int).edges(data="weight"),
        shuffled.edges(data="weight"),
    )


def test_reading_options(tmp_path):
    path = tmp_path / "trade.csv"
    path.write_text("year,giver,taker,tonnes\n2020,ann,bob,-3\n2021,cy,dee,4\n")
    with pytest.raises(guiapp.CoterieError, match="not clear which columns"):
        guiapp.read_graph(path)
    graph = guiapp.read_graph(path, "tonnes", source=2, target="taker", negative="absolute")
    assert (graph.names, graph.edges.tolist()) == (["ann", "bob", "cy", "dee"], [[0, 1], [2, 3]])
    assert graph.weights.tolist() == [3, 4]
    with pytest.raises(guiapp.CoterieError, match="refuse, drop"):
        guiapp.read_graph(path, negative="skip")
