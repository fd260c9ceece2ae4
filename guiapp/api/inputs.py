"""Callers' graphs, memberships and positions, in whatever form and order they have them."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from guiapp.formats.partitions import Assignment, partition_from_attribute
from guiapp.graph.graph import Graph
from guiapp.runtime.arrays import Float64s, Int64s
from guiapp.runtime.errors import CoterieError

if TYPE_CHECKING:
    import networkx as nx

AnyGraph: TypeAlias = "Graph | nx.Graph[Any]"
Membership: TypeAlias = ArrayLike | Mapping[Any, Any] | Iterable[Collection[Any]] | str
Positions: TypeAlias = ArrayLike | Mapping[Any, Any]


class Given:
    """A caller's graph. Arrays going in and out follow the caller's order of nodes."""

    def __init__(self, source: AnyGraph) -> None:
        self.order: Int64s | None = None
        """For each of the caller's nodes, its index in `graph`. None if the two orders are one."""
        self.names: Sequence[Hashable]
        if isinstance(source, Graph):
            self.graph, self.names = source, source.names
        elif hasattr(source, "is_multigraph"):
            self.graph, self.names = Graph.from_networkx(source), list(source)
            self.order = np.array([self.graph.index_of(name) for name in self.names], np.int64)
        else:
            raise TypeError(f"Expected a guiapp.Graph or a networkx graph, not {type(source).__name__}.")

    def outward(self, values: NDArray[Any]) -> NDArray[Any]:
        return values if self.order is None else values[self.order]

    def assignment(self, membership: Membership) -> Assignment:
        """From one label for each node, a dict by node, a list of sets, or the name of a node attribute."""
        if isinstance(membership, str):
            return partition_from_attribute(self.graph, membership)
        labels: Any = membership
        if isinstance(labels, Mapping):
            labels = self._by_node(labels.items(), "membership")
        elif not hasattr(labels, "__array__"):
            labels = list(labels)
            if labels and all(isinstance(each, set | frozenset | list | tuple) for each in labels):
                labels = self._by_node(
                    ((node, at) for at, nodes in enumerate(labels) for node in nodes), "membership"
                )
        if np.shape(labels) != (len(self.names),):
            raise CoterieError(
                f"The graph has {len(self.names)} nodes, so the membership needs as many entries."
            )
        numbered = _numbered(labels)
        return replace(numbered, membership=self._inward(numbered.membership))

    def placed(self, positions: Positions | None) -> Graph:
        """The graph with the caller's positions, if any are given."""
        if positions is None:
            return self.graph
        listed = (
            self._by_node(positions.items(), "positions") if isinstance(positions, Mapping) else positions
        )
        points: Float64s = np.array(listed, np.float64)
        if points.shape != (len(self.names), 2) or not np.isfinite(points).all():
            raise CoterieError(
                f"The positions must be {len(self.names)} pairs of finite numbers, one for each node."
            )
        return replace(self.graph, positions=self._inward(points))

    def _inward(self, values: NDArray[Any]) -> NDArray[Any]:
        if self.order is None:
            return values
        ordered = np.empty_like(values)
        ordered[self.order] = values
        return ordered

    def _by_node(self, pairs: Iterable[tuple[Any, Any]], what: str) -> list[Any]:
        values: dict[int, Any] = {}
        for name, value in pairs:
            try:
                index = self.graph.index_of(name)
            except KeyError:
                raise CoterieError(f"The graph has no node {name!r}, which is in the {what}.") from None
            if index in values:
                raise CoterieError(f"The node {name!r} is in the {what} twice.")
            values[index] = value
        indices = range(len(self.names)) if self.order is None else self.order.tolist()
        for name, index in zip(self.names, indices, strict=True):
            if index not in values:
                raise CoterieError(f"The node {name!r} is missing from the {what}.")
        return [values[index] for index in indices]


def _numbered(labels: Any) -> Assignment:
    """Small whole numbers stay as they are. Other labels are numbered, and name their communities."""
    array = np.asarray(labels)
    if array.dtype.kind in "iub":
        if array.size == 0 or (array.min() >= 0 and array.max() < len(array) + 1000):
            return Assignment(array.astype(np.int32))
        distinct, numbers = np.unique(array, return_inverse=True)
        return Assignment(numbers.astype(np.int32), dict(enumerate(map(str, distinct.tolist()))))
    values = labels if isinstance(labels, list) else array.tolist()
    if any(value is None or value != value for value in values):
        raise CoterieError("Every node needs a community, but the membership has a missing value.")
    index = {value: number for number, value in enumerate(sorted(set(values), key=str))}
    names = {number: str(value) for value, number in index.items()}
    return Assignment(np.array([index[value] for value in values], np.int32), names)
