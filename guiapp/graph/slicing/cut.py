"""Which slices there are, and which edges fall into each."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.graph.graph import Graph
from guiapp.graph.provenance import Slicing, Stacked, is_unnamed
from guiapp.graph.slicing.intervals import Intervals, slice_values, suggested_width, time_labels
from guiapp.graph.slicing.times import NotTimes, Times, edge_column, natural_key, times_of
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import one_line

MOST_SLICES = 1000
MOST_LAYERS = 100
"""Every two copies of a node are coupled, so layers cost their number squared."""
_MOST_EDGES_IN_ALL = 50_000_000


class Cut(NamedTuple):
    rows: Int64s
    slice_of_row: Int64s
    """An edge that lasts is listed once for each of its slices."""
    values: pa.Array
    labels: list[str]
    untimed: int
    """The rows that are in no slice."""
    places: Int64s | None = None
    """Of each slice among all the intervals, if it is one."""

    @property
    def skipped(self) -> int:
        """The empty intervals."""
        return 0 if self.places is None else int(self.places[-1]) + 1 - len(self.places)


def cut(graph: Graph, slicing: Slicing) -> Cut:
    """Quick enough to preview a slicing with. It raises whatever slicing would."""
    name, column = edge_column(graph, slicing.column)
    files = next(
        (step for step in graph.provenance if isinstance(step, Stacked) and step.column == name), None
    )
    if slicing.layers or files:
        if slicing.every is not None:
            raise CoterieError(f"A width applies to times, and not to {'files' if files else 'layers'}.")
        return _by_name(name, column, slicing, files.slices if files else None)
    try:
        times = times_of(graph, name)
    except NotTimes:
        if slicing.every is None and _are_numbered(column):
            return _by_name(name, column, slicing, None)
        raise
    return _by_moment(name, times) if slicing.every is None else _by_interval(name, times, slicing.every)


def _are_numbered(column: pa.Array) -> bool:
    """As "wave 1" and "wave 2" are, or "2024-Q1". Any other order of texts would be a guess."""
    texts = [each for each in column.unique()[: MOST_SLICES + 1].to_pylist() if each]
    patterns = {
        re.sub("[0-9]+", "0", re.sub("^[0-9]{4}(?=[^0-9]+[0-9])", "year", str(each))) for each in texts
    }
    return len(patterns) == 1 and patterns.pop().count("0") == 1


def _by_name(name: str, column: pa.Array, slicing: Slicing, order: tuple[str, ...] | None) -> Cut:
    values = column.unique().drop_null()
    values = values.filter(pc.invert(pc.is_in(values.cast(pa.string()), pa.array(["", "nan"]))))
    most = MOST_LAYERS if slicing.layers else MOST_SLICES
    if not 0 < len(values) <= most:
        raise CoterieError(
            f"The column '{name}' has {len(values):,} values, and there must be from 1 to {most:,} "
            f"{slicing.noun}s. If it holds times, slice by time, with a width."
        )
    texts: list[str] = values.cast(pa.string()).to_pylist()
    is_number = pa.types.is_integer(values.type) or pa.types.is_floating(values.type)
    if is_number:
        ranked = pc.sort_indices(values).to_pylist()
    else:
        places = {text: place for place, text in enumerate(order or ())}
        ranked = sorted(
            range(len(texts)), key=lambda at: (places.get(texts[at], most), natural_key(texts[at]))
        )
    values = values.take(ranked)
    indices = np.asarray(pc.index_in(column, values).fill_null(-1), np.int64)
    rows = np.flatnonzero(indices >= 0)
    prefix = f"{'layer' if is_unnamed(name) else name} " if is_number else ""
    labels = [f"{prefix}{one_line(texts[at], 200)}" for at in ranked]
    return Cut(rows, indices[rows], values, _told_apart(labels) if order else labels, len(column) - len(rows))


def _told_apart(names: list[str]) -> list[str]:
    """Without the words that begin or end them all: "saga-book1-edges" is "book1"."""
    words = [re.split(r"(?<=\w)(?=[-. ])|(?=_)", each) for each in names]
    while len({each[-1] for each in words}) == 1 and min(map(len, words)) > 1:
        words = [each[:-1] for each in words]
    while len({each[0] for each in words}) == 1 and all(
        len(each) > 1 and each[1][1:2].isalpha() for each in words
    ):
        words = [[each[1][1:], *each[2:]] for each in words]
    short = ["".join(each) for each in words]
    return short if len(names) > 1 and all(short) and len(set(short)) == len(set(names)) else names


def _by_moment(name: str, times: Times) -> Cut:
    """A slice for each time at which an edge starts or ends, with the edges that are there at that time."""
    moments = np.unique(times.bounds)
    if times.ends is not times.starts:
        # An open bound lies a hair from its time, which is the moment that it stands for.
        moments = np.unique(np.round(moments, -1 if times.are_dates else 6))
    firsts, lasts = np.searchsorted(moments, times.starts), np.searchsorted(moments, times.ends, "right") - 1
    rows, indices, used = _spread(name, times, firsts, lasts)
    labels = time_labels(times, moments[used], name)
    return Cut(rows, indices, slice_values(times, moments[used]), labels, _untimed(times, rows))


def _by_interval(name: str, times: Times, every: str) -> Cut:
    intervals = Intervals.of(times, every)
    firsts = intervals.index_of(times.starts)
    lasts = firsts if times.ends is times.starts else intervals.index_of(times.ends)
    rows, indices, used = _spread(name, times, firsts, lasts)
    if len(used) == 1 and intervals.is_by_clock and not (times.are_dates or times.are_unix):
        raise CoterieError(
            f"Taken as seconds, all the numbers in '{name}' fall within {every}. "
            f"Give a width in the column's own units, such as {suggested_width(times)}."
        )
    starts = intervals.start_of(used)
    labels = time_labels(times, starts, name, by_clock=intervals.is_by_clock)
    return Cut(rows, indices, slice_values(times, starts), labels, _untimed(times, rows), used)


def _untimed(times: Times, rows: Int64s) -> int:
    if times.ends is times.starts:
        return times.missing
    return times.missing + len(np.unique(times.rows)) - len(np.unique(rows))


def _spread(name: str, times: Times, firsts: Int64s, lasts: Int64s) -> tuple[Int64s, Int64s, Int64s]:
    """The rows, their slices, and the place that each slice has among the empty ones."""
    lengths = np.maximum(lasts - firsts + 1, 0)
    count = max(len(np.unique(firsts)), int(lengths.max()))
    if count <= MOST_SLICES and lengths.sum() <= _MOST_EDGES_IN_ALL:
        rows = np.repeat(times.rows, lengths)
        places = np.arange(len(rows)) + np.repeat(firsts - (np.cumsum(lengths) - lengths), lengths)
        used = np.unique(places)
        if 0 < (count := len(used)) <= MOST_SLICES:
            indices = np.searchsorted(used, places)
            if times.ends is not times.starts:  # two spells of one edge may share a slice
                rows, indices = np.divmod(np.unique(rows * count + indices), count)
            return rows, indices, used
    problem = f"{count:,} slices, and at most {MOST_SLICES:,} can be followed"
    if count <= MOST_SLICES:
        problem = f"{int(lengths.sum()):,} edges over all slices"
    raise CoterieError(f"The column '{name}' would give {problem}. Try a width of {suggested_width(times)}.")
