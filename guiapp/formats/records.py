"""Nodes and edges that a parser meets one at a time, gathered into columns."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain, repeat

import numpy as np
import pyarrow as pa

from guiapp.formats import limits
from guiapp.formats.draft import Columns, Draft, link_by_name
from guiapp.formats.looks import COLOUR, DRAWN_X, DRAWN_Y
from guiapp.formats.values import TEXT, Kind, named, texts, trimmed, typed

Record = dict[str, str]
# Keys that no attribute can have, since no format that uses records can hold this character in a name.
ID, SOURCE, TARGET, DIRECTED = "\0id", "\0source", "\0target", "\0directed"
ColumnOfKey = Callable[[str], str | None]
"""The column in which a key of the records belongs, if any."""
BATCH = 2_000
"""So many records stay in the processor's cache."""


class Records:
    def __init__(self, limit: limits.Limit, column_of: ColumnOfKey = str) -> None:
        self.kinds: dict[str, Kind] = {}
        """What the file says of its attributes. The kind of any other is found from its values."""
        self.defaults: Record = {}
        self._limit, self._column_of = limit, column_of
        self._keys: dict[str, str] = {}
        """Of the columns, in the order in which they first came."""
        self._batch: list[Record] = []
        self._batch_lines: list[int] = []
        self._lines = [np.empty(0, np.int64)]
        self._chunks: dict[str, list[pa.Array]] = {}
        self._count = self._empty_cells = 0

    def add(self, record: Record, line: int = 0) -> None:
        self._batch.append(record)
        self._batch_lines.append(line)
        if len(self._batch) >= BATCH:
            self._flush()

    def extend(self, columns: Columns, lines: Sequence[int] | np.ndarray) -> None:
        """Records that are in columns of text already."""
        self._flush()
        self._append(columns, np.asarray(lines, np.int64))

    def as_text(self) -> tuple[Columns, np.ndarray]:
        """The columns and the lines."""
        self._flush()
        columns = {name: pa.concat_arrays(chunks) for name, chunks in self._chunks.items()}
        return columns, np.concatenate(self._lines)

    def finish(self, *keys: str) -> tuple[list[pa.Array], Columns, np.ndarray]:
        """The columns of some keys as trimmed text, the other columns with their types, and the lines."""
        columns, lines = self.as_text()
        blank = pa.nulls(self._count, TEXT)
        for name, default in self.defaults.items():
            columns[name] = columns.get(name, blank).fill_null(default)
        wanted = [trimmed(columns.pop(key, blank)) for key in keys]
        if label := named(columns, "label"):
            self.kinds[label] = "text"
        others = {name: typed(column, self.kinds.get(name)) for name, column in columns.items()}
        return wanted, others, lines

    def _flush(self) -> None:
        batch, lines = self._batch, np.array(self._batch_lines, np.int64)
        if not batch:
            return
        if any(self._column_of(key) is not None for key in set().union(*batch).difference(self._keys)):
            keys = dict.fromkeys(chain.from_iterable(batch))
            self._keys |= {key: name for key in keys if (name := self._column_of(key)) is not None}
            limits.ATTRIBUTES.check(len(self._keys), int(lines.max()) or None)
        cells = {name: texts(list(map(dict.get, batch, repeat(key)))) for key, name in self._keys.items()}
        self._batch, self._batch_lines = [], []
        self._append(cells, lines)

    def _append(self, columns: Columns, lines: np.ndarray) -> None:
        line = int(lines.max(initial=0)) or None
        self._limit.check(self._count + len(lines), line)
        limits.ATTRIBUTES.check(len(self._chunks | columns), line)
        for name in columns:
            if name not in self._chunks:
                self._chunks[name] = [pa.nulls(self._count, TEXT)]
                self._empty_cells += self._count
        for name, chunks in self._chunks.items():
            chunks.append(columns[name] if name in columns else pa.nulls(len(lines), TEXT))
            self._empty_cells += chunks[-1].null_count
        self._count += len(lines)
        limits.EMPTY_CELLS.check(self._empty_cells - limits.FREE_GAPS * self._count, line)
        self._lines.append(lines)


class GraphRecords:
    """Edge records have `SOURCE`, `TARGET` and perhaps `DIRECTED` ("1" or "0"); node records have `ID`."""

    def __init__(self, edge_column_of: ColumnOfKey = str) -> None:
        self.nodes = Records(limits.NODES)
        self.edges = Records(limits.EDGES, edge_column_of)

    def of(self, domain: str) -> Records:
        return self.nodes if domain == "node" else self.edges

    def draft(
        self, directed: bool | None, as_ids: Callable[[pa.Array, pa.Array], pa.Array] | None = None
    ) -> Draft:
        """`directed` is what the file says of edges that do not say for themselves.

        `as_ids(ids, ends)` translates ends that are not given as ids.
        """
        (ids,), node_columns, _ = self.nodes.finish(ID)
        (sources, targets, stated), edge_columns, lines = self.edges.finish(SOURCE, TARGET, DIRECTED)
        if as_ids is not None:
            ends = as_ids(ids, pa.concat_arrays([sources, targets]))
            sources, targets = ends[: len(sources)], ends[len(sources) :]
        arcs = stated.cast(pa.bool_())
        one_way = np.array(arcs.fill_null(directed is not False), bool)
        known_lines = lines if lines.any() else None
        draft = link_by_name(sources, targets, one_way, edge_columns, known_lines, ids, node_columns)
        draft.says_directed = bool(directed or arcs.true_count)
        return draft


def store_position(record: Record, place: Mapping[str, str], *, y_runs_down: bool) -> None:
    if place.get("x") and (y := place.get("y", "").strip()):
        if y_runs_down:
            y = y[1:] if y.startswith("-") else f"-{y}"
        record[DRAWN_X], record[DRAWN_Y] = place["x"], y


def store_colour(record: Record, colour: str, *, has_own: bool) -> None:
    """The colour in which a node was drawn gives way to an attribute of the same name."""
    record[f"drawn_{COLOUR}" if has_own else COLOUR] = colour
