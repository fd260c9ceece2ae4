"""Default community names, which come from a member and, where that is only a number, the colour."""

from functools import cached_property

import numpy as np

from guiapp.drawing.colour_words import colour_word
from guiapp.graph.graph import Graph
from guiapp.graph.hierarchy import Hierarchy
from guiapp.graph.network import ScoredNetwork, strengths_of
from guiapp.model.history import History, Run
from guiapp.model.timeline import Moment
from guiapp.runtime.arrays import Float64s, Int32s, Int64s, stable_order


class DefaultNames:
    """As in "Valjean’s group" and "Blue (node 34)"."""

    def __init__(
        self, graph: Graph, network: ScoredNetwork, history: History, position: int, *, in_colour: bool
    ) -> None:
        """`in_colour` says that the nodes are shown in their communities' colours."""
        self._graph, self._history, self._position, self._in_colour = graph, history, position, in_colour
        self._network = network

    def prepare(self) -> None:
        self._leaders, self._namesakes  # noqa: B018 (cached)

    def name(self, community: int, colour: int | None) -> str | None:
        """`colour` is the one on show. Without it, the name is the short one for beside a swatch."""
        leaders, hierarchy = self._leaders, self._hierarchy
        word = colour_word(colour) if self._in_colour and colour is not None else None
        if community >= len(leaders) or leaders[community] < 0:
            return word
        label = " ".join(self._graph.label(int(leaders[community])).split())
        parent = hierarchy.parent_of(community)
        where = self._namesakes.get(community, "")
        leads_parent = parent is not None and leaders[parent] == leaders[community]
        is_word = any(each.isalpha() for each in label)
        if is_word or (colour is not None and word is None):
            group = f"{label}’s group" if is_word else f"Node {label}’s group"
            return f"{group} {hierarchy.path(community)}" if leads_parent else group + where
        start = f"{word} (node {label})" if word else f"With node {label}"
        return start + (f", part {hierarchy.path(community)}" if leads_parent else where)

    @cached_property
    def _namesakes(self) -> dict[int, str]:
        """A node may lead one community in one slice, and another in the next. The later names its slice."""
        if (slices := self._graph.slices) is None:
            return {}
        communities = np.flatnonzero(self._leaders >= 0)
        leaders, owners = np.unique(self._leaders[communities], return_inverse=True)
        is_later = np.ones(len(leaders), bool)
        is_later[np.unique(slices.node_of_copy[leaders], return_index=True)[1]] = False
        later = communities[is_later[owners]]
        places = slices.slice_of_copy[self._leaders[later]]
        return {
            each: f" from {slices.labels[place]}" if slices.is_ordered else f" in {slices.labels[place]}"
            for each, place in zip(later.tolist(), places.tolist(), strict=True)
        }

    @cached_property
    def _hierarchy(self) -> Hierarchy:
        return self._history.hierarchy_at(self._position)

    @cached_property
    def _leaders(self) -> Int64s:
        history, least_first = self._history, self._graph.ranking[::-1]
        is_at_end = self._position == history.end
        leaves = history.leaves if is_at_end else history.leaves_at(self._position)
        is_settled = is_at_end or self._position in history.run_ends
        if (found := None if is_settled else history.moment_at(self._position)) is not None:
            least_first = _latest_first(*found, least_first)
        leaders = np.full(max(int(leaves.max(initial=-1)) + 1, len(self._hierarchy.parents)), -1)
        for membership in reversed(self._hierarchy.levels(leaves)):
            if self._graph.slices is not None:
                ranked = _steadiest(self._graph, membership)
            else:
                ranked = least_first if found else _strongest(self._network, membership, least_first)
            leaders[membership.take(ranked)] = ranked
        return leaders


def _strongest(network: ScoredNetwork, membership: Int32s, nodes: Int64s) -> Int64s:
    """Those of the nodes that lead their community's profile. In a plain graph, degree has decided that."""
    if not (network.weighted or network.directed or network.signed):
        return nodes
    strengths = network.derived(_positive_strengths) if network.signed else network.outs + network.ins
    most = np.zeros(membership.max(initial=0) + 1)
    np.maximum.at(most, membership, strengths)
    strongest: Int64s = nodes[(strengths == most[membership])[nodes]]
    return strongest


def _positive_strengths(network: ScoredNetwork) -> Float64s:
    ends, weights = network.arcs
    return strengths_of(ends, np.maximum(weights, 0), network.node_count, directed=False)[0]


def _steadiest(graph: Graph, membership: Int32s) -> Int64s:
    """For each community, the first copy of the stay in it that has the most ties over all its slices."""
    assert graph.slices is not None
    copies = graph.slices.by_node
    homes, nodes = membership[copies], graph.slices.node_of_copy[copies]
    starts = np.flatnonzero(np.diff(homes, prepend=-1) | np.diff(nodes, prepend=-1))
    ties, most = (
        np.add.reduceat(graph.degrees[copies].astype(np.int64), starts),
        np.zeros(homes.max() + 1, np.int64),
    )
    np.maximum.at(most, homes[starts], ties)
    firsts: Int64s = copies[starts[ties == most[homes[starts]]]].astype(np.int64)
    return firsts[::-1]


def _latest_first(run: Run, moment: Moment, nodes: Int64s) -> Int64s:
    """Within a level a community goes by its oldest member, so that it keeps its name when others join."""
    if moment.level == len(run.trace.levels):
        return nodes
    level = run.trace.levels[moment.level]
    made = moment.moves - int(run.trace.level_bounds[moment.level])
    arrivals = np.full(len(level.start), made, np.uint32)
    arrivals[level.moves.aggregates[:made]] = np.arange(made)[::-1]
    return nodes.take(stable_order(arrivals.take(level.aggregate_of_node).take(nodes)))
