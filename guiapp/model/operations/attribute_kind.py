"""Switching a numeric attribute between categories and numbers."""

from collections.abc import Mapping
from dataclasses import replace

from guiapp.formats.partitions import attribute_named
from guiapp.graph.scoring import AttributeKind
from guiapp.model.state import State
from guiapp.runtime.errors import CoterieError


def with_kinds(state: State, kinds: Mapping[str, str]) -> State:
    """Each attribute is to be a "category" or a "number". Naming an identifier brings it in."""
    chosen = dict(state.attribute_kinds)
    for wanted, kind in kinds.items():
        name = attribute_named(state.whole, wanted)
        if kind not in list(AttributeKind):
            raise CoterieError(f"An attribute is a 'category' or a 'number', not {kind!r}.")
        if kind == AttributeKind.NUMBER:
            state.attributes.numbers(name)  # refuses text
        chosen[name] = AttributeKind(kind)
        if kind == state.attributes.usual_kind(name):
            del chosen[name]
    return replace(state, attribute_kinds=tuple(sorted(chosen.items()))) if kinds else state
