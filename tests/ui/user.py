"""Drives the window with real mouse and key events, and reads what it shows."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLabel, QLineEdit, QListView, QWidget

from guiapp.graph.partition import Partition
from guiapp.model.operations.edit import with_edit
from guiapp.session.job_runner import JobRunner
from tests.session.sessions import true_score

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
EMPTY_CORNER = QPoint(12, 12)


class User:
    def __init__(self, window, qtbot):
        self.window, self.qtbot, self.document = window, qtbot, window.document
        self.canvas = window.findChild(QWidget, "canvas")
        self._pointer = QPoint()

    def wait(self):
        """Until no work is running and the picture is up to date."""
        picture, workspace, autosaves = (
            self.canvas.picture,
            self.window.workspace,
            self.window.saver.autosave.jobs,
        )
        self.qtbot.waitUntil(
            lambda: (
                not any(jobs.running for jobs in workspace.findChildren(JobRunner) if jobs is not autosaves)
                and not picture.collapsing.is_running
                and not picture.gliding.is_running
                and bool(picture.frame())
                and picture.frames.is_current
            ),
            timeout=60_000,
        )

    def text(self, name):
        return self.window.findChild(QLabel, name).text()

    @property
    def q_shown(self):
        return float(self.text("modularity").replace(",", ""))

    @property
    def notices(self):
        return "\n".join(notice.label.text() for notice in self.window.notices.shown)

    def true_q(self, membership=None):
        """The score for the window's graph and settings, by other code than the window's."""
        membership = self.document.partition.membership if membership is None else membership
        return true_score(self.document.state, membership)

    def check_q(self, membership=None):
        decimals = len(self.text("modularity").partition(".")[2])
        assert self.q_shown == pytest.approx(self.true_q(membership), abs=0.51 * 10**-decimals)

    def community(self, name):
        return int(self.document.partition.membership[self.document.graph.index_of(name)])

    def colour_all(self, membership):
        """In one edit."""
        state, nodes = self.document.state, np.flatnonzero(membership != self.document.partition.membership)
        result = Partition.of(state.network, membership)
        self.document.commit("Colour", with_edit(state, self.document.cursor, nodes, result, "Colour"))

    def selected(self):
        return {self.document.graph.names[node] for node in self.document.selection}

    def at(self, place):
        return place if isinstance(place, QPoint) else self.window.point_of(place)

    def click(self, place, modifiers=NONE):
        QTest.mouseClick(self.canvas, LEFT, modifiers, self.at(place))

    def press(self, place, modifiers=NONE):
        self._pointer = self.at(place)
        QTest.mousePress(self.canvas, LEFT, modifiers, self._pointer)

    def move(self, place, modifiers=NONE):
        start, self._pointer = self._pointer, self.at(place)
        for point in ((start + self._pointer) / 2, self._pointer):
            QTest.mouseEvent(
                QTest.MouseAction.MouseMove, self.canvas, Qt.MouseButton.NoButton, modifiers, point
            )
            self.canvas.repaint()

    def release(self, modifiers=NONE):
        QTest.mouseRelease(self.canvas, LEFT, modifiers, self._pointer)

    def drag(self, start, end, modifiers=NONE):
        self.press(start, modifiers)
        self.move(end, modifiers)
        self.release(modifiers)

    def key(self, key, modifiers=NONE):
        QTest.keyClick(self.window.focusWidget(), key, modifiers)

    def command(self, name):
        assert self.window.commands[name].isEnabled()
        self.window.commands[name].trigger()

    def menu(self, name):
        """The entries of a menu, by their text, as they are when it opens."""
        menu = self.window.commands.menus[name]
        menu.aboutToShow.emit()
        return {action.text(): action for action in menu.actions()}

    def row_point(self, community):
        """The middle of a community's row in the list, in the canvas's coordinates."""
        table = self.window.side.communities
        index = table.rows.index(table.rows.communities.tolist().index(community), 0)
        return self.canvas.mapFromGlobal(table.viewport().mapToGlobal(table.visualRect(index).center()))

    def dialog(self, kind):
        def shown():
            return [each for each in self.window.findChildren(kind) if each.isVisible()]

        self.qtbot.waitUntil(lambda: bool(shown()), timeout=20_000)
        return shown()[0]

    def choose_file(self, path):
        dialog = self.dialog(QFileDialog)
        # A file that is selected in the list would count before the typed name.
        dialog.findChild(QListView, "listView").clearSelection()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.window.activateWindow()
        self.wait()

    def choose(self, title):
        """Press a button in a notice."""
        button = next(each.buttons[title] for each in self.window.notices.shown if title in each.buttons)
        QTest.mouseClick(button, LEFT)
        self.wait()
