"""A grid with its titles set aside and its columns named."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import dropwhile

import pyarrow as pa

from guiapp.formats.draft import Columns
from guiapp.formats.errors import AmbiguousTable, FileProblem, listed, shown
from guiapp.formats.options import WHITE_SPACE
from guiapp.formats.tables.grid import SAMPLE_ROWS, Grid
from guiapp.formats.tables.headings import end_columns, id_columns, is_heading, is_number, is_word
from guiapp.formats.values import named, present, typed
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.text import counted

_MOST_TITLE_ROWS = 20
_FOOTER = re.compile(r"(?i)(grand )?(totals?|sum):?$|(source|notes?): |```|\(\d+ rows\)$")
_RULE = re.compile(r"[+:]*-{3,}[-+:]*")
"""What Markdown and database shells draw under a header."""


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
        if footers := _count_footers(grid):
            notes.append(f"Skipped {counted(footers, 'row')} of totals or notes below the table.")
            grid = replace(
                grid, columns=[each[:-footers] for each in grid.columns], lines=grid.lines[:-footers]
            )
        rows = grid.first_rows(SAMPLE_ROWS if len(grid.columns) < 1000 else 30)
        if headings is None:
            start = _count_titles(rows, grid.separator) if may_have_titles else 0
            if may_have_titles and not header and _gives_sizes(rows, len(grid)):
                notes.append(
                    f"Skipped the first row, {shown(' '.join(rows[0]).strip())}, which counts the edges."
                )
                start, header = 1, False
            elif start:
                title = " ".join(filter(None, rows[0]))
                notes.append(f"Skipped {counted(start, 'row')} above the table: {shown(title)}.")
            if rows and (_is_header(rows[start], rows[start + 1 :]) if header is None else header):
                headings = _over_row_names(rows[start], rows[start + 1 :])
                start += 1
                if start < len(rows) and _RULE.fullmatch("".join(rows[start])):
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


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _count_titles(rows: list[list[str]], separator: str | None) -> int:
    for index, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        if _names_the_ends(row, rows[index + 1 :], index == 0):
            width = max(map(_filled, rows[index + 1 :]), default=_filled(row))
            if separator != WHITE_SPACE or _filled(row) <= width:
                return index
    if len(rows) < 2:
        return 0
    if _groups_columns(rows[0], rows[1]):
        return 1
    usual = Counter(map(_filled, rows[len(rows) // 3 :])).most_common(1)[0][0]
    numeric = all(is_number(cell) for row in rows[len(rows) // 3 + 1 :] for cell in row[:2])
    for index, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        filled = _filled(row)
        is_prose = separator == WHITE_SPACE and numeric and filled != usual and is_word(row[0])
        heads_matrix = filled == usual - 1 > 1 and set(row) >= {each[0] for each in rows[index + 1 :]}
        if heads_matrix or not (filled == 1 < usual or is_prose):
            return index
    return 0


def _groups_columns(row: list[str], below: list[str]) -> bool:
    """Whether a row only groups the headings below it, as in NodeXL's vertices and in pivot tables."""
    if any(map(is_number, row)) or _filled(row) >= _filled(below):
        return False
    return "Row Labels" in below or (bool(id_columns(below)) and not any(map(is_number, below)))


def _gives_sizes(rows: list[list[str]], height: int) -> bool:
    """Whether the first row is `nodes edges`, and cannot be an edge: it is shorter, or its end is no node."""
    sizes = [cell for row in rows[:1] for cell in row if cell]
    if height < 4 or len(sizes) < 2 or sizes[-1] != str(height - 1) or len(set(sizes[:-1])) > 1:
        return False
    cells = [sizes[0], *(cell for row in rows[1:] for cell in row[:2])]
    if not all(re.fullmatch("[0-9]{1,12}", cell) for cell in cells):
        return False
    nodes, *ends = map(int, cells)
    return max(ends) <= nodes and (nodes < height - 2 or all(_filled(row) != len(sizes) for row in rows[1:]))


def _reappears(row: list[str], indices: tuple[int, int], body: list[list[str]]) -> bool:
    """Whether two cells are like the names below them, or are among those names."""
    below = {each[index] for each in body if each != row for index in indices}
    patterns = {re.sub(r"\d+", "0", name) for name in below}
    return any(re.sub(r"\d+", "0", row[index]) in patterns for index in indices)


def _names_the_ends(row: list[str], body: list[list[str]], is_first: bool) -> bool:
    ends = end_columns(row)
    if ends is None:
        return False
    if [row[index].lower() for index in ends] in (["source", "target"], ["from", "to"]):
        # Nodes may have these names too, but hardly in the first row.
        return (is_first and not any(map(is_number, row[:3]))) or not _reappears(row, ends, body)
    return not any(map(is_number, row)) and not _reappears(row, ends, body)


def _count_footers(grid: Grid) -> int:
    """Rows such as `Total,,27` below the table, which would otherwise each make a node."""
    last = replace(grid, columns=[column[-3:] for column in grid.columns[:20]]).first_rows(3)
    for count, row in enumerate(reversed(last)):
        cells = [*dropwhile(lambda cell: not cell, row), "", ""]
        if cells[1] or not _FOOTER.match(cells[0]):
            return count
    return 0


def _is_header(row: list[str], body: list[list[str]]) -> bool:
    if _names_the_ends(row, body, True):
        return True
    if not body:
        return False
    if _are_positions(row, body):
        return True
    used = [index for index in range(len(row)) if row[index] or any(each[index] for each in body)]
    labels = [each[used[0]] for each in body]
    above = [row[index] for index in used]
    if len(used) > 2 and not above[0] and all(above[1:]):
        return True
    if len(used) > 2 and _lists(above[1:], labels) and not all(is_word(each[used[1]]) for each in body):
        return True
    if len(used) > 3 and not above[-1] and _lists(above[:-1], labels):
        return True
    if len(used) < 2:
        return is_heading(above[0])
    first_two = (used[0], used[1])
    for index in used:
        cells = [each[index] for each in body]
        if is_word(row[index]) and any(map(is_number, cells)) and not any(map(is_word, cells)):
            if index not in first_two:
                below = {cell for each in body for cell in each}
                return is_heading(row[index]) or not all(row[at] in below for at in first_two)
            if all(is_word(row[at]) for at in first_two) and not _reappears(row, first_two, body):
                return True
    return (
        not any(map(is_number, above))
        and 2 * sum(map(is_heading, above)) >= len(above)
        and not _reappears(row, first_two, body)
    )


def _are_positions(row: list[str], body: list[list[str]]) -> bool:
    """pandas calls unnamed columns 0, 1, 2. That is no edge above names that are words, or above a matrix."""
    if len(row) < 2 or row != [str(number) for number in range(len(row))]:
        return False
    is_matrix = all(map(all, body)) and (len(row) == len(body) > 3 or len(row) > 8)
    return is_matrix or all(is_word(cell) for each in body for cell in each[:2])


def _lists(headings: list[str], labels: list[str]) -> bool:
    """Whether the headings are the row labels, as in a matrix of which this may be only the start."""
    if len(set(headings)) < len(headings) or len(set(labels)) < len(labels):
        return False
    if all(map(is_number, headings)) and len(headings) < 4:
        return False  # a short edge list can look like this
    return set(labels) <= set(headings) and (len(labels) == len(headings) or len(labels) > 10)


def _over_row_names(header: list[str], body: list[list[str]]) -> list[str]:
    """R writes no heading above its row names, so the header is one cell short."""
    if header[-1] or not header[0] or not body or not all(row[-1] for row in body):
        return header
    labels = [row[0] for row in body]
    is_counted = labels == [str(number) for number in range(1, len(labels) + 1)]
    return ["", *header[:-1]] if is_counted or set(labels) <= set(header) else header
