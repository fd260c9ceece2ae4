"""Sentences on how a run starts and turns, and on why a pass, a level and the run end."""

import numpy as np

from guiapp.graph.scoring import Scoring
from guiapp.model.curve import score_at
from guiapp.model.history import Run
from guiapp.model.methods_paragraph import describe_search
from guiapp.model.state import State
from guiapp.model.timeline import Event, Moment, Pass
from guiapp.quality.arithmetic import difference
from guiapp.quality.objective import Objective
from guiapp.quality.registry import OBJECTIVES
from guiapp.runtime.text import counted


def describe_start(state: State) -> str:
    history = state.history
    if (origin := history.basis) is None:
        return f"{history.source or 'The nodes start apart'}."
    # "Best" and "Exact" are names for buttons, and do not read as the subject of a sentence.
    search = origin.method.label if origin.method.records_moves else "A search"
    if origin.is_adjusted:
        return (
            f"{search}’s result was adjusted to a constraint ({origin.constraint.title}), "
            "so there are no moves to replay."
        )
    if origin.holds_for(state.scoring, state.graph.rows.weight_name):
        return f"{search} found this partition. {describe_search(origin)}"
    objective = state.objective
    return (
        f"{search} found this partition under other settings. "
        f"Under these, a {objective.kind.better} {objective.symbol} may exist."
    )


def summarise_pass(state: State, run: Run, start: int, ended: Pass) -> tuple[str, str]:
    """The sentence and the working, for a run that begins at the position `start`."""
    timeline, level, objective = run.timeline, run.trace.levels[ended.level], state.objective
    title, first = timeline.title(ended.level), ended.start
    if ended.is_last:
        first = next(each.start for each in timeline.passes if each.level == ended.level)
    before, after = (score_at(state.history, start + each, objective) for each in (first, ended.end))
    sizes = np.bincount(run.membership_at(ended.end))
    left = counted(int(np.count_nonzero(sizes)), "community", "communities")
    if level.splits:
        sentence = f"Communities that were not connected have parted, which leaves {left}."
    elif level.merges:
        sentence = "All the communities have joined, since one scores better."
    elif level.guided and level.order is None:
        sentence = f"{title} has prepared a start of {left}, in {counted(len(level), 'move')}."
    elif not ended.is_last:
        due = (
            "every node had its turn"
            if level.order is not None or ended.number == 1
            else "every node next to a move had its turn"
        )
        sentence = (
            f"{title}, pass {ended.number} ends, as {due}: {ended.moves:,} moved, leaving {left}. "
            "A move changes what others can gain, so another pass follows."
        )
    else:
        last = (
            f"pass {ended.number} moved {ended.moves:,} and the next"
            if ended.moves
            else f"pass {ended.number}"
        )
        made = f"Its {counted(len(level), 'move')} left" if len(level) else "There are still"
        sentence = f"{title} ends, because {last} moved no node. {made} {left}."
    return sentence, difference(objective, before, after)


def summarise_run(run: Run, state: State) -> str:
    trace, origin = run.trace, run.origin
    levels = counted(sum(not level.splits for level in trace.levels), "level")
    settings = _other_settings(origin.scoring, state.scoring)
    moves = counted(len(trace), "more move" if origin.resumed else "move")
    return f"{origin.method.label} made {moves} in {levels}{settings}. {_why_it_ended(run)}"


def _why_it_ended(run: Run) -> str:
    levels, objective = run.trace.levels, run.origin.objective
    searched = [each for each in levels if not (each.splits or each.merges or each.guided)]
    mended = (
        " A last step then parted or joined communities."
        if any(each.splits or each.merges for each in levels)
        else ""
    )
    if not run.origin.method.refines:
        which = "unpinned community" if run.origin.pins else "community"
        better = f"{'lower' if objective.lower_is_better else 'raise'} {objective.symbol}"
        return f"It ended when no {which} could {better} by joining a neighbour.{mended}"
    is_small = any(
        each.order is not None and len(each.start) == len(each.aggregate_of_node) for each in levels
    )
    if is_small or len({each.round for each in searched}) < 2:
        return f"It ended when a whole round moved no node.{mended}"
    return f"On a graph this large it ends after two rounds.{mended}"


def _other_settings(then: Scoring, now: Scoring) -> str:
    if then.objective != now.objective:
        kind = OBJECTIVES.get(then.objective)
        return f" under another objective ({then.objective if kind is None else kind.label})"
    if then.resolution == now.resolution:
        return ""
    return " at the usual resolution" if then.resolution is None else f" at resolution {then.resolution:g}"


def describe_turn(run: Run, moment: Moment, objective: Objective) -> str:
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
            "The round ends, as collapsing again would bring no move. "
            f"Round {levels[moment.level].round} starts on the original nodes, from these communities."
        )
    return "Collapsing again would bring no move. These are the communities, on the original nodes."
