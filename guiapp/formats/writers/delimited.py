"""Writing one table as CSV or TSV."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats import limits
from guiapp.formats.draft import Columns
from guiapp.formats.export import Export
from guiapp.formats.values import TEXT, like_formulas, matches, texts, with_formula_guards
from guiapp.formats.writers.checks import check_limit
from guiapp.formats.writers.lines import in_quotes, without_controls, write_lines
from guiapp.runtime.text import counted
from guiapp.runtime.work import Job


def write_delimited(export: Export, path: Path) -> Job[None]:
    columns = yield from export.columns_of(export.table)
    if export.table == "edges":
        _note_what_edges_omit(export)
    id_columns = {"membership": 1, "nodes": 1, "edges": 2, "communities": 0}[export.table]
    yield from write_table(export, path, columns, id_columns)


def write_table(export: Export, path: Path, columns: Columns, id_columns: int) -> Job[None]:
    """The first `id_columns` hold nodes' ids."""
    separator = "\t" if export.extension == ".tsv" else ","
    columns = {name: _encoded(column) for name, column in columns.items()}
    _note_apostrophes(export, columns, id_columns)
    parts = [part for column in columns.values() for part in (separator, _cells(export, column))]
    with path.open("wb") as file:
        file.write(f"{separator.join(_escaped(export, texts(list(columns))).to_pylist())}\n".encode())
        yield from write_lines(export, file, *parts[1:], longest=limits.LINE_BYTES)


def _note_what_edges_omit(export: Export) -> None:
    graph = export.graph
    if graph.edge_count == 0:
        raise export.refusal("the graph has no edges. Write its nodes, or a format such as GraphML")
    if alone := graph.node_count - int(np.count_nonzero(np.bincount(graph.edges.ravel()))):
        export.notes.append(f"A table of edges leaves out {counted(alone, 'node')} with no edge.")


def _encoded(column: pa.Array) -> pa.Array:
    """Text repeats, above all at the ends of edges, and each value need be checked only once."""
    return column.dictionary_encode() if column.type == TEXT else column


def _guarded(column: pa.Array) -> pa.Array:
    """The cells that get an apostrophe."""
    if isinstance(column, pa.DictionaryArray) and (wanted := like_formulas(column.dictionary)).any():
        return column.filter(pa.array(wanted).take(column.indices)).dictionary_decode()
    return texts([])


def _note_apostrophes(export: Export, columns: Columns, id_columns: int) -> None:
    guarded = [_guarded(each) for each in columns.values()]
    ids = len(pa.concat_arrays([texts([]), *guarded[:id_columns]]).unique())
    others = sum(map(len, guarded[id_columns:])) + int(like_formulas(texts(list(columns))).sum())
    counts = [counted(count, noun) for count, noun in ((ids, "id"), (others, "other cell")) if count]
    if counts:
        export.notes.append(
            f"Put an apostrophe before {' and '.join(counts)} that a spreadsheet would run as a formula. "
            "Coterie removes it on reading, but other programs do not."
        )


def _cells(export: Export, column: pa.Array) -> pa.Array:
    if isinstance(column, pa.DictionaryArray):
        return _escaped(export, column.dictionary).take(column.indices)
    return column.cast(TEXT)


def _escaped(export: Export, column: pa.Array) -> pa.Array:
    column = with_formula_guards(without_controls(export, column))
    check_limit(export, limits.CELL_CHARACTERS, pc.max(pc.utf8_length(column)).as_py() or 0)
    # Also whatever a reader could take for a separator or a comment.
    awkward = matches(column, r'[",;|\t\r\n]|^\s*[#%/]')
    if not awkward.any():
        return column
    return pc.if_else(awkward, in_quotes(pc.replace_substring(column, '"', '""')), column)
