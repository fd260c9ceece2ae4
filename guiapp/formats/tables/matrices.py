"""A table that is an adjacency matrix."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats.draft import Draft
from guiapp.formats.errors import FileProblem, listed, shown
from guiapp.formats.matrix import filled_cells, matrix_draft
from guiapp.formats.spellings import as_r_spells, loosely, spelt_as
from guiapp.formats.tables.headings import id_columns, is_word
from guiapp.formats.tables.table import Table
from guiapp.formats.values import TEXT, as_text, matches, numbers_of, numerals, present, texts
from guiapp.runtime.arrays import Float64s, Int64s
from guiapp.runtime.text import counted
from guiapp.runtime.work import Job, Progress

_TOTAL = re.compile("(?i)(grand )?(totals?|sum)|all")
_CELLS_AT_A_TIME = 200_000
_ZEROS = {"", "0", "0.0", "-", "–", ".", "NA"}
_UNKNOWN = ["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "None"]
_BINARY = _ZEROS | {"1", "1.0"}


def matrix_verdict(table: Table) -> bool | None:
    """True if the table is plainly a matrix, False if it may be one, and None if it is not."""
    width, height = len(table.columns), len(table.lines)
    cells = [cell for row in table.rows for cell in row[1:100]]
    # A stray word must be reported as a bad cell, not turn the matrix into a list of edges.
    words = set(filter(is_word, set(cells) - _ZEROS))
    if width < 3 or not cells or 8 * sum(map(words.__contains__, cells)) > len(cells):
        return None
    labels = table.sample(table.names[0])
    is_binary, are_unique, are_words = (
        set(cells) <= _BINARY,
        len(set(labels)) == len(labels),
        any(map(is_word, labels)),
    )
    if table.headings is not None:
        (corner, *headings), named_ends = table.headings.values(), table.named_ends
        may_match = are_unique and len(labels) <= 1.25 * len(headings)
        shared = pc.is_in(loosely(texts(labels)), loosely(texts(headings))).true_count if may_match else 0
        if are_unique and (shared == len(labels) or (are_words and shared >= max(0.8 * len(labels), 5))):
            return True
        if named_ends is not None and not (
            is_binary and (are_words or not corner) and table.names[0] not in named_ends
        ):
            return None
        if table.is_unnamed and table.row_numbers and width <= 5 and height > width and not is_binary:
            return None  # pandas' index beside columns that it has numbered
        if corner and not are_words:
            return is_binary or width > 4 or _is_symmetric(table) if width == height else None
        if not are_unique or (corner and not is_binary and (width < 4 or id_columns([corner]))):
            return None
        return is_binary or (not corner and width > 4)
    if are_words:
        return True if are_unique and width == height + 1 and (width > 4 or is_binary) else None
    if width == height:
        has_no_loops = all(row[index] in _ZEROS for index, row in enumerate(table.rows))
        is_clear = width > 5 or has_no_loops or is_binary or _is_symmetric(table)
        return is_clear if is_clear or width == 5 else None
    if all(map(all, table.rows)) and (width > 8 or (is_binary and set(labels) <= _BINARY)):
        return not table.grid.whole
    return None


def _is_symmetric(table: Table) -> bool:
    return table.rows == [list(column) for column in zip(*table.rows, strict=True)]


def table_matrix(table: Table, decimal: str, two_mode: bool) -> Job[Draft]:
    table, notes = _without_totals(table, decimal)
    names, height = table.names, len(table.lines)
    row_names = column_names = None
    if _has_row_names(table):
        row_names = _unique(as_text(table.columns[names.pop(0)]), "row", table.lines)
    if table.headings is not None:
        headings = texts([table.headings[name] or None for name in names])
        headings = headings if row_names is None else spelt_as(headings, row_names)
        column_names = _unique(headings, "column", np.full(len(names), table.lines[0] - 1))
    found, unknown, step = [], 0, max(1, _CELLS_AT_A_TIME // max(height, 1))
    for first in range(0, len(names), step):
        yield Progress("Reading the matrix", first / len(names))
        cells = _stacked([table.columns[name] for name in names[first : first + step]])
        filled, values = filled_cells(cells, np.tile(table.lines, len(cells) // height), decimal)
        found.append((filled + first * height, values))
        unknown += pc.is_in(cells, texts(_UNKNOWN)).true_count if cells.type == TEXT else 0
    places, weights = (np.concatenate(parts) for parts in zip(*found, strict=True))
    columns, rows = np.divmod(places, height)
    if unknown:
        notes.append(f"Took {counted(unknown, 'missing cell')} as no edge.")

    if row_names is None or column_names is None or two_mode:
        if height == len(names) and not two_mode:
            given = row_names if column_names is None else column_names
            row_names, column_names = numerals(1, height) if given is None else given, None
        else:
            row_names = numerals(1, height) if row_names is None else row_names
            column_names = numerals(1, len(names)) if column_names is None else column_names
    elif (keys := loosely(row_names)) == loosely(column_names) and (
        len(keys.unique()) == height or as_r_spells(row_names) == as_r_spells(column_names)
    ):
        column_names = None
    elif misspelt := _misspelt(row_names, column_names):
        notes.append(f"Took the columns {listed(misspelt)} to be the rows in the same places.")
        column_names = None
    else:
        written, column_names = column_names, _spelt_as_rows(column_names, row_names)
        if len(respelt := written.filter(pc.not_equal(written, column_names))):
            notes.append(f"Took the columns {listed(respelt)} to be the rows that are spelt nearly alike.")
        shared = pc.is_in(column_names, row_names).true_count
        are_numbers = matches(row_names, r"^\d+$").all()
        if shared == height == len(names) or (shared and not are_numbers):
            if not shared == height == len(names):
                notes.append("Rows and columns share only some names; each name is one node.")
            row_names = pa.concat_arrays([row_names, column_names]).unique()
            columns, column_names = np.asarray(pc.index_in(column_names, row_names))[columns], None
        elif height == len(names) and _is_adjacency(rows, columns, weights):
            notes.append(
                "The matrix is symmetric, so its columns were taken to be its rows under other names."
            )
            column_names = None
    draft = matrix_draft(row_names, column_names, rows, columns, pa.array(weights), table.lines[rows])
    draft.notes += notes
    return draft


def _stacked(columns: list[pa.Array]) -> pa.Array:
    if len({column.type for column in columns}) > 1:
        columns = list(map(as_text, columns))
    return pa.concat_arrays(columns)


def _without_totals(table: Table, decimal: str) -> tuple[Table, list[str]]:
    """A last row or column is dropped if it is called a total and really is the sum of the others."""
    columns, lines = dict(table.columns), table.lines
    notes: list[str] = []
    first, *others = table.names
    has_row, has_column = (_TOTAL.fullmatch(str(name)) for name in (columns[first][-1], others[-1]))
    if not (has_row or has_column) or min(len(lines), len(others)) < 2:
        return table, notes
    cells = np.nan_to_num(
        np.column_stack([numbers_of(columns[name], decimal)[0] for name in others]), posinf=0, neginf=0
    )
    if has_column and np.allclose(cells[:, :-1].sum(axis=1), cells[:, -1]):
        del columns[others[-1]]
        notes.append("Skipped the column of totals.")
    if has_row and np.allclose(cells[:-1].sum(axis=0), cells[-1]):
        columns, lines = {name: column[:-1] for name, column in columns.items()}, lines[:-1]
        notes.append("Skipped the row of totals.")
    return replace(table, columns=columns, lines=lines), notes


def _has_row_names(table: Table) -> bool:
    first = table.names[0]
    if any(map(is_word, table.sample(first))):
        return True
    return table.headings is not None and (
        not table.headings[first] or len(table.columns) != len(table.lines)
    )


def _spelt_as_rows(columns: pa.Array, rows: pa.Array) -> pa.Array:
    """The columns under their rows' names, if the two sides are plainly of one kind."""
    ours, theirs = loosely(columns), loosely(rows)
    found = rows.take(pc.index_in(ours, theirs))
    are_all_rows = len(columns) == len(rows) and not found.null_count
    are_distinct = all(len(names.unique()) == len(names) for names in (ours, theirs))
    if are_distinct and (are_all_rows or pc.is_in(columns, rows).true_count):
        return pc.coalesce(found, columns)
    return columns


def _misspelt(rows: pa.Array, columns: pa.Array) -> pa.Array:
    """The few columns of a square matrix that lack their row's name, and have no other row's."""
    if len(rows) != len(columns):
        return texts([])
    others = columns.filter(pc.not_equal(rows, columns))
    return others if 6 * len(others) <= len(rows) and not pc.is_in(others, rows).true_count else texts([])


def _unique(names: pa.Array, kind: str, lines: Int64s) -> pa.Array:
    if names.null_count:
        raise FileProblem(
            f"A {kind} of the matrix has no name. Give it one.", int(lines[present(names).argmin()])
        )
    repeated = np.asarray(pc.index_in(names, names)) != np.arange(len(names))
    if repeated.any():
        first = int(repeated.argmax())
        raise FileProblem(
            f"Two {kind}s of the matrix are called {shown(names[first])}. Rename one.", int(lines[first])
        )
    return names


def _is_adjacency(rows: Int64s, columns: Int64s, weights: Float64s) -> bool:
    """Symmetric, with an empty diagonal. The cells come column by column."""
    by_row = np.lexsort((columns, rows))
    mirrored = (rows[by_row] == columns) & (columns[by_row] == rows) & (weights[by_row] == weights)
    return bool((mirrored & (rows != columns)).all())
