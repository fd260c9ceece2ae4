"""From a network to settled positions."""

from dataclasses import replace

import numpy as np

from guiapp.graph.components import connected_pieces
from guiapp.graph.graph import no_nodes
from guiapp.graph.network import ScoredNetwork
from guiapp.layout.anchors import Anchors
from guiapp.layout.coarsening import LayoutLevel, largest_first
from guiapp.layout.community_discs import WITHIN_COMMUNITIES, CommunityDiscs
from guiapp.layout.forces import ForceLaw
from guiapp.layout.kinds import LayoutKind
from guiapp.layout.multilevel import MultilevelLayout
from guiapp.layout.outcasts import around_the_rest
from guiapp.layout.packing import ComponentBoxes
from guiapp.layout.radii import radius_unit, relative_radii
from guiapp.layout.tuning import Tuning
from guiapp.runtime.arrays import Float32s, Float64s, Int32s, sums_by
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job, Progress
lazy from guiapp.layout.overlaps import push_apart

FORCE_LAWS = {
    LayoutKind.FORCE_ATLAS_2: ForceLaw(power=1, gravity=0.36, core_radius=0.6, extra_length=3.5, aspect=1.6),
    LayoutKind.LINLOG: ForceLaw(power=0, gravity=0.33, core_radius=0.6, extra_length=2.0, aspect=1.6),
    LayoutKind.FRUCHTERMAN_REINGOLD: ForceLaw(
        power=2, gravity=0.4, core_radius=0.7, extra_length=3.5, aspect=1.6
    ),
    LayoutKind.GROUPED: WITHIN_COMMUNITIES,
}
LARGEST_WITHOUT_OVERLAPS = 2000
NODE_GAP = 0.5
"""The least space between two discs, in units of the radius of an isolated node."""
MOST_ROUNDS = 2000
"""Removing overlaps takes tens of rounds. This limit only makes sure that it ends."""
WEIGHT_RANGE = 25.0
_ROUNDS_AMONG_ANCHORS = 100
_TEXT = "Laying out"
_USUAL_TUNING = Tuning()


def lay_out(
    network: ScoredNetwork,
    kind: LayoutKind = LayoutKind.FORCE_ATLAS_2,
    seed: int = 0,
    membership: Int32s | None = None,
    *,
    tuning: Tuning = _USUAL_TUNING,
    anchors: Anchors | None = None,
) -> Job[Float64s]:
    """Settled positions, (n, 2), with y upwards. Only `GROUPED` looks at `membership`, and needs it.

    A report's `partial` is None or a function that gives every node's position. Call it before resuming.
    """
    count = network.node_count
    if kind == LayoutKind.GROUPED and (membership is None or len(membership) != count):
        raise CoterieError("Grouping by community needs a community for every node.")
    if count < 2:
        return np.zeros((count, 2)) if anchors is None else anchors.hold(np.zeros((count, 2)))
    random = np.random.default_rng(seed % 2**64)
    relative = relative_radii(network.adjacency)
    areas = np.square(relative)
    everyone, outcasts = network.adjacency, no_nodes()
    if network.signed:
        network = network.positive_part()  # enemies feel only the repulsion that all nodes do
        outcasts = np.flatnonzero((np.diff(everyone.offsets) > 0) & (np.diff(network.adjacency.offsets) == 0))
    whole = _whole_graph(network, kind, areas, tuning)
    yield Progress(_TEXT, 0.0)

    arrangement: ComponentBoxes | CommunityDiscs
    if kind == LayoutKind.GROUPED and membership is not None:
        parts = largest_first(membership)
        arrangement = CommunityDiscs(whole, parts)
        for _ in arrangement.arrange(random):
            yield Progress(_TEXT, 0.0)
        interiors = arrangement.interiors()
        yield Progress(_TEXT, 0.0)
        finest, ranks = interiors.split(parts)
    else:
        parts = largest_first(connected_pieces(network.adjacency)[0])
        yield Progress(_TEXT, 0.0)
        finest, ranks = whole.split(parts)
        arrangement = ComponentBoxes(finest.part_starts, sums_by(ranks, areas, count))
    del whole
    yield Progress(_TEXT, 0.0)
    multilevel = MultilevelLayout(
        finest, FORCE_LAWS[kind].tuned(tuning), random, turns_to_page=kind != LayoutKind.GROUPED
    )

    def placed() -> Float64s:
        positions = arrangement.place(multilevel.positions()).take(ranks, axis=0)
        if kind != LayoutKind.GROUPED and 0 < len(outcasts) < count:
            around_the_rest(positions, outcasts, everyone)
        return positions if anchors is None else anchors.align(positions)

    def picture() -> Float64s:
        return placed() if anchors is None else anchors.hold(placed())

    for fraction in multilevel.run():
        yield Progress(_TEXT, fraction, picture if multilevel.has_begun else None)
    positions = placed()
    if anchors is not None:
        # Communities' discs must keep their shape.
        if kind != LayoutKind.GROUPED:
            for _ in anchors.pull_neighbours(positions, network.adjacency):
                yield Progress(_TEXT, 1.0)
        anchors.hold(positions)
    if count <= LARGEST_WITHOUT_OVERLAPS:
        yield from _remove_overlaps(positions, relative, anchors)
    return positions


def _whole_graph(network: ScoredNetwork, kind: LayoutKind, areas: Float64s, tuning: Tuning) -> LayoutLevel:
    adjacency, count = network.adjacency, network.node_count
    springs = _spring_weights(network) if tuning.weighted else np.ones(len(adjacency.neighbours), np.float32)
    whole = LayoutLevel(adjacency.offsets, adjacency.neighbours, springs, areas, np.array([0, count]))
    if kind in (LayoutKind.FORCE_ATLAS_2, LayoutKind.LINLOG):
        return replace(whole, masses=1 + whole.strengths)
    return whole


def _spring_weights(network: ScoredNetwork) -> Float32s:
    """The square root of each slot's weight over the median, within limits, so that none dominates."""
    weights = network.edge_weights
    positive = weights[weights > 0]
    if len(positive) == 0 or weights.min() == weights.max():
        return np.ones(len(network.adjacency.neighbours), np.float32)
    with np.errstate(over="ignore"):
        ratios = np.clip(weights / np.median(positive), 1 / WEIGHT_RANGE, WEIGHT_RANGE)
    springs: Float32s = np.sqrt(ratios).astype(np.float32)[network.adjacency.edge_of_slot]
    return springs


def _remove_overlaps(positions: Float64s, relative: Float64s, anchors: Anchors | None) -> Job[None]:
    """Move nodes, in place, until the discs that will be drawn are clear of each other."""
    padded = relative + NODE_GAP / 2
    # Fixed nodes may overlap each other, or hem one in, for ever.
    for _ in range(MOST_ROUNDS if anchors is None else _ROUNDS_AMONG_ANCHORS):
        # The discs' size follows the picture's, which each round may change.
        radii = padded * radius_unit(relative, positions)
        if push_apart(positions, radii, 0.0).min() == 1:
            return
        # Aiming a little further than needed ends the rounds sooner.
        for _ in range(4):
            push_apart(positions, 1.08 * radii)
            if anchors is not None:
                anchors.hold(positions)
        yield Progress(_TEXT, 1.0, positions.copy)
