"""Nodes and edges to and from Python's own structures and networkx."""

import warnings
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
lazy import networkx as nx

from guiapp.graph.columns import WEIGHT_NAMES, as_weights, columns_of, missing_weights_note
from guiapp.graph.provenance import Adjustment, Read
from guiapp.graph.rows import EdgeRows
from guiapp.runtime.errors import CoterieError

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


def list_networkx(source: nx.Graph[Any], weight: str | None) -> Listing:
    indices = {name: index for index, name in enumerate(source)}
    edges = list(source.edges(data=True))
    attributes = columns_of([data for _, _, data in edges])
    name = _weight_attribute(attributes, weight) if edges else None
    weights, missing = (np.ones(len(edges)), 0) if name is None else as_weights(attributes.pop(name), name)
    rows = EdgeRows(
        np.array([indices[end] for edge in edges for end in edge[:2]], np.int32).reshape(-1, 2),
        weights,
        one_way=np.full(len(edges), source.is_directed()),
        weight_name=name,
        attributes=attributes,
    )
    node_attributes = columns_of([data for _, data in source.nodes(data=True)])
    return _warned(Listing(list(indices), rows, node_attributes, missing))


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
        or _weight_attribute(rows.attributes, USUAL_WEIGHT)
    ):
        for (source, target), weight in zip(ends.tolist(), weights.tolist(), strict=True):
            result[names[source]][names[target]]["weight"] = weight
    return result


def _weight_attribute(attributes: Mapping[str, pa.Array], wanted: str | None) -> str | None:
    """As in a file, case does not matter, and a `value` that holds words is no weight."""
    if wanted is None or str(wanted) in attributes:
        return None if wanted is None else str(wanted)
    by_plain_name = {name.strip().casefold(): name for name in reversed(list(attributes))}
    if wanted == USUAL_WEIGHT:
        name = next((by_plain_name[each] for each in WEIGHT_NAMES if each in by_plain_name), None)
        holds_words = (
            name is not None and name == by_plain_name.get("value") and not _is_weight(attributes[name])
        )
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
        warnings.warn(note, stacklevel=4)
    return listing


def _records(columns: Mapping[str, pa.Array], count: int) -> list[dict[str, Any]]:
    records: list[dict[str, Any]] = [{} for _ in range(count)]
    for name, column in columns.items():
        for record, value in zip(records, column.to_pylist(), strict=True):
            if value is not None:
                record[name] = value
    return records
