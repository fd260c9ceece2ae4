"""How the partition came to be: the last run and the edits after it. The timeline is a cursor over this."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from guiapp.communities.trace import Trace
from guiapp.graph.network import Network, Scoring
from guiapp.graph.partition import Move, Partition, Terms
from guiapp.runtime.arrays import Float64s, Int32s, Int64s

_EDIT_WIDTH, _WIDEST_EDITS = 0.035, 0.5


@dataclass(frozen=True, eq=False)
class Run:
    trace: Trace
    scoring: Scoring
    seed: int
    rescored: dict[Network, Trace] = field(default_factory=dict)
    """The same moves under other weights or direction."""

    def priced_on(self, network: Network) -> Trace | None:
        return self.trace if network is self.trace.network else self.rescored.get(network)


@dataclass(frozen=True, eq=False)
class Edit:
    nodes: Int64s
    target: int
    text: str
    terms: dict[Network, Terms] = field(default_factory=dict)
    """Q's terms after the edit, under each network for which they are known."""


class Section(NamedTuple):
    title: str
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class History:
    """Positions 0 to `cut` are the run's, and each edit adds one. Immutable, so undo can keep many."""

    name: str
    """Where the partition came from, in the user's terms."""
    start: Int32s
    """The membership at position `cut`."""
    run: Run | None = None
    cut: int = 0
    edits: tuple[Edit, ...] = ()

    @classmethod
    def of_run(cls, run: Run) -> History:
        return cls(f"Louvain, seed {run.seed}", run.trace.membership_at(len(run.trace)), run, len(run.trace))

    @property
    def end(self) -> int:
        return self.cut + len(self.edits)

    def membership_at(self, position: int) -> Int32s:
        if self.run is not None and position < self.cut:
            return self.run.trace.membership_at(position)
        membership = self.start.copy()
        for edit in self.edits[: position - self.cut]:
            membership[edit.nodes] = edit.target
        return membership

    def edited(self, position: int, edit: Edit) -> History:
        """An edit made at a position replaces whatever followed it."""
        if position < self.cut:
            return replace(self, start=self.membership_at(position), cut=position, edits=(edit,))
        return replace(self, edits=(*self.edits[: position - self.cut], edit))

    def curve(self, network: Network, resolution: float, positions: Int64s) -> Float64s | None:
        """Q at some positions, or None while the run has not been priced on this network."""
        terms = np.empty((len(positions), 2))
        in_run = positions <= self.cut
        if self.run is None:
            terms[in_run] = Partition.of(network, self.start).terms
        elif (trace := self.run.priced_on(network)) is None:
            return None
        else:
            terms[in_run] = np.column_stack([term[positions[in_run]] for term in trace.terms])
        if self.edits:
            terms[~in_run] = np.array(self._edit_terms(network))[positions[~in_run] - self.cut - 1]
        return terms[:, 0] - resolution * terms[:, 1]

    def stops(self, unit: str) -> Int64s:
        """The positions at which a step of one "pass" or "level" can end. Every edit is a stop."""
        bounds = np.zeros(1, np.int64)
        if self.run is not None:
            bounds = self.run.trace.pass_bounds if unit == "pass" else self.run.trace.level_bounds
        return np.append(bounds[bounds < self.cut], np.arange(self.cut, self.end + 1))

    @cached_property
    def sections(self) -> list[Section]:
        sections = []
        if self.run is not None:
            bounds = self.run.trace.level_bounds.tolist()
            for index, level in enumerate(self.run.trace.levels):
                if bounds[index] < self.cut:
                    title = "Split" if level.splits else f"Level {index + 1}"
                    sections.append(Section(title, bounds[index], min(bounds[index + 1], self.cut)))
        if self.edits:
            sections.append(Section("Edit" if len(self.edits) == 1 else "Edits", self.cut, self.end))
        return sections

    def time_of(self, positions: Int64s | int) -> Float64s:
        """Where positions lie on the timeline, on which the run takes one unit of time."""
        return np.asarray(np.interp(positions, *self._knots))

    def position_at(self, time: float) -> float:
        positions, times = self._knots
        return float(np.interp(time, times, positions))

    @cached_property
    def _knots(self) -> tuple[list[int], Float64s]:
        # A large run makes nearly all its moves in the first level, yet the later ones are worth watching.
        widths = np.array([(section.end - section.start) ** 0.4 for section in self.sections])
        levels = widths[: len(widths) - bool(self.edits)]
        levels /= levels.sum() or 1
        if self.edits:
            widths[-1] = min(_EDIT_WIDTH * (1 + len(self.edits)), _WIDEST_EDITS)
        return [0, *(section.end for section in self.sections)], np.append(0.0, np.cumsum(widths))

    def _edit_terms(self, network: Network) -> list[Terms]:
        if not all(network in edit.terms for edit in self.edits):
            partition = Partition.of(network, self.start)
            for edit in self.edits:
                partition = Move(partition, edit.nodes, edit.target + 1).to(edit.target)
                edit.terms[network] = partition.terms
        return [edit.terms[network] for edit in self.edits]
