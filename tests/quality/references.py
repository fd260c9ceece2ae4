"""Each objective's formula, written the slow and plain way, and random graphs of every kind."""

import math
from collections import Counter
from functools import cache
from typing import NamedTuple

import networkx as nx
import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from guiapp.graph.graph import Graph
from guiapp.graph.scoring import Scoring
from guiapp.quality.in_force import objective_for

WEIGHTS = [0.0, 0.25, 1.0, 1.0, 2.0, 3.75, 1000.0]
FORMS = ["two-mode", "signed", "signed two-mode", "cpm", "signed cpm", "map", "planted"]
PAIRWISE_FORMS = FORMS[:5]


class Scored(NamedTuple):
    source: nx.Graph
    scoring: Scoring

    @property
    def objective(self):
        return objective_for(Graph.from_networkx(self.source), self.scoring)

    def score(self, membership):
        return REFERENCES[self.scoring.objective](self.source, self.scoring, np.array(membership))


@st.composite
def scored_graphs(draw, form, most_nodes=12):
    """With repeats, loops, zero weights, isolated nodes and perhaps direction."""
    count = draw(st.integers(2, most_nodes))
    source = nx.MultiDiGraph() if draw(st.booleans()) else nx.MultiGraph()
    source.add_nodes_from(range(count))
    weights = [0, 1, 1, 1, 2, 7] if form == "planted" and draw(st.booleans()) else WEIGHTS
    if "signed" in form:
        weights = [*weights, -1.0, -1.0, -0.25, -2.0]
    node = st.integers(0, count - 1)
    edges = draw(
        st.lists(st.tuples(node, node, st.sampled_from(weights)), min_size=count, max_size=4 * count)
    )
    if "two-mode" in form:
        nx.set_node_attributes(source, {each: each % 2 for each in source}, "bipartite")
        edges = [edge for edge in edges if (edge[0] + edge[1]) % 2]
    source.add_weighted_edges_from([(0, 1, 3), *edges])
    name = form.split()[-1] if form.split()[-1] in REFERENCES else "modularity"
    resolution = draw(st.sampled_from([None, None, 0.0, 0.3, 1.7]))
    scored = Scored(source, Scoring(resolution, draw(st.booleans()), draw(st.booleans()), name))
    assume(scored.objective.why_undefined is None)
    return scored


def matrix(source, *, weighted, directed):
    """A, which without direction is symmetric and holds twice each loop."""
    listed, weights = np.zeros((2, len(source), len(source)))
    for tail, head, weight in source.edges(data="weight", default=1):
        listed[tail, head] = 1
        weights[tail, head] += weight
    if not directed:
        listed, weights = np.maximum(listed, listed.T), weights + weights.T - np.diag(weights.diagonal())
    if not weighted:
        is_signed = any(weight < 0 for *_, weight in source.edges(data="weight", default=1))
        weights = np.sign(weights) if is_signed else listed
    return weights if directed else weights + np.diag(weights.diagonal())


def modularity(source, scoring, membership):
    directed = scoring.directed and source.is_directed()
    adjacency = matrix(source, weighted=scoring.weighted, directed=directed)
    layers = [(1, np.maximum(adjacency, 0)), (-1, np.maximum(-adjacency, 0))]
    if sides := nx.get_node_attributes(source, "bipartite"):
        starts = np.array([sides[node] for node in source])[:, None]
        layers = [(sign, each * (starts == side)) for sign, each in layers for side in (0, 1)]
    together, total = membership[:, None] == membership, 0
    for sign, each in layers:
        if each.any():
            expected = np.outer(each.sum(axis=1), each.sum(axis=0)) / each.sum()
            total += sign * (each - scoring.resolution * expected)[together].sum()
    return total / np.abs(adjacency).sum()


def cpm(source, scoring, membership):
    directed = scoring.directed and source.is_directed()
    adjacency = matrix(source, weighted=scoring.weighted, directed=directed) / (1 if directed else 2)
    density = max(adjacency.sum(), 0) / max(math.comb(len(source), 2), 1)
    pairs = sum(math.comb(size, 2) for size in Counter(membership.tolist()).values())
    resolution = density if scoring.resolution is None else scoring.resolution
    return adjacency[membership[:, None] == membership].sum() - resolution * pairs


def map_equation(source, scoring, membership):
    """As the entropies of the codebooks, each weighted by its use."""
    directed = scoring.directed and source.is_directed()
    flows = matrix(source, weighted=scoring.weighted, directed=directed)
    if directed:
        outs = flows.sum(axis=1, keepdims=True)
        chances, landings = flows / np.where(outs > 0, outs, 1), outs.ravel() / outs.sum()
        ranks = np.linalg.solve(np.eye(len(source)) - 0.85 * chances.T, landings)
        flows = ranks[:, None] * chances
    else:
        flows -= np.diag(flows.diagonal()) / 2
    flows /= flows.sum()

    def codebook(uses):
        return -sum(each * math.log2(each / sum(uses)) for each in uses if each > 0)

    groups = [membership == each for each in set(membership.tolist())]
    length = codebook([flows[np.ix_(~group, group)].sum() for group in groups])
    for group in groups:
        length += codebook([*flows.sum(axis=0)[group], flows[np.ix_(group, ~group)].sum()])
    return length


@cache
def integer_partitions(total, parts):
    counts = [1] + [0] * total
    for part in range(1, min(parts, total) + 1):
        for each in range(part, total + 1):
            counts[each] += counts[each - part]
    return counts[total]


def planted(source, scoring, membership):
    adjacency = matrix(source, weighted=scoring.weighted, directed=False)
    if ((adjacency - np.diag(adjacency.diagonal()) / 2) % 1).any():
        adjacency = matrix(source, weighted=False, directed=False)
    adjacency = adjacency.astype(int)
    degrees, nodes, edges = adjacency.sum(axis=1), len(source), int(adjacency.sum()) // 2
    groups = [membership == each for each in set(membership.tolist())]

    def factorial(x):
        return math.lgamma(x + 1)

    def double_factorial(x):
        return x // 2 * math.log(2) + factorial(x // 2)

    length = factorial(nodes) + math.log(math.comb(nodes - 1, len(groups) - 1) * nodes)
    length += sum(map(factorial, np.triu(adjacency, 1).ravel())) - sum(map(factorial, degrees))
    length += sum(map(double_factorial, adjacency.diagonal()))
    inside = 0
    for group in groups:
        ends, within = int(degrees[group].sum()), int(adjacency[np.ix_(group, group)].sum())
        length += math.log(integer_partitions(ends, int(group.sum())))
        length -= sum(map(factorial, Counter(degrees[group].tolist()).values()))
        length += factorial(ends) - double_factorial(within)
        inside += within // 2
    length += math.log(math.comb(len(groups) + inside - 1, inside))
    if len(groups) > 1:
        between = edges - inside
        length += math.log(edges + 1) - factorial(between) + between * math.log(math.comb(len(groups), 2))
    return length


REFERENCES = {"modularity": modularity, "cpm": cpm, "map": map_equation, "planted": planted}


def all_partitions(count):
    memberships = [(0,)]
    for _ in range(count - 1):
        memberships = [(*each, number) for each in memberships for number in range(max(each) + 2)]
    return memberships
