"""The part of a document that is on show: all of it, or one slice as an ordinary graph.

The canvas and the pages that have no meaning across slices read this, and so never meet a copy or a coupling.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Signal, SignalInstance

from guiapp.drawing.appearance import Appearance
from guiapp.drawing.scene import Scene
from guiapp.drawing.theme import Theme
from guiapp.graph.graph import Graph
from guiapp.graph.partition import Partition
from guiapp.graph.remapping import ABSENT, Remapping
from guiapp.graph.scoring import Scoring
from guiapp.graph.slices import Slices
from guiapp.model.checks import CheckRecord
from guiapp.model.history import History
from guiapp.model.state import Snapshot
from guiapp.runtime.arrays import Float64s, Int64s, Integers
from guiapp.runtime.errors import CoterieError
from guiapp.session.document_view import DocumentView
lazy from guiapp.drawing.slice_scale import scale_of_slices
lazy from guiapp.graph.slicing.spans import span_of, within
lazy from guiapp.model.slice_state import graph_of_slice, state_of_slice

_PASSED_ON = (
    "opened",
    "nodes_changed",
    "state_changed",
    "partition_changed",
    "positions_changed",
    "selection_changed",
    "emphasis_changed",
)
_SHARED = "state", "cursor", "partition", "positions", "sizes", "selection", "carried", "firmness"
_MOST_EDGES_KEPT, _NEAR = 300_000, 2
"""Slices within the second of the one at hand keep all that was made for them."""


class OnShow(DocumentView):
    """It hears of every change before anything else does. A change of slice is a change of its nodes."""

    refused = Signal(object)

    def __init__(self, whole: DocumentView) -> None:
        super().__init__(whole)
        self._whole = whole
        self.slices: Slices | None = None
        self.index = 0
        self._graphs: dict[int, Graph] = {}
        self._made: dict[tuple[str, int | None], tuple[tuple[object, ...], Any]] = {}
        for name in _PASSED_ON:
            getattr(whole, name).connect(partial(self._pass_on, getattr(self, name)))

    @property
    def label(self) -> str | None:
        """Of the slice, if it is one."""
        return None if self.slices is None else self.slices.labels[self.index]

    def in_whole(self, nodes: Int64s) -> Int64s:
        return nodes if self.slices is None else nodes + self.slices.starts[self.index]

    def among(self, nodes: Int64s) -> Int64s:
        """Those of the whole document's nodes that are on show, by their indices here."""
        return nodes if self.slices is None else within(self.slices, self.index, nodes)

    def part_of(self, partition: Partition) -> Partition:
        """Of one that a drag would leave."""
        if self.slices is None:
            return partition
        if partition is self._whole.partition:
            return self.partition
        network, membership = self.state.network, partition.membership[span_of(self.slices, self.index)]
        return self._kept(
            "preview", self.index, (network, partition), lambda: Partition.of(network, membership)
        )

    def scene_of_slice(self, index: int, selection: Int64s, theme: Theme) -> Scene:
        """What `scene` would give after a step to another slice. `selection` is of the whole's nodes."""
        shown, self.index = self.index, index
        try:
            self._take_over()
            self.selection = self.among(selection)
            return self.scene(theme)
        finally:
            self.index = shown
            self._take_over()

    def snapshot(self, whole: Snapshot) -> Snapshot:
        """`whole` is the document as it stands."""
        return whole if self.slices is None else Snapshot(self.state, 0, self.positions)

    def select(self, nodes: Integers) -> None:
        self._whole.select(self.in_whole(np.asarray(nodes, np.int64)))

    def set_firmness(self, firmness: Float64s | None) -> None:
        if self.slices is not None and firmness is not None:
            own, firmness = firmness, np.ones(self._whole.graph.node_count)
            firmness[span_of(self.slices, self.index)] = own
        self._whole.set_firmness(firmness)

    def set_appearance(self, appearance: Appearance) -> None:
        self._whole.set_appearance(appearance)

    def rename(self, community: int, name: str) -> None:
        self._whole.rename(community, name)

    def keep_check(self, text: str, record: CheckRecord[Any]) -> None:
        self._whole.keep_check(text if self.label is None else f"{text} in {self.label}", record)

    def add_partition(self, history: History, *, scoring: Scoring | None = None) -> None:
        if self.label is None:
            self._whole.add_partition(history, scoring=scoring)
        else:
            reason = f"This partition is of {self.label} alone, so it cannot stand for all the slices."
            self.refused.emit(CoterieError(reason))

    def follow(self, index: int) -> None:
        """For the document alone, which has just changed its slice or its nodes."""
        before, self.index = self.index, index
        is_step = before != index and self.slices is not None and self.slices is self._whole.graph.slices
        self._take_over()
        self.carried = self._whole.carried
        if is_step and self.slices is not None:
            old, new = (self.slices.node_of_copy[span_of(self.slices, each)] for each in (before, index))
            places = np.searchsorted(old, new)
            self.carried = Remapping(np.where(old.take(places, mode="clip") == new, places, ABSENT), len(old))

    def announce(self) -> None:
        for name in _PASSED_ON[1:]:
            getattr(self, name).emit()

    def _pass_on(self, signal: SignalInstance) -> None:
        self._take_over()
        signal.emit()

    def _take_over(self) -> None:
        whole, index = self._whole, self.index
        self.slices, self.rules, self.zoomed_into = whole.graph.slices, whole.rules, whole.zoomed_into
        if self.slices is None:
            self._forget_slices()
            for name in _SHARED:
                setattr(self, name, getattr(whole, name))
            return
        slices, state, partition = self.slices, whole.state, whole.partition
        span, graph = span_of(slices, index), self._graph_of(index)
        self._made = {
            key: each for key, each in self._made.items() if key[1] is None or abs(key[1] - index) <= _NEAR
        }
        self.cursor = 0
        self.state = self._kept(
            "state",
            index,
            (graph, state, partition),
            lambda: state_of_slice(state, index, graph, partition.membership, whole.cursor),
        )
        network = self.state.network
        self.partition = self._kept(
            "partition",
            index,
            (network, partition),
            lambda: Partition.of(network, partition.membership[span]),
        )
        self.positions = self._kept("positions", index, (whole.positions,), lambda: whole.positions[span])
        scale = self._kept(
            "scale", None, (whole.sizes,), lambda: scale_of_slices(slices, whole.sizes, whole.positions)
        )
        self.sizes = self._kept("sizes", index, (graph, scale), lambda: scale.for_graph(graph))
        self.selection = self._kept(
            "selection", index, (whole.selection,), lambda: self.among(whole.selection)
        )
        self.firmness = None if whole.firmness is None else whole.firmness[span]

    def _graph_of(self, index: int) -> Graph:
        """Networks and measures are cached by graph, so a slice that is seen again is the same object."""
        self._kept("graphs", None, (self._whole.graph,), self._forget_slices)
        if index not in self._graphs:
            if sum(each.edge_count for each in self._graphs.values()) > _MOST_EDGES_KEPT:
                for far in [each for each in self._graphs if abs(each - index) > _NEAR][:2]:
                    del self._graphs[far]
            self._graphs[index] = graph_of_slice(self._whole.state, index)
        return self._graphs[index]

    def _forget_slices(self) -> None:
        self._graphs.clear()
        self._made.clear()

    def _kept[Value](
        self, name: str, index: int | None, sources: tuple[object, ...], make: Callable[[], Value]
    ) -> Value:
        """The same object for as long as its sources are, so that whatever was drawn from it still holds."""
        known = self._made.get((name, index))
        if known is None or any(old is not new for old, new in zip(known[0], sources, strict=True)):
            known = sources, make()
            self._made[name, index] = known
        value: Value = known[1]
        return value
