"""Deciding what a table's columns are for, and noticing when that cannot be decided."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats.assembly import default_weight
from guiapp.formats.errors import AmbiguousTable, FileProblem, listed, shown
from guiapp.formats.options import NO_WEIGHT, WHITE_SPACE, ReadOptions, Shape
from guiapp.formats.tables.headings import end_columns, id_columns, is_number, is_word
from guiapp.formats.tables.table import Table
from guiapp.formats.values import TEXT, decimal_marks, matches, numbers_of

_CHOOSE_ENDS = "Name the two columns with --source and --target."
_CHOOSE_SHAPE = "Choose --shape edges or --shape matrix."
_THOUSANDS = r"^-?[1-9]\d{0,2}[.,]\d{3}$"


@dataclass
class Plan:
    table: Table
    shape: Shape = "edges"
    source: str | None = None
    target: str | None = None
    weight: str = NO_WEIGHT
    decimal: str = "."
    is_explicit: bool = False
    """Whether the table itself says what it is, by the names of its columns."""
    doubts: list[FileProblem] = field(default_factory=list)
    """Why these are only guesses, which a preview may show but a reading must not use."""
    notes: list[str] = field(default_factory=list)

    def doubt(self, problem: str, hint: str, line: int | None = None) -> None:
        self.doubts.append(AmbiguousTable(problem, line, hint))


def plan_table(table: Table, options: ReadOptions) -> Plan:
    plan = Plan(table)
    if options.decimal not in (None, ".", ","):
        raise FileProblem(f"The decimal mark must be a point or a comma, not {shown(options.decimal)}.")
    if len(table.lines) == 0:
        plan.doubts.append(FileProblem("The table has no rows, so there are no edges to read."))
    if len(table.columns) < 2:
        plan.doubt(
            "The table has only one column, and an edge needs two ends.",
            "If it has an unusual separator, give it with --separator.",
        )
        return plan
    named_ends = None if table.headings is None else end_columns(list(table.headings.values()))
    if options.shape is not None:
        plan.shape = options.shape
    elif named_ends is None and options.source is None and options.target is None:
        _guess_shape(plan)
    try:
        if plan.shape == "edges":
            _choose_ends(plan, options, named_ends)
            _choose_weight(plan, options)
    except AmbiguousTable as problem:
        plan.doubts.insert(0, problem)
    _choose_decimal(plan, options)
    return plan


def _guess_shape(plan: Plan) -> None:
    table = plan.table
    width, height = len(table.columns), len(table.lines)
    cells = {cell for row in table.rows for cell in row[1:]} - {"-", "–", "."}
    if width < 3 or any(map(is_word, cells)):
        return
    labels = table.sample(table.names[0])
    is_binary = cells <= {"", "0", "1", "0.0", "1.0"}
    is_labelled = len(set(labels)) == len(labels)
    if table.headings is not None:
        corner, *headings = table.headings.values()
        if is_labelled and set(labels) <= set(headings):
            is_clear = plan.is_explicit = True
        elif not any(map(is_word, labels)) and corner and width == height:
            is_clear = is_binary or width > 4
        elif is_labelled and (not corner or any(map(is_word, labels))):
            is_clear = is_binary or (not corner and width > 4)
            if corner and not is_binary and (width < 4 or id_columns([corner])):
                return
        else:
            return
    elif any(map(is_word, labels)):
        if not (is_labelled and width == height + 1 and (width > 4 or is_binary)):
            return
        is_clear = True
    elif width == height:
        rows = table.rows
        has_no_loops = all(row[index] in ("", "0", "0.0") for index, row in enumerate(rows))
        is_clear = (
            width > 5 or has_no_loops or is_binary or rows == [list(each) for each in zip(*rows, strict=True)]
        )
        if not is_clear and width < 5:
            return
    elif all(map(all, table.rows)) and (width > 8 or (is_binary and set(labels) <= {"0", "1"})):
        is_clear = not table.grid.whole
    else:
        return
    plan.shape = "matrix"
    if not is_clear:
        plan.doubt("The table could be a matrix or a list of edges.", _CHOOSE_SHAPE)


def _choose_ends(plan: Plan, options: ReadOptions, named_ends: tuple[int, int] | None) -> None:
    table = plan.table
    names = table.names
    if named_ends is not None:
        guesses = [names[index] for index in named_ends]
        plan.is_explicit = True
    elif table.headings is not None and not table.headings[names[0]] and len(names) > 2:
        guesses = names[1:3]  # the first column holds the row numbers of R or pandas
    else:
        guesses = names[:2]
    plan.source, plan.target = guesses
    source, target = (None if each is None else table.find(each) for each in (options.source, options.target))
    plan.source = source or (guesses[0] if guesses[0] != target else guesses[1])
    plan.target = target or (guesses[1] if guesses[1] != plan.source else guesses[0])
    if plan.source == plan.target:
        plan.doubt("The source and the target are the same column.", _CHOOSE_ENDS)
    if source is None and target is None:
        if table.headings is not None and not table.headings[names[-1]]:
            table.check_overflow()
            if table.grid.separator is not None:
                plan.doubt("The rows have more cells than the header has names.", _CHOOSE_ENDS)
        if named_ends is None and options.shape is None:
            _question_ends(plan, plan.source, plan.target)
        if table.headings is None and options.header is None:
            _question_first_row(plan, plan.source, plan.target)


def _question_ends(plan: Plan, source: str, target: str) -> None:
    table = plan.table
    sources, targets = table.sample(source), table.sample(target)
    others = [name for name in table.names[table.names.index(target) + 1 :] if not _has_braces(table, name)]
    wordy = [
        name
        for name in others
        if 2 * sum(map(is_word, table.sample(name))) > sum(map(bool, table.sample(name)))
    ]
    share_names = bool(set(sources) & set(targets) - {""})
    if table.headings is None:
        lengths = {sum(map(bool, row)) for row in table.rows}
        if (len(lengths) > 1 and max(lengths) > 3 and (len(lengths) > 2 or wordy)) or (
            wordy and len(lengths) > 1 and table.grid.separator == WHITE_SPACE
        ):
            row = next(at for at, row in enumerate(table.rows) if sum(map(bool, row)) == max(lengths))
            plan.doubt(
                "The rows differ in length, so this may not be a list of edges, or names may contain spaces.",
                _CHOOSE_ENDS,
                int(table.lines[row]),
            )
        elif others and others[0] in wordy and not share_names:
            plan.doubt(
                "The table has no header, and it is not clear which columns hold the ends.", _CHOOSE_ENDS
            )
        elif others and _is_counter(sources) and len(sources) > 5 and _ends_follow(table, target, others[0]):
            plan.doubt("The first column may be row numbers rather than nodes.", _CHOOSE_ENDS)
        return
    if id_columns([source]) and len(set(sources)) == len(sources):
        plan.doubt(
            f"This looks like a table of nodes, not of edges: its columns are {listed(table.names)}. "
            "Open the edges first, and then add this table to them.",
            "Give it with --nodes, or name two columns of ends with --source and --target.",
        )
    elif others and not (share_names and any(map(is_word, sources))) and not _is_weighted_pair(table, others):
        plan.doubt(
            f"It is not clear which columns hold the ends of the edges: they are {listed(table.names, 12)}.",
            _CHOOSE_ENDS,
        )
    else:
        plan.notes.append(f"Took the columns {shown(source)} and {shown(target)} as the ends of the edges.")


def _is_weighted_pair(table: Table, others: list[str]) -> bool:
    """Whether the ends can only be the first two columns, since the one other is the weight or a number."""
    if len(others) > 1:
        return False
    ends_are_words = all(any(map(is_word, table.sample(name))) for name in table.names[-3:-1])
    is_numeric = not any(map(is_word, table.sample(others[0])))
    return default_weight(table.columns) == others[0] or (ends_are_words and is_numeric)


def _is_counter(cells: list[str]) -> bool:
    return any(cells == [str(first + index) for index in range(len(cells))] for first in (0, 1))


def _ends_follow(table: Table, second: str, third: str) -> bool:
    return any(map(is_word, set(table.sample(second)) & set(table.sample(third))))


def _has_braces(table: Table, name: str) -> bool:
    return all(re.fullmatch(r"\{.*\}", cell) for cell in table.sample(name))


def _question_first_row(plan: Plan, source: str, target: str) -> None:
    """Two words that never come again, in a table whose other names do, are probably a header."""
    table = plan.table
    if (
        len(table.rows) < 4
        or not all(map(is_word, table.rows[0]))
        or re.search(r"\d", "".join(table.rows[0]))
    ):
        return
    first = [table.columns[name][:1] for name in (source, target)]
    for name in (source, target):
        if any(pc.any(pc.is_in(table.columns[name][1:], cell)).as_py() for cell in first):
            return
    names = table.sample(source)[1:] + table.sample(target)[1:]
    row = f"{shown(table.sample(source)[0])} and {shown(table.sample(target)[0])}"
    if len(set(names)) < 0.8 * len(names) and table.grid.separator != WHITE_SPACE:
        plan.doubt(
            f"{row} could be column names or an edge.", "Choose --header or --no-header.", int(table.lines[0])
        )
    else:
        plan.notes.append(f"Took the first row, {row}, as an edge and not as a header.")


def _choose_weight(plan: Plan, options: ReadOptions) -> None:
    table = plan.table
    others = {
        name: column for name, column in table.columns.items() if name not in (plan.source, plan.target)
    }
    third = next(iter(others), None)
    if third is not None and table.headings is None and _has_braces(table, third):
        return
    if options.weight is not None:
        plan.weight = options.weight and table.find(options.weight)
        if plan.weight in (plan.source, plan.target):
            plan.weight = NO_WEIGHT
            plan.doubt("The weight cannot be the column of an end.", "Name another with --weight.")
    elif table.headings is not None:
        plan.weight = default_weight(others)
    elif third is not None and [plan.source, plan.target] == table.names[:2]:
        cells = [str(cell) for cell in others[third].drop_null()[: len(table.rows)].to_pylist()]
        if sum(map(is_word, cells)) > sum(map(is_number, cells)):
            return
        numbers = numbers_of(others[third].drop_null()[:1000])[0]
        # From 1973 on, in seconds or finer units.
        if (np.nan_to_num(numbers) >= 1e8).mean() > 0.9:
            plan.notes.append("The third column looks like timestamps, so it is not the weight.")
        else:
            plan.weight = third


def _choose_decimal(plan: Plan, options: ReadOptions) -> None:
    table = plan.table
    if options.decimal is not None:
        plan.decimal = options.decimal
        return
    names = table.names[1:] if plan.shape == "matrix" else [plan.weight] * bool(plan.weight)
    columns = [table.columns[name] for name in names if table.columns[name].type == TEXT]
    if not columns or (table.grid.separator is None and plan.shape == "matrix"):
        return
    cells = pa.concat_arrays(columns)
    marks = decimal_marks(cells)
    plan.decimal = marks[0]
    # Where semicolons separate, the comma is usually the decimal mark, and 1.234 may be a thousand.
    if len(marks) > 1 or (marks == "." and table.grid.separator == ";"):
        unclear = matches(cells, _THOUSANDS)
        if unclear.any() and (unclear | ~matches(cells, "[.,]")).all():
            index = int(unclear.argmax())
            plan.doubt(
                f"The mark in {shown(cells[index])} could be a decimal mark or separate thousands.",
                "Give the decimal mark with --decimal . or --decimal ,",
                int(table.lines[index % len(table.lines)]),
            )
