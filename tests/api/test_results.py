"""Results as pandas objects, and their summaries."""

import networkx as nx
import pandas as pd
import pytest
from lxml import html

import guiapp

MARKUP = "<script>a&b</script>"


def test_results_join_back_to_the_callers_frame(shuffled):
    edges = nx.to_pandas_edgelist(shuffled)
    found = guiapp.find_communities(edges)
    joined = edges.join(found.to_pandas(), on="source")
    assert joined["community"].tolist() == [found.as_dict()[node] for node in edges["source"]]
    assert guiapp.modularity(shuffled, found.to_pandas()) == pytest.approx(found.modularity)
    assert found.trace.to_pandas()["modularity"].iloc[-1] == pytest.approx(found.modularity)


def test_tables_by_node_keep_each_value_with_its_node(shuffled):
    report = guiapp.describe(shuffled, "club")
    assert report.to_pandas()["degree"].to_dict() == dict(shuffled.degree)
    assert report.to_pandas("communities")["nodes"].to_dict() == {0: 17, 1: 17}
    steady = guiapp.stability(shuffled, runs=3)
    assert steady.to_pandas()["firmness"].to_dict() == dict(zip(shuffled, steady.firmness, strict=True))
    assert guiapp.compare(shuffled, steady.to_pandas()["community"], steady.consensus).identical
    one, other = {node: node % 2 for node in range(1, 34)}, {node: node % 2 for node in range(33)} | {5: 0}
    compared = guiapp.compare(shuffled, one, other).to_pandas()
    assert (len(compared), compared.query("differs").index.tolist()) == (32, [5])
    opinions = guiapp.second_opinion(shuffled)
    assert opinions.to_pandas()["map"].equals(opinions["map"].to_pandas())
    assert guiapp.score(shuffled, opinions.to_pandas()["map"], "map") == pytest.approx(opinions["map"].score)


def test_other_tables(shuffled):
    swept, tested = guiapp.sweep(shuffled, steps=3), guiapp.significance(shuffled, 19)
    assert swept.to_pandas()["communities"].to_dict() == {p.resolution: p.communities for p in swept.points}
    assert tested.to_pandas().mean() == pytest.approx(tested.null_mean)
    grid = nx.grid_2d_graph(3, 3)
    assert guiapp.find_communities(grid).to_pandas().index.tolist() == list(grid)


def test_a_graph_comes_back_from_its_tables(shuffled):
    graph = guiapp.Graph.from_networkx(shuffled)
    again = guiapp.read_graph(graph.to_pandas(), nodes=graph.to_pandas("nodes"))
    assert nx.utils.edges_equal(again.to_networkx().edges(data=True), shuffled.edges(data=True))
    assert dict(again.to_networkx().nodes(data=True)) == dict(shuffled.nodes(data=True))
    with pytest.raises(guiapp.CoterieError, match="edges, nodes"):
        graph.to_pandas("arcs")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (guiapp.read_graph, MARKUP),
        (guiapp.find_communities, MARKUP),
        (guiapp.describe, MARKUP),
        (guiapp.second_opinion, "map finds"),
        (lambda edges: guiapp.significance(edges, 19), "19 rewirings"),
        (lambda edges: guiapp.sweep(edges, steps=3), "3 resolutions from 0.1 to 10"),
        (lambda edges: guiapp.stability(edges, 3), "2 communities in the consensus of 3 runs"),
        (lambda edges: guiapp.compare(edges, range(6), range(6)), "differing on 0 of 6 nodes"),
    ],
)
def test_summaries_are_short_and_keep_names_as_text(call, words):
    edges = pd.DataFrame({"source": [MARKUP, *"bcdef", MARKUP], "target": ["b", "c", MARKUP, *"efdd"]})
    result = call(edges.assign(**{MARKUP: "x"}))
    page = html.fromstring(result._repr_html_())
    assert words in page.text_content()
    assert not page.findall(".//script")
    assert len(repr(result)) < 200


def test_tracked_communities_come_as_a_frame():
    edges = pd.DataFrame(
        {"source": [1, 2, 3, 1, 2, 3], "target": [2, 3, 1, 2, 3, 4], "book": [1, 1, 1, 2, 2, 2]}
    )
    tracked = guiapp.track(edges, time="book")
    assert tracked.to_pandas().groupby("slice")["node"].agg(set).to_dict() == {1: {1, 2, 3}, 2: {1, 2, 3, 4}}
    assert "over 2 slices" in tracked._repr_html_()
