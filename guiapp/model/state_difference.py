"""A state without its graph, which it makes again from a neighbouring state's. Undo keeps these."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from guiapp.graph.editing.difference import ArrayPatch, GraphDifference, Runs
from guiapp.graph.graph import Graph, no_nodes
from guiapp.graph.provenance import Slicing
from guiapp.graph.remapping import ABSENT, Remapping
from guiapp.graph.rows import EdgeRows
from guiapp.graph.subset import Subset
from guiapp.model.filter_state import FilterState
from guiapp.model.state import State
from guiapp.runtime.arrays import Float64s, UInt8s
lazy from guiapp.graph.slicing.copies import sliced

_NO_GRAPH, _NO_SUBSET = Graph((), EdgeRows.none()), Subset(no_nodes(), no_nodes())


class _PackedSubset(NamedTuple):
    nodes: Runs
    pairs: UInt8s
    """A bit for each of the whole graph's."""
    dropped_rows: UInt8s
    """Likewise, up to the last that is dropped."""

    @classmethod
    def of(cls, filtered: FilterState) -> _PackedSubset:
        stays = np.zeros(filtered.whole.edge_count, bool)
        stays[filtered.subset.pairs] = True
        return cls(
            Runs.of(filtered.subset.nodes),
            np.packbits(stays),
            np.packbits(np.bincount(filtered.subset.dropped_rows)),
        )

    def unpacked(self) -> Subset:
        pairs, dropped = (np.flatnonzero(np.unpackbits(bits)) for bits in (self.pairs, self.dropped_rows))
        return Subset(self.nodes.numbers(), pairs, dropped)


@dataclass(frozen=True, eq=False)
class StateDifference:
    """Each part that is None is as the source has it."""

    _rest: State
    _whole: GraphDifference | None
    """Between the graphs without their slices."""
    _slicing: Slicing | None
    _subset: _PackedSubset | None = None
    _places: ArrayPatch | None = None

    @classmethod
    def between(cls, source: State, target: State, nodes: Remapping | None = None) -> StateDifference:
        """`nodes` leads from one whole graph to the other, if they have different ones."""
        one, other, slicing = source.whole.without_slices, target.whole.without_slices, target.whole.slicing
        nodes = nodes or Remapping.identity(one.node_count)
        whole = None if source.whole is target.whole else GraphDifference.between(one, other, nodes)
        old, new = source.filter_state, target.filter_state
        if new is None:
            return cls(replace(target, graph=_NO_GRAPH), whole, slicing)
        hollow = replace(new, whole=_NO_GRAPH, subset=_NO_SUBSET, positions=np.empty((0, 2)))
        return cls(
            replace(target, graph=_NO_GRAPH, filter_state=hollow),
            whole,
            slicing,
            None if old is not None and old.subset is new.subset else _PackedSubset.of(new),
            ArrayPatch.between(_places(source), new.positions, _of_places(source.whole, target.whole, nodes)),
        )

    @property
    def changes_graph(self) -> bool:
        return self._whole is not None or self._subset is not None

    def applied_to(self, source: State) -> State:
        whole, nodes = source.whole, Remapping.identity(source.whole.node_count)
        if self._whole is not None:
            whole, nodes = self._whole.applied_to(whole.without_slices), self._whole.nodes.unpacked()
            whole = whole if self._slicing is None else sliced(whole, self._slicing)
        if self._rest.filter_state is None or self._places is None:
            return replace(self._rest, graph=whole)
        if self._subset is not None:
            subset = self._subset.unpacked()
        else:
            assert source.filter_state is not None
            subset = source.filter_state.subset
        positions = self._places.applied_to(_places(source), _of_places(source.whole, whole, nodes))
        return replace(
            self._rest,
            graph=subset.cut(whole) if self.changes_graph else source.graph,
            filter_state=replace(self._rest.filter_state, whole=whole, subset=subset, positions=positions),
        )


def _of_places(source: Graph, target: Graph, nodes: Remapping) -> Remapping:
    """Places are by copy in a sliced graph, and other slices have other copies."""
    if source.slicing != target.slicing:
        return Remapping(np.full(target.node_count, ABSENT), source.node_count)
    return nodes if source.slices is None else Remapping.identity(source.node_count)


def _places(state: State) -> Float64s:
    if state.filter_state is None:
        return np.full((state.whole.node_count, 2), np.nan)
    return state.filter_state.positions
