"""What the user does by hand to nodes and communities. Each is one undo step, with its own wording."""

import numpy as np

from guiapp.graph.partition import Move
from guiapp.model.operations.edit import closest_part, with_edit, with_pinned, with_unpinned
from guiapp.model.operations.label import with_label_column
from guiapp.model.operations.levels import with_adopted, with_level, with_parts_merged
from guiapp.model.phrases import describe_nodes, describe_slices
from guiapp.runtime.arrays import Int64s
from guiapp.session.document import Document
from guiapp.session.undo_command import Placement


def assign(
    document: Document, nodes: Int64s, community: int, placement: Placement | None = None, text: str = ""
) -> None:
    """Move nodes into a community and, if a placement is given, to new places."""
    hierarchy, history = document.styles.hierarchy, document.state.history
    # A number key can name a part that is finer than the level on show.
    community = int(hierarchy.at_level(np.array([community], np.int32), history.level)[0])
    leaving = nodes[document.partition.membership[nodes] != community]
    if hierarchy.is_parent(community) and not document.partition.size_of(community):
        leaving = nodes[~hierarchy.is_within(document.partition.membership[nodes], community)]
        part = closest_part(document.state, document.cursor, leaving, community)
        community = int(hierarchy.at_level(np.array([part], np.int32), history.level)[0])
    if len(leaving) == 0 or not document.offers(community):
        return
    is_new = not document.rules and not document.partition.size_of(community)
    where = "a new community" if is_new else document.styles.name(community)
    text = (
        text
        or f"Move {describe_nodes(document.graph, nodes)} to {where}{describe_slices(document.graph, nodes)}"
    )
    moved = Move(document.partition, leaving, community + 1).to(community)
    edited = with_edit(document.state, document.cursor, leaving, moved, text)
    document.commit(text, edited, placement=placement, partition=moved)


def toggle_pins(document: Document, nodes: Int64s) -> None:
    """Unpin the nodes if all are pinned, and otherwise pin them."""
    pins, who = document.state.pins, describe_nodes(document.graph, nodes)
    if np.isin(nodes, pins).all():
        document.commit(f"Unpin {who}", with_unpinned(document.state, nodes))
    else:
        document.commit(f"Pin {who}", with_pinned(document.state, nodes))


def move(document: Document, placement: Placement) -> None:
    """Change some nodes' places and nothing else."""
    assert not isinstance(placement.nodes, slice)
    document.commit(
        f"Move {describe_nodes(document.graph, placement.nodes)}", document.state, placement=placement
    )


def merge(document: Document, communities: list[int], into: int) -> None:
    styles, others = document.styles, [each for each in communities if each != into]
    what = styles.name(others[0]) if len(others) == 1 else f"{len(others)} communities"
    text, merged = f"Merge {what} into {styles.name(into)}", np.union1d(others, into).astype(np.int64)
    parent = document.parent_made_of(merged, sum(map(document.partition.size_of, merged.tolist())))
    if parent is not None:
        merge_parts(document, parent)
    elif any(map(document.partition.size_of, others)) and styles.hierarchy.is_parent(into):
        document.commit(text, with_adopted(document.state, document.cursor, others, into, text))
    else:
        assign(document, np.flatnonzero(np.isin(document.partition.membership, others)), into, text=text)


def merge_parts(document: Document, parent: int) -> None:
    text = f"Merge the parts of {document.styles.name(parent)}"
    document.commit(text, with_parts_merged(document.state, document.cursor, parent))


def show_level(document: Document, index: int) -> None:
    """0 is the coarsest."""
    if index != (level := document.level).index and 0 <= index < level.count:
        state = with_level(document.state, None if index == level.count - 1 else index)
        document.commit(f"Show level {index + 1}", state, cursor=document.cursor)


def recolour(document: Document, community: int, colour: int) -> None:
    styles = document.styles
    if colour != styles.colour(community):
        recoloured = styles.recoloured(community, colour)
        document.commit(f"Recolour {styles.name(community)}", document.state.with_styles(recoloured))


def label_by(document: Document, column: str | None) -> None:
    """As `Graph.label_column`."""
    if (state := with_label_column(document.state, column)) is not document.state:
        document.commit("Change labels", state)
