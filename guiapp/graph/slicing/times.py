"""When each edge is there, from a column of numbers, dates or Gephi's sets of times."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from guiapp.graph.graph import Graph
from guiapp.graph.subset import edge_columns
from guiapp.runtime.arrays import Bools, Float64s, Int64s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import one_line

MICROSECONDS = 1_000_000
"""In a second. Dates are held as microseconds since 1970."""
DAY = 86_400 * MICROSECONDS
SPELLS = "timeset"
"""Gephi's name for a column such as `<[1, 3]; [7, 9)>`, or `<[1, 3, 7]>` for moments."""
_TEXT = pa.large_string()
_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_ZONE = r"\d:\d\d(\.\d+)?(Z|[-+]\d\d(:?\d\d)?)$"
_DAY_AND_MONTH = r"^(?P<a>\d\d?)[-/.](?P<b>\d\d?)[-/.](?P<year>\d{4})(?P<rest>.*)$"
_INTERVAL = r"^(?P<opens>[\[(])(?P<start>[^,]*),(?P<end>[^,]*)(?P<closes>[\])])$"


class NotTimes(CoterieError):
    """A column holds text that is neither numbers nor dates."""


@dataclass(frozen=True, eq=False)
class Times:
    """One entry for each spell of each edge that has a time. A moment ends when it starts."""

    rows: Int64s
    starts: Float64s
    ends: Float64s
    """Both are infinite where a spell has no such bound, and lie just inside a bound that is open."""
    are_dates: bool
    missing: int
    """The rows without a time."""

    @cached_property
    def bounds(self) -> Float64s:
        """Every finite start and end."""
        both = self.starts if self.ends is self.starts else np.append(self.starts, self.ends)
        return both[np.isfinite(both)]

    @cached_property
    def are_days(self) -> bool:
        return self.are_dates and not (np.round(self.bounds, -3) % DAY).any()

    @cached_property
    def are_whole(self) -> bool:
        return bool((np.abs(self.bounds - np.rint(self.bounds)) < 1e-7).all())

    @cached_property
    def are_years(self) -> bool:
        return not self.are_dates and bool(self.bounds.min() >= 1000 and self.bounds.max() < 3000)

    @cached_property
    def second(self) -> float:
        """In the column's units. Unix times beyond the year 5000 are taken as milliseconds, or less."""
        if self.are_dates:
            return MICROSECONDS
        return float(1000 ** int(np.searchsorted([1e11, 1e14, 1e17], np.abs(self.bounds).max())))

    @cached_property
    def are_unix(self) -> bool:
        """Whether the numbers look like moments between 1973 and 2100."""
        return not self.are_dates and all(
            1e8 <= each / self.second <= 4.2e9 for each in (self.bounds.min(), self.bounds.max())
        )


def edge_column(graph: Graph, name: str) -> tuple[str, pa.Array]:
    """With its own spelling of the name, which may be given in any case, or as the column's number."""
    columns = edge_columns(graph)
    spellings = {each.casefold(): each for each in columns}
    found = name if name in columns else spellings.get(name.casefold()) or spellings.get(f"column {name}")
    if found is None:
        choices = ", ".join(one_line(each, 40) for each in columns) or "none"
        raise CoterieError(f"The edges have no column '{name}'. Their columns: {choices}.")
    column = columns[found]
    if pa.types.is_nested(column.type):
        raise CoterieError(f"The column '{found}' holds lists or records, which cannot name a slice.")
    return found, column.dictionary_decode() if pa.types.is_dictionary(column.type) else column


def times_of(graph: Graph, name: str) -> Times:
    name, column = edge_column(graph, name)
    if _is_text(column) and pc.starts_with(column, "<").true_count:
        times = _of_time_sets(column.cast(_TEXT), name)
    else:
        values, are_dates = _as_numbers(column, name)
        rows = np.flatnonzero(np.isfinite(values))
        starts = values[rows]
        times = Times(rows, starts, starts, are_dates, len(column) - len(rows))
    if len(times.bounds) == 0:
        raise CoterieError(f"No edge has a time in the column '{name}'.")
    return times


def natural_key(text: str) -> list[Any]:
    """By it, "book 2" comes before "book 10"."""
    parts = re.split(r"([0-9]+)", text.casefold())
    return [[int(part) if place % 2 else part for place, part in enumerate(parts)], text]


def _is_text(column: pa.Array) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def _of_time_sets(column: pa.Array, name: str) -> Times:
    """A pair in square brackets is an interval, unless some other cell can only be a list of moments."""
    inner = pc.replace_substring_regex(pc.utf8_trim(column, "<> "), r"^empty$|\s+([,;])|([,;])\s+", r"\1\2")
    parts = pc.split_pattern(inner, ";")
    rows, parts = np.asarray(pc.list_parent_indices(parts), np.int64), parts.flatten()
    is_interval = np.asarray(pc.match_substring_regex(parts, _INTERVAL), bool)
    if pc.match_substring(parts.filter(pa.array(~is_interval)), "[").true_count:
        is_interval = np.zeros(len(parts), bool)
    intervals = pc.extract_regex(parts.filter(pa.array(is_interval)), _INTERVAL)
    moments = pc.split_pattern(pc.utf8_trim(parts.filter(pa.array(~is_interval)), "[]"), ",")
    texts = [intervals.field("start"), intervals.field("end"), moments.flatten()]
    texts = [pc.replace_substring_regex(each.cast(_TEXT), r"^[-+]?Infinity$", "") for each in texts]
    values, are_dates = _as_numbers(pa.concat_arrays(texts), name)
    starts, ends, points = np.split(values, [len(intervals), 2 * len(intervals)])
    starts, ends = np.where(np.isnan(starts), -np.inf, starts), np.where(np.isnan(ends), np.inf, ends)
    for bounds, mark, towards in ((starts, "opens", np.inf), (ends, "closes", -np.inf)):
        is_open: Bools = np.asarray(pc.match_substring_regex(intervals.field(mark), "[()]"), bool)
        is_open = is_open & np.isfinite(bounds)
        bounds[is_open] = np.nextafter(bounds[is_open], towards)
    rows = np.append(rows[is_interval], rows[~is_interval][np.asarray(pc.list_parent_indices(moments))])
    starts, ends = np.append(starts, points), np.append(ends, points)
    kept = starts <= ends
    return Times(rows[kept], starts[kept], ends[kept], are_dates, len(column) - len(np.unique(rows[kept])))


def _as_numbers(column: pa.Array, name: str) -> tuple[Float64s, bool]:
    """NaN where there is none, and whether they stand for dates."""
    if pa.types.is_timestamp(column.type) or pa.types.is_date(column.type):
        return _floats(column.cast(pa.timestamp("us"), safe=False).cast(pa.int64())), True
    if pa.types.is_temporal(column.type):
        raise NotTimes(f"The column '{name}' holds times without dates. Give dates, or numbers of seconds.")
    if not _is_text(column):
        return _floats(column), False
    coded = pc.utf8_trim_whitespace(column.cast(_TEXT)).dictionary_encode()
    texts = pc.if_else(pc.equal(coded.dictionary, ""), None, coded.dictionary)
    if pc.all(pc.match_substring_regex(texts, _NUMBER), min_count=0).as_py():
        return _floats(texts.cast(pa.float64()).take(coded.indices)), False
    return _floats(_dates(texts, name).cast(pa.int64()).take(coded.indices)), True


def _floats(column: pa.Array) -> Float64s:
    values: NDArray[Any] = column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    return np.array(values, np.float64)


def _dates(texts: pa.Array, name: str) -> pa.Array:
    """A time with a zone is taken to UTC."""
    iso = _year_first(texts, name)
    for pattern, replacement in (
        (r"^(\d{4})[/.](\d\d?)[/.](\d\d?)", r"\1-\2-\3"),
        (r"^(\d{4})-(\d\d)$", r"\1-\2-01"),
        (r"^(\d{4})-(\d)-", r"\1-0\2-"),
        (r"^(\d{4}-\d\d)-(\d)\b", r"\1-0\2"),
        (r" (\d):", r" 0\1:"),
        (r"(\.\d{6})\d+", r"\1"),
        (r" ?UTC$", "Z"),
    ):
        iso = pc.replace_substring_regex(iso, pattern, replacement)
    has_zone = pc.match_substring_regex(iso, _ZONE)
    try:
        zoned = pc.if_else(has_zone, iso, None).cast(pa.timestamp("us", "UTC")).cast(pa.timestamp("us"))
        return pc.coalesce(zoned, pc.if_else(has_zone, None, iso).cast(pa.timestamp("us")))
    except pa.ArrowInvalid as error:
        culprit = re.search("'(.*)'", str(error))
        raise NotTimes(
            f"The column '{name}' holds '{one_line(culprit[1] if culprit else '', 40)}', which is neither a "
            "number nor a date such as 2024-03-31 or 2024-03-31 14:30. For slices in no order, use layers."
        ) from error


def _year_first(texts: pa.Array, name: str) -> pa.Array:
    """The order of day and month is taken only from a column in which just one order is possible."""
    parts = pc.extract_regex(texts, _DAY_AND_MONTH)
    if parts.null_count == len(parts):
        return texts
    first, second, year, rest = (pc.struct_field(parts, index) for index in range(4))
    may_be_month = [pc.max(each.cast(pa.int64())).as_py() <= 12 for each in (first, second)]
    if may_be_month[0] == may_be_month[1]:
        example = one_line(texts.filter(parts.is_valid())[0].as_py(), 40)
        raise CoterieError(
            f"The dates in '{name}', such as {example}, do not show whether the day or the month comes "
            "first. Write them with the year first, as in 2024-03-31."
        )
    month, day = (first, second) if may_be_month[0] else (second, first)
    date = pc.binary_join_element_wise(year, month, day, pa.scalar("-", _TEXT))
    return pc.coalesce(pc.binary_join_element_wise(date, rest, pa.scalar("", _TEXT)), texts)
