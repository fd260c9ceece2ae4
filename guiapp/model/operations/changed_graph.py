"""Carrying a study over to its graph as an edit or a reload has left it."""

import operator
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from guiapp.detection.trace import unused_numbers
from guiapp.graph.columns import is_numeric
from guiapp.graph.editing.cells import as_words
from guiapp.graph.editing.difference import differing_cells
from guiapp.graph.editing.lookup import find_nodes
from guiapp.graph.filters import Filters
from guiapp.graph.graph import Graph, no_nodes
from guiapp.graph.remapping import ABSENT, Remapping
from guiapp.graph.subset import edge_columns
from guiapp.layout.kinds import LayoutKind
from guiapp.model.history import Edit, History, StartToken
from guiapp.model.operations.edit import closest_part
from guiapp.model.operations.filter import note_on_removal, with_subset
from guiapp.model.operations.lay_out import layout_job
from guiapp.model.provenance import GraphChanged
from guiapp.model.state import Snapshot, State
from guiapp.runtime.arrays import Float64s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import counted
from guiapp.runtime.work import Job, Progress
lazy from guiapp.layout.newcomers import beside_neighbours

_SHORTEST_CUT = 12
"""A long name may have been cut short in a text, but not to fewer letters."""


class ChangedGraph(NamedTuple):
    snapshot: Snapshot
    """Its notes are those of this change alone."""
    whole_nodes: Remapping
    """From the nodes of the whole graph as it was."""
    shown_nodes: Remapping
    """Likewise for those that the filters leave."""
    is_laid_out: bool = False
    """Whether so many nodes were new that they needed a layout."""


def with_changed_graph(
    snapshot: Snapshot,
    whole: Graph,
    nodes: Remapping,
    notes: tuple[str, ...] = (),
    *,
    new_places: Float64s | None = None,
    community: int | None = None,
) -> Job[ChangedGraph]:
    """`new_places` and `community` are for the new nodes, in their order and in the partition on show."""
    before, told = snapshot.state, list(notes)
    places, marks = nodes.values(snapshot.positions_in_whole, np.nan), before.marks_in_whole.remapped(nodes)
    new = np.flatnonzero(nodes.old_of_new == ABSENT)
    if new_places is not None:
        places[new], marks = new_places, marks._replace(moved=np.union1d(marks.moved, new))
    after = yield from _filtered_again(before, whole, nodes, places, told)
    labels = _renamed(before.label_choices, before.whole, whole, nodes)
    after = replace(after, drops=before.drops.remapped(nodes), label_choices=labels).with_marks_in_whole(
        marks
    )
    shown = before.from_whole.inverse.then(nodes).then(after.from_whole)
    told += _consequences(before, after, nodes)

    cursor = snapshot.cursor
    if whole.revision != before.whole.revision or after.subset_digest != before.subset_digest:
        before, histories = snapshot.with_moment_kept(), []
        for index, history in enumerate(before.histories):
            yield Progress("Carrying the communities over")
            histories.append(
                _carried(history, before, after, nodes, community if index == before.shown else None)
            )
        after, cursor = replace(after, histories=tuple(histories), shown=before.shown), 0
    elif any(each.edit_count or each.earlier for each in after.histories):
        former = _former_labels(before.whole, whole)
        after = replace(after, histories=tuple(_unnamed(each, former) for each in after.histories))

    positions, is_laid_out = None, False
    if snapshot.positions is not None:
        positions = after.from_whole.values(places)
        placed = np.flatnonzero(np.isfinite(positions[:, 0]))
        if is_laid_out := 2 * len(placed) < len(positions):
            after = replace(after, layout=after.layout or LayoutKind.FORCE_ATLAS_2)
            membership = after.history.result if after.histories else None
            positions = yield from layout_job(after, membership, positions, placed)
        elif len(placed) < len(positions):
            positions = beside_neighbours(after.graph.adjacency, positions)
    result = replace(snapshot, state=after, cursor=cursor, positions=positions, notes=tuple(told))
    return ChangedGraph(result, nodes, shown, is_laid_out)


def _former_labels(old: Graph, new: Graph) -> list[str]:
    """Of graphs with the same nodes. Any column of text may once have given the labels."""
    pairs = [(old.name_texts, new.name_texts)] if old.names is not new.names else []
    pairs += [
        (column, new.node_attributes.get(name, column[:0]))
        for name, column in old.node_attributes.items()
        if column is not new.node_attributes.get(name)
        and (name == old.label_attribute or not is_numeric(column))
    ]
    former: list[str] = []
    for pair in pairs:
        before, after = (as_words(each).cast(pa.large_string()) for each in pair)
        changed = before.filter(differing_cells(before, after)) if len(after) else before
        former += filter(None, changed.unique().to_pylist())
    return former


def _is_named_in(text: str, name: str) -> bool:
    start = name[:_SHORTEST_CUT]
    ending = r"(?!\w)" if len(name) < _SHORTEST_CUT else ""
    return start in text and re.search(rf"(?<!\w){re.escape(start)}{ending}", text) is not None


def _unnamed(history: History, former: list[str]) -> History:
    """An edit's text would keep a name that its node has lost, also in a project that is shared."""
    segments = tuple(
        replace(each, text=f"{counted(len(each.nodes), 'node')} changed community")
        if isinstance(each, Edit) and any(_is_named_in(each.text, name) for name in former)
        else each
        for each in history.segments
    )
    if (earlier := history.earlier) is not None:
        earlier = replace(earlier, history=_unnamed(earlier.history, former))
    is_same = earlier is None and all(map(operator.is_, segments, history.segments, strict=True))
    return history if is_same else replace(history, segments=segments, earlier=earlier)


def _renamed[Value](
    by_name: Mapping[str, Value], old: Graph, new: Graph, nodes: Remapping
) -> Mapping[str, Value]:
    if not by_name or old.names is new.names:
        return by_name
    places = np.append(nodes.inverse.old_of_new, ABSENT)[find_nodes(old, list(by_name))].tolist()
    pairs = zip(places, by_name.values(), strict=True)
    return {str(new.names[node]): value for node, value in pairs if node != ABSENT}


def _filtered_again(
    before: State, whole: Graph, nodes: Remapping, places: Float64s, notes: list[str]
) -> Job[State]:
    filters = _still_possible(before.filters, whole, notes)
    try:
        after = yield from with_subset(before, whole, filters, places)
    except CoterieError:
        notes.append(note_on_removal(filters))
        return (yield from with_subset(before, whole, Filters(), places))
    if not filters:
        return after
    was_shown = nodes.values(before.from_whole.inverse.old_of_new != ABSENT, True)
    is_shown = after.from_whole.inverse.old_of_new != ABSENT
    if hidden := int((was_shown & ~is_shown).sum()):
        notes.append(f"The filters hide {counted(hidden, 'more node')}.")
    if revealed := int((is_shown & ~was_shown).sum()):
        notes.append(f"The filters let {counted(revealed, 'more node')} through.")
    return after


def _still_possible(filters: Filters, whole: Graph, notes: list[str]) -> Filters:
    """Without any whose column has gone, or no longer holds the numbers that it needs."""
    possible = filters
    if filters.attribute is not None and filters.attribute not in whole.node_attributes:
        possible = replace(possible, attribute=None, values=())
    if (edges := filters.edges) is not None:
        column, has_range = (
            edge_columns(whole).get(edges.attribute),
            (edges.least, edges.most) != (None, None),
        )
        if column is None or (has_range and not is_numeric(column)):
            possible = replace(possible, edges=None)
    lost = (each for each in filters.describe() if each not in possible.describe())
    notes += [f"A filter ({each}) lost its values, and was removed." for each in lost]
    return possible


def _carried(
    history: History, before: State, after: State, nodes: Remapping, community: int | None
) -> History:
    """A timeline belongs to the graph that it was made on, so only its end comes along."""
    past = history.steps
    step = GraphChanged(history.name)
    if past and isinstance(last := past[-1], GraphChanged):
        past, step = past[:-1], last
    old = before.membership_in_whole(history, history.leaves)
    everyone, placed = nodes.values(old), 0
    if community is not None:
        if history.hierarchy.is_parent(community):
            community = closest_part(before, history.end, no_nodes(), community)
        everyone[is_new := nodes.old_of_new == ABSENT] = community
        placed = int(is_new.sum())
    start = after.from_whole.values(everyone)
    if alone := int(np.count_nonzero(start < 0)):
        start[start < 0] = unused_numbers(np.append(everyone[everyone >= 0], history.reserved_numbers), alone)
        everyone = after.from_whole.inverse.values(start, everyone)
    outside = None if after.filter_state is None else everyone
    return replace(
        history,
        # Undo keeps these, so successive edits of edges share them.
        start=history.start if np.array_equal(start, history.start) else start,
        outside=history.outside
        if np.array_equal(np.asarray(outside), np.asarray(history.outside))
        else outside,
        segments=(),
        start_hierarchy=history.hierarchy,
        past=(*past, GraphChanged(step.title, step.placed + placed, step.alone + alone)),
        earlier=None,
        start_token=StartToken(),
    )


def _consequences(before: State, after: State, nodes: Remapping) -> list[str]:
    """Changes of the way in which the graph is scored, which nobody asked for in so many words."""
    old, new, is_two_mode = before.whole, after.whole, before.scoring.two_mode
    sentences: dict[str, bool] = {
        "The graph has lost its two modes, so it is scored as one kind of node.": (
            is_two_mode and old.sides is not None and new.sides is None
        ),
        "The graph has two modes, and is scored by them.": (
            is_two_mode and old.sides is None and new.sides is not None
        ),
        "The graph has a negative weight, so it is scored as signed.": new.is_signed and not old.is_signed,
        "Weights are switched off. Graph, Use Weights makes them count.": (
            not after.scoring.weighted
            and nodes.is_identity
            and old.edge_count == new.edge_count
            and not np.array_equal(old.weights, new.weights)
        ),
    }
    return [sentence for sentence, holds in sentences.items() if holds]
