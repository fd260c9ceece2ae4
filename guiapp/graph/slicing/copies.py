"""From a graph to the graph of its copies, and back to the ordinary graphs that lie within that."""

import zlib
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from msgspec import structs

from guiapp.graph.graph import Graph
from guiapp.graph.provenance import Sliced, Slicing
from guiapp.graph.rows import EdgeRows
from guiapp.graph.slices import CopyNames, Slices
from guiapp.graph.slicing.cut import cut
from guiapp.graph.slicing.times import edge_column
from guiapp.runtime.arrays import Int64s, Integers, stable_order
from guiapp.runtime.errors import CoterieError


def sliced(graph: Graph, slicing: Slicing) -> Graph:
    graph = graph.without_slices
    slicing = structs.replace(slicing, column=edge_column(graph, slicing.column)[0])
    if slicing.column == graph.rows.weight_name:
        raise CoterieError(
            f"The column '{slicing.column}' is the weight. Read the file with it as the time or the layer."
        )
    found = cut(graph, slicing)
    order = stable_order(found.slice_of_row)  # within a slice, rows and nodes keep their canonical order
    rows = graph.rows.take(found.rows[order])
    ends, nodes = np.empty_like(rows.ends), []
    bounds = np.searchsorted(found.slice_of_row[order], np.arange(len(found.labels) + 1)).tolist()
    copy_of_node, count = np.empty(graph.node_count, np.int32), 0
    for span in map(slice, bounds[:-1], bounds[1:], strict=True):
        is_present = np.zeros(graph.node_count, bool)
        is_present[rows.ends[span]] = True
        nodes.append(np.flatnonzero(is_present))
        copy_of_node[nodes[-1]] = np.arange(count, count := count + len(nodes[-1]))
        ends[span] = copy_of_node[rows.ends[span]]
    slices = Slices(
        slicing=slicing,
        values=found.values,
        labels=tuple(found.labels),
        places=np.arange(len(nodes)) if found.places is None else found.places,
        node_count=graph.node_count,
        node_of_copy=np.concatenate(nodes).astype(np.int32),
        slice_of_copy=np.repeat(np.arange(len(nodes), dtype=np.int32), list(map(len, nodes))),
    )
    # Mending a date or a layer's name moves an edge to another slice, and leaves the graph's own revision.
    places = zlib.crc32(np.stack([found.rows, found.slice_of_row]).astype("<i8").data)
    revision = f"{graph.revision} {slicing.describe()} {places:08x}"
    step = Sliced(slicing, len(slices), found.untimed, found.skipped, revision)
    return replace(
        graph,
        names=CopyNames(graph.names, slices),
        rows=replace(rows, ends=ends),
        node_attributes={
            name: each.take(slices.node_of_copy) for name, each in graph.node_attributes.items()
        },
        positions=None if graph.positions is None else graph.positions[slices.node_of_copy],
        notes=(*notes_that_still_hold(graph.notes), *step.notes()),
        provenance=(*graph.provenance, step),
        slices=slices,
        unsliced=graph,
    )


def notes_that_still_hold(notes: tuple[str, ...]) -> tuple[str, ...]:
    """Without the reader's remarks on adding up the edges of all times."""
    return tuple(each for each in notes if not each.startswith(("The edges of all ", "Added up ")))


def amended(graph: Graph, amend: Callable[[Graph], Graph]) -> Graph:
    """With other weights or attributes, which a sliced graph takes from the graph that it was cut from."""
    if graph.slices is None or graph.unsliced is None:
        return amend(graph)
    source = amend(graph.unsliced)
    return graph if source is graph.unsliced else sliced(source, graph.slices.slicing)


def one_slice(graph: Graph, index: int) -> Graph:
    """An ordinary graph under the nodes' own names. Its nodes are `graph.slices.copies_in(index)`."""
    assert graph.slices is not None
    slices = graph.slices
    start, end = slices.starts[index : index + 2].tolist()
    # The rows of a slice lie together, which is all that a search for its bounds needs.
    first, last = (bisect_left(graph.rows.ends[:, 0], each) for each in (start, end))
    rows = graph.rows.take(np.arange(first, last))
    title = ", ".join(filter(None, [graph.title, slices.labels[index]]))
    alone = _of_nodes(graph, slices.node_of_copy[start:end], replace(rows, ends=rows.ends - start), title)
    step, label = graph.provenance[-1], slices.labels[index]
    step = structs.replace(step, only=label, revision=slice_revision(graph, label))
    return replace(alone, provenance=(*alone.provenance, step))


def slice_revision(graph: Graph, label: str) -> str:
    return f"{graph.revision}, {label}"


def summed(graph: Graph) -> tuple[Graph, Int64s]:
    """The slices added up, for the nodes that have a copy. Also returns the node there of each copy."""
    assert graph.slices is not None
    nodes = graph.slices.present
    places = np.searchsorted(nodes, np.arange(graph.slices.node_count))[graph.slices.node_of_copy]
    rows = replace(graph.rows, ends=places.astype(np.int32)[graph.rows.ends], attributes={})
    return _of_nodes(graph, nodes, rows.sorted(), graph.title), places


def _of_nodes(graph: Graph, nodes: Integers, rows: EdgeRows, title: str) -> Graph:
    source = graph.without_slices
    return replace(
        source,
        names=[source.names[node] for node in nodes.tolist()],
        rows=rows,
        node_attributes={name: each.take(nodes) for name, each in source.node_attributes.items()},
        positions=None,
        title=title,
    )
