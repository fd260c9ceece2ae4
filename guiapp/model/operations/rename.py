"""Renaming and merging nodes by a table of names."""

from dataclasses import replace
from pathlib import Path

from guiapp.formats.errors import FileProblem, listed, naming, shown
from guiapp.formats.source import Source
from guiapp.formats.tables.read import single_grid
from guiapp.formats.tables.table import Table
from guiapp.formats.values import as_text, trimmed
from guiapp.graph.editing.lookup import find_nodes
from guiapp.graph.edits import GraphEdit, MergeNodes, RenameNodes, item_count
from guiapp.graph.remapping import ABSENT
from guiapp.model.operations.edit_graph import with_edits
from guiapp.model.state import Snapshot
from guiapp.runtime.text import counted
from guiapp.runtime.work import Job


def renamed_by_table(snapshot: Snapshot, path: Path) -> Job[Snapshot]:
    """The first two columns hold a name and its replacement. Nodes that end with one name are merged."""
    whole = snapshot.state.whole
    whole.require_unsliced("Renaming")
    with naming(path):
        table = Table.of((yield from single_grid(Source(path, None))), False)
        if len(table.columns) < 2:
            raise FileProblem("The table needs two columns: a node's name, and the one that it should have.")
        olds, news = (
            trimmed(as_text(table.columns[name])).fill_null("").to_pylist() for name in table.names[:2]
        )
        is_node = (find_nodes(whole, olds) != ABSENT).tolist()
        wanted: dict[str, str] = {}
        for old, new, is_known in zip(olds, news, is_node, strict=True):
            if is_known and new and wanted.setdefault(old, new) != new:
                raise FileProblem(f"The table gives {shown(old)} two names: {listed([wanted[old], new])}.")
        if not wanted:
            raise FileProblem("No name in the table's first column is a node of the graph.")
    wanted = {old: new for old, new in wanted.items() if old != new}
    targets = list(wanted.values())
    is_taken = (find_nodes(whole, targets) != ABSENT).tolist()
    keepers = {new: new for new, taken in zip(targets, is_taken, strict=True) if taken and new not in wanted}
    merged = {old: keepers[new] for old, new in wanted.items() if keepers.setdefault(new, old) != old}
    renamed = {old: new for new, old in keepers.items() if old != new}
    notes = [
        f"By {path.name}, renamed {counted(len(renamed), 'node')} and merged {len(merged):,} into others."
    ]
    # A first row that names no node is the header.
    if strangers := [
        old for old, is_known in zip(olds[1:], is_node[1:], strict=True) if old and not is_known
    ]:
        notes.append(
            f"{counted(len(strangers), 'name')} in {path.name} matched no node: {listed(strangers)}."
        )
    edits: tuple[GraphEdit, ...] = (
        MergeNodes(tuple(merged), tuple(merged.values())),
        RenameNodes(tuple(renamed), tuple(renamed.values())),
    )
    noted = replace(snapshot, notes=(*snapshot.notes, *notes))
    return (yield from with_edits(noted, *filter(item_count, edits)))
