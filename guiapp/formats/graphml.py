"""Reading GraphML, with yEd's labels and positions."""

from guiapp.formats.draft import Draft
from guiapp.formats.errors import FileProblem
from guiapp.formats.options import ReadOptions
from guiapp.formats.records import DIRECTED, ID, GraphRecords, Record, store_position
from guiapp.formats.source import Source
from guiapp.formats.xml_edges import EdgeKeys
from guiapp.formats.xml_stream import KINDS, Attributes, XmlReader, local_name
from guiapp.runtime.text import counted
from guiapp.runtime.work import Job

_LABEL_TAGS = ("NodeLabel", "EdgeLabel", "Label.Text")
_EDGE_KEYS = EdgeKeys("weight")


def read(source: Source, options: ReadOptions) -> Job[Draft]:
    reader = _GraphmlReader()
    yield from reader.parse(source)
    if reader.graphs == 0:
        raise FileProblem("The file holds no GraphML graph.")
    draft = reader.found.draft(reader.directed)
    # igraph numbers its nodes n0, n1 and so on, and keeps their names in an attribute.
    draft.label_by("name")
    if reader.graphs > 1:
        draft.notes.append(f"Read the first of {reader.graphs} graphs.")
    if reader.nested:
        draft.notes.append(f"Flattened {counted(reader.nested, 'nested graph')}.")
    if reader.hyperedges:
        draft.notes.append(f"Skipped {counted(reader.hyperedges, 'hyperedge')}.")
    return draft


def _key_name(key: Attributes) -> str:
    return key.get("attr.name") or key.get("id") or "data"


class _GraphmlReader(XmlReader):
    def __init__(self) -> None:
        super().__init__()
        self.keep_text()
        self.found = GraphRecords(_EDGE_KEYS.column)
        self.directed: bool | None = None
        self.graphs = self.nested = self.hyperedges = 0
        self._record_keys: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        """By the ids of the keys, which Gephi numbers apart for nodes and edges."""
        self._key: Attributes = {}
        self._data: str | None = None
        self._records: list[tuple[Record, int]] = []

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag == "data":
            self.pieces.clear()
            try:
                self._data = self._record_keys[self.open_tags[0]][attributes["key"]]
            except KeyError:
                self._data = self._undeclared(attributes.get("key", "data"))
        elif tag == "edge":
            if "directed" in attributes:
                attributes[DIRECTED] = "1" if attributes["directed"].lower() in ("true", "1") else "0"
            self._records.append((attributes, self.parser.CurrentLineNumber))
        elif tag == "node":
            self._records.append(({ID: attributes.get("id", "")}, self.parser.CurrentLineNumber))
        elif ":" in tag:
            return self.start(local_name(tag), attributes)
        else:
            self._start_other(tag, attributes)
        return self.open_tags.insert(0, tag)

    def end(self, _: str) -> None:
        tag = self.open_tags.popleft()
        if tag == "data":
            if self._data is not None and self.pieces:
                self._records[-1][0][self._data] = "".join(self.pieces)
            self._data = None
        elif tag == "edge" or tag == "node":
            record, line = self._records.pop()
            if self.graphs == 1:
                (self.found.edges if tag == "edge" else self.found.nodes).add(record, line)
            self._data = None
            self.pieces.clear()
        else:
            self._end_other(tag)

    def _start_other(self, tag: str, attributes: Attributes) -> None:
        self._data = None  # data with elements inside is a drawing, not a value
        if tag == "key":
            self._declare(attributes)
        elif tag == "graph":
            self._start_graph(attributes)
        elif tag == "Geometry" and self._records:
            self._place(attributes)
        elif tag == "hyperedge":
            self.hyperedges += 1
        elif self.open_tags[0] in _LABEL_TAGS:
            self._label()  # yEd puts the label's placement after its text
        self.pieces.clear()

    def _end_other(self, tag: str) -> None:
        if tag in _LABEL_TAGS:
            self._label()
        elif tag == "default" and self.open_tags[0] == "key" and (text := "".join(self.pieces)).strip():
            name, domain = _key_name(self._key), self._key.get("for", "all")
            for records, own in ((self.found.nodes, "node"), (self.found.edges, "edge")):
                if domain in (own, "all"):
                    records.defaults[name] = text
        self.pieces.clear()

    def _undeclared(self, key: str) -> str | None:
        domain = self.open_tags[0]
        if domain not in self._record_keys:
            return None
        return self._record_keys[domain].get(key, _EDGE_KEYS.key_in(domain, key))

    def _declare(self, key: Attributes) -> None:
        """Some programs declare a key for nodes and use it on edges, so the domain is only a preference."""
        self._key = key
        name, kind = _key_name(key), KINDS.get(key.get("attr.type", "").lower())
        for domain, keys in self._record_keys.items():
            if key.get("for", "all") not in (domain, "all"):
                keys.setdefault(key.get("id", ""), _EDGE_KEYS.key_in(domain, name))
                continue
            keys[key.get("id", "")] = _EDGE_KEYS.key_in(domain, name)
            kinds = self.found.of(domain).kinds
            # networkx declares one name twice when its values are of two types.
            if kind and kinds.get(name) not in ("text", "real"):
                kinds[name] = kind

    def _start_graph(self, attributes: Attributes) -> None:
        if self._records:
            self.nested += 1
            return
        self.graphs += 1
        if self.graphs == 1 and "edgedefault" in attributes:
            self.directed = attributes["edgedefault"].strip().lower() == "directed"

    def _label(self) -> None:
        if self._records and (text := "".join(self.pieces).strip()):
            record = self._records[-1][0]
            record.setdefault(_EDGE_KEYS.key_in("node" if ID in record else "edge", "label"), text)

    def _place(self, box: Attributes) -> None:
        try:
            x = float(box["x"]) + float(box.get("width", 0)) / 2
            y = float(box["y"]) + float(box.get("height", 0)) / 2
        except KeyError, ValueError:
            return
        store_position(self._records[-1][0], {"x": str(x), "y": str(y)}, y_runs_down=True)
