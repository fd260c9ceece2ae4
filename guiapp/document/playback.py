"""Playing, stepping and scrubbing: moving the document's cursor. No thread is involved."""

import time

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from guiapp.document.document import Document
from guiapp.document.drag import Drag

SECONDS_PER_RUN = 20.0
SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0)
STEP_UNITS = ("move", "pass", "level")
_FRAME_MILLISECONDS = 33


class Playback(QObject):
    changed = Signal()

    def __init__(self, document: Document, drag: Drag) -> None:
        super().__init__(document)
        self._document = document
        self.speed = 1.0
        self.step_unit = STEP_UNITS[0]
        self._time = self._last_tick = 0.0
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)
        for signal in (document.opened, document.about_to_restore, drag.changed):
            signal.connect(self.pause)

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    def play(self) -> None:
        """From the cursor, or from the start if the cursor is at the end."""
        document = self._document
        if document.state.history.end == 0:
            return
        if document.cursor == document.state.history.end:
            document.seek(0)
        self._time = float(document.state.history.time_of(document.cursor))
        self._last_tick = time.monotonic()
        self._timer.start(_FRAME_MILLISECONDS)
        self.changed.emit()

    def pause(self) -> None:
        if self.is_playing:
            self._timer.stop()
            self.changed.emit()

    def toggle(self) -> None:
        if self.is_playing:
            self.pause()
        else:
            self.play()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.changed.emit()

    def set_step_unit(self, unit: str) -> None:
        self.step_unit = unit
        self.changed.emit()

    def seek(self, position: int) -> None:
        self.pause()
        self._document.seek(position)

    def step(self, direction: int) -> None:
        """One move, pass or level forwards (1) or backwards (−1)."""
        cursor = self._document.cursor
        if self.step_unit == "move":
            self.seek(cursor + direction)
            return
        stops = self._document.state.history.stops(self.step_unit)
        index = (
            np.searchsorted(stops, cursor, "right") if direction > 0 else np.searchsorted(stops, cursor) - 1
        )
        self.seek(int(stops.take(index, mode="clip")))

    def advance(self, seconds: float) -> None:
        history = self._document.state.history
        self._time += seconds * self.speed / SECONDS_PER_RUN
        self._document.seek(int(history.position_at(self._time) + 1e-6))
        if self._document.cursor == history.end:
            self.pause()

    def _tick(self) -> None:
        previous, self._last_tick = self._last_tick, time.monotonic()
        self.advance(self._last_tick - previous)
        # On a huge graph, fewer frames leave the window time to answer the user.
        if self.is_playing:
            self._timer.setInterval(
                max(_FRAME_MILLISECONDS, round(4000 * (time.monotonic() - self._last_tick)))
            )
