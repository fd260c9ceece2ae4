"""Louvain's method (Blondel, Guillaume, Lambiotte and Lefebvre, 2008), with every move recorded.

Every node starts alone. In a pass, nodes are visited in seeded order, and each moves to the neighbouring
community with the largest positive

    ΔQ = (k_iB − k_iA) / m − γ k_i (D_B − D_A + k_i) / 2m²

When passes stop helping, each community collapses into one unit and the next level begins. A last step
splits any community that is not connected. The result is a good partition, not a proved optimum.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from guiapp.communities.moving import Mover
from guiapp.communities.trace import Level, Moves, Trace, unused_numbers
from guiapp.communities.units import UnitGraph
from guiapp.graph.components import connected_pieces
from guiapp.graph.network import Network
from guiapp.runtime.arrays import Int32s, Integers, UInt32s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job, Progress

# Up to this many slots, every pass visits every unit, as the textbook does. Beyond it, a pass visits only
# the units whose neighbours have moved.
_SLOTS_VISITED_IN_FULL = 20_000


def louvain(network: Network, resolution: float = 1.0, seed: int = 0) -> Job[Trace]:
    """Run Louvain. Each progress report's `partial` is a function that returns the trace so far.

    The final communities are numbered from 0 by falling size.
    """
    network.require_defined()
    if seed < 0:
        raise CoterieError(f"The seed must be a whole number from 0 up, not {seed}.")
    random = np.random.default_rng(seed)
    units = UnitGraph.of(network)
    unit_of_node = np.arange(len(units), dtype=np.uint32)
    numbers = np.arange(len(units), dtype=np.int32)
    trace = Trace(network, resolution, (), numbers)
    while True:
        alone = np.arange(len(units), dtype=np.uint32)
        mover = Mover(units, alone, len(units))
        level = Level(unit_of_node, alone, numbers, Moves.room_for(0), ())
        improved = yield from _run_level(trace, level, mover, random.permutation(alone))
        if improved is None:
            break
        trace = improved
        groups, survivors = _compact(mover.communities)
        units = units.collapsed(groups, len(survivors))
        unit_of_node, numbers = groups.take(unit_of_node), numbers[survivors]

    trace, unit_of_node, numbers = _split_disconnected(trace, unit_of_node, numbers)
    by_size = np.argsort(-np.bincount(unit_of_node), kind="stable")
    return trace.renumbered(numbers[by_size], np.arange(len(numbers)))


def rescore(trace: Trace, network: Network) -> Job[Trace]:
    """The same moves, priced on a network with other weights or direction."""
    # Without weight there is nothing to gain, and nothing to divide by.
    nodes, levels = replace(UnitGraph.of(network), total=network.total or 1.0), []
    for level in trace.levels:
        yield Progress("Redrawing the curve")
        levels.append(_priced(level, nodes))
    return replace(trace, network=network, levels=tuple(levels))


def _run_level(trace: Trace, level: Level, mover: Mover, order: UInt32s) -> Job[Trace | None]:
    """Passes until none helps. Returns the longer trace, or None if nothing moved."""
    batches: list[Moves] = []
    pass_ends: list[int] = []
    made = 0

    def extended(batch_count: int, ends: tuple[int, ...]) -> Trace:
        moves = Moves.joined(batches[:batch_count])
        return replace(trace, levels=(*trace.levels, replace(level, moves=moves, pass_ends=ends)))

    while True:
        made_before = made
        text = f"Louvain: level {len(trace.levels) + 1}, pass {len(pass_ends) + 1}"
        for batch in mover.improve(order, trace.resolution):
            batches.append(batch)
            made += len(batch.units)
            yield Progress(text, partial=partial(extended, len(batches), (*pass_ends, made)))
        if made == made_before:
            return extended(len(batches), tuple(pass_ends)) if made else None
        pass_ends.append(made)
        if len(mover.units.neighbours) > _SLOTS_VISITED_IN_FULL:
            order = mover.unsettled


def _compact(communities: UInt32s) -> tuple[UInt32s, Integers]:
    """Renumber without gaps. Also returns the old number of each new one."""
    used = np.zeros(len(communities), bool)
    used[communities] = True
    survivors = np.flatnonzero(used)
    rank = np.empty(len(communities), np.uint32)
    rank[survivors] = np.arange(len(survivors))
    return rank.take(communities), survivors


def _split_disconnected(trace: Trace, groups: UInt32s, numbers: Int32s) -> tuple[Trace, UInt32s, Int32s]:
    """The largest piece of each community stays, and each other piece founds a community of its own."""
    pieces, count = connected_pieces(trace.network.adjacency, groups.view(np.int32))
    if count == len(numbers):
        return trace, groups, numbers
    piece_of_node = pieces.view(np.uint32)
    start = np.empty(count, np.uint32)
    start[pieces] = groups
    by_size = np.lexsort((-np.bincount(pieces), start))
    leaving = by_size[1:][np.diff(start[by_size]) == 0]
    moves = Moves.room_for(len(leaving))
    moves.units[:], moves.targets[:] = leaving, np.arange(len(numbers), count)
    numbers = np.append(numbers, unused_numbers(numbers, len(leaving))).astype(np.int32)
    level = Level(piece_of_node, start, numbers, moves, (len(leaving),), splits=True)
    end = start.copy()
    end[leaving] = moves.targets
    level = _priced(level, UnitGraph.of(trace.network))
    return replace(trace, levels=(*trace.levels, level)), end[pieces], numbers


def _priced(level: Level, nodes: UnitGraph) -> Level:
    if level.splits:
        nodes = nodes.without_edges()  # no edge joins two pieces of one community
    mover = Mover(nodes.collapsed(level.unit_of_node, len(level.start)), level.start, len(level.numbers))
    return replace(level, moves=mover.replay(level.moves.units, level.moves.targets))
