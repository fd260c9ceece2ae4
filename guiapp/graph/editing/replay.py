"""Making edits again on a corrected file's graph, which may have some of them already."""

from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from msgspec import structs

from guiapp.graph import edits
from guiapp.graph.editing.editor import edit_graph
from guiapp.graph.editing.lookup import find_nodes, find_rows
from guiapp.graph.graph import Graph
from guiapp.graph.provenance import Edited
from guiapp.graph.remapping import ABSENT
from guiapp.runtime.arrays import Bools
from guiapp.runtime.errors import CoterieError


class Replayed(NamedTuple):
    graph: Graph
    is_whole: bool
    """False if some of the edit, or all, was there already or had lost its nodes or edges."""


def replayed(graph: Graph, step: Edited) -> Replayed:
    edit, applies = step.edit, _where_it_applies(graph, step)
    if not applies.any():
        return Replayed(graph, False)
    try:
        return Replayed(edit_graph(graph, _only(edit, applies)).graph, bool(applies.all()))
    except CoterieError:
        return Replayed(graph, False)


def _where_it_applies(graph: Graph, step: Edited) -> Bools:
    def has_nodes(names: edits.Names) -> Bools:
        return np.asarray(find_nodes(graph, names) != ABSENT)

    def has_edges(edges: edits.Edges) -> Bools:
        return np.bincount(find_rows(graph, edges)[1], minlength=len(edges.sources)) > 0

    match edit := step.edit:
        case edits.AddNodes():
            return ~has_nodes(edit.names)
        case edits.AddEdges():
            # An edge that the file has gained must not count twice.
            applies = ~has_edges(edits.Edges(edit.sources, edit.targets, graph.directed))
            applies[list(step.repeated)] = True
            has_ends = {*step.made_nodes, *compress(ends := edit.sources + edit.targets, has_nodes(ends))}
            pairs = zip(edit.sources, edit.targets, strict=True)
            return np.asarray(applies & [has_ends.issuperset(pair) for pair in pairs])
        case edits.RenameNodes():
            is_free = ~has_nodes(edit.new_names) | np.isin(edit.new_names, edit.names)
            return has_nodes(edit.names) & is_free
        case edits.MergeNodes():
            return has_nodes(edit.names) & has_nodes(edit.into)
        case edits.RemoveNodes() | edits.SetNodeValues():
            return has_nodes(edit.names)
        case edits.RemoveEdges() | edits.Reweight() | edits.SetEdgeValues():
            return has_edges(edit.edges)
        case edits.ChangeColumn():
            return np.ones(1, bool)


def _only(part: Any, items: Bools) -> Any:
    """Every tuple in an edit has an entry for each of its items."""
    match part:
        case tuple():
            return tuple(compress(part, items))
        case dict():
            return {name: _only(values, items) for name, values in part.items()}
        case _ if isinstance(part, edits.Edges | edits.GraphEdit):
            return structs.replace(part, **_only(structs.asdict(part), items))
    return part
