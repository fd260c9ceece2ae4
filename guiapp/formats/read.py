"""Opening a graph in any readable format."""

from dataclasses import replace
from pathlib import Path

from guiapp.formats.assembly import assemble
from guiapp.formats.draft import Draft
from guiapp.formats.errors import FileProblem, naming
from guiapp.formats.nodes import join_node_table, match_table, with_node_table
from guiapp.formats.options import DEFAULTS, ReadOptions
from guiapp.formats.registry import format_of, open_source
from guiapp.formats.source import Source
from guiapp.formats.source_mode import take_modes
from guiapp.graph.graph import Graph
from guiapp.graph.provenance import Read
from guiapp.runtime.work import Job


def read_graph(path: Path, options: ReadOptions = DEFAULTS) -> Job[Graph]:
    with naming(path):
        source = open_source(path, options.encoding)
        draft = yield from format_of(source).read(source, options)
    graph = yield from graph_of(source, draft, options)
    if options.nodes is not None:
        graph = yield from join_node_table(graph, options.nodes, options)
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
    try:
        with naming(Path(table.name)):
            match = yield from match_table(graph, table)
    except FileProblem as problem:
        return replace(graph, notes=(*graph.notes, f"Skipped the archive's table of nodes. {problem.cause}"))
    graph = replace(graph, notes=(*graph.notes, *table.notes))
    return with_node_table(graph, match, table.name, all_nodes=True)
