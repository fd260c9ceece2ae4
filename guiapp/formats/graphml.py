"""Reading GraphML, with yEd's labels and positions."""

from guiapp.formats.draft import Draft
from guiapp.formats.errors import FileProblem
from guiapp.formats.options import ReadOptions
from guiapp.formats.records import DIRECTED, ID, SOURCE, TARGET, GraphRecords, Record, store_position
from guiapp.formats.source import Source
from guiapp.formats.xml_stream import KINDS, Attributes, XmlReader
from guiapp.runtime.text import counted
from guiapp.runtime.work import Job

_LABEL_TAGS = ("NodeLabel", "EdgeLabel", "Label.Text")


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
        self.found = GraphRecords()
        self.directed: bool | None = None
        self.graphs = self.nested = self.hyperedges = 0
        self._names: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        """Of the keys, by their ids, which Gephi numbers apart for nodes and edges."""
        self._key: Attributes = {}
        self._data: str | None = None
        self._records: list[tuple[Record, int]] = []

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag == "data":
            names, key = self._names.get(self.open_tags[-1]), attributes.get("key", "data")
            self._data = None if names is None else names.get(key, key)
            return
        self._data = None  # data with elements inside is a drawing, not a value
        if tag == "edge":
            record = {SOURCE: attributes.pop("source", ""), TARGET: attributes.pop("target", "")}
            if "directed" in attributes:
                record[DIRECTED] = "1" if attributes["directed"].lower() in ("true", "1") else "0"
            if "weight" in attributes:
                record["weight"] = attributes["weight"]
            self._records.append((record, self.line))
        elif tag == "node":
            self._records.append(({ID: attributes.get("id", "")}, self.line))
        elif tag == "key":
            self._declare(attributes)
        elif tag == "graph":
            self._start_graph(attributes)
        elif tag == "Geometry" and self._records:
            self._place(attributes)
        elif tag == "hyperedge":
            self.hyperedges += 1
        elif self.open_tags[-1] in _LABEL_TAGS:
            self._label()  # yEd puts the label's placement after its text

    def end(self, tag: str) -> None:
        if tag == "data":
            if self._data is not None and (text := self.text):
                self._records[-1][0][self._data] = text
            self._data = None
        elif tag == "edge" or tag == "node":
            record, line = self._records.pop()
            if self.graphs == 1:
                self.found.of(tag).add(record, line)
        elif tag in _LABEL_TAGS:
            self._label()
        elif tag == "default" and self.open_tags[-1] == "key" and self.text.strip():
            name, domain = _key_name(self._key), self._key.get("for", "all")
            for records, own in ((self.found.nodes, "node"), (self.found.edges, "edge")):
                if domain in (own, "all"):
                    records.defaults[name] = self.text

    def _declare(self, key: Attributes) -> None:
        """Some programs declare a key for nodes and use it on edges, so the domain is only a preference."""
        self._key = key
        name, kind = _key_name(key), KINDS.get(key.get("attr.type", "").lower())
        for domain, names in self._names.items():
            if key.get("for", "all") not in (domain, "all"):
                names.setdefault(key.get("id", ""), name)
                continue
            names[key.get("id", "")] = name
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
        if self._records and (text := self.text.strip()):
            self._records[-1][0].setdefault("label", text)

    def _place(self, box: Attributes) -> None:
        try:
            x = float(box["x"]) + float(box.get("width", 0)) / 2
            y = float(box["y"]) + float(box.get("height", 0)) / 2
        except KeyError, ValueError:
            return
        store_position(self._records[-1][0], {"x": str(x), "y": str(y)}, y_runs_down=True)
