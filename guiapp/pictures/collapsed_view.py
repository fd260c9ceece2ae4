"""The picture of a graph with one node for each group, and the animation that leads to it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np

from guiapp.drawing.node_values import NodeValues
from guiapp.drawing.scene import Scene
from guiapp.drawing.shapes import NodeShapes
from guiapp.drawing.sizes import Sizes
from guiapp.drawing.viewport import Bounds
from guiapp.graph.partition import Partition
from guiapp.graph.quotient import QuotientGraph
from guiapp.runtime.arrays import Float64s, Int64s, Integers, stable_order, sums_by
from guiapp.runtime.text import one_line
from guiapp.runtime.work import Job, Progress
lazy from guiapp.layout.overlaps import push_apart

_MOST_KEPT_APART, _ROUNDS = 6000, 60
_MOST_LEFT_IN_PLACE, _MOST_SPREAD, _LARGE_SHARE = 12, 60, 0.002


@dataclass(frozen=True, eq=False)
class CollapsedView:
    groups: QuotientGraph
    positions: Float64s
    sizes: Sizes
    is_named: bool
    """Whether each group is a community, and goes by its name."""
    _partitions: WeakKeyDictionary[Partition, Partition] = field(default_factory=WeakKeyDictionary)
    _shapes: WeakKeyDictionary[NodeShapes, NodeShapes] = field(default_factory=WeakKeyDictionary)

    def describe(self, picture: Scene) -> str:
        mark = "shape" if picture.shapes is not None or picture.has_community_shapes else "disc"
        return f"each {mark} is {'a community' if self.is_named else 'a group that the run has merged'}"

    def members(self, shown: Integers) -> Int64s:
        return self.groups.members(shown)

    def holding(self, nodes: Integers) -> Int64s:
        return self.groups.holding(nodes)

    def scene(self, nodes: Scene) -> Scene:
        """`nodes` is the same moment on the original nodes."""
        groups, leaders = self.groups, self.groups.leaders
        if nodes.partition not in self._partitions:
            membership = nodes.partition.membership[leaders]
            self._partitions[nodes.partition] = Partition.of(groups.network, membership)
        return replace(
            nodes,
            graph=groups.graph,
            partition=self._partitions[nodes.partition],
            positions=self.positions,
            sizes=replace(self.sizes, scale=nodes.sizes.scale),
            with_regions=nodes.with_regions and not self.is_named,
            selected=groups.holding(nodes.selected),
            dragged=groups.holding(nodes.dragged),
            pinned=groups.holding(nodes.pinned),
            fixed=nodes.fixed[:0],
            firmness=None,
            pieces=None if nodes.pieces is None else nodes.pieces[leaders],
            group_label=self._labeller(nodes),
            shapes=nodes.shapes and self._shapes_of(nodes.shapes),
            colouring=None,
            shaping=None,
            group_signs=groups.signs,
        )

    def _shapes_of(self, nodes: NodeShapes) -> NodeShapes:
        if nodes not in self._shapes:
            self._shapes[nodes] = nodes.of_groups(self.groups)
        return self._shapes[nodes]

    def _labeller(self, nodes: Scene) -> Callable[[int], str]:
        def label(group: int) -> str:
            leader, count = int(self.groups.leaders[group]), int(self.groups.counts[group])
            if self.is_named:
                return nodes.styles.name(int(nodes.partition.membership[leader]))
            return one_line(nodes.label(leader), 18) + (
                f" ({count:,}\N{NO-BREAK SPACE}nodes)" if count > 1 else ""
            )

        return label


def collapse(
    groups: QuotientGraph, positions: Float64s, sizes: Sizes, *, is_named: bool = False
) -> Job[CollapsedView]:
    """Each group stands in the middle of its members, with about their area, and clear of the others."""
    count = len(groups.counts)
    middles = np.column_stack([sums_by(groups.of_node, axis, count) / groups.counts for axis in positions.T])
    relative = np.sqrt(groups.counts * np.square(sizes.relative).mean())
    ranking = stable_order(groups.counts.max() - groups.counts)
    rooms = (1.35 * relative + 0.5) * sizes.unit
    is_large = (groups.counts >= _LARGE_SHARE * len(positions)) & (groups.graph.degrees > 0)
    large = ranking[is_large[ranking]][:_MOST_SPREAD]
    if is_named and count > _MOST_LEFT_IN_PLACE and len(large) > 2:
        extent = Bounds.around(positions[groups.members(large)])
        middles[large] = _spread(middles[large], extent)
        # Room for a name.
        rooms[large] += 0.2 * np.sqrt(extent.width * extent.height / max(len(large), _MOST_LEFT_IN_PLACE))
    kept_apart = ranking[:_MOST_KEPT_APART]
    moved = middles[kept_apart]
    for _ in range(_ROUNDS):
        yield Progress("Collapsing the graph")
        if push_apart(moved, rooms[kept_apart]).min() > 0.95:
            break
    middles[kept_apart] = moved
    Partition.of(groups.network, ranking)  # builds the network here, on the worker
    return CollapsedView(
        groups,
        middles,
        replace(
            sizes,
            relative=relative,
            ranking=ranking,
            largest=np.inf,
            values=NodeValues("Members", groups.counts, "{:,}".format),
        ),
        is_named,
    )


def _spread(middles: Float64s, extent: Bounds) -> Float64s:
    """Mixed communities all have their middles near the centre. This spreads them out, in the same order."""
    even = (np.argsort(np.argsort(middles, axis=0, kind="stable"), axis=0) + 0.5) / len(middles)
    places: Float64s = (extent.left, extent.bottom) + even * (extent.width, extent.height)
    return 0.3 * middles + 0.7 * places


def between(nodes: Scene, before: CollapsedView | None, after: CollapsedView | None, share: float) -> Scene:
    """Part of the way from one graph to the next. None stands for the original nodes."""

    def size(each: CollapsedView | None) -> int:
        return len(nodes.positions if each is None else each.positions)

    if size(before) < size(after) or after is None:
        before, after, share = after, before, 1 - share
    fine = nodes if before is None else before.scene(nodes)
    if after is None:
        return fine
    parents = after.groups.of_node if before is None else after.groups.of_node.take(before.groups.leaders)
    # One member of each group swells into the group's disc, and the others slip under it.
    heads = after.groups.leaders if before is None else before.groups.of_node.take(after.groups.leaders)
    relative = fine.sizes.relative.copy()
    relative[heads] += share**2 * (after.sizes.relative - relative[heads])
    shapes = fine.shapes
    if shapes is not None:
        forms = shapes.forms.copy()
        forms[heads] += share * (after.scene(nodes).forms(parents[heads]) - forms[heads])
        shapes = replace(shapes, forms=forms)
    positions = after.positions.take(parents, axis=0)
    positions -= fine.positions
    positions *= share
    positions += fine.positions
    return replace(
        fine,
        positions=positions,
        sizes=replace(fine.sizes, relative=relative, largest=fine.sizes.largest / max(1 - share, 1e-3)),
        with_regions=False,
        with_labels=fine.with_labels and share < 0.25,
        pieces=None,
        shapes=shapes,
    )
