"""The main window. It builds the parts and wires them together."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QMimeData, QPoint, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QSplitter, QVBoxLayout, QWidget

from guiapp.graph.remapping import Remapping
from guiapp.runtime.arrays import Int32s, Int64s
from guiapp.session.loaded_document import LoadedDocument
from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Actions, Command, Menu
from guiapp.ui.attributes.pages import AttributePages
from guiapp.ui.canvas.canvas import Canvas
from guiapp.ui.canvas.key_strip import KeyStrip
from guiapp.ui.canvas.view_banner import ViewBanner
from guiapp.ui.checks.tab import Checks
from guiapp.ui.edge_commands import edge_commands
from guiapp.ui.files.exporter import Exporter
from guiapp.ui.files.file_chooser import FileChooser
from guiapp.ui.files.opener import Opener
from guiapp.ui.files.reloader import Reloader
from guiapp.ui.files.saver import Saver
from guiapp.ui.finder import Finder
from guiapp.ui.graph_edits import GraphEdits
from guiapp.ui.lessons.presenter import LessonPresenter
from guiapp.ui.menus.communities import communities_menu
from guiapp.ui.menus.context import context_entries
from guiapp.ui.menus.edit import edit_menu
from guiapp.ui.menus.file import file_menu
from guiapp.ui.menus.graph import graph_menu
from guiapp.ui.menus.help import help_menu
from guiapp.ui.menus.learn import learn_menu
from guiapp.ui.menus.objectives import describe_objectives
from guiapp.ui.menus.view import view_menu
from guiapp.ui.methods_dialog import copy_methods
from guiapp.ui.move_suggester import MoveSuggester
from guiapp.ui.navigator import Navigator
from guiapp.ui.notices import Notices
from guiapp.ui.panels.side import SidePanel
from guiapp.ui.panels.wide import WidePlace
from guiapp.ui.present.presentation import Presentation
from guiapp.ui.selection_commands import SelectionCommands
from guiapp.ui.settings import WindowSettings
from guiapp.ui.slices.presenter import SlicePresenter
from guiapp.ui.status import StatusBar
from guiapp.ui.timeline.timeline import Timeline
from guiapp.ui.toolbar import ToolBar
lazy from guiapp.graph.editing.lookup import heirs
lazy from guiapp.ui.explain.tab import ExplainTab
lazy from guiapp.ui.matrix_page import MatrixPage

_EXPLAIN, _MATRIX = "Explain", "Matrix"


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(
        self, loaded: LoadedDocument, *, for_script: bool = False, order: Int64s | None = None
    ) -> None:
        """A script gets its graph and the partition back, in `order`, so closing that graph asks nothing."""
        super().__init__()
        self._scripts_graph = loaded.snapshot.state.whole if for_script else None
        self._order, self._may_close = order, False
        self._is_guided = self._is_lesson = False
        self._settings = WindowSettings(self)
        self.look = self._settings.restore_look()
        workspace = self.workspace = Workspace(loaded, self)
        self.document = workspace.document
        self.wide = WidePlace(self.look)
        self.side = SidePanel(workspace, self.look, self.wide)
        self.canvas = Canvas(workspace, self.look, self.side.community_on_screen)
        self.view_banner = ViewBanner(self.canvas, workspace)
        self.notices = Notices(self.side, self.look, self.canvas)
        self.notices.room_changed.connect(self.side.details.make_way)
        self.finder = Finder(self.document)
        chooser, selection = FileChooser(self), SelectionCommands(self, workspace, self.side.communities)
        self.saver = Saver(self, workspace, chooser, self.notices)
        self.exporter = Exporter(self, workspace, self.canvas.picture, self.saver, chooser, self.notices)
        self.opener = Opener(self, workspace, self.saver, chooser, self.notices, self.look)
        self.navigator = Navigator(workspace, self.canvas, self.notices)
        self._suggester = MoveSuggester(workspace, self.notices, self.navigator.point_out)
        self.wide.add_page(_EXPLAIN, self._make_explanation)
        self.checks = Checks(workspace, self.look, self.wide)
        self.wide.add_page(_MATRIX, self._make_matrix)
        self.attributes = AttributePages(workspace, self.look, self.side, self.wide, self.opener, self.saver)
        self.lessons = LessonPresenter(
            self,
            workspace,
            self.look,
            self.opener,
            self.saver,
            self.notices,
            self.show_above_canvas,
            self.checks.test_significance,
        )

        self.graph_edits = GraphEdits(self, workspace, self.notices, self.side.communities)
        reloads = Reloader(workspace, chooser, self.notices).commands()

        self.commands = Actions(self, self.look, lambda: self.lessons.barred_commands)
        self.slices = SlicePresenter(
            workspace, self.look, self.commands, self.wide, self.exporter.choose_table
        )
        self.presentation = Presentation(self, workspace, self.canvas, self.notices, self.commands)
        self.presentation.clicker.go_on_in_lesson = lambda: self.lessons.go_on(
            shows_answer=self.presentation.is_on
        )
        for menu in (
            file_menu(
                self, workspace, self.opener, self.saver, self.exporter, chooser, self._copy_methods, reloads
            ),
            edit_menu(
                workspace,
                selection,
                self.navigator,
                self._suggester,
                self.finder.setFocus,
                [*self.graph_edits.commands(), *edge_commands(self, workspace, self.canvas)],
            ),
            view_menu(
                self, workspace, selection, self.canvas.camera, self.side, self.look, self._panel_commands()
            ),
            graph_menu(self, workspace, self.opener, self.slices.slicing_command(self)),
            communities_menu(self, workspace, selection, self.opener, self.side, self.checks.menu()),
            learn_menu(self.lessons, lambda: self.wide.show_page(_EXPLAIN)),
            help_menu(self, self.commands, self.look),
        ):
            self.commands.add_to_bar(self.menuBar(), menu)
        context = self.commands.add_context_menu("context", lambda: context_entries(self.document, selection))
        for signal in (self.canvas.menu_requested, self.side.communities.menu_requested):
            signal.connect(context.popup)
        self.toolbar = ToolBar(workspace, self.look, self.commands, self.finder)
        self.timeline = Timeline(workspace, self.look, self.commands)
        self.status = StatusBar(workspace)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self.side.partitions.setMenu(self.commands.menus["partitions"])
        describe_objectives(self.commands)
        stage = QWidget()
        self._stage = QVBoxLayout(stage)
        self._stage.setContentsMargins(0, 0, 0, 0)
        self._stage.setSpacing(0)
        self.key_strip = KeyStrip(self.canvas.picture)
        self.wide.splitter.insertWidget(0, self.key_strip.under(self.canvas))
        self._stage.addWidget(self.wide.splitter, 1)
        left = _split(Qt.Orientation.Vertical, stage, self.timeline)
        self.setCentralWidget(_split(Qt.Orientation.Horizontal, left, self.side))
        panels = self.menuBar(), self.toolbar, self.status, self.side
        self.slices.arrange(
            lambda bar: self._stage.insertWidget(self._stage.indexOf(self.wide.splitter) + 1, bar)
        )
        self.presentation.arrange(panels, self.timeline, self.wide, self._stage.addWidget)
        self.setAcceptDrops(True)
        self._settings.restore_layout()
        self._wire()
        self.lessons.follow_document()
        self.canvas.setFocus()

    def membership(self) -> Int32s:
        """The community of each node, as the user left it. −1 marks one that is deleted or filtered out."""
        state = self.document.state
        return self._for_script(state.membership_in_whole(state.history, self.document.partition.membership))

    def point_of(self, name: Hashable) -> QPoint:
        """Where a node is in the canvas widget."""
        return self.canvas.point_of(self.document.graph.index_of(name))

    def show_above_canvas(self, bar: QWidget) -> None:
        """Give a widget a place across the top of the canvas. It stays hidden until it is shown."""
        self._stage.insertWidget(0, bar)
        bar.hide()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _local_files(event.mimeData()):
            event.acceptProposedAction()
            self.opener.open_together(paths)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Qt matches shortcuts only in the active window, which one driven by a script may not be.
        if self.isActiveWindow() or not self.commands.trigger_for(QKeySequence(event.keyCombination())):
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.presentation.leave()
        if self.saver.is_writing:
            event.ignore()
            self.saver.after_writing(self.close)
        elif self._may_close or self._is_scripts_graph or self.document.undo_stack.isClean():
            self.workspace.stop_work()
            self.canvas.picture.frames.clear()
            self.saver.autosave.close(keep=self._is_scripts_graph)
            self.opener.withdraw_offer()
            self._settings.save_layout()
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
            workspace.views.changed,
            workspace.edges.selection_changed,
            workspace.drawing.changed,
            self.lessons.changed,
            self.timeline.toggled,
            self.saver.project_changed,
        ):
            signal.connect(self.commands.refresh)
        for signal in (workspace.drag.changed, workspace.drag.ended):
            signal.connect(self._follow_drag)
        for signal in (document.opened, document.undo_changed, self.saver.project_changed):
            signal.connect(self._show_title)
        for signal in (
            self.finder.left,
            self.toolbar.resolution.left,
            self.toolbar.coupling.left,
            self.wide.closed,
        ):
            signal.connect(self.canvas.setFocus)
        self.side.communities.recolour_requested.connect(self.commands["recolour"].trigger)
        self.canvas.clicked.connect(self.lessons.click)
        self.canvas.escaped.connect(self.lessons.put_brush_down)
        self.lessons.changed.connect(self._follow_lesson)
        self.canvas.hover_changed.connect(self.side.profile.profiles.hover)
        self.side.profile.offer(
            open_community=self.commands["open-community"], subdivide=self.commands["subdivide"]
        )
        self.side.details.edges.offer(
            {"Weight…": self.commands["reweight"], "Delete": self.commands["delete"]}
        )
        self.side.export_requested.connect(lambda kind: self.commands[f"export-{kind}"].trigger())
        self.side.score.explanation_requested.connect(lambda: self.wide.toggle_page(_EXPLAIN))
        self.side.score.checks_requested.connect(self.checks.toggle)
        for signal in (self.finder.found, self.side.found):
            signal.connect(self.navigator.point_out)
        document.opened.connect(self._forget_script)
        self.opener.read.connect(lambda: self.slices.offer(self))
        workspace.jobs.failed.connect(self.notices.show_error)
        self.notices.unexpected_error.connect(self.saver.autosave.save_soon)
        workspace.runs.told.connect(self.notices.tell)
        workspace.runs.kept_aside.connect(self.navigator.offer_partition)
        workspace.runs.held_back.connect(self.navigator.offer_run)
        self.commands.refresh()
        self._show_title()

    def _panel_commands(self) -> list[Command | Menu]:
        timeline = Command(
            "show-timeline",
            "Show the Ti&meline",
            lambda: self.timeline.set_open(not self.timeline.is_open),
            ("T",),
            checked=lambda: self.timeline.is_open,
        )
        return [
            Command("matrix", "Sorted Matri&x", lambda: self.wide.toggle_page(_MATRIX)),
            timeline,
            self.slices.menu(lambda: self.timeline.is_open),
            *self.presentation.entries(),
        ]

    def _follow_drag(self) -> None:
        """Each new figure in a panel would have Qt lay out the whole window again, to the same end."""
        is_on = self.workspace.drag.is_on
        self.notices.set_hidden(is_on)
        for layout in (self.side.layout(), self.timeline.layout()):
            if layout is not None and layout.isEnabled() == is_on:
                layout.setEnabled(not is_on)
                layout.invalidate()
                layout.activate()

    def _follow_lesson(self) -> None:
        """While a run is predicted, the lesson's bar tells it, and the curve would give it away."""
        was_lesson, self._is_lesson = self._is_lesson, self.document.rules is not None
        if self._is_lesson and not was_lesson:
            self.wide.hide()  # a lesson's graph gets the room
        if self._is_guided != self.document.is_guided:
            self._is_guided = self.document.is_guided
            self.timeline.set_open(False)
            self.timeline.setVisible(not (self._is_guided or self.presentation.is_on))

    def _make_matrix(self) -> QWidget:
        page = MatrixPage(self.workspace, self.look)
        page.export.clicked.connect(lambda: self.exporter.design_figure(picture="matrix"))
        return page

    def _make_explanation(self) -> QWidget:
        return ExplainTab(self.workspace, self.look)

    def _copy_methods(self) -> None:
        is_saved = self.document.undo_stack.isClean()
        copy_methods(
            self, self.workspace, self.saver.project.name if self.saver.project and is_saved else None
        )

    def _show_title(self) -> None:
        name = self.saver.project.name if self.saver.project else self.document.graph.title or "Graph"
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – Coterie")
        self.setWindowModified(not self.document.undo_stack.isClean())

    def _forget_script(self) -> None:
        self._scripts_graph = self._order = None

    @property
    def _is_scripts_graph(self) -> bool:
        return self._scripts_graph is not None

    def _for_script(self, values: NDArray[Any], missing: float = -1) -> NDArray[Any]:
        """From the whole graph's nodes to those that the script gave, in its order.

        Of a sliced graph, the values are those in the slice on show.
        """
        whole = self.document.state.whole
        if (slices := whole.slices) is not None:
            copies = slices.copies_in(slices.labels.index(self.document.on_show.label))
            nodes = Remapping(slices.node_of_copy[copies].astype(np.int64), slices.node_count)
            values, whole = nodes.inverse.values(values[copies], missing), whole.without_slices
        if (given := self._scripts_graph) is not None and given.names is not whole.names:
            values = heirs(given, whole).values(values, missing)
        return values if self._order is None else values[self._order]

    def _close_now(self) -> None:
        self._may_close = True
        self.close()


def _split(orientation: Qt.Orientation, main: QWidget, panel: QWidget) -> QSplitter:
    """The panel starts as small as it can be."""
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=1)
    splitter.setObjectName(panel.objectName() + "-edge")
    splitter.addWidget(main)
    splitter.addWidget(panel)
    splitter.setStretchFactor(0, 1)
    splitter.setSizes([400, 1])
    return splitter


def _local_files(dropped: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile()]
