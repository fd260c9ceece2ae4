import gc
import re
import signal
import weakref
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QApplication, QLabel, QWidget

import guiapp
from guiapp.graph import edits
from guiapp.session import by_hand
from guiapp.session.job_runner import wait_for_workers
from guiapp.session.worker_policy import policy


@pytest.fixture
def show(qtbot):
    windows = []

    def show(*arguments, block=False, **options):
        windows.append(guiapp.show(*arguments, block=block, **options))
        return windows[-1]

    yield show
    for window in windows:
        assert window.close()
    assert wait_for_workers(20)
    for window in windows:
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def test_the_window_opens_on_what_find_communities_finds(show, shuffled):
    found, window = (
        guiapp.find_communities(shuffled, resolution=1.5, seed=2),
        show(shuffled, resolution=1.5, seed=2),
    )
    assert np.array_equal(window.membership(), found.membership)
    assert f"{found.modularity:.4f}" in window.findChild(QLabel, "modularity").text()


def test_a_script_gets_back_what_the_user_did(show, shuffled, qtbot):
    positions = {node: (node % 6 + 9 * (node > 16), node // 6) for node in shuffled}
    window = show(shuffled, [range(17), range(17, 34)], positions)
    qtbot.waitExposed(window)
    assert window.document.positions.tolist() == [list(positions[node]) for node in range(34)]
    canvas, start, end = window.findChild(QWidget, "canvas"), window.point_of(0), window.point_of(26)
    qtbot.mousePress(canvas, Qt.MouseButton.LeftButton, pos=start)
    for point in ((start + end) / 2, end):
        qtbot.mouseMove(canvas, point)
    qtbot.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=end)
    window.close()
    assert window.membership().tolist() == [int(node == 0 or node > 16) for node in shuffled]


@pytest.mark.parametrize("is_large", [False, True])
def test_a_script_gets_back_names_colours_positions_and_edits(show, shuffled, monkeypatch, is_large):
    positions = {node: (node % 6, node // 6) for node in shuffled}
    window = show(shuffled, [range(17), range(17, 34)], positions)
    window.document.rename(1, "Late")
    by_hand.recolour(window.document, 1, 0x12AB34)
    monkeypatch.setattr(type(policy), "is_quick", lambda *_: not is_large)
    for edit in (
        edits.RenameNodes(("0",), ("teacher",)),
        edits.RemoveNodes(("5",)),
        edits.AddEdges(("teacher",), ("guest",), (2.5,)),
    ):
        window.workspace.edits.make(edit)
    for _ in ("open", "closed"):
        graph, table = window.graph(), window.to_pandas()
        assert set(graph.names) == {*shuffled, "teacher", "guest"} - {0, 5}
        assert graph.to_networkx()["teacher"]["guest"]["weight"] == 2.5
        assert (window.names()[1], window.colours()[1]) == ("Late", "#12ab34")
        assert window.membership().tolist() == [-1 if node == 5 else int(node > 16) for node in shuffled]
        expected = [(np.nan, np.nan) if node == 5 else positions[node] for node in shuffled]
        assert np.array_equal(window.positions(), expected, equal_nan=True)
        assert np.isfinite(graph.positions).all()
        row = table.loc[20, ["community", "community_name", "color", "x", "y"]]
        assert row.tolist() == [1, "Late", "#12ab34", 2, 3]
        assert guiapp.modularity(graph, "community") == pytest.approx(window.document.score)
        assert "Late" in window._repr_html_()
        assert window.close()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def test_an_interruption_closes_a_blocking_window(show, shuffled, request):
    # A shell starts its background jobs with this signal ignored.
    former = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, former))
    QTimer.singleShot(0, lambda: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        show(shuffled, block=True)
    assert not any(widget.isVisible() for widget in QApplication.topLevelWidgets())


def test_blocking_lasts_until_the_window_closes(show, shuffled):
    QTimer.singleShot(0, QApplication.closeAllWindows)
    window = show(shuffled, "club", block=True)
    assert not window.isVisible()
    assert guiapp.compare(shuffled, "club", window.membership()).identical


@pytest.mark.parametrize("block", [False, True])
def test_a_closed_window_answers_until_it_is_dropped_and_is_then_freed(qtbot, shuffled, block):
    QTimer.singleShot(100, QApplication.closeAllWindows)
    window = guiapp.show(shuffled, "club", block=block)
    while window.isVisible():
        qtbot.wait(10)
    assert wait_for_workers(20)
    assert window.close()
    assert guiapp.compare(shuffled, "club", window.membership()).identical
    held = [weakref.ref(each) for each in (window, window.canvas, window.document, window.document.graph)]
    del window
    QApplication.processEvents()
    gc.collect()
    assert [each() for each in held] == [None] * 4


def test_garbage_is_collected_on_the_gui_thread_while_any_window_is_open(show, shuffled, qtbot):
    first, second = show(shuffled), show(shuffled)
    first.close()
    assert not gc.isenabled()
    cycles = [type("Cycle", (), {}) for _ in range(2000)]
    watched = weakref.ref(cycles[0])
    del cycles
    qtbot.waitUntil(lambda: watched() is None)
    second.close()
    assert gc.isenabled()


def test_refusals_open_no_window(show, shuffled, tmp_path):
    with pytest.raises(guiapp.CoterieError, match="34 pairs of finite numbers"):
        show(shuffled, positions=np.full((34, 2), np.nan))
    with pytest.raises(guiapp.CoterieError, match="Leave one out"):
        guiapp.export_image(shuffled, tmp_path / "out.png", "club", method="leiden")
    assert not any(widget.isVisible() for widget in QApplication.topLevelWidgets())


def test_the_examples_in_the_manual(show, tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    names = {"show": show}
    for example in re.findall(r"(?s)```python\n(.*?)```", manual):
        exec(example.replace("guiapp.show(", "show("), names)
    assert np.array_equal(names["edited"], names["found"].membership)
    assert [name for name in guiapp.__all__ if name != "Communities" and name not in manual] == []
