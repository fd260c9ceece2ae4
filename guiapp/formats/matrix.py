"""Adjacency matrices, wherever they were written."""

import numpy as np
import pyarrow as pa

from guiapp.formats import limits
from guiapp.formats.draft import Draft, mode_column, two_mode
from guiapp.formats.errors import FileProblem, shown
from guiapp.formats.values import numbers_of
from guiapp.runtime.arrays import Float64s, Int64s, Integers


def filled_cells(cells: pa.Array, lines: Integers, decimal: str = ".") -> tuple[Int64s, Float64s]:
    """The indices and values of the cells that are edges. Zero and an empty cell are not."""
    numbers, bad = numbers_of(cells, decimal)
    if bad.any():
        bad &= ~np.isin(cells.to_numpy(zero_copy_only=False), ["-", "–", "."])
    if bad.any():
        first = int(bad.argmax())
        raise FileProblem(f"The cell {shown(cells[first])} is not a number. Correct it.", int(lines[first]))
    filled = np.flatnonzero((numbers != 0) & ~np.isnan(numbers))
    return filled, numbers[filled]


def matrix_draft(
    names: pa.Array,
    column_names: pa.Array | None,
    rows: Integers,
    columns: Integers,
    weights: pa.Array | None,
    lines: Integers,
) -> Draft:
    """Edges from rows to columns. With `column_names`, the columns are nodes of a second kind."""
    limits.EDGES.check(len(rows))
    ends = np.column_stack([rows, columns]).astype(np.int32)
    draft = Draft(names, ends, np.full(len(ends), column_names is None), column_names is None, lines=lines)
    if weights is not None:
        draft.edge_columns["weight"] = weights
    if column_names is not None:
        ends[:, 1] += len(names)
        draft.names = pa.concat_arrays(list(two_mode(names, column_names)))
        draft.node_columns = mode_column(len(names), len(draft.names))
        draft.notes.append(f"Read as two-mode: {len(names):,} rows by {len(column_names):,} columns.")
    return draft
