"""Callers' graphs, memberships and positions, in whatever form and order they have them."""

import os
import warnings
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from guiapp.api.progress import run
from guiapp.api.sources import AnyGraph, AnyPath, as_path, given_graph
from guiapp.formats.frames import is_pandas_frame, is_table
from guiapp.formats.partitions import Assignment, partition_from_attribute
from guiapp.graph.exchange import igraph_names
from guiapp.graph.frames import node_index
from guiapp.graph.graph import Graph
from guiapp.graph.scoring import USUAL_OBJECTIVE
from guiapp.model.operations.open import open_graph
from guiapp.model.operations.use_partition import find_partition, with_given
from guiapp.model.overrides import Overrides
from guiapp.model.state import Snapshot
from guiapp.runtime.arrays import Bools, Float64s, Int32s
from guiapp.runtime.errors import CoterieError

type Membership = ArrayLike | Mapping[Any, Any] | Iterable[Collection[Any]] | str
type Positions = ArrayLike | Mapping[Any, Any]
type Pins = ArrayLike | Mapping[Any, Any] | Iterable[Collection[Any]]


def one_of[Choice: StrEnum](choices: type[Choice], name: str, what: str) -> Choice:
    if name not in list(choices):
        raise CoterieError(f"There is no {what} '{name}'. Choose from: {', '.join(choices)}.")
    return choices(name)


def heeded(assignment: Assignment) -> Assignment:
    """A script sees no notes, and must not take a partition with gaps for a whole one."""
    if assignment.unassigned:
        warnings.warn(assignment.notes[-1], stacklevel=3)
    return assignment


class InputAdapter:
    """A caller's graph. Arrays going in and out follow the caller's order of nodes."""

    def __init__(
        self, source: AnyGraph, two_mode: bool | None = None, *, edge_attributes: bool = True
    ) -> None:
        """`two_mode` also settles how a table is read. Leaving out `edge_attributes` saves time."""
        self.graph, self.order = given_graph(source, two_mode, edge_attributes=edge_attributes)
        """For each of the caller's nodes, its index in `graph`. None if the two orders are one."""
        self.names: Sequence[Hashable] = self.graph.names
        if self.order is not None:
            self.names = list(map(self.graph.names.__getitem__, self.order.tolist()))

    def outward(self, values: NDArray[Any]) -> NDArray[Any]:
        return values if self.order is None else values[self.order]

    def snapshot(
        self, overrides: Overrides, membership: Membership | None = None, positions: Positions | None = None
    ) -> Snapshot:
        """Without a partition, unless one is given."""
        snapshot = open_graph(self.placed(positions), overrides)
        if snapshot.state.scoring.objective != USUAL_OBJECTIVE:
            for note in snapshot.state.objective.notes:
                warnings.warn(note, stacklevel=3)
        if membership is None:
            return snapshot
        return with_given(snapshot, self.assignment(membership), "Partition given by a script")

    def assignment(self, membership: Membership) -> Assignment:
        """From one label for each node, a dict by node, a list of sets, or the name of a node attribute."""
        if isinstance(membership, str):
            return heeded(partition_from_attribute(self.graph, membership))
        labels, pairs = _labels_or_pairs(self._in_order(membership))
        numbered = _numbered(
            self._one_each(labels, "membership") if pairs is None else self._by_node(pairs, "membership")
        )
        return replace(numbered, membership=self._inward(numbered.membership))

    def in_part(self, membership: Membership | AnyPath) -> tuple[Int32s, Bools]:
        """A membership that may be another graph's, in the caller's order, and which nodes it covers."""
        if isinstance(membership, str | os.PathLike):
            wanted = membership if membership in self.graph.node_attributes else as_path(membership)
            found = run(find_partition(self.graph, os.fspath(wanted), in_part=True))
            return self.outward(found.membership), self.outward(found.covered)
        labels, pairs = _labels_or_pairs(membership)
        if pairs is None:
            return self.outward(self.assignment(labels).membership), np.ones(len(self.names), bool)
        own = set(self.names)
        by_index = self._by_index((pair for pair in pairs if pair[0] in own), "membership")
        numbers = np.full(len(self.names), -1, np.int32)
        numbers[list(by_index)] = _numbered(list(by_index.values())).membership
        return self.outward(numbers), self.outward(numbers >= 0)

    def pinned(self, pins: Pins) -> Int32s:
        """From a dict by node, a list of sets, or a number for each node that is -1 if it is free."""
        labels, pairs = _labels_or_pairs(pins)
        groups = np.full(len(self.names), -1, np.int32)
        if pairs is not None:
            numbers: dict[Hashable, int] = {}
            for node, group in sorted(self._by_index(pairs, "pins").items()):
                groups[node] = numbers.setdefault(group, len(numbers))
        elif len(labels):
            listed = self._inward(np.asarray(self._one_each(labels, "pins")))
            if listed.dtype.kind not in "iu" or listed.min() < -1:
                raise CoterieError("The pins must be whole numbers, with -1 for a node that is free.")
            groups[listed >= 0] = np.unique(listed[listed >= 0], return_inverse=True)[1]
        return groups

    def placed(self, positions: Positions | None) -> Graph:
        """The graph with the caller's positions, if any are given."""
        if positions is None:
            return self.graph
        listed: Any = getattr(positions, "coords", positions)  # an igraph Layout
        if is_pandas_frame(listed):
            listed = self._by_node(zip(listed.index, listed.to_numpy(), strict=True), "positions")
        elif hasattr(listed, "items"):
            listed = self._by_node(listed.items(), "positions")
        points: Float64s = np.array(listed, np.float64)
        if points.shape != (len(self.names), 2) or not np.isfinite(points).all():
            raise CoterieError(
                f"The positions must be {len(self.names)} pairs of finite numbers, one for each node."
            )
        return self.graph.placed(self._inward(points))

    def _in_order(self, given: Any) -> Any:
        """A result or a Series of numbers that lists these very nodes is spared a look-up for each."""
        if hasattr(given, "as_dict") and list(given.names) == list(self.names):
            return given.membership
        is_numbers = hasattr(given, "iloc") and given.ndim == 1 and given.to_numpy().dtype.kind == "i"
        if is_numbers and node_index(self.names).equals(given.index):
            return given.to_numpy()
        return given

    def _inward(self, values: NDArray[Any]) -> NDArray[Any]:
        if self.order is None:
            return values
        ordered = np.empty_like(values)
        ordered[self.order] = values
        return ordered

    def _one_each(self, labels: Any, what: str) -> Any:
        if np.shape(labels) != (len(self.names),):
            raise CoterieError(
                f"The graph has {len(self.names)} nodes, so the {what} must have as many entries."
            )
        return labels

    def _by_index(self, pairs: Iterable[tuple[Any, Any]], what: str) -> dict[int, Any]:
        values: dict[int, Any] = {}
        for name, value in pairs:
            try:
                index = self.graph.index_of(name)
            except KeyError:
                raise CoterieError(f"The graph has no node {name!r}, which is in the {what}.") from None
            if index in values:
                raise CoterieError(f"The node {name!r} is in the {what} twice.")
            values[index] = value
        return values

    def _by_node(self, pairs: Iterable[tuple[Any, Any]], what: str) -> list[Any]:
        values = self._by_index(pairs, what)
        indices = range(len(self.names)) if self.order is None else self.order.tolist()
        for name, index in zip(self.names, indices, strict=True):
            if index not in values:
                raise CoterieError(f"The node {name!r} is missing from the {what}.")
        return [values[index] for index in indices]


def _labels_or_pairs(given: Any) -> tuple[Any, Iterable[tuple[Any, Any]] | None]:
    """Either a label for each node in turn, or pairs of a node and its label."""
    if hasattr(given, "as_dict"):  # what find_communities returns
        given = given.as_dict()
    if hasattr(given, "subgraphs") and hasattr(given, "membership"):  # igraph's VertexClustering
        names = igraph_names(given.graph)
        return given.membership, None if names is None else zip(names, given.membership, strict=True)
    if is_table(given) and not isinstance(given, np.ndarray) and getattr(given, "ndim", 2) == 2:
        return None, _pairs_in_table(given)
    if hasattr(given, "iloc"):  # a pandas Series goes by its index
        return None, zip(given.index, given.to_numpy(dtype=object, na_value=None), strict=True)
    if hasattr(given, "items"):
        return None, given.items()
    if hasattr(given, "__array__"):
        return given, None
    labels = list(given)
    if labels and all(isinstance(each, Collection) and not isinstance(each, str | bytes) for each in labels):
        return None, ((node, at) for at, nodes in enumerate(labels) for node in nodes)
    return labels, None


def _pairs_in_table(table: Any) -> Iterable[tuple[Any, Any]]:
    columns = pa.table(table)
    if not {"node", "community"} <= set(columns.column_names):
        raise CoterieError("A table of communities needs the columns 'node' and 'community'.")
    return zip(columns["node"].to_pylist(), columns["community"].to_pylist(), strict=True)


def _numbered(labels: Any) -> Assignment:
    """Small whole numbers stay as they are. Other labels are numbered, and name their communities."""
    is_flat = not isinstance(labels, list) or all(map(np.isscalar, labels))
    array = np.asarray(labels) if is_flat else np.fromiter(labels, object)
    if array.dtype.kind == "f" and (np.abs(array) < 2**53).all() and (array == np.floor(array)).all():
        array = array.astype(np.int64)
    if array.dtype.kind in "iub":
        if array.size == 0 or (array.min() >= 0 and array.max() < len(array) + 1000):
            return Assignment(array.astype(np.int32))
        distinct, numbers = np.unique(array, return_inverse=True)
        return Assignment(numbers.astype(np.int32), dict(enumerate(map(str, distinct.tolist()))))
    values = labels if isinstance(labels, list) else array.tolist()
    if any(value is None or value != value for value in values):
        raise CoterieError("Every node needs a community, but the membership has a missing value.")
    values = [frozenset(value) if isinstance(value, set) else value for value in values]
    index = {value: number for number, value in enumerate(sorted(set(values), key=str))}
    names = {number: str(value) for value, number in index.items()}
    return Assignment(np.array([index[value] for value in values], np.int32), names)
