"""Files that open as something else than one graph: a pair of tables, and a lesson."""

import shutil

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

import guiapp
from guiapp.runtime.errors import CoterieError
from guiapp.ui.lessons.presenter import LESSONS
from tests.ui.user import LEFT, NONE

pytestmark = pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # PySide 6.11 has no other constructor
EDGES = "source,target\na,b\nb,c\n"


def drop(user, *paths):
    files, copy = QMimeData(), Qt.DropAction.CopyAction
    files.setUrls([QUrl.fromLocalFile(path) for path in paths])
    QApplication.sendEvent(user.window, QDragEnterEvent(QPoint(200, 200), copy, files, LEFT, NONE))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(200, 200), copy, files, LEFT, NONE))
    user.wait()


def saved(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    return [folder / name for name in files]


@pytest.mark.parametrize(
    "files",
    [
        {"people.csv": "id,age\na,1\nb,2\nc,3\nd,4\n", "ties.csv": EDGES},
        {"ties.txt": "a b\nb c\n", "nodes.txt": "a 1\nb 2\nc 3\nd 4\n"},
    ],
)
def test_a_table_of_edges_and_one_of_nodes_open_as_one_graph(user, tmp_path, files):
    drop(user, *saved(tmp_path, files))
    graph = user.document.state.graph
    assert (graph.edge_count, [each.to_pylist() for each in graph.node_attributes.values()]) == (
        2,
        [[1, 2, 3, 4]],
    )
    assert {path.name for path in graph.input_paths} == set(files)


def test_two_graphs_of_different_formats_are_not_taken_for_one(user, tmp_path):
    state = user.document.state
    drop(user, *saved(tmp_path, {"one.csv": EDGES, "two.tsv": EDGES}))
    assert "one file at a time" in user.notices
    assert user.document.state is state


@pytest.mark.parametrize("name", ["mine.toml", "mine.toml.txt"])
def test_a_lesson_opens_as_a_lesson_in_the_window_only(user, tmp_path, name):
    path = shutil.copy(LESSONS[0], tmp_path / name)
    drop(user, path)
    assert user.window.lessons.session is not None
    with pytest.raises(CoterieError, match="a lesson, not a graph"):
        guiapp.read_graph(path)
