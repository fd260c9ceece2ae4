import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from guiapp.analysis import null_test


@pytest.fixture
def open_page(open_window, qtbot):
    """Opens a window and clicks through to one of the checks. Returns the user and the page."""

    def open_(title, source=None):
        user = open_window(source)
        window = user.window
        QTest.mouseClick(window.side.score.test, Qt.MouseButton.LeftButton)
        qtbot.waitUntil(window.checks.panel.isVisible)
        chooser = window.checks.panel.chooser
        QTest.mouseClick(chooser, Qt.MouseButton.LeftButton)
        for _ in range(chooser.findData(title)):
            QTest.keyClick(chooser.view(), Qt.Key.Key_Down)
        QTest.keyClick(chooser.view(), Qt.Key.Key_Return)
        window.activateWindow()
        return user, window.checks.panel.pages[title]

    return open_


@pytest.fixture
def slow_null_test(monkeypatch):
    """The test stays at five rewirings until this event is set."""
    gate, run_in_parallel = threading.Event(), null_test.run_in_parallel

    def held(*arguments):
        *_, results = run_in_parallel(*arguments)
        while not gate.wait(0.01):
            yield results[:5]
        yield results

    monkeypatch.setattr(null_test, "run_in_parallel", held)
    return gate
