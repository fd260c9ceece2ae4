"""One slice as an ordinary study, for whatever has no meaning across slices."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

from msgspec import structs

from guiapp.drawing.palette import Styles
from guiapp.graph.filters import Filters
from guiapp.graph.graph import Graph
from guiapp.graph.slicing.spans import span_of, within
from guiapp.model.drops import Drops
from guiapp.model.history import History
from guiapp.model.state import State
from guiapp.runtime.arrays import Int32s
lazy from guiapp.graph.slicing.copies import one_slice, slice_revision


@dataclass(frozen=True, eq=False, kw_only=True)
class SliceState(State):
    """Its communities have the names and colours that they have through time."""

    lasting_styles: Styles
    sliced: Graph
    sliced_filters: Filters
    """Those that left `sliced`."""
    index: int

    @cached_property
    def styles(self) -> Styles:
        return self.lasting_styles

    def styles_at(self, position: int) -> Styles:
        return self.lasting_styles


def filters_behind(state: State) -> Filters:
    """A slice has none of its own, and yet is only what they left."""
    return state.sliced_filters if isinstance(state, SliceState) else state.filters


def graph_of_slice(state: State, index: int) -> Graph:
    """Its revision tells of the filters too, so that no check passes for the slice under others."""
    graph = one_slice(state.graph, index)
    if not state.subset_digest:
        return graph
    step = structs.replace(graph.provenance[-1], revision=f"{graph.revision}, {state.subset_digest}")
    return replace(graph, provenance=(*graph.provenance[:-1], step))


def checked_slices(state: State) -> list[int]:
    """Those for which a check may hold."""
    assert state.graph.slices is not None
    revisions = {each.conditions.origin.revision for each in state.checks}
    return [
        index
        for index, label in enumerate(state.graph.slices.labels)
        if any(each.startswith(slice_revision(state.graph, label)) for each in revisions)
    ]


def state_of_slice(state: State, index: int, graph: Graph, membership: Int32s | None, cursor: int) -> State:
    """`graph` is the slice's, and `membership` is that of all copies at the `cursor`."""
    slices = state.graph.slices
    assert slices is not None
    styles = Styles() if membership is None else state.styles_at(cursor)
    histories: tuple[History, ...] = ()
    if membership is not None:
        name = f"{state.history.name}, {slices.labels[index]}"
        histories = (History.given(name, membership[span_of(slices, index)], styles.chosen_only),)
    shared = {each.name: getattr(state, each.name) for each in fields(State)}
    return replace(
        SliceState(
            **shared, lasting_styles=styles, sliced=state.graph, sliced_filters=state.filters, index=index
        ),
        graph=graph,
        filter_state=None,
        scoring=replace(state.scoring, coupling=None),
        histories=histories,
        shown=0,
        checks=tuple(each for each in state.checks if each.conditions.origin.revision == graph.revision),
        drops=Drops(),
        pins=within(slices, index, state.pins),
        fixed=within(slices, index, state.fixed),
        moved=within(slices, index, state.moved),
    )
