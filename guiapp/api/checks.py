"""How far communities can be trusted: against chance, resolutions, seeds and other partitions."""

from dataclasses import replace

import numpy as np

from guiapp.analysis import comparison
from guiapp.analysis.limits import RUNS, SAMPLES, STEPS
from guiapp.analysis.second_opinion import agreements
from guiapp.api.inputs import InputAdapter, Membership
from guiapp.api.progress import run
from guiapp.api.results import (
    ComparisonResult,
    ObjectiveOpinion,
    SecondOpinion,
    SignificanceResult,
    StabilityResult,
    SweepResult,
    fields_of,
)
from guiapp.api.sources import AnyGraph, AnyPath
from guiapp.detection.registry import method_named
from guiapp.model.operations.check import null_test_of, second_opinion_of, stability_of, sweep_of
from guiapp.model.operations.open import with_partition
from guiapp.model.overrides import Overrides


def significance(
    graph: AnyGraph,
    samples: int = SAMPLES.usual,
    *,
    method: str = "louvain",
    resolution: float | None = None,
    seed: int | None = None,
    weighted: bool | None = None,
    directed: bool | None = None,
    two_mode: bool | None = None,
    objective: str | None = None,
    effort: float | None = None,
) -> SignificanceResult:
    """The graph's Q against that of `samples` rewirings that keep every degree."""
    state = (
        InputAdapter(graph, two_mode, edge_attributes=False)
        .snapshot(
            Overrides(
                resolution=resolution,
                weighted=weighted,
                directed=directed,
                two_mode=two_mode,
                objective=objective,
                seed=seed,
                effort=effort,
            )
        )
        .state
    )
    return SignificanceResult(**fields_of(run(null_test_of(state, method_named(method), samples).start())))


def sweep(
    graph: AnyGraph,
    low: float | None = None,
    high: float | None = None,
    steps: int = STEPS.usual,
    *,
    method: str = "louvain",
    seed: int | None = None,
    weighted: bool | None = None,
    directed: bool | None = None,
    two_mode: bool | None = None,
    objective: str | None = None,
    effort: float | None = None,
) -> SweepResult:
    """The communities at `steps` resolutions, evenly spaced on a logarithmic scale: for Q, from 0.1 to 10."""
    given = InputAdapter(graph, two_mode, edge_attributes=False)
    state = given.snapshot(
        Overrides(
            weighted=weighted,
            directed=directed,
            two_mode=two_mode,
            objective=objective,
            seed=seed,
            effort=effort,
        )
    ).state
    found = run(sweep_of(state, method_named(method), low, high, steps).start())
    points = {each: replace(each, membership=given.outward(each.membership)) for each in found.points}
    ranges = (replace(each, points=tuple(points[at] for at in each.points)) for each in found.stable_ranges)
    return SweepResult(
        **fields_of(replace(found, points=tuple(points.values()), stable_ranges=tuple(ranges)))
    )


def stability(
    graph: AnyGraph,
    runs: int = RUNS.usual,
    *,
    method: str = "louvain",
    resolution: float | None = None,
    seed: int | None = None,
    weighted: bool | None = None,
    directed: bool | None = None,
    two_mode: bool | None = None,
    objective: str | None = None,
    effort: float | None = None,
) -> StabilityResult:
    """The partition that `runs` seeds agree on, and how firmly each node belongs to it."""
    given = InputAdapter(graph, two_mode, edge_attributes=False)
    state = given.snapshot(
        Overrides(
            resolution=resolution,
            weighted=weighted,
            directed=directed,
            two_mode=two_mode,
            objective=objective,
            seed=seed,
            effort=effort,
        )
    ).state
    found = run(stability_of(state, method_named(method), runs).start())
    found = replace(found, consensus=given.outward(found.consensus), firmness=given.outward(found.firmness))
    return StabilityResult(**fields_of(found), names=given.names)


def second_opinion(
    graph: AnyGraph,
    membership: Membership | None = None,
    *,
    method: str = "leiden",
    objective: str | None = None,
    resolution: float | None = None,
    seed: int | None = None,
    weighted: bool | None = None,
    directed: bool | None = None,
    two_mode: bool | None = None,
    effort: float | None = None,
) -> SecondOpinion:
    """What each objective that applies finds, and its agreement with a partition: by default Louvain's."""
    given = InputAdapter(graph, two_mode, edge_attributes=False)
    overrides = Overrides(
        objective=objective,
        resolution=resolution,
        weighted=weighted,
        directed=directed,
        two_mode=two_mode,
        seed=seed,
        effort=effort,
    )
    snapshot = given.snapshot(overrides, membership)
    snapshot.state.objective.require_defined()
    snapshot = run(with_partition(snapshot))
    found = run(second_opinion_of(snapshot.state, method_named(method)).start())
    nodes = given.outward(np.arange(given.graph.node_count))
    opinions = {
        opinion.objective: ObjectiveOpinion(
            names=given.names,
            objective=opinion.objective,
            resolution=opinion.resolution,
            score=opinion.score,
            communities=opinion.communities,
            membership=given.outward(opinion.membership),
            ami=agreed.ami,
            differing=np.flatnonzero(np.isin(nodes, agreed.differing)),
            notes=(opinion.remark,) if opinion.remark else (),
        )
        for opinion, agreed in zip(
            found.opinions, run(agreements(found, snapshot.partition.membership)), strict=True
        )
    }
    return SecondOpinion(opinions)


def compare(graph: AnyGraph, first: Membership | AnyPath, second: Membership | AnyPath) -> ComparisonResult:
    """How far two partitions agree on the graph's nodes that both cover, which `shared_nodes` counts.

    Either may be of another graph, if it names its nodes, and may be a partition file or a project.
    """
    given = InputAdapter(graph, edge_attributes=False)
    (one, has_one), (other, has_other) = given.in_part(first), given.in_part(second)
    return ComparisonResult(
        **fields_of(comparison.compare(one, other, has_one & has_other)), names=given.names
    )
