"""Requests that do not fit their input get a message, and write nothing."""

import pytest

import guiapp
from guiapp.model.operations.open import load
from guiapp.model.operations.save import store
from guiapp.runtime.work import finish


@pytest.fixture
def edges(tmp_path):
    (path := tmp_path / "edges.csv").write_text("source,target\na,b\nb,c\n")
    return path


def test_an_encoding_whose_mark_is_missing(edges):
    with pytest.raises(guiapp.CoterieError, match="utf-16"):
        guiapp.read_graph(edges, encoding="utf-16")


def test_a_table_of_changes_without_slices(edges, tmp_path):
    with pytest.raises(guiapp.CoterieError, match="no slices"):
        finish(store(finish(load(edges)), tmp_path / "changes.csv", "changes"))
    assert not (tmp_path / "changes.csv").exists()
