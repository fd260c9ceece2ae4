"""One side of a two-mode graph as a graph of its own, whose nodes are joined by the neighbours they share."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
lazy from scipy.sparse import csr_array

from guiapp.graph.graph import SIDE_ATTRIBUTES, Graph, no_nodes
from guiapp.graph.named_sides import Side, named_sides
from guiapp.graph.provenance import Projected
from guiapp.graph.rows import EdgeRows, Pairs
from guiapp.graph.scoring import Settings
from guiapp.graph.subset import Subset
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job, Progress

_PATHS_AT_A_TIME = 1_000_000
_TEXT = "Projecting"


def project(graph: Graph, value: str, most_edges: int) -> Job[Graph]:
    """`value` names the side to keep. Nodes that share nothing stay, without edges."""
    sides = named_sides(graph)
    index = _index_of(sides, value)
    yield Progress(_TEXT)
    kept = Subset(np.flatnonzero(graph.sides == bool(index)), no_nodes()).in_canonical_order(graph)
    ties = _ties(graph, kept.nodes)
    yield from _refuse_too_many(ties, sides[index], most_edges)
    blocks = []
    for done, block in _shared_neighbours(ties):
        blocks.append(block)
        yield Progress(_TEXT, done)
    ends, weights = (np.concatenate(each) for each in zip(*blocks, strict=True))
    step = Projected(
        side=sides[index].name,
        other_side=sides[1 - index].name,
        nodes=graph.node_count,
        edges=graph.edge_count,
        left_out=graph.edge_count - ties.nnz,
        had_weights=graph.weighted,
    )
    return replace(
        kept.cut(graph),
        rows=EdgeRows(ends, weights, np.zeros(len(ends), bool), "weight"),
        directed=False,
        positions=None,
        title=f"{step.side} projection of {graph.title}" if graph.title else f"{step.side} projection",
        notes=(step.describe(),),
        provenance=(*graph.provenance, step),
        settings=Settings(),
    )


def _index_of(sides: tuple[Side, ...], value: str) -> int:
    if not sides:
        attributes = " or ".join(f"'{name}'" for name in SIDE_ATTRIBUTES)
        raise CoterieError(
            f"Only a two-mode graph can be projected. Its nodes need an attribute {attributes} with two "
            "values, and every edge must join the two. A table gets one if it is read as two-mode."
        )
    for texts in ([side.value for side in sides], [side.name for side in sides]):
        if value in texts:
            return texts.index(value)
    choices = " or ".join(
        f"'{side.value}'" if side.name.endswith(side.value) else f"'{side.name}'" for side in sides
    )
    raise CoterieError(f"The graph has no side '{value}'. Choose {choices}.")


def _ties(graph: Graph, nodes: Int64s) -> csr_array:
    """A row for each of the nodes, with a 1 for each neighbour. Enemies are not neighbours."""
    slots, _ = graph.adjacency.slots_of(nodes)
    rows = np.repeat(np.arange(len(nodes)), graph.degrees[nodes])
    if graph.is_signed:
        is_positive = graph.weights[graph.adjacency.edge_of_slot[slots]] > 0
        slots, rows = slots[is_positive], rows[is_positive]
    places = rows.astype(np.int32), graph.adjacency.neighbours[slots].astype(np.int32)
    return csr_array((np.ones(len(slots), np.int32), places), shape=(len(nodes), graph.node_count))


def _refuse_too_many(ties: csr_array, side: Side, most: int) -> Job[None]:
    """Bounds settle most cases at once. The others are counted until the limit is passed."""
    count, members = ties.shape[0], np.bincount(ties.indices, minlength=ties.shape[1])
    ceiling = min(count * (count - 1), int(members @ (members - 1))) // 2
    if ceiling <= most:
        return
    # A node is joined at least to the other neighbours of its largest hub.
    starts = ties.indptr[:-1][np.diff(ties.indptr) > 0]
    least = int((np.maximum.reduceat(members[ties.indices], starts) - 1).sum()) // 2
    if least <= most:
        least = 0
        for _, block in _shared_neighbours(ties):
            if (least := least + len(block.weights)) > most:
                break
            yield Progress("Counting the projection's edges")
    if least > most:
        size = f"{least:,}" if least == ceiling else f"between {least:,} and {ceiling:,}"
        raise CoterieError(
            f"The projection onto '{side.name}' would have {size} edges, and the limit is {most:,}. The "
            f"other side's largest hub has {int(members.max()):,} neighbours, and joins every two of them. "
            "Filter the graph first, or try the other side."
        )


def _shared_neighbours(ties: csr_array) -> Iterator[tuple[float, Pairs]]:
    """The projection's edges in their canonical order, a few rows at a time, with the share that is done."""
    members = ties.T.tocsr()
    paths = np.cumsum(ties @ np.diff(members.indptr).astype(np.int64))
    starts = np.flatnonzero(np.diff(paths // _PATHS_AT_A_TIME, prepend=-1))
    for start, stop in pairwise([*starts.tolist(), len(paths)]):
        block = ties[start:stop] @ members
        block.data[block.indices <= np.repeat(np.arange(start, stop), np.diff(block.indptr))] = 0
        block.eliminate_zeros()
        block.sort_indices()
        firsts = np.repeat(np.arange(start, stop, dtype=np.int32), np.diff(block.indptr))
        ends = np.column_stack([firsts, block.indices.astype(np.int32)])
        yield float(paths[stop - 1] / max(paths[-1], 1)), Pairs(ends, block.data.astype(np.float64))
