"""Where a random walker spends its time, as Infomap works it out by default."""

from dataclasses import dataclass

import numpy as np

from guiapp.graph.network import ScoredNetwork, pair_weights
from guiapp.runtime.arrays import Float64s, Int64s, sums_by
from guiapp.runtime.work import Job, Progress, finish

TELEPORTATION = 0.15
_SETTLED = 1e-13
_MOST_STEPS = 200


@dataclass(frozen=True, eq=False)
class Flow:
    """Shares of the walker's steps. The flow that leaves a group is its `outs`, less the flow inside it."""

    visits: Float64s
    outs: Float64s
    ins: Float64s
    edge_weights: Float64s
    loops: Float64s
    per_weight: float
    """The flow along a pair, both ways together, for each unit of `edge_weights`."""


def flow_of(network: ScoredNetwork) -> Flow:
    return _along_arcs(network) if network.directed and network.total > 0 else _by_strength(network)


def chances_of(tails: Int64s, weights: Float64s, count: int) -> Float64s:
    """The chance that a walker at each arc's tail takes that arc."""
    outs = sums_by(tails, weights, count)
    chances: Float64s = np.divide(weights, outs[tails], out=np.zeros(len(weights)), where=weights != 0)
    return chances


def page_ranks(tails: Int64s, heads: Int64s, chances: Float64s, landings: Float64s) -> Job[Float64s]:
    """`landings` says where the walker comes down when it teleports, as it also does from a dead end."""
    ranks = landings
    for _ in range(_MOST_STEPS):
        yield Progress("Measuring PageRank")
        walked = (1 - TELEPORTATION) * sums_by(heads, ranks.take(tails) * chances, len(ranks))
        before, ranks = ranks, walked + (1 - walked.sum()) * landings
        if np.abs(ranks - before).sum() < _SETTLED:
            break
    return ranks


def _by_strength(network: ScoredNetwork) -> Flow:
    """A self-loop is one way to step, so it counts once towards a node's visits."""
    steps = 2 * network.total - float(np.abs(network.loops).sum()) or 1.0
    ends = (network.outs + network.ins) / steps
    return Flow(
        visits=ends - np.abs(network.loops) / steps,
        outs=ends,
        ins=ends,
        edge_weights=network.edge_weights,
        loops=network.loops,
        per_weight=2 / steps,
    )


def _along_arcs(network: ScoredNetwork) -> Flow:
    """The walker teleports to nodes in proportion to their out-strength, and those jumps are not recorded.

    So the flow is that of one more step after PageRank, without teleporting (Lambiotte and Rosvall, 2012).
    """
    count, (ends, weights) = network.node_count, network.arcs
    tails, heads = ends.T.astype(np.int64, order="C")
    chances = chances_of(tails, np.abs(weights), count)
    flows = finish(page_ranks(tails, heads, chances, network.outs / network.total)).take(tails) * chances
    flows /= flows.sum()
    ins, is_loop = sums_by(heads, flows, count), tails == heads
    return Flow(
        visits=ins,
        outs=sums_by(tails, flows, count),
        ins=ins,
        edge_weights=pair_weights(ends, flows),
        loops=sums_by(tails[is_loop], flows[is_loop], count),
        per_weight=1.0,
    )
