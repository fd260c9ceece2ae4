"""Reading a script's own tables and matrices, by the rules of files."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats.arrays import Sparse, array_draft
from guiapp.formats.assembly import SLICING_HINT, WAY_TO_CHANGE, assemble
from guiapp.formats.draft import Draft
from guiapp.formats.errors import EDGE_TABLE, NODE_TABLE, AmbiguousTable, FileProblem, Rival, naming
from guiapp.formats.frames import (
    frame_of,
    grid_of,
    has_row_numbers,
    ids_among_text,
    is_pandas_frame,
    is_table,
)
from guiapp.formats.nodes import ALL_NODES_HINT, match_grids, with_node_table
from guiapp.formats.options import ReadOptions
from guiapp.formats.source_mode import take_modes
from guiapp.formats.tables.headings import id_columns
from guiapp.formats.tables.plan import Plan, plan_table
from guiapp.formats.tables.read import OpenTable, table_draft, unless_empty
from guiapp.formats.values import TEXT, WHOLE_NUMBER, as_text, flags, matches
from guiapp.graph.columns import is_numeric
from guiapp.graph.graph import Graph
from guiapp.graph.provenance import Read
from guiapp.runtime.arrays import Bools, Int64s
from guiapp.runtime.work import Job


class Ordered(NamedTuple):
    graph: Graph
    order: Int64s | None = None
    """For each of the source's nodes, its index in `graph`. None if the source has no order of its own."""


def is_matrix(source: object) -> bool:
    return isinstance(source, np.ndarray) or hasattr(source, "tocoo")


def read_in_memory(source: Any, options: ReadOptions) -> Job[Ordered]:
    """Unlike a file's, the ids keep their type, so that results can be joined to the source."""
    plan, labels = None, None
    with naming(Path(EDGE_TABLE if is_table(source) else "")):
        if is_table(source):
            grid, labels, two_mode = frame_of(source, as_matrix=options.shape == "matrix")
            is_open = options.shape is None and options.source is None and options.target is None
            settled = replace(options, shape="matrix") if labels is not None and is_open else options
            if settled.shape == "matrix" and settled.two_mode is None:
                settled = replace(settled, two_mode=two_mode)
            plan = unless_empty(plan_table(grid, settled))
            if plan.question is not None:
                raise plan.question
            draft = yield from table_draft(OpenTable(plan), settled)
            if labels is None and plan.reading.shape != "matrix":
                labels = ids_among_text(source, [plan.reading.source, *plan.reading.targets])
        else:
            draft = _array_draft(source, options)
        take_modes(draft)
        graph = yield from assemble(draft, options, "")
    texts = graph.name_texts
    graph = replace(
        graph,
        names=_typed_names(graph, plan, labels),
        notes=tuple(map(_worded_for_script, graph.notes)),
        provenance=(Read(None, options.given(), draft.adjustments, draft.reading),),
    )
    is_oblong = is_pandas_frame(source) and labels is not None and len(source) != len(source.columns)
    if draft.reading.shape != "matrix" or draft.reading.two_mode or is_oblong:
        return Ordered(graph)
    return Ordered(graph, np.asarray(pc.index_in(draft.names, texts), np.int64))


def with_node_frame(graph: Graph, table: Any, *, all_nodes: bool) -> Graph:
    """The same graph with the table's columns as node attributes."""
    with naming(Path(NODE_TABLE)):
        grid, match = grid_of(table), None
        assert grid.header is not None
        if has_row_numbers(table) and not id_columns(grid.header):
            # The index may hold the ids. Put last, it is taken only where no column comes near it.
            index = pa.array(np.asarray(table.index))
            indexed = replace(grid, columns=[*grid.columns, index], header=[*grid.header, "its index"])
            match = match_grids(graph, [indexed])
        if match is None or match.key != match.table.names[-1]:
            match = match_grids(graph, [grid])
    graph = with_node_table(graph, match, NODE_TABLE.lower(), all_nodes=all_nodes)
    hint = "To keep such nodes, give the pair (edges, nodes)."
    return replace(graph, notes=tuple(note.replace(ALL_NODES_HINT, hint) for note in graph.notes))


def _worded_for_script(note: str) -> str:
    """There is no file to read again, and no line to look at."""
    note = re.sub(
        WAY_TO_CHANGE.format(r"--([\w-]+).*?"),
        lambda found: f"Use read_graph's option `{found[1].replace('-', '_')}`.",
        note,
    )
    return note.replace(SLICING_HINT, "Use track to keep them apart.").replace(
        "first at line", "first in row"
    )


def _array_draft(source: Any, options: ReadOptions) -> Draft:
    if source.ndim != 2 or source.dtype.kind not in "biuf" or 0 in source.shape:
        size = " × ".join(map(str, source.shape))
        raise FileProblem(
            f"The array is {size} of {source.dtype}, but a matrix has rows and columns of real numbers."
        )
    if not isinstance(source, np.ndarray):
        # Adding up its repeats would change the caller's own.
        return array_draft(Sparse.of(source.copy()), options)
    array = np.asarray(np.ma.filled(source.astype(float), np.nan) if np.ma.is_masked(source) else source)
    draft = array_draft(array, options)
    if options.shape is None and _is_doubtful(array, draft):
        rivals = [Rival("a list of edges", {"shape": "edges"}), Rival("a matrix", {"shape": "matrix"})]
        raise AmbiguousTable("The array could be a list of edges or a matrix.", rivals=rivals)
    return draft


def _is_doubtful(array: np.ndarray, draft: Draft) -> bool:
    """A file's reader is told how it was read. A script is not, so two columns are no matrix unless asked."""
    if array.shape == (2, 2):
        is_adjacency = array[0, 1] == array[1, 0] and array[0, 0] == array[1, 1] <= 1
        return not is_adjacency and bool((array == np.floor(array.astype(float))).all())
    return array.shape == (2, 3) or (array.shape[1] == 2 and draft.reading.shape == "matrix")


def _typed_names(graph: Graph, plan: Plan | None, labels: Mapping[str, Hashable] | None) -> list[Hashable]:
    is_labelled = labels is not None and plan is not None and plan.reading.shape == "matrix"
    are_whole = matches(graph.name_texts, WHOLE_NUMBER) & (
        not is_labelled and _were_numbers(graph.name_texts, plan)
    )
    pairs = zip(graph.name_texts.to_pylist(), are_whole.tolist(), strict=True)
    known = (labels or {}).get
    return [known(text, int(text) if whole else text) for text, whole in pairs]


def _were_numbers(names: pa.Array, plan: Plan | None) -> Bools | bool:
    if plan is None:
        return True
    table, reading = plan.table, plan.reading
    ends = [reading.source, *(reading.targets or table.names[1:])] if reading.source else table.names[:1]
    numbers = [table.columns[name] for name in ends if is_numeric(table.columns[name])]
    if len(numbers) in (0, len(ends)):
        return bool(numbers)
    return flags(pc.is_in(names, pa.chunked_array([as_text(each.unique()) for each in numbers], TEXT)))
