"""Each node's neighbours, in compressed sparse rows."""

from dataclasses import dataclass

import numpy as np

from guiapp.runtime.arrays import Int32s, Int64s, Integers, UInt32s, frozen, stable_order


@dataclass(frozen=True, eq=False)
class Adjacency:
    """Every edge but a self-loop fills two slots, one at each end."""

    offsets: UInt32s
    """The slots of node i are `offsets[i]:offsets[i + 1]`."""
    neighbours: UInt32s
    edge_of_slot: UInt32s

    @classmethod
    def of(cls, edges: Int32s, node_count: int) -> Adjacency:
        between = np.flatnonzero(edges[:, 0] != edges[:, 1]).astype(np.uint32)
        lows, highs = edges[between, 0], edges[between, 1]
        owners = np.concatenate([highs, lows])
        order = stable_order(owners)
        offsets = np.zeros(node_count + 1, np.uint32)
        offsets[1:] = np.cumsum(np.bincount(owners, minlength=node_count))
        arrays = offsets, np.concatenate([lows, highs])[order].view(np.uint32), np.tile(between, 2)[order]
        for array in arrays:
            frozen(array)
        return cls(*arrays)

    def slots_of(self, nodes: Integers) -> tuple[Int64s, Int64s]:
        """All the slots of some nodes, and the node that owns each."""
        starts = self.offsets[nodes].astype(np.int64)
        counts = self.offsets[nodes + 1] - starts
        slots = np.arange(counts.sum()) + np.repeat(starts - (np.cumsum(counts) - counts), counts)
        return slots, np.repeat(nodes, counts).astype(np.int64)
