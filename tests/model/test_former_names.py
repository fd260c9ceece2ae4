"""A project that is shared does not name those who were renamed or removed, and can still be reloaded."""

import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from guiapp.detection.registry import LOUVAIN
from guiapp.formats.options import ReadOptions
from guiapp.graph import edits
from guiapp.graph.filters import Filters
from guiapp.graph.partition import Partition
from guiapp.model.operations.check import stability_of
from guiapp.model.operations.detect import detect
from guiapp.model.operations.edit import with_edit
from guiapp.model.operations.edit_graph import with_edits
from guiapp.model.operations.filter import filtered
from guiapp.model.operations.label import with_label_column
from guiapp.model.operations.open import load
from guiapp.model.operations.reload import reloaded
from guiapp.model.operations.save import save_project
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish

EDGES = "source,target\nAnna,Boris\nAnnna,Cyril\nBoris,Cyril\nCyril,Doris\nDoris,Edith\nEdith,Samuel\n"
EDITS = (
    edits.SetNodeValues("role", ("Samuel", "Boris"), ("informant", "typist")),
    edits.AddEdges(("Zelda",), ("Samuel",)),
    edits.AddEdges(("Zelda",), ("Doris",)),
    edits.Reweight(edits.Edges(("Doris",), ("Edith",)), (3.0,)),
    edits.MergeNodes(("Annna",), ("Anna",)),
    edits.RenameNodes(("Edith", "Zelda"), ("P1", "P2")),
    edits.RemoveNodes(("Samuel",)),
)


@pytest.fixture
def source(tmp_path):
    (path := tmp_path / "people.csv").write_text(EDGES)
    return path


def saved(snapshot, source):
    finish(save_project(snapshot, path := source.with_suffix(".coterie")))
    with zipfile.ZipFile(path) as archive:
        return finish(load(path)), archive.read("project.json").decode()


def content(snapshot):
    graph = snapshot.state.whole.to_networkx()
    return dict(graph.nodes(data="role")), {frozenset(ends): w for *ends, w in graph.edges(data="weight")}


def test_a_project_has_no_former_name_and_reloads_as_if_it_had(source):
    edited = project = finish(with_edits(finish(load(source)), *EDITS))
    for more in ("Boris,Gustav\n", "Edith,Gustav\nSamuel,Boris\n"):
        project, text = saved(project, source)
        assert [each for each in ("Samuel", "informant", "Zelda", "Annna", "Edith") if each in text] == []
        source.write_text(source.read_text() + more)
        project, edited = (finish(reloaded(each, source)).snapshot for each in (project, edited))
        assert content(project) == content(edited)
        assert "Made 7 edits of yours again." in project.notes
    assert set(project.state.whole.names) == {"Anna", "Boris", "Cyril", "Doris", "Gustav", "P1", "P2"}


def moved_by_hand(snapshot, name, text):
    state, node = snapshot.state, snapshot.state.graph.names.index(name)
    membership = snapshot.partition.membership.copy()
    membership[node] = membership[0]
    state = with_edit(state, snapshot.cursor, np.array([node]), Partition.of(state.network, membership), text)
    return snapshot.showing(state)


def with_table(source, text):
    (table := source.with_name("table.csv")).write_text(text)
    return finish(load(source, ReadOptions(nodes=table)))


def test_a_timeline_that_outlasts_a_renaming_loses_the_name(source):
    snapshot = moved_by_hand(finish(load(source)), "Samuel", "Samuel moved")
    project, text = saved(finish(with_edits(snapshot, edits.RenameNodes(("Samuel",), ("X",)))), source)
    assert project.state.history.end == snapshot.state.history.end
    assert "Samuel" not in text


def test_a_timeline_loses_the_names_of_a_column_that_no_longer_gave_the_labels(source):
    snapshot = with_table(source, "id,person,sex\nSamuel,Sam Pepys,M\nAnna,Ann Lee,F\n")
    snapshot = moved_by_hand(moved_by_hand(snapshot, "Samuel", "Move Sam Pepys"), "Edith", "Move Edith")
    snapshot = replace(snapshot, state=with_label_column(snapshot.state, ""))
    removals = (edits.ChangeColumn(name, "removed") for name in ("person", "sex"))
    text = saved(finish(with_edits(snapshot, *removals)), source)[1]
    assert "Pepys" not in text
    assert "Move Edith" in text


def test_no_digest_of_a_name_can_be_made_without_the_key(source, monkeypatch, tmp_path):
    def traces():
        snapshot = finish(with_edits(finish(load(source)), edits.RenameNodes(("Anna",), ("P1",))))
        step = json.loads(saved(snapshot, source)[1])["graph"]["provenance"][-1]
        return {step["edit"]["names"][0].rpartition("-")[2], step["revision"]}

    own = traces()
    assert traces() == own
    project = finish(load(source.with_suffix(".coterie")))
    monkeypatch.setenv("COTERIE_DATA_DIR", str(tmp_path / "someone else"))
    assert traces().isdisjoint(own)
    with pytest.raises(CoterieError, match="another computer"):
        finish(reloaded(project, source))


def test_nor_can_the_revision_of_a_reload(source, monkeypatch, tmp_path):
    snapshot, revisions = finish(load(source)), set()
    source.write_text(EDGES + "Anna,Edith\n")
    for user in ("one", "other", "one"):
        monkeypatch.setenv("COTERIE_DATA_DIR", str(tmp_path / user))
        revisions.add(finish(reloaded(snapshot, source)).snapshot.state.whole.revision)
    assert len(revisions) == 2


def test_a_folder_that_cannot_hold_a_key_does_not_stop_an_edit(source, monkeypatch):
    monkeypatch.setenv("COTERIE_DATA_DIR", str(source))
    project, text = saved(finish(with_edits(finish(load(source)), *EDITS)), source)
    assert "Samuel" not in text
    assert "Made 7 edits of yours again." in finish(reloaded(project, source)).snapshot.notes


def test_a_renamed_project_names_no_stranger_and_keeps_no_order_of_former_names(source):
    snapshot = with_table(source, "id,age\nAnna,30\nO'Brien,41\n")
    record = finish(stability_of(snapshot.state, LOUVAIN, 5).job())
    snapshot = replace(snapshot, state=snapshot.state.with_check(record))
    project, text = saved(snapshot, source)
    assert "Brien" in text
    assert len(project.state.checks) == 1
    renaming = edits.RenameNodes(("Anna", "Boris", "Cyril"), ("P3", "P1", "P2"))
    project, text = saved(finish(with_edits(snapshot, renaming)), source)
    assert "Brien" not in text
    assert project.state.checks == ()
    assert project.state.whole.provenance[-1].edit.new_names == ("P1", "P2", "P3")


@pytest.mark.parametrize(
    "edit",
    [edits.ChangeColumn("ward", "removed"), edits.SetNodeValues("ward", ("Anna", "Boris"), ("A", "A"))],
)
def test_a_filter_keeps_no_value_that_has_gone(source, edit):
    study = with_table(source, "id,ward\nAnna,oncology\nBoris,oncology\nCyril,A\nDoris,A\nEdith,B\n")
    study = finish(filtered(study, Filters("ward", ("A", "oncology"))))
    study = study.showing(finish(detect(study.state)))
    study = replace(study, state=study.state.with_check(finish(stability_of(study.state, LOUVAIN, 3).job())))
    assert "oncology" in saved(study, source)[1]
    project, text = saved(finish(with_edits(study, edit)), source)
    assert "oncology" not in text
    assert project.state.graph.names == finish(with_edits(study, edit)).state.graph.names
