"""The subcommands that say how far communities can be trusted."""

from argparse import Namespace
from dataclasses import replace

import pyarrow as pa

from guiapp.analysis import comparison
from guiapp.analysis.second_opinion import agreements
from guiapp.cli.invocation import Invocation
from guiapp.detection.registry import method_named
from guiapp.graph.partition import Partition
from guiapp.model.operations.amend import with_node_attributes
from guiapp.model.operations.check import (
    Check,
    consensus_partition,
    null_test_of,
    second_opinion_of,
    stability_of,
    sweep_of,
)
from guiapp.model.operations.use_partition import partition_to_compare
from guiapp.quality.in_force import objective_for
from guiapp.quality.registry import OBJECTIVES
from guiapp.runtime.text import counted, format_q


def compare(invocation: Invocation, arguments: Namespace) -> None:
    state = invocation.state
    first, second = (
        invocation.run(partition_to_compare(invocation.opened, each))
        for each in (arguments.first, arguments.second)
    )
    invocation.terminal.note(*dict.fromkeys(first.notes + second.notes))
    found = comparison.compare(first.membership, second.membership, first.covered & second.covered)
    counts = [len(found.first.sizes), len(found.second.sizes)]
    # A partition that leaves nodes out has no score on this graph.
    partitions = [
        None if each.unassigned else Partition.of(state.network, each.membership) for each in (first, second)
    ]
    objective = state.objective
    scores, modularities = (
        [None if partition is None else each.score_if_defined(partition) for partition in partitions]
        for each in (objective, state.modularity)
    )
    invocation.report(
        {
            "nmi": found.nmi,
            "ari": found.ari,
            "ami": found.ami,
            "shared_nodes": found.shared_nodes,
            "differing_nodes": len(found.differing),
            "communities": counts,
            "scores": scores,
            "modularities": modularities,
        },
        {
            "NMI": f"{found.nmi:.6f}",
            "AMI": format_q(found.ami, 6),
            "ARI": format_q(found.ari, 6),
            "Shared": f"{found.shared_nodes:,} of {counted(state.graph.node_count, 'node')}",
            "Differing": f"{len(found.differing):,} of {counted(found.shared_nodes, 'node')}",
            "Communities": " and ".join(f"{count:,}" for count in counts),
            objective.title: " and ".join(format_q(each, 6) for each in scores),
        },
    )


def significance(invocation: Invocation, arguments: Namespace) -> None:
    test = _run(invocation, null_test_of(invocation.state, arguments.method, arguments.samples))
    keys = ("score", "modularity", "null_mean", "null_std", "p_value", "samples", "significant", "verdict")
    invocation.report(
        {key: getattr(test, key) for key in keys},
        {
            **invocation.score_rows(test.score, test.modularity),
            "Rewired": f"{format_q(test.null_mean, 6)} ± {test.null_std:.6f}",
            "Samples": f"{test.samples:,}",
            "p": f"{test.p_value:.4g}",
            "Verdict": test.verdict,
        },
        method_named(test.method),
    )


def sweep(invocation: Invocation, arguments: Namespace) -> None:
    check = sweep_of(invocation.state, arguments.method, arguments.low, arguments.high, arguments.steps)
    found = _run(invocation, check)
    points = [
        {
            "resolution": each.resolution,
            "score": each.score,
            "modularity": each.modularity,
            "communities": each.communities,
        }
        for each in found.points
    ]
    ranges = [
        {"low": each.low, "high": each.high, "communities": each.communities} for each in found.stable_ranges
    ]
    rows = {"Resolution": f"{invocation.state.objective.kind.label:>10}  Communities"} | {
        f"{each.resolution:.15g}": f"{format_q(each.score, 6):>10}  {each.communities:>11,}"
        for each in found.points
    }
    stable = [each.describe() for each in found.stable_ranges]
    invocation.report(
        {"points": points, "stable_ranges": ranges},
        {**rows, "Stable": "; ".join(stable) or "nowhere"},
        method_named(found.method),
        with_resolution=False,
    )


def stability(invocation: Invocation, arguments: Namespace) -> None:
    invocation.refuse_early()
    record = invocation.run(stability_of(invocation.state, arguments.method, arguments.runs).job())
    found = record.result
    if arguments.output:
        state = invocation.state.with_check(record).with_another(consensus_partition(record))
        firmness = {"firmness": pa.array(found.firmness)}
        invocation.store(
            invocation.run(with_node_attributes(invocation.opened.showing(state), firmness)), "nodes"
        )
    lowest, highest = float(found.run_scores.min()), float(found.run_scores.max())
    symbol = invocation.state.objective.symbol
    invocation.report(
        {
            "score": found.score,
            "modularity": found.modularity,
            "communities": found.communities,
            "agreement": found.agreement,
            "doubtful_nodes": len(found.doubtful),
            "runs": found.runs,
            "run_scores": found.run_scores.tolist(),
            "run_modularities": found.run_modularities.tolist(),
        },
        {
            "Runs": f"{found.runs:,}, with {symbol} from {format_q(lowest, 6)} to {format_q(highest, 6)}",
            **invocation.score_rows(found.score, found.modularity, " for the consensus"),
            "Communities": f"{found.communities:,}",
            "Agreement": f"{found.agreement:.4f} (mean ARI of a run with the consensus)",
            "Doubtful": f"{len(found.doubtful):,} of {counted(invocation.state.graph.node_count, 'node')}",
        },
        method_named(found.method),
    )


def opinions(invocation: Invocation, arguments: Namespace) -> None:
    invocation.refuse_early()
    invocation.state.objective.require_defined()
    snapshot = invocation.with_partition(arguments.partition)
    record = invocation.run(second_opinion_of(snapshot.state, arguments.method).job())
    invocation.store(replace(snapshot, state=snapshot.state.with_check(record)), "nodes")
    found, values = record.result, []
    agreed = invocation.run(agreements(found, snapshot.partition.membership))
    rows = {"Against": snapshot.state.history.name}
    for opinion, agreement in zip(found.opinions, agreed, strict=True):
        values.append(
            {
                "objective": opinion.objective,
                "resolution": opinion.resolution,
                "score": opinion.score,
                "communities": opinion.communities,
                "ami": agreement.ami,
                "differing_nodes": len(agreement.differing),
            }
        )
        objective = objective_for(snapshot.state.graph, opinion.scoring)
        facts = [
            counted(opinion.communities, "community", "communities"),
            "" if opinion.resolution is None else f"γ = {opinion.resolution:.4g}",
            objective.equation(opinion.score),
            objective.describe_saving(opinion.score),
            f"AMI {format_q(agreement.ami, 3)}",
        ]
        rows[opinion.title] = f"{', '.join(filter(None, facts))}. {opinion.remark}".rstrip()
    rows |= {OBJECTIVES[name].label: reason for name, reason in found.not_applicable.items()}
    invocation.report(
        {"opinions": values, "not_applicable": found.not_applicable},
        rows,
        method_named(found.method),
        with_resolution=False,
    )


def _run[Result](invocation: Invocation, check: Check[Result]) -> Result:
    """And keep the result in the output, if there is one."""
    invocation.refuse_early()
    record = invocation.run(check.job())
    invocation.store(replace(invocation.opened, state=invocation.state.with_check(record)), "nodes")
    return record.result
