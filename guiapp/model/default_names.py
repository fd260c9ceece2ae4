"""Default community names, which come from the leading members."""

from functools import cached_property

import numpy as np

from guiapp.graph.graph import Graph
from guiapp.model.history import History
from guiapp.runtime.arrays import Int64s


class DefaultNames:
    def __init__(self, graph: Graph, history: History) -> None:
        self._graph, self._history = graph, history

    def name(self, community: int) -> str | None:
        """None where the leader's label is a bare number, which would say less than the community's own."""
        leaders, hierarchy = self._leaders, self._history.hierarchy
        if community >= len(leaders) or leaders[community] < 0:
            return None
        label = " ".join(self._graph.label(int(leaders[community])).split())
        if not any(each.isalpha() for each in label):
            return None
        parent = hierarchy.parent_of(community)
        leads_parent = parent is not None and leaders[parent] == leaders[community]
        return f"{label}’s group {hierarchy.path(community)}" if leads_parent else f"{label}’s group"

    @cached_property
    def _leaders(self) -> Int64s:
        history, least_first = self._history, self._graph.ranking[::-1]
        leaders = np.full(max(int(history.leaves.max(initial=-1)) + 1, len(history.hierarchy.parents)), -1)
        for membership in reversed(history.hierarchy.levels(history.leaves)):
            leaders[membership[least_first]] = least_first
        return leaders
