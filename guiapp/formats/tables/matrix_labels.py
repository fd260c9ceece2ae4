"""A matrix with several rows of headings or columns of labels, such as groups beside the names."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from guiapp.formats.errors import shown
from guiapp.formats.spellings import loosely
from guiapp.formats.tables.grid import SAMPLE_ROWS, Grid
from guiapp.formats.tables.headings import is_number, is_word
from guiapp.formats.tables.margins import count_footers
from guiapp.formats.values import as_text, texts
from guiapp.runtime.text import counted

_MOST_ROWS, _MOST_COLUMNS = 4, 3


class _Labels(NamedTuple):
    """A sample of the labels, if so many rows and columns hold them."""

    top: int
    left: int
    corner: list[str]
    headings: list[list[str]]
    sides: list[list[str]]


_Naming = tuple[list[int], list[int]]
"""The rows and the columns that name the nodes. Several are joined, if none is unique alone."""


def with_one_header(grid: Grid) -> Grid:
    """The headings that come again down the side name the nodes. The other labels are left out."""
    if grid.header is not None or len(grid.columns) < 3:
        return grid
    if len(grid) > len(grid.columns) + 2 * _MOST_ROWS and grid.columns[0][:2].null_count < 2:
        return grid
    footers = count_footers(grid)
    height, width = len(grid) - footers, len(grid.columns) - (grid.columns[-1].null_count == len(grid))
    inner = replace(grid, columns=[each[:height] for each in grid.columns[:width]], lines=grid.lines[:height])
    if footers:
        inner = replace(inner, notes=[*grid.notes, f"Skipped {counted(footers, 'row')} below the matrix."])
    folded = _with_matching_labels(inner)
    return grid if folded is inner else folded


def _with_matching_labels(grid: Grid) -> Grid:
    side = replace(grid, columns=grid.columns[: _MOST_COLUMNS + 1]).first_rows(SAMPLE_ROWS)
    rows = replace(grid, columns=grid.columns[: SAMPLE_ROWS + _MOST_COLUMNS]).first_rows(_MOST_ROWS + 1)
    layouts = []
    for top, left in product(range(1, _MOST_ROWS + 1), range(1, _MOST_COLUMNS + 1)):
        corner = [cell for row in rows[:top] for cell in row[:left]]
        if len(side) - top >= 3 and len(grid.columns) - left >= 2 and not any(map(is_number, corner)):
            sides = list(map(_spread, zip(*side[top:], strict=True)))[:left]
            layouts.append(_Labels(top, left, corner, [_spread(row[left:]) for row in rows[:top]], sides))
    for each in layouts:
        is_square = len(grid) - each.top == len(grid.columns) - each.left or not grid.whole
        if is_square and (naming := _exact_naming(each)):
            return _folded(grid, each.top, each.left, naming)
    # Names that differ are left to the rules for a matrix with one header.
    for each in layouts:
        first_row, first_column = rows[each.top][each.left :], [row[each.left] for row in side[each.top :]]
        if not any(first_row) and not any(each.sides[-1][0] in row for row in each.headings):
            continue  # pandas gives the titles of the label columns a row of their own
        if _are_cells(first_row) and _are_cells(first_column) and (naming := _rough_naming(each)):
            return _folded(grid, each.top, each.left, naming)
    return grid


def _exact_naming(labels: _Labels) -> _Naming | None:
    levels = [
        (row, column)
        for (row, headings), (column, side) in product(enumerate(labels.headings), enumerate(labels.sides))
        if all(side) and side == headings[: len(side)]
    ]
    return _naming(labels, levels)


def _rough_naming(labels: _Labels) -> _Naming | None:
    """Where most of the names come again, in any order, or else where the corner is blank."""
    headings, sides = (
        {at: set(loosely(texts(each)).to_pylist()) for at, each in enumerate(axis) if all(each)}
        for axis in (labels.headings, labels.sides)
    )
    levels = [
        (row, column)
        for row, column in product(headings, sides)
        if 2 * len(headings[row] & sides[column]) > max(len(headings[row]), len(sides[column]))
        and (labels.top > 1 or any(map(is_word, labels.sides[column])))
    ]
    if naming := _naming(labels, levels):
        return naming
    if labels.top == 1 or any(labels.corner) or not headings or not sides:
        return None
    return _telling_apart(labels.headings, list(headings)), _telling_apart(labels.sides, list(sides))


def _naming(labels: _Labels, levels: list[tuple[int, int]]) -> _Naming | None:
    """Each level is a row and the column that repeats it."""
    words_first = sorted(levels, key=lambda level: not any(map(is_word, labels.sides[level[1]])))
    namings = [([row], [column]) for row, column in words_first]
    namings.append(([row for row, _ in levels], [column for _, column in levels]))
    by_side = [each for each in namings if _are_unique(labels.sides, each[1])]
    return next(iter(by_side or [each for each in namings if _are_unique(labels.headings, each[0])]), None)


def _telling_apart(axis: list[list[str]], levels: list[int]) -> list[int]:
    unique = [level for level in reversed(levels) if _are_unique(axis, [level])]
    return sorted(unique, key=lambda level: not any(map(is_word, axis[level])))[:1] or levels


def _are_unique(axis: list[list[str]], levels: list[int]) -> bool:
    return len(set(zip(*(axis[level] for level in levels), strict=True))) == len(axis[0])


def _are_cells(cells: list[str]) -> bool:
    """One word may be a stray, or a dash on the diagonal."""
    return len(set(filter(is_word, cells))) <= 1 and any(not is_word(cell) for cell in cells)


def _folded(grid: Grid, top: int, left: int, naming: _Naming) -> Grid:
    if top == left == 1:
        return grid
    rows, (kept_rows, kept_columns) = grid.first_rows(top), naming
    other_rows = sum(sum(map(bool, rows[at][left:])) > 1 for at in range(top) if at not in kept_rows)
    other_columns = sum(
        grid.columns[at][top:].null_count < len(grid) - top for at in range(left) if at not in kept_columns
    )
    if not other_rows and not other_columns and len(kept_columns) == 1 and kept_rows == [top - 1]:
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
