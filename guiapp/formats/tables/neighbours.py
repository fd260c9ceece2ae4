"""A table in which each row is a node and then its neighbours."""

import numpy as np
import pyarrow as pa

from guiapp.formats.draft import Draft, link_by_name
from guiapp.formats.options import NO_WEIGHT
from guiapp.formats.tables.names import settle_lookalikes
from guiapp.formats.tables.table import Table
from guiapp.formats.values import as_text, present, texts


def neighbours_draft(table: Table, has_interactions: bool) -> Draft:
    """In Cytoscape's SIF, the kind of interaction stands between a node and its neighbours."""
    nodes, *others = map(as_text, table.columns.values())
    kinds = others.pop(0) if has_interactions and others else None
    rows = np.concatenate([np.empty(0, np.int64), *(np.flatnonzero(present(each)) for each in others)])
    targets = pa.concat_arrays([texts([]), *(each.drop_null() for each in others)])
    columns = {} if kinds is None else {"interaction": kinds.take(rows)}
    everyone = pa.concat_arrays([nodes.drop_null(), targets]).unique()
    one_way = np.ones(len(rows), bool)
    draft = link_by_name(nodes.take(rows), targets, one_way, columns, table.lines[rows], everyone)
    draft.weight = NO_WEIGHT
    settle_lookalikes(draft)
    return draft
