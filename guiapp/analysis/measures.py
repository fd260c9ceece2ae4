"""Measures of nodes and communities. With direction, an arc counts at both its ends, whichever way it runs.

On a signed graph, weight inside and outside is net, and a strength takes each weight by its size. Degrees
count every edge. The rest count positive weight only, since enmity between two camps does not join them.
A share that would divide by zero is NaN.
"""

from typing import NamedTuple

import numpy as np

from guiapp.graph.network import ScoredNetwork, pair_weights
from guiapp.graph.partition import Partition
from guiapp.runtime.arrays import Float64s, Int64s, stable_order, sums_by
from guiapp.runtime.work import Job
lazy from guiapp.quality.flow import chances_of, page_ranks

_ROUNDING = 1e-12


class CommunityWeights(NamedTuple):
    """By community number."""

    inside: Float64s
    outside: Float64s
    volume: Float64s
    """The members' strengths added up."""
    conductance: Float64s
    """The weight that leaves, over the volume of the community or of the rest, whichever is less."""


def strengths(network: ScoredNetwork) -> Float64s:
    """The weight of each node's edges. A loop counts twice, as it does in Q."""
    return network.outs + network.ins


def leaving_shares(partition: Partition) -> Float64s:
    """The part of each node's strength that goes to other communities."""
    network = partition.network
    weights = _positive_weights(network)
    return _ratio(_leaving(partition, weights), _positive_strengths(network))


def arc_counts(network: ScoredNetwork, *, incoming: bool) -> Int64s:
    """How many other nodes each node has an arc from, or to."""
    ends = network.arcs[0]
    return np.bincount(ends[ends[:, 0] != ends[:, 1], int(incoming)], minlength=network.node_count)


def pageranks(network: ScoredNetwork) -> Job[Float64s]:
    """Without direction, an edge can be walked either way, and a loop is one way to step."""
    count, (ends, weights) = network.node_count, network.arcs
    if not network.directed:
        between = ends[:, 0] != ends[:, 1]
        ends, weights = np.concatenate([ends, ends[between, ::-1]]), np.append(weights, weights[between])
    tails, heads = ends.T.astype(np.int64, order="C")
    chances = chances_of(tails, np.maximum(weights, 0), count)
    return (yield from page_ranks(tails, heads, chances, np.ones(count) / count))


def participations(partition: Partition) -> Float64s:
    """Guimerà and Amaral's (2005) coefficient: 1 less the squared shares of strength in each community."""
    network, count = partition.network, partition.network.node_count
    owners, weights = network.edges.ravel(), np.repeat(_positive_weights(network), 2)
    theirs = partition.membership[network.edges[:, ::-1].ravel()]
    order = stable_order(theirs)
    order = order[stable_order(owners[order])]
    owners, theirs = owners[order], theirs[order]
    starts = np.flatnonzero(np.diff(owners, prepend=-1) | np.diff(theirs, prepend=-1))
    owners, ties = owners[starts], np.add.reduceat(weights[order], starts)
    shares = np.nan_to_num(_ratio(ties, sums_by(owners, ties, count)[owners]))
    return sums_by(owners, shares * (1 - shares), count)


def within_z_scores(partition: Partition) -> Float64s:
    """Each node's strength inside its community, in standard deviations from the members' mean."""
    network, membership, count = partition.network, partition.membership, len(partition.sizes)
    firsts, seconds = network.edges.T
    staying = _positive_weights(network) * (membership[firsts] == membership[seconds])
    inside = sums_by(firsts, staying, len(membership)) + sums_by(seconds, staying, len(membership))
    sizes = partition.sizes[membership]
    means = sums_by(membership, inside, count)[membership] / sizes
    excess = np.nan_to_num(_ratio(inside - means, means))
    spreads = np.sqrt(sums_by(membership, excess**2, count)[membership] / sizes)
    # Members that differ only by rounding are equal.
    scores: Float64s = np.divide(excess, spreads, out=np.zeros(len(excess)), where=spreads > _ROUNDING)
    return scores


def community_weights(partition: Partition) -> CommunityWeights:
    # Adding up afresh leaves out the rounding that a partition gathers from move to move.
    network, membership, count = partition.network, partition.membership, len(partition.sizes)
    firsts, seconds = membership[network.edges[:, 0]], membership[network.edges[:, 1]]

    def inside_and_outside(weights: Float64s) -> tuple[Float64s, Float64s]:
        leaving = _leaving(partition, weights)
        return sums_by(firsts, weights * (firsts == seconds), count), sums_by(membership, leaving, count)

    inside, outside = inside_and_outside(network.edge_weights)
    within, cut = inside_and_outside(_positive_weights(network)) if network.signed else (inside, outside)
    volume = 2 * within + cut
    conductance = _ratio(cut, np.minimum(volume, np.maximum(volume.sum() - volume, cut)))
    return CommunityWeights(inside, outside, volume, conductance)


def leading_members(partition: Partition, most: int) -> tuple[Int64s, Int64s]:
    """The strongest members of each community in use, in one array; and where each one's begin."""
    ranking = np.argsort(-_positive_strengths(partition.network), kind="stable")
    grouped = ranking[stable_order(partition.membership[ranking])]
    sizes = partition.sizes[partition.communities]
    places = np.arange(len(grouped)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return grouped[places < most], np.append(0, np.cumsum(np.minimum(sizes, most)))


def _positive_weights(network: ScoredNetwork) -> Float64s:
    ends, weights = network.arcs
    return pair_weights(ends, np.maximum(weights, 0)) if network.signed else network.edge_weights


def _positive_strengths(network: ScoredNetwork) -> Float64s:
    if not network.signed:
        return strengths(network)
    weights = _positive_weights(network)
    return np.asarray(sum(sums_by(ends, weights, network.node_count) for ends in network.edges.T))


def _leaving(partition: Partition, weights: Float64s) -> Float64s:
    network, membership = partition.network, partition.membership
    firsts, seconds = network.edges.T
    crossing = weights * (membership[firsts] != membership[seconds])
    return sums_by(firsts, crossing, network.node_count) + sums_by(seconds, crossing, network.node_count)


def _ratio(parts: Float64s, wholes: Float64s) -> Float64s:
    ratios: Float64s = np.divide(parts, wholes, out=np.full(len(parts), np.nan), where=wholes > 0)
    return ratios
