"""The edits that typing into the tables of nodes and edges makes."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from guiapp.formats.errors import shown
from guiapp.formats.values import named
from guiapp.graph import edits
from guiapp.graph.editing.lookup import find_nodes, names_of
from guiapp.graph.graph import Graph
from guiapp.graph.remapping import ABSENT
from guiapp.model.chosen_edges import ChosenEdges
from guiapp.model.state import State
from guiapp.model.tables.tables import ATTRIBUTE_KEY, TableColumn
from guiapp.model.typed_values import as_typed, typed_value, typed_weight
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.errors import CoterieError

type Setter = Callable[[str], edits.GraphEdit]
"""From what was typed. It raises a `CoterieError` if that will not do."""
_EDGE_HEADINGS = "source", "target", "weight"


class NameTaken(CoterieError):
    """Another node has the name, and the two may be meant to merge."""


class Cell(NamedTuple):
    text: str
    setter: Setter


def renaming(whole: Graph, name: str, label: str, wanted: str) -> edits.GraphEdit:
    """It changes what is on show, which is the label where the node has one."""
    if not wanted:
        raise CoterieError("A node needs a name.")
    if label != name and whole.label_attribute is not None:
        return edits.SetNodeValues(whole.label_attribute, (name,), (wanted,))
    if wanted != name and find_nodes(whole, [wanted])[0] != ABSENT:
        raise NameTaken(f"There is a node called {shown(wanted)} already.")
    return edits.RenameNodes((name,), (wanted,))


def cell_of(state: State, column: TableColumn, item: int, *, of_edges: bool) -> Cell | None:
    """None for one that is worked out."""
    graph, items = state.graph, np.array([item])
    is_id = column.key == ATTRIBUTE_KEY.format(0) and graph.label_attribute is not None
    if not of_edges and (column.key == "node" or is_id):
        name = str(graph.names[item])
        label = name if is_id else graph.label(item)
        return Cell(label, lambda text: renaming(state.whole, name, label, text.strip()))
    if of_edges and column.key == "weight":
        return Cell(as_typed(float(graph.rows.weights[item])), setter_for(state, None, items, of_edges=True))
    if column.key.startswith(ATTRIBUTE_KEY.format("")):
        text = as_typed(column.cells.values[item].as_py())
        return Cell(text, setter_for(state, column.title, items, of_edges=of_edges))
    return None


def attributes_of(graph: Graph, *, of_edges: bool) -> Mapping[str, pa.Array]:
    return graph.rows.attributes if of_edges else graph.node_attributes


def setter_for(state: State, attribute: str | None, items: Int64s, *, of_edges: bool) -> Setter:
    """Without an attribute, it sets the weight of edges."""

    def setter(text: str) -> edits.GraphEdit:
        if attribute is None:
            return ChosenEdges(state, items).reweighting(typed_weight(text), each_row=True)
        value = typed_value(text, attribute, attributes_of(state.whole, of_edges=of_edges)[attribute])
        if of_edges:
            return ChosenEdges(state, items).setting(attribute, value)
        return edits.SetNodeValues(attribute, names_of(state.graph, items), (value,) * len(items))

    return setter


def new_column(whole: Graph, name: str, *, is_numeric: bool, of_edges: bool) -> edits.ChangeColumn:
    taken = [
        *attributes_of(whole, of_edges=of_edges),
        *(*_EDGE_HEADINGS, whole.rows.weight_name or "") * of_edges,
    ]
    if not (name := name.strip()):
        raise CoterieError("A column needs a name.")
    if name in taken or named(taken, name):
        raise CoterieError(f"There is a column called {shown(name)} already.")
    return edits.ChangeColumn(name, "number" if is_numeric else "text", of_edges)
