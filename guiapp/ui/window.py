"""The main window. It builds the parts and wires them together."""

from collections.abc import Hashable
from pathlib import Path

import numpy as np
from PySide6.QtCore import QMimeData, QPoint, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QSplitter, QWidget

from guiapp.document.opening import Opening
from guiapp.document.workspace import Workspace
from guiapp.runtime.arrays import Int32s, Int64s
from guiapp.ui import menus
from guiapp.ui.actions import Actions
from guiapp.ui.canvas.canvas import Canvas
from guiapp.ui.editing import Editor
from guiapp.ui.files.choosing import Chooser
from guiapp.ui.files.opening import Opener
from guiapp.ui.files.saving import Saver
from guiapp.ui.finder import Finder
from guiapp.ui.look import Look
from guiapp.ui.notices import Notices
from guiapp.ui.panels.side import SidePanel
from guiapp.ui.status import StatusBar
from guiapp.ui.timeline.timeline import Timeline
from guiapp.ui.toolbar import ToolBar

_PREFERRED_SIZE = 1440, 900


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, opening: Opening, *, for_script: bool = False, order: Int64s | None = None) -> None:
        """A script gets its graph's partition back, in `order`, so closing that graph asks nothing."""
        super().__init__()
        self._is_scripts_graph, self._order, self._may_close = for_script, order, False
        self.look = Look(self)
        workspace = self.workspace = Workspace(opening, self)
        self.document = workspace.document
        self.side = SidePanel(workspace, self.look)
        self.canvas = Canvas(workspace, self.look, self.side.community_on_screen)
        self.notices = Notices(self.canvas, self.look)
        self.finder = Finder(self.document)
        chooser, editor = Chooser(self), Editor(self, workspace, self.side.communities)
        self.saver = Saver(self, workspace, self.canvas.picture, chooser, self.notices)
        self.opener = Opener(self, workspace, self.saver, chooser, self.notices)

        self.commands = Actions(self, self.look)
        for menu in (
            menus.file_menu(self, workspace, self.opener, self.saver, chooser),
            menus.edit_menu(workspace, editor, self.finder.setFocus),
            menus.view_menu(self.canvas, self.look),
            menus.layout_menu(workspace),
            menus.communities_menu(workspace, editor, self.opener),
            menus.timeline_menu(workspace),
            menus.help_menu(self),
        ):
            self.menuBar().addMenu(self.commands.add_menu(menu))
        self.toolbar = ToolBar(workspace, self.look, self.commands, self.finder)
        self.timeline = Timeline(workspace, self.look, self.commands)
        self.status = StatusBar(workspace)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        left = _split(Qt.Orientation.Vertical, self.canvas, self.timeline, 178)
        self.setCentralWidget(_split(Qt.Orientation.Horizontal, left, self.side, 330))
        self.setAcceptDrops(True)
        room = self.screen().availableSize()
        self.resize(
            max(min(_PREFERRED_SIZE[0], room.width()), 1024), min(_PREFERRED_SIZE[1], room.height() - 40)
        )
        self._wire()
        self.canvas.setFocus()

    def membership(self) -> Int32s:
        """The community of each node, as the user left it."""
        membership = self.document.partition.membership
        return membership.copy() if self._order is None else membership[self._order]

    def point_of(self, name: Hashable) -> QPoint:
        """Where a node is in the canvas widget."""
        return self.canvas.point_of(self.document.graph.index_of(name))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _local_file(event.mimeData()):
            event.acceptProposedAction()
            self.opener.open(path)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Qt matches shortcuts only in the active window, which one driven by a script may not be.
        if self.isActiveWindow() or not self.commands.trigger_for(QKeySequence(event.keyCombination())):
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.saver.is_writing:
            event.ignore()
            self.saver.after_writing(self.close)
        elif self._may_close or self._is_scripts_graph or self.document.undo_stack.isClean():
            self.workspace.stop_work()
            self.canvas.picture.frames.clear()
            self.saver.autosave.close()
            self.opener.withdraw_offer()
            self.closed.emit()
        else:
            event.ignore()
            self.saver.unless_unsaved(self._close_now)

    def _wire(self) -> None:
        workspace, document = self.workspace, self.document
        for signal in (
            document.partition_changed,
            document.selection_changed,
            document.undo_changed,
            workspace.playback.changed,
            workspace.jobs.changed,
            self.saver.project_changed,
        ):
            signal.connect(self.commands.refresh)
        for signal in (document.undo_changed, self.saver.project_changed):
            signal.connect(self._show_title)
        context = self.commands.add_menu(menus.context_menu())
        for signal in (self.canvas.menu_requested, self.side.communities.menu_requested):
            signal.connect(context.popup)
        for signal in (self.finder.left, self.toolbar.resolution.left):
            signal.connect(self.canvas.setFocus)
        self.side.communities.recolour_requested.connect(self.commands["recolour"].trigger)
        self.finder.found.connect(self._go_to)
        document.opened.connect(self._forget_script)
        workspace.jobs.failed.connect(self.notices.complain)
        workspace.detector.abandoned.connect(
            lambda: self.notices.tell(
                "Louvain was stopped so that your change stands. Run it again when you like."
            )
        )
        self.commands.refresh()
        self._show_title()

    def _show_title(self) -> None:
        name = self.saver.project.name if self.saver.project else self.document.graph.title or "Graph"
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – Coterie")
        self.setWindowModified(not self.document.undo_stack.isClean())

    def _go_to(self, node: int) -> None:
        self.document.select(np.array([node]))
        self.canvas.camera.fly_to(node)

    def _forget_script(self) -> None:
        self._is_scripts_graph, self._order = False, None

    def _close_now(self) -> None:
        self._may_close = True
        self.close()


def _split(orientation: Qt.Orientation, main: QWidget, panel: QWidget, panel_size: int) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=1)
    splitter.addWidget(main)
    splitter.addWidget(panel)
    splitter.setStretchFactor(0, 1)
    splitter.setSizes([400, panel_size])
    return splitter


def _local_file(dropped: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile()), None)
