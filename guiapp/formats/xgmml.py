"""Reading XGMML, as Cytoscape writes it. Groups and nested networks are flattened."""

import re

from guiapp.formats.draft import Draft
from guiapp.formats.errors import FileProblem
from guiapp.formats.looks import COLOUR
from guiapp.formats.options import ReadOptions
from guiapp.formats.records import (
    DIRECTED,
    ID,
    SOURCE,
    TARGET,
    GraphRecords,
    Record,
    store_colour,
    store_position,
)
from guiapp.formats.source import Source
from guiapp.formats.values import Kind
from guiapp.formats.xml_stream import KINDS, Attributes, XmlReader, local_name
from guiapp.runtime.text import counted
from guiapp.runtime.work import Job

_KINDS: dict[str, Kind] = KINDS | {"real": "real", "list": "text"}
_TRUE = ("1", "true")


def is_xgmml(source: Source) -> bool:
    is_named = (
        source.name.lower().endswith(".xgmml") and re.search(r"<graph[\s>]", source.opening) is not None
    )
    return source.opening.startswith("<") and (is_named or "/XGMML" in source.opening[:2000])


def read(source: Source, options: ReadOptions) -> Job[Draft]:
    reader = _XgmmlReader()
    yield from reader.parse(source)
    if reader.graphs == 0:
        raise FileProblem("The file holds no XGMML graph.")
    for record, line in reader.inner_edges.values():
        reader.found.edges.add(record, line)
    draft = reader.found.draft(reader.directed)
    draft.name_by_labels()  # Cytoscape's ids change from one export to the next
    if reader.graphs > 1:
        draft.notes.append(f"Flattened {counted(reader.graphs - 1, 'nested graph')}.")
    if reader.group_edges:
        draft.notes.append(f"Skipped {counted(reader.group_edges, 'edge')} that Cytoscape added for a group.")
    return draft


class _XgmmlReader(XmlReader):
    def __init__(self) -> None:
        super().__init__()
        self.found = GraphRecords()
        self.directed: bool | None = None
        self.graphs = self.group_edges = 0
        self._records: list[tuple[Record, int]] = []
        self.inner_edges: dict[tuple[str, str, str], tuple[Record, int]] = {}
        """Those inside a group, which Cytoscape 2 lists again outside it while the group is open."""
        self._list: str | None = None
        """The attribute whose members are being read."""

    def start(self, tag: str, attributes: Attributes) -> None:
        tag, parent = local_name(tag), self.open_tags[0]
        self.open_tags.insert(0, tag)
        if tag == "att" and parent in ("node", "edge"):
            self._store(parent, attributes)
        elif (
            tag == "att" and self._list and self.open_tags[2] in ("node", "edge") and attributes.get("value")
        ):
            record, value = self._records[-1][0], attributes["value"]
            record[self._list] = f"{record[self._list]}, {value}" if self._list in record else value
        elif tag == "node" or tag == "edge":
            self._records.append((_opened(tag, attributes), self.parser.CurrentLineNumber))
        elif tag == "graphics" and parent == "node":
            record = self._records[-1][0]
            store_position(record, attributes, y_runs_down=True)
            if "fill" in attributes:
                store_colour(record, attributes["fill"], has_own=COLOUR in self.found.nodes.kinds)
        elif tag == "graph":
            self.graphs += 1
            if self.graphs == 1 and "directed" in attributes:
                self.directed = attributes["directed"].lower() in _TRUE

    def end(self, _: str) -> None:
        if self.open_tags.popleft() in ("node", "edge"):
            record, line = self._records.pop()
            if record.pop("__isMetaEdge", "").lower() in _TRUE:
                self.group_edges += 1
            elif ID in record:
                self.found.nodes.add(record, line)
            elif SOURCE in record:
                self._link(record, line)

    def _link(self, record: Record, line: int) -> None:
        key = record[SOURCE], record[TARGET], record.get("label", "")
        if self._records:
            self.inner_edges[key] = record, line
        else:
            self.inner_edges.pop(key, None)
            self.found.edges.add(record, line)

    def _store(self, domain: str, attributes: Attributes) -> None:
        name, kind = attributes.get("name") or attributes.get("label"), attributes.get("type", "").lower()
        self._list = name if kind == "list" else None
        if name and kind in _KINDS:
            self.found.of(domain).kinds[name] = _KINDS[kind]
        if name and attributes.get("value"):
            self._records[-1][0][name] = attributes["value"]


def _opened(tag: str, attributes: Attributes) -> Record:
    if "xlink:href" in attributes:
        return {}  # it refers to one that is declared elsewhere
    record = {key: attributes[key] for key in ("label", "weight") if attributes.get(key)}
    if tag == "node":
        return record | {ID: attributes.get("id") or attributes.get("label", "")}
    record[SOURCE], record[TARGET] = attributes.get("source", ""), attributes.get("target", "")
    if "cy:directed" in attributes:
        record[DIRECTED] = "1" if attributes["cy:directed"].lower() in _TRUE else "0"
    return record
