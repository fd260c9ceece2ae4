"""Reading JSON: node-link, adjacency, graphology, Cytoscape, VOSviewer, Kumu, Neo4j and lists of edges."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats.draft import Draft
from guiapp.formats.errors import FileProblem, listed
from guiapp.formats.json_rows import JsonRows, Row, as_own, json_text, values_of
from guiapp.formats.json_stream import Place, walk_json
from guiapp.formats.options import ReadOptions
from guiapp.formats.records import DIRECTED, ID, SOURCE, TARGET, GraphRecords, Record, store_position
from guiapp.formats.source import Source
from guiapp.formats.tables.headings import end_columns
from guiapp.formats.values import numerals
from guiapp.runtime.work import Job

_NODE_LISTS = ("nodes", "vertices")
_EDGE_LISTS = ("links", "edges", "arcs", "connections", "relationships", "rels")
_VOSVIEWER_NODES = ("network", "items")
_ID_KEYS = ("id", "key", "Id", "ID", "_id", "name", "label")
# Most programs keep attributes one level down.
_INNER_KEYS = ("data", "attributes", "metadata", "properties")
# Objects without these keys are rows as they stand.
_NODE_RULE_KEYS = {*_INNER_KEYS, "position"}
_EDGE_RULE_KEYS = {*_INNER_KEYS, "start", "direction", "directed", "undirected"}
_WITHOUT_KEY = {"key": None}
"""It only tells repeated edges apart."""
_KUMU_DIRECTIONS = {"directed": True, "undirected": False, "mutual": False}


def read(source: Source, options: ReadOptions) -> Job[Draft]:
    reader = _JsonReader()
    yield from walk_json(source, reader.visit)
    yield from reader.link_neighbours(source)
    reader.nodes.flush()
    reader.edges.flush()
    if not reader.edge_count and (reader.has_unread_edges or not reader.ids):
        raise FileProblem("The JSON holds no graph. It needs a list 'nodes' and a list 'links' or 'edges'.")
    draft = reader.found.draft(reader.directed, reader.ends_as_ids)
    draft.label_by("name")
    draft.notes += reader.notes
    if reader.is_vosviewer and options.weight is None and "strength" in draft.edge_columns:
        draft.weight = "strength"
    return draft


class _JsonReader:
    def __init__(self) -> None:
        self.found = GraphRecords()
        self.nodes, self.edges = JsonRows(self.found.nodes), JsonRows(self.found.edges)
        self.directed: bool | None = None
        self.ids: list[str] = []
        self.edge_count = 0
        self.has_unread_edges = self.is_vosviewer = False
        self.notes: list[str] = []
        self._ids_are_numbers = self._ends_are_numbers = True
        self._end_keys = "source", "target"
        self._owner: Place | None = None
        self._edge_list = ""
        self._has_own_ids = True
        self._adjacency: list[tuple[list[Any], int]] = []
        self._has_several_graphs = False
        self._seen_names: set[str] = set()

    def visit(self, place: Place, index: int | None, values: list[Any], lines: list[int]) -> None:
        key = place[-1].lower() if place else ""
        if len(place) > 1:
            self.has_unread_edges |= any(each in _EDGE_LISTS for each in place[:-1])
        if index is None:
            (value,) = values
            if key == "directed" and isinstance(value, bool):
                self.directed = value
            elif place == ("options", "type") and value in ("directed", "undirected", "mixed"):
                self.directed = value != "undirected"  # graphology's edges are arcs unless they say not
        elif key in _EDGE_LISTS and self._is_first_graph(place):
            # A file may give the same edges under both names, to suit two readers.
            self._edge_list = self._edge_list or key
            if key == self._edge_list:
                self._edges(values, lines)
        elif key in _NODE_LISTS and self._is_first_graph(place):
            self._nodes(values, lines)
        elif place == _VOSVIEWER_NODES and self._is_first_graph(place):
            self.is_vosviewer, self.directed = True, False
            self._nodes(list(map(_with_measures, values)), lines)
        elif key == "adjacency":
            self._adjacency += [each for each in zip(values, lines, strict=True) if isinstance(each[0], list)]
        elif key in ("", "elements", "graphs"):
            for at, (value, line) in enumerate(zip(values, lines, strict=True), index):
                self._element(place, at, value, line)

    def link_neighbours(self, source: Source) -> Job[None]:
        """networkx's lists have an undirected edge at both of its ends, and may precede the nodes."""
        done: set[str] = set()
        for node, (neighbours, line) in zip(self.ids, self._adjacency, strict=False):
            for neighbour in neighbours:
                if isinstance(neighbour, dict) and _id(neighbour.get("id")) not in done:
                    others = {name: each for name, each in neighbour.items() if name != "id"}
                    self._edge({**others, "source": node, "target": neighbour.get("id")}, line)
                    if self.edge_count % 5000 == 0:
                        yield source.progress()
            if self.directed is False:
                done.add(node)

    def ends_as_ids(self, ids: pa.Array, ends: pa.Array) -> pa.Array:
        """d3 refers to a node by its position in the list. That is meant where the numbers are not ids."""
        if not self._ends_are_numbers or len(ids) == 0:
            return ends
        by_id = pc.is_in(ends, ids).true_count
        positions = pc.index_in(ends, numerals(0, len(ids)))
        if positions.null_count or (by_id == len(ends) and self._has_own_ids):
            return ends
        if self._has_own_ids and self._ids_are_numbers:
            self.notes.append("The edges' ends are not all ids, so they were taken as positions in the list.")
        return ids.take(positions)

    def _is_first_graph(self, place: Place) -> bool:
        if self._owner is None:
            self._owner = place[:-1]
        elif self._owner != place[:-1] and not self._has_several_graphs:
            self._has_several_graphs = True
            self.notes.append("The file holds more than one graph; the first was read.")
        return self._owner == place[:-1]

    def _element(self, place: Place, index: int, value: Any, line: int) -> None:
        """An element of a list that may hold nodes, edges or whole graphs."""
        if isinstance(value, dict) and isinstance(value.get("nodes"), list | dict):
            for key, part in value.items():
                if key == "nodes" and isinstance(part, dict):
                    part = [{**node, "id": name} for name, node in part.items() if isinstance(node, dict)]
                for at, each in enumerate(part) if isinstance(part, list) else [(None, part)]:
                    if key in (*_NODE_LISTS, *_EDGE_LISTS, "directed"):
                        self.visit((*place, str(index), key), at, [each], [line])
        elif isinstance(value, dict) and isinstance(data := value.get("data"), dict):
            is_edge = value.get("group") == "edges" or ("source" in data and "target" in data)
            (self._edge if is_edge else self._node)(value, line)
        elif isinstance(value, dict) and value.get("type") == "node" and not place:  # Neo4j
            self._node(value, line)
        elif isinstance(value, dict) and place == ("elements",):  # Kumu
            self._node({"id" if key == "_id" else key: each for key, each in value.items()}, line)
        elif not place:
            self._edge(value, line)

    def _nodes(self, values: list[Any], lines: list[int]) -> None:
        if types := _id_types(values, ["id"], _NODE_RULE_KEYS):
            self._ids_are_numbers &= types == {int}
            self.ids += map(json_text, values_of(values, "id"))
            self.nodes.extend(values, lines, {"id": (ID,)})
        else:
            self.nodes.extend(map(self._node_row, values), lines, {})

    def _edges(self, values: list[Any], lines: list[int]) -> None:
        if types := _id_types(values, self._end_keys, _EDGE_RULE_KEYS):
            self._ends_are_numbers &= types == {int}
            self.edge_count += len(values)
            source, target = self._end_keys
            self.edges.extend(values, lines, {source: (SOURCE,), target: (TARGET,), **_WITHOUT_KEY})
        else:
            self.edges.extend(map(self._edge_row, values, lines, strict=True), lines, _WITHOUT_KEY)

    def _node(self, value: Any, line: int) -> None:
        self.nodes.extend([self._node_row(value)], [line], {})

    def _edge(self, value: Any, line: int) -> None:
        self.edges.extend([self._edge_row(value, line)], [line], _WITHOUT_KEY)

    def _node_row(self, value: Any) -> Row:
        fields = _flat(value) if isinstance(value, dict) else {"id": value}
        if fields.get("type") == "node" and "properties" in value:  # Neo4j
            del fields["type"]
        key = next((key for key in _ID_KEYS if fields.get(key) is not None), None)
        if key == "key" and self.directed is None:
            self.directed = True  # graphology's default
        name = len(self.ids) if key is None else fields[key]
        row: Row = {}
        if key in ("name", "label"):
            # Where edges go by position, names need not be unique.
            self._has_own_ids = False
            if isinstance(name, str) and json_text(name) in self._seen_names:
                row["label",], name = json_text(name), f"{name} ({len(self.ids)})"
            self._seen_names.add(json_text(name))
        if key is not None:
            del fields[key]
        self._ids_are_numbers &= type(name) is int
        self.ids.append(_id(name))
        row |= fields
        if isinstance(value, dict) and isinstance(position := value.get("position"), dict):
            row.pop("position", None)
            drawn: Record = {}
            store_position(
                drawn, {axis: json_text(each) for axis, each in position.items()}, y_runs_down=True
            )
            row |= as_own(drawn)
        row[ID,] = self.ids[-1]
        return row

    def _edge_row(self, value: Any, line: int) -> Row:
        if isinstance(value, list) and 2 <= len(value) <= 3:
            third = value[2] if len(value) > 2 else {}
            value = {
                **(third if isinstance(third, dict) else {"weight": third}),
                "source": value[0],
                "target": value[1],
            }
        if not isinstance(value, dict):
            raise FileProblem("An edge must be an object with a source and a target, or a pair.", line)
        fields: Row = _flat(value)
        if fields.get("type") == "relationship" and "start" in value and "end" in value:  # Neo4j
            del fields["type"]
            fields["directed"], self._end_keys = True, ("start", "end")
        elif isinstance(direction := fields.get("direction"), str) and direction in _KUMU_DIRECTIONS:
            fields["directed"] = _KUMU_DIRECTIONS[fields.pop("direction")]
        if self._end_keys[0] not in fields or self._end_keys[1] not in fields:
            keys = list(fields)
            if ends := end_columns(keys):
                self._end_keys = keys[ends[0]], keys[ends[1]]
            elif not self.edge_count:
                raise FileProblem(f"An edge needs a source and a target, but this has {listed(keys)}.", line)
        source, target = (fields.pop(key, None) for key in self._end_keys)
        self._ends_are_numbers &= type(source) is int and type(target) is int
        directed = None
        if isinstance(fields.get("undirected"), bool):
            directed = not fields.pop("undirected")
        elif fields.get("directed") in (True, False):
            directed = bool(fields.pop("directed"))
        fields[SOURCE,], fields[TARGET,] = _id(source), _id(target)
        if directed is not None:
            fields[DIRECTED,] = "1" if directed else "0"
        self.edge_count += 1
        return fields


def _id_types(values: list[Any], id_keys: Sequence[str], rule_keys: set[str]) -> set[type]:
    """Empty unless all are objects that no rule would change, and whose ids are whole numbers or text."""
    if len(values) == 1 or set(map(type, values)) != {dict} or rule_keys & set().union(*values):
        return set()
    types = {each for key in id_keys for each in set(map(type, values_of(values, key)))}
    return types if types <= {int, str} else set()


def _flat(value: dict[str, Any]) -> dict[str, Any]:
    for key in _INNER_KEYS:
        if isinstance(inner := value.get(key), dict):
            outer = {name: each for name, each in value.items() if name != key}
            if key == "data" and "id" not in outer and "source" not in outer:
                return dict(inner)  # beside its data, Cytoscape keeps only the state of its view
            if "key" in outer and "id" not in outer and "source" not in outer and "id" in inner:
                inner = {"id_attribute" if name == "id" else name: each for name, each in inner.items()}
            hidden = {name for name in inner.keys() & outer.keys() if inner[name] != outer[name]}
            return {f"{name}_attribute" if name in hidden else name: inner[name] for name in inner} | outer
    return value


def _with_measures(item: Any) -> Any:
    """VOSviewer keeps an item's measures in two objects. They get the names that its map files give them."""
    if not isinstance(item, dict):
        return item
    for key, name in (("weights", "weight"), ("scores", "score")):
        if isinstance(item.get(key), dict):
            item |= {f"{name}<{measure}>": each for measure, each in item.pop(key).items()}
    return item


def _id(value: Any) -> str:
    if isinstance(value, dict):  # d3 replaces an end with the node itself
        value = next((value[key] for key in _ID_KEYS if key in value), None)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else json_text(value)
