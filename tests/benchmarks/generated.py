"""Graphs made afresh, so that no code can be tuned to them. Each kind returns pairs and weights."""

import math
import secrets

import numpy as np
import pyarrow as pa
import pyarrow.csv

from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.scoring import Scoring


def planted(random, edge_count, mixing=0.3, group_size=200):
    groups = max(2, edge_count // 8 // group_size)
    firsts = random.integers(groups * group_size, size=edge_count)
    near = firsts - firsts % group_size + random.integers(group_size, size=edge_count)
    return np.c_[firsts, np.where(random.random(edge_count) < mixing, random.permutation(firsts), near)], None


def heavy_tailed(random, edge_count, mixing=0.3):
    """Both degrees and community sizes follow power laws."""
    node_count = edge_count // 6
    appeal = np.minimum(1 + random.pareto(1.6, node_count), math.sqrt(node_count))
    sizes = np.minimum(30 * (1 + random.pareto(1.0, node_count)), max(node_count / 20, 5)).astype(int)
    bounds = np.unique(np.minimum(np.cumsum([0, *sizes]), node_count))
    reach = np.cumsum([0, *appeal])

    def drawn(low, high):
        return np.searchsorted(reach, random.uniform(reach[low], reach[high], edge_count), "right") - 1

    firsts = drawn(0, node_count)
    groups = np.searchsorted(bounds, firsts, "right")
    near = drawn(bounds[groups - 1], bounds[groups])
    return np.c_[firsts, np.where(random.random(edge_count) < mixing, drawn(0, node_count), near)], None


def mesh(random, edge_count):
    """A grid of triangles with a few edges missing."""
    side = math.isqrt(edge_count // 3)
    grid = np.arange(side * side).reshape(side, side)
    sides = (grid[:-1], grid[1:]), (grid[:, :-1], grid[:, 1:]), (grid[:-1, :-1], grid[1:, 1:])
    pairs = np.concatenate([np.c_[firsts.ravel(), seconds.ravel()] for firsts, seconds in sides])
    return pairs[random.random(len(pairs)) > 0.03], None


def weighted(random, edge_count):
    pairs, _ = heavy_tailed(random, edge_count, mixing=0.4)
    return pairs, random.lognormal(0, 1, len(pairs))


def directed(random, edge_count):
    """The benchmark of communities scores this kind with its direction."""
    return heavy_tailed(random, edge_count, mixing=0.35)


def many_components(random, edge_count):
    return planted(random, edge_count * 2, mixing=0, group_size=12)


def shuffled(random, pairs):
    """Real files seldom list the members of a community side by side."""
    return random.permutation(pairs.max() + 1)[pairs]


def write_heavy_tailed(path, edge_count):
    random = np.random.default_rng()
    pairs = shuffled(random, heavy_tailed(random, edge_count)[0])
    pyarrow.csv.write_csv(pa.table(list(pairs.T), ["source", "target"]), path)


KINDS = [planted, heavy_tailed, mesh, weighted, directed, many_components]


def without_loops(pairs, weights, directed=False):
    between = pairs[:, 0] != pairs[:, 1]
    graph = Graph.from_edges(pairs[between], None if weights is None else weights[between], directed=directed)
    return ScoredNetwork.of(graph, Scoring(weighted=weights is not None, directed=directed))


def add_options(parser):
    parser.add_argument("--edges", type=int, default=200_000, help="of each generated graph; 0 for none")
    parser.add_argument("--graph-seed", type=int, default=secrets.randbelow(10**6), help="to repeat graphs")


def networks(arguments):
    """One of each kind, by name."""
    if not arguments.edges:
        return {}
    print(f"Generated with --graph-seed {arguments.graph_seed}")
    random, made = np.random.default_rng(arguments.graph_seed), {}
    for kind in KINDS:
        pairs, weights = kind(random, arguments.edges)
        made[kind.__name__.replace("_", " ")] = without_loops(
            shuffled(random, pairs), weights, kind is directed
        )
    return made
