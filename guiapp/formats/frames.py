"""Data frames as grids. Their libraries are known by what they offer, and are never imported."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from guiapp.formats import limits
from guiapp.formats.matrix import ROUNDING
from guiapp.formats.tables.grid import Grid, typed_column
from guiapp.formats.tables.headings import end_columns, kind_of_node
from guiapp.graph.columns import column_of


class Frame(NamedTuple):
    grid: Grid
    matrix_labels: Mapping[str, Hashable] | None = None
    """Of a frame that is plainly a matrix: its row and column labels, by their text."""
    two_mode: bool | None = None
    """True if its axes are named after different kinds of thing, such as `user` and `item`."""


def is_pandas_frame(source: object) -> bool:
    return hasattr(source, "iloc") and hasattr(source, "columns")


def is_table(source: object) -> bool:
    """pandas, polars, Arrow and the like, or a NumPy array of records or of names."""
    if isinstance(source, np.ndarray):
        return source.dtype.names is not None or (source.ndim == 2 and source.dtype.kind in "OSTU")
    # A single column offers a stream too, and has one type.
    return (
        is_pandas_frame(source)
        or _is_by_pairs(source)
        or (
            hasattr(source, "__arrow_c_stream__")
            and getattr(source, "ndim", 2) == 2
            and not _is_column(source)
        )
    )


def frame_of(table: Any, *, as_matrix: bool = False) -> Frame:
    if _is_by_pairs(table):
        table = table.to_frame("weight")
    if is_pandas_frame(table) and (as_matrix or _is_matrix(table)):
        axes = [str(labels.name) for labels in table.axes]
        table = _with_all_nodes_both_ways(table) if end_columns(axes) else table
        rows, columns = ([str(label) for label in labels] for labels in (table.index, table.columns))
        grid = _grid(["", *columns], [pa.array(rows, pa.string()), *_pandas_columns(table)])
        labels = dict(zip([*columns, *rows], [*table.columns, *table.index], strict=True))
        kinds = set(map(kind_of_node, axes))
        return Frame(grid, labels, (len(kinds - {""}) == 2 and not end_columns(axes)) or None)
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


def ids_among_text(table: Any, headings: Sequence[str | None]) -> dict[str, Hashable]:
    """The integers and tuples in those of these pandas columns that became text, by that text."""
    kinds = table.dtypes.items() if is_pandas_frame(table) else ()
    places = [at for at, (name, kind) in enumerate(kinds) if str(name) in headings and kind == np.object_]
    return {str(each): each for at in places for each in table.iloc[:, at] if isinstance(each, int | tuple)}


def _is_by_pairs(source: Any) -> bool:
    """A pandas Series of numbers by pairs, as from `value_counts` or `groupby`."""
    is_series = hasattr(source, "iloc") and source.ndim == 1
    return is_series and source.index.nlevels == 2 and source.dtype.kind in "biuf"


def _with_all_nodes_both_ways(frame: Any) -> Any:
    """Sources by targets are one kind of node, though some are on one axis only. Totals stay last."""
    if not all(labels.is_unique for labels in frame.axes):
        return frame  # the reader says which name is repeated
    last = frame.index[-1:].intersection(frame.columns[-1:])
    nodes = frame.index.union(frame.columns, sort=False).difference(last, sort=False).append(last)
    return frame.astype(float).reindex(index=nodes, columns=nodes)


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
    if hasattr(column.array, "to_timestamp"):  # Arrow would give the periods' serial numbers
        return pa.array(column.array.to_timestamp(), from_pandas=True)
    with suppress(pa.ArrowException, OverflowError, TypeError):
        if not pa.types.is_nested((converted := pa.array(column, from_pandas=True)).type):
            return converted
    values = column.to_numpy(dtype=object, na_value=None).tolist()
    return column_of([str(each) if isinstance(each, tuple) else each for each in values])


def _grid(headings: Sequence[object], columns: Sequence[pa.Array | pa.ChunkedArray]) -> Grid:
    count = len(columns[0]) if columns else 0
    limits.EDGES.check(count)
    limits.COLUMNS.check(len(columns))
    whole = (each.combine_chunks() if isinstance(each, pa.ChunkedArray) else each for each in columns)
    return Grid(list(map(typed_column, whole)), np.arange(1, count + 1), header=list(map(str, headings)))
