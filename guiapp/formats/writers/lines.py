"""Columns as lines of text. Arrow does the joining, so the GIL stays free."""

import re
from collections.abc import Callable
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats import limits
from guiapp.formats.export import Export
from guiapp.formats.values import TEXT, joined, matches, texts
from guiapp.formats.writers.checks import check_columns, check_limit
from guiapp.runtime.work import Job

type Part = pa.Array | str
_CONTROL = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
_LINES_AT_A_TIME = 20_000


def write_lines(
    export: Export,
    file: BinaryIO,
    *parts: Part | list[Part],
    longest: limits.Limit = limits.WORD_BYTES,
    ending: str = "\n",
) -> Job[None]:
    """A line for each row. Parts in a list are left out together where one of them is missing."""
    groups = [part if isinstance(part, list) else [part] for part in parts]
    columns = [part for group in groups for part in group if not isinstance(part, str)]
    check_columns(export, columns)
    count = len(columns[0])
    for start in range(0, count, _LINES_AT_A_TIME):
        rows = slice(start, start + _LINES_AT_A_TIME)
        pieces = [
            joined(*(part if isinstance(part, str) else spelt(part[rows]) for part in group))
            for group in groups
        ]
        lines = joined(*(pc.fill_null(piece, "") for piece in pieces), ending)
        check_limit(export, longest, pc.max(pc.binary_length(lines)).as_py())
        whole = pc.binary_join(pa.LargeListArray.from_arrays([0, len(lines)], lines), texts([""])[0])
        file.write(whole[0].as_buffer())
        yield export.progress(start / count)


def spelt(column: pa.Array) -> pa.Array:
    """Values as text. A real number keeps its point, by which some readers know its type."""
    text = column.cast(TEXT)
    if pa.types.is_floating(column.type):
        return pc.replace_substring_regex(text, r"^(-?\d+)(e|$)", r"\1.0\2")
    return text


def escaped(column: pa.Array, special: str, escape: Callable[[str], str], before: str = "") -> pa.Array:
    """Replace each character of a class that stands `before` a pattern. Only text is changed."""
    if column.type != TEXT or not (wanted := matches(column, f"(?:{special})(?:{before})")).any():
        return column
    pattern, values = re.compile(f"(?:{special})(?={before})"), column.filter(wanted)
    batches = [
        texts(
            [
                pattern.sub(lambda found: escape(found[0]), text)
                for text in values[at : at + 10_000].to_pylist()
            ]
        )
        for at in range(0, len(values), 10_000)
    ]
    return pc.replace_with_mask(column, wanted, pa.concat_arrays(batches))


def entity(character: str) -> str:
    return f"&#{ord(character)};"


def with_entities(column: pa.Array, special: str, escape: Callable[[str], str] = entity) -> pa.Array:
    """Few readers of GML and Pajek decode entities, so an ampersand stays unless it would pass for one."""
    return escaped(escaped(column, "&", escape, before=r"#?[0-9A-Za-z_]+;"), special, escape)


def without_controls(export: Export, column: pa.Array) -> pa.Array:
    """For XML, which cannot hold control characters, and tables, which would pass for binary files."""
    plain = escaped(column, _CONTROL, lambda character: ascii(character)[1:-1])
    if plain is not column:
        export.notes.append(
            "The format cannot hold control characters, so they were written as \\x01 and so on."
        )
    return plain


def in_quotes(column: pa.Array) -> pa.Array:
    return joined('"', column, '"') if column.type == TEXT else column
