"""Several graphs as one, with an edge column that says which each edge came from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.graph.graph import Graph, build_graph
from guiapp.graph.provenance import Stacked
from guiapp.graph.rows import EdgeRows
from guiapp.runtime.errors import CoterieError


def stacked(graphs: Sequence[Graph], step: Stacked) -> Graph:
    """Nodes are matched by the text of their names, and take the last value that each attribute has."""
    if len({each.rows.weight_name is None for each in graphs if each.edge_count}) > 1:
        lacking = next(at for at, each in enumerate(graphs) if each.edge_count and not each.rows.weight_name)
        raise CoterieError(
            f"The slice '{step.slices[lacking]}' has no weights, and others have. Give all of them weights, "
            'or read none, with --weight "".'
        )
    coded = pa.concat_arrays([each.name_texts for each in graphs]).dictionary_encode()
    nodes, counts = np.asarray(coded.indices, np.int32), [each.node_count for each in graphs]
    listed, firsts = [name for each in graphs for name in each.names], np.unique(nodes, return_index=True)[1]
    offsets, row_counts = np.cumsum([0, *counts]).tolist(), [len(each.rows.ends) for each in graphs]
    weight_name = next((each.rows.weight_name for each in graphs if each.rows.weight_name), None)
    columns = _joined([each.rows.attributes for each in graphs], row_counts)
    columns.pop(weight_name or "", None)
    columns[step.column] = pa.array(step.slices, pa.large_string()).take(
        np.repeat(np.arange(len(graphs)), row_counts)
    )
    rows = EdgeRows(
        nodes[np.concatenate([each.rows.ends + at for each, at in zip(graphs, offsets, strict=False)])],
        np.concatenate([each.rows.weights for each in graphs]),
        np.concatenate([each.rows.one_way for each in graphs]),
        weight_name,
        columns,
    )
    attributes = {}
    for name, column in _joined([each.node_attributes for each in graphs], counts).items():
        latest, known = np.full(len(firsts), -1), np.flatnonzero(pc.is_valid(column))
        latest[nodes[known]] = known
        attributes[name] = column.take(pa.array(latest, mask=latest < 0))
    graph = build_graph(
        [listed[at] for at in firsts.tolist()],
        rows,
        directed=any(each.directed for each in graphs),
        node_attributes=attributes,
        title=f"{step.slices[0]} to {step.slices[-1]}",
        notes=[
            f"{name}: {note}" for name, each in zip(step.slices, graphs, strict=True) for note in each.notes
        ],
    )
    paths = tuple(path for each in graphs for path in each.input_paths)
    return replace(graph, provenance=(step,), input_paths=paths, settings=graphs[0].settings)


def _joined(tables: Sequence[Mapping[str, pa.Array]], lengths: Sequence[int]) -> dict[str, pa.Array]:
    """A column whose types cannot be reconciled becomes text."""
    columns = {}
    for name in dict.fromkeys(name for table in tables for name in table):
        parts = [
            pa.table({name: table.get(name, pa.nulls(length))})
            for table, length in zip(tables, lengths, strict=True)
        ]
        try:
            whole = pa.concat_tables(parts, promote_options="permissive")
        except pa.ArrowException:
            whole = pa.concat_tables(each.cast(pa.schema({name: pa.large_string()})) for each in parts)
        columns[name] = whole[name].combine_chunks()
    return columns
