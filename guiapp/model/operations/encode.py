"""Colouring, shaping and sizing the nodes by something that a script has named."""

from dataclasses import replace
from typing import Any

from guiapp.analysis.node_measures import NODE_MEASURES, measures_for
from guiapp.formats.errors import shown
from guiapp.model.state import State
from guiapp.runtime.errors import CoterieError

CUES = ("colour", "shape", "size")
_WORDS = {"colour": ("community",), "shape": ("community", "uniform"), "size": ("uniform",)}
_NEVER_COLUMNS = ("degree", "strength", "uniform")


def encoded_by(state: State, cue: str, name: str) -> State:
    """`cue` is one of `CUES`. An attribute comes before a measure or a word of the same name."""
    columns = [
        each for each in state.whole.node_attributes if cue != "size" or state.attributes.is_numeric(each)
    ]
    measures = [] if cue == "shape" else [each.name for each in measures_for(state.network)]
    words, word = [*_WORDS[cue], *measures], name.casefold().replace("-", "_")
    alike = [name] if name in columns else [each for each in columns if each.casefold() == name.casefold()]
    if alike and not (cue == "size" and name in _NEVER_COLUMNS):
        source, column = "attribute", alike[0]
    elif word in words:
        source, column = word, ""
    elif cue != "shape" and word in NODE_MEASURES:
        raise CoterieError(
            f"{NODE_MEASURES[word].title} needs a graph with direction, and direction switched on."
        )
    else:
        raise CoterieError(
            f"The nodes have no {'numeric ' * (cue == 'size')}attribute {shown(name)} to {cue} them by. "
            f"They have: {', '.join(columns) or 'none'}. Or choose from: {', '.join(words)}."
        )
    fields: dict[str, Any] = {f"{cue}_by": source, f"{cue}_column": column}
    return replace(state, appearance=replace(state.appearance, **fields))
