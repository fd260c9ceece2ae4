"""The visit that a run made at a moment: who was visited, what they could do, and what they did."""

from dataclasses import dataclass

import numpy as np

from guiapp.graph.partition import Partition
from guiapp.model.history import History
from guiapp.model.move_gains import MoveGains
from guiapp.model.timeline import Event
from guiapp.quality.objective import Objective


@dataclass(frozen=True, eq=False)
class Visit:
    move_gains: MoveGains
    """As they were before the move."""
    source: int
    target: int

    @classmethod
    def at(cls, history: History, position: int, partition: Partition, objective: Objective) -> Visit | None:
        """`partition` is the one at that position."""
        run, moment = history.moment_at(position) or (None, None)
        if run is None or moment is None or moment.event not in (Event.MOVE, Event.STAY):
            return None
        nodes = np.flatnonzero(run.trace.levels[moment.level].aggregate_of_node == moment.aggregate)
        target = int(partition.membership[nodes[0]])
        source = target if moment.event is Event.STAY else run.trace.step(moment.moves).source
        spare = max(len(partition.sizes), source + 1)
        return cls(MoveGains(partition, objective, nodes, spare, source), source, target)
