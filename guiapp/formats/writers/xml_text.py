"""What the two XML formats share."""

import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats.export import Export
from guiapp.formats.values import TEXT, matches, texts
from guiapp.formats.writers.lines import entity, escaped

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_FORBIDDEN = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
_NAMED = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}


def xml_column(export: Export, column: pa.Array) -> pa.Array:
    if column.type == TEXT and matches(column, _FORBIDDEN).any():
        export.notes.append("XML cannot hold control characters, so they were written as \\x01 and so on.")
        column = escaped(column, _FORBIDDEN, lambda character: ascii(character)[1:-1])
    return escaped(column, '[&<>"\t\n\r]', lambda character: _NAMED.get(character) or entity(character))


def xml_word(export: Export, text: str) -> str:
    return str(xml_column(export, texts([text]))[0].as_py())


def xml_type(column: pa.Array) -> str:
    if column.type == pa.int64():
        # `int` has 32 bits.
        low, high = (pc.min(column).as_py() or 0), (pc.max(column).as_py() or 0)
        return "int" if -(2**31) <= low <= high < 2**31 else "long"
    return {TEXT: "string", pa.float64(): "double", pa.bool_(): "boolean"}[column.type]
