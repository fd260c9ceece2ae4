"""The tables of a sliced partition: who is where when, its events, and how often each node changes."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.analysis.flows import Flows
from guiapp.formats.export import Annotations, Export
from guiapp.formats.values import TEXT, id_column, texts
from guiapp.formats.writers.delimited import write_table
from guiapp.formats.writers.workbook import check_fit, write_sheets
from guiapp.graph.graph import Graph
from guiapp.model.state import Snapshot
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.files import replacing
from guiapp.runtime.work import Job

TABLES = "membership", "events", "changes"
PICTURE_SUFFIXES = ".png", ".svg", ".pdf", ".gif", ".mp4"


@dataclass(frozen=True, eq=False)
class SliceTables:
    graph: Graph
    flows: Flows

    @classmethod
    def of(cls, snapshot: Snapshot) -> SliceTables:
        graph = snapshot.state.graph
        assert graph.slices is not None
        return cls(graph, Flows(graph.slices, snapshot.partition.membership))

    @cached_property
    def membership(self) -> pa.Table:
        slices = self.flows.slices
        return pa.table(
            {
                "node": self._ids.take(slices.node_of_copy),
                "slice": slices.values.take(slices.slice_of_copy),
                "community": self.flows.membership,
            }
        )

    @cached_property
    def events(self) -> pa.Table:
        events = self.flows.events
        return pa.table(
            {
                "event": texts([str(each.kind) for each in events]),
                "slice": self.flows.slices.values.take(np.array([each.slice for each in events], np.int64)),
                "community": pa.array([each.community for each in events], pa.int32()),
                "parts": pa.array([each.parts for each in events], pa.list_(pa.int32())),
                "nodes": pa.array([each.nodes for each in events], pa.int64()),
            }
        )

    @cached_property
    def changes(self) -> pa.Table:
        flows, nodes = self.flows, self.flows.slices.present
        return pa.table(
            {
                "node": self._ids.take(nodes),
                "slices": flows.appearances[nodes],
                "changes": flows.changes[nodes],
            }
        )

    def write(self, path: Path, table: str = "membership") -> Job[tuple[str, ...]]:
        """A workbook gets every table. Returns notes on what the format could not hold."""
        check_slice_output(path, table)
        export = Export(self.graph, Annotations(), path, "membership")
        with replacing(path) as temporary:
            if export.extension == ".xlsx":
                check_fit(export, self.graph.node_count)
                yield from write_sheets(export, temporary, {name: self._cells(name) for name in TABLES})
            else:
                yield from write_table(
                    export, temporary, self._cells(table), id_columns=int(table != "events")
                )
        return tuple(dict.fromkeys(export.notes))

    @cached_property
    def _ids(self) -> pa.Array:
        return id_column(self.graph.without_slices.names)

    def _cells(self, name: str) -> dict[str, pa.Array]:
        table: pa.Table = getattr(self, name)
        return {heading: _as_cells(table[heading].combine_chunks()) for heading in table.column_names}


def check_slice_output(path: Path, table: str) -> None:
    if path.suffix.lower() not in (".csv", ".tsv", ".xlsx") or table not in TABLES:
        raise CoterieError(
            f"Could not write {path.name}: slices go into a project, or into a .csv, .tsv or .xlsx table of "
            f"{', '.join(TABLES)}. The command track also draws them, as {', '.join(PICTURE_SUFFIXES)}. "
            "For anything else, choose one with --slice, or take the slices off."
        )


def _as_cells(column: pa.Array) -> pa.Array:
    if pa.types.is_list(column.type):
        return pc.binary_join(column.cast(pa.list_(pa.string())), " ").cast(TEXT)
    if pa.types.is_temporal(column.type):
        return pc.replace_substring_regex(column.cast(TEXT), r"\.0+$", "")
    return column.cast(TEXT) if pa.types.is_string(column.type) else column
