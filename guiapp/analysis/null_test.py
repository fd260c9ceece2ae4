"""The null test: does a graph score better than random graphs like it?

The graph and each of N rewirings are optimised with the same method and effort. If b of them do as well as
the graph, then p = (1 + b) / (1 + N).

Uneven weights raise Q by themselves, and so hide groups. Where the weights vary, each run's partition is
therefore measured in three ways: by its score, its `weight_pattern`, and its Q with the weights ignored. Each
of the N + 1 graphs stands by the measure on which it is most standard deviations above their mean. All are
treated alike, so the further measures add no false alarms.
"""

import threading
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from guiapp.analysis.limits import SAMPLES, runs_at_once
from guiapp.analysis.null_model.rewiring import NullModel
from guiapp.analysis.weight_pattern import weight_pattern
from guiapp.detection.find import find, find_on_one_thread
from guiapp.detection.parallel_jobs import random_stream, report, run_in_parallel, seed_from, when_admitted
from guiapp.detection.problem import Problem, Solution
from guiapp.detection.registry import LOUVAIN, Method, recorded_method
from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.scoring import Scoring
from guiapp.quality.in_force import modularity_for, objective_for
from guiapp.quality.registry import MODULARITY, ObjectiveKind, objective_named
from guiapp.runtime.arrays import Float64s, Int32s
from guiapp.runtime.text import counted, format_q
from guiapp.runtime.work import Job, Progress, reworded

LEVEL = 0.05
# Equal partitions of two graphs can differ in score by rounding alone. Above 1, this is a share of the score.
TIE = 1e-9
_FEW_MOVED = 0.25
_MANY_RETURNED = 0.25
_BUILDING = Progress("Building a random graph")


def _no_values() -> Float64s:
    return np.empty(0)


@dataclass(frozen=True, eq=False)
class NullTest:
    modularity: float
    """That of the partition which a fresh run found on the graph, under any objective."""
    null_values: Float64s
    """The rewirings' scores, shifted so that one community would score in each what it does in the graph."""
    method: str
    """The name of the method that was used."""
    moved: float = 0.0
    """The mean share of edges that a rewiring put in a new place."""
    returned: float = 0.0
    """With direction, the share of arcs whose opposite is there too."""
    instead_of_exact: bool = False
    objective: str = MODULARITY.name
    other_score: float | None = None
    """The fresh run's score, unless the objective is modularity."""
    directed: bool = False
    signed: bool = False
    two_sided: bool = False
    has_loops: bool = False
    rejoined: bool = False
    """Whether any rewiring had to be kept from falling into more components."""
    weight_patterns: Float64s = field(default_factory=_no_values)
    """Where the weights vary: that of the graph's partition, and then that of each rewiring's."""
    unweighted_modularities: Float64s = field(default_factory=_no_values)
    """Likewise."""

    @property
    def score(self) -> float:
        return self.modularity if self.other_score is None else self.other_score

    @property
    def weighted(self) -> bool:
        """Whether the weights vary, so that they were dealt afresh and p rests on three measures."""
        return len(self.weight_patterns) > 0

    @property
    def null_model(self) -> str:
        """What the rewirings keep, to follow "99 random graphs with"."""
        degrees = "in- and out-degrees" if self.directed else "degrees"
        kept = [f"positive and negative {degrees}" if self.signed else degrees]
        if self.two_sided:
            kept.append("two sides")
        if self.has_loops:
            kept.append("self-loops")
        if self.weighted:
            kept += ["set of weights", "tendency of each node to heavy or light edges"]
        phrase = "the same " + " and ".join(filter(None, [", ".join(kept[:-1]), kept[-1]]))
        return f"{phrase}, and no extra components" if self.rejoined else phrase

    @property
    def p_value_basis(self) -> str:
        """What p compares, to follow "p rests on"."""
        symbol = self._kind.symbol
        if not self.weighted:
            return symbol
        return (
            f"whichever of three measures is most unusual: {symbol}; Q without weights; or how well the "
            "communities predict the weights"
        )

    @property
    def samples(self) -> int:
        return len(self.null_values)

    @property
    def null_mean(self) -> float:
        return float(self.null_values.mean())

    @property
    def null_std(self) -> float:
        return float(self.null_values.std(ddof=1)) if self.samples > 1 else 0.0

    @property
    def reached(self) -> int:
        """How many rewirings did as well as the graph."""
        if not self.weighted:
            return self._reached_score
        measures = self._scores, self.weight_patterns, self.unweighted_modularities
        varying = [(each - each.mean()) / each.std() for each in measures if np.ptp(each) > _tie(each)]
        return _as_high_as_first(np.max(varying, axis=0)) if varying else self.samples

    @property
    def p_value(self) -> float:
        return (1 + self.reached) / (1 + self.samples)

    @property
    def significant(self) -> bool:
        return self.p_value <= LEVEL

    @property
    def headline(self) -> str:
        return self._judgement()[0]

    @property
    def explanation(self) -> str:
        return " ".join([self._judgement()[1], *self._caveats()])

    @property
    def verdict(self) -> str:
        return f"{self.headline}. {self.explanation}"

    @property
    def _kind(self) -> ObjectiveKind:
        return objective_named(self.objective)

    @property
    def _scores(self) -> Float64s:
        """The graph's and then the rewirings', turned so that higher is better."""
        scores = np.append(self.score, self.null_values)
        return -scores if self._kind.lower_is_better else scores

    @property
    def _reached_score(self) -> int:
        return _as_high_as_first(self._scores)

    @property
    def _score_stands_out(self) -> bool:
        return self.significant and (1 + self._reached_score) / (1 + self.samples) <= LEVEL

    def _judgement(self) -> tuple[str, str]:
        if self.moved == 0 and not self.weighted:
            return "Nothing to compare with", (
                f"Rewiring found no other graph with {self.null_model}, as happens with a clique or a star. "
                "So this test can say nothing about the communities."
            )
        tally, symbol = self._tally(), self._kind.symbol
        if self._score_stands_out:
            return "More modular than chance", (
                f"{tally} So chance is unlikely to explain it. That does not show that each community is "
                f"real: triangles, chains and nearness in space improve {symbol} too."
            )
        if self.significant:
            return f"More grouped than chance, though not by {symbol}", (
                f"{tally} So there is evidence of groups, but they may not be the communities found."
            )
        if self.reached == 0:
            return "Too few rewirings to tell", (
                f"{tally} It takes at least {round(1 / LEVEL) - 1} for p to reach {LEVEL}, so run more."
            )
        return "No more modular than chance", (
            f"{tally} So this {symbol} is no evidence of communities, though the test cannot rule out "
            "weak or small ones."
        )

    def _tally(self) -> str:
        kind, run = self._kind, recorded_method(self.method).label
        if not kind.is_usual:
            run += f" under the objective “{kind.label}”"
        score = f"{format_q(self.score)} {kind.unit}".rstrip()
        tally = (
            f"This tests a fresh run of {run}, not the partition on show. "
            f"That run’s {kind.symbol} of {score} was reached by {self._reached_score or 'none'} of "
            f"{counted(self.samples, 'random graph')} with {self.null_model}."
        )
        if not kind.sums_over_pairs:
            tally += " Each graph was judged by what it saves against having one community."
        if self.reached != self._reached_score:
            tally += f" With weights, p rests on {self.p_value_basis}. "
            tally += f"By that, {self.reached or 'none'} did as well."
        return tally

    def _caveats(self) -> list[str]:
        caveats, slight = [], self._kind.slight_lead
        lead = self.null_mean - self.score if self._kind.lower_is_better else self.score - self.null_mean
        if self.moved == 0 and self.weighted:
            caveats.append("No edge could be moved, so only the weights were dealt afresh.")
        elif 0 < self.moved < _FEW_MOVED:
            caveats.append("These degrees leave little freedom: most edges stayed where they were.")
        if self._score_stands_out and slight is not None and lead < slight:
            caveats.append(f"The lead over chance is slight: {format_q(lead)}.")
        if self.significant and self.returned > _MANY_RETURNED:
            caveats.append(
                f"{self.returned:.0%} of the arcs are returned, which improves {self._kind.symbol} by itself "
                "and which rewiring does not keep. Test without direction as well."
            )
        if self.significant and self.signed and self.weighted:
            caveats.append(
                "If the weights are correlations, this proves little: unrelated series often pass too."
            )
        if self.instead_of_exact:
            caveats.append("Exact is too slow on random graphs, so Best was used for all, this one included.")
        return caveats


class _Sample(NamedTuple):
    value: float
    moved: float
    rejoined: bool
    further_measures: tuple[float, ...]


def null_test(
    graph: Graph,
    scoring: Scoring,
    seed: int = 0,
    method: Method = LOUVAIN,
    samples: int = SAMPLES.usual,
    effort: float = 1.0,
) -> Job[NullTest]:
    """Each progress report's `partial`, when present, returns the test on the rewirings finished so far."""
    SAMPLES.check(samples)
    objective = objective_for(graph, scoring)
    objective.require_defined()
    used, is_modularity = method.for_repeats, objective.kind is MODULARITY
    found = _without_trace((yield from _quietly(find(Problem(objective, seed), used, effort=effort))))
    model = yield from _quietly(NullModel.of(graph, objective.network, np.random.default_rng(seed)))
    test = NullTest(
        modularity=(
            found.score
            if is_modularity
            else modularity_for(graph, scoring).score_membership(found.membership)
        ),
        null_values=_no_values(),
        method=used.name,
        returned=model.returned,
        instead_of_exact=used != method,
        objective=objective.kind.name,
        other_score=None if is_modularity else found.score,
        directed=objective.network.directed,
        signed=any(layer.weights[0] < 0 for layer in model.layers),
        two_sided=model.sides is not None,
        has_loops=bool(model.loops.weights.any()),
    )
    own_measures: tuple[float, ...] = ()
    if model.deals_weights:
        own_measures = yield from _quietly(
            _further_measures(model, model.graph_of(model.layers), found.membership)
        )
    # Swapping edges takes a third of the memory that the rest does, and about as long.
    at_once = runs_at_once(graph.edge_count)
    places = threading.Semaphore(at_once // 2)

    def sample(index: int) -> Job[_Sample]:
        random = random_stream(seed, index)
        ends, moved, rejoined = yield from model.rewire(random)
        if moved == 0 and not model.deals_weights:
            # The same graph: a luckier or unluckier seed would prove nothing.
            return _Sample(found.score, moved, rejoined, ())
        value, measures = yield from when_admitted(places, measure(ends, random))
        return _Sample(value, moved, rejoined, measures)

    def measure(ends: list[Int32s], random: np.random.Generator) -> Job[tuple[float, tuple[float, ...]]]:
        rewired = yield from model.weighed(ends, random)
        ends.clear()  # the graph has a copy
        theirs = replace(objective, network=(yield from _network_of(rewired, model.scoring)))
        problem = Problem(theirs, seed_from(random))
        best = _without_trace((yield from find_on_one_thread(problem, used, effort=effort)))
        # A length includes what it takes to describe the graph as one community, which rewiring changes.
        shift = 0.0 if objective.kind.sums_over_pairs else objective.baseline - theirs.baseline
        if not model.deals_weights:
            return best.score + shift, ()
        return best.score + shift, (yield from _further_measures(model, rewired, best.membership))

    for results in run_in_parallel(sample, samples, at_once):
        if results:
            test = _with_samples(test, own_measures, results)
        text = f"Testing against chance: {len(results):,} of {counted(samples, 'rewiring')}"
        yield report(text, len(results), samples, test)
    return test


def _without_trace(found: Solution) -> Solution:
    return replace(found, trace=None)


def _network_of(graph: Graph, scoring: Scoring) -> Job[ScoredNetwork]:
    """In steps, each of which takes most of a second at ten million edges."""
    yield _BUILDING
    _ = graph.adjacency
    yield _BUILDING
    network = ScoredNetwork.of(graph, scoring)
    yield _BUILDING
    return network


def _further_measures(model: NullModel, graph: Graph, membership: Int32s) -> Job[tuple[float, float]]:
    network = yield from _network_of(graph, model.scoring)
    pattern = weight_pattern(model.layers_of(network), membership)
    yield _BUILDING
    unweighted = modularity_for(graph, replace(model.scoring, weighted=False))
    return pattern, unweighted.score_membership(membership)


def _with_samples(test: NullTest, own_measures: tuple[float, ...], samples: list[_Sample]) -> NullTest:
    values, moved, rejoined, measures = zip(*samples, strict=True)
    test = replace(test, null_values=np.array(values), moved=float(np.mean(moved)), rejoined=any(rejoined))
    if not own_measures:
        return test
    patterns, unweighted = np.column_stack([own_measures, *measures])
    return replace(test, weight_patterns=patterns, unweighted_modularities=unweighted)


def _tie(values: Float64s) -> float:
    return TIE * max(abs(float(values[0])), 1)


def _as_high_as_first(values: Float64s) -> int:
    return int(np.count_nonzero(values[1:] >= values[0] - _tie(values)))


def _quietly[Result](job: Job[Result]) -> Job[Result]:
    """A preliminary job, whose own progress and partial results are not the test's."""
    return reworded(job, lambda _: Progress("Testing against chance: optimising the graph itself", 0.0))
