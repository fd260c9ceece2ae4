"""Each slice is a range of the copies."""

from guiapp.graph.slices import Slices
from guiapp.runtime.arrays import Int64s


def span_of(slices: Slices, index: int) -> slice[int, int, None]:
    return slice(int(slices.starts[index]), int(slices.starts[index + 1]))


def within(slices: Slices, index: int, copies: Int64s) -> Int64s:
    """Those that are in one slice, numbered from its first."""
    span = span_of(slices, index)
    kept: Int64s = copies[(copies >= span.start) & (copies < span.stop)]
    return kept - span.start
