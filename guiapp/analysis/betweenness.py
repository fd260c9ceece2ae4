"""Betweenness by number of steps, after Brandes (2001), normalised as in networkx.

A search starts from up to 32 sources at once, each a bit of a mask (Then et al., 2014). So one test settles
an edge for all of them, and only the edges on shortest paths cost arithmetic.

The work is divided by the graph's size alone, and added up in order, so the cores do not change the bits.
"""

import math
from typing import NamedTuple

import numpy as np

from guiapp.graph.network import ScoredNetwork
from guiapp.runtime.arrays import Float64s, Int32s, Int64s, Out, UInt32s, stable_order
from guiapp.runtime.intrinsics import prefetch
from guiapp.runtime.kernels import helper, kernel
from guiapp.runtime.thread_policy import thread_policy
from guiapp.runtime.work import Job, Progress, on_all_cores

SAMPLE_SEED = 0
_SLOTS_PER_NODE = 16
"""Reaching a node costs about as much as looking along this many edges."""
_MOST_EXACT_WORK, _SAMPLED_WORK, _TASK_WORK = 5 * 10**9, 2 * 10**9, 2**26
_FEWEST_SOURCES, _MOST_LANES = 256, 32
_MOST_PATHS = 1e290
_DE_BRUIJN = 0x077CB531
_LANE_OF_HASH = np.argsort([(_DE_BRUIJN << lane >> 27) & 31 for lane in range(_MOST_LANES)]).astype(np.uint64)


class _Steps(NamedTuple):
    """Where a path can go from each node."""

    offsets: UInt32s
    heads: UInt32s

    @staticmethod
    def along(arcs: Int32s, node_count: int) -> _Steps:
        offsets = np.append(0, np.cumsum(np.bincount(arcs[:, 0], minlength=node_count))).astype(np.uint32)
        return _Steps(offsets, arcs[stable_order(arcs[:, 0]), 1].astype(np.uint32))


def sample_size(network: ScoredNetwork) -> int | None:
    """From how many nodes betweenness is estimated. None if it is quick enough to start from them all."""
    count, work = network.node_count, _work_per_source(network)
    if count * work <= _MOST_EXACT_WORK:
        return None
    size = max(_FEWEST_SOURCES, 1 << max(_SAMPLED_WORK // work, 1).bit_length() - 1)
    return size if size < count else None


def betweenness(network: ScoredNetwork, sample: int | None = None) -> Job[Float64s]:
    """Exact, or estimated without bias from a `sample` of so many nodes. No path takes a negative edge.

    In an estimate, a path counts for more the further a node is from its sampled end (Geisberger, Sanders
    and Schultes, 2008). Otherwise the neighbours of the sampled nodes would seem far too central.
    """
    count, text = network.node_count, "Measuring betweenness" if sample is None else "Estimating betweenness"
    if count < 3:
        return np.zeros(count)
    yield Progress(text, 0.0)
    sources = np.arange(count)
    if sample is not None:
        sources = np.sort(np.random.default_rng(SAMPLE_SEED).choice(count, sample, replace=False))
    ways = _ways(network, also_backwards=sample is not None)
    sources = sources[np.argsort(_hubs(ways[0])[sources], kind="stable")]
    at_once = max(_TASK_WORK // _work_per_source(network), 1)
    lanes = min(at_once, _MOST_LANES)
    at_once -= at_once % lanes
    tasks = [(way, sources[at : at + at_once]) for way in ways for at in range(0, len(sources), at_once)]
    totals, cores = np.zeros(count), thread_policy.cores
    for done in range(0, len(tasks), cores):
        yield Progress(text, done / len(tasks))
        turn = tasks[done : done + cores]
        for part in on_all_cores(lambda task: _dependencies(*task, lanes, sample is not None), turn):
            totals += part
    if sample is not None:
        totals *= 2 / len(ways) * count / sample
    return totals / ((count - 1) * (count - 2))


def _work_per_source(network: ScoredNetwork) -> int:
    return len(network.adjacency.neighbours) + _SLOTS_PER_NODE * network.node_count


def _hubs(steps: _Steps) -> Int64s:
    """A number for the best-connected node near each. Sources that share one share most of a search."""
    degrees = np.diff(steps.offsets).astype(np.int64)
    hubs, leads_on = degrees * len(degrees) + np.arange(len(degrees)), degrees > 0
    hubs[leads_on] = np.maximum(
        hubs[leads_on], np.maximum.reduceat(hubs[steps.heads], steps.offsets[:-1][leads_on])
    )
    return hubs


def _ways(network: ScoredNetwork, *, also_backwards: bool) -> list[_Steps]:
    if not network.directed:
        adjacency = (network.positive_part() if network.signed else network).adjacency
        return [_Steps(adjacency.offsets, adjacency.neighbours)]
    ends, weights = network.arcs
    ends = ends[weights > 0] if network.signed else ends
    return [_Steps.along(arcs, network.node_count) for arcs in [ends, ends[:, ::-1]][: 1 + also_backwards]]


def _dependencies(steps: _Steps, sources: Int64s, lanes: int, by_distance: bool) -> Float64s:
    """Paths can outnumber the largest float, as across a large grid. Then their logarithms are added up."""
    count = len(steps.offsets) - 1
    paths, starts = np.empty(count * lanes), np.empty(count + 2, np.int64)
    nodes, masks = np.empty((2, count * lanes), np.uint32)
    for in_logs in (False, True):
        totals, (seen, near) = np.zeros(count), np.zeros((2, count), np.uint32)
        room = paths, nodes, masks, starts, seen, near, np.empty(lanes)
        if _add_dependencies(steps.offsets, steps.heads, sources, by_distance, in_logs, *room, totals):
            break
    return totals


@kernel
def _add_dependencies(
    offsets: UInt32s,
    heads: UInt32s,
    sources: Int64s,
    by_distance: bool,
    in_logs: bool,
    paths: Out[Float64s],
    nodes: Out[UInt32s],
    masks: Out[UInt32s],
    starts: Out[Int64s],
    seen: Out[UInt32s],
    near: Out[UInt32s],
    onward: Out[Float64s],
    totals: Out[Float64s],
) -> bool:
    """False if there are too many paths to count.

    From `starts[d]` on, `nodes` and `masks` list each node with the sources that are d steps from it. `near`
    holds those masks by node, for the next distance. `paths` has a number for each node and source: on the
    way out its shortest paths, and on the way back the credit that each of them passes to the node before.
    """
    lanes = len(onward)
    for first in range(0, len(sources), lanes):
        batch = sources[first : first + lanes]
        furthest = _count_paths(
            offsets, heads, batch, lanes, in_logs, paths, nodes, masks, starts, seen, near
        )
        for distance in range(furthest, 0, -1):
            weight = float(distance) if by_distance else 1.0
            for index in range(starts[distance], starts[distance + 1]):
                _look_ahead(offsets, heads, lanes, paths, nodes, index, starts[distance + 1])
                node, mask = nodes[index], np.int64(masks[index])
                onward[:] = -math.inf if in_logs else 0.0
                for slot in range(offsets[node], offsets[node + 1]):
                    head = heads[slot]
                    leaving = mask & np.int64(near[head])
                    while leaving:
                        lane = _lowest_lane(leaving)
                        onward[lane] = _sum(onward[lane], paths[_place(head, lanes, lane)], in_logs)
                        leaving &= leaving - 1
                through = 0.0
                while mask:
                    lane = _lowest_lane(mask)
                    place = _place(node, lanes, lane)
                    if paths[place] > _MOST_PATHS:
                        return False
                    if in_logs:
                        through += math.exp(paths[place] + onward[lane])
                        paths[place] = _sum(-paths[place] - math.log(weight), onward[lane], in_logs)
                    else:
                        through += paths[place] * onward[lane]
                        paths[place] = 1 / (paths[place] * weight) + onward[lane]
                    mask &= mask - 1
                totals[node] += weight * through
            for index in range(starts[distance + 1], starts[distance + 2]):
                near[nodes[index]] = 0
            for index in range(starts[distance], starts[distance + 1]):
                near[nodes[index]] = masks[index]
        for index in range(starts[furthest + 1]):
            seen[nodes[index]] = near[nodes[index]] = 0
    return True


@helper
def _count_paths(
    offsets: UInt32s,
    heads: UInt32s,
    sources: Int64s,
    lanes: int,
    in_logs: bool,
    paths: Out[Float64s],
    nodes: Out[UInt32s],
    masks: Out[UInt32s],
    starts: Out[Int64s],
    seen: Out[UInt32s],
    near: Out[UInt32s],
) -> int:
    """The way out. Returns the greatest distance."""
    for index, source in enumerate(sources):
        nodes[index] = source
        masks[index] = seen[source] = 1 << index
        paths[source * lanes : (source + 1) * lanes] = -math.inf if in_logs else 0.0
        paths[source * lanes + index] = 0.0 if in_logs else 1.0
    distance, end = 0, len(sources)
    starts[0], starts[1] = 0, end
    while starts[distance] < end:
        for index in range(starts[distance], starts[distance + 1]):
            _look_ahead(offsets, heads, lanes, paths, nodes, index, starts[distance + 1])
            node, mask = nodes[index], np.int64(masks[index])
            for slot in range(offsets[node], offsets[node + 1]):
                head = heads[slot]
                arriving = mask & ~np.int64(seen[head])
                if not arriving:
                    continue
                if not near[head]:
                    nodes[end] = head
                    end += 1
                    if not seen[head]:
                        for each in range(lanes):
                            paths[_place(head, lanes, np.uint64(each))] = -math.inf if in_logs else 0.0
                near[head] |= np.uint32(arriving)
                while arriving:
                    lane = _lowest_lane(arriving)
                    place = _place(head, lanes, lane)
                    paths[place] = _sum(paths[place], paths[_place(node, lanes, lane)], in_logs)
                    arriving &= arriving - 1
        distance += 1
        starts[distance + 1] = end
        for index in range(starts[distance], end):
            node = nodes[index]
            masks[index] = near[node]
            seen[node] |= near[node]
            near[node] = 0
    return distance - 1


@helper
def _look_ahead(
    offsets: UInt32s, heads: UInt32s, lanes: int, paths: Float64s, nodes: UInt32s, index: int, end: int
) -> None:
    """Start loading what the next few nodes need. It saves a quarter of the time at a million edges."""
    if index + 8 < end:
        prefetch(offsets, nodes[index + 8])
        prefetch(heads, offsets[nodes[index + 4]])
        prefetch(paths, int(nodes[index + 4]) * lanes)
        prefetch(paths, (int(nodes[index + 4]) + 1) * lanes - 1)


@helper
def _lowest_lane(mask: np.int64) -> np.uint64:
    lane: np.uint64 = _LANE_OF_HASH[((mask & -mask) * _DE_BRUIJN >> 27) & 31]
    return lane


@helper
def _place(node: np.uint32, lanes: int, lane: np.uint64) -> np.uint64:
    return np.uint64(node) * np.uint64(lanes) + lane


@helper
def _sum(first: float, second: float, in_logs: bool) -> float:
    if in_logs:
        return max(first, second) + math.log1p(math.exp(-abs(first - second)))
    return first + second
