"""Reading and writing files."""

import math
import os
from collections.abc import Iterable
from typing import Any, get_args

import pyarrow as pa

from guiapp.api.inputs import InputAdapter, Membership, Positions, heeded
from guiapp.api.progress import run
from guiapp.api.sources import AnyGraph, AnyPath, Table, as_path, read_any
from guiapp.formats.options import ReadOptions
from guiapp.formats.write import TableKind
from guiapp.graph.filters import EdgeFilter, Filters
from guiapp.graph.graph import Graph
from guiapp.graph.named_sides import value_text
from guiapp.model.operations.filter import filtered
from guiapp.model.operations.open import open_graph
from guiapp.model.operations.projection import projected
from guiapp.model.operations.use_partition import find_partition, partition_in_file
from guiapp.model.overrides import Overrides
from guiapp.runtime.arrays import Int32s
from guiapp.runtime.errors import CoterieError
lazy from guiapp.model.operations.save import as_graph, store

_BY_NUMBER = ("weight", "source", "target", "time", "layer", "sheet")


def read_graph(
    path: AnyGraph, weight: str | int | None = None, *, nodes: Table | AnyPath | None = None, **options: Any
) -> Graph:
    """Read a file, a project, a table or a matrix. `graph.notes` says what was merged, skipped or assumed.

    `weight` names the edge column to use and `nodes` a node table to join. The other options are those of
    the command line: `source`, `target`, `more_targets`, `time`, `layer`, `split`, `two_mode`, `shape`,
    `keep_diagonal`, `all_nodes`, `negative`, `sheet`, `encoding`, `separator`, `header` and `decimal`.
    """
    options["weight"] = weight
    options.update((name, str(options[name])) for name in _BY_NUMBER if options.get(name) is not None)
    more = options.get("more_targets") or ()
    options["more_targets"] = tuple(map(str, [more] if isinstance(more, str | int) else more))
    return read_any(path, ReadOptions(**options), nodes).graph


def filter_graph(
    graph: AnyGraph,
    *,
    where: tuple[str, Iterable[object]] | None = None,
    edge_where: tuple[str, Iterable[object]] | None = None,
    edge_range: tuple[str, float | None, float | None] | None = None,
    no_loops: bool = False,
    min_weight: float = 0.0,
    min_degree: int = 0,
    core: int = 0,
    largest_component: bool = False,
) -> Graph:
    """What the filters leave, applied in this order. `where` is an attribute and the values to keep.

    `edge_where` is the same for edges. `edge_range` is an edge attribute with its least and greatest value.
    """
    whole, (attribute, values) = InputAdapter(graph).graph, where or (None, ())
    edge_values = [] if edge_where is None else [(edge_where[0], text) for text in _texts(edge_where[1])]
    if edge_where is not None and not edge_values:
        raise CoterieError("`edge_where` needs at least one value to keep.")
    filters = Filters(
        attribute=attribute,
        values=_texts(values),
        edges=EdgeFilter.of(edge_values, edge_range),
        no_loops=bool(no_loops),
        least_weight=float(min_weight),
        least_degree=math.ceil(min_degree),
        core=math.ceil(core),
        largest_component=bool(largest_component),
    )
    return as_graph(run(filtered(open_graph(whole), filters)))


def _texts(values: Iterable[object]) -> tuple[str, ...]:
    listed = [values] if isinstance(values, str) else list(values)
    return tuple(pa.array([each]).cast(pa.string()).fill_null("")[0].as_py() for each in listed)


def project_graph(graph: AnyGraph, side: object) -> Graph:
    """One side of a two-mode graph, named by its value of `mode` or `bipartite`, as a graph of its own.

    Two nodes are joined by the number of neighbours that they share. Weights and direction play no part,
    and negative edges are left out.
    """
    return run(projected(open_graph(InputAdapter(graph).graph), value_text(side))).state.graph


def read_partition(graph: AnyGraph, source: AnyPath, name: str | None = None) -> Int32s:
    """The membership that a partition file, a project or a node attribute gives the graph's nodes.

    `name` picks one of a project's partitions, or a table's column. Nodes that had no value give a warning.
    """
    given, path = InputAdapter(graph), as_path(source)
    attributes = given.graph.node_attributes
    if name is not None:
        found = run(partition_in_file(given.graph, path, name))
    else:
        found = run(find_partition(given.graph, os.fspath(source if source in attributes else path)))
    return given.outward(heeded(found).membership)


def write_graph(
    graph: AnyGraph,
    path: AnyPath,
    membership: Membership | None = None,
    positions: Positions | None = None,
    *,
    table: TableKind | None = None,
    resolution: float | None = None,
    weighted: bool | None = None,
    directed: bool | None = None,
    two_mode: bool | None = None,
    objective: str | None = None,
    force: bool = False,
) -> tuple[str, ...]:
    """Write the format that the extension names, and return notes on what it could not hold.

    A CSV file gets one `table`: "membership" if one is given and otherwise "edges", unless you name
    one of these, "nodes" or "communities". Short of `force`, it replaces neither the file that the graph
    was read from nor a project with work that would be lost.
    """
    if table not in (None, *get_args(TableKind)):
        raise CoterieError(f"There is no table '{table}'. Choose from: {', '.join(get_args(TableKind))}.")
    snapshot = InputAdapter(graph, two_mode).snapshot(
        Overrides(
            resolution=resolution,
            weighted=weighted,
            directed=directed,
            two_mode=two_mode,
            objective=objective,
        ),
        membership,
        positions,
    )
    usual: TableKind = "edges" if membership is None else "membership"
    return run(store(snapshot, as_path(path), table or usual, force=force))
