"""Slicing the graph, changing the slices or taking them off, and looking at one slice alone."""

from dataclasses import replace

import numpy as np

from guiapp.detection.trace import unused_numbers
from guiapp.graph.graph import Graph
from guiapp.graph.provenance import Slicing
from guiapp.graph.scoring import USUAL_OBJECTIVE
from guiapp.graph.slicing.copies import sliced
from guiapp.graph.slicing.spans import span_of
from guiapp.model.drops import Drops
from guiapp.model.filter_state import NodeSets
from guiapp.model.history import History
from guiapp.model.operations.filter import filtered, note_on_removal
from guiapp.model.provenance import Resliced
from guiapp.model.slice_state import graph_of_slice, state_of_slice
from guiapp.model.state import Snapshot
from guiapp.quality.registry import objective_named
from guiapp.runtime.arrays import Int32s, Int64s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job, Progress
lazy from guiapp.layout.newcomers import beside_neighbours


def with_slicing(snapshot: Snapshot, slicing: Slicing | None) -> Job[Snapshot]:
    """None takes the slices off. Partitions, marks and places carry over by node, and filters apply again.

    It finds no communities: a run follows, as after opening a file. Its notes are added to the snapshot's.
    """
    before = snapshot.state
    if slicing == before.whole.slicing:
        return snapshot
    yield Progress("Slicing")
    old, source = before.whole, before.whole.without_slices
    new = source if slicing is None else sliced(source, slicing)
    old_nodes, new_nodes = _nodes_of(old), _nodes_of(new)
    notes, scoring = [each for each in new.notes if each not in source.notes], before.scoring
    if slicing is None:
        scoring = replace(scoring, coupling=None)
    elif not (kind := objective_named(scoring.objective)).is_usual:
        notes.append(f"{kind.label} has no meaning across slices, so the objective is modularity.")
        scoring = scoring.with_objective(USUAL_OBJECTIVE)

    before, histories = snapshot.with_moment_kept(), []
    for history in before.histories:
        yield Progress("Slicing")
        everyone = before.membership_in_whole(history, history.leaves)
        if old.slices is not None:
            everyone = _commonest(old_nodes, everyone, source.node_count)
        histories.append(_carried(history, everyone, new_nodes, Resliced(history.name, before.whole.slicing)))
    marks = NodeSets(*(np.flatnonzero(np.isin(new_nodes, old_nodes[each])) for each in before.marks_in_whole))
    after = replace(
        before,
        graph=new,
        filter_state=None,
        scoring=scoring,
        histories=tuple(histories),
        drops=Drops(),
        **marks._asdict(),
    )
    positions = None
    if snapshot.positions is not None:
        places = old.places_by_node(snapshot.positions_in_whole)
        if np.isnan(places[new_nodes, 0]).any():
            places = beside_neighbours(source.adjacency, places)
        positions = places[new_nodes]
    result = replace(snapshot, state=after, cursor=0, positions=positions)
    if before.filters:
        try:
            result = yield from filtered(result, before.filters)
        except CoterieError:
            notes.append(note_on_removal(before.filters))
    return replace(result, notes=(*snapshot.notes, *notes))


def slice_alone(snapshot: Snapshot, index: int) -> Snapshot:
    """An ordinary study of one slice, for whatever has no meaning across slices.

    Its nodes are `state.graph.slices.copies_in(index)`, and its communities keep their numbers and styles.
    """
    state, slices = snapshot.state, snapshot.state.graph.slices
    assert slices is not None
    membership = state.history.membership_at(snapshot.cursor) if state.histories else None
    alone = state_of_slice(state, index, graph_of_slice(state, index), membership, snapshot.cursor)
    return Snapshot(
        alone, 0, None if snapshot.positions is None else snapshot.positions[span_of(slices, index)]
    )


def _nodes_of(graph: Graph) -> Int64s:
    """Of the unsliced graph, one for each of this graph's."""
    return np.arange(graph.node_count) if graph.slices is None else graph.slices.node_of_copy.astype(np.int64)


def _commonest(nodes: Int64s, communities: Int32s, count: int) -> Int32s:
    """For each node, the community of most of its copies, or −1."""
    is_known, width = communities >= 0, int(communities.max(initial=0)) + 1
    keys, copies = np.unique(nodes[is_known] * width + communities[is_known], return_counts=True)
    owners, chosen = np.divmod(keys[np.argsort(copies, kind="stable")], width)
    result = np.full(count, -1, np.int32)
    result[owners] = chosen
    return result


def _carried(history: History, by_node: Int32s, nodes: Int64s, step: Resliced) -> History:
    """A node that the partition has never covered is a community of its own."""
    if len(alone := np.intersect1d(np.flatnonzero(by_node < 0), nodes)):
        by_node[alone] = unused_numbers(
            np.append(by_node[by_node >= 0], history.reserved_numbers), len(alone)
        )
    return History(
        history.name,
        by_node[nodes],
        styles=history.styles,
        past=(*history.steps, step),
        is_renamed=history.is_renamed,
        start_hierarchy=history.hierarchy,
        level=history.level,
    )
