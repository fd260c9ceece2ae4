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
from guiapp.graph.rows import EdgeRows, Pairs, keys_of, same_as_next
from guiapp.graph.scoring import Scoring
from guiapp.runtime.arrays import Bools, Int32s
from guiapp.runtime.work import Job, Progress

_REWIRING = Progress("Rewiring")


class Rewiring(NamedTuple):
    ends: list[Int32s]
    """For each of `NullModel.layers`."""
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
    weight_models: list[WeightModel | None]
    """For each layer. None where its weights are all the same."""
    spanning_size: int

    @staticmethod
    def of(graph: Graph, network: ScoredNetwork, random: np.random.Generator) -> Job[NullModel]:
        """`network` is the graph as the objective sees it, which may be without its weights or direction."""
        links, loops = _links_and_loops(network)
        sides = _sides_of(network, links) if graph.sides is None else graph.sides
        ordered = network.directed or sides is not None
        blocks, layers, weight_models = [], [], []
        for signs in _by_side_and_sign(links, sides, network.directed):
            blocks.append((yield from EdgeBlock.around([layer.ends for layer in signs], ordered)))
            layers += signs
        for layer in layers:
            varies = weights_vary(layer.weights)
            weight_models.append((yield from WeightModel.fit(layer, ordered, random)) if varies else None)
        return NullModel(
            graph=graph,
            scoring=Scoring(weighted=network.weighted, directed=network.directed),
            sides=sides,
            loops=loops,
            blocks=blocks,
            layers=layers,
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
        return _shared(ends, ends[:, ::-1]) / len(ends)

    def rewire(self, random: np.random.Generator) -> Job[Rewiring]:
        """The edges of one random graph. It never uses the thread pool."""
        new_ends: list[Int32s] = []
        for block in self.blocks:
            new_ends += yield from block.rewire(random)
        ordered = any(block.ordered for block in self.blocks)
        yield _REWIRING
        rejoined = rejoin(new_ends, self.graph.node_count, self.spanning_size, ordered, random)
        yield _REWIRING
        count = sum(map(len, new_ends))
        kept = sum(_shared(old.ends, ends) for old, ends in zip(self.layers, new_ends, strict=True))
        return Rewiring(new_ends, (count - kept) / max(count, 1), rejoined)

    def weighed(self, new_ends: Sequence[Int32s], random: np.random.Generator) -> Job[Graph]:
        """The random graph that has a rewiring's edges. It never uses the thread pool."""
        layers = []
        for ends, old, model in zip(new_ends, self.layers, self.weight_models, strict=True):
            layers.append(Pairs(ends, (yield from model.deal(ends, random)) if model else old.weights))
        yield _REWIRING
        return self.graph_of(layers)

    def graph_of(self, layers: Sequence[Pairs]) -> Graph:
        """The graph with these edges and the original's loops, to be scored by `scoring`."""
        ends, weights = map(np.concatenate, zip(*layers, self.loops, strict=True))
        rows = EdgeRows(ends, weights, np.full(len(ends), self.scoring.directed))
        return Graph(self.graph.names, rows.sorted(), self.scoring.directed)

    def layers_of(self, network: ScoredNetwork) -> list[Pairs]:
        """Those of a random graph, as `layers` has the original's."""
        blocks = _by_side_and_sign(_links_and_loops(network)[0], self.sides, self.scoring.directed)
        return [layer for signs in blocks for layer in signs]


def _links_and_loops(network: ScoredNetwork) -> tuple[Pairs, Pairs]:
    edges = Pairs(*network.arcs)
    is_loop = edges.ends[:, 0] == edges.ends[:, 1]
    return _only(edges, ~is_loop & (edges.weights != 0)), _only(edges, is_loop)


def _sides_of(network: ScoredNetwork, links: Pairs) -> Bools | None:
    if network.directed:
        receives = np.bincount(links.ends[:, 1], minlength=network.node_count) > 0
        if not receives[links.ends[:, 0]].any():
            return receives
    has_zeros = not network.edge_weights.all()
    return find_sides(Adjacency.of(links.ends, network.node_count) if has_zeros else network.adjacency)


def _by_side_and_sign(links: Pairs, sides: Bools | None, directed: bool) -> list[list[Pairs]]:
    return [_split(part, part.weights < 0) for part in _by_side(links, sides, directed)]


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
    return pairs if chosen.all() else Pairs(pairs.ends.compress(chosen, axis=0), pairs.weights[chosen])


def _shared(ends: Int32s, others: Int32s) -> int:
    """How many pairs are in both lists. Neither repeats one."""
    keys = np.concatenate([keys_of(*each.T) for each in (ends, others)])
    keys.sort()
    return int(np.count_nonzero(same_as_next(keys)))
