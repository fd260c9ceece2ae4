"""Finding communities, scoring them and laying graphs out."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
lazy import pandas as pd

from guiapp.api.inputs import InputAdapter, Membership, Pins, one_of
from guiapp.api.phrases import counted_communities, score_text
from guiapp.api.progress import run
from guiapp.api.sources import AnyGraph
from guiapp.detection.problem import numbered_by_size
from guiapp.detection.recorded_run import rescore
from guiapp.detection.registry import method_named
from guiapp.detection.sizes.constraint import SizeConstraint
from guiapp.detection.trace import Trace
from guiapp.graph.frames import node_series
from guiapp.layout.kinds import LayoutKind
from guiapp.model.operations.detect import Detection
from guiapp.model.overrides import Overrides
from guiapp.model.state import State
from guiapp.quality.registry import MODULARITY, objective_named
from guiapp.runtime.arrays import Float64s, Int32s, Int64s
from guiapp.runtime.summary import MOST_ROWS, Summarised, Summary
from guiapp.runtime.text import counted
lazy from guiapp.model.operations.lay_out import laid_out


class RunTrace:
    """Every move of a run. `len` counts them, and position p is the state after p moves."""

    def __init__(self, trace: Trace, state: State, order: Int64s | None) -> None:
        self._trace, self._order = trace, order
        self._modularity = None if state.objective.kind is MODULARITY else state.modularity

    def __len__(self) -> int:
        return len(self._trace)

    def __repr__(self) -> str:
        return f"<Trace: {counted(len(self), 'move')}>"

    def to_pandas(self) -> pd.DataFrame:
        """The score and Q after each number of moves."""
        return pd.DataFrame({"score": self.scores, "modularity": self.modularities}).rename_axis("moves")

    def __bool__(self) -> bool:
        return True

    @property
    def scores(self) -> Float64s:
        """The objective's, at every position."""
        return self._trace.scores

    @cached_property
    def modularities(self) -> Float64s:
        """Q at every position, under any objective."""
        return self.scores if self._modularity is None else run(rescore(self._trace, self._modularity)).scores

    def membership_at(self, moves: int) -> Int32s:
        membership = self._trace.membership_at(moves)
        return membership if self._order is None else membership[self._order]


@dataclass(frozen=True, eq=False, repr=False)
class Communities(Summarised):
    names: Sequence[Hashable]
    membership: Int32s
    """Each node's community, numbered from 0 by falling size, or else as in the starting partition."""
    score: float
    """Under the objective."""
    modularity: float
    objective: str
    method: str
    resolution: float
    seed: int
    trace: RunTrace | None
    """Every move of a Louvain or Leiden run."""
    proved_optimal: bool
    upper_bound: float | None
    """From the exact method: no partition that obeys the pins has a higher score."""
    levels: list[Int32s]
    """Memberships, coarsest first. The last is `membership`, and only `max_size` makes more than one."""
    notes: tuple[str, ...]
    """Where a constraint on the number or sizes could not be met, and what it forced."""
    reading_notes: tuple[str, ...] = ()
    """What was merged, skipped or assumed in reading the graph."""

    def as_dict(self) -> dict[Hashable, int]:
        return dict(zip(self.names, self.membership.tolist(), strict=True))

    def as_sets(self) -> list[set[Hashable]]:
        """The form that networkx takes, in the order of the communities' numbers."""
        sets: dict[int, set[Hashable]] = {}
        for name, community in self.as_dict().items():
            sets.setdefault(community, set()).add(name)
        return [sets[community] for community in sorted(sets)]

    def to_pandas(self) -> pd.Series:
        """Each node's community, with the nodes as the index."""
        return node_series(self.names, self.membership)

    def _summary(self) -> Summary:
        numbers, sizes = np.unique(self.membership, return_counts=True)
        kind = objective_named(self.objective)
        facts = [
            f"{counted_communities(len(sizes))} of {counted(len(self.names), 'node')}",
            "" if kind is MODULARITY else score_text(self.objective, self.score),
            score_text(MODULARITY.name, self.modularity),
            f"γ = {self.resolution:g}" if kind.has_resolution and self.resolution != 1 else "",
            "proved optimal" if self.proved_optimal else "",
        ]
        shown = numbers[:MOST_ROWS].tolist()
        columns: dict[str, Sequence[object]] = {
            "community": shown,
            "nodes": sizes[:MOST_ROWS].tolist(),
            "members": list(map(self._some_members, shown)),
        }
        notes = [*self.notes, *self.reading_notes]
        return Summary(method_named(self.method).label, facts, columns, len(sizes) - len(shown), notes)

    def _some_members(self, community: int, most: int = 6) -> str:
        members = np.flatnonzero(self.membership == community)
        return ", ".join(
            [*(str(self.names[node]) for node in members[:most]), *["…"] * (len(members) > most)]
        )


def find_communities(
    graph: AnyGraph,
    method: str = "louvain",
    resolution: float | None = None,
    seed: int | None = None,
    *,
    weighted: bool | None = None,
    directed: bool | None = None,
    two_mode: bool | None = None,
    objective: str | None = None,
    effort: float | None = None,
    time_limit: float | None = None,
    start: Membership | None = None,
    pins: Pins | None = None,
    communities: int | None = None,
    min_size: int | None = None,
    max_size: int | None = None,
) -> Communities:
    """Find communities that score well. The same graph, options and seed give the same result.

    `objective` is "modularity", "cpm", "map" or "planted".
    `method` is "louvain", "leiden", "best" or "exact". `effort` scales the work of "best", and `time_limit`
    gives "exact" so many seconds. `start` is a partition to go on from. `pins` puts some nodes in groups,
    as a dict by node or a list of sets: one group stays together, and different groups stay apart.
    `communities` asks for exactly so many, `min_size` for none under so many nodes, and `max_size` subdivides
    until none is over so many.
    """
    constraint = SizeConstraint(communities=communities, min_size=min_size, max_size=max_size)
    given = InputAdapter(graph, two_mode, edge_attributes=False)
    overrides = Overrides(
        resolution=resolution,
        weighted=weighted,
        directed=directed,
        two_mode=two_mode,
        objective=objective,
        seed=seed,
        effort=effort,
        time_limit=time_limit,
    )
    state = given.snapshot(overrides, start).state
    detection = Detection.of(
        state,
        method_named(method),
        resume_at=None if start is None else 0,
        pins=None if pins is None else given.pinned(pins),
        constraint=constraint,
    )
    found = run(detection.job())
    in_force = state.objective
    is_modularity = in_force.kind is MODULARITY
    coarser = map(numbered_by_size, found.hierarchy.levels(found.membership)[:-1])
    levels = [given.outward(each) for each in (*coarser, found.membership)]
    return Communities(
        names=given.names,
        membership=levels[-1],
        score=found.score,
        modularity=found.score if is_modularity else state.modularity.score_membership(found.membership),
        objective=in_force.kind.name,
        method=method,
        resolution=in_force.resolution,
        seed=state.seed,
        trace=None if found.trace is None else RunTrace(found.trace, state, given.order),
        proved_optimal=found.proved,
        upper_bound=found.bound,
        levels=levels,
        notes=found.notes,
        reading_notes=given.graph.notes,
    )


def score(
    graph: AnyGraph,
    membership: Membership,
    objective: str | None = None,
    resolution: float | None = None,
    *,
    weighted: bool | None = None,
    directed: bool | None = None,
    two_mode: bool | None = None,
) -> float:
    """A partition's score under "modularity", "cpm", "map" or "planted". Raises if it is undefined."""
    overrides = Overrides(
        objective=objective, resolution=resolution, weighted=weighted, directed=directed, two_mode=two_mode
    )
    snapshot = InputAdapter(graph, two_mode, edge_attributes=False).snapshot(overrides, membership)
    snapshot.state.objective.require_defined()
    return snapshot.state.objective.score(snapshot.partition)


def modularity(
    graph: AnyGraph,
    membership: Membership,
    resolution: float | None = None,
    *,
    weighted: bool | None = None,
    directed: bool | None = None,
    two_mode: bool | None = None,
) -> float:
    """Q as networkx defines it; for a two-mode graph, as Barber does; for a signed one, as Gómez does."""
    return score(
        graph,
        membership,
        MODULARITY.name,
        resolution,
        weighted=weighted,
        directed=directed,
        two_mode=two_mode,
    )


def compute_layout(
    graph: AnyGraph,
    seed: int | None = None,
    *,
    layout: str = "forceatlas2",
    membership: Membership | None = None,
    weighted: bool | None = None,
) -> Float64s:
    """Settled positions, (n, 2). Only the "grouped" layout looks at `membership`, and it needs one."""
    given = InputAdapter(graph, edge_attributes=False)
    snapshot = given.snapshot(Overrides(weighted=weighted, seed=seed), membership)
    positions = run(laid_out(snapshot, one_of(LayoutKind, layout, "layout"))).positions
    assert positions is not None
    return given.outward(positions)
