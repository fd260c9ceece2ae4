"""One step of the force simulation.

Every law here repels with m_i m_j / d and attracts along edges with w d^p, so its equilibrium has the same
shape at any scale. Each part is therefore held at a root mean square radius of 1, and what adapts is the
strength of the springs: they are set to hold a fixed share of the outward pressure Σ x·F, and a linear
gravity holds the rest. No constant depends on the size, density or weights of the graph.

A node moves by its force over its stiffness, which is a diagonal Newton step, with momentum.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from guiapp.layout.barnes_hut import BarnesHutTree
from guiapp.layout.coarsening import LayoutLevel
from guiapp.layout.tuning import Tuning
from guiapp.runtime.arrays import Float32s, Float64s, Int64s, Out, Rows, UInt32s
from guiapp.runtime.kernels import kernel
from guiapp.runtime.thread_policy import thread_policy
from guiapp.runtime.work import on_all_cores

MOMENTUM = 0.9
MOMENTUM_AFTER_OVERSHOOT = 0.3
LONGEST_STEP = 0.25
LONGEST_EXTRA_LENGTH = 0.22


@dataclass(frozen=True)
class ForceLaw:
    power: int
    """An edge of length d pulls with d to this power: 0, 1 or 2."""
    gravity: float
    """The share of the pressure that gravity holds. No node strays much beyond a radius of √(2 / gravity)."""
    core_radius: float
    """Nearer than this, repulsion grows as 1 / d³, which keeps tight clusters from shrinking to specks."""
    extra_length: float
    """The springs are set as if edges were longer by this over √n, so that tight groups spread out."""
    aspect: float = 1.0
    """Gravity is this many times as strong vertically as horizontally."""

    def tuned(self, tuning: Tuning) -> ForceLaw:
        # Gravity is a share, so the factor applies to its odds.
        odds = tuning.gravity * self.gravity / (1 - self.gravity)
        return replace(
            self,
            gravity=odds / (1 + odds),
            core_radius=self.core_radius * math.sqrt(tuning.spacing),
            extra_length=self.extra_length * tuning.spacing,
        )

    def suited_to(self, finest: LayoutLevel) -> ForceLaw:
        """A larger graph has smaller discs and more stray chains, and a denser one needs longer edges."""
        size = int(finest.part_sizes[0])
        mean_degree = int(finest.offsets[size]) / size
        return replace(
            self,
            gravity=self.gravity
            + (1 - self.gravity) * float(np.interp(math.log10(size), [2.5, 4], [0, 0.2])),
            core_radius=self.core_radius / size**0.25,
            extra_length=self.extra_length * math.sqrt(max(1, mean_degree / 8)),
        )


class Simulation:
    def __init__(self, level: LayoutLevel, law: ForceLaw, positions: Float64s) -> None:
        count = level.node_count
        self.positions = positions
        self._level, self._law = level, law
        self._tree = BarnesHutTree(level.part_starts, level.shares)
        self._velocities = np.zeros((count, 2))
        self._pushes, self._pulls = np.empty((count, 3), np.float32), np.empty((count, 3))
        self._outside_pulls = np.zeros((0, 2)) if level.outside_pulls is None else level.outside_pulls
        lengths = np.minimum(law.extra_length / np.sqrt(level.part_sizes), LONGEST_EXTRA_LENGTH)
        self._extra_strains = level.part_weights * lengths ** (law.power + 1)
        tasks = thread_policy.for_forces(count)
        slots = np.linspace(0, len(level.neighbours), tasks, endpoint=False)
        self._node_cuts = [*np.searchsorted(level.offsets, slots).tolist(), count]
        self._batch_cuts = [self._tree.batch_count * task // tasks for task in range(tasks + 1)]

    def step(self, step_size: float) -> None:
        """Move every node once. `step_size` is the fraction of a Newton step to take."""
        level, law = self._level, self._law
        self._tree.build(self.positions)
        on_all_cores(self._find_forces, range(len(self._node_cuts) - 1))
        _advance(
            level.part_starts,
            level.shares,
            self._pushes,
            self._pulls,
            self._outside_pulls,
            law.gravity,
            self._extra_strains,
            law.aspect,
            step_size,
            self._velocities,
            self.positions,
        )

    def _find_forces(self, task: int) -> None:
        level, law = self._level, self._law
        self._tree.repel(self._batch_cuts[task], self._batch_cuts[task + 1], law.core_radius, self._pushes)
        first, end = self._node_cuts[task : task + 2]
        _attract(
            level.offsets,
            level.neighbours,
            level.weights,
            self.positions,
            first,
            end,
            law.power,
            law.core_radius,
            self._pulls,
        )


@kernel
def _attract(
    offsets: UInt32s,
    neighbours: UInt32s,
    weights: Float32s,
    positions: Rows[Float64s],
    first: int,
    end: int,
    power: int,
    core_radius: float,
    pulls: Out[Rows[Float64s]],
) -> None:
    """For each node, write the pull of its edges in x and y, and their stiffness."""
    for node in range(np.uint64(first), np.uint64(end)):
        x, y = positions[node, 0], positions[node, 1]
        pull_x = pull_y = stiffness = 0.0
        for slot in range(np.uint64(offsets[node]), np.uint64(offsets[node + np.uint64(1)])):
            other = neighbours[slot]
            dx, dy = positions[other, 0] - x, positions[other, 1] - y
            tension = np.float64(weights[slot])
            if power != 1:
                length = math.sqrt(dx * dx + dy * dy + core_radius * core_radius)
                tension = tension * length if power == 2 else tension / length
            pull_x += tension * dx
            pull_y += tension * dy
            stiffness += tension
        pulls[node, 0], pulls[node, 1], pulls[node, 2] = pull_x, pull_y, stiffness * max(power, 1)


@kernel
def _advance(
    part_starts: Int64s,
    shares: Float64s,
    pushes: Rows[Float32s],
    pulls: Rows[Float64s],
    outside_pulls: Rows[Float64s],
    gravity_share: float,
    extra_strains: Float64s,
    aspect: float,
    step_size: float,
    velocities: Out[Rows[Float64s]],
    positions: Out[Rows[Float64s]],
) -> None:
    for part in range(len(part_starts) - 1):
        first, end = np.uint64(part_starts[part]), np.uint64(part_starts[part + 1])
        pressure = strain = 0.0
        inertia = 1e-30
        for node in range(first, end):
            x, y = positions[node, 0], positions[node, 1]
            pressure += shares[node] * (x * pushes[node, 0] + y * pushes[node, 1])
            inertia += shares[node] * (x * x + aspect * y * y)
            strain -= x * pulls[node, 0] + y * pulls[node, 1]
        pressure = max(pressure, 1e-3)
        springs = (
            (1 - gravity_share) * pressure / (strain + extra_strains[part])
            if extra_strains[part] > 0
            else 0.0
        )
        gravity = (pressure - springs * strain) / inertia

        centre_x = centre_y = spread = 0.0
        for node in range(first, end):
            x, y, share = positions[node, 0], positions[node, 1], shares[node]
            pull_x, pull_y = pulls[node, 0], pulls[node, 1]
            if len(outside_pulls):
                pull_x += outside_pulls[node, 0]
                pull_y += outside_pulls[node, 1]
            stiffness = share * (np.float64(pushes[node, 2]) + gravity) + springs * pulls[node, 2]
            mobility = step_size / stiffness
            step_x = mobility * (share * (pushes[node, 0] - gravity * x) + springs * pull_x)
            step_y = mobility * (share * (pushes[node, 1] - gravity * aspect * y) + springs * pull_y)
            # A node that has overshot loses most of its momentum, or it would rattle among its neighbours.
            onward = step_x * velocities[node, 0] + step_y * velocities[node, 1] > 0
            kept = MOMENTUM if onward else MOMENTUM_AFTER_OVERSHOOT
            step_x += kept * velocities[node, 0]
            step_y += kept * velocities[node, 1]
            squared = step_x * step_x + step_y * step_y
            if squared > LONGEST_STEP * LONGEST_STEP:
                shortening = LONGEST_STEP / math.sqrt(squared)
                step_x *= shortening
                step_y *= shortening
            x += step_x
            y += step_y
            velocities[node, 0], velocities[node, 1] = step_x, step_y
            positions[node, 0], positions[node, 1] = x, y
            centre_x += share * x
            centre_y += share * y
            spread += share * (x * x + y * y)

        scale = 1 / math.sqrt(max(spread - centre_x * centre_x - centre_y * centre_y, 1e-12))
        for node in range(first, end):
            positions[node, 0] = (positions[node, 0] - centre_x) * scale
            positions[node, 1] = (positions[node, 1] - centre_y) * scale
