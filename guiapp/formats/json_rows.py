"""JSON's objects as rows, which become columns of text a batch at a time."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import repeat
from typing import Any

import pyarrow as pa

from guiapp.formats import limits
from guiapp.formats.draft import Columns
from guiapp.formats.records import BATCH, Record, Records
from guiapp.formats.values import TEXT, Kind, texts

Own = tuple[str]
"""The key of a column that is no attribute, such as `(SOURCE,)`. No file can spell it."""
Row = dict[Any, Any]
_KINDS: dict[type, Kind] = {int: "integer", float: "real", bool: "boolean"}


class JsonRows:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._rows: list[Row] = []
        self._lines: list[int] = []
        self._renamed: Mapping[str, Own | None] = {}

    def extend(self, rows: Iterable[Row], lines: Sequence[int], renamed: Mapping[str, Own | None]) -> None:
        """`renamed` has the keys that are no attributes, with None for one to leave out."""
        if renamed != self._renamed:
            self.flush()
        self._rows += rows
        self._lines += lines
        self._renamed = renamed
        if len(self._rows) >= BATCH:
            self.flush()

    def flush(self) -> None:
        rows, columns = self._rows, Columns()
        if not rows:
            return
        keys = [key for key, value in rows[0].items() if value is not None]
        if set().union(*rows).difference(keys):
            keys = list({key: None for row in rows for key, value in row.items() if value is not None})
        limits.ATTRIBUTES.check(len(keys), self._lines[-1])
        for key in keys:
            values, own = values_of(rows, key), self._renamed.get(key, key)
            if own is None:
                continue
            if isinstance(own, tuple):
                name = own[0]
            else:
                _note_kinds(self._records, name := attribute_name(key), set(map(type, values)))
            column = json_texts(values)
            columns[name] = column.fill_null(columns[name]) if name in columns else column
        self._records.extend(columns, self._lines)
        self._rows, self._lines = [], []


def values_of(rows: Iterable[Row], key: str | Own) -> list[Any]:
    return list(map(dict.get, rows, repeat(key)))


def as_own(record: Record) -> Row:
    return {(key,): value for key, value in record.items()}


def json_record(fields: dict[str, Any], records: Records) -> Record:
    """Some values as text, whose types are noted in `records`."""
    record = {}
    for key, value in fields.items():
        if value is not None:
            record[name := attribute_name(key)] = json_text(value)
            _note_kinds(records, name, {type(value)})
    return record


def attribute_name(key: Any) -> str:
    return json_text(key).lstrip("\0")


def json_text(value: Any) -> str:
    if type(value) is int or type(value) is float:
        return repr(value)
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # JSON can spell half a character, which no other text can hold.
    return text if text.isascii() else text.encode(errors="replace").decode()


def json_texts(values: list[Any]) -> pa.Array:
    """`json_text` of each value but None."""
    types = set(map(type, values))
    if types == {float}:
        return texts(list(map(repr, values)))
    with suppress(OverflowError, UnicodeError):
        if types <= {int, type(None)}:
            return pa.array(values, pa.int64()).cast(TEXT)
        if types <= {str, type(None)}:
            return texts(values)
    return texts([None if value is None else json_text(value) for value in values])


def _note_kinds(records: Records, name: str, types: set[type]) -> None:
    for each in types - {type(None)}:
        kind = _KINDS.get(each, "text")
        if (before := records.kinds.setdefault(name, kind)) != kind:
            records.kinds[name] = "real" if {before, kind} == {"integer", "real"} else "text"
