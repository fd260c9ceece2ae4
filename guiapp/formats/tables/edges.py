"""A table whose rows are edges: one in each, or several."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats import limits
from guiapp.formats.assembly import default_weight
from guiapp.formats.draft import ROW_AND_COLUMN, Columns, Draft, link_by_name
from guiapp.formats.errors import FileProblem, shown
from guiapp.formats.options import LINE_BREAK, NO_WEIGHT
from guiapp.formats.spellings import without_float_ids
from guiapp.formats.tables.names import matched_ends, settle_lookalikes
from guiapp.formats.tables.roles import filler, has_attributes_in_braces
from guiapp.formats.tables.table import Table
from guiapp.formats.tables.timed_cells import are_timed, timed_values
from guiapp.formats.values import (
    MISSING,
    TEXT,
    as_text,
    flags,
    named,
    present,
    python_dict,
    texts,
    trimmed,
    unused,
)
from guiapp.graph.provenance import Reading
from guiapp.runtime.arrays import Bools, Int64s, Integers
from guiapp.runtime.text import counted

TRUE, FALSE = ("1", "true", "yes", "y", "x"), ("0", "false", "no", "n")
_TARGET_COLUMN = "listed_in"


class Nodes(NamedTuple):
    """Those that a file declares apart from its edges."""

    ids: pa.Array
    columns: Columns


@dataclass(frozen=True)
class _Rows:
    sources: pa.Array
    targets: pa.Array
    columns: Columns
    lines: Int64s

    def take(self, rows: Integers) -> _Rows:
        limits.EDGES.check(len(rows))
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return _Rows(self.sources.take(rows), self.targets.take(rows), columns, self.lines[rows])


def edge_draft(table: Table, reading: Reading, nodes: Nodes | None = None) -> Draft:
    notes: list[str] = []
    source, targets = reading.source or table.names[0], reading.targets or table.names[1:]
    if reading.shape == "edges":
        table.check_overflow()
        limits.ATTRIBUTES.check(len(table.columns) - 1 - len(targets))
    table = _without_repeated_headers(table, source, notes)
    if nodes is None:
        table, nodes = _without_node_rows(table, source)
    roles, spare = {reading.weight, reading.time, reading.layer}, filler(table)
    columns = {name: each for name, each in table.columns.items() if name != spare or name in roles}
    sources, *ends = (_ids(table.columns[name]) for name in (source, *targets))
    for name in (source, *targets):
        columns.pop(name, None)

    lone = sources if reading.split or reading.shape == "neighbours" or len(ends) > 1 else None
    if reading.shape == "edges" and len(ends) == 1:
        rows = _Rows(sources, ends[0], columns, table.lines)
    else:
        is_keyed = table.headings is not None and len(sources.unique()) == len(sources)
        if is_keyed and nodes is None and not reading.split:
            # The rest of a row is about its source, as in a survey.
            about = [name for name in columns if name not in roles]
            nodes = Nodes(sources, {name: table.typed(columns.pop(name)) for name in about})
        headings = None if table.is_unnamed else list(targets)
        rows = _one_row_a_target(_Rows(sources, sources, columns, table.lines), ends, headings)
    if reading.split:
        mark = list_mark(reading.split)
        rows, lone = _split(rows, mark), listed_nodes(sources, mark)[1]
    elif lone is None:
        rows = _Rows(*matched_ends(rows.sources, rows.targets, notes), rows.columns, rows.lines)
    rows, reading, weight = _with_weights(rows, table, reading)

    one_way, says_directed = _direction(rows.columns, table.signature.directed, len(rows.lines))
    columns = {name: each if name == weight else table.typed(each) for name, each in rows.columns.items()}
    ids, described = nodes or (None, None)
    draft = link_by_name(rows.sources, rows.targets, one_way, columns, rows.lines, ids, described, lone)
    draft.says_directed, draft.mirrors_edges = says_directed, table.signature.mirrors_edges
    draft.weight, draft.reading = weight, reading
    draft.notes[:0] = notes
    settle_lookalikes(draft)
    if reading.two_mode:
        draft.part_modes(ROW_AND_COLUMN if table.is_unnamed or len(targets) != 1 else (source, targets[0]))
    return draft


def list_mark(split: str) -> str:
    return "\n" if split == LINE_BREAK else split


def listed_nodes(column: pa.Array, mark: str) -> tuple[Int64s, pa.Array]:
    """The row and the name of each node that some cells list, perhaps in the brackets of Python or R."""
    bare = pc.replace_substring_regex(column, r"(?s)^(?:\[(.*)\]|\{(.*)\}|c\((.*)\))$", r"\1\2\3")
    lists = pc.split_pattern(bare, mark)
    parts = pc.utf8_trim_whitespace(lists.flatten())
    names = trimmed(pc.replace_substring_regex(parts, """^(?:'(.*)'|"(.*)")$""", r"\1\2"))
    return np.asarray(pc.list_parent_indices(lists), np.int64)[present(names)], names.drop_null()


def _ids(column: pa.Array) -> pa.Array:
    return column if column.type == TEXT else trimmed(as_text(column))


def _without_repeated_headers(table: Table, first: str, notes: list[str]) -> Table:
    """Files that were run together each bring their header."""
    again = np.full(len(table.lines), not table.is_unnamed and not table.grid.is_typed)
    for name in [first, *table.columns]:
        if again.any() and table.headings and table.headings[name]:
            again &= flags(pc.equal(table.columns[name], table.headings[name]))
    if not again.any():
        return table
    notes.append(f"Skipped {counted(int(again.sum()), 'repeat')} of the header.")
    return table.filtered(~again)


def _without_node_rows(table: Table, source: str) -> tuple[Table, Nodes | None]:
    """Some exports list the nodes in the same table, in rows without ends."""
    if (key := table.signature.find(table.signature.node_id, table.names)) is None:
        return table, None
    are_nodes = present(table.columns[key]) & ~present(table.columns[source])
    if are_nodes.all() or not are_nodes.any():
        return table, None
    nodes, edges = table.filtered(are_nodes), table.filtered(~are_nodes)
    described = {name: each for name, each in nodes.attributes(key).items() if each.null_count < len(each)}
    columns = {
        name: each
        for name, each in edges.columns.items()
        if each.null_count < len(each) or name not in described
    }
    return replace(edges, columns=columns), Nodes(_ids(nodes.columns[key]), described)


def _one_row_a_target(rows: _Rows, columns: list[pa.Array], headings: list[str] | None) -> _Rows:
    """R's NA fills the places that were left empty, unless a node is called that."""
    targets = pa.concat_arrays([texts([]), *columns])
    is_filler = flags(pc.is_in(pc.utf8_lower(targets), texts(MISSING))) & ~flags(
        pc.is_in(targets, rows.sources)
    )
    places = np.flatnonzero(present(targets) & ~is_filler)
    column_numbers, row_numbers = np.divmod(places, max(len(rows.lines), 1))
    rows = rows.take(row_numbers)
    if headings is not None:
        rows.columns[unused(_TARGET_COLUMN, rows.columns)] = texts(headings).take(column_numbers)
    return replace(rows, targets=without_float_ids(rows.sources, targets.take(places))[1])


def _split(rows: _Rows, mark: str) -> _Rows:
    """An edge from each source that a row lists to each of its targets."""
    marks = (
        np.asarray(pc.count_substring(each, mark).fill_null(0), float)
        for each in (rows.sources, rows.targets)
    )
    limits.EDGES.check(int((next(marks) + 1) @ (next(marks) + 1)))
    origins, targets = listed_nodes(rows.targets, mark)
    rows = replace(rows.take(origins), targets=targets)
    origins, sources = listed_nodes(rows.sources, mark)
    return replace(rows.take(origins), sources=sources)


def _with_weights(rows: _Rows, table: Table, reading: Reading) -> tuple[_Rows, Reading, str]:
    """Also the name that the column of weights then has."""
    if has_attributes_in_braces(table) and table.names[2] in rows.columns:
        columns = _unpacked(rows.columns.pop(table.names[2]), rows.lines)
        weight = default_weight(columns) if reading.weight == table.names[2] else reading.weight or NO_WEIGHT
        reading = msgspec.structs.replace(reading, weight=weight or None)
        return replace(rows, columns=rows.columns | columns), reading, weight
    if (name := reading.weight) is None:
        return rows, reading, NO_WEIGHT
    if are_timed(rows.columns[name]):
        origins, times, weights = timed_values(rows.columns[name])
        rows, time = rows.take(origins), unused("time", rows.columns)
        rows.columns.update({name: weights, time: times})
        reading = msgspec.structs.replace(reading, time=time)
    column = rows.columns.pop(name)
    if column.type == TEXT and pc.is_in(pc.ascii_lower(column[:100]), texts(TRUE[1:] + FALSE[1:])).true_count:
        for number, *words in (TRUE, FALSE):
            column = pc.if_else(pc.is_in(pc.ascii_lower(column), texts(words)), number, column)
    name = "weight" if table.is_unnamed else name
    rows.columns[name] = column
    return rows, reading, name


def _direction(columns: Columns, directed: bool | None, count: int) -> tuple[Bools, bool]:
    """Which rows are arcs, and whether the file says so. A column that tells, as Gephi's does, is used up."""
    for name in filter(None, (named(columns, each) for each in ("type", "direction"))):
        if columns[name].type == TEXT and columns[name].null_count < count:
            kinds = pc.ascii_lower(columns[name])
            arcs = flags(pc.equal(kinds, "directed"))
            edges = flags(pc.is_in(kinds, texts(["undirected", "mutual"])))
            if (arcs | edges | ~present(kinds)).all():
                del columns[name]
                return ~edges if arcs.any() else np.zeros(count, bool), bool(arcs.any())
    return np.full(count, directed is not False), bool(directed)


def _unpacked(column: pa.Array, lines: Int64s) -> Columns:
    """networkx's edge lists end in `{'weight': 4}`."""
    encoded = column.fill_null("{}").dictionary_encode()
    records = []
    for index, text in enumerate(encoded.dictionary.to_pylist()):
        try:
            records.append(python_dict(text))
        except ValueError as error:
            line = int(lines[pc.index(encoded.indices, index).as_py()])
            raise FileProblem(f"The attributes {shown(text)} cannot be read. Correct them.", line) from error
    keys = dict.fromkeys(key for record in records for key in record)
    limits.ATTRIBUTES.check(len(keys))
    return {
        str(key): texts([str(each[key]) if key in each else None for each in records]).take(encoded.indices)
        for key in keys
    }
