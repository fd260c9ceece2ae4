"""Which nodes a row of a profile stands for. They are looked up only when someone asks."""

from dataclasses import dataclass

import numpy as np

from guiapp.analysis.node_measures import NODE_MEASURES
from guiapp.graph.partition import Partition
from guiapp.graph.signed_weights import SignedWeights
from guiapp.model.profiles.modes import mode_of
from guiapp.model.profiles.node import at_least
from guiapp.model.state import State
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.work import Job, Progress


@dataclass(frozen=True)
class OneNode:
    node: int


@dataclass(frozen=True)
class Community:
    community: int


@dataclass(frozen=True)
class MembersIn:
    community: int


@dataclass(frozen=True)
class MembersWith:
    attribute: str
    code: int


@dataclass(frozen=True)
class MembersBetween:
    """Strictly."""

    attribute: str
    low: float = -np.inf
    high: float = np.inf


@dataclass(frozen=True)
class NeighboursIn:
    community: int
    negative: bool = False


@dataclass(frozen=True)
class SameValue:
    attribute: str


@dataclass(frozen=True)
class RankedAsHigh:
    measure: str


@dataclass(frozen=True)
class InSlice:
    """The same selection, in another slice."""

    index: int


type Pick = (
    OneNode | Community | MembersIn | MembersWith | MembersBetween | NeighboursIn | SameValue | RankedAsHigh
)


def picked(pick: Pick, state: State, partition: Partition, nodes: Int64s) -> Job[Int64s]:
    """`nodes` are those that were profiled."""
    yield Progress("Selecting")
    membership, network = partition.membership, partition.network
    match pick:
        case OneNode(node):
            return np.array([node])
        case Community(community):
            return partition.members(community)
        case MembersIn(community):
            return np.extract(membership[nodes] == community, nodes)
        case MembersWith(attribute, code):
            return np.extract(state.attributes.categories(attribute).codes[nodes] == code, nodes)
        case MembersBetween(attribute, low, high):
            numbers = state.attributes.numbers(attribute).numbers[nodes]
            return nodes[(numbers > low) & (numbers < high)]
        case NeighboursIn(community, negative):
            slots, signs = network.adjacency.slots_of(nodes)[0], SignedWeights.of(network)
            weights = (
                network.edge_weights if signs is None else signs.negative if negative else signs.positive
            )
            others = network.adjacency.neighbours[slots][weights[network.adjacency.edge_of_slot[slots]] > 0]
            return np.extract(membership[others] == community, others).astype(np.int64)
        case SameValue(attribute):
            codes = state.attributes.categories(attribute).codes
            return np.flatnonzero(codes == codes[nodes[0]])
        case RankedAsHigh(measure):
            values = yield from NODE_MEASURES[measure].values(partition)
            return np.flatnonzero(at_least(values, values[nodes[0]]) & mode_of(state, int(nodes[0]))[1])
