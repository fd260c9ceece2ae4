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
        if community >= len(self._leaders) or self._leaders[community] < 0:
            return None
        label = " ".join(self._graph.label(int(self._leaders[community])).split())
        if not any(each.isalpha() for each in label):
            return None
        return f"{label}’s group"

    @cached_property
    def _leaders(self) -> Int64s:
        membership, least_first = self._history.result, self._graph.ranking[::-1]
        leaders = np.full(membership.max(initial=-1) + 1, -1)
        leaders[membership[least_first]] = least_first
        return leaders
