import re
from functools import cache
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from guiapp.analysis.null_test import null_test
from guiapp.graph.partition import Move, Partition
from guiapp.graph.scoring import Scoring
from guiapp.lessons.lesson_file import read_lesson
from guiapp.lessons.placeholders import PLACEHOLDERS
from guiapp.lessons.puzzle import set_puzzle
from guiapp.quality.registry import OBJECTIVES
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "lesson-files.md").read_text(encoding="utf-8")
HEAD = 'title = "Mine"\ntext = "Go."\n'
CLIQUES = 'graph = { generator = "cliques", sizes = [4, 4, 4] }\n'


def puzzles_of(path):
    lesson = read_lesson(path)
    return [finish(set_puzzle(stage, lesson.title)) for stage in lesson.stages]


@cache
def built_in(number):
    return puzzles_of(next((ROOT / "resources" / "lessons").glob(f"{number}-*.toml")))


@pytest.fixture
def written(tmp_path):
    def write(text):
        (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
        return puzzles_of(tmp_path / "mine.toml")

    return write


def q_of(puzzle, membership):
    graph = puzzle.start.state.graph
    communities = nx.utils.groups(dict(zip(graph.names, membership, strict=True))).values()
    return nx.community.modularity(graph.to_networkx(), communities, resolution=puzzle.objective.resolution)


@pytest.mark.parametrize("number", range(1, 7))
def test_each_target_lies_above_the_start_and_within_reach_of_the_colours(number):
    for puzzle in built_in(number):
        start = puzzle.start.partition.membership
        assert q_of(puzzle, start) - 1e-12 < puzzle.target < q_of(puzzle, puzzle.solution) + 1e-12
        assert not puzzle.is_solved_by(puzzle.start.partition)
        assert max(start.max(), puzzle.solution.max()) < (puzzle.stage.colours or 30)
        assert not re.search("[{}]", puzzle.stage.text + puzzle.stage.hint + puzzle.stage.closing)


def test_the_targets_are_the_known_values():
    targets = [puzzle.target for number in range(1, 5) for puzzle in built_in(number)]
    assert targets == pytest.approx([0.452381, 0.452381, 0.358235, 0.419790, 0.050932, 0.875758], abs=1e-6)


def test_the_resolution_lesson_shows_what_it_says():
    beside_the_large_clique, ring = built_in(4)
    at_two, at_four, _ = (each.membership for each in beside_the_large_clique.outcomes)
    assert [len(set(each[:10])) for each in (beside_the_large_clique.solution, at_two, at_four)] == [1, 1, 2]
    assert [len(set(each[10:])) for each in (beside_the_large_clique.solution, at_two, at_four)] == [
        1,
        40,
        40,
    ]
    assert "3.472" in beside_the_large_clique.outcomes[0].note
    assert [len(set(each.membership)) for each in ring.outcomes] == [15, 30]
    assert "1.364" in ring.outcomes[1].note


def test_the_null_test_agrees_with_the_lessons_that_run_it():
    noise, club = built_in(5)
    assert noise.target > built_in(1)[0].target > club.target
    assert f"{noise.target:.4f}" in club.stage.closing
    p_values = [
        finish(null_test(puzzle.start.state.graph, Scoring())).p_value
        for puzzle in (noise, club, built_in(6)[1])
    ]
    assert [p <= 0.05 for p in p_values] == [False, True, False]


def test_planted_groups_are_recovered_until_the_mixing_is_high():
    clear, mixed = built_in(6)
    assert [len(set(clear.solution[first : first + 12])) for first in (0, 12, 24)] == [1, 1, 1]
    assert "100%" in clear.stage.closing
    assert int(re.search(r"only (\d+)%", mixed.stage.closing)[1]) < 70


def counts_found(puzzle):
    return {each.trial.scoring.objective: len(set(each.membership)) for each in puzzle.outcomes}


def test_no_objective_is_right_about_both_the_noise_and_the_ring():
    noise, ring, last = built_in(7)
    in_noise, in_ring = counts_found(noise), counts_found(ring)
    assert nx.is_connected(noise.start.state.graph.to_networkx())
    assert list(in_noise) == list(in_ring) == list(OBJECTIVES)
    assert [name for name, count in in_noise.items() if count < 5] == ["planted"]
    assert (in_noise["planted"], len(set(noise.solution))) == (1, 1)
    assert [name for name, count in in_ring.items() if count > 20] == ["cpm", "map"]
    for cliques in (ring.solution, *(each.membership for each in ring.outcomes[1:3])):
        assert len(set(cliques)) == 30
        assert (cliques.reshape(30, 5) == cliques[::5, None]).all()
    quoted = list(map(int, re.findall(r"\d+", last.stage.closing)))
    assert quoted == [*in_noise.values(), 30, *in_ring.values()]
    assert last.stage.closing.endswith("None of the four cures both faults.")


def test_the_description_lengthens_until_a_whole_clique_has_moved():
    puzzle = built_in(7)[2]
    membership, solved = puzzle.start.partition.membership.copy(), []
    for node in range(5):
        membership[node] = membership[5]
        solved.append(puzzle.is_solved_by(Partition.of(puzzle.objective.network, membership)))
    assert solved == [False] * 4 + [True]


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_hints_lead_to_the_target_under_any_objective(written, objective):
    graph = 'graph = { generator = "cliques", sizes = [7, 7, 7] }\nscramble = 3\neffort = 0.1\n'
    (puzzle,) = written(f'{HEAD}{graph}objective = "{objective}"')
    assert puzzle.start.state.objective == puzzle.objective
    partition = puzzle.start.partition
    for _ in range(3):
        assert not puzzle.is_solved_by(partition)
        node, community = puzzle.next_move(partition)
        partition = Move(partition, np.array([node])).to(community)
    assert puzzle.is_solved_by(partition)


@pytest.mark.parametrize(
    ("graph", "form"),
    [
        ('{ generator = "two-mode", groups = 2 }', "Two-mode modularity"),
        ('{ sample = "Friends and enemies" }', "Signed modularity"),
        ("{ edges = [[1, 2], [2, 3, -1], [3, 4]] }\nscramble = 1", "Signed modularity"),
    ],
)
def test_a_lessons_q_follows_the_kind_of_graph(written, graph, form):
    (puzzle,) = written(f"{HEAD}effort = 0.1\ngraph = {graph}")
    assert puzzle.objective.title == form
    assert puzzle.target == pytest.approx(puzzle.start.state.objective.score_membership(puzzle.solution))


def test_a_figure_may_be_of_the_other_graph_or_under_another_objective(written):
    figures = (
        "{best under cpm at 0.5} {nodes of compare} {communities of compare at 0} {resolution under cpm}"
    )
    (puzzle,) = written(f'{HEAD}{CLIQUES}compare = {{ sample = "Two cliques" }}\nclosing = "{figures}"')
    assert puzzle.stage.closing == "9.0000 10 1 0.303"


def test_the_manuals_example_is_a_lesson(written):
    first, second = written(re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1])
    assert [len(set(puzzle.solution)) for puzzle in (first, second)] == [2, 3]
    assert first.target < second.target
    assert f"{q_of(second, second.solution):.4f}" in second.stage.closing


def test_the_manual_lists_every_figure():
    assert [name for name in PLACEHOLDERS if f"`{{{name}}}`" not in MANUAL] == []


def test_too_few_colours_lower_the_target_to_what_they_can_reach(written):
    (puzzle,) = written(HEAD + 'graph = { sample = "Karate club" }\ncolours = 2')
    assert puzzle.target == pytest.approx(0.371795, abs=1e-6)  # the best bisection
    assert not puzzle.is_solved_by(Partition.of(puzzle.start.state.network, built_in(3)[1].solution))


def test_a_graph_may_lie_beside_the_lesson(written, tmp_path):
    nx.write_graphml(nx.karate_club_graph(), tmp_path / "club.graphml")
    (puzzle,) = written(
        HEAD + 'graph = { file = "club.graphml" }\ngroups = "club"\nclosing = "{groups} of {nodes}"'
    )
    assert puzzle.target == pytest.approx(0.444904, abs=1e-6)
    assert puzzle.stage.closing == "2 of 34"


def test_a_stage_has_its_own_resolution_weights_and_seed(written):
    edges = "graph = { edges = [[1, 2, 5], [2, 3], [3, 4, 5], [4, 1]] }\nscramble = 1\nresolution = 0.5\n"
    (puzzle,) = written(HEAD + edges)
    assert puzzle.target == pytest.approx(10 / 12 - 0.5 * 0.5)
    first, again, other = written(HEAD + CLIQUES + "[[stage]]\n[[stage]]\n[[stage]]\nseed = 1")
    starts = [each.start.partition.membership.tolist() for each in (first, again, other)]
    assert starts[0] == starts[1] != starts[2]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("title = Mine", r"mine.toml: A lesson must be written in TOML.*line 1"),
        ("", "'title' is missing"),
        ('title = "Mine"\n' + CLIQUES, "'text' is missing"),
        (HEAD, "'graph': It needs exactly one of"),
        (HEAD + CLIQUES + "colors = 2", "no setting 'colors'. Choose from:.*colours"),
        (
            HEAD + CLIQUES + "[[stage]]\n[[stage]]\ncolours = 1",
            "stage 2: 'colours' must be a whole number from 2",
        ),
        (HEAD + CLIQUES + "[stage]\ncolours = 2", "double square brackets"),
        (HEAD + CLIQUES + "hint = 3", "'hint' must be text"),
        (HEAD + CLIQUES + f'hint = "{"a" * 701}"', "Shorten it"),
        (HEAD + CLIQUES + 'hint = "{top}"', "'hint': There is no figure {top}"),
        (HEAD + CLIQUES + 'hint = "{compared}"', "needs a second graph"),
        (HEAD + CLIQUES + 'hint = "{best under infomap}"', "'hint': There is no objective 'infomap'"),
        (HEAD + CLIQUES + 'hint = "{best under map at 2}"', "'map' has no resolution"),
        (HEAD + CLIQUES + 'hint = "{best at 101}"', "at most 100"),
        (HEAD + CLIQUES + 'hint = "{inside under cpm}"', "Only modularity has"),
        (HEAD + CLIQUES + 'objective = "best"', "'objective' must be one of: modularity"),
        (HEAD + CLIQUES + 'objective = "planted"\nresolution = 2', "'planted' has no resolution"),
        (HEAD + CLIQUES + 'objective = "map"\ncolours = 2', "under the map equation needs 3 colours"),
        (HEAD + 'graph = { generator = "signed" }\nobjective = "map"', "cannot follow a negative weight"),
        (HEAD + CLIQUES + "effort = 0", "'effort' must be a number from 0.01 to 10"),
        (HEAD + CLIQUES + "resolution = nan", "'resolution' must be a number"),
        (HEAD + CLIQUES + 'goal = ["best"]', "'goal' must be one of"),
        (HEAD + CLIQUES + 'goal = "beat-groups"', "No colouring was found that beats the groups"),
        (HEAD + CLIQUES + "scramble = 0", "already reaches the target"),
        (HEAD + CLIQUES + 'start = "groups"\ncolours = 2', "needs at least that many colours"),
        (HEAD + CLIQUES + 'groups = "club"', "no attribute 'club'"),
        (HEAD + CLIQUES + '[[try]]\nlabel = "Split"\nsplit = 99', "node '99', which the graph does not have"),
        (HEAD + CLIQUES + '[[try]]\nlabel = "Test"\ntest = "yes"', "'test' must be true or false"),
        (HEAD + 'graph = { generator = "grid" }', "'generator' must be one of: random"),
        (HEAD + 'graph = { generator = "random", edges = 0 }', "no edges"),
        (HEAD + 'graph = { generator = "random", nodes = 501 }', "A lesson may have up to 500"),
        (HEAD + 'graph = { sample = "Karate club" }\nstart = "groups"', "needs the known groups"),
        (HEAD + "graph = { edges = [[1, 2], [2, 3, nan]] }", "Edge 2 must be two node names"),
        (HEAD + 'graph = { file = "lost.csv" }', "no file 'lost.csv' beside the lesson"),
        (HEAD + 'graph = { file = "../other.csv" }', "must name a file beside the lesson"),
    ],
)
def test_a_bad_lesson_says_what_is_wrong(written, text, complaint):
    with pytest.raises(CoterieError, match=complaint):
        written(text)


def test_a_file_that_is_missing_or_not_text_is_refused(tmp_path):
    with pytest.raises(CoterieError, match="could not be read: no such file"):
        read_lesson(tmp_path / "mine.toml")
    (tmp_path / "mine.toml").write_bytes('title = "Café"'.encode("utf-16"))
    with pytest.raises(CoterieError, match="saved as UTF-8"):
        read_lesson(tmp_path / "mine.toml")
