"""Where some nodes' ties lead. The work is in proportion to their degrees.

A tie counts by its weight in force. With direction, an arc counts at both its ends, and a loop counts twice,
as in Q. Negative weight is kept apart from positive, so that the two cannot cancel.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from guiapp.graph.network import ScoredNetwork, pair_weights
from guiapp.graph.partition import Partition
from guiapp.graph.signed_weights import SignedWeights
from guiapp.runtime.arrays import Float64s, Int64s, Integers, sums_by
from guiapp.runtime.work import Job, Progress

_SLOTS_AT_A_TIME = 100_000


@dataclass(frozen=True)
class Link:
    """The ties between some nodes and a community."""

    community: int
    weight: float
    sent: float | None = None
    """With direction, the part of the positive weight that runs to the community."""


@dataclass(frozen=True, eq=False)
class Ties:
    total: Float64s
    """For each of the nodes, its positive weight."""
    sent: Float64s
    """The part of that on arcs which leave the node. Zero without direction."""
    outside: Float64s
    """The part that ends in another group."""
    by_community: Float64s
    """For each community, the positive weight that ends there and in another group."""
    sent_by_community: Float64s
    negative_by_community: Float64s
    directed: bool

    def links(self, most: int) -> tuple[Link, ...]:
        weights, sent = self.by_community, self.sent_by_community
        return tuple(
            Link(each, float(weights[each]), float(sent[each]) if self.directed else None)
            for each in largest(weights, most)
        )

    def negative_links(self, most: int) -> tuple[Link, ...]:
        weights = self.negative_by_community
        return tuple(Link(each, float(weights[each])) for each in largest(weights, most))


def ties_of(partition: Partition, nodes: Int64s, groups: Integers) -> Job[Ties]:
    """`groups` has a number for every node of the graph, and says which ties stay inside."""
    network, count = partition.network, len(partition.sizes)
    adjacency, signs = network.adjacency, SignedWeights.of(network)
    positive = network.edge_weights if signs is None else signs.positive
    loops = network.derived(_positive_loops)[nodes]
    ties = Ties(
        total=2 * loops,
        sent=loops * network.directed,
        outside=np.zeros(len(nodes)),
        by_community=np.zeros(count),
        sent_by_community=np.zeros(count),
        negative_by_community=np.zeros(count),
        directed=network.directed,
    )
    degrees = (adjacency.offsets[nodes + 1] - adjacency.offsets[nodes]).astype(np.int64)
    cuts = np.searchsorted(np.cumsum(degrees), np.arange(_SLOTS_AT_A_TIME, degrees.sum(), _SLOTS_AT_A_TIME))
    for start, stop in pairwise([0, *cuts.tolist(), len(nodes)]):
        yield Progress("Profiling")
        span, size = slice(start, stop), stop - start
        slots, owners = adjacency.slots_of(nodes[span])
        others, edges = adjacency.neighbours[slots], adjacency.edge_of_slot[slots]
        places, weights = np.repeat(np.arange(size), degrees[span]), positive[edges]
        leaves = groups[owners] != groups[others]
        ends = partition.membership[others[leaves]]
        ties.total[span] += sums_by(places, weights, size)
        ties.outside[span] = sums_by(places[leaves], weights[leaves], size)
        ties.by_community[:] += sums_by(ends, weights[leaves], count)
        if network.directed:
            rising, falling = network.derived(_by_direction)
            sent = np.where(owners < others, rising[edges], falling[edges])
            ties.sent[span] += sums_by(places, sent, size)
            ties.sent_by_community[:] += sums_by(ends, sent[leaves], count)
        if signs is not None:
            ties.negative_by_community[:] += sums_by(ends, signs.negative[edges[leaves]], count)
    return ties


def largest(values: Float64s | Int64s, most: int) -> list[int]:
    """The places of the largest values above zero, falling. Of equals, the earlier comes first."""
    least = np.partition(values, -most)[-most] if len(values) > most else 0.0
    places = np.flatnonzero((values >= least) & (values > 0))
    chosen: list[int] = places[np.argsort(-values[places], kind="stable")[:most]].tolist()
    return chosen


def _positive_loops(network: ScoredNetwork) -> Float64s:
    return np.maximum(network.loops, 0)


def _by_direction(network: ScoredNetwork) -> tuple[Float64s, Float64s]:
    """For each pair, the positive weight from its lower node to its higher, and back."""
    ends, weights = network.arcs
    positive, rises = np.maximum(weights, 0), ends[:, 0] < ends[:, 1]
    return pair_weights(ends, positive * rises), pair_weights(ends, positive * ~rises)
