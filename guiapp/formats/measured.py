"""The measures of nodes and communities as columns, the same in the window's tables and in files."""

from collections.abc import Callable, Sequence
from itertools import takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.analysis import measures
from guiapp.formats.draft import Columns
from guiapp.formats.values import TEXT, as_text, texts
from guiapp.graph.partition import Partition
from guiapp.quality.objective import Objective
from guiapp.runtime.arrays import Float64s, Int32s, Integers
from guiapp.runtime.work import Job
lazy from guiapp.analysis.node_measures import NodeMeasure

_LEADERS = 3
_NAMES_AT_A_TIME = 20_000


def node_labels(names: pa.Array, column: pa.Array | None) -> pa.Array:
    """`Graph.label` for every node, given the column of its `label_attribute`."""
    if column is None:
        return names
    labels = as_text(column).fill_null("")
    return pc.if_else(pc.equal(labels, ""), names, labels)


def level_columns(levels: Sequence[Int32s], name: Callable[[int], str | None] | None = None) -> Columns:
    """`level_1` is the coarsest. With `name`, each is followed by the names of its communities."""
    columns = {}
    for number, communities in enumerate(levels, 1):
        columns[f"level_{number}"] = pa.array(communities, pa.int64())
        if name is not None:
            used, places = np.unique(communities, return_inverse=True)
            columns[f"level_{number}_name"] = community_names(name, used).take(places)
    return columns


def ancestor_columns(
    levels: Sequence[Int32s], membership: Int32s, name: Callable[[int], str | None]
) -> Columns:
    """For each community of one of the levels, those above it."""
    members = np.unique(membership, return_index=True)[1]
    above = takewhile(lambda level: not np.array_equal(level, membership), levels)
    return level_columns([level[members] for level in above], name)


def community_names(name: Callable[[int], str | None], communities: Integers) -> pa.Array:
    """Made in batches, since that holds the GIL."""
    batches = np.array_split(communities, len(communities) // _NAMES_AT_A_TIME + 1)
    return pa.concat_arrays([texts([name(each) for each in batch.tolist()]) for batch in batches])


def node_column(measure: NodeMeasure, partition: Partition) -> Job[pa.Array]:
    return _reals((yield from measure.values(partition)))


def estimate_heading(name: str) -> str:
    """A file has nowhere but its heading to say that a column is an estimate."""
    return f"{name}_estimate"


def community_measures(partition: Partition, objective: Objective, labels: pa.Array) -> Columns:
    """A row for each community in use."""
    used, weights = partition.communities, measures.community_weights(partition)
    shares = objective.shares(partition)
    leaders, starts = measures.leading_members(partition, _LEADERS)
    return {
        "nodes": pa.array(partition.sizes[used]),
        "weight_inside": _reals(weights.inside[used]),
        "weight_outside": _reals(weights.outside[used]),
        "total_degree": _reals(weights.volume[used]),
        "conductance": _reals(weights.conductance[used]),
        **_share_column(objective, shares, used),
        "leading_members": pc.binary_join(
            pa.LargeListArray.from_arrays(starts, labels.take(leaders)), pa.scalar(", ", TEXT)
        ),
    }


def _share_column(objective: Objective, shares: Float64s | None, used: Integers) -> Columns:
    """Named for the objective, and absent if its score is no sum over communities."""
    if shares is None:
        return {}
    is_undefined = np.full(len(used), objective.why_undefined is not None)
    return {objective.kind.name: pa.array(shares[used], mask=is_undefined)}


def _reals(values: Float64s) -> pa.Array:
    return pa.array(values, mask=np.isnan(values))
