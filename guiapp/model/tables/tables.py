"""The tables of nodes and of communities: their columns, their order, and their text for the clipboard."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.analysis.node_measures import NODE_MEASURES, NodeMeasure, measures_for
from guiapp.drawing.palette import Styles
from guiapp.formats import measured
from guiapp.formats.draft import Columns
from guiapp.formats.values import TEXT, joined, texts, with_formula_guards
from guiapp.formats.writers.lines import in_quotes
from guiapp.graph.columns import is_numeric
from guiapp.graph.graph import Graph
from guiapp.graph.partition import Partition
from guiapp.model.tables.cells import Cells, SharedCells
from guiapp.model.tables.conditions import meeting_conditions
from guiapp.model.tables.search import matching, node_cells
from guiapp.quality.objective import Objective
from guiapp.runtime.arrays import Bools, Int64s, Integers
from guiapp.runtime.text import UNDEFINED, format_amount, format_change, format_q
from guiapp.runtime.work import Job, Progress

ATTRIBUTE_KEY = "attribute {}"
_ROWS_AT_A_TIME = 50_000
_IN_BRIEF = "degree", "leaving_share", "strength", "in_degree", "out_degree"
_NOT_YET = "…"


def _share(share: float) -> str:
    return format_q(share) if abs(share) >= 0.001 else format_change(share).removeprefix("+")


_Measures = dict[str, tuple[str, Callable[[Any], str], str]]
"""The title, the spelling and the meaning of each measure of a community that the window shows."""
_MEASURES: _Measures = {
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
_LEADERS = "Leading members", str, "The members with the greatest strength"


class TableSubject(NamedTuple):
    """What a table describes."""

    graph: Graph
    partition: Partition
    objective: Objective
    styles: Styles


class View(NamedTuple):
    """What the user asked of a table."""

    text: str = ""
    sorted_by: str = "node"
    """The key of a column."""
    falling: bool = False


@dataclass(frozen=True, eq=False)
class TableColumn:
    key: str
    """Unlike the title, it is unique in its table."""
    title: str
    cells: Cells
    text: Callable[[int], str]
    """Quick enough for the GUI thread."""
    is_numeric: bool = False
    meaning: str = ""
    colour: Callable[[int], int] | None = None
    short_text: Callable[[int], str] | None = None
    """For a cell that is too narrow for `text`."""
    awaited: NodeMeasure | None = None
    """While a slow measure has no values yet."""
    longest: str = ""
    """The figure that needs the most room, wherever its row is."""


@dataclass(frozen=True, eq=False)
class DataTable:
    """Its items are nodes, edges or communities, numbered from 0."""

    subject: TableSubject
    count: int
    columns: Sequence[TableColumn]
    searched: Sequence[Cells]
    item_of_node: Integers
    """In the table of edges, whose selection is one of rows, each row is its own item."""

    @property
    def awaited(self) -> list[NodeMeasure]:
        return [each.awaited for each in self.columns if each.awaited is not None]

    def column(self, key: str) -> TableColumn | None:
        return next((each for each in self.columns if each.key == key), None)

    def holding(self, nodes: Int64s) -> Bools:
        items = np.zeros(self.count, bool)
        items[self.item_of_node[nodes]] = True
        return items

    def members(self, items: Bools) -> Int64s:
        return np.flatnonzero(items[self.item_of_node])


def node_table(subject: TableSubject, *, in_full: bool = True) -> Job[DataTable]:
    """It does not wait for slow measures: see `filled`."""
    graph, partition, _, styles = subject
    yield Progress("Measuring the nodes")
    cells, membership = node_cells(graph), partition.membership
    homes = SharedCells(_names(subject), _places(partition))
    columns = [plain_column("node", "Node", cells.labels), _named(homes, styles, membership)]
    brief = [NODE_MEASURES[name] for name in _IN_BRIEF if NODE_MEASURES[name].applies(partition.network)]
    for measure in measures_for(partition.network) if in_full else brief:
        columns.append((yield from _measure_column(measure, partition, waits=not measure.is_slow)))
    columns += yield from attribute_columns(cells.others)
    return DataTable(subject, graph.node_count, columns, [*cells.all, homes], np.arange(graph.node_count))


def attribute_columns(attributes: Sequence[tuple[str, Cells]]) -> Job[list[TableColumn]]:
    columns = []
    for place, (title, cells) in enumerate(attributes):
        yield Progress("Reading the attributes")
        columns.append(plain_column(ATTRIBUTE_KEY.format(place), title, cells))
    return columns


def filled(table: DataTable, *, waits: bool) -> Job[DataTable]:
    """With the slow measures that have been worked out since it was made. If it `waits`, with them all."""
    columns = list(table.columns)
    for place, column in enumerate(columns):
        if column.awaited is not None:
            columns[place] = yield from _measure_column(column.awaited, table.subject.partition, waits=waits)
    return replace(table, columns=columns)


def community_table(subject: TableSubject) -> Job[DataTable]:
    graph, partition, objective, styles = subject
    yield Progress("Measuring the communities")
    labels = node_cells(graph).labels.values
    symbol = objective.symbol
    share = f"Share of {symbol}", _share, f"The shares add up to {symbol}"
    shown: _Measures = {**_MEASURES, objective.kind.name: share, "leading_members": _LEADERS}
    columns = [
        _named(_names(subject), styles, partition.communities),
        *_measures(measured.community_measures(partition, objective, labels), shown),
    ]
    searched = [each.cells for each in columns if not each.is_numeric]
    return DataTable(subject, len(partition.communities), columns, searched, _places(partition))


def listed(table: DataTable, view: View) -> Job[Int64s]:
    """The items that pass the filter, in order."""
    numeric = [each for each in table.columns if each.is_numeric]
    by_name = {each.key: each.cells for each in numeric} | {each.title: each.cells for each in numeric}
    meeting, words = meeting_conditions(view.text, by_name, table.count)
    kept = meeting & (yield from matching(table.searched, words, table.count))
    yield Progress("Sorting")
    order = (table.column(view.sorted_by) or table.columns[0]).cells.order(falling=view.falling)
    return order[kept[order]]


def tab_separated(table: DataTable, items: Int64s) -> Job[str]:
    """With headings, and numbers in full."""
    table = yield from filled(table, waits=True)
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


def _named(cells: Cells, styles: Styles, communities: Integers) -> TableColumn:
    """The names of all communities are spelt out only for sorting, filtering and copying."""
    return TableColumn(
        "community",
        "Community",
        cells,
        lambda item: styles.name(int(communities[item])),
        colour=lambda item: styles.colour(int(communities[item])),
        short_text=lambda item: styles.short_name(int(communities[item])),
    )


def _measure_column(measure: NodeMeasure, partition: Partition, *, waits: bool) -> Job[TableColumn]:
    network, is_awaited = partition.network, not waits and measure.known(partition) is None
    if is_awaited:
        values = pa.nulls(network.node_count, pa.float64())
    else:
        values = yield from measured.node_column(measure, partition)
    column = plain_column(
        measure.name,
        measure.heading(network),
        Cells(lambda: values),
        measure.spell,
        measure.explanation(network),
        _NOT_YET if is_awaited else UNDEFINED,
    )
    if is_awaited:
        return replace(column, awaited=measure)
    extremes = [*pc.min_max(values).as_py().values(), pc.min(values.filter(pc.greater(values, 0))).as_py()]
    figures = [measure.spell(each) for each in extremes if each is not None]
    return replace(column, longest=max(figures, key=len, default=""))


def _measures(columns: Columns, shown: _Measures) -> list[TableColumn]:
    return [
        plain_column(key, title, Cells(partial(columns.__getitem__, key)), spell, meaning, UNDEFINED)
        for key, (title, spell, meaning) in shown.items()
        if key in columns
    ]


def _spelt(value: object) -> str:
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def plain_column(
    key: str,
    title: str,
    cells: Cells,
    spell: Callable[[Any], str] = _spelt,
    meaning: str = "",
    missing: str = "",
) -> TableColumn:
    values = cells.values

    def text(item: int) -> str:
        return missing if (value := values[item].as_py()) is None else spell(value)

    return TableColumn(key, title, cells, text, is_numeric(values), meaning)
