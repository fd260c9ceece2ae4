import errno
import json
import os
import random
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

from guiapp.graph.editing.former_names import notes_without_former_names, without_former_names
from guiapp.graph.filters import EdgeFilter, Filters
from guiapp.graph.graph import Graph
from guiapp.graph.provenance import Slicing
from guiapp.graph.scoring import Scoring
from guiapp.model.beats import Beat
from guiapp.model.methods_paragraph import methods_paragraph
from guiapp.model.narration import narrate
from guiapp.model.operations.open import begin, load
from guiapp.model.operations.save import store
from guiapp.model.project import archive, write
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish
from guiapp.session import by_hand
from guiapp.session.undo_command import Placement
from tests.session.sessions import SESSIONS, play, settle, working_on
from tests.strategies import SCORINGS, multigraphs

VERSION_1 = Path(__file__).parents[1] / "model" / "projects" / "version-1" / "karate-study.coterie"


def contents(snapshot):
    """Everything that a user can see of a document, as plain values."""
    state = snapshot.state

    def graph(each):
        attributes = [
            {name: column.to_pylist() for name, column in of.items()}
            for of in (each.node_attributes, each.rows.attributes)
        ]
        rows = each.rows.ends.tolist(), each.rows.weights.tolist(), each.rows.one_way.tolist()
        steps = without_former_names(state.whole.without_slices)
        notes = notes_without_former_names(each)
        return each.title, list(map(str, each.names)), rows, attributes, each.directed, notes, steps

    def history(each):
        positions = range(each.end, -1, -1 - each.end // 300)
        memberships = [each.membership_at(position).tolist() for position in positions]
        outside = None if each.outside is None else each.outside.tolist()
        origins = [run.origin for run in each.runs]
        earlier = each.earlier and (
            history(each.earlier.history),
            each.earlier.nodes.tolist(),
            each.earlier.digest,
        )
        sources = [level.moves.sources.tolist() for run in each.runs for level in run.trace.levels]
        return (
            each.steps,
            (each.level, each.hierarchy.parents.tolist()),
            earlier,
            sources,
            each.name,
            each.source,
            each.basis,
            each.styles,
            origins,
            each.sections,
            memberships,
            outside,
        )

    # After a rename, a project leaves out the checks of earlier graphs.
    conditions, revision = [each.conditions for each in state.checks], state.whole.without_slices.revision
    return {
        "graphs": (graph(state.graph), graph(state.whole), state.filters),
        "settings": (
            state.settings,
            dict(state.label_choices),
            [vars(each) for each in conditions if each.origin.revision.startswith(revision)],
            state.layout,
            state.appearance,
            state.tuning,
            snapshot.is_settled,
            finish(methods_paragraph(snapshot)),
        ),
        "partitions": [history(each) for each in state.histories],
        "place": (
            state.shown,
            snapshot.cursor,
            narrate(state, Beat.at(state.history, snapshot.cursor), None),
        ),
        "nodes": (
            [each.tolist() for each in (state.pins, state.fixed, *state.marks_in_whole)],
            np.nan_to_num(snapshot.positions_in_whole, nan=1e9).tolist(),
            [column.tolist() for column in vars(state.drops).values()],
        ),
    }


@given(multigraphs(), SCORINGS, SESSIONS)
def test_saving_and_reopening_gives_an_equal_document(tmp_path_factory, source, scoring, session):
    nx.set_node_attributes(source, {0: "=1+1", 1: "007"}, "label")
    path = tmp_path_factory.mktemp("project") / "work.coterie"
    with working_on(source, scoring) as workspace:
        list(play(workspace, session))
        snapshot = workspace.layouts.snapshot()
        finish(store(snapshot, path))
        assert contents(finish(load(path))) == contents(snapshot)


def test_a_node_that_is_moved_takes_its_hidden_copies_along(tmp_path):
    source = nx.MultiGraph((a, b, {"year": year}) for year in (1, 2) for a, b in nx.cycle_graph(5).edges)
    with working_on(source, Scoring()) as workspace:
        workspace.set_slicing(Slicing("year"))
        settle(workspace)
        workspace.set_filters(Filters(edges=EdgeFilter("year", most=1.0)))
        settle(workspace)
        by_hand.move(workspace.document, Placement(np.array([0]), np.array([[7.0, 7.0]])))
        finish(store(workspace.layouts.snapshot(), tmp_path / "work.coterie"))
        assert finish(load(tmp_path / "work.coterie")).positions[0].tolist() == [7, 7]
        workspace.set_filters(Filters())
        settle(workspace)
        assert workspace.document.positions[[0, 5]].tolist() == [[7, 7]] * 2


@pytest.fixture
def saved(tmp_path):
    snapshot = finish(begin(Graph.from_networkx(nx.barbell_graph(4, 1)), Scoring(), 0))
    finish(store(snapshot, tmp_path / "work.coterie"))
    return tmp_path / "work.coterie"


def rewritten(path, target, change):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return target


def test_a_newer_project_gets_a_clear_message(saved, tmp_path):
    def bump(name, content):
        return json.dumps({**json.loads(content), "version": 99}) if name == "project.json" else content

    with pytest.raises(CoterieError, match="A newer Coterie saved this project, in format 99"):
        finish(load(rewritten(saved, tmp_path / "new.coterie", bump)))


def test_a_project_cut_short_gets_a_clear_message(saved):
    whole = saved.read_bytes()
    for length in (0, 10, len(whole) // 2, len(whole) - 1):
        saved.write_bytes(whole[:length])
        with pytest.raises(CoterieError, match="damaged or cut short"):
            finish(load(saved))


@pytest.mark.parametrize("version", [1, 2])
def test_a_tampered_project_is_refused_or_works(tmp_path, version):
    original = VERSION_1
    if version == 2:
        finish(store(finish(load(VERSION_1)), original := tmp_path / "original.coterie"))
    dice, refused = random.Random(0), 0
    with zipfile.ZipFile(original) as zipped:
        members = [
            name for name in zipped.namelist() if zipped.getinfo(name).file_size and "arrow" not in name
        ]

    def tampered(value):
        if isinstance(value, dict | list) and value and dice.random() < 0.93:
            key = dice.choice(list(value) if isinstance(value, dict) else range(len(value)))
            value[key] = tampered(value[key])
            return value
        return dice.choice([None, -1, 0, 3, 10**12, 1.5, "x", [], {}, True])

    for _ in range(150):
        victim = dice.choice([dice.choice(members), "project.json"])

        def change(name, content, victim=victim):
            if name != victim:
                return content
            if name == "project.json":
                return json.dumps(tampered(json.loads(content)))
            values = np.frombuffer(content, "<i4").copy()
            values[dice.randrange(len(values))] = dice.choice([-1, 0, 1, 5, 40, 2**31 - 1])
            return values.tobytes()

        try:
            assert contents(finish(load(rewritten(original, tmp_path / "odd.coterie", change))))
        except CoterieError:
            refused += 1
    assert 50 < refused < 150


KILLED_IN_MID_SAVE = """
import os, pathlib, signal, sys
from guiapp.model.operations.open import load
from guiapp.model.operations.save import store
from guiapp.runtime.work import finish
path = pathlib.Path(sys.argv[1])
job = store(finish(load(path)), path)
while not any(path.parent.glob(".coterie-*")):
    next(job)
os.kill(os.getpid(), int(sys.argv[2]))
"""


@pytest.mark.parametrize("number", [signal.SIGTERM, getattr(signal, "SIGKILL", signal.SIGTERM)])
def test_a_kill_in_mid_save_leaves_the_old_file_whole_and_nothing_for_ever(saved, number):
    before, command = saved.read_bytes(), [sys.executable, "-c", KILLED_IN_MID_SAVE, saved, str(int(number))]
    assert abs(subprocess.run(command, timeout=120, check=False).returncode) == number
    assert saved.read_bytes() == before
    left = list(saved.parent.glob(".coterie-*"))
    # Windows has only the kill that cannot be caught.
    assert len(left) == (number != signal.SIGTERM or sys.platform == "win32")
    for each in left:
        os.utime(each, (0, 0))
    finish(store(finish(load(saved)), saved))
    assert list(saved.parent.iterdir()) == [saved]


@pytest.mark.parametrize(
    ("place", "code", "message"),
    [
        ("zipfile._ZipWriteFile.write", errno.ENOSPC, "no space left"),
        ("os.fsync", errno.ENOSPC, "no space left"),
        ("shutil.copymode", errno.EACCES, "permission denied"),
    ],
)
def test_a_full_disk_or_a_read_only_folder_leaves_the_old_file_whole(
    saved, monkeypatch, place, code, message
):
    def fail(*_, **__):
        raise OSError(code, os.strerror(code))

    before, snapshot = saved.read_bytes(), finish(load(saved))
    monkeypatch.setattr(place, fail)
    with pytest.raises(CoterieError, match=f"Could not write .*{message}"):
        finish(store(snapshot, saved))
    assert (saved.read_bytes(), list(saved.parent.iterdir())) == (before, [saved])


def test_a_version_1_project_opens_whole():
    snapshot = finish(load(VERSION_1))
    state = snapshot.state
    assert (state.whole.node_count, state.graph.node_count, state.filters.core) == (34, 33, 2)
    assert [(each.name, each.edit_count) for each in state.histories] == [
        ("Louvain, seed 0", 0),
        ("Exact", 0),
        ("Leiden, seed 1", 1),
        ("Leiden, seed 1, resumed", 2),
    ]
    assert state.histories[1].basis.proved
    assert [run.origin.pins for run in state.history.runs] == [0, 2]
    assert [state.graph.names[node] for node in state.pins] == [1, 9]
    officers = snapshot.partition.membership[state.graph.index_of(34)]
    assert (state.styles.name(officers), state.styles.colour(officers)) == ("Officers", 0x123456)
    assert state.graph.node_attributes["club"][0].as_py() == "Mr. Hi"
    assert snapshot.positions.shape == (33, 2)
    club = nx.k_core(nx.convert_node_labels_to_integers(nx.karate_club_graph(), 1), 2)
    communities = nx.utils.groups(dict(zip(state.graph.names, snapshot.partition.membership, strict=True)))
    assert snapshot.state.objective.score(snapshot.partition) == pytest.approx(
        nx.community.modularity(club, communities.values())
    )


def test_a_huge_project_is_written_in_parts_and_opens_equal(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "_ROWS_AT_A_TIME", 7)
    monkeypatch.setattr(write, "MOST_ROWS_REBUILT", 10)
    snapshot = finish(load(VERSION_1))
    finish(store(snapshot, tmp_path / "parts.coterie"))
    assert contents(finish(load(tmp_path / "parts.coterie"))) == contents(snapshot)
