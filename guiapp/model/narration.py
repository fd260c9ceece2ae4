"""What happened at a position of the timeline, in one or two sentences."""

import numpy as np

from guiapp.graph.graph import Graph
from guiapp.graph.scoring import Scoring
from guiapp.model.history import Edit, Run
from guiapp.model.methods_paragraph import describe_search
from guiapp.model.phrases import describe_nodes
from guiapp.model.provenance import Origin
from guiapp.model.state import State
from guiapp.model.timeline import Event, Moment
from guiapp.model.visit import Visit
from guiapp.quality.objective import Objective
from guiapp.quality.registry import OBJECTIVES
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.text import counted


def describe_position(state: State, position: int, visit: Visit | None, *, hints: bool = True) -> str:
    """With a `visit`, a move comes with its reason. `hints` say what the user can do next."""
    history = state.history
    segment, step = history.locate(position)
    if segment is None:
        return _describe_start(state, hints)
    if isinstance(segment, Edit):
        return f"Edit {history.until(position).edit_count}: {segment.text}."
    if position == history.end and step == len(segment.timeline):
        return _summarise(segment, state) + (" Press Space to replay them." if hints else "")
    moment = segment.timeline.moment(step)
    if moment.event not in (Event.MOVE, Event.STAY):
        return _describe_turn(segment, moment, state.objective)
    level = segment.trace.levels[moment.level]
    who = _describe_aggregate(state.graph, np.flatnonzero(level.aggregate_of_node == moment.aggregate))
    if level.splits:
        name = state.history.styles.name(segment.trace.step(moment.moves).source)
        return f"Last step: {name} is not connected, so a piece ({who}) leaves it."
    if level.merges:
        name = state.history.styles.name(segment.trace.step(moment.moves).target)
        return f"Last step: no division scores better than leaving the graph whole, so {who} joins {name}."
    when = f"{segment.timeline.title(moment.level)}, pass {moment.pass_number}"
    if level.guided and visit is not None and _is_current(segment.origin, state):
        return f"{when}: {who} {_guided_reason(state, visit)}."
    if visit is not None:
        caveat = "" if _is_current(segment.origin, state) else " The run used other settings."
        return f"{when}: {who} {_reason(state, visit)}.{caveat}"
    if moment.event is Event.STAY:
        return f"{when}: {who} stays."
    return f"{when}: {who} joins {state.history.styles.name(segment.trace.step(moment.moves).target)}."


def _describe_start(state: State, hints: bool) -> str:
    history = state.history
    if (origin := history.basis) is None:
        hint = " Drag nodes to edit the communities, or let Louvain find its own."
        return f"{history.source or 'The nodes start apart'}.{hint if hints else ''}"
    if origin.is_adjusted:
        return (
            f"{origin.method.label}’s result was adjusted to a constraint ({origin.constraint.title}), "
            "so there are no moves to replay."
        )
    if _is_current(origin, state):
        return f"{origin.method.label} found this partition. {describe_search(origin)}"
    objective = state.objective
    return (
        f"{origin.method.label} found this partition under other settings. "
        f"Under these, a {objective.kind.better} {objective.symbol} may exist."
    )


def _is_current(origin: Origin, state: State) -> bool:
    return origin.holds_for(state.scoring, state.graph.rows.weight_name)


def _summarise(run: Run, state: State) -> str:
    trace, origin = run.trace, run.origin
    levels = counted(sum(not level.splits for level in trace.levels), "level")
    settings = _other_settings(origin.scoring, state.scoring)
    moves = counted(len(trace), "more move" if origin.resumed else "move")
    return f"{origin.method.label} made {moves} in {levels}{settings}."


def _other_settings(then: Scoring, now: Scoring) -> str:
    if then.objective != now.objective:
        kind = OBJECTIVES.get(then.objective)
        return f" under another objective ({then.objective if kind is None else kind.label})"
    if then.resolution == now.resolution:
        return ""
    return " at the usual resolution" if then.resolution is None else f" at resolution {then.resolution:g}"


def _describe_turn(run: Run, moment: Moment, objective: Objective) -> str:
    levels, is_leiden = run.trace.levels, run.origin.method.refines
    if moment.event is Event.START:
        if run.origin.resumed:
            return f"{run.origin.method.label} starts from these communities."
        return "Every node starts alone" + (", but pinned ones start together." if run.origin.pins else ".")
    if moment.event is Event.REFINE:
        following = levels[moment.level + 1]
        communities = counted(len(np.unique(following.start)), "community", "communities")
        return (
            f"Refinement: Leiden rebuilds the {communities} as {len(following.start):,} connected pieces, "
            f"so that a piece can still leave at the next level. {objective.symbol} does not change."
        )
    if moment.event is Event.COLLAPSE:
        what, count = "piece" if is_leiden else "community", len(levels[moment.level].start)
        return (
            f"{run.timeline.title(moment.level)}: each {what} collapses into one node, {count:,} in all. "
            f"Its inner edges become a self-loop, so {objective.symbol} does not change."
        )
    if moment.level < len(levels) and not levels[moment.level].splits:
        return (
            f"Round {levels[moment.level].round} starts again on the original nodes, from these communities."
        )
    return (
        f"No further move {objective.improve}s {objective.symbol}. "
        "These are the communities, on the original nodes."
    )


def _describe_aggregate(graph: Graph, nodes: Int64s) -> str:
    leader = describe_nodes(graph, nodes[[graph.degrees[nodes].argmax()]])
    return leader if len(nodes) == 1 else f"{leader}’s group of {len(nodes):,}"


def _guided_reason(state: State, visit: Visit) -> str:
    objective, name = visit.move_gains.objective, state.history.styles.name(visit.target)
    guide = (objective.guide or objective).title
    why = f"{guide} guides the start, as lone nodes seldom {objective.improve} {objective.symbol}"
    if visit.source == visit.target:
        return f"stays. {why}"
    if visit.move_gains.move.others_in(visit.target) == 0:
        return f"leaves to stand alone. {why}"
    if visit.move_gains.move.links[visit.target] == 0:
        why = "Lone nodes and lone pairs are cheaper to describe together"
    return f"joins {name}: {objective.describe_change(visit.move_gains.changes[visit.target])}. {why}"


def _reason(state: State, visit: Visit) -> str:
    move_gains, move, objective = visit.move_gains, visit.move_gains.move, visit.move_gains.objective

    def side(community: int) -> str:
        return f"{state.history.styles.name(community)} ({objective.describe_tie(move, community)})"

    was_alone = move.others_in(visit.source) == 0
    if visit.source != visit.target:
        result = objective.describe_change(move_gains.changes[visit.target])
        if move.others_in(visit.target) == 0:
            return f"leaves {side(visit.source)} to stand alone: {result}"
        if was_alone:
            return f"was alone, with nothing to lose, and joins {side(visit.target)}: {result}"
        return f"leaves {side(visit.source)} for {side(visit.target)}: {result}"
    stays = "stays alone" if was_alone else f"stays in {side(visit.source)}"
    rival = next((each for each in move_gains.linked if each != visit.source), None)
    if rival is None:
        return f"{stays}: it has no neighbour elsewhere"
    return (
        f"{stays}. The next best, {side(rival)}, gives {objective.describe_change(move_gains.changes[rival])}"
    )
