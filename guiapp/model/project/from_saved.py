"""From the schema to a snapshot. Every index is checked here, because the kernels check none."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from guiapp.detection.trace import Level, Moves, Trace
from guiapp.drawing.palette import PALETTE_SIZE, Styles
from guiapp.formats import limits
from guiapp.formats.errors import FileProblem, shown
from guiapp.graph.graph import Graph, build_graph
from guiapp.graph.hierarchy import FLAT, Hierarchy
from guiapp.graph.order import canonical_order
from guiapp.graph.rows import EdgeRows
from guiapp.graph.subset import Subset
from guiapp.layout.kinds import LayoutKind
from guiapp.model.checks import CheckRecord
from guiapp.model.drops import Drops
from guiapp.model.filter_state import FilterState, NodeSets
from guiapp.model.history import Earlier, Edit, History, Run
from guiapp.model.project import schema
from guiapp.model.state import Snapshot, State
from guiapp.quality.registry import OBJECTIVES
from guiapp.runtime.arrays import Float64s, Int32s, Int64s, Integers, UInt32s, stable_order
from guiapp.runtime.work import Job, Progress
lazy from guiapp.graph.slicing.copies import sliced

# Community numbers, with the parents', stay below twice the node count, plus one for each name or colour.
_SPARE_NUMBERS = 1_000_000


def restored(saved: schema.SavedProject, path: Path, progress: Progress) -> Job[Snapshot]:
    """Raises `ValueError` if the parts do not fit together."""
    if saved.layout not in (None, *LayoutKind):
        raise FileProblem("The project names a layout that this Coterie does not have. Update Coterie.")
    if saved.settings.scoring.objective not in OBJECTIVES:
        raise FileProblem(
            "The project is scored by an objective that this Coterie does not have. Update Coterie."
        )
    whole, places = replace(_graph(saved.graph), input_paths=(path,)), _positions(saved.graph.nodes)
    yield progress
    if saved.slicing is not None:
        whole = sliced(whole, saved.slicing)
        assert whole.slices is not None
        places = places[whole.slices.node_of_copy]
        yield progress
    hidden = None if saved.filter is None else _filter_state(saved.filter, whole, places)
    state = State(
        graph=whole if hidden is None else hidden.subset.cut(whole),
        filter_state=hidden,
        checks=tuple(map(_check, saved.checks)),
        layout=None if saved.layout is None else LayoutKind(saved.layout),
        tuning=saved.layout_tuning,
        appearance=saved.appearance,
        label_choices=saved.label_choices,
        drops=Drops() if saved.drops is None else _drops(saved.drops, whole.node_count),
    ).with_settings(saved.settings)
    marks = NodeSets(*(_nodes(each, whole.node_count) for each in (saved.pins, saved.fixed, saved.moved)))
    state, notes, cursor = state.with_marks_in_whole(marks), list(whole.notes), 0
    _require(saved.shown < len(saved.partitions) and state.seed >= 0)
    for index, each in enumerate(saved.partitions):
        yield progress
        history = _history(each, state.graph.node_count, whole.node_count)
        position = _position(history, saved.cursor) if index == saved.shown else history.end
        if not np.array_equal(history.membership_at(position), each.membership):
            notes.append(
                f"The timeline of {shown(each.name)} does not lead to its communities, and was left out."
            )
            truth = History.given(each.name, each.membership, history.styles)
            history, position = replace(truth, outside=history.outside), 0
        cursor = position if index == saved.shown else cursor
        state = replace(state, histories=(*state.histories, history))
    positions = state.from_whole.values(places, np.nan)
    return Snapshot(
        replace(state, shown=saved.shown),
        cursor,
        positions if np.isfinite(positions).all() else None,
        saved.is_settled,
        tuple(notes),
        lesson=saved.lesson,
        shown_slice=saved.shown_slice,
    )


def restored_trace(saved: schema.SavedRun, node_count: int, number_limit: int) -> Trace:
    """Its gains are NaN: `model.curve` works them out under whatever objective is in force."""
    levels = []
    for level in saved.levels:
        count = len(level.start)
        _require_indices(level.numbers, number_limit)
        _require_indices(level.start, len(level.numbers))
        _require_indices(level.aggregate_of_node, count, node_count)
        _require_indices(level.aggregates, count)
        _require_indices(level.targets, len(level.numbers), len(level.aggregates))
        _require_indices(level.aggregates[:0] if level.order is None else level.order, count)
        _require(bool(np.bincount(level.aggregate_of_node, minlength=count).all()))
        gains = np.full(len(level.targets), np.nan)
        levels.append(
            Level(
                aggregate_of_node=level.aggregate_of_node,
                start=level.start,
                numbers=level.numbers,
                moves=Moves(level.aggregates, _sources(level), level.targets, gains),
                pass_ends=tuple(_nodes(level.pass_ends, len(level.targets) + 1).tolist()),
                splits=level.splits,
                merges=level.merges,
                guided=level.guided,
                order=level.order,
                round=level.round,
            )
        )
    _require_indices(saved.first_numbers, number_limit, node_count)
    return Trace(tuple(levels), saved.first_numbers, np.nan)


def number_limit_for(node_count: int) -> int:
    return 2 * node_count + _SPARE_NUMBERS


def _graph(saved: schema.SavedGraph) -> Graph:
    nodes, edges, node_attributes, edge_attributes = (
        {name: table[name].combine_chunks() for name in table.column_names}
        for table in (saved.nodes, saved.edges, saved.node_attributes, saved.edge_attributes)
    )
    names, row_count = nodes["name"], len(edges["source"])
    limits.NODES.check(len(names))
    limits.EDGES.check(row_count)
    _require(all(column.null_count == 0 for column in (*nodes.values(), *edges.values())))
    _require(len(names.unique()) == len(names))
    # Every array in the file follows the saved order, which must therefore be the graph's own.
    _require(bool((np.diff(canonical_order(names)) == 1).all()))
    _require(all(len(column) == len(names) for column in node_attributes.values()))
    _require(all(len(column) == row_count for column in edge_attributes.values()))
    ends = np.column_stack([edges["source"].cast(pa.int32()), edges["target"].cast(pa.int32())])
    _require_indices(ends, len(names))
    rows = EdgeRows(
        ends=ends,
        weights=np.array(edges["weight"], np.float64),
        one_way=np.array(edges["one_way"], bool),
        weight_name=saved.weight_name,
        attributes=edge_attributes,
    )
    graph = build_graph(
        names,
        rows,
        directed=saved.directed,
        node_attributes=node_attributes,
        title=saved.title,
        notes=saved.notes,
    )
    # 0.1.0 kept the choice of a column that the graph lacked.
    label_column = saved.label_column if saved.label_column in ("", *node_attributes) else None
    return replace(graph, provenance=saved.provenance, label_column=label_column)


def _positions(nodes: pa.Table) -> Float64s:
    if "x" not in nodes.column_names:
        return np.full((len(nodes), 2), np.nan)
    positions = np.column_stack([nodes["x"], nodes["y"]]).astype(np.float64)
    positions[~np.isfinite(positions).all(axis=1)] = np.nan
    return positions


def _drops(saved: schema.SavedDrops, node_count: int) -> Drops:
    count = len(np.unique(saved.nodes))
    _require_indices(saved.nodes, node_count, count)
    _require_indices(saved.communities, number_limit_for(node_count), count)
    _require_indices(saved.leaders, node_count + 1, count)
    _require(bool(np.isfinite(saved.origins).all() and np.isfinite(saved.places).all()))
    return Drops(
        nodes=saved.nodes.astype(np.int64),
        communities=saved.communities.astype(np.int64),
        leaders=saved.leaders.astype(np.int64) - 1,
        origins=saved.origins.reshape(count, 2),
        places=saved.places.reshape(count, 2),
    )


def _filter_state(saved: schema.SavedFilter, whole: Graph, places: Float64s) -> FilterState:
    _nodes(np.sort(saved.nodes), whole.node_count)
    subset = Subset(saved.nodes.astype(np.int64), _nodes(saved.pairs, whole.edge_count))
    if saved.dropped_rows is not None:
        subset = replace(subset, dropped_rows=_nodes(saved.dropped_rows, len(whole.rows.ends)))
    _require(bool(np.isin(whole.edges[subset.pairs], subset.nodes).all()))
    _require(len(subset.nodes) < whole.node_count or bool((np.diff(subset.nodes) > 0).all()))
    return FilterState(whole, saved.filters, subset, places, by_former_weight=saved.by_former_weight)


def _history(saved: schema.SavedPartition, node_count: int, whole_count: int) -> History:
    limit, nodes, targets = number_limit_for(whole_count), saved.edited_nodes, saved.edited_targets
    for membership in (saved.membership, saved.start):
        _require_indices(membership, limit, node_count)
    _require_indices(targets, limit, len(nodes))
    _require(all(0 <= each < limit for each in (*saved.community_names, *saved.community_colours)))
    segments: list[Run | Edit] = []
    for each in saved.segments:
        if isinstance(each, schema.SavedEdit):
            _require(0 < each.nodes <= len(nodes))
            segments.append(
                Edit(
                    _nodes(nodes[: each.nodes], node_count),
                    targets[: each.nodes],
                    each.text,
                    each.made_by,
                    _hierarchy(each.parents, limit),
                )
            )
            nodes, targets = nodes[each.nodes :], targets[each.nodes :]
            continue
        run = Run.of(each.origin, restored_trace(each, node_count, limit))
        if each.kept_until is not None:
            run = replace(run, length=run.timeline.step_of(each.kept_until))
        if run.length or not segments:
            segments.append(run)
    earlier = None
    if saved.earlier is not None:
        its_nodes = saved.earlier.nodes.astype(np.int64)
        _nodes(np.sort(its_nodes), whole_count)
        earlier = Earlier(
            _history(saved.earlier.partition, len(its_nodes), whole_count), its_nodes, saved.earlier.digest
        )
    if saved.outside is not None:
        _require_indices(saved.outside, limit + 1, whole_count)
    _require(sorted(saved.palette_order) in ([], list(range(PALETTE_SIZE))))
    colours = {community: int(colour[1:], 16) for community, colour in saved.community_colours.items()}
    return History(
        name=saved.name,
        start=saved.start,
        segments=tuple(segments),
        styles=Styles(
            saved.community_names, colours, palette_order=saved.palette_order, name_choices=saved.name_choices
        ),
        past=saved.past,
        outside=None if saved.outside is None else saved.outside - 1,
        earlier=earlier,
        is_renamed=saved.is_renamed,
        start_hierarchy=_hierarchy(saved.parents, limit) or FLAT,
        level=saved.level,
    )


def _hierarchy(parents: Int32s | None, limit: int) -> Hierarchy | None:
    if parents is None:
        return None
    _require_indices(parents, limit + 1)
    hierarchy = Hierarchy.of(parents - 1)
    _require(len(hierarchy.depths) <= limit)
    return hierarchy


def _position(history: History, cursor: schema.SavedCursor) -> int:
    if cursor.segments >= len(history.segments):
        return history.end
    start, following = int(history.bounds[cursor.segments]), history.segments[cursor.segments]
    if cursor.moment is None or not isinstance(following, Run):
        return start
    return start + min(following.timeline.step_of(cursor.moment), following.length)


def _sources(level: schema.SavedLevel) -> UInt32s:
    """A move leaves the community that the last move of the same aggregate node went to."""
    order, sources = stable_order(level.aggregates), level.start[level.aggregates]
    again = np.flatnonzero(np.diff(level.aggregates[order]) == 0)
    sources[order[again + 1]] = level.targets[order[again]]
    return sources


def _check(saved: schema.SavedCheck) -> CheckRecord[Any]:
    count, memberships = saved.conditions.node_count, []
    if saved.null_test is not None:
        _require(
            len(saved.null_test.null_values) > 0 and bool(np.isfinite(saved.null_test.null_values).all())
        )
    if saved.stability is not None:
        _require(len(saved.stability.firmness) == count and saved.stability.runs > 0)
        _require(bool(((saved.stability.firmness >= 0) & (saved.stability.firmness <= 1)).all()))
        memberships = [saved.stability.consensus]
    if saved.sweep is not None:
        groups = [saved.sweep.points, *(each.points for each in saved.sweep.stable_ranges)]
        _require(all(groups) and all(point.resolution > 0 for points in groups for point in points))
        memberships = [point.membership for points in groups for point in points]
    if saved.second_opinion is not None:
        _require(all(each.objective in OBJECTIVES for each in saved.second_opinion.opinions))
        memberships = [each.membership for each in saved.second_opinion.opinions]
    for membership in memberships:
        _require_indices(membership, count, count)
    result = getattr(saved, saved.conditions.kind.name.lower())
    _require(result is not None)
    return CheckRecord(saved.conditions, result)


def _nodes(values: Integers, limit: int) -> Int64s:
    """Rising indices."""
    _require_indices(values, limit)
    _require(bool((np.diff(values) > 0).all()))
    return values.astype(np.int64)


def _require_indices(values: Integers, limit: int, count: int | None = None) -> None:
    _require(count in (None, len(values)))
    _require(values.size == 0 or bool(values.min() >= 0 and values.max() < limit))


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("the parts of the project do not fit together")
