"""How one version of a graph differs from another, in words."""

import numpy as np
import pyarrow as pa

from guiapp.graph.editing.cells import as_words
from guiapp.graph.editing.difference import differing_cells, matching_rows
from guiapp.graph.graph import Graph
from guiapp.graph.remapping import ABSENT, Remapping
from guiapp.graph.rows import EdgeRows, Pairs, keys_of
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.text import counted, one_line

_MOST_NAMED = 3


def describe_changes(old: Graph, new: Graph, nodes: Remapping) -> str:
    """Empty if there are none."""
    rows = old.rows.remapped(nodes)
    is_directed = old.directed or new.directed
    before, after = (_links(each, directed=is_directed) for each in (rows, new.rows))
    _, ours, theirs = np.intersect1d(
        keys_of(*before.ends.T), keys_of(*after.ends.T), assume_unique=True, return_indices=True
    )
    pairs = (
        (old.node_attributes, new.node_attributes, nodes),
        (rows.attributes, new.rows.attributes, matching_rows(rows, new.rows)),
    )
    values = sum(
        _count_changed(was[name], column, remapping)
        for was, now, remapping in pairs
        for name, column in now.items()
        if name in was
    )
    link = "arc" if is_directed else "edge"
    counts = {
        (link, "added"): len(after.ends) - len(theirs),
        (link, "removed"): len(_links(old.rows, directed=is_directed).ends) - len(ours),
        (link, "reweighted"): int((before.weights[ours] != after.weights[theirs]).sum()),
        ("attribute value", "changed"): values,
        ("attribute", "added"): sum(len(now.keys() - was.keys()) for was, now, _ in pairs),
        ("attribute", "removed"): sum(len(was.keys() - now.keys()) for was, now, _ in pairs),
    }
    phrases = [
        _name_nodes(new, np.flatnonzero(nodes.old_of_new == ABSENT), "added"),
        _name_nodes(old, np.flatnonzero(nodes.inverse.old_of_new == ABSENT), "removed"),
        *(f"{counted(count, noun)} {fate}" for (noun, fate), count in counts.items() if count),
    ]
    # The rows of a table can be read with direction, whether or not it says that they have one.
    if not any(phrases) and not np.array_equal(rows.arcs().ends, new.arcs.ends):
        return "some edges are listed the other way round"
    return ", ".join(filter(None, phrases))


def _links(rows: EdgeRows, *, directed: bool) -> Pairs:
    return rows.arcs() if directed else rows.pairs()


def _count_changed(old: pa.Array, new: pa.Array, remapping: Remapping) -> int:
    shared = np.flatnonzero(remapping.old_of_new != ABSENT)
    before, after = old.take(remapping.old_of_new[shared]), new.take(shared)
    return int(differing_cells(as_words(before), as_words(after)).sum())


def _name_nodes(graph: Graph, nodes: Int64s, fate: str) -> str:
    if len(nodes) == 0:
        return ""
    names = [one_line(graph.label(node), 24) for node in nodes[:_MOST_NAMED].tolist()]
    return (
        f"{counted(len(nodes), 'node')} {fate} ({', '.join(names)}{', …' if len(nodes) > len(names) else ''})"
    )
