"""Changes made by hand: moving nodes between communities, and pinning them."""

from dataclasses import replace

import numpy as np

from guiapp.graph.partition import Partition
from guiapp.model.curve import note_edit
from guiapp.model.history import Edit
from guiapp.model.state import State
from guiapp.runtime.arrays import Int64s

_BRANCH = ", branch"


def with_edit(state: State, cursor: int, nodes: Int64s, result: Partition, text: str) -> State:
    """The nodes take the communities that they have in `result`, which is of the level on show."""
    history, objective, targets = state.history, state.objective, result.membership[nodes]
    if history.level is not None:
        for parent in filter(history.hierarchy_at(cursor).is_parent, np.unique(targets).tolist()):
            joining = targets == parent
            targets[joining] = closest_part(state, cursor, nodes[joining], parent)
    edit = Edit(nodes, targets, text)
    note_edit(edit, objective, objective.score(result), history.level)
    return with_segment(state, cursor, edit)


def closest_part(state: State, cursor: int, nodes: Int64s, parent: int) -> int:
    """Where nodes go that join a parent: the part that they are most tied to, or else its largest."""
    history, network = state.history, state.network
    leaves = history.leaves_at(cursor)
    sizes = np.bincount(leaves[history.hierarchy_at(cursor).is_within(leaves, parent)])
    if len(parts := np.flatnonzero(sizes)) == 0:
        return parent
    slots = network.adjacency.slots_of(nodes)[0]
    weights = network.edge_weights[network.adjacency.edge_of_slot[slots]]
    ties = np.bincount(leaves[network.adjacency.neighbours[slots]], weights, len(sizes))
    return int(parts[np.lexsort((sizes[parts], ties[parts]))[-1]])


def with_segment(state: State, cursor: int, edit: Edit) -> State:
    """An edit in the middle of a history starts another partition, so that what followed is not lost."""
    history = state.history
    edited = history.until(cursor).followed_by(edit)
    if cursor == history.end:
        return state.with_history(edited)
    return state.with_another(replace(edited, name=f"{history.name.removesuffix(_BRANCH)}{_BRANCH}"))


def with_pinned(state: State, nodes: Int64s) -> State:
    return replace(state, pins=np.union1d(state.pins, nodes))


def with_unpinned(state: State, nodes: Int64s) -> State:
    return replace(state, pins=np.setdiff1d(state.pins, nodes))
