"""What a panel needs of a document: all that can be read, and the few changes that pages make."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QObject, Signal

from guiapp.drawing.appearance import Appearance
from guiapp.drawing.long_tail import MOST_COLOURED
from guiapp.drawing.palette import Styles
from guiapp.drawing.scene import Scene
from guiapp.drawing.shapes import NodeShapes
from guiapp.drawing.sizes import Sizes
from guiapp.drawing.theme import Theme
from guiapp.graph.graph import Graph
from guiapp.graph.partition import Partition
from guiapp.graph.remapping import Remapping
from guiapp.graph.scoring import Scoring
from guiapp.lessons.rules import WITHHELD, Rules
from guiapp.model.checks import CheckRecord
from guiapp.model.history import History
from guiapp.model.state import State
from guiapp.runtime.arrays import Float64s, Int64s, Integers
from guiapp.runtime.errors import CoterieError

_has_only_signs: WeakKeyDictionary[Graph, bool] = WeakKeyDictionary()


class DocumentView(QObject):
    opened = Signal()
    """Another graph took the place of the old one. The other signals follow."""
    nodes_changed = Signal()
    """There are other nodes, so indices held elsewhere mean nothing, unless `carried` takes them over."""
    state_changed = Signal()
    partition_changed = Signal()
    """The partition on show, its score or its styles changed, by a command or by the timeline."""
    positions_changed = Signal()
    selection_changed = Signal()
    emphasis_changed = Signal()
    """The firmness, the rules or the communities zoomed into changed."""

    state: State
    cursor: int
    """The timeline position on show."""
    partition: Partition
    positions: Float64s
    sizes: Sizes
    selection: Int64s
    carried: Remapping | None
    """From the former nodes, if an edit or a change of slice last changed them, and no opening or filter."""
    firmness: Float64s | None
    """How firmly each node belongs, from 0 to 1, while the canvas fades the doubtful ones."""
    rules: Rules | None
    zoomed_into: Int64s
    """The communities that fill a close view, and so are not grey."""
    _scored: tuple[State, Partition, float | None] | None = None

    @property
    def graph(self) -> Graph:
        return self.state.graph

    @property
    def has_weights(self) -> bool:
        """Whether there are any to switch off. A sign is not a weight."""
        graph = self.graph
        if graph not in _has_only_signs:
            _has_only_signs[graph] = graph.is_signed and all(
                (np.abs(weights) == 1).all() for weights in (graph.weights, graph.rows.weights)
            )
        return graph.weighted and not _has_only_signs[graph]

    @property
    def styles(self) -> Styles:
        return self.state.styles_at(self.cursor)

    @property
    def shown_styles(self) -> Styles:
        """On the canvas and in the list, a grey community has its colour while it is being looked at."""
        styles = self.styles
        if not styles.greys.any():
            return styles
        selected = np.flatnonzero(np.bincount(self.partition.membership[self.selection]))
        return styles.in_colour(
            np.append(self.zoomed_into, selected[: 0 if len(selected) > MOST_COLOURED else None])
        )

    @property
    def selected_parent(self) -> int | None:
        """The community whose parts are on show and are just what is selected."""
        if not self.styles.hierarchy:
            return None
        communities = np.flatnonzero(np.bincount(self.partition.membership[self.selection]))
        return self.parent_made_of(communities, len(self.selection))

    def parent_made_of(self, communities: Int64s, node_count: int) -> int | None:
        hierarchy = self.styles.hierarchy
        if not hierarchy or len(communities) < 2 or (parent := hierarchy.enclosing(communities)) is None:
            return None
        return parent if hierarchy.totals(self.partition.sizes)[parent] == node_count else None

    @property
    def score(self) -> float | None:
        # Menus ask this many times for each change.
        if self._scored is None or self._scored[:2] != (self.state, self.partition):
            self._scored = self.state, self.partition, self.state.objective.score_if_defined(self.partition)
        return self._scored[2]

    def scene(self, theme: Theme) -> Scene:
        return Scene(
            self.graph,
            self.partition,
            self.positions,
            self.sizes,
            self.shown_styles,
            theme,
            selected=self.selection,
            pinned=self.state.pins,
            firmness=self.firmness,
            fixed=self.state.fixed,
            label_choices=self.state.label_choices,
            shapes=NodeShapes.of(self.graph, self.state.scoring),
        ).styled(self.state.appearance)

    @property
    def why_no_search(self) -> CoterieError | None:
        is_barred = self.rules is not None and (self.rules.withholds or self.rules.is_guided)
        return CoterieError(WITHHELD) if is_barred else None

    def colour_by_attribute(self, name: str) -> None:
        self.set_appearance(replace(self.state.appearance, colour_by="attribute", colour_column=name))

    @abstractmethod
    def select(self, nodes: Integers) -> None: ...
    @abstractmethod
    def set_firmness(self, firmness: Float64s | None) -> None: ...
    @abstractmethod
    def set_appearance(self, appearance: Appearance) -> None: ...
    @abstractmethod
    def rename(self, community: int, name: str) -> None: ...
    @abstractmethod
    def keep_check(self, text: str, record: CheckRecord[Any]) -> None: ...
    @abstractmethod
    def add_partition(self, history: History, *, scoring: Scoring | None = None) -> None: ...
