"""Writing every table as a sheet of an Excel workbook."""

import tempfile
from pathlib import Path
from typing import Any

import pyarrow.compute as pc
lazy import xlsxwriter
lazy from xlsxwriter.exceptions import FileCreateError

from guiapp.formats.draft import Columns
from guiapp.formats.export import Export, TableKind
from guiapp.formats.writers.checks import check_columns
from guiapp.runtime.work import Job

_MOST_ROWS = 1_048_575
_MOST_CHARACTERS = 32_767
_ROWS_AT_A_TIME = 2_000


class _ExactFloat(float):
    """XlsxWriter asks for 16 digits, and some numbers need 17."""

    def __format__(self, _: str) -> str:
        return float.__repr__(self).upper()


def write_workbook(export: Export, path: Path) -> Job[None]:
    kinds: list[TableKind] = ["nodes", "edges"]
    if export.annotations.membership is not None:
        kinds = ["membership", *kinds, "communities"]
    check_fit(export, max(len(export.names), len(export.edges.ends)))
    sheets: dict[str, Columns] = {}
    for kind in kinds:
        sheets[kind] = yield from export.columns_of(kind, beside_nodes=True)
    yield from write_sheets(export, path, sheets)


def check_fit(export: Export, rows: int) -> None:
    if rows > _MOST_ROWS:
        raise export.refusal(f"a sheet holds at most {_MOST_ROWS:,} rows. Write CSV or GraphML instead")
    if pc.max(pc.utf8_length(export.names)).as_py() > _MOST_CHARACTERS:
        raise export.refusal(
            f"a cell holds at most {_MOST_CHARACTERS:,} characters, and a node's name is longer"
        )


def write_sheets(export: Export, path: Path, sheets: dict[str, Columns]) -> Job[None]:
    with tempfile.TemporaryDirectory() as scratch:
        book = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": scratch})
        try:
            for title, columns in sheets.items():
                yield from _fill(export, book.add_worksheet(title.title()), columns)
            book.close()
        except FileCreateError as error:
            raise error.args[0] from error  # the OSError inside
        finally:
            for sheet in book.worksheets():
                sheet.row_data_fh.close()


def _fill(export: Export, sheet: Any, columns: Columns) -> Job[None]:
    check_columns(export, list(columns.values()), free_gaps=0)
    columns = export.exactly(columns, 10**15, "A spreadsheet keeps 15 digits")
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(columns) - 1, 16)
    for place, name in enumerate(columns):
        _write_cell(export, sheet, 0, place, name)
    count = len(next(iter(columns.values())))
    for start in range(0, count, _ROWS_AT_A_TIME):
        batch = [column[start : start + _ROWS_AT_A_TIME].to_pylist() for column in columns.values()]
        for row, cells in enumerate(zip(*batch, strict=True), start + 1):
            for place, cell in enumerate(cells):
                _write_cell(export, sheet, row, place, cell)
        yield export.progress(start / count)


def _write_cell(export: Export, sheet: Any, row: int, place: int, cell: object) -> None:
    if isinstance(cell, str):
        if len(cell) > _MOST_CHARACTERS:
            export.notes.append(f"A cell holds at most {_MOST_CHARACTERS:,} characters; longer text was cut.")
        if cell.startswith("<r>") and cell.endswith("</r>"):
            # XlsxWriter would copy this into the file as markup. In pieces it is text.
            sheet.write_rich_string(row, place, cell[0], cell[1], cell[2:])
        else:
            sheet.write_string(row, place, cell)
    elif isinstance(cell, bool):
        sheet.write_boolean(row, place, cell)
    elif isinstance(cell, float):
        sheet.write_number(row, place, _ExactFloat(cell))
    elif cell is not None:
        sheet.write_number(row, place, cell)
