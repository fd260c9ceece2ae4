"""Finding communities, scoring them and laying graphs out."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from guiapp.api.inputs import AnyGraph, Given, Membership
from guiapp.communities.louvain import louvain
from guiapp.communities.trace import Trace
from guiapp.graph.network import Network, Scoring
from guiapp.graph.partition import Partition
from guiapp.layout.engine import lay_out
from guiapp.layout.kinds import LayoutKind
from guiapp.runtime.arrays import Float64s, Int32s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish

METHODS = ("louvain",)


@dataclass(frozen=True, eq=False)
class Communities:
    names: Sequence[Hashable] = field(repr=False)
    membership: Int32s = field(repr=False)
    """Each node's community, numbered from 0 by falling size."""
    modularity: float
    method: str
    resolution: float
    seed: int
    trace: Trace = field(repr=False)

    def as_sets(self) -> list[set[Hashable]]:
        """The form that networkx takes."""
        sets: list[set[Hashable]] = [set() for _ in range(int(self.membership.max()) + 1)]
        for name, community in zip(self.names, self.membership.tolist(), strict=True):
            sets[community].add(name)
        return sets


def find_communities(
    graph: AnyGraph,
    method: str = "louvain",
    resolution: float = 1.0,
    seed: int = 0,
    *,
    weighted: bool = True,
    directed: bool = False,
) -> Communities:
    """Find communities of high modularity. The same graph, options and seed give the same result."""
    if method not in METHODS:
        raise CoterieError(f"There is no method '{method}'. Choose from: {', '.join(METHODS)}.")
    given = Given(graph)
    network = Network.of(given.graph, Scoring(resolution, weighted, directed))
    trace = finish(louvain(network, float(resolution), seed))
    if given.order is not None:
        trace = trace.reordered(given.order)
    return Communities(
        given.names, trace.membership_at(len(trace)), trace.final_modularity, method, resolution, seed, trace
    )


def modularity(
    graph: AnyGraph,
    membership: Membership,
    resolution: float = 1.0,
    *,
    weighted: bool = True,
    directed: bool = False,
) -> float:
    """Q of a partition, as networkx defines it. Raises `CoterieError` where Q is undefined."""
    given = Given(graph)
    network = Network.of(given.graph, Scoring(resolution, weighted, directed))
    network.require_defined()
    return Partition.of(network, given.assignment(membership).membership).terms.modularity(resolution)


def compute_layout(
    graph: AnyGraph,
    seed: int = 0,
    *,
    layout: str = "forceatlas2",
    membership: Membership | None = None,
    weighted: bool = True,
) -> Float64s:
    """Settled positions, (n, 2). Only the "grouped" layout looks at `membership`, and it needs one."""
    given = Given(graph)
    groups = None if membership is None else given.assignment(membership).membership
    network = Network.of(given.graph, Scoring(weighted=weighted))
    return given.outward(finish(lay_out(network, layout_named(layout), seed, groups)))


def layout_named(name: str) -> LayoutKind:
    if name not in list(LayoutKind):
        raise CoterieError(f"There is no layout '{name}'. Choose from: {', '.join(LayoutKind)}.")
    return LayoutKind(name)
