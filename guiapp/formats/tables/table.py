"""A grid with its titles set aside and its columns named."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from guiapp.formats.draft import Columns
from guiapp.formats.errors import AmbiguousTable, FileProblem, listed, shown
from guiapp.formats.tables import margins
from guiapp.formats.tables.grid import SAMPLE_ROWS, Grid
from guiapp.formats.tables.headings import end_columns, heads_row_numbers
from guiapp.formats.tables.signatures import Signature, recognise
from guiapp.formats.tables.timed_cells import latest_values
from guiapp.formats.values import as_text, named, present, typed
from guiapp.runtime.arrays import Bools, Int64s
from guiapp.runtime.text import counted

_SPREAD_ROWS = 4_000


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
    _distinct: dict[str, frozenset[str]] = field(default_factory=dict, init=False)

    @staticmethod
    def of(grid: Grid, header: bool | None, *, of_lists: bool = False) -> Table:
        """In a table `of_lists`, a row with one cell is a lone node, unless a header follows."""
        start, headings, notes = 0, grid.header, list(grid.notes)
        if footers := margins.count_footers(grid):
            notes.append(f"Skipped {counted(footers, 'row')} of totals or notes below the table.")
            grid = replace(
                grid, columns=[each[:-footers] for each in grid.columns], lines=grid.lines[:-footers]
            )
        rows = grid.first_rows(SAMPLE_ROWS if len(grid.columns) < 1000 else 30)
        if headings is None:
            start = margins.count_titles(rows, grid.separator)
            if (
                of_lists
                and start
                and (header is False or not margins.heads_lists(rows[start], rows[start + 1 :]))
            ):
                start = 0
            if not of_lists and not header and margins.gives_sizes(rows, len(grid)):
                notes.append(
                    f"Skipped the first row, {shown(' '.join(rows[0]).strip())}, which counts the edges."
                )
                start, header = 1, False
            elif start:
                title = " ".join(filter(None, rows[0]))
                notes.append(f"Skipped {counted(start, 'row')} above the table: {shown(title)}.")
            is_header = margins.heads_lists if of_lists else margins.is_header
            if rows and (is_header(rows[start], rows[start + 1 :]) if header is None else header):
                headings = margins.over_row_names(rows[start], rows[start + 1 :])
                start += 1
                if start < len(rows) and margins.RULE.fullmatch("".join(rows[start])):
                    start += 1
                elif not of_lists and (count := margins.count_subheadings(rows[start:])):
                    words = " ".join(filter(None, rows[start]))
                    notes.append(
                        f"Skipped {counted(count, 'row')} of words under the header: {shown(words)}."
                    )
                    start += count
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

    @cached_property
    def signature(self) -> Signature:
        return recognise(self.names, "\n".join(self.grid.comments))

    @cached_property
    def named_ends(self) -> tuple[str, str] | None:
        """The columns of the ends, if the header or the program that wrote the table says which they are."""
        if self.headings is None:
            is_known = self.signature.has_ends_first and len(self.names) > 1
            return (self.names[0], self.names[1]) if is_known else None
        found = end_columns(list(self.headings.values()))
        return found and (self.names[found[0]], self.names[found[1]])

    @property
    def is_unnamed(self) -> bool:
        """Whether the columns have no names, or only those that pandas and R make up."""
        return self.headings is None or all(
            re.fullmatch(r"[VX]?\d{1,2}|", each) for each in self.headings.values()
        )

    def distinct(self, name: str) -> frozenset[str]:
        """A column's values. Those of a long one are taken from rows that are spread evenly over it."""
        if name not in self._distinct:
            column = self.columns[name]
            spread = column.take(np.arange(0, len(column), 1 + len(column) // _SPREAD_ROWS))
            self._distinct[name] = frozenset(as_text(spread.drop_null().unique()).drop_null().to_pylist())
        return self._distinct[name]

    def option(self, name: str) -> str:
        """How a user would give a column: by its name, or by its number if it has none."""
        is_named = self.headings is not None and self.headings[name]
        return name if is_named else name.removeprefix("column ")

    def title(self, name: str) -> str:
        """A column as a message names it."""
        return shown(name) if self.option(name) == name else name

    def filtered(self, wanted: Bools) -> Table:
        columns = {name: each.filter(wanted) for name, each in self.columns.items()}
        return replace(self, columns=columns, lines=self.lines[wanted])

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
        return column if self.grid.is_typed else typed(latest_values(column), None, None)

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
