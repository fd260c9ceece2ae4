"""From the names in an edit to a graph's nodes and rows, and back."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.graph.edits import Edges, MergeNodes, Names, RemoveNodes, RenameNodes
from guiapp.graph.graph import Graph
from guiapp.graph.order import as_texts
from guiapp.graph.provenance import edits_in
from guiapp.graph.remapping import ABSENT, Remapping
from guiapp.graph.rows import keys_of
from guiapp.runtime.arrays import Int64s, Integers
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import one_line


def names_of(graph: Graph, nodes: Integers) -> Names:
    if len(nodes) > graph.node_count:  # the ends of very many edges
        return tuple(np.array(list(map(str, graph.names)), object)[nodes].tolist())
    return tuple(str(graph.names[node]) for node in nodes.tolist())


def edges_between(graph: Graph, ends: Integers, *, directed: bool = False) -> Edges:
    """`ends` is (k, 2), such as some of `graph.edges` or of `graph.arcs.ends`."""
    return Edges(names_of(graph, ends[:, 0]), names_of(graph, ends[:, 1]), directed)


def edges_in_rows(graph: Graph, rows: Integers) -> Edges:
    """Just these of `graph.rows`, and none that repeats them."""
    ends = graph.rows.ends
    repeats = repeat_numbers(keys_of(*ends.T))[rows]
    return Edges(
        names_of(graph, ends[rows, 0]), names_of(graph, ends[rows, 1]), True, tuple(repeats.tolist())
    )


def repeat_numbers(keys: Int64s) -> Int64s:
    """How many of the keys before each one are the same, where equal keys lie together."""
    places = np.arange(len(keys))
    numbers: Int64s = places - np.maximum.accumulate(np.where(np.diff(keys, prepend=-1) != 0, places, 0))
    return numbers


def find_nodes(graph: Graph, names: Sequence[str], *, by_label: bool = False) -> Int64s:
    """`ABSENT` for a name that no node has. `by_label` tries it as a label then."""
    wanted = pa.array(names, pa.large_string())
    nodes = _places(wanted, graph.name_texts)
    if by_label and (label := graph.label_attribute) and (nodes == ABSENT).any():
        column = graph.node_attributes[label]
        if not pa.types.is_nested(column.type):
            labels = column.cast(pa.large_string())
            first, last = _places(wanted, labels), len(labels) - 1 - _places(wanted, labels[::-1])
            if (is_shared := (nodes == ABSENT) & (first != ABSENT) & (first != last)).any():
                name = one_line(names[int(is_shared.argmax())], 40)
                raise CoterieError(f"Several nodes have the label '{name}'. Give the id of one of them.")
            nodes = np.where(nodes == ABSENT, first, nodes)
    return nodes


def nodes_named(graph: Graph, names: Sequence[str], *, by_label: bool = False) -> Int64s:
    nodes = find_nodes(graph, names, by_label=by_label)
    if (is_absent := nodes == ABSENT).any():
        raise CoterieError(f"The graph has no node '{one_line(names[int(is_absent.argmax())], 40)}'.")
    return nodes


def find_rows(graph: Graph, edges: Edges) -> tuple[Int64s, Int64s]:
    """The rows that these edges stand for, and which of the edges each belongs to."""
    sources, targets = find_nodes(graph, edges.sources), find_nodes(graph, edges.targets)
    keys, wanted = graph.rows.pair_keys(), keys_of(np.minimum(sources, targets), np.maximum(sources, targets))
    starts = np.searchsorted(keys, wanted)
    counts = np.searchsorted(keys, wanted, "right") - starts
    owners = np.repeat(np.arange(len(wanted)), counts)
    rows = starts[owners] + repeat_numbers(owners)
    stays = graph.rows.ends[rows, 0] == sources[owners]
    if edges.repeats is not None:
        stays[stays] = repeat_numbers(owners[stays]) == np.array(edges.repeats, np.int64)[owners[stays]]
    else:
        stays |= ~graph.rows.one_way[rows] | (not edges.directed)
    return rows[stays], owners[stays]


def rows_named(graph: Graph, edges: Edges) -> tuple[Int64s, Int64s]:
    rows, owners = find_rows(graph, edges)
    if len(absent := np.flatnonzero(np.bincount(owners, minlength=len(edges.sources)) == 0)):
        source, target = (one_line(each[absent[0]], 40) for each in (edges.sources, edges.targets))
        raise CoterieError(f"The graph has no edge from '{source}' to '{target}'.")
    return rows, owners


def free_numbers(graph: Graph, count: int, taken: Sequence[str] = ()) -> list[str]:
    """Names for nodes: the numbers after the highest that is a name already."""
    names = pa.concat_arrays([graph.name_texts, as_texts(taken)])
    numbers = names.filter(pc.match_substring_regex(names, "^[0-9]+$"))
    longest = numbers.filter(pc.equal(lengths := pc.binary_length(numbers), pc.max(lengths)))
    first = int(pc.max(longest).as_py() or 0) + 1
    # Names with leading zeros can be the longest without being the highest.
    while pc.is_in(as_texts(range(first, first + count)), numbers).true_count:
        first += count
    return [str(number) for number in range(first, first + count)]


def heirs(original: Graph, edited: Graph) -> Remapping:
    """From an edited graph's nodes back to the original's, through any renaming and merging."""
    names = list(map(str, original.names))
    for step in edits_in(edited.provenance)[len(edits_in(original.provenance)) :]:
        if isinstance(edit := step.edit, RenameNodes | MergeNodes | RemoveNodes):
            fates = dict.fromkeys(edit.names, "") | _successors(edit)
            names = [fates.get(name, name) for name in names]
    return Remapping(find_nodes(edited, names), edited.node_count)


def _successors(edit: RenameNodes | MergeNodes | RemoveNodes) -> dict[str, str]:
    if isinstance(edit, RemoveNodes):
        return {}
    return dict(zip(edit.names, edit.into if isinstance(edit, MergeNodes) else edit.new_names, strict=True))


def _places(wanted: pa.Array, among: pa.Array) -> Int64s:
    """The first place of each. Only the few that match are hashed, however many nodes there are."""
    matching = np.flatnonzero(pc.is_in(among, wanted))
    found = pc.index_in(wanted, among.take(matching)).fill_null(len(matching))
    places: Int64s = np.append(matching, ABSENT)[np.asarray(found)]
    return places
