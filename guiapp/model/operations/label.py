"""Choosing the column that names the nodes, wherever they are named."""

from dataclasses import replace

from guiapp.model.state import State


def with_label_column(state: State, column: str | None) -> State:
    """As `Graph.label_column`. Nothing that has been worked out for the graph is lost."""
    whole = state.whole.labelled_by(column)
    if whole is state.whole:
        return state
    if state.filter_state is None:
        return replace(state, graph=whole)
    graph = whole if state.graph is state.whole else state.graph.labelled_by(column)
    return replace(state, graph=graph, filter_state=replace(state.filter_state, whole=whole))
