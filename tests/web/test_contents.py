import io
import re

import networkx as nx
import numpy as np
import pytest

import guiapp
from guiapp.cli.main import main
from guiapp.pictures.web import page
from tests.web.pages import all_text_of, data_of, private_club

PRIVATE = "ID\\d\\d|NAME|FACTION|ILLNESS|diagnosis|salary|7,?654,?0\\d\\d\\b|MEMO"


@pytest.fixture
def export(qapp, tmp_path):
    def export(graph=None, *arguments, **settings):
        path = tmp_path / "page.html"
        guiapp.export_image(
            private_club() if graph is None else graph, path, *arguments, **{"replay": False, **settings}
        )
        return path

    return export


def kinds_in(path):
    return {re.sub("[0-9,]", "", each) or "amounts" for each in re.findall(PRIVATE, all_text_of(path))}


@pytest.mark.parametrize(
    ("settings", "held"),
    [
        ({"replay": True}, {"NAME"}),
        ({"labels": False, "replay": True}, set()),
        ({"label_count": 0}, set()),
        ({"attributes": []}, set()),
        ({"label_column": ""}, {"ID"}),
        ({"colour_by": "faction"}, {"NAME", "FACTION"}),
        ({"size_by": "salary", "labels": False}, {"salary", "amounts"}),
        ({"attributes": ["id", "Diagnosis"]}, {"ID", "diagnosis", "ILLNESS"}),
    ],
)
def test_it_holds_what_is_drawn_or_asked_for_and_nothing_else(export, settings, held):
    assert kinds_in(export(**settings)) == held


def test_a_missing_or_hidden_label_gives_away_neither_name_nor_id(export):
    graph = private_club()
    del graph.nodes["ID00"]["label"]
    text = all_text_of(export(graph, hide_labels=["ID33"], replay=True))
    assert "NAME32" in text
    assert not re.search("ID\\d\\d|NAME33", text)
    assert set(re.findall("NAME..", all_text_of(export(label_count=0, show_labels=["ID05"])))) == {"NAME05"}


def test_the_order_of_the_nodes_says_nothing_of_their_ids(export):
    graph = nx.cycle_graph(12)
    places = {node: (np.cos(node / 2), np.sin(node / 2)) for node in graph}
    pages = []
    for ids in (list(range(12)), np.random.default_rng(0).permutation(12).tolist()):
        renamed = nx.relabel_nodes(graph, dict(enumerate(ids)))
        path = export(
            renamed, dict.fromkeys(ids, 0), {ids[node]: places[node] for node in graph}, labels=False
        )
        pages.append([data_of(path)["map"]["x"], data_of(path)["nodes"]["names"]])
    assert pages[0] == pages[1]


def test_a_filter_leaves_no_trace_of_its_nodes_its_values_or_the_file(qapp, tmp_path):
    source, path = tmp_path / "FOLDER" / "SOURCE.graphml", tmp_path / "page.html"
    source.parent.mkdir()
    nx.write_graphml(graph := private_club(), source)
    words = ["--where", "diagnosis=ILLNESSHi", "--title", "Club", "--attributes", "label", "faction"]
    assert main(["render", str(source), "-o", str(path), *words]) == 0
    text = all_text_of(path)
    kept = {values["label"] for values in graph.nodes.values() if values["faction"] == "FACTIONHi"}
    assert set(re.findall("NAME..", text)) == kept
    assert not re.search("ILLNESS|diagnosis|Officer|FOLDER|SOURCE|graphml|coterie render", text)
    assert "filtered to some of the nodes" in text


def test_the_page_of_a_slice_does_not_name_the_filter_of_its_project(qapp, tmp_path):
    source, project, path = (str(tmp_path / name) for name in ("a.graphml", "a.coterie", "page.html"))
    graph = private_club()
    nx.set_edge_attributes(graph, {ends: 1 + at % 2 for at, ends in enumerate(graph.edges)}, "year")
    nx.write_graphml(graph, source)
    assert main(["track", source, "--time", "year", "--where", "diagnosis=ILLNESSHi", "-o", project]) == 0
    assert main(["render", project, "--slice", "1", "-o", path]) == 0
    text = all_text_of(tmp_path / "page.html")
    assert not re.search("ILLNESS|diagnosis", text)
    assert "filtered to some of the nodes" in text


def test_its_edges_communities_and_score_are_the_graphs(export):
    graph = nx.gnm_random_graph(30, 90, seed=2, directed=True)
    data = data_of(export(graph, directed=True))
    names, (strokes,) = list(map(int, data["nodes"]["names"])), data["map"]["strokes"]
    arcs = set()
    for first, second, heads in zip(
        np.cumsum(strokes["steps"]), strokes["seconds"], strokes["heads"], strict=True
    ):
        arcs |= {
            (names[one], names[other])
            for one, other, bit in ((second, first, 1), (first, second, 2))
            if heads & bit
        }
    assert arcs == set(graph.edges)
    groups = nx.utils.groups(dict(zip(names, data["map"]["community"], strict=True)))
    assert data["headline"].endswith(f"= {nx.community.modularity(graph, groups.values()):.4f}")
    assert {each["number"]: each["size"] for each in data["communities"]} == {
        key: len(each) for key, each in groups.items()
    }


def test_a_crowds_labels_appear_as_it_is_zoomed_into(export):
    graph = nx.relabel_nodes(nx.planted_partition_graph(5, 120, 0.04, 0.001, seed=1), "Node {}".format)
    labels = data_of(export(graph))["map"]["labels"]
    counts = [np.count_nonzero(each) for each in labels["sides"] if each]
    assert 0 < counts[0] < 150 < 570 < counts[-1]


def test_two_modes_stay_since_the_score_needs_them(export):
    data = data_of(export(nx.davis_southern_women_graph(), two_mode=True, attributes=[]))
    assert [each["title"] for each in data["nodes"]["fields"]] == ["bipartite"]
    assert len(data["map"]["shapes"]) == 2


@pytest.mark.parametrize("graph", [nx.empty_graph(1), nx.empty_graph(3), nx.Graph([(0, 0), (0, 1)])])
def test_the_smallest_graphs(export, graph):
    assert len(data_of(export(graph, replay=True))["map"]["x"]) == len(graph)


def test_above_the_limit_it_shows_the_community_graph_or_refuses(export, monkeypatch):
    monkeypatch.setattr(page, "MOST_NODES", 20)
    with pytest.warns(UserWarning, match="up to 20 nodes.*community graph"):
        path = export(colour_by="faction")
    data = data_of(path)
    assert len(data["map"]["x"]) == len(set(re.findall("NAME..", all_text_of(path)))) == 4
    assert kinds_in(path) == {"NAME"}
    assert "each disc is a community" in data["caption"]
    monkeypatch.setattr(page, "MOST_NODES", 3)
    with pytest.raises(guiapp.CoterieError, match="Even the community graph"):
        export()
    assert data_of(path) == data


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"attributes": ["height"]}, "no attribute"),
        ({"attributes": [], "colour_by": "faction"}, "Add it"),
        ({"picture": "matrix"}, "shows the map"),
        ({"width": "89mm"}, "no size"),
    ],
)
def test_what_cannot_be_honoured_is_refused(export, settings, message):
    with pytest.raises(guiapp.CoterieError, match=message):
        export(**settings)


@pytest.mark.parametrize(("words", "is_named"), [([], True), (["--no-labels"], False)])
def test_a_slice_names_its_communities_only_if_its_nodes_are_named(qapp, tmp_path, words, is_named):
    rows = [
        f"ID{one:02},ID{other:02},{year}"
        for year in (1990, 1991)
        for one, other in nx.barbell_graph(4, 0).edges
    ]
    source, project, path = (tmp_path / name for name in ("years.csv", "years.coterie", "page.html"))
    source.write_text("\n".join(["source,target,year", *rows, "ID00,ID99,1991"]))
    assert main(["track", str(source), "--time", "year", "-o", str(project)]) == 0
    assert main(["render", str(project), "--slice", "1990", "-o", str(path), *words]) == 0
    assert len(data_of(path)["map"]["x"]) == 8
    assert kinds_in(path) == ({"ID"} if is_named else set())
    assert "ID99" not in all_text_of(path)


def test_a_buffer_gets_the_same_page(export):
    buffer = io.BytesIO()
    guiapp.export_image(private_club(), buffer, format="html", replay=False)
    assert buffer.getvalue() == export().read_bytes()


@pytest.mark.parametrize("settings", [{"method": "leiden"}, {"objective": "map"}])
def test_other_runs_replay_to_their_results(export, settings):
    data = data_of(export(nx.barbell_graph(4, 1), replay=True, **settings))
    assert data["replay"]["beats"][-1]["headline"] == data["headline"]
