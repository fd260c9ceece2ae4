"""Projects that 0.1.0 saved. `expected.json` holds what it showed of them."""

import json
import zipfile

import numpy as np
import pytest

import guiapp
from guiapp.graph.filters import Filters
from guiapp.model import timeline
from guiapp.model.methods_paragraph import methods_paragraph
from guiapp.model.operations.filter import filtered
from guiapp.model.operations.open import load
from guiapp.model.operations.save import store
from guiapp.runtime.work import finish
from tests.model.stored_projects import PROJECTS, check_shown, expected_in

FOLDER = PROJECTS / "version-1"
EXPECTED = expected_in(FOLDER)
every_project = pytest.mark.parametrize("name", EXPECTED)


def check(snapshot, expected):
    check_shown(snapshot, expected, expected["modularity"])
    assert snapshot.notes == snapshot.state.whole.notes


@every_project
@pytest.mark.parametrize(("when_saved", "when_opened"), [(200, 200), (0, 300), (300, 0)])
def test_it_opens_whole_and_survives_saving_however_a_run_is_shown(
    name, when_saved, when_opened, tmp_path, monkeypatch
):
    monkeypatch.setattr(timeline, "MOST_NODES_WITH_STAYS", when_saved)
    snapshot = finish(load(FOLDER / name))
    check(snapshot, EXPECTED[name])
    finish(store(snapshot, tmp_path / name))
    monkeypatch.setattr(timeline, "MOST_NODES_WITH_STAYS", when_opened)
    check(finish(load(tmp_path / name)), EXPECTED[name])


@every_project
def test_a_script_gets_the_same_q(name):
    graph = guiapp.read_graph(FOLDER / name)
    assert guiapp.modularity(graph, "community") == pytest.approx(EXPECTED[name]["modularity"], abs=1e-9)


def test_its_runs_are_credited_to_the_version_that_made_them():
    text = finish(methods_paragraph(finish(load(FOLDER / "edited.coterie"))))
    assert "in Coterie 0.1.0 (resolution γ = 1.5" in text
    assert guiapp.__version__ not in text


def test_filtered_nodes_take_their_canonical_order_and_hidden_communities_stay_apart():
    """Its filter hides the only names that are not numbers, and a new community took their number."""
    snapshot = finish(load(FOLDER / "renumbered.coterie"))
    assert snapshot.state.graph.names == sorted(snapshot.state.graph.names, key=int)
    whole = finish(filtered(snapshot, Filters()))
    graph, membership = whole.state.graph, whole.partition.membership
    assert [graph.names[node] for node in np.flatnonzero(membership == membership[graph.index_of("x")])] == [
        "x",
        "y",
    ]


def test_the_membership_outranks_a_timeline_that_disagrees(tmp_path):
    snapshot = finish(load(FOLDER / "mid-run-small.coterie"))
    finish(store(snapshot, tmp_path / "good.coterie"))
    with (
        zipfile.ZipFile(tmp_path / "good.coterie") as old,
        zipfile.ZipFile(tmp_path / "odd.coterie", "w") as new,
    ):
        for member in old.namelist():
            content = old.read(member)
            if member == "project.json":
                content = json.dumps({**json.loads(content), "cursor": {"segments": 0}})
            new.writestr(member, content)
    opened = finish(load(tmp_path / "odd.coterie"))
    assert opened.partition.membership.tolist() == snapshot.partition.membership.tolist()
    assert "timeline" in opened.notes[-1]


def test_edges_left_by_a_former_weight_stay_but_get_no_command_that_would_not_repeat_them(tmp_path):
    """It was filtered by one column, and then weighed by another."""
    snapshot = finish(load(FOLDER / "reweighed.coterie"))
    assert snapshot.state.graph.edge_count == 4
    assert "the weight before" in snapshot.notes[-1]
    finish(store(snapshot, tmp_path / "again.coterie"))
    text = finish(methods_paragraph(finish(load(tmp_path / "again.coterie"))))
    assert ("was another column" in text, "--min-weight" in text) == (True, False)
