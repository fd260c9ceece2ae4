"""A grid with its titles set aside and its columns named."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

import pyarrow as pa

from guiapp.formats.draft import Columns
from guiapp.formats.errors import AmbiguousTable, FileProblem, listed, shown
from guiapp.formats.tables import margins
from guiapp.formats.tables.grid import SAMPLE_ROWS, Grid
from guiapp.formats.tables.headings import (
    heads_row_numbers,
)
from guiapp.formats.values import named, present, typed
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.text import counted


@dataclass(frozen=True, eq=False)
class Table:
    grid: Grid
    columns: Columns
    """A column without a name is called `column 3` and so on."""
    lines: Int64s
    headings: dict[str, str] | None
    """What the header says above each column, if there is a header."""
    rows: list[list[str]]
    """The first rows, as text."""
    notes: list[str] = field(default_factory=list)

    @staticmethod
    def of(grid: Grid, header: bool | None, *, may_have_titles: bool = True) -> Table:
        start, headings, notes = 0, grid.header, list(grid.notes)
        if footers := margins.count_footers(grid):
            notes.append(f"Skipped {counted(footers, 'row')} of totals or notes below the table.")
            grid = replace(
                grid, columns=[each[:-footers] for each in grid.columns], lines=grid.lines[:-footers]
            )
        rows = grid.first_rows(SAMPLE_ROWS if len(grid.columns) < 1000 else 30)
        if headings is None:
            start = margins.count_titles(rows, grid.separator) if may_have_titles else 0
            if may_have_titles and not header and margins.gives_sizes(rows, len(grid)):
                notes.append(
                    f"Skipped the first row, {shown(' '.join(rows[0]).strip())}, which counts the edges."
                )
                start, header = 1, False
            elif start:
                title = " ".join(filter(None, rows[0]))
                notes.append(f"Skipped {counted(start, 'row')} above the table: {shown(title)}.")
            if rows and (margins.is_header(rows[start], rows[start + 1 :]) if header is None else header):
                headings = margins.over_row_names(rows[start], rows[start + 1 :])
                start += 1
                if start < len(rows) and margins.RULE.fullmatch("".join(rows[start])):
                    start += 1
        elif header is False and not grid.is_typed:
            headings = None
        columns: Columns = {}
        above: dict[str, str] = {}
        kept = []
        for index, whole_column in enumerate(grid.columns):
            column = whole_column[start:]
            heading = headings[index] if headings and index < len(headings) else ""
            if heading or column.null_count < len(column):
                name = heading or f"column {index + 1}"
                while name in columns:
                    name = f"{name} ({index + 1})"
                columns[name], above[name] = column, heading
                kept.append(index)
        sample = [[row[index] for index in kept] for row in rows[start:]]
        return Table(grid, columns, grid.lines[start:], None if headings is None else above, sample, notes)

    @property
    def names(self) -> list[str]:
        return list(self.columns)

    def sample(self, name: str) -> list[str]:
        index = self.names.index(name)
        return [row[index] for row in self.rows]

    def find(self, wanted: str) -> str:
        """The column with this name, or with this number from 1."""
        if name := named(self.columns, wanted, f"column {wanted}"):
            return name
        if re.fullmatch("[0-9]{1,6}", wanted) and 1 <= int(wanted) <= len(self.columns):
            return self.names[int(wanted) - 1]
        raise AmbiguousTable(
            f"There is no column {shown(wanted)}. The columns are {listed(self.columns, 12)}."
        )

    def attributes(self, key: str, rows: pa.Array | None = None) -> Columns:
        """The columns beside that of the ids, in some rows or all, with numbers as numbers."""
        label = named(self.columns, "label")
        columns = {name: each if rows is None else each.take(rows) for name, each in self.columns.items()}
        return {
            name: each if name == label else self.typed(each) for name, each in columns.items() if name != key
        }

    @property
    def row_numbers(self) -> str | None:
        """The first column, if it only numbers the rows and there are two more."""
        if (
            self.headings is None
            or len(self.names) < 3
            or not heads_row_numbers(self.headings[self.names[0]])
        ):
            return None
        is_index = self.grid.is_typed and not self.headings[self.names[0]]
        return self.names[0] if is_index or self.counts_rows(self.names[0]) else None

    def counts_rows(self, name: str) -> bool:
        """Whether a column runs 0, 1, 2 or 1, 2, 3."""
        cells = self.sample(name)
        return any(cells == [str(first + at) for at in range(len(cells))] for first in (0, 1))

    def typed(self, column: pa.Array) -> pa.Array:
        return column if self.grid.is_typed else typed(column, None, None)

    def check_overflow(self) -> None:
        """Cells beyond the header come from a separator inside a name or number, which shifts the rest."""
        if self.headings is None or self.grid.separator is None:
            return
        name = self.names[-1]
        if not self.headings[name] and self.columns[name].null_count:
            raise FileProblem(
                "The row has more cells than the header. Put quotation marks around any name or number "
                "that contains the separator.",
                int(self.lines[present(self.columns[name]).argmax()]),
            )
