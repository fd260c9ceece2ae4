"""Changing the filters. Partitions, marks and positions are kept for the nodes that are set aside."""

from dataclasses import replace

import numpy as np

from guiapp.graph.filters import Filters
from guiapp.graph.graph import Graph
from guiapp.graph.subset import select
from guiapp.layout.kinds import LayoutKind
from guiapp.model.carry_over import carried_over
from guiapp.model.drops import Drops
from guiapp.model.filter_state import FilterState
from guiapp.model.operations.lay_out import layout_job, only_of
from guiapp.model.state import Snapshot, State
from guiapp.runtime.arrays import Float64s
from guiapp.runtime.work import Job, Progress


def filtered(snapshot: Snapshot, filters: Filters, whole: Graph | None = None) -> Job[Snapshot]:
    """`whole` has the same nodes and pairs as the state's own, with other weights or attributes.

    The result has no positions if it needs a layout that no node's chosen place has a bearing on.
    """
    before, places = snapshot.state, snapshot.positions_in_whole
    after = yield from with_subset(before, before.whole if whole is None else whole, filters, places)
    after = after.with_marks_in_whole(before.marks_in_whole)
    if after.subset_digest == before.subset_digest:
        return replace(snapshot, state=after)

    before, histories = snapshot.with_moment_kept(), []
    for history in before.histories:
        yield Progress("Filtering")
        histories.append(carried_over(history, before, after))
    after = replace(after, histories=tuple(histories), shown=before.shown)
    result = snapshot.showing(after) if histories else replace(snapshot, state=after)
    return (yield from _placed(result, places))


def with_subset(state: State, whole: Graph, filters: Filters, places: Float64s) -> Job[State]:
    """Only its graph changes. The caller carries over whatever it holds by node."""
    if not filters:
        return replace(state, graph=whole, filter_state=None)
    subset = yield from select(whole, filters)
    yield Progress("Filtering")
    return replace(state, graph=subset.cut(whole), filter_state=FilterState(whole, filters, subset, places))


def note_on_removal(filters: Filters) -> str:
    return f"The filters ({', '.join(filters.describe())}) left no node, and were removed."


def _placed(snapshot: Snapshot, places: Float64s) -> Job[Snapshot]:
    """If some node has no place, all are laid out again around those that were placed by hand."""
    state = snapshot.state
    positions = state.from_whole.values(places, np.nan)
    if np.isfinite(positions).all():
        return replace(snapshot, positions=positions)
    state = _without_places(replace(state, layout=state.layout or LayoutKind.FORCE_ATLAS_2, drops=Drops()))
    held = np.union1d(state.fixed, state.moved)
    if not np.isfinite(positions[held]).any():
        return replace(snapshot, state=state, positions=None, is_settled=True)
    membership = state.history.result if state.histories else None
    positions = yield from layout_job(state, membership, positions, held)
    return replace(snapshot, state=state, positions=positions, is_settled=True)


def _without_places(state: State) -> State:
    """Hidden nodes would not fit the coming layout, so only those placed by hand keep their places."""
    if (hidden := state.filter_state) is None:
        return state
    positions = only_of(hidden.hidden_marks.placed_by_hand, hidden.positions)
    return replace(state, filter_state=replace(hidden, positions=positions))
