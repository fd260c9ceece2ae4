"""Projects that 0.2.0 saved, which between them use every key and kind of step. Never save them anew."""

import json
import zipfile

import networkx as nx
import pyarrow as pa
import pytest

from guiapp.lessons.lesson_file import lesson_from
from guiapp.lessons.puzzle import set_puzzle
from guiapp.model import timeline
from guiapp.model.methods_paragraph import methods_paragraph
from guiapp.model.operations.open import load
from guiapp.model.operations.reload import reloaded
from guiapp.model.operations.save import save_project
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish
from tests.model.stored_projects import PROJECTS, check_shown, expected_in, study_in

FOLDER = PROJECTS / "version-2"
EXPECTED = expected_in(FOLDER)
AUTHORS_KEY, OTHER_KEY = bytes(range(32)), bytes(range(32, 64))
every_project = pytest.mark.parametrize("name", EXPECTED)


@pytest.fixture
def become(tmp_path, monkeypatch):
    def user(key):
        (folder := tmp_path / key.hex()[:8]).mkdir()
        (folder / "secret.key").write_bytes(key)
        monkeypatch.setenv("COTERIE_DATA_DIR", str(folder))

    return user


def opened_whole(path):
    snapshot, expected = finish(load(path)), EXPECTED[path.name]
    check_shown(snapshot, expected, expected["score"])
    assert study_in(snapshot) == expected["study"]
    return snapshot


def values_in(path):
    """Each by the keys that lead to it, with a member's bytes in place of its name."""
    with zipfile.ZipFile(path) as archive:
        members = set(archive.namelist())

        def within(value, keys):
            if isinstance(value, dict | list):
                for key, each in value.items() if isinstance(value, dict) else enumerate(value):
                    yield from within(each, (*keys, key))
            elif value in members and value.endswith(".arrow"):
                table = pa.ipc.open_file(archive.read(value)).read_all()
                yield keys, repr(table.to_pydict())
            else:
                yield keys, archive.read(value) if value in members else value

        manifest = json.loads(archive.read("project.json"))
        return dict(within({**manifest, "saved_with": None, "saved_by": None}, ()))


def test_every_project_has_its_expectations():
    assert {each.name for each in FOLDER.glob("*.coterie")} == set(EXPECTED)


@every_project
@pytest.mark.parametrize(
    ("saver", "opener"), [(AUTHORS_KEY, OTHER_KEY), (OTHER_KEY, AUTHORS_KEY)], ids=["author", "colleague"]
)
def test_it_opens_whole_and_survives_saving_whoever_has_it(name, saver, opener, become, tmp_path):
    become(saver)
    snapshot = opened_whole(FOLDER / name)
    paragraph = finish(methods_paragraph(snapshot))
    finish(save_project(snapshot, tmp_path / name))
    saved = values_in(tmp_path / name)
    assert [keys for keys, value in values_in(FOLDER / name).items() if saved.get(keys, ...) != value] == []
    become(opener)
    assert finish(methods_paragraph(opened_whole(tmp_path / name))) == paragraph


def test_a_cursor_in_mid_run_stays_however_the_run_is_shown(monkeypatch):
    monkeypatch.setattr(timeline, "MOST_NODES_WITH_STAYS", 0)
    snapshot = opened_whole(FOLDER / "mid-run.coterie")
    assert 0 < snapshot.cursor < snapshot.state.history.end


@pytest.mark.parametrize("name", ["lesson-won.coterie", "lesson-louvain.coterie"])
def test_a_lesson_can_be_set_again_without_its_files(name):
    snapshot = finish(load(FOLDER / name))
    lesson = lesson_from(snapshot.lesson.source)
    puzzle = finish(set_puzzle(lesson.stages[snapshot.lesson.stage], lesson.title)).on(snapshot.state.whole)
    if puzzle.stage.plays_louvain:
        assert puzzle.start.state.history.result.tolist() == snapshot.state.history.result.tolist()
    else:
        assert puzzle.is_solved_by(snapshot.partition)


def test_only_its_author_can_make_its_edits_again(become):
    project, source = finish(load(FOLDER / "edited.coterie")), FOLDER / "class.csv"
    become(AUTHORS_KEY)
    again = finish(reloaded(project, source)).snapshot.state.whole
    assert nx.utils.graphs_equal(again.to_networkx(), project.state.whole.to_networkx())
    become(OTHER_KEY)
    with pytest.raises(CoterieError, match="another computer"):
        finish(reloaded(project, source))
