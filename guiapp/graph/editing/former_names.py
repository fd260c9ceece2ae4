"""Keeping out of a project the names and texts that its graph no longer has, in a way that a reload can undo.

Each becomes a digest under the user's secret key, since a class list has few enough names to try them all.
A reload knows it again by digesting the names in the file that it reads.
"""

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
from guiapp.runtime.user_data import keyed_digest, secret_key

_DIGEST = re.compile(r"\(former ([0-9a-f]{8})-[0-9a-f]{16}\)")
_NUMBER = re.compile(r"\s*[-+]?[0-9]*\.?[0-9]*(e[-+]?[0-9]+)?\s*", re.IGNORECASE)
_QUOTED = re.compile(r"(?<!\w)'(.*?)'(?!\w)")
_NAME_FIELDS = "names", "new_names", "into", "sources", "targets", "made_nodes"


def without_former_names(graph: Graph) -> tuple[GraphStep, ...]:
    """The provenance as a project may hold it."""
    if not edits_in(graph.provenance):
        return graph.provenance
    key = secret_key()
    salt = _signed(keyed_digest(key, msgspec.json.encode(graph.provenance[0]))[:4], key)
    concealer = _Concealer(graph, salt, key, set(map(str, graph.names)))
    return tuple(concealer.step(each) if isinstance(each, Edited) else each for each in graph.provenance)


def notes_without_former_names(graph: Graph) -> tuple[str, ...]:
    """Once a name may have gone, only those that quote nothing but columns. Unmatched ids are people too."""
    if not any(_takes_names_away(step.edit) for step in edits_in(graph.provenance)):
        return graph.notes
    columns = {*graph.node_attributes, *graph.rows.attributes, graph.rows.weight_name}
    return tuple(note for note in graph.notes if columns.issuperset(_QUOTED.findall(note)))


def is_in_former_order(graph: Graph, revision: str) -> bool:
    """Whether a result of that revision may list the nodes in the order of names that they have lost."""
    is_renamed = any(isinstance(step.edit, edits.RenameNodes) for step in edits_in(graph.provenance))
    return is_renamed and not revision.startswith(graph.revision)


def with_former_names(provenance: Sequence[GraphStep], read: Graph) -> list[GraphStep]:
    """Those that the graph which was `read` has, or that another edit gave."""
    named = {name for step in edits_in(provenance) for name in _names_in(step)}
    known = {
        _digest(str(name), salt, key): str(name)
        for salt in _salts(provenance)
        for key in [secret_key()]
        for name in (*read.names, *named)
    }
    return [_with_names(each, lambda name: known.get(name, name)) for each in provenance]


def needs_another_key(provenance: Sequence[GraphStep]) -> bool:
    return any(salt != _signed(salt[:4], secret_key()) for salt in _salts(provenance))


@dataclass
class _Concealer:
    graph: Graph
    salt: str
    key: bytes
    present: set[str]
    texts: dict[tuple[str, bool], set[str]] = field(default_factory=dict)

    def step(self, step: Edited) -> Edited:
        step = _with_names(step, lambda name: name if name in self.present else self._digest(name))
        match edit := step.edit:
            case edits.RenameNodes():
                # Where names were shuffled, the old ones are all still there.
                new_names, names = _sorted_by_first(edit.new_names, map(self._digest, edit.names))
                edit = edits.RenameNodes(names, new_names)
            case edits.SetNodeValues():
                values = self._values(edit.values, edit.column, False)
                edit = edits.SetNodeValues(edit.column, *_sorted_by_first(edit.names, values))
            case edits.SetEdgeValues():
                edit = structs.replace(edit, values=self._values(edit.values, edit.column, True))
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
        return text if _DIGEST.fullmatch(text) else _digest(text, self.salt, self.key)


def _digest(text: str, salt: str, key: bytes) -> str:
    return f"(former {salt}-{keyed_digest(key, (salt + text).encode(errors='replace'))})"


def _signed(start: str, key: bytes) -> str:
    """A salt, whose second half shows which key it goes with."""
    return start + keyed_digest(key, start.encode())[:4]


def _salts(provenance: Sequence[GraphStep]) -> set[str]:
    matches = (_DIGEST.fullmatch(name) for step in edits_in(provenance) for name in _names_in(step))
    return {match[1] for match in matches if match}


def _sorted_by_first(names: edits.Names, others: Iterable[Any]) -> tuple[edits.Names, tuple[Any, ...]]:
    """The order in which they were given may be that of the former names."""
    pairs = sorted(zip(names, others, strict=True), key=lambda pair: pair[0])
    return tuple(name for name, _ in pairs), tuple(other for _, other in pairs)


def _takes_names_away(edit: edits.GraphEdit) -> bool:
    return not isinstance(edit, edits.AddNodes | edits.AddEdges | edits.RemoveEdges | edits.Reweight)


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
