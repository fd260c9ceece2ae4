"""Opening a graph in any readable format."""

from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats import limits
from guiapp.formats.assembly import assemble
from guiapp.formats.draft import Draft
from guiapp.formats.errors import FileProblem, naming
from guiapp.formats.nodes import join_node_table, match_table, with_node_table
from guiapp.formats.options import DEFAULTS, ReadOptions
from guiapp.formats.registry import format_of, open_source
from guiapp.formats.source import Source
from guiapp.formats.source_mode import take_modes
from guiapp.formats.values import text_names
from guiapp.graph.graph import Graph, build_graph
from guiapp.graph.provenance import Read
from guiapp.runtime.work import Job


def read_graph(path: Path, options: ReadOptions = DEFAULTS) -> Job[Graph]:
    with naming(path):
        source = open_source(path, options.encoding)
        draft = yield from format_of(source).read(source, options)
    graph = yield from graph_of(source, draft, options)
    if options.nodes is not None:
        graph = yield from join_node_table(graph, options.nodes, options.encoding)
    return graph if options.label_column is None else graph.labelled_by(options.label_column)


def graph_of(source: Source, draft: Draft, options: ReadOptions) -> Job[Graph]:
    path = source.path
    with naming(path):
        draft.notes[:0] = source.notes
        take_modes(draft)
        graph = yield from assemble(draft, options, path.name)
    if source.node_table is not None:
        graph = yield from _with_archived_nodes(graph, source.node_table)
    step = Read(path.name, options.given(), draft.adjustments, draft.reading, path.stat().st_size)
    return replace(graph, provenance=(step,), input_paths=(path.absolute(),))


def _with_archived_nodes(graph: Graph, table: Source) -> Job[Graph]:
    """The two tables are one graph, so a node that only this one has is a node without edges."""
    try:
        with naming(Path(table.name)):
            match = yield from match_table(graph, table)
            lone = match.strangers().unique()
            # Where the nodes have labels or modes already, a stranger's name or mode would be a guess.
            if len(lone) and not graph.node_attributes:
                limits.NODES.check(graph.node_count + len(lone))
                graph = _with_lone_nodes(graph, lone)
                names = text_names(graph.names)
                match = replace(match, names=names, rows=pc.index_in(names, match.ids, skip_nulls=True))
    except FileProblem as problem:
        return replace(graph, notes=(*graph.notes, f"Skipped the archive's table of nodes. {problem.cause}"))
    return with_node_table(replace(graph, notes=(*graph.notes, *table.notes)), match, table.name)


def _with_lone_nodes(graph: Graph, names: pa.Array) -> Graph:
    return build_graph(
        pa.concat_arrays([text_names(graph.names), names]),
        graph.rows,
        directed=graph.directed,
        title=graph.title,
        notes=graph.notes,
    )
