"""What a selection stands for in a sliced graph, and so becomes in another slice."""

from typing import NamedTuple

import numpy as np

from guiapp.graph.slices import Slices
from guiapp.graph.slicing.spans import span_of
from guiapp.runtime.arrays import Int32s, Int64s


class Followed(NamedTuple):
    nodes: Int64s
    """Of the unsliced graph, rising. They need not be in the slice on show."""
    communities: Int64s
    """If there are any, the selection was just their members, and it is they that are followed."""

    @classmethod
    def of(cls, slices: Slices, membership: Int32s, copies: Int64s) -> Followed:
        """`copies` are distinct, and may be of several slices."""
        homes, is_touched = np.flatnonzero(np.bincount(membership[copies])), np.zeros(len(slices), bool)
        is_touched[slices.slice_of_copy[copies]] = True
        nodes = np.flatnonzero(np.bincount(slices.node_of_copy[copies]))
        are_whole = len(nodes) > 1 and len(copies) == np.count_nonzero(
            np.isin(membership[is_touched[slices.slice_of_copy]], homes, kind="table")
        )
        return cls(nodes, homes if are_whole else homes[:0])

    def copies_in(self, slices: Slices, membership: Int32s, index: int) -> Int64s:
        span = span_of(slices, index)
        if len(self.communities):
            return span.start + np.flatnonzero(np.isin(membership[span], self.communities))
        return span.start + np.flatnonzero(np.isin(slices.node_of_copy[span], self.nodes))
