"""What to offer for a graph that has times or layers, and how its edges lie over time."""

from typing import NamedTuple

import numpy as np

from guiapp.graph.graph import Graph
from guiapp.graph.provenance import Slicing, Stacked, reading_of
from guiapp.graph.slicing.intervals import SLICES_SUGGESTED, Intervals, suggested_width, time_labels
from guiapp.graph.slicing.times import SPELLS, NotTimes, Times, times_of
from guiapp.runtime.arrays import Float64s, Int64s

_BARS = 120


class Histogram(NamedTuple):
    bounds: Float64s
    """Of the bars, in the units of `Times`. There is one more than there are bars."""
    counts: Int64s
    """An edge that lasts counts in every bar that it reaches."""
    first: str
    last: str
    """The earliest and the latest time, in words."""
    cuts: Float64s
    """Where each interval that holds an edge begins. Empty without a width."""


def declared_slicing(graph: Graph) -> Slicing | None:
    """By what the reader took for the files, the time or the layer, with a slice for each value."""
    files = next((step.column for step in graph.provenance if isinstance(step, Stacked)), None)
    reading, columns = reading_of(graph.provenance), graph.rows.attributes
    time, layer = ("time", "layer") if reading is None else (reading.time, reading.layer)
    options = Slicing(files or ""), Slicing(SPELLS), Slicing(time or ""), Slicing(layer or "", layers=True)
    return next((each for each in options if each.column in columns), None)


def suggested_slicing(graph: Graph, column: str | None = None) -> Slicing | None:
    """With a width, if there are too many values for a slice each. None if the graph declares no column."""
    slicing = declared_slicing(graph) if column is None else Slicing(column)
    if slicing is None or slicing.layers:
        return slicing
    try:
        times = times_of(graph, slicing.column)
    except NotTimes:
        return slicing
    is_few = len(np.unique(times.bounds)) <= SLICES_SUGGESTED
    return slicing if is_few else Slicing(slicing.column, suggested_width(times))


def edges_over_time(graph: Graph, slicing: Slicing) -> Histogram:
    """Raises `NotTimes` for a column of names."""
    times = times_of(graph, slicing.column)
    low, high = times.bounds.min(), times.bounds.max()
    step = _step(times, high - low)
    bounds = low + step * np.arange(int((high - low) / step) + 2)
    firsts, lasts = (
        ((np.clip(each, low, high) - low) / step).astype(np.int64) for each in (times.starts, times.ends)
    )
    changes = np.bincount(firsts, minlength=len(bounds)) - np.bincount(lasts + 1, minlength=len(bounds))
    cuts, by_clock = np.empty(0), False
    if slicing.every is not None:
        intervals = Intervals.of(times, slicing.every)
        cuts = intervals.start_of(np.unique(intervals.index_of(times.bounds)))
        by_clock = intervals.is_by_clock
    first, last = time_labels(times, np.array([low, high]), slicing.column, by_clock=by_clock)
    return Histogram(bounds, np.cumsum(changes)[:-1], first, last, cuts)


def _step(times: Times, span: float) -> float:
    """A multiple of the least gap between times, so that regular times make no false peaks."""
    gap = float(np.diff(np.unique(times.bounds)).min(initial=span)) or 1.0
    return gap * max(float(np.ceil(span / gap / _BARS)), 1.0)
