"""Opening a file, a project or a graph that is in memory."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from guiapp.formats.options import DEFAULTS, ReadOptions
from guiapp.formats.partitions import Assignment, stored_partition
from guiapp.formats.read import read_graph
from guiapp.graph.graph import Graph
from guiapp.graph.scoring import Scoring, Settings
from guiapp.layout.kinds import LayoutKind
from guiapp.model.history import History
from guiapp.model.operations.amend import joined_with, weighed_by
from guiapp.model.operations.detect import detect
from guiapp.model.operations.label import with_label_column
from guiapp.model.operations.use_partition import with_given
from guiapp.model.overrides import NO_OVERRIDES, Overrides
from guiapp.model.project_file import is_project
from guiapp.model.state import Snapshot, State
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job
lazy from guiapp.model.project.read import read_project

STORED_PARTITION = "Partition stored with the graph"


def open_file(
    path: Path, options: ReadOptions = DEFAULTS, overrides: Overrides = NO_OVERRIDES
) -> Job[Snapshot]:
    """Only a project has partitions yet. Of the reading options, it heeds the weight, nodes and labels."""
    if not is_project(path):
        return open_graph(scored_as_read((yield from read_graph(path, options)), options), overrides)
    snapshot = yield from read_project(path)
    if overrides.two_mode is None:
        overrides = replace(overrides, two_mode=options.two_mode)
    snapshot = replace(snapshot, state=_overridden(snapshot.state, snapshot.state.settings, overrides))
    if options.weight:
        snapshot = yield from weighed_by(snapshot, options.weight)
    if options.nodes is not None:
        snapshot = yield from joined_with(snapshot, options.nodes)
    if options.label_column is not None:
        snapshot = replace(snapshot, state=with_label_column(snapshot.state, options.label_column))
    return snapshot


def scored_as_read(graph: Graph, options: ReadOptions) -> Graph:
    """Reading a graph as one kind of node also scores it so."""
    settings = Overrides(two_mode=options.two_mode).applied_to(graph.settings)
    return graph if settings == graph.settings else replace(graph, settings=settings)


def open_graph(graph: Graph, overrides: Overrides = NO_OVERRIDES) -> Snapshot:
    state = State(graph=graph, layout=LayoutKind.FORCE_ATLAS_2 if graph.positions is None else None)
    return Snapshot(_overridden(state, graph.settings, overrides), 0, graph.positions, notes=graph.notes)


def with_partition(snapshot: Snapshot) -> Job[Snapshot]:
    """The one that it has, else the one stored in its graph, else Louvain's."""
    state = snapshot.state
    if state.histories:
        return snapshot
    if (stored := stored_partition(state.graph)) is not None:
        return with_given(snapshot, stored, STORED_PARTITION)
    if state.objective.why_undefined:
        undivided = History.given("One community", np.zeros(state.graph.node_count, np.int32))
        return snapshot.showing(state.with_another(undivided))
    return snapshot.showing((yield from detect(state)))


def load(path: Path, options: ReadOptions = DEFAULTS, overrides: Overrides = NO_OVERRIDES) -> Job[Snapshot]:
    """Any file, ready for a window."""
    return (yield from with_partition((yield from open_file(path, options, overrides))))


def begin(
    graph: Graph, scoring: Scoring, seed: int = 0, given: Assignment | None = None, title: str = ""
) -> Job[Snapshot]:
    """A graph, ready for a window."""
    snapshot = open_graph(graph)
    settings = Settings(scoring, seed, attribute_kinds=graph.settings.attribute_kinds)
    snapshot = replace(snapshot, state=snapshot.state.with_settings(settings))
    return (
        yield from with_partition(
            snapshot if given is None else with_given(snapshot, given, title or STORED_PARTITION)
        )
    )


def _overridden(state: State, settings: Settings, overrides: Overrides) -> State:
    if overrides.two_mode and state.graph.sides is None and len(state.graph.edges):
        raise CoterieError(
            "The graph has no two modes. Its nodes would need an attribute 'mode' or 'bipartite' with two "
            "values, which every edge joins."
        )
    return state.with_settings(overrides.applied_to(settings))
