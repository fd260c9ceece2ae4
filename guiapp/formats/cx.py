"""Reading CX and CX2, of Cytoscape and NDEx: JSON in fragments, each of some aspect of the network."""

import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats import limits
from guiapp.formats.draft import Columns, Draft
from guiapp.formats.errors import FileProblem
from guiapp.formats.json_rows import (
    JsonRows,
    Row,
    as_own,
    attribute_name,
    json_record,
    json_text,
    json_texts,
    values_of,
)
from guiapp.formats.json_stream import Place, walk_json
from guiapp.formats.options import ReadOptions
from guiapp.formats.records import (
    BATCH,
    DIRECTED,
    ID,
    SOURCE,
    TARGET,
    GraphRecords,
    Record,
    Records,
    store_position,
)
from guiapp.formats.source import Source
from guiapp.formats.values import TEXT, Kind, flags, present, taken, texts
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.work import Job

_OPENING = re.compile(
    r'\[\s*\{\s*"(numberVerification|CXVersion|hasFragments|metaData|attributeDeclarations)"'
    r'|\[\s*\{\s*"(nodes|edges)"\s*:\s*\[\s*\{[^{}]*"@id"'
)
_OWN_FIELDS = {"n": "name", "r": "represents", "i": "interaction"}
_KINDS: dict[str, Kind] = {"integer": "integer", "long": "integer", "double": "real", "boolean": "boolean"}
_DOMAINS = {"nodes": "node", "edges": "edge", "nodeAttributes": "node", "edgeAttributes": "edge"}


def is_cx(source: Source) -> bool:
    is_named = source.name.lower().endswith((".cx", ".cx2")) and source.opening.startswith("[")
    return is_named or _OPENING.match(source.opening) is not None


def read(source: Source, options: ReadOptions) -> Job[Draft]:
    reader = _CxReader()
    yield from walk_json(source, reader.visit, in_fragments=True)
    if reader.found.edges.defaults.get("directed") in ("true", "false"):
        reader.found.edges.defaults[DIRECTED] = reader.found.edges.defaults.pop("directed")
    for domain, elements in reader.elements.items():
        reader.rows[domain].flush()
        columns, lines = elements.as_text()
        ids = columns.pop(ID, pa.nulls(len(lines), TEXT))
        columns = yield from reader.details[domain].joined_to(columns, ids, source)
        if domain == "node":
            columns[ID] = ids
        elif (said := columns.get("directed")) is not None:  # as NDEx says it
            is_flag = flags(pc.is_in(said, texts(["true", "false"])))
            columns[DIRECTED], columns["directed"] = (
                pc.if_else(is_flag, said, None),
                pc.if_else(is_flag, None, said),
            )
        records = reader.found.of(domain)
        records.extend(_in_order_of_use(columns), lines)
        records.kinds |= elements.kinds | reader.details[domain].kinds
    # Every edge has a source and a target, but few files say whether their order means anything.
    draft = reader.found.draft(directed=None)
    if "label" not in draft.node_columns:
        draft.label_by("name")
        if draft.name_by_labels():
            draft.node_columns.pop("name", None)
    if reader.subnetworks > 1:
        draft.notes.append(f"Read the {reader.subnetworks} networks of the collection as one.")
    return draft


class _Details:
    """In CX, attributes and positions are aspects of their own, which may come in any order."""

    def __init__(self) -> None:
        self.kinds: dict[str, Kind] = {}
        self._numbers: dict[str, int] = {}
        self._owners, self._values, self._names = [texts([])], [texts([])], [np.empty(0, np.int32)]
        self._waiting: tuple[list[Any], list[Any], list[str]] = [], [], []

    def add_attributes(self, rows: list[Row]) -> None:
        """CX spells every value as text, and gives its type beside it."""
        rows = [row for row in rows if row.get("n") is not None and row.get("v") is not None]
        names = list(map(attribute_name, values_of(rows, "n")))
        for name, kind in dict(zip(names, values_of(rows, "d"), strict=True)).items():
            self.kinds[name] = _KINDS.get(str(kind), "text")
        owners, values = values_of(rows, "po"), values_of(rows, "v")
        if list not in map(type, owners):
            self.add(owners, values, names)
            return
        for owner, value, name in zip(owners, values, names, strict=True):
            several = owner if isinstance(owner, list) else [owner]
            self.add(several, [json_text(value)] * len(several), [name] * len(several))

    def add(self, owners: list[Any], values: list[Any], names: list[str]) -> None:
        for waiting, more in zip(self._waiting, (owners, values, names), strict=True):
            waiting += more
        if len(self._waiting[0]) >= BATCH:
            self._flush()

    def joined_to(self, columns: Columns, ids: pa.Array, source: Source) -> Job[Columns]:
        self._flush()
        ids, values, names = ids.fill_null(""), pa.concat_arrays(self._values), np.concatenate(self._names)
        owners, firsts = _places(pa.concat_arrays(self._owners).fill_null(""), ids), _places(ids, ids)
        used = np.bincount(names[owners >= 0], minlength=len(self._numbers))
        limits.ATTRIBUTES.check(count := int(np.count_nonzero(used)))
        limits.EMPTY_CELLS.check((count - limits.FREE_GAPS) * len(ids) - int(used.sum()))
        for name, number in self._numbers.items():
            if used[number]:
                entries, latest = np.flatnonzero((names == number) & (owners >= 0)), np.full(len(ids), -1)
                np.maximum.at(latest, owners[entries], entries)
                column = taken(values, latest[firsts])
                columns[name] = column.fill_null(columns[name]) if name in columns else column
                yield source.progress()
        return columns

    def _flush(self) -> None:
        (owners, values, names), self._waiting = self._waiting, ([], [], [])
        for name in dict.fromkeys(names):
            self._numbers.setdefault(name, len(self._numbers))
        self._owners.append(json_texts(owners))
        self._values.append(json_texts(values))
        self._names.append(np.array(list(map(self._numbers.get, names)), np.int32))


class _CxReader:
    def __init__(self) -> None:
        self.found = GraphRecords()
        self.elements = {"node": Records(limits.NODES), "edge": Records(limits.EDGES)}
        """Without their details."""
        self.rows = {domain: JsonRows(records) for domain, records in self.elements.items()}
        self.details = {"node": _Details(), "edge": _Details()}
        self.subnetworks = 0
        self._aliases: dict[str, dict[str, str]] = {"node": {}, "edge": {}}

    def visit(self, place: Place, index: int | None, values: list[Any], lines: list[int]) -> None:
        if len(place) != 1:
            return
        if set(map(type, values)) != {dict}:
            lines = [line for line, value in zip(lines, values, strict=True) if isinstance(value, dict)]
            values = [value for value in values if isinstance(value, dict)]
        aspect = place[0]
        if aspect in ("nodes", "edges"):
            domain = _DOMAINS[aspect]
            self.rows[domain].extend([self._row(domain, value) for value in values], lines, {})
        elif aspect in ("nodeAttributes", "edgeAttributes"):
            self.details[_DOMAINS[aspect]].add_attributes(values)
        else:
            for value, line in zip(values, lines, strict=True):
                self._other(aspect, value, line)

    def _other(self, aspect: str, value: Row, line: int) -> None:
        if aspect == "cartesianLayout":
            drawn = _position(value)
            self.details["node"].add([json_text(value.get("node"))] * len(drawn), [*drawn.values()], [*drawn])
        elif aspect == "attributeDeclarations":
            for key, domain in _DOMAINS.items():
                self._declare(domain, _members(value.get(key)))
        elif aspect in ("cySubNetworks", "subNetworks"):
            self.subnetworks += 1
        elif aspect == "status" and value.get("success") is False:
            raise FileProblem("The file says that its export failed. Export it again.", line)

    def _row(self, domain: str, value: Row) -> Row:
        row: Row = {name: value[key] for key, name in _OWN_FIELDS.items() if key in value}
        if "v" in value:
            row |= {self._aliases[domain].get(key, key): each for key, each in _members(value["v"]).items()}
        row[ID,] = value.get("@id", value.get("id"))
        if domain == "edge":
            row[SOURCE,], row[TARGET,] = value.get("s"), value.get("t")
        elif "x" in value:
            row |= as_own(_position(value))
        return row

    def _declare(self, domain: str, declarations: dict[str, Any]) -> None:
        for name, declaration in declarations.items():
            if isinstance(alias := _members(declaration).get("a"), str):
                self._aliases[domain][alias] = name
            default = json_record({name: _members(declaration).get("v")}, self.elements[domain])
            self.found.of(domain).defaults |= default


def _members(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _position(value: Row) -> Record:
    record: Record = {}
    place = {axis: json_text(value[axis]) for axis in "xy" if value.get(axis) is not None}
    store_position(record, place, y_runs_down=True)
    return record


def _places(ids: pa.Array, among: pa.Array) -> Int64s:
    return np.asarray(pc.index_in(ids, among).fill_null(-1), np.int64)


def _in_order_of_use(columns: Columns) -> Columns:
    used = [name for name, column in columns.items() if column.null_count < len(column)]
    return {name: columns[name] for name in sorted(used, key=lambda name: present(columns[name]).argmax())}
