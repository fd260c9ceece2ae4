"""Nodes and edges to and from Python's own structures, networkx and igraph."""

import warnings
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from itertools import chain, compress
from operator import methodcaller
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
lazy import networkx as nx

from guiapp.graph.columns import WEIGHT_NAMES, as_weights, column_of, columns_of, missing_weights_note
from guiapp.graph.provenance import Adjustment, Read
from guiapp.graph.rows import EdgeRows
from guiapp.runtime.arrays import Int32s
from guiapp.runtime.errors import CoterieError

OWN_FILES = (str(Path(__file__).parents[1]),)
"""A warning points at the first line outside these, which is the script's."""
USUAL_WEIGHT = "weight"
"""As the `weight` of a networkx graph: the attribute that would be the weight in a file, if there is one."""


class Listing(NamedTuple):
    """A graph's parts, in the order in which they were given."""

    names: Sequence[Hashable] | pa.Array
    rows: EdgeRows
    node_attributes: Mapping[str, pa.Array]
    missing_weights: int

    @property
    def notes(self) -> tuple[str, ...]:
        return (missing_weights_note(self.missing_weights),) if self.missing_weights else ()

    @property
    def provenance(self) -> tuple[Read, ...]:
        adjustments = {Adjustment.MISSING_WEIGHTS: self.missing_weights}
        return (Read(None, adjustments=adjustments),) if self.missing_weights else ()


def list_edges(pairs: Any, weights: Any) -> Listing:
    if hasattr(pairs, "__array__"):
        pairs = np.asarray(pairs)
    if isinstance(pairs, np.ndarray) and pairs.dtype.kind in "iu" and pairs.shape[1:] == (2,):
        encoded = pa.array(pairs.ravel()).dictionary_encode()
        names, ends = encoded.dictionary, np.asarray(encoded.indices)
    else:
        listed = pairs.tolist() if isinstance(pairs, np.ndarray) else list(pairs)
        if not all(
            hasattr(pair, "__len__") and not isinstance(pair, str) and len(pair) == 2 for pair in listed
        ):
            raise CoterieError("Each edge must be a pair of nodes. Give weights separately, as `weights`.")
        indices: dict[Hashable, int] = {}
        ends = np.array([indices.setdefault(end, len(indices)) for pair in listed for end in pair], np.int32)
        names = list(indices)
    count = len(ends) // 2
    if weights is not None and np.shape(weights) != (count,):
        raise CoterieError(f"There are {count} edges, so `weights` must hold {count} numbers.")
    values, missing = (np.ones(count), 0) if weights is None else as_weights(pa.array(weights), "weights")
    rows = EdgeRows(
        ends.reshape(count, 2),
        values,
        one_way=np.ones(count, bool),
        weight_name=None if weights is None else USUAL_WEIGHT,
    )
    return _warned(Listing(names, rows, {}, missing))


def list_networkx(source: nx.Graph[Any], weight: str | None, edge_attributes: bool = True) -> Listing:
    """Without `edge_attributes`, only the weight is read of the edges."""
    names = list(source)
    ends, records = networkx_edges(source, names, with_records=edge_attributes or weight is not None)
    keys = {str(key): key for key in dict.fromkeys(chain.from_iterable(records))}

    def column(name: str) -> pa.Array:
        key = keys[name]
        return column_of([record.get(key) for record in records])

    node_attributes = columns_of([data for _, data in source.nodes(data=True)])
    rows, missing = _rows(ends, source.is_directed(), list(keys), column, weight, edge_attributes)
    return _warned(Listing(names, rows, node_attributes, missing))


def list_igraph(source: Any, weight: str | None, edge_attributes: bool = True) -> Listing:
    """The nodes go by their names if they have any, and otherwise by their numbers."""
    values = {name: source.vs[name] for name in source.vs.attributes()}
    if (names := igraph_names(source)) is None:
        names = list(range(source.vcount()))
        if "name" in values:
            values.setdefault("label", values["name"])
    else:
        del values["name"]
    ends = np.fromiter(chain.from_iterable(source.get_edgelist()), np.int32, 2 * source.ecount())
    rows, missing = _rows(
        ends.reshape(-1, 2),
        source.is_directed(),
        source.es.attributes(),
        lambda name: column_of(source.es[name]),
        weight,
        edge_attributes,
    )
    return _warned(Listing(names, rows, {name: column_of(each) for name, each in values.items()}, missing))


def igraph_names(source: Any) -> list[Hashable] | None:
    """The attribute `name`, if each node has its own."""
    names = source.vs["name"] if "name" in source.vs.attributes() else [None]
    return None if None in names or len(set(map(str, names))) < len(names) else names


def networkx_edges(
    source: nx.Graph[Any], names: list[Hashable], *, with_records: bool
) -> tuple[Int32s, list[Mapping[Any, Any]]]:
    """The ends, and each edge's attributes if any has some. The loops run in C, unlike those of `edges`."""
    index = dict(zip(names, range(len(names)), strict=True)).__getitem__
    if source.is_multigraph():
        edges = list(source.edges(data=True))
        ends = np.array([index(end) for edge in edges for end in edge[:2]], np.int32)
        return ends.reshape(-1, 2), [data for _, _, data in edges]
    neighbours: list[Any] = list(map(dict(source.adjacency()).__getitem__, names))
    counts = np.fromiter(map(len, neighbours), np.int64, len(names))
    sources = np.repeat(np.arange(len(names), dtype=np.int32), counts)
    targets = np.fromiter(map(index, chain.from_iterable(neighbours)), np.int32, len(sources))
    # An undirected edge is listed under both of its ends.
    is_first = (sources <= targets) | source.is_directed()
    ends = np.column_stack([sources[is_first], targets[is_first]])
    if not with_records:
        return ends, []
    listed = chain.from_iterable(map(methodcaller("values"), neighbours))
    records = list(compress(listed, is_first.tobytes()))
    return ends, records if any(records) else []


def _rows(
    ends: Int32s,
    directed: bool,
    attributes: list[str],
    column: Callable[[str], pa.Array],
    weight: str | None,
    keeps_attributes: bool,
) -> tuple[EdgeRows, int]:
    """Also gives the number of missing weights."""
    name = _weight_attribute(attributes, column, weight) if len(ends) else None
    weights, missing = (np.ones(len(ends)), 0) if name is None else as_weights(column(name), name)
    others = {each: column(each) for each in attributes if keeps_attributes and each != name}
    return EdgeRows(ends, weights, np.full(len(ends), directed), name, others), missing


def to_networkx(
    names: Sequence[Hashable], rows: EdgeRows, node_attributes: Mapping[str, pa.Array], *, directed: bool
) -> nx.Graph[Any]:
    result: nx.Graph[Any] = nx.DiGraph() if directed else nx.Graph()
    result.add_nodes_from(zip(names, _records(node_attributes, len(names)), strict=True))
    records = _records(rows.attributes, len(rows.ends))
    for (source, target), one_way, record in zip(rows.ends.tolist(), rows.one_way, records, strict=True):
        result.add_edges_from([(names[source], names[target], record)])
        if directed and not one_way:
            result.add_edges_from([(names[target], names[source], record)])
    ends, weights = rows.arcs() if directed else rows.pairs()
    # An attribute that is not the weight here must not pass for it on the way back.
    if (
        rows.weight_name is not None
        or (weights != 1).any()
        or _weight_attribute(rows.attributes, rows.attributes.__getitem__, USUAL_WEIGHT)
    ):
        for (source, target), weight in zip(ends.tolist(), weights.tolist(), strict=True):
            result[names[source]][names[target]]["weight"] = weight
    return result


def _weight_attribute(
    attributes: Collection[str], column: Callable[[str], pa.Array], wanted: str | None
) -> str | None:
    """As in a file, case does not matter, and a `value` that holds words is no weight."""
    if wanted is None or str(wanted) in attributes:
        return None if wanted is None else str(wanted)
    by_plain_name = {name.strip().casefold(): name for name in reversed(list(attributes))}
    if wanted == USUAL_WEIGHT:
        name = next((by_plain_name[each] for each in WEIGHT_NAMES if each in by_plain_name), None)
        holds_words = name is not None and name == by_plain_name.get("value") and not _is_weight(column(name))
        return None if holds_words else name
    if (name := by_plain_name.get(str(wanted).strip().casefold())) is None:
        raise CoterieError(
            f"No edge has the attribute '{wanted}'. The edges have: {', '.join(attributes) or 'none'}. "
            "Pass weight=None for a graph without weights."
        )
    return name


def _is_weight(column: pa.Array) -> bool:
    try:
        return as_weights(column, "")[1] < len(column)
    except CoterieError:
        return False


def _warned(listing: Listing) -> Listing:
    """A script sees no notes."""
    for note in listing.notes:
        warnings.warn(note, skip_file_prefixes=OWN_FILES)
    return listing


def _records(columns: Mapping[str, pa.Array], count: int) -> list[dict[str, Any]]:
    records: list[dict[str, Any]] = [{} for _ in range(count)]
    for name, column in columns.items():
        for record, value in zip(records, column.to_pylist(), strict=True):
            if value is not None:
                record[name] = value
    return records
