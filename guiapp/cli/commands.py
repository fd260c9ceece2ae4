"""The subcommands that read, find, score, draw and write."""

from argparse import Namespace
from dataclasses import asdict

from guiapp.cli.invocation import Invocation
from guiapp.cli.options import read_overrides
from guiapp.graph.partition import Partition
from guiapp.model.facts import Facts
from guiapp.model.operations.projection import projected
from guiapp.model.operations.save import as_graph
from guiapp.model.state import Snapshot
from guiapp.runtime.text import counted, format_q
lazy from guiapp.drawing.application import application
lazy from guiapp.model.operations.reload import reloaded
lazy from guiapp.model.operations.rename import renamed_by_table
lazy from guiapp.pictures.render_request import SETTINGS, RenderRequest


def info(invocation: Invocation, arguments: Namespace) -> None:
    facts = Facts.of(as_graph(invocation.opened), invocation.state.scoring)
    values, rows = asdict(facts), facts.rows()
    if (slices := invocation.state.graph.slices) is not None:
        values["slices"], rows["Slices"] = len(slices), f"{len(slices):,}, {slices.slicing.describe()}"
    if names := [history.name for history in invocation.state.histories]:
        values["partitions"], rows["Partitions"] = names, "; ".join(names)
    invocation.terminal.report(values, rows)


def detect(invocation: Invocation, arguments: Namespace) -> None:
    snapshot = invocation.detect(arguments.method, arguments.constraint)
    origin = snapshot.state.history.origin
    assert origin is not None
    invocation.store(snapshot, "membership")
    values, rows = quality(invocation, snapshot)
    values |= {"proved_optimal": origin.proved, "upper_bound": origin.bound, "stopped_early": origin.stopped}
    symbol = origin.objective.symbol
    if origin.constraint:
        values |= {"constraint": origin.constraint.given, "notes": list(origin.notes)}
        rows["Constraint"] = origin.constraint.title
    elif origin.objective.lower_is_better and len(snapshot.partition.communities) == 1:
        invocation.terminal.note(origin.objective.on_one_community)
    if origin.proved:
        rows["Proof"] = f"no partition {'that obeys the pins ' if origin.pins else ''}has a higher {symbol}"
    elif origin.bound is not None:
        rows["Proof"] = f"unfinished; the highest {symbol} is at most {format_q(origin.bound, 6)}"
    invocation.report(values, rows, origin.method)
    if origin.stopped:
        raise KeyboardInterrupt


def score(invocation: Invocation, arguments: Namespace) -> None:
    invocation.state.objective.require_defined()
    invocation.report(*quality(invocation, invocation.with_partition(arguments.partition)))


def render(invocation: Invocation, arguments: Namespace) -> None:
    rendering = RenderRequest.of(arguments.output, {name: getattr(arguments, name) for name in SETTINGS})
    method = rendering.method_for(
        arguments.method, has_partition=bool(arguments.partition or invocation.opened.project)
    )
    snapshot = invocation.with_partition(arguments.partition) if method is None else invocation.detect(method)
    application(offscreen=True)
    notes = invocation.run(rendering.export(invocation.placed(snapshot)))
    invocation.terminal.note(*notes, *filter(None, [invocation.state.objective.why_undefined]))
    values, rows = quality(invocation, snapshot)
    output = str(arguments.output)
    invocation.report({**values, "output": output}, {"Written": output, **rows}, method)


def convert(invocation: Invocation, arguments: Namespace) -> None:
    if arguments.reload is not None:
        invocation.opened = invocation.run(reloaded(invocation.opened, arguments.reload)).snapshot
        invocation.terminal.note(*invocation.opened.notes)
    if arguments.rename is not None:
        invocation.opened = invocation.noting(renamed_by_table(invocation.opened, arguments.rename))
    if arguments.project is not None:
        invocation.opened = invocation.run(
            projected(invocation.opened, arguments.project, read_overrides(arguments))
        )
        invocation.terminal.note(*invocation.opened.notes)
    snapshot = (
        invocation.opened if arguments.partition is None else invocation.with_partition(arguments.partition)
    )
    graph = invocation.state.graph
    is_membership = arguments.partition or graph.slices is not None
    notes = invocation.store(snapshot, "membership" if is_membership else "edges")
    counts = {"nodes": graph.without_slices.node_count, "edges": graph.without_slices.edge_count}
    rows = {title.capitalize(): f"{count:,}" for title, count in counts.items()}
    output = str(arguments.output)
    invocation.terminal.report({**counts, "output": output, "notes": notes}, {**rows, "Written": output})


def quality(invocation: Invocation, snapshot: Snapshot) -> tuple[dict[str, object], dict[str, str]]:
    state, count = snapshot.state, len(snapshot.partition.communities)
    score, modularity = (
        each.score_if_defined(snapshot.partition) for each in (state.objective, state.modularity)
    )
    values: dict[str, object] = {"score": score, "modularity": modularity, "communities": count}
    remark = ""
    if score is not None and state.objective.kind.lower_is_better:
        values["saving"] = state.objective.saving(score)
        remark = f" ({state.objective.describe_saving(score)})"
    rows = {**invocation.score_rows(score, modularity, remark), "Communities": f"{count:,}"}
    if (slices := state.graph.slices) is not None:
        values["slices"], rows["Slices"] = len(slices), f"{len(slices):,}, {slices.slicing.describe()}"
    if (shown := state.history.shown_level(snapshot.cursor)).count > 1:
        rows["Communities"] += f", at {shown.in_words}"
        levels = []
        for number, membership in enumerate(state.history.levels_at(snapshot.cursor), 1):
            partition = Partition.of(state.network, membership)
            own, count = state.objective.score_if_defined(partition), len(partition.communities)
            levels.append({"communities": count, "largest": int(partition.sizes.max()), "score": own})
            rows[f"Level {number}"] = (
                f"{counted(count, 'community', 'communities')}, the largest of {partition.sizes.max():,}; "
                f"{state.objective.symbol} = {format_q(own, 6)}"
            )
        values |= {"level": shown.index + 1, "levels": levels}
    return values, rows
