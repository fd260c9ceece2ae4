"""Making one edit to a graph. The graph itself is frozen, so the result is another."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import compress, count
from typing import Any, NamedTuple

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.graph import edits
from guiapp.graph.columns import is_numeric
from guiapp.graph.editing.cells import as_words, taken, with_cells, with_kind, with_values
from guiapp.graph.editing.lookup import find_nodes, find_rows, free_numbers, nodes_named, rows_named
from guiapp.graph.editing.new_sides import with_sides_for_new_nodes
from guiapp.graph.edits import check_lengths
from guiapp.graph.graph import Graph
from guiapp.graph.order import as_texts, canonical_order
from guiapp.graph.provenance import Change, Edited
from guiapp.graph.remapping import ABSENT, Remapping
from guiapp.graph.rows import EdgeRows, check_weights
from guiapp.graph.weights import row_shares
from guiapp.runtime.arrays import Bools, Int64s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import counted, one_line
from guiapp.runtime.user_data import keyed_digest, secret_key


class EditedGraph(NamedTuple):
    graph: Graph
    remapping: Remapping
    notes: tuple[str, ...]


def edit_graph(graph: Graph, edit: edits.GraphEdit) -> EditedGraph:
    """The result has no positions. Its provenance ends with the edit, in which every node has its name."""
    check_lengths(edit)
    editor = _Editor(graph)
    if isinstance(edit, edits.AddNodes):
        edit = msgspec.structs.replace(edit, names=_numbered(graph, edit.names))
    elif isinstance(edit, edits.AddEdges) and edit.target_places is not None:
        edit = msgspec.structs.replace(edit, targets=_numbered(graph, edit.targets))
    elif isinstance(edit, edits.AddEdges):
        edit = msgspec.structs.replace(
            edit, sources=_ids(graph, edit.sources), targets=_ids(graph, edit.targets)
        )
    editor.make(edit)
    result = with_sides_for_new_nodes(graph, editor.graph, editor.remapping, edit, editor.notes)
    if result.rows is not graph.rows:
        check_weights(result.rows.weights)
    revision = graph.revision
    if editor.changes_scores or not (editor.remapping.is_identity and _have_same_sides(graph, result)):
        cause = revision, graph.rows.weight_name, edit
        revision = keyed_digest(secret_key(), msgspec.json.encode(cause))  # the edit holds names
    step = Edited(edit, dict(+editor.changes), revision, editor.repeated, editor.made_nodes)
    label = result.label_column if result.label_column in ("", *result.node_attributes) else None
    result = replace(
        result, positions=None, label_column=label, provenance=(*graph.provenance, step)
    ).knowing_what(editor.graph)
    return EditedGraph(result, editor.remapping, tuple(editor.notes))


class _Editor:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.remapping = graph, Remapping.identity(graph.node_count)
        self.notes: list[str] = []
        self.changes: Counter[Change] = Counter()
        self.changes_scores = False
        self.repeated: tuple[int, ...] = ()
        self.made_nodes: edits.Names = ()

    def make(self, edit: edits.GraphEdit) -> None:
        match edit:
            case edits.AddNodes():
                self._add_nodes(edit.names)
            case edits.AddEdges():
                self._add_edges(edit)
            case edits.RemoveNodes():
                self._remove_nodes(np.unique(nodes_named(self.graph, edit.names)))
                self.changes[Change.NODES_REMOVED] = len(set(edit.names))
            case edits.RemoveEdges():
                self._remove_rows(rows_named(self.graph, edit.edges)[0])
                self.changes[Change.EDGES_REMOVED] = len(edit.edges.sources)
            case edits.Reweight():
                self._reweight(edit)
            case edits.RenameNodes():
                self._rename(edit)
            case edits.MergeNodes():
                self._merge(edit)
            case edits.SetNodeValues():
                self._set_node_values(edit.column, nodes_named(self.graph, edit.names), edit.values)
                self.changes[Change.VALUES_SET] = len(edit.names)
            case edits.SetEdgeValues():
                rows, owners = rows_named(self.graph, edit.edges)
                self._set_edge_values(edit.column, rows, [edit.values[each] for each in owners.tolist()])
                self.changes[Change.VALUES_SET] = len(edit.values)
            case edits.ChangeColumn():
                self._change_column(edit)

    def _add_nodes(self, names: Sequence[str]) -> None:
        self._require_free(names, ())
        old = np.append(np.arange(self.graph.node_count), np.full(len(names), ABSENT))
        self._set_nodes(old, np.flatnonzero(old == ABSENT), names)
        self.changes[Change.NODES_ADDED] = len(names)

    def _remove_nodes(self, nodes: Int64s) -> None:
        goes = np.zeros(self.graph.node_count, bool)
        goes[nodes] = True
        self._set_nodes(np.flatnonzero(~goes), nodes[:0], ())

    def _rename(self, edit: edits.RenameNodes) -> None:
        graph, nodes = self.graph, nodes_named(self.graph, edit.names)
        if len(set(edit.names)) < len(nodes):
            raise CoterieError("A node can be given only one new name.")
        self._require_free(edit.new_names, edit.names)
        # A label that only repeats the name would go on showing the old one.
        if (label := graph.label_attribute) is not None:
            labels = as_words(graph.node_attributes[label].take(nodes)).to_pylist()
            if same := [at for at, name in enumerate(edit.names) if labels[at] == name]:
                self._set_node_values(label, nodes[same], [edit.new_names[at] for at in same])
        self._set_nodes(np.arange(graph.node_count), nodes, edit.new_names)
        self.changes[Change.NODES_RENAMED] = len(nodes)

    def _merge(self, edit: edits.MergeNodes) -> None:
        graph = self.graph
        nodes, into = nodes_named(graph, edit.names), nodes_named(graph, edit.into)
        if np.isin(into, nodes).any() or len(np.unique(nodes)) < len(nodes):
            raise CoterieError("A node can be merged into only one other, which must itself remain.")
        self._combine_attributes(nodes, into)
        heir = np.arange(graph.node_count, dtype=np.int32)
        heir[nodes] = into
        ends = heir[graph.rows.ends]
        between = (ends[:, 0] == ends[:, 1]) & (graph.rows.ends[:, 0] != graph.rows.ends[:, 1])
        self._set_rows(replace(graph.rows, ends=ends))
        if pairs := len(np.unique(graph.rows.pair_keys()[between])):
            fate = "kept as a self-loop" if edit.keeps_loops else "dropped"
            self.notes.append(f"{counted(pairs, 'edge')} between the merged nodes: {fate}.")
            self.changes[Change.LOOPS_MADE if edit.keeps_loops else Change.INNER_EDGES_DROPPED] = pairs
            if not edit.keeps_loops:
                self._remove_rows(between)
        self._set_rows(self.graph.rows.sorted(nearly=True))
        if shared := _count_links(graph) - pairs - _count_links(self.graph):
            self.notes.append(
                f"Edges to a neighbour in common were added up, which leaves {counted(shared, 'edge')} fewer."
            )
        self._remove_nodes(nodes)
        self.changes[Change.NODES_MERGED] = len(nodes)

    def _combine_attributes(self, nodes: Int64s, into: Int64s) -> None:
        columns, differing = dict(self.graph.node_attributes), []
        for name, column in columns.items():
            has_value = np.asarray(column.is_valid())
            gives = np.flatnonzero(has_value[nodes] & ~has_value[into])[::-1]
            merged = columns[name] = with_cells(column, into[gives], column.take(nodes[gives]))
            agree = pc.equal(as_words(column.take(nodes)), as_words(merged.take(into)))
            if agree.false_count and name != self.graph.label_attribute:
                differing.append(f"'{one_line(name, 24)}'")
        if differing:
            self.notes.append(
                f"The merged nodes differed in {', '.join(differing)}. The one that remains kept its value."
            )
        self._set(node_attributes=columns)

    def _add_edges(self, edit: edits.AddEdges) -> None:
        names, added = (*edit.sources, *edit.targets), len(edit.sources)
        self.made_nodes = tuple(dict.fromkeys(compress(names, find_nodes(self.graph, names) == ABSENT)))
        if self.made_nodes:
            self._add_nodes(self.made_nodes)
        graph = self.graph
        ends = nodes_named(graph, names).astype(np.int32).reshape(2, added).T
        one_way = graph.directed or graph.has_direction if edit.one_way is None else edit.one_way
        there = edits.Edges(edit.sources, edit.targets, directed=one_way and graph.directed)
        self.repeated = tuple(np.unique(find_rows(graph, there)[1]).tolist())
        if self.repeated:
            self.notes.append(f"Added weight to {counted(len(self.repeated), 'edge')} that the graph had.")
        old, weights = graph.rows, np.ones(added) if edit.weights is None else np.array(edit.weights, float)
        rows = EdgeRows(
            np.concatenate([old.ends, ends]),
            np.append(old.weights, weights),
            np.append(old.one_way, np.full(added, one_way)),
            _weight_name(old) if (weights != 1).any() else old.weight_name,
            {
                name: pa.concat_arrays([column, pa.nulls(added, column.type)])
                for name, column in old.attributes.items()
            },
        )
        self._set(rows=rows, directed=graph.directed or bool(edit.one_way))
        for name, values in edit.attributes.items():
            self._set_edge_values(name, len(old.ends) + np.arange(added), values)
        self._set_rows(self.graph.rows.sorted(nearly=True))
        self.changes[Change.EDGES_ADDED] = added

    def _reweight(self, edit: edits.Reweight) -> None:
        old, wanted = self.graph.rows, np.array(edit.weights, np.float64)
        check_weights(wanted)
        rows, owners = rows_named(self.graph, edit.edges)
        weights = old.weights.copy()
        weights[rows] = wanted[owners] * row_shares(old.weights[rows], owners, len(wanted))
        self._set_rows(replace(old, weights=weights, weight_name=_weight_name(old)).sorted(nearly=True))
        self.changes[Change.EDGES_REWEIGHTED] = len(wanted)

    def _set_node_values(self, column: str, nodes: Int64s, values: Sequence[edits.Value]) -> None:
        graph = self.graph
        columns = with_values(graph.node_attributes, graph.node_count, column, nodes, values, self.notes)
        self._set(node_attributes=columns)

    def _set_edge_values(self, column: str, rows: Int64s, values: Sequence[edits.Value]) -> None:
        old = self.graph.rows
        self._set_edge_column(
            column, with_values(old.attributes, len(old.ends), column, rows, values, self.notes)
        )

    def _change_column(self, edit: edits.ChangeColumn) -> None:
        graph, name = self.graph, edit.column
        if edit.of_edges:
            self._set_edge_column(
                name, with_kind(graph.rows.attributes, len(graph.rows.ends), name, edit.kind)
            )
        else:
            columns = with_kind(graph.node_attributes, graph.node_count, name, edit.kind)
            self._set(node_attributes=columns)
        self.changes[Change.COLUMNS_CHANGED] = 1

    def _set_edge_column(self, name: str, columns: dict[str, pa.Array]) -> None:
        old = self.graph.rows
        if name == old.weight_name:
            raise CoterieError(f"'{one_line(name, 40)}' is the weight. Reweight the edges instead.")
        # A run or a check may have been weighted by this column.
        self.changes_scores |= name in old.attributes and is_numeric(old.attributes[name])
        self._set(rows=replace(old, attributes=columns))

    def _remove_rows(self, rows: Int64s | Bools) -> None:
        stays = np.ones(len(self.graph.rows.ends), bool)
        stays[rows] = False
        self._set_rows(self.graph.rows.take(np.flatnonzero(stays)))

    def _set_rows(self, rows: EdgeRows) -> None:
        self._set(rows=rows)
        self.changes_scores = True

    def _set(self, **fields: Any) -> None:
        self.graph = replace(self.graph, **fields).knowing_what(self.graph)

    def _set_nodes(self, old: Int64s, named: Int64s, names: Sequence[str]) -> None:
        """The nodes become those listed in `old`. The ones at the places `named` take the `names`."""
        graph = self.graph
        texts = with_cells(taken(graph.name_texts, old), named, as_texts(names))
        order = canonical_order(texts)
        self.remapping = Remapping(old[order], graph.node_count)
        listed = Remapping(old, graph.node_count).values(np.fromiter(graph.names, object), None)
        listed[named] = _like(graph.names, names)
        columns = {name: taken(each, old[order]) for name, each in graph.node_attributes.items()}
        self._set(
            names=listed[order].tolist(), rows=graph.rows.remapped(self.remapping), node_attributes=columns
        )
        vars(self.graph)["name_texts"] = texts.take(order)

    def _require_free(self, names: Sequence[str], given_up: Sequence[str]) -> None:
        if not all(name.strip() for name in names):
            raise CoterieError("A node needs a name.")
        uses, freed = Counter(names), set(given_up)
        for name, node in zip(names, find_nodes(self.graph, names).tolist(), strict=True):
            if uses[name] > 1 or (node != ABSENT and name not in freed):
                raise CoterieError(f"Two nodes cannot both be called '{one_line(name, 40)}'.")


def _numbered(graph: Graph, names: edits.Names) -> edits.Names:
    numbers = iter(() if all(names) else free_numbers(graph, names.count(""), names))
    return tuple(name or next(numbers) for name in names)


def _ids(graph: Graph, ends: edits.Names) -> edits.Names:
    """With a node's name in place of its label."""
    nodes = find_nodes(graph, ends, by_label=True).tolist()
    return tuple(
        end if node == ABSENT else str(graph.names[node]) for end, node in zip(ends, nodes, strict=True)
    )


def _count_links(graph: Graph) -> int:
    return graph.edge_count - graph.self_loop_count


def _like(others: Sequence[Hashable], names: Sequence[str]) -> list[Hashable]:
    """A script's graph whose nodes are numbers gets numbers."""
    has_numbers = len(others) > 0 and isinstance(others[0], int)
    return [int(name) if has_numbers and _is_numeral(name) else name for name in names]


def _is_numeral(name: str) -> bool:
    return name.removeprefix("-").isdecimal() and str(int(name)) == name


def _weight_name(rows: EdgeRows) -> str:
    names = ("weight" if copy == 1 else f"weight {copy}" for copy in count(1))
    return rows.weight_name or next(name for name in names if name not in rows.attributes)


def _have_same_sides(one: Graph, other: Graph) -> bool:
    if one.sides is None or other.sides is None:
        return one.sides is other.sides
    return np.array_equal(one.sides, other.sides)
