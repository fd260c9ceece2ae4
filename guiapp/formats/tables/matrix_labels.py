"""A matrix with several rows of headings or columns of labels, such as groups beside the names."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product

import numpy as np
import pyarrow as pa

from guiapp.formats.errors import shown
from guiapp.formats.tables.grid import SAMPLE_ROWS, Grid
from guiapp.formats.tables.headings import is_number, is_word
from guiapp.formats.tables.margins import count_footers
from guiapp.formats.values import as_text, texts
from guiapp.runtime.text import counted

_MOST_ROWS, _MOST_COLUMNS = 4, 3


def with_one_header(grid: Grid) -> Grid:
    """The headings that come again down the side name the nodes. The other labels are left out."""
    if grid.header is not None or len(grid.columns) < 4 or len(grid) > len(grid.columns) + 2 * _MOST_ROWS:
        return grid
    footers = count_footers(grid)
    height, width = len(grid) - footers, len(grid.columns) - (grid.columns[-1].null_count == len(grid))
    inner = replace(grid, columns=[each[:height] for each in grid.columns[:width]], lines=grid.lines[:height])
    if footers:
        inner = replace(inner, notes=[*grid.notes, f"Skipped {counted(footers, 'row')} below the matrix."])
    folded = _with_matching_labels(inner)
    return grid if folded is inner else folded


def _with_matching_labels(grid: Grid) -> Grid:
    height, width = len(grid), len(grid.columns)
    side = replace(grid, columns=grid.columns[:_MOST_COLUMNS]).first_rows(SAMPLE_ROWS)
    rows = replace(grid, columns=grid.columns[: SAMPLE_ROWS + _MOST_COLUMNS]).first_rows(_MOST_ROWS)
    for top, left in product(range(1, len(rows) + 1), range(1, _MOST_COLUMNS + 1)):
        corner = [cell for row in rows[:top] for cell in row[:left]]
        is_square = height - top == width - left or not grid.whole
        if not is_square or len(side) - top < 3 or any(map(is_number, corner)):
            continue
        labels = list(map(_spread, zip(*side[top:], strict=True)))
        levels = {
            (row, column): labels[column]
            for row, column in product(range(top), range(left))
            if all(labels[column]) and labels[column] == _spread(rows[row][left:][: len(side) - top])
        }
        unique = [level for level, names in levels.items() if len(set(names)) == len(names)]
        unique.sort(key=lambda level: not any(map(is_word, levels[level])))
        if len(set(zip(*levels.values(), strict=True))) == len(side) - top:
            return _folded(grid, top, left, unique[:1] or list(levels))
    return grid


def _folded(grid: Grid, top: int, left: int, levels: list[tuple[int, int]]) -> Grid:
    """Each level is a row and the column that repeats it. Several are joined, if none is unique alone."""
    if top == left == 1:
        return grid
    rows, (kept_rows, kept_columns) = grid.first_rows(top), zip(*levels, strict=True)
    other_rows = sum(sum(map(bool, rows[at][left:])) > 1 for at in range(top) if at not in kept_rows)
    other_columns = sum(
        grid.columns[at][top:].null_count < len(grid) - top for at in range(left) if at not in kept_columns
    )
    if not other_rows and not other_columns and len(levels) == 1 and top - 1 in kept_rows:
        return grid  # titles or an empty margin, as any table may have
    headings = _names(rows[at][left:] for at in kept_rows)
    side = _names(as_text(grid.columns[at][top:]).fill_null("").to_pylist() for at in kept_columns)
    columns = [texts([None, *side])]
    for heading, column in zip(headings, grid.columns[left:], strict=True):
        columns.append(pa.concat_arrays([texts([heading]), as_text(column[top:])]))
    notes = [f"The matrix has several labels for each node. The names are like {shown(headings[0])}."]
    others = {"row": other_rows, "column": other_columns}
    if skipped := [counted(count, kind) for kind, count in others.items() if count]:
        notes.append(f"Skipped {' and '.join(skipped)} of other labels.")
    lines = np.append(grid.lines[kept_rows[-1]], grid.lines[top:])
    return replace(grid, columns=columns, lines=lines, notes=[*grid.notes, *notes])


def _spread(labels: Iterable[str]) -> list[str]:
    """A label that spans several cells is written in the first."""
    latest = ""
    return [latest := label or latest for label in labels]


def _names(levels: Iterable[list[str]]) -> list[str]:
    return [" ".join(labels) for labels in zip(*map(_spread, levels), strict=True)]
