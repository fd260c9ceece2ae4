"""Settling a graph from its coarsest copy to its finest."""

from collections.abc import Generator

import numpy as np

from guiapp.layout.forces import Law, Simulation
from guiapp.layout.levels import Level
from guiapp.layout.packing import turn_to_landscape
from guiapp.runtime.arrays import Float64s, Int32s

SCATTER = 0.5
"""How far from their parent a cluster's nodes start, in units of the square root of its share of the mass."""


class Unfolding:
    """The layout of every part of a graph around its own origin."""

    def __init__(self, finest: Level, law: Law, random: np.random.Generator, *, turn: bool = False) -> None:
        self._law, self._random, self._turn = law, random, turn
        self._levels = [finest]
        self._parents: list[Int32s] = []
        # Points spread evenly over the unit disc, by which nodes are set off from their parents.
        angles = random.uniform(0, 2 * np.pi, finest.node_count).astype(np.float32)
        radii = np.sqrt(random.random(finest.node_count))
        self._scatter = np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])
        self._positions: Float64s | None = None

    def run(self) -> Generator[float, None, None]:
        """Do the work, yielding the fraction done after every step."""
        levels = self._levels
        while coarser := levels[-1].coarser(self._random):
            levels.append(coarser[0])
            self._parents.append(coarser[1])
            yield 0.0
        work, done = sum(_step_count(level) * _step_cost(level) for level in levels), 0
        self._positions = self._scatter[: levels[-1].node_count].copy()
        while True:
            level = levels[-1]
            simulation = Simulation(level, self._law, self._positions)
            steps = _step_count(level)
            for step in range(steps):
                simulation.step(pace=min(1.0, 2.0 * (1 - step / steps)))
                if self._turn and step == steps // 2:
                    turn_to_landscape(level.part_starts, self._positions)
                done += _step_cost(level)
                yield done / work
            if not self._parents:
                return
            self._positions = self._inherited(self._positions, self._parents.pop())
            levels.pop()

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
        count = self._levels[-1].node_count
        ancestors = np.arange(count, dtype=np.int32)
        for parents in reversed(self._parents):
            ancestors = np.append(ancestors, np.int32(count))[parents]
        return self._inherited(self._positions, ancestors)

    def _inherited(self, positions: Float64s, parents: Int32s) -> Float64s:
        # The extra row stands for the parts that the current level leaves out.
        radii = np.append(SCATTER * np.sqrt(self._levels[-1].shares), 1.0)
        inherited: Float64s = np.vstack([positions, [0.0, 0.0]]).take(parents, axis=0)
        inherited += radii[parents, None] * self._scatter[: len(parents)]
        return inherited


def _step_count(level: Level) -> int:
    """Steps are cheap on small levels, and a large one starts close to its equilibrium."""
    if level.part_sizes[0] < 16:
        return 40
    return int(np.interp(np.log10(level.node_count), [1.5, 2.5, 3.5, 4.3, 5.5], [120, 300, 150, 60, 30]))


def _step_cost(level: Level) -> int:
    return 30 * level.node_count + len(level.neighbours)
