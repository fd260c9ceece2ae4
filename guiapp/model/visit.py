"""A visit of a run: who is visited, what they can do, and, once it is shown, what they did."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from guiapp.graph.partition import Partition
from guiapp.model.beats import Beat, Phase
from guiapp.model.history import History
from guiapp.model.move_gains import MoveGains
from guiapp.model.timeline import Event
from guiapp.quality.objective import Objective


@dataclass(frozen=True, eq=False)
class Visit:
    move_gains: MoveGains
    """As they were before the move."""
    source: int
    target: int | None
    """None while the visit is a question. Then no gain may be shown."""

    @classmethod
    def at(cls, history: History, beat: Beat, partition: Partition, objective: Objective) -> Visit | None:
        """`partition` is the one at the beat's position."""
        is_question = beat.phase is Phase.QUESTION
        found = history.moment_at(beat.position + is_question)
        if found is None or beat.phase not in (Phase.STEP, Phase.QUESTION):
            return None
        run, moment = found
        if moment.event not in (Event.MOVE, Event.STAY):
            return None
        nodes = np.flatnonzero(run.trace.levels[moment.level].aggregate_of_node == moment.aggregate)
        here = int(partition.membership[nodes[0]])
        source = here if is_question or moment.event is Event.STAY else run.trace.step(moment.moves).source
        spare = max(len(partition.sizes), source + 1)
        return cls(
            MoveGains(partition, objective, nodes, spare, source), source, None if is_question else here
        )

    @property
    def is_question(self) -> bool:
        return self.target is None

    @property
    def options(self) -> list[int]:
        """Home and the neighbours' communities: by falling gain, but for a question by falling size."""
        linked = self.move_gains.linked
        return self.in_neutral_order(linked) if self.is_question else linked

    def in_neutral_order(self, communities: Iterable[int]) -> list[int]:
        sizes = self.move_gains.move.sizes
        return sorted(communities, key=lambda each: (each != self.source, -sizes[each], -each))
