"""Keeping out of a project the names and texts that its graph no longer has, in a way that a reload can undo.

Each becomes a salted digest. A reload knows it again by digesting the names in the file that it reads.
"""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec
import pyarrow as pa
from msgspec import structs

from guiapp.graph import edits
from guiapp.graph.graph import Graph
from guiapp.graph.provenance import Edited, GraphStep, edits_in

_DIGEST = re.compile(r"\(former ([0-9a-f]{8})-[0-9a-f]{16}\)")
_NUMBER = re.compile(r"\s*[-+]?[0-9]*\.?[0-9]*(e[-+]?[0-9]+)?\s*", re.IGNORECASE)
_NAME_FIELDS = "names", "new_names", "into", "sources", "targets", "made_nodes"


def without_former_names(graph: Graph) -> tuple[GraphStep, ...]:
    """The provenance as a project may hold it."""
    if not edits_in(graph.provenance):
        return graph.provenance
    salt = hashlib.sha256(msgspec.json.encode(graph.provenance[0])).hexdigest()[:8]
    concealer = _Concealer(graph, salt, set(map(str, graph.names)))
    return tuple(concealer.step(each) if isinstance(each, Edited) else each for each in graph.provenance)


def notes_without_former_names(graph: Graph) -> tuple[str, ...]:
    named = {name for step in edits_in(graph.provenance) for name in _names_in(step)}
    former = named and named.difference(map(str, graph.names))
    return tuple(note for note in graph.notes if former.isdisjoint(note.split("'")))


def with_former_names(provenance: Sequence[GraphStep], read: Graph) -> list[GraphStep]:
    """Those that the graph which was `read` has, or that another edit gave."""
    named = {name for step in edits_in(provenance) for name in _names_in(step)}
    salts = {match[1] for match in map(_DIGEST.fullmatch, named) if match}
    known = {_digest(str(name), salt): str(name) for salt in salts for name in (*read.names, *named)}
    return [_with_names(each, lambda name: known.get(name, name)) for each in provenance]


@dataclass
class _Concealer:
    graph: Graph
    salt: str
    present: set[str]
    texts: dict[tuple[str, bool], set[str]] = field(default_factory=dict)

    def step(self, step: Edited) -> Edited:
        step = _with_names(step, lambda name: name if name in self.present else self._digest(name))
        match edit := step.edit:
            case edits.RenameNodes():
                # Where names were shuffled, the old ones are all still there.
                edit = structs.replace(edit, names=tuple(map(self._digest, edit.names)))
            case edits.SetNodeValues() | edits.SetEdgeValues():
                of_edges = isinstance(edit, edits.SetEdgeValues)
                edit = structs.replace(edit, values=self._values(edit.values, edit.column, of_edges))
            case edits.AddEdges():
                kept = {name: self._values(values, name, True) for name, values in edit.attributes.items()}
                edit = structs.replace(edit, attributes=kept)
        return structs.replace(step, edit=edit)

    def _values(self, values: Iterable[edits.Value], column: str, of_edges: bool) -> tuple[edits.Value, ...]:
        """A text that was overwritten or deleted since will be so again, and a reload never needs it."""
        if (column, of_edges) not in self.texts:
            columns: Mapping[str, pa.Array] = (
                self.graph.rows.attributes if of_edges else self.graph.node_attributes
            )
            cells = columns[column].to_pylist() if column in columns else ()
            self.texts[column, of_edges] = set(map(str, cells))
        texts = self.texts[column, of_edges]
        return tuple(
            self._digest(each)
            if isinstance(each, str) and each not in texts and not _NUMBER.fullmatch(each)
            else each
            for each in values
        )

    def _digest(self, text: str) -> str:
        return text if _DIGEST.fullmatch(text) else _digest(text, self.salt)


def _digest(text: str, salt: str) -> str:
    return f"(former {salt}-{hashlib.sha256((salt + text).encode(errors='replace')).hexdigest()[:16]})"


def _with_names[Part](part: Part, change: Callable[[str], str]) -> Part:
    if not isinstance(part, Edited | edits.Edges | edits.GraphEdit):
        return part
    changed: dict[str, Any] = {
        key: tuple(map(change, value)) if key in _NAME_FIELDS else _with_names(value, change)
        for key, value in structs.asdict(part).items()
    }
    return structs.replace(part, **changed)


def _names_in(step: Edited) -> set[str]:
    parts = step, step.edit, getattr(step.edit, "edges", None)
    return {name for part in parts for key in _NAME_FIELDS for name in getattr(part, key, ())}
