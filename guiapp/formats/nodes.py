"""Joining a table of nodes to a graph by id."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats import limits
from guiapp.formats.draft import Columns
from guiapp.formats.errors import FileProblem, listed, naming, shown
from guiapp.formats.looks import take_looks
from guiapp.formats.name_column import name_column
from guiapp.formats.options import DEFAULTS, ReadOptions
from guiapp.formats.registry import format_of
from guiapp.formats.source import Source
from guiapp.formats.spellings import spelt_as
from guiapp.formats.tables.grid import Grid
from guiapp.formats.tables.headings import end_columns, id_columns, is_number
from guiapp.formats.tables.read import NODE_SHEETS, single_grid
from guiapp.formats.tables.table import Table
from guiapp.formats.tables.workbook import open_workbook
from guiapp.formats.values import WHOLE_NUMBER, as_text, joined, named, present, text_names, trimmed
from guiapp.graph.graph import LABEL_ATTRIBUTE, Graph, build_graph
from guiapp.graph.provenance import Joined, Reading, reading_of
from guiapp.runtime.text import counted
from guiapp.runtime.work import Job

ALL_NODES_HINT = "To keep such nodes, open both files together, or give --all-nodes."
_MOST_KEYS = 20
"""So many columns are tried as the ids."""


@dataclass(frozen=True, eq=False)
class NodeMatch:
    """The rows of a table, matched with the nodes of a graph."""

    table: Table
    key: str
    ids: pa.Array
    names: pa.Array
    """What the ids were matched with: the nodes' names, or else their labels."""
    rows: pa.Array
    """For each node its first row, if it has one."""

    @property
    def count(self) -> int:
        return int(len(self.rows) - self.rows.null_count)

    def columns(self) -> Columns:
        columns = self.table.attributes(self.key, self.rows)
        return {name: column for name, column in columns.items() if name != self.table.row_numbers}

    def strangers(self) -> pa.Array:
        """The ids that are not in the graph."""
        ids = self.ids.drop_null()
        return ids.filter(pc.invert(pc.is_in(ids, self.names)))

    def notes(self, file: str) -> list[str]:
        if strangers := self.strangers():
            return [f"{counted(len(strangers), 'id')} in {file} matched no node: {listed(strangers)}."]
        return []


def join_node_table(graph: Graph, path: Path, options: ReadOptions = DEFAULTS) -> Job[Graph]:
    """The same graph with the table's columns as node attributes."""
    with naming(path):
        match = yield from match_table(graph, source := Source(path, options.encoding))
    graph = replace(graph, notes=(*graph.notes, *source.notes))
    step = Joined(path.name, path.stat().st_size, tuple(match.columns()), options.all_nodes)
    return replace(
        with_node_table(graph, match, path.name, all_nodes=options.all_nodes),
        provenance=(*graph.provenance, step),
        input_paths=(*graph.input_paths, path.absolute()),
    )


def with_node_table(graph: Graph, match: NodeMatch, file: str, *, all_nodes: bool = False) -> Graph:
    """With `all_nodes`, an id that only the table has becomes a node without edges."""
    notes, lone = list(match.table.notes), match.strangers().unique()
    if not lone or not _can_gain_nodes(graph, match):
        notes += match.notes(file)
    elif all_nodes:
        notes.append(f"Added {counted(len(lone), 'node')} that only {file} mentions: {listed(lone)}.")
        graph = with_lone_nodes(graph, lone)
        names = text_names(graph.names)
        match = replace(match, names=names, rows=pc.index_in(names, match.ids, skip_nulls=True))
    else:
        is_edge_table = (reading_of(graph.provenance) or Reading()).shape == "edges"
        notes += [f"{note} {ALL_NODES_HINT}" if is_edge_table else note for note in match.notes(file)]
    if match.rows.null_count:
        absent = text_names(graph.names).filter(~present(match.rows))
        notes.append(f"{counted(len(absent), 'node')} had no row in {file}: {listed(absent)}.")
    if repeats := len(match.ids) - match.ids.null_count - len(match.ids.drop_null().unique()):
        notes.append(f"Skipped {counted(repeats, 'row')} of {file} whose id had come before.")
    columns = match.columns()
    attributes = counted(len(columns), "attribute")
    notes.insert(0, f"Joined {file} by {shown(match.key)}: {attributes} for {counted(match.count, 'node')}.")
    if not named([*columns, *graph.node_attributes], LABEL_ATTRIBUTE) and (name := named(columns, "name")):
        columns[LABEL_ATTRIBUTE] = columns[name]
    positions = take_looks(columns, notes)
    if replaced := [name for name in columns if name in graph.node_attributes]:
        notes.append(f"{file} replaced the attributes {listed(replaced)}.")
        for name in replaced:
            if (old := graph.node_attributes[name]).type == columns[name].type:
                columns[name] = pc.if_else(match.rows.is_valid(), columns[name], old)
    graph = replace(
        graph,
        node_attributes={**graph.node_attributes, **columns},
        positions=graph.positions if positions is None else positions,
    )
    is_unlabelled = graph.label_column is None and graph.label_attribute is None
    if is_unlabelled and (name := name_column(match.names, columns)):
        graph = graph.labelled_by(name)
        notes[0] += f" The nodes are labelled by {shown(name)}."
    return replace(graph, notes=(*graph.notes, *notes))


def _can_gain_nodes(graph: Graph, match: NodeMatch) -> bool:
    """Not where a new node's id, mode or position would be a guess."""
    return graph.sides is None and graph.positions is None and match.names == text_names(graph.names)


def with_lone_nodes(graph: Graph, ids: pa.Array) -> Graph:
    limits.NODES.check(graph.node_count + len(ids))
    names = ids.to_pylist()
    if all(isinstance(name, int) for name in graph.names):  # as a script's table may have them
        names = [int(name) if re.fullmatch(WHOLE_NUMBER, name) else name for name in names]
    attributes = {
        name: pa.concat_arrays([column, pa.nulls(len(ids), column.type)])
        for name, column in graph.node_attributes.items()
    }
    grown = build_graph([*graph.names, *names], graph.rows, node_attributes=attributes)
    return replace(graph, names=grown.names, rows=grown.rows, node_attributes=grown.node_attributes)


def match_table(graph: Graph, source: Source) -> Job[NodeMatch]:
    """Find the sheet and the column that hold the graph's ids."""
    return match_grids(graph, (yield from _grids(source)))


def match_grids(graph: Graph, grids: list[Grid]) -> NodeMatch:
    names = text_names(graph.names)
    tables = [table for grid in grids if (table := _with_header_decided(grid, names)).rows]
    labels = [as_text(each) for name, each in graph.node_attributes.items() if name == LABEL_ATTRIBUTE]
    candidates = [names, *(each for each in labels if len(each.unique()) == len(each))]
    found = (match for each in candidates for table in tables for match in _matches(table, each))
    best = None
    for match in found:
        # The likeliest column wins unless another is far better, since any small numbers match some ids.
        if match.count > (2 * best.count if best else 0):
            best = match
    if best is None:
        if not tables:
            raise FileProblem("The table has no rows.")
        raise FileProblem(
            f"None of the table's ids is a node of the graph. The table begins {listed(tables[0].rows[0])}, "
            f"and the graph's ids are like {listed(names, 3)}."
        )
    best.table.check_overflow()
    limits.ATTRIBUTES.check(len(best.table.columns) - 1)
    if len(best.table.columns) < 2:
        raise FileProblem(f"The table has only the column {shown(best.key)}. It needs values beside the ids.")
    return best


def _grids(source: Source) -> Job[list[Grid]]:
    kind = format_of(source)
    if not kind.is_table:
        raise FileProblem(f"This is a {kind.title} file, not a table of nodes. Use CSV, xlsx or Parquet.")
    if not source.is_workbook:
        return [(yield from single_grid(source))]
    workbook = yield from open_workbook(source)
    sheet = named(workbook.sheets, *NODE_SHEETS)
    grids = []
    for name in [sheet] if sheet else workbook.sheets:
        grids.append((yield from workbook.grid(name)))
    # A sheet of edges holds every id too.
    return sorted(grids, key=lambda grid: any(map(end_columns, grid.first_rows(1))))


def _with_header_decided(grid: Grid, names: pa.Array) -> Table:
    """The graph settles what the table alone cannot: a first row that names no node is a header."""
    table = Table.of(grid, False if grid.header is None else None)
    if table.headings is not None or not table.rows:
        return table
    guessed = Table.of(grid, None)
    first = spelt_as(pa.array(table.rows[0][:_MOST_KEYS], names.type), names)
    first_id = spelt_as(first[:1], names)
    if not pc.is_in(pa.concat_arrays([first_id, first]), names).true_count:
        return guessed if all(map(is_number, table.rows[0][1:])) else Table.of(grid, True)
    is_node = pc.is_in(first_id, names)[0].as_py()
    return (
        table
        if is_node
        and table.sample(table.names[0]).count(table.rows[0][0]) == 1
        and not id_columns(table.rows[0][:1])
        else guessed
    )


def _matches(table: Table, names: pa.Array) -> Iterator[NodeMatch]:
    named_ids = id_columns(table.names)
    if table.row_numbers and not named_ids:
        # Row numbers match numbered nodes too, but not each with its own.
        second = spelt_as(trimmed(as_text(table.columns[table.names[1]])), names)
        if pc.is_in(second.unique(), names).true_count == len(second):
            named_ids = table.names[1:2]
    for key in dict.fromkeys([*named_ids, *table.names[:_MOST_KEYS]]):
        ids = trimmed(as_text(table.columns[key]))
        # Ids that two modes share begin with their column's name.
        is_a_mode = pc.starts_with(names, f"{key} ").true_count and not pc.is_in(ids, names).true_count
        ids = spelt_as(joined(f"{key} ", ids) if is_a_mode else ids, names)
        # A column that is not called an id, and is not the first, has to look like one.
        if key in named_ids or key == table.names[0] or len(ids.unique()) == len(ids):
            yield NodeMatch(table, key, ids, names, pc.index_in(names, ids, skip_nulls=True))
