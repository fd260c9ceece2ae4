"""The profile of one node."""

from dataclasses import dataclass

import numpy as np

from guiapp.analysis.node_measures import NODE_MEASURES, NodeMeasure
from guiapp.formats.values import as_text
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.partition import Partition
from guiapp.model.profiles.modes import mode_of
from guiapp.model.profiles.ties import Link, ties_of
from guiapp.model.state import State
from guiapp.runtime.arrays import Bools, Float64s
from guiapp.runtime.work import Job

_RANKED = "degree", "in_degree", "out_degree", "strength", "participation", "pagerank", "betweenness"
_ROUNDING = 1e-9
_MANY_EDGES = 200_000
"""Beyond this, a measure that every edit outdates is too slow to wait for."""


@dataclass(frozen=True)
class Rank:
    measure: str
    """A key of `NODE_MEASURES`."""
    value: float
    place: int
    """One more than the number of nodes with a higher value."""
    is_shared: bool
    among: int
    """All nodes, or those of its own mode."""


@dataclass(frozen=True)
class NodeProfile:
    node: int
    label: str
    name: str
    """Its id."""
    community: int
    mode: str
    """Empty unless the graph has two."""
    degree: int
    attributes: tuple[tuple[str, str], ...]
    """Names and values, of those that it has."""
    ranks: tuple[Rank, ...]
    weight: float
    """Of its positive ties to other nodes."""
    ties: tuple[Link, ...]
    """The largest few."""
    tied_count: int
    """Of the communities that it has positive ties to."""
    negative_ties: tuple[Link, ...]


def ranked_measures(network: ScoredNetwork) -> list[NodeMeasure]:
    names = (name for name in _RANKED if name != "strength" or network.weighted)
    return [NODE_MEASURES[name] for name in names if NODE_MEASURES[name].applies(network)]


def node_profile(state: State, partition: Partition, node: int, most: int = 6) -> Job[NodeProfile]:
    """A slow measure is ranked only if it has been worked out already."""
    graph, (mode, is_peer) = state.graph, mode_of(state, node)
    is_self = np.zeros(graph.node_count, np.int8)
    is_self[node] = 1
    ties = yield from ties_of(partition, np.array([node]), is_self)
    ranks = []
    for measure in ranked_measures(partition.network):
        is_slow = measure.is_slow or (measure.by_partition and graph.edge_count > _MANY_EDGES)
        values = measure.known(partition) if is_slow else (yield from measure.values(partition))
        if values is not None:
            value, peers = values[node].item(), values[is_peer]
            higher = int(np.count_nonzero(peers > value * (1 + _ROUNDING)))
            is_shared = int(np.count_nonzero(at_least(peers, value))) > higher + 1
            ranks.append(Rank(measure.name, value, higher + 1, is_shared, len(peers)))
    texts = (
        (name, as_text(column[node : node + 1])[0].as_py())
        for name, column in graph.node_attributes.items()
        if name != graph.label_attribute
    )
    return NodeProfile(
        node=node,
        label=graph.label(node),
        name=str(graph.names[node]),
        community=int(partition.membership[node]),
        mode=mode,
        degree=int(graph.degrees[node]),
        attributes=tuple((name, text) for name, text in texts if text and text != "nan"),
        ranks=tuple(ranks),
        weight=float(ties.outside[0]),
        ties=ties.links(most),
        tied_count=int(np.count_nonzero(ties.by_community)),
        negative_ties=ties.negative_links(most),
    )


def at_least(values: Float64s, value: float) -> Bools:
    """Values that differ only by rounding are equal."""
    return values >= value * (1 - _ROUNDING)
