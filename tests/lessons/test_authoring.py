import tomllib
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from guiapp.graph.graph import Graph
from guiapp.graph.scoring import Scoring
from guiapp.layout.kinds import LayoutKind
from guiapp.lessons.authoring import Brief, write_lesson
from guiapp.lessons.lesson_file import lesson_from, read_lesson
from guiapp.lessons.puzzle import set_puzzle
from guiapp.model.generators import GENERATORS
from guiapp.model.operations.lay_out import laid_out
from guiapp.model.operations.open import begin
from guiapp.model.samples import KARATE_CLUB
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish

BRIEF = Brief("Mine", "Go.")


def opened(graph, scoring=None):
    return finish(laid_out(finish(begin(graph, scoring or Scoring()))))


def made(snapshot, brief, folder):
    finish(write_lesson(snapshot, brief, folder / "mine.toml"))
    lesson = read_lesson(folder / "mine.toml")
    return finish(set_puzzle(lesson.stages[0], lesson.title))


def arrows():
    arcs = [(0, 1), (1, 0), (1, 2), (2, 0), (2, 3), (3, 4), (4, 5), (3, 5), (5, 5)]
    return Graph.from_edges(arcs, range(1, 10), directed=True)


def awkward():
    graph = nx.barbell_graph(4, 0)
    nx.set_edge_attributes(graph, 1, "weight")
    graph.add_node(8)
    graph.add_edge(0, 0, weight=0.1)
    return Graph.from_networkx(nx.relabel_nodes(graph, {1: 'a "b"\\', 2: "é\x7f😀", 3: "x\ny"}))


@pytest.mark.parametrize(
    ("graph", "scoring"),
    [
        (awkward, Scoring(0.7)),
        (arrows, Scoring(0.7, directed=True)),
        (arrows, Scoring(weighted=False, directed=True)),
        (arrows, Scoring()),
        (awkward, Scoring(weighted=False)),
        (awkward, Scoring(objective="map")),
        (lambda: GENERATORS["signed"].make(size=6, degree=4), Scoring()),
        (lambda: GENERATORS["two-mode"].make(first=4, second=3, degree=2), Scoring()),
    ],
)
def test_a_made_lesson_has_the_same_nodes_places_and_scores(tmp_path, graph, scoring):
    snapshot = opened(graph(), scoring)
    puzzle = made(snapshot, replace(BRIEF, starts_near_solution=True), tmp_path)
    assert list(puzzle.start.state.graph.names) == list(map(str, snapshot.state.graph.names))
    assert np.array_equal(puzzle.start.positions, snapshot.positions)
    colouring = snapshot.partition.membership
    assert puzzle.objective.score_membership(colouring) == pytest.approx(
        snapshot.state.objective.score_membership(colouring)
    )


def test_a_teachers_words_stay_as_typed(tmp_path):
    brief = Brief('A "title"', "Split {a} from {best}.\nThen <b>stop</b>.", "Why \\n?")
    stage = made(opened(awkward()), brief, tmp_path).stage
    assert (stage.text, stage.question) == (brief.task, brief.question)


def test_a_withheld_file_says_nothing_of_any_partition(tmp_path):
    graph = KARATE_CLUB.graph().labelled_by("club")
    snapshot = finish(laid_out(opened(graph), LayoutKind.GROUPED))
    puzzle = made(snapshot, replace(BRIEF, withholds=True, starts_near_solution=True), tmp_path)
    written = tomllib.loads((tmp_path / "mine.toml").read_text(encoding="utf-8"))
    assert {key for node in written["graph"]["nodes"] for key in node} == {"name"}
    assert not puzzle.start.partition.membership.any()
    assert puzzle.target == pytest.approx(0.419790, abs=1e-6)


def test_a_lesson_that_cannot_be_played_is_not_written(tmp_path):
    for graph, complaint in ((nx.complete_graph(5), "already reaches"), (nx.path_graph(501), "Filter it")):
        with pytest.raises(CoterieError, match=complaint):
            made(opened(Graph.from_networkx(graph)), BRIEF, tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("settings", "attributes"),
    [("", set()), ("colours = 2\nstart = 'together'", {"group"}), ("colours = 2\nwithhold = true", set())],
)
def test_an_attribute_that_is_the_answer_is_left_out(tmp_path, settings, attributes):
    path = tmp_path / "mine.toml"
    path.write_text(
        f'title = "A"\ntext = "B"\ngraph = {{ generator = "cliques", sizes = [4, 4, 4] }}\n{settings}'
    )
    puzzle = finish(set_puzzle(read_lesson(path).stages[0], "A"))
    assert set(puzzle.start.state.graph.node_attributes) == attributes


def test_a_lessons_source_carries_the_graph_file_that_it_names(tmp_path):
    (tmp_path / "edges.csv").write_text("source,target\na,b\nb,c\nc,a\nc,d\nd,e\ne,f\nf,d\n")
    (tmp_path / "mine.toml").write_text(
        'title = "A"\ntext = "B"\ngraph = { file = "edges.csv" }\nscramble = 2'
    )
    source = read_lesson(tmp_path / "mine.toml").source
    (tmp_path / "edges.csv").unlink()
    assert finish(set_puzzle(lesson_from(source).stages[0], "A")).target == pytest.approx(5 / 14)


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ('graph = { nodes = [{ name = "a" }], edges = [["a", "b"]] }', "both ends"),
        ('graph = { nodes = [{ name = "a", x = 1 }], edges = [["a", "a"]] }', "both 'x' and 'y'"),
        ('graph = { nodes = [{ name = "a", x = nan, y = 0 }], edges = [["a", "a"]] }', "must be a number"),
        ('graph = { generator = "ring" }\nwithhold = true\nstart = "best"', "withheld"),
        ('graph = { generator = "ring" }\ngoal = "louvain"\neffort = 0.01', "up to 30 nodes"),
    ],
)
def test_mistakes_are_named(tmp_path, settings, complaint):
    (tmp_path / "mine.toml").write_text(f'title = "A"\ntext = "B"\n{settings}')
    with pytest.raises(CoterieError, match=complaint):
        finish(set_puzzle(read_lesson(tmp_path / "mine.toml").stages[0], "A"))
