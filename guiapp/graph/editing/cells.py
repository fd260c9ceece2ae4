"""Setting cells of an attribute, which takes another type if its own cannot hold them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.graph.columns import column_of, is_numeric
from guiapp.graph.edits import Value
from guiapp.graph.remapping import ABSENT
from guiapp.runtime.arrays import Integers
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import one_line

_TEXT = pa.large_string()


def taken(column: pa.Array, rows: Integers) -> pa.Array:
    """Without a value where the row is `ABSENT`."""
    return column.take(pa.array(rows, mask=rows == ABSENT))


def with_cells(column: pa.Array, rows: Integers, cells: pa.Array) -> pa.Array:
    """The cells have the column's type."""
    if len(rows) == 0:
        return column
    sources = np.arange(len(column))
    sources[rows] = len(column) + np.arange(len(rows))
    return pa.concat_arrays([column, cells]).take(sources)


def with_values(
    columns: Mapping[str, pa.Array],
    count: int,
    name: str,
    rows: Integers,
    values: Sequence[Value],
    notes: list[str],
) -> dict[str, pa.Array]:
    if not name.strip():
        raise CoterieError("An attribute needs a name.")
    cells = column_of([None if value == "" else value for value in values])
    if name not in columns or pa.types.is_null(columns[name].type):
        kind = cells.type if is_numeric(cells) or pa.types.is_boolean(cells.type) else _TEXT
        return {**columns, name: with_cells(pa.nulls(count, kind), rows, cells.cast(kind))}
    column = columns[name]
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    kinds = [column.type, *([pa.int64(), pa.float64()] if is_numeric(column) else [])]
    for kind in kinds:
        # Any number would pass for a truth value, and a truth value for a number.
        if pa.types.is_boolean(kind) != pa.types.is_boolean(cells.type) and not _is_text_or_blank(cells):
            continue
        if (fitted := _cast(cells, kind)) is not None and (widened := _cast(column, kind)) is not None:
            return {**columns, name: with_cells(widened, rows, fitted)}
    if column.type not in (pa.string(), _TEXT):
        notes.append(f"The attribute '{one_line(name, 40)}' became text, to hold what was entered.")
    return {**columns, name: with_cells(as_words(column), rows, cells.cast(_TEXT))}


def with_kind(columns: Mapping[str, pa.Array], count: int, name: str, kind: str) -> dict[str, pa.Array]:
    if kind == "removed":
        if name not in columns:
            raise CoterieError(f"There is no attribute '{one_line(name, 40)}'.")
        return {each: column for each, column in columns.items() if each != name}
    if not name.strip():
        raise CoterieError("An attribute needs a name.")
    column = columns.get(name, pa.nulls(count))
    if kind == "text":
        return {**columns, name: as_words(column)}
    if is_numeric(column):
        return dict(columns)
    texts = pc.utf8_trim_whitespace(as_words(column))
    texts = pc.if_else(pc.equal(texts, ""), None, texts)
    for number in (pa.int64(), pa.float64()):
        if (numbers := _cast(texts, number)) is not None:
            return {**columns, name: numbers}
    word = next(each for each in texts.unique() if _cast(pa.array([each]), pa.float64()) is None)
    raise CoterieError(
        f"The attribute '{one_line(name, 40)}' holds '{one_line(word.as_py(), 40)}', which is not a number."
    )


def as_words(column: pa.Array) -> pa.Array:
    if (texts := _cast(column, _TEXT)) is not None:
        return texts
    return pa.array([None if value is None else str(value) for value in column.to_pylist()], _TEXT)


def _is_text_or_blank(cells: pa.Array) -> bool:
    return bool(pa.types.is_string(cells.type) or cells.null_count == len(cells))


def _cast(column: pa.Array, kind: pa.DataType) -> pa.Array | None:
    try:
        return column.cast(kind)
    except pa.ArrowException:
        return None
