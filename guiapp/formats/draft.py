"""What a parser found in a file, before the rules that all formats share are applied."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats import limits
from guiapp.formats.errors import listed, shown
from guiapp.formats.name_codes import numbered
from guiapp.formats.values import TEXT, joined, named, present, taken, texts, trimmed, unused
from guiapp.graph.provenance import Adjustment, Reading
from guiapp.runtime.arrays import Bools, Int32s, Integers
from guiapp.runtime.text import counted

Columns = dict[str, pa.Array]
MODE = "mode"
ROW_AND_COLUMN = ("row", "column")


@dataclass
class Draft:
    names: pa.Array
    """Unique, as text."""
    ends: Int32s
    one_way: Bools
    says_directed: bool = False
    edge_columns: Columns = field(default_factory=dict)
    node_columns: Columns = field(default_factory=dict)
    """Positions are the columns `x` and `y`, with y upwards."""
    lines: Integers | None = None
    """Where each edge is in the file."""
    weight: str | None = None
    """The weight column or `NO_WEIGHT`, if the parser has settled it."""
    decimal: str = "."
    reading: Reading = field(default_factory=Reading)
    time_columns: list[str] = field(default_factory=list)
    """The edge columns that the format itself says are times."""
    is_matrix: bool = False
    """Whether the edges are the cells of square matrices."""
    mirrors_edges: bool = False
    """Whether a file of this kind says that it is directed even when it lists undirected edges both ways."""
    notes: list[str] = field(default_factory=list)
    adjustments: dict[Adjustment, int] = field(default_factory=dict)

    def keep_edges(self, wanted: Bools) -> None:
        self.ends, self.one_way = self.ends[wanted], self.one_way[wanted]
        self.edge_columns = {name: column.filter(wanted) for name, column in self.edge_columns.items()}
        self.lines = None if self.lines is None else self.lines[wanted]

    def part_modes(self, kinds: tuple[str, str] = ROW_AND_COLUMN) -> None:
        """Make the sources one kind of node and the targets another. An id that is both becomes two nodes."""
        is_source, is_target = (np.bincount(end, minlength=len(self.names)) > 0 for end in self.ends.T)
        firsts, seconds = np.flatnonzero(is_source | ~is_target), np.flatnonzero(is_target)
        if shared := int((is_source & is_target).sum()):
            self.notes.append(
                f"Both kinds of node use {counted(shared, 'id')}, so the names begin with "
                f"{shown(kinds[0])} or {shown(kinds[1])}."
            )
        self.names = pa.concat_arrays(
            list(two_mode(self.names.take(firsts), self.names.take(seconds), kinds))
        )
        numbers = np.cumsum(is_source | ~is_target) - 1, np.cumsum(is_target) - 1 + len(firsts)
        self.ends = np.column_stack([each[end] for each, end in zip(numbers, self.ends.T, strict=True)])
        self.ends = self.ends.astype(np.int32)
        rows = np.concatenate([firsts, seconds])
        self.node_columns = {name: column.take(rows) for name, column in self.node_columns.items()}
        if MODE in self.node_columns:
            self.node_columns[unused(f"former_{MODE}", self.node_columns)] = self.node_columns[MODE]
        self.node_columns |= mode_column(len(firsts), len(rows))
        self.one_way, self.says_directed, self.is_matrix = np.zeros(len(self.ends), bool), False, False

    def label_by(self, attribute: str) -> None:
        """Show this attribute, if there is one and the nodes have no labels."""
        if not named(self.node_columns, "label") and (name := named(self.node_columns, attribute)):
            self.node_columns["label"] = self.node_columns[name]

    def name_by_labels(self) -> bool:
        """Where ids are mere numbers, the labels are the names if all are present and unique."""
        labels = trimmed(self.node_columns.get("label", pa.nulls(1, TEXT)).cast(TEXT))
        if labels.null_count or len(labels.unique()) != len(self.names):
            return False
        self.names = labels
        del self.node_columns["label"]
        return True


def link_by_name(
    sources: pa.Array,
    targets: pa.Array,
    one_way: Bools,
    edge_columns: Columns,
    lines: Integers | None,
    declared: pa.Array | None = None,
    node_columns: Columns | None = None,
    lone: pa.Array | None = None,
) -> Draft:
    """A draft of edges whose ends are given as ids.

    `node_columns` describe the `declared` nodes. `lone` names further nodes, which need not have an edge.
    """
    limits.EDGES.check(len(sources))
    declared = texts([]) if declared is None else declared
    names, codes = numbered([declared, sources, targets, texts([]) if lone is None else lone])
    limits.NODES.check(len(names))
    ends = np.column_stack(np.split(codes[len(declared) :][: 2 * len(sources)], 2))
    draft = Draft(names, ends, one_way, edge_columns=edge_columns, lines=lines)

    nodes, rows = np.unique(codes[: len(declared)], return_index=True)
    nodes, rows = nodes[nodes >= 0], rows[nodes >= 0]
    row_of = np.full(len(names), -1)
    row_of[nodes] = rows
    draft.node_columns = {name: taken(column, row_of) for name, column in (node_columns or {}).items()}
    if declared.null_count:
        draft.notes.append(f"Skipped {counted(declared.null_count, 'node')} without an id.")
    if repeats := len(declared) - declared.null_count - len(rows):
        draft.notes.append(f"Merged {counted(repeats, 'node')} whose id was already declared.")
    if 0 < len(rows) < len(names):
        added = names.filter(row_of < 0)
        draft.notes.append(
            f"Added {counted(len(added), 'node')} that only the edges mention: {listed(added)}."
        )
    if sources.null_count or targets.null_count:
        whole = present(sources) & present(targets)
        where = "" if lines is None else f", first at line {lines[whole.argmin()]}"
        draft.notes.append(f"Skipped {counted(int((~whole).sum()), 'edge')} with a missing end{where}.")
        draft.keep_edges(whole)
    return draft


def two_mode(
    rows: pa.Array, columns: pa.Array, kinds: tuple[str, str] = ROW_AND_COLUMN
) -> tuple[pa.Array, pa.Array]:
    """Names for two kinds of node, told apart if some name is used for both."""
    if pc.any(pc.is_in(columns, rows, skip_nulls=True)).as_py():
        return joined(f"{kinds[0]} ", rows), joined(f"{kinds[1]} ", columns)
    return rows, columns


def mode_column(first_count: int, count: int) -> Columns:
    return {MODE: pa.array(1 + (np.arange(count) >= first_count))}
