"""Writing a snapshot: as a project, which keeps everything, or in the format of another program."""

from dataclasses import replace
from pathlib import Path
from typing import cast

from guiapp.formats.export import Export
from guiapp.formats.partitions import stored_partition
from guiapp.formats.write import Annotations, TableKind, write_graph
from guiapp.graph.graph import Graph
from guiapp.graph.provenance import Filtered
from guiapp.model.operations.open import with_partition
from guiapp.model.operations.overwrite import (
    keeping_work_in,
    refuse_to_replace_source,
    saved_by_script,
)
from guiapp.model.project_file import ProjectFile, SavedBy, is_project
from guiapp.model.state import Snapshot
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job
lazy from guiapp.model.project.write import write_project
lazy from guiapp.model.slice_tables import SliceTables


def save_project(snapshot: Snapshot, path: Path, *, expected: str | None = None) -> Job[ProjectFile]:
    """From a window. A file whose stamp is not the `expected` one raises `ChangedOnDisk`."""
    return (yield from write_project(snapshot, path, SavedBy(), expected))


def store(
    snapshot: Snapshot,
    path: Path,
    table: str = "membership",
    *,
    force: bool = False,
    with_slow_measures: bool = False,
) -> Job[tuple[str, ...]]:
    """Write the format that the extension names. Returns notes on what it could not hold.

    Short of `force`, it replaces neither a file that was read nor work that would be lost.
    """
    if is_project(path):
        snapshot = yield from with_partition(snapshot)
        if not force:
            snapshot = yield from keeping_work_in(path, snapshot)
        yield from write_project(snapshot, path, saved_by_script(snapshot))
        return ()
    if not force:
        refuse_to_replace_source(path, snapshot.state.whole)
    if snapshot.state.graph.slices is not None:
        return (yield from SliceTables.of((yield from with_partition(snapshot))).write(path, table))
    if table in ("events", "changes"):
        raise CoterieError(f"Nothing was written: this graph has no slices, and so no table of {table}.")
    if (
        table in ("membership", "communities")
        and not snapshot.state.histories
        and stored_partition(snapshot.state.graph)
    ):
        snapshot = yield from with_partition(snapshot)
    annotations = replace(_annotations(snapshot), with_slow_measures=with_slow_measures)
    return (yield from write_graph(snapshot.state.graph, path, annotations, cast(TableKind, table)))


def as_graph(snapshot: Snapshot) -> Graph:
    """For a script: what the filters leave, with the settings, and the attribute `community`."""
    state = snapshot.state
    if (slices := state.graph.slices) is not None:
        note = (
            f"Skipped the project's {slices.counted}, and with them its filters and communities. "
            "To keep the slices, give the project's path to track."
        )
        source = state.whole.without_slices
        return replace(source, settings=state.settings, notes=(*source.notes, note))
    graph = replace(state.graph, positions=snapshot.positions, settings=state.settings, notes=snapshot.notes)
    if state.subset_digest:
        step = Filtered(state.filters, state.whole.node_count, state.whole.edge_count)
        graph = replace(graph, provenance=(*graph.provenance, step))
    if not state.histories:
        return graph
    communities = Annotations(
        state.history.membership_at(snapshot.cursor),
        dict(state.styles.names),
        levels=state.history.levels_at(snapshot.cursor),
    )
    columns = Export(graph, communities, Path(), "nodes").node_columns(with_positions=False)
    return replace(graph, node_attributes=columns)


def _annotations(snapshot: Snapshot) -> Annotations:
    state = snapshot.state
    if not state.histories:
        return Annotations(positions=snapshot.positions, scoring=state.scoring)
    membership = state.history.membership_at(snapshot.cursor)
    return Annotations(
        membership=membership,
        community_names=dict(state.styles.names),
        colours=snapshot.styles.colour_table(int(membership.max(initial=-1)) + 1),
        positions=snapshot.positions,
        scoring=state.scoring,
        shown_name=snapshot.styles.name,
        levels=state.history.levels_at(snapshot.cursor),
    )
