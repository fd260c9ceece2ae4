"""What a page may say about nodes. It is made from a state that has lost everything else."""

import copy
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.drawing.label_choices import LabelChoice
from guiapp.formats.partitions import attribute_named
from guiapp.formats.values import as_text
from guiapp.graph.filters import Filters
from guiapp.graph.graph import SIDE_ATTRIBUTES, Graph
from guiapp.model.slice_state import SliceState, filters_behind
from guiapp.model.state import State
from guiapp.runtime.arrays import Bools, Int64s

IDS = ""
"""Stands for the nodes' ids among the names of attributes, as it does in `Graph.label_column`."""
_NAMES = "\0names"


def offered_attributes(state: State) -> list[str]:
    """What names the nodes comes first."""
    return list(dict.fromkeys([_name_source(state), IDS, *state.whole.node_attributes]))


def shown_attributes(state: State, *, is_collapsed: bool = False) -> list[str]:
    """Those that the picture gives away already."""
    appearance, shown = state.appearance, required_attributes(state)
    has_labels = appearance.label_count != 0 or any(each.is_wanted for each in state.label_choices.values())
    if appearance.labels and has_labels:
        shown.append(_name_source(state))
    if not is_collapsed:
        shown += drawn_attributes(state).values()
    return [name for name in offered_attributes(state) if name in shown]


def required_attributes(state: State) -> list[str]:
    """Two modes are part of the score, and show in the shapes."""
    graph = state.graph
    if not state.scoring.two_mode or graph.sides is None:
        return []
    columns = [name for name in graph.node_attributes if name.lower() in SIDE_ATTRIBUTES]
    return [name for name in columns if _has_sides(graph, name)][:1]


def attributes_named(state: State, names: Iterable[str]) -> tuple[str, ...]:
    """As a script gives them: in any case, and with `id` for the ids unless a column has that name."""
    has_id_column = any(name.lower() == "id" for name in state.whole.node_attributes)
    return tuple(
        IDS
        if name == IDS or (name.lower() == "id" and not has_id_column)
        else attribute_named(state.whole, name)
        for name in map(str, names)
    )


@dataclass(frozen=True, eq=False)
class Disclosure:
    state: State
    """With only the ticked attributes. A node that may not be named goes by a number, such as #7."""
    is_named: Bools
    fields: dict[str, pa.Array]
    """The text of each ticked attribute by node, but for the one that gives the names."""
    hidden_filter: str
    """The caption's words for a filter by an attribute that is not ticked."""

    @classmethod
    def of(cls, state: State, ticked: Collection[str], present: Int64s, numbers: Int64s) -> Disclosure:
        """Only the `present` nodes may be named. `numbers` must not follow the order of the ids."""
        ticked = [
            name for name in offered_attributes(state) if name in (*ticked, *required_attributes(state))
        ]
        graph, source = state.graph, _name_source(state)
        texts = {name: _texts(graph, name) for name in ticked}
        names = texts.pop(source, pa.nulls(graph.node_count, pa.string()))
        if IDS in texts:
            names = pc.coalesce(names, texts[IDS] if source in ticked else texts.pop(IDS))
        is_named = np.array(names.is_valid()) & _may_be_named(state, present)
        stand_ins = pc.binary_join_element_wise("#", pa.array(numbers).cast(pa.string()), "")
        published = named(_with_columns(graph, ticked), pc.if_else(is_named, names, stand_ins))

        usual = {"colour": "community", "shape": "uniform", "size": "degree"}
        cues: dict[str, Any] = {
            f"{cue}_by": usual[cue] for cue, name in drawn_attributes(state).items() if name not in ticked
        }
        appearance, choices = replace(state.appearance, **cues), dict(state.label_choices)
        if not is_named.any():
            appearance, choices = replace(appearance, label_count=0), {}
        else:
            unnamed = graph.name_texts.take(present[~is_named[present]]).to_pylist()
            choices |= dict.fromkeys(unnamed, LabelChoice(shown=False))

        is_all_named = (
            source in ticked and is_named.all() and not any(each.shown is False for each in choices.values())
        )
        if isinstance(state, SliceState) and not is_all_named:
            # Its default names were made from all the slices' labels.
            state = replace(state, lasting_styles=replace(state.lasting_styles, namer=None))

        kept, filters = state.filter_state, filters_behind(state)
        is_secret = filters.attribute is not None and filters.attribute not in ticked
        return cls(
            replace(
                state,
                graph=published,
                filter_state=kept and replace(kept, whole=_with_columns(kept.whole, ticked)),
                appearance=appearance,
                label_choices=choices,
            ),
            is_named,
            texts,
            Filters(filters.attribute, filters.values).describe()[0] if is_secret else "",
        )

    @property
    def names(self) -> pa.Array:
        return self.state.graph.node_attributes[_NAMES]

    def note(self, text: str) -> str:
        return text.replace(self.hidden_filter, "some of the nodes", 1) if self.hidden_filter else text

    def may_profile(self, attribute: str) -> bool:
        return attribute in self.fields


def named(graph: Graph, names: pa.Array) -> Graph:
    return _with(graph, {**graph.node_attributes, _NAMES: names}).labelled_by(_NAMES)


def _name_source(state: State) -> str:
    return state.graph.label_attribute or IDS


def drawn_attributes(state: State) -> dict[str, str]:
    """By cue, the attributes that the nodes are drawn by."""
    appearance = state.appearance
    chosen = {
        "colour": (appearance.colour_by, appearance.colour_column),
        "shape": (appearance.shape_by, appearance.shape_column),
        "size": (appearance.size_by, appearance.size_column),
    }
    if required_attributes(state):
        del chosen["shape"]
    columns = state.whole.node_attributes
    return {cue: name for cue, (source, name) in chosen.items() if source == "attribute" and name in columns}


def _may_be_named(state: State, present: Int64s) -> Bools:
    """Someone who hid a label, or asked for just a few by name, meant the others to go unnamed."""
    graph, choices = state.graph, state.label_choices

    def among(ids: list[str]) -> Bools:
        return np.array(pc.is_in(graph.name_texts, pa.array(ids, graph.name_texts.type)))

    allowed = np.zeros(graph.node_count, bool)
    allowed[present] = True
    wanted = [name for name, choice in choices.items() if choice.is_wanted]
    if state.appearance.label_count == 0 and wanted:
        allowed &= among(wanted)
    return allowed & ~among([name for name, choice in choices.items() if choice.shown is False])


def _texts(graph: Graph, name: str) -> pa.Array:
    texts = (graph.name_texts if name == IDS else as_text(graph.node_attributes[name])).cast(pa.string())
    return pc.if_else(pc.equal(texts, ""), None, texts)


def _has_sides(graph: Graph, name: str) -> bool:
    return _with(graph, {name: graph.node_attributes[name]}, forget="sides").sides is not None


def _with_columns(graph: Graph, names: Collection[str]) -> Graph:
    columns = {name: column for name, column in graph.node_attributes.items() if name in names}
    return _with(graph, columns).labelled_by(IDS)


def _with(graph: Graph, columns: dict[str, pa.Array], forget: str = "") -> Graph:
    """It shares all that has been worked out for the graph."""
    twin = copy.copy(graph)
    vars(twin)["node_attributes"] = columns
    vars(twin).pop(forget, None)
    return twin
