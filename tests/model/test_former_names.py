"""A project that is shared does not name those who were renamed or removed, and can still be reloaded."""

import zipfile
from dataclasses import replace

import numpy as np
import pytest

from guiapp.graph import edits
from guiapp.graph.partition import Partition
from guiapp.model.operations.edit import with_edit
from guiapp.model.operations.edit_graph import with_edits
from guiapp.model.operations.open import load
from guiapp.model.operations.reload import reloaded
from guiapp.model.operations.save import save_project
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


def test_a_timeline_that_outlasts_a_renaming_loses_the_name(source):
    snapshot = finish(load(source))
    state, node = snapshot.state, snapshot.state.graph.names.index("Samuel")
    membership = snapshot.partition.membership.copy()
    membership[node] = membership[0]
    moved = Partition.of(state.network, membership)
    state = with_edit(state, snapshot.cursor, np.array([node]), moved, "Samuel moved")
    snapshot = replace(snapshot, state=state, cursor=state.history.end)
    project, text = saved(finish(with_edits(snapshot, edits.RenameNodes(("Samuel",), ("X",)))), source)
    assert project.state.history.end == state.history.end
    assert "Samuel" not in text
