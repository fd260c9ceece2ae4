"""Graphs made to order. Each generator declares its parameters, for the dialog and for lesson files."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from guiapp.graph.graph import SIDE_ATTRIBUTES, Graph, build_graph
from guiapp.graph.rows import EdgeRows
from guiapp.graph.scoring import AttributeKind, Settings
from guiapp.runtime.arrays import Float64s, Int64s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import counted
from guiapp.runtime.work import Job, Progress, finish
lazy from guiapp.model.drifting_groups import drifting_groups, timed_edges

MOST_NODES, MOST_EDGES = 200_000, 2_000_000
GROUP_ATTRIBUTE = "group"
TIME_COLUMN = "time"
Values = Mapping[str, Any]


@dataclass(frozen=True)
class Parameter:
    """The default gives the kind: a whole number, any number, or a list of whole numbers."""

    name: str
    label: str
    default: int | float | tuple[int, ...]
    least: int
    most: int
    decimals: int = 2
    """That a dialog offers for a number that need not be whole."""

    def check(self, value: object) -> None:
        is_list = isinstance(self.default, tuple)
        numbers = value if is_list else [value]
        kinds = (int, float) if isinstance(self.default, float) else (int,)
        if not (
            isinstance(numbers, list | tuple)
            and numbers
            and all(type(each) in kinds and self.least <= each <= self.most for each in numbers)
        ):
            kind = (
                "a list of whole numbers" if is_list else "a number" if float in kinds else "a whole number"
            )
            raise CoterieError(f"'{self.name}' must be {kind} from {self.least:,} to {self.most:,}.")


class GraphPlan(NamedTuple):
    """A graph's size, which is known at once, and the work of choosing its edges."""

    nodes: int
    edges: int
    link: Callable[[np.random.Generator], Int64s]
    """It gives the two ends of each edge, and may add its time."""
    group_sizes: Sequence[int] = ()
    weigh: Callable[[np.random.Generator, Int64s], Float64s] = lambda _, ends: np.ones(len(ends))
    side_sizes: tuple[int, int] | None = None
    """Of a two-mode graph: each group's nodes on the first side, and then those on the second."""
    is_expected: bool = False
    """Whether `edges` is only the number to expect."""


@dataclass(frozen=True)
class Generator:
    name: str
    title: str
    description: str
    parameters: tuple[Parameter, ...]
    planner: Callable[..., GraphPlan]
    alternatives: tuple[str, ...] = ()
    """Parameters of which only one is given. The first is the usual one."""

    def plan(self, values: Values) -> GraphPlan:
        """Refuses, quickly, whatever cannot be made. A value that is left out takes its default."""
        names = [parameter.name for parameter in self.parameters]
        if unknown := [name for name in values if name not in names]:
            raise CoterieError(
                f"The generator '{self.name}' has no parameter '{unknown[0]}'. It takes: {', '.join(names)}."
            )
        settings = {each.name: values.get(each.name, each.default) for each in self.parameters}
        for parameter in self.parameters:
            parameter.check(settings[parameter.name])
        given = [name for name in self.alternatives if name in values] or self.alternatives[:1]
        if len(given) > 1:
            raise CoterieError(f"Give only one of: {', '.join(self.alternatives)}.")
        settings = {
            name: each for name, each in settings.items() if name in given or name not in self.alternatives
        }
        settings.pop(SEED.name, None)
        plan = self.planner(**settings)
        if plan.nodes > MOST_NODES or plan.edges > MOST_EDGES:
            raise CoterieError(
                f"That would be {plan.nodes:,} nodes and {plan.edges:,} edges. The most that can be "
                f"generated is {MOST_NODES:,} nodes and {MOST_EDGES:,} edges, so choose smaller numbers."
            )
        return plan

    def generate(self, values: Values) -> Job[Graph]:
        """Nodes are numbered from 1, and so are the groups in their attribute, if the graph has any."""
        plan = self.plan(values)
        yield Progress("Choosing the edges")
        random = np.random.default_rng(values.get(SEED.name, SEED.default))
        ends = plan.link(random)
        yield Progress("Building the graph")
        groups = np.repeat(np.arange(1, len(plan.group_sizes) + 1), np.array(plan.group_sizes, int))
        attributes = {GROUP_ATTRIBUTE: pa.array(groups)} if len(groups) else {}
        if plan.side_sizes:
            sides = np.resize(np.repeat([1, 2], plan.side_sizes), plan.nodes)
            attributes[SIDE_ATTRIBUTES[0]] = pa.array(sides)
        graph = build_graph(
            pa.array(np.arange(1, plan.nodes + 1)),
            EdgeRows(
                ends[:, :2].astype(np.int32),
                plan.weigh(random, ends),
                np.zeros(len(ends), bool),
                attributes={TIME_COLUMN: pa.array(ends[:, 2])} if ends.shape[1] > 2 else {},
            ),
            node_attributes=attributes,
            title=self.title,
        )
        # However many groups there are, their numbers measure nothing.
        kinds = ((GROUP_ATTRIBUTE, AttributeKind.CATEGORY),) if len(groups) else ()
        return replace(graph, settings=Settings(attribute_kinds=kinds))

    def make(self, **values: Any) -> Graph:
        return finish(self.generate(values))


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


SEED = Parameter("seed", "Seed", 0, 0, 2**31 - 1)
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
