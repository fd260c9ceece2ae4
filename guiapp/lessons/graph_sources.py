"""Where a lesson's graph comes from: a generator, a sample, a list of edges or a file beside the lesson."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa

from guiapp.formats.read import read_graph
from guiapp.graph.graph import Graph, build_graph
from guiapp.graph.rows import EdgeRows
from guiapp.lessons import toml_values
from guiapp.lessons.toml_values import TomlTable
from guiapp.model.generators import GENERATORS
from guiapp.model.samples import SAMPLES
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job, Progress

GraphSource = Callable[[], Job[Graph]]
_MOST_FILE_BYTES, _MOST_LISTED_NODES, _FARTHEST = 50_000_000, 10_000, 10**15


@dataclass(frozen=True)
class GraphFiles:
    """The files that a lesson names. One that was saved in a project has their contents and no folder."""

    folder: Path | None
    contents: dict[str, bytes]


def source_of(table: object, files: GraphFiles) -> GraphSource:
    """Checks all that can be checked without making the graph."""
    # A generator may have a parameter called "edges".
    if isinstance(table, dict) and "generator" in table:
        return _generated(table, files)
    kinds = [kind for kind in _KINDS if isinstance(table, dict) and kind in table]
    if not isinstance(table, dict) or len(kinds) != 1:
        raise CoterieError(
            f'It needs exactly one of: {", ".join(_KINDS)}. For example: {{ sample = "Karate club" }}.'
        )
    toml_values.allow_only(table, [*kinds, "nodes", "arcs"] if kinds == ["edges"] else kinds)
    return _KINDS[kinds[0]](table, files)


def _generated(table: TomlTable, files: GraphFiles) -> GraphSource:
    generator = GENERATORS[str(toml_values.choice(table, "generator", tuple(GENERATORS)))]
    values = {key: value for key, value in table.items() if key != "generator"}
    generator.plan(values)
    return partial(generator.generate, values)


def _sample(table: TomlTable, files: GraphFiles) -> GraphSource:
    samples = {sample.title: sample for sample in SAMPLES}
    return partial(_made, samples[str(toml_values.choice(table, "sample", tuple(samples)))].graph)


def _listed(table: TomlTable, files: GraphFiles) -> GraphSource:
    edges = table["edges"]
    if not isinstance(edges, list) or not edges:
        raise CoterieError('\'edges\' must be a list, such as [["a", "b"], ["b", "c", 2.5]].')
    for place, edge in enumerate(edges, 1):
        if not (
            isinstance(edge, list)
            and len(edge) in (2, 3)
            and all(type(end) in (str, int) for end in edge[:2])
            and all(type(weight) in (int, float) and abs(weight) <= 1e15 for weight in edge[2:])
        ):
            raise CoterieError(f"Edge {place} must be two node names and, if you like, a weight.")
    pairs = [(str(edge[0]), str(edge[1])) for edge in edges]
    weights = [float((*edge, 1)[2]) for edge in edges] if max(map(len, edges)) == 3 else None
    are_arcs = toml_values.flag(table, "arcs")
    if "nodes" in table:
        return _with_nodes(toml_values.tables(table, "nodes", _MOST_LISTED_NODES), pairs, weights, are_arcs)
    return partial(_made, partial(Graph.from_edges, pairs, weights, directed=are_arcs))


def _with_nodes(
    nodes: list[TomlTable], pairs: list[tuple[str, str]], weights: list[float] | None, are_arcs: bool
) -> GraphSource:
    for place, node in enumerate(nodes, 1):
        with toml_values.within(f"Node {place}"):
            toml_values.allow_only(node, ("name", "label", "mode", "x", "y"))
            if type(node.get("name")) not in (str, int) or node.keys() != nodes[0].keys():
                raise CoterieError("Each node needs a 'name', and the same settings as the first.")
            if ("x" in node) != ("y" in node):
                raise CoterieError("A place needs both 'x' and 'y'.")
            toml_values.whole_number(node, "mode", 1, 2)
            for axis in "xy":
                toml_values.number(node, axis, -_FARTHEST, _FARTHEST)
    indices = {str(node["name"]): index for index, node in enumerate(nodes)}
    if len(indices) < len(nodes) or not indices.keys() >= {end for pair in pairs for end in pair}:
        raise CoterieError("'nodes' must list each node once, and both ends of every edge.")
    rows = EdgeRows(
        np.array([[indices[end] for end in pair] for pair in pairs], np.int32),
        np.array(weights or [1.0] * len(pairs)),
        np.full(len(pairs), are_arcs),
        None if weights is None else "weight",
    )
    columns = {
        key: pa.array([str(node[key]) for node in nodes]) for key in ("label", "mode") if key in nodes[0]
    }
    places = np.array([[node["x"], node["y"]] for node in nodes], float) if "x" in nodes[0] else None
    return partial(
        _made,
        partial(
            build_graph, list(indices), rows, directed=are_arcs, node_attributes=columns, positions=places
        ),
    )


def _filed(table: TomlTable, files: GraphFiles) -> GraphSource:
    name = Path(toml_values.text(table, "file", 250, required=True))
    # A lesson is passed around, and must not reach into the folders of whoever opens it.
    if name.anchor or ".." in name.parts:
        raise CoterieError("'file' must name a file beside the lesson, or in a folder below it.")
    key = name.as_posix()
    if files.folder is None and key in files.contents:
        return partial(_read_from_memory, name.name, files.contents[key])
    if files.folder is None or not (path := files.folder / name).is_file():
        raise CoterieError(f"There is no file '{name}' beside the lesson. Keep the two together.")
    try:
        if path.stat().st_size > _MOST_FILE_BYTES:
            raise CoterieError(f"'{name}' is too large to be a lesson's graph.")
        files.contents[key] = path.read_bytes()
    except OSError as error:
        raise CoterieError(f"'{name}' could not be read: {str(error.strerror).lower()}.") from error
    return partial(read_graph, path)


def _read_from_memory(name: str, content: bytes) -> Job[Graph]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        (path := Path(folder, name)).write_bytes(content)
        return (yield from read_graph(path))


def _made(make: Callable[[], Graph]) -> Job[Graph]:
    yield Progress("Building the graph")
    return make()


_KINDS = {"generator": _generated, "sample": _sample, "edges": _listed, "file": _filed}
