"""The figures that a lesson's text may quote, as in "the best Q is {best}". All come from the graph.

A figure may be asked of the second graph or of another objective: {communities of compare under cpm at 0.1}.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from guiapp.detection.overlap_match import match_by_overlap
from guiapp.graph.partition import Partition
from guiapp.graph.scoring import Scoring
from guiapp.quality.modularity import Modularity
from guiapp.quality.objective import Objective
from guiapp.quality.registry import objective_named
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job

HIGHEST_RESOLUTION = 100
_PLACEHOLDER = re.compile(
    r"\{(?P<name>\w+)(?P<compare> of compare)?(?: under (?P<objective>\w+))?(?: at (?P<at>\d+(?:\.\d+)?))?\}"
)


@dataclass(frozen=True, eq=False)
class LessonFacts:
    objective: Objective
    best: Partition
    known: Partition | None

    @property
    def groups(self) -> Partition:
        if self.known is None:
            raise CoterieError(
                'This needs the known groups. Name the node attribute that holds them, as in groups = "club".'
            )
        return self.known

    @property
    def modularity(self) -> Modularity:
        if not isinstance(self.objective, Modularity):
            raise CoterieError("Only modularity has {inside}, {expected} and {parting}.")
        return self.objective

    def score_text(self, partition: Partition) -> str:
        return format_score(self.objective, self.objective.score(partition))


FactFinder = Callable[[Scoring, bool], Job[LessonFacts]]
"""Its flag asks for the second graph."""


def format_score(objective: Objective, score: float) -> str:
    return objective.format_score(score, min(objective.decimals, 4))


def rescored(scoring: Scoring, objective: str | None, resolution: float | None) -> Scoring:
    """With whichever of these are given. Another objective starts from its own resolution."""
    scoring = scoring.with_objective(objective or scoring.objective)
    kind = objective_named(scoring.objective)
    if resolution is None:
        return scoring
    if not kind.has_resolution:
        raise CoterieError(f"The objective '{kind.name}' has no resolution.")
    if resolution > HIGHEST_RESOLUTION:
        raise CoterieError(f"A resolution may be at most {HIGHEST_RESOLUTION}.")
    return Scoring(resolution, objective=kind.name, directed=scoring.directed)


def check_placeholders(text: str, scoring: Scoring) -> None:
    for match in _PLACEHOLDER.finditer(text):
        if match["name"] not in PLACEHOLDERS:
            raise CoterieError(
                f"There is no figure {{{match['name']}}}. Choose from: {', '.join(PLACEHOLDERS)}."
            )
        _scoring_of(match, scoring)


def filled(text: str, scoring: Scoring, find_facts: FactFinder) -> Job[str]:
    figures = {}
    for match in _PLACEHOLDER.finditer(text):
        is_compared = bool(match["compare"]) or match["name"] == "compared"
        facts = yield from find_facts(_scoring_of(match, scoring), is_compared)
        figures[match[0]] = PLACEHOLDERS[match["name"]](facts)
    return _PLACEHOLDER.sub(lambda match: figures[match[0]], text)


def _scoring_of(match: re.Match[str], scoring: Scoring) -> Scoring:
    return rescored(scoring, match["objective"], float(match["at"]) if match["at"] else None)


def _recovered(facts: LessonFacts) -> str:
    groups, best = facts.groups.membership, facts.best.membership
    return f"{(match_by_overlap(groups, best)[best] == groups).mean():.0%}"


def _mixing(facts: LessonFacts) -> str:
    network = facts.groups.network
    ends = facts.groups.membership[network.edges]
    return f"{np.average(ends[:, 0] != ends[:, 1], weights=np.abs(network.edge_weights)):.0%}"


PLACEHOLDERS: dict[str, Callable[[LessonFacts], str]] = {
    "nodes": lambda facts: f"{facts.best.network.node_count:,}",
    "edges": lambda facts: f"{len(facts.best.network.edges):,}",
    "best": lambda facts: facts.score_text(facts.best),
    "communities": lambda facts: str(len(facts.best.communities)),
    "undivided": lambda facts: facts.score_text(facts.objective.undivided),
    "resolution": lambda facts: f"{facts.objective.resolution:.3g}",
    "inside": lambda facts: f"{facts.modularity.found(facts.best).sum():.1%}",
    "expected": lambda facts: f"{facts.modularity.expected(facts.best).sum():.1%}",
    "groups": lambda facts: str(len(facts.groups.communities)),
    "groups_q": lambda facts: facts.score_text(facts.groups),
    "mixing": _mixing,
    "recovered": _recovered,
    "parting": lambda facts: f"{facts.modularity.parting_resolution(facts.groups):.3f}",
    "compared": lambda facts: facts.score_text(facts.best),
}
