"""Editing a graph from a script."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from guiapp.api.inputs import InputAdapter
from guiapp.api.progress import run
from guiapp.api.sources import AnyGraph
from guiapp.graph import edits
from guiapp.graph.graph import Graph
from guiapp.model.operations.edit_graph import with_edits
from guiapp.model.operations.open import open_graph
from guiapp.runtime.errors import CoterieError

type Pair = tuple[Hashable, Hashable]


def edit_graph(
    graph: AnyGraph,
    *,
    rename: Mapping[Hashable, Hashable] | None = None,
    merge: Mapping[Hashable, Hashable] | None = None,
    keep_loops: bool = False,
    remove_nodes: Iterable[Hashable] = (),
    remove_edges: Iterable[Pair] = (),
    add_nodes: Iterable[Hashable] = (),
    add_edges: Iterable[Sequence[Any]] = (),
    reweight: Mapping[Pair, float] | None = None,
    node_values: Mapping[str, Mapping[Hashable, Any]] | None = None,
    edge_values: Mapping[str, Mapping[Pair, Any]] | None = None,
) -> Graph:
    """The graph after these edits, made in this order. Its `notes` say what they did besides.

    `merge` maps each node to the one that it becomes part of. With `keep_loops`, an edge between the two
    stays as a self-loop. An added edge is (source, target) or (source, target, weight).
    """
    result = InputAdapter(graph).graph

    def edges(pairs: Iterable[Pair]) -> edits.Edges:
        return edits.Edges(*_ends(list(pairs), 2), directed=result.directed)

    added = list(add_edges)
    ends = _ends(added, 3)
    weights = tuple(_weight(each[2]) if len(each) > 2 else 1.0 for each in added)
    rename, merge, reweight = rename or {}, merge or {}, reweight or {}
    wanted: list[edits.GraphEdit] = [
        edits.RenameNodes(_texts(rename), _texts(rename.values())),
        edits.MergeNodes(_texts(merge), _texts(merge.values()), bool(keep_loops)),
        edits.RemoveNodes(_texts(remove_nodes)),
        edits.RemoveEdges(edges(remove_edges)),
        edits.AddNodes(_texts(add_nodes)),
        edits.AddEdges(*ends, weights),
        edits.Reweight(edges(reweight), tuple(map(_weight, reweight.values()))),
        *(edits.SetNodeValues(name, _texts(of), _values(of)) for name, of in (node_values or {}).items()),
        *(edits.SetEdgeValues(name, edges(of), _values(of)) for name, of in (edge_values or {}).items()),
    ]
    snapshot = run(with_edits(open_graph(result), *filter(edits.item_count, wanted)))
    return replace(snapshot.state.graph, positions=snapshot.positions, notes=snapshot.notes)


def _texts(names: Iterable[Hashable]) -> edits.Names:
    return (names,) if isinstance(names, str) else tuple(map(str, names))


def _ends(edges: Sequence[Sequence[Any]], most: int) -> tuple[edits.Names, edits.Names]:
    for edge in edges:
        if isinstance(edge, str) or not (hasattr(edge, "__len__") and 2 <= len(edge) <= most):
            raise CoterieError(f"An edge is a source and a target, not {edge!r:.60}.")
    return _texts([edge[0] for edge in edges]), _texts([edge[1] for edge in edges])


def _weight(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError) as error:
        raise CoterieError(f"A weight is a number, not {value!r:.60}.") from error


def _values(by_item: Mapping[Any, Any]) -> tuple[edits.Value, ...]:
    values = (each.item() if isinstance(each, np.generic) else each for each in by_item.values())
    return tuple(each if isinstance(each, edits.Value) else str(each) for each in values)
