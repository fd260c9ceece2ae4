"""Edges as they were listed, and how they add up to distinct pairs and arcs."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from guiapp.graph.remapping import ABSENT, Remapping
from guiapp.runtime.arrays import Bools, Float64s, Int32s, Int64s, Integers, frozen
from guiapp.runtime.errors import CoterieError


class Pairs(NamedTuple):
    ends: Int32s
    weights: Float64s


@dataclass(frozen=True, eq=False)
class EdgeRows:
    """One entry for each listed edge. In a `Graph` they are sorted by unordered pair."""

    ends: Int32s
    """(k, 2): source and target."""
    weights: Float64s
    one_way: Bools
    """True for an arc from source to target, False for an undirected edge."""
    weight_name: str | None = None
    """The column that `weights` came from, which is then not among `attributes`. None: each row counts 1."""
    attributes: Mapping[str, pa.Array] = field(default_factory=dict)

    @classmethod
    def none(cls) -> EdgeRows:
        return cls(np.empty((0, 2), np.int32), np.empty(0), np.empty(0, bool))

    def remapped(self, nodes: Remapping) -> EdgeRows:
        """Sorted rows, for other nodes. Those that have lost an end are left out."""
        if nodes.is_identity:
            return self
        new_of_old = nodes.inverse.old_of_new.astype(np.int32)
        rows, remaining = replace(self, ends=new_of_old[self.ends]), new_of_old[new_of_old != ABSENT]
        if len(remaining) < len(new_of_old):
            rows = rows.take(np.flatnonzero((rows.ends[:, 0] != ABSENT) & (rows.ends[:, 1] != ABSENT)))
        return rows if (np.diff(remaining) > 0).all() else rows.sorted(nearly=True)

    def take(self, rows: Integers) -> EdgeRows:
        return EdgeRows(
            self.ends.take(rows, axis=0),
            self.weights.take(rows),
            self.one_way.take(rows),
            self.weight_name,
            {name: column.take(rows) for name, column in self.attributes.items()},
        )

    def sorted(self, *, nearly: bool = False) -> EdgeRows:
        """The canonical order. Repeats go by weight, since a float sum depends on the order of its terms.

        Rows that are `nearly` in order are merged, in one pass.
        """
        keys = order_keys(self.ends)
        order = np.argsort(keys, stable=nearly)
        repeats = same_as_next(keys.take(order))
        if repeats.any():
            tied = np.append(repeats, False) | np.append(False, repeats)
            rows = order[tied]
            order[tied] = rows[np.lexsort((rows, self.one_way[rows], self.weights[rows], keys[rows]))]
        return self.take(order)

    def pair_keys(self) -> Int64s:
        """A number for each row that is equal for the rows between the same two nodes."""
        return pair_keys(self.ends)

    def pair_numbers(self) -> Int64s:
        """The place of each sorted row among the `pairs`."""
        return np.cumsum(np.diff(self.pair_keys(), prepend=-1) > 0) - 1

    def pairs(self) -> Pairs:
        keys = self.pair_keys()
        if (self.ends[:, 0] > self.ends[:, 1]).any() or same_as_next(keys).any():
            return _add_up(keys, self.weights)
        ends = np.ascontiguousarray(self.ends, np.int32)  # as a rule the very same array
        frozen(ends)
        frozen(self.weights)
        return Pairs(ends, self.weights)

    def arcs(self) -> Pairs:
        sources, targets = self.ends.T
        both_ways = ~self.one_way
        keys = np.concatenate([keys_of(sources, targets), keys_of(targets[both_ways], sources[both_ways])])
        order = np.argsort(keys, kind="stable")
        return _add_up(keys[order], np.concatenate([self.weights, self.weights[both_ways]])[order])


def check_weights(weights: Float64s) -> None:
    with np.errstate(over="ignore", invalid="ignore"):
        if not np.isfinite(4 * np.abs(weights).sum()):
            raise CoterieError("The weights must be finite numbers with a finite sum.")


def same_as_next(keys: Int64s) -> Bools:
    return np.asarray(keys[1:] == keys[:-1], bool)


def keys_of(firsts: Integers, seconds: Integers) -> Int64s:
    keys = firsts.astype(np.int64)
    keys <<= 31
    keys |= seconds
    return keys


def pair_keys(ends: Integers) -> Int64s:
    sources, targets = ends.T
    return keys_of(np.minimum(sources, targets), np.maximum(sources, targets))


def order_keys(ends: Integers) -> Int64s:
    """Rows are sorted by these, which are equal for the same source and the same target."""
    keys = pair_keys(ends)
    keys <<= 1
    keys |= ends[:, 0] > ends[:, 1]
    return keys


def _add_up(sorted_keys: Int64s, weights: Float64s) -> Pairs:
    if (repeats := same_as_next(sorted_keys)).any():
        starts = np.flatnonzero(np.append(True, ~repeats))
        sorted_keys, weights = sorted_keys[starts], np.add.reduceat(weights, starts)
    ends = np.empty((len(sorted_keys), 2), np.int32)
    ends[:, 0], ends[:, 1] = sorted_keys >> 31, sorted_keys & (2**31 - 1)
    frozen(ends)
    frozen(weights)
    return Pairs(ends, weights)
