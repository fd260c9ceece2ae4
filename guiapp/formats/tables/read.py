"""Reading a graph from a table of any kind."""

from dataclasses import dataclass, replace

import msgspec
import pyarrow.compute as pc

from guiapp.formats.draft import Draft
from guiapp.formats.errors import AmbiguousTable, FileProblem, Rival, listed, shown
from guiapp.formats.options import DEFAULTS, ReadOptions
from guiapp.formats.source import Source
from guiapp.formats.tables.edges import Nodes, edge_draft
from guiapp.formats.tables.grid import Grid
from guiapp.formats.tables.headings import id_columns
from guiapp.formats.tables.matrices import table_matrix
from guiapp.formats.tables.plan import Plan, plan_table
from guiapp.formats.tables.table import Table
from guiapp.formats.tables.workbook import Workbook, open_workbook
from guiapp.formats.values import as_text, named
from guiapp.runtime.work import Job
lazy from guiapp.formats.tables.parquet import parquet_grid
lazy from guiapp.formats.tables.text import text_grid

NODE_SHEETS = ("nodes", "vertices", "elements")
_EDGE_SHEETS = ("edges", "links", "connections")
_OUR_OTHER_SHEETS = ("Membership", "Communities")


@dataclass(frozen=True)
class OpenTable:
    plan: Plan
    workbook: Workbook | None = None
    sheet: str | None = None


def read(source: Source, options: ReadOptions) -> Job[Draft]:
    opened = yield from open_table(source, options)
    if opened.plan.question is not None:
        raise opened.plan.question
    yield source.progress()
    return (yield from table_draft(opened, options))


def open_table(source: Source, options: ReadOptions, whole: bool = True) -> Job[OpenTable]:
    if not source.is_workbook:
        grid = yield from single_grid(source, options.separator, whole)
        return OpenTable(unless_empty(plan_table(grid, options)))
    workbook = yield from open_workbook(source)
    sheet, question = yield from _choose_sheet(workbook, options.sheet)
    plan = plan_table((yield from workbook.grid(sheet, whole)), options)
    plan = plan if named(workbook.sheets, *NODE_SHEETS) else unless_empty(plan)
    return OpenTable(replace(plan, question=question or plan.question), workbook, sheet)


def single_grid(source: Source, separator: str | None = None, whole: bool = True) -> Job[Grid]:
    """The grid of a file that is not a workbook."""
    if source.is_parquet:
        return (yield from parquet_grid(source, whole))
    return (yield from text_grid(source, separator, whole))


def table_draft(opened: OpenTable, options: ReadOptions) -> Job[Draft]:
    plan, workbook = opened.plan, opened.workbook
    sheets = [] if workbook is None else workbook.sheets
    node_sheet = nodes = None
    if plan.reading.shape == "matrix":
        draft = yield from table_matrix(plan.table, plan.decimal, plan.reading.two_mode)
        draft.weight = options.weight or "weight"  # a matrix has no column to leave out
    else:
        if workbook and (node_sheet := named(sheets, *NODE_SHEETS)) and node_sheet != opened.sheet:
            nodes = _declared_nodes(Table.of((yield from workbook.grid(node_sheet)), None), plan)
        draft = edge_draft(plan.table, plan.reading, nodes)
        draft.decimal = plan.decimal
    draft.notes[:0] = [*plan.table.notes, *plan.notes]
    used = (opened.sheet, node_sheet if nodes else None, *_OUR_OTHER_SHEETS)
    if (skipped := [name for name in sheets if name not in used]) and options.sheet is None:
        draft.notes.insert(0, f"Read the sheet {shown(opened.sheet)} and skipped {listed(skipped)}.")
    if len(sheets) > 1:
        draft.reading = msgspec.structs.replace(draft.reading, sheet=opened.sheet)
    return draft


def unless_empty(plan: Plan) -> Plan:
    if len(plan.table.lines):
        return plan
    return replace(plan, question=FileProblem("The table has no rows, so there are no edges to read."))


def _declared_nodes(table: Table, plan: Plan) -> Nodes | None:
    """They go by whichever column of ids the edges use."""
    if table.headings is None or not (keys := id_columns(table.names)):
        return None
    sources = as_text(plan.table.columns[plan.reading.source or ""][:10_000])
    key = max(keys, key=lambda name: pc.is_in(sources, table.columns[name], skip_nulls=True).true_count)
    return Nodes(table.columns[key], table.attributes(key))


def _choose_sheet(workbook: Workbook, wanted: str | None) -> Job[tuple[str, AmbiguousTable | None]]:
    if not workbook.sheets:
        raise FileProblem("The workbook has no sheets.")
    sheets = workbook.visible or workbook.sheets
    if wanted is not None:
        by_number = {str(number): name for number, name in enumerate(workbook.sheets, 1)}
        if sheet := named(workbook.sheets, wanted) or by_number.get(wanted):
            return sheet, None
        problem = f"There is no sheet {shown(wanted)}. The sheets are {listed(workbook.sheets, 12)}."
        return sheets[0], AmbiguousTable(problem, None, "Name one with --sheet.")
    if sheet := named(sheets, *_EDGE_SHEETS):
        return sheet, None
    plans = {}
    for name in sheets if len(sheets) > 1 else []:
        plan = plan_table((yield from workbook.grid(name, whole=False)), DEFAULTS)
        if plan.table.rows and len(plan.table.columns) > 1:
            plans[name] = plan
    candidates = (
        [name for name, plan in plans.items() if _says_what_it_is(plan)]
        or [name for name, plan in plans.items() if plan.question is None]
        or list(plans)
        or sheets[:1]
    )
    if len(candidates) == 1:
        return candidates[0], None
    rivals = [Rival(f"the sheet {shown(name)}", {"sheet": name}) for name in candidates[:3]]
    problem = f"Several sheets could hold the graph: {listed(candidates, 12)}."
    return candidates[0], AmbiguousTable(problem, rivals=rivals)


def _says_what_it_is(plan: Plan) -> bool:
    is_matrix = plan.reading.shape == "matrix" and plan.table.headings is not None
    return is_matrix or plan.table.named_ends is not None
