"""Data frames as grids. Their libraries are known by what they offer, and are never imported."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from guiapp.formats import limits
from guiapp.formats.matrix import ROUNDING
from guiapp.formats.tables.grid import Grid, typed_column
from guiapp.graph.columns import column_of


class Frame(NamedTuple):
    grid: Grid
    matrix_labels: Mapping[str, Hashable] | None = None
    """Of a frame that is plainly a matrix: its row and column labels, by their text."""


def is_pandas_frame(source: object) -> bool:
    return hasattr(source, "iloc") and hasattr(source, "columns")


def is_table(source: object) -> bool:
    """pandas, polars, Arrow and the like, or a NumPy array of records or of names."""
    if isinstance(source, np.ndarray):
        return source.dtype.names is not None or (source.ndim == 2 and source.dtype.kind in "OSTU")
    # A single column offers a stream too, and has one type.
    return is_pandas_frame(source) or (
        hasattr(source, "__arrow_c_stream__") and getattr(source, "ndim", 2) == 2 and not _is_column(source)
    )


def frame_of(table: Any, *, as_matrix: bool = False) -> Frame:
    if is_pandas_frame(table) and (as_matrix or _is_matrix(table)):
        rows, columns = ([str(label) for label in labels] for labels in (table.index, table.columns))
        grid = _grid(["", *columns], [pa.array(rows, pa.string()), *_pandas_columns(table)])
        return Frame(grid, dict(zip([*columns, *rows], [*table.columns, *table.index], strict=True)))
    grid = grid_of(table)
    return Frame(grid, {} if _is_symmetric(grid) else None)


def grid_of(table: Any) -> Grid:
    """A pandas index goes first, as in a file, unless it merely numbers the rows."""
    if is_pandas_frame(table):
        levels = [] if has_row_numbers(table) else range(table.index.nlevels)
        indices = [table.index.get_level_values(level) for level in levels]
        headings = [*("" if each.name is None else each.name for each in indices), *table.columns]
        return _grid(headings, [*map(_pandas_column, indices), *_pandas_columns(table)])
    if isinstance(table, np.ndarray):
        headings = list(table.dtype.names or range(table.shape[1]))
        cells = map(table.__getitem__, table.dtype.names) if table.dtype.names else table.T
        return _grid(headings, [column_of(each.tolist()) for each in cells])
    arrow = pa.table(table)
    return _grid(arrow.column_names, arrow.columns)


def has_row_numbers(table: Any) -> bool:
    """Whether a pandas index has no name and holds whole numbers, as it does by default and after a query."""
    return is_pandas_frame(table) and table.index.name is None and table.index.dtype.kind in "iu"


def numbers_among_text(table: Any, headings: Sequence[str | None]) -> dict[str, Hashable]:
    """The integers in those of these pandas columns that mix them with text, by their own text."""
    items = table.items() if is_pandas_frame(table) else ()
    mixed = (column for name, column in items if str(name) in headings and column.dtype == object)
    return {str(each): each for column in mixed for each in column if isinstance(each, int)}


def _is_column(source: object) -> bool:
    return hasattr(source, "dtype") or isinstance(source, pa.ChunkedArray)


def _is_matrix(frame: Any) -> bool:
    """Numbers under the same labels both ways, as from `corr`, or under named axes, as from `crosstab`."""
    is_square = len(frame) == len(frame.columns) > 0 and set(frame.index) == set(frame.columns)
    is_crossed = None not in (frame.index.name, frame.columns.name)
    return (is_square or is_crossed) and all(each.kind in "biuf" for each in frame.dtypes)


def _is_symmetric(grid: Grid) -> bool:
    """As the correlations of polars are, which have no labels for their rows."""
    if not 2 < len(grid) == len(grid.columns) or not all(pa.types.is_floating(c.type) for c in grid.columns):
        return False
    cells = np.array([column.to_numpy(zero_copy_only=False) for column in grid.columns])
    return np.allclose(cells, cells.T, ROUNDING, 0, equal_nan=True)


def _pandas_columns(frame: Any) -> list[pa.Array]:
    return [_pandas_column(column) for _, column in frame.items()]


def _pandas_column(column: Any) -> pa.Array:
    try:
        return pa.array(column, from_pandas=True)
    except pa.ArrowException, OverflowError, TypeError:
        return column_of(column.to_numpy(dtype=object, na_value=None).tolist())


def _grid(headings: Sequence[object], columns: Sequence[pa.Array | pa.ChunkedArray]) -> Grid:
    count = len(columns[0]) if columns else 0
    limits.EDGES.check(count)
    limits.COLUMNS.check(len(columns))
    whole = (each.combine_chunks() if isinstance(each, pa.ChunkedArray) else each for each in columns)
    return Grid(list(map(typed_column, whole)), np.arange(1, count + 1), header=list(map(str, headings)))
