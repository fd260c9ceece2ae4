"""A sliced graph's nodes are copies: one for each node and slice in which it has an edge."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import overload

import numpy as np
import pyarrow as pa
lazy import pyarrow.compute as pc

from guiapp.graph.adjacency import Adjacency
from guiapp.graph.provenance import Slicing
from guiapp.runtime.arrays import Int32s, Int64s, Integers, stable_order
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import counted


@dataclass(frozen=True, eq=False)
class Couplings:
    """The pairs of copies that a multislice objective couples. They are no edges of any graph."""

    slice_of_copy: Int32s
    pairs: Int32s
    """(P, 2)."""

    @cached_property
    def adjacency(self) -> Adjacency:
        return Adjacency.of(self.pairs, len(self.slice_of_copy))

    def among(self, copies: Integers) -> Couplings:
        places = np.full(len(self.slice_of_copy), -1, np.int32)
        places[copies] = np.arange(len(copies))
        pairs = places[self.pairs]
        return Couplings(self.slice_of_copy[copies], pairs[(pairs >= 0).all(axis=1)])


@dataclass(frozen=True, eq=False)
class Slices:
    """Copies are sorted by slice and then by node, so each slice is a range of them. No slice is empty."""

    slicing: Slicing
    values: pa.Array
    """Each slice's value, or where its interval starts."""
    labels: tuple[str, ...]
    """What to call each, as in "book 3"."""
    places: Int64s
    """Of each, if the empty ones were counted too."""
    node_count: int
    """Of the unsliced graph."""
    node_of_copy: Int32s
    slice_of_copy: Int32s

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def is_ordered(self) -> bool:
        return not self.slicing.layers

    @property
    def counted(self) -> str:
        return counted(len(self), self.slicing.noun)

    @cached_property
    def starts(self) -> Int64s:
        """The first copy of each slice, and then the number of copies."""
        return np.searchsorted(self.slice_of_copy, np.arange(len(self) + 1))

    @cached_property
    def gaps(self) -> Int64s:
        """The slices after which empty ones were skipped."""
        return np.flatnonzero(np.diff(self.places) > 1) if self.is_ordered else self.places[:0]

    @cached_property
    def written(self) -> pa.Array:
        """Each one's value, as in a table."""
        texts = self.values.cast(pa.string())
        return (
            pc.replace_substring_regex(texts, r"\.0+$", "")
            if pa.types.is_temporal(self.values.type)
            else texts
        )

    def index_of(self, wanted: str) -> int:
        """By a slice's label, or else by its value."""
        for texts in (list(self.labels), self.written.to_pylist(), self.values.cast(pa.string()).to_pylist()):
            if wanted in texts:
                return texts.index(wanted)
        choices = ", ".join(f"'{each}'" for each in self.labels[:12]) + ("…" if len(self) > 12 else "")
        raise CoterieError(f"There is no {self.slicing.noun} '{wanted}'. Choose from: {choices}.")

    def copies_in(self, index: int) -> Int64s:
        return np.arange(self.starts[index], self.starts[index + 1])

    def copies_of(self, nodes: Integers) -> Int64s:
        """Of some nodes of the unsliced graph, rising."""
        chosen = np.zeros(self.node_count, bool)
        chosen[nodes] = True
        return np.flatnonzero(chosen[self.node_of_copy])

    def with_twins(self, copies: Integers, first_slice: int = 0) -> Int64s:
        """Every copy of the same nodes, from a slice on."""
        twins = self.copies_of(self.node_of_copy[copies])
        return twins[np.searchsorted(twins, self.starts[first_slice]) :]

    @cached_property
    def present(self) -> Int64s:
        """The nodes that have a copy."""
        return np.flatnonzero(np.bincount(self.node_of_copy))

    @cached_property
    def successions(self) -> Int32s:
        """(k, 2): each copy with the next of its node, however many slices later."""
        return self._twins(1)

    @cached_property
    def steps(self) -> Int32s:
        """Those that lie in consecutive slices."""
        earlier, later = self.slice_of_copy[self.successions.T]
        steps: Int32s = self.successions[later == earlier + 1]
        return steps

    @cached_property
    def couplings(self) -> Couplings:
        if self.is_ordered:
            return Couplings(self.slice_of_copy, self.steps)
        pairs = [self._twins(step) for step in range(1, max(len(self), 2))]
        return Couplings(self.slice_of_copy, np.concatenate(pairs))

    def among(self, copies: Integers) -> Slices:
        """Those must rise."""
        slice_of_copy = self.slice_of_copy[copies]
        is_used = np.bincount(slice_of_copy, minlength=len(self)) > 0
        return replace(
            self,
            values=self.values.filter(pa.array(is_used)),
            labels=tuple(label for label, used in zip(self.labels, is_used, strict=True) if used),
            places=self.places[is_used],
            node_of_copy=self.node_of_copy[copies],
            slice_of_copy=(np.cumsum(is_used, dtype=np.int32) - 1)[slice_of_copy],
        )

    @cached_property
    def by_node(self) -> Int32s:
        """The copies, with each node's together and in the order of the slices."""
        return stable_order(self.node_of_copy).astype(np.int32)

    def _twins(self, step: int) -> Int32s:
        earlier, later = self.by_node[:-step], self.by_node[step:]
        same = self.node_of_copy[earlier] == self.node_of_copy[later]
        return np.column_stack([earlier[same], later[same]])


@dataclass(frozen=True, eq=False)
class CopyNames(Sequence[Hashable]):
    """As in "Arya (book 3)". There may be millions, so each is made when it is asked for."""

    node_names: Sequence[Hashable]
    slices: Slices

    def __len__(self) -> int:
        return len(self.slices.node_of_copy)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        slices = self.slices
        return f"{self.node_names[slices.node_of_copy[index]]} ({slices.labels[slices.slice_of_copy[index]]})"
