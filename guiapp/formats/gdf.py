"""Reading GDF, of GUESS and Gephi: a table of nodes and then one of edges, each under a typed header."""

import re
from itertools import islice
from typing import NamedTuple

from guiapp.formats import limits
from guiapp.formats.draft import Draft
from guiapp.formats.errors import FileProblem
from guiapp.formats.looks import COLOUR
from guiapp.formats.options import ReadOptions
from guiapp.formats.records import DIRECTED, ID, SOURCE, TARGET, GraphRecords, Record, Records
from guiapp.formats.source import Source
from guiapp.formats.values import Kind, unused
from guiapp.runtime.text import counted
from guiapp.runtime.work import Job

_HEADER = re.compile(r"(?i)\s*(node|edge)def\s*>")
# A quotation mark closes a cell only before a comma, since names such as 'O'Neil' are seldom escaped.
_CELL = re.compile(r"""\s*+(?:(["'])((?:\\.|(?!\1\s*(?:,|$)).)*+)\1\s*|([^,]*))(?:,|$)""")
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("varchar", "char", "string", "text"), "text"),
    **dict.fromkeys(("int", "integer", "tinyint", "smallint", "bigint", "long"), "integer"),
    **dict.fromkeys(("double", "float", "real"), "real"),
    **dict.fromkeys(("bool", "boolean"), "boolean"),
}
_DECLARATION = re.compile(rf"(?is)(.*?)(?:\s({'|'.join(_KINDS)})(?:\(\d*\))?)?(?:\sdefault\s(.*))?")


class _GdfTable(NamedTuple):
    records: Records
    keys: list[str]


def read(source: Source, options: ReadOptions) -> Job[Draft]:
    found = GraphRecords()
    table: _GdfTable | None = None
    overfull: list[int] = []
    has_edge_header = False
    blocks = yield from source.blocks(limits.NODE_AND_EDGE_LINES)
    for index, block in enumerate(blocks):
        for number, line in enumerate(block.text.split("\n"), block.line):
            if ">" in line and (header := _HEADER.match(line)):
                table = _declared(found, header[1].lower(), line[header.end() :], number)
                has_edge_header |= table.records is found.edges
            elif table is None and line.strip() and not line.lstrip().startswith(("#", "%")):
                raise FileProblem("A GDF file must begin with 'nodedef>'. Export it again.", number)
            elif table is not None and line.strip(", \t"):
                cells = _cells(line, 2 * len(table.keys))
                if any(cells[len(table.keys) :]):
                    if table.records is found.edges:
                        raise FileProblem(
                            "The row has more cells than its header. Put quotation marks around any value "
                            "that contains a comma.",
                            number,
                        )
                    overfull.append(number)
                    del cells[1:]
                table.records.add(_record(table.keys, cells), number)
            if number % 5000 == 0:
                yield source.progress(index / len(blocks))
    draft = found.draft(directed=False)
    if overfull:
        draft.notes.append(
            f"Skipped the attributes of {counted(len(overfull), 'node')} with more cells than the header, "
            f"first at line {overfull[0]}."
        )
    if not has_edge_header:
        draft.notes.append("The file has no line 'edgedef>', so it has no edges. It may be cut short.")
    return draft


def _declared(found: GraphRecords, domain: str, header: str, line: int) -> _GdfTable:
    """The first column is a node's id, or the first two are an edge's ends, whatever they are called."""
    records, keys = found.of(domain), [ID] if domain == "node" else [SOURCE, TARGET]
    columns = header.split(",")
    limits.ATTRIBUTES.check(len(columns), line)
    for column in columns[len(keys) :]:
        declared = _DECLARATION.fullmatch(" ".join(column.split()))
        assert declared is not None
        name = declared[1].strip("\"'") or f"column {len(keys) + 1}"
        key = DIRECTED if domain == "edge" and name.lower() == "directed" else unused(name, keys)
        keys.append(key)
        if declared[2]:
            records.kinds[key] = _KINDS[declared[2].lower()]
        if declared[3]:
            records.defaults |= _record([key], [declared[3].strip("\"'")])
    return _GdfTable(records, keys)


def _cells(line: str, most: int) -> list[str]:
    if '"' not in line and "'" not in line:
        return [cell.strip() for cell in line.split(",", most)[:most]]
    return [
        _unescaped(cell[2], cell[1]) if cell[1] else cell[3].strip()
        for cell in islice(_CELL.finditer(line), most)
    ]


def _unescaped(text: str, quote: str) -> str:
    if quote not in text and "\\" not in text:
        return text
    return re.sub(rf"\\([\\{quote}])|{quote}({quote})", r"\1\2", text)


def _record(keys: list[str], cells: list[str]) -> Record:
    record = {
        key: cell
        for key, cell in zip(keys, cells, strict=False)
        if cell and (cell != "null" or key in (ID, SOURCE, TARGET))
    }
    if DIRECTED in record:
        record[DIRECTED] = "1" if record[DIRECTED].lower() in ("true", "1") else "0"
    if COLOUR in record and re.fullmatch(r"( *\d{1,3} *,){2} *\d{1,3} *", record[COLOUR]):
        record[COLOUR] = "#" + bytes(min(int(each), 255) for each in record[COLOUR].split(",")).hex()
    return record
