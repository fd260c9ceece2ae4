"""The null model of a graph, and the rewirings drawn from it.

Self-loops stay where they are, with their weights: a loop is inside a community whatever the partition, so
turning it into an ordinary edge would lower Q for a reason that has nothing to do with communities. An edge
of weight zero counts as no edge, as it does for Q.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from guiapp.analysis.null_model.blocks import EdgeBlock
from guiapp.analysis.null_model.rejoin import rejoin, spanning_size
from guiapp.analysis.null_model.sides import find_sides
from guiapp.analysis.null_model.tendencies import WeightModel, weights_vary
from guiapp.graph.adjacency import Adjacency
from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.rows import EdgeRows, Pairs
from guiapp.graph.scoring import Scoring
from guiapp.runtime.arrays import Bools, Int32s, Int64s
from guiapp.runtime.work import Job, Progress


class Rewiring(NamedTuple):
    graph: Graph
    layers: list[Pairs]
    """Its edges, loops apart, as `NullModel.layers` has the original's."""
    moved: float
    """The share of those edges that the original does not have."""
    rejoined: bool
    """Whether the swaps had left it in more components than the original."""


@dataclass(frozen=True, eq=False)
class NullModel:
    """What all the rewirings of one graph share. Make one with `of`."""

    graph: Graph
    scoring: Scoring
    sides: Bools | None
    loops: Pairs
    blocks: list[EdgeBlock]
    layers: list[Pairs]
    """The edges of each block in turn, the positive ones apart from the negative."""
    keys: list[Int64s]
    """For each layer, a number for each pair, in order."""
    weight_models: list[WeightModel | None]
    """For each layer. None where its weights are all the same."""
    spanning_size: int

    @staticmethod
    def of(graph: Graph, network: ScoredNetwork, random: np.random.Generator) -> Job[NullModel]:
        """`network` is the graph as the objective sees it, which may be without its weights or direction."""
        edges = Pairs(*network.arcs)
        is_loop = edges.ends[:, 0] == edges.ends[:, 1]
        links = _only(edges, ~is_loop & (edges.weights != 0))
        sides = _sides_of(network, links) if graph.sides is None else graph.sides
        ordered = network.directed or sides is not None
        blocks, layers, weight_models = [], [], []
        for part in _by_side(links, sides, network.directed):
            signs = _split(part, part.weights < 0)
            blocks.append((yield from EdgeBlock.around([layer.ends for layer in signs], ordered)))
            layers += signs
        for ends, weights in layers:
            fitted = (
                (yield from WeightModel.fit(ends, weights, ordered, random))
                if weights_vary(weights)
                else None
            )
            weight_models.append(fitted)
        return NullModel(
            graph=graph,
            scoring=Scoring(weighted=network.weighted, directed=network.directed),
            sides=sides,
            loops=_only(edges, is_loop),
            blocks=blocks,
            layers=layers,
            keys=[_sorted_keys(layer.ends) for layer in layers],
            weight_models=weight_models,
            spanning_size=spanning_size([links.ends], graph.node_count),
        )

    @property
    def deals_weights(self) -> bool:
        return any(self.weight_models)

    @property
    def returned(self) -> float:
        """With direction, the share of arcs whose opposite is there too."""
        if not (self.scoring.directed and self.layers):
            return 0.0
        ends = np.concatenate([layer.ends for layer in self.layers])
        return _shared(_sorted_keys(ends), ends[:, ::-1]) / len(ends)

    def rewire(self, random: np.random.Generator) -> Job[Rewiring]:
        """One random graph. It never uses the thread pool."""
        new_ends: list[Int32s] = []
        for block in self.blocks:
            new_ends += yield from block.rewire(random)
        ordered = any(block.ordered for block in self.blocks)
        rejoined = rejoin(new_ends, self.graph.node_count, self.spanning_size, ordered, random)
        count = sum(map(len, new_ends))
        moved = (count - sum(map(_shared, self.keys, new_ends, strict=True))) / max(count, 1)
        yield Progress("Rewiring")
        layers = [
            Pairs(ends, model.deal(ends, random) if model else old.weights)
            for ends, old, model in zip(new_ends, self.layers, self.weight_models, strict=True)
        ]
        yield Progress("Rewiring")
        return Rewiring(self.graph_of(layers), layers, moved, rejoined)

    def graph_of(self, layers: Sequence[Pairs]) -> Graph:
        """The graph with these edges and the original's loops, to be scored by `scoring`."""
        ends, weights = map(np.concatenate, zip(*layers, self.loops, strict=True))
        rows = EdgeRows(ends, weights, np.full(len(ends), self.scoring.directed))
        return Graph(self.graph.names, rows.sorted(), self.scoring.directed)


def _sides_of(network: ScoredNetwork, links: Pairs) -> Bools | None:
    if network.directed:
        receives = np.bincount(links.ends[:, 1], minlength=network.node_count) > 0
        if not receives[links.ends[:, 0]].any():
            return receives
    has_zeros = not network.edge_weights.all()
    return find_sides(Adjacency.of(links.ends, network.node_count) if has_zeros else network.adjacency)


def _by_side(links: Pairs, sides: Bools | None, directed: bool) -> list[Pairs]:
    """The edges of each block. Between two sides, all of a block's edges start on the same one."""
    backwards = np.zeros(len(links.ends), bool) if sides is None else sides[links.ends[:, 0]]
    if directed or sides is None:
        return _split(links, backwards)
    forwards = np.where(backwards[:, None], links.ends[:, ::-1], links.ends)
    return [Pairs(forwards, links.weights)] if len(forwards) else []


def _split(pairs: Pairs, is_second: Bools) -> list[Pairs]:
    return [_only(pairs, chosen) for chosen in (~is_second, is_second) if chosen.any()]


def _only(pairs: Pairs, chosen: Bools) -> Pairs:
    return pairs if chosen.all() else Pairs(pairs.ends[chosen], pairs.weights[chosen])


def _sorted_keys(ends: Int32s) -> Int64s:
    return np.sort((ends[:, 0].astype(np.int64) << 31) | ends[:, 1])


def _shared(keys: Int64s, ends: Int32s) -> int:
    """How many of the pairs `ends` have one of the sorted `keys`."""
    others = _sorted_keys(ends)
    return int(np.count_nonzero(keys.take(np.searchsorted(keys, others), mode="clip") == others))
