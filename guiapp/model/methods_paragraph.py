"""A methods paragraph: how the graph and the partition on show were made, and what the checks found."""

from dataclasses import replace
from typing import Any

from guiapp.layout.kinds import LayoutKind
from guiapp.model import provenance
from guiapp.model.checks import CheckKind, CheckRecord
from guiapp.model.methods_of_graph import describe_graph, is_drawn
from guiapp.model.provenance import InForce, Origin, PartitionStep, describe_filtered, hand_edits
from guiapp.model.repeat_command import repeat_command
from guiapp.model.state import Snapshot, State
from guiapp.quality.in_force import objective_for
from guiapp.quality.objective import Objective
from guiapp.runtime.text import counted, format_q
from guiapp.runtime.version import VERSION
from guiapp.runtime.work import Job, Progress
lazy from guiapp.analysis.node_measures import NODE_MEASURES
lazy from guiapp.analysis.null_test import NullTest
lazy from guiapp.analysis.second_opinion import SecondOpinion, agreements
lazy from guiapp.analysis.stability import Stability
lazy from guiapp.analysis.sweep import Sweep
lazy from guiapp.model.attribute_report import describe_ranking
lazy from guiapp.model.operations.slicing import slice_alone
lazy from guiapp.model.slice_state import checked_slices

_OF_THE_GRAPH = CheckKind.NULL_TEST, CheckKind.STABILITY, CheckKind.SWEEP
_LAYOUTS = {
    LayoutKind.FORCE_ATLAS_2: "a multilevel layout with the forces of ForceAtlas2",
    LayoutKind.LINLOG: "a multilevel layout with the forces of LinLog",
    LayoutKind.FRUCHTERMAN_REINGOLD: "a multilevel layout with the forces of Fruchterman and Reingold",
    LayoutKind.GROUPED: "a layout that groups them by community, which is no evidence for the groups",
}


def methods_paragraph(snapshot: Snapshot, project: str | None = None) -> Job[str]:
    """`project` is the name of the file that the snapshot is saved in."""
    yield Progress("Writing the methods")
    state = snapshot.state
    history = state.history.until(snapshot.cursor)
    steps = history.steps
    sentences = [
        *describe_graph(state),
        ""
        if history.past or history.locate(0)[0] or is_drawn(state)
        else f"In Coterie {VERSION}, the nodes began apart.",
        *(_describe_step(state, each, _were_copies(state, steps[at:])) for at, each in enumerate(steps)),
        "" if hand_edits(steps) else "No node was reassigned by hand.",
        _describe_result(snapshot),
        (yield from _describe_checks(snapshot, steps)),
        *(yield from _describe_checks_of_slices(snapshot)),
        ""
        if state.graph.slices is not None
        else (yield from describe_ranking(state, snapshot.partition.membership)),
        _describe_estimate(state),
        _describe_layout(snapshot),
        (yield from _describe_command(state, steps, project)),
    ]
    return " ".join(filter(None, sentences))


def describe_search(origin: Origin, condition: str = "") -> str:
    """What a run without a trace has, and has not, shown. `condition` names the settings that this needs."""
    none = f"{condition}, no partition" if condition else "No partition"
    if origin.pins:
        none += " that obeys the pins"
    symbol, better = origin.objective.symbol, origin.objective.better
    if origin.proved:
        return f"{none} has a {better} {symbol}: that is proved."
    if origin.bound is not None:
        # Rounded up, so that the figure shown is still a bound.
        return f"It is not proved best. {none} exceeds {symbol} = {format_q(origin.bound + 5e-5)}."
    found = "had found when it was stopped" if origin.stopped else "found"
    return f"It is the best that the search {found}, though a {better} {symbol} may exist."


def _describe_graph_change(state: State, step: provenance.GraphChanged) -> str:
    fates = {"given a community by hand": step.placed, "left alone": step.alone}
    new = " and ".join(f"{counted(count, 'new node')} {fate}" for fate, count in fates.items() if count)
    if is_drawn(state) and state.history.steps[0] == step:
        return f"The communities began as drawn, with {new}." if new else ""
    ending = f", with {new}." if new else "."
    return f"The graph was then changed, and that partition carried over by name{ending}"


def _were_copies(state: State, steps: tuple[PartitionStep, ...]) -> bool:
    """Whether the graph had slices at the first of these steps."""
    later = (each.former for each in steps if isinstance(each, provenance.Resliced))
    return next(later, state.whole.slicing) is not None


def _counted_nodes(count: int, are_copies: bool) -> str:
    return counted(count, "copy of a node", "copies of nodes") if are_copies else counted(count, "node")


def _describe_step(state: State, step: PartitionStep, of_copies: bool) -> str:
    match step:
        case provenance.Given():
            return f"The analysis, in Coterie {step.version}, began with a given partition, '{step.title}'."
        case provenance.Ran(origin=origin):
            kind, start = origin.objective, "Communities were found"
            if origin.resumed:
                start = (
                    f"From there, {kind.symbol} was {'lowered' if kind.lower_is_better else 'raised'} further"
                )
            end = (
                ""
                if step.cut_short is None
                else ", stopped after {:,} of its {:,} moves".format(*step.cut_short)
            )
            search = (
                f" {describe_search(origin, 'With those settings')}"
                if origin.method.keeps_best_so_far and not origin.is_adjusted
                else ""
            )
            return f"{start} by {_describe_run(state, origin)}{end}.{search}{_describe_constraint(origin)}"
        case provenance.Subdivided():
            run = _describe_run(state, step.origin)
            return f"One community was then subdivided by running on it alone {run}."
        case provenance.EditedByHand():
            nodes = _counted_nodes(step.nodes, of_copies)
            return f"{counted(step.edits, 'edit')} by hand then reassigned {nodes}."
        case provenance.SweepPoint():
            return (
                f"In a sweep of resolutions, communities were found by {_describe_run(state, step.origin)}."
            )
        case provenance.Consensus():
            return (
                f"Communities were the consensus of {step.runs} runs of {_describe_run(state, step.origin)}."
            )
        case provenance.CarriedOver():
            added = f" {step.describe_new_nodes()}." if step.new_nodes else ""
            return f"That partition, of {describe_filtered(step.filters)}, was then carried over.{added}"
        case provenance.GraphChanged():
            return _describe_graph_change(state, step)
        case provenance.Resliced(former=None):
            return "The graph was then sliced, and every copy of a node began in that node's community."
        case provenance.Resliced():
            return "The slices were then changed, and each node took the community of most of its copies."
        case provenance.Recounted():
            return step.sentences


def _describe_constraint(origin: Origin) -> str:
    constraint, kind, sentences = origin.constraint, origin.objective, []
    if constraint and not origin.is_adjusted:
        sentences.append(f"The constraint on the result ({constraint.title}) led to no change.")
    elif constraint.communities or constraint.min_size:
        goal = replace(constraint, max_size=None).title
        sentences.append(
            f"Under the constraint of {goal}, a heuristic search went on from that result, merging groups "
            f"at the least cost in {kind.symbol} and then moving nodes as far as the constraint allowed."
        )
    if constraint.max_size and origin.is_adjusted:
        sentences.append(
            f"Each community of over {counted(constraint.max_size, 'node')} was subdivided by running Leiden "
            "(Traag et al., 2019) on it alone, and so was each such part in turn."
        )
    return "".join(f" {each}" for each in (*sentences, *origin.notes))


def _describe_run(state: State, origin: Origin, *, with_resolution: bool = True) -> str:
    in_force = origin.in_force or InForce.of(objective_for(state.graph, origin.scoring))
    settings = _describe_settings(
        in_force if with_resolution else replace(in_force, resolution=None), origin.weight
    )
    if in_force.citation != state.objective.citation:
        settings = f"optimising {in_force.citation}; {settings}"
    effort = f", effort {origin.effort:g}" if origin.effort != 1 and origin.method.takes_effort else ""
    text = f"{origin.method.citation} in Coterie {origin.version} ({settings}; seed {origin.seed}{effort})"
    if in_force.guide is not None:
        text += f", with Louvain's communities under {in_force.guide} as a start"
    if in_force.coupling == 0:
        text += ", in each slice apart, with communities then matched by their overlap"
    if origin.filters != state.filters:
        text += f" on {describe_filtered(origin.filters)}"
    if origin.revision != state.whole.revision:
        text += " on an earlier version of the graph"
    pinned = _counted_nodes(origin.pins, in_force.coupling is not None)
    return f"{text}, with {pinned} pinned by hand" if origin.pins else text


def _describe_settings(in_force: InForce, weight: str | None) -> str:
    weights = "weighted by how often each pair is listed" if weight is None else f"weighted by '{weight}'"
    words = [
        weights if in_force.weighted else "unweighted",
        "directed" if in_force.directed else "undirected",
    ]
    if in_force.coupling is not None:
        words.insert(0, f"coupling ω = {in_force.coupling:.6g}")
    return ", ".join(
        words if in_force.resolution is None else [f"resolution γ = {in_force.resolution:.6g}", *words]
    )


def _describe_result(snapshot: Snapshot) -> str:
    objective, partition = snapshot.state.objective, snapshot.partition
    result = f"The partition has {counted(len(partition.communities), 'community', 'communities')}"
    if (level := snapshot.state.history.shown_level(snapshot.cursor)).count > 1:
        result = f"The communities are nested. At {level.in_words}, t{result[1:]}"
    if (score := objective.score_if_defined(partition)) is None:
        return f"{result}. {objective.why_undefined}"
    settings = _describe_settings(InForce.of(objective), snapshot.state.graph.rows.weight_name)
    details = "; ".join(filter(None, [objective.describe_saving(score), settings]))
    sentence = (
        f"{result} and {objective.equation(score)} ({details}), the objective being {objective.citation}."
    )
    return " ".join([sentence, *objective.notes])


def _describe_checks(snapshot: Snapshot, steps: tuple[PartitionStep, ...] = ()) -> Job[str]:
    state = snapshot.state
    runs = [
        _describe_run(state, each.origin)
        for each in steps
        if isinstance(each, provenance.Ran | provenance.Subdivided)
    ]
    told = runs[0] if len(runs) == 1 else None
    sentences = [
        *(
            _describe_check(state, record, told)
            for record in map(state.current_check, _OF_THE_GRAPH)
            if record
        ),
        _describe_limit_of_checks(state, steps),
        (yield from _describe_opinions(snapshot)),
    ]
    return " ".join(filter(None, sentences))


def _describe_checks_of_slices(snapshot: Snapshot) -> Job[list[str]]:
    if (slices := snapshot.state.graph.slices) is None:
        return []
    noun, accounts = slices.slicing.noun, []
    for index in checked_slices(snapshot.state):
        if found := (yield from _describe_checks(slice_alone(snapshot, index))):
            accounts.append(
                f"The {noun} '{slices.labels[index]}' was checked alone, without the coupling. {found}"
            )
    return accounts


def _describe_check(state: State, record: CheckRecord[Any], told: str | None) -> str:
    """`told` is the one run that the paragraph has described already."""
    origin = record.conditions.origin
    if (run := _describe_run(state, origin)) == told:
        run = f"{origin.method.label} (as above)"
    match record.conditions.kind:
        case CheckKind.NULL_TEST:
            return _describe_null_test(record.result, run, state.objective)
        case CheckKind.STABILITY:
            return _describe_stability(record.result, run)
        case _:
            return _describe_sweep(record.result, _describe_run(state, origin, with_resolution=False))


def _describe_limit_of_checks(state: State, steps: tuple[PartitionStep, ...]) -> str:
    if not (provenance.shaping_of_sizes(steps) and any(map(state.current_check, _OF_THE_GRAPH))):
        return ""
    return "Those checks used unconstrained runs, so they describe the graph and not this partition."


def _describe_null_test(test: NullTest, run: str, objective: Objective) -> str:
    basis = f", which rests on {test.p_value_basis}" if test.weighted else ""
    return (
        f"In a null test, a fresh run of {run} reached {objective.equation(test.score)}, and "
        f"{counted(test.samples, 'random graph')} with {test.null_model} reached "
        f"{format_q(test.null_mean)} ± {format_q(test.null_std)} (p = {test.p_value:.3g}{basis})."
    )


def _describe_opinions(snapshot: Snapshot) -> Job[str]:
    if (record := snapshot.state.current_check(CheckKind.SECOND_OPINION)) is None:
        return ""
    found: SecondOpinion = record.result
    origin, clauses = record.conditions.origin, []
    for opinion, agreed in zip(
        found.opinions, (yield from agreements(found, snapshot.partition.membership)), strict=True
    ):
        objective = objective_for(snapshot.state.graph, opinion.scoring)
        settings = _describe_settings(InForce.of(objective), origin.weight)
        score = objective.equation(opinion.score), objective.describe_saving(opinion.score)
        clauses.append(
            f"{counted(opinion.communities, 'community', 'communities')} under {objective.citation} "
            f"({settings}; {', '.join(filter(None, score))}; AMI {format_q(agreed.ami, 3)})"
        )
    told = snapshot.state.objective.notes
    notes = [note for opinion in found.opinions for note in opinion.notes if note not in told]
    return (
        f"For a second opinion, measured against this partition by adjusted mutual information (AMI), "
        f"{origin.method.citation} in Coterie {origin.version} (seed {origin.seed}) "
        f"found {'; '.join(clauses)}."
    ) + "".join(f" {note}" for note in notes)


def _describe_stability(found: Stability, run: str) -> str:
    firm = len(found.firmness) - len(found.doubtful)
    return (
        f"Over {found.runs:,} runs of {run}, the mean adjusted Rand index with their consensus was "
        f"{found.agreement:.3f}, and {firm:,} of {counted(len(found.firmness), 'node')} "
        "were in their consensus community in at least 90% of the runs."
    )


def _describe_sweep(found: Sweep, run: str) -> str:
    ranges = [each.describe() for each in found.stable_ranges]
    return (
        f"A sweep of {len(found.points):,} resolutions from {found.points[0].resolution:g} to "
        f"{found.points[-1].resolution:g} by {run} found "
        + (f"these stable partitions: {'; '.join(ranges)}." if ranges else "no stable partition.")
    )


def _describe_estimate(state: State) -> str:
    """Whether or not it has been shown yet, since a project does not record which tables were read."""
    if state.graph.slices is not None or not (measure := NODE_MEASURES["betweenness"]).is_estimate(
        state.network
    ):
        return ""
    return (
        f"Betweenness, where given, is an estimate from {measure.sample(state.network)}, "
        "with the linear scaling of Geisberger, Sanders and Schultes (2008)."
    )


def _describe_layout(snapshot: Snapshot) -> str:
    state = snapshot.state
    if state.layout is None and is_drawn(state):
        return "Nodes were placed as they were drawn."
    layout = _LAYOUTS[state.layout] if state.layout else "the positions that came with the data"
    if state.layout and (adjustments := state.tuning.describe()):
        layout += f" ({', '.join(adjustments)})"
    if state.layout and state.graph.slices is not None:
        layout += ", made for all slices at once"
    if state.layout and not snapshot.is_settled:
        layout += ", stopped before it had settled"
    by_hand = (
        "; some were then moved or held in place by hand" if len(state.moved) or len(state.fixed) else ""
    )
    return f"Nodes were placed by {layout}{by_hand}."


def _describe_command(state: State, steps: tuple[PartitionStep, ...], project: str | None) -> Job[str]:
    if not steps or not isinstance(first := steps[0], provenance.Ran):
        return ""
    if (command := (yield from repeat_command(state, first.origin, project))) is None:
        return ""
    runs = sum(isinstance(each, provenance.Ran | provenance.Subdivided) for each in steps)
    what = "run" if runs == 1 else "first run"
    where = "This" if first.origin.version == VERSION else f"In Coterie {first.origin.version}, this"
    return f"{where} command repeats the {what}: {command}"
