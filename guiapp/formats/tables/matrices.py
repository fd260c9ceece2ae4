"""A table that is an adjacency matrix."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats.draft import Draft
from guiapp.formats.errors import FileProblem, shown
from guiapp.formats.matrix import filled_cells, matrix_draft
from guiapp.formats.tables.headings import is_word
from guiapp.formats.tables.plan import Plan
from guiapp.formats.tables.table import Table
from guiapp.formats.values import as_text, matches, numerals, present, texts
from guiapp.runtime.arrays import Float64s, Int64s
from guiapp.runtime.work import Job, Progress


def table_matrix(plan: Plan) -> Job[Draft]:
    table = plan.table
    names, height = table.names, len(table.lines)
    row_names = column_names = None
    if _has_row_names(table):
        row_names = _unique(as_text(table.columns[names.pop(0)]), "row", table.lines)
    if table.headings is not None:
        headings = texts([table.headings[name] or None for name in names])
        column_names = _unique(headings, "column", np.full(len(names), table.lines[0] - 1))
    found = []
    for index, name in enumerate(names):
        found.append(filled_cells(table.columns[name], table.lines, plan.decimal))
        if index % 50 == 0:
            yield Progress("Reading the matrix", index / len(names))
    rows, weights = (np.concatenate(parts) for parts in zip(*found, strict=True))
    columns = np.repeat(np.arange(len(names)), [len(filled) for filled, _ in found])

    notes = []
    if row_names is None or column_names is None:
        if height == len(names):
            given = row_names if column_names is None else column_names
            row_names, column_names = numerals(1, height) if given is None else given, None
        else:
            row_names = numerals(1, height) if row_names is None else row_names
            column_names = numerals(1, len(names)) if column_names is None else column_names
    else:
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


def _has_row_names(table: Table) -> bool:
    first = table.names[0]
    if any(map(is_word, table.sample(first))):
        return True
    return table.headings is not None and (
        not table.headings[first] or len(table.columns) != len(table.lines)
    )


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
