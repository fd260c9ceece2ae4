"""The graph: frozen arrays in a canonical order, so that no result depends on the order of a file."""

import copy
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike
lazy import networkx as nx
lazy import pandas as pd

from guiapp.graph import exchange
from guiapp.graph.adjacency import Adjacency
from guiapp.graph.order import as_texts, canonical_order
from guiapp.graph.provenance import GraphStep, Slicing, revision_of
from guiapp.graph.rows import EdgeRows, Pairs, check_weights
from guiapp.graph.scoring import Settings
from guiapp.graph.slices import Slices
from guiapp.runtime.arrays import Bools, Float64s, Int32s, Int64s, stable_order
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.summary import Summarised, Summary
from guiapp.runtime.text import counted
lazy from guiapp.graph import frames

LABEL_ATTRIBUTE = "label"
SIDE_ATTRIBUTES = "mode", "bipartite"
_NAMES_AT_A_TIME = 50_000
_FROM_NAMES = "name_texts", "_indices"
_FROM_EDGES = "_pairs", "arcs", "adjacency", "degrees", "ranking"


def no_nodes() -> Int64s:
    return np.empty(0, np.int64)


@dataclass(frozen=True, eq=False, repr=False)
class Graph(Summarised):
    """A network with its weights and attributes. Make one with `from_edges`, `from_networkx` or a reader."""

    names: Sequence[Hashable]
    """Unique node ids, in the order of every per-node array. Those read from a file are text."""
    rows: EdgeRows
    """Every edge as it was listed, repeats included, with its attributes."""
    directed: bool = False
    """Whether the source says or shows that its edges have a direction. See also `has_direction`."""
    node_attributes: Mapping[str, pa.Array] = field(default_factory=dict)
    positions: Float64s | None = None
    """Positions stored in the source, (n, 2), with y upwards."""
    title: str = ""
    notes: tuple[str, ...] = ()
    """What was merged, skipped or assumed in reading."""
    provenance: tuple[GraphStep, ...] = ()
    input_paths: tuple[Path, ...] = ()
    """The files that it was read from, which no output may replace. A project does not store them."""
    settings: Settings = field(default_factory=Settings)
    """Those that hold where a caller gives none: the usual ones, or those of the project that it is from."""
    label_column: str | None = None
    """The attribute that names the nodes. None for the one called `label`, and the empty text for the ids."""
    slices: Slices | None = None
    """Of a sliced graph, whose nodes are copies of those of `unsliced`."""
    unsliced: Graph | None = None

    @staticmethod
    def from_edges(pairs: ArrayLike, weights: ArrayLike | None = None, *, directed: bool = False) -> Graph:
        """Build a graph from an (m, 2) array or a list of pairs. Repeated pairs add up."""
        return from_listing(exchange.list_edges(pairs, weights), directed=directed, title="")

    @staticmethod
    def from_networkx(source: nx.Graph[Any], *, weight: str | None = exchange.USUAL_WEIGHT) -> Graph:
        """Convert any networkx graph, with its attributes. `weight` names the edge attribute to use."""
        listing = exchange.list_networkx(source, weight)
        return from_listing(listing, directed=source.is_directed(), title=str(source.name))

    def to_networkx(self, *, directed: bool | None = None) -> nx.Graph[Any]:
        """A networkx `Graph`, or a `DiGraph` if directed, with the same Q. Repeated edges are added up."""
        is_directed = self.directed if directed is None else directed
        result = exchange.to_networkx(self.names, self.rows, self.node_attributes, directed=is_directed)
        result.name = self.title
        return result

    def to_pandas(self, table: str = "edges") -> pd.DataFrame:
        """The "edges" as they were listed, or the "nodes" by name, with their attributes."""
        if table not in ("edges", "nodes"):
            raise CoterieError(f"There is no table '{table}'. Choose from: edges, nodes.")
        if table == "edges":
            return frames.edge_frame(self.names, self.rows)
        places = {} if self.positions is None else dict(zip("xy", self.positions.T, strict=True))
        return frames.node_frame(self.names, {**places, **self.node_attributes})

    @property
    def node_count(self) -> int:
        return len(self.names)

    @cached_property
    def name_texts(self) -> pa.Array:
        return as_texts(self.names)

    @cached_property
    def revision(self) -> str:
        """Changes with each edit or reload that a run could notice. Empty for a graph as it first came."""
        return revision_of(self.provenance)

    @property
    def edge_count(self) -> int:
        return len(self.edges)

    @property
    def edges(self) -> Int32s:
        """Distinct unordered pairs, (m, 2), as indices into `names`: sorted, with the lower index first."""
        return self._pairs.ends

    @property
    def weights(self) -> Float64s:
        """The summed weight of each pair."""
        return self._pairs.weights

    @cached_property
    def weighted(self) -> bool:
        """Whether any pair weighs other than 1, through its weight or through repeats."""
        return bool((self.weights != 1).any())

    @cached_property
    def is_signed(self) -> bool:
        """Whether any listed edge has a negative weight."""
        return bool(self.rows.weights.min(initial=0) < 0)

    @cached_property
    def sides(self) -> Bools | None:
        """Of a two-mode graph: True for the nodes whose `mode` or `bipartite` is the later of its two values.

        None unless that attribute, in any case, has two values and every edge joins them.
        """
        for name, column in self.node_attributes.items():
            if name.lower() in SIDE_ATTRIBUTES and not (column.null_count or pa.types.is_nested(column.type)):
                values = column.unique()
                if len(values) == 2:
                    sides: Bools = column.to_numpy(zero_copy_only=False) == max(values.to_pylist())
                    if (sides[self.rows.ends[:, 0]] != sides[self.rows.ends[:, 1]]).all():
                        return sides
        return None

    @cached_property
    def has_direction(self) -> bool:
        """Whether Q can use direction: also true of a table whose rows merely might have one."""
        return bool(self.rows.one_way.any())

    @cached_property
    def arcs(self) -> Pairs:
        """Distinct (source, target) pairs with summed weights. An undirected edge stands for both arcs."""
        return self.rows.arcs()

    @cached_property
    def adjacency(self) -> Adjacency:
        return Adjacency.of(self.edges, self.node_count)

    @cached_property
    def degrees(self) -> Int64s:
        """The number of distinct neighbours of each node, not counting itself."""
        return np.diff(self.adjacency.offsets).astype(np.int64)

    @cached_property
    def ranking(self) -> Int64s:
        """The nodes by falling degree."""
        return stable_order(self.degrees.max(initial=0) - self.degrees)

    @cached_property
    def self_loop_count(self) -> int:
        return int(np.count_nonzero(self.edges[:, 0] == self.edges[:, 1]))

    def counted_edges(self, *, directed: bool) -> str:
        """Where direction is in force, the two arcs between a pair of nodes are two."""
        if directed and self.has_direction:
            return counted(len(self.arcs.ends), "arc")
        return counted(self.edge_count, "edge")

    def placed(self, positions: Float64s | None) -> Graph:
        """The same graph with other positions. It shares all that has been worked out for this one."""
        return self._with("positions", positions)

    def knowing_what(self, other: Graph) -> Graph:
        """This graph, spared working out again what it has in common with another."""
        shared = [*_FROM_NAMES] if self.names is other.names else []
        if self.rows is other.rows and self.node_count == other.node_count:
            shared += _FROM_EDGES
        vars(self).update({name: vars(other)[name] for name in shared if name in vars(other)})
        return self

    def labelled_by(self, column: str | None) -> Graph:
        """The same graph with another `label_column`."""
        if column and column not in self.node_attributes:
            choices = ", ".join(self.node_attributes) or "none"
            raise CoterieError(f"The nodes have no attribute '{column}'. They have: {choices}.")
        if column == self.label_column:
            return self
        return self._with("label_column", column)._with(
            "unsliced", self.unsliced and self.unsliced.labelled_by(column)
        )

    @property
    def label_attribute(self) -> str | None:
        """The attribute that the labels come from. None if they are the ids."""
        if self.label_column is not None:
            return self.label_column or None
        return next((name for name in self.node_attributes if name.lower() == LABEL_ATTRIBUTE), None)

    def label(self, node: int) -> str:
        """What to show for a node: its label if it has one, and otherwise its name."""
        if self.slices is not None and self.unsliced is not None:
            return self.unsliced.label(int(self.slices.node_of_copy[node]))
        attribute = self.label_attribute
        label = None if attribute is None else self.node_attributes[attribute][node].as_py()
        if isinstance(label, float):
            label = None if np.isnan(label) else repr(label).removesuffix(".0")
        return str(self.names[node] if label in (None, "") else label)

    def index_of(self, name: Hashable) -> int:
        """The index of a node, by its name or by the text of its name."""
        for candidate in (name, str(name)):
            if candidate in self._indices:
                return self._indices[candidate]
        raise KeyError(f"The graph has no node {name!r}.")

    @property
    def slicing(self) -> Slicing | None:
        return None if self.slices is None else self.slices.slicing

    @property
    def without_slices(self) -> Graph:
        return self.unsliced or self

    def places_by_node(self, places: Float64s) -> Float64s:
        """From those of the copies, if it is sliced. NaN marks one that has no place."""
        if self.slices is None:
            return places
        by_node, is_known = np.full((self.slices.node_count, 2), np.nan), np.isfinite(places[:, 0])
        by_node[self.slices.node_of_copy[is_known]] = places[is_known]
        return by_node

    def require_unsliced(self, what: str) -> None:
        """`what` begins the message, as in "The null test"."""
        if self.slices is not None:
            raise CoterieError(
                f"{what} needs a graph without slices. Take them off, or open the graph's file."
            )

    def __repr__(self) -> str:
        return f"<Graph {self.title!r}: {self.node_count} nodes, {self.edge_count} edges>"

    def _summary(self) -> Summary:
        kinds = {
            "directed": self.directed,
            "weighted": self.weighted,
            "signed": self.is_signed,
            "two-mode": self.sides is not None,
        }
        counts = counted(self.node_count, "node"), self.counted_edges(directed=self.directed)
        attributes = {"nodes": self.node_attributes, "edges": self.rows.attributes}
        listed = [f"Attributes of the {of}: {', '.join(names)}." for of, names in attributes.items() if names]
        facts = [*counts, *(kind for kind, holds in kinds.items() if holds)]
        return Summary(self.title or "Graph", facts, notes=[*listed, *self.notes])

    @cached_property
    def _pairs(self) -> Pairs:
        return self.rows.pairs()

    def _with(self, name: str, value: object) -> Graph:
        twin = copy.copy(self)
        object.__setattr__(twin, name, value)
        return twin

    @cached_property
    def _indices(self) -> dict[Hashable, int]:
        indices: dict[Hashable, int] = {
            str(name): index for index, name in enumerate(self.names) if not isinstance(name, str)
        }
        indices.update((name, index) for index, name in enumerate(self.names))
        return indices


def build_graph(
    names: Sequence[Hashable] | pa.Array,
    rows: EdgeRows,
    *,
    directed: bool = False,
    node_attributes: Mapping[str, pa.Array] | None = None,
    positions: Float64s | None = None,
    title: str = "",
    notes: Sequence[str] = (),
) -> Graph:
    """Put nodes and edges, given in any order, into the canonical one. `rows.ends` index into `names`."""
    check_weights(rows.weights)
    if isinstance(names, pa.Array):
        order = canonical_order(names)
        ordered = names.take(order)
        sorted_names: list[Hashable] = []
        # Making Python strings holds the GIL, so the window gets a turn between batches.
        for start in range(0, len(ordered), _NAMES_AT_A_TIME):
            sorted_names += ordered[start : start + _NAMES_AT_A_TIME].to_pylist()
    else:
        order = canonical_order(as_texts(names))
        sorted_names = [names[index] for index in order.tolist()]
    rank = np.empty(len(order), np.int32)
    rank[order] = np.arange(len(order), dtype=np.int32)
    return Graph(
        names=sorted_names,
        rows=replace(rows, ends=rank[rows.ends]).sorted(),
        directed=directed,
        node_attributes={name: column.take(order) for name, column in (node_attributes or {}).items()},
        positions=None if positions is None else positions[order],
        title=title,
        notes=tuple(notes),
    )


def from_listing(listing: exchange.Listing, *, directed: bool, title: str) -> Graph:
    graph = build_graph(
        listing.names,
        listing.rows,
        directed=directed,
        node_attributes=listing.node_attributes,
        title=title,
        notes=listing.notes,
    )
    return replace(graph, provenance=listing.provenance)
