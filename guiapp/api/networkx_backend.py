"""The networkx backend named `coterie`. Arguments mean what networkx says, not what Coterie's own API does.

networkx imports this only when a call asks for it, and takes `NotImplementedError` as declining the call.
"""

import math
from collections import deque
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from random import Random
from typing import Any

import networkx as nx
import numpy as np
from networkx.algorithms.community.quality import NotAPartition

from guiapp.detection.find import find
from guiapp.detection.problem import Problem
from guiapp.detection.registry import LEIDEN, LOUVAIN, Method
from guiapp.detection.trace import Trace
from guiapp.graph.exchange import networkx_edges
from guiapp.graph.graph import Graph
from guiapp.graph.rows import EdgeRows, check_weights
from guiapp.graph.scoring import Scoring
from guiapp.quality.in_force import objective_for
from guiapp.quality.objective import Objective
from guiapp.quality.registry import CPM, MODULARITY
from guiapp.runtime.arrays import Int32s, stable_order
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish

type NodeSets = list[set[Any]]

_THRESHOLD = 1e-7
_THETA = 0.01


def convert_from_nx(graph: nx.Graph[Any], **_: object) -> nx.Graph[Any]:
    """Each call converts afresh: a copy in networkx's cache would miss `G[u][v]["weight"] = 2`."""
    # Without its entry, networkx has no reason to warn of a cache that may be stale.
    (getattr(graph, "__networkx_cache__", None) or {}).get("backends", {}).pop("coterie", None)
    return graph


def convert_to_nx(result: object, **_: object) -> object:
    return result


def modularity(
    G: nx.Graph[Any], communities: Iterable[Any], weight: Hashable = "weight", resolution: float = 1
) -> float:
    groups = list(communities)
    numbers = {node: number for number, group in enumerate(groups) for node in group}
    if sum(map(len, groups)) != len(G) or not all(map(numbers.__contains__, G)):
        raise NotAPartition(G, groups)
    objective = _objective(G, weight, MODULARITY.name, resolution)
    membership = np.fromiter(map(numbers.__getitem__, G), np.int32, len(G))
    return objective.score_membership(membership) if objective.network.total else 0


def louvain_partitions(
    G: nx.Graph[Any],
    weight: Hashable = "weight",
    resolution: float = 1,
    threshold: float = _THRESHOLD,
    seed: Random | None = None,
) -> Iterator[NodeSets]:
    return _as_sets(G, _louvain_levels(G, weight, resolution, threshold, seed))


def louvain_communities(
    G: nx.Graph[Any],
    weight: Hashable = "weight",
    resolution: float = 1,
    threshold: float = _THRESHOLD,
    max_level: int | None = None,
    seed: Random | None = None,
) -> NodeSets:
    return _last(G, _louvain_levels(G, weight, resolution, threshold, seed), max_level)


def leiden_partitions(
    G: nx.Graph[Any],
    *,
    weight: Hashable = "weight",
    metric: str = CPM.name,
    resolution: float = 1.0,
    seed: Random | None = None,
    theta: float = _THETA,
) -> Iterator[NodeSets]:
    return _as_sets(G, _leiden_levels(G, weight, metric, resolution, seed, theta))


def leiden_communities(
    G: nx.Graph[Any],
    *,
    weight: Hashable = "weight",
    resolution: float = 1.0,
    max_level: int | None = None,
    seed: Random | None = None,
    metric: str = CPM.name,
    theta: float = _THETA,
) -> NodeSets:
    return _last(G, _leiden_levels(G, weight, metric, resolution, seed, theta), max_level)


def _louvain_levels(
    source: nx.Graph[Any], weight: Hashable, resolution: float, threshold: float, seed: Random | None
) -> Iterator[Int32s]:
    """The levels nest, so the step that parts disconnected communities is left out."""
    trace = _run(_objective(source, weight, MODULARITY.name, resolution), LOUVAIN, seed)
    ends = []
    for level, end in zip(trace.levels, trace.level_bounds[1:], strict=True):
        if len(level) and not level.splits:
            ends.append(int(end))
            if level.moves.gains.sum() <= threshold:
                break
    return map(trace.membership_at, ends or [0])


def _leiden_levels(
    source: nx.Graph[Any], weight: Hashable, metric: str, resolution: float, seed: Random | None, theta: float
) -> Iterator[Int32s]:
    """Each level that gained, and then, as in networkx, the one that found nothing more."""
    if metric not in (CPM.name, MODULARITY.name):
        raise nx.NetworkXError(f'The metric must be "cpm" or "modularity", not {metric!r}.')
    if not 0 < theta <= _THETA:
        raise NotImplementedError(f"Coterie refines greedily, so theta cannot be above {_THETA}.")
    # networkx charges a pair of nodes once for each direction.
    pair_cost = 2 * resolution if metric == CPM.name and source.is_directed() else resolution
    trace = _run(_objective(source, weight, metric, pair_cost), LEIDEN, seed)
    return map(trace.membership_at, [*np.unique(trace.level_bounds)[1:].tolist(), len(trace)])


def _objective(source: nx.Graph[Any], weight: Hashable, name: str, resolution: float) -> Objective:
    if not 0 <= resolution < math.inf:
        raise NotImplementedError("Coterie needs a resolution from 0 up.")
    graph = _numbered(source, weight)
    if graph.is_signed and name == MODULARITY.name:
        raise NotImplementedError("With negative weights, Coterie's modularity is not networkx's.")
    return objective_for(graph, Scoring(float(resolution), directed=source.is_directed(), objective=name))


def _numbered(source: nx.Graph[Any], weight: Hashable) -> Graph:
    """With the nodes named by their places in networkx's order. Only the attribute `weight` is read."""
    ends, records = networkx_edges(source, list(source), with_records=weight is not None)
    weights = [record.get(weight, 1) for record in records] or np.ones(len(ends))
    try:
        values = np.array(weights).astype(np.float64, casting="same_kind").reshape(len(ends))
        check_weights(values)
    except (CoterieError, TypeError, ValueError) as error:
        raise NotImplementedError("Coterie needs weights that are finite numbers.") from error
    rows = EdgeRows(ends, values, one_way=np.full(len(ends), source.is_directed()))
    return Graph(range(len(source)), rows.sorted(), directed=source.is_directed())


def _run(objective: Objective, method: Method, seed: Random | None) -> Trace:
    if not objective.network.total:
        return Trace((), np.arange(objective.network.node_count, dtype=np.int32), 0.0)
    trace = finish(find(Problem(objective, int((seed or Random()).random() * 2**53)), method)).trace
    assert trace is not None
    return trace


def _last(source: nx.Graph[Any], levels: Iterator[Int32s], max_level: int | None) -> NodeSets:
    if max_level is not None and max_level <= 0:
        raise ValueError("max_level argument must be a positive integer or None")
    return next(_as_sets(source, deque(islice(levels, max_level), maxlen=1)))


def _as_sets(source: nx.Graph[Any], levels: Iterable[Int32s]) -> Iterator[NodeSets]:
    """Communities come in the order of their last nodes, which is the nearest to networkx's own."""
    nodes = np.fromiter(source, object, len(source))

    def sets_of(membership: Int32s) -> NodeSets:
        lasts = np.zeros(membership.max(initial=-1) + 1, np.int64)
        lasts[membership] = np.arange(len(membership))
        grouped, sizes = iter(nodes[stable_order(lasts[membership])].tolist()), np.bincount(lasts[membership])
        return [set(islice(grouped, size)) for size in sizes[sizes > 0].tolist()]

    return map(sets_of, levels)
