from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from guiapp.analysis.alluvial import MOST_BLOCKS, OTHERS, Alluvial
from guiapp.analysis.flows import EventKind, Flows
from guiapp.graph.provenance import Slicing
from guiapp.graph.slicing.copies import sliced
from guiapp.model.drifting_groups import drifting_groups
from guiapp.model.generators import DRIFTING_GROUPS
from guiapp.runtime.work import finish

NO_GREYS = np.zeros(0, bool)


def flows_of(seed, groups=8, drift=0.05):
    """So sparse that nodes come and go."""
    slices = sliced(DRIFTING_GROUPS.make(groups=groups, size=12, degree=2.0), Slicing("time")).slices
    random = np.random.default_rng(seed)
    history = random.permutation(groups + 1)[drifting_groups(random, groups, 12, 9, drift)]
    return Flows(slices, history[slices.slice_of_copy, slices.node_of_copy].astype(np.int32))


def crossings(diagram):
    """Blocks are numbered from the top, so only ribbons of one gap can be inverted."""
    pairs = combinations(zip(*diagram.ribbons, strict=True), 2)
    return sum(size * other for (a, b, size), (c, d, other) in pairs if (a - c) * (b - d) < 0)


@pytest.mark.parametrize("seed", range(5))
def test_the_order_has_fewer_crossings_than_that_by_number(seed):
    flows = flows_of(seed)
    assert crossings(finish(Alluvial.of(flows, NO_GREYS))) < 0.8 * crossings(
        Alluvial.unordered(flows, NO_GREYS)
    )


@pytest.mark.parametrize(("groups", "greys"), [(8, [1, 4, 5]), (60, [])])
def test_every_node_is_in_its_block_and_ribbon(groups, greys):
    flows = flows_of(0, groups)
    diagram, slices = finish(Alluvial.of(flows, np.isin(np.arange(groups), greys))), flows.slices
    homes = diagram.blocks_of(np.arange(len(flows.membership)))
    assert np.array_equal(diagram.blocks.slices[homes], slices.slice_of_copy)
    is_own = diagram.blocks.communities[homes] != OTHERS
    assert np.array_equal(diagram.blocks.communities[homes][is_own], flows.membership[is_own])
    assert np.array_equal(np.bincount(homes), diagram.blocks.sizes)
    assert all(diagram.blocks.communities[each[-1]] == OTHERS for each in diagram.columns)
    assert max(map(len, diagram.columns)) <= MOST_BLOCKS + 1
    where = dict(zip(zip(slices.node_of_copy, slices.slice_of_copy, strict=True), homes, strict=True))
    steps = Counter(
        (home, where[node, at + 1]) for (node, at), home in where.items() if (node, at + 1) in where
    )
    assert {(a, b): size for a, b, size in zip(*diagram.ribbons, strict=True)} == steps
    assert len(diagram.copies_in_ribbon(3)) == diagram.ribbons.sizes[3]


def test_an_event_has_as_many_nodes_as_it_says():
    flows = flows_of(0, drift=0.0)
    assert {each.kind for each in flows.events} == set(EventKind)
    for event in flows.events:
        assert len(set(flows.slices.node_of_copy[flows.copies_in_event(event)])) == event.nodes
