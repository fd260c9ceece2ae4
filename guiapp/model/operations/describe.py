"""The tables that describe a partition: its nodes, its communities, and the attributes that go with it."""

from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from guiapp.analysis.association import Association, rank_attributes
from guiapp.analysis.node_measures import measures_for
from guiapp.formats import measured
from guiapp.formats.export import Annotations, Export
from guiapp.formats.looks import COMMUNITY
from guiapp.formats.values import id_column, texts
from guiapp.formats.writers.delimited import write_table
from guiapp.formats.writers.workbook import check_fit, write_sheets
from guiapp.graph.graph import LABEL_ATTRIBUTE, Graph
from guiapp.model.operations.overwrite import (
    refuse_to_replace_input,
    refuse_to_replace_other_table,
    refuse_to_replace_source,
)
from guiapp.model.state import Snapshot
from guiapp.model.tables.search import node_cells
from guiapp.runtime.files import replacing
from guiapp.runtime.work import Job, Progress

_MEASURES = (
    *("degree", "strength", "participation", "within_z", "pagerank", "betweenness", "core"),
    *("in_degree", "out_degree"),
)
_FIRST_HEADINGS = {"communities": (COMMUNITY, "name"), "attributes": ("attribute", "kind")}


@dataclass(frozen=True, eq=False)
class Description:
    nodes: pa.Table
    communities: pa.Table
    attributes: pa.Table
    """The largest effect first."""
    estimates: dict[str, str]
    """For each column of `nodes` that is an estimate, what it rests on. Its field's metadata says so too."""
    missing: dict[str, int]
    """For each of the attributes, how many nodes had no value and were left out of its test."""


def description_of(snapshot: Snapshot, *, exact: bool = False) -> Job[Description]:
    """With `exact`, no measure is an estimate, however long that takes."""
    yield Progress("Describing the communities")
    state, partition = snapshot.state, snapshot.partition
    graph, network, labels = state.graph, state.network, node_cells(state.graph).labels.values
    nodes, estimates = (
        {"node": id_column(graph.names), COMMUNITY: pa.array(partition.membership, pa.int64())},
        {},
    )
    for measure in measures_for(network, exact=exact):
        if measure.name in _MEASURES:
            nodes[measure.name] = yield from measured.node_column(measure, partition)
            if measure.is_estimate(network):
                estimates[measure.name] = measure.sample(network)
    if graph.label_attribute is not None:
        nodes[LABEL_ATTRIBUTE] = labels
    levels = state.history.levels_at(snapshot.cursor)
    nodes |= measured.level_columns(levels)
    communities = {
        COMMUNITY: pa.array(partition.communities, pa.int64()),
        "name": measured.community_names(snapshot.styles.name, partition.communities),
        **measured.community_measures(partition, state.objective, labels),
        **measured.ancestor_columns(levels, partition.membership, snapshot.styles.name),
    }
    ranking = yield from rank_attributes(state.attributes.described(), partition.membership, state.seed)
    return Description(
        nodes=_marked(pa.table(nodes), estimates),
        communities=pa.table(communities),
        attributes=_attribute_table(ranking),
        estimates=estimates,
        missing={each.attribute.name: each.attribute.missing for each in ranking},
    )


def files_for(path: Path, table: str | None) -> dict[str, Path]:
    """Where each table goes. A text file holds only one, so the nodes get it and the others lie beside it."""
    if table is not None:
        return {table: path}
    return {"nodes": path} | {
        name: path if _is_workbook(path) else path.with_stem(f"{path.stem}-{name}")
        for name in _FIRST_HEADINGS
    }


def refuse_to_lose_data(path: Path, table: str | None, whole: Graph, inputs: Collection[Path | str]) -> None:
    """A file that the user did not name is replaced only if it is an earlier table of its kind."""
    for name, each in files_for(path, table).items():
        refuse_to_replace_input(each, inputs)
        refuse_to_replace_source(each, whole)
        if each != path:
            refuse_to_replace_other_table(each, _FIRST_HEADINGS[name])


def write_description(
    description: Description, graph: Graph, path: Path, table: str | None = None
) -> Job[tuple[str, ...]]:
    """All of the files or none. Returns notes on what the format could not hold."""
    export, files = Export(graph, Annotations(), path, "nodes"), files_for(path, table)
    sheets = {}
    for name in files:
        whole: pa.Table = getattr(description, name)
        sheets[name] = {
            measured.estimate_heading(heading) if heading in description.estimates else heading: (
                whole[heading].combine_chunks()
            )
            for heading in whole.column_names
        }
    with ExitStack() as stack:
        if _is_workbook(path):
            check_fit(export, max(len(getattr(description, name)) for name in files))
            yield from write_sheets(export, stack.enter_context(replacing(path)), sheets)
        else:
            for name, each in files.items():
                temporary = stack.enter_context(replacing(each))
                yield from write_table(export, temporary, sheets[name], id_columns=int(name == "nodes"))
    return tuple(dict.fromkeys(export.notes))


def _is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def _marked(table: pa.Table, estimates: dict[str, str]) -> pa.Table:
    fields = [
        each.with_metadata({"estimate": estimates[each.name]}) if each.name in estimates else each
        for each in table.schema
    ]
    metadata = {name: f"estimate from {sample}" for name, sample in estimates.items()}
    return pa.Table.from_arrays(table.columns, schema=pa.schema(fields, metadata or None))


def _attribute_table(ranking: list[Association]) -> pa.Table:
    return pa.table(
        {
            "attribute": texts([each.attribute.name for each in ranking]),
            "kind": texts([str(each.attribute.kind) for each in ranking]),
            "effect": pa.array([each.effect for each in ranking], pa.float64()),
            "p_value": pa.array([each.p_value for each in ranking], pa.float64()),
        }
    )
