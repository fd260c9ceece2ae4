"""Showing, hiding, sizing and moving nodes' labels and communities' names on the map."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from guiapp.drawing.label_choices import with_choices
from guiapp.model.state import State


def with_node_labels(state: State, names: Iterable[object], **changes: Any) -> State:
    """For the nodes with these ids. `changes` are those of `with_choices`."""
    choices = with_choices(state.label_choices, map(str, names), **changes)
    return state if choices == state.label_choices else replace(state, label_choices=choices)


def with_map_names(state: State, communities: Iterable[int], **changes: Any) -> State:
    styles = state.history.styles
    choices = with_choices(styles.name_choices, communities, **changes)
    return (
        state if choices == styles.name_choices else state.with_styles(replace(styles, name_choices=choices))
    )


def with_usual_labels(state: State) -> State:
    return replace(state.with_styles(replace(state.history.styles, name_choices={})), label_choices={})
