"""Playing, stepping and scrubbing: moving the document's cursor."""

import time

from PySide6.QtCore import QObject, QTimer, Signal

from guiapp.model.beats import HIGHLIGHT, Beat, BeatOrder, Phase
from guiapp.model.history import History
from guiapp.model.narration import Narration, narrate, narrate_sweep
from guiapp.model.timeline import SECONDS_PER_RUN
from guiapp.model.visit import Visit
from guiapp.session.document import Document
from guiapp.session.drag import Drag
from guiapp.session.seeker import Seeker

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0, 30.0)
_FRAME_MILLISECONDS = 33


class Playback(QObject):
    changed = Signal()
    beat_changed = Signal()
    """There is something else to say, though the cursor has not moved."""

    def __init__(self, document: Document, drag: Drag) -> None:
        super().__init__(document)
        self._document = document
        self.speed = 1.0
        self.step_unit = HIGHLIGHT
        self._sweeping_to: Beat | None = None
        self._chosen: tuple[History, Beat] | None = None
        self._timed: tuple[Beat, float] | None = None
        self._has_asked = False
        self._time = self._last_tick = self._seconds_read = 0.0
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)
        self._seeker = Seeker(document, drag)
        self._seeker.stayed.connect(self.beat_changed)
        for signal in (document.about_to_restore, drag.changed):
            signal.connect(self.pause)
        document.nodes_changed.connect(self._forget)

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    @property
    def is_scrubbing(self) -> bool:
        """The cursor is already on its way elsewhere, so long work for this position would be wasted."""
        return self._seeker.is_busy and not self.is_playing

    @property
    def beat(self) -> Beat:
        """The one on show."""
        return self._beat_at(self._document.cursor)

    @property
    def hides_future(self) -> bool:
        """From the first question on, until a jump or the result, nothing may show what is to come."""
        beat = self.beat
        is_stepped_to = self._chosen is not None and self._chosen[1] is beat
        return self._has_asked and is_stepped_to and beat.phase is not Phase.RESULT

    @property
    def is_sweeping(self) -> bool:
        """Playing moves that are not told: those between highlights, or all those of a large run."""
        is_large = self._order.tells_moves and not self._document.state.history.is_narrated
        return self.is_playing and (is_large or self._sweeping_to is not None)

    def narration(self, visit: Visit | None) -> Narration:
        state, beat = self._document.state, self.beat
        return narrate_sweep(state, beat.position) if self.is_sweeping else narrate(state, beat, visit)

    def can_step(self, direction: int) -> bool:
        history, beat = self._document.state.history, self.beat
        return (
            beat > (0, Phase.STEP) and history.end > 0
            if direction < 0
            else beat < Beat.at(history, history.end)
        )

    def play(self) -> None:
        """From the cursor, or from the start if the cursor is at the end."""
        history = self._document.state.history
        if history.end == 0:
            return
        if self._order.after(self._wanted) is None:
            self.seek(0)
        self._time, self._seconds_read = float(history.time_axis.time_of(self._seeker.position)), 0.0
        self._last_tick, self._sweeping_to = time.monotonic(), None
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

    def speed_up(self) -> None:
        self.set_speed(next((each for each in SPEEDS if each >= 2.5 * self.speed), SPEEDS[-1]))

    def set_step_unit(self, unit: str) -> None:
        self.step_unit, self._sweeping_to = unit, None
        self._time = float(self._document.state.history.time_axis.time_of(self._seeker.position))
        self.changed.emit()

    def seek(self, position: int) -> None:
        self.pause()
        history = self._document.state.history
        position = min(max(position, 0), history.end)
        while self.step_unit != "visit" and position in history.stays and position not in history.bounds:
            position -= 1
        self._has_asked = False
        self._go(Beat.at(history, position))

    def show(self, beat: Beat) -> None:
        self.pause()
        self._go(beat)

    def step(self, direction: int) -> None:
        """One beat forwards (1) or backwards (−1). A visit takes two: the question, and the answer."""
        self.show(self._order.after(self._wanted, direction) or self._wanted)

    def advance(self, seconds: float) -> None:
        history = self._document.state.history
        if self.is_sweeping:
            self._time += seconds * self.speed / SECONDS_PER_RUN
            self._has_asked = False
            position = min(history.time_axis.showing_at(self._time), history.end)
            if (highlight := self._sweeping_to) is not None and position >= highlight.position:
                self._sweeping_to = None
                self._play_on(highlight)
                self.changed.emit()
                return
            self._go(Beat.at(history, position))
            if self._time >= history.time_axis.time_of(history.end):
                self.pause()
            return
        if self._wanted != self.beat:
            return  # time to read starts once there is something to read
        self._seconds_read += seconds * self.speed
        if self._seconds_read >= self._seconds_to_read():
            self._seconds_read = 0.0
            here = self._wanted
            following = BeatOrder(history, self.step_unit, is_played=True).after(here) or here
            skipped = range(here.position + 1, following.position + (following.phase is not Phase.STEP))
            if self.step_unit == HIGHLIGHT and not history.stays.issuperset(skipped):
                self._sweeping_to, self._time = following, float(history.time_axis.time_of(here.position))
                self.changed.emit()
            else:
                self._play_on(following)

    def _play_on(self, beat: Beat) -> None:
        self._go(beat)
        if not self._order.after(self._wanted):
            self.pause()

    def _seconds_to_read(self) -> float:
        document, beat = self._document, self.beat
        if self._timed is None or self._timed[0] != beat:
            state = document.state
            visit = (
                None
                if document.score is None
                else Visit.at(state.history, beat, document.partition, state.objective)
            )
            self._timed = beat, 0.0 if document.score is None else narrate(state, beat, visit).seconds
        return self._timed[1]

    @property
    def _order(self) -> BeatOrder:
        return BeatOrder(self._document.state.history, self.step_unit)

    @property
    def _wanted(self) -> Beat:
        """The beat on show, or about to be."""
        return self._beat_at(self._seeker.position)

    def _beat_at(self, position: int) -> Beat:
        history = self._document.state.history
        if self._chosen and self._chosen[1].position == position and self._chosen[0].has_same_course(history):
            return self._chosen[1]
        return Beat.at(history, position)

    def _go(self, beat: Beat) -> None:
        old, is_here = self.beat, beat.position == self._document.cursor
        self._chosen, self._timed = (self._document.state.history, beat), None
        self._has_asked |= beat.phase is Phase.QUESTION
        self._seeker.go(beat.position)
        if is_here and (beat != old or not self.is_playing):
            self.beat_changed.emit()
            if not self.is_playing:
                self.changed.emit()

    def _forget(self) -> None:
        self._chosen = None

    def _tick(self) -> None:
        previous, self._last_tick = self._last_tick, time.monotonic()
        self.advance(self._last_tick - previous)
