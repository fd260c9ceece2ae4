"""Writing a graph, with its communities, in the format that the file's extension names."""

import importlib
from pathlib import Path

from guiapp.formats.export import Annotations, Export, TableKind
from guiapp.graph.graph import Graph
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.files import check_folder, replacing
from guiapp.runtime.work import Job

__all__ = ["WRITABLE", "Annotations", "TableKind", "check_writable", "write_graph"]

_FORMATS = (
    ("GraphML", "graphml", (".graphml",)),
    ("GEXF", "gexf", (".gexf",)),
    ("GML", "gml", (".gml",)),
    ("Pajek", "pajek", (".net", ".paj", ".clu")),
    ("JSON", "json_graph", (".json",)),
    ("CSV", "delimited", (".csv", ".tsv")),
    ("Excel workbook", "workbook", (".xlsx",)),
)
WRITABLE: dict[str, tuple[str, ...]] = {title: extensions for title, _, extensions in _FORMATS}
_MODULES = {extension: module for _, module, extensions in _FORMATS for extension in extensions}


def check_writable(path: Path) -> None:
    """Refuse what is sure to fail, before any long work is done for it."""
    if path.suffix.lower() not in _MODULES:
        raise CoterieError(f"Could not write {path.name}: its name must end in one of {', '.join(_MODULES)}.")
    check_folder(path)


def write_graph(
    graph: Graph, path: Path, annotations: Annotations, table: TableKind = "membership"
) -> Job[tuple[str, ...]]:
    """Returns notes on what the format could not hold. `table` is the one that a CSV or TSV file gets."""
    check_writable(path)
    export = Export(graph, annotations, path, table)
    writer = importlib.import_module(f"guiapp.formats.writers.{_MODULES[export.extension]}")
    with replacing(path) as temporary:
        yield from writer.write(export, temporary)
    return tuple(dict.fromkeys(export.notes))
