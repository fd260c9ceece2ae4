"""Edges that are typed or pasted. They are read just as a file of the same text would be."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from guiapp.formats.options import ReadOptions
from guiapp.formats.read import graph_of
from guiapp.formats.source import Source
from guiapp.formats.tables.read import read
from guiapp.formats.values import as_text
from guiapp.graph.columns import is_numeric
from guiapp.graph.editing.lookup import names_of
from guiapp.graph.edits import AddEdges
from guiapp.graph.graph import Graph
from guiapp.runtime.work import Job


def read_pasted(text: str, options: ReadOptions) -> Job[Graph]:
    # Ids must stay as typed, to match those of the open graph.
    options = options.choosing({"two_mode": False})
    with TemporaryDirectory() as folder:
        path = Path(folder, "pasted.txt")
        path.write_text(text, "utf-8", "replace", newline="")
        source = Source(path, "utf-8")
        return (yield from graph_of(source, (yield from read(source, options)), options))


def as_addition(pasted: Graph, *, one_way: bool | None) -> AddEdges:
    """Among arcs, an edge that runs both ways is two."""
    rows, count = pasted.rows, len(pasted.rows.ends)
    both_ways = ~rows.one_way & (rows.ends[:, 0] != rows.ends[:, 1]) & bool(one_way)
    rows = rows.take(np.append(np.arange(count), np.flatnonzero(both_ways)))
    sources, targets = np.concatenate([rows.ends[:count], rows.ends[count:, ::-1]]).T
    return AddEdges(
        names_of(pasted, sources),
        names_of(pasted, targets),
        tuple(rows.weights.tolist()) if (rows.weights != 1).any() else None,
        one_way,
        {
            name: tuple((column if is_numeric(column) else as_text(column)).to_pylist())
            for name, column in rows.attributes.items()
        },
    )
