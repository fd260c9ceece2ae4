"""Reading GEXF of any version. A dynamic graph is read as all that it ever holds, with its edges' times."""

import pyarrow as pa

from guiapp.formats.draft import Draft
from guiapp.formats.errors import FileProblem
from guiapp.formats.gexf_spells import ALWAYS, Spell, as_time_set, in_succession, shared, spells_in
from guiapp.formats.looks import COLOUR
from guiapp.formats.options import ReadOptions
from guiapp.formats.records import DIRECTED, ID, GraphRecords, Record, store_colour, store_position
from guiapp.formats.source import Source
from guiapp.formats.values import unused
from guiapp.formats.xml_edges import EdgeKeys
from guiapp.formats.xml_stream import KINDS, Attributes, XmlReader, local_name
from guiapp.runtime.work import Job
lazy from guiapp.graph.slicing.times import SPELLS

_DIRECTED = {"directed": "1", "dir": "1", "undirected": "0", "mutual": "0", "sim": "0", "dou": "0"}
_START, _END, _SPELLS = "\0time", "\0end", "\0spells"
_EDGE_KEYS = EdgeKeys("weight", "label", "kind")


def read(source: Source, options: ReadOptions) -> Job[Draft]:
    reader = _GexfReader()
    yield from reader.parse(source)
    if not reader.has_graph:
        raise FileProblem("The file holds no GEXF graph.")
    draft = reader.found.draft(reader.directed)
    if "label" in draft.node_columns and draft.node_columns["label"] == draft.names:
        del draft.node_columns["label"]
    weights = draft.edge_columns.get("weight")
    if weights is not None and weights.null_count:
        # The format says that these are 1, so they are not missing.
        draft.edge_columns["weight"] = weights.fill_null(pa.scalar(1).cast(weights.type))
    for key in (_START, _END):
        if key in draft.edge_columns:
            draft.time_columns.append(name := unused(key[1:], draft.edge_columns))
            draft.edge_columns[name] = draft.edge_columns.pop(key)
    if (
        (spells := draft.edge_columns.pop(_SPELLS, None)) is not None
        and reader.has_time
        and reader.has_spells
    ):
        draft.edge_columns[SPELLS] = spells
        draft.time_columns.append(SPELLS)
    if reader.has_changing_values:
        draft.notes.append("Attributes that change with time have their latest values.")
    return draft


def _times(attributes: Attributes) -> Record:
    start = attributes.get("timestamp") or attributes.get("start") or attributes.get("startopen")
    end = attributes.get("end") or attributes.get("endopen")
    return {name: value for name, value in ((_START, start), (_END, end)) if value}


def _record_key(domain: str, title: str) -> str:
    is_weight = domain == "edge" and title == "Weight"  # Gephi's has the capital
    return _EDGE_KEYS.key_in(domain, "weight" if is_weight else title)


def _moment(times: Record) -> tuple[float, str]:
    """For comparing. Dates are written so that they sort as text."""
    try:
        return float(times.get(_START, "-inf")), ""
    except ValueError:
        return 0.0, times[_START]


class _GexfReader(XmlReader):
    def __init__(self) -> None:
        super().__init__()
        self.found = GraphRecords(_EDGE_KEYS.column)
        self.directed = self.has_graph = self.is_dynamic = self.has_changing_values = False
        self._record_keys: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        """By the ids of the attributes."""
        self._declaring = "node"
        self._title = ""
        self._open: list[tuple[Record, str, int, list[Spell]]] = []
        """The nodes or the edge being read, each with its tag, its line and its spells."""
        self._moments: dict[str, tuple[float, str]] = {}
        """When each attribute of the innermost took the value that its record has."""
        self._timed_weights: list[tuple[Record, Spell]] = []
        self._lifetimes: dict[str, list[Spell]] = {}
        self.has_time = self.has_spells = False
        """Whether any edge has a time, and whether any has another than the one moment in its `time`."""

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag == "attvalue":
            if self._open and (value := attributes.get("value")):
                self._store(value, attributes)
        elif tag == "edge":
            if "type" in attributes and (directed := _DIRECTED.get(attributes["type"].lower())):
                attributes[DIRECTED] = directed
            spells = []
            if self.is_dynamic:
                spells = spells_in(attributes)
                attributes |= _times(attributes)
            self._open.append((attributes, tag, self.parser.CurrentLineNumber, spells))
        elif tag == "attvalues":
            pass
        elif tag == "node":
            record: Record = {key: attributes[key] for key in ("label", "pid") if key in attributes}
            record[ID] = attributes.get("id", "")
            spells = spells_in(attributes) if self.is_dynamic else []
            self._open.append((record, tag, self.parser.CurrentLineNumber, spells))
            self._moments.clear()
        elif ":" in tag:
            return self.start(local_name(tag), attributes)
        elif self._open:
            self._describe(tag, attributes)
        else:
            self._declare(tag, attributes)
        return self.open_tags.insert(0, tag)

    def end(self, _: str) -> None:
        tag = self.open_tags.popleft()
        if tag == "edge" or tag == "node":
            record, _, line, spells = self._open.pop()
            if spells and tag == "node":
                self._lifetimes[record[ID]] = spells
            if self._timed_weights:
                weights, times = zip(*self._timed_weights, strict=True)
                for timed, spell in zip(weights, in_succession(list(times)), strict=True):
                    self.found.edges.add(self._with_spells(record | timed, spells, [spell]), line)
                self._timed_weights.clear()
            elif tag == "edge":
                self.found.edges.add(self._with_spells(record, spells) if self.is_dynamic else record, line)
            else:
                self.found.nodes.add(record, line)
            if self._moments:
                self._moments.clear()
        elif tag == "default" and self.open_tags[0] == "attribute":
            if (text := "".join(self.pieces)).strip():
                self.found.of(self._declaring).defaults[self._title] = text
            self.keep_text(False)

    def _declare(self, tag: str, attributes: Attributes) -> None:
        if tag == "attribute":
            key = attributes.get("id", "")
            self._title = attributes.get("title") or key
            self._record_keys[self._declaring][key] = _record_key(self._declaring, self._title)
            kind = KINDS.get(attributes.get("type", "").lower())
            if kind is not None:
                self.found.of(self._declaring).kinds[self._title] = kind
        elif tag == "default" and self.open_tags[0] == "attribute":
            self.keep_text()
        elif tag == "attributes":
            self._declaring = "edge" if attributes.get("class", "").lower() == "edge" else "node"
        elif tag == "graph":
            self.has_graph = True
            self.directed = _DIRECTED.get(attributes.get("defaultedgetype", "").lower()) == "1"
            self.is_dynamic = attributes.get("mode") == "dynamic"

    def _with_spells(self, record: Record, *limits: list[Spell]) -> Record:
        """An edge is there only while both of its ends are."""
        ends = record.get("source", ""), record.get("target", "")
        spells = shared(*limits, *(self._lifetimes.get(end, []) for end in ends))
        self.has_time |= spells != [ALWAYS]
        self.has_spells |= len(spells) != 1 or spells[0].start != spells[0].end or _START not in record
        return record | {_SPELLS: as_time_set(spells)}

    def _describe(self, tag: str, attributes: Attributes) -> None:
        record, domain, _, spells = self._open[-1]
        if tag in ("spell", "slice"):
            spells += spells_in(attributes)
            if domain == "edge":
                # From the start of the first to the end of the last.
                record.pop(_END, None)
                record |= _times(attributes) | record
        elif tag == "position" and domain == "node":
            store_position(record, attributes, y_runs_down=False)
        elif tag == "color" and domain == "node":
            try:
                rgb = attributes.get("hex") or f"#{bytes([int(attributes[key]) for key in 'rgb']).hex()}"
            except KeyError, ValueError:
                return
            store_colour(record, rgb, has_own=COLOUR in self._record_keys["node"].values())

    def _store(self, value: str, attributes: Attributes) -> None:
        record, domain, _, _ = self._open[-1]
        name = attributes.get("for") or attributes.get("id", "")
        key = self._record_keys[domain].get(name) or _record_key(domain, name)
        if len(attributes) > 2 and (times := _times(attributes)):
            if domain == "edge" and key == "weight":
                self._timed_weights.append(({**times, key: value}, spells_in(attributes)[0]))
                return
            moment = _moment(times)
            self.has_changing_values |= key in record
            if moment < self._moments.get(key, moment):
                return
            self._moments[key] = moment
        record[key] = value
