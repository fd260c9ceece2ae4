"""The one move of one node that improves the score most."""

from typing import NamedTuple

import numpy as np

from guiapp.detection.aggregation import AggregateGraph
from guiapp.detection.local_moving import LocalMoving
from guiapp.graph.partition import Partition
from guiapp.quality.objective import Objective
from guiapp.runtime.arrays import Int64s, sums_by
from guiapp.runtime.work import Job, Progress

_MOVES_AT_A_TIME = 50_000


class Suggestion(NamedTuple):
    gain: float
    node: int
    target: int


def best_move(
    partition: Partition, objective: Objective, nodes: Int64s, spare: int | None
) -> Job[Suggestion | None]:
    """`spare` is an unused community, if one is on offer. None means that no move helps."""
    objective.require_defined()
    yield Progress("Trying every move", 0.0)
    count = max(len(partition.sizes), (spare or 0) + 1)
    local_moving = LocalMoving(AggregateGraph.of(objective), partition.membership.view(np.uint32), count)
    # Where communities are best connected, none that a node has no edge to can beat an empty one.
    unlinked = partition.communities
    if spare is not None:
        unlinked = np.array([spare]) if objective.keeps_connected else np.append(unlinked, spare)
    best, step = None, max(_MOVES_AT_A_TIME // len(unlinked), 1)
    for start in range(0, len(nodes), step):
        yield Progress("Trying every move", start / len(nodes))
        found = _best_among(local_moving, objective, nodes[start : start + step], unlinked)
        if found is not None and found.gain > (objective.rounding if best is None else best.gain):
            best = found
    return best


def _best_among(
    local_moving: LocalMoving, objective: Objective, nodes: Int64s, unlinked: Int64s
) -> Suggestion | None:
    adjacency, membership = objective.searched_network.adjacency, local_moving.communities
    slots, owners = adjacency.slots_of(nodes)
    movers = np.concatenate([owners, nodes, np.repeat(nodes, len(unlinked))])
    targets = np.concatenate(
        [membership[adjacency.neighbours[slots]], membership[nodes], np.tile(unlinked, len(nodes))]
    )
    keys, option_of_entry = np.unique(movers << 32 | targets, return_inverse=True)
    weights = objective.summands.edge_weights[adjacency.edge_of_slot[slots]]
    links = sums_by(option_of_entry[: len(slots)], weights, len(keys))

    movers, targets = (keys >> 32).astype(np.uint32), (keys & 0xFFFFFFFF).astype(np.uint32)
    leaves = targets != membership[movers]
    if not leaves.any():
        return None
    home_links = links[~leaves][np.searchsorted(movers[~leaves], movers[leaves])]
    movers, targets = movers[leaves], targets[leaves]
    gains = local_moving.gains(movers, targets, home_links, links[leaves])
    at = int(gains.argmax())
    return Suggestion(float(gains[at]), int(movers[at]), int(targets[at]))
