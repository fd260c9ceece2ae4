"""Going through the slices, a step at a time or by the clock."""

from PySide6.QtCore import QObject, QTimer, Signal

from guiapp.session.workspace import Workspace

_MILLISECONDS_IN_ALL, _SLOWEST, _FASTEST = 25_000, 1200, 250


class SlicePlayer(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._document = workspace.document
        self.timer = QTimer(self)
        self.timer.timeout.connect(self._advance)
        for signal in (self._document.nodes_changed, workspace.drag.changed, workspace.playback.changed):
            signal.connect(self.pause)

    @property
    def count(self) -> int:
        return len(self._document.graph.slices or ())

    @property
    def is_playing(self) -> bool:
        return self.timer.isActive()

    def can_step(self, direction: int) -> bool:
        return 0 <= self._document.slice_index + direction < self.count

    def step(self, direction: int) -> None:
        self.go_to(self._document.slice_index + direction)

    def go_to(self, index: int) -> None:
        self.pause()
        self._document.slice_selection.show_slice(index)

    def toggle(self) -> None:
        """From the last slice, it starts again."""
        if self.is_playing:
            self.pause()
        elif self.count > 1:
            if not self.can_step(1):
                self._document.slice_selection.show_slice(0)
            self.timer.start(min(max(_MILLISECONDS_IN_ALL // self.count, _FASTEST), _SLOWEST))
            self.changed.emit()

    def pause(self) -> None:
        if self.is_playing:
            self.timer.stop()
            self.changed.emit()

    def _advance(self) -> None:
        self._document.slice_selection.show_slice(self._document.slice_index + 1)
        if not self.can_step(1):
            self.pause()
