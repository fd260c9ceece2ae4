"""The picture of some of the nodes, in their places or laid out by themselves."""

from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np

from guiapp.drawing.scene import Scene
from guiapp.drawing.sizes import Sizes
from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.partition import Partition
from guiapp.graph.subset import Subset
from guiapp.layout.engine import lay_out
from guiapp.layout.kinds import LayoutKind
from guiapp.model.state import State
from guiapp.runtime.arrays import Float64s, Int32s, Int64s, Integers
from guiapp.runtime.text import counted
from guiapp.runtime.work import Job, Progress


@dataclass(frozen=True, eq=False)
class SubgraphView:
    nodes: Int64s
    source: ScoredNetwork
    """Of the graph that it was cut from."""
    graph: Graph
    network: ScoredNetwork
    positions: Float64s
    sizes: Sizes
    is_alone: bool
    """Whether it has a layout of its own, which is only for looking at."""
    is_grouped: bool = False
    _partitions: WeakKeyDictionary[Partition, Partition] = field(default_factory=WeakKeyDictionary)

    def describe(self, picture: Scene) -> str:
        return (
            f"{counted(picture.graph.node_count, 'node')} shown{', laid out alone' if self.is_alone else ''}"
        )

    def members(self, shown: Integers) -> Int64s:
        return self.nodes[shown]

    def holding(self, nodes: Integers) -> Int64s:
        places = np.searchsorted(self.nodes, nodes)
        return places.compress(self.nodes.take(places, mode="clip") == nodes)

    def following(self, positions: Float64s, sizes: Sizes) -> SubgraphView:
        """Where the whole graph's picture has the nodes now."""
        return replace(self, positions=positions[self.nodes], sizes=self._share_of(sizes))

    def scene(self, nodes: Scene) -> Scene:
        if nodes.partition not in self._partitions:
            self._partitions[nodes.partition] = Partition.of(
                self.network, nodes.partition.membership[self.nodes]
            )
        return replace(
            nodes,
            graph=self.graph,
            partition=self._partitions[nodes.partition],
            positions=self.positions,
            sizes=self._sizes_in(nodes),
            selected=self.holding(nodes.selected),
            dragged=self.holding(nodes.dragged),
            pinned=self.holding(nodes.pinned),
            fixed=self.holding(nodes.fixed[: 0 if self.is_alone else None]),
            firmness=None if nodes.firmness is None else nodes.firmness[self.nodes],
            pieces=None if nodes.pieces is None else nodes.pieces[self.nodes],
            shapes=nodes.shapes and nodes.shapes.among(self.nodes),
            colouring=nodes.colouring and nodes.colouring.among(self.nodes),
            shaping=nodes.shaping and nodes.shaping.among(self.nodes),
        )

    def _sizes_in(self, nodes: Scene) -> Sizes:
        if nodes.appearance.size_by == "degree":
            return self.sizes.styled(self.graph, self.network, nodes.appearance)
        share = self._share_of(nodes.sizes)
        if not self.is_alone:
            return share
        # The values are those of the whole graph, and the discs fill the room of this layout.
        growth = np.sqrt(np.square(self.sizes.relative).sum() / np.square(share.relative).sum())
        relative = growth * share.relative
        return replace(
            self.sizes, relative=relative, ranking=share.ranking, scale=share.scale, values=share.values
        )

    def _share_of(self, sizes: Sizes) -> Sizes:
        places = np.full(len(sizes.ranking), -1)
        places[self.nodes] = np.arange(len(self.nodes))
        ranking = places[sizes.ranking]
        values = sizes.values and sizes.values.among(self.nodes)
        return replace(
            sizes, relative=sizes.relative[self.nodes], ranking=ranking[ranking >= 0], values=values
        )


def subgraph_view_of(
    state: State,
    nodes: Int64s,
    positions: Float64s,
    sizes: Sizes,
    *,
    alone: bool,
    groups: Int32s | None = None,
) -> Job[SubgraphView]:
    """With `groups`, a membership of all nodes, a layout of its own keeps those apart."""
    yield Progress("Choosing the nodes")
    graph = Subset.among(state.graph, nodes).cut(state.graph)
    network = ScoredNetwork.of(graph, state.scoring)
    if not alone:
        return SubgraphView(nodes, state.network, graph, network, positions, sizes, False).following(
            positions, sizes
        )
    kind = LayoutKind.FORCE_ATLAS_2 if groups is None else LayoutKind.GROUPED
    own = yield from lay_out(
        network, kind, state.seed, None if groups is None else groups[nodes], tuning=state.tuning
    )
    sizes = Sizes.of(graph, own)
    sizes = replace(sizes, values=sizes.values and replace(sizes.values, title="Degree among these nodes"))
    return SubgraphView(nodes, state.network, graph, network, own, sizes, True, groups is not None)


def refreshed_view(state: State, part: SubgraphView) -> Job[SubgraphView]:
    """The same picture, with the graph's new labels, weights or direction."""
    yield Progress("Choosing the nodes")
    graph = Subset.among(state.graph, part.nodes).cut(state.graph)
    network = ScoredNetwork.of(graph, state.scoring)
    return replace(part, source=state.network, graph=graph, network=network, _partitions=WeakKeyDictionary())
