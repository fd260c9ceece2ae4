"""Keeping out of a project the values that a filter once chose, and that its graph no longer has."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct, structs

from guiapp.graph.filters import Filters
from guiapp.graph.graph import Graph
from guiapp.graph.provenance import Edited, Reloaded
from guiapp.graph.subset import as_matchable, edge_columns
from guiapp.model.checks import Conditions
from guiapp.model.project.schema import SavedProject
from guiapp.model.provenance import Origin

_REMOVED = "(removed)"


def without_former_values(saved: SavedProject, whole: Graph) -> SavedProject:
    """Runs, checks and carried partitions all record their filters, which an edit or a reload outlives."""
    if not any(isinstance(step, Edited | Reloaded) for step in whole.provenance):
        return saved

    @cache
    def concealed(filters: Filters) -> Filters:
        if (edges := filters.edges) is not None:
            edges = replace(edges, values=_kept(edges.values, edges.attribute, edge_columns(whole)))
        values = _kept(filters.values, filters.attribute or "", whole.node_attributes)
        return replace(filters, values=values, edges=edges)

    result: SavedProject = _with_filters(saved, concealed)
    return result


def _kept(values: tuple[str, ...], name: str, columns: Mapping[str, pa.Array]) -> tuple[str, ...]:
    if not values or name not in columns:
        return (_REMOVED,) * len(values)
    found = pc.is_in(pa.array(values, pa.large_string()), as_matchable(columns[name], name)).to_pylist()
    # The empty text stands for a missing value, and tells of nobody.
    return tuple(each if stays or not each else _REMOVED for each, stays in zip(values, found, strict=True))


def _with_filters(part: Any, change: Callable[[Filters], Filters]) -> Any:
    match part:
        case Filters():
            return change(part)
        case Origin():
            return replace(part, filters=change(part.filters))
        case Conditions():
            return replace(part, origin=_with_filters(part.origin, change))
        case Struct() if not isinstance(part, Edited):
            fields = {name: _with_filters(value, change) for name, value in structs.asdict(part).items()}
            return structs.replace(part, **fields)
        case [Struct(), *_]:
            return type(part)(_with_filters(each, change) for each in part)
    return part
