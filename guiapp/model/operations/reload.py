"""Reading a corrected file into an open study. Whatever belongs to a node follows its name."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats.errors import listed
from guiapp.formats.nodes import join_node_table, with_lone_nodes
from guiapp.formats.options import DEFAULTS
from guiapp.formats.read import read_graph
from guiapp.formats.values import named, present, text_names
from guiapp.graph.editing.cells import taken
from guiapp.graph.editing.changes import describe_changes
from guiapp.graph.editing.former_names import needs_another_key, with_former_names
from guiapp.graph.editing.replay import replayed
from guiapp.graph.edits import describe_edit
from guiapp.graph.graph import LABEL_ATTRIBUTE, Graph
from guiapp.graph.provenance import (
    Edited,
    Joined,
    Reloaded,
    Reweighed,
    edits_in,
    reading_of,
    source_file,
)
from guiapp.graph.remapping import ABSENT, Remapping
from guiapp.graph.weights import weight_choices, with_weight
from guiapp.model.operations.changed_graph import ChangedGraph, with_changed_graph
from guiapp.model.project_file import is_project
from guiapp.model.state import Snapshot
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import counted, one_line
from guiapp.runtime.user_data import keyed_digest, secret_key
from guiapp.runtime.work import Job, Progress

_MOST_EDITS_NAMED = 3


def path_of(graph: Graph, file: str | None) -> Path | None:
    """Of one that the graph was read from, if it is still there. A project does not say where they lie."""
    return next((path for path in graph.input_paths if path.name == file and path.is_file()), None)


def reloaded(snapshot: Snapshot, path: Path, *, keeps_edits: bool = True) -> Job[ChangedGraph]:
    """Read as the graph's own file was. Joined tables, the choice of weight and edits are applied again."""
    snapshot.state.graph.require_unsliced("Reloading")
    old, source = snapshot.state.whole, source_file(snapshot.state.whole.provenance)
    if source is None:
        raise CoterieError("This graph is not one that was read from a file, so it cannot be reloaded.")
    if is_project(path):
        raise CoterieError(f"{path.name} is a project. Choose the file that holds the corrected graph.")
    if keeps_edits and needs_another_key(old.provenance):
        raise CoterieError(
            "Nodes were renamed, merged or deleted on another computer or account, and only that one can "
            f"match their former names. Reload there, or open {path.name} as a graph of its own."
        )
    read = yield from read_graph(path, DEFAULTS.choosing(source.options))
    notes: list[str] = []
    if (reading := reading_of(read.provenance)) not in (None, reading_of(old.provenance)) and reading:
        notes.append(reading.describe())
    new, unread = yield from _amended_like(old, read, notes, keeps_edits=keeps_edits)
    yield Progress("Comparing the graphs")
    nodes = Remapping(
        np.asarray(pc.index_in(new.name_texts, old.name_texts).fill_null(ABSENT), np.int64), old.node_count
    )
    if old.node_count and nodes.inverse.old_of_new.max() == ABSENT:
        raise CoterieError(f"{path.name} has none of this graph's nodes. Open it as a graph of its own.")
    new = _with_old_columns(old, new, nodes, unread, notes)
    revision = old.revision if (digest := _digest(new)) == _digest(old) else digest
    label = old.label_column if old.label_column in ("", *new.node_attributes) else new.label_column
    new = replace(
        new,
        title=old.title if source.file == path.name else new.title,
        label_column=label,
        positions=None,
        settings=old.settings,
        provenance=(*new.provenance, Reloaded(revision)),
        input_paths=tuple(dict.fromkeys([*new.input_paths, *old.input_paths])),
    )
    changes = describe_changes(old, new, nodes) or "nothing has changed"
    if snapshot.state.histories and (nodes.old_of_new == ABSENT).any():
        notes.append("Each new node is in a community of its own.")
    notes += [note for note in read.notes if note not in old.notes]
    return (
        yield from with_changed_graph(snapshot, new, nodes, (f"Reloaded {path.name}: {changes}.", *notes))
    )


def _amended_like(
    old: Graph, new: Graph, notes: list[str], *, keeps_edits: bool
) -> Job[tuple[Graph, list[Joined]]]:
    """Also gives the tables that could not be read again."""
    unread, incomplete = [], []
    for step in with_former_names(old.provenance, new):
        yield Progress("Reloading")
        if isinstance(step, Joined) and (table := path_of(old, step.file)) is not None:
            new = yield from join_node_table(new, table, replace(DEFAULTS, all_nodes=step.all_nodes))
        elif isinstance(step, Joined):
            if step.all_nodes and new.positions is None:
                new = with_lone_nodes(new, _lone_nodes(old, step, new))
            new = replace(new, provenance=(*new.provenance, step))
            unread.append(step)
        elif isinstance(step, Reweighed) and step.column in weight_choices(new):
            new = with_weight(new, step.column)
        elif isinstance(step, Reweighed):
            notes.append(f"The file has no numeric column '{one_line(step.column, 40)}' to weigh by.")
        elif isinstance(step, Edited) and keeps_edits:
            new, is_whole = replayed(new, step)
            if not is_whole:
                incomplete.append(describe_edit(step.edit))
    if count := len(edits_in(old.provenance)):
        notes += _on_edits(count, incomplete) if keeps_edits else [f"Left out your {counted(count, 'edit')}."]
    return new, unread


def _lone_nodes(old: Graph, table: Joined, new: Graph) -> pa.Array:
    """Those that only a table gave. Unlike nodes that were added by hand, they have its values."""
    is_described = np.zeros(old.node_count, bool)
    for name in old.node_attributes.keys() & table.columns:
        is_described |= present(old.node_attributes[name])
    names = text_names(old.names).filter(is_described & (old.degrees == 0))
    return names.filter(pc.invert(pc.is_in(names, text_names(new.names))))


def _on_edits(count: int, incomplete: Sequence[str]) -> list[str]:
    notes = []
    if made := count - len(incomplete):
        notes.append(f"Made {counted(made, 'edit')} of yours again.")
    if incomplete:
        some = "; ".join(incomplete[:_MOST_EDITS_NAMED]) + ("; …" if incomplete[_MOST_EDITS_NAMED:] else "")
        notes.append(
            f"Skipped all or part of {counted(len(incomplete), 'edit')} ({some}), since the file has that "
            "change already or lacks the nodes or edges."
        )
    return notes


def _with_old_columns(
    old: Graph, new: Graph, nodes: Remapping, unread: Sequence[Joined], notes: list[str]
) -> Graph:
    """Those from a table that has gone. A column that was made by hand comes back with its edits."""
    columns, kept = dict(new.node_attributes), []
    joined = {name for step in unread for name in step.columns}
    if named(list(joined), "name") and LABEL_ATTRIBUTE not in columns:  # joining made the labels of it
        joined.add(LABEL_ATTRIBUTE)
    if any(not step.columns for step in unread):  # an old project does not say what its table gave
        joined |= old.node_attributes.keys() - columns.keys()
    for name, column in old.node_attributes.items():
        if name in joined:
            values = taken(column, nodes.old_of_new)
            is_alike = name in columns and columns[name].type == values.type
            columns[name] = pc.if_else(values.is_valid(), values, columns[name]) if is_alike else values
            kept.append(name)
    if kept:
        notes.append(f"The nodes kept what they had for {listed(kept)}, which was not read again.")
    if lost := [name for name in old.node_attributes if name not in columns]:
        notes.append(f"The nodes no longer have {listed(lost)}.")
    return replace(new, node_attributes=columns)


def _digest(graph: Graph) -> str:
    """Of all that a run can notice. It is keyed, since a name in it may be taken away later."""
    rows, digest = graph.rows, hashlib.sha256("\0".join(map(str, graph.names)).encode(errors="replace"))
    numbers = [np.asarray(each.cast(pa.float64(), safe=False).fill_null(1)) for each in _weights(graph)]
    for array in (
        rows.ends,
        rows.weights,
        rows.one_way,
        *numbers,
        *([] if graph.sides is None else [graph.sides]),
    ):
        digest.update(np.ascontiguousarray(array).tobytes())
    return keyed_digest(secret_key(), digest.digest())


def _weights(graph: Graph) -> list[pa.Array]:
    return [graph.rows.attributes[name] for name in weight_choices(graph) if name in graph.rows.attributes]
