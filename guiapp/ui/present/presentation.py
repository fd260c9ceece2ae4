"""Present: the window gives way to the graph and the board, and comes back as it was."""

import math
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QWidget

from guiapp.model.beats import Phase
from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Actions, Command, Menu
from guiapp.ui.canvas.canvas import Canvas
from guiapp.ui.notices import Notices
from guiapp.ui.panels.wide import WidePlace
from guiapp.ui.present.clicker import Clicker
from guiapp.ui.text_size import text_size
from guiapp.ui.timeline.timeline import Timeline
from guiapp.ui.widgets import configured
lazy from guiapp.ui.present.board import Board

_Key = Qt.Key
_STEPS: dict[int, int] = {_Key.Key_Right: 1, _Key.Key_Down: 1, _Key.Key_Left: -1, _Key.Key_Up: -1}
_PAGES: dict[int, int] = {_Key.Key_PageDown: 1, _Key.Key_PageUp: -1}
_BLANKING = _Key.Key_B, _Key.Key_Period
_BOARD_SHARE, _PROJECTOR_HEIGHT, _EDGE_STRENGTH = 0.265, 768, 1.7
_NODE_COUNTS, _MAGNIFICATIONS = (10, 34, 300), (2.6, 2.1, 1.6)
_NEEDING_PANELS = "find", "rename", "show-timeline", "attributes"


class Presentation(QObject):
    def __init__(
        self, window: QMainWindow, workspace: Workspace, canvas: Canvas, notices: Notices, actions: Actions
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._canvas = window, workspace, canvas
        self._notices, self._actions = notices, actions
        self.clicker = Clicker(workspace)
        self._has_skipped = False
        self.board: Board | None = None
        self.blank: QWidget | None = None
        self._restoration: ExitStack | None = None
        self._before: tuple[QSize, Callable[[], None]] | None = None
        # QTimer.singleShot would keep its function, and so the window, for ever if that closed first.
        self._resized = QTimer(self, singleShot=True, interval=0)
        self._resized.timeout.connect(self._restore_layout)
        for signal in (text_size.changed, workspace.document.opened):
            signal.connect(self._magnify)
        self._magnify()

    def arrange(
        self, panels: Sequence[QWidget], timeline: Timeline, wide: WidePlace, place: Callable[[QWidget], None]
    ) -> None:
        """What is to be put away, and how to `place` the board under the canvas."""
        self._panels, self._timeline, self._wide, self._place = panels, timeline, wide, place

    @property
    def is_on(self) -> bool:
        return self._restoration is not None

    def entries(self) -> tuple[Command, Menu]:
        def toggle() -> None:
            (self.leave if self.is_on else self.enter)()

        clicker = self.clicker
        present = Command("present", "Present", toggle, ("F11", "F5", "Shift+F5"), checked=lambda: self.is_on)
        steps = [
            Command(name, text, partial(run, direction), (key,), enabled=lambda: clicker.can_step)
            for name, text, run, direction, key in (
                ("click-on", "&Next Step", clicker.step, 1, "PgDown"),
                ("click-back", "P&revious Step", clicker.step, -1, "PgUp"),
                ("skip-on", "To the &End of the Pass", clicker.skip, 1, "Shift+PgDown"),
                ("skip-back", "To the Pass &Before", clicker.skip, -1, "Shift+PgUp"),
            )
        ]
        return present, Menu("clicker", "Clic&ker", steps)

    def enter(self) -> None:
        if self.is_on:
            return
        window, canvas, camera = self._window, self._canvas, self._canvas.camera
        if self.board is None:
            self.board = Board(self._workspace, canvas.picture.look, self._actions, self.clicker)
            self._place(self.board)
            self._notices.room_changed.connect(self.board.make_way)
            self.blank = configured(QWidget(window), styleSheet="background: black", visible=False)
            self.blank.mousePressEvent = lambda event: self._set_blank(False)  # type: ignore[method-assign]
        # These are undone in the opposite order.
        undo = self._restoration = ExitStack()
        undo.callback(canvas.setFocus)
        self._before = window.size(), self._layout()
        undo.callback(self._before[1])
        if window.windowState() == Qt.WindowState.WindowNoState:
            undo.callback(window.setGeometry, window.geometry())
        undo.callback(window.setWindowState, window.windowState())
        # A lesson that hides the timeline may begin or end meanwhile.
        undo.callback(lambda: self._timeline.setHidden(self._workspace.document.is_guided))
        self._timeline.hide()
        for panel in self._panels:
            undo.callback(panel.setHidden, panel.isHidden())
            panel.hide()
        undo.callback(self._timeline.set_open, self._timeline.is_open)
        title = self._wide.title
        undo.callback(self._wide.hide if title is None else partial(self._wide.show_page, title))
        self._wide.hide()
        undo.callback(self._notices.move_to, self._notices.move_to(self.board))
        # A hidden menu bar's shortcuts are dead.
        for actions in self._actions.by_menu().values():
            for action in actions:
                if action.shortcuts() and action.objectName() not in _NEEDING_PANELS:
                    window.addAction(action)
                    undo.callback(window.removeAction, action)
        undo.callback(self.board.hide)
        self.board.show()
        self.board.refresh()
        window.setWindowState(window.windowState() | Qt.WindowState.WindowFullScreen)
        for watched in (window, canvas):
            watched.installEventFilter(self)
        undo.callback(canvas.removeEventFilter, self)
        canvas.picture.strengthen_edges(_EDGE_STRENGTH)
        undo.callback(canvas.picture.strengthen_edges, 1.0)
        canvas.drop_hint()
        canvas.setFocus()
        self._fit()
        camera.follow()
        self._actions.refresh()

    def leave(self) -> None:
        if (undo := self._restoration) is not None:
            self._restoration = None
            self._set_blank(False)
            if self._before is not None and self._before[0] == self._window.size():
                self._before = None
            undo.close()
            self._actions.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and watched is self._window:
            self._follow_size()
        if not self.is_on or not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        if (run := self._meaning(event)) is None:
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            run()
        return True

    def _meaning(self, event: QKeyEvent) -> Callable[[], None] | None:
        """Of a key that a clicker may send."""
        if self.blank is not None and self.blank.isVisible():
            return partial(self._set_blank, False)
        if event.key() == _Key.Key_F5:
            return lambda: None  # it starts a slide show, and this one has started
        if event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            return None
        if event.key() in _BLANKING:
            return partial(self._set_blank, True)
        if event.key() in (_Key.Key_Left, _Key.Key_Right) and self._workspace.document.graph.slices:
            return self._actions["next-slice" if event.key() == _Key.Key_Right else "previous-slice"].trigger
        if direction := (_STEPS | _PAGES).get(event.key()):
            return partial(self._click, direction, is_held=event.isAutoRepeat())
        return self.leave if event.key() == _Key.Key_Escape and self._canvas.gesture is None else None

    def _click(self, direction: int, *, is_held: bool) -> None:
        """A clicker has no Shift, so a key that is held skips, once."""
        if not is_held:
            self.clicker.step(direction)
        elif not self._has_skipped and self._workspace.playback.beat.phase is not Phase.SUMMARY:
            self.clicker.skip(direction)
        self._has_skipped = is_held

    def _set_blank(self, is_blank: bool) -> None:
        if self.blank is not None:
            self.blank.setGeometry(self._window.rect())
            self.blank.setVisible(is_blank)
            self.blank.raise_()
            if is_blank:
                self._workspace.playback.pause()

    def _follow_size(self) -> None:
        """The system gives the window its old size back some time after Present has ended."""
        if self.is_on:
            self._fit()
        elif self._before is not None and self._before[0] == self._window.size():
            self._resized.start()

    def _restore_layout(self) -> None:
        if not self.is_on and self._before is not None:
            (_, restore), self._before = self._before, None
            restore()

    def _fit(self) -> None:
        if self.board is not None:
            self.board.setFixedHeight(round(_BOARD_SHARE * self._window.height()))
        self._magnify()

    def _magnify(self) -> None:
        """A small graph has room to grow more. Drawing on it leaves the size as it is."""
        times = text_size.factor
        if self.is_on:
            suitable = np.interp(
                self._workspace.document.on_show.graph.node_count, _NODE_COUNTS, _MAGNIFICATIONS
            )
            times = math.sqrt(times) * float(suitable) * self._window.height() / _PROJECTOR_HEIGHT
        self._canvas.magnify(times)

    def _layout(self) -> Callable[[], None]:
        """A function that brings back the panels' sizes and the view."""
        window, camera, graph = self._window, self._canvas.camera, self._workspace.document.graph
        view, follows = camera.viewport, camera.follows
        splitters = [
            (each, each.sizes()) for each in window.findChildren(QSplitter) if each.window() is window
        ]

        def restore() -> None:
            # Outer splitters first, as each sets the room that the next one has.
            for splitter, sizes in splitters:
                QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
                splitter.setSizes(sizes)
            self._magnify()
            camera.restore(view, follows=follows or graph is not self._workspace.document.graph)

        return restore
