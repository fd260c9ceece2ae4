"""Tables, matrices and igraph's graphs as the graph of a call."""

import subprocess
import sys

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse

import guiapp

CLUB = nx.karate_club_graph()
EDGES = nx.to_pandas_edgelist(CLUB)
SIDES = pd.Series(dict(CLUB.nodes(data="club")))
TABLES = {"pandas": pd.DataFrame, "polars": pl.DataFrame, "arrow": pa.table}


@pytest.fixture(params=TABLES)
def table(request):
    return TABLES[request.param]


@pytest.mark.parametrize(
    "source",
    [
        EDGES,
        EDGES.sample(frac=1, random_state=0),
        EDGES.set_index(["source", "target"]),
        EDGES.astype("category"),
        EDGES.astype("Int64"),
        EDGES.astype(float),
        EDGES.to_numpy(),
        EDGES.to_records(index=False),
        pl.from_pandas(EDGES),
        pa.table(EDGES),
        igraph.Graph.from_networkx(CLUB),
        nx.to_numpy_array(CLUB),
        nx.to_pandas_adjacency(CLUB),
        nx.to_scipy_sparse_array(CLUB),
        scipy.sparse.lil_matrix(nx.to_numpy_array(CLUB)),
    ],
    ids=lambda source: type(source).__name__,
)
def test_every_form_gives_the_same_communities_by_integer_id(source):
    found, expected = guiapp.find_communities(source), guiapp.find_communities(CLUB)
    assert found.as_dict() == expected.as_dict()
    assert {type(name) for name in found.names} == {int}
    assert found.modularity == pytest.approx(nx.community.modularity(CLUB, found.as_sets()))


def test_a_path_is_a_graph_and_a_table_is_read_as_its_file_is(table, tmp_path):
    columns = {"weight": [2, 2, None, 3, 3], "to": [" b", "a", "c", None, "c"], "from": list("abbcd")}
    pd.DataFrame(columns).to_csv(path := tmp_path / "edges.csv", index=False)
    ours, files = guiapp.read_graph(table(columns)), guiapp.read_graph(path)
    assert (ours.names, ours.directed) == (files.names, files.directed)
    assert ours.weights.tolist() == files.weights.tolist()
    assert len(ours.notes) == len(files.notes)
    for source in (table(columns), path, str(path)):
        with pytest.warns(UserWarning, match="Skipped 1 edge|Counted 1 missing") as caught:
            assert guiapp.find_communities(source).names == files.names
        assert [each.filename for each in caught] == [__file__] * 2


def test_an_unclear_table_asks_and_options_answer(table):
    edges = table({"year": [2001, 2002, 2003], "x": ["a", "b", "c"], "y": ["b", "c", "a"], "n": [1, 2, 3]})
    with pytest.raises(guiapp.CoterieError, match=r"source='x', target='y'.*read_graph"):
        guiapp.find_communities(edges)
    assert guiapp.read_graph(edges, "n", source="x", target="y").weights.tolist() == [1, 3, 2]


def test_only_ids_that_were_numbers_are_numbers(table):
    assert guiapp.read_graph(table({"source": ["1", "2"], "target": ["2", "3"]})).names == ["1", "2", "3"]
    mixed = table({"source": [-1, 2**60], "target": ["7", "x"]})
    assert set(guiapp.read_graph(mixed).names) == {-1, 2**60, "7", "x"}
    objects = pd.DataFrame({"source": [1, "a", 2], "target": ["a", 2, 1]})
    assert guiapp.read_graph(objects).names == [1, 2, "a"]
    kinds = pl.DataFrame({"source": ["a", "b"], "target": ["b", "c"]}).cast(pl.Categorical)
    assert guiapp.read_graph(kinds).names == ["a", "b", "c"]


@pytest.mark.parametrize(
    "nodes",
    [
        SIDES.to_frame("club"),
        SIDES[::-1].rename_axis("member").to_frame("club"),
        pd.DataFrame({"age": np.arange(34) % 5 + 20, "club": SIDES}),
        pd.DataFrame({"member": SIDES.index[::-1], "club": SIDES.to_numpy()[::-1]}),
        pl.DataFrame({"club": SIDES.tolist(), "id": range(34)}),
    ],
)
def test_a_table_of_nodes_is_joined_by_id(nodes):
    assert guiapp.modularity((EDGES, nodes), "club") == guiapp.modularity(CLUB, "club")
    graph = guiapp.read_graph(nx.to_numpy_array(CLUB), nodes=nodes)
    assert graph.node_attributes["club"].to_pylist() == SIDES.tolist()
    assert set(graph.node_attributes) <= {"club", "age"}


@pytest.mark.parametrize("source", [CLUB, nx.to_numpy_array(CLUB), guiapp.Graph.from_networkx(CLUB)])
def test_a_node_that_is_left_out_gives_a_warning(source):
    with pytest.warns(UserWarning, match="matched no node: '34'"):
        found = guiapp.find_communities((source, pd.DataFrame({"id": range(35), "age": 20})))
    assert len(found.membership) == 34


@pytest.mark.parametrize("saved", [(), ("edges",), ("nodes",), ("edges", "nodes")], ids=str)
def test_a_pair_keeps_the_nodes_without_edges_and_a_join_adds_none(tmp_path, saved):
    tables = {"edges": pd.DataFrame({"source": [1, 3], "target": [3, 10], "weight": [2, 5]})}
    tables["nodes"] = pd.DataFrame({"id": [10, 2, 3, 1], "age": [40, 20, 30, 10]})
    for name in saved:
        tables[name].to_csv(path := tmp_path / f"{name}.csv", index=False)
        tables[name] = path
    edges, nodes = tables.values()
    names = list(map(str if "edges" in saved else int, [1, 2, 3, 10]))
    graph = guiapp.read_graph((edges, nodes))
    assert (list(graph.names), graph.node_attributes["age"].to_pylist()) == (names, [10, 20, 30, 40])
    assert (graph.edges.tolist(), graph.weights.tolist()) == ([[0, 2], [2, 3]], [2, 5])
    assert list(guiapp.find_communities((edges, nodes)).as_dict()) == names
    joined = guiapp.read_graph(edges, nodes=nodes)
    assert joined.node_count == 3
    assert "matched no node: '2'. To keep such nodes" in joined.notes[-1]


def test_a_correlation_matrix_keeps_its_own_order_and_labels():
    first, second, *noise = np.random.default_rng(0).normal(size=(6, 200))
    columns = dict(zip(["z", 10, "y", 2], np.array([first, second, first, second]) + noise, strict=True))
    matrix = pd.DataFrame(columns).corr()
    found = guiapp.find_communities(matrix)
    assert found.names == ["z", 10, "y", 2]
    assert found.membership[0] == found.membership[2] != found.membership[1] == found.membership[3]
    assert guiapp.modularity(matrix[[2, "y", "z", 10]], [0, 1, 0, 1]) == pytest.approx(found.modularity)
    assert guiapp.read_graph(matrix).self_loop_count == 0
    assert guiapp.read_graph(matrix, keep_diagonal=True).self_loop_count == 4
    bare = pl.DataFrame({str(name): values for name, values in columns.items()}).corr()
    assert guiapp.find_communities(bare).names == ["z", "10", "y", "2"]


def test_a_cross_table_and_an_oblong_matrix_are_two_mode():
    visits = pd.DataFrame({"who": [1, 1, 2, 3, 3], "where": list("abbca")})
    crossed = guiapp.read_graph(pd.crosstab(visits["who"], visits["where"]))
    assert set(crossed.names) == {1, 2, 3, "a", "b", "c"}
    assert crossed.sides.sum() == guiapp.read_graph(np.ones((5, 3))).sides.sum() == 3
    sets = [{1, 2, "b"}, {3, "a", "c"}]
    assert guiapp.modularity(visits, sets, two_mode=True) == guiapp.modularity(crossed, sets)


def test_two_columns_are_edges_or_else_a_question():
    assert guiapp.read_graph(np.array([[5, 7], [7, 9], [9, 5]])).names == [5, 7, 9]
    assert guiapp.read_graph(np.array([["a", "b"], ["b", "c"]])).names == ["a", "b", "c"]
    for doubtful in ([[0, 1]], [[0, 1], [1, 2]], [[0, 1], [1, 0], [1, 1]], [[-1, 2], [2, 3], [3, 4]]):
        with pytest.raises(guiapp.CoterieError, match="shape='edges'"):
            guiapp.find_communities(np.array(doubtful))
    assert guiapp.read_graph(np.array([[0, 1], [1, 2]]), shape="edges").node_count == 3
    assert guiapp.read_graph(np.array([[0, 1], [1, 0], [1, 1]]), shape="matrix").node_count == 5


@pytest.mark.parametrize(
    "bad", [np.arange(4), np.ones((2, 2, 2)), np.eye(3) * 1j, np.empty((0, 0)), pd.DataFrame(), EDGES[:0]]
)
def test_what_is_no_graph_is_refused(bad):
    with pytest.raises(guiapp.CoterieError):
        guiapp.find_communities(bad)


def test_a_sparse_matrix_is_left_as_it_was():
    matrix = scipy.sparse.coo_array(([1.0, 2, 3], ([1, 0, 0], [2, 1, 1])), shape=(4, 4))
    assert guiapp.read_graph(matrix).weights.tolist() == [5, 1]
    assert matrix.row.tolist() == [1, 0, 0]


def test_arrays_follow_an_igraph_graph(shuffled):
    theirs = igraph.Graph.from_networkx(shuffled, vertex_attr_hashable="name")
    found, clustering = guiapp.find_communities(theirs), theirs.community_fastgreedy("weight").as_clustering()
    assert found.names == list(shuffled)
    assert found.modularity == pytest.approx(theirs.modularity(found.membership, "weight"))
    assert guiapp.modularity(theirs, clustering) == pytest.approx(theirs.modularity(clustering, "weight"))
    assert guiapp.modularity(theirs, "club") == guiapp.modularity(CLUB, "club")
    theirs.vs["name"] = "same"
    assert guiapp.find_communities(theirs).names == list(range(34))
    arcs = igraph.Graph([(0, 1), (1, 2), (2, 0), (2, 3), (2, 3)], directed=True)
    assert guiapp.modularity(arcs, [0, 0, 1, 1], directed=True) == pytest.approx(
        arcs.modularity([0, 0, 1, 1])
    )


def test_a_series_goes_by_its_index_and_never_by_position(shuffled):
    expected = guiapp.modularity(CLUB, "club")
    for series in (pd.Series(SIDES.tolist()), SIDES[::-1], SIDES.astype("category")):
        assert guiapp.modularity(shuffled, series) == expected
    assert guiapp.modularity(shuffled, guiapp.describe(CLUB, "club").nodes) == expected
    with pytest.raises(guiapp.CoterieError, match="no node 0"):
        guiapp.modularity(nx.path_graph("abc"), pd.Series([0, 0, 1]))
    with pytest.raises(guiapp.CoterieError, match="missing value"):
        guiapp.modularity(nx.path_graph(3), pd.Series([0, None, 1], dtype="Int64"))


def test_none_of_the_libraries_is_needed():
    program = """
import sys
from guiapp.runtime.unwanted_imports import hide_pandas
hide_pandas()
import guiapp, numpy, pyarrow
for source in (pyarrow.table({"source": [1, 2], "target": [2, 3]}), numpy.ones((3, 3))):
    assert guiapp.find_communities(source)._repr_html_()
assert not {"pandas", "polars", "igraph", "matplotlib", "IPython"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_read_graph_takes_a_pair_too():
    nodes = SIDES.to_frame("club")
    assert guiapp.read_graph((EDGES, nodes)).node_attributes["club"].to_pylist() == SIDES.tolist()
    with pytest.raises(guiapp.CoterieError, match="once"):
        guiapp.read_graph((EDGES, nodes), nodes=nodes)


@pytest.mark.parametrize(
    "source",
    [
        EDGES.pivot(index="source", columns="target", values="weight"),
        pd.crosstab(EDGES["source"], EDGES["target"], EDGES["weight"], aggfunc="sum", margins=True),
        EDGES.astype({"source": "category", "target": "category"}).pivot_table("weight", "source", "target"),
        EDGES.groupby(["source", "target"])["weight"].sum(),
        EDGES.loc[EDGES.index.repeat(EDGES["weight"]), ["source", "target"]].value_counts(),
    ],
)
def test_sums_by_source_and_target_are_the_same_graph(source):
    graph = guiapp.read_graph(source)
    assert graph.names == list(CLUB)
    assert guiapp.modularity(graph, SIDES) == pytest.approx(guiapp.modularity(CLUB, SIDES))


def test_users_and_items_with_the_same_numbers_stay_apart():
    crossed = pd.crosstab(pd.Series([1, 2, 3, 1], name="user"), pd.Series([1, 2, 3, 2], name="item"))
    graph = guiapp.read_graph(crossed)
    assert (graph.node_count, graph.edge_count, graph.sides.sum()) == (6, 4, 3)
    assert guiapp.read_graph(crossed, two_mode=False).node_count == 3


def test_counts_that_are_not_the_weight_give_a_warning():
    with pytest.warns(UserWarning, match="'count'.*`weight`"):
        guiapp.modularity(EDGES.rename(columns={"weight": "count"}), SIDES)


def test_tuples_stay_ids_and_periods_are_times():
    grid = nx.grid_2d_graph(3, 3)
    assert set(guiapp.find_communities(nx.to_pandas_edgelist(grid)).names) == set(grid)
    rows = {node: node[0] for node in grid}
    assert guiapp.modularity(grid, pd.Series(rows)) == guiapp.modularity(grid, rows)
    quarters = pd.PeriodIndex(["2001Q1", "2001Q2"] * 39, freq="Q")
    slices = guiapp.track(EDGES.assign(when=quarters), time="when").slices
    assert [str(each)[:10] for each in slices] == ["2001-01-01", "2001-04-01"]


def test_notes_name_a_scripts_options():
    notes = " ".join(guiapp.read_graph(nx.to_numpy_array(CLUB, weight=None) + np.eye(34)).notes)
    assert "`keep_diagonal`" in notes
    assert "File >" not in notes


def test_a_clustering_of_named_vertices_goes_by_name(shuffled):
    theirs = igraph.Graph.from_networkx(shuffled, vertex_attr_hashable="name")
    clustering = theirs.community_fastgreedy("weight").as_clustering()
    expected = theirs.modularity(clustering, "weight")
    assert guiapp.modularity(guiapp.read_graph(theirs), clustering) == pytest.approx(expected)


def test_track_warns_of_skipped_rows_as_the_others_do(tmp_path):
    edges = EDGES.astype("Int64").assign(when=[2001, 2002] * 39)
    edges.loc[0, "target"] = None
    edges.to_csv(path := tmp_path / "edges.csv", index=False)
    for source in (edges, (edges, SIDES.to_frame("club")), path):
        with pytest.warns(UserWarning, match="Skipped 1 edge") as caught:
            assert guiapp.track(source, time="when").slices == [2001, 2002]
        assert len(caught) == 1


def test_tables_that_are_tracked_are_read_with_the_modes_that_the_call_gives():
    tables = [pa.table({"source": ["a", "a", "b"], "target": ["x", "y", last]}) for last in "yz"]
    assert "Barber" in guiapp.track(tables, two_mode=True).methods
