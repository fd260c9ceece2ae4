"""From a snapshot to the schema."""

import numpy as np
import pyarrow as pa

from guiapp.detection.trace import Level
from guiapp.formats.values import text_names
from guiapp.graph.editing.former_names import (
    is_in_former_order,
    notes_without_former_names,
    without_former_names,
)
from guiapp.graph.graph import Graph
from guiapp.model.drops import Drops
from guiapp.model.history import Edit, History, Run
from guiapp.model.project import schema
from guiapp.model.project.former_values import without_former_values
from guiapp.model.project_file import SavedBy
from guiapp.model.state import Snapshot
from guiapp.runtime.arrays import Float64s
from guiapp.runtime.errors import CoterieError


def saved_project(snapshot: Snapshot, saved_by: SavedBy) -> schema.SavedProject:
    state, saved_filter = snapshot.state, None
    if state.filter_state is not None:
        subset = state.filter_state.subset
        saved_filter = schema.SavedFilter(
            filters=state.filters,
            nodes=subset.nodes.astype(np.int32),
            pairs=subset.pairs.astype(np.int32),
            dropped_rows=subset.dropped_rows.astype(np.int32) if len(subset.dropped_rows) else None,
            by_former_weight=state.filter_state.by_former_weight,
        )
    pins, fixed, moved = (each.astype(np.int32) for each in state.marks_in_whole)
    saved = schema.SavedProject(
        saved_by=saved_by,
        graph=_graph(state.whole.without_slices, state.whole.places_by_node(snapshot.positions_in_whole)),
        slicing=state.whole.slicing,
        shown_slice=snapshot.shown_slice,
        filter=saved_filter,
        settings=state.settings,
        partitions=[
            _partition(each, snapshot.cursor if index == state.shown else each.end)
            for index, each in enumerate(state.histories)
        ],
        shown=state.shown,
        cursor=_cursor(state.history, snapshot.cursor),
        checks=[
            schema.SavedCheck(conditions=each.conditions, **{each.conditions.kind.name.lower(): each.result})
            for each in state.checks
            if not is_in_former_order(state.whole.without_slices, each.conditions.origin.revision)
        ],
        layout=None if state.layout is None else state.layout.value,
        is_settled=snapshot.is_settled,
        layout_tuning=state.tuning,
        appearance=state.appearance,
        label_choices=dict(state.label_choices),
        lesson=snapshot.lesson,
        pins=pins,
        fixed=fixed,
        moved=moved,
        drops=_drops(state.drops) if len(state.drops) else None,
    )
    return without_former_values(saved, state.whole)


def _drops(drops: Drops) -> schema.SavedDrops:
    return schema.SavedDrops(
        nodes=drops.nodes.astype(np.int32),
        communities=drops.communities.astype(np.int32),
        leaders=(drops.leaders + 1).astype(np.int32),
        origins=drops.origins.ravel(),
        places=drops.places.ravel(),
    )


def _graph(graph: Graph, positions: Float64s) -> schema.SavedGraph:
    rows, are_numbers = graph.rows, all(type(name) is int and abs(name) < 2**63 for name in graph.names)
    nodes = {"name": pa.array(graph.names, pa.int64()) if are_numbers else text_names(graph.names)}
    if len(nodes["name"].unique()) < graph.node_count:
        raise CoterieError("Could not save: two nodes have names that are the same as text. Rename one.")
    if np.isfinite(positions).any():
        nodes["x"], nodes["y"] = positions.T
    sources, targets = rows.ends.T
    return schema.SavedGraph(
        title=graph.title,
        notes=notes_without_former_names(graph),
        provenance=without_former_names(graph),
        directed=bool(graph.directed),
        weight_name=rows.weight_name,
        nodes=pa.table(nodes),
        edges=pa.table(
            {"source": sources, "target": targets, "weight": rows.weights, "one_way": rows.one_way}
        ),
        node_attributes=pa.table(dict(graph.node_attributes)),
        edge_attributes=pa.table(dict(rows.attributes)),
        label_column=graph.label_column,
    )


def _cursor(history: History, position: int) -> schema.SavedCursor:
    whole = int(np.searchsorted(history.bounds, position, "right")) - 1
    found = history.moment_at(position) if position > history.bounds[whole] else None
    return schema.SavedCursor(segments=whole, moment=None if found is None else found[1])


def _partition(history: History, position: int) -> schema.SavedPartition:
    edits, nothing, earlier = (
        [each for each in history.segments if isinstance(each, Edit)],
        np.empty(0, np.int32),
        None,
    )
    if history.earlier is not None:
        earlier = schema.SavedEarlier(
            partition=_partition(history.earlier.history, history.earlier.history.end),
            nodes=history.earlier.nodes.astype(np.int32),
            digest=history.earlier.digest,
        )
    return schema.SavedPartition(
        name=history.name,
        is_renamed=history.is_renamed,
        membership=history.membership_at(position),
        community_names=dict(history.styles.names),
        palette_order=history.styles.palette_order,
        name_choices=dict(history.styles.name_choices),
        community_colours={
            community: f"#{colour:06x}" for community, colour in history.styles.colours.items()
        },
        past=history.past,
        start=history.start,
        segments=[
            _run(each)
            if isinstance(each, Run)
            else schema.SavedEdit(
                nodes=len(each.nodes),
                text=each.text,
                made_by=each.made_by,
                parents=None if each.hierarchy is None else each.hierarchy.parents + 1,
            )
            for each in history.segments
        ],
        edited_nodes=np.concatenate([nothing, *(each.nodes for each in edits)], dtype=np.int32),
        edited_targets=np.concatenate([nothing, *(each.targets for each in edits)], dtype=np.int32),
        outside=None if history.outside is None else history.outside + 1,
        earlier=earlier,
        parents=history.start_hierarchy.parents + 1 if history.start_hierarchy else None,
        level=history.level,
    )


def _run(run: Run) -> schema.SavedRun:
    return schema.SavedRun(
        origin=run.origin,
        first_numbers=run.trace.first_numbers,
        levels=list(map(_level, run.trace.levels)),
        kept_until=run.timeline.moment(run.length) if run.length < len(run.timeline) else None,
    )


def _level(level: Level) -> schema.SavedLevel:
    return schema.SavedLevel(
        aggregate_of_node=level.aggregate_of_node,
        start=level.start,
        numbers=level.numbers,
        aggregates=level.moves.aggregates,
        targets=level.moves.targets,
        pass_ends=np.array(level.pass_ends, np.int32),
        order=level.order,
        splits=level.splits,
        merges=level.merges,
        guided=level.guided,
        round=level.round,
    )
