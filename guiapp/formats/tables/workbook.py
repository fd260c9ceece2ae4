"""The sheets of an Excel or OpenDocument workbook as grids."""

import datetime
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any

lazy import python_calamine as calamine

from guiapp.formats import archive, limits
from guiapp.formats.errors import FileProblem
from guiapp.formats.source import Source
from guiapp.formats.tables.grid import SAMPLE_ROWS, Grid
from guiapp.formats.tables.sheet_extents import Merge, check_ods_sheets, check_xlsx_sheet
from guiapp.runtime.work import Job

_CELLS_AT_A_TIME = 20_000
_MANIFEST = "META-INF/manifest.xml"
_DAMAGED = "The workbook is damaged or locked. Save it again, with no password."
_Row = tuple[int, list[Any]]
"""With its number from 1."""


class Workbook:
    def __init__(self, source: Source, content: bytes, merges: dict[str, list[Merge]] | None) -> None:
        """Without `merges`, calamine is asked for those of each sheet."""
        self._source, self._merges = source, merges
        self._loaded: dict[str, calamine.CalamineSheet] = {}
        with _refusing_damage():
            self._book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [each for each in self._book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
        self.sheets = [each.name for each in sheets]
        self.visible = [each.name for each in sheets if each.visible == calamine.SheetVisibleEnum.Visible]

    def grid(self, name: str, whole: bool = True) -> Job[Grid]:
        if name not in self._loaded:
            with _refusing_damage():
                self._loaded[name] = self._book.get_sheet_by_name(
                    name, load_merged_cells=self._merges is None
                )
        sheet = self._loaded[name]
        if sheet.start is None:
            return Grid.stacked([])
        rows: Iterator[_Row] = enumerate(sheet.iter_rows(preserve_errors=True), 1)
        filled = _unmerged(
            ((number, row) for number, row in rows if row.count("") < len(row)),
            self._merges_of(sheet),
            sheet.start[1],
        )
        wanted = filled if whole else islice(filled, SAMPLE_ROWS)
        parts = []
        while batch := list(islice(wanted, max(1, _CELLS_AT_A_TIME // sheet.width))):
            cells = [[_text(cell) for cell in row] for _, row in batch]
            parts.append(Grid.of_rows(cells, [number for number, _ in batch]))
            yield self._source.progress(min(1.0, batch[-1][0] / sheet.height))
        return replace(Grid.stacked(parts), whole=next(filled, None) is None)

    def _merges_of(self, sheet: calamine.CalamineSheet) -> list[Merge]:
        if self._merges is not None:
            return self._merges.get(sheet.name, [])
        return [Merge(left, top, bottom) for (top, left), (bottom, _) in sheet.merged_cell_ranges]


def open_workbook(source: Source) -> Job[Workbook]:
    content = yield from source.content()
    if not content.startswith(b"PK"):
        return Workbook(source, content, None)  # .xls, whose sheets are small
    with _refusing_damage(), zipfile.ZipFile(io.BytesIO(content)) as packed:
        archive.check_sizes(packed, limits.WORKBOOK_PACKING)
        members = packed.namelist()
        if "mimetype" in members and b"spreadsheet" in packed.read("mimetype") and "content.xml" in members:
            if b"encryption-data" in b"".join(packed.read(each) for each in members if each == _MANIFEST):
                raise FileProblem(_DAMAGED)
            return Workbook(source, content, (yield from check_ods_sheets(source, packed)))
        if "xl/workbook.xml" not in members:
            raise FileProblem("This is not a workbook that Coterie reads. Save the table as .xlsx or CSV.")
        has_merges = False
        for member in members:
            if member.startswith("xl/") and member.endswith(".xml"):
                has_merges |= yield from check_xlsx_sheet(source, packed, member)
    return Workbook(source, content, None if has_merges else {})


def _unmerged(rows: Iterator[_Row], merges: list[Merge], first_column: int) -> Iterator[_Row]:
    """A merged cell holds its value in each of its rows, but only in its first column, as titles need."""
    waiting = sorted(
        (each for each in merges if each.last_row > each.first_row), key=lambda each: -each.first_row
    )
    held: dict[int, tuple[int, Any]] = {}
    for number, row in rows:
        while waiting and waiting[-1].first_row < number:
            column, first_row, last_row = waiting.pop()
            if first_row == number - 1 and 0 <= column - first_column < len(row):
                held[column - first_column] = last_row, row[column - first_column]
        for place, (last_row, value) in held.items():
            if number - 1 <= last_row:
                row[place] = value
        yield number, row


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e21:
        return str(int(cell))
    if isinstance(cell, calamine.CellError):
        return cell.value
    if isinstance(cell, bool):
        return str(cell).lower()
    return cell.isoformat() if isinstance(cell, datetime.date) else str(cell)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise FileProblem(_DAMAGED) from error
    except BaseException as error:
        # A panic in calamine's Rust is no Exception, and its class cannot be imported.
        if type(error).__module__ == "pyo3_runtime":
            raise FileProblem(_DAMAGED) from error
        raise
