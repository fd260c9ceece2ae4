"""Communities across resolutions, and the communities that the resolution limit may have merged."""

import math
from dataclasses import dataclass, replace

import numpy as np

from guiapp.analysis.comparison import compare
from guiapp.analysis.limits import STEPS, runs_at_once
from guiapp.detection.find import find_on_one_thread
from guiapp.detection.parallel_jobs import report, run_in_parallel
from guiapp.detection.problem import Problem
from guiapp.detection.registry import LOUVAIN, Method
from guiapp.graph.components import connected_pieces
from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.partition import Partition
from guiapp.graph.scoring import USUAL_OBJECTIVE, Scoring
from guiapp.quality.in_force import modularity_for, objective_for
from guiapp.quality.objective import Objective
from guiapp.runtime.arrays import Int32s, Int64s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import counted
from guiapp.runtime.work import Job, Progress

# A range is stable when it has this many points, spans this factor, and keeps this adjusted Rand index
# with its first point.
FEWEST_STABLE_POINTS = 3
NARROWEST_STABLE_RANGE = 1.2
ALIKE = 0.9
_FEWEST_NODES_TO_SPLIT = 4


@dataclass(frozen=True, eq=False)
class Point:
    """What a run at this resolution finds, with the sweep's seed and method."""

    resolution: float
    modularity: float
    """At this resolution if modularity was swept, and otherwise at 1."""
    communities: int
    membership: Int32s
    score: float = math.nan
    """Under the objective swept."""


@dataclass(frozen=True, eq=False)
class StableRange:
    """Neighbouring resolutions that give nearly the same partition."""

    points: tuple[Point, ...]

    @property
    def low(self) -> float:
        return self.points[0].resolution

    @property
    def high(self) -> float:
        return self.points[-1].resolution

    @property
    def middle(self) -> Point:
        return self.points[len(self.points) // 2]

    @property
    def communities(self) -> int:
        return self.middle.communities

    def describe(self) -> str:
        return f"{counted(self.communities, 'community', 'communities')} from {self.low:g} to {self.high:g}"


@dataclass(frozen=True, eq=False)
class Sweep:
    points: tuple[Point, ...]
    method: str
    stable_ranges: tuple[StableRange, ...] = ()
    """By rising resolution. Leaving every component whole, or every node alone, does not count."""
    objective: str = USUAL_OBJECTIVE


def sweep(
    graph: Graph,
    scoring: Scoring,
    seed: int = 0,
    method: Method = LOUVAIN,
    low: float | None = None,
    high: float | None = None,
    steps: int = STEPS.usual,
    effort: float = 1.0,
) -> Job[Sweep]:
    """`low` and `high` default to the objective's `sweep_range`.

    Each progress report's `partial`, when present, returns the sweep so far, without its stable ranges.
    """
    STEPS.check(steps, graph.node_count)
    objective, modularity = objective_for(graph, scoring), modularity_for(graph, scoring)
    if not objective.kind.has_resolution:
        raise CoterieError(f"The {objective.title_in_sentence} has no resolution to sweep.")
    usual_low, usual_high = objective.sweep_range
    resolutions = resolutions_between(
        usual_low if low is None else low, usual_high if high is None else high, steps
    )
    objective.require_defined()
    network = objective.network
    method = method.for_repeats

    def run(index: int) -> Job[Point]:
        resolution = resolutions[index]
        found = yield from find_on_one_thread(
            Problem(replace(objective, resolution=resolution), seed), method, effort=effort
        )
        count = int(np.count_nonzero(np.bincount(found.membership)))
        q = found.score if objective == modularity else modularity.score_membership(found.membership)
        return Point(
            resolution=resolution,
            modularity=q,
            communities=count,
            membership=found.membership,
            score=found.score,
        )

    for points in run_in_parallel(run, len(resolutions), runs_at_once(graph.edge_count)):
        text = f"Sweeping: {len(points):,} of {counted(len(resolutions), 'resolution')}"
        yield report(
            text, len(points), len(resolutions), Sweep(tuple(points), method.name, (), scoring.objective)
        )
    return Sweep(tuple(points), method.name, (yield from _stable_ranges(network, points)), scoring.objective)


def resolutions_between(low: float, high: float, steps: int) -> list[float]:
    """Evenly spaced on a logarithmic scale, and rounded so that a point can be typed in and run again."""
    if not (0 < low <= high and math.isfinite(high)):
        raise CoterieError(
            f"A sweep runs from a resolution above 0 to a higher one, not {low:g} to {high:g}."
        )
    STEPS.check(steps)
    exact = np.geomspace(low, high, steps)[1:-1].tolist()
    for digits in range(3, 18):
        rounded = {low, high, *(min(max(float(f"{each:.{digits}g}"), low), high) for each in exact)}
        if len(rounded) == steps:
            break
    return sorted(rounded)


def _stable_ranges(network: ScoredNetwork, points: list[Point]) -> Job[tuple[StableRange, ...]]:
    trivial = connected_pieces(network.adjacency)[1], network.node_count
    groups: list[list[Point]] = [[]]
    for point in points:
        yield Progress("Looking for stable ranges", 1.0)
        if point.communities in trivial:
            groups.append([])
        elif groups[-1] and compare(groups[-1][0].membership, point.membership).ari < ALIKE:
            groups.append([point])
        else:
            groups[-1].append(point)
    ranges = (StableRange(tuple(group)) for group in groups if len(group) >= FEWEST_STABLE_POINTS)
    return tuple(each for each in ranges if each.high >= NARROWEST_STABLE_RANGE * each.low)


def below_resolution_limit(partition: Partition, objective: Objective) -> Int64s:
    """The communities small enough to be two that Q would merge, the largest first.

    Cliques without weights, and communities of under four nodes, have nothing to hide.
    """
    network, sizes = partition.network, partition.sizes
    if not objective.has_resolution_limit or objective.why_undefined:
        return np.empty(0, np.int64)
    small = objective.below_resolution_limit(partition)
    small &= (sizes >= _FEWEST_NODES_TO_SPLIT) & (partition.inside > 0)
    if not network.weighted:
        firsts, seconds = partition.membership[network.edges.T]
        inside = (firsts == seconds) & (network.edges[:, 0] != network.edges[:, 1])
        small &= np.bincount(firsts[inside], minlength=len(sizes)) < sizes * (sizes - 1) // 2
    found = np.flatnonzero(small)
    return found[np.argsort(-sizes[found], kind="stable")]
