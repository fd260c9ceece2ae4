"""Changes to a graph, as values. They name their nodes, so they can wait in a queue and be made again."""

from typing import Any, Literal

import msgspec

from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import counted, one_line

Names = tuple[str, ...]
Value = str | int | float | bool | None


class Edges(msgspec.Struct, frozen=True, omit_defaults=True):
    """Some edges of a graph. Each stands for all that is listed between its two nodes, unless narrowed."""

    sources: Names
    targets: Names
    directed: bool = False
    """Leaves out the arcs from the target to the source."""
    repeats: tuple[int, ...] | None = None
    """Narrows each to one row: its number, from 0, among those listed with this source and target."""

    def describe(self) -> str:
        if len(self.sources) != 1:
            return counted(len(self.sources), "edge")
        link = "→" if self.directed else "–"
        return f"the edge {one_line(self.sources[0], 24)} {link} {one_line(self.targets[0], 24)}"


class _Edit(msgspec.Struct, frozen=True, omit_defaults=True, tag_field="edit"):
    pass


class AddNodes(_Edit, frozen=True, tag="add-nodes"):
    names: Names = ("",)
    """An empty one takes the next free number."""
    places: tuple[tuple[float, float], ...] | None = None
    community: int | None = None
    """In the partition on show. Without one, each node is alone."""


class AddEdges(_Edit, frozen=True, tag="add-edges"):
    """An end is a node's name or else its label. One that is neither becomes a node. Repeats add up."""

    sources: Names
    targets: Names
    weights: tuple[float, ...] | None = None
    one_way: bool | None = None
    """None for as the graph's edges are."""
    attributes: dict[str, tuple[Value, ...]] = {}
    target_places: tuple[tuple[float, float], ...] | None = None
    """With these, only the targets are new nodes, and each is as in `AddNodes`."""
    community: int | None = None


class RemoveNodes(_Edit, frozen=True, tag="remove-nodes"):
    names: Names


class RemoveEdges(_Edit, frozen=True, tag="remove-edges"):
    edges: Edges


class Reweight(_Edit, frozen=True, tag="reweight"):
    """The rows of one edge share its weight, in the proportions that they had."""

    edges: Edges
    weights: tuple[float, ...]


class RenameNodes(_Edit, frozen=True, tag="rename"):
    names: Names
    new_names: Names


class MergeNodes(_Edit, frozen=True, tag="merge"):
    """Each node becomes part of the one at the same place in `into`, which keeps its name and its values."""

    names: Names
    into: Names
    keeps_loops: bool = False
    """Whether an edge between merged nodes stays, as a self-loop."""


class SetNodeValues(_Edit, frozen=True, tag="node-values"):
    """The column may be a new one. None clears a cell."""

    column: str
    names: Names
    values: tuple[Value, ...]


class SetEdgeValues(_Edit, frozen=True, tag="edge-values"):
    column: str
    edges: Edges
    values: tuple[Value, ...]


class ChangeColumn(_Edit, frozen=True, tag="column"):
    """Gives an attribute another type, making it if need be, or removes it."""

    column: str
    kind: Literal["text", "number", "removed"]
    of_edges: bool = False


GraphEdit = (
    AddNodes
    | AddEdges
    | RemoveNodes
    | RemoveEdges
    | Reweight
    | RenameNodes
    | MergeNodes
    | SetNodeValues
    | SetEdgeValues
    | ChangeColumn
)


def item_count(edit: GraphEdit) -> int:
    """How many nodes or edges it names."""
    return max(_lengths(edit), default=1)


def check_lengths(edit: GraphEdit) -> None:
    lengths = _lengths(edit)
    if len(lengths) > 1:
        raise CoterieError("An edit needs one value for each node or edge that it names.")
    if lengths == {0}:
        raise CoterieError("An edit needs at least one node or edge.")


def _lengths(part: Any) -> set[int]:
    if isinstance(part, msgspec.Struct):
        part = msgspec.structs.asdict(part)
    if isinstance(part, dict):
        return set().union(*map(_lengths, part.values()))
    return {len(part)} if isinstance(part, tuple) else set()


def describe_edit(edit: GraphEdit) -> str:
    """As the name of an undo step."""

    def nodes(names: Names) -> str:
        return (
            f"node {one_line(names[0], 40)}" if len(names) == 1 and names[0] else counted(len(names), "node")
        )

    match edit:
        case AddNodes():
            return f"Add {nodes(edit.names)}"
        case AddEdges(target_places=None):
            return f"Add {Edges(edit.sources, edit.targets).describe()}"
        case AddEdges():
            return f"Add a neighbour to {nodes(edit.sources)}"
        case RemoveNodes():
            return f"Delete {nodes(edit.names)}"
        case RemoveEdges():
            return f"Delete {edit.edges.describe()}"
        case Reweight():
            return f"Reweight {edit.edges.describe()}"
        case RenameNodes():
            return f"Rename {nodes(edit.names)}"
        case MergeNodes():
            return f"Merge {nodes(edit.names)} into {nodes(tuple(set(edit.into)))}"
        case SetNodeValues():
            return f"Set '{one_line(edit.column, 24)}' of {nodes(edit.names)}"
        case SetEdgeValues():
            return f"Set '{one_line(edit.column, 24)}' of {edit.edges.describe()}"
        case ChangeColumn():
            return f"{'Remove' if edit.kind == 'removed' else 'Change'} '{one_line(edit.column, 24)}'"
