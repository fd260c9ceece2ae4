"""Editing the graph itself, and beginning with none."""

from dataclasses import replace

import numpy as np

from guiapp.graph.editing.editor import edit_graph
from guiapp.graph.editing.lookup import nodes_named
from guiapp.graph.edits import AddEdges, AddNodes, GraphEdit
from guiapp.graph.graph import Graph
from guiapp.graph.provenance import Drawn, edits_in
from guiapp.graph.remapping import ABSENT
from guiapp.graph.rows import EdgeRows
from guiapp.model.history import History
from guiapp.model.operations.changed_graph import ChangedGraph, with_changed_graph
from guiapp.model.state import Snapshot, State
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job, Progress


def blank() -> Snapshot:
    graph = Graph([], EdgeRows.none(), title="Untitled", provenance=(Drawn(),))
    state = State(graph=graph, histories=(History("As drawn", np.empty(0, np.int32)),))
    return Snapshot(state, 0, np.empty((0, 2)))


def edited(snapshot: Snapshot, edit: GraphEdit) -> Job[ChangedGraph]:
    """It applies to the whole graph, and the filters then apply to the result."""
    snapshot.state.graph.require_unsliced("Editing")
    yield Progress("Editing the graph")
    whole, nodes, notes = edit_graph(snapshot.state.whole, edit)
    places = community = None
    made = edits_in(whole.provenance[-1:])[0].edit
    if isinstance(made, AddEdges) and made.target_places is not None:
        if (
            np.count_nonzero(nodes.old_of_new == ABSENT) != len(made.targets)
            or (nodes.old_of_new[nodes_named(whole, made.targets)] != ABSENT).any()
        ):
            raise CoterieError(
                "With places, each target must be a node of its own that is new, and no source may be."
            )
        made = AddNodes(made.targets, made.target_places, made.community)
    if isinstance(made, AddNodes):
        community = made.community
        if community is not None and community < 0:
            raise CoterieError("Communities are numbered from 0.")
        if made.places is not None:
            places = np.array(made.places, np.float64)[np.argsort(nodes_named(whole, made.names))]
    yield Progress("Editing the graph")
    return (
        yield from with_changed_graph(snapshot, whole, nodes, notes, new_places=places, community=community)
    )


def with_edits(snapshot: Snapshot, *edits: GraphEdit) -> Job[Snapshot]:
    """For a script or a command. The notes are added to the snapshot's."""
    for edit in edits:
        after = (yield from edited(snapshot, edit)).snapshot
        snapshot = replace(after, notes=(*snapshot.notes, *after.notes))
    return snapshot
