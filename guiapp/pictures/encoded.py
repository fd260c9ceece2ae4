"""Working out the attributes and measures that a state's appearance asks for."""

from dataclasses import replace

import numpy as np

from guiapp.analysis.node_measures import NODE_MEASURES, NodeMeasure
from guiapp.drawing.colour_lists import colours_in
from guiapp.drawing.encodings import Colouring, Encodings, Shaping
from guiapp.drawing.node_values import NodeValues
from guiapp.drawing.shapes import NodeShapes, shapes_of_communities, shows_community_shapes
from guiapp.drawing.sizes import DIRECT_SIZES, Sizes
from guiapp.graph.attributes import Categories, Numbers
from guiapp.graph.partition import Partition
from guiapp.model.state import State
from guiapp.runtime.work import Job, Progress


def measures_drawn(state: State) -> list[NodeMeasure]:
    appearance = state.appearance
    names = [appearance.colour_by, "" if appearance.size_by in DIRECT_SIZES else appearance.size_by]
    return [measure for name in names if (measure := _measure(state, name))]


def encodings_of(state: State, partition: Partition) -> Job[Encodings]:
    """A column or a measure that the graph lacks is passed over."""
    appearance, columns = state.appearance, state.whole.node_attributes
    colouring = shaping = sizing = None
    own = colours_in(appearance.node_palette)
    yield Progress("Reading the attributes")
    if measure := _measure(state, appearance.colour_by):
        colouring = Colouring.of_numbers((yield from _values(measure, partition)), own)
    elif appearance.colour_by == "attribute" and (name := appearance.colour_column) in columns:
        if isinstance(attribute := state.attributes[name], Numbers):
            colouring = Colouring.of_numbers(NodeValues(name, attribute.numbers), own)
        else:
            colouring = Colouring.of_categories(*_categories(state, name), own)
    if appearance.shape_by == "attribute" and appearance.shape_column in columns:
        shaping = Shaping.of(*_categories(state, appearance.shape_column))
    if appearance.size_by not in DIRECT_SIZES and (measure := _measure(state, appearance.size_by)):
        sizing = yield from _values(measure, partition)
        # The sizes are kept with the values, so the window need not sort the nodes.
        Sizes.of(state.graph, np.zeros((0, 2))).styled(state.graph, state.network, appearance, sizing)
    return Encodings(colouring, shaping, sizing)


def community_shape(state: State, community: int) -> float | None:
    """None unless the communities have shapes."""
    is_shaped = shows_community_shapes(
        state.appearance, state.graph, NodeShapes.of(state.graph, state.scoring)
    )
    return float(shapes_of_communities(np.array(community))) if is_shaped else None


def _measure(state: State, name: str) -> NodeMeasure | None:
    measure = NODE_MEASURES.get(name)
    return measure if measure is not None and measure.applies(state.network) else None


def _values(measure: NodeMeasure, partition: Partition) -> Job[NodeValues]:
    numbers = yield from measure.values(partition)
    return NodeValues(measure.heading(partition.network), numbers, measure.spell)


def _categories(state: State, name: str) -> tuple[Categories, Categories]:
    """In the whole graph, and under the filters."""
    attributes = state.attributes
    return replace(attributes, kept=None).categories(name), attributes.categories(name)
