"""The sizes of nodes, where one slice is seen after or beside another."""

from dataclasses import replace

import numpy as np

from guiapp.drawing.sizes import Sizes
from guiapp.graph.slices import Slices
from guiapp.graph.slicing.spans import span_of
from guiapp.runtime.arrays import Float64s


def scale_of_slices(slices: Slices, sizes: Sizes, positions: Float64s) -> Sizes:
    """One for all slices: that which suits the largest. `sizes` and `positions` are of all copies."""
    span = span_of(slices, int(np.diff(slices.starts).argmax()))
    largest = replace(sizes, relative=sizes.relative[span]).measured(positions[span])
    return replace(largest, extent=sizes.extent)
