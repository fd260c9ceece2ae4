"""The tables of nodes and of communities: their columns, their order, and their text for the clipboard."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.drawing.palette import Styles
from guiapp.formats import measured
from guiapp.formats.draft import Columns
from guiapp.formats.values import TEXT, joined, texts, with_formula_guards
from guiapp.formats.writers.lines import in_quotes
from guiapp.graph.columns import is_numeric
from guiapp.graph.graph import Graph
from guiapp.graph.partition import Partition
from guiapp.model.tables.cells import Cells, SharedCells, words_of
from guiapp.model.tables.search import matching, node_cells
from guiapp.quality.objective import Objective
from guiapp.runtime.arrays import Bools, Int64s, Integers
from guiapp.runtime.text import UNDEFINED, format_amount, format_change, format_q
from guiapp.runtime.work import Job, Progress

_ROWS_AT_A_TIME = 50_000


def _share(share: float) -> str:
    return format_q(share) if abs(share) >= 0.001 else format_change(share).removeprefix("+")


_Measures = dict[str, tuple[str, Callable[[Any], str], str]]
"""The title, the spelling and the meaning of each measure that the window shows."""
_MEASURES: _Measures = {
    "degree": ("Degree", "{:,}".format, "The number of its neighbours"),
    "leaving_share": ("Leaving", "{:.0%}".format, "The share of its strength that leaves its community"),
    "strength": ("Strength", format_amount, "The weight of its edges. A loop counts twice."),
    "in_strength": ("In", format_amount, "The weight of the arcs that end here"),
    "out_strength": ("Out", format_amount, "The weight of the arcs that start here"),
    "nodes": ("Nodes", "{:,}".format, "The number of its members"),
    "weight_inside": ("Inside", format_amount, "The weight of the edges between its members"),
    "weight_outside": ("Outside", format_amount, "The weight of the edges to other communities"),
    "conductance": (
        "Conductance",
        "{:.3f}".format,
        "The weight outside, over the total strength of the community or of the rest, whichever is less. "
        "Low means well separated.",
    ),
}
_LEADERS = "Leading members", str, "The members with the most neighbours"


class TableSubject(NamedTuple):
    """What a table describes."""

    graph: Graph
    partition: Partition
    objective: Objective
    styles: Styles


class View(NamedTuple):
    """What the user asked of a table."""

    text: str = ""
    sorted_by: int = 0
    falling: bool = False


@dataclass(frozen=True, eq=False)
class TableColumn:
    title: str
    cells: Cells
    text: Callable[[int], str]
    """Quick enough for the GUI thread."""
    is_numeric: bool = False
    meaning: str = ""
    colour: Callable[[int], int] | None = None
    short_text: Callable[[int], str] | None = None
    """For a cell that is too narrow for `text`."""


@dataclass(frozen=True, eq=False)
class DataTable:
    """Its items are nodes or communities, numbered from 0."""

    subject: TableSubject
    count: int
    columns: Sequence[TableColumn]
    searched: Sequence[Cells]
    item_of_node: Integers

    def holding(self, nodes: Int64s) -> Bools:
        items = np.zeros(self.count, bool)
        items[self.item_of_node[nodes]] = True
        return items

    def members(self, items: Bools) -> Int64s:
        return np.flatnonzero(items[self.item_of_node])


def node_table(subject: TableSubject) -> Job[DataTable]:
    graph, partition, _, styles = subject
    yield Progress("Measuring the nodes")
    cells, membership = node_cells(graph), partition.membership
    homes = SharedCells(_names(subject), _places(partition))
    columns = [
        _column("Node", cells.labels),
        _named("Community", homes, styles, membership),
        *_measures(measured.node_measures(graph, partition), _MEASURES),
    ]
    for title, each in cells.others:
        yield Progress("Measuring the nodes")
        columns.append(_column(title, each))
    return DataTable(subject, graph.node_count, columns, [*cells.all, homes], np.arange(graph.node_count))


def community_table(subject: TableSubject) -> Job[DataTable]:
    graph, partition, objective, styles = subject
    yield Progress("Measuring the communities")
    labels = node_cells(graph).labels.values
    symbol = objective.symbol
    share = f"Share of {symbol}", _share, f"The shares add up to {symbol}"
    shown: _Measures = {**_MEASURES, objective.kind.name: share, "leading_members": _LEADERS}
    columns = [
        _named("Community", _names(subject), styles, partition.communities),
        *_measures(measured.community_measures(graph, partition, objective, labels), shown),
    ]
    searched = [each.cells for each in columns if not each.is_numeric]
    return DataTable(subject, len(partition.communities), columns, searched, _places(partition))


def listed(table: DataTable, view: View) -> Job[Int64s]:
    """The items that pass the filter, in order."""
    kept = yield from matching(table.searched, words_of(view.text), table.count)
    yield Progress("Sorting")
    order = table.columns[view.sorted_by].cells.order(falling=view.falling)
    return order[kept[order]]


def tab_separated(table: DataTable, items: Int64s) -> Job[str]:
    """With headings, and numbers in full."""
    headings = _pastable(texts([each.title for each in table.columns])).to_pylist()
    pieces = ["\t".join(headings) + "\n"]
    for start in range(0, len(items), _ROWS_AT_A_TIME):
        yield Progress("Copying the rows", start / len(items))
        batch = items[start : start + _ROWS_AT_A_TIME]
        parts = [part for each in table.columns for part in ("\t", _pastable(each.cells.values.take(batch)))]
        lines = joined(*parts[1:], "\n")
        whole = pc.binary_join(pa.LargeListArray.from_arrays([0, len(lines)], lines), pa.scalar("", TEXT))
        pieces.append(whole[0].as_py())
    return "".join(pieces)


def _pastable(values: pa.Array) -> pa.Array:
    if not is_numeric(values):
        values = pc.replace_substring_regex(with_formula_guards(values), r"[\t\r\n]+", " ")
        # A spreadsheet would take an opening quotation mark off, and could find a formula behind it.
        quoted = in_quotes(pc.replace_substring(values, '"', '""'))
        values = pc.if_else(pc.starts_with(values, '"'), quoted, values)
    return values.cast(TEXT).fill_null("")


def _names(subject: TableSubject) -> Cells:
    return Cells(partial(measured.community_names, subject.styles.name, subject.partition.communities))


def _places(partition: Partition) -> Int64s:
    """The place of each node's community among those in use."""
    return (np.cumsum(partition.sizes > 0) - 1)[partition.membership]


def _named(title: str, cells: Cells, styles: Styles, communities: Integers) -> TableColumn:
    """The names of all communities are spelt out only for sorting, filtering and copying."""
    return TableColumn(
        title,
        cells,
        lambda item: styles.name(int(communities[item])),
        colour=lambda item: styles.colour(int(communities[item])),
        short_text=lambda item: styles.short_name(int(communities[item])),
    )


def _measures(columns: Columns, shown: _Measures) -> list[TableColumn]:
    return [
        _column(title, Cells(partial(columns.__getitem__, key)), spell, meaning, UNDEFINED)
        for key, (title, spell, meaning) in shown.items()
        if key in columns
    ]


def _spelt(value: object) -> str:
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def _column(
    title: str, cells: Cells, spell: Callable[[Any], str] = _spelt, meaning: str = "", missing: str = ""
) -> TableColumn:
    values = cells.values

    def text(item: int) -> str:
        return missing if (value := values[item].as_py()) is None else spell(value)

    return TableColumn(title, cells, text, is_numeric(values), meaning)
