"""Group by community: a disc for each community, placed by the edges between communities."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from guiapp.layout.coarsening import LayoutLevel
from guiapp.layout.forces import ForceLaw
from guiapp.layout.multilevel import MultilevelLayout
from guiapp.layout.packing import PAGE_ASPECT, pack
from guiapp.runtime.arrays import Float64s, Int64s, sums_by
lazy from guiapp.layout.overlaps import push_apart

# Under strong gravity, bodies that repel with 1 / d each clear an area in proportion to their mass.
BETWEEN_COMMUNITIES = ForceLaw(power=1, gravity=0.7, core_radius=0.0, extra_length=1.5, aspect=2.0)
WITHIN_COMMUNITIES = ForceLaw(power=1, gravity=0.8, core_radius=0.6, extra_length=2.5)
FILL = 0.7
"""The share of the page that the discs and their margins aim to cover."""
OUTSIDE_PULL = 0.3
"""The pull of an edge that leaves its disc, as that of an inner edge of this length."""
MOST_UNLINKED_DISCS = 1000


class CommunityDiscs:
    """A disc for each community. Communities must be numbered from 0 without gaps."""

    def __init__(self, whole: LayoutLevel, communities: Int64s) -> None:
        """The masses of `whole` are the room that each node needs."""
        self._whole, self._communities = whole, communities
        self._sizes = np.bincount(communities)
        rooms = sums_by(communities, whole.masses, len(self._sizes))
        self._radii = np.where(self._sizes > 1, 0.85 * np.sqrt(rooms / np.pi) - 0.25, 0.0)
        self._margins = 0.75 + 0.028 * np.sqrt(rooms.sum() / np.pi) * (rooms / rooms.max()) ** 0.25
        self._centres = np.zeros((len(rooms), 2))

    def arrange(self, random: np.random.Generator) -> Generator[None]:
        """Find the discs' places, yielding after every step."""
        count = len(self._sizes)
        if count == 1:
            return
        outer = self._radii + self._margins
        between = self._whole.merged(self._communities.astype(np.int32), np.array([0, count]))
        yield
        # Forces have nothing to say about a disc with no edge to another, so a host of those go in rows.
        is_unlinked = np.diff(between.offsets) == 0
        is_unlinked[:MOST_UNLINKED_DISCS] = False
        linked = np.flatnonzero(~is_unlinked)
        if len(linked) < count:
            numbers = np.where(is_unlinked, len(linked), np.cumsum(~is_unlinked) - 1).astype(np.int32)
            between = between.merged(numbers, np.array([0, len(linked)]))
        radii = outer[linked]
        multilevel = MultilevelLayout(
            replace(between, masses=radii**2), BETWEEN_COMMUNITIES, random, turns_to_page=True
        )
        for _ in multilevel.run():
            yield
        centres = multilevel.positions() * np.sqrt(np.square(radii).sum() / 2) * 1.15
        yield from _compact(centres, radii)
        # A disc that still overlaps another shrinks, so the gaps are certain.
        self._radii[linked] *= push_apart(centres, radii, 0.0)
        if len(linked) < count:
            lows, highs = (centres - radii[:, None]).min(axis=0), (centres + radii[:, None]).max(axis=0)
            boxes = pack(np.vstack([highs - lows, np.repeat(2 * outer[is_unlinked, None], 2, axis=1)]))
            centres += boxes[0] - (lows + highs) / 2
            self._centres[is_unlinked] = boxes[1:]
        self._centres[linked] = centres

    def interiors(self) -> LayoutLevel:
        """The graph in which each edge between discs has become a steady pull towards the other disc."""
        whole = self._whole
        degrees = np.diff(whole.offsets)
        own, theirs = np.repeat(self._communities, degrees), self._communities[whole.neighbours]
        leaving = np.flatnonzero(own != theirs)
        directions = self._centres.take(theirs[leaving], axis=0) - self._centres.take(own[leaving], axis=0)
        pulls = OUTSIDE_PULL * whole.weights[leaving] / np.maximum(np.hypot(*directions.T), 1e-9)
        owners = np.repeat(np.arange(whole.node_count, dtype=np.int32), degrees)[leaving]
        weights = whole.weights.copy()
        weights[leaving] = 0
        outside_pulls = np.column_stack([sums_by(owners, pulls * d, whole.node_count) for d in directions.T])
        # A disc as a whole must stay where it is.
        count = len(self._sizes)
        shares = whole.masses / sums_by(self._communities, whole.masses, count)[self._communities]
        for column in outside_pulls.T:
            column -= shares * sums_by(self._communities, column, count)[self._communities]
        return replace(whole, weights=weights, outside_pulls=outside_pulls)

    def place(self, positions: Float64s) -> Float64s:
        """Fit each community, given around its own origin and in order, into its disc."""
        squared = positions[:, 0] ** 2 + positions[:, 1] ** 2
        reaches = np.sqrt(np.maximum.reduceat(squared, np.cumsum(self._sizes) - self._sizes))
        placed: Float64s = (
            positions * np.repeat(self._radii / np.maximum(reaches, 1e-9), self._sizes)[:, None]
        )
        placed += np.repeat(self._centres, self._sizes, axis=0)
        return placed


def _compact(centres: Float64s, radii: Float64s) -> Generator[None]:
    """Press discs into a landscape box while pushing them apart, in place. The pressure fades at the end."""
    count = len(radii)
    half_height = max(np.sqrt(np.pi * np.square(radii).sum() / (4 * FILL * PAGE_ASPECT)), radii.max())
    limits = half_height * np.array([PAGE_ASPECT, 1.0]) - radii[:, None]
    longest_moves = 0.2 * radii[:, None]
    rounds = int(np.interp(np.log10(count), [1, 2, 3, 5], [100, 200, 200, 20]))
    for done in range(rounds):
        pressure = max(0.0, 1 - 1.2 * done / rounds)
        centres *= 1 - pressure * min(0.01, 0.1 / np.sqrt(count))
        centres += pressure * np.clip(
            np.clip(centres, -limits, limits) - centres, -longest_moves, longest_moves
        )
        push_apart(centres, radii, 1.3)
        yield
