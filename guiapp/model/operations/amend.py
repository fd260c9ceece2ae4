"""Giving the graph other weights or more attributes. The filters then apply to it as it has become."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from guiapp.formats.nodes import join_node_table
from guiapp.graph.graph import Graph
from guiapp.graph.weights import with_weight
from guiapp.model.operations.filter import filtered
from guiapp.model.state import Snapshot
from guiapp.runtime.work import Job, Progress
lazy from guiapp.graph.slicing.copies import amended


def weighed_by(snapshot: Snapshot, column: str) -> Job[Snapshot]:
    yield Progress("Weighing the edges")
    return (
        yield from _with_whole(
            snapshot, amended(snapshot.state.whole, lambda graph: with_weight(graph, column))
        )
    )


def joined_with(snapshot: Snapshot, node_table: Path) -> Job[Snapshot]:
    joined = yield from join_node_table(snapshot.state.whole.without_slices, node_table)
    return (yield from _with_whole(snapshot, amended(snapshot.state.whole, lambda _: joined)))


def with_node_attributes(snapshot: Snapshot, columns: Mapping[str, pa.Array]) -> Job[Snapshot]:
    """Given for the nodes that the filters leave. The others get no value."""
    snapshot.state.graph.require_unsliced("Keeping a result as a node attribute")
    whole, rows = snapshot.state.whole, snapshot.state.from_whole.inverse.old_of_new
    added = {name: column.take(pa.array(rows, mask=rows < 0)) for name, column in columns.items()}
    return _with_whole(snapshot, replace(whole, node_attributes={**whole.node_attributes, **added}))


def _with_whole(snapshot: Snapshot, whole: Graph) -> Job[Snapshot]:
    before = snapshot.state.whole
    if whole is before:
        return snapshot
    result = yield from filtered(snapshot, snapshot.state.filters, whole)
    notes = result.state.whole.without_slices.notes[len(snapshot.state.whole.without_slices.notes) :]
    return replace(result, notes=(*snapshot.notes, *notes))
