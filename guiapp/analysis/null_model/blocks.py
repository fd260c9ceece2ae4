"""The pairs of nodes among which some edges are free to move."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from guiapp.analysis.null_model.edge_swaps import attempts_needed, swap_edges
from guiapp.runtime.arrays import Int32s, Int64s
from guiapp.runtime.work import Job


@dataclass(frozen=True, eq=False)
class EdgeBlock:
    """All pairs of a source and a target. Each is a gap, or an edge of one layer, such as the negative one.

    The commonest kind of pair is the background, through which the others move. Where that is a layer of
    edges, as in a dense graph, the gaps are swapped in its place.
    """

    sources: Int64s
    targets: Int64s
    ordered: bool
    """If not, the sources are the targets, and a pair has its lower end first."""
    loose: list[Int32s]
    """The pairs that get swapped, by layer."""
    gaps_layer: int | None
    """The layer whose place in `loose` the gaps have."""
    attempts: list[int]

    @staticmethod
    def around(layers: Sequence[Int32s], ordered: bool) -> Job[EdgeBlock]:
        """The smallest block that holds some layers of edges."""
        ends, loose, gaps_layer = np.concatenate(layers), list(layers), None
        if ordered:
            sources, targets = (np.flatnonzero(np.bincount(column)) for column in ends.T)
            pairs = len(sources) * len(targets) - int(np.isin(sources, targets).sum())
        else:
            sources = targets = np.flatnonzero(np.bincount(ends.ravel()))
            pairs = len(sources) * (len(sources) - 1) // 2
        largest = int(np.argmax([len(layer) for layer in layers]))
        if len(layers[largest]) > pairs - len(ends):
            loose[largest], gaps_layer = _other_pairs(ends, sources, targets, ordered), largest
        attempts = yield from attempts_needed(loose, ordered)
        return EdgeBlock(sources, targets, ordered, loose, gaps_layer, attempts)

    def rewire(self, random: np.random.Generator) -> Job[list[Int32s]]:
        """New edges for each layer, with the same degrees."""
        layers = [ends.copy() for ends in self.loose]
        yield from swap_edges(layers, self.ordered, self.attempts, random)
        if self.gaps_layer is not None:
            taken = np.concatenate(layers)
            layers[self.gaps_layer] = _other_pairs(taken, self.sources, self.targets, self.ordered)
        return layers


def _other_pairs(ends: Int32s, sources: Int64s, targets: Int64s, ordered: bool) -> Int32s:
    """Only for dense blocks, whose matrix is no larger than their edges."""
    is_free = (np.not_equal if ordered else np.less).outer(sources, targets)
    is_free[_places(sources)[ends[:, 0]], _places(targets)[ends[:, 1]]] = False
    rows, columns = np.nonzero(is_free)
    return np.column_stack([sources[rows], targets[columns]]).astype(np.int32)


def _places(nodes: Int64s) -> Int64s:
    places = np.zeros(nodes[-1] + 1, np.int64)
    places[nodes] = np.arange(len(nodes))
    return places
