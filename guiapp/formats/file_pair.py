"""Files that were given together: a graph or its slices, and the table of their nodes."""

from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path

from guiapp.formats import archive
from guiapp.formats.errors import TableOfNodes, naming
from guiapp.formats.options import DEFAULTS
from guiapp.formats.registry import format_of, open_source
from guiapp.formats.tables.read import open_table
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job


class _Holds(IntEnum):
    NODES = 0
    EITHER = 1
    EDGES = 2


def graphs_and_nodes(paths: Sequence[Path]) -> Job[tuple[list[Path], Path | None]]:
    """Which is which, by their content or else by their names. Several graphs must be of one format."""
    holds = []
    for path in paths:
        holds.append((yield from _content_of(path)))
    least = [path for path, each in zip(paths, holds, strict=True) if each == min(holds)]
    nodes = least[0] if len(least) == 1 else None
    if nodes is None and min(holds) is not _Holds.EDGES:
        name = archive.node_member([each.name for each in least], "")
        nodes = next((each for each in least if each.name == name), None)
    graphs = [path for path in paths if path is not nodes]
    are_graphs = all(
        each is not _Holds.NODES for path, each in zip(paths, holds, strict=True) if path is not nodes
    )
    if not are_graphs or len({each.suffix.lower() for each in graphs}) > 1:
        raise CoterieError(
            "Open one file at a time, a graph together with the table of its nodes, "
            "or files of one format that each hold a slice."
        )
    return graphs, nodes


def _content_of(path: Path) -> Job[_Holds]:
    with naming(path):
        source = open_source(path)
        if not format_of(source).is_table:
            return _Holds.EDGES
        plan = (yield from open_table(source, DEFAULTS, whole=False)).plan
    if isinstance(plan.question, TableOfNodes):
        return _Holds.NODES
    return _Holds.EITHER if plan.table.named_ends is None else _Holds.EDGES
