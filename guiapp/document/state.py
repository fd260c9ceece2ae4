"""A document's contents as plain values. The window, the command line and the API all work on these."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from guiapp.communities.louvain import louvain
from guiapp.document.history import History, Run
from guiapp.drawing.palette import Styles
from guiapp.formats.partitions import Assignment, stored_partition
from guiapp.graph.graph import Graph
from guiapp.graph.network import Network, Scoring
from guiapp.graph.partition import Partition
from guiapp.layout.engine import lay_out
from guiapp.layout.kinds import LayoutKind
from guiapp.runtime.arrays import Float64s
from guiapp.runtime.work import Job


@dataclass(frozen=True, eq=False)
class State:
    """What undo restores."""

    graph: Graph
    scoring: Scoring
    history: History
    styles: Styles
    seed: int
    layout: LayoutKind | None
    """What made the positions. None if they came with the graph."""

    @property
    def network(self) -> Network:
        return Network.of(self.graph, self.scoring)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """What a project saves and a figure shows."""

    state: State
    cursor: int
    positions: Float64s | None
    """None until `state.layout` has run."""
    notes: tuple[str, ...] = ()
    """What the user should know about how this was read."""

    @cached_property
    def partition(self) -> Partition:
        return Partition.of(self.state.network, self.state.history.membership_at(self.cursor))


def detect(graph: Graph, scoring: Scoring, seed: int) -> Job[Snapshot]:
    trace = yield from louvain(Network.of(graph, scoring), scoring.resolution, seed)
    return _snapshot(graph, scoring, seed, History.of_run(Run(trace, scoring, seed)), Styles(), ())


def begin(
    graph: Graph, scoring: Scoring, seed: int = 0, given: Assignment | None = None, name: str = ""
) -> Job[Snapshot]:
    """The partition is the one given, else the one stored in the graph, else Louvain's."""
    assignment = given or stored_partition(graph)
    if assignment is not None:
        history = History(name or "Partition stored with the graph", assignment.membership)
        return _snapshot(
            graph, scoring, seed, history, Styles(assignment.names, assignment.colours), assignment.notes
        )
    if Network.of(graph, scoring).why_undefined:
        history = History("One community", np.zeros(graph.node_count, np.int32))
        return _snapshot(graph, scoring, seed, history, Styles(), ())
    return (yield from detect(graph, scoring, seed))


def laid_out(snapshot: Snapshot, kind: LayoutKind | None = None) -> Job[Snapshot]:
    """With positions: those that it has, unless a kind of layout is named."""
    if kind is None and snapshot.positions is not None:
        return snapshot
    state = replace(snapshot.state, layout=kind or snapshot.state.layout or LayoutKind.FORCE_ATLAS_2)
    return replace(snapshot, state=state, positions=(yield from layout_job(state, snapshot.partition)))


def layout_job(state: State, partition: Partition) -> Job[Float64s]:
    return lay_out(state.network, state.layout or LayoutKind.FORCE_ATLAS_2, state.seed, partition.membership)


def _snapshot(
    graph: Graph, scoring: Scoring, seed: int, history: History, styles: Styles, notes: tuple[str, ...]
) -> Snapshot:
    layout = LayoutKind.FORCE_ATLAS_2 if graph.positions is None else None
    state = State(graph, scoring, history, styles, seed, layout)
    return Snapshot(state, history.end, graph.positions, (*graph.notes, *notes))
