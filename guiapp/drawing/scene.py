"""Everything that a picture shows, frozen, so that any thread can paint it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QPointF

from guiapp.drawing.appearance import Appearance
from guiapp.drawing.encodings import NO_ENCODINGS, Colouring, Encodings, Shaping
from guiapp.drawing.label_choices import LabelChoice
from guiapp.drawing.palette import Styles, blended
from guiapp.drawing.regions import Regions, find_regions
from guiapp.drawing.shapes import (
    DISC,
    FARTHEST_TIP,
    NodeShapes,
    gaps_to,
    shapes_of_communities,
    shows_community_shapes,
)
from guiapp.drawing.sizes import Sizes
from guiapp.drawing.theme import LIGHT, Theme
from guiapp.drawing.viewport import Viewport
from guiapp.graph.graph import Graph, no_nodes
from guiapp.graph.partition import Partition
from guiapp.graph.signed_weights import SignedWeights
from guiapp.runtime.arrays import Bools, Float64s, Int32s, Int64s, Integers, UInt8s, UInt32s

_MOST_EDGES_FOR_REGIONS = 5000
_GOLDEN = 0.618034
_BEND, _MOST_CURVES = 0.18, 200_000
_last_regions: WeakKeyDictionary[Partition, tuple[Float64s, tuple[bytes, float], Regions]] = (
    WeakKeyDictionary()
)


@dataclass(frozen=True, eq=False)
class Scene:
    graph: Graph
    partition: Partition
    positions: Float64s
    sizes: Sizes
    styles: Styles = field(default_factory=Styles)
    theme: Theme = LIGHT
    with_regions: bool = True
    with_labels: bool = True
    selected: Int64s = field(default_factory=no_nodes)
    dragged: Int64s = field(default_factory=no_nodes)
    """Nodes that are being dragged, which the picture leaves out with their edges."""
    pinned: Int64s = field(default_factory=no_nodes)
    firmness: Float64s | None = None
    """From 0 to 1 for each node. The doubtful ones fade."""
    pieces: Integers | None = None
    """Each node's piece of its community, to be outlined and shaded."""
    group_label: Callable[[int], str] | None = None
    """Present when each node stands for a group."""
    fixed: Int64s = field(default_factory=no_nodes)
    appearance: Appearance = field(default_factory=Appearance)
    shapes: NodeShapes | None = None
    """Present when the nodes are of two kinds."""
    colouring: Colouring | None = None
    """Present when the nodes' colours are not their communities', which only the regions then show."""
    shaping: Shaping | None = None
    group_signs: SignedWeights | None = None
    """Present when each node stands for a group, in a graph with negative edges."""
    label_choices: Mapping[str, LabelChoice] = field(default_factory=dict)
    """By the text of a node's id."""

    def styled(self, appearance: Appearance, encodings: Encodings = NO_ENCODINGS) -> Scene:
        sizes = self.sizes.styled(self.graph, self.partition.network, appearance, encodings.sizing)
        if encodings.colouring is not None:
            # A speck must be large enough for its colour to be read.
            least = float(np.interp(self.graph.node_count, [2000, 30_000], [1.05, 0.6]))
            sizes = replace(sizes, smallest=max(sizes.smallest, least))
        return replace(
            self,
            sizes=sizes,
            colouring=encodings.colouring,
            shaping=encodings.shaping if self.shapes is None else None,
            styles=replace(self.styles, palette=appearance.palette),
            with_regions=appearance.regions,
            with_labels=appearance.labels,
            appearance=appearance,
        )

    def label(self, node: int) -> str:
        return self.graph.label(node) if self.group_label is None else self.group_label(node)

    @property
    def bend(self) -> float:
        """How far an edge's control point lies from its middle, against its length."""
        return _BEND if self.appearance.curved and self.graph.edge_count <= _MOST_CURVES else 0.0

    @property
    def has_arrows(self) -> bool:
        return self.appearance.has_arrows(self.graph, self.partition.network)

    @property
    def signs(self) -> SignedWeights | None:
        return self.group_signs or SignedWeights.of(self.partition.network)

    def forms(self, nodes: Integers) -> Float64s:
        if self.shapes is not None:
            return self.shapes.forms[nodes]
        if self.shaping is not None:
            return self.shaping.table[self.shaping.codes[nodes]]
        if self.has_community_shapes:
            return shapes_of_communities(self.partition.membership[nodes])
        return np.zeros(len(nodes))

    @property
    def has_community_shapes(self) -> bool:
        return shows_community_shapes(self.appearance, self.graph, self.shapes)

    def shape_of(self, community: int) -> float:
        return float(shapes_of_communities(np.array(community))) if self.has_community_shapes else DISC

    @cached_property
    def colours(self) -> UInt32s:
        """By node."""
        if self.colouring is None:
            colours = self.styles.colour_table(len(self.partition.sizes)).take(self.partition.membership)
        else:
            colours = self.colouring.table(self.theme).take(self.colouring.codes)
        if self.pieces is not None and self.colouring is None:
            return blended(colours, self.theme.canvas, 0.55 * (self.pieces * _GOLDEN % 1))
        if self.firmness is not None:
            return blended(colours, self.theme.canvas, np.interp(self.firmness, [0.4, 1], [0.85, 0]))
        return colours

    @property
    def tint_groups(self) -> Int32s:
        """An edge takes its nodes' tint if they have the same number here."""
        return self.partition.membership if self.pieces is None else self.pieces.astype(np.int32)

    @cached_property
    def present(self) -> Bools:
        present = np.ones(len(self.positions), bool)
        present[self.dragged] = False
        return present

    @cached_property
    def regions(self) -> Regions:
        """A scene that differs from the last only in its selection or colours has the same outlines."""
        if not self.with_regions:
            return Regions()
        positions, key, regions = _last_regions.get(self.partition, (None, None, None))
        wanted = self.dragged.tobytes(), self.sizes.reach
        if regions is None or positions is not self.positions or key != wanted:
            regions = self._regions(self.partition.membership, 1.0)
            # The slices on either side of the one on show are drawn ahead.
            for older in list(_last_regions)[:-3]:
                _last_regions.pop(older, None)
            _last_regions[self.partition] = self.positions, wanted, regions
        return regions

    @cached_property
    def piece_regions(self) -> Regions:
        return Regions() if self.pieces is None else self._regions(self.tint_groups, 0.72)

    def _regions(self, groups: Int32s, tightness: float) -> Regions:
        present, edges = self.present, self.graph.edges
        kept = edges[present[edges].all(axis=1)] if len(edges) <= _MOST_EDGES_FOR_REGIONS else edges[:0]
        return find_regions(
            self.positions.compress(present, axis=0),
            groups[present],
            (np.cumsum(present) - 1)[kept],
            tightness * self.sizes.reach,
            None if self.group_label is None else self.sizes.relative[present] * self.sizes.unit,
        )

    @cached_property
    def _strips(self) -> UInt8s:
        """A byte for each node is searched many times faster than the positions."""
        return self._strips_at(self.positions[:, 0])

    def _strips_at(self, xs: Float64s) -> UInt8s:
        extent = self.sizes.extent
        places = xs - extent.left
        places *= 255 / (extent.width or 1.0)
        return places.clip(0, 255, out=places).astype(np.uint8)

    def node_at(self, viewport: Viewport, pixel: QPointF, slack: float = 2.0) -> int | None:
        """The node painted under a pixel or, failing that, the nearest within `slack` pixels of it."""
        point = viewport.to_layout(pixel)
        reach = (
            FARTHEST_TIP * self.sizes.radii(viewport, self.sizes.ranking[:1]).sum() + slack
        ) / viewport.scale
        first, last = self._strips_at(point.x() + np.array([-reach, reach]))
        near = np.flatnonzero((self._strips >= first) & (self._strips <= last))
        near = near[np.abs(self.positions[near, 1] - point.y()) < reach]
        near = near[self.present[near]]
        radii = self.sizes.radii(viewport, near)
        offsets = (self.positions[near] - (point.x(), point.y())) * viewport.scale
        gaps = gaps_to(offsets, radii, self.forms(near))
        if len(near) == 0 or gaps.min() > slack:
            return None
        # Larger nodes are painted over smaller ones.
        return int(near[np.lexsort((gaps, np.where(gaps <= 0, -radii, 0)))[0]])
