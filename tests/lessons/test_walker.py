import itertools

import networkx as nx
import numpy as np
import pytest

from guiapp.graph.graph import Graph
from guiapp.graph.partition import Partition
from guiapp.graph.scoring import Scoring
from guiapp.lessons.walker import CodedWalk, Meaning, take_walk
from guiapp.quality.in_force import objective_for
from guiapp.runtime.work import finish


def awkward():
    """Weights, loops, a dead end, a source, an edge of weight zero, two components and a lone node."""
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(
        [(0, 1, 3), (1, 0, 1), (1, 2, 2), (2, 0, 4), (2, 2, 2), (2, 3, 1), (3, 4, 5)]
    )
    graph.add_weighted_edges_from(
        [(4, 5, 2), (5, 3, 3), (5, 6, 2), (7, 0, 1), (7, 6, 0), (8, 9, 2), (9, 8, 1)]
    )
    graph.add_node(10)
    return graph


def coded(source, membership, directed, steps):
    objective = objective_for(Graph.from_networkx(source), Scoring(objective="map", directed=directed))
    walk = finish(take_walk(objective.network, 0, steps=steps))
    return CodedWalk(walk, Partition.of(objective.network, membership), objective)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("membership", [[0, 0, 0, 1, 1, 1, 1, 0, 3, 3, 4], [0] * 11, range(11)])
def test_the_mean_length_tends_to_the_map_equation(directed, membership):
    code = coded(awkward(), list(membership), directed, 400_000)
    visits = np.bincount(code.walk.heads, minlength=11) / 400_000
    assert visits == pytest.approx(code.objective.flow.visits, abs=0.012)
    assert code.mean_lengths[-1] == pytest.approx(code.objective.score(code.partition), abs=0.03)


@pytest.mark.parametrize(("directed", "jumps"), [(False, 0.02), (True, 0.15)])
def test_the_walker_follows_edges_and_seldom_jumps(directed, jumps):
    source = nx.DiGraph([*nx.cycle_graph(200, nx.DiGraph).edges, (0, 100)])
    walk = coded(source, [0] * 200, directed, 20_000).walk
    graph = source if directed else source.to_undirected()
    assert all(map(graph.has_edge, walk.tails.tolist(), walk.heads.tolist(), strict=True))
    assert (walk.tails[1:] != walk.heads[:-1]).mean() == pytest.approx(jumps, rel=0.15)


@pytest.mark.parametrize("directed", [False, True])
def test_the_words_make_the_tally_and_none_begins_another_of_its_codebook(directed):
    code = coded(awkward(), [0, 0, 0, 1, 1, 1, 1, 0, 3, 3, 4], directed, 600)
    steps = [code.words(step) for step in range(600)]
    assert sum(word.bits for words in steps for word in words) / 600 == pytest.approx(code.mean_lengths[-1])
    codebooks = {}
    for words, head in zip(steps, code.walk.heads, strict=True):
        for meaning, community, digits, bits in words:
            assert bits - 1e-6 <= len(digits) < bits + 1
            book = codebooks.setdefault("index" if meaning is Meaning.ENTER else community, {})
            book[meaning, head if meaning is Meaning.NODE else community] = digits
    assert len(codebooks) == 4
    for book in codebooks.values():
        assert not any(one.startswith(other) for one, other in itertools.permutations(book.values(), 2))
