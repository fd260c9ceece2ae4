"""Laying the graph out."""

from dataclasses import replace

import numpy as np

from guiapp.graph.graph import no_nodes
from guiapp.layout.kinds import LayoutKind
from guiapp.model.drops import Drops
from guiapp.model.state import Snapshot, State
from guiapp.runtime.arrays import Float64s, Int32s, Int64s
from guiapp.runtime.work import Job, Progress, reworded
lazy from guiapp.graph.slicing.copies import summed
lazy from guiapp.layout.anchors import Anchors
lazy from guiapp.layout.engine import lay_out


def laid_out(snapshot: Snapshot, kind: LayoutKind | None = None) -> Job[Snapshot]:
    """With positions: those that it has, unless a kind of layout is named."""
    state = snapshot.state
    membership = state.history.membership_at(snapshot.cursor) if state.histories else None
    if kind is None and snapshot.positions is not None:
        if membership is None or len(state.drops) == 0:
            return snapshot
        positions = snapshot.positions.copy()
        nodes, points = state.shown_drops.due(positions, membership, state.fixed)
        positions[nodes] = points
        return replace(snapshot, positions=positions)
    state = before_layout(state, kind)
    positions = yield from layout_job(state, membership, snapshot.positions, state.fixed)
    return replace(snapshot, state=state, positions=positions, is_settled=True)


def before_layout(state: State, kind: LayoutKind | None = None) -> State:
    """A layout takes every node's place but a fixed one's, also where a filter hides the node."""
    state = replace(
        state, layout=kind or state.layout or LayoutKind.FORCE_ATLAS_2, moved=no_nodes(), drops=Drops()
    )
    if state.filter_state is None:
        return state
    marks = state.filter_state.hidden_marks._replace(moved=no_nodes())
    positions = only_of(marks.fixed, state.filter_state.positions)
    return replace(state, filter_state=replace(state.filter_state, positions=positions, hidden_marks=marks))


def layout_job(
    state: State, membership: Int32s | None, places: Float64s | None, held: Int64s
) -> Job[Float64s]:
    """The `held` nodes stay at their `places`, if they have any. NaN marks a node that has none."""
    if state.graph.slices is not None:
        return _shared_by_copies(state, membership, places, held)
    anchors = None
    if places is not None and len(held := held[np.isfinite(places[held, 0])]):
        # The layout takes its size from the places, so the missing ones repeat those that are known.
        known = np.isfinite(places[:, :1])
        anchors = Anchors(held, np.where(known, places, np.resize(places[known[:, 0]], places.shape)))
    kind = state.layout or LayoutKind.FORCE_ATLAS_2
    return lay_out(state.network, kind, state.seed, membership, tuning=state.tuning, anchors=anchors)


def _shared_by_copies(
    state: State, membership: Int32s | None, places: Float64s | None, held: Int64s
) -> Job[Float64s]:
    """The layout of the slices added up. A node is grouped with the community of its last copy."""
    yield Progress("Adding up the slices")
    graph, nodes = summed(state.graph)
    last = np.empty(graph.node_count, np.int64)
    last[nodes] = np.arange(len(nodes))
    last[nodes[held]] = held
    job = layout_job(
        replace(state, graph=graph),
        None if membership is None else membership[last],
        None if places is None else places[last],
        np.unique(nodes[held]),
    )

    def of_copies(progress: Progress) -> Progress:
        so_far = progress.partial
        return progress if so_far is None else replace(progress, partial=lambda: so_far()[nodes])

    return (yield from reworded(job, of_copies))[nodes]


def only_of(nodes: Int64s, positions: Float64s) -> Float64s:
    kept = np.full_like(positions, np.nan)
    kept[nodes] = positions[nodes]
    return kept
