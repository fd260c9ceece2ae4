"""Settling a graph from its coarsest copy to its finest."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from guiapp.layout.classical_scaling import place_by_classical_scaling
from guiapp.layout.coarsening import SMALL_PART, LayoutLevel
from guiapp.layout.forces import ForceLaw, Simulation
from guiapp.layout.packing import turn_to_landscape
from guiapp.runtime.arrays import Float64s, Int32s

PARTS_AT_A_TIME = 128
"""How many of the largest small parts get first positions between two reports."""
MOST_SLOTS_KEPT = 6_000_000
"""Coarse copies can keep most of the edges, so larger ones give theirs up until their turn comes."""
SCATTER = 0.3
"""How far from their parent a cluster's nodes start, in units of the square root of its share of the mass."""


class MultilevelLayout:
    """The layout of every part of a graph around its own origin."""

    def __init__(
        self, finest: LayoutLevel, law: ForceLaw, random: np.random.Generator, *, turns_to_page: bool
    ) -> None:
        """With `turns_to_page`, parts are turned to suit the page, and may keep the shape of a ring."""
        self._law = law.suited_to(finest)
        self._random, self._turns_to_page = random, turns_to_page
        self._levels = [finest]
        self._parents: list[Int32s] = []
        # Points spread evenly over the unit disc, by which nodes are set off from their parents.
        angles = random.uniform(0, 2 * np.pi, finest.node_count).astype(np.float32)
        radii = np.sqrt(random.random(finest.node_count))
        self._scatter = np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])
        self._positions: Float64s | None = None

    def run(self) -> Generator[float]:
        """Do the work, yielding the fraction done after every step."""
        levels = self._levels
        while coarser := levels[-1].coarser(self._random):
            if len(levels) > 1 and len(levels[-1].neighbours) > MOST_SLOTS_KEPT:
                levels[-1] = replace(
                    levels[-1], neighbours=np.empty(0, np.uint32), weights=np.empty(0, np.float32)
                )
            levels.append(coarser[0])
            self._parents.append(coarser[1])
            yield 0.0
        work, done = sum(step_count(level, levels[0]) * _step_cost(level) for level in levels), 0
        self._positions = self._scatter[: levels[-1].node_count].copy()
        placed = 0
        while True:
            level = levels[-1]
            # The parts that the coarser level left out begin here.
            end = len(level.part_sizes)
            batch = PARTS_AT_A_TIME * (SMALL_PART // int(level.part_sizes[placed:].max(initial=1))) ** 2
            for first in range(placed, end, batch):
                place_by_classical_scaling(level, slice(first, min(first + batch, end)), self._positions)
                yield done / work
            if self._turns_to_page and placed == 0 and _is_ring(level, self._positions):
                self._law = replace(
                    self._law,
                    gravity=0.02,
                    extra_length=0.5,
                    aspect=1.1,
                    core_radius=2 * self._law.core_radius,
                )
            placed = end
            simulation = Simulation(level, self._law, self._positions)
            yield done / work
            steps = step_count(level, levels[0])
            for step in range(steps):
                simulation.step(step_size=min(1.0, 1.3 * (1 - step / steps)))
                if self._turns_to_page and step == steps // 3:
                    turn_to_landscape(level.part_starts, self._positions)
                done += _step_cost(level)
                yield done / work
            if not self._parents:
                return
            self._positions = self._inherited(self._positions, self._parents.pop())
            levels.pop()
            del level, simulation
            if len(levels[-1].neighbours) < levels[-1].offsets[-1]:
                levels[-1] = levels[0].merged(self._ancestors(), levels[-1].part_starts)

    @property
    def has_begun(self) -> bool:
        """Whether there is anything to show yet."""
        return self._positions is not None

    def positions(self) -> Float64s:
        """Where the finest nodes are now. Those still merged are scattered around their cluster."""
        if self._positions is None:
            return self._scatter.copy()
        if not self._parents:
            return self._positions.copy()
        return self._inherited(self._positions, self._ancestors())

    def _ancestors(self) -> Int32s:
        """What each of the finest nodes has become on the current level."""
        count = self._levels[-1].node_count
        ancestors = np.arange(count, dtype=np.int32)
        for parents in reversed(self._parents):
            ancestors = np.append(ancestors, np.int32(count))[parents]
        return ancestors

    def _inherited(self, positions: Float64s, parents: Int32s) -> Float64s:
        # The extra row stands for the parts that the current level leaves out.
        radii = np.append(SCATTER * np.sqrt(self._levels[-1].shares), 1.0)
        inherited: Float64s = np.vstack([positions, [0.0, 0.0]]).take(parents, axis=0)
        inherited += radii[parents, None] * self._scatter[: len(parents)]
        return inherited


def _is_ring(level: LayoutLevel, positions: Float64s) -> bool:
    """Whether the largest part starts as a hollow that no edge crosses. Gravity would crumple it."""
    size = level.part_sizes[0]
    offsets = level.offsets[: size + 1]
    edges = np.repeat(positions[:size], np.diff(offsets), axis=0) - positions[level.neighbours[: offsets[-1]]]
    return bool(
        size > 8 and np.hypot(*positions[:size].T).min() > 0.6 and np.hypot(*edges.T).max(initial=0) < 1
    )


def step_count(level: LayoutLevel, finest: LayoutLevel) -> int:
    """Steps are cheap on small levels, and a large one starts close to its equilibrium."""
    steps = np.interp(np.log10(_step_cost(level)), [4.5, 5.3, 6.3, 7.5], [100, 55, 24, 16])
    # Nobody waits for a graph of middling size, so it gets extra steps. The smallest may be interpreted.
    step_factor = np.interp(np.log10(_step_cost(finest)), [3.5, 4.2, 5.5, 6.1], [1, 4, 4, 1])
    step_factor = min(step_factor, np.interp(len(finest.neighbours) / 2, [25_000, 85_000], [4, 1]))
    return int(steps * step_factor)


def _step_cost(level: LayoutLevel) -> int:
    return 80 * level.node_count + int(level.offsets[-1])
