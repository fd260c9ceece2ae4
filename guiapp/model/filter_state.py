"""The part of a study that filters have set aside."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from guiapp.graph.filters import Filters
from guiapp.graph.graph import Graph, no_nodes
from guiapp.graph.remapping import Remapping
from guiapp.graph.subset import Subset
from guiapp.runtime.arrays import Float64s, Int64s


class NodeSets(NamedTuple):
    """The three sets of nodes that `State` keeps under these names."""

    pins: Int64s
    fixed: Int64s
    moved: Int64s

    def remapped(self, remapping: Remapping) -> NodeSets:
        return NodeSets(*map(remapping.nodes, self))

    @property
    def placed_by_hand(self) -> Int64s:
        return np.union1d(self.fixed, self.moved)


@dataclass(frozen=True, eq=False)
class FilterState:
    """What filters have set aside. The rest is in the state itself."""

    whole: Graph
    filters: Filters
    subset: Subset
    positions: Float64s
    """For the whole graph, though only the hidden nodes' rows count. NaN marks a node that has no place."""
    hidden_marks: NodeSets = field(default_factory=lambda: NodeSets(no_nodes(), no_nodes(), no_nodes()))
    """As indices into `whole`."""
    by_former_weight: bool = False
    """The least weight was applied to another column than the present one, as 0.1.0 could leave it."""

    @cached_property
    def remapping(self) -> Remapping:
        return Remapping(self.subset.nodes, self.whole.node_count)
