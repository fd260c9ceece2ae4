"""What is said at each beat of a timeline. It names no key or button, since films say it too."""

import re
from typing import NamedTuple

import numpy as np

from guiapp.drawing.colour_words import COLOUR_WORDS
from guiapp.drawing.palette import Styles
from guiapp.graph.partition import Partition
from guiapp.model.beats import Beat, Phase
from guiapp.model.history import Edit, Run
from guiapp.model.move_gains import MoveGains
from guiapp.model.phrases import count_nodes, describe_nodes, describe_slices
from guiapp.model.run_summaries import describe_start, describe_turn, summarise_pass, summarise_run
from guiapp.model.state import State
from guiapp.model.timeline import Event, Moment
from guiapp.model.visit import Visit
from guiapp.quality.arithmetic import arithmetic, describe_givens, formula
from guiapp.runtime.text import counted, one_line

# The pace of subtitles for adults, after a moment to find the place.
_CHARACTERS_PER_SECOND, _SECONDS_TO_LOOK = 17, 1.0
_MOST_OPTIONS_NAMED = 3
_LAST_COLLAPSE = "Last collapse"
_COLOURED_NAME = re.compile(rf"(?:{'|'.join(COLOUR_WORDS)}) \(node ")


class Narration(NamedTuple):
    sentence: str
    when: str = ""
    """As in "Level 1, pass 2"."""
    working: str = ""
    """As in "ΔQ = (2 − 0.23) / 78 = +0.0227"."""
    note: str = ""
    """Where the working's numbers come from."""

    @property
    def headline(self) -> str:
        return f"{self.when} · {self.sentence}" if self.when else self.sentence

    @property
    def seconds(self) -> float:
        """Long enough to read."""
        return _SECONDS_TO_LOOK + len(self.sentence + self.working + self.note) / _CHARACTERS_PER_SECOND


def narrate(state: State, beat: Beat, visit: Visit | None) -> Narration:
    """With the beat's `visit`, a move comes with its reason."""
    history, position = state.history, beat.position
    segment, step = history.locate(position + (beat.phase is Phase.QUESTION))
    if segment is None:
        return Narration(describe_start(state))
    if isinstance(segment, Edit):
        return Narration(
            f"{_in_present_colours(segment, state.styles_at(position))}.",
            f"Edit {history.until(position).edit_count}",
        )
    if beat.phase is Phase.RESULT:
        return Narration(summarise_run(segment, state))
    if beat.phase is Phase.LAST_COLLAPSE:
        return _last_collapse(state, segment, position)
    if beat.phase is Phase.SUMMARY:
        sentence, working = summarise_pass(state, segment, position - step, history.pass_ending_at[position])
        return Narration(sentence, working=working)
    moment = segment.timeline.moment(step)
    if moment.event not in (Event.MOVE, Event.STAY):
        return Narration(describe_turn(segment, moment, state.objective))
    return _narrate_visit(state, beat, segment, moment, visit)


def narrate_sweep(state: State, position: int) -> Narration:
    """For a run that plays too fast to be told: one sentence throughout, beside the level and the pass."""
    run, moment = state.history.moment_at(position) or (None, None)
    if run is None or moment is None:
        return narrate(state, Beat(position), None)
    objective, level = state.objective, min(moment.level, len(run.trace.levels) - 1)
    return Narration(
        f"{run.origin.method.label} makes {counted(len(run.trace), 'move')}, shown here without a pause. "
        f"Nodes move to {objective.improve} {objective.symbol}, and then their communities collapse.",
        note=_when(run, moment._replace(level=level)) if level >= 0 else "",
    )


def _last_collapse(state: State, run: Run, position: int) -> Narration:
    """With the working for the merger that comes closest, where there are few to try."""
    objective, level = state.objective, run.timeline.last_level
    assert level is not None
    sentence = f"Each community collapses into one node, {len(level.start):,} in all. "
    if not run.origin.holds_for(state.scoring, state.graph.rows.weight_name):
        return Narration(f"{sentence}Under the run’s settings, none of them moved.", _LAST_COLLAPSE)
    which = "No unpinned one" if run.origin.pins else "None"
    sentence += f"{which} can {objective.improve} {objective.symbol} by joining a neighbour."
    if run.origin.pins or not run.timeline.with_stays:
        return Narration(sentence, _LAST_COLLAPSE)
    partition = Partition.of(state.network, state.history.membership_at(position))
    mergers = [
        (gains, home, other)
        for home in partition.communities.tolist()
        for gains in [MoveGains(partition, objective, partition.members(home), len(partition.sizes))]
        for other in gains.linked
        if other != home
    ]
    if not mergers:
        return Narration(sentence, _LAST_COLLAPSE)
    gains, home, other = max(mergers, key=lambda each: each[0].gains[each[2]])
    styles = state.styles_at(position)
    sentence += f" Nearest are {_quoted(styles, home)} and {_quoted(styles, other)}."
    return Narration(sentence, _LAST_COLLAPSE, *arithmetic(objective, gains.move, home, other))


def _in_present_colours(edit: Edit, styles: Styles) -> str:
    """An edit's text has the colours of its time. Only the community named last may still be there."""
    *earlier, last = _COLOURED_NAME.split(edit.text)
    if not earlier:
        return last
    target = int(edit.targets[0])
    is_there = edit.made_by is None and edit.hierarchy is None and (edit.targets == target).all()
    word = styles.name(target).partition(" (node ")[0]
    start = f"{word} (node " if is_there and word in COLOUR_WORDS else "a community (node "
    return "a community (node ".join(earlier) + start + last


def _when(run: Run, moment: Moment) -> str:
    return run.timeline.title(moment.level) + (f", pass {moment.pass_number}" if moment.pass_number else "")


def _narrate_visit(state: State, beat: Beat, run: Run, moment: Moment, visit: Visit | None) -> Narration:
    graph, level, styles = state.graph, run.trace.levels[moment.level], state.styles_at(beat.position)
    nodes, when = np.flatnonzero(level.aggregate_of_node == moment.aggregate), _when(run, moment)
    leader = nodes[[graph.degrees[nodes].argmax()]]
    who = describe_nodes(graph, leader, capital=True)
    if len(nodes) > 1:
        size = counted(count_nodes(graph, nodes), "node")
        who = f"Merged node {one_line(graph.label(int(leader[0])), 40)} ({size})"
    who += describe_slices(graph, nodes)
    if beat.phase is Phase.QUESTION:
        return Narration(f"{who} is next.", when) if visit is None else _question(who, when, styles, visit)
    if level.splits:
        name = _quoted(styles, run.trace.step(moment.moves).source)
        return Narration(f"{who} leaves {name}, to which no edge connects it.", "Last step")
    if level.merges:
        name = _quoted(styles, run.trace.step(moment.moves).target)
        if run.origin.in_force is not None and run.origin.in_force.coupling == 0:
            return Narration(
                f"The slices were solved apart. {who} is matched to {name} by overlap.", "Last step"
            )
        return Narration(
            f"No division scores better than leaving the graph whole. {who} joins {name}.", "Last step"
        )
    if visit is None:
        if moment.event is Event.STAY:
            return Narration(f"{who} stays.", when)
        return Narration(f"{who} joins {_quoted(styles, run.trace.step(moment.moves).target)}.", when)
    remark = _why_guided(visit) if level.guided else None
    if not run.origin.holds_for(state.scoring, graph.rows.weight_name):
        remark = " The run used other settings."
    home = _quoted(styles, visit.source)
    if visit.source != visit.target and run.timeline.with_stays:
        # A community gets another name when the member that it went by leaves.
        former = _quoted(state.styles_at(beat.position - 1), visit.source)
        home = home if former == home else f"{former} (now {home})"
    return _answer(who, when, styles, visit, home, remark)


def _quoted(styles: Styles, community: int) -> str:
    """A name may have a comma of its own."""
    return f"“{one_line(styles.name(community), 48)}”"


def _question(who: str, when: str, styles: Styles, visit: Visit) -> Narration:
    move, objective = visit.move_gains.move, visit.move_gains.objective
    others, is_alone = visit.options[1:], move.others_in(visit.source) == 0
    if len(others) > _MOST_OPTIONS_NAMED:
        choice = f"join one of {len(others):,} neighbouring communities"
    elif others:
        choice = "join " + " or ".join(_quoted(styles, each) for each in others)
    else:
        choice = "join a community that it has no edge to" if is_alone else "leave to stand alone"
    stay = "stay alone" if is_alone else f"stay in {_quoted(styles, visit.source)}"
    return Narration(
        f"{who}: {stay}, or {choice}?",
        when,
        formula(objective, is_alone=is_alone),
        describe_givens(objective, move),
    )


def _answer(who: str, when: str, styles: Styles, visit: Visit, home: str, remark: str | None) -> Narration:
    """A `remark` says why the gains shown did not decide."""
    gains, source, target = visit.move_gains, visit.source, visit.target
    move, objective = gains.move, gains.objective
    assert target is not None
    rival = next((each for each in gains.linked if each not in (source, target)), None)
    is_tied = (
        rival is not None and abs(gains.changes[rival] - gains.changes[target]) <= 100 * objective.rounding
    )
    was_alone, worked = move.others_in(source) == 0, target
    if source != target:
        leaves = f"leaves {home}"
        if move.others_in(target) == 0:
            sentence = f"{leaves} to stand alone."
        else:
            sentence = f"{'joins' if was_alone else f'{leaves} for'} {_quoted(styles, target)}."
        if rival is not None and is_tied and remark is None:
            sentence += f" {_quoted(styles, rival)} gains as much, so either would do."
    elif rival is not None:
        worked, stays = rival, "stays alone" if was_alone else "stays"
        sentence = f"{stays}. Its best move would be to {_quoted(styles, rival)}"
        if remark is None:
            sentence += ", but a tie is no reason to move" if is_tied else ", and that is a loss"
        sentence += "."
    elif was_alone:
        return Narration(f"{who} stays alone: it has no neighbour to join.", when)
    else:
        worked, sentence = (
            gains.new_community,
            "stays. It has no neighbour elsewhere, so its only move would be to stand alone.",
        )
    return Narration(f"{who} {sentence}{remark or ''}", when, *arithmetic(objective, move, source, worked))


def _why_guided(visit: Visit) -> str:
    objective, move, target = visit.move_gains.objective, visit.move_gains.move, visit.target
    if target is not None and target != visit.source and move.others_in(target) and move.links[target] == 0:
        return " Lone nodes and lone pairs are cheaper to describe together."
    guide = (objective.guide or objective).title
    return f" {guide} guides the start, as lone nodes seldom {objective.improve} {objective.symbol}."
