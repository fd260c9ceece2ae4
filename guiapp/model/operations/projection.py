"""Projecting a two-mode graph onto one of its sides."""

from dataclasses import replace

from guiapp.formats import limits
from guiapp.graph.projection import project
from guiapp.model.operations.open import open_graph, with_partition
from guiapp.model.operations.save import as_graph
from guiapp.model.overrides import NO_OVERRIDES, Overrides
from guiapp.model.state import Snapshot
from guiapp.runtime.work import Job


def projected(snapshot: Snapshot, side: str, overrides: Overrides = NO_OVERRIDES) -> Job[Snapshot]:
    """A new study of what the filters leave. The old one's partitions and settings were for another graph."""
    snapshot.state.graph.require_unsliced("A projection")
    source = as_graph(replace(snapshot, state=replace(snapshot.state, histories=())))
    return open_graph((yield from project(source, side, limits.EDGES.most)), overrides)


def load_projection(snapshot: Snapshot, side: str) -> Job[Snapshot]:
    """Ready for a window."""
    return (yield from with_partition((yield from projected(snapshot, side))))
