"""An output never replaces work, and a script can always run again."""

import shutil
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import guiapp
from guiapp.graph.scoring import AttributeKind
from guiapp.model.history import Edit
from guiapp.model.lesson_record import LessonRecord, LessonSource
from guiapp.model.operations.choose_labels import with_map_names, with_node_labels
from guiapp.model.operations.label import with_label_column
from guiapp.model.operations.levels import subdivide, with_parts
from guiapp.model.operations.open import load
from guiapp.model.operations.save import save_project
from guiapp.runtime.work import finish

EDITED = Path(__file__).parents[1] / "model" / "projects" / "version-1" / "edited.coterie"


def test_a_project_of_another_graph_stays_unless_forced(run, report):
    nx.write_edgelist(nx.cycle_graph(9), "other.csv", delimiter=",", data=False)
    report("detect karate.csv -o study.coterie")
    before = Path("study.coterie").read_bytes()
    for command in ("detect", "stability", "convert", "significance", "sweep"):
        outcome = run(f"{command} other.csv -o study.coterie")
        assert (outcome.code, "another graph" in outcome.err, "--force" in outcome.err) == (1, True, True)
    with pytest.raises(guiapp.CoterieError, match="another graph"):
        guiapp.write_graph(nx.cycle_graph(9), "study.coterie")
    assert Path("study.coterie").read_bytes() == before
    report("detect other.csv -o study.coterie --force")
    assert report("info study.coterie")["nodes"] == 9
    guiapp.write_graph(nx.cycle_graph(5), "study.coterie", force=True)
    assert report("info study.coterie")["nodes"] == 5


def test_the_same_pairs_with_other_weights_are_another_graph(run, report, karate):
    report("detect karate.csv -o study.coterie")
    nx.set_edge_attributes(karate, 5, "weight")
    nx.write_weighted_edgelist(karate, "later.csv", delimiter=",")
    assert "another graph" in run("detect later.csv -o study.coterie").err


def test_hand_work_stays_unless_the_command_keeps_it(run, report):
    for name in ("study.coterie", "copy.coterie"):
        shutil.copy(EDITED, name)
    report("convert study.coterie --min-degree 0 --core 1 -o same.graphml")
    outcome = run("detect same.graphml -o study.coterie")
    assert outcome.code == 1
    assert [each in outcome.err for each in ("edits by hand", "names", "colours")] == [True] * 3
    with pytest.raises(guiapp.CoterieError, match="would be lost"):
        guiapp.write_graph(guiapp.read_graph("same.graphml"), "study.coterie")
    assert Path("study.coterie").read_bytes() == EDITED.read_bytes()
    report("detect copy.coterie -o study.coterie")
    assert len(report("info study.coterie")["partitions"]) == 3
    # It is a script's output now, but the hand work in it did not come from this file.
    assert run("detect same.graphml -o study.coterie").code == 1


def test_other_edits_are_other_work(run):
    plain = finish(load(Path("karate.csv")))
    for node in (0, 1):
        edited = plain.state.history.followed_by(Edit(np.array([node]), np.array([9], np.int32), "Move"))
        finish(save_project(plain.showing(plain.state.with_history(edited)), Path(f"{node}.coterie")))
    assert "edits by hand" in run("convert 0.coterie -o 1.coterie").err


def subdivided(state):
    members = np.flatnonzero(state.history.result == 0)
    return with_parts(state, state.history.end, 0, *finish(subdivide(state, state.history.result, members)))


@pytest.mark.parametrize(
    ("work", "change"),
    [
        ("labels", lambda state: with_node_labels(state, ["0"], offset=(0.1, 0.2))),
        ("labels", lambda state: with_map_names(state, [0], shown=False)),
        ("labels", lambda state: with_label_column(state, "")),
        ("kinds", lambda state: replace(state, attribute_kinds=(("age", AttributeKind.CATEGORY),))),
        ("edits by hand", subdivided),
    ],
)
def test_every_choice_made_in_a_window_is_work(run, work, change):
    plain = finish(load(Path("karate.csv")))
    for name in ("study.coterie", "copy.coterie"):
        finish(save_project(plain.showing(change(plain.state)), Path(name)))
    assert work in run("detect karate.csv -o study.coterie").err
    assert run("detect copy.coterie -o study.coterie").code == 0


def test_a_students_answer_is_work(run):
    record = LessonRecord(LessonSource("1.toml", ""), answer="Because of the bridge.")
    finish(save_project(replace(finish(load(Path("karate.csv"))), lesson=record), Path("study.coterie")))
    assert "a lesson" in run("detect karate.csv -o study.coterie").err


def test_results_of_checks_gather_in_a_project_of_the_same_graph(report):
    for command in ("significance --samples 3", "stability --runs 2", "detect", "stability --runs 3"):
        report(f"{command} karate.csv -o study.coterie")
    null_test, stability = (each.result for each in finish(load(Path("study.coterie"))).state.checks)
    assert (null_test.samples, stability.runs) == (3, 3)


def test_the_file_that_a_project_was_made_from_stays(run, report):
    before = Path("karate.csv").read_bytes()
    Path("out").mkdir()
    report("detect karate.csv -o out/study.coterie")
    assert "was read from" in run("detect out/study.coterie -o karate.csv").err
    with pytest.raises(guiapp.CoterieError, match="was read from"):
        guiapp.write_graph(guiapp.read_graph("out/study.coterie"), "karate.csv")
    assert Path("karate.csv").read_bytes() == before
    for _ in range(2):
        report("detect out/study.coterie -o out/karate.csv")


def test_a_file_that_cannot_be_checked_stays(run):
    Path("study.coterie").write_bytes(b"half a project")
    assert "cannot be checked" in run("detect karate.csv -o study.coterie").err


def test_a_script_runs_again_over_its_own_outputs(report, karate):
    for _ in range(2):
        report("detect karate.graphml -o a.coterie")
        report("convert karate.graphml --partition club -o a.coterie")
        report("stability karate.graphml --runs 3 --core 2 -o a.coterie")
        report("detect a.coterie --method leiden -o b.coterie")
        report("significance b.coterie --samples 3 -o c.coterie")
        report("detect karate.csv -o found.csv")
        guiapp.write_graph(karate, "d.coterie", "club")
        guiapp.write_graph(karate, "d.coterie", guiapp.find_communities(karate))
    assert len(report("info c.coterie")["partitions"]) == 2


def test_a_script_cannot_replace_the_file_that_its_graph_was_read_from(tmp_path, monkeypatch):
    before, graph = Path("karate.csv").read_bytes(), guiapp.read_graph("karate.csv")
    core = guiapp.filter_graph(graph, core=2)
    monkeypatch.chdir(tmp_path.parent)
    for each in (graph, core):
        with pytest.raises(guiapp.CoterieError, match="would replace it"):
            guiapp.write_graph(each, tmp_path / "karate.csv", guiapp.find_communities(each))
    assert (tmp_path / "karate.csv").read_bytes() == before


def test_firmness_reaches_a_filtered_project(report, karate):
    karate.add_edge("x", "y")
    nx.write_graphml(karate, "two.graphml")
    report("stability two.graphml --runs 4 --largest-component -o x.coterie")
    firmness = guiapp.read_graph("x.coterie").node_attributes["firmness"]
    assert (len(firmness), firmness.null_count) == (34, 0)


@pytest.mark.parametrize(
    "line",
    [
        "detect --effort 1e9",
        "significance --samples 99999999999",
        "stability --runs 1000000000",
        "sweep --steps 1000000000",
    ],
)
def test_absurd_amounts_are_refused_before_the_file_is_read(run, line):
    outcome = run(f"{line} missing.csv")
    assert (outcome.code, "must be" in outcome.err) == (2, True)
