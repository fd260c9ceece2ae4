"""The part of a profile that follows a node, or some communities, through the slices."""

from dataclasses import dataclass

import numpy as np

from guiapp.drawing.palette import Styles
from guiapp.graph.graph import Graph
from guiapp.model.profiles.picks import InSlice
from guiapp.model.profiles.sheet import Bar, Row, Section
from guiapp.runtime.arrays import Int32s, Int64s
from guiapp.runtime.text import counted, one_line

_MOST_ROWS = 24


@dataclass(frozen=True)
class Course:
    section: Section
    summary: str


def course_of_node(graph: Graph, membership: Int32s, styles: Styles, node: int, index: int) -> Course:
    """`node` is of the unsliced graph, and `index` is the slice on show."""
    slices = graph.slices
    assert slices is not None
    copies = np.flatnonzero(slices.node_of_copy == node)
    homes, places = membership[copies], slices.slice_of_copy[copies]
    rows = [
        Row(
            one_line(styles.name(int(homes[at])), 80),
            f"{graph.degrees[copies[at]]:,}",
            InSlice(int(places[at])),
            f"Goes to {slices.labels[places[at]]}",
            community=int(homes[at]),
            lead=one_line(slices.labels[places[at]], 20),
            is_current=bool(places[at] == index),
        )
        for at in _around(places, index)
    ]
    if not slices.is_ordered:
        summary = f"in {counted(len(np.unique(homes)), 'community', 'communities')} across the layers"
    else:
        changes = int(np.count_nonzero(np.diff(homes)))
        summary = (
            ("never changes", "changes once", "changes twice")[changes]
            if changes < 3
            else f"changes {changes:,} times"
        )
    return Course(Section(_title(graph, len(rows), len(copies)), "Ties", tuple(rows)), summary)


def course_of_communities(graph: Graph, membership: Int32s, communities: Int64s, index: int) -> Course:
    """From the first slice in which they have a member, to the last."""
    slices = graph.slices
    assert slices is not None
    sizes = np.bincount(slices.slice_of_copy[np.isin(membership, communities, kind="table")])
    held = np.flatnonzero(sizes)
    places = np.arange(held[0], len(sizes)) if len(held) else held
    rows = [
        Row(
            one_line(slices.labels[place], 40),
            f"{sizes[place]:,}",
            InSlice(place),
            f"Goes to {slices.labels[place]}",
            chart=Bar(float(sizes[place] / sizes.max()), -1),
            is_current=place == index,
        )
        for place in places[_around(places, index)].tolist()
    ]
    section = Section(_title(graph, len(rows), len(places)), "Nodes", tuple(rows))
    return Course(section, f"in {len(held):,} of {slices.counted}")


def _around(places: Int32s | Int64s, index: int) -> list[int]:
    """The entries nearest to the slice on show, if there are too many to list."""
    first = max(min(int(np.searchsorted(places, index)) - _MOST_ROWS // 2, len(places) - _MOST_ROWS), 0)
    return list(range(first, min(first + _MOST_ROWS, len(places))))


def _title(graph: Graph, listed: int, count: int) -> str:
    title = "Through time" if graph.slices is not None and graph.slices.is_ordered else "By layer"
    return title if listed == count else f"{title} ({listed} of {count:,})"
