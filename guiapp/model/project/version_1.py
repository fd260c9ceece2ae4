"""Format version 1, as Coterie 0.1.0 wrote it, brought up to the present schema."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from guiapp.detection.registry import LEIDEN
from guiapp.detection.trace import unused_numbers
from guiapp.graph.order import canonical_order
from guiapp.graph.remapping import Remapping
from guiapp.graph.subset import select
from guiapp.model.project import schema
from guiapp.model.project.from_saved import number_limit_for, restored_trace
from guiapp.model.state import Snapshot
from guiapp.model.timeline import RunTimeline
from guiapp.runtime.arrays import Int32s
from guiapp.runtime.work import Job

Fields = dict[str, Any]

_RELEASE = "0.1.0"
# It counted positions in steps of the timeline, which on graphs up to this size included every stay.
_MOST_NODES_WITH_STAYS = 200
_NEGATIVE = {"drop": "negative-dropped", "absolute": "negative-made-positive", "ignore": "negative-ignored"}


def migrated(
    old: Fields, convert: Callable[[Fields], schema.SavedProject], decode: Callable[[Any, Any], Any]
) -> schema.SavedProject:
    settings, old_filter = old["settings"], old["filter"]
    saved = convert(
        {
            **old,
            "saved_with": _RELEASE,
            "graph": {
                **old["graph"],
                "provenance": _provenance(old["graph"]["reading"]),
                "label_column": old["appearance"].get("label_column"),
            },
            "filter": old_filter and {**old_filter, "filters": old_filter},
            "settings": {"scoring": _scoring(settings), "seed": settings["seed"]},
            "partitions": [_partition(each, old_filter or {}) for each in old["partitions"]],
            "cursor": {"segments": 0},
            "layout": settings["layout"],
            "moved": old["fixed"],
        }
    )
    whole_count = len(saved.graph.nodes)
    nodes = np.arange(whole_count, dtype=np.int32) if saved.filter is None else saved.filter.nodes
    # It recorded only that some node had been moved, so any may have been.
    saved.moved = nodes if settings["moved_by_hand"] else nodes[:0]
    for index, (partition, fields) in enumerate(zip(saved.partitions, old["partitions"], strict=True)):
        cursor = _count_steps(partition, fields, old["cursor"], whole_count)
        if index == saved.shown:
            saved.cursor = cursor
    if saved.filter is not None:
        _merge_positions(
            saved.graph, nodes, old_filter["positions"] and decode(pa.Table, old_filter["positions"])
        )
        order = Remapping(canonical_order(saved.graph.nodes["name"].combine_chunks().take(nodes)), len(nodes))
        for partition in saved.partitions:
            _part_hidden_communities(partition, nodes)
            _reorder(partition, order)
        saved.filter.nodes = order.values(nodes)
    return saved


def with_filters_checked(snapshot: Snapshot) -> Job[Snapshot]:
    """It kept the edges that a least weight had left, even after another column became the weight."""
    state, hidden = snapshot.state, snapshot.state.filter_state
    if hidden is None or not state.filters.least_weight:
        return snapshot
    if np.array_equal((yield from select(hidden.whole, state.filters)).pairs, hidden.subset.pairs):
        return snapshot
    note = (
        "This project's least weight was applied to the column that was the weight before. Remove the filter "
        "and set it again to apply it to the present one."
    )
    state = replace(state, filter_state=replace(hidden, by_former_weight=True))
    return replace(snapshot, state=state, notes=(*snapshot.notes, note))


def _scoring(fields: Fields) -> Fields:
    """It knew one modularity, which took every graph for one-mode."""
    return {name: fields[name] for name in ("resolution", "weighted", "directed")} | {"two_mode": False}


def _provenance(words: list[str]) -> list[Fields]:
    """From the file's name, and the options of the command line that read it."""
    if not words:
        return []
    options: dict[str, str | bool] = {}
    for word in words[1:]:
        name, has_value, value = word.removeprefix("--").partition("=")
        options[name.removeprefix("no-")] = value if has_value else not name.startswith("no-")
    table = options.pop("nodes", None)
    adjustments = {_NEGATIVE[each]: 0 for each in _NEGATIVE if options.get("negative") == each}
    read: Fields = {"step": "read", "file": words[0], "options": options, "adjustments": adjustments}
    steps = [read] if table is None else [read, {"step": "join", "file": table}]
    return [{**each, "version": _RELEASE} for each in steps]


def _partition(old: Fields, filters: Fields) -> Fields:
    def origin(fields: Fields) -> Fields:
        # A change of filters ended every timeline, so all runs were under the present ones.
        added = {"method_name": fields["method"], "scoring": _scoring(fields), "filters": filters}
        return {**fields, **added, "version": _RELEASE}

    def step(kind: str, **fields: Any) -> Fields:
        return {"step": kind, "version": _RELEASE, **fields}

    def segment(fields: Fields) -> Fields:
        if fields["kind"] != "run":
            return {**fields, "made_by": fields["split"] and step("split", origin=origin(fields["split"]))}
        levels = [
            {**each, "aggregate_of_node": each["unit_of_node"], "aggregates": each["units"]}
            for each in fields["levels"]
        ]
        return {**fields, "origin": origin(fields["origin"]), "levels": levels}

    past = []
    if old["basis"] is not None:
        past = [step("run", origin=origin(old["basis"]))]
    elif old["past"]:
        sentences = old["past"].replace("the Leiden method (Traag et al., 2019)", LEIDEN.citation)
        past = [step("recounted", title=old["source"], sentences=sentences, edits=old["past_edits"])]
    elif old["source"]:
        past = [step("given", title=old["source"])]
    return {**old, "past": past, "segments": list(map(segment, old["chapters"]))}


def _count_steps(
    partition: schema.SavedPartition, old: Fields, position: int, whole_count: int
) -> schema.SavedCursor:
    """Say where each run was cut, and return where a position lies."""
    cursor, node_count = None, len(partition.start)
    for index, (segment, fields) in enumerate(zip(partition.segments, old["chapters"], strict=True)):
        length, moment = 1, None
        if isinstance(segment, schema.SavedRun):
            trace = restored_trace(segment, node_count, number_limit_for(whole_count))
            timeline = RunTimeline(trace, with_stays=node_count <= _MOST_NODES_WITH_STAYS)
            length = min(max(int(fields["kept_steps"]), 0), len(timeline))
            segment.kept_until = timeline.moment(length) if length < len(timeline) else None
            moment = timeline.moment(position) if 0 < position < length else None
        if cursor is None and position < length:
            cursor = schema.SavedCursor(segments=index, moment=moment)
        position -= length
    return cursor or schema.SavedCursor(segments=len(partition.segments))


def _merge_positions(graph: schema.SavedGraph, nodes: Int32s, shown: pa.Table | None) -> None:
    """Those of the nodes that a filter left stood in a table of their own."""
    columns = {"name": graph.nodes["name"]}
    for axis in "xy":
        has_places = axis in graph.nodes.column_names
        columns[axis] = (
            graph.nodes[axis].to_numpy().astype(np.float64)
            if has_places
            else np.full(len(graph.nodes), np.nan)
        )
        columns[axis][nodes] = np.nan if shown is None else shown[axis]
    graph.nodes = pa.table(columns)


def _part_hidden_communities(partition: schema.SavedPartition, nodes: Int32s) -> None:
    """A new community could take the number of one that was wholly hidden, and yet they were not the same."""
    if partition.outside is None:
        return
    outside = partition.outside - 1
    in_use = np.concatenate([partition.membership, partition.edited_targets])
    clashing = np.intersect1d(np.setdiff1d(outside, outside[nodes]), in_use)
    styled = np.array([*partition.community_names, *partition.community_colours], np.int32)
    free = unused_numbers(np.concatenate([outside[outside >= 0], in_use, styled]), len(clashing))
    moving = np.isin(outside, clashing)
    partition.outside[moving] = 1 + free[np.searchsorted(clashing, outside[moving])]


def _reorder(partition: schema.SavedPartition, order: Remapping) -> None:
    """It left the filtered nodes in the whole graph's order, which need not be the canonical one for them."""
    partition.membership, partition.start = order.values(partition.membership), order.values(partition.start)
    nodes, lengths = order.inverse.old_of_new[partition.edited_nodes], []
    for segment in partition.segments:
        if isinstance(segment, schema.SavedEdit):
            lengths.append(segment.nodes)
            continue
        segment.first_numbers = order.values(segment.first_numbers)
        for level in segment.levels:
            level.aggregate_of_node = order.values(level.aggregate_of_node, 0)
    rising = np.lexsort((nodes, np.repeat(np.arange(len(lengths)), np.array(lengths, int))))
    partition.edited_nodes = nodes[rising].astype(np.int32)
    partition.edited_targets = partition.edited_targets[rising]
