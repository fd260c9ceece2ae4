"""What a slicing would give, before it is made."""

from typing import NamedTuple

import numpy as np

from guiapp.graph.graph import Graph
from guiapp.graph.provenance import Slicing, Stacked
from guiapp.graph.slicing.cut import Cut, cut
from guiapp.graph.slicing.intervals import suggested_width
from guiapp.graph.slicing.suggestion import Histogram, edges_over_time
from guiapp.graph.slicing.times import times_of
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import counted
from guiapp.runtime.work import Job, Progress


class SlicingPreview(NamedTuple):
    slicing: Slicing
    slice_count: int
    """0 if the slicing is refused."""
    words: str
    histogram: Histogram | None
    suggested_width: str | None
    """None unless the column holds times."""


def preview_slicing(graph: Graph, slicing: Slicing) -> Job[SlicingPreview]:
    """`graph` is unsliced."""
    yield Progress("Counting the slices")
    width, histogram = _width_for(graph, slicing), None
    yield Progress("Counting the slices")
    try:
        found = cut(graph, slicing)
    except CoterieError as error:
        histogram = None if width is None else edges_over_time(graph, Slicing(slicing.column))
        return SlicingPreview(slicing, 0, str(error), histogram, width)
    yield Progress("Counting the slices")
    counts = np.bincount(found.slice_of_row)
    if slicing.every is None:
        bounds = np.arange(len(counts) + 1.0)
        histogram = Histogram(bounds, counts, found.labels[0], found.labels[-1], bounds[:-1])
    else:
        histogram = edges_over_time(graph, slicing)
    return SlicingPreview(slicing, len(counts), _describe(found, slicing), histogram, width)


def _width_for(graph: Graph, slicing: Slicing) -> str | None:
    are_files = any(isinstance(step, Stacked) and step.column == slicing.column for step in graph.provenance)
    try:
        return None if slicing.layers or are_files else suggested_width(times_of(graph, slicing.column))
    except CoterieError:
        return None


def _describe(found: Cut, slicing: Slicing) -> str:
    counts = np.bincount(found.slice_of_row)
    sizes = (f"{counts.min():,} to " if np.ptp(counts) else "") + counted(int(counts.max()), "listed edge")
    sentences = {
        f"{counted(len(counts), slicing.noun)}, of {sizes}.": 1,
        f"They start at {', '.join(found.labels[:2])}…": slicing.every is not None and len(counts) > 1,
        f"Skips {counted(found.skipped, 'empty interval')}.": found.skipped,
        f"Leaves out {counted(found.untimed, 'edge')} with no value.": found.untimed,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)
