"""The visit that a run made at a moment: who was visited, what they could do, and what they did."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from guiapp.document.document import Document
from guiapp.document.history import History
from guiapp.document.options import Options
from guiapp.document.story import Event
from guiapp.graph.partition import Partition

# On a larger graph, the working waits until the cursor has come to rest.
_MOST_NODES_AT_ONCE, _REST_MILLISECONDS = 20_000, 150


@dataclass(frozen=True, eq=False)
class Visit:
    options: Options
    """Priced as they were before the move."""
    source: int
    target: int

    @classmethod
    def at(cls, history: History, position: int, partition: Partition, resolution: float) -> Visit | None:
        """`partition` is the one at that position."""
        run, moment = history.moment_at(position) or (None, None)
        if run is None or moment is None or moment.event not in (Event.MOVE, Event.STAY):
            return None
        nodes = np.flatnonzero(run.trace.levels[moment.level].unit_of_node == moment.unit)
        target = int(partition.membership[nodes[0]])
        source = target if moment.event is Event.STAY else run.trace.step(moment.moves).source
        spare = max(len(partition.sizes), source + 1)
        return cls(Options(partition, resolution, nodes, spare, source), source, target)


class Visits(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.current: Visit | None = None
        self._timer = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self._timer.timeout.connect(self._work_out)
        document.partition_changed.connect(self._follow_cursor)
        self._follow_cursor()

    def _follow_cursor(self) -> None:
        if self._document.graph.node_count <= _MOST_NODES_AT_ONCE:
            self._work_out()
        else:
            self.current = None
            self._timer.start()
            self.changed.emit()

    def _work_out(self) -> None:
        document, history = self._document, self._document.state.history
        # The end of a run is its result, which should stand clear of any working.
        is_told = document.cursor < history.end and document.modularity is not None
        self.current = (
            Visit.at(history, document.cursor, document.partition, document.resolution) if is_told else None
        )
        self.changed.emit()
