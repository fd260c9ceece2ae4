import threading

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from guiapp.graph.graph import Graph
from guiapp.graph.scoring import Scoring
from guiapp.model.operations.open import begin
from guiapp.model.samples import KARATE_CLUB
from guiapp.session import layout_controller
from guiapp.session.job_runner import wait_for_workers
from guiapp.session.run_controller import RunInProgress
from guiapp.ui import launch
from guiapp.ui.garbage import garbage_guard
from tests.ui.user import User


@pytest.fixture(scope="module", autouse=True)
def collected_as_in_the_product(qapp):
    """Also for tests that build a widget with no window round it."""
    with garbage_guard:
        yield


@pytest.fixture
def open_window(qtbot, monkeypatch):
    """Opens the real window on a networkx graph, or on the karate club, and checks that it closes cleanly."""
    monkeypatch.setattr(layout_controller, "SHORTEST_UNFOLDING", 0.0)
    windows = []

    def open_(source=None, *, settled=True, start=None):
        if start is None:
            start = KARATE_CLUB.begin() if source is None else begin(Graph.from_networkx(source), Scoring())
        window = launch.open_window(start)
        windows.append(window)
        window.resize(1280, 720)
        qtbot.waitUntil(window.isActiveWindow)
        user = User(window, qtbot)
        if settled:
            user.wait()
        return user

    def close_all():
        while windows:
            window = windows.pop()
            qtbot.waitUntil(lambda window=window: not window.saver.is_writing, timeout=60_000)
            window.document.undo_stack.setClean()
            assert window.close()
            assert wait_for_workers(20)
            window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    open_.close_all = close_all
    yield open_
    close_all()


@pytest.fixture
def user(open_window):
    return open_window()


def _held(make_job, gate, is_far_enough):
    def job(*arguments, **options):
        steps = make_job(*arguments, **options)
        while True:
            try:
                progress = next(steps)
            except StopIteration as stop:
                return stop.value
            yield progress
            while is_far_enough(progress) and not gate.wait(0.01):
                yield progress

    return job


@pytest.fixture
def slow_layout(monkeypatch):
    """The layout stays halfway until this event is set."""
    gate = threading.Event()
    monkeypatch.setattr(
        layout_controller,
        "layout_job",
        _held(layout_controller.layout_job, gate, lambda step: step.partial and step.fraction > 0.5),
    )
    return gate


@pytest.fixture
def slow_louvain(monkeypatch):
    """A run that the user starts stays after its first pass until this event is set."""
    gate = threading.Event()
    monkeypatch.setattr(RunInProgress, "job", _held(RunInProgress.job, gate, lambda step: step.partial))
    return gate
