"""A lesson's stage made ready to play: its graph, a scrambled start, and a target that can be reached."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from guiapp.detection.find import find
from guiapp.detection.overlap_match import match_by_overlap
from guiapp.detection.problem import Problem
from guiapp.detection.registry import BEST, LOUVAIN
from guiapp.drawing.appearance import Appearance
from guiapp.formats.partitions import Assignment, partition_from_attribute
from guiapp.graph.graph import SIDE_ATTRIBUTES, Graph
from guiapp.graph.partition import Move, Partition
from guiapp.graph.scoring import Scoring, Settings
from guiapp.lessons.graph_sources import GraphSource
from guiapp.lessons.kernighan_lin import best_colouring
from guiapp.lessons.lesson_file import MOST_NODES, Stage, Trial
from guiapp.lessons.placeholders import LessonFacts, filled
from guiapp.lessons.toml_values import within
from guiapp.model.generation import GROUP_ATTRIBUTE
from guiapp.model.operations.detect import detect
from guiapp.model.operations.lay_out import laid_out
from guiapp.model.operations.open import begin, open_graph
from guiapp.model.state import Snapshot
from guiapp.quality.in_force import objective_for
from guiapp.quality.objective import Objective
from guiapp.quality.pairwise import PairwiseObjective
from guiapp.runtime.arrays import Int32s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job

OWN_COLOURING = "Your colouring"
_TOLERANCE = 1e-9
_MOST_PREDICTED = 30
_SCRAMBLES_TO_TRY = 50
_MOST_LABELLED = 45
"""Above this, nodes are of one size and bare, which keeps them easy to hit under the lesson's text."""


class Outcome(NamedTuple):
    """What a trial's button shows and says."""

    trial: Trial
    membership: Int32s | None
    node_to_split: int | None
    note: str


@dataclass(frozen=True, eq=False)
class Puzzle:
    stage: Stage
    """With the figures filled into its texts."""
    objective: Objective
    start: Snapshot
    solution: Int32s
    target: float
    outcomes: tuple[Outcome, ...]

    @property
    def tolerance(self) -> float:
        return _tolerance(self.objective)

    def on(self, saved: Graph) -> Puzzle:
        """The same puzzle, set on the copy of its graph that a project holds."""
        own = self.start.state.graph
        parts = ((list(map(str, each.names)), each.edges, each.weights) for each in (own, saved))
        if not all(map(np.array_equal, *parts, strict=True)):
            raise CoterieError("The graph is no longer its lesson’s, so it opens as an ordinary project.")
        state = replace(self.start.state, graph=saved)
        return replace(self, objective=state.objective, start=replace(self.start, state=state))

    def is_solved_by(self, partition: Partition) -> bool:
        return _meets(self.stage, self.objective, self.target, partition)

    def next_move(self, partition: Partition) -> tuple[int, int] | None:
        """Of the moves that lead to the solution, the node and community of the one that gains most."""
        wanted = match_by_overlap(partition.membership, self.solution)[self.solution]

        def gain(node: int) -> float:
            move = Move(partition, np.array([node]), wanted[node] + 1)
            return self.objective.gain(float(self.objective.changes(move)[wanted[node]]))

        node = max(np.flatnonzero(wanted != partition.membership).tolist(), key=gain, default=None)
        return None if node is None else (node, int(wanted[node]))


@dataclass(frozen=True, eq=False)
class _Searches:
    """The searches behind a stage's target and figures, each made once."""

    stage: Stage
    graph: Graph
    found: dict[tuple[Scoring, bool], LessonFacts] = field(default_factory=dict)

    def facts(self, scoring: Scoring, is_compared: bool = False) -> Job[LessonFacts]:
        """The limit on colours holds only for the stage's own graph and scoring."""
        if (scoring, is_compared) not in self.found:
            stage, graph = self.stage, self.graph
            if is_compared:
                if stage.compare is None:
                    raise CoterieError("That figure needs a second graph. Give one as 'compare'.")
                graph = yield from _playable(stage.compare)
            objective = objective_for(graph, scoring)
            objective.require_defined()
            colours = stage.colours if scoring == stage.scoring and not is_compared else None
            best = yield from _best(objective, stage, colours)
            known = _known_groups(graph, objective, "" if is_compared else stage.groups)
            self.found[scoring, is_compared] = LessonFacts(objective, best, known)
        return self.found[scoring, is_compared]

    def filled(self, text: str, scoring: Scoring) -> Job[str]:
        return (yield from filled(text, scoring, self.facts)) if self.stage.has_figures else text


def set_puzzle(stage: Stage, title: str) -> Job[Puzzle]:
    with within(stage.place):
        scoring, graph = stage.scoring, replace((yield from _playable(stage.graph)), title=title)
        searches = _Searches(stage, graph)
        facts = yield from searches.facts(scoring)
        target = facts.objective.score(facts.groups if stage.goal == "beat-groups" else facts.best)
        graph, solution = _without_answers(graph, stage, facts.objective, target), facts.best.membership
        if stage.plays_louvain:
            start = yield from _before_louvain(graph, stage)
            solution = start.state.history.result
            target = facts.objective.score_membership(solution)
        elif _meets(stage, facts.objective, target, facts.best):
            given = Assignment(_scrambled(stage, facts, target))
            start = yield from begin(graph, scoring, stage.seed, given, OWN_COLOURING)
        else:
            raise CoterieError(
                "No colouring was found that beats the groups. Offer more colours, or change the goal."
            )
        start = yield from laid_out(start)
        look = Appearance(shape_by="community")
        if graph.node_count > _MOST_LABELLED:
            look = replace(look, labels=False, size_by="uniform")
        start = replace(start, state=replace(start.state, appearance=look))
        outcomes = []
        for trial in stage.trials:
            outcomes.append((yield from _outcome(trial, searches)))
        stage = replace(
            stage,
            text=(yield from searches.filled(stage.text, scoring)),
            hint=(yield from searches.filled(stage.hint, scoring)),
            closing=(yield from searches.filled(stage.closing, scoring)),
            question=(yield from searches.filled(stage.question, scoring)),
        )
        return Puzzle(stage, start.state.objective, start, solution, target, tuple(outcomes))


def _before_louvain(graph: Graph, stage: Stage) -> Job[Snapshot]:
    """The engine's own run, with the cursor at its start."""
    if graph.node_count > _MOST_PREDICTED or stage.colours is not None:
        raise CoterieError(f"To play Louvain, leave 'colours' out and use up to {_MOST_PREDICTED} nodes.")
    snapshot = open_graph(graph)
    state = yield from detect(snapshot.state.with_settings(Settings(stage.scoring, stage.seed)), LOUVAIN)
    if state.history.end == 0:
        raise CoterieError("Louvain has no visit to make on this graph.")
    return replace(snapshot, state=state, cursor=0)


def _without_answers(graph: Graph, stage: Stage, objective: Objective, target: float) -> Graph:
    """Tables and profiles would show an attribute that reaches the target. A withheld stage keeps none."""

    def is_kept(name: str) -> bool:
        if graph.sides is not None and name.lower() in SIDE_ATTRIBUTES:
            return True
        if stage.withholds and name != graph.label_attribute:
            return False
        try:
            groups = _known_groups(graph, objective, name)
        except CoterieError:
            return True
        return groups is None or not _meets(stage, objective, target, groups)

    kept = {name: column for name, column in graph.node_attributes.items() if is_kept(name)}
    kinds = tuple(each for each in graph.settings.attribute_kinds if each[0] in kept)
    return replace(
        graph,
        node_attributes=kept,
        rows=replace(graph.rows, attributes={}) if stage.withholds else graph.rows,
        label_column=graph.label_column if graph.label_column in ("", *kept) else None,
        settings=replace(graph.settings, attribute_kinds=kinds),
    )


def _tolerance(objective: Objective) -> float:
    return max(_TOLERANCE, objective.rounding)


def _meets(stage: Stage, objective: Objective, target: float, partition: Partition) -> bool:
    margin = _tolerance(objective) * (1 if stage.goal == "beat-groups" else -1)
    is_allowed = stage.colours is None or len(partition.communities) <= stage.colours
    return is_allowed and objective.gain(objective.score(partition) - target) > margin


def _playable(source: GraphSource) -> Job[Graph]:
    graph = yield from source()
    if graph.node_count > MOST_NODES:
        raise CoterieError(f"The graph has {graph.node_count:,} nodes. A lesson may have up to {MOST_NODES}.")
    return graph


def _best(objective: Objective, stage: Stage, colours: int | None) -> Job[Partition]:
    network = objective.network
    found = yield from find(Problem(objective, stage.seed), BEST, effort=stage.effort)
    best = Partition.of(network, np.unique(found.membership, return_inverse=True)[1])
    if colours is None or len(best.communities) <= colours:
        return best
    if not isinstance(objective, PairwiseObjective):
        raise CoterieError(
            f"The best partition under the {objective.title_in_sentence} needs {len(best.communities)} "
            "colours. Offer that many, or leave 'colours' out."
        )
    return Partition.of(network, (yield from best_colouring(best, objective, colours, stage.seed)))


def _known_groups(graph: Graph, objective: Objective, attribute: str) -> Partition | None:
    if not attribute and GROUP_ATTRIBUTE not in graph.node_attributes:
        return None
    groups = partition_from_attribute(graph, attribute or GROUP_ATTRIBUTE).membership
    return Partition.of(objective.network, np.unique(groups, return_inverse=True)[1])


def _scrambled(stage: Stage, facts: LessonFacts, target: float) -> Int32s:
    """Some nodes take a wrong colour. Those without edges are left alone, since the score might not tell."""
    network = facts.best.network
    base = (facts.groups if stage.start == "groups" else facts.best).membership
    if stage.start == "together":
        base = np.zeros_like(base)
    colours = stage.colours or max(int(base.max()) + 1, 2)
    if base.max() >= colours:
        raise CoterieError(f"The start has {base.max() + 1} groups, so it needs at least that many colours.")
    random = np.random.default_rng(stage.seed)
    for _ in range(_SCRAMBLES_TO_TRY):
        nodes = random.permutation(np.flatnonzero(network.outs))[: stage.scramble]
        # Dealt in turn, so that every colour on offer appears.
        dealt = np.resize(random.permutation(colours), len(nodes))
        start = base.copy()
        start[nodes] = np.where(dealt == base[nodes], (dealt + 1) % colours, dealt)
        if not _meets(stage, facts.objective, target, Partition.of(network, start)):
            return start
    raise CoterieError("The start already reaches the target. Change 'start' or 'scramble'.")


def _outcome(trial: Trial, searches: _Searches) -> Job[Outcome]:
    facts = yield from searches.facts(trial.scoring)
    shown = None if trial.show is None else facts.best if trial.show == "best" else facts.groups
    try:
        node = searches.graph.index_of(trial.split) if trial.split else None
    except KeyError:
        raise CoterieError(
            f"'split' names the node '{trial.split}', which the graph does not have."
        ) from None
    note = yield from searches.filled(trial.note, trial.scoring)
    return Outcome(trial, None if shown is None else shown.membership, node, note)
