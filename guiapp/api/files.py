"""Reading and writing files."""

import os
from pathlib import Path
from typing import Any

from guiapp.api.inputs import AnyGraph, Given, Membership, Positions
from guiapp.document.state import begin
from guiapp.document.storage import convert, store
from guiapp.formats import partitions, reading
from guiapp.formats.options import ReadOptions
from guiapp.formats.project.contents import is_project
from guiapp.formats.project.reading import amended, read_project, with_communities
from guiapp.formats.writing import TableKind
from guiapp.graph.graph import Graph
from guiapp.graph.network import Scoring
from guiapp.runtime.arrays import Int32s
from guiapp.runtime.work import finish

AnyPath = str | os.PathLike[str]


def read_graph(
    path: AnyPath, weight: str | None = None, *, nodes: AnyPath | None = None, **options: Any
) -> Graph:
    """Read any supported file, or a project. `graph.notes` says what was merged, skipped or assumed.

    `weight` names the edge column to use and `nodes` a node table to join. The other options settle an
    ambiguous table, as those of the command line do: `source`, `target`, `sheet`, `separator`, `header`,
    `decimal`, `shape` and `negative`.
    """
    chosen = ReadOptions(weight=weight, nodes=None if nodes is None else Path(nodes), **options)
    if not is_project(Path(path)):
        return finish(reading.read_graph(Path(path), chosen))
    project = finish(read_project(Path(path)))
    graph = finish(amended(project.graph, chosen))
    return with_communities(graph, project.partition.membership, project.community_names)


def read_partition(graph: AnyGraph, source: AnyPath) -> Int32s:
    """The membership that a partition file, or a node attribute of this name, gives the graph's nodes."""
    given = Given(graph)
    return given.outward(partitions.find_partition(given.graph, os.fspath(source)).membership)


def write_graph(
    graph: AnyGraph,
    path: AnyPath,
    membership: Membership | None = None,
    positions: Positions | None = None,
    *,
    table: TableKind = "edges",
    resolution: float = 1.0,
    weighted: bool = True,
    directed: bool = False,
) -> tuple[str, ...]:
    """Write the format that the extension names, and return notes on what it could not hold.

    A CSV file gets one `table`: "edges" unless another is named ("nodes", "membership", "communities").
    """
    given, scoring = Given(graph), Scoring(resolution, weighted, directed)
    placed = given.placed(positions)
    if membership is None:
        return finish(convert(placed, scoring, Path(path), table))
    snapshot = finish(begin(placed, scoring, 0, given.assignment(membership), "Partition given by a script"))
    return finish(store(snapshot, Path(path), table))
