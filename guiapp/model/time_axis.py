"""How much of the timeline each run and edit of a history takes up, for the curve, playback and films."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from guiapp.model.timeline import RunTimeline
from guiapp.runtime.arrays import Float64s, Int64s

# In units of time, of which a whole run takes one.
_EDIT_WIDTH, _WIDEST_EDITS, _LONGEST_RESUMED_MOVE = 0.035, 0.5, 0.08


class RunSpan(NamedTuple):
    timeline: RunTimeline
    length: int
    """The steps of it that the history holds."""
    is_resumed: bool


class TimeAxis:
    def __init__(self, segments: Sequence[RunSpan | None]) -> None:
        """None stands for an edit."""
        positions, times, edit_count = [0], [0.0], sum(each is None for each in segments)
        edit_width = min(_EDIT_WIDTH * (1 + edit_count), _WIDEST_EDITS) / max(edit_count, 1)
        for run in segments:
            steps, offsets = np.ones(1, int), np.full(1, edit_width)
            if run is not None:
                all_steps, all_times = run.timeline.keyframes
                steps = np.append(all_steps[(all_steps > 0) & (all_steps < run.length)], run.length)
                offsets = np.interp(steps, all_steps, all_times)
                if run.is_resumed:
                    offsets *= min(_LONGEST_RESUMED_MOVE * (len(run.timeline) - len(run.timeline.stays)), 1)
            positions += (positions[-1] + steps).tolist()
            times += (times[-1] + offsets).tolist()
        self._positions, self._times = positions, times

    def time_of(self, positions: Int64s | float) -> Float64s:
        """Where positions lie on the timeline, on which a whole run takes one unit of time."""
        return np.asarray(np.interp(positions, self._positions, self._times))

    def position_at(self, time: float) -> float:
        return float(np.interp(time, self._times, self._positions))

    def showing_at(self, time: float) -> int:
        """The position to show while playing. A step happens at once, and its time is for looking."""
        return math.ceil(self.position_at(time) - 1e-6)

    def spread(self, count: int) -> Int64s:
        """Positions that are evenly spaced in time."""
        times = np.linspace(0, self._times[-1], count)
        return np.rint(np.interp(times, self._times, self._positions)).astype(np.int64)
