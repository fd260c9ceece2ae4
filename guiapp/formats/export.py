"""A graph and its annotations as columns, the same for every writer."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats import measured
from guiapp.formats.draft import Columns
from guiapp.formats.errors import listed, shown
from guiapp.formats.looks import COLOUR, COMMUNITY, COMMUNITY_NAME, are_colours, colour_texts
from guiapp.formats.source_mode import MODE_WORDS, SOURCE_MODE
from guiapp.formats.values import TEXT, are_within, as_text, named, text_names, texts, unused
from guiapp.graph.columns import WEIGHT_NAMES, is_numeric
from guiapp.graph.graph import LABEL_ATTRIBUTE, Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.partition import Partition
from guiapp.graph.rows import EdgeRows
from guiapp.graph.scoring import Scoring
from guiapp.quality.in_force import objective_for
from guiapp.runtime.arrays import Float64s, Int32s, UInt32s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job, Progress
lazy from guiapp.analysis.node_measures import measures_for

TableKind = Literal["membership", "nodes", "edges", "communities"]


@dataclass(frozen=True, eq=False)
class Annotations:
    membership: Int32s | None = None
    community_names: dict[int, str] = field(default_factory=dict)
    colours: UInt32s | None = None
    """0xRRGGBB, by community number."""
    positions: Float64s | None = None
    """With y upwards. Without them, those that the graph was read with are written."""
    scoring: Scoring = field(default_factory=Scoring)
    shown_name: Callable[[int], str] | None = None
    """A community's name in the window, chosen or not. The node and community tables give these."""
    levels: Sequence[Int32s] = ()
    """Of nested communities, coarsest first. `membership` is one of them."""
    with_slow_measures: bool = False
    """Whether the node table waits for PageRank, betweenness and cores."""


class Edges(NamedTuple):
    ends: Int32s
    columns: Columns
    """`weight` comes first, unless every edge counts 1."""
    has_repeats: bool


class Export:
    def __init__(self, graph: Graph, annotations: Annotations, path: Path, table: TableKind) -> None:
        self.graph = graph
        self.annotations = annotations
        self.file = path.name
        self.extension = path.suffix.lower()
        self.table = table
        self.notes: list[str] = []
        self.directed = graph.has_direction and (graph.directed or annotations.scoring.directed)
        self.positions = graph.positions if annotations.positions is None else annotations.positions
        self.names = text_names(graph.names)
        if len(self.names.unique()) < len(self.names):
            raise self.refusal("two nodes have names that are the same as text. Rename one")

    def refusal(self, reason: str) -> CoterieError:
        return CoterieError(f"Could not write {self.file}: {reason}.")

    def progress(self, fraction: float | None = None) -> Progress:
        return Progress(f"Writing {self.file}", fraction)

    @property
    def membership(self) -> Int32s:
        if self.annotations.membership is None:
            raise self.refusal("there are no communities yet. Find some first, or write the nodes or edges")
        return self.annotations.membership

    def node_columns(self, with_positions: bool = True) -> Columns:
        """The attributes, then community and colour, then `x` and `y`. A writer may take some out."""
        columns = {name: _plain(column) for name, column in self.graph.node_attributes.items()}
        added = self._chosen_labels
        if (membership := self.annotations.membership) is not None:
            added[COMMUNITY] = pa.array(membership, pa.int64())
            if former := named(columns, COMMUNITY):
                self._retire_partition(columns, former, added[COMMUNITY])
            names, colours = self._community_names_and_colours()
            if self.annotations.community_names:
                added[COMMUNITY_NAME] = names.take(membership)
            if colours is not None:
                added[COLOUR] = colours.take(membership)
            added |= self._levels
            for name, values in self._levels.items():
                if name in columns and as_text(columns[name]) == as_text(values):
                    del columns[name]  # from an earlier export
        if self.positions is not None and with_positions:
            added["x"], added["y"] = (pa.array(axis, pa.float64()) for axis in self.positions.T)
        for name in added:
            if former := named(columns, name):
                self._rename(columns, former, f"former_{name}")
        return columns | added

    @cached_property
    def edges(self) -> Edges:
        """Repeated rows are added up, which other programs may not do, unless they carry attributes."""
        rows = self._rows()
        columns = {name: _plain(column) for name, column in rows.attributes.items()}
        ends, weights = rows.ends, rows.weights
        distinct = rows.arcs() if self.directed else self.graph.rows.pairs()
        if not columns:
            ends, weights = distinct
        elif not self.directed:
            ends = np.sort(ends, axis=1)
        if rows.weight_name is not None or (weights != 1).any() or named(columns, *WEIGHT_NAMES):
            while former := named(columns, "weight"):
                self._rename(columns, former, "unused_weight")
            columns = {"weight": pa.array(weights), **columns}
        if not self.annotations.scoring.weighted and self.graph.weighted:
            self.notes.append("The weights were written, though the score is set to ignore them.")
        if not self.annotations.scoring.two_mode and self.graph.sides is not None:
            self.notes.append("The two modes were written, though the score is set to ignore them.")
        if self.directed and not self.annotations.scoring.directed:
            self.notes.append("The direction was written, though the score is set to ignore it.")
        return Edges(ends, columns, len(distinct.ends) < len(ends))

    def columns_of(self, table: TableKind, *, beside_nodes: bool = False) -> Job[Columns]:
        """`beside_nodes` if the same file holds the node table, which gives each node's mode."""
        if table == "membership":
            labels = self._chosen_labels if self.graph.label_column else {}
            names = {COMMUNITY_NAME: self._node_community_names} if self.annotations.community_names else {}
            return {
                "node": self.names,
                COMMUNITY: pa.array(self.membership, pa.int64()),
                **names,
                **self._levels,
                **labels,
            }
        if table == "nodes":
            return (yield from self._nodes())
        if table == "communities":
            return self._communities()
        return self._edge_table(with_modes=not beside_nodes)

    def edge_columns(self, reserved: Iterable[str], legal: Callable[[str], str] = str) -> Columns:
        """For the formats in which Gephi takes `id` as an edge's own, and skips an edge that repeats one."""
        columns = self.edges.columns
        ids = named(columns, "id")
        if ids and len(columns[ids].unique()) < len(columns[ids]):
            reserved = [*reserved, "id"]
        return self.avoiding(columns, reserved, legal)

    def avoiding(
        self, columns: Columns, reserved: Iterable[str], legal: Callable[[str], str] = str
    ) -> Columns:
        """The columns under names that a format allows and does not use itself."""
        columns, reserved = dict(columns), list(reserved)
        for name in list(columns):
            if named(reserved, legal(name)):
                self._rename(columns, name, f"{legal(name)}_attribute")
            elif legal(name) != name:
                self._rename(columns, name, legal(name))
        return columns

    def exactly(self, columns: Columns, bound: int, reason: str) -> Columns:
        """A column with an integer as far from zero as `bound` becomes text, which nothing rounds."""
        large = [
            name for name, each in columns.items() if each.type == pa.int64() and not are_within(each, bound)
        ]
        if large:
            self.notes.append(f"{reason}, so the numbers in {listed(large, 12)} were written as text.")
        return columns | {name: as_text(columns[name]) for name in large}

    def _retire_partition(self, columns: Columns, name: str, new: pa.Array) -> None:
        """Make way for the new communities. Only what merely restates the old ones is dropped."""
        old = as_text(columns[name])
        colour = named(columns, COLOUR)
        if colour and are_colours(columns[colour]) and _is_determined_by(columns[colour], old):
            del columns[colour]
        names = named(columns, COMMUNITY_NAME)
        if old != as_text(new):
            self._rename(columns, name, f"former_{COMMUNITY}")
            if names:
                self._rename(columns, names, f"former_{COMMUNITY_NAME}")
            return
        del columns[name]
        if names and _is_determined_by(columns[names], old):
            del columns[names]

    def _rename(self, columns: Columns, name: str, wanted: str) -> None:
        new = unused(wanted, columns)
        columns[new] = columns.pop(name)
        self.notes.append(f"The attribute {shown(name)} was written as {shown(new)}.")

    def _rows(self) -> EdgeRows:
        """Few programs read a mixed graph, so in a directed file an undirected edge becomes two arcs."""
        rows = self.graph.rows
        if not self.directed or rows.one_way.all():
            return rows
        edges = np.flatnonzero(~rows.one_way)
        both = rows.take(np.concatenate([np.arange(len(rows.ends)), edges]))
        both.ends[len(rows.ends) :] = rows.ends[edges, ::-1]
        if self.annotations.scoring.directed:
            self.notes.append("Each undirected edge was written as two arcs.")
        else:
            both.weights[~both.one_way] /= 2
            self.notes.append("Each undirected edge was written as two arcs of half its weight.")
        both.one_way[:] = True
        return both

    def _community_names_and_colours(self) -> tuple[pa.Array, pa.Array | None]:
        """Names and colours, by community number."""
        count, colours = int(self.membership.max(initial=-1)) + 1, self.annotations.colours
        names = texts([self.annotations.community_names.get(community) for community in range(count)])
        return names, None if colours is None else colour_texts(colours)

    @property
    def _labels(self) -> pa.Array:
        attribute = self.graph.label_attribute
        return measured.node_labels(
            self.names, None if attribute is None else self.graph.node_attributes[attribute]
        )

    @property
    def _chosen_labels(self) -> Columns:
        """Under the name by which every program knows them, unless they have it already."""
        usual = self.graph.labelled_by(None).label_attribute
        return {} if self.graph.label_attribute == usual else {LABEL_ATTRIBUTE: self._labels}

    @cached_property
    def _levels(self) -> Columns:
        annotations = self.annotations
        return measured.level_columns(annotations.levels, self._name if annotations.community_names else None)

    @property
    def _name(self) -> Callable[[int], str | None]:
        return self.annotations.shown_name or self.annotations.community_names.get

    @cached_property
    def _partition(self) -> Partition:
        return Partition.of(ScoredNetwork.of(self.graph, self.annotations.scoring), self.membership)

    @cached_property
    def _shown_names(self) -> pa.Array:
        """Of the communities in use."""
        return measured.community_names(self._name, self._partition.communities)

    @property
    def _node_community_names(self) -> pa.Array:
        """The name of each node's community."""
        return self._shown_names.take(np.searchsorted(self._partition.communities, self.membership))

    def _edge_table(self, *, with_modes: bool) -> Columns:
        sources, targets = (self.names.take(end) for end in self.edges.ends.T)
        columns = self.edge_columns(["source", "target", "type"])
        if self.graph.sides is not None and with_modes:
            columns = self.avoiding(columns, [SOURCE_MODE])
            columns[SOURCE_MODE] = texts(MODE_WORDS).take(
                self.graph.sides[self.edges.ends[:, 0]].astype(np.int8)
            )
        direction = pa.scalar("Directed" if self.directed else "Undirected", TEXT)
        return {"source": sources, "target": targets, **columns, "type": pa.repeat(direction, len(sources))}

    def _nodes(self) -> Job[Columns]:
        columns = {"id": self.names, **self.avoiding(self.node_columns(), ["id"])}
        if self.annotations.membership is None:
            return columns
        if self.annotations.shown_name is not None:
            columns[COMMUNITY_NAME] = self._node_community_names
        network = self._partition.network
        for measure in measures_for(network):
            if measure.is_slow and not self.annotations.with_slow_measures:
                continue
            name = measure.name
            values = yield from measured.node_column(measure, self._partition)
            if measure.is_estimate(network):
                name = measured.estimate_heading(name)
                self.notes.append(f"{measure.title} was estimated from {measure.sample(network)}.")
            # An attribute of the same name keeps it, unless it is this very measure from an earlier export.
            if name not in columns or as_text(columns[name]) != as_text(values):
                columns[unused(name, columns)] = values
        return columns

    def _communities(self) -> Columns:
        graph, used, colours = self.graph, self._partition.communities, self.annotations.colours
        columns = {COMMUNITY: pa.array(used), "name": self._shown_names}
        columns |= measured.community_measures(
            self._partition, objective_for(graph, self.annotations.scoring), self._labels
        )
        columns |= measured.ancestor_columns(self.annotations.levels, self.membership, self._name)
        return columns if colours is None else columns | {COLOUR: colour_texts(colours[used])}


def _plain(column: pa.Array) -> pa.Array:
    """A column as one of the four types that every format has: text, integer, finite real or boolean."""
    if pa.types.is_boolean(column.type):
        return column
    if not is_numeric(column) or column.type == pa.uint64():
        return as_text(column)
    if pa.types.is_integer(column.type):
        return column.cast(pa.int64())
    column = column.cast(pa.float64())
    column = pc.if_else(pc.is_nan(column), None, column)
    return column.cast(TEXT) if pc.any(pc.is_inf(column)).as_py() else column


def _is_determined_by(column: pa.Array, groups: pa.Array) -> bool:
    """Whether the members of each group all have one value."""
    return bool(column == column.take(pc.index_in(groups, groups)))
