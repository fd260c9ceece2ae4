"""Reading GEXF of any version. A dynamic graph is read as all that it ever holds, with its edges' times."""

from contextlib import suppress

import pyarrow as pa

from guiapp.formats.draft import Draft
from guiapp.formats.errors import FileProblem
from guiapp.formats.gexf_spells import Spell, as_time_set, in_succession, shared, spells_in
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
from guiapp.formats.values import unused
from guiapp.formats.xml_stream import KINDS, Attributes, XmlReader
from guiapp.runtime.work import Job
lazy from guiapp.graph.slicing.times import SPELLS

_DIRECTED = {"directed": "1", "dir": "1", "undirected": "0", "mutual": "0", "sim": "0", "dou": "0"}
_START, _END, _SPELLS = "\0time", "\0end", "\0spells"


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
            draft.edge_columns[unused(key[1:], draft.edge_columns)] = draft.edge_columns.pop(key)
    if (
        (spells := draft.edge_columns.pop(_SPELLS, None)) is not None
        and reader.has_time
        and reader.has_spells
    ):
        draft.edge_columns[SPELLS] = spells
    if reader.is_dynamic:
        draft.notes.append(
            "The graph changes with time. Unless it is sliced, the weights that an edge has at different "
            "times add up. Other attributes have their latest values."
        )
    return draft


def _times(attributes: Attributes) -> Record:
    start = attributes.get("timestamp") or attributes.get("start") or attributes.get("startopen")
    end = attributes.get("end") or attributes.get("endopen")
    return {name: value for name, value in ((_START, start), (_END, end)) if value}


def _moment(times: Record) -> tuple[float, str]:
    """For comparing. Dates are written so that they sort as text."""
    try:
        return float(times.get(_START, "-inf")), ""
    except ValueError:
        return 0.0, times[_START]


class _GexfReader(XmlReader):
    def __init__(self) -> None:
        super().__init__()
        self.found = GraphRecords()
        self.directed = self.has_graph = self.is_dynamic = False
        self._titles: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        self._declaring = "node"
        self._title = ""
        self._open: list[tuple[Record, str, int]] = []
        """The nodes or the edge being read, each with its tag and its line."""
        self._moments: dict[str, tuple[float, str]] = {}
        """When each attribute of the innermost took the value that its record has."""
        self._timed_weights: list[tuple[Record, Spell]] = []
        self._spells: list[list[Spell]] = []
        """Of each of those that are being read."""
        self._lifetimes: dict[str, list[Spell]] = {}
        self.has_time = self.has_spells = False
        """Whether any edge has a time, and whether any has another than the one moment in its `time`."""

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag == "edge" or tag == "node":
            self._spells.append(spells_in(attributes) if self.is_dynamic else [])
        if tag == "edge":
            record: Record = {
                key: attributes[key] for key in ("weight", "label", "kind") if key in attributes
            }
            record[SOURCE], record[TARGET] = attributes.get("source", ""), attributes.get("target", "")
            if "type" in attributes and (directed := _DIRECTED.get(attributes["type"].lower())):
                record[DIRECTED] = directed
            if self.is_dynamic:
                record |= _times(attributes)
            self._open.append((record, tag, self.line))
        elif tag == "node":
            record = {key: attributes[key] for key in ("label", "pid") if key in attributes}
            record[ID] = attributes.get("id", "")
            self._open.append((record, tag, self.line))
            self._moments.clear()
        elif self._open:
            self._describe(tag, attributes)
        elif tag == "attribute":
            key = attributes.get("id", "")
            self._title = self._titles[self._declaring][key] = attributes.get("title") or key
            kind = KINDS.get(attributes.get("type", "").lower())
            if kind is not None:
                self.found.of(self._declaring).kinds[self._title] = kind
        elif tag == "attributes":
            self._declaring = "edge" if attributes.get("class", "").lower() == "edge" else "node"
        elif tag == "graph":
            self.has_graph = True
            self.directed = _DIRECTED.get(attributes.get("defaultedgetype", "").lower()) == "1"
            self.is_dynamic = attributes.get("mode") == "dynamic"

    def end(self, tag: str) -> None:
        if tag == "edge" or tag == "node":
            record, _, line = self._open.pop()
            spells = self._spells.pop()
            if spells and tag == "node":
                self._lifetimes[record[ID]] = spells
            if self._timed_weights:
                weights, times = zip(*self._timed_weights, strict=True)
                for timed, spell in zip(weights, in_succession(list(times)), strict=True):
                    self.found.edges.add(self._with_spells(record | timed, spells, [spell]), line)
                self._timed_weights.clear()
            elif tag == "edge" and self.is_dynamic:
                self.found.edges.add(self._with_spells(record, spells), line)
            else:
                self.found.of(tag).add(record, line)
            self._moments.clear()
        elif tag == "default" and self.open_tags[-1] == "attribute" and self.text.strip():
            self.found.of(self._declaring).defaults[self._title] = self.text

    def _with_spells(self, record: Record, *limits: list[Spell]) -> Record:
        """An edge is there only while both of its ends are."""
        spells = shared(*limits, *(self._lifetimes.get(record[end], []) for end in (SOURCE, TARGET)))
        self.has_time |= spells != shared()
        self.has_spells |= len(spells) != 1 or spells[0].start != spells[0].end or _START not in record
        return record | {_SPELLS: as_time_set(spells)}

    def _describe(self, tag: str, attributes: Attributes) -> None:
        record, domain, _ = self._open[-1]
        if tag in ("spell", "slice"):
            self._spells[-1] += spells_in(attributes)
        if tag == "attvalue":
            self._store(record, domain, attributes)
        elif domain == "edge":
            if tag in ("spell", "slice"):
                # From the start of the first to the end of the last.
                record.pop(_END, None)
                record |= _times(attributes) | record
        elif tag == "position":
            store_position(record, attributes, y_runs_down=False)
        elif tag == "color":
            with suppress(KeyError, ValueError):
                colour = attributes.get("hex") or "#" + bytes(int(attributes[key]) for key in "rgb").hex()
                store_colour(record, colour, has_own=COLOUR in self._titles["node"].values())

    def _store(self, record: Record, domain: str, attributes: Attributes) -> None:
        if not (value := attributes.get("value")):
            return
        key = attributes.get("for") or attributes.get("id", "")
        title = self._titles[domain].get(key, key)
        is_weight = domain == "edge" and title in ("weight", "Weight")  # Gephi's has the capital
        if len(attributes) > 2 and (times := _times(attributes)):
            if is_weight:
                self._timed_weights.append(({**times, "weight": value}, spells_in(attributes)[0]))
                return
            moment = _moment(times)
            if moment < self._moments.get(title, moment):
                return
            self._moments[title] = moment
        record["weight" if is_weight else title] = value
