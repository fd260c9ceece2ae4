"""Communities within communities: subdividing one, merging its parts back, and choosing the level on show."""

from dataclasses import replace

import numpy as np

from guiapp.detection.registry import LEIDEN
from guiapp.detection.trace import unused_numbers
from guiapp.model.history import Edit
from guiapp.model.operations.edit import closest_part, with_segment
from guiapp.model.provenance import Subdivided
from guiapp.model.state import State
from guiapp.runtime.arrays import Int32s, Int64s
from guiapp.runtime.work import Job
lazy from guiapp.detection.sizes.subdivision import subdivide_community


def subdivide(state: State, membership: Int32s, members: Int64s) -> Job[tuple[Int32s, Subdivided]]:
    """Leiden on some nodes as if they were the whole graph. Gives each one's part, the largest being 0."""
    origin = replace(state.origin_for(LEIDEN), pins=int(np.isin(state.pins, members).sum()))
    parts = yield from subdivide_community(state.objective, members, state.seed, state.pin_groups(membership))
    return parts, Subdivided(origin)


def with_parts(state: State, cursor: int, parent: int, parts: Int32s, step: Subdivided) -> State:
    """`parts` is for the members of `parent`, which keeps its name and colour. They are put on show."""
    history, count = state.history, int(parts.max()) + 1
    leaves = history.leaves_at(cursor)
    taken = np.append(np.flatnonzero(np.bincount(leaves)), history.reserved_numbers)
    numbers = unused_numbers(taken, count).astype(np.int32)
    edit = Edit(
        np.flatnonzero(leaves == parent),
        numbers[parts],
        f"Subdivide {state.styles_at(cursor).name(parent)} into {count:,}",
        step,
        history.hierarchy_at(cursor).with_children(parent, numbers),
    )
    return with_level(with_segment(state, cursor, edit), None)


def with_parts_merged(state: State, cursor: int, parent: int) -> State:
    hierarchy = state.history.hierarchy_at(cursor)
    nodes = np.flatnonzero(hierarchy.is_within(state.history.leaves_at(cursor), parent))
    text = f"Merge the parts of {state.styles_at(cursor).name(parent)}"
    targets = np.full(len(nodes), parent, np.int32)
    return with_segment(state, cursor, Edit(nodes, targets, text, None, hierarchy.without_parts_of(parent)))


def with_adopted(state: State, cursor: int, communities: list[int], parent: int, text: str) -> State:
    """Merge communities into one that has parts. Each becomes one more, or brings its own."""
    hierarchy, leaves = state.history.hierarchy_at(cursor), state.history.leaves_at(cursor)
    nodes = np.flatnonzero(np.isin(state.history.membership_at(cursor), communities))
    if any(hierarchy.is_within(np.array([parent], np.int32), each)[0] for each in communities):
        # An ancestor's own nodes, which a filter hid while it was subdivided.
        targets = np.full(len(nodes), closest_part(state, cursor, nodes, parent), np.int32)
        return with_segment(state, cursor, Edit(nodes, targets, text))
    stays_whole = np.isin(communities, leaves)
    parts = np.flatnonzero(np.isin(hierarchy.parents, np.compress(~stays_whole, communities)))
    adopted = hierarchy.with_children(parent, np.append(parts, np.compress(stays_whole, communities)))
    return with_segment(state, cursor, Edit(nodes, leaves[nodes], text, None, adopted))


def with_level(state: State, level: int | None) -> State:
    """0 is the coarsest, and None the finest."""
    history = state.history
    return state if level == history.level else state.with_history(replace(history, level=level))
