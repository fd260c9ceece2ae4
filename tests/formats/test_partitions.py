import pyarrow as pa
import pyarrow.parquet
import pytest

from guiapp.formats.partitions import (
    partition_by_name,
    partition_from_attribute,
    read_partition,
    stored_partition,
)
from guiapp.graph.graph import Graph
from guiapp.model.operations.use_partition import find_partition
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish
from tests.formats.views import SAMPLES, attribute, join_node_table, places, workbook


@pytest.fixture
def path_of_four(read):
    return read("from,to\na,b\nb,c\nc,d\n", "edges.csv")


def test_a_node_table_says_what_did_not_match(read, saved):
    nodes = saved("Age;Id;Label\n1,5;b;Bee\n2;a;007\n3;z;Zed\n4;a;Again\n", "nodes.csv")
    graph = read("from,to\na,b\nb,c\n", nodes=nodes)
    assert attribute(graph, "Age") == {"a": 2, "b": 1.5, "c": None}
    assert [graph.label(node) for node in range(3)] == ["007", "Bee", "c"]
    assert graph.notes == (
        "Joined nodes.csv by 'Id': 2 attributes for 2 nodes.",
        "1 id in nodes.csv matched no node: 'z'. To keep such nodes, open both files together, or give "
        "--all-nodes.",
        "1 node had no row in nodes.csv: 'c'.",
        "Skipped 1 row of nodes.csv whose id had come before.",
    )


def test_a_node_table_gives_positions(path_of_four, saved):
    graph = join_node_table(path_of_four, saved("id,x,y\nd,3,1\nc,2,0\nb,1,1\na,0,0\n"))
    assert places(graph)["d"] == [3, 1]
    assert not graph.node_attributes


def test_a_table_may_go_by_labels(read, saved):
    graph = join_node_table(read(SAMPLES / "wood.gexf"), saved("name,age\nFir,1\nOak,2\nElm,3\n"))
    assert attribute(graph, "age") == {"fir": 1, "oak": 2, "elm": 3}


@pytest.mark.parametrize(
    "text",
    [
        "node,community\nd,10\nc,10\nb,9\na,9\n",
        "a 9\nb 9\nc 10\nd 10\n",
        "who\tside\na\t0.0\nb\t0\nc\t1\nd\t1.0\n",
        "Id,Label,degree,modularity_class\na,A,1,0\nb,B,2,0\nc,C,2,3\nd,D,1,3\n",
        '"","x"\n"a",1\n"b",1\n"c",2\n"d",2\n',
        "cluster,name\n0,a\n0,b\n1,c\n1,d\n",
    ],
)
def test_forms_of_a_partition(path_of_four, saved, text):
    found = read_partition(path_of_four, saved(text))
    assert (found.membership.tolist(), found.names) == ([0, 0, 1, 1], {})


def test_binary_tables_and_numbered_nodes(tmp_path):
    graph = Graph.from_edges([(0, 1), (1, 2)])
    pyarrow.parquet.write_table(pa.table({"node": [2, 1, 0], "community": [5, 5, 1]}), tmp_path / "p.parquet")
    workbook(tmp_path / "p.xlsx", Sheet=[[0, 1], [1, 5], [2, 5]])
    for name in ("p.parquet", "p.xlsx"):
        assert finish(find_partition(graph, str(tmp_path / name))).membership.tolist() == [0, 1, 1]


def test_row_numbers_are_ids_only_where_no_other_column_is(read, saved):
    graph = read("0 1\n1 2\n")
    shuffled = saved(",member,side\n0,2,5\n1,0,4\n2,1,4\n", "sides.csv")
    assert attribute(join_node_table(graph, shuffled), "side") == {"0": 4, "1": 4, "2": 5}
    assert read_partition(graph, shuffled).membership.tolist() == [0, 0, 1]
    assert read_partition(graph, saved(",group,age\n0,1,7\n1,0,8\n2,0,9\n")).membership.tolist() == [1, 0, 0]


def test_the_index_that_pandas_leaves_in_parquet(read, tmp_path):
    path = tmp_path / "table.parquet"
    pyarrow.parquet.write_table(
        pa.table({"giver": ["a", "b"], "taker": ["b", "c"], "__index_level_0__": [7, 3]}), path
    )
    graph = read(path)
    assert (graph.names, dict(graph.rows.attributes)) == (["a", "b", "c"], {})
    pyarrow.parquet.write_table(
        pa.table({"group": [1, 0, 0], "age": [7, 8, 9], "__index_level_0__": list("cba")}), path
    )
    assert read_partition(graph, path).membership.tolist() == [0, 0, 1]


def test_text_values_name_the_communities(path_of_four, saved):
    found = read_partition(path_of_four, saved("a,Team 10\nb,Team 10\nc,team 9\nd,team 9\n"))
    assert (found.membership.tolist(), found.names) == ([1, 1, 0, 0], {0: "team 9", 1: "Team 10"})


def test_nodes_without_a_value_stand_alone_and_are_reported(path_of_four, saved):
    found = read_partition(path_of_four, saved("node,community\na,\nb,4\nc,4\n"))
    assert (found.membership.tolist(), found.unassigned) == ([1, 0, 0, 2], 2)
    assert "'a', 'd'" in found.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("node,community\nx,0\ny,1\n", "None of the table's ids"),
        ("node,community\na,0\nx,1\n", "covers only 1 of the 4"),
        ("node,community\na,0\nb,0\nc,1\na,1\n", "line 5: The node 'a' is in two"),
        ("id,age,height\na,1,2\nb,3,4\n", "not clear which column"),
        ("*Vertices 3\n1\n1\n2\n", "3 values, but the graph has 4"),
        ("*Vertices 4\n1\n1\n2\n2\n", "goes by vertex numbers"),
    ],
)
def test_refusals(path_of_four, saved, text, message):
    with pytest.raises(CoterieError, match=message):
        read_partition(path_of_four, saved(text))


def test_clu_follows_the_order_of_the_network_file(read, saved):
    graph = read(SAMPLES / "wood.paj")
    found = read_partition(graph, saved("*Vertices 4\n0\n1\n2\n3\n", "order.clu"))
    assert dict(zip(graph.names, found.membership, strict=True)) == {
        "old fir": 0,
        "oak": 1,
        "elm": 2,
        "ash": 3,
    }
    assert read_partition(graph, SAMPLES / "wood.paj").membership.tolist() == [1, 1, 0, 0]


def test_attributes(read, path_of_four):
    graph = read(SAMPLES / "wood.gexf")
    stored = stored_partition(graph)
    assert (stored.membership.tolist(), stored.colours) == ([0, 1, 0], {0: 0x00FF00, 1: 0xFF0010})
    assert partition_from_attribute(graph, "LABEL").names == {0: "Elm", 1: "Fir", 2: "Oak"}
    assert stored_partition(path_of_four) is None
    with pytest.raises(CoterieError, match=r"no file or node attribute 'club'.*'label'"):
        finish(find_partition(graph, "club"))


@pytest.mark.parametrize("spelling", ["Zoë\u00a0Li", "Zoe\u0308 Li", "\u200eZoë\u202fLi\u200b"])
@pytest.mark.parametrize("header", ["", "node,side\n"])
def test_ids_match_as_they_do_in_an_edge_list(read, saved, spelling, header):
    for in_graph, in_table in (("Zoë Li", spelling), (spelling, "Zoë Li")):
        graph = read(f"from,to\n{in_graph},ann\nann,bob\n")
        table = saved(f"{header}{in_table},1\nann,1\nbob,2\n", "sides.csv")
        found = read_partition(graph, table)
        assert (found.notes, found.membership[graph.index_of(in_graph)]) == ((), 0)
        assert join_node_table(graph, table).node_attributes["side" if header else "column 2"].null_count == 0
        assert partition_by_name(graph, ["bob", in_table, "ann"], found).unassigned == 0


def test_ids_that_passed_through_floats_match(read, saved):
    found = read_partition(read("1 2\n2 3\n"), saved("node,community\n1.0,0\n2.0,0\n3.0,1\n"))
    assert found.membership.tolist() == [0, 0, 1]


def test_an_exact_id_outranks_one_that_looks_the_same(saved):
    graph = Graph.from_edges([("a b", "a\u00a0b")])
    assert read_partition(graph, saved("a\u00a0b,1\na b,0\n")).membership.tolist() == [0, 1]


def test_a_community_has_one_spelling(path_of_four, saved):
    found = read_partition(path_of_four, saved("a,Red team\nb,Red\u00a0team\nc,Blue\nd,Blue\n"))
    assert (found.membership.tolist(), found.names) == ([1, 1, 0, 0], {0: "Blue", 1: "Red team"})
