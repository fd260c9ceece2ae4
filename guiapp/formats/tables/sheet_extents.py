"""A sheet is loaded as one rectangle, so a few cells far apart would take all the memory there is."""

import re
import zipfile
from collections import defaultdict
from typing import NamedTuple

from guiapp.formats import limits
from guiapp.formats.source import CHUNK, Source
from guiapp.formats.xml_stream import Attributes, XmlReader, local_name
from guiapp.runtime.work import Job

_PLACE = re.compile(rb"""\sr=["']([A-Z]{1,7})(\d{1,10})""")


class Merge(NamedTuple):
    """Cells that are merged down a column. All count from 0."""

    column: int
    first_row: int
    last_row: int


def check_xlsx_sheet(source: Source, packed: zipfile.ZipFile, member: str) -> Job[bool]:
    """Returns whether it has merged cells."""
    width = height = count = 0
    tail, has_merges = b"", False
    with packed.open(member) as stream:
        while chunk := stream.read(CHUNK // 4):
            places = _PLACE.findall(tail + chunk)
            for letters in {letters for letters, _ in places}:
                width = max(width, sum((code - 64) * 26**at for at, code in enumerate(reversed(letters))))
            height = max([height, *(int(digits) for _, digits in places)])
            count += len(places)
            limits.EMPTY_CELLS.check(width * height - count)
            has_merges |= b"mergeCell" in tail + chunk
            tail = chunk[-20:]
            yield source.progress()
    return has_merges


def check_ods_sheets(source: Source, packed: zipfile.ZipFile) -> Job[dict[str, list[Merge]]]:
    """Returns the merged cells of each sheet, which calamine does not give for this format."""
    reader = _OdsReader()
    with packed.open("content.xml") as stream:
        yield from reader.parse(source, iter(lambda: stream.read(CHUNK // 4), b""))
    return reader.merges


class _OdsReader(XmlReader):
    """OpenDocument repeats a row or a cell by a count, and all its sheets are loaded at once."""

    def __init__(self) -> None:
        super().__init__()
        self.merges: dict[str, list[Merge]] = defaultdict(list)
        self._sheet = ""
        self._row = self._next_row = self._column = self._width = self._height = 0
        self._unwritten = 0
        """The cells of the rectangles, less those that the file spells out."""

    def start(self, tag: str, attributes: Attributes) -> None:
        self.open_tags.insert(0, tag := local_name(tag))
        if tag in ("table-cell", "covered-table-cell"):
            first, self._column = self._column, self._column + _count(attributes, "columns-repeated")
            if "office:value-type" in attributes or "table:formula" in attributes:
                self._width, self._height = max(self._width, self._column), self._next_row
                self._unwritten -= 1
                if (rows := _count(attributes, "rows-spanned")) > 1:
                    self.merges[self._sheet].append(Merge(first, self._row, self._row + rows - 1))
        elif tag == "table-row":
            self._row, self._column = self._next_row, 0
            self._next_row += _count(attributes, "rows-repeated")
        elif tag == "table":
            self._sheet = attributes.get("table:name", "")
            self._next_row = self._width = self._height = 0

    def end(self, _: str) -> None:
        if self.open_tags.popleft() == "table":
            self._unwritten += self._width * self._height
            limits.EMPTY_CELLS.check(self._unwritten)


def _count(attributes: Attributes, name: str) -> int:
    count = attributes.get(f"table:number-{name}")
    return int(count[:18]) if count and count.isdecimal() else 1
