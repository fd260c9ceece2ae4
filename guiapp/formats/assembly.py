"""The rules that turn a draft into a graph, the same for every format."""

import re

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats.direction import with_direction
from guiapp.formats.draft import MODE, Draft
from guiapp.formats.errors import FileProblem, NegativeWeights, listed, shown
from guiapp.formats.looks import take_looks
from guiapp.formats.matrix import identity_diagonal, lists_every_pair
from guiapp.formats.options import NO_WEIGHT, ReadOptions
from guiapp.formats.values import as_text, decimal_marks, named, numbers_of, texts, typed
from guiapp.graph.columns import WEIGHT_NAMES, is_numeric, missing_weights_note
from guiapp.graph.graph import Graph, build_graph
from guiapp.graph.provenance import Adjustment
from guiapp.graph.rows import EdgeRows
from guiapp.runtime.arrays import Bools, Float64s
from guiapp.runtime.text import counted
from guiapp.runtime.work import Job, Progress

TIME_NAMES = ("time", "timestamp", "datetime", "date", "year")
LAYER_NAMES = ("layer", "layer_id", "layerid")
_LIKELY_WEIGHT = re.compile("(?i)weigh|score|strength|count|freq|amount|total|volume|value|num|sim|cor")
_LONGEST_DURATION = 1000
"""A column called `time` that stays below this may hold durations."""
SLICING_HINT = "Use Graph > Slice, or the command track, to keep them apart."
WAY_TO_CHANGE = "Use File > Change the Reading, or {} in a command."
"""A note is saved in the project, so it must serve in the window and on the command line alike."""
_NEGATIVE_ADJUSTMENTS = {
    "drop": Adjustment.NEGATIVE_DROPPED,
    "absolute": Adjustment.NEGATIVE_MADE_POSITIVE,
    "ignore": Adjustment.NEGATIVE_IGNORED,
}


def assemble(draft: Draft, options: ReadOptions, title: str) -> Job[Graph]:
    """The draft is left with the reading and the adjustments that gave the graph."""
    if len(draft.names) == 0:
        raise FileProblem("The file holds no nodes and no edges.")
    progress = Progress("Building the graph")
    yield progress
    if options.two_mode and not draft.reading.two_mode:
        _make_two_mode(draft)
    elif options.two_mode is None and not draft.reading.two_mode and _may_be_two_mode(draft):
        draft.notes.append(
            "No node is both a source and a target, so the graph may be two-mode. "
            + WAY_TO_CHANGE.format("--two-mode")
        )
    _find_time_and_layer(draft, options)
    rows = _weighted_rows(draft, options)
    _offer_slicing(draft)
    if draft.reading.shape is None:
        draft.reading = msgspec.structs.replace(draft.reading, weight=rows.weight_name)
    positions = take_looks(draft.node_columns, draft.notes)
    yield progress
    graph = build_graph(
        draft.names,
        rows,
        node_attributes=draft.node_columns,
        positions=positions,
        title=title,
        notes=draft.notes,
    )
    del rows
    yield progress
    return with_direction(graph, draft)


def default_weight(columns: dict[str, pa.Array]) -> str:
    """The column `weight` or the like, or else `value` unless it is all words."""
    name = named(columns, *WEIGHT_NAMES)
    if name is None or columns[name].null_count == len(columns[name]):
        return NO_WEIGHT
    start = columns[name].drop_null()[:1000]
    if name.strip().lower() == "value" and all(numbers_of(start, mark)[1].all() for mark in ".,"):
        return NO_WEIGHT
    return name


def _may_be_two_mode(draft: Draft) -> bool:
    if draft.reading.shape is None or len(draft.ends) < max(len(draft.names), 10):
        return False
    if named(draft.node_columns, MODE, "bipartite"):
        return False
    is_source = np.zeros(len(draft.names), bool)
    for ends in (draft.ends[:10_000], draft.ends):  # the start mostly settles it
        is_source[ends[:, 0]] = True
        if is_source[ends[:, 1]].any():
            return False
    return True


def _make_two_mode(draft: Draft) -> None:
    """A file that declares its nodes has one node for each id, so its ids cannot be kept apart."""
    if not named(draft.node_columns, MODE, "bipartite"):
        both = np.intersect1d(*draft.ends.T)
        if len(both) and draft.reading.shape is None:
            raise FileProblem(
                f"The node {shown(draft.names[int(both[0])])} is both a source and a target, so its kind is "
                f"not known. Give the nodes an attribute '{MODE}' with two values."
            )
        draft.part_modes()
    draft.reading = msgspec.structs.replace(draft.reading, two_mode=True)


def _find_time_and_layer(draft: Draft, options: ReadOptions) -> None:
    """A table of edges has found its own."""
    if draft.reading.shape == "edges":
        return
    for role, usual in (("time", TIME_NAMES), ("layer", LAYER_NAMES)):
        wanted = getattr(options, role)
        if wanted is None:
            others = (name for name in draft.edge_columns if name != options.weight)
            name = getattr(draft.reading, role) or named(others, *usual)
        else:
            name = _edge_attribute(draft, wanted) if wanted else None
        draft.reading = msgspec.structs.replace(draft.reading, **{role: name})


def _offer_slicing(draft: Draft) -> None:
    times = (("times", name) for name in (draft.reading.time, *draft.time_columns))
    for noun, name in (*times, ("layers", draft.reading.layer)):
        column = draft.edge_columns.get(name or "")
        if column is not None and not pa.types.is_nested(column.type) and len(column.unique()) > 1:
            draft.notes.append(f"The edges of all {noun} are taken together. {SLICING_HINT}")
            return


def _edge_attribute(draft: Draft, wanted: str) -> str:
    if name := named(draft.edge_columns, wanted):
        return name
    others = f"They have {listed(draft.edge_columns, 12)}." if draft.edge_columns else "They have none."
    raise FileProblem(f"The edges have no attribute {shown(wanted)}. {others}")


def _weighted_rows(draft: Draft, options: ReadOptions) -> EdgeRows:
    wanted = options.weight if draft.weight is None else draft.weight
    name = default_weight(draft.edge_columns) if wanted is None else wanted and _edge_attribute(draft, wanted)
    if name == NO_WEIGHT:
        if options.weight is None:
            _offer_weights(draft)
        weights = _without_cells_that_are_no_edges(draft, np.ones(len(draft.ends)), options)
        return EdgeRows(draft.ends, weights, draft.one_way, None, draft.edge_columns)

    if draft.weight is None:
        draft.decimal = options.decimal or decimal_marks(draft.edge_columns[name])[0]
    weights = _without_cells_that_are_no_edges(draft, _finite_weights(draft, name), options)
    column = draft.edge_columns.pop(name)
    if (negative := weights < 0).any():
        edge_count = _count_once(draft, negative)
        count = counted(edge_count, "edge")
        if options.negative in _NEGATIVE_ADJUSTMENTS:
            draft.adjustments[_NEGATIVE_ADJUSTMENTS[options.negative]] = edge_count
        if options.negative == "ignore":
            draft.notes.append(f"Ignored the weights, which are negative on {count}.")
            attributes = {**draft.edge_columns, name: typed(column, None, draft.decimal)}
            draft.reading = msgspec.structs.replace(draft.reading, weight=None)
            return EdgeRows(draft.ends, np.ones(len(weights)), draft.one_way, None, attributes)
        if options.negative == "drop":
            draft.notes.append(f"Dropped {count} with a negative weight.")
            draft.keep_edges(~negative)
            weights = weights[~negative]
        elif options.negative == "absolute":
            draft.notes.append(f"Used the absolute value on {count} with a negative weight.")
            weights = np.abs(weights)
        elif options.negative == "signed":
            draft.notes.append(
                f"The weight is negative on {count}, so the graph is signed: those edges count against "
                "their ends being in one community."
            )
        else:
            raise NegativeWeights(
                f"The weight is negative on {count}.",
                _first_line(draft, negative),
                "Choose --negative signed, --negative drop, --negative absolute or --negative ignore.",
            )
    if (missing := np.isnan(weights)).any():
        draft.notes.append(missing_weights_note(int(missing.sum())))
        draft.adjustments[Adjustment.MISSING_WEIGHTS] = int(missing.sum())
        weights[missing] = 1.0
    return EdgeRows(draft.ends, weights, draft.one_way, name, draft.edge_columns)


def _offer_weights(draft: Draft) -> None:
    offered = [name for name, column in draft.edge_columns.items() if _may_be_weight(draft, name, column)]
    if offered:
        offered.sort(key=lambda name: not _LIKELY_WEIGHT.search(name))
        draft.notes.append(
            f"No weights were read. These could be chosen as the weight: {listed(offered, 12)}."
        )


def _may_be_weight(draft: Draft, name: str, column: pa.Array) -> bool:
    if name in (draft.reading.layer, *draft.time_columns) or re.fullmatch(
        r"(?i)(.*[\W_])?id|suid|root_index", name
    ):
        return False
    if name == draft.reading.time:
        return is_numeric(column) and (pc.max(column).as_py() or 0) < _LONGEST_DURATION
    start = pc.ascii_lower(as_text(column[:100])).drop_null()
    return is_numeric(column) or 0 < pc.is_in(start, texts(["true", "false"])).true_count == len(start)


def _without_cells_that_are_no_edges(draft: Draft, weights: Float64s, options: ReadOptions) -> Float64s:
    """A matrix's rules, which also hold for a table that lists every pair."""
    missing, is_square = np.isnan(weights), len(weights) == len(draft.names) ** 2
    zeros = (weights == 0) | (missing & (not missing.all()))
    may_be_matrix = draft.reading.shape == "edges" and (is_square or (zeros.any() and not zeros.all()))
    if may_be_matrix and lists_every_pair(draft.ends):
        draft.is_matrix = is_square and draft.weight != NO_WEIGHT
        if count := int(zeros.sum()):
            weight = "a missing weight or one of zero" if missing.any() else "a weight of zero"
            draft.notes.append(
                f"Every pair is listed, so {weight}, as in {counted(count, 'row')}, is no edge."
            )
            draft.adjustments[Adjustment.ZEROS_DROPPED] = count
            draft.keep_edges(~zeros)
            weights = weights[~zeros]
    if (
        draft.is_matrix
        and not options.keep_diagonal
        and (loops := identity_diagonal(draft.ends, weights)).any()
    ):
        draft.notes.append(
            f"Dropped the diagonal, which is {weights[loops][0]:g} throughout and only says that each node "
            "is identical to itself. It can be kept as self-loops. " + WAY_TO_CHANGE.format("--keep-diagonal")
        )
        draft.adjustments[Adjustment.DIAGONAL_DROPPED] = int(loops.sum())
        draft.keep_edges(~loops)
        weights = weights[~loops]
    return weights


def _count_once(draft: Draft, wanted: Bools) -> int:
    """Some rows, or their pairs of nodes if each is listed in both directions."""
    ends = draft.ends[wanted].astype(np.int64)
    forward, backward = (np.sort(ends[:, at] << 31 | ends[:, 1 - at]) for at in (0, 1))
    return int((ends[:, 0] <= ends[:, 1]).sum()) if (forward == backward).all() else len(ends)


def _finite_weights(draft: Draft, name: str) -> Float64s:
    column = draft.edge_columns[name]
    weights, bad = numbers_of(column, draft.decimal)
    bad |= np.isinf(weights)
    if bad.any():
        row = int(bad.argmax())
        source, target = (shown(draft.names[int(end)]) for end in draft.ends[row])
        raise FileProblem(
            f"The weight {shown(column[row])} of the edge from {source} to {target} is not a finite number. "
            "Correct it, or choose another column as the weight.",
            _first_line(draft, bad),
        )
    return weights


def _first_line(draft: Draft, wanted: Bools) -> int | None:
    return None if draft.lines is None else int(draft.lines[wanted].min())


def without_way_to_change(note: str) -> str:
    """For a place that offers the change itself."""
    return note.partition(WAY_TO_CHANGE.partition("{}")[0])[0].rstrip()
