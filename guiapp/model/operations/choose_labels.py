"""Showing, hiding, sizing and moving nodes' labels and communities' names on the map."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pyarrow as pa
lazy import pyarrow.compute as pc

from guiapp.drawing.label_choices import with_choices
from guiapp.graph.graph import Graph
from guiapp.model.state import State
from guiapp.runtime.errors import CoterieError


def with_node_labels(state: State, names: Iterable[object], **changes: Any) -> State:
    """For the nodes with these ids. `changes` are those of `with_choices`."""
    choices = with_choices(state.label_choices, map(str, names), **changes)
    return state if choices == state.label_choices else replace(state, label_choices=choices)


def ids_of(graph: Graph, nodes: Iterable[object]) -> list[str]:
    """For nodes that are given by id or, failing that, by label."""
    ids = []
    for text in map(str, [nodes] if isinstance(nodes, str) else nodes):
        try:
            found = [graph.index_of(text)]
        except KeyError:
            column = graph.label_attribute
            labels = (
                pa.array([], pa.string())
                if column is None
                else graph.node_attributes[column].cast(pa.string())
            )
            found = pc.indices_nonzero(pc.equal(labels, pa.scalar(text))).to_pylist()
        if not found:
            raise CoterieError(f"No node has the id or the label '{text}'.")
        ids += [str(graph.names[node]) for node in found]
    return ids


def with_map_names(state: State, communities: Iterable[int], **changes: Any) -> State:
    styles = state.history.styles
    choices = with_choices(styles.name_choices, communities, **changes)
    return (
        state if choices == styles.name_choices else state.with_styles(replace(styles, name_choices=choices))
    )


def with_usual_labels(state: State) -> State:
    return replace(state.with_styles(replace(state.history.styles, name_choices={})), label_choices={})
