"""What the nodes can be coloured, shaped and sized by, as entries for the appearance dialog."""

from guiapp.analysis.node_measures import measures_for
from guiapp.drawing.shapes import MOST_NODES_WITH_COMMUNITY_SHAPES
from guiapp.graph.columns import is_numeric
from guiapp.graph.scoring import AttributeKind
from guiapp.model.state import State
from guiapp.runtime.text import one_line

type Source = tuple[str, str]
"""As `Appearance` has it: what kind of thing, and the column if it is an attribute."""
type Entries = list[tuple[str, Source | None]]
_ALIKE = ("Nothing: all alike", ("uniform", ""))
_LINE = ("", None)


def colour_sources(state: State) -> Entries:
    columns = _columns(
        state.attributes.names(), state.appearance.colour_by, state.appearance.colour_column, state
    )
    return [("Community", ("community", "")), *columns, _LINE, *_measures(state)]


def shape_sources(state: State) -> Entries:
    look, is_small = state.appearance, state.graph.node_count <= MOST_NODES_WITH_COMMUNITY_SHAPES
    columns = _columns(
        state.attributes.names(AttributeKind.CATEGORY), look.shape_by, look.shape_column, state
    )
    return [_ALIKE, *[("Community", ("community", ""))] * is_small, *columns]


def size_sources(state: State) -> Entries:
    degree, strength, *others = _measures(state)
    numeric = [name for name, column in state.graph.node_attributes.items() if is_numeric(column)]
    return [degree, strength, _ALIKE, *_columns(numeric, "", "", state), _LINE, *others]


def _measures(state: State) -> Entries:
    return [(each.heading(state.network), (each.name, "")) for each in measures_for(state.network)]


def _columns(names: list[str], source: str, chosen: str, state: State) -> Entries:
    """With the one that is chosen, which a script may have picked from any."""
    if source == "attribute" and chosen not in names and chosen in state.graph.node_attributes:
        names = [*names, chosen]
    return [_LINE, *((one_line(name), ("attribute", name)) for name in names)] if names else []
