"""What makes one graph out of another. Its size is that of the change, so undo can keep any number."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from guiapp.graph.editing.cells import taken, with_cells
from guiapp.graph.editing.lookup import repeat_numbers
from guiapp.graph.graph import Graph
from guiapp.graph.remapping import ABSENT, Remapping
from guiapp.graph.rows import EdgeRows
from guiapp.runtime.arrays import Bools, Int64s, Integers


class Runs(NamedTuple):
    """Whole numbers, kept as runs in which each is one more than the last."""

    firsts: Int64s
    lengths: Int64s

    @classmethod
    def of(cls, numbers: Integers) -> Runs:
        starts = np.flatnonzero(np.diff(numbers, prepend=numbers[:1]) != 1)
        return cls(numbers[starts].astype(np.int64), np.diff(starts, append=len(numbers)))

    def numbers(self) -> Int64s:
        starts = np.cumsum(self.lengths) - self.lengths
        numbers: Int64s = np.arange(self.lengths.sum()) + np.repeat(self.firsts - starts, self.lengths)
        return numbers


class PackedRemapping(NamedTuple):
    old_of_new: Runs
    old_count: int

    @classmethod
    def of(cls, remapping: Remapping) -> PackedRemapping:
        return cls(Runs.of(remapping.old_of_new), remapping.old_count)

    def unpacked(self) -> Remapping:
        return Remapping(self.old_of_new.numbers(), self.old_count)


class ArrayPatch(NamedTuple):
    """The rows of an array that remapping another does not give."""

    rows: Runs
    values: NDArray[Any]

    @classmethod
    def between(cls, source: NDArray[Any], target: NDArray[Any], remapping: Remapping) -> ArrayPatch:
        guess = remapping.values(source, target)
        differs = guess != target
        if target.dtype.kind == "f":
            differs &= ~(np.isnan(guess) & np.isnan(target))
        differs = differs.any(axis=1) if target.ndim == 2 else differs
        rows = np.flatnonzero(differs | (remapping.old_of_new == ABSENT))
        return cls(Runs.of(rows), target[rows])

    def applied_to(self, source: NDArray[Any], remapping: Remapping) -> NDArray[Any]:
        target = remapping.values(source, 0)
        target[self.rows.numbers()] = self.values
        return target


class _ColumnPatch(NamedTuple):
    rows: Runs | None
    """None if the cells are the whole column."""
    cells: pa.Array


@dataclass(frozen=True, eq=False)
class GraphDifference:
    nodes: PackedRemapping
    _rest: Graph
    """The target without its nodes and edges."""
    _names: ArrayPatch | None
    _columns: dict[str, _ColumnPatch]
    _rows: _RowsDifference | None

    @classmethod
    def between(cls, source: Graph, target: Graph, nodes: Remapping) -> GraphDifference:
        """`nodes` leads from the source's to the target's."""
        has_same_rows = source.rows is target.rows and nodes.is_identity
        return cls(
            PackedRemapping.of(nodes),
            replace(target, names=(), rows=EdgeRows.none(), node_attributes={}),
            None
            if source.names is target.names
            else ArrayPatch.between(_names(source), _names(target), nodes),
            _column_patches(source.node_attributes, target.node_attributes, nodes),
            None if has_same_rows else _RowsDifference.between(source.rows.remapped(nodes), target.rows),
        )

    def applied_to(self, source: Graph) -> Graph:
        nodes = self.nodes.unpacked()
        names = (
            source.names if self._names is None else self._names.applied_to(_names(source), nodes).tolist()
        )
        return replace(
            self._rest,
            names=names,
            rows=source.rows if self._rows is None else self._rows.applied_to(source.rows.remapped(nodes)),
            node_attributes=_patched_columns(source.node_attributes, self._columns, nodes),
        ).knowing_what(source)


class _RowsDifference(NamedTuple):
    rows: PackedRemapping
    ends: ArrayPatch
    weights: ArrayPatch
    one_way: ArrayPatch
    weight_name: str | None
    columns: dict[str, _ColumnPatch]

    @classmethod
    def between(cls, source: EdgeRows, target: EdgeRows) -> _RowsDifference:
        rows = matching_rows(source, target)
        return cls(
            PackedRemapping.of(rows),
            ArrayPatch.between(source.ends, target.ends, rows),
            ArrayPatch.between(source.weights, target.weights, rows),
            ArrayPatch.between(source.one_way, target.one_way, rows),
            target.weight_name,
            _column_patches(source.attributes, target.attributes, rows),
        )

    def applied_to(self, source: EdgeRows) -> EdgeRows:
        rows = self.rows.unpacked()
        return EdgeRows(
            self.ends.applied_to(source.ends, rows),
            self.weights.applied_to(source.weights, rows),
            self.one_way.applied_to(source.one_way, rows),
            self.weight_name,
            _patched_columns(source.attributes, self.columns, rows),
        )


def matching_rows(source: EdgeRows, target: EdgeRows) -> Remapping:
    """Pairs the rows that lie between the same nodes, repeats in turn. Both are sorted."""
    if source.ends is target.ends:
        return Remapping.identity(len(source.ends))
    old, new = source.pair_keys(), target.pair_keys()
    places = np.searchsorted(old, new) + repeat_numbers(new)
    matches = np.append(old, ABSENT).take(places, mode="clip") == new
    return Remapping(np.where(matches, places, ABSENT), len(old))


def differing_cells(one: pa.Array, other: pa.Array) -> Bools:
    """Of two columns of one length. Lists and records, which Arrow compares only whole, may all differ."""
    if one.equals(other):
        return np.zeros(len(one), bool)
    try:
        differs = pc.not_equal(one, other).fill_null(True)
    except pa.ArrowException:
        return np.ones(len(one), bool)
    are_blank = pc.and_(one.is_null(nan_is_null=True), other.is_null(nan_is_null=True))
    return np.asarray(pc.or_(pc.and_not(differs, are_blank), pc.xor(one.is_null(), other.is_null())))


def _names(graph: Graph) -> NDArray[np.object_]:
    return np.fromiter(graph.names, object)


def _column_patches(
    source: Mapping[str, pa.Array], target: Mapping[str, pa.Array], remapping: Remapping
) -> dict[str, _ColumnPatch]:
    patches = {}
    for name, column in target.items():
        if name not in source or source[name].type != column.type:
            patches[name] = _ColumnPatch(None, column)
            continue
        guess, shared = _remapped(source[name], remapping), remapping.old_of_new != ABSENT
        differs = ~shared
        differs[shared] = differing_cells(guess.filter(shared), column.filter(shared))
        rows = np.flatnonzero(differs)
        patches[name] = _ColumnPatch(Runs.of(rows), column.take(rows))
    return patches


def _patched_columns(
    source: Mapping[str, pa.Array], patches: Mapping[str, _ColumnPatch], remapping: Remapping
) -> dict[str, pa.Array]:
    return {
        name: cells if rows is None else with_cells(_remapped(source[name], remapping), rows.numbers(), cells)
        for name, (rows, cells) in patches.items()
    }


def _remapped(column: pa.Array, remapping: Remapping) -> pa.Array:
    return column if remapping.is_identity else taken(column, remapping.old_of_new)
