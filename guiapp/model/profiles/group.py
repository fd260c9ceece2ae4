"""The profile of a community, of any other set of nodes, or of the whole graph."""

from dataclasses import dataclass

import numpy as np

from guiapp.graph.partition import Partition
from guiapp.model.profiles.contrasts import Contrast, contrast
from guiapp.model.profiles.modes import modes_of
from guiapp.model.profiles.ties import Link, Ties, largest, ties_of
from guiapp.model.state import State
from guiapp.runtime.arrays import Float64s, Int64s
from guiapp.runtime.work import Job, Progress


@dataclass(frozen=True)
class Member:
    node: int
    label: str
    community: int
    weight: float
    """Of its positive ties: all of them for a leader, and those that leave for a broker."""
    sent: float
    """Of a leader, the part of that on its outgoing arcs."""


@dataclass(frozen=True)
class Leaders:
    mode: str
    """Empty unless the graph has two."""
    members: tuple[Member, ...]


@dataclass(frozen=True)
class Part:
    """Of a set of nodes, those in one community."""

    community: int
    count: int
    is_whole: bool


@dataclass(frozen=True)
class GroupProfile:
    size: int
    is_whole_graph: bool
    """Then a tie is inside if it stays in a community. Otherwise, if it stays among the nodes."""
    parts: tuple[Part, ...]
    """The largest few."""
    community_count: int
    has_whole_communities: bool
    """Whether it holds all of each community that it touches."""
    inside_share: float | None
    """Of the members' positive weight. None if they have none."""
    telling: tuple[Contrast, ...]
    """The largest effect first."""
    untelling: tuple[str, ...]
    leaders: tuple[Leaders, ...]
    brokers: tuple[Member, ...]
    closest: tuple[Link, ...]
    opposed: tuple[Link, ...]
    """By negative weight."""

    @property
    def community(self) -> int | None:
        """The one that these nodes are, if they are exactly one."""
        return self.parts[0].community if self.has_whole_communities and self.community_count == 1 else None


def community_profile(state: State, partition: Partition, community: int, most: int = 3) -> Job[GroupProfile]:
    return group_profile(state, partition, partition.members(community), most)


def group_profile(state: State, partition: Partition, nodes: Int64s, most: int = 3) -> Job[GroupProfile]:
    """Of distinct nodes in rising order. Each list holds up to `most`."""
    membership, graph = partition.membership, state.graph
    is_whole_graph, is_member = len(nodes) == graph.node_count, np.zeros(graph.node_count, np.int8)
    is_member[nodes] = 1
    ties = yield from ties_of(partition, nodes, membership if is_whole_graph else is_member)
    contrasts = []
    for name in () if is_whole_graph else state.attributes.described_names():
        yield Progress("Profiling")
        if (found := contrast(state.attributes[name], nodes)) is not None:
            contrasts.append(found)

    def members(weights: Float64s, sent: Float64s) -> tuple[Member, ...]:
        places = largest(weights, most)
        return tuple(
            Member(node, graph.label(node), int(membership[node]), float(weights[at]), float(sent[at]))
            for at, node in zip(places, nodes[places].tolist(), strict=True)
        )

    counts = np.bincount(membership[nodes], minlength=len(partition.sizes))
    is_whole = counts == partition.sizes
    return GroupProfile(
        size=len(nodes),
        is_whole_graph=is_whole_graph,
        parts=tuple(
            Part(each, int(counts[each]), bool(is_whole[each])) for each in largest(counts, 2 * most)
        ),
        community_count=int(np.count_nonzero(counts)),
        has_whole_communities=bool(is_whole[counts > 0].all()),
        inside_share=_inside_share(ties),
        telling=tuple(sorted((each for each in contrasts if each.effect), key=lambda each: -each.effect)),
        untelling=tuple(each.name for each in contrasts if not each.effect),
        leaders=tuple(
            Leaders(name, members(ties.total * on[nodes], ties.sent)) for name, on in modes_of(state)
        ),
        brokers=members(ties.outside, np.zeros(len(nodes))),
        closest=() if is_whole_graph else ties.links(most),
        opposed=() if is_whole_graph else ties.negative_links(most),
    )


def _inside_share(ties: Ties) -> float | None:
    total = float(ties.total.sum())
    return max(1 - float(ties.outside.sum()) / total, 0.0) if total else None
