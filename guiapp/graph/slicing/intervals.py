"""Widths such as 1h or 10, the intervals into which they cut the times, and what those are called."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
import pyarrow as pa

from guiapp.graph.provenance import is_unnamed
from guiapp.graph.slicing.times import DAY, MICROSECONDS, SPELLS, Times
from guiapp.runtime.arrays import Float64s, Int64s
from guiapp.runtime.errors import CoterieError

_SECONDS = {"s": 1, "min": 60, "h": 3600, "d": 86_400, "w": 604_800}
_MONTHS = {"mo": 1, "y": 12}
_SPELLINGS = {"m": "min", "sec": "s", "second": "s", "minute": "min", "hour": "h", "day": "d", "week": "w"}
_SPELLINGS |= {"month": "mo", "year": "y"}
_CLOCK_WIDTHS = "1s", "10s", "1min", "5min", "15min", "1h", "3h", "6h"
_CALENDAR_WIDTHS = "1d", "1w", "1mo", "3mo", "1y", "2y", "5y", "10y", "20y", "50y", "100y", "1000y"
SLICES_SUGGESTED = 30
_MOST_INTERVALS = 2.0**50


@dataclass(frozen=True, eq=False)
class Intervals:
    """They start at the earliest time. Each holds its start, and not its end."""

    times: Times
    width: float
    """In the column's units, or in months."""
    is_in_months: bool = False
    is_by_clock: bool = False

    @classmethod
    def of(cls, times: Times, every: str) -> Intervals:
        amount, unit = _parsed(every)
        if times.are_years and unit in _MONTHS:
            return cls(times, amount * _MONTHS[unit] / 12)
        if not unit:
            if times.are_dates:
                raise CoterieError(f"The times are dates, so the width needs a unit, as in {every}d.")
            return cls(times, amount)
        if unit in _MONTHS:
            if (amount * _MONTHS[unit]) % 1 or amount > 10_000:
                raise CoterieError(f"The width {every} must be a whole number of months, up to 10,000.")
            return cls(times, amount * _MONTHS[unit], is_in_months=True, is_by_clock=True)
        if times.are_days and amount * _SECONDS[unit] < _SECONDS["d"]:
            raise CoterieError(f"The times are whole days, so {every} is too short. A month is 1mo.")
        return cls(times, amount * _SECONDS[unit] * times.second, is_by_clock=True)

    def index_of(self, moments: Float64s) -> Int64s:
        """A moment beyond the times falls into the nearest interval."""
        origin, last = self.times.bounds.min(), self.times.bounds.max()
        moments = np.clip(moments, origin, last)
        if self.is_in_months:
            months = self._dates(np.append(origin, moments)).astype("M8[M]").astype(np.int64)
            indices = (months[1:] - months[0]) // int(self.width)
        elif (last - origin) / self.width > _MOST_INTERVALS:
            raise CoterieError(
                f"That width is far too small for these times. Try {suggested_width(self.times)}."
            )
        else:
            indices = np.rint((moments - origin) / self.width).astype(np.int64)
        # Comparing with the start itself settles a month's length, and keeps 0.3 out of [0.2, 0.3).
        return np.asarray(indices - (moments < self.start_of(indices)))

    def start_of(self, indices: Int64s) -> Float64s:
        origin = self.times.bounds.min()
        if not self.is_in_months:
            starts = origin + indices * self.width
            if self.width % 1 == 0 and origin % 1 == 0:
                return np.asarray(starts)
            decimals = 13 - math.ceil(math.log10(np.abs(self.times.bounds).max() + self.width))
            return np.where(indices == 0, origin, np.round(starts, decimals))
        first = self._dates(np.array([origin]))
        day, months = (
            first.astype("M8[D]"),
            first.astype("M8[M]") + indices * np.timedelta64(int(self.width), "M"),
        )
        # From 31 January, the next month starts on the last of February.
        days = np.minimum(
            months.astype("M8[D]") + (day - first.astype("M8[M]").astype("M8[D]")),
            (months + np.timedelta64(1, "M")).astype("M8[D]") - np.timedelta64(1, "D"),
        )
        microseconds = (days + (first - day)).astype("M8[us]").astype(np.int64)
        return np.where(indices == 0, origin, microseconds * (self.times.second / MICROSECONDS))

    def _dates(self, moments: Float64s) -> np.ndarray:
        return np.floor(moments * (MICROSECONDS / self.times.second)).astype(np.int64).astype("M8[us]")


def suggested_width(times: Times) -> str:
    """The finest round width that gives at most 30 slices."""
    moments = np.unique(times.bounds)
    span = float(moments[-1] - moments[0]) or 1.0
    for every in _round_widths(times, span):
        intervals = Intervals.of(times, every)
        if not intervals.is_in_months and span / intervals.width > 100 * SLICES_SUGGESTED:
            continue
        indices = intervals.index_of(moments)
        used = np.count_nonzero(np.diff(indices)) if times.ends is times.starts else indices[-1]
        if used < SLICES_SUGGESTED:
            break
    return every


def slice_values(times: Times, starts: Float64s) -> pa.Array:
    """In the type of the column."""
    if times.are_dates:
        stamps = pa.array(np.rint(starts).astype(np.int64), pa.timestamp("us"))
        return stamps if (starts % DAY).any() else stamps.cast(pa.date32())
    is_whole = not (starts % 1).any() and np.abs(starts).max() < 2**63
    return pa.array(starts.astype(np.int64) if is_whole else starts)


def time_labels(times: Times, moments: Float64s, column: str, *, by_clock: bool = False) -> list[str]:
    """No finer than it takes to be exact. `by_clock` says that numbers are seconds."""
    if times.are_dates or times.are_unix or (by_clock and moments.min() >= 0):
        microseconds = np.rint(moments * (MICROSECONDS / times.second)).astype(np.int64)
        steps = {"D": DAY, "m": 60 * MICROSECONDS, "s": MICROSECONDS, "ms": 1000, "us": 1}
        unit = next(unit for unit, step in steps.items() if not (microseconds % step).any())
        texts = [str(each).replace("T", " ") for each in microseconds.astype("M8[us]").astype(f"M8[{unit}]")]
        if times.are_dates or times.are_unix:
            return texts
        days = (microseconds // DAY + 1).tolist()
        return [f"day {day}{text[10:]}" for day, text in zip(days, texts, strict=True)]
    prefix = "" if times.are_years else "time " if is_unnamed(column) or column == SPELLS else f"{column} "
    return [f"{prefix}{moment:.15g}" for moment in moments.tolist()]


def _parsed(every: str) -> tuple[float, str]:
    found = re.fullmatch(r"\s*([0-9]*\.?[0-9]+(?:e[-+]?[0-9]+)?)?\s*([a-zA-Z]*)\s*", every)
    if found is not None and (found[1] or found[2]):
        unit = "mo" if found[2] == "M" else found[2].lower()
        unit = _SPELLINGS.get(unit.removesuffix("s") if len(unit) > 3 else unit, unit)
        if unit in ("", *_SECONDS, *_MONTHS) and 0 < (amount := float(found[1] or 1)) < math.inf:
            return amount, unit
    raise CoterieError(
        f"'{every}' is no width. Give a number above 0, alone or with s, min, h, d, w, mo or y, as in 1h."
    )


def _round_widths(times: Times, span: float) -> Iterator[str]:
    # Small numbers over a long span are most often the seconds of a recording.
    if times.are_dates or times.are_unix or (times.are_whole and 3600 <= span < 1e7 and not times.are_years):
        yield from _CALENDAR_WIDTHS if times.are_days else (*_CLOCK_WIDTHS, *_CALENDAR_WIDTHS)
        return
    least = math.floor(math.log10(span / SLICES_SUGGESTED))
    for power in count(max(least, 0) if times.are_whole else least):
        yield from (f"{digit * 10.0**power:.12g}" for digit in (1, 2, 5))
