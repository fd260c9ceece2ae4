"""A state's node attributes, each as categories or as numbers. Ask for them through `State.attributes`."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import pyarrow as pa

from guiapp.formats.column_kinds import categories_of, numbers_in, plain_values, usual_kind
from guiapp.formats.errors import shown
from guiapp.formats.partitions import attribute_named
from guiapp.graph.attributes import Attribute, Categories, Numbers
from guiapp.graph.columns import is_numeric
from guiapp.graph.graph import SIDE_ATTRIBUTES, Graph
from guiapp.graph.rows import EdgeRows
from guiapp.graph.scoring import AttributeKind
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.errors import CoterieError

_known: WeakKeyDictionary[EdgeRows, dict[Hashable, Any]] = WeakKeyDictionary()
"""By edge rows, which a graph shares with those that differ from it only in labels or places."""


@dataclass(frozen=True, eq=False)
class NodeAttributes:
    """Kinds and values are those of the whole graph, so that no filter changes them.

    Each column is read once for a graph, when it is first asked for. On a large graph that is for a worker.
    """

    whole: Graph
    graph: Graph
    kept: Int64s | None
    """The nodes of `graph`, as indices into `whole`. None without filters."""
    chosen_kinds: Mapping[str, AttributeKind]

    def kind(self, name: str) -> AttributeKind | None:
        """None for a column that merely identifies nodes, or is empty."""
        chosen = self.chosen_kinds.get(name)
        # A node table may since have replaced the numbers with text.
        if chosen is AttributeKind.CATEGORY or (chosen and self.is_numeric(name)):
            return chosen
        return self.usual_kind(name)

    def usual_kind(self, name: str) -> AttributeKind | None:
        return self._once(self.whole, name, usual_kind, lambda: usual_kind(name, self._values(name)))

    def is_numeric(self, name: str) -> bool:
        """Whether it can be switched between category and number."""
        return is_numeric(self._values(name))

    def names(self, kind: AttributeKind | None = None) -> list[str]:
        """Of the attributes of one kind, or of both. Identifiers are left out."""
        kinds = list(AttributeKind) if kind is None else [kind]
        return [name for name in self.whole.node_attributes if self.kind(name) in kinds]

    def described_names(self) -> list[str]:
        """Those to set against communities. Every edge joins the two modes, so a mode tells nothing."""
        sides = () if self.whole.sides is None else SIDE_ATTRIBUTES
        return [name for name in self.names() if name.lower() not in sides]

    def described(self) -> list[Attribute]:
        return [self[name] for name in self.described_names()]

    def __getitem__(self, name: str) -> Attribute:
        """By its kind. An identifier is given as categories. The name may be in any case."""
        name = attribute_named(self.whole, name)
        return self.numbers(name) if self.kind(name) is AttributeKind.NUMBER else self.categories(name)

    def categories(self, name: str) -> Categories:
        """Whatever its kind."""
        return self._read(name, categories_of)

    def numbers(self, name: str) -> Numbers:
        """Whatever its kind, if it is numeric."""
        if not self.is_numeric(name):
            raise CoterieError(f"The attribute {shown(name)} holds text, so it cannot be taken as numbers.")
        return self._read(name, numbers_in)

    def _read[Kind: (Categories, Numbers)](self, name: str, read: Callable[[str, pa.Array], Kind]) -> Kind:
        whole, kept = self._once(self.whole, name, read, lambda: read(name, self._values(name))), self.kept
        return (
            whole if kept is None else self._once(self.graph, name, (read, "kept"), lambda: whole.among(kept))
        )

    def _values(self, name: str) -> pa.Array:
        return self._once(
            self.whole, name, plain_values, lambda: plain_values(self.whole.node_attributes[name])
        )

    def _once[Value](self, graph: Graph, name: str, step: Hashable, compute: Callable[[], Value]) -> Value:
        """The column is kept with the result, so that no other column can come to have its id."""
        known, column = _known.setdefault(graph.rows, {}), self.whole.node_attributes[name]
        if (key := (name, id(column), step)) not in known:
            known.setdefault(key, (column, compute()))
        value: Value = known[key][1]
        return value
