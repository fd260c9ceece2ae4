"""A graph from whatever a script holds: a path, a table, a matrix, or another library's graph."""

import os
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, Protocol, TypeIs

import numpy as np
lazy import networkx as nx

from guiapp.api.progress import run
from guiapp.formats.errors import AmbiguousTable
from guiapp.formats.frames import is_table
from guiapp.formats.in_memory import Ordered, is_matrix, read_in_memory, with_node_frame
from guiapp.formats.nodes import join_node_table
from guiapp.formats.options import ReadOptions
from guiapp.graph import exchange
from guiapp.graph.graph import Graph, from_listing
from guiapp.graph.scoring import Settings
from guiapp.graph.weights import with_weight
from guiapp.model.operations.open import open_file, scored_as_read
from guiapp.model.overrides import Overrides
from guiapp.model.project_file import is_project
from guiapp.model.state import State
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import counted
lazy from guiapp.model.operations.save import as_graph


class Table(Protocol):
    """Of pandas, polars or Arrow."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


class SparseMatrix(Protocol):
    def tocoo(self) -> Any: ...


class IgraphGraph(Protocol):
    def get_edgelist(self) -> Any: ...


type AnyPath = str | os.PathLike[str]
type OneSource = Graph | nx.Graph[Any] | IgraphGraph | AnyPath | Table | np.ndarray | SparseMatrix
type AnyGraph = OneSource | tuple[OneSource, Table | AnyPath]
"""A pair is a graph and a table of its nodes."""

_LOSS = re.compile("^(Skipped|Counted) | matched no node: ")
"""The notes that tell of data left out or made up."""
_UNUSED_COUNTS = re.compile("No weights were read.*'(count|size|len|n|0)'")
"""What pandas and polars call a column that counts each pair's rows."""


def as_path(path: AnyPath) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path raises on a name such as ~$book.xlsx)


def given_graph(
    source: AnyGraph,
    two_mode: bool | None = None,
    *,
    edge_attributes: bool = True,
    time: str | None = None,
    layer: str | None = None,
) -> Ordered:
    """For a call that has few reading options, and whose caller sees no notes."""
    edges = source[0] if _is_pair(source) else source
    is_read = _is_read(edges)
    options = ReadOptions(two_mode=two_mode, time=time, layer=layer) if is_read else ReadOptions()
    try:
        found = read_any(source, options, None, edge_attributes)
    except AmbiguousTable as question:
        question.advice = "These are options of guiapp.read_graph, whose result every function takes."
        raise
    if is_read or _is_pair(source):
        warn_of_losses(found.graph.notes, of_table=is_table(edges))
    return found


def warn_of_losses(notes: Iterable[str], *, of_table: bool = False) -> None:
    for note in notes:
        if _LOSS.search(note):
            warnings.warn(note, skip_file_prefixes=exchange.OWN_FILES)
        elif of_table and _UNUSED_COUNTS.match(note):
            warnings.warn(f"{note} Name one as read_graph's `weight`.", skip_file_prefixes=exchange.OWN_FILES)


def read_any(source: Any, options: ReadOptions, nodes: Any = None, edge_attributes: bool = True) -> Ordered:
    """A pair is one graph, with all the table's nodes. A table given as `nodes` only describes."""
    if _is_pair(source):
        if nodes is not None:
            raise CoterieError("Give the table of nodes once: in the pair, or as `nodes`.")
        (source, nodes), options = source, replace(options, all_nodes=True)
    if not (nodes is None or is_table(nodes) or isinstance(nodes, str | os.PathLike)):
        raise TypeError(f"Expected a table of nodes or its path, not {type(nodes).__name__}.")
    node_path = as_path(nodes) if isinstance(nodes, str | os.PathLike) else None
    order, all_nodes = None, options.all_nodes
    with _asking_in_python():
        if isinstance(source, str | os.PathLike):
            graph = _from_file(as_path(source), replace(options, nodes=node_path))
            all_nodes &= not is_project(as_path(source))
        else:
            graph, order = (
                _from_memory(source, options)
                if _is_read(source)
                else _converted(source, options, edge_attributes)
            )
            # Arrays follow the source's own order of nodes, which has no place for more.
            all_nodes &= order is None and not isinstance(source, Graph)
            if node_path is not None:
                graph = run(join_node_table(graph, node_path, replace(options, all_nodes=all_nodes)))
    graph = with_node_frame(graph, nodes, all_nodes=all_nodes) if is_table(nodes) else graph
    return Ordered(graph if options.label_column is None else graph.labelled_by(options.label_column), order)


def _is_pair(source: object) -> TypeIs[tuple[Any, Any]]:
    return isinstance(source, tuple) and len(source) == 2


def _is_read(source: object) -> bool:
    return isinstance(source, str | os.PathLike) or is_table(source) or is_matrix(source)


@contextmanager
def _asking_in_python() -> Iterator[None]:
    try:
        yield
    except AmbiguousTable as question:
        question.shows_keywords = True
        raise


def _from_file(path: Path, options: ReadOptions) -> Graph:
    snapshot = run(open_file(path, replace(options, label_column=None), Overrides(two_mode=options.two_mode)))
    if snapshot.project is None:
        return replace(snapshot.state.graph, settings=snapshot.state.settings)
    return as_graph(replace(snapshot, notes=(*snapshot.notes, *_notes_on_project(snapshot.state))))


def _from_memory(source: Any, options: ReadOptions) -> Ordered:
    graph, order = run(read_in_memory(source, options))
    return Ordered(scored_as_read(graph, options), order)


def _converted(source: Any, options: ReadOptions, edge_attributes: bool) -> Ordered:
    if others := replace(options, weight=None, label_column=None).given():
        raise CoterieError(f"`{min(others)}` is for files, tables and matrices, and this is a graph already.")
    if isinstance(source, Graph):
        return Ordered(source if options.weight is None else with_weight(source, options.weight))
    weight = exchange.USUAL_WEIGHT if options.weight is None else options.weight or None
    if hasattr(source, "is_multigraph"):
        listing, title = exchange.list_networkx(source, weight, edge_attributes), source.name
    elif hasattr(source, "get_edgelist"):
        listing = exchange.list_igraph(source, weight, edge_attributes)
        title = source["name"] if "name" in source.attributes() else ""
    else:
        raise TypeError(
            "Expected a path, a table of edges, a NumPy or SciPy matrix, or a graph of networkx, igraph or "
            f"guiapp, not {type(source).__name__}. For a list of pairs, use guiapp.Graph.from_edges."
        )
    graph = from_listing(listing, directed=source.is_directed(), title=str(title))
    places = dict(zip(graph.names, count()))
    return Ordered(graph, np.fromiter(map(places.__getitem__, listing.names), np.int64, len(places)))


def _notes_on_project(state: State) -> list[str]:
    notes = []
    two_mode = state.scoring.two_mode or state.graph.sides is None
    if (
        replace(state.settings, scoring=replace(state.scoring, two_mode=two_mode), attribute_kinds=())
        != Settings()
    ):
        words = [state.objective.title_in_sentence, *state.objective.describe(), f"seed {state.seed}"]
        notes.append(f"The project's settings hold where a call gives none: {', '.join(words)}.")
    if len(state.pins):
        notes.append(
            f"The project pins {counted(len(state.pins), 'node')}, but a call obeys only its own `pins`."
        )
        warnings.warn(notes[-1], skip_file_prefixes=exchange.OWN_FILES)
    return notes
