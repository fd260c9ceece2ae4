"""Cells in rows and columns, before anything is known of what they mean."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

import numpy as np
import pyarrow as pa

from guiapp.formats import limits
from guiapp.formats.values import TEXT, as_text, present, texts, trimmed
from guiapp.graph.columns import is_numeric
from guiapp.runtime.arrays import Bools, Int64s

SAMPLE_ROWS = 200
"""Guesses are made from so many rows, which is why a preview agrees with a full reading."""


@dataclass(frozen=True, eq=False)
class Grid:
    columns: list[pa.Array]
    """Trimmed text in which an empty cell is missing, unless the file has types of its own."""
    lines: Int64s
    separator: str | None = None
    comments: list[str] = field(default_factory=list)
    """Those above the first row."""
    header: list[str] | None = None
    """Column names that are not among the rows."""
    whole: bool = True
    """False if this is only the start of the file."""
    notes: list[str] = field(default_factory=list)

    @staticmethod
    def of_rows(rows: Sequence[Sequence[str]], lines: Sequence[int]) -> Grid:
        check_padding([len(row) for row in rows], lines)
        columns = [trimmed(texts(cells)) for cells in zip_longest(*rows)]
        return Grid(columns, np.array(lines, np.int64))

    @staticmethod
    def stacked(parts: list[Grid]) -> Grid:
        """Parts one under another, without their blank rows."""
        width = max((len(part.columns) for part in parts), default=0)
        limits.EMPTY_CELLS.check(sum(len(part) * (width - len(part.columns)) for part in parts))
        columns = [
            pa.concat_arrays(
                [each.columns[at] if at < len(each.columns) else pa.nulls(len(each), TEXT) for each in parts]
            )
            for at in range(width)
        ]
        grid = Grid(columns, np.concatenate([np.empty(0, np.int64), *(part.lines for part in parts)]))
        if any(column.null_count == 0 for column in columns):
            return grid
        filled = np.zeros(len(grid), bool)
        for column in columns:
            filled |= present(column)
        return grid.filtered(filled)

    @property
    def is_typed(self) -> bool:
        """Whether the file itself gives the names and types of its columns."""
        return self.header is not None and self.separator is None

    def __len__(self) -> int:
        return len(self.lines)

    def filtered(self, wanted: Bools) -> Grid:
        return replace(self, columns=[each.filter(wanted) for each in self.columns], lines=self.lines[wanted])

    def first_rows(self, count: int) -> list[list[str]]:
        columns = [as_text(column[:count]).fill_null("").to_pylist() for column in self.columns]
        return [list(row) for row in zip(*columns, strict=True)]


def typed_column(column: pa.Array) -> pa.Array:
    """Numbers and truth values as they are, and all else as trimmed text."""
    if pa.types.is_dictionary(column.type):
        return typed_column(column.dictionary).take(column.indices)
    if is_numeric(column) or pa.types.is_boolean(column.type):
        return column
    return trimmed(as_text(column))


def check_padding(counts: Sequence[int] | Int64s, lines: Sequence[int] | Int64s) -> None:
    """One very long row would make every other row as long."""
    if len(counts):
        longest = int(np.argmax(counts))
        limits.COLUMNS.check(int(counts[longest]), int(lines[longest]))
        limits.EMPTY_CELLS.check(
            len(counts) * int(counts[longest]) - int(np.sum(counts)), int(lines[longest])
        )
