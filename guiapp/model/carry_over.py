"""Carrying a partition to the nodes that other filters leave, and back again with its timeline."""

from dataclasses import replace

import numpy as np

from guiapp.detection.trace import unused_numbers
from guiapp.graph.components import connected_pieces
from guiapp.graph.hierarchy import FLAT
from guiapp.graph.remapping import ABSENT, Remapping
from guiapp.model.history import Earlier, Edit, History, Run
from guiapp.model.provenance import CarriedOver
from guiapp.model.state import State
from guiapp.runtime.arrays import Int32s


def carried_over(history: History, before: State, after: State) -> History:
    """A partition of `before`, for the nodes of `after`. It remembers those that are set aside."""
    chain = _chain(Earlier(history, before.from_whole.old_of_new, before.subset_digest))
    for index, link in enumerate(chain):
        if link.digest == after.subset_digest and (restored := _restored(chain[index:], after)) is not None:
            return restored
    everyone = before.membership_in_whole(history, history.leaves)
    start = after.from_whole.values(everyone)
    step = CarriedOver(history.name, before.filters)
    if (is_new := start < 0).any():
        # Nodes that the partition has never covered stay with those of them that they are connected to.
        pieces = connected_pieces(after.graph.adjacency, is_new.astype(np.int32))[0]
        groups = np.unique(pieces[is_new], return_inverse=True)[1]
        count, taken = int(groups.max()) + 1, np.union1d(everyone[everyone >= 0], history.reserved_numbers)
        start[is_new] = unused_numbers(taken, count)[groups]
        everyone = after.from_whole.inverse.values(start, everyone)
        step = CarriedOver(history.name, before.filters, int(is_new.sum()), count)
    # A stop on the way, at which nothing happened, is not worth remembering.
    is_passing = (
        not history.segments
        and history.earlier is not None
        and not _new_nodes(history)
        and not step.new_nodes
    )
    return History(
        history.name,
        start,
        styles=history.styles,
        past=history.past if is_passing else (*history.steps, step),
        outside=None if after.filter_state is None else everyone,
        earlier=history.earlier if is_passing else chain[-1],
        is_renamed=history.is_renamed,
        start_hierarchy=history.hierarchy,
        level=history.level,
    )


def remapped_edit(edit: Edit, remapping: Remapping) -> Edit | None:
    """None if one of its nodes does not remain."""
    nodes = remapping.inverse.old_of_new[edit.nodes]
    if (nodes == ABSENT).any():
        return None
    order = np.argsort(nodes)
    return replace(edit, nodes=nodes[order], targets=edit.targets[order])


def _chain(latest: Earlier) -> list[Earlier]:
    """Oldest first."""
    chain = [latest]
    while (earlier := chain[-1].history.earlier) is not None:
        chain.append(earlier)
    return chain[::-1]


def _new_nodes(history: History) -> int:
    step = history.past[-1] if history.past else None
    return step.new_nodes if isinstance(step, CarriedOver) else 0


def _restored(chain: list[Earlier], after: State) -> History | None:
    """The first of the chain, and then all that was done since. None if some of that has no place in it."""
    history, latest = chain[0].history, chain[-1].history
    styled = {*latest.styles.names, *latest.styles.colours} - {*history.styles.names, *history.styles.colours}
    styles_others = bool(styled - set(np.union1d(history.leaves, history.hierarchy.numbers).tolist()))
    has_work = styles_others or any(link.history.segments for link in chain[1:])
    if has_work and any(_new_nodes(link.history) for link in chain[1:]):
        return None
    for link in chain[1:]:
        remapping = Remapping(link.nodes, after.whole.node_count).inverse.then(after.from_whole)
        for edit in _as_edits(link.history):
            if (remapped := remapped_edit(edit, remapping)) is None:
                return None
            history = history.followed_by(remapped)
    return replace(
        history, name=latest.name, styles=latest.styles, is_renamed=latest.is_renamed, level=latest.level
    )


def _as_edits(history: History) -> list[Edit]:
    """A run's moves belong to the graph that it ran on, so on another it is a single step."""
    edits = []
    for segment, start in zip(history.segments, history.bounds.tolist(), strict=False):
        if isinstance(segment, Run):
            result: Int32s = segment.membership_at(segment.length)
            nodes = np.flatnonzero(result != history.leaves_at(start))
            text = f"Resume {segment.origin.method.label} under a filter"
            edits.append(Edit(nodes, result[nodes], text, segment.made_by, FLAT))
        else:
            edits.append(segment)
    return [each for each in edits if len(each.nodes)]
