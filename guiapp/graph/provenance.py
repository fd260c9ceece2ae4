"""How a graph came to be, as typed steps. Projects store them, and the methods paragraph reads them."""

import enum
import re
from collections.abc import Iterable, Sequence
from typing import Literal

import msgspec

from guiapp.graph.edits import GraphEdit, Names
from guiapp.graph.filters import Filters
from guiapp.runtime.text import counted, one_line
from guiapp.runtime.version import VERSION


class ProvenanceStep(msgspec.Struct, frozen=True, kw_only=True, tag_field="step"):
    version: str = VERSION
    """Of the Coterie that took the step."""


class Adjustment(enum.StrEnum):
    """A change that reading made to the data, and that a reader of the results has to be told of."""

    NEGATIVE_DROPPED = "negative-dropped"
    NEGATIVE_MADE_POSITIVE = "negative-made-positive"
    NEGATIVE_IGNORED = "negative-ignored"
    MISSING_WEIGHTS = "missing-weights"
    DIAGONAL_DROPPED = "diagonal-dropped"
    ZEROS_DROPPED = "zeros-dropped"

    def describe(self, count: int) -> str:
        """A sentence for the methods paragraph. A count of 0 is one that was not recorded."""
        edges = counted(count, "edge") if count else "some edges"
        return _SENTENCES[self].format(edges=edges)


_SENTENCES = {
    Adjustment.NEGATIVE_DROPPED: "Negative weights led to {edges} being dropped.",
    Adjustment.NEGATIVE_MADE_POSITIVE: "The negative weight of {edges} was replaced by its absolute value.",
    Adjustment.NEGATIVE_IGNORED: "All weights were ignored, being negative on {edges}.",
    Adjustment.MISSING_WEIGHTS: "A missing weight was counted as 1 for {edges}.",
    Adjustment.DIAGONAL_DROPPED: "The matrix's constant diagonal was left out.",
    Adjustment.ZEROS_DROPPED: "Every pair was listed, and a zero or missing weight was taken as no edge.",
}


Shape = Literal["edges", "matrix", "neighbours"]


class Reading(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The role that each of a table's columns was given. The other columns are attributes."""

    shape: Shape | None = None
    """None for a format that has rules of its own."""
    sheet: str | None = None
    source: str | None = None
    targets: tuple[str, ...] = ()
    """Empty for lists of neighbours, in which every later cell is one."""
    weight: str | None = None
    time: str | None = None
    """This and `layer` are kept as edge attributes of the same names."""
    layer: str | None = None
    split: str | None = None
    """What separates the nodes that one cell lists."""
    two_mode: bool = False

    def describe(self) -> str:
        """One sentence, for the window, the command line and the methods paragraph."""
        place = "" if self.sheet is None else f" of the sheet {_quoted(self.sheet)}"
        if self.shape is None:
            parts = ["The nodes and edges were read as the file declares them"]
        elif self.shape == "matrix":
            parts = [f"The cells{place} were read as a matrix"]
        elif self.shape == "neighbours":
            parts = [f"Each row{place} was read as a node and its neighbours"]
        else:
            edges = "an edge" if len(self.targets) == 1 and self.split is None else "edges"
            ends = f"from {_quoted(self.source or '')} to {_all_quoted(self.targets)}"
            parts = [f"Each row{place} was read as {edges} {ends}"]
        if self.split is not None:
            parts.append(f"with lists split at '{self.split}'")
        if self.two_mode:
            parts.append("between two kinds of node")
        if self.weight is not None:
            parts.append(f"weighted by {_quoted(self.weight)}")
        elif self.shape == "edges":
            parts.append("without weights")
        roles = {"time": self.time, "layer": self.layer}
        if kept := [f"the {role} in {_quoted(name)}" for role, name in roles.items() if name is not None]:
            parts.append(f"with {' and '.join(kept)}")
        return f"{', '.join(parts)}."


def is_unnamed(column: str) -> bool:
    """Whether a column had no header, and goes by its number."""
    return re.fullmatch("column [0-9]+", column) is not None


def _quoted(name: str) -> str:
    return name if is_unnamed(name) else f"'{one_line(name, 40)}'"


def _all_quoted(names: tuple[str, ...]) -> str:
    *others, last = map(_quoted, names or ("",))
    if len(others) > 4:
        others, last = others[:3], f"{len(others) - 2} more columns"
    return f"{', '.join(others)} and {last}" if others else last


class Read(ProvenanceStep, frozen=True, tag="read"):
    file: str | None
    """Its name without any folder, so that a project gives none away. None for a script's own graph."""
    options: dict[str, str | bool | tuple[str, ...]] = {}
    """The fields of `ReadOptions` that were given."""
    adjustments: dict[Adjustment, int] = {}
    """With the number of edges that each touched."""
    reading: Reading | None = None
    """None if it was not recorded."""
    size: int | None = None
    """The file's, in bytes, by which an export knows it again."""


class Joined(ProvenanceStep, frozen=True, tag="join"):
    """A node table."""

    file: str
    size: int | None = None
    columns: tuple[str, ...] = ()
    all_nodes: bool = False
    """Whether the ids that only the table has became nodes."""


class Reweighed(ProvenanceStep, frozen=True, tag="weigh"):
    """Another edge column became the weight."""

    column: str
    missing: int
    former: str | None = None


class Filtered(ProvenanceStep, frozen=True, tag="filter"):
    """By `filter_graph`, which leaves no way back. The counts are those before."""

    filters: Filters
    nodes: int
    edges: int


class Projected(ProvenanceStep, frozen=True, tag="project"):
    """Onto one side of a two-mode graph. The counts are that graph's."""

    side: str
    other_side: str
    nodes: int
    edges: int
    left_out: int
    """The edges of a signed graph that were not positive."""
    had_weights: bool

    def describe(self) -> str:
        """For the new graph's note and for the methods paragraph."""
        size = f"{counted(self.nodes, 'node')} and {counted(self.edges, 'edge')}"
        text = (
            f"The graph is the projection onto '{self.side}' of a two-mode graph with {size}. An edge's "
            f"weight is the number of neighbours in '{self.other_side}' that its two ends share."
        )
        if self.left_out:
            text += f" Only positive edges made neighbours, which left out {counted(self.left_out, 'edge')}."
        if self.had_weights:
            text += " The sizes of the original weights played no part."
        return text


class Change(enum.StrEnum):
    """What edits are counted by."""

    NODES_ADDED = "nodes-added"
    NODES_REMOVED = "nodes-removed"
    NODES_RENAMED = "nodes-renamed"
    NODES_MERGED = "nodes-merged"
    INNER_EDGES_DROPPED = "inner-edges-dropped"
    LOOPS_MADE = "loops-made"
    EDGES_ADDED = "edges-added"
    EDGES_REMOVED = "edges-removed"
    EDGES_REWEIGHTED = "edges-reweighted"
    VALUES_SET = "values-set"
    COLUMNS_CHANGED = "columns-changed"

    def describe(self, count: int) -> str:
        noun, fate = _CHANGES[self]
        return f"{counted(count, noun)} {fate}"


_CHANGES = {
    Change.NODES_ADDED: ("node", "added"),
    Change.NODES_REMOVED: ("node", "removed"),
    Change.NODES_RENAMED: ("node", "renamed"),
    Change.NODES_MERGED: ("node", "merged away"),
    Change.INNER_EDGES_DROPPED: ("edge", "between merged nodes dropped"),
    Change.LOOPS_MADE: ("self-loop", "made by merging"),
    Change.EDGES_ADDED: ("edge", "added"),
    Change.EDGES_REMOVED: ("edge", "removed"),
    Change.EDGES_REWEIGHTED: ("edge", "reweighted"),
    Change.VALUES_SET: ("attribute value", "set"),
    Change.COLUMNS_CHANGED: ("attribute", "made, converted or removed"),
}


class Drawn(ProvenanceStep, frozen=True, tag="draw"):
    """It began as an empty canvas."""


class Generated(ProvenanceStep, frozen=True, tag="generate"):
    generator: str
    values: dict[str, int | float | tuple[int, ...]]
    """Of all the parameters that played a part, by their labels."""

    def describe(self) -> str:
        texts = (
            f"{label.lower()}: {', '.join(map(str, value)) if isinstance(value, tuple) else f'{value:.10g}'}"
            for label, value in self.values.items()
        )
        return f"It was generated in Coterie {self.version} as '{self.generator}' ({'; '.join(texts)})."


class Edited(ProvenanceStep, frozen=True, tag="edit"):
    """By hand or by a script. The edit is kept whole, so that a reload can make it again."""

    edit: GraphEdit
    changes: dict[Change, int]
    revision: str
    repeated: tuple[int, ...] = ()
    """Which of the edges that it added the graph had already."""
    made_nodes: Names = ()
    """Those of their ends that it did not have."""


class Reloaded(ProvenanceStep, frozen=True, tag="reload"):
    """The steps before this one were taken again, in place of an earlier graph's."""

    revision: str


class Stacked(ProvenanceStep, frozen=True, tag="stack"):
    """Several files became one graph. The step that read it names only the first."""

    files: tuple[str, ...]
    column: str
    """The edge column that tells them apart."""
    slices: tuple[str, ...]
    """Its value for each."""


class Slicing(msgspec.Struct, frozen=True, omit_defaults=True):
    """How to cut a graph by one of its edge columns."""

    column: str
    every: str | None = None
    """A width such as "1h" or "10". None gives a slice for each value."""
    layers: bool = False
    """Whether the slices have no order."""

    @property
    def noun(self) -> str:
        return "layer" if self.layers else "slice"

    def describe(self) -> str:
        """As in "sliced by 'time', every 1h"."""
        width = "" if self.every is None else f", every {self.every}"
        return f"{'layered' if self.layers else 'sliced'} by {_quoted(self.column)}{width}"


class Sliced(ProvenanceStep, frozen=True, tag="slice"):
    """Always the last step, since any other change is made to the unsliced graph."""

    slicing: Slicing
    count: int
    untimed: int
    """The listed edges that are in no slice."""
    skipped: int
    """The empty intervals."""
    revision: str
    only: str | None = None
    """The label of the one slice that was then taken alone."""

    def notes(self) -> list[str]:
        lack = "layer" if self.slicing.layers else "time"
        notes = {
            f"Left out {counted(self.untimed, 'edge')} with no {lack}.": self.untimed,
            f"Skipped {counted(self.skipped, 'empty slice')}.": self.skipped,
        }
        return [note for note, count in notes.items() if count]


GraphStep = (
    Read
    | Joined
    | Reweighed
    | Filtered
    | Projected
    | Drawn
    | Generated
    | Edited
    | Reloaded
    | Stacked
    | Sliced
)


def revision_of(provenance: Sequence[GraphStep]) -> str:
    steps = (step for step in reversed(provenance) if isinstance(step, Edited | Reloaded | Sliced))
    return next((step.revision for step in steps), "")


def source_file(provenance: Sequence[GraphStep]) -> Read | None:
    """None if no file holds the graph, as none does a projection or what a script's filters left."""
    if any(isinstance(step, Projected | Filtered) for step in provenance):
        return None
    return next((step for step in provenance if isinstance(step, Read) and step.file), None)


def edits_in(provenance: Iterable[GraphStep]) -> list[Edited]:
    return [step for step in provenance if isinstance(step, Edited)]


def describe_edits(steps: Sequence[Edited]) -> str:
    """As in "3 edits (1 node added, 2 edges removed)"."""
    totals = {change: sum(step.changes.get(change, 0) for step in steps) for change in Change}
    changes = ", ".join(change.describe(count) for change, count in totals.items() if count)
    return f"{counted(len(steps), 'edit')} ({changes})"


def reading_of(provenance: Iterable[GraphStep]) -> Reading | None:
    return next((step.reading for step in provenance if isinstance(step, Read)), None)
