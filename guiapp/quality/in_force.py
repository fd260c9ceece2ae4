"""From a graph and its settings to the objective in force. The names are in `registry`."""

import pkgutil
from functools import cache

from guiapp.graph.graph import Graph
from guiapp.graph.scoring import Scoring
from guiapp.quality.objective import Objective
from guiapp.quality.registry import MODULARITY, objective_named
lazy from guiapp.quality.multislice import Multislice


def objective_for(graph: Graph, scoring: Scoring) -> Objective:
    if graph.slices is not None:
        return Multislice.of(graph, scoring)
    return _implementation(scoring.objective).of(graph, scoring)


def modularity_for(graph: Graph, scoring: Scoring) -> Objective:
    """For whatever is called `modularity`. Under another objective, its resolution is 1."""
    return objective_for(graph, scoring.with_objective(MODULARITY.name))


@cache
def _implementation(name: str) -> type[Objective]:
    found: type[Objective] = pkgutil.resolve_name(objective_named(name).implementation)
    return found
