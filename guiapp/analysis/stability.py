"""How much a partition depends on the seed, and the partition that many seeds agree on.

The consensus starts as the most typical run. Every run's communities are matched with it by overlap, each
node goes where most runs put it, and that is repeated until little changes. A node's firmness is the share
of runs that put it in the counterpart of its consensus community. Nothing here is quadratic in the nodes.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from guiapp.analysis.comparison import compare
from guiapp.analysis.limits import RUNS, runs_at_once
from guiapp.detection.find import find_on_one_thread
from guiapp.detection.parallel_jobs import random_stream, report, run_in_parallel, seed_from
from guiapp.detection.problem import Problem, numbered_by_size
from guiapp.detection.registry import LOUVAIN, Method
from guiapp.graph.components import connected_pieces
from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.scoring import USUAL_OBJECTIVE, Scoring
from guiapp.quality.in_force import modularity_for, objective_for
from guiapp.runtime.arrays import Float64s, Int32s, Int64s
from guiapp.runtime.text import counted
from guiapp.runtime.work import Job, Progress

FIRM = 0.9
"""A node below this firmness is called doubtful."""
_MOST_VOTES = 4
_BALLOTS_AT_A_TIME = 1_000_000
_AGREEING = Progress("Finding the consensus")


@dataclass(frozen=True, eq=False)
class Stability:
    consensus: Int32s
    """Numbered from 0 by falling size. They are connected, if the objective's communities are."""
    modularity: float
    """The consensus's Q, whichever objective the runs had."""
    firmness: Float64s
    agreement: float
    """The mean adjusted Rand index between a run and the consensus."""
    run_modularities: Float64s
    method: str
    objective: str = USUAL_OBJECTIVE
    score: float = math.nan
    """The consensus's, under that objective."""
    run_scores: Float64s = field(default_factory=lambda: np.empty(0))

    @property
    def runs(self) -> int:
        return len(self.run_modularities)

    @property
    def communities(self) -> int:
        return int(self.consensus.max()) + 1

    @property
    def doubtful(self) -> Int64s:
        """The doubtful nodes, the least firm first."""
        nodes = np.flatnonzero(self.firmness < FIRM)
        return nodes[np.argsort(self.firmness[nodes], kind="stable")]


def stability(
    graph: Graph,
    scoring: Scoring,
    seed: int = 0,
    method: Method = LOUVAIN,
    runs: int = RUNS.usual,
    effort: float = 1.0,
) -> Job[Stability]:
    """Each progress report's `partial`, when present, returns the score of each run finished so far."""
    RUNS.check(runs, graph.node_count)
    objective = objective_for(graph, scoring)
    objective.require_defined()
    network = objective.network
    method = method.for_repeats

    def run(index: int) -> Job[tuple[Int32s, float]]:
        random = random_stream(seed, index)
        # A method breaks ties by the order of the nodes, which would make a node that is torn look firm.
        places = random.permutation(network.node_count).astype(np.int32)
        problem = Problem(objective.among(np.argsort(places)), seed_from(random))
        yield Progress("Shuffling the nodes")
        found = yield from find_on_one_thread(problem, method, effort=effort)
        return found.membership[places], found.score

    for results in run_in_parallel(run, runs, runs_at_once(graph.edge_count)):
        scores = np.array([score for _, score in results])
        text = f"Trying other seeds: {len(results):,} of {counted(runs, 'run')}"
        yield report(text, len(results), runs, scores)
    memberships = [membership for membership, _ in results]
    agreed = yield from consensus(network, memberships, connected=objective.keeps_connected)
    modularity, modularities = modularity_for(graph, scoring), []
    strays, agreement = np.zeros(network.node_count), 0.0
    for membership, score in results:
        yield _AGREEING
        modularities.append(score if objective == modularity else modularity.score_membership(membership))
        comparison = compare(agreed, membership)
        strays[comparison.differing] += 1
        agreement += comparison.ari
    return Stability(
        consensus=agreed,
        modularity=modularity.score_membership(agreed),
        firmness=(runs - strays) / runs,
        agreement=agreement / runs,
        run_modularities=np.array(modularities),
        method=method.name,
        objective=objective.kind.name,
        score=objective.score_membership(agreed),
        run_scores=scores,
    )


def consensus(network: ScoredNetwork, memberships: list[Int32s], *, connected: bool = True) -> Job[Int32s]:
    firsts, seconds = np.ascontiguousarray(network.edges.T, np.intp)
    # For each edge, how far the runs that keep it inside a community exceed half of all runs.
    margins = np.full(len(firsts), -len(memberships) / 2)
    for membership in memberships:
        yield _AGREEING
        margins += membership.take(firsts) == membership.take(seconds)
    typicality = []
    for membership in memberships:
        yield _AGREEING
        typicality.append(np.einsum("i,i", margins, membership.take(firsts) == membership.take(seconds)))
    agreed = memberships[int(np.argmax(typicality))]
    for _ in range(_MOST_VOTES):
        voted = yield from _vote(agreed, memberships)
        if compare(agreed, voted).identical:
            break
        agreed = voted
    return numbered_by_size(_connected(network, agreed, margins) if connected else agreed)


def _connected(network: ScoredNetwork, membership: Int32s, margins: Float64s) -> Int32s:
    """A vote can cut a few nodes off from their community. They join a neighbour that most runs keep them
    with, or else stand alone. The numbers have no gaps."""
    pieces, count = connected_pieces(network.adjacency, membership)
    communities, is_main = np.empty(count, np.int32), np.zeros(count, bool)
    communities[pieces] = membership
    by_size = np.argsort(-np.bincount(pieces), kind="stable")
    is_main[by_size[np.unique(communities[by_size], return_index=True)[1]]] = True
    ends = pieces[network.edges]
    ties = np.flatnonzero((is_main[ends[:, 0]] != is_main[ends[:, 1]]) & (margins > 0))
    ends = ends[ties[np.argsort(-margins[ties], kind="stable")]]
    mains = np.where(is_main[ends[:, 0]], ends[:, 0], ends[:, 1])
    fragments, strongest = np.unique(ends.sum(axis=1) - mains, return_index=True)
    homes = np.arange(count, dtype=np.int32)
    homes[fragments] = mains[strongest]
    return connected_pieces(network.adjacency, homes[pieces])[0]


def _vote(agreed: Int32s, memberships: list[Int32s]) -> Job[Int32s]:
    """A community with no counterpart votes for its nodes to break away from where they are."""
    ballots = np.empty((len(agreed), len(memberships)), np.int32)
    for run, membership in enumerate(memberships):
        yield _AGREEING
        comparison = compare(agreed, membership)
        count, matched = len(comparison.first.sizes), comparison.counterparts[comparison.second.membership]
        ballots[:, run] = np.where(matched < count, matched, count + comparison.first.membership)
    winners, step = [], max(_BALLOTS_AT_A_TIME // len(memberships), 1)
    for start in range(0, len(ballots), step):
        yield _AGREEING
        winners.append(_commonest(ballots[start : start + step]))
    return np.concatenate(winners)


def _commonest(rows: Int32s) -> Int32s:
    """The commonest value of each row; of equals, the lowest."""
    rows, places = np.sort(rows), np.arange(rows.shape[1])
    streak_starts = np.maximum.accumulate(np.where(np.diff(rows, prepend=-1) != 0, places, 0), axis=1)
    winners: Int32s = rows[np.arange(len(rows)), np.argmax(places - streak_starts, axis=1)]
    return winners
