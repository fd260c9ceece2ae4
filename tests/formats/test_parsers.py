import json
import re

import networkx as nx
import pytest

from guiapp.formats.values import python_dict
from guiapp.runtime.errors import CoterieError
from tests.formats.views import AWKWARD, SAMPLES, attribute, places, weights

OTHER_FORMATS = [
    path
    for path in [*AWKWARD.iterdir(), *SAMPLES.iterdir()]
    if path.suffix not in (".csv", ".tsv", ".txt", ".sif")
]


@pytest.mark.parametrize("path", sorted(OTHER_FORMATS), ids=lambda path: path.name)
def test_content_decides_the_format(read, path):
    windows = b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n")
    assert weights(read(windows, "out.dat")) == weights(read(path))


@pytest.mark.parametrize("write", [nx.write_graphml, nx.write_gexf, nx.write_gml, nx.write_pajek])
@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiDiGraph])
def test_what_networkx_writes(read, tmp_path, write, kind):
    reference = kind()
    reference.add_nodes_from(["old oak", "Zoë", "7", "alone"], club="Mr. Hi")
    reference.add_weighted_edges_from([("old oak", "Zoë", 1e-7), ("Zoë", "7", 2), ("7", "7", 3.5)])
    write(reference, tmp_path / "graph")
    graph = read(tmp_path / "graph")
    assert weights(graph) == {"Zoë-old oak": 1e-7, "7-Zoë": 2, "7-7": 3.5}
    assert attribute(graph, "club") == dict.fromkeys(reference, "Mr. Hi")
    assert graph.directed == reference.is_directed()


def test_gexf(read):
    graph = read(SAMPLES / "wood.gexf")
    assert weights(graph) == {"fir-oak": 2.5, "elm-oak": 1}
    assert places(graph) == {"fir": [0, 1.5], "oak": [1, 0], "elm": [2, -3]}
    assert attribute(graph, "Modularity Class") == {"fir": 4, "oak": 1, "elm": 1}
    assert attribute(graph, "color") == {"fir": "#ff0010", "oak": "#00ff00", "elm": "#00ff00"}
    assert graph.notes == ()


def test_graphml_with_defaults_nesting_and_drawings(read):
    graph = read(
        """<graphml><key id="w" for="edge" attr.name="weight"><default>2</default></key>
        <graph edgedefault="undirected">
        <node id="a"><data key="g"><y:ShapeNode><y:Geometry x="0" y="4" width="2" height="2"/>
          <y:NodeLabel>Ash<y:LabelModel/></y:NodeLabel></y:ShapeNode></data>
          <graph><node id="a::b"><data key="g"><y:Geometry x="5" y="0"/></data></node></graph></node>
        <edge source="a" target="a::b" directed="true"/></graph></graphml>"""
    )
    assert weights(graph) == {"a-a::b": 2}
    assert places(graph) == {"a": [1, -5], "a::b": [5, 0]}
    assert (graph.label(0), graph.directed) == ("Ash", True)


@pytest.mark.parametrize("prefix", ["", "g:"])
@pytest.mark.parametrize(
    "text",
    [
        """<graphml><key id="s" for="edge" attr.name="source"/><key id="w" for="edge" attr.name="weight"/>
        <graph><edge id="e0" source="a" target="b" weight="5" sourceport="north"><data key="s">census</data>
        <data key="id">x7</data><data key="w">2</data></edge></graph></graphml>""",
        """<gexf><graph><attributes class="edge"><attribute id="s" title="source"/></attributes>
        <edge id="e0" source="a" target="b" weight="5" cardinal="north"><attvalue for="s" value="census"/>
        <attvalue for="id" value="x7"/><attvalue for="Weight" value="2"/></edge></graph></gexf>""",
    ],
    ids=["GraphML", "GEXF"],
)
def test_an_edge_s_values_are_kept_apart_from_its_xml_attributes(read, text, prefix):
    graph = read(re.sub("(</?)", rf"\1{prefix}", text), "graph.xml")
    assert weights(graph) == {"a-b": 2}
    assert {name: each.to_pylist() for name, each in graph.rows.attributes.items()} == {
        "source": ["census"],
        "id": ["x7"],
    }


@pytest.mark.parametrize(
    ("root", "tag"), [("graphml", "data"), ("graphml", "edge"), ("gexf", "attvalues"), ("gexf", "viz:size")]
)
def test_xml_may_nest_to_the_limit_and_no_deeper(read, root, tag):
    def nested(depth):
        inner = f"<{tag}>" * (depth - 2) + f"</{tag}>" * (depth - 2)
        return f'<{root}><graph><edge source="a" target="b"/>{inner}</graph></{root}>'

    assert weights(read(nested(200))) == {"a-b": 1}
    with pytest.raises(CoterieError, match="200 levels"):
        read(nested(201))


def test_gml_keeps_ids_when_labels_repeat(read):
    graph = read(
        'graph [ # two\n node [ id 4 label "a &amp;\nb" code "7" ] node [ id 9 label "a &amp;\nb" ]\n'
        "edge [ source 4 target 9 value 2 graphics [ Line [ point [ x 1 ] ] ] ] ]"
    )
    assert weights(graph) == {"4-9": 2}
    assert attribute(graph, "label") == {"4": "a &\nb", "9": "a &\nb"}
    assert attribute(graph, "code") == {"4": "7", "9": None}
    assert not graph.rows.attributes


def test_positions_at_one_point_are_not_used(read):
    graph = read("*Vertices 3\n1 a 0.5 0.5\n2 b 0.5 0.5\n3 c 0.5 0.5\n*Edges\n1 2\n")
    assert graph.positions is None
    assert "x" not in graph.node_attributes


def test_pajek_project(read):
    graph = read(SAMPLES / "wood.paj")
    assert weights(graph) == {"oak-old fir": 2.5, "elm-old fir": 1, "ash-elm": 1}
    assert attribute(graph, "side") == {"old fir": 1, "oak": 1, "elm": 2, "ash": 2}
    assert attribute(graph, "age")["old fir"] == 7
    assert places(graph)["oak"] == [0.4, -0.9]
    assert graph.rows.one_way.sum() == 1


def test_dot(read):
    graph = read(SAMPLES / "styled.dot")
    assert weights(graph) == {"fir-oak": 3.5, "elm-fir": 2}
    assert attribute(graph, "label")["fir"] == "Old fir"
    assert places(graph)["elm"] == [2, 2]


def test_cytoscape(read):
    graph = read(SAMPLES / "cytoscape.json")
    assert weights(graph) == {"a-b": 2.5}
    assert (graph.label(0), places(graph)["a"]) == ("fir", [0, -5])


@pytest.mark.parametrize(
    "document",
    [
        {"links": [{"source": 1, "target": 0, "value": 2}], "nodes": [{"name": "a"}, {"name": "b"}]},
        {"nodes": [{"id": "a"}, {"id": "b"}], "links": [{"source": 0, "target": 1, "weight": "2"}]},
        {"nodes": [{"key": "a"}], "edges": [{"source": "a", "target": "b", "attributes": {"weight": 2}}]},
        {"nodes": ["a", "b"], "edges": [["a", "b", 2]]},
        {"graph": {"nodes": {"a": {}, "b": {}}, "edges": [{"source": "a", "target": "b", "weight": 2}]}},
        {"graphs": [{"nodes": [{"id": "a"}], "edges": [{"from": "a", "to": "b", "weight": 2}]}]},
        {"nodes": [{"id": "a"}, {"id": "b"}], "links": [{"source": {"id": "a"}, "target": "b", "value": 2}]},
        [{"source": "a", "target": "b", "weight": 2}],
        nx.adjacency_data(nx.Graph([("a", "b", {"weight": 2})])),
        nx.cytoscape_data(nx.Graph([("a", "b", {"weight": 2})])),
    ],
)
def test_forms_of_json(read, document):
    assert weights(read(json.dumps(document), "graph.json")) == {"a-b": 2}


@pytest.mark.parametrize("padding", range(3))
def test_one_long_line_of_json(read, padding):
    nodes = [{"id": "x" * padding + "東京" * 50 + str(number)} for number in range(2000)]
    graph = read(json.dumps({"nodes": nodes}, ensure_ascii=False))
    assert set(graph.names) == {node["id"] for node in nodes}


def test_json_ids_outweigh_positions(read):
    document = {"nodes": [{"id": 2}, {"id": 0}, {"id": 1}], "links": [{"source": 0, "target": 1}]}
    assert weights(read(json.dumps(document))) == {"0-1": 1}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ((SAMPLES / "wood.mtx").read_text(), {"1-2": 0.5, "2-3": 2, "1-3": 1, "3-3": 4}),
        (
            "%%MatrixMarket matrix array real symmetric\n3 3\n0\n1\n0\n5\n2\n0\n",
            {"1-2": 1, "2-2": 5, "2-3": 2},
        ),
        ("%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 2\n", {"column 2-row 1": 1}),
        ((SAMPLES / "half.dl").read_text(), {"fir-old oak": 2, "elm-old oak": 3.5}),
        ("dl n=3 format=upperhalf\ndata:\n0 1 0\n0 2\n4\n", {"1-2": 1, "2-3": 2, "3-3": 4}),
        ("dl n=2 labels embedded\ndata:\na b\nb 3 0\na 0 0\n", {"a-b": 3}),
        ("dl n=2 nm=2 diagonal=absent\ndata:\n1\n0\n2\n0\n", {"1-2": 3}),
        ("dl nr=1, nc=2 format=edgelist2\nlabels embedded\ndata:\na, x, 2\na y\n", {"a-x": 2, "a-y": 1}),
        ("dl nr=2 nc=1\nrow labels:\na b\ncolumn labels:\nx\ndata:\n1\n2\n", {"a-x": 1, "b-x": 2}),
        ("*Vertices 2\n*Matrix\n0 2\n2 0\n", {"1-2": 2}),
        ("*Vertices 3\n*Arcslist\n1 2 3\n2\n*Edges\n2 3 [1-4]\n", {"1-2": 1, "1-3": 1, "2-3": 1}),
        ("graph { {a b} -- subgraph s { c } -- -1.5; a--c }", {"a-c": 2, "b-c": 1, "-1.5-c": 1}),
        ('{"from": "a", "to": "b"}\n{"from": "b", "to": "c"}\n', {"a-b": 1, "b-c": 1}),
    ],
)
def test_readings(read, text, expected):
    assert weights(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("*Vertices 2\n*Edges\n1 2\n% gap\n2 3\n", "line 5: A node number from 1 to 2"),
        ("*Vertices 2\n*Matrix\n0 1 1\n", "line 2: The matrix should have 2 × 2"),
        ("%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 2\n", "should have 2 entries"),
        ("dl n=2\ndata:\n0 1 1\n", "should have 4 values"),
        ("graph [\nnode [ id 1 ]\nedge [ source 1 target 1 weight heavy ] ]", "line 3: The weight 'heavy'"),
        ("graph {\na -- ;\n}", "line 2: A name was expected"),
        ('{"nodes": [\n{"id": 1},\n]}', "line 3: The JSON is broken"),
        ('{"name": "not a graph"}', "holds no graph"),
        ("<!DOCTYPE html>\n<html></html>", "web page"),
    ],
)
def test_refusals(read, text, message):
    with pytest.raises(CoterieError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("node", "edge"), [("", 'start="2" end="3"'), ('start="2"', "")], ids=["timed edges", "timed nodes"]
)
def test_a_dynamic_gexf_says_once_that_its_times_are_taken_together(read, node, edge):
    graph = read(
        f"""<gexf><graph mode="dynamic"><node id="a" {node}/><node id="b"/><node id="c"/>
        <edge source="a" target="b" {edge}/><edge source="b" target="c" start="1" end="2"/></graph></gexf>"""
    )
    assert [note.partition(".")[0] for note in graph.notes] == ["The edges of all times are taken together"]


@pytest.mark.parametrize(
    "value", [4, 0.1 + 0.2, 1e-300, 2**70, "it's", 'a "b"', "a\\b", "Köln", "a, 'b': 1", True, None, (1, 2)]
)
def test_attributes_in_braces_are_read_as_python_reads_them(value):
    found = python_dict(repr({"kind": value}))
    assert (found, type(found["kind"])) == ({"kind": value}, type(value))


def _long_path(**odd):
    """Long enough for most edges to be decoded several at a time."""
    edges = [{"source": at, "target": at + 1, "note": 'é\\",]}\\', "size": at} for at in range(300)]
    edges[200] |= odd
    return json.dumps({"links": edges}, indent=1, ensure_ascii=False)


@pytest.mark.parametrize("size", [7, 2.5, float("inf"), 2**70, [1, {"a": "]"}]])
def test_a_long_json_list_keeps_its_values(read, size):
    graph = read(_long_path(size=size), "path.json").to_networkx()
    assert {note for *_, note in graph.edges(data="note")} == {'é\\",]}\\'}
    assert graph.number_of_edges() == 300
    assert str(graph.edges["200", "201"]["size"]) == str(size).replace("'", '"')


def test_a_fault_in_a_long_json_list_has_its_line(read):
    line = 3 + 6 * 200
    assert f"missing end, first at line {line}." in read(_long_path(target=None), "path.json").notes[0]
    with pytest.raises(CoterieError, match=f"line {line + 4}: The JSON is broken"):
        read(_long_path(size="odd").replace('"odd"', "odd"), "path.json")
    with pytest.raises(CoterieError, match=f"line {line}: .*levels of nesting"):
        read(_long_path(size="odd").replace('"odd"', "[" * 300 + "]" * 300), "path.json")
