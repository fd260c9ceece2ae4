"""The score along a partition's timeline, under the objective in force.

Scores are kept beside the runs and edits that they belong to, for as long as those live.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from guiapp.detection.recorded_run import rescore
from guiapp.detection.trace import Trace
from guiapp.graph.graph import Graph
from guiapp.model.history import Edit, History, Run
from guiapp.quality.objective import Objective
from guiapp.runtime.arrays import Float64s, Int64s
from guiapp.runtime.work import Job, Progress

# Turning a switch off and on again finds both curves ready, while a slider's many values are let go.
_OBJECTIVES_KEPT = 3


@dataclass
class _Scores[Key, Value]:
    known: WeakKeyDictionary[Key, dict[tuple[Objective, int | None], Value]] = field(
        default_factory=WeakKeyDictionary
    )

    def get(self, key: Key, objective: Objective, level: int | None = None) -> Value | None:
        return self.known.get(key, {}).get((objective, level))

    def put(self, key: Key, objective: Objective, value: Value, level: int | None = None) -> Value:
        # A new dict each time, since the GUI thread reads while a worker writes.
        entries = list({**self.known.get(key, {}), (objective, level): value}.items())
        self.known[key] = dict(entries[-_OBJECTIVES_KEPT:])
        return value

    def keep_only(self, is_wanted: Callable[[Objective], bool]) -> None:
        for reference in self.known.keyrefs():
            if (key := reference()) is not None:
                entries = self.known.get(key, {})
                self.known[key] = {each: value for each, value in entries.items() if is_wanted(each[0])}


_of_runs: _Scores[object, Trace] = _Scores()
_at_positions: _Scores[object, float] = _Scores()


def note_run(run: Run, objective: Objective) -> None:
    """The run's trace holds its gains under this objective already."""
    _of_runs.put(run.timeline, objective, run.trace)


def note_edit(edit: Edit, objective: Objective, score: float, level: int | None) -> None:
    _at_positions.put(edit, objective, score, level)


def forget_scores(*graphs: Graph) -> None:
    """A score is filed under its objective, which would keep the edges of these graphs alive."""
    edges = {id(graph.edges) for graph in graphs}
    for scores in (_of_runs, _at_positions):
        scores.keep_only(lambda objective: id(objective.network.edges) not in edges)


def is_scored(history: History, objective: Objective) -> bool:
    return all(_of_runs.get(run.timeline, objective) for run in history.runs) and all(
        _at_positions.get(key, objective, history.level) is not None for _, key in _outside_runs(history)
    )


def rescore_history(history: History, objective: Objective) -> Job[None]:
    """Work out all that `score_curve` reads."""
    for run in history.runs:
        if _of_runs.get(run.timeline, objective) is None:
            _of_runs.put(run.timeline, objective, (yield from rescore(run.trace, objective)))
    for position, _ in _outside_runs(history):
        yield Progress("Redrawing the curve")
        score_at(history, position, objective)


def score_curve(history: History, objective: Objective, positions: Int64s) -> Float64s | None:
    """The score at some positions, or None until `rescore_history` has run."""
    scores = np.empty(len(positions))
    for position, key in _outside_runs(history):
        if (score := _at_positions.get(key, objective, history.level)) is None:
            return None
        scores[positions == position] = score
    for run, start in history.runs_with_starts:
        if (trace := _of_runs.get(run.timeline, objective)) is None:
            return None
        inside = (positions >= start) & (positions <= start + run.length)
        scores[inside] = trace.scores[run.timeline.moves_at(positions[inside] - start)]
    return scores


def score_at(history: History, position: int, objective: Objective) -> float:
    segment, step = history.locate(position)
    if isinstance(segment, Run):
        if (trace := _of_runs.get(segment.timeline, objective)) is None:
            return objective.score_membership(history.membership_at(position))
        return float(trace.scores[segment.timeline.moves_at(step)])
    key = segment or history.start_token
    if (score := _at_positions.get(key, objective, history.level)) is None:
        score = objective.score_membership(history.membership_at(position))
        _at_positions.put(key, objective, score, history.level)
    return score


def _outside_runs(history: History) -> list[tuple[int, object]]:
    """The positions that no run leads to, each with the thing that its score is kept beside."""
    start: list[tuple[int, object]] = [] if history.locate(0)[0] else [(0, history.start_token)]
    ends = zip(history.bounds[1:].tolist(), history.segments, strict=True)
    return start + [(end, segment) for end, segment in ends if isinstance(segment, Edit)]
