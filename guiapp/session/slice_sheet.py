"""A profile of one slice, headed by the way of its node or community through all of them."""

from dataclasses import replace

import numpy as np

from guiapp.model.profiles.group import GroupProfile
from guiapp.model.profiles.node import NodeProfile
from guiapp.model.profiles.sheet import Sheet
from guiapp.model.profiles.through_time import course_of_communities, course_of_node
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.text import one_line
from guiapp.session.document import Document


def through_slices(
    document: Document, sheet: Sheet, profile: GroupProfile | NodeProfile, nodes: Int64s
) -> Sheet:
    """`nodes` are those of the slice that were profiled."""
    graph, shown, followed, styles = (
        document.graph,
        document.on_show,
        document.slice_selection.followed,
        document.shown_styles,
    )
    assert graph.slices is not None
    membership, label = document.partition.membership, one_line(shown.label or "", 40)
    node: int | None = None
    communities = nodes[:0]
    if isinstance(profile, NodeProfile):
        node = int(graph.slices.node_of_copy[shown.in_whole(nodes)[0]])
    elif followed is not None and len(shown.selection) == 0 and profile.is_whole_graph:
        title = "The selection"
        if len(communities := followed.communities) == 1:
            title = styles.name(int(communities[0]))
        elif len(followed.nodes) == 1:
            title = graph.without_slices.label(node := int(followed.nodes[0]))
        sheet = Sheet(title, "absent", int(communities[0]) if len(communities) == 1 else None, ())
    elif profile.is_whole_graph:
        return replace(sheet, title=f"All of {label}")
    elif profile.has_whole_communities:
        communities = np.flatnonzero(np.bincount(shown.partition.membership[nodes]))
    sheet = replace(sheet, summary=f"In {label}: {sheet.summary}")
    if node is not None:
        course = course_of_node(graph, membership, styles, node, shown.index)
    elif len(communities):
        course = course_of_communities(graph, membership, communities, shown.index)
    else:
        return sheet
    own = [replace(each, title=each.title or f"In {label}") for each in sheet.sections]
    return replace(
        sheet, summary=f"{course.summary.capitalize()}\n{sheet.summary}", sections=(course.section, *own)
    )
