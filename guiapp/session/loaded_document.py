"""Making a snapshot ready to show, so that opening it leaves no heavy work for the GUI thread."""

from dataclasses import dataclass

import numpy as np

from guiapp.drawing.sizes import Sizes
from guiapp.graph.partition import Partition
from guiapp.model.curve import rescore_history
from guiapp.model.state import Snapshot, State
from guiapp.runtime.arrays import Float64s
from guiapp.runtime.work import Job, Progress

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


@dataclass(frozen=True, eq=False)
class LoadedDocument:
    snapshot: Snapshot
    positions: Float64s
    """The snapshot's, or some that stand in until its layout has run."""
    sizes: Sizes


def prepare(source: Job[Snapshot]) -> Job[LoadedDocument]:
    return (yield from prepared((yield from source)))


def prepared(snapshot: Snapshot) -> Job[LoadedDocument]:
    yield Progress("Preparing the graph")
    prepare_score(snapshot.state, snapshot.partition)
    if snapshot.state.objective.why_undefined is None:
        yield from rescore_history(snapshot.state.history, snapshot.state.objective)
    snapshot.state.subset_digest, snapshot.state.attributes.names()  # cached here, off the GUI thread
    snapshot.styles.prepare_names()
    count = len(snapshot.partition.membership)
    positions = _sunflower(count) if snapshot.positions is None else snapshot.positions
    return LoadedDocument(snapshot, positions, Sizes.of(snapshot.state.graph, positions))


def prepare_score(state: State, partition: Partition) -> None:
    """Work out, and so cache, all that the score and its breakdown need of the network and the partition."""
    objective = state.objective
    objective.score_if_defined(partition), objective.breakdown(partition), state.graph.sides


def _sunflower(count: int) -> Float64s:
    index = np.arange(count)
    radii, angles = np.sqrt(index + 0.5), index * _GOLDEN_ANGLE
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])
