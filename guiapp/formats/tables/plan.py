"""Settling on one reading of a table, or on the question to ask."""

from dataclasses import dataclass

import pyarrow as pa

from guiapp.formats.errors import AmbiguousTable, FileProblem, Rival, shown
from guiapp.formats.options import ReadOptions
from guiapp.formats.tables.grid import Grid
from guiapp.formats.tables.matrix_labels import with_one_header
from guiapp.formats.tables.names import with_ends_from_names
from guiapp.formats.tables.roles import give_roles, gives_ends
from guiapp.formats.tables.signs.check import first_sign
from guiapp.formats.tables.signs.finding import Assumption
from guiapp.formats.tables.table import Table
from guiapp.formats.values import TEXT, decimal_marks, matches, named
from guiapp.graph.provenance import Reading

_THOUSANDS = r"^-?[1-9]\d{0,2}[.,]\d{3}$"


@dataclass(frozen=True, kw_only=True)
class Plan:
    table: Table
    reading: Reading
    decimal: str = "."
    notes: tuple[str, ...] = ()
    question: FileProblem | None = None
    """Why this is only a guess, which a preview may show but a reading must not use."""


def plan_table(grid: Grid, options: ReadOptions) -> Plan:
    if options.decimal not in (None, ".", ","):
        raise FileProblem(f"The decimal mark must be a point or a comma, not {shown(options.decimal)}.")
    grid = with_ends_from_names(grid)
    if options.shape in (None, "matrix") and options.header is not False and not gives_ends(options):
        grid = with_one_header(grid)
    plan = _plan(grid, options)
    if isinstance(plan.question, AmbiguousTable):
        plan.question.rivals = tuple(_completed(grid, options, rival) for rival in plan.question.rivals)
    return plan


def _plan(grid: Grid, options: ReadOptions) -> Plan:
    table, notes, given = _table(grid, options), [], options
    if len(table.columns) < 2 and (options.shape != "neighbours" or not table.rows):
        question = AmbiguousTable(
            "The table has only one column, and an edge needs two ends.",
            hint="If it has an unusual separator, give it with --separator.",
        )
        return Plan(table=table, reading=Reading(shape=options.shape or "edges"), question=question)
    try:
        while isinstance(
            sign := first_sign(table, reading := give_roles(table, options), options), Assumption
        ):
            notes.append(sign.note)
            options = options.choosing(sign.choices)
            table = _table(grid, options) if "header" in sign.choices else table
    except AmbiguousTable as problem:
        return Plan(table=table, reading=Reading(shape="edges"), question=problem)
    if sign is not None and options.header and not given.header:
        # The rivals name columns by a header that was only assumed.
        sign.rivals = tuple(Rival(each.title, {"header": True, **each.choices}) for each in sign.rivals)
    decimal, unclear = _decimal(table, reading, options)
    return Plan(table=table, reading=reading, decimal=decimal, notes=tuple(notes), question=sign or unclear)


def _completed(grid: Grid, options: ReadOptions, rival: Rival) -> Rival:
    """With the likeliest answer to each question that would follow, so that the advice is enough."""
    try:
        question = _plan(grid, options.choosing(rival.choices)).question
    except FileProblem:
        return rival
    if not isinstance(question, AmbiguousTable) or not question.rivals:
        return rival
    following = question.rivals[0]
    if following.choices.keys() <= rival.choices.keys():
        return rival
    return _completed(
        grid, options, Rival(f"{rival.title} and {following.title}", {**rival.choices, **following.choices})
    )


def _table(grid: Grid, options: ReadOptions) -> Table:
    of_lists = options.shape == "neighbours"
    table = Table.of(grid, options.header, of_lists=of_lists)
    names = [name for name in (options.source, options.target) if name and not name.isdecimal()]
    if options.header is None and table.headings is None and table.rows and named(table.rows[0], *names):
        return Table.of(grid, True, of_lists=of_lists)
    return table


def _decimal(table: Table, reading: Reading, options: ReadOptions) -> tuple[str, AmbiguousTable | None]:
    """The mark under which the weights are numbers."""
    if options.decimal is not None or (reading.shape == "matrix" and table.grid.separator is None):
        return options.decimal or ".", None
    names = table.names[1:] if reading.shape == "matrix" else filter(None, [reading.weight])
    columns = [table.columns[name] for name in names if table.columns[name].type == TEXT]
    if not columns:
        return ".", None
    cells = pa.concat_arrays(columns)
    marks = decimal_marks(cells)
    # Where semicolons separate, the comma is usually the decimal mark, and 1.234 may be a thousand.
    if len(marks) > 1 or (marks == "." and table.grid.separator == ";"):
        unclear = matches(cells, _THOUSANDS)
        if unclear.any() and (unclear | ~matches(cells, "[.,]")).all():
            index = int(unclear.argmax())
            return marks[0], AmbiguousTable(
                f"The mark in {shown(cells[index])} could be a decimal mark or separate thousands.",
                int(table.lines[index % len(table.lines)]),
                rivals=[
                    Rival("a decimal point", {"decimal": "."}),
                    Rival("a decimal comma", {"decimal": ","}),
                ],
            )
    return marks[0], None
