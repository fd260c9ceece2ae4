"""Values by node as pandas objects. pandas is imported only when one is asked for."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import pyarrow as pa
lazy import pandas as pd

from guiapp.graph.rows import EdgeRows


def node_index(names: Sequence[Hashable]) -> pd.Index:
    return pd.Index(names, name="node", tupleize_cols=False)


def node_series(names: Sequence[Hashable], membership: Any) -> pd.Series:
    return pd.Series(membership, node_index(names), name="community", copy=True)


def node_frame(names: Sequence[Hashable], columns: Mapping[str, Any]) -> pd.DataFrame:
    return pd.DataFrame({name: _values(each) for name, each in columns.items()}, node_index(names))


def edge_frame(names: Sequence[Hashable], rows: EdgeRows) -> pd.DataFrame:
    sources, targets = map(node_index(names).take, rows.ends.T)
    columns = {"source": sources, "target": targets, "weight": rows.weights}
    for name, column in rows.attributes.items():
        columns[f"former_{name}" if name in columns else name] = _values(column)
    return pd.DataFrame(columns)


def _values(column: Any) -> Any:
    return column.to_pandas().array if isinstance(column, pa.Array | pa.ChunkedArray) else column
