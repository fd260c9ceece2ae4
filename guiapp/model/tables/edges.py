"""The table of edges, with a row for each as it was listed."""

from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa

from guiapp.formats.values import texts
from guiapp.graph.graph import Graph
from guiapp.model.tables.cells import Cells, SharedCells
from guiapp.model.tables.search import node_cells
from guiapp.model.tables.tables import DataTable, TableColumn, TableSubject, attribute_columns, plain_column
from guiapp.runtime.arrays import Integers
from guiapp.runtime.work import Job, Progress

_WHEREABOUTS = "between", "inside"
_own: WeakKeyDictionary[Graph, list[TableColumn]] = WeakKeyDictionary()
"""The columns that no partition changes, which so keep their order. They must not refer to the graph."""


def edge_table(subject: TableSubject) -> Job[DataTable]:
    graph, rows, membership = subject.graph, subject.graph.rows, subject.partition.membership
    yield Progress("Listing the edges")
    if graph not in _own:
        labels, weights = node_cells(graph).labels, pa.array(rows.weights)
        attributes = [(name, Cells(partial(rows.attributes.__getitem__, name))) for name in rows.attributes]
        _own[graph] = [
            _shared("source", "Source", labels, rows.ends[:, 0]),
            _shared("target", "Target", labels, rows.ends[:, 1]),
            plain_column("weight", "Weight", Cells(lambda: weights), meaning="As listed. Repeats add up"),
            *(yield from attribute_columns(attributes)),
        ]
    yield Progress("Listing the edges")
    is_inside = membership[rows.ends[:, 0]] == membership[rows.ends[:, 1]]
    where = _shared("where", "Communities", Cells(partial(texts, _WHEREABOUTS)), is_inside.view(np.uint8))
    columns = [*_own[graph][:3], where, *_own[graph][3:]]
    searched = [each.cells for each in columns if each.key != "weight"]
    return DataTable(subject, len(rows.ends), columns, searched, np.arange(len(rows.ends)))


def _shared(key: str, title: str, distinct: Cells, index: Integers) -> TableColumn:
    values = distinct.values
    return TableColumn(
        key, title, SharedCells(distinct, index), lambda item: str(values[int(index[item])].as_py())
    )
