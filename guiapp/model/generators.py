"""Graphs made to order. Each generator declares its parameters, for the dialog and for lesson files."""

from collections.abc import Sequence

import numpy as np

from guiapp.model.generation import MOST_EDGES, MOST_NODES, SEED, Generator, GraphPlan, Parameter
from guiapp.runtime.arrays import Float64s, Int64s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import counted
lazy from guiapp.model.drifting_groups import drifting_groups, timed_edges


def _random_graph(
    nodes: int, edges: int = 0, p: float | None = None, degree: float | None = None
) -> GraphPlan:
    """G(n, m), or with `p` G(n, p): its number of edges is binomial, and given that, all graphs are alike."""
    room = _pair_count(nodes)
    if p is not None:

        def link(random: np.random.Generator) -> Int64s:
            return _pairs(random.choice(room, random.binomial(room, p), replace=False))

        return GraphPlan(nodes, round(p * room), link, is_expected=0 < p < 1)
    if degree is not None:
        if degree > nodes - 1:
            raise CoterieError(
                f"With {counted(nodes, 'node')}, the mean degree can be at most {nodes - 1:,}."
            )
        edges = round(nodes * degree / 2)
    if edges > room:
        raise CoterieError(
            f"A graph of {counted(nodes, 'node')} has room for only {counted(room, 'edge')}. "
            "Ask for fewer edges or more nodes."
        )
    return GraphPlan(nodes, edges, lambda random: _pairs(random.choice(room, edges, replace=False)))


def _planted_partition(groups: int, size: int, degree: float, mixing: float) -> GraphPlan:
    edges = round(groups * size * degree / 2)
    room_inside, room_between = groups * _pair_count(size), _pair_count(groups) * size * size
    between = _edges_between(edges, mixing, room_inside, room_between)

    def link(random: np.random.Generator) -> Int64s:
        pair, group = np.divmod(random.choice(room_inside, edges - between, replace=False), groups)
        two_groups, members = np.divmod(random.choice(room_between, between, replace=False), size * size)
        across = _pairs(two_groups) * size + np.column_stack(np.divmod(members, size))
        return np.concatenate([_pairs(pair) + size * group[:, None], across])

    return GraphPlan(groups * size, edges, link, [size] * groups)


def _two_mode_groups(groups: int, first: int, second: int, degree: float, mixing: float) -> GraphPlan:
    edges, size, block = round(groups * first * degree), first + second, first * second
    room_inside, room_between = groups * block, groups * (groups - 1) * block
    between = _edges_between(edges, mixing, room_inside, room_between)

    def link(random: np.random.Generator) -> Int64s:
        # Pairs are numbered by how many groups further on the second end lies, so those inside come first.
        inside = random.choice(room_inside, edges - between, replace=False)
        across = room_inside + random.choice(room_between, between, replace=False)
        shift, group, one, other = np.unravel_index(
            np.concatenate([inside, across]), (groups, groups, first, second)
        )
        return np.column_stack([group * size + one, (group + shift) % groups * size + first + other])

    return GraphPlan(groups * size, edges, link, [size] * groups, side_sizes=(first, second))


def _signed_groups(groups: int, size: int, degree: float, mixing: float, noise: float) -> GraphPlan:
    def weigh(random: np.random.Generator, ends: Int64s) -> Float64s:
        signs = np.where(ends[:, 0] // size == ends[:, 1] // size, 1.0, -1.0)
        signs[random.choice(len(ends), round(noise * len(ends)), replace=False)] *= -1
        return signs

    return _planted_partition(groups, size, degree, mixing)._replace(weigh=weigh)


def _drifting_groups(
    groups: int, size: int, slices: int, degree: float, mixing: float, drift: float
) -> GraphPlan:
    draws = round(groups * size * degree / 2)

    def link(random: np.random.Generator) -> Int64s:
        return timed_edges(random, drifting_groups(random, groups, size, slices, drift), draws, mixing)

    return GraphPlan(groups * size, draws * slices, link, [size] * groups, is_expected=True)


def _edges_between(edges: int, mixing: float, room_inside: int, room_between: int) -> int:
    between = round(mixing * edges)
    for where, count, room in (("inside", edges - between, room_inside), ("between", between, room_between)):
        if count > room:
            raise CoterieError(
                f"That needs {count:,} edges {where} the groups, and there is room for {room:,}. "
                "Lower the mean degree, or make the groups larger."
            )
    return between


def _ring_of_cliques(cliques: int, size: int) -> GraphPlan:
    def link(_: np.random.Generator) -> Int64s:
        firsts = size * np.arange(cliques)
        return np.concatenate(
            [_cliques([size] * cliques), np.column_stack([firsts + 1, np.roll(firsts, -1)])]
        )

    return GraphPlan(cliques * size, cliques * (_pair_count(size) + 1), link, [size] * cliques)


def _chain_of_cliques(sizes: Sequence[int]) -> GraphPlan:
    def link(_: np.random.Generator) -> Int64s:
        firsts = np.cumsum(sizes) - sizes
        return np.concatenate([_cliques(sizes), np.column_stack([firsts[:-1], firsts[1:]])])

    return GraphPlan(sum(sizes), sum(map(_pair_count, sizes)) + len(sizes) - 1, link, sizes)


def _cliques(sizes: Sequence[int]) -> Int64s:
    nodes = np.array(sizes)
    edges = nodes * (nodes - 1) // 2
    within = np.arange(edges.sum()) - np.repeat(np.cumsum(edges) - edges, edges)
    ends: Int64s = _pairs(within) + np.repeat(np.cumsum(nodes) - nodes, edges)[:, None]
    return ends


def _pair_count(count: int) -> int:
    return count * (count - 1) // 2


def _pairs(numbers: Int64s) -> Int64s:
    """The pairs at these places in the list (0, 1), (0, 2), (1, 2), (0, 3), …"""
    highs = ((1 + np.sqrt(1 + 8 * numbers)) // 2).astype(np.int64)
    return np.column_stack([numbers - highs * (highs - 1) // 2, highs])


RANDOM_GRAPH = Generator(
    "random",
    "Random graph",
    "Every pair of nodes is equally likely to be linked, so any communities found are accidents.",
    (
        Parameter("nodes", "Nodes", 40, 1, MOST_NODES),
        Parameter("edges", "Edges", 41, 0, MOST_EDGES),
        Parameter("p", "Probability p", 0.05, 0, 1, decimals=8),
        Parameter("degree", "Mean degree", 2.0, 0, 1000),
        SEED,
    ),
    _random_graph,
    alternatives=("edges", "p", "degree"),
)
PLANTED_PARTITION = Generator(
    "planted",
    "Planted partition",
    "Random edges among equal groups. The mixing is the share of edges that run between groups.",
    (
        Parameter("groups", "Groups", 6, 2, MOST_NODES // 2),
        Parameter("size", "Nodes in a group", 40, 2, MOST_NODES // 2),
        Parameter("degree", "Mean degree", 9.0, 0, 1000),
        Parameter("mixing", "Mixing", 0.13, 0, 1),
        SEED,
    ),
    _planted_partition,
)
TWO_MODE_GROUPS = Generator(
    "two-mode",
    "Two-mode groups",
    "Every edge joins the two sides, as people to events. Each group has nodes on both sides, and the mixing "
    "is the share of edges that run between groups.",
    (
        Parameter("groups", "Groups", 4, 2, MOST_NODES // 2),
        Parameter("first", "First-side nodes in a group", 15, 1, MOST_NODES // 2),
        Parameter("second", "Second-side nodes in a group", 6, 1, MOST_NODES // 2),
        Parameter("degree", "Mean degree of the first side", 4.0, 0, 1000),
        Parameter("mixing", "Mixing", 0.1, 0, 1),
        SEED,
    ),
    _two_mode_groups,
)
SIGNED_GROUPS = Generator(
    "signed",
    "Friends and enemies",
    "Edges weigh +1 inside groups and −1 between them. The mixing is the share of edges that run between "
    "groups, and the noise is the share whose sign is then reversed.",
    (
        Parameter("groups", "Groups", 3, 2, MOST_NODES // 2),
        Parameter("size", "Nodes in a group", 12, 2, MOST_NODES // 2),
        Parameter("degree", "Mean degree", 8.0, 0, 1000),
        Parameter("mixing", "Mixing", 0.35, 0, 1),
        Parameter("noise", "Noise", 0.05, 0, 1),
        SEED,
    ),
    _signed_groups,
)
DRIFTING_GROUPS = Generator(
    "drifting",
    "Drifting groups",
    "Planted groups through time, with fresh edges in each slice. The drift is the share of nodes that draw "
    "a group anew at each step. The first group splits, and later the second and third merge.",
    (
        Parameter("groups", "Groups at first", 4, 3, MOST_NODES // 2),
        Parameter("size", "Nodes in a group", 30, 4, MOST_NODES // 3),
        Parameter("slices", "Slices", 9, 3, 1000),
        Parameter("degree", "Mean degree in a slice", 10.0, 1, 1000),
        Parameter("mixing", "Mixing", 0.08, 0, 1),
        Parameter("drift", "Drift", 0.03, 0, 1),
        SEED,
    ),
    _drifting_groups,
)
RING_OF_CLIQUES = Generator(
    "ring",
    "Ring of cliques",
    "Equal cliques in a circle, each joined to the next by one edge.",
    (
        Parameter("cliques", "Cliques", 30, 2, MOST_NODES // 2),
        Parameter("size", "Nodes in a clique", 5, 2, 1000),
    ),
    _ring_of_cliques,
)
CHAIN_OF_CLIQUES = Generator(
    "cliques",
    "Cliques of chosen sizes",
    "Cliques in a row, with one edge from the first node of each to the first node of the next.",
    (Parameter("sizes", "Sizes", (5, 5, 40), 1, 2000),),
    _chain_of_cliques,
)
GENERATORS = {
    each.name: each
    for each in (
        RANDOM_GRAPH,
        PLANTED_PARTITION,
        TWO_MODE_GROUPS,
        SIGNED_GROUPS,
        DRIFTING_GROUPS,
        RING_OF_CLIQUES,
        CHAIN_OF_CLIQUES,
    )
}
