"""Tables of kinds that a first guess gets wrong, and ordinary ones that look a little like them."""

import shlex
from itertools import combinations, product

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from guiapp.cli.arguments import parse
from guiapp.cli.options import read_options
from guiapp.formats.errors import AmbiguousTable, FileProblem, TableOfNodes
from guiapp.formats.options import ReadOptions
from tests.formats.views import attribute, join_node_table, weights, workbook

CLUB = nx.relabel_nodes(nx.karate_club_graph(), lambda node: node + 1)
EDGES = [(a, b, data["weight"]) for a, b, data in CLUB.edges(data=True)]
NAME = {node: "".join("klmnoprstu"[int(digit)] + "a" for digit in str(node)) for node in CLUB}
LATER = {node: [each for each in CLUB[node] if each > node] for node in CLUB}


def edges(line, header=""):
    rows = (
        line.format(a=a, b=b, w=w, A=NAME[a], B=NAME[b], row=row, layer=row % 3 + 1, year=1990 + row % 9)
        for row, (a, b, w) in enumerate(EDGES)
    )
    return "\n".join(filter(None, [header, *rows])) + "\n"


def survey(lead, header, name=str, gap=""):
    rows = (
        [lead.format(name(node)), *map(name, later), *[gap] * (16 - len(later))]
        for node, later in LATER.items()
    )
    return "\n".join(map(",".join, [[header, *(f"friend_{at}" for at in range(1, 17))], *rows]))


def lists(cell):
    return "from,to\n" + "".join(
        f'{NAME[a]},"{cell([NAME[b] for b in later])}"\n' for a, later in LATER.items()
    )


def dyads(tie):
    return "i,j,km,tie\n" + "".join(
        f"{a},{b},{a + b},{tie(CLUB.has_edge(a, b))}\n" for a, b in combinations(CLUB, 2)
    )


# The text, and the total weight of the club's 78 edges.
ABSURD = {
    "a layer first": (edges("{layer} {a} {b}"), 78),
    "a layer first, and weights": (edges("{layer} {a} {b} {w}"), 231),
    "a layer after each end": (edges("{a} {layer} {b} {layer} {w}"), 231),
    "a named layer first": (edges("kind{layer},{A},{B},{w}"), 231),
    "a year first": (edges("{year}\t{A}\t{B}"), 78),
    "unknown headings": (edges("{layer},{a},{b},{w}", "layerID,nodeA_,other,weight"), 231),
    "a relation in the middle": (edges("{A},knows,{B}", "who,how,whom"), 78),
    "years": (edges("{a} {b} {year}"), 78),
    "days": (edges("{A},{B},{year}0214"), 78),
    "years, and weights": (edges("{a} {b} {year} {w}"), 231),
    "an unknown header": (edges("{A} {B}", "giver taker"), 78),
    "pandas' header": (edges("{a},{b}", "0,1"), 78),
    "pandas' header, and weights": (edges("{a},{b},{w}", "0,1,2"), 231),
    "a survey": (survey("{}", "pupil", NAME.get), 78),
    "a survey under a title": ("Class 4\n" + survey("{}", "pupil", NAME.get), 78),
    "a survey by number": (survey("{}", "ID", gap="NA"), 78),
    "a survey with other answers": (survey("{},girl,7", "id,sex,age"), 78),
    "a survey with no header": (survey("{}", "", NAME.get).partition("\n")[2], 78),
    "lists": (lists("; ".join), 78),
    "lists with commas": (lists(",".join), 78),
    "lists with spaces": (lists(" ".join), 78),
    "Python's lists": (lists(str), 78),
    "units under the header": (edges("{row},{a},{b},0.{w}", "branch,fBus,tBus,r\nint,int,int,ohm"), 78),
    "many layers after each end": (edges("{a} {row} {b} {row} {w}"), 231),
    "numbered targets": (
        survey("{}", "source", NAME.get).replace("friend_1,", "target,").replace("friend_", "target"),
        78,
    ),
    "fractions of years": (edges("{a} {b} {year}.25"), 78),
    "every pair": (dyads(int), 78),
    "every pair, in words": (dyads(bool), 78),
    "every pair, in letters": (dyads(lambda tied: "Y" if tied else "N"), 78),
    "every pair, with gaps": (dyads(lambda tied: "1" if tied else ""), 78),
    "every pair, with crosses": (dyads(lambda tied: "x" if tied else ""), 78),
    "lists with ampersands": (lists(" & ".join), 78),
    "lists on several lines": (lists("\n".join), 78),
    "numbered edges, and many zeros": (edges("{row},{a},{b},0,0,0", "branch,fBus,tBus,r,tap,shift"), 78),
    "fractions first": (edges("{w}.5 {a} {b}"), 270),
}
ORDINARY = {
    "weights among the ids": (edges("{a} {b} {w}"), 231),
    "a fourth column": (edges("{a} {b} {w} {layer}"), 231),
    "timestamps": (edges("{a} {b} {year}000000"), 78),
    "dates": (edges("{A},{B},{year}-02-14"), 78),
    "a kind of tie": (edges("{A},{B},friend"), 78),
    "numbered edges": (edges("{row},{a},{b}", "id,node1,node2"), 78),
    "a layer, and two columns of one name": (
        edges("{layer} {a} {b} {w}", "layerID nodeID nodeID weight"),
        231,
    ),
    "pandas' index and numbers": (edges("{row},{a},{b},{w}", ",0,1,2"), 231),
    "contacts in order of time": (edges("9{row:03}0 {a} {b} 3B 4A") + edges("99990 {b} {a} 4A 3B"), 156),
    "a third party": (edges("{A},{B},{A}", "source,target,reporter"), 78),
    "friends by id": (edges("{a},{b}", "userID,friendID"), 78),
    "names with commas": (edges('"{A}, ann","{B}, ann"', "from,to"), 78),
    "names with ampersands": (edges("{A} & Sons,{B} & Sons", "from,to"), 78),
    "from zero": ("".join(f"{a - 1},{b - 1}\n" for a, b, _ in EDGES), 78),
    "R's made-up names": (edges("{A},{B},{w}", "V1,V2,V3"), 231),
    "R's row names": (edges('"{row}7" "{A}" "{B}" {w}', '"from" "to" "weight"'), 231),
    "every pair, with weights": (dyads(int).replace("tie", "weight"), 78),
    "STRING": (edges("{A} {B} {layer} {w}", "protein1 protein2 fusion combined_score"), 231),
    "Kumu": (edges("{A},{B},likes,{w}", "From,To,Type,Strength"), 231),
    "VOSviewer": (edges("{a}\t{b}\t{w}", "source_id\ttarget_id\tstrength"), 231),
    "Neo4j": (edges("{A},{w},{B},KNOWS", ":START_ID(P),weight:int,:END_ID(P),:TYPE"), 231),
    "Netzschleuder": (edges("{a},{b},{w}", "# source, target, weight"), 231),
    "KONECT": (edges("{a} {b} {w} {year}000000", "% asym positive"), 231),
    "Gephi's intervals": (edges('{A},{B},"<[1.0, 2.0, {w}); [2.0, 3.0, 1]>"', "Source,Target,Weight"), 309),
}


def sizes(graph):
    return graph.node_count, graph.edge_count, graph.weights.sum()


def question(read, *arguments, **options):
    with pytest.raises(AmbiguousTable) as raised:
        read(*arguments, **options)
    return raised.value


@pytest.mark.parametrize("kind", ABSURD)
def test_the_first_advice_gives_the_right_graph(read, kind):
    text, total = ABSURD[kind]
    asked = question(read, text)
    assert sizes(read(text, **asked.rivals[0].choices)) == (34, 78, total)
    for rival in asked.rivals:
        advice = str(asked).partition(f"For {rival.title}, give ")[2].partition(". For")[0].removesuffix(".")
        assert read_options(parse(["info", "file", *shlex.split(advice)])) == ReadOptions(**rival.choices)
        assert read(text, **rival.choices).node_count


@pytest.mark.parametrize("kind", ORDINARY)
def test_no_question_is_asked(read, kind):
    text, total = ORDINARY[kind]
    assert sizes(read(text)) == (34, 78, total)


@pytest.mark.parametrize("separator", " ,\t")
def test_random_edge_lists_are_read_without_a_question(read, separator):
    random = np.random.default_rng(0)
    for seed in range(40):
        size = int(random.choice([12, 30, 300]))
        graph = (
            nx.barabasi_albert_graph(size, 1 + seed % 3, seed)
            if seed % 2
            else nx.gnm_random_graph(size, 3 * size, seed)
        )
        rows = [(a + 1, b + 1, int(random.integers(1, 2 + seed % 6))) for a, b in graph.edges]
        text = "".join(separator.join(map(str, row)) + "\n" for row in rows)
        assert read(text).weights.sum() == sum(row[2] for row in rows), seed


def test_the_roles_are_recorded_and_stated(read):
    graph = read(edges("{layer} {a} {b} {w} {year}"), source="2", target="3", weight="4", time="5", layer="1")
    reading = graph.provenance[0].reading
    assert reading.describe() == (
        "Each row was read as an edge from column 2 to column 3, weighted by column 4, "
        "with the time in column 5 and the layer in column 1."
    )
    assert {graph.rows.attributes[name].type for name in (reading.time, reading.layer)} == {pa.int64()}


def test_a_time_and_a_layer_are_known_by_name(read):
    text = "from,to,Year,layer\na,b,2001,x\nb,a,2002,x\n"
    graph = read(text)
    assert (graph.provenance[0].reading.time, graph.provenance[0].reading.layer) == ("Year", "layer")
    assert len(graph.rows.ends) == 2, "arcs of different times are no mirror images"
    assert read(text, time="").provenance[0].reading.time is None


def test_a_header_is_no_edge_when_the_columns_are_given(read):
    text = edges("{A},knows,{B}", "who,how,whom")
    for ends in ({"source": "1", "target": "3"}, {"source": "who", "target": "whom"}):
        assert sizes(read(text, **ends)) == (34, 78, 78)


def test_the_rest_of_a_survey_describes_the_respondents(read):
    graph = read("id,age,pal1,pal2\n1,7,2,3\n2,8,3,\n3,9,,\n4,6,,\n", target="pal1", more_targets=["pal2"])
    assert attribute(graph, "age") == {"1": 7, "2": 8, "3": 9, "4": 6}
    assert graph.rows.attributes["listed_in"].to_pylist() == ["pal1", "pal2", "pal1"]


def test_two_modes_keep_their_ids_apart(read):
    text = "member_id,club_id\n1,1\n1,2\n2,1\n"
    assert [rival.choices for rival in question(read, text).rivals] == [
        {"two_mode": True},
        {"two_mode": False},
    ]
    graph = read(text, two_mode=True)
    assert attribute(graph, "mode") == {"club_id 1": 2, "club_id 2": 2, "member_id 1": 1, "member_id 2": 1}
    assert (graph.edge_count, graph.directed) == (3, False)
    assert read(text, two_mode=False).names == ["1", "2"]
    assert read("ann,chess\nbob,chess\n", two_mode=True).names == ["ann", "bob", "chess"]
    assert read("0 1\n1 0\n", shape="matrix", two_mode=True).node_count == 4


def test_two_counts_under_unknown_headings_may_be_two_modes(read):
    text = "director,board\n" + "".join(f"{at},{at % 3 + 1}\n" for at in range(1, 10))
    assert question(read, text).rivals[0].choices == {"two_mode": True}


def test_an_edge_like_pandas_header_is_no_repeat_of_it(read):
    assert weights(read("0,1,2\n0,1,2\n1,2,5\n", header=True)) == {"0-1": 2, "1-2": 5}


def test_a_file_of_declared_nodes_is_not_cut_in_two(read):
    with pytest.raises(FileProblem, match="'b' is both"):
        read("digraph { a -> b -> c }", two_mode=True)
    assert attribute(read("digraph { a -> b }", two_mode=True), "mode") == {"a": 1, "b": 2}


@pytest.mark.parametrize(
    ("diagonal", "loops"),
    [((1, 1, 1), 0), ((1, 0.9999999, 1), 0), ((1, 1, 2), 3), ((0.3,) * 3, 3), ((1, 1, 0), 2)],
)
def test_only_a_constant_and_largest_diagonal_is_dropped(read, diagonal, loops):
    assert read(",a,b,c\na,{},0.5,0.2\nb,0.5,{},0\nc,0.2,0,{}\n".format(*diagonal)).self_loop_count == loops


def test_a_matrix_in_long_form_follows_the_same_rules(read):
    rows = (
        f"{a},{b},{1 if a == b else 0.5 * ({a, b} != {'a', 'b'})}\n" for a, b in product("abcd", repeat=2)
    )
    assert sizes(read("Var1,Var2,value\n" + "".join(rows))) == (4, 5, 2.5)


def test_negative_pairs_of_a_symmetric_matrix_count_once(read):
    graph = read(",a,b,c\na,0,-1,2\nb,-1,0,1\nc,2,1,0\n", negative="drop")
    assert "Dropped 1 edge with a negative weight." in graph.notes


def test_other_timed_values_are_the_latest(read, saved):
    nodes = saved('Id,role\na,"<[10.0, new]; [9.0, old]>"\nb,\n', "nodes.csv")
    assert attribute(join_node_table(read("a,b\n"), nodes), "role") == {"a": "new", "b": None}


def test_nodes_and_edges_in_one_table(read):
    graph = read("_id,_labels,name,_start,_end,_type\n7,:P,Ann,,,\n8,:P,Bob,,,\n9,:P,Cy,,,\n,,,7,8,KNOWS\n")
    assert (weights(graph), attribute(graph, "name")["9"], graph.directed) == ({"7-8": 1}, "Cy", True)


def test_a_sheet_of_nodes_goes_by_the_column_that_the_edges_use(read, tmp_path):
    nodes = [["ID", "Label", "age"], ["e1", "ann", 7], ["e2", "bob", 8]]
    path = workbook(tmp_path / "map.xlsx", Elements=nodes, Connections=[["From", "To"], ["ann", "bob"]])
    assert attribute(read(path), "age") == {"ann": 7, "bob": 8}


def test_a_table_of_nodes_without_a_header(read):
    assert isinstance(question(read, "".join(f"{node},5B,F\n" for node in CLUB)), TableOfNodes)


def test_the_likeliest_weight_is_offered_first(read):
    names = [f"c{at}x{'y' * at}" for at in range(14)]
    graph = read(f"from,to,{','.join(names)},tie_strength\na,b{',1' * 15}\n")
    assert "weight: 'tie_strength'," in graph.notes[0]


def test_a_hub_may_have_more_neighbours_than_a_table_has_columns(read):
    assert read(" ".join(map(str, range(30_000))) + "\n1 2\n", "star.adjlist").edge_count == 30_000


def test_a_symmetric_matrix_without_names_has_no_header(read):
    halves = np.triu(np.random.default_rng(0).random((12, 12)), 1)
    text = "\n".join(" ".join(map(str, row)) for row in halves + halves.T)
    assert sizes(read(text)) == (12, 66, pytest.approx(halves.sum()))


def test_one_misspelt_column_of_a_matrix(read):
    names = [NAME[node] for node in range(10, 22)]
    rows = [
        ["town", *names[:-1], "other"],
        *([name, *("01"[name != each] for each in names)] for name in names),
    ]
    graph = read("\n".join(map(",".join, rows)))
    assert sizes(graph) == (12, 66, 66)
    assert "'other'" in graph.notes[0]


def test_missing_cells_of_a_matrix_are_reported(read):
    assert "Took 2 missing cells as no edge." in read(",a,b,c\na,0,1,0\nb,NA,0,NA\nc,1,0,0\n").notes


def test_a_matrix_that_r_has_made_long(read):
    rows = (
        f"{a},{b.replace(' ', '.')},{int(a < b)}\n" for a, b in product(["old oak", "elm", "ash"], repeat=2)
    )
    assert read("from,to,value\n" + "".join(rows)).names == ["ash", "elm", "old oak"]


def test_na_among_numbers_is_nobody(read):
    assert read("from,to\n1,NA\n2,1\n3,1\n").names == ["1", "2", "3"]


def test_a_matrix_may_head_its_columns_in_capitals(read):
    assert weights(read(",OLD_OAK,ELM\nold oak,1,0.5\nelm,0.5,1\n")) == {"elm-old oak": 0.5}


def test_a_node_table_joins_the_mode_that_it_names(read, saved):
    graph = read(
        "member_id,club_id\n1,1\n1,2\n", two_mode=True, nodes=saved("club_id,sport\n1,judo\n", "clubs.csv")
    )
    assert attribute(graph, "sport") == {"club_id 1": "judo", "club_id 2": None, "member_id 1": None}


def test_pajek_matrices_follow_the_rules_of_matrices(read):
    assert weights(read("*Vertices 2\n*Matrix\n3 1\n1 0\n", "pair.net")) == {"1-1": 3, "1-2": 1}


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1)])
def test_a_matrix_may_head_its_columns_with_other_punctuation(read, order):
    rows = [
        ("", "Old_Oak_", "Elm_(east)", "Ash"),
        ("Old Oak ", 0, 2, 0),
        ("Elm (east)", 2, 0, 1),
        ("Ash", 0, 1, 0),
    ]
    text = "".join(",".join([row[0], *(str(row[at + 1]) for at in order)]) + "\n" for row in rows)
    assert weights(read(text)) == {"Ash-Elm (east)": 1, "Elm (east)-Old Oak": 2}


def test_names_that_differ_only_in_punctuation_keep_their_own_columns(read):
    assert weights(read(",B+,B,A\nB,0,0,5\nB+,0,0,0\nA,0,5,0\n")) == {"A-B": 5}


def test_counts_in_numbered_rows_may_be_a_matrix(read):
    text = "trench,pots,beads,axes,pins\n" + "".join(f"{at}0,{at},0,0,{at % 2}\n" for at in range(1, 9))
    assert sizes(read(text, **question(read, text).rivals[0].choices)) == (12, 12, 40)


def test_gaps_in_a_matrix_in_long_form_are_no_edges(read):
    rows = (f"{a},{b},{0.5 if a < b else 'NA'}\n" for a, b in product("abcd", repeat=2))
    assert sizes(read("Var1,Var2,value\n" + "".join(rows))) == (4, 6, 3)


def test_two_answers_with_gaps_are_a_survey(read):
    text = "ID,Pick A,Pick B\n11,12,13\n12,14,\n13,11,15\n14,15,\n15,13,12\n"
    assert read(text, **question(read, text).rivals[0].choices).weights.sum() == 8


def test_columns_headed_as_ids_are_offered_first(read):
    text = "stars,BOOK_ID,READER_ID\n" + "".join(
        f"{1 + at % 5},{1 + at % 4},{1 + at // 3}\n" for at in range(18)
    )
    assert sizes(read(text, **question(read, text).rivals[0].choices)) == (10, 18, 18)


def test_a_hashtag_inside_a_cell_is_not_counted_as_a_comment(read):
    text = 'from,to,post\na,b,"Look\n#birds\n#owls"\nb,c,Yes\n'
    assert read(text).notes == ()
    assert read(text + "# checked\nc,d,No\n").notes == ("Skipped 1 comment line among the rows.",)


@pytest.mark.parametrize(
    "text", ["from,to\n" + "".join(f"{NAME[a]},club{b}\n" for a, b, _ in EDGES), ",a,b\na,1,0.5\nb,0.5,1\n"]
)
def test_notes_point_to_the_menu_and_the_option(read, text):
    notes = " ".join(read(text).notes)
    assert "File > Change the Reading" in notes
    assert "--two-mode" in notes or "--keep-diagonal" in notes


@pytest.mark.parametrize("header", ["paper,authors", "source,target"])
def test_lists_that_are_all_of_one_length_raise_the_question(read, header):
    rows = "".join(f"p{at},{NAME[a]}; {NAME[b]}\n" for at, (a, b, _) in enumerate(EDGES))
    with pytest.raises(AmbiguousTable, match="lists of nodes"):
        read(f"{header}\n{rows}")
    assert read(f"{header}\n{rows}", split=";", header=True).edge_count == 2 * len(EDGES)


def test_compound_names_whose_parts_keep_their_places_are_names(read):
    rows = "".join(f"s{at},{'ABC'[at % 3]}|plot{at % 4}\n" for at in range(12))
    assert read(f"source,target\n{rows}").edge_count == 12


def test_a_comma_in_a_title_and_in_every_weight_is_no_separator(read):
    rows = "".join(f"{NAME[a]};{NAME[b]};{weight},5\n" for a, b, weight in EDGES)
    assert read(f"A club, 1977\n{rows}").weights.sum() == sum(weight + 0.5 for *_, weight in EDGES)


_TREES, _KINDS = ["Oak", "Elm", "Fir", "Yew"], ["broad", "broad", "needle", "needle"]
_LEVELS = pd.MultiIndex.from_arrays([_KINDS, _TREES])


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(
    ("index", "columns", "names"),
    [
        (_TREES, _LEVELS, _TREES),
        (_TREES, _LEVELS.swaplevel(), _TREES),
        (_LEVELS, _LEVELS, _TREES),
        (*[_LEVELS.set_names(["kind", "tree"])] * 2, _TREES),
        (*[pd.MultiIndex.from_arrays([range(1, 5), _TREES])] * 2, _TREES),
        (*[pd.MultiIndex.from_product([["L", "R"], ["a", "b"]])] * 2, ["L a", "L b", "R a", "R b"]),
    ],
)
def test_a_matrix_may_have_several_header_rows(read, tmp_path, index, columns, names, suffix):
    frame = pd.DataFrame([[0, 2, 0, 0], [2, 0, 3, 0], [0, 3, 0, 5], [0, 0, 5, 0]], index, columns)
    path = tmp_path / f"trees{suffix}"
    frame.to_csv(path) if suffix == ".csv" else frame.to_excel(path)
    graph = read(path)
    assert dict(graph.to_networkx().degree(weight="weight")) == dict(zip(names, [2, 5, 8, 5], strict=True))
    assert f"The names are like '{names[0]}'" in graph.notes[0]


@pytest.mark.parametrize(("above", "below"), [("```\n", "```\n"), ("Here:\n\n```tsv\n", "```\n")])
def test_a_header_that_begins_with_a_hash_is_found_inside_a_fence(read, above, below):
    table = "#node1\tnode2\tcoexpression\tcombined_score\nTP53\tMDM2\t0.1\t0.9\nTP53\tATM\t0\t0.5\n"
    assert weights(read(above + table + below, "string.tsv")) == {"MDM2-TP53": 0.9, "ATM-TP53": 0.5}


@pytest.mark.parametrize("saved_as", ["```\n{}```\n".format, lambda text: text.replace("\n", ",\n")])
def test_several_header_rows_may_have_margins(read, saved_as):
    text = ",,X,X,Y\n,,Oak,Elm,Fir\nX,Oak,0,2,0\nX,Elm,2,0,3\nY,Fir,0,3,0\n"
    assert weights(read(saved_as(text))) == {"Elm-Oak": 2, "Elm-Fir": 3}


_MORE_TREES = [*_TREES, "Ash", "Box", "Bay", "Fig"]


@pytest.mark.parametrize("titles", [None, ["kind", "tree"]])
@pytest.mark.parametrize("rows_have_kinds", [False, True])
@pytest.mark.parametrize(
    "headings",
    [
        ["Oak", "Elk", *_MORE_TREES[2:]],
        ["Oak", "Oak", *_MORE_TREES[2:]],
        [name.upper() for name in _MORE_TREES],
        _MORE_TREES[::-1],
        _MORE_TREES[:-1],
    ],
)
def test_names_that_differ_are_treated_alike_under_any_number_of_header_rows(
    read, headings, rows_have_kinds, titles
):
    def outcome(index, columns):
        cells = nx.to_numpy_array(nx.path_graph(8))[:, : len(headings)] * 3
        try:
            return weights(read(pd.DataFrame(cells, index, columns).to_csv()))
        except FileProblem as error:
            return str(error).rpartition(": ")[2]

    def with_kinds(names):
        return pd.MultiIndex.from_arrays([(_KINDS * 2)[: len(names)], names], names=titles)

    found = outcome(with_kinds(_MORE_TREES) if rows_have_kinds else _MORE_TREES, with_kinds(headings))
    assert found == outcome(_MORE_TREES, headings)
    assert "Two columns of the matrix are called 'Oak'" in found or set(found.values()) <= {3, 6}


def test_a_tall_two_mode_matrix_may_have_several_header_rows(read):
    rows = "".join(f"{'XY'[at % 2]},Tree {at},1,0,{at % 2}\n" for at in range(30))
    graph = read(",,bird,bird,moth\n,,Jay,Tit,Puss\n" + rows).to_networkx()
    assert [graph.degree[name] for name in ("Jay", "Tit", "Puss", "Tree 1")] == [30, 0, 15, 2]
