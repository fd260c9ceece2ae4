"""A division of the nodes into communities, with the totals that make a score and its changes cheap."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from guiapp.graph.network import ScoredNetwork
from guiapp.runtime.arrays import Float64s, Int32s, Int64s, Integers, frozen, sums_by

_EDGES_AT_A_TIME = 1 << 17
"""So many fit the processor's cache."""


@dataclass(frozen=True, eq=False)
class Summands:
    """Numbers on a network's edges and nodes that add up over a community."""

    edge_weights: Float64s
    """For each pair in the network's `edges`."""
    loops: Float64s
    """Those of the self-loops again, by node."""
    masses: tuple[Float64s, ...]
    """Each has a number for every node."""


class Totals(NamedTuple):
    """Some `Summands`, added up by community."""

    inside: Float64s
    masses: tuple[Float64s, ...]


@dataclass(frozen=True, eq=False)
class Partition:
    """Immutable. Communities are numbered from 0, and a number may be unused."""

    network: ScoredNetwork
    membership: Int32s
    sizes: Int64s
    inside: Float64s
    """The weight of the edges inside each community."""
    known_totals: dict[Summands, Totals] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, network: ScoredNetwork, membership: Integers) -> Partition:
        labels = np.array(membership, np.int32)
        frozen(labels)
        sizes = np.bincount(labels)
        return cls(network, labels, sizes, _inside(network.edges, network.edge_weights, labels, len(sizes)))

    @cached_property
    def communities(self) -> Int64s:
        """The numbers in use."""
        return np.flatnonzero(self.sizes)

    def totals(self, summands: Summands) -> Totals:
        """Added up once. A partition made by a `Move` inherits them, at the cost of the nodes moved."""
        if summands not in self.known_totals:
            inside, count = self.inside, len(self.sizes)
            if summands.edge_weights is not self.network.edge_weights:
                inside = _inside(self.network.edges, summands.edge_weights, self.membership, count)
            masses = tuple(sums_by(self.membership, each, count) for each in summands.masses)
            self.known_totals[summands] = Totals(inside, masses)
        return self.known_totals[summands]

    def size_of(self, community: int) -> int:
        return int(self.sizes[community]) if community < len(self.sizes) else 0

    def members(self, community: int) -> Int64s:
        return np.flatnonzero(self.membership == community)


class Lifted(NamedTuple):
    """Some `Summands`, while a move's nodes belong to no community."""

    rest: Totals
    """Of each community without the nodes."""
    own: Totals
    """Of the nodes, as one community."""
    links: Float64s
    """The weight between the nodes and the rest of each community."""

    def joined(self, community: int, count: int) -> Totals:
        """The totals of the first `count` communities once the nodes are in one of them."""
        inside, *masses = (each[:count].copy() for each in (self.rest.inside, *self.rest.masses))
        inside[community] += self.own.inside[0] + self.links[community]
        for totals, own in zip(masses, self.own.masses, strict=True):
            totals[community] += own[0]
        return Totals(inside, tuple(masses))


class Move:
    """Some nodes lifted out of their communities, so that an objective can score every destination at once.

    Lifting costs the nodes' degrees. After that, nothing depends on the number of edges.
    """

    def __init__(self, partition: Partition, nodes: Integers, destinations: int = 0) -> None:
        """`destinations` makes room for community numbers beyond those in use. One more is always there."""
        network = partition.network
        self.origin = partition
        self.nodes = nodes
        self.homes = partition.membership[nodes]
        count = max(len(partition.sizes) + 1, destinations)
        self.sizes = np.pad(partition.sizes, (0, count - len(partition.sizes)))
        """Of each community without the nodes. The last is always 0."""
        self.sizes -= np.bincount(self.homes, minlength=count)

        lifted = np.zeros(network.node_count, bool)
        lifted[nodes] = True
        slots, owners = network.adjacency.slots_of(nodes)
        others = network.adjacency.neighbours.take(slots).astype(np.intp)
        self._edges, self._carried = network.adjacency.edge_of_slot.take(slots), lifted.take(others)
        self._ours, self._theirs = partition.membership.take(owners), partition.membership.take(others)
        self._lifted: dict[Summands, Lifted] = {}
        self._weights = self._lift_edges(network.edge_weights, network.loops, partition.inside)

    @property
    def links(self) -> Float64s:
        """The weight between the nodes and the rest of each community."""
        return self._weights.links

    @cached_property
    def home(self) -> int | None:
        """The community that all the nodes come from, if there is just one."""
        return int(self.homes[0]) if (self.homes == self.homes[0]).all() else None

    def others_in(self, community: int) -> int:
        """How many members a community has besides the nodes."""
        return int(self.sizes[community])

    def lifted(self, summands: Summands) -> Lifted:
        if summands not in self._lifted:
            totals, edges = self.origin.totals(summands), self._weights
            if summands.edge_weights is not self.origin.network.edge_weights:
                edges = self._lift_edges(summands.edge_weights, summands.loops, totals.inside)
            taken = [each[self.nodes] for each in summands.masses]
            self._lifted[summands] = Lifted(
                rest=Totals(
                    edges.rest.inside, tuple(map(self._remaining, totals.masses, taken, strict=True))
                ),
                own=Totals(edges.own.inside, tuple(each.sum(keepdims=True) for each in taken)),
                links=edges.links,
            )
        return self._lifted[summands]

    def to(self, community: int) -> Partition:
        membership = self.origin.membership.copy()
        membership[self.nodes] = community
        frozen(membership)
        sizes = self.sizes.copy()
        sizes[community] += len(self.nodes)
        used = int(np.flatnonzero(sizes)[-1]) + 1
        totals = {each: self.lifted(each).joined(community, used) for each in list(self.origin.known_totals)}
        inside = self._weights.joined(community, used).inside
        return Partition(self.origin.network, membership, sizes[:used], inside, totals)

    def _lift_edges(self, edge_weights: Float64s, loops: Float64s, inside: Float64s) -> Lifted:
        carried, count = self._carried, len(self.sizes)
        weights, loops = edge_weights.take(self._edges), loops[self.nodes]
        # An edge between two lifted nodes is met from both ends.
        halves = weights[carried] / 2
        weights[carried] = halves
        rest = self._remaining(inside, loops)
        rest -= sums_by(self._ours, weights * (self._ours == self._theirs), count)
        rest[self.sizes == 0] = 0.0
        return Lifted(
            rest=Totals(rest, ()),
            own=Totals(loops.sum(keepdims=True) + halves.sum(), ()),
            links=sums_by(self._theirs, weights * ~carried, count),
        )

    def _remaining(self, totals: Float64s, taken: Float64s) -> Float64s:
        count = len(self.sizes)
        rest = np.pad(totals, (0, count - len(totals))) - sums_by(self.homes, taken, count)
        rest[self.sizes == 0] = 0.0  # rounding must not leave weight in an empty community
        return rest


def _inside(edges: Int32s, weights: Float64s, membership: Int32s, count: int) -> Float64s:
    inside, step = np.zeros(count), max(_EDGES_AT_A_TIME, count)
    for start in range(0, len(edges), step):
        span = slice(start, start + step)
        firsts, seconds = membership.take(edges[span]).T
        inside += sums_by(firsts, weights[span] * (firsts == seconds), count)
    return inside
